"""Cross-validation of banks, with the bank chosen again inside every fold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._checks import one_of, real_array, whole_number
from .._errors import InputError, collected_warnings, warn
from .._labels import group_codes
from .._pruning import Node
from .._signals import Signals, require_signals
from .._threads import completed, thread_count, thread_map
from ..packets.energies import Window, packet_energies
from ..packets.gains import frame_classes
from ..packets.rivals import quietest
from . import discriminants
from .choice import CRITERIA
from .folds import fold_of_each_frame
from .results import Accuracy, AccuracyCurve
from .trees import checked_leaves
from .trials import MAX_INNER_FRAMES, Trials

if TYPE_CHECKING:
    from .filter_bank import FilterBank

SIZES = (1, 2, 3, 4, 5, 7, 10, 13, 16, 19, 25, 32, 43, 64)
MAX_CLASSES = 1000
FEATURES_AT_ONCE = 2**25

Size = int | str | Sequence[Node]


class BankStudy:
    """Tries criteria and sizes of bank on labelled signals, all on the same energies and folds.

    `classifier` is any of scikit-learn's, by default `ShrunkGaussian`. `cv` is a number of folds, which
    keep each of `signals.groups` together, or a splitter that holds every frame out once. An
    `executor`, such as a Dask client's, computes the energies and the folds in place of local threads.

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
        *,
        executor: Executor | None = None,
    ) -> None:
        self.signals, self.wavelet, self.window = signals, wavelet, window
        self.classifier, self.cv, self._executor = classifier, cv, executor
        require_signals(signals)
        is_model = all(hasattr(classifier, need) for need in ("get_params", "predict"))
        if classifier is not None and (not is_model or isinstance(classifier, type)):
            raise InputError(
                f"classifier must be an instance of a scikit-learn classifier, not {classifier!r}"
            )
        codes, self.classes = frame_classes(signals.labels, len(signals.frames), MAX_CLASSES)
        with collected_warnings() as self._cautions:
            energies = packet_energies(signals.frames, wavelet, depth, window, executor=executor)
        warn(*self._cautions)
        energies = energies.reshape(len(energies), -1, energies.shape[-1])
        self.depth = energies.shape[-1].bit_length() - 1
        self.floor = quietest(energies[..., 0])
        undivided = np.zeros_like(codes)
        self._trials = Trials(
            signals.frames, energies, self.floor, self.classes, codes, classifier, undivided
        )
        self._scores: dict[tuple[str, int], np.ndarray] = {}

    def bands(self, criterion: str = "cmi", n_bands: Size = "cv") -> list[Node]:
        """The leaves chosen on all frames. `n_bands` is a number, "cv", or leaves of your own."""
        size = self._checked(one_of("criterion", criterion, CRITERIA), n_bands)
        if size is None:
            size = self.curve(criterion).best_size
        return size if isinstance(size, list) else list(self._trials.choice(criterion, frozenset())(size))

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
        ordered = sorted(set(wanted))
        for done, size in enumerate(ordered, 1):
            # A task for an executor carries all the energies, so it does every size at once.
            self._score(criterion, ordered if self._executor else [size])
            held_out, training = np.transpose([self._scores[criterion, each] for each in ordered[:done]])
            weights = np.bincount(self._trials.fold) / len(self._trials.fold)
            yield AccuracyCurve(criterion, np.array(ordered[:done]), held_out, training, weights)

    def accuracy(self, criterion: str = "cmi", n_bands: Size = "cv") -> Accuracy:
        """With "cv", each fold's size is chosen on the other folds, so that the choice flatters nothing.

        Leaves of your own are the same in every fold; if you chose them by looking, it is optimistic.
        """
        size = self._checked(criterion, n_bands)
        folds, notes = self._folds, []
        if size is not None:
            sizes: Sequence[int | list[Node]] = [size] * len(folds)
        elif len(folds) > 2:
            sizes = self._sizes_chosen_without_each_fold(criterion)
        else:
            sizes = [self.curve(criterion).best_size] * len(folds)
            notes.append("with two folds the size is chosen on the test frames, which flatters a little")
        widest = max(len(each) if isinstance(each, list) else each for each in sizes)
        return self._accuracy(partial(self._trials.predicted, criterion, sizes), widest, notes)

    def accuracy_of(self, features: ArrayLike) -> Accuracy:
        """The accuracy of other features, a row for each frame, on the same folds and classifier."""
        table = real_array("features", features)
        frames = len(self.signals.frames)
        if table.ndim != 2 or len(table) != frames or not np.isfinite(table).all():
            raise InputError(f"features must be {frames} rows of finite numbers, one for each frame")
        return self._accuracy(partial(self._trials.predicted_from, table), table.shape[1], [])

    @cached_property
    def _folds(self) -> range:
        """Dealt on first use, because a bank of a given size needs none."""
        trials = self._trials
        trials.fold, cautions = fold_of_each_frame(trials.codes, self.classes, self.signals.groups, self.cv)
        self._cautions.extend(cautions)
        warn(*cautions)
        return range(trials.fold.max() + 1)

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

    def _each(
        self,
        trial: Callable[[Any], np.ndarray],
        items: Sequence[Any],
        bands: int,
        most_frames: float = np.inf,
    ) -> list[np.ndarray]:
        if self._executor is None:
            # Each fold at work holds its own table of features, so large ones take turns.
            frames, channels, _ = self._trials.energies.shape
            fitting = int(FEATURES_AT_ONCE / (min(frames, most_frames) * channels * bands))
            return thread_map(trial, items, max(1, min(fitting, thread_count(None))))
        results = dict(completed(trial, items, self._executor, len(items)))
        return [results[number] for number in range(len(items))]

    def _score(self, criterion: str, sizes: list[int]) -> None:
        if new := [size for size in sizes if (criterion, size) not in self._scores]:
            by_fold = self._each(partial(self._trials.scores, criterion, new), self._folds, max(new))
            for size, scores in zip(new, np.swapaxes(by_fold, 0, 1), strict=True):
                self._scores[criterion, size] = scores

    def _sizes_chosen_without_each_fold(self, criterion: str) -> list[int]:
        """Nested cross-validation. A model trained without two folds serves as the inner test of each."""
        sizes, count = self._sizes(criterion), len(self._folds)
        # With many folds, a few inner tests for each are enough.
        pairs = list({frozenset([a, (a + step) % count]) for a in range(count) for step in (1, 2)})
        trial = partial(self._trials.inner_tests, criterion, sizes)
        right = np.sum(self._each(trial, pairs, max(sizes), MAX_INNER_FRAMES), axis=0)
        return [sizes[best] for best in right.argmax(axis=1)]

    def _accuracy(self, trial: Callable[[int], np.ndarray], bands: int, notes: list[str]) -> Accuracy:
        by_fold = np.concatenate(self._each(trial, self._folds, bands))
        codes, fold, count = self._trials.codes, self._trials.fold, len(self.classes)
        predicted = np.empty_like(codes)
        predicted[fold.argsort(kind="stable")] = by_fold
        right = predicted == codes
        return Accuracy(
            float(right.mean()),
            _by_vote(predicted, codes, group_codes("recordings", self.signals.recordings, len(fold))),
            np.bincount(fold, right) / np.bincount(fold),
            float(np.bincount(codes).max() / len(fold)),
            self.classes,
            np.bincount(codes * count + predicted, minlength=count**2).reshape(count, count),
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
