"""Cross-validation of banks, with the bank chosen again inside every fold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from .._checks import one_of, real_array, whole_number
from .._errors import InputError, collected_warnings, warn
from .._pruning import Node
from .._signals import Signals
from .._threads import thread_map
from ..packets.energies import Window, packet_energies
from ..packets.gains import class_codes
from ..packets.rivals import quietest
from . import discriminants
from .choice import CRITERIA, banks_by_size
from .classifiers import ShrunkGaussian
from .features import log_energies
from .folds import codes_of, fold_of_each_frame
from .results import Accuracy, AccuracyCurve
from .trees import checked_leaves

if TYPE_CHECKING:
    from .filter_bank import FilterBank

SIZES = (1, 2, 3, 4, 5, 7, 10, 13, 16, 19, 25, 32, 43, 64)
MAX_CLASSES = 1000

Size = int | str | Sequence[Node]
Folds = frozenset[int]
Features = Callable[[np.ndarray], np.ndarray]


class BankStudy:
    """Tries criteria and sizes of bank on labelled signals, all on the same energies and folds.

    `classifier` is any of scikit-learn's, by default `ShrunkGaussian`. `cv` is a number of folds, which
    keep each of `signals.groups` together, or a splitter that holds every frame out once.

    >>> from infotiles import datasets
    >>> study = BankStudy(datasets.vowels())
    >>> study.accuracy("cmi", 8).per_frame > study.accuracy("cmi", 1).per_frame
    True
    """

    def __init__(
        self,
        signals: Signals,
        wavelet: str = "db4",
        depth: int | str = "auto",
        window: Window = None,
        classifier: Any = None,
        cv: Any = 5,
    ) -> None:
        self.signals, self.wavelet, self.window, self.classifier, self.cv = (
            signals, wavelet, window, classifier, cv,
        )  # fmt: skip
        if classifier is not None and not all(
            hasattr(classifier, need) for need in ("get_params", "predict")
        ):
            raise InputError(f"classifier must be a scikit-learn classifier, not {classifier!r}")
        codes = class_codes(signals.labels, len(signals.frames))
        if codes.max() >= MAX_CLASSES:
            raise InputError(
                f"there are {codes.max() + 1:,} classes; at most {MAX_CLASSES:,} can be told apart"
            )
        names = np.asarray(signals.labels)[np.unique(codes, return_index=True)[1]]
        order = pd.factorize(names, sort=True)[0]
        self.classes, self._codes = names[order.argsort()], order[codes]
        with collected_warnings() as self._cautions:
            energies = packet_energies(signals.frames, wavelet, depth, window)
        warn(*self._cautions)
        self._energies = energies.reshape(len(energies), -1, energies.shape[-1])
        self.depth = energies.shape[-1].bit_length() - 1
        self.floor = quietest(self._energies[..., 0])
        self._choices: dict[tuple[str, Folds], Any] = {}
        self._scores: dict[tuple[str, int, int], tuple[float, float]] = {}

    def bands(self, criterion: str = "cmi", n_bands: Size = "cv") -> list[Node]:
        """The leaves chosen on all frames. `n_bands` is a number, "cv", or leaves of your own."""
        size = self._checked(one_of("criterion", criterion, CRITERIA), n_bands)
        if size is None:
            size = self.curve(criterion).best_size
        return size if isinstance(size, list) else list(self._choice(criterion, frozenset())(size))

    def bank(self, criterion: str = "cmi", n_bands: Size = "cv") -> "FilterBank":
        """A fitted FilterBank with those leaves."""
        from .filter_bank import FilterBank  # It imports this module.

        rate = self.signals.sample_rate
        bank = FilterBank(
            n_bands, criterion, self.wavelet, self.depth, self.window, rate, self.classifier, self.cv
        )
        return bank._adopt(
            self.bands(criterion, n_bands), self.depth, self.floor, self.signals.frames.shape[1:]
        )

    def curve(self, criterion: str = "cmi", sizes: Iterable[int] | None = None) -> AccuracyCurve:
        """Accuracy against the number of bands, or of dimensions for the criteria "lda" and "nda"."""
        *_, whole = self.growing_curve(criterion, sizes)
        return whole

    def growing_curve(
        self, criterion: str = "cmi", sizes: Iterable[int] | None = None
    ) -> Iterator[AccuracyCurve]:
        """The curve after each size, from the smallest up."""
        most = self._most(criterion)
        wanted = (
            self._sizes(criterion) if sizes is None else [whole_number("a size", k, 1, most) for k in sizes]
        )
        if not wanted:
            raise InputError("sizes is empty")
        ordered, weights = sorted(set(wanted)), np.bincount(self._fold) / len(self._fold)
        scores = []
        for size in ordered:
            scores.append(thread_map(partial(self._score, criterion, size), range(len(weights))))
            held_out, training = np.transpose(scores)
            yield AccuracyCurve(criterion, np.array(ordered[: len(scores)]), held_out, training, weights)

    def accuracy(self, criterion: str = "cmi", n_bands: Size = "cv") -> Accuracy:
        """With "cv", each fold's size is chosen on the other folds, so that the choice flatters nothing.

        Leaves of your own are the same in every fold; if you chose them by looking, it is optimistic.
        """
        size = self._checked(criterion, n_bands)
        folds, notes = range(self._fold.max() + 1), []
        if size is not None:
            sizes: Sequence[int | list[Node]] = [size] * len(folds)
        elif len(folds) > 2:
            sizes = self._sizes_chosen_without_each_fold(criterion)
        else:
            sizes = [self.curve(criterion).best_size] * len(folds)
            notes.append("with two folds the size is chosen on the test frames, which flatters a little")
        return self._accuracy(lambda fold: self._features(criterion, sizes[fold], frozenset([fold])), notes)

    def accuracy_of(self, features: ArrayLike) -> Accuracy:
        """The accuracy of other features, a row for each frame, on the same folds and classifier."""
        table = real_array("features", features)
        if table.ndim != 2 or len(table) != len(self._codes) or not np.isfinite(table).all():
            raise InputError(
                f"features must be {len(self._codes)} rows of finite numbers, one for each frame"
            )
        return self._accuracy(lambda _: table.__getitem__, [])

    @cached_property
    def _fold(self) -> np.ndarray:
        fold, cautions = fold_of_each_frame(self._codes, self.classes, self.signals.groups, self.cv)
        self._cautions.extend(cautions)
        warn(*cautions)
        return fold

    def _most(self, criterion: str) -> int:
        one_of("criterion", criterion, (*CRITERIA, *discriminants.DISCRIMINANTS))
        if criterion in CRITERIA:
            return 2**self.depth
        width = int(np.prod(self.signals.frames.shape[1:]))
        return min(width, len(self.classes) - 1) if criterion == "lda" else width

    def _sizes(self, criterion: str) -> list[int]:
        return sorted({min(size, self._most(criterion)) for size in SIZES})

    def _checked(self, criterion: str, n_bands: Size) -> int | list[Node] | None:
        most = self._most(criterion)
        if isinstance(n_bands, str):
            if n_bands != "cv":
                raise InputError(f"n_bands must be 'cv', a whole number or a list of leaves, not {n_bands!r}")
            return None
        if isinstance(n_bands, Iterable):
            return checked_leaves(n_bands, self.depth)
        return whole_number("n_bands", n_bands, 1, most)

    def _rows(self, without: Folds) -> np.ndarray:
        return np.flatnonzero(~np.isin(self._fold, list(without))) if without else np.arange(len(self._codes))

    def _choice(self, criterion: str, without: Folds) -> Any:
        """What the criterion makes of the frames outside some folds: banks by size, or directions."""
        if (criterion, without) not in self._choices:
            rows = self._rows(without)
            classes = pd.factorize(self._codes[rows])[0]
            self._choices[criterion, without] = (
                banks_by_size(self._energies, rows, classes, criterion, self.floor)
                if criterion in CRITERIA
                else discriminants.directions(self.signals.frames, rows, classes, criterion)
            )
        return self._choices[criterion, without]

    def _features(self, criterion: str, size: int | list[Node], without: Folds) -> Features:
        if criterion in discriminants.DISCRIMINANTS and isinstance(size, int):
            onto = self._choice(criterion, without)[:, :size]
            return lambda rows: discriminants.projected(self.signals.frames, rows, onto)
        leaves = size if isinstance(size, list) else self._choice(criterion, without)(size)
        return lambda rows: log_energies(self._energies, rows, leaves, self.floor)

    def _trained(self, features: Features, without: Folds) -> Callable[[np.ndarray], np.ndarray]:
        """From rows to their predicted classes' codes. The classifier sees the user's own labels."""
        rows = self._rows(without)
        codes = self._codes[rows]
        if (codes == codes[0]).all():
            return lambda some: np.full(len(some), codes[0])
        if self.classifier is None:
            model = ShrunkGaussian().fit(features(rows), codes)
            return lambda some: model.predict(features(some))
        model = clone(self.classifier).fit(features(rows), self.classes[codes])
        return lambda some: pd.Index(self.classes).get_indexer(model.predict(features(some)))

    def _score(self, criterion: str, size: int, fold: int) -> tuple[float, float]:
        """Accuracy on the fold, and on about as many of the frames that were trained on."""
        if (criterion, size, fold) not in self._scores:
            without = frozenset([fold])
            predict = self._trained(self._features(criterion, size, without), without)
            test, train = np.flatnonzero(self._fold == fold), self._rows(without)
            held_out, training = (
                float(np.mean(predict(rows) == self._codes[rows]))
                for rows in (test, train[:: len(train) // 5000 + 1])
            )
            self._scores[criterion, size, fold] = held_out, training
        return self._scores[criterion, size, fold]

    def _sizes_chosen_without_each_fold(self, criterion: str) -> list[int]:
        """Nested cross-validation. A model trained without two folds serves as the inner test of each."""
        sizes, count = self._sizes(criterion), self._fold.max() + 1
        # With many folds, a few inner tests for each are enough.
        pairs = list({frozenset([a, (a + step) % count]) for a in range(count) for step in (1, 2)})

        def inner_tests(pair: Folds) -> np.ndarray:
            right = np.zeros((count, len(sizes)))
            for column, size in enumerate(sizes):
                predict = self._trained(self._features(criterion, size, pair), pair)
                for outer, inner in (tuple(pair), tuple(pair)[::-1]):
                    rows = np.flatnonzero(self._fold == inner)
                    right[outer, column] = np.sum(predict(rows) == self._codes[rows])
            self._choices.pop((criterion, pair))
            return right

        return [sizes[best] for best in np.sum(thread_map(inner_tests, pairs), axis=0).argmax(axis=1)]

    def _accuracy(self, features_in: Callable[[int], Features], notes: list[str]) -> Accuracy:
        predicted, fold, count = np.empty_like(self._codes), self._fold, len(self.classes)

        def test(number: int) -> None:
            rows = np.flatnonzero(fold == number)
            predicted[rows] = self._trained(features_in(number), frozenset([number]))(rows)

        thread_map(test, range(fold.max() + 1))
        right = predicted == self._codes
        return Accuracy(
            float(right.mean()),
            _by_vote(predicted, self._codes, codes_of("recordings", self.signals.recordings, len(fold))),
            np.bincount(fold, right) / np.bincount(fold),
            float(np.bincount(self._codes).max() / len(fold)),
            self.classes,
            np.bincount(self._codes * count + predicted, minlength=count**2).reshape(count, count),
            (*self.signals.notes, *self._cautions, *notes),
        )


def _by_vote(predicted: np.ndarray, truth: np.ndarray, recordings: np.ndarray) -> float | None:
    label = np.zeros(recordings.max() + 1, np.int64)
    label[recordings] = truth
    if len(label) == len(truth) or (label[recordings] != truth).any():
        return None
    votes = pd.DataFrame({"recording": recordings, "vote": predicted}).value_counts().reset_index()
    winners = votes.drop_duplicates("recording")
    return float(np.mean(label[winners["recording"]] == winners["vote"]))
