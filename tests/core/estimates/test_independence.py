from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.signal import lfilter

import infotiles as it
from infotiles.estimates.adjusted import conditions, features, local, serial
from infotiles.estimates.variables import Variable, nothing

pytestmark = pytest.mark.filterwarnings("ignore:.*rows:infotiles.DataWarning")


def test_on_labels_the_statistic_is_pearson_s(rng):
    x, y = rng.integers(0, 3, 200), rng.integers(0, 4, 200)
    pearson = stats.chi2_contingency(stats.contingency.crosstab(x, y).count)
    spread = 2 / (9 * pearson.dof)
    expected = (np.cbrt(pearson.statistic * 199 / 200 / pearson.dof) - 1 + spread) / np.sqrt(spread)
    assert it.independence_test(x, y, discrete=True).statistic == pytest.approx(expected)


def test_the_p_value_is_the_share_of_all_orders():
    x, y = [1, 2, 3, 4, 5], [1.0, 3.0, 2.0, 5.0, 5.0]
    every = np.array([it.independence_test(x, order, 1).statistic for order in permutations(y)])
    result = it.independence_test(x, y, 19_999)
    assert result.pvalue == pytest.approx(np.mean(every >= result.statistic - 1e-9), abs=0.015)


@pytest.mark.large
@pytest.mark.parametrize("digits", [9, 0])
def test_independent_data_give_uniform_p_values(rng, digits):
    found = [
        it.independence_test(*rng.normal(size=(2, 100)).round(digits), 99, rng).pvalue for _ in range(300)
    ]
    assert stats.kstest(found, "uniform").pvalue > 0.01


@pytest.mark.large
def test_dependence_of_many_shapes_is_found(rng):
    signs = rng.normal(size=(1000, 2))
    for x, y in [
        it.datasets.normal(0.15).sample(2000),
        rng.normal(size=(2, 1000)) / np.sqrt(rng.chisquare(3, 1000)),
        it.datasets.sinusoid().sample(200),
        it.datasets.checkerboard().sample(200),
        (signs, signs.prod(axis=1) > 0),
        ((np.arange(1000) % 200).astype(str),) * 2,
    ]:
        assert it.independence_test(x, y, 199).pvalue == 1 / 200


@pytest.mark.large
def test_repeatable_symmetric_and_blind_to_increasing_maps():
    x, y = it.datasets.normal(0.05).sample(500)
    result = it.independence_test(x, y)
    assert it.independence_test(np.exp(x), y * 1000) == result
    assert it.independence_test(y, x).statistic == pytest.approx(result.statistic)


def test_constant_missing_and_bad_input(rng):
    x = rng.random(50)
    assert it.independence_test(x, np.ones(50)).pvalue == 1
    gaps = np.where(np.arange(50) < 3, np.nan, rng.random(50))
    assert "dropped 3 of 50" in it.independence_test(x, gaps, missing="drop").notes[0]
    with pytest.raises(it.InputError, match="missing"):
        it.independence_test(x, gaps)
    with pytest.raises(it.InputError, match="permutations"):
        it.independence_test(x, x, 0)
    with pytest.raises(it.InputError, match="pairs of columns"):
        it.independence_test(*rng.random((2, 20, 60)))


def test_rows_that_are_not_exchangeable_are_warned_of(rng):
    walks, copies = (
        rng.normal(size=(2, 500)).cumsum(axis=1),
        rng.random((200, 2))[rng.integers(0, 200, 1000)].T,
    )
    for (x, y), cause in [(walks, "serial"), (copies, "repeated")]:
        with pytest.warns(it.DataWarning, match=cause):
            assert cause in it.independence_test(x, y, 9).notes[0]


def test_shuffles_stay_in_their_stretches_and_reach_every_order(rng):
    orders = local.shuffles(rng.random((600, 6)), np.array([0, 0, 0, 3, 4, 4]))
    every = {(*first, 3, *last) for first in permutations(range(3)) for last in permutations((4, 5))}
    assert set(map(tuple, orders)) == every


@pytest.mark.parametrize("rows", [40, 41])
def test_the_variance_of_a_sum_is_that_over_all_turns(rng, rows):
    sides = [Variable(rng.normal(size=(1, rows)), ("x",), np.zeros(rows, np.int64)) for _ in range(2)]
    known = conditions.Conditions(nothing(rows), sides)
    x, y = (features.features_of(side, known) for side in sides)
    turned = np.mean([(x.values @ np.roll(y.values, turn, axis=1).T) ** 2 for turn in range(rows)], axis=0)
    assert serial._power(x.values) @ serial._power(y.values).T == pytest.approx(turned)


def test_a_common_cause_explains_a_dependence_and_a_common_effect_makes_one(rng):
    z, a, b = rng.normal(size=(3, 200))
    x, y = z**2 + a / 5, np.cos(2 * z) + b / 5
    assert it.independence_test(x, y, 39, given=z).pvalue > 0.05
    assert it.independence_test(a, b, 39, given=a + b + z).pvalue == 1 / 40


@pytest.mark.large
@pytest.mark.parametrize("kind", ["curves", "mixed", "serial", "both"])
def test_conditions_and_memory_leave_the_p_values_uniform(rng, kind):
    def pvalue():
        is_serial = kind in ("serial", "both")
        z, a, b = (
            lfilter([0.44], [1, -0.9], rng.normal(size=(3, 200))) if is_serial else rng.normal(size=(3, 200))
        )
        group = rng.integers(0, 3, 200)
        effect, known = {
            "serial": (0, None),
            "mixed": (z * group, pd.DataFrame({"z": z, "group": group.astype(str)})),
        }.get(kind, (4 * np.sin(2 * z), z))
        return it.independence_test(effect + a, effect + b, 39, rng, given=known, serial=is_serial).pvalue

    found = np.array([pvalue() for _ in range(50)])
    assert np.mean(found <= 0.05) <= 0.14
    assert 0.33 < found.mean() < 0.67


@pytest.mark.large
@pytest.mark.parametrize("is_serial", [False, True])
def test_dependence_beyond_the_conditions_is_found(rng, is_serial):
    z, w, a, b = rng.normal(size=(4, 500))
    for x, y, known in [
        (z + a, z**2 + a**2 + b, z),
        (z * w + a, a * b, np.column_stack([z, w])),
        (a, a * z + b / 2, z),
        (a > 0, (a > 0) ^ (z > 0), z > 0),
        (np.column_stack([a, b]), a * b > 0, z),
    ]:
        assert it.independence_test(x, y, 99, given=known, serial=is_serial).pvalue == 0.01


def test_the_warning_of_serial_rows_points_to_the_option_that_ends_it(rng):
    x, y = lfilter([1], [1, -0.8], rng.normal(size=(2, 300)))
    with pytest.warns(it.DataWarning, match="serial=True"):
        it.independence_test(x, y, 9)
    assert it.independence_test(x, y, 9, serial=True).notes == ()


def test_awkward_conditions(rng):
    x, y = rng.normal(size=(2, 60))
    assert "once the conditions are known" in it.independence_test(x, y, given=x).notes[0]
    assert it.independence_test(x, x + y, 19, given=np.ones(60)).pvalue == 0.05
    with pytest.warns(it.DataWarning, match="no other row"):
        it.independence_test(x, y, 9, given=np.arange(60).clip(15).astype(str))
    for known, cause in [
        (rng.random((60, 20)), "too few for the 20 conditions"),
        (rng.random((60, 51)), "limit is 50"),
        (np.column_stack(np.divmod(np.arange(60), 8)).astype(str), "hardly any two rows"),
    ]:
        with pytest.raises(it.InputError, match=cause):
            it.independence_test(x, y, given=known)
    with pytest.raises(it.InputError, match="takes 20 to"):
        it.independence_test(x[:10], y[:10], serial=True)
    with pytest.raises(it.InputError, match="True or False"):
        it.independence_test(x, y, serial="yes")
