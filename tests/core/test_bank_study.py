import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import infotiles as it
from infotiles.banks.discriminants import directions


def noise(rng, recordings=30, each=8, classes=3):
    """Each recording has a loudness of its own, which would give its class away if it were split."""
    names = np.repeat(np.arange(recordings), each)
    frames = rng.normal(size=(len(names), 32)) * np.exp(rng.normal(0, 3, recordings))[names, None]
    return it.Signals(frames, names % classes, names, names, None)


def test_rival_criteria_match_their_definitions(rng):
    labels = np.arange(90) % 3
    energies = it.packet_energies(rng.normal(size=(90, 16)).cumsum(axis=1) + labels[:, None], depth=2)
    shares = np.array([energies[labels == c].sum(axis=0) / energies[labels == c, 0].sum() for c in range(3)])
    apart = np.mean([(a - b) * np.log(a / b) for a, b in itertools.combinations(shares, 2)], axis=0)

    def scatter(columns):
        logs = np.log(energies[:, columns])
        means = np.array([logs[labels == c].mean(axis=0) for c in labels])
        return np.trace(np.linalg.solve((logs - means).T @ (logs - means), (means - logs.mean(0)).T @ means))

    expected = {
        "energy": (energies[:, :3] / energies[:, :1]).mean(axis=0),
        "kl": apart[1::2] + apart[2::2] - apart[:3],
        "fisher": [scatter([2 * node + 1, 2 * node + 2]) - scatter([node]) for node in range(3)],
    }
    for criterion, gains in expected.items():
        np.testing.assert_allclose(it.split_gains(energies, labels, criterion), gains, atol=1e-7)


@pytest.mark.parametrize("criterion", ["cmi", "energy", "kl", "fisher", "joint"])
def test_accuracy_is_that_of_a_pipeline_refitted_in_every_fold(rng, criterion):
    signals = noise(rng, classes=4)
    pipeline = make_pipeline(it.FilterBank(5, criterion), it.ShrunkGaussian())
    predicted = cross_val_predict(
        pipeline, signals.frames, signals.labels, groups=signals.groups, cv=GroupKFold(3)
    )
    study = it.BankStudy(signals, cv=GroupKFold(3))
    found = study.accuracy(criterion, 5)
    assert found.per_frame == np.mean(predicted == signals.labels) == found.confusion.trace() / len(predicted)
    assert study.curve(criterion, [5]).mean[0] == pytest.approx(found.per_frame)


def test_nothing_leaks_when_the_size_is_chosen_too(rng):
    reported, flattered = [], []
    for _ in range(12):
        signals = noise(rng, 60, 1, 2)
        study = it.BankStudy(replace(signals, labels=rng.permutation(signals.labels)))
        reported.append(study.accuracy().per_frame)
        flattered.append(study.curve().mean.max())
    assert np.mean(reported) == pytest.approx(0.5, abs=0.05)
    assert np.mean(flattered) > np.mean(reported) + 0.04


def test_folds_keep_recordings_together(rng):
    signals = noise(rng, 24, 40, 12)
    assert it.BankStudy(signals, cv=2).accuracy("cmi", 2).per_frame < 0.25
    leaky = replace(signals, groups=np.arange(960) % 5)
    assert it.BankStudy(leaky).accuracy("cmi", 2).per_frame > 0.3


def test_recordings_vote(rng):
    names = np.repeat(np.arange(20), 31)
    signals = it.Signals(
        rng.normal(size=(620, 8)) * (1 + names % 2 / 2)[:, None], names % 2, names, names, None
    )
    found = it.BankStudy(signals).accuracy("uniform", 1)
    assert found.per_frame < 0.85
    assert found.per_recording == 1


def test_scarce_classes_and_recordings_are_named(rng):
    signals = noise(rng, 3, 20, 2)
    with pytest.warns(it.DataWarning) as caught:
        found = it.BankStudy(signals).accuracy("cmi", 2)
    assert "only 3 recordings" in found.notes[0]
    assert "class '1' has one recording" in found.notes[1]
    assert len(caught) == 2
    with pytest.raises(it.InputError, match="only one recording"):
        it.BankStudy(replace(signals, groups=np.zeros(60))).accuracy()
    with pytest.raises(it.InputError, match="only one class"):
        it.BankStudy(replace(signals, labels=np.zeros(60)))


def test_lda_is_scikit_learns_and_nda_finds_the_boundary(rng):
    labels, rows = np.arange(900) % 3, np.arange(900)
    frames = (rng.normal(size=(900, 8)) + 2 * np.eye(8)[labels]) @ rng.normal(size=(8, 8))
    theirs = LinearDiscriminantAnalysis().fit(frames, labels).scalings_
    assert subspace_angles(directions(frames, rows, labels, "lda"), theirs).max() < 1e-4
    two = rng.normal(size=(900, 4)) + 5 * np.outer(rows % 2, [0, 0, 1, 0])
    assert subspace_angles(directions(two, rows, rows % 2, "nda")[:, :1], np.eye(4)[:, 2:3])[0] < 0.15
    study = it.BankStudy(it.Signals(frames, labels, rows, rows, None))
    assert study.curve("lda").sizes.tolist() == [1, 2]
    assert study.accuracy("nda", 8).per_frame > 0.8


def test_the_classifiers_are_bayes_rules(rng):
    labels = (rng.random(60_000) < 0.3).astype(int)
    points = rng.normal(size=(60_000, 2)) * (1 + labels[:, None])
    model = it.ShrunkGaussian().fit(points, labels)
    odds = 0.3 * multivariate_normal([0, 0], 4).pdf(points) / (0.7 * multivariate_normal([0, 0]).pdf(points))
    np.testing.assert_allclose(model.predict_proba(points)[:, 1], odds / (1 + odds), atol=0.03)
    points, corners = points[:3000], rng.choice([-3, 3], (3000, 2))
    crossed = corners.prod(axis=1) > 0
    assert it.ClassMixtures(4).fit(points + corners, crossed).score(points + corners, crossed) > 0.9


@pytest.mark.parametrize("speaker", ["slt", "bdl"])
def test_information_beats_loudness_on_speech(data, speaker):
    study = it.BankStudy(it.read_signals(data / "speech-phones" / speaker, exclude=["pau"]), cv=2)
    assert np.mean(study.curve("cmi", [7, 10, 13]).mean - study.curve("energy", [7, 10, 13]).mean) > 0.01
