"""Energies of all the nodes of a wavelet-packet tree."""

import math
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._support.checks import real_array, whole_number
from .._support.errors import InputError, warn
from .._support.hosting import claim_memory
from .._support.threads import completed, slices, thread_count, thread_map
from ..containers.signals import LazyFrames
from ..trees.nodes import MAX_DEPTH, columns_at, node_count
from .transform import LANES, kernel_filters, leaf_energies, weighted_means
from .wavelets import Filters, orthogonal_filters

AUTO_DEPTH = 6
SAMPLES_PER_TASK = 2**19
BLOCKS_AHEAD = 16

Window = str | tuple[Any, ...] | ArrayLike | None


def packet_energies(
    frames: ArrayLike | LazyFrames,
    wavelet: str = "db4",
    depth: int | str = "auto",
    window: Window = None,
    *,
    baseline_apart: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
) -> np.ndarray:
    """Compute each frame's energy in every band of a wavelet-packet tree.

    The root is the whole spectrum, and each node is halved into a lower and an upper band. A parent's energy
    is the sum of its children's.

    Parameters
    ----------
    frames : array_like or LazyFrames
        One frame, or an array of shape (n, samples) or (n, channels, samples). Time is on the last axis.
    wavelet : str, default "db4"
        The name of an orthogonal wavelet of PyWavelets, such as "haar", "db4" or "sym8".
    depth : int or "auto", default "auto"
        How many times the spectrum is halved, which makes ``2**depth`` narrowest bands. "auto" is 6, or less
        for short frames. Frames are zero-padded to a multiple of ``2**depth``, with a DataWarning.
    window : str, tuple or array_like, optional
        A taper for each frame: a name that `scipy.signal.get_window` knows, or one weight per sample. By
        default there is none.
    baseline_apart : bool, default False
        Whether a frame's mean is taken off before the window and the padding, and its energy given to the
        lowest band. If not, they spread a baseline over other bands. Energy is kept either way, and with
        neither a window nor padding there is no difference. Banks and `analyse_bands` turn it on where
        most of a channel's energy lies in its frames' means.
    workers : int, optional
        The number of local threads. By default there is one for each usable core.
    executor : concurrent.futures.Executor, optional
        An executor, such as a Dask client's, that takes blocks of frames in place of local threads.

    Returns
    -------
    numpy.ndarray
        The shape of `frames`, with time replaced by the nodes. Node (l, j), band j of level l in frequency
        order, is column ``2**l - 1 + j``.

    References
    ----------
    .. [1] R. Coifman, Y. Meyer, S. Quake and V. Wickerhauser, "Signal processing and compression with wavelet
       packets", technical report, Yale University, 1990.

    Examples
    --------
    >>> import infotiles as it
    >>> it.packet_energies([[1, 1, 1, 1]], "haar", depth=1).round(12)
    array([[4., 4., 0.]])
    """
    filters = orthogonal_filters(wavelet)
    return energies_under(filters, frames, depth, window, baseline_apart, workers, executor)


def energies_under(
    filters: Filters,
    frames: ArrayLike | LazyFrames,
    depth: int | str,
    window: Window,
    baseline_apart: bool,
    workers: int | None = None,
    executor: Executor | None = None,
) -> np.ndarray:
    """`packet_energies`, with the filters in place of their name."""
    rows = frames if isinstance(frames, np.ndarray | LazyFrames) else real_array("frames", frames)
    if rows.ndim == 1:
        return energies_under(filters, rows[np.newaxis], depth, window, baseline_apart, workers)[0]
    length = checked_frames(rows).shape[-1]
    levels = _depth_for(length, depth)
    weights = _window_weights(window, length)
    if length % 2**levels:
        padded = length + -length % 2**levels
        warn(f"frames of {length} samples were zero-padded to {padded} for depth {levels}")
    # Those who take the energies go on to copy parts of them.
    size = math.prod(rows.shape[:-1]) * (15 * node_count(levels) + 400)
    claim_memory(size, f"{len(rows):,} frames at depth {levels}", "set a longer hop or a lower depth")
    lanes = LANES * min(thread_count(workers), math.ceil(len(rows) / LANES))
    claim_memory(
        36 * lanes * math.prod(rows.shape[1:]), f"frames of {length:,} samples", "set a shorter frame"
    )
    energies = np.empty((*rows.shape[:-1], node_count(levels)))

    # With neither a window nor padding, the transform itself leaves a baseline in the lowest band.
    apart = bool(baseline_apart and (window is not None or length % 2**levels))
    transform = partial(_energies_of, weights, *kernel_filters(*filters), levels, apart)
    per_task = LANES * max(1, SAMPLES_PER_TASK // (LANES * math.prod(rows.shape[1:])))
    if executor is None:
        thread_map(lambda part: transform(rows[part], energies[part]), slices(len(rows), per_task), workers)
    else:
        parts = slices(len(rows), 8 * per_task)
        for number, block in completed(transform, (rows[part] for part in parts), executor, BLOCKS_AHEAD):
            energies[parts[number]] = block
    if not np.isfinite(energies[..., 0]).all():
        frame = np.argwhere(~np.isfinite(energies[..., 0]))[0, 0]
        raise InputError(f"frame {frame} holds a NaN, or an infinite value or energy")
    return energies


def checked_frames(frames: ArrayLike | LazyFrames) -> np.ndarray | LazyFrames:
    rows = frames if isinstance(frames, np.ndarray | LazyFrames) else real_array("frames", frames)
    if rows.ndim not in (2, 3) or 0 in rows.shape:
        raise InputError(f"frames must have shape (n, samples) or (n, channels, samples), not {rows.shape}")
    return rows


def _energies_of(
    weights: np.ndarray,
    filters: np.ndarray,
    reach: int,
    levels: int,
    baseline_apart: bool,
    frames: np.ndarray,
    out: np.ndarray | None = None,
) -> np.ndarray:
    out = np.empty((*frames.shape[:-1], node_count(levels))) if out is None else out
    samples = np.ascontiguousarray(real_array("frames", frames)).reshape(-1, len(weights))
    block = out.reshape(len(samples), -1)
    leaves = block[:, columns_at(levels)]
    baselines = weighted_means(samples, weights) if baseline_apart else np.zeros(len(samples))
    leaf_energies(samples, baselines, weights, filters, reach, levels, leaves)
    with np.errstate(over="ignore", invalid="ignore"):  # The caller names a frame that is not finite.
        leaves[:, 0] += baselines**2 * np.square(weights).sum()
    for level in reversed(range(levels)):
        children = block[:, columns_at(level + 1)]
        np.add(children[:, ::2], children[:, 1::2], out=block[:, columns_at(level)])
    return out


def _depth_for(length: int, depth: int | str) -> int:
    deepest = length.bit_length() - 1
    if deepest == 0:
        raise InputError("frames of one sample cannot be split; time must be the last axis")
    if depth == "auto":
        return min(AUTO_DEPTH, deepest)
    if whole_number("depth", depth, 1) > deepest:
        raise InputError(
            f"depth {depth} is too deep for {length} samples; the greatest that fits is {deepest}"
        )
    return whole_number("depth", depth, 1, MAX_DEPTH)


def _window_weights(window: Window, length: int) -> np.ndarray:
    if window is None:
        return np.ones(length)
    if isinstance(window, str) or (isinstance(window, tuple) and window and isinstance(window[0], str)):
        from scipy.signal import get_window  # Slow to import, and most calls do without.

        try:
            return get_window(window, length)
        except (TypeError, ValueError) as error:
            raise InputError(f"unknown window {window!r}; try 'hamming' or 'hann'") from error
    weights = real_array("window", window)
    if weights.shape != (length,) or not np.isfinite(weights).all():
        raise InputError(f"window must be a name, or {length} finite weights, one for each sample")
    return weights.copy()
