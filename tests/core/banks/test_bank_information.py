"""What a bank's bands tell together, on held-out frames."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

import infotiles as it

pytestmark = [pytest.mark.filterwarnings("ignore::infotiles.DataWarning"), pytest.mark.large]


def test_it_meets_the_truth_and_counts_nothing_twice(rng):
    """White noise at two levels: the whole energy is χ², and tells all that any bands can."""
    labels, each = (np.arange(8000) % 4 == 0).astype(int), np.arange(8000)
    frames = rng.standard_normal((8000, 64)) * np.where(labels, 1.2, 1)[:, np.newaxis]
    energy, shares = np.linspace(5, 300, 5000), np.array([[0.75], [0.25]])
    given = stats.chi2.pdf(energy, 64, scale=[[1], [1.44]])
    truth = integrate.trapezoid((shares * given * np.log(given / (shares * given).sum(0))).sum(0), energy)
    study = it.BankStudy(it.Signals(frames, labels, each, each, None), depth=2)
    assert [study.information("cmi", size) for size in (1, 4)] == pytest.approx([truth] * 2, abs=0.02)


def test_it_stays_under_the_entropy_where_the_gains_do_not_and_shuffled_labels_tell_nothing():
    signals = it.datasets.vowels(150)
    analysis, study = it.analyse_bands(signals, depth=4), it.BankStudy(signals, depth=4)
    assert analysis.score(study.bands("cmi", 16)) > 2 * np.log(6)
    assert 0.9 * np.log(6) < study.information("cmi", 16) <= np.log(6)
    shuffled = replace(signals, labels=it.shuffle_runs(signals.labels, signals.recordings))
    assert 0 <= it.BankStudy(shuffled, depth=4).information("cmi", 16) < 0.01


def test_frames_of_one_group_do_not_vouch_for_each_other(rng):
    groups = np.tile(np.arange(12), 40)
    frames = rng.standard_normal((12, 32))[groups] + 0.02 * rng.standard_normal((480, 32))
    kept, leaked = (
        it.BankStudy(it.Signals(frames, groups % 2, each, each, None), depth=4).information("uniform", 16)
        for each in (groups, np.arange(480))
    )
    assert kept < 0.25 < 0.6 < leaked  # Twelve groups leave some room for luck.
