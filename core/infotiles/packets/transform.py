"""The packet kernel. It holds frames side by side, so that its inner loop runs across frames."""

import numba
import numpy as np

from .._support.compiling import kernel

LANES = 32
# Filters are applied this many taps at a time, so that partial sums stay in registers.
TAPS = 8


def kernel_filters(low_pass: np.ndarray, high_pass: np.ndarray) -> tuple[np.ndarray, int]:
    """The two filters as the kernel takes them, and how far they reach back from sample 2i.

    PyWavelets' periodization computes out[i] = Σ f[j] · x[(2i + F/2 − j) mod N].
    """
    length = len(low_pass)
    filters = np.zeros((2, -(-length // TAPS) * TAPS))
    filters[:, :length] = low_pass[::-1], high_pass[::-1]
    return filters, length // 2 - 1


@kernel(fastmath={"contract", "reassoc"})
def weighted_means(frames: np.ndarray, window: np.ndarray) -> np.ndarray:
    """Weighted by the squared window, so that the energies of the mean and the rest add up to the frame's."""
    means, weights = np.zeros(len(frames)), window**2
    whole = weights.sum()
    for row in range(len(frames) if whole else 0):
        total = 0.0
        for time in range(len(weights)):
            total += frames[row, time] * weights[time]
        means[row] = total / whole
    return means


@kernel(fastmath={"contract"})
def leaf_energies(
    frames: np.ndarray,
    baselines: np.ndarray,
    window: np.ndarray,
    filters: np.ndarray,
    reach: int,
    depth: int,
    out: np.ndarray,
) -> None:
    """Fill `out[frame, j]` with the energy of node (depth, j).

    Each frame loses its baseline, is windowed, and is then zero-padded as the depth needs.
    """
    count, length = frames.shape
    padded = -(-length // 2**depth) * 2**depth
    bands = np.empty((padded, LANES))
    wrapped = np.empty((padded + filters.shape[1], LANES))
    energy = np.empty(LANES)
    for first in range(0, count, LANES):
        lanes = min(LANES, count - first)
        _load(frames[first : first + lanes], baselines[first : first + lanes], window, bands)
        # Depth first, so that small bands are finished while they are still in the cache.
        for leaf in range(2**depth):
            for level in range(depth):
                leaves_below = 2 ** (depth - level)
                if leaf % leaves_below == 0:
                    size, position = padded >> level, leaf // leaves_below
                    band = bands[position * size : (position + 1) * size]
                    _split(band, wrapped, filters, reach, position % 2)
            size = padded >> depth
            for lane in range(LANES):
                energy[lane] = 0.0
            for time in range(leaf * size, (leaf + 1) * size):
                for lane in range(len(energy)):
                    energy[lane] += bands[time, lane] ** 2
            for lane in range(lanes):
                out[first + lane, leaf] = energy[lane]


@kernel
def _load(frames: np.ndarray, baselines: np.ndarray, window: np.ndarray, bands: np.ndarray) -> None:
    lanes, length = frames.shape
    for time in range(0 if lanes < LANES else length, len(bands)):
        for lane in range(LANES):
            bands[time, lane] = 0.0
    # Eight rows at a time: more rows a power of two apart would evict each other from the cache.
    for first in range(0, lanes, 8):
        for time in range(length):
            for lane in range(first, min(first + 8, lanes)):
                at = numba.uint64(lane)
                bands[time, at] = (frames[at, time] - baselines[at]) * window[time]


@kernel(fastmath={"contract"})
def _split(band: np.ndarray, wrapped: np.ndarray, filters: np.ndarray, reach: int, mirrored: int) -> None:
    """Replace `band` by its lower child followed by its upper. Under an odd node low-pass gives the upper."""
    size, lanes = band.shape
    source = -reach % size
    for time in range(size + filters.shape[1] - 2):
        for lane in range(lanes):
            wrapped[time, lane] = band[source, lane]
        source = source + 1 if source + 1 < size else 0
    half = size // 2
    for tap in range(0, filters.shape[1], TAPS):
        a0, a1, a2, a3, a4, a5, a6, a7 = filters[mirrored, tap : tap + TAPS]
        b0, b1, b2, b3, b4, b5, b6, b7 = filters[1 - mirrored, tap : tap + TAPS]
        for time in range(half):
            x = wrapped[2 * time + tap :]
            lower, upper = band[time], band[half + time]
            for lane in range(lanes):
                x0, x1, x2, x3 = x[0, lane], x[1, lane], x[2, lane], x[3, lane]
                x4, x5, x6, x7 = x[4, lane], x[5, lane], x[6, lane], x[7, lane]
                a = a0 * x0 + a1 * x1 + a2 * x2 + a3 * x3 + a4 * x4 + a5 * x5 + a6 * x6 + a7 * x7
                b = b0 * x0 + b1 * x1 + b2 * x2 + b3 * x3 + b4 * x4 + b5 * x5 + b6 * x6 + b7 * x7
                if tap:
                    a, b = a + lower[lane], b + upper[lane]
                lower[lane], upper[lane] = a, b
