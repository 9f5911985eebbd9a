"""Labelled frames of signal, as readers and built-in data sets give them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import DTypeLike


class LazyFrames:
    """Overlapping frames of one long signal, copied only when indexed."""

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

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("overlapping frames cannot become an array without a copy")
        return np.asarray(self[:], dtype=dtype)

    def __repr__(self) -> str:
        return f"LazyFrames(shape={self.shape})"


@dataclass(frozen=True, eq=False, repr=False)
class Signals:
    """Frames, each with a class, the recording it is from, and the group that folds keep together."""

    frames: np.ndarray | LazyFrames
    """Shape (n, samples) or (n, channels, samples)."""
    labels: np.ndarray
    recordings: np.ndarray
    groups: np.ndarray
    sample_rate: float | None
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        rate = f", {self.sample_rate:g} Hz" if self.sample_rate else ""
        return (
            f"Signals(frames of shape {self.frames.shape}, {len(set(self.labels))} classes, "
            f"{len(set(self.recordings))} recordings, {len(set(self.groups))} groups{rate})"
        )
