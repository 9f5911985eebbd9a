import numpy as np
import pandas as pd
import pytest
from scipy.linalg import solve_discrete_lyapunov
from scipy.signal import lfilter

import infotiles as it

large = pytest.mark.large


def memory(rng, n, *weights):
    return lfilter([1], [1, *np.negative(weights)], rng.normal(size=n + 200))[200:]


def clear(found):
    assert ((found.values > found.floors) == (found.pvalues <= 0.05)).all()
    return found.lags[found.pvalues <= 0.05].tolist()


@large
def test_transfer_entropy_matches_the_closed_form_and_flows_one_way(rng):
    x = memory(rng, 4000, 0.6)
    y = lfilter([1], [1, -0.5], 0.8 * np.roll(x, 1) + rng.normal(size=4000))
    (xx, xy), (_, yy) = solve_discrete_lyapunov([[0.6, 0], [0.8, 0.5]], np.eye(2))
    found = it.lagged_information(x, y, [1, -1, -2])
    assert found.values == pytest.approx([0.5 * np.log1p(0.64 * (xx - xy**2 / yy)), 0, 0], abs=0.025)
    assert clear(found) == [1]


@large
def test_the_example_has_one_lead_of_three_days():
    table = it.datasets.coupled_series(600)
    shares = []
    found = it.lagged_information(
        table.rain, table.river, range(-4, 5), time=table.day, progress=lambda _, share: shares.append(share)
    )
    assert found.lags[found.values.argmax()] == 3
    assert min(clear(found)) >= 0
    assert (shares[0], shares[-1]) == (0, 1)
    assert list(found.to_frame())[:3] == ["lag", "value", "pvalue"]
    assert "at lag 3" in repr(found)
    assert clear(it.lagged_information(table.rain, table.price, range(-4, 5))) == []


@large
@pytest.mark.parametrize("history", [0, 1, 2])
def test_values_are_the_library_s_estimates(rng, history):
    x, y = rng.normal(size=(2, 200))
    y += np.roll(x, 2)
    past = np.column_stack([y[1:-1], y[:-2]])[:, :history] if history else None
    forwards = it.lagged_information(x, y, [2], history)
    assert forwards.values[0] == pytest.approx(it.mutual_information(x[:-2], y[2:], given=past).value)
    assert it.lagged_information(y, x, [-2], history).values == forwards.values


@large
def test_curves_spreads_labels_and_effects_that_need_the_history_are_found(rng):
    x, noise = rng.normal(size=(2, 600))
    earlier = np.roll(x, 2)
    words = np.array(list("abc"))[np.digitize(x, [-0.5, 0.5])]
    for source, target in [
        (x, np.cos(3 * earlier) + noise / 2),
        (x, np.abs(earlier) * noise),
        (words, np.roll(words == "b", 2) + noise),
        (x > 0, np.cumsum(earlier > 0) % 2 == 1),
    ]:
        found = it.lagged_information(source, target, 3)
        assert 2 in clear(found)
        assert (found.values.argmax(), found.pvalues[1]) == (1, 0.001)


@large
def test_the_band_agrees_with_the_p_values_where_the_evidence_is_faint(rng):
    for strength in np.linspace(0, 0.3, 8):
        x, noise = rng.normal(size=(2, 200))
        found = it.lagged_information(x, noise * np.exp(strength * np.roll(x, 1)), range(-2, 3), 0)
        clear(found)
        assert (found.floors > 0).all()


@large
def test_trends_seasons_slow_series_and_short_histories_are_warned_of(rng):
    noise, steps = rng.normal(size=(2, 400)), np.arange(400)
    leader = memory(rng, 1500, 1.4, -0.8)
    for (x, y), cause in [
        (noise + steps / 100, "trend"),
        (noise + np.sin(2 * np.pi * steps / 20), "every 20 steps"),
        (np.sin([steps / 50, steps / 70]) + noise / 20, "slowly"),
        ((np.roll(leader, 1) + rng.normal(size=1500), leader), "history=4"),
        ((noise[0], rng.integers(0, 300, 400).astype(str)), "only once or twice"),
    ]:
        with pytest.warns(it.DataWarning) as caught:
            found = it.lagged_information(x, y, 1)
        assert cause in " ".join(found.notes)
        assert [str(each.message) for each in caught] == list(found.notes)


def test_a_series_that_its_history_fixes_gains_nothing(rng):
    found = it.lagged_information(rng.random(60) < 0.5, list("ab") * 30, 1)
    assert (found.values[0], found.pvalues[0]) == (0, 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"lags": 5000}, "lag of 5,000 .* 0 pairs of rain and river"),
        ({"lags": [1, -90, 2]}, "lag of 90 .* river and rain"),
        ({"lags": []}, "empty"),
        ({"lags": [1.5]}, "whole number"),
        ({"lags": [1] * 2000}, "at most 1,001 lags"),
        ({"history": -1}, "history"),
        ({"x": np.ones((100, 2))}, "one column"),
        ({"x": pd.Series(np.ones(100), name="flat")}, "flat is constant"),
        ({"x": pd.Series(np.full(100, np.nan), name="empty")}, "empty has only 0 values"),
        ({"x": pd.Series(range(100), name="id").astype(str)}, "id has one member"),
        ({"x": [1, 2, 3], "y": [3, 1, 2]}, "x and y have only 3 rows"),
        ({"y": pd.Series(range(100), name="code").clip(2).astype(str)}, "code has so many labels"),
        ({"time": range(99)}, "lengths differ"),
    ],
)
def test_bad_input_is_named(change, cause):
    table = it.datasets.coupled_series(100)
    with pytest.raises(it.InputError, match=cause):
        it.lagged_information(**{"x": table.rain, "y": table.river, "lags": 2} | change)
