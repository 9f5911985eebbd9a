"""The selector of a table's columns, against planted answers and closed forms."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import entr, expit
from sklearn.utils.estimator_checks import parametrize_with_checks

import infotiles as it
from infotiles.estimates.inputs import as_column
from infotiles.selection import candidates, pairs
from infotiles.selection.coding import coded
from infotiles.selection.identifiers import names_rows


def select(X, y, k="auto", **options):
    return it.InformationSelector(k, **options).fit(X, y).selection_


@pytest.fixture(scope="module")
def garden():
    table = it.datasets.planted_columns()
    return table.drop(columns="harvest"), table["harvest"]


@pytest.fixture
def normals():
    """Eight columns, and noise for a target."""
    table = np.random.default_rng(1).normal(size=(1500, 9))
    return table[:, :8], table[:, 8]


@pytest.mark.large
@parametrize_with_checks([it.InformationSelector()])
@pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
def test_it_keeps_scikit_learn_s_conventions(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # Without it, one check skips.
    check(estimator)


def test_the_planted_columns_are_found(garden):
    found = select(*garden)
    assert set(found.columns) == {"rain", "soil", "temperature", "compost", "seed", "sowing"}
    partners = {name: partner for name, partner in zip(found.columns, found.partners, strict=True) if partner}
    assert partners == {"seed": "sowing", "sowing": "seed"}
    assert found.redundant == (("rain next door",), *[()] * 5)
    assert found.set_aside == {"plot id": "it names the rows"}
    assert (found.gains > found.floors).all()
    places = [found.candidates.index(name) for name in found.columns]
    assert found.offers[range(6), places] == pytest.approx(found.gains)
    assert np.isnan(found.offers).sum(axis=1).tolist() == [*range(7)]
    assert np.nanmax(found.offers[-1]) <= found.floor
    assert "6 of 11 columns for harvest" in repr(found)


@pytest.mark.large
def test_a_whole_k_is_filled_with_copies_last_and_says_so(garden):
    with pytest.warns(it.DataWarning, match="only 11 are on offer"):
        found = select(*garden, 12)
    assert found.columns[:6] == select(*garden).columns
    assert found.columns[-1] == found.redundant[0][0] == "rain next door"
    assert (found.gains[6:] <= found.floors[6:]).all()
    assert "gained no more than" in found.notes[0]


@pytest.mark.large
def test_gains_about_a_number_match_the_normal_closed_form(normals):
    X, noise = normals
    found = select(X, 2 * X[:, 0] + X[:, 1] + noise)
    assert found.columns == ("x0", "x1")
    assert found.gains == pytest.approx([np.log(6 / 2) / 2, np.log(2) / 2], abs=0.04)


@pytest.mark.large
def test_the_gain_about_a_label_matches_its_true_chances(normals, rng):
    X, _ = normals
    chances = expit(2 * X[:, 0])
    truth = np.log(2) - np.mean(entr(chances) + entr(1 - chances))
    assert select(X, rng.random(len(X)) < chances).gains == pytest.approx([truth], abs=0.03)


@pytest.mark.large
@pytest.mark.parametrize(
    "target",
    [
        lambda x, _: x > 0,
        lambda x, _: x,
        lambda x, noise: x**2 + 0.3 * noise,
        lambda x, noise: np.sin(3 * x) + 0.3 * noise > 0,
        lambda x, noise: noise * np.exp(x),
    ],
    ids=["determined label", "determined number", "square", "wave", "spread"],
)
def test_a_noisy_proxy_adds_nothing_to_its_source(normals, target):
    X, noise = normals
    X[:, 1] = X[:, 0] + 0.3 * X[:, 1]
    found = select(X, target(X[:, 0], noise))
    assert (found.columns, found.redundant) == (("x0",), (("x1",),))


@pytest.mark.large
def test_pairs_that_work_only_together_are_found(normals, rng, monkeypatch):
    X, noise = normals
    assert set(select(X, X[:, 2] * X[:, 5] > 0).partners) == {"x2", "x5"}
    labels = rng.integers(4, size=(600, 5))
    found = select(labels.astype(str), (labels[:, 0] + labels[:, 3]) % 4)
    assert set(found.columns) == {"x0", "x3"}
    assert found.gains.sum() == pytest.approx(np.log(4), abs=0.05)
    y = X[:, 1] + 0.5 * noise
    X[:, 1] = X[:, 0] + 0.05 * X[:, 1]
    assert set(select(X, y).columns) == {"x0", "x1"}
    monkeypatch.setattr(pairs, "MAX_PAIRS", 16)
    found = select(X, X[:, 2] * (1 + 2 * np.sign(X[:, 5])) + noise > 0)
    assert (found.columns, found.partners) == (("x2", "x5"), (None, "x2"))
    assert "among the 2 best" in found.notes[0]


@pytest.mark.large
def test_rare_values_and_many_labels_neither_win_nor_hide_a_weak_column(rng):
    X = pd.DataFrame({f"rare {at}": rng.random(1500) < 0.005 for at in range(20)})
    X = X.assign(town=rng.zipf(1.3, 1500).astype(str), weak=rng.normal(size=1500))
    assert select(X, rng.random(1500) < expit(0.9 * X["weak"] - 3.5)).columns == ("weak",)


def test_noise_gives_no_columns_and_an_empty_transform(rng):
    X = pd.DataFrame(rng.normal(size=(60, 4))).add_prefix("c")
    selector = it.InformationSelector().fit(X, np.arange(60) % 2)
    assert selector.transform(X).shape == (60, 0)
    assert selector.selection_.to_frame().shape == (0, 5)


def test_being_missing_is_information_and_a_missing_target_drops_its_row(rng):
    is_gap = rng.random(100) < 0.5
    X = {"gappy": np.where(is_gap, np.nan, rng.normal(size=100)), "flat": np.ones(100), "void": [None] * 100}
    found = select(X, [None, *np.where(is_gap, "a", "b")[1:]])
    assert (found.columns, found.n) == (("gappy",), 99)
    assert found.set_aside == {"flat": "it is constant", "void": "it is empty"}


def test_copied_rows_count_once(rng):
    X, y = rng.normal(size=(60, 5)).repeat(5, axis=0), (np.arange(60) % 2).repeat(5)
    with pytest.warns(it.DataWarning, match="240 of 300 rows are copies"):
        found = select(np.column_stack([np.arange(300), X]), y)
    assert (found.columns, found.n) == ((), 60)
    assert select(X.round() > 0, y).n == 300


def test_series_get_a_warning_and_a_sorted_table_none(rng):
    walks = rng.normal(size=(300, 3)).cumsum(axis=0)
    with pytest.warns(it.DataWarning, match="serially dependent"):
        select(walks[:, :2], walks[:, 2])
    y = np.arange(90) // 30
    assert not select(rng.normal(size=(90, 2)) + y[:, np.newaxis], y).notes


def test_every_kind_of_table_gives_the_same_picks(rng):
    X = rng.normal(size=(80, 3))
    y, frame = X[:, 1] > 0, pd.DataFrame(X, columns=[*"abc"])
    kinds = [X.tolist(), sparse.csr_array(X), pl.from_numpy(X), frame.set_axis([*"aab"], axis=1)]
    for table in kinds:
        selector = it.InformationSelector().fit(table, y)
        assert selector.get_support().tolist() == [False, True, False]
        assert selector.transform(table).shape == (80, 1)
    assert select(frame, pd.Series(y)[::-1]).columns == ("b",)
    mixed = frame.assign(b=np.where(y, "up", "down"), c=pd.to_datetime(X[:, 2], unit="D"))
    kept = it.InformationSelector(3).set_output(transform="pandas").fit_transform(mixed, y)
    pd.testing.assert_frame_equal(kept, mixed)


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("anything", np.arange(100), True),
        ("x3", np.delete(np.arange(100), np.s_[::5]), True),
        ("PID", 526_301_100 + np.arange(100) ** 2, True),
        ("customerId", np.arange(100) ** 2 // 30, True),
        ("name", np.arange(100).astype(str), True),
        ("price paid", 1000 + np.arange(100) ** 2, False),
        ("number of visits", np.arange(100) ** 2, False),
        ("Year", np.arange(1900, 2000), False),
        ("shop id", np.arange(100) % 5, False),
        ("index", np.arange(100) + 0.5, False),
    ],
)
def test_ids_are_told_from_measurements(name, values, is_id):
    assert names_rows(as_column("x", name, values)) == is_id


def test_options_overrule_the_guesses(monkeypatch):
    X, y = pd.DataFrame({"Order": np.arange(80), "kind": np.arange(80) * 7 % 5}), np.arange(80) > 40
    assert select(X, y, keep="Order").columns == ("Order",)
    assert select(X, X["kind"] ** 2, discrete=True).gains[0] == pytest.approx(np.log(5), abs=0.2)
    monkeypatch.setattr(candidates, "MAX_ROWS", 50)
    assert select(X, y).notes == ("a random 50 of the 80 rows were used",)


def test_progress_can_stop_the_work(garden):
    def stop(stage, share):
        raise InterruptedError(stage, share)

    with pytest.raises(InterruptedError):
        it.InformationSelector().fit(*garden, progress=stop)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X, y: (X[:5], y[:5]), "harvest has a value in only 5 rows"),
        (lambda X, y: (X, y.str[:0]), "harvest is constant"),
        (lambda X, y: (X, X["plot id"].astype(str)), "every class of plot id has one member"),
        (lambda X, y: (X, y[:20]), "lengths differ"),
        (lambda X, y: (X, X), "y must be one column"),
        (lambda X, y: (X[["plot id"]], y), "no column can tell anything about harvest"),
        (lambda X, y: (X.assign(rain=np.inf), y), "rain holds 40 infinite"),
        (lambda X, y: (X, y, 0), "k, unless it is 'auto', must be"),
    ],
)
def test_bad_input_is_named(garden, change, message):
    with pytest.raises(it.InputError, match=message):
        select(*change(*(each[:40] for each in garden)))


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(12, 120), st.integers(2, 4))
def test_gains_stay_within_the_entropy_and_ignore_rising_maps(seed, rows, classes):
    y = np.arange(rows) % classes
    X = (np.random.default_rng(seed).normal(size=(rows, 3)) + np.outer(y, [4, 1, 0])).round(3)
    found = select(X, y, 2)
    assert (found.gains >= 0).all()
    assert found.gains.sum() <= entr(np.bincount(y) / rows).sum()
    assert select(np.exp(X), y, 2).gains == pytest.approx(found.gains)


def test_features_are_orthonormal_over_the_rows(rng):
    values = np.where(rng.random(600) < 0.2, np.nan, rng.exponential(size=600))
    for cells in (values, values.round(), values.round().astype(str)):
        features = np.column_stack([np.ones(600), coded(as_column("x", "x", cells)).features()])
        assert features.T @ features / 600 == pytest.approx(np.eye(features.shape[1]), abs=1e-4)
