"""The search for a bank: its bands by a criterion, and their number by cross-validation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, TypeVar

import numpy as np

from .._support.caching import cached_property
from .._support.checks import one_of, whole_number
from .._support.errors import InputError, collected_warnings, warn
from .._support.threads import completed, thread_count, thread_map
from ..containers.signals import Signals, require_signals
from ..packets.baselines import has_baseline
from ..packets.energies import Window, packet_energies
from ..packets.gains import frame_classes
from ..packets.loudness import checked_loudness, make_shares
from ..packets.silence import energy_floor, silent_frames
from ..trees.leaves import checked_leaves
from ..trees.nodes import Node, depth_of
from . import discriminants
from .choice import CRITERIA
from .folds import folds_of
from .results import AccuracyCurve
from .trials import Trials

SIZES = (1, 2, 3, 4, 5, 7, 10, 13, 16, 19, 25, 32, 43, 64)
MAX_CLASSES = 1000
FEATURES_AT_ONCE = 2**25

Result = TypeVar("Result")
Size = int | str | Sequence[Node]


class BankSearch:
    """Holds the energies and the folds of some signals, on which any criterion and size can be tried."""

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
        loudness: bool = True,
    ) -> None:
        self.signals, self.wavelet, self.window = signals, wavelet, window
        self.classifier, self.cv, self._executor = classifier, cv, executor
        self.loudness = checked_loudness(loudness)
        require_signals(signals)
        is_model = all(hasattr(classifier, need) for need in ("get_params", "predict"))
        if classifier is not None and (not is_model or isinstance(classifier, type)):
            raise InputError(
                f"classifier must be an instance of a scikit-learn classifier, not {classifier!r}"
            )
        codes, self.classes = frame_classes(signals.labels, len(signals.frames), MAX_CLASSES)
        self.baseline_apart = has_baseline(signals.frames)
        with collected_warnings() as self._cautions:
            energies = packet_energies(
                signals.frames, wavelet, depth, window, baseline_apart=self.baseline_apart, executor=executor
            )
        warn(*self._cautions)
        energies = energies.reshape(len(energies), -1, energies.shape[-1])
        if not loudness:
            make_shares(energies)
        self.depth = depth_of(energies.shape[-1])
        self.floor = energy_floor(energies)
        silent = silent_frames(energies, self.floor)
        self._trials = Trials(
            signals.frames, energies, self.floor, silent, self.classes, codes, classifier, self.loudness
        )
        self._scores: dict[tuple[str, int], np.ndarray] = {}

    def bands(self, criterion: str = "cmi", n_bands: Size = "cv") -> list[Node]:
        """Choose the bands on all frames.

        Parameters
        ----------
        criterion : str, default "cmi"
            How the bands are chosen: by a criterion of `split_gains`; "joint", by how well all of them
            together classify; or without the labels, as "octave" or "uniform" bands.
        n_bands : int, "cv" or list of (int, int), default "cv"
            The number of bands; or "cv" for the number that does best in cross-validation; or leaves
            ``(level, position)`` of your own.

        Returns
        -------
        list of (int, int)
            The leaves ``(level, position)``, from low to high.

        Examples
        --------
        >>> import infotiles as it
        >>> study = it.BankStudy(it.datasets.vowels(per_class=5), depth=2)
        >>> study.bands("octave", 3)
        [(2, 0), (2, 1), (1, 1)]
        """
        size = self._checked(one_of("criterion", criterion, CRITERIA), n_bands)
        if size is None:
            size = self.curve(criterion).best_size
        return size if isinstance(size, list) else list(self._trials.choice(criterion, None)(size))

    def curve(self, criterion: str = "cmi", sizes: Iterable[int] | None = None) -> AccuracyCurve:
        """Measure the held-out accuracy against the number of bands.

        Parameters
        ----------
        criterion : str, default "cmi"
            How the bands are chosen, as in `bands`. "lda" and "nda" are baselines: Fisher's and Fukunaga and
            Mantock's linear maps of the raw frames, whose size is a number of dimensions.
        sizes : iterable of int, optional
            The numbers of bands to try. By default these are up to 14 sizes from 1 to 64, as far as the depth
            allows.

        Returns
        -------
        AccuracyCurve
            The accuracy of each size in each fold.

        Examples
        --------
        >>> import infotiles as it
        >>> study = it.BankStudy(it.datasets.vowels(per_class=5), depth=2)
        >>> study.curve("cmi")
        AccuracyCurve('cmi', 4 sizes, best at 4)
        """
        *_, whole = self.growing_curve(criterion, sizes)
        return whole

    def growing_curve(
        self, criterion: str = "cmi", sizes: Iterable[int] | None = None
    ) -> Iterator[AccuracyCurve]:
        """Measure the same as `curve`, one size at a time, to show progress or to stop early.

        Parameters
        ----------
        criterion : str, default "cmi"
            How the bands are chosen, as in `bands`. "lda" and "nda" are baselines: Fisher's and Fukunaga and
            Mantock's linear maps of the raw frames, whose size is a number of dimensions.
        sizes : iterable of int, optional
            The numbers of bands to try. By default these are up to 14 sizes from 1 to 64, as far as the depth
            allows.

        Yields
        ------
        AccuracyCurve
            The curve so far, after each size from the smallest up.

        Examples
        --------
        >>> import infotiles as it
        >>> study = it.BankStudy(it.datasets.vowels(per_class=5), depth=2)
        >>> [curve.sizes.tolist() for curve in study.growing_curve("cmi", [1, 2])]
        [[1], [1, 2]]
        """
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
            tested = np.array([len(fold.test) for fold in self._trials.folds])
            weights = tested / tested.sum()
            yield AccuracyCurve(criterion, np.array(ordered[:done]), held_out, training, weights)

    @cached_property
    def _folds(self) -> range:
        """Dealt on first use, because a bank of a given size needs none."""
        trials = self._trials
        trials.folds, cautions = folds_of(trials.codes, self.classes, self.signals.groups, self.cv)
        self._cautions.extend(cautions)
        warn(*cautions)
        return range(len(trials.folds))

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
        trial: Callable[[Any], Result],
        items: Sequence[Any],
        bands: int,
        most_frames: float = np.inf,
    ) -> list[Result]:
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
