"""`auto` on many columns a side, against closed forms. An unexpected warning fails a test."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import infotiles as it

N = 2000


def holds(found, truth, rel=0.12):
    low, high = found.interval(0.99)
    return low <= truth <= high and found.value == pytest.approx(truth, rel=rel)


@pytest.mark.large
def test_two_pairs_among_noise(rng):
    x, y = rng.normal(size=(2, N, 25))
    y[:, [3, 11]] = 0.8 * x[:, [7, 2]] + 0.6 * y[:, [3, 11]]
    assert holds(it.mutual_information(x, y), -np.log(0.36))


@pytest.mark.large
def test_dense_weak_correlation(rng):
    covariance = 0.05 + 0.95 * np.eye(60)
    x, y = np.split(rng.multivariate_normal(np.zeros(60), covariance, N), 2, axis=1)
    truth = np.linalg.slogdet(covariance[:30, :30])[1] - np.linalg.slogdet(covariance)[1] / 2
    assert holds(it.mutual_information(x, y), truth, 0.2)


@pytest.mark.large
def test_student_vectors_depend_through_their_lengths(rng):
    side, both = (stats.multivariate_t(np.zeros(dims), df=3) for dims in (8, 16))
    x, y = np.split(both.rvs(N, random_state=rng), 2, axis=1)
    assert holds(it.mutual_information(x, y), 2 * side.entropy() - both.entropy())


@pytest.mark.large
def test_one_shifted_column_among_fifty(rng):
    x, y = rng.normal(size=(N, 50)), rng.integers(0, 2, N)
    x[:, 20] += 3 * y
    assert holds(it.mutual_information(x, y), 0.527)


@pytest.mark.large
def test_a_pair_that_works_only_together(rng):
    x = rng.normal(size=(N, 12))
    y = (x[:, 3] * x[:, 7] > 0) ^ (rng.random(N) < 0.1)
    assert holds(it.mutual_information(x, y), np.log(2) - stats.entropy([0.1, 0.9]), 0.2)


@pytest.mark.large
def test_divergence_in_one_column_of_thirty(rng):
    p, q = rng.normal(size=(2, N, 30))
    p[:, 5] += 1
    assert holds(it.kl_divergence(p, q), 0.5, 0.2)


@pytest.mark.large
@pytest.mark.parametrize(("n", "dims"), [(200, 50), (N, 50), (N, 3)])
def test_independent_vectors(rng, n, dims):
    x, y = rng.normal(size=(2, n, dims))
    for found in (it.mutual_information(x, y), it.mutual_information(x, y[:, 0] > 0), it.kl_divergence(x, y)):
        assert found.value < 0.03
        assert found.interval()[0] == 0


@pytest.mark.large
def test_a_twist_through_many_columns_is_called_a_lower_bound(rng):
    x, y = rng.normal(size=(2, N, 5))
    y[:, :2] = 0.8 * x[:, :2] + 0.6 * y[:, :2]
    plane = (x[:, 0] + 1j * x[:, 1]) * np.exp(0.5j * (x[:, 0] ** 2 + x[:, 1] ** 2))
    x[:, 0], x[:, 1] = plane.real, plane.imag
    turn = stats.ortho_group.rvs(5, random_state=0)
    with pytest.warns(it.DataWarning, match="lower bound"):
        it.mutual_information(x @ turn, y @ turn)


KINDS = st.lists(
    st.sampled_from(["number", "copy", "constant", "tied", "label", "rare"]), min_size=1, max_size=5
)


@pytest.mark.large
@given(st.integers(0, 2**16), st.sampled_from([6, 20, 55, 130]), KINDS, KINDS, KINDS)
def test_any_mixture_of_columns_gives_an_ordered_interval(seed, n, of_x, of_y, of_given):
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=n)
    makers = {
        "number": lambda: shared + rng.normal(size=n),
        "copy": lambda: shared,
        "constant": lambda: np.ones(n),
        "tied": lambda: np.round(3 * rng.normal(size=n)),
        "label": lambda: rng.integers(0, 4, n).astype(str),
        "rare": lambda: np.arange(n) == rng.integers(n),
    }
    x, y, z, other = (
        pd.DataFrame({at: makers[kind]() for at, kind in enumerate(kinds)})
        for kinds in (of_x, of_y, of_given, of_x)
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", it.DataWarning)
        found = it.mutual_information(x, y), it.mutual_information(x, y, given=z), it.kl_divergence(x, other)
    for each in found:
        assert 0 <= each.interval()[0] <= each.value <= each.interval()[1] < np.inf
