"""Neighbours of every point in a plane, or on a line among its own class, and the counts on each axis.

These are the common cases of `neighbours`, several times as quick. Coordinates are 32-bit whole numbers, so
that sums are exact and eight fit a vector register. They should be spread out, as normal scores are.
"""

import math

import numba
import numpy as np

from .._support.compiling import kernel
from .._support.threads import slices, thread_map

inlined = numba.njit(inline="always")
BITS = 29
FAR = 2 << BITS
MOST_NEIGHBOURS = 16
# So many queries meet each candidate together. Their coordinates and their least distances so far are rows
# of one flat array: with offsets that are constants, the compiler can vectorise across the queries.
LANES = 32
QUERIES_PER_TASK = 512 * LANES
DEPTH = MOST_NEIGHBOURS + 1
X_ROW, Y_ROW = DEPTH * LANES, (DEPTH + 1) * LANES


def on_lattice(line: np.ndarray) -> np.ndarray:
    """Points about the origin, as whole numbers from 0 to 2**BITS."""
    half = 1 << (BITS - 1)
    return (np.rint(line * (half / np.abs(line).max())) + half).astype(np.int32)


def plane_radii(
    of_x: np.ndarray, of_y: np.ndarray, by_x: np.ndarray, by_y: np.ndarray, ks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The points rearranged, and how far each one's k-th neighbours are, of shape (ks, points).

    The plane is cut into slabs along x, each sorted by y. A block of queries works outwards from its own.
    """
    n = len(by_x)
    size = LANES * max(1, round(math.sqrt(n / LANES)))
    arranged, lows, highs = _slabs(of_x, of_y, by_x, by_y, size)
    radii = np.empty((len(ks), n), np.int32)
    thread_map(
        lambda part: _search(arranged, lows, highs, size, part.start, part.stop, ks, radii),
        slices(n, QUERIES_PER_TASK),
    )
    return arranged, radii


@kernel
def _slabs(
    of_x: np.ndarray, of_y: np.ndarray, by_x: np.ndarray, by_y: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points slab by slab, and the least and greatest x of each slab."""
    n = len(by_x)
    slabs = (n + size - 1) // size
    slab_of, filled = np.empty(n, np.uint32), np.empty(slabs, np.uint32)
    lows, highs = np.empty(slabs, np.int64), np.empty(slabs, np.int64)
    for slab in range(slabs):
        members = by_x[slab * size : (slab + 1) * size]
        filled[slab], lows[slab], highs[slab] = slab * size, of_x[members[0]], of_x[members[-1]]
        for point in members:
            slab_of[point] = slab
    arranged = np.empty((2, n), np.int32)
    xs, ys = arranged[0], arranged[1]
    for point in by_y:
        place = filled[slab_of[point]]
        xs[place], ys[place] = of_x[point], of_y[point]
        filled[slab_of[point]] += 1
    return arranged, lows, highs


@kernel
def _search(
    arranged: np.ndarray,
    lows: np.ndarray,
    highs: np.ndarray,
    size: int,
    first: int,
    end: int,
    ks: np.ndarray,
    radii: np.ndarray,
) -> None:
    xs, ys, n, slabs = arranged[0], arranged[1], arranged.shape[1], len(lows)
    state, met = np.empty(Y_ROW + LANES, np.int32), np.empty((size + 1, 2), np.int32)
    for start in range(first, end, LANES):
        own, lanes = start // size, min(LANES, n - start)
        for place in range(X_ROW):
            state[place] = FAR
        for lane in range(lanes):
            state[X_ROW + lane], state[Y_ROW + lane] = xs[start + lane], ys[start + lane]
        box = (-FAR, FAR, -FAR, FAR)
        box = _meet(state, lanes, ks[-1], xs, ys, start, start + lanes, box, met)
        box = _meet(state, lanes, ks[-1], xs, ys, own * size, start, box, met)
        box = _meet(state, lanes, ks[-1], xs, ys, start + lanes, min(own * size + size, n), box, met)
        for step in range(1, slabs):
            reached = False
            for slab in (own - step, own + step):
                if 0 <= slab < slabs and highs[slab] > box[0] and lows[slab] < box[1]:
                    box = _meet(
                        state, lanes, ks[-1], xs, ys, slab * size, min(slab * size + size, n), box, met
                    )
                    reached = True
            if not reached:
                break
        for row in range(len(ks)):
            for lane in range(lanes):
                radii[row, start + lane] = state[ks[row] * LANES + lane]


@kernel
def _meet(
    state: np.ndarray,
    lanes: int,
    k: int,
    xs: np.ndarray,
    ys: np.ndarray,
    first: int,
    end: int,
    box: tuple[int, int, int, int],
    met: np.ndarray,
) -> tuple[int, int, int, int]:
    """Show the queries the points from `first` to `end` inside `box`. Give the box that still matters."""
    left, right, bottom, top = box
    size, count = end - first, 0
    while size > 0:
        half = size >> 1
        first += (size - half) * (ys[numba.uint64(first + half)] <= bottom)
        size = half
    while first < end and ys[numba.uint64(first)] < top:
        x = xs[numba.uint64(first)]
        met[numba.uint64(count), 0], met[numba.uint64(count), 1] = x, ys[numba.uint64(first)]
        count += (left < x) & (x < right)
        first += 1
    if count == 0:
        return box
    # Candidates go in twos, which halves the traffic to memory. An odd one gets a partner out of reach.
    met[count, 0] = met[count, 1] = -FAR
    for pair in range(0, count, 2):
        x, y, next_x, next_y = met[pair, 0], met[pair, 1], met[pair + 1, 0], met[pair + 1, 1]
        for lane in range(lanes):
            at_x, at_y = state[X_ROW + lane], state[Y_ROW + lane]
            one = max(_apart(at_x, x), _apart(at_y, y))
            other = max(_apart(at_x, next_x), _apart(at_y, next_y))
            for rank in range(DEPTH):
                held = state[rank * LANES + lane]
                held, one = min(held, one), max(held, one)
                state[rank * LANES + lane], other = min(held, other), max(held, other)
    left, right, bottom, top = FAR, -FAR, FAR, -FAR
    for lane in range(lanes):
        radius = numba.int64(state[numba.uint64(k * LANES + lane)])
        left, right = min(left, state[X_ROW + lane] - radius), max(right, state[X_ROW + lane] + radius)
        bottom, top = min(bottom, state[Y_ROW + lane] - radius), max(top, state[Y_ROW + lane] + radius)
    return left, right, bottom, top


@inlined
def _apart(first: int, second: int) -> int:
    # Left alone, numba would widen the difference to 64 bits.
    return max(numba.int32(first - second), numba.int32(second - first))


@kernel
def class_radii(
    line: np.ndarray, order: np.ndarray, labels: np.ndarray, ks: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points by class, the size of each one's class, and how far its k-th neighbours in it are."""
    n = len(line)
    sizes = np.zeros(labels.max() + 1, np.int64)
    for label in labels:
        sizes[label] += 1
    filled = np.zeros(len(sizes), np.int64)
    for label in range(1, len(sizes)):
        filled[label] = filled[label - 1] + sizes[label - 1]
    arranged, class_sizes = np.empty(n, np.int32), np.empty(n, np.int32)
    for point in order:
        label = labels[point]
        arranged[filled[label]], class_sizes[filled[label]] = line[point], sizes[label]
        filled[label] += 1
    radii = np.full((len(ks), n), FAR, np.int32)
    for label in range(len(sizes)):
        size, start = sizes[label], filled[label] - sizes[label]
        own = arranged[start : start + size]
        for row in range(len(ks)):
            # A point and its k nearest are a run of k + 1, so take the tightest of the runs that hold it.
            k = ks[row]
            runs = size - k
            for before in range(k + 1 if runs > 0 else 0):
                found, centres, ends = radii[row, start + before :], own[before:], own[k:]
                for run in range(runs):
                    reach = max(numba.int32(centres[run] - own[run]), numba.int32(ends[run] - centres[run]))
                    found[run] = min(found[run], reach)
    return arranged, class_sizes, radii


@kernel
def subtract_by_count(
    terms: np.ndarray,
    table: np.ndarray,
    line: np.ndarray,
    order: np.ndarray,
    centres: np.ndarray,
    radii: np.ndarray,
) -> None:
    """From each term take `table[c]`, where c points of `line` are nearer to its centre than its radius."""
    n, shift = len(line), BITS
    while shift and 1 << (BITS - shift) < 3 * n:
        shift -= 1
    # Where each stretch of the line begins among the sorted points. Few stretches hold more than one.
    ordered, guide = np.empty(n + 1, np.int32), np.zeros((1 << (BITS - shift)) + 2, np.uint32)
    for place in range(n):
        ordered[place] = line[order[place]]
        guide[numba.uint64((ordered[place] >> shift) + 1)] = place + 1
    ordered[n], begun = FAR, guide[0]
    for stretch in range(len(guide)):
        begun = max(begun, guide[stretch])
        guide[stretch] = begun
    for point in range(n):
        centre = numba.int64(centres[point])
        for row in range(len(radii)):
            radius = max(numba.int64(radii[row, point]), 1)
            below_top = _count_below(ordered, guide, shift, min(centre + radius, (1 << BITS) + 1))
            below_bottom = _count_below(ordered, guide, shift, max(centre - radius + 1, 0))
            terms[row, point] -= table[numba.uint64(below_top - below_bottom)]


@inlined
def _count_below(ordered: np.ndarray, guide: np.ndarray, shift: int, value: int) -> int:
    count = numba.int64(guide[numba.uint64(value >> shift)])
    count += ordered[numba.uint64(count)] < value
    while ordered[numba.uint64(count)] < value:
        count += 1
    return count
