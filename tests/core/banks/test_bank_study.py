import itertools
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.stats import multivariate_normal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    PredefinedSplit,
    RepeatedKFold,
    ShuffleSplit,
    TimeSeriesSplit,
    check_cv,
    cross_val_predict,
    cross_val_score,
)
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


@pytest.mark.large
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


def test_a_recording_is_surer_than_its_frames(rng):
    names = np.repeat(np.arange(20), 31)
    signals = it.Signals(
        rng.normal(size=(620, 8)) * (1 + names % 2 / 2)[:, None], names % 2, names, names, None
    )
    found = it.BankStudy(signals).accuracy("uniform", 1)
    assert found.per_frame < 0.85
    assert found.per_recording == 1


@pytest.mark.parametrize("classifier", [it.ShrunkGaussian(), RidgeClassifier()], ids=repr)
def test_recordings_go_by_mean_log_probability_or_else_by_majority(rng, classifier):
    """A class shows in two of nine frames, so that the two rules differ."""
    names = np.repeat(np.arange(60), 9)
    labels = names % 2
    table = rng.normal(size=(540, 2)) + 6 * (labels * (np.arange(540) % 9 < 2))[:, None]
    signals = it.Signals(rng.normal(size=(540, 8)), labels, names, names, None)
    found = it.BankStudy(signals, classifier=classifier, cv=GroupKFold(3)).accuracy_of(table)
    predict = partial(cross_val_predict, classifier, table, labels, groups=names, cv=GroupKFold(3))
    by_majority = np.mean((predict().reshape(60, 9).mean(axis=1) > 0.5) == labels[::9])
    if hasattr(classifier, "predict_proba"):
        logs = np.log(predict(method="predict_proba").clip(1e-12)).reshape(60, 9, 2).mean(axis=1)
        assert found.per_recording == np.mean(logs.argmax(axis=1) == labels[::9]) > by_majority + 0.3
    else:
        assert found.per_recording == by_majority


def test_blocks_of_columns_are_independent_normals(rng):
    labels = np.arange(300) % 3
    table = rng.normal(size=(300, 7)) @ rng.normal(size=(7, 7)) + labels[:, None]
    model = it.ShrunkGaussian(block=3).fit(table, labels)
    parts = np.split(table, [3, 6], axis=1)
    product = np.prod([it.ShrunkGaussian().fit(part, labels).predict_proba(part) for part in parts], axis=0)
    np.testing.assert_allclose(model.predict_proba(table), product / product.sum(axis=1, keepdims=True))
    assert model.covariances_.shape == (3, 7, 3)


@pytest.mark.large
def test_many_channels_are_classified_in_blocks_of_whole_channels(rng):
    rows = np.arange(120)
    frames, labels = rng.normal(size=(120, 30, 16)) * (1 + rows % 2 / 20)[:, None, None], rows % 2
    found = it.BankStudy(it.Signals(frames, labels, rows, rows, None)).accuracy("uniform", 5)
    pipeline = make_pipeline(it.FilterBank(5, "uniform"), it.ShrunkGaussian(block=125))
    np.testing.assert_allclose(found.per_fold, cross_val_score(pipeline, frames, labels))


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


@pytest.mark.large
@pytest.mark.parametrize("speaker", ["slt", "bdl"])
def test_information_beats_loudness_on_speech(data, speaker):
    study = it.BankStudy(it.read_signals(data / "speech-phones" / speaker, exclude=["pau"]), cv=2)
    assert np.mean(study.curve("cmi", [7, 10, 13]).mean - study.curve("energy", [7, 10, 13]).mean) > 0.01


class Spy(ClassifierMixin, BaseEstimator):
    """Records the frames that it trains on, which it knows by their loudness."""

    seen: ClassVar[list] = []

    def fit(self, X, y):
        self.seen.append(set(np.rint(np.exp(X).sum(axis=1)).astype(int) - 1))
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.full(len(X), self.classes_[0])


SPLITTERS = {
    "gap": TimeSeriesSplit(4, gap=20, max_train_size=30),
    "shuffles": ShuffleSplit(4, train_size=40, test_size=60, random_state=0),
    "repeats": RepeatedKFold(n_splits=2, n_repeats=2, random_state=0),
    "one split": PredefinedSplit(np.repeat([-1, 0], [150, 90])),
    "list": [(np.arange(30), np.arange(100, 150)), (list(range(60, 90)), list(range(200, 240)))],
    "masks": [(np.arange(240) < 50, np.arange(240) > 180)],
    "two folds": KFold(2),
}


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
@pytest.mark.parametrize("name", SPLITTERS)
def test_a_splitter_gives_scikit_learns_scores_and_only_its_own_rows_are_trained_on(rng, name):
    rows, cv = np.arange(240), SPLITTERS[name]
    frames, labels = rng.normal(size=(240, 16)) + rows[:, None] % 2, rows % 2
    pipeline = make_pipeline(it.FilterBank(3), it.ShrunkGaussian())
    found = it.BankStudy(it.Signals(frames, labels, rows, rows, None), cv=cv).accuracy("cmi", 3)
    np.testing.assert_allclose(found.per_fold, cross_val_score(pipeline, frames, labels, cv=cv))

    frames *= np.sqrt((rows + 1) / (frames**2).sum(axis=1))[:, None]
    Spy.seen.clear()
    it.BankStudy(it.Signals(frames, labels, rows, rows, None), classifier=Spy(), cv=cv).accuracy()
    allowed = [set(rows[train]) for train, _ in check_cv(cv).split(frames)]
    assert all(any(seen <= train for train in allowed) for seen in Spy.seen)
    assert all(train in Spy.seen for train in allowed)


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_every_form_of_cv_is_accepted_and_a_bad_one_named(rng):
    signals = noise(rng, 120, 1, 2)

    def scores(cv):
        return it.BankStudy(signals, cv=cv).accuracy("uniform", 2).per_fold

    np.testing.assert_array_equal(scores(None), scores(5))
    np.testing.assert_array_equal(scores(KFold(3).split(signals.frames)), scores(KFold(3)))
    assert len(scores(LeaveOneOut())) == 120
    with pytest.warns(it.DataWarning, match="also trains on"):
        scores([(range(100), range(90, 120))])
    for cv, cause in [
        ([], "no frame"),
        ([([0], [500])], "pairs"),
        ([([], [1])], "no frames to train"),
        ("5", "cv"),
    ]:
        with pytest.raises(it.InputError, match=cause):
            scores(cv)
