"""What a comparison finds where the answer is known."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import infotiles as it
from infotiles.comparison import pairs, shuffling


def compare(p, q, **options):
    return it.compare_samples(p, q, permutations=199, **options)


def normals(rng, rows=300, columns=3):
    return pd.DataFrame(rng.standard_normal((rows, columns))).add_prefix("x")


def correlated(rng, r, rows):
    return pd.DataFrame(rng.multivariate_normal([0, 0], [[1, r], [r, 1]], rows), columns=["x", "y"])


def named(comparison):
    return comparison.pairs[["first", "second"]].values.tolist()


@pytest.fixture(scope="module")
def shop():
    now, before = it.datasets.changed_tables(1500)
    return now, before, compare(now, before)


def test_the_planted_region_and_pair_are_named(shop):
    *_, found = shop
    assert sorted(map(str, found.regions[0].conditions)) == ["age > 60", "plan = premium"]
    assert (found.regions[0].p_share, found.regions[0].q_share) == pytest.approx((0.147, 0.02), abs=0.03)
    assert named(found)[0] == ["visits", "spend"]
    assert set(found.columns.column[found.columns.pvalue <= 0.05]) == {"age", "plan"}
    assert (found.sizes, found.held_out) == ((1500, 1500), (750, 750))
    assert str(found.regions[0]).startswith(found.to_frame().region[0])
    assert str(found.regions[0]) in repr(found)


def test_regions_are_disjoint_and_counted_on_rows_that_did_not_choose_them(shop):
    now, before, found = shop
    assert np.sum([region.contains(now) for region in found.regions], axis=0).max() == 1
    for region in found.regions:
        counts = [round(750 * share) for share in (region.p_share, region.q_share)]
        assert counts == pytest.approx([750 * region.p_share, 750 * region.q_share])
        assert counts[0] < region.contains(now).sum()
        assert counts[1] < region.contains(before).sum()
        plain = stats.fisher_exact([counts, [750 - count for count in counts]]).pvalue
        assert 0.999 * plain <= region.pvalue <= 6.001 * plain


def test_a_call_repeats_and_reports_its_progress(shop):
    now, before, found = shop
    stages = {}
    again = compare(now, before[before.columns[::-1]], progress=stages.__setitem__)
    assert (again.pvalue, again.regions) == (found.pvalue, found.regions)
    assert list(stages) == ["Reading columns", "Comparing columns", "Comparing pairs", "Finding regions"]


@pytest.mark.large
def test_one_shifted_column_is_found_and_sized(rng):
    p, q = normals(rng, 1000, 12), normals(rng, 1000, 12)
    found = compare(p.assign(x7=p.x7 + 1), q)
    assert found.columns.iloc[0].tolist() == ["x7", pytest.approx(0.5, abs=0.1), 0.005]
    assert (found.columns.pvalue[1:] > 0.05).all()
    assert {condition.column for condition in found.regions[0].conditions} == {"x7"}


@pytest.mark.large
def test_a_pair_is_found_among_many_columns_when_neither_changed(rng):
    p, q = normals(rng, 700, 70), normals(rng, 700, 70)
    found = compare(p.assign(x69=0.6 * p.x3 + 0.8 * p.x69), q)
    assert named(found) == [["x3", "x69"]]
    assert {condition.column for condition in found.regions[0].conditions} == {"x3", "x69"}


def test_labels_that_became_linked_are_a_pair(rng):
    u, v, w = rng.choice(["a", "b"], (3, 400))
    found = compare({"u": u, "v": np.where(rng.random(400) < 0.6, u, v)}, {"u": v, "v": w})
    assert named(found) == [["u", "v"]]


@pytest.mark.large
@pytest.mark.parametrize("change", ["shift", "scale", "mix"])
def test_a_change_in_one_column_is_no_change_of_relation(rng, change):
    p, q = correlated(rng, 0.8, 12_000), correlated(rng, 0.8, 12_000)
    changed = {"shift": p + np.array([0.5, 0]), "scale": p * [2, 1], "mix": p[(p.x > 0) | (p.index % 4 == 0)]}
    found = compare(changed[change], q)
    assert found.pvalue < 0.01
    assert named(found) == []
    if change == "shift":
        assert found.columns.divergence[0] == pytest.approx(0.125, abs=0.02)


def test_the_test_of_odds_is_the_score_test_of_a_logistic_model():
    counts = np.array([[[30, 10], [12, 28]], [[21, 19], [18, 22]]], float)
    z = pairs._of_odds(counts, np.outer([-1, 1], [-1, 1]))
    # With one degree of freedom left, that is Pearson's statistic at the fit with equal odds ratios.
    signs = np.array([(-1) ** sum(cell) for cell in np.ndindex(2, 2, 2)]).reshape(2, 2, 2)
    fits = counts + np.linspace(-9, 9, 18_001)[:, None, None, None] * signs
    fit = fits[np.abs((signs * np.log(fits)).sum(axis=(1, 2, 3))).argmin()]
    assert z**2 == pytest.approx(((counts - fit) ** 2 / fit).sum(), rel=0.01)


def test_the_step_down_matches_its_definition(rng):
    statistics = rng.integers(0, 9, (50, 4)) + np.arange(4) / 8
    statistics[0] = [8.5, 3, 9, 7]
    expected, order = np.zeros(4), [2, 0, 3, 1]
    for place, at in enumerate(order):
        own = np.mean(statistics[:, order[place:]].max(axis=1) >= statistics[0, at])
        expected[at] = max(own, expected.max())
    np.testing.assert_allclose(shuffling.step_down(statistics), expected)


def test_the_combined_test_is_exact(rng):
    """Whichever shuffle is taken for the truth, the p-values are the ranks."""
    a, b = rng.standard_normal(100), rng.integers(0, 3, 100).astype(float)
    pvalues = [shuffling.combined_pvalue([(0.7, np.roll(a, k)), (0.3, np.roll(b, k))]) for k in range(100)]
    assert (np.sort(pvalues) >= np.arange(1, 101) / 100 - 1e-9).all()
    assert min(pvalues) == 0.01


def test_blocks_keep_to_one_table_and_use_nearly_every_row(rng):
    for n, m in itertools.product([5, 700, 9000], repeat=2):
        shuffles = shuffling.shuffles_of((n, m), 3, rng)
        assert ((shuffles.rows < n) == shuffles.in_p[0][:, np.newaxis]).all()
        assert len(np.unique(shuffles.rows)) == shuffles.rows.size
        assert np.count_nonzero((shuffles.rows < n) == (n <= m)) >= 0.98 * min(n, m)


@pytest.mark.large
def test_random_halves_of_ames_are_alike(data):
    table = pd.read_csv(data / "table-ames" / "AmesHousing.csv").sample(frac=1, random_state=0)
    found = compare(table[:1465], table[1465:])
    assert found.pvalue > 0.05
    assert (found.regions, len(found.pairs), len(found.columns)) == ((), 0, 80)
    assert found.columns.divergence.max() < 0.02
    assert [note.split()[0] for note in found.notes] == ["Order", "PID"]
