"""Whole recordings, each read only when it is asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .._support.checks import Seed, generator, number_between
from .._support.errors import InputError
from .resampling import converted, rate_ratio

if TYPE_CHECKING:
    import pandas as pd

MAX_RATE = 10**12
MAX_SAMPLES = 10**9
SHAPES = "an array of shape (n, time) or (n, channels, time), or a list of recordings"

Samples = np.ndarray | Callable[[], np.ndarray]
"""An array of shape (channels, time), or a function that reads one and can be pickled."""


@dataclass(frozen=True, eq=False)
class Segments:
    """Stretches [start, end) in seconds, in order. Without a sample rate, a sample counts as a second."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray

    def scaled(self, factor: float) -> "Segments":
        """The same stretches of samples, when the rate is divided by `factor`."""
        return replace(self, starts=self.starts * factor, ends=self.ends * factor)

    def covering(self, times: np.ndarray) -> np.ndarray:
        """The index of the segment at each time; -1 where there is none."""
        if not len(self.ends):
            return np.full(len(times), -1)
        found = np.minimum(np.searchsorted(self.ends, times, side="right"), len(self.ends) - 1)
        return np.where((self.starts[found] <= times) & (times < self.ends[found]), found, -1)


class Recordings(Sequence[np.ndarray]):
    """Whole recordings, of any lengths, each read only when it is indexed.

    `read_recordings` gives one for files. ``recordings[i]`` is a new array of floats, of shape
    (channels, time), and may be taken from several threads at once. A slice or a list of rows gives a
    `subset`. If the lengths are equal, ``numpy.asarray(recordings)`` reads them all.

    Parameters
    ----------
    samples : array_like or list of array_like
        An array of shape (n, time) or (n, channels, time), which is not copied; or a list of recordings of
        any lengths, each of shape (time,) or (channels, time).
    labels : array_like, optional
        The class of each recording.
    names : array_like, optional
        The name of each recording. By default that is its number, from 0.
    groups : array_like, optional
        What folds must keep together, such as each recording's speaker. By default they are the names.
    sample_rate : float, optional
        The samples per second.

    Attributes
    ----------
    names : numpy.ndarray
        The name of each recording, as a string.
    labels : numpy.ndarray or None
        The class of each recording; None if there are no labels, or if they are timed.
    segments : list or None
        For timed labels, each recording's stretches, with their `starts` and `ends` in seconds and their
        `labels`. Without a sample rate, the times are in samples.
    groups : numpy.ndarray
        The group of each recording.
    sample_rate : float or None
        The samples per second, if known.
    source_rates : numpy.ndarray
        The rate of each recording before any conversion; NaN if it is unknown.
    lengths : numpy.ndarray
        The samples in each recording, at `sample_rate`.
    channels : int
        The channels in every recording.
    are_rows : bool
        Whether these are the rows of a table or an array. A list of equal lengths counts as an array.
    excluded : frozenset of str
        The classes that were left out. Their recordings are gone, but their timed stretches are still in
        `segments`, to be skipped.
    notes : tuple of str
        What was done to the data, and every warning.
    layout : str
        How the files were understood, such as "WAV files, one folder per class".

    Examples
    --------
    >>> import numpy as np
    >>> import infotiles as it
    >>> recordings = it.Recordings([np.ones(8000), np.zeros(4000)], ["on", "off"], sample_rate=8000)
    >>> recordings
    Recordings(2 of 4,000 to 8,000 samples, 1 channel, 8000 Hz, 2 classes, 2 groups)
    >>> recordings[1].shape
    (1, 4000)
    """

    segments: list[Segments] | None = None
    excluded: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()
    layout: str = ""

    def __init__(
        self,
        samples: ArrayLike | Sequence[ArrayLike],
        labels: ArrayLike | None = None,
        *,
        names: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        sample_rate: float | None = None,
    ) -> None:
        # One array of three axes, or an array of `Samples`. Subsets share it, and differ in `_rows`.
        self._store, self.channels, self.lengths = _stored(samples)
        count = len(self._store)
        self._rows = np.arange(count)
        self._source_lengths = self.lengths
        self._names: np.ndarray = self._rows
        if names is not None:
            self._names = np.array([str(name) for name in _each("names", names, count)], object)
        self._groups = None if groups is None else _each("groups", groups, count)
        self.labels = None if labels is None else _each("labels", labels, count)
        self.sample_rate = (
            None if sample_rate is None else number_between("sample_rate", sample_rate, 0, MAX_RATE)
        )
        self.source_rates = np.full(count, self.sample_rate or np.nan)
        self.are_rows = bool(self.lengths.min() == self.lengths.max())

    @property
    def names(self) -> np.ndarray:
        """The name of each recording, as a string."""
        # Made on first use, since a string for each row costs more than all the rest.
        if self._names.dtype != object:
            self._names = self._names.astype(str).astype(object)
        return self._names

    @property
    def groups(self) -> np.ndarray:
        """The group of each recording."""
        return self.names if self._groups is None else self._groups

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int | np.integer) -> np.ndarray: ...
    @overload
    def __getitem__(self, at: slice | list[int] | np.ndarray) -> "Recordings": ...
    def __getitem__(self, at: Any) -> "np.ndarray | Recordings":
        if not isinstance(at, Integral):
            return self.subset(at)
        row = int(at)
        source = self._store[self._rows[row]]
        samples = source() if callable(source) else source
        samples = np.array(samples, _float_type(samples), order="C", copy=None if callable(source) else True)
        if len(samples) > self.channels:
            samples = samples.mean(axis=0, keepdims=True)
        if self.sample_rate and self.source_rates[row] != self.sample_rate:
            ratio = rate_ratio(self.source_rates[row], self.sample_rate, name_of(self, row))
            samples = np.ascontiguousarray(converted(samples, ratio))
        return samples

    def __iter__(self) -> Iterator[np.ndarray]:
        return (self[at] for at in range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("recordings cannot become an array without a copy")
        if len(np.unique(self.lengths)) > 1:
            raise InputError("recordings of different lengths cannot become one array")
        is_converted = self.sample_rate and (self.source_rates != self.sample_rate).any()
        if self._store.ndim == 3 and self._store.shape[1] == self.channels and not is_converted:
            return np.asarray(self._store[self._rows], dtype or _float_type(self._store))
        return np.array(list(self), dtype)

    def subset(self, rows: ArrayLike | slice) -> "Recordings":
        """Take some of the recordings, without reading them.

        Parameters
        ----------
        rows : array_like or slice
            The numbers of the recordings to keep, or a mask that is True for them.

        Returns
        -------
        Recordings
            Those recordings. Pickled, they take only their own paths or samples along.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> it.Recordings(np.ones((4, 64))).subset([3, 1]).names.tolist()
        ['3', '1']
        """
        if isinstance(rows, slice):
            at = np.arange(*rows.indices(len(self)))
        elif (at := np.atleast_1d(rows)).dtype == bool and at.shape == (len(self),):
            at = np.flatnonzero(at)
        elif not at.size:
            at = np.arange(0)
        elif at.ndim > 1 or at.dtype.kind not in "iu" or not -len(self) <= at.min() <= at.max() < len(self):
            raise InputError(f"rows must be whole numbers below {len(self):,}, or a mask of that length")
        own = ("_rows", "_names", "_groups", "_source_lengths", "labels", "lengths", "source_rates")
        return self._with(
            segments=None if self.segments is None else [self.segments[row] for row in at],
            **{name: values[at] for name in own if (values := getattr(self, name)) is not None},
        )

    def with_labels(self, labels: ArrayLike | None) -> "Recordings":
        """Give each recording a new class.

        Parameters
        ----------
        labels : array_like or None
            The class of each recording, or None for no labels. They replace timed labels too.

        Returns
        -------
        Recordings
            The same recordings with those labels.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> it.Recordings(np.ones((2, 64))).with_labels(["on", "off"]).labels.tolist()
        ['on', 'off']
        """
        return self._with(
            labels=None if labels is None else _each("labels", labels, len(self)),
            segments=None,
            excluded=self.excluded if self.segments is None else frozenset(),
        )

    def shuffled(self, rng: Seed = 0) -> "Recordings":
        """Deal the labels out at random, to see what a method finds when there is nothing to find.

        Parameters
        ----------
        rng : int, numpy.random.Generator or None, default 0
            The seed of the shuffle. The same seed gives the same result, and None a fresh one.

        Returns
        -------
        Recordings
            The same recordings. Timed labels move among the stretches of all of them, apart from those that
            are left out.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> it.Recordings(np.ones((4, 64)), list("aabb")).shuffled().labels.tolist()
        ['b', 'a', 'a', 'b']
        """
        random = generator(rng)
        if not self.segments:
            return self._with(labels=None if self.labels is None else random.permutation(self.labels))
        labels = np.concatenate([own.labels for own in self.segments])
        is_dealt = ~np.isin(labels, list(self.excluded))
        labels[is_dealt] = random.permutation(labels[is_dealt])
        dealt = np.split(labels, np.cumsum([len(own.labels) for own in self.segments])[:-1])
        segments = [replace(own, labels=new) for own, new in zip(self.segments, dealt, strict=True)]
        return self._with(segments=segments)

    def resampled(self, rate: float) -> "Recordings":
        """Convert each recording to another sample rate, as it is read.

        The conversion always starts from `source_rates`. Its low-pass filter is flat to 0.9 of the lower
        Nyquist frequency, and the ends are mirrored, so that an offset makes no step.

        Parameters
        ----------
        rate : float
            The new rate in Hz.

        Returns
        -------
        Recordings
            The same recordings at that rate.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> it.Recordings(np.ones((2, 800)), sample_rate=8000).resampled(16000).lengths.tolist()
        [1600, 1600]
        """
        rate = number_between("rate", rate, 0, MAX_RATE)
        lengths = self._source_lengths.copy()
        for source, first in zip(*np.unique(self.source_rates, return_index=True), strict=True):
            ratio, own = rate_ratio(source, rate, name_of(self, first)), self.source_rates == source
            lengths[own] = -(-lengths[own] * ratio.numerator // ratio.denominator)
        if (too_long := lengths * self.channels > MAX_SAMPLES).any():
            name = name_of(self, too_long.argmax())
            raise InputError(f"at {rate:g} Hz, {name} passes the limit of {MAX_SAMPLES:,} samples")
        return self._with(sample_rate=rate, lengths=lengths)

    def mono(self) -> "Recordings":
        """Average the channels of each recording, as it is read.

        Returns
        -------
        Recordings
            The same recordings with one channel.

        Examples
        --------
        >>> import infotiles as it
        >>> it.Recordings([[[1, 2, 3], [3, 4, 5]]]).mono()[0].tolist()
        [[2.0, 3.0, 4.0]]
        """
        return self._with(channels=1)

    def to_frame(self) -> "pd.DataFrame":
        """List the recordings in a table, without their samples.

        Returns
        -------
        pandas.DataFrame
            A row for each recording: its name, its label if it has one, its group, and its length in samples
            and, if the rate is known, in seconds.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> it.Recordings(np.ones((2, 50)), ["on", "off"], names=["a", "b"], sample_rate=100).to_frame()
          recording label group  samples  seconds
        0         a    on     a       50      0.5
        1         b   off     b       50      0.5
        """
        import pandas as pd  # Slow to import.

        columns = {
            "recording": self.names,
            "label": self.labels,
            "group": self.groups,
            "samples": self.lengths,
            "seconds": self.lengths / self.sample_rate if self.sample_rate else None,
        }
        return pd.DataFrame({name: values for name, values in columns.items() if values is not None})

    def __repr__(self) -> str:
        if not len(self):
            return "Recordings(none)"
        span = " to ".join(f"{length:,}" for length in sorted({self.lengths.min(), self.lengths.max()}))
        parts = [f"{len(self):,} of {span} samples", _counted(self.channels, "channel", "s")]
        if self.sample_rate:
            parts.append(f"{self.sample_rate:g} Hz")
        if self.segments is not None:
            classes = {label for own in self.segments for label in own.labels} - self.excluded
            parts.append(_counted(len(classes), "timed class", "es"))
        else:
            parts.append("no labels" if self.labels is None else _counted(len({*self.labels}), "class", "es"))
        return f"Recordings({', '.join(parts)}, {_counted(len({*self.groups}), 'group', 's')})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_store": self._store[self._rows], "_rows": np.arange(len(self))}

    def _with(self, **changes: object) -> "Recordings":
        other = object.__new__(type(self))
        vars(other).update(vars(self) | changes)
        return other


def name_of(recordings: Recordings, row: int | np.integer) -> str:
    """For a message."""
    name = str(recordings._names[row])
    return f"recording {name}" if name.isdigit() else name


def with_rate(recordings: Recordings, rate: float) -> Recordings:
    """For recordings that state no rate."""
    segments = recordings.segments and [own.scaled(1 / rate) for own in recordings.segments]
    return recordings._with(sample_rate=rate, source_rates=np.full(len(recordings), rate), segments=segments)


def with_groups(recordings: Recordings, groups: ArrayLike) -> Recordings:
    return recordings._with(_groups=_each("groups", groups, len(recordings)))


def unread(
    samples: Sequence[Samples],
    names: list[str],
    groups: list[str],
    lengths: list[int],
    rates: list[float | None],
    **attributes: object,
) -> Recordings:
    """For readers, which have checked the samples. `attributes` are the other public ones."""
    return object.__new__(Recordings)._with(
        _store=np.fromiter(samples, object),
        _rows=np.arange(len(names)),
        _names=np.array(names, object),
        _groups=np.array(groups, object),
        _source_lengths=np.array(lengths),
        lengths=np.array(lengths),
        source_rates=np.array(rates, float),
        **attributes,
    )


def _counted(count: int, word: str, ending: str) -> str:
    return f"{count:,} {word}{'' if count == 1 else ending}"


def _float_type(values: np.ndarray) -> type:
    """The smallest precision that loses nothing."""
    return np.float32 if np.can_cast(values.dtype, np.float32) else np.float64


def _each(name: str, values: ArrayLike, count: int) -> np.ndarray:
    from .._support.labels import checked_labels  # Imports pandas, which is slow.

    return checked_labels(name, values, count, "recordings")


def _stored(samples: Any) -> tuple[np.ndarray, int, np.ndarray]:
    """The checked samples, their number of channels, and each recording's length."""
    if isinstance(samples, Recordings):
        raise InputError("these are Recordings already; to change their labels, use with_labels")
    if not isinstance(samples, list | tuple):
        kind, samples = type(samples).__name__, np.asarray(samples)
        if not samples.ndim:
            raise InputError(f"samples must be {SHAPES}, not a {kind}; for files, use read_recordings")
    if not len(samples):
        raise InputError("there are no recordings")
    if isinstance(samples, np.ndarray) and (samples.dtype != object or samples.ndim > 1):
        if samples.ndim not in (2, 3):
            raise InputError(f"samples must be {SHAPES}, not of shape {samples.shape}")
        store = _numbers(samples, "samples")
        store = store[:, np.newaxis] if store.ndim == 2 else store
        _require_finite(store, 0)
        return store, store.shape[1], np.full(len(store), store.shape[2])
    store = np.empty(len(samples), object)
    for at, given in enumerate(samples):
        own = _numbers(given, f"recording {at}")
        if own.ndim not in (1, 2):
            raise InputError(
                f"recording {at} has shape {own.shape}, not (time,) or (channels, time)"
                + ("" if own.ndim else "; put a lone recording in a list")
            )
        store[at] = own = np.atleast_2d(own)
        _require_finite(own[np.newaxis], at)
        if len(own) != len(store[0]):
            raise InputError(
                f"the recordings have different numbers of channels: {len(store[0])} in recording 0 and "
                f"{len(own)} in recording {at}; each must have shape (time,) or (channels, time)"
            )
    return store, len(store[0]), np.array([own.shape[1] for own in store])


def _numbers(given: Any, name: str) -> np.ndarray:
    try:
        values = np.asarray(given)
        values = values.astype(float) if values.dtype == object else values
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold real numbers, in channels of equal length") from error
    if values.dtype.kind not in "biuf":
        found = "text; for files, use read_recordings" if values.dtype.kind in "US" else values.dtype.name
        raise InputError(f"{name} must hold real numbers, not {found}")
    return values


def _require_finite(block: np.ndarray, first: int) -> None:
    if not block.size:
        raise InputError(f"recording {first} is empty")
    if not (np.isfinite(block.min()) and np.isfinite(block.max())):
        row, _, sample = np.unravel_index(np.isfinite(block).argmin(), block.shape)
        raise InputError(f"recording {first + row} has a NaN or an infinite value, at sample {sample:,}")
