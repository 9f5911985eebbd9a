"""Spectrograms, summed over frequency as they are made.

Frames are short and many, so they are transformed side by side, with every inner loop running across frames.
"""

from functools import cache

import numpy as np

from .._support.compiling import kernel

LANES = 32


def powers_below(
    samples: np.ndarray,
    spans: tuple[np.ndarray, np.ndarray],
    means: np.ndarray,
    scales: np.ndarray,
    window: int,
    step: int,
    edges: np.ndarray,
    floor: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The power of each frame up to the centre of each bin in `edges`, and where each example's frames lie.

    The first has shape (edges, frames), and includes white noise of power `floor`. `edges` must rise. Each
    example's frames are centred on it, and its ends are mirrored.
    """
    means, scales = np.ascontiguousarray(means), np.ascontiguousarray(scales)
    return _powers_below(samples, *spans, means, scales, step, edges.astype(int), floor, *_tables(window))


@cache
def _tables(window: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Hann's taper, scaled so that the bins add up to a frame's power; the row in which each sample starts
    the transform; and the cosines and sines."""
    taper = np.sin(np.pi * (np.arange(window) + 0.5) / window) ** 2
    reversed_bits = np.zeros(1, np.uint64)
    while len(reversed_bits) < window // 2:
        reversed_bits = np.concatenate([2 * reversed_bits, 2 * reversed_bits + 1])
    rows = np.column_stack([reversed_bits, reversed_bits + window // 2]).ravel()
    angles = -2 * np.pi * np.arange(window // 2 + 1) / window
    cosines, sines = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
    return taper * np.sqrt(2 / window / (taper @ taper)), rows, cosines, sines


@kernel(fastmath=True, error_model="numpy")
def _powers_below(
    samples: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
    step: int,
    edges: np.ndarray,
    floor: float,
    taper: np.ndarray,
    rows: np.ndarray,
    cosines: np.ndarray,
    sines: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    window, bounds = len(taper), np.zeros(len(starts) + 1, np.int64)
    for example in range(len(starts)):
        bounds[example + 1] = bounds[example] + max(1, (ends[example] - starts[example] + step // 2) // step)
    below, work = np.empty((len(edges), bounds[-1])), np.zeros((window, LANES), np.float32)
    sums, last = np.empty(LANES), np.empty(LANES)
    origins, places, periods = np.zeros(LANES, np.int64), np.zeros(LANES, np.int64), np.ones(LANES, np.int64)
    offsets, gains = np.zeros(LANES), np.zeros(LANES)
    half, example = window // 2, 0
    for first_frame in range(0, bounds[-1], LANES):
        lanes = min(LANES, bounds[-1] - first_frame)
        for lane in range(lanes):
            example += first_frame + lane == bounds[example + 1]
            length, count = ends[example] - starts[example], bounds[example + 1] - bounds[example]
            number = first_frame + lane - bounds[example]
            first = (length - (count - 1) * step - window) // 2 + number * step
            origins[lane], periods[lane] = starts[example], 2 * length
            places[lane] = first if first >= 0 else first % (2 * length)
            offsets[lane], gains[lane] = means[example], 1 / scales[example]
        for at in range(window):
            row, weight = rows[at], taper[at]
            for lane in range(LANES):  # Spare lanes repeat earlier frames.
                place, period = places[lane], periods[lane]
                sample = samples[np.uint64(origins[lane] + min(place, period - 1 - place))]
                work[row, lane] = (sample - offsets[lane]) * gains[lane] * weight
                places[lane] = place + 1 if place + 1 < period else 0
        _transform(work, cosines, sines)

        edge = 0
        for bin_ in range(edges[-1] + 1):
            # Even samples were the real parts, and odd ones the imaginary. This unpacks them.
            own, mirror, cosine, sine = bin_ % half, (half - bin_) % half, cosines[bin_], sines[bin_]
            for lane in range(LANES):
                a, b, c, d = (
                    work[own, lane],
                    work[half + own, lane],
                    work[mirror, lane],
                    work[half + mirror, lane],
                )
                real = a + c + cosine * (b + d) + sine * (a - c)
                imaginary = b - d + sine * (b + d) - cosine * (a - c)
                power = (real * real + imaginary * imaginary) / 4
                sums[lane] = sums[lane] + (last[lane] + power) / 2 + floor / half if bin_ else 0.0
                last[lane] = power
            if bin_ == edges[edge]:
                for lane in range(lanes):
                    below[edge, np.uint64(first_frame + lane)] = sums[lane]
                edge += 1
    return below, bounds


@kernel(fastmath=True)
def _transform(work: np.ndarray, cosines: np.ndarray, sines: np.ndarray) -> None:
    """Cooley and Tukey's, in place. The first half of the rows is real, and the second imaginary."""
    half, width = len(work) // 2, 1
    while width < half:
        for offset in range(width):
            cosine, sine = cosines[offset * (half // width)], sines[offset * (half // width)]
            for top in range(offset, half, 2 * width):
                a, b = np.uint64(top), np.uint64(top + width)
                c, d = np.uint64(half + top), np.uint64(half + top + width)
                for lane in range(work.shape[1]):
                    real = cosine * work[b, lane] - sine * work[d, lane]
                    imaginary = sine * work[b, lane] + cosine * work[d, lane]
                    first, second = work[a, lane], work[c, lane]
                    work[a, lane], work[b, lane] = first + real, first - real
                    work[c, lane], work[d, lane] = second + imaginary, second - imaginary
        width *= 2
