"""Labelled frames of signal, as readers and built-in data sets give them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import DTypeLike

from .._support.checks import several
from .._support.errors import InputError, listed

if TYPE_CHECKING:
    import pandas as pd


class LazyFrames:
    r"""Overlapping frames of one long signal, copied only when indexed.

    `read_signals` gives these as `Signals.frames`, to save memory. Index them as an array;
    ``numpy.asarray(frames)`` copies them all.

    Parameters
    ----------
    samples : numpy.ndarray
        The signal, with time on its last axis, after an optional axis of channels.
    starts : numpy.ndarray
        The position of each frame's first sample.
    length : int
        The samples in a frame.

    Attributes
    ----------
    shape : tuple of int
        (n, samples) or (n, channels, samples).
    ndim : int
        The length of `shape`.
    dtype : numpy.dtype
        The type of the samples.

    Examples
    --------
    >>> import infotiles as it
    >>> ramp = b"1.5\n2.5\n0.5\n4.5\n3.5\n7.5\n"
    >>> frames = it.read_signals({"cat/a.txt": ramp, "dog/b.txt": ramp}, frame=4, hop=2).frames
    >>> frames
    LazyFrames(shape=(4, 4))
    >>> frames[1].tolist()
    [0.5, 4.5, 3.5, 7.5]
    """

    def __init__(self, samples: np.ndarray, starts: np.ndarray, length: int) -> None:
        """`samples` has time on its last axis, after an optional axis of channels."""
        self._samples, self._starts = samples, starts
        self.shape = (len(starts), *samples.shape[:-1], length)
        self.ndim = len(self.shape)
        self.dtype = samples.dtype

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, key: Any) -> np.ndarray:
        windows = np.moveaxis(sliding_window_view(self._samples, self.shape[-1], axis=-1), -2, 0)
        rows, *within = key if isinstance(key, tuple) else (key,)
        if rows is Ellipsis:
            rows, within = slice(None), [Ellipsis, *within]
        if isinstance(rows, slice):
            return windows[(slice(None), *within)][self._starts[rows]]
        return windows[(self._starts[rows], *within)]

    def subset(self, rows: np.ndarray) -> "LazyFrames":
        r"""Take some of the frames, without a copy of their samples.

        Parameters
        ----------
        rows : array_like
            The numbers of the frames to keep, or a mask that is True for them.

        Returns
        -------
        LazyFrames
            Those frames.

        Examples
        --------
        >>> import infotiles as it
        >>> ramp = b"1.5\n2.5\n0.5\n4.5\n3.5\n7.5\n"
        >>> frames = it.read_signals({"cat/a.txt": ramp, "dog/b.txt": ramp}, frame=4, hop=2).frames
        >>> frames.subset([0, 2])
        LazyFrames(shape=(2, 4))
        """
        return LazyFrames(self._samples, self._starts[rows], self.shape[-1])

    def stretch(self, first: int, last: int) -> np.ndarray:
        r"""Give the samples from the start of one frame to the end of a later one.

        Parameters
        ----------
        first : int
            The number of the frame at whose start the stretch begins.
        last : int
            The number of the frame at whose end it stops.

        Returns
        -------
        numpy.ndarray
            A view of the samples, with time on its last axis.

        Examples
        --------
        >>> import infotiles as it
        >>> ramp = b"1.5\n2.5\n0.5\n4.5\n3.5\n7.5\n"
        >>> frames = it.read_signals({"cat/a.txt": ramp, "dog/b.txt": ramp}, frame=4, hop=2).frames
        >>> frames.stretch(0, 1).tolist()
        [1.5, 2.5, 0.5, 4.5, 3.5, 7.5]
        """
        return self._samples[..., self._starts[first] : self._starts[last] + self.shape[-1]]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("overlapping frames cannot become an array without a copy")
        return np.asarray(self[:], dtype=dtype)

    def __repr__(self) -> str:
        return f"LazyFrames(shape={self.shape})"


@dataclass(frozen=True, eq=False, repr=False)
class Signals:
    """Frames, each with a class, the recording it is from, and the group that folds keep together.

    `read_signals` and the built-in data sets give one. To make your own, pass the attributes in this order;
    the last two may be left out.

    Attributes
    ----------
    frames : numpy.ndarray or LazyFrames
        The samples, of shape (n, samples) or (n, channels, samples).
    labels : numpy.ndarray
        The class of each frame.
    recordings : numpy.ndarray
        The recording that each frame was cut from.
    groups : numpy.ndarray
        The group of each frame, such as its speaker, which folds keep together.
    sample_rate : float or None
        The samples per second, if known.
    notes : tuple of str, default ()
        What was done to the data, and every warning.
    layout : str, default ""
        How the files were understood, such as "WAV files with .lab labels".

    Examples
    --------
    >>> import numpy as np
    >>> import infotiles as it
    >>> takes = np.arange(4)
    >>> it.Signals(np.ones((4, 64)), np.array(["on", "on", "off", "off"]), takes, takes, 8000)
    Signals(frames of shape (4, 64), 2 classes, 4 recordings, 4 groups, 8000 Hz)
    """

    frames: np.ndarray | LazyFrames
    labels: np.ndarray
    recordings: np.ndarray
    groups: np.ndarray
    sample_rate: float | None
    notes: tuple[str, ...] = ()
    layout: str = ""

    def summary(self) -> "pd.DataFrame":
        """Count what each class holds.

        Returns
        -------
        pandas.DataFrame
            A row for each class, indexed by its label: how many frames, recordings and groups hold it.

        Examples
        --------
        >>> import infotiles as it
        >>> it.datasets.noise(classes=2, per_class=10).summary().loc["class 1"].to_dict()
        {'frames': 10, 'recordings': 10, 'groups': 10}
        """
        return (
            self.to_frame()
            .groupby("label")
            .agg(
                frames=("recording", "size"), recordings=("recording", "nunique"), groups=("group", "nunique")
            )
            .rename_axis("class")
        )

    def to_frame(self) -> "pd.DataFrame":
        """List the frames in a table, without their samples.

        Returns
        -------
        pandas.DataFrame
            A row for each frame: its label, recording and group.

        Examples
        --------
        >>> import infotiles as it
        >>> it.datasets.noise(classes=2, per_class=2).to_frame()
             label  recording  group
        0  class 1          0      0
        1  class 1          1      1
        2  class 2          2      2
        3  class 2          3      3
        """
        import pandas as pd  # Slow to import, and the built-in data sets do without.

        return pd.DataFrame({"label": self.labels, "recording": self.recordings, "group": self.groups})

    def without(self, classes: object) -> "Signals":
        """Leave out a class, or several.

        Parameters
        ----------
        classes : label or collection of labels
            The classes to leave out. Each must be present, and at least one other must remain.

        Returns
        -------
        Signals
            The same signals without those classes. Lazy frames stay lazy.

        Examples
        --------
        >>> import infotiles as it
        >>> it.datasets.vowels(per_class=10).without(["heed", "had"]).summary().index.tolist()
        ['hawed', 'head', 'hod', "who'd"]
        """
        unwanted = {str(name) for name in several(classes)}
        if not unwanted:
            return self
        present, codes = np.unique(self.labels, return_inverse=True)
        names = [str(name) for name in present]
        if unknown := sorted(unwanted - set(names)):
            raise InputError(f"cannot exclude {listed(unknown)}: the classes are {listed(names, most=60)}")
        if len(unwanted) == len(names):
            raise InputError("exclude leaves no class")
        return self._rows(np.array([name not in unwanted for name in names])[codes])

    def only(self, classes: object) -> "Signals":
        """Keep a few classes, to see what tells just those apart.

        Parameters
        ----------
        classes : label or collection of labels
            The classes to keep. Each must be present.

        Returns
        -------
        Signals
            The same signals with only those classes. Lazy frames stay lazy.

        Examples
        --------
        >>> import infotiles as it
        >>> it.datasets.vowels(per_class=10).only(["heed", "had"]).summary().index.tolist()
        ['had', 'heed']
        """
        wanted = {str(name) for name in several(classes)}
        if not wanted:
            raise InputError("classes is empty")
        present, codes = np.unique(self.labels, return_inverse=True)
        names = [str(name) for name in present]
        if unknown := sorted(wanted - set(names)):
            raise InputError(f"there is no class {listed(unknown)}: the classes are {listed(names, most=60)}")
        return self._rows(np.array([name in wanted for name in names])[codes])

    def _rows(self, kept: np.ndarray) -> "Signals":
        return replace(
            self,
            frames=self.frames.subset(kept) if isinstance(self.frames, LazyFrames) else self.frames[kept],
            labels=self.labels[kept],
            recordings=self.recordings[kept],
            groups=self.groups[kept],
        )

    def __repr__(self) -> str:
        rate = f", {self.sample_rate:g} Hz" if self.sample_rate else ""
        return (
            f"Signals(frames of shape {self.frames.shape}, {len(set(self.labels))} classes, "
            f"{len(set(self.recordings))} recordings, {len(set(self.groups))} groups{rate})"
        )


def require_signals(signals: object) -> None:
    if not isinstance(signals, Signals):
        raise InputError(
            f"expected what read_signals gives, not a {type(signals).__name__}; for arrays, use "
            "Signals(frames, labels, recordings, groups, sample_rate)"
        )
