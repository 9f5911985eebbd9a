"""How a column was stored must not change its estimate. An unexpected DataWarning fails a test."""

import datetime
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import infotiles as it
from infotiles._support.errors import collected_warnings

N = 300


@pytest.fixture
def pair(rng):
    x, noise = rng.normal(size=(2, N))
    return x, 0.8 * x + 0.6 * noise


@pytest.fixture(scope="module")
def ames(data):
    return pd.read_csv(data / "table-ames" / "AmesHousing.csv")


def information(*sides, **options):
    return it.mutual_information(*sides, **options).value


def divergence(*samples, **options):
    return it.kl_divergence(*samples, **options).value


STORES = {
    "float32": lambda values: values.astype(np.float32),
    "float16": lambda values: values.astype(np.float16),
    "widened again": lambda values: values.astype(np.float32).astype(float),
    "nullable": lambda values: pd.Series(values, dtype="Float32"),
    "polars": lambda values: pl.Series(values, dtype=pl.Float32),
    "multiplied": lambda values: np.rint(values * 10) * 0.1,
    "decimals": lambda values: [Decimal(f"{value:.1f}") for value in values],
}


@pytest.mark.large
@pytest.mark.parametrize("store", STORES.values(), ids=STORES)
@pytest.mark.parametrize("centre", [0, 20])
def test_one_law_in_two_kinds_of_float_does_not_diverge(rng, store, centre):
    p, q = rng.normal(centre, size=(2, N)).round(1)
    assert divergence(store(p), q) == pytest.approx(divergence(p, q), abs=1e-9)
    assert divergence(p, store(q)) == pytest.approx(divergence(p, q), abs=1e-9)


def test_floats_that_count_as_labels_match_too(rng):
    p, q = rng.choice([0.1, 0.2, 0.7], (2, N))
    assert divergence(p.astype(np.float32), q) == divergence(p, q) < 0.03


@pytest.mark.parametrize(
    ("coarse", "fine", "words"), [(1, 3, "1 decimal"), (0, 1, "whole numbers"), (1, 12, "1 decimal")]
)
@pytest.mark.parametrize("dtype", [np.float32, pytest.param(np.float64, marks=pytest.mark.large)])
def test_different_precisions_are_named(rng, coarse, fine, words, dtype):
    p, q = rng.normal(0, 3, (2, N))
    p, q = p.round(coarse).astype(dtype), q.round(fine)
    for samples, side in (((p, q), "p"), ((q, p), "q")):
        with collected_warnings() as said:
            divergence(*samples)
        assert any(f"rounded to {words} in {side}" in each for each in said)


def test_rounding_to_tens_is_named_too(rng):
    p, q = rng.normal(500, 50, (2, N))
    with collected_warnings() as said:
        divergence(p.round(-1), q.round())
    assert any("rounded to multiples of 10 in p" in each for each in said)


def test_rounding_that_ties_nothing_or_is_alike_needs_no_warning(rng):
    p, q = rng.normal(size=(2, N))
    assert divergence(p.round(5), q) < 0.05
    assert divergence(p.round(1), q[:60].round(1)) < 0.2


@pytest.mark.large
@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(N),
        pd.Index([f"row {row}" for row in range(N)]),
        pd.date_range("2020", periods=N),
        pd.MultiIndex.from_product([range(N // 3), list("abc")]),
    ],
    ids=lambda index: type(index).__name__,
)
def test_one_index_in_two_orders_is_aligned(pair, index):
    x, y = (pd.Series(each, index) for each in pair)
    found = it.mutual_information(x, y.sort_values())
    assert found.value == information(x, y)
    assert "aligned" in found.notes[0]
    assert it.information_scores(x.to_frame(), y.sort_values()) == pytest.approx([found.value])
    assert it.independence_test(x, y.sort_values().to_frame(), 19).pvalue == 0.05


def test_a_condition_is_aligned_too(pair):
    x, y = map(pd.Series, pair)
    assert information(x, y, given=(y > 0).sort_values()) == information(x, y, given=y > 0)


@pytest.mark.large
def test_other_indexes_are_paired_by_position(pair):
    x, y = pair
    assert information(pd.Series(x), pd.Series(y, np.arange(N) + 1)) == information(x, y)
    with pytest.warns(it.DataWarning, match="paired by position"):
        information(pd.Series(x, np.arange(N) // 2), pd.Series(y, np.arange(N)[::-1] // 2))


@pytest.mark.large
@pytest.mark.parametrize("first", [pl.DataFrame, pd.DataFrame, dict])
@pytest.mark.parametrize("second", [pl.DataFrame, pd.DataFrame, dict])
def test_columns_are_matched_by_name(rng, first, second):
    p, q = (
        {"a": rng.normal(shift, size=N), "b": rng.normal(5, size=N), "c": rng.choice(["u", "v"], N)}
        for shift in (0, 0.5)
    )
    assert divergence(first(p), second(dict(reversed(q.items())))) == divergence(p, q) < 0.3


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(["down", "up"])])
def test_polars_labels_and_nulls(pair, dtype):
    x, y = pair
    labels = [None if value > 1 else "up" if value > 0 else "down" for value in x]
    for missing in ("drop", "class"):
        found = information(pl.Series(labels, dtype=dtype), pl.Series(y), missing=missing)
        assert found == information(labels, y, missing=missing)


MIDNIGHT = datetime.datetime(2020, 1, 1)
TIMES = {
    "timedelta": lambda span: span,
    "Timedelta": pd.Timedelta,
    "timedelta64": np.timedelta64,
    "time": lambda span: (MIDNIGHT + span).time(),
    "zoned time": lambda span: (MIDNIGHT + span).time().replace(tzinfo=datetime.UTC),
    "datetime": lambda span: MIDNIGHT + span,
}


@pytest.mark.large
@pytest.mark.parametrize("kind", TIMES.values(), ids=TIMES)
def test_times_as_objects_are_numbers(pair, kind):
    x, y = pair
    seconds = np.rint(40_000 + 5000 * x)
    times = [kind(datetime.timedelta(seconds=each)) for each in seconds]
    for column in (times, pd.Series(times, dtype=object), np.array(times, object)):
        assert information(column, y) == information(seconds, y)
    holed = pd.Series([None, *times[1:]], dtype=object)
    assert information(holed, y, missing="drop") == information(seconds[1:], y[1:])
    assert divergence(times[:150], times[150:]) == pytest.approx(divergence(seconds[:150], seconds[150:]))
    assert it.entropy(times).value == pytest.approx(it.entropy(seconds).value)


@pytest.mark.large
@pytest.mark.parametrize("kind", ["timedelta", "time", "datetime"])
def test_polars_times_are_numbers(pair, kind):
    seconds = np.rint(40_000 + 5000 * pair[0])
    times = pl.Series([TIMES[kind](datetime.timedelta(seconds=each)) for each in seconds])
    assert information(times, pair[1]) == information(seconds, pair[1])


@pytest.mark.large
def test_a_column_that_is_nearly_all_missing(ames):
    with pytest.warns(it.DataWarning, match="only 13 of 2,930 rows remain"):
        information(ames["Pool QC"], ames.SalePrice, missing="drop")
    kept = it.mutual_information(ames["Pool QC"], ames.SalePrice, missing="class")
    assert kept.n == 2930
    assert kept.value == pytest.approx(information(ames["Pool QC"].fillna("none"), ames.SalePrice))
    features = ames.drop(columns=["Order", "PID", "SalePrice"])
    with collected_warnings() as said:
        it.information_scores(features, ames.SalePrice, missing="drop")
    assert any("Pool QC" in each and "only 13 of" in each for each in said)
    with collected_warnings():
        scores = pd.Series(it.information_scores(features, ames.SalePrice, missing="class"), features.columns)
    assert scores.rank(ascending=False)["Pool QC"] > 65


@pytest.mark.large
def test_missing_numbers_as_a_class_tell_what_their_absence_and_their_values_do(rng):
    x, noise = rng.normal(size=(2, 4000))
    absent = rng.random(4000) < 0.5
    holed = np.where(absent, np.nan, x)
    assert information(holed, absent, missing="class") == pytest.approx(np.log(2), abs=0.02)
    assert information(holed, noise, missing="class") < 0.01
    assert information(holed, 0.8 * x + 0.6 * noise, missing="class") == pytest.approx(0.511 / 2, abs=0.04)
    assert information(holed, np.where(absent, np.nan, noise), missing="class") == pytest.approx(
        np.log(2), abs=0.02
    )


@pytest.mark.large
def test_a_few_gaps_as_a_class_cost_no_precision():
    x, y = it.datasets.sinusoid().sample(400)
    x[:2] = y[2:4] = np.nan
    dropped, kept = (it.mutual_information(x, y, missing=missing) for missing in ("drop", "class"))
    assert kept.interval() == pytest.approx(dropped.interval(), abs=0.03)
    assert kept.value == information(y, x, missing="class")


@pytest.mark.large
@pytest.mark.parametrize("missing", ["drop", "class"])
def test_ties_are_not_repeated_rows(ames, missing):
    with warnings.catch_warnings(action="ignore", category=it.DataWarning):
        notes = {
            name: it.mutual_information(ames[name], ames.SalePrice, missing=missing).notes
            for name in ames.columns.drop("SalePrice")
        }
    assert [name for name in notes if "repeated" in str(notes[name])] == []


@pytest.mark.large
@pytest.mark.parametrize(
    "other", [lambda y: y, np.sign, lambda y: y.round(1)], ids=["fine", "sign", "coarse"]
)
def test_repeated_rows_still_warn(rng, other):
    x, y = rng.permutation(np.repeat(rng.normal(size=(200, 2)), 5, axis=0)).T
    with collected_warnings() as said:
        information(x, other(y))
    assert any("800 of 1,000 rows are repeated" in each for each in said)
