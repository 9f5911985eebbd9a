"""Tables as people have them, and the words for their regions."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import infotiles as it
from infotiles.comparison.bins import round_edges
from infotiles.comparison.cells import NUMBERS, in_words
from infotiles.comparison.conditions import Condition

ROWS = 200


def compare(p, q, **options):
    return it.compare_samples(p, q, permutations=199, **options)


@pytest.fixture
def table(rng):
    return lambda rows=ROWS: pd.DataFrame(rng.standard_normal((rows, 2)), columns=["a", "b"])


def words(comparison):
    return list(comparison.to_frame().region)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("k", np.arange(2 * ROWS)),
        ("k", np.cumsum(np.arange(2 * ROWS) % 3 + 1)),
        ("k", [f"row {each}" for each in range(2 * ROWS)]),
        ("k", 2**60 + np.arange(2 * ROWS)),
        ("customer_id", np.arange(2 * ROWS) ** 2),
    ],
)
def test_ids_are_set_aside_by_name(table, name, ids):
    found = compare(table().assign(**{name: ids[:ROWS]}), table().assign(**{name: ids[ROWS:]}))
    assert found.notes == (f"{name} was set aside, because it names rows",)
    assert found.pvalue > 0.05
    assert found.regions == ()
    assert list(found.to_frame()) == ["region", "p_share", "q_share", "pvalue"]


def test_whole_measurements_that_all_differ_are_compared(table, rng):
    p, q = (table(60).assign(pay=rng.normal(mean, 1e5, 60).round()) for mean in (6e5, 5e5))
    assert compare(p, q).columns.column[0] == "pay"
    assert compare(range(100), range(100, 200)).pvalue < 0.01


def test_a_time_stamp_is_reported_and_hides_nothing(table):
    days = pd.date_range("2020-06-16", periods=2 * ROWS)
    p, q = table().assign(day=days[ROWS:]), table().assign(day=days[:ROWS])
    alone, shifted = compare(p, q), compare(p.assign(b=p.b + 1), q)
    assert alone.pvalue < 0.01
    assert sorted(words(alone)) == ["day > 2021-01-01", "day ≤ 2021-01-01"]
    assert float(alone.notes[0].split()[-1]) > 0.05
    assert list(shifted.columns.column) == ["day", "b", "a"]
    assert {condition.column for region in shifted.regions for condition in region.conditions} == {"b"}


HOURS = pd.date_range("2024-03-01 01:00", periods=23, freq="h")
SCALES = {
    "x > 2024-03-01 12:00:00": HOURS,
    "x > 2024-03-01 12:00:00 UTC": HOURS.tz_localize("UTC").tz_convert("CET"),
    "x > 12:00:00": HOURS.time,
    "x > 0 days 12:00:00": HOURS - HOURS.normalize(),
    "x > 2024-03-12": [datetime.date(2024, 3, day) for day in range(1, 24)],
    "x > 2024-12-01": pd.period_range("2024-01", periods=23, freq="M"),
    "x > 1.25": np.arange(1, 24, dtype=np.float32) / 10,
    "x > 120,000": np.arange(1, 24) * 10_000,
}


@pytest.mark.parametrize("expected", SCALES)
def test_thresholds_are_in_the_column_s_own_terms(expected, rng):
    scale, places = pd.Series(SCALES[expected], name="x"), rng.integers(0, 23, 400)
    found = compare(scale.take(places), scale.take(rng.integers(0, 12, 400)))
    assert words(found)[0] == expected
    np.testing.assert_array_equal(found.regions[0].contains(scale), np.arange(23) >= 12)


@given(st.lists(st.floats(-(2.0**40), 2.0**40, width=32), min_size=1, max_size=30))
def test_edges_part_all_of_a_few_values_as_printed(numbers):
    values = np.array(numbers)
    edges = round_edges(values, values, NUMBERS)[0]
    assert [float(in_words(float(edge)).replace(",", "")) for edge in edges] == list(edges)
    np.testing.assert_array_equal(np.searchsorted(edges, np.unique(values)), np.arange(len(set(numbers))))
    for edge in edges.tolist():
        np.testing.assert_array_equal(values.astype(np.float32) > edge, values > edge)


def test_sets_of_labels_and_missing_cells_are_in_words(rng):
    p, q = (rng.choice(np.array([*"abcde", None])[:kinds], 400) for kinds in (6, 3))
    region = compare(pd.Series(p, name="x"), pd.Series(q, name="x"), names=("new", "old")).regions[0]
    (condition,) = region.conditions
    assert (set(condition.labels), condition.missing, region.q_share) == ({"d", "e"}, True, 0)
    assert str(region).endswith("% new, 0% old")
    assert region.contains(["a", "d", None, "z"]).tolist() == [False, True, True, False]
    numbers = rng.standard_normal((2, 400))
    assert words(compare(np.where(p == "a", np.nan, numbers[0]), numbers[1])) == ["column 0 is missing"]


@pytest.mark.parametrize(
    ("fields", "expected", "met"),
    [
        ((1.0, 2.5, None, False), "1 < x ≤ 2.5", [0, 1, 0, 0]),
        ((None, 2.0, None, True), "(x ≤ 2 or missing)", [1, 1, 0, 1]),
        ((None, None, None, False), "x is not missing", [1, 1, 1, 0]),
        ((None, None, (1, 3), False), "x in {1, 3}", [1, 0, 1, 0]),
        ((None, None, (1, 3), False, 0, (2,)), "x ≠ 2", [1, 0, 1, 0]),
    ],
)
def test_a_condition_means_what_it_says(fields, expected, met):
    region = it.Region((Condition("x", *fields),), 0.004, 0.5, 0.01)
    assert str(region) == f"{expected}: 0.4% now, 50% before"
    assert region.contains({"x": [1, 2, 3, None]}).tolist() == met
    with pytest.raises(it.InputError, match="no column 'x'"):
        region.contains({"y": [1]})


def test_storage_alone_is_no_change(table):
    rounded = table(400).round(1)
    assert compare(table(400).round(1).astype(np.float32), rounded).pvalue > 0.05
    assert compare((table(400) * 10).round() * 0.1, rounded).pvalue > 0.05
    assert compare(pd.Categorical([1, 2] * 50), [1.0, 2.0] * 50).pvalue == 1
    with pytest.warns(it.DataWarning, match="a is rounded to 1 decimal in before but not in now"):
        assert len(compare(table(400).a.round(3), rounded.a).notes) == 1


def test_constant_empty_and_unmatched_columns(table):
    p, q = (table().assign(one=1, none=None) for _ in "pq")
    with pytest.warns(it.DataWarning, match="b was set aside, because it holds labels in now and numbers in"):
        found = compare(p.assign(b="x", new=1), q)
    assert found.columns.set_index("column").pvalue[["one", "none"]].tolist() == [1, 1]
    assert found.notes[0] == "only now has 'new', which could not be compared"


def test_polars_arrays_and_lists_agree_with_pandas(table):
    p, q = table() + np.array([0, 1]), table()
    expected = compare(p, q)
    for kind in (lambda own: pl.DataFrame(own.to_dict("list")), np.array, lambda own: own.values.tolist()):
        found = compare(kind(p), q)
        assert found.regions == expected.regions
        np.testing.assert_array_equal(found.regions[0].contains(kind(p)), expected.regions[0].contains(p))


def test_copied_rows_are_warned_of_and_ties_are_not(table):
    p = table()
    with pytest.warns(it.DataWarning, match="about 40 rows of before repeat"):
        compare(table(), pd.concat([p, p[:40]]))
    with pytest.warns(it.DataWarning, match="about 50 rows are in both"):
        compare(p[:150], p[100:])
    assert compare((3 * table()).round() + 1, (3 * table()).round()).notes == ()


GOOD = pd.DataFrame({"a": [0.5, 1, 2, 3, 4]})


@pytest.mark.parametrize(
    ("p", "options", "message"),
    [
        (GOOD.add_prefix("z"), {}, "no column in common: now has 'za', and before has 'a'"),
        (GOOD[:3], {"names": ("in May", "in June")}, "^May has only 3 rows of 'a'"),
        (GOOD[["a", "a"]], {}, "more than one column named 'a'"),
        (GOOD * np.inf, {}, "a holds 5 infinite"),
        (GOOD.astype(str), {}, "no column is left to compare: a was set aside"),
        (np.ones((5, 2)), {}, "by position, but now has 2 and before has 1"),
        (np.ones((5, 1001)), {}, "from 1 to 1000"),
        (GOOD, {"names": "now"}, "two words"),
        (GOOD, {"permutations": 10**6}, "from 99 to 20,000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(p, options, message):
    with pytest.raises(it.InputError, match=message):
        it.compare_samples(p, GOOD, **options)
