"""Nearest neighbours and counts within boxes, under the maximum norm, on a tree of median cuts."""

import numba
import numpy as np

from .._support.compiling import kernel
from .._support.threads import slices, thread_map
from .growth import halved
from .ranking import sort_order

LEAST_PER_LEAF = 12
QUERIES_PER_TASK = 8192
DEEPEST = 256


class Neighbours:
    """An index of `points`, a row for each axis. Queries, likewise, are quickest in the order `order`."""

    def __init__(self, points: np.ndarray) -> None:
        tree = halved(points, LEAST_PER_LEAF)
        self.order = tree.members
        self._points = np.take(points, self.order, axis=1)
        cuts = tree.cut_of_node
        self._tree = (self._points, tree.spans, cuts, *_extents(self._points, tree.spans, cuts))

    def distances(self, queries: np.ndarray, ranks: np.ndarray, farthest: float) -> np.ndarray:
        """Shape (queries, ranks): how far the nearest points of those ranks are, at most `farthest`.

        Ranks rise from 0, which is the query itself if it is among the points.
        """
        found = np.empty((queries.shape[1], len(ranks)))
        rows = np.ascontiguousarray(queries.T)
        thread_map(
            lambda part: _nearest(*self._tree, rows[part], ranks, farthest, found[part]),
            slices(len(rows), QUERIES_PER_TASK),
        )
        return found


def counts_within(points: np.ndarray, queries: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """How many `points` are closer to each query than each of its `radii`, of shape (queries, radii)."""
    found = np.empty(radii.shape, np.int32)
    rows, parts = np.ascontiguousarray(queries.T), slices(len(radii), QUERIES_PER_TASK)
    if len(points) == 1:
        line = points[0, sort_order(points[0])]
        step = max(line[-1] - line[0], 1.0) / len(line)
        guide = _guide(line, step)
        thread_map(
            lambda part: _count_on_line(line, guide, step, rows[part], radii[part], found[part]), parts
        )
    else:
        tree = Neighbours(points)._tree
        thread_map(lambda part: _count_in_tree(*tree, rows[part], radii[part], found[part]), parts)
    return found


@kernel
def _extents(points: np.ndarray, spans: np.ndarray, cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners of the smallest box around each node's points."""
    low, high = np.full((len(spans), len(points)), np.inf), np.full((len(spans), len(points)), -np.inf)
    for node in range(len(spans) - 1, -1, -1):
        child = 2 * cuts[node] + 1
        for axis in range(len(points)):
            if child > 0:
                low[node, axis] = min(low[child, axis], low[child + 1, axis])
                high[node, axis] = max(high[child, axis], high[child + 1, axis])
            else:
                for point in range(spans[node, 0], spans[node, 1]):
                    low[node, axis] = min(low[node, axis], points[axis, point])
                    high[node, axis] = max(high[node, axis], points[axis, point])
    return low, high


@numba.njit(inline="always")
def _gap(low: np.ndarray, high: np.ndarray, node: int, queries: np.ndarray, query: int) -> float:
    gap = 0.0
    for axis in range(low.shape[1]):
        gap = max(gap, max(low[node, axis] - queries[query, axis], queries[query, axis] - high[node, axis]))
    return gap


@numba.njit(inline="always")
def _distance(points: np.ndarray, point: int, queries: np.ndarray, query: int) -> float:
    distance = 0.0
    for axis in range(len(points)):
        distance = max(distance, abs(points[axis, numba.uint64(point)] - queries[query, axis]))
    return distance


@kernel(fastmath=True)
def _nearest(
    points: np.ndarray,
    spans: np.ndarray,
    cuts: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    queries: np.ndarray,
    ranks: np.ndarray,
    farthest: float,
    out: np.ndarray,
) -> None:
    last = ranks[-1]
    best, merged = np.empty(last + 1), np.empty(last + 1)
    pending, gaps = np.empty(DEEPEST, np.int64), np.empty(DEEPEST)
    for query in range(len(queries)):
        for place in range(last + 1):
            best[place] = farthest
        pending[0], gaps[0], waiting = 0, 0.0, 1
        while waiting:
            waiting -= 1
            node = pending[waiting]
            if gaps[waiting] >= best[last]:
                continue
            while cuts[node] >= 0:
                child = 2 * cuts[node] + 1
                below, above = (
                    _gap(low, high, child, queries, query),
                    _gap(low, high, child + 1, queries, query),
                )
                node = child + (above < below)
                pending[waiting], gaps[waiting] = child + (above >= below), max(below, above)
                waiting += 1
            for point in range(spans[node, 0], spans[node, 1]):
                distance = _distance(points, point, queries, query)
                if distance < best[last]:
                    # An insertion with no branch to mispredict.
                    for place in range(last):
                        merged[place] = min(best[place + 1], max(best[place], distance))
                    best[0] = min(best[0], distance)
                    for place in range(last):
                        best[place + 1] = merged[place]
        for column in range(len(ranks)):
            out[query, column] = best[ranks[column]]


@kernel(fastmath=True)
def _count_in_tree(
    points: np.ndarray,
    spans: np.ndarray,
    cuts: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    queries: np.ndarray,
    radii: np.ndarray,
    out: np.ndarray,
) -> None:
    pending = np.empty(DEEPEST, np.int64)
    for query in range(len(queries)):
        for column in range(radii.shape[1]):
            radius, count = radii[query, column], 0
            pending[0], waiting = 0, 1
            while waiting:
                waiting -= 1
                node = pending[waiting]
                if _gap(low, high, node, queries, query) >= radius:
                    continue
                # With the corners swapped, the gap is the distance to the farthest corner.
                if _gap(high, low, node, queries, query) < radius:
                    count += spans[node, 1] - spans[node, 0]
                elif cuts[node] >= 0:
                    pending[waiting], pending[waiting + 1] = 2 * cuts[node] + 1, 2 * cuts[node] + 2
                    waiting += 2
                else:
                    for point in range(spans[node, 0], spans[node, 1]):
                        count += _distance(points, point, queries, query) < radius
            out[query, column] = count


@kernel
def _guide(line: np.ndarray, step: float) -> np.ndarray:
    """Where each stretch of width `step` begins in the sorted `line`, so that a search starts close."""
    guide = np.zeros(len(line) + 2, np.int32)
    for value in line:
        guide[min(int((value - line[0]) / step), len(line)) + 1] += 1
    for stretch in range(1, len(guide)):
        guide[stretch] += guide[stretch - 1]
    return guide


@numba.njit(inline="always")
def _count_below(line: np.ndarray, guide: np.ndarray, step: float, value: float) -> int:
    stretch = int(min(max((value - line[0]) / step, 0.0), len(line)))
    first, size = guide[stretch], guide[stretch + 1] - guide[stretch]
    while size > 0:
        half = size >> 1
        first += (size - half) * (line[numba.uint64(first + half)] < value)
        size = half
    return first


@kernel
def _count_on_line(
    line: np.ndarray, guide: np.ndarray, step: float, queries: np.ndarray, radii: np.ndarray, out: np.ndarray
) -> None:
    """The coordinates and radii are whole numbers, so that the sums here are exact."""
    for query in range(len(queries)):
        centre = queries[query, 0]
        for column in range(radii.shape[1]):
            radius = radii[query, column]
            inside = _count_below(line, guide, step, centre + radius) - _count_below(
                line, guide, step, centre - radius + 1
            )
            out[query, column] = max(inside, 0)
