"""Single trials of a bank: chosen and trained on some frames, and tested on others."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from .._support.hosting import checkpoint
from ..trees.nodes import Node
from . import discriminants, predictors
from .choice import CRITERIA, banks_by_size
from .classifiers import ShrunkGaussian
from .features import log_energies
from .folds import Fold, InnerFold
from .information import log_ratios
from .predictors import OfRows, Predictor
from .verdicts import Ballots, Tally, tally

# Where an accuracy only guides the eye or a choice, about this many frames are enough to measure it.
ENOUGH_FRAMES = 10_000
MAX_INNER_FRAMES = 50_000
# A covariance costs the cube of its width, so the default classifier takes channels in blocks of this many.
FEATURES_PER_BLOCK = 128


class Features(NamedTuple):
    of: OfRows
    silent: np.ndarray
    """A mask of the frames whose features say only that they are silent."""
    block: int | None = None


class Outcome(NamedTuple):
    """What a fold made of its test frames."""

    codes: np.ndarray
    tally: Tally | None


@dataclass(eq=False)
class Trials:
    """All that a trial needs, in a form that can be sent to another process."""

    frames: discriminants.Frames
    energies: np.ndarray
    """Shape (frames, channels, nodes)."""
    floor: float
    silent: np.ndarray
    classes: np.ndarray
    codes: np.ndarray
    classifier: Any
    loudness: bool
    folds: Sequence[Fold] = ()
    _choices: dict[tuple[str, int | None], Any] = field(default_factory=dict)

    def choice(self, criterion: str, fold: int | None) -> Any:
        """What the criterion makes of a fold's training frames, or of all: banks by size, or directions."""
        if (criterion, fold) not in self._choices:
            rows = np.arange(len(self.codes)) if fold is None else self.folds[fold].train
            self._choices[criterion, fold] = self._chosen_on(criterion, rows)
        return self._choices[criterion, fold]

    def scores(self, criterion: str, sizes: Sequence[int], fold: int) -> np.ndarray:
        """For each size, the accuracy on the fold and on some of the frames that were trained on."""
        (train, test), scores = self.folds[fold], []
        for size in sizes:
            predict = self._trained(self._features(self.choice(criterion, fold), size), train).codes
            scores.append([np.mean(predict(rows) == self.codes[rows]) for rows in (test, _thinned(train))])
        return np.array(scores)

    def inner_tests(self, criterion: str, sizes: Sequence[int], inner: InnerFold) -> dict[int, np.ndarray]:
        """For each outer fold that `inner` serves, how many frames each size gets right."""
        train, right = _thinned(inner.train, MAX_INNER_FRAMES), []
        choice, tests = self._chosen_on(criterion, train), list(map(_thinned, inner.tests.values()))
        for size in sizes:
            predict = self._trained(self._features(choice, size), train).codes
            right.append([np.sum(predict(rows) == self.codes[rows]) for rows in tests])
        return dict(zip(inner.tests, np.transpose(right), strict=True))

    def outcome(
        self, criterion: str, sizes: Sequence[int | list[Node]], ballots: Ballots | None, fold: int
    ) -> Outcome:
        """`sizes` has an entry for every fold."""
        return self._outcome(self._of_fold(criterion, sizes[fold], fold), ballots, fold)

    def evidence(
        self, criterion: str, sizes: Sequence[int | list[Node]], fold: int
    ) -> tuple[np.ndarray, int]:
        """The `log_ratios` of a fold's test frames, and how many were used."""
        (train, test), shares = self.folds[fold], np.bincount(self.codes) / len(self.codes)
        train, test = _thinned(train, MAX_INNER_FRAMES), _thinned(test)
        trained = self._trained(self._of_fold(criterion, sizes[fold], fold), train)
        return log_ratios(trained.probabilities(test), self.codes[test], shares), len(test)

    def outcome_from(self, table: np.ndarray, ballots: Ballots | None, fold: int) -> Outcome:
        # A user's features may know more of a silent frame than its samples, such as its neighbours.
        alike = (table[self.silent] == table[self.silent][:1]).all()
        return self._outcome(Features(table.__getitem__, self.silent & alike), ballots, fold)

    def _of_fold(self, criterion: str, size: int | list[Node], fold: int) -> Features:
        if isinstance(size, list):
            return self._bands(size)
        return self._features(self.choice(criterion, fold), size)

    def _outcome(self, features: Features, ballots: Ballots | None, fold: int) -> Outcome:
        train, test = self.folds[fold]
        codes, probabilities = self._trained(features, train)
        if ballots is None:
            return Outcome(codes(test), None)
        own, silent = ballots.by_fold[fold], features.silent[test]
        return Outcome(codes(test), tally(probabilities, test, own, silent, len(self.classes)))

    def _chosen_on(self, criterion: str, rows: np.ndarray) -> Any:
        classes = pd.factorize(self.codes[rows])[0]
        if criterion in CRITERIA:
            return banks_by_size(self.energies, rows, classes, criterion, self.floor, self.loudness)
        return discriminants.directions(self.frames, rows, classes, criterion)

    def _features(self, choice: Any, size: int) -> Features:
        if callable(choice):
            return self._bands(choice(size))
        return Features(
            lambda rows: discriminants.projected(self.frames, rows, choice[:, :size]), self.silent
        )

    def _bands(self, leaves: Sequence[Node]) -> Features:
        block = len(leaves) * max(1, FEATURES_PER_BLOCK // len(leaves))
        return Features(
            lambda rows: log_energies(self.energies, rows, leaves, self.floor), self.silent, block
        )

    def _trained(self, features: Features, rows: np.ndarray) -> Predictor:
        """Silent frames are one point far from all others, which would swamp the spread of a class."""
        silent = features.silent[rows]
        if not silent.any():
            return self._fitted(features, rows)
        of_silence = predictors.from_shares(self.codes[rows[silent]], len(self.classes))
        if silent.all():
            return of_silence
        return predictors.either(features.silent, of_silence, self._fitted(features, rows[~silent]))

    def _fitted(self, features: Features, rows: np.ndarray) -> Predictor:
        """A user's classifier sees the user's own labels."""
        checkpoint()
        codes = self.codes[rows]
        if (codes == codes[0]).all():
            return predictors.from_shares(codes, len(self.classes))
        if self.classifier is None:
            model, labels = ShrunkGaussian(block=features.block), np.arange(len(self.classes))
        else:
            model, labels = clone(self.classifier), self.classes
        return predictors.from_model(model.fit(features.of(rows), labels[codes]), features.of, labels)


def _thinned(rows: np.ndarray, most: int = ENOUGH_FRAMES) -> np.ndarray:
    return rows[:: len(rows) // most + 1]
