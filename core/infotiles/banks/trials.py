"""Single trials of a bank: chosen and trained without some folds, and tested on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from .._pruning import Node
from . import discriminants
from .choice import CRITERIA, banks_by_size
from .classifiers import ShrunkGaussian
from .features import log_energies

# Where an accuracy only guides the eye or a choice, about this many frames are enough to measure it.
ENOUGH_FRAMES = 10_000
MAX_INNER_FRAMES = 50_000

Folds = frozenset[int]
OfRows = Callable[[np.ndarray], np.ndarray]


@dataclass(eq=False)
class Trials:
    """All that a trial needs, in a form that can be sent to another process."""

    frames: discriminants.Frames
    energies: np.ndarray
    """Shape (frames, channels, nodes)."""
    floor: float
    classes: np.ndarray
    codes: np.ndarray
    classifier: Any
    fold: np.ndarray
    _choices: dict[tuple[str, Folds], Any] = field(default_factory=dict)

    def choice(self, criterion: str, without: Folds) -> Any:
        """What the criterion makes of the frames outside some folds: banks by size, or directions."""
        if (criterion, without) not in self._choices:
            rows = self._rows_outside(without)
            classes = pd.factorize(self.codes[rows])[0]
            self._choices[criterion, without] = (
                banks_by_size(self.energies, rows, classes, criterion, self.floor)
                if criterion in CRITERIA
                else discriminants.directions(self.frames, rows, classes, criterion)
            )
        return self._choices[criterion, without]

    def scores(self, criterion: str, sizes: Sequence[int], fold: int) -> np.ndarray:
        """For each size, the accuracy on the fold and on some of the frames that were trained on."""
        without, scores = frozenset([fold]), []
        train = self._rows_outside(without)
        tests = self._rows_in(fold), _thinned(train)
        for size in sizes:
            predict = self._trained(self._features(criterion, size, without), without)
            scores.append([np.mean(predict(rows) == self.codes[rows]) for rows in tests])
        return np.array(scores)

    def inner_tests(self, criterion: str, sizes: Sequence[int], pair: Folds) -> np.ndarray:
        """Shape (folds, sizes). Trained without both folds, each is credited with the other's hits."""
        right = np.zeros((self.fold.max() + 1, len(sizes)))
        for column, size in enumerate(sizes):
            predict = self._trained(self._features(criterion, size, pair), pair)
            for outer, inner in (tuple(pair), tuple(pair)[::-1]):
                rows = _thinned(self._rows_in(inner))
                right[outer, column] = np.sum(predict(rows) == self.codes[rows])
        self._choices.pop((criterion, pair), None)
        return right

    def predicted(self, criterion: str, sizes: Sequence[int | list[Node]], fold: int) -> np.ndarray:
        """The codes predicted for the fold's frames. `sizes` has an entry for every fold."""
        without = frozenset([fold])
        return self._trained(self._features(criterion, sizes[fold], without), without)(self._rows_in(fold))

    def predicted_from(self, table: np.ndarray, fold: int) -> np.ndarray:
        return self._trained(table.__getitem__, frozenset([fold]))(self._rows_in(fold))

    def _rows_in(self, fold: int) -> np.ndarray:
        return np.flatnonzero(self.fold == fold)

    def _rows_outside(self, folds: Folds) -> np.ndarray:
        rows = np.flatnonzero(~np.isin(self.fold, list(folds)))
        # Two folds are left out only to choose a size.
        return _thinned(rows, MAX_INNER_FRAMES) if len(folds) == 2 else rows

    def _features(self, criterion: str, size: int | list[Node], without: Folds) -> OfRows:
        if criterion in discriminants.DISCRIMINANTS and isinstance(size, int):
            onto = self.choice(criterion, without)[:, :size]
            return lambda rows: discriminants.projected(self.frames, rows, onto)
        leaves = size if isinstance(size, list) else self.choice(criterion, without)(size)
        return lambda rows: log_energies(self.energies, rows, leaves, self.floor)

    def _trained(self, features: OfRows, without: Folds) -> OfRows:
        """From rows to their predicted classes' codes. A user's classifier sees the user's own labels."""
        rows = self._rows_outside(without)
        codes = self.codes[rows]
        if (codes == codes[0]).all():
            return lambda some: np.full(len(some), codes[0])
        if self.classifier is None:
            model = ShrunkGaussian().fit(features(rows), codes)
            return lambda some: model.predict(features(some))
        model = clone(self.classifier).fit(features(rows), self.classes[codes])
        return lambda some: pd.Index(self.classes).get_indexer(model.predict(features(some)))


def _thinned(rows: np.ndarray, most: int = ENOUGH_FRAMES) -> np.ndarray:
    return rows[:: len(rows) // most + 1]
