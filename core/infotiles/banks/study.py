"""Cross-validation of banks, with the bank chosen again inside every fold."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .._support.checks import real_array
from .._support.errors import InputError
from .._support.labels import group_codes
from ..partitions.tables import entropy
from ..trees.nodes import Node
from .filter_bank import FilterBank, fitted_from
from .folds import inner_folds
from .information import held_out_sum
from .results import Accuracy
from .search import BankSearch, Size
from .trials import MAX_INNER_FRAMES, Outcome
from .verdicts import Ballots, ballots_of, share_right


class BankStudy(BankSearch):
    """Tries criteria and sizes of bank on labelled signals, all on the same energies and folds.

    Frames of digital silence are kept from the classifier, and are taken for the class that has most of them
    in training.

    Parameters
    ----------
    signals : Signals
        The labelled frames, as `read_signals` or a built-in data set gives them.
    wavelet : str, default "db4"
        The name of an orthogonal wavelet of PyWavelets, such as "haar", "db4" or "sym8".
    depth : int or "auto", default "auto"
        How many times the spectrum is halved, which makes ``2**depth`` narrowest bands. "auto" is 6, or less
        for short frames.
    window : str, tuple or array_like, optional
        A taper for each frame: a name that `scipy.signal.get_window` knows, or one weight per sample. By
        default there is none.
    classifier : scikit-learn classifier, optional
        The classifier whose accuracy is measured. By default it is `ShrunkGaussian`, with a block for as many
        channels as fit in 128 features.
    cv : int, splitter or list of splits, default 5
        The number of folds, which keep each of ``signals.groups`` together, or any splitter or list of splits
        that scikit-learn takes.
    executor : concurrent.futures.Executor, optional
        An executor, such as a Dask client's, that computes the energies and the folds in place of local
        threads.
    loudness : bool, default True
        Whether a frame's loudness counts, as in `FilterBank`. "lda" and "nda" always see the raw frames.

    Attributes
    ----------
    classes : numpy.ndarray
        The classes, in sorted order.
    depth : int
        The depth of the packet tree, with "auto" settled.
    floor : float
        The least that an energy counts as, so that silence has a logarithm.
    baseline_apart : bool
        Whether a frame's mean goes wholly to the lowest band, as in `packet_energies`. It is on if most of a
        channel's energy lies in its frames' means.

    Examples
    --------
    >>> import infotiles as it
    >>> study = it.BankStudy(it.datasets.vowels(per_class=5), depth=2)
    >>> study.accuracy("cmi", 4).per_frame > study.accuracy("cmi", 1).per_frame
    True
    """

    def bank(self, criterion: str = "cmi", n_bands: Size = "cv") -> FilterBank:
        """Make a fitted FilterBank with the leaves that `bands` gives.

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
        FilterBank
            The bank, chosen on all frames and ready for `transform` or `save`.

        Examples
        --------
        >>> import infotiles as it
        >>> study = it.BankStudy(it.datasets.vowels(per_class=5), depth=2)
        >>> study.bank("octave", 3).get_feature_names_out().tolist()
        ['0-1000 Hz', '1000-2000 Hz', '2000-4000 Hz']
        """
        settings = self.wavelet, self.depth, self.window, self.signals.sample_rate, self.classifier, self.cv
        return fitted_from(self, FilterBank(n_bands, criterion, *settings, loudness=self.loudness))

    def accuracy(self, criterion: str = "cmi", n_bands: Size = "cv") -> Accuracy:
        """Cross-validate a bank, which is chosen again inside every fold.

        Parameters
        ----------
        criterion : str, default "cmi"
            How the bands are chosen, as in `bands`. "lda" and "nda" are baselines: Fisher's and Fukunaga and
            Mantock's linear maps of the raw frames, whose size is a number of dimensions.
        n_bands : int, "cv" or list of (int, int), default "cv"
            The number of bands, "cv", or leaves ``(level, position)``. With "cv", each fold's size is chosen
            on its training frames, so that the choice flatters nothing. Leaves of your own are the same in
            every fold; if you chose them by looking, the result is optimistic.

        Returns
        -------
        Accuracy
            The held-out accuracy, with its confusion matrix.

        Examples
        --------
        >>> import infotiles as it
        >>> study = it.BankStudy(it.datasets.vowels(per_class=5), depth=2)
        >>> study.accuracy("uniform", 4)
        Accuracy(90.0% of frames, in 5 folds; chance 16.7%)
        """
        sizes, widest = self._sizes_of_folds(criterion, n_bands)
        return self._accuracy(partial(self._trials.outcome, criterion, sizes), widest)

    def information(self, criterion: str = "cmi", n_bands: Size = "cv") -> float:
        """Measure what a bank's bands tell together about the class of held-out frames.

        It is the entropy of the class less the classifier's log loss, so what the classifier cannot use is
        missed. Unlike a sum of gains, it counts nothing twice. Each fold's probabilities are first softened
        by as much as suits the other folds best. A fold is trained on at most 50,000 frames, and tested on at
        most 10,000.

        Parameters
        ----------
        criterion : str, default "cmi"
            How the bands are chosen, again inside every fold, as in `accuracy`.
        n_bands : int, "cv" or list of (int, int), default "cv"
            The number of bands, "cv", or leaves ``(level, position)``, as in `accuracy`.

        Returns
        -------
        float
            Nats, from 0 to the entropy of the class.

        Examples
        --------
        >>> import infotiles as it
        >>> signals = it.datasets.planted_bands([(0, 1000)], amplitude=3, per_class=16)
        >>> round(it.BankStudy(signals, depth=2).information("cmi", 3), 2)  # All of ln 2.
        0.69
        """
        sizes, widest = self._sizes_of_folds(criterion, n_bands)
        trial = partial(self._trials.evidence, criterion, sizes)
        ratios, frames = zip(*self._each(trial, self._folds, widest, MAX_INNER_FRAMES), strict=True)
        return float(np.clip(held_out_sum(np.array(ratios)) / sum(frames), 0, entropy(self._trials.codes)))

    def accuracy_of(self, features: ArrayLike) -> Accuracy:
        """Cross-validate other features, on the same folds and with the same classifier.

        Parameters
        ----------
        features : array_like
            Finite numbers, with a row for each frame and a column for each feature.

        Returns
        -------
        Accuracy
            The held-out accuracy, which can be compared with that of a bank.

        Examples
        --------
        >>> import infotiles as it
        >>> study = it.BankStudy(it.datasets.vowels(per_class=5), depth=2)
        >>> loudness = study.signals.frames.std(axis=1, keepdims=True)
        >>> study.accuracy_of(loudness)
        Accuracy(13.3% of frames, in 5 folds; chance 16.7%)
        """
        table = real_array("features", features)
        frames = len(self.signals.frames)
        if table.ndim != 2 or len(table) != frames or not np.isfinite(table).all():
            raise InputError(f"features must be {frames} rows of finite numbers, one for each frame")
        return self._accuracy(partial(self._trials.outcome_from, table), table.shape[1])

    def _sizes_of_folds(self, criterion: str, n_bands: Size) -> tuple[Sequence[int | list[Node]], int]:
        """Each fold's size or leaves, and the most bands that any has."""
        size = self._checked(criterion, n_bands)
        sizes = self._sizes_chosen_within_folds(criterion) if size is None else [size] * len(self._folds)
        return sizes, max(len(each) if isinstance(each, list) else each for each in sizes)

    def _sizes_chosen_within_folds(self, criterion: str) -> Sequence[int | list[Node]]:
        """Nested cross-validation."""
        sizes, trials = self._sizes(criterion), self._trials
        right = np.zeros((len(self._folds), len(sizes)))
        groups = group_codes("groups", self.signals.groups, len(trials.codes))
        inner = list(inner_folds(trials.folds, trials.codes, groups))
        for found in self._each(
            partial(trials.inner_tests, criterion, sizes), inner, max(sizes), MAX_INNER_FRAMES
        ):
            for outer, hits in found.items():
                right[outer] += hits
        return [sizes[best] for best in right.argmax(axis=1)]

    def _accuracy(self, trial: Callable[[Ballots | None, int], Outcome], bands: int) -> Accuracy:
        codes, count = self._trials.codes, len(self.classes)
        tests = [self._trials.folds[fold].test for fold in self._folds]
        ballots = ballots_of(tests, codes, group_codes("recordings", self.signals.recordings, len(codes)))
        outcomes = self._each(partial(trial, ballots), self._folds, bands)
        by_fold, tallies = [each.codes for each in outcomes], [each.tally for each in outcomes if each.tally]
        rows, predicted = np.concatenate(tests), np.concatenate(by_fold)
        silent = self._trials.silent.sum()
        silence = [f"{silent:,} of the {len(codes):,} frames are digital silence"] if silent else []
        return Accuracy(
            float(np.mean(predicted == codes[rows])),
            None if ballots is None else share_right(tallies, ballots.truth),
            np.array([np.mean(own == codes[test]) for own, test in zip(by_fold, tests, strict=True)]),
            float(np.bincount(codes[rows]).max() / len(rows)),
            self.classes,
            np.bincount(codes[rows] * count + predicted, minlength=count**2).reshape(count, count),
            (*self.signals.notes, *self._cautions, *silence),
        )
