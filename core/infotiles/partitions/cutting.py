"""Kernels that cut a sample into cells. They call each other, so numba's cache needs them in one file.

`points` has a row for each axis. `order[axis]` lists the points by that axis within each cell, so that a
cell is one span (start, end) of every row. Node 0 is the whole space, and cut number c, a tuple
(node, axis, value), makes node 2c + 1 of the points at or below the value and node 2c + 2 of the rest.
"""

import math
from typing import NamedTuple

import numba
import numpy as np

from .._support.compiling import kernel

Grown = tuple[np.ndarray, np.ndarray]


class Work(NamedTuple):
    points: np.ndarray
    order: np.ndarray
    spans: list[tuple[int, int]]
    cuts: list[tuple[int, int, float]]
    goes_up: np.ndarray
    spare: np.ndarray


@kernel
def grow_tsvq(points: np.ndarray, order: np.ndarray, least: int) -> Grown:
    """Halve cells, on each axis in turn, while both halves would hold more than `least` points."""
    work, dims = _begin(points, order), len(points)
    next_axis = [0]
    node = 0
    while node < len(work.spans):
        start, end = work.spans[node]
        for turn in range(dims):
            axis = (next_axis[node] + turn) % dims
            stop = _boundary(work, node, axis, start + (end - start + 1) // 2, least)
            if min(stop - start, end - stop) > least:
                _cut(work, node, axis, points[axis, order[axis, stop - 1]])
                next_axis.append(axis + 1)
                next_axis.append(axis + 1)
                break
        node += 1
    return _finish(work)


@kernel
def grow_slabs(points: np.ndarray, order: np.ndarray, parts: int, step: int) -> Grown:
    """Cut each axis in turn into `parts` slabs of `step` points, or of equal mass when `step` is 0."""
    work = _begin(points, order)
    cells = [0]
    for axis in range(len(points)):
        pieces = cells[:0]
        for node in cells:
            _cut_at_each(work, node, axis, _equal_mass_values(work, node, axis, parts, step), pieces)
        cells = pieces
    return _finish(work)


@kernel
def grow_grid(points: np.ndarray, order: np.ndarray, parts: int) -> Grown:
    """Cut the range of each axis into `parts` equal widths."""
    work = _begin(points, order)
    cells = [0]
    for axis in range(len(points)):
        low, high = points[axis].min(), points[axis].max()
        values = [low + (high - low) * part / parts for part in range(1, parts if high > low else 1)]
        pieces = cells[:0]
        for node in cells:
            _cut_at_each(work, node, axis, values, pieces)
        cells = pieces
    return _finish(work)


@kernel
def grow_adaptive(
    points: np.ndarray,
    order: np.ndarray,
    sides: np.ndarray,
    labels: np.ndarray,
    parts: int,
    trial_parts: int,
    least: int,
    least_gain: float,
) -> Grown:
    """Split cells `parts` ways on every axis while a finer trial split shows dependence inside them.

    `sides[axis]` is 0 for x and 1 for y. `labels` has rows of codes for x's labels, y's, and both together.
    """
    work = _begin(points, order)
    codes = np.empty_like(labels)
    queue = [0]
    for node in queue:
        start, end = work.spans[node]
        if node > 0 and (
            end - start <= least or _trial_gain(work, node, sides, labels, codes, trial_parts) <= least_gain
        ):
            continue
        values = [_equal_mass_values(work, node, axis, parts, 0) for axis in range(len(points))]
        cells = [node]
        for axis in range(len(points)):
            pieces = cells[:0]
            for cell in cells:
                _cut_at_each(work, cell, axis, values[axis], pieces)
            cells = pieces
        if cells[0] != node:
            for cell in cells:
                queue.append(cell)
    return _finish(work)


@kernel
def _begin(points: np.ndarray, order: np.ndarray) -> Work:
    n = points.shape[1]
    no_cuts = [(0, 0, 0.0) for _ in range(0)]
    return Work(points, order, [(0, n)], no_cuts, np.empty(n, np.uint8), np.empty(n + 1, order.dtype))


@kernel
def _finish(work: Work) -> Grown:
    spans, cuts = np.empty((len(work.spans), 2), np.int64), np.empty((len(work.cuts), 3))
    for node in range(len(spans)):
        spans[node, 0], spans[node, 1] = work.spans[node]
    for cut in range(len(cuts)):
        cuts[cut, 0], cuts[cut, 1], cuts[cut, 2] = work.cuts[cut]
    return spans, cuts


@kernel
def _end_of(work: Work, node: int, axis: int, value: float) -> int:
    """The place in `order[axis]` that follows the node's last point at or below `value`."""
    low, high = work.spans[node]
    while low < high:
        middle = (low + high) // 2
        if work.points[axis, work.order[axis, middle]] <= value:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _boundary(work: Work, node: int, axis: int, wanted: int, least: int) -> int:
    """Move a cut up past tied values; or down before them, if no more than `least` points would be left."""
    value = work.points[axis, work.order[axis, wanted - 1]]
    stop = _end_of(work, node, axis, value)
    if stop > wanted and work.spans[node][1] - stop <= least:
        return _end_of(work, node, axis, np.nextafter(value, -np.inf))
    return stop


@kernel
def _equal_mass_values(work: Work, node: int, axis: int, parts: int, step: int) -> list[float]:
    start, end = work.spans[node]
    step = step or max(1, (end - start) // parts)
    values = [0.0 for _ in range(0)]
    previous = start
    for wanted in range(start + step, min(start + parts * step, end), step):
        stop = _boundary(work, node, axis, wanted, numba.int64(0))
        if previous < stop < end:
            values.append(work.points[axis, work.order[axis, stop - 1]])
            previous = stop
    return values


@kernel
def _cut(work: Work, node: int, axis: int, value: float) -> None:
    start, end = work.spans[node]
    stop = _end_of(work, node, axis, value)
    work.cuts.append((node, axis, value))
    work.spans.append((start, stop))
    work.spans.append((stop, end))
    if len(work.order) == 1:
        return
    goes_up, spare = work.goes_up, work.spare
    for point in work.order[axis, start:stop]:
        goes_up[point] = 0
    for point in work.order[axis, stop:end]:
        goes_up[point] = 1
    for other in range(len(work.order)):
        if other == axis:
            continue
        row = work.order[other, start:end]
        above = 0
        # Writing to both sides and advancing one avoids a branch that cannot be predicted.
        for place in range(len(row)):
            point = row[place]
            row[numba.uint64(place - above)] = point
            spare[numba.uint64(above)] = point
            above += int(goes_up[point])  # Uncompiled, the sum would take the type of the byte.
        upper = row[stop - start :]
        for place in range(above):
            upper[place] = spare[place]


@kernel
def _cut_at_each(work: Work, node: int, axis: int, values: list[float], pieces: list[int]) -> None:
    """Cut at rising `values`, middle first, and add the pieces that hold points to `pieces`."""
    pending = [(node, 0, len(values))]
    while pending:
        piece, first, last = pending.pop()
        if work.spans[piece][0] == work.spans[piece][1]:
            continue
        if first == last:
            pieces.append(piece)
            continue
        middle = (first + last) // 2
        _cut(work, piece, axis, values[middle])
        pending.append((len(work.spans) - 1, middle + 1, last))
        pending.append((len(work.spans) - 2, first, middle))


@kernel
def _trial_gain(
    work: Work, node: int, sides: np.ndarray, labels: np.ndarray, codes: np.ndarray, parts: int
) -> float:
    """The node's share of the sample times the information inside it, on an equal-mass grid."""
    start, end = work.spans[node]
    gain = (end - start) * math.log(end - start)
    for side in range(3):
        code = codes[side]
        kinds = 0
        for point in work.order[0, start:end]:
            code[point] = labels[side, point]
            kinds = max(kinds, code[point] + 1)
        for axis in range(len(sides)):
            if side == 2 or sides[axis] == side:
                kinds = _refine(work, node, axis, parts, code, kinds)
        counts = np.zeros(kinds, np.int64)
        for point in work.order[0, start:end]:
            counts[code[point]] += 1
        for count in counts:
            if count:
                gain += (1 if side == 2 else -1) * count * math.log(count)
    return gain / work.points.shape[1]


@kernel
def _refine(work: Work, node: int, axis: int, parts: int, code: np.ndarray, kinds: int) -> int:
    """Renumber `code` so that it also tells the node's slabs on `axis` apart; return how many codes."""
    first = work.spans[node][0]
    values = _equal_mass_values(work, node, axis, parts, numba.int64(0))
    values.append(np.inf)
    renamed = np.full(kinds, -1)
    used = 0
    for value in values:
        stop, first_of_slab = _end_of(work, node, axis, value), used
        for point in work.order[axis, first:stop]:
            if renamed[code[point]] < first_of_slab:
                renamed[code[point]] = used
                used += 1
            code[point] = renamed[code[point]]
        first = stop
    return used
