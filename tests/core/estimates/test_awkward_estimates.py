"""Inputs on which estimators are known to go wrong. An unexpected DataWarning fails a test."""

import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import infotiles as it

N = 1000


@pytest.fixture
def pair(rng):
    x, noise = rng.normal(size=(2, N))
    return x, 0.8 * x + 0.6 * noise


def value(*sides, **options):
    return it.mutual_information(*sides, **options).value


def warned(estimate, words, *samples):
    with pytest.warns(it.DataWarning) as caught:
        found = estimate(*samples)
    assert any(words in str(warning.message) for warning in caught)
    assert any(words in note for note in found.notes)


@pytest.mark.large
@pytest.mark.parametrize("digits", [0, 1, 2, 12])
def test_independent_normals_however_rounded(rng, digits):
    for _ in range(10):
        x, y = rng.normal(size=(2, N)).round(digits)
        assert 0 <= value(x, y) == value(x, y) < 0.02


@pytest.mark.large
def test_scale_offset_and_an_outlier(pair):
    x, y = pair
    for changed in (x * 1000, x + 1e9, np.exp(x)):
        assert value(changed, y) == pytest.approx(value(x, y), abs=1e-3)
    assert value(np.where(np.arange(N) == 0, 1e9, x), y) == pytest.approx(value(x, y), abs=0.02)


@pytest.mark.parametrize("kind", [int, float, str])
def test_four_values(rng, kind):
    x = rng.permutation(np.arange(N) % 4).astype(kind)
    assert value(x, x) == pytest.approx(np.log(4))


def test_constants(rng):
    ones = np.ones(N)
    assert value(ones, rng.normal(size=N)) == value(ones, ones) == value(ones, ones, discrete=False) == 0
    assert value(np.ones(10**6), np.arange(10**6) < 100) == 0


def test_never_above_a_rare_labels_entropy(rng):
    x = rng.normal(size=5000)
    rare = x > 2.5
    share = rare.mean()
    ceiling = -share * np.log(share) - (1 - share) * np.log1p(-share)
    assert 0.8 * ceiling < value(x, rare) <= ceiling + 1e-12


@pytest.mark.parametrize("curve", [np.positive, np.square, np.sin])
@pytest.mark.large
def test_a_function_is_infinite(rng, curve):
    x = rng.normal(size=N)
    warned(it.mutual_information, "infinite", x, curve(x))


@pytest.mark.parametrize("copies", [2, 5])
@pytest.mark.large
def test_repeated_rows(rng, copies):
    rows = rng.permutation(np.repeat(rng.normal(size=(200, 2)), copies, axis=0))
    warned(it.mutual_information, "repeated", *rows.T)


@pytest.mark.parametrize("method", ["auto", "knn"])
@pytest.mark.parametrize(("columns", "digits"), [(1, 12), (2, 2)])
def test_repeated_rows_in_a_sample(rng, method, columns, digits):
    p, q = rng.normal(size=(2, 100, columns)).round(digits)
    warned(it.kl_divergence, "in Q, 100 of 200 rows are repeated", p, np.repeat(q, 2, axis=0), method)


@pytest.mark.parametrize("digits", [1, 2])
def test_the_ties_of_rounded_samples_are_no_duplication(rng, digits):
    p, q = rng.normal(size=(2, 300)).round(digits)
    assert not any("repeated" in note for note in it.kl_divergence(p, q).notes)


def test_a_sample_that_alone_is_rounded_is_not_called_duplicated(rng):
    p, q = rng.normal(size=(2, 300))
    with pytest.warns(it.DataWarning, match="precisions differ"):
        assert not any("repeated" in note for note in it.kl_divergence(p.round(1), q).notes)


def test_a_coarse_column_beside_a_label_is_no_duplication(rng):
    kind = rng.integers(0, 3, 350)
    assert value(kind, np.round(rng.normal(25 * kind, 12))) > 0.3


def test_classes_too_small_to_learn_from(rng):
    warned(
        it.mutual_information,
        "one or two rows",
        rng.permutation(100).astype(str).astype("U1"),
        rng.integers(0, 150, 100).astype(str),
    )


@pytest.mark.large
def test_time_series(rng):
    warned(it.mutual_information, "serial", *lfilter([1], [1, -0.99], rng.normal(size=(2, N))))


@pytest.mark.large
def test_a_sorted_table_is_no_time_series(pair):
    x, y = pair
    assert value(np.sort(x), y[x.argsort()]) == pytest.approx(value(x, y), abs=1e-4)


@pytest.mark.large
def test_missing_values(pair):
    x, y = pair
    holed = np.where(np.arange(N) < 10, np.nan, x)
    with pytest.raises(it.InputError, match="10 missing"):
        value(holed, y)
    found = it.mutual_information(holed, y, missing="drop")
    assert found.value == value(x[10:], y[10:])
    assert "dropped 10" in found.notes[0]


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1, 2, 3], [1, 2, 3], "only 3"),
        (range(9), range(8), "lengths differ"),
        (pd.Categorical(range(50)), range(50), "one member"),
    ],
)
def test_refusals(x, y, cause):
    with pytest.raises(it.InputError, match=cause):
        value(x, y)


@pytest.mark.large
def test_many_columns_take_little_memory(rng):
    x, y = rng.normal(size=(2, 100, 10))
    value(x, y)
    tracemalloc.start()
    assert value(x, y) < 0.3
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e6


@pytest.mark.large
def test_divergences(rng):
    p, q = rng.normal(size=(2, N))
    assert it.kl_divergence(p, q + 1).value == pytest.approx(0.5, abs=0.12)
    assert it.kl_divergence(p, p[::-1]).value == it.kl_divergence(np.ones(N), np.ones(50)).value == 0
    for apart in ((p, q + 100), (2 * rng.random(N), rng.random(N)), (np.ones(N), np.zeros(N))):
        warned(it.kl_divergence, "lower bound", *apart)


@pytest.mark.large
@pytest.mark.parametrize("method", ["auto", "knn", "pruned", "tsvq", "gessaman"])
def test_every_method_stays_finite(rng, method):
    x = rng.normal(size=N)
    columns = [x, x.round(), np.ones(N), x + 1e9, x * 1e300, np.repeat(x[:200], 5), x > 3, np.maximum(x, 2)]
    with warnings.catch_warnings(action="ignore", category=it.DataWarning):
        for first in columns:
            for second in columns:
                assert 0 <= value(first, second, method) < np.inf
                assert 0 <= it.kl_divergence(first * 1.0, second * 1.0, method).value < np.inf
