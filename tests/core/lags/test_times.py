import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import infotiles as it
from infotiles.estimates.sides import Remarks
from infotiles.lags.direction import Direction
from infotiles.lags.series import two_series

STEPS = np.delete(np.arange(120), [5, 6, 7, 40, 90, 91])


def read(time, x=None, y=None):
    values, remarks = np.arange(len(time if x is None else x), dtype=float), Remarks()
    series = two_series(values if x is None else x, values if y is None else y, time, remarks)
    return *series, " ".join(remarks.notes + remarks.cautions)


@pytest.mark.parametrize(
    ("times", "step"),
    [
        (np.arange(120) / 10, "is 0.1;"),
        (1.7e9 + 60 * np.arange(120) + np.random.default_rng(0).uniform(-8, 8, 120), "is 60"),
        (pd.date_range("2020-01-31", periods=120, freq="ME"), "1 month"),
        (pd.date_range("2000-01-01", periods=120, freq="QS"), "1 quarter"),
        (pd.date_range("1900-01-01", periods=120, freq="YS"), "1 year"),
        (pd.date_range("2020-01-01", periods=120, freq="28D"), "4 weeks"),
        (pd.date_range("2020-02-01", periods=120, tz="Europe/Paris"), "1 day"),
        (pd.date_range("2020-01-01", periods=120).date, "1 day"),
        (pd.date_range("2020-01-01", periods=120, freq="15min").astype(str), "15 minutes"),
        (pd.period_range("2020-01", periods=120, freq="M"), "1 month"),
        (pd.to_timedelta(np.arange(120) / 2, "s"), "0.5 seconds"),
    ],
)
def test_steps_and_gaps_are_understood_in_any_order(rng, times, step):
    steps = rng.permutation(STEPS)
    x, _, notes = read(times[steps], steps)
    assert x.ticks.tolist() == x.values.tolist() == STEPS.tolist()
    assert f" is {x.step};" in notes
    assert step in notes
    assert "3 gaps" in notes


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.sets(st.integers(1, 79), max_size=20), st.sets(st.integers(0, 79), max_size=8), st.integers(0, 5))
def test_pairs_are_those_of_brute_force(absent, missing, lag):
    times = [time for time in range(80) if time not in absent]
    x, y, _ = read(times, [np.nan if time in missing else time for time in times], times)
    earlier, now, past = Direction(x, y, 1).to_estimate(lag)
    expected = [time for time in times if time - 1 in times and time - lag in set(times) - missing]
    assert now.numbers[0].tolist() == expected == (earlier.numbers[0] + lag).tolist()
    assert (past.numbers == now.numbers - 1).all()


@pytest.mark.parametrize(("kept", "period"), [(6, 7), (2, 3), (3, 4), (9, 24)])
def test_gaps_that_recur_do_not_pass_for_jitter(kept, period):
    times = np.flatnonzero(np.arange(240) % period < kept)
    assert read(times)[0].ticks.tolist() == times.tolist()


def test_wide_jitter_makes_no_gaps(rng):
    assert read(np.arange(200) + rng.uniform(-0.3, 0.3, 200))[0].ticks.tolist() == list(range(200))


def test_weekends_are_gaps_unless_the_index_counts_working_days():
    days = pd.bdate_range("2024-01-01", periods=50)
    x, _, notes = read(pd.Series(days))
    assert (x.ticks[4:6].tolist(), "weekends" in notes) == ([4, 7], True)
    x, _, notes = read(None, pd.Series(range(50), days))
    assert (x.ticks[4:6].tolist(), "1 working day" in notes) == ([4, 5], True)


def test_series_with_their_own_times_are_matched_by_them():
    days = pd.date_range("2024-01-01", periods=60)
    x, y, _ = read(None, pd.Series(range(50), days[:50]), pd.Series(range(10, 60), days[10:]))
    assert (x.ticks == x.values).all()
    assert (y.ticks == y.values).all()


def test_an_index_of_times_is_paired_by_position(rng):
    order = rng.permutation(50)
    x, _, _ = read(pd.date_range("2024", periods=50)[order], *[pd.Series(order, order)] * 2)
    assert (x.ticks == x.values).all()


def test_copies_clashes_missing_times_and_broken_steps():
    x, _, notes = read([*range(60), 3, 9, np.nan], *[[*range(60), 3, -1, 0]] * 2)
    assert x.ticks.tolist() == [tick for tick in range(60) if tick != 9]
    assert all(words in notes for words in ("repeat another", "different values", "with no time"))
    x, y, _ = read(np.r_[0:30, 30.5:60])
    assert Direction(x, y, 0).pairs(1) == 58


def test_unusable_times_are_named(rng):
    for times, cause in [
        (rng.random(200), "when keeps no regular step"),
        (np.arange(200) // 2, "share their when"),
        (["soon", "late"] * 100, "when must hold numbers"),
        (np.zeros(200), "when has only 1"),
    ]:
        with pytest.raises(it.InputError, match=cause):
            read(pd.Series(times, name="when"))
