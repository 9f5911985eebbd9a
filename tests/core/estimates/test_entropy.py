"""Entropy against closed forms. An unexpected DataWarning fails a test."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.signal import lfilter
from scipy.special import entr

import infotiles as it

NORMAL = stats.norm.entropy()


def assert_covers(draw, truth, bias, draws=40):
    found = [it.entropy(draw(), missing="class") for _ in range(draws)]
    low, high = np.transpose([each.interval() for each in found])
    assert np.mean((low <= truth) & (truth <= high)) >= 0.85
    assert np.mean([each.value for each in found]) == pytest.approx(truth, abs=bias)
    assert np.mean(high - low) < 12 * bias


@pytest.mark.parametrize(
    "law",
    [
        stats.norm(5, 0.5),
        stats.uniform(0, 2),
        stats.expon(0, 3),
        stats.t(3),
        stats.cauchy(),
        stats.lognorm(1),
    ],
    ids=lambda law: law.dist.name,
)
@pytest.mark.parametrize("decimals", [15, 2, 1])
@pytest.mark.large
def test_numbers_however_rounded(rng, law, decimals):
    assert_covers(lambda: law.rvs(1000, rng).round(decimals), law.entropy(), 0.06 if decimals == 1 else 0.03)


def test_significant_digits(rng):
    assert_covers(lambda: [float(f"{each:.2g}") for each in rng.lognormal(size=1000)], NORMAL, 0.03)


@pytest.mark.parametrize(
    "weights", [[1, 1], [50, 1], np.ones(300), 1 / np.arange(1, 301)], ids=["coin", "rare", "even", "tailed"]
)
def test_labels(rng, weights):
    shares = np.divide(weights, np.sum(weights))
    assert_covers(lambda: rng.choice(len(shares), 1000, p=shares).astype(str), entr(shares).sum(), 0.03)


@pytest.mark.parametrize("rows", [100, 10_000])
def test_counts_have_one_entropy_as_labels_and_as_numbers(rng, rows):
    assert_covers(lambda: rng.poisson(20, rows), stats.poisson(20).entropy(), 0.05)


@pytest.mark.large
def test_many_rows_do_not_turn_rounded_numbers_into_labels(rng):
    assert it.entropy(rng.normal(size=100_000).round(1)).value == pytest.approx(NORMAL, abs=0.01)


@pytest.mark.large
@pytest.mark.parametrize("columns", [2, 4])
def test_correlated_normals(rng, columns):
    law = stats.multivariate_normal(cov=0.6 + 0.4 * np.eye(columns))
    assert_covers(lambda: law.rvs(1000, rng), law.entropy(), 0.04, draws=10)


@pytest.mark.large
@pytest.mark.parametrize("columns", [2, 6])
def test_vectors_of_labels_even_with_more_combinations_than_rows(rng, columns):
    def draw():
        return (rng.choice(5, (1000, columns), p=[0.6, 0.1, 0.1, 0.1, 0.1]).cumsum(axis=1) % 5).astype(str)

    assert_covers(draw, columns * entr([0.6, 0.1, 0.1, 0.1, 0.1]).sum(), 0.08, draws=10)


@pytest.mark.large
def test_labels_with_numbers(rng):
    def draw():
        kind = rng.integers(0, 3, 1000)
        return {"kind": kind.astype(str), "size": rng.normal(2 * kind, 1 + kind)}

    assert_covers(draw, np.log(3) + NORMAL + np.log(6) / 3, 0.04, draws=10)


@pytest.mark.large
def test_missing_as_a_class(rng):
    def draw():
        return np.where(rng.random(1000) < 0.3, np.nan, rng.normal(0, 5, 1000))

    assert_covers(draw, entr([0.3, 0.7]).sum() + 0.7 * (NORMAL + np.log(5)), 0.04, draws=10)
    assert it.entropy(["a", None] * 50, missing="class", unit="bits").value == pytest.approx(1)
    with pytest.raises(it.InputError, match="missing values"):
        it.entropy(draw())


@pytest.mark.parametrize("factor", [-1, 1e-300, 1e-3, 4e307])
def test_scaling_adds_its_logarithm(rng, factor):
    x = rng.normal(size=200)
    found = it.entropy(factor * x, unit="bits")
    assert found.value == pytest.approx((it.entropy(x).value + np.log(abs(factor))) / np.log(2))
    low, high = found.interval()
    assert low < found.value < high
    assert found.normalised is None


def test_order_and_seed(rng):
    x = rng.normal(size=200).round(1)
    assert it.entropy(x).value == it.entropy(np.sort(x)).value != it.entropy(x, rng=1).value


def test_few_values_are_labels_unless_told(rng):
    x = rng.permutation(np.arange(400) % 4) / 2
    found = it.entropy(x, unit="bits")
    assert found.value == pytest.approx(2)
    assert "count as labels" in found.notes[0]
    assert it.entropy(x, unit="bits", discrete=False).value == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("constant", [[2.5] * 5, ["a"] * 50, np.zeros((50, 2))])
def test_a_constant_has_none(constant):
    found = it.entropy(constant)
    assert found.value == found.interval()[0] == 0


def test_five_numbers_give_a_wide_interval():
    low, high = it.entropy([0.3, -1.2, 0.9, 0.1, -0.4]).interval()
    assert low < NORMAL < high
    assert high - low > 1


@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        ([1.5, 2.5], {}, "only 2"),
        ([2.5] * 50, {"discrete": False}, "constant"),
        (list("abcdefgh"), {}, "names rows"),
        ({"id": list("abcdefgh"), "kind": list("xy") * 4}, {}, "id has one member"),
        (np.zeros((9, 51)), {}, "at most 50"),
        (range(9), {"unit": "feet"}, "unit"),
        (range(9), {"missing": "guess"}, "missing"),
        (range(9), {"discrete": "y"}, "discrete"),
    ],
)
def test_refusals(x, options, cause):
    with pytest.raises(it.InputError, match=cause):
        it.entropy(x, **options)


DOUBTFUL = {
    "heaped on single values, such as 0": lambda rng: rng.normal(size=500).clip(0),
    "heaped on single values, such as 1": lambda rng: rng.normal(size=500).clip(max=1).round(2),
    "repeat more than": lambda rng: rng.permutation(np.repeat(rng.normal(size=200), 2)),
    "classes were not seen": lambda rng: rng.integers(0, 1000, 300).astype(str),
    "time series": lambda rng: lfilter([1], [1, -0.95], rng.normal(size=500)),
    "minus infinity": lambda rng: pd.DataFrame({"x": (x := rng.normal(size=300)), "y": 2 * x}),
}


@pytest.mark.parametrize("words", DOUBTFUL)
def test_what_may_mislead_is_said(rng, words):
    with pytest.warns(it.DataWarning, match=words):
        it.entropy(DOUBTFUL[words](rng))
