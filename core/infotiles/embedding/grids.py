"""Random grids that all sets share, and the sets' histograms on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from .._support.checks import one_of, whole_number
from .._support.compiling import kernel
from .._support.errors import InputError, listed, warn
from .._support.threads import slices, thread_map
from .sets import Pool

BINNINGS = ("quantile", "uniform")
MAX_CUTS = 1000
MAX_PARTITIONS = 10_000
# Cuts are drawn from this many places on each axis, so that a point's cell is found by looking up.
PLACES = 4095
MAX_AXES = 3
POINTS_FOR_QUANTILES = 200_000
POINTS_AT_ONCE = 2**19


@dataclass(frozen=True, eq=False)
class RandomGrid:
    axes: np.ndarray
    cuts: np.ndarray
    """For each of `axes`, the rising numbers of the places where it is cut."""


@dataclass(frozen=True, eq=False)
class SharedGrids:
    places: np.ndarray
    """Shape (axes, PLACES): where each axis can be cut."""
    grids: Sequence[RandomGrid]

    def coded(self, pool: Pool) -> np.ndarray:
        """For each coordinate, how many places lie below it. A cell's side is (low, high]."""
        codes = np.empty(pool.points.shape, np.uint16)

        def fill(at: tuple[int, slice]) -> None:
            axis, part = at
            codes[axis, part] = self.places[axis].searchsorted(pool.points[axis, part])

        thread_map(fill, list(product(range(len(codes)), slices(pool.points.shape[1], POINTS_AT_ONCE))))
        return codes


# Pickled pipelines name the classes so.
Grid, Grids = RandomGrid, SharedGrids


def random_grids(
    pool: Pool, cuts: int | str, partitions: int, binning: str, axes: int | str, random: np.random.Generator
) -> SharedGrids:
    one_of("binning", binning, BINNINGS)
    count = whole_number("partitions", partitions, 1, MAX_PARTITIONS)
    low, high = pool.points.min(axis=1), pool.points.max(axis=1)
    varying = np.flatnonzero(low < high)
    if not len(varying):
        raise InputError("every column is constant, so no set differs from another")
    if len(varying) < len(low):
        names = [pool.columns[axis] if pool.columns else axis for axis in np.flatnonzero(low == high)]
        warn(f"column {listed(names)} is constant in all sets, and is left out")
    size = float(np.median(pool.sizes))
    if axes == "auto":
        together = len(varying) if len(varying) <= MAX_AXES else 2 + (size >= 1000)
    else:
        together = len(varying) if axes == "all" else min(whole_number("axes", axes, 1), len(varying))
    if count * together < len(varying):
        warn(f"{count} partitions of {together} axes leave some of the {len(varying)} columns unseen")
    per_axis = auto_cuts(size, together) if cuts == "auto" else whole_number("cuts", cuts, 1, MAX_CUTS)

    levels = np.arange(1, PLACES + 1) / (PLACES + 1)
    if binning == "uniform":
        places = np.outer(low, 1 - levels) + np.outer(high, levels)
    else:
        total = pool.points.shape[1]
        some = (
            slice(None) if total <= POINTS_FOR_QUANTILES else random.integers(0, total, POINTS_FOR_QUANTILES)
        )
        places = np.array(
            [(line := np.sort(axis[some]))[(levels * len(line)).astype(int)] for axis in pool.points]
        )
    # Axes are dealt from shuffled decks, so that each is cut about as often as any other.
    deck: list[int] = []
    grids = []
    for _ in range(count):
        if len(deck) < together:
            deck += [axis for axis in random.permutation(varying) if axis not in deck]
        chosen, deck = np.sort(deck[:together]), deck[together:]
        grids.append(RandomGrid(chosen, np.sort(random.integers(0, PLACES, (together, per_axis)))))
    return SharedGrids(places, grids)


def auto_cuts(points: float, dims: int) -> int:
    """Cells widen as a histogram's best bins do, with the (dims + 2)-th root of the points."""
    return max(1, round(2 * points ** (1 / (dims + 2))) - 1)


def cell_counts(codes: np.ndarray, starts: np.ndarray, grid: RandomGrid) -> csr_array:
    """A row for each set and a column for each occupied cell, in the order of their first points."""
    radix = grid.cuts.shape[1] + 1
    # Cells that are few enough to list are numbered in place, in a quarter of the memory.
    are_few = radix ** len(grid.axes) <= POINTS_AT_ONCE
    cells = np.zeros(codes.shape[1], np.int32 if are_few else np.int64)
    # So many axes fit into one integer beside the number of a cell so far.
    at_once = max(1, int(30 / math.log2(radix)))
    for first in range(0, len(grid.axes), at_once):
        for axis, cuts in zip(grid.axes[first:][:at_once], grid.cuts[first:], strict=False):
            _divide(cells, codes[axis], cuts.searchsorted(np.arange(PLACES + 1)), radix)
        if are_few:
            occupied = _renumber(cells, radix ** len(grid.axes))
        else:
            cells, distinct = pd.factorize(cells, size_hint=1024)
            occupied = len(distinct)
    return csr_array(_tallied(cells, starts, occupied), shape=(len(starts) - 1, occupied))


@kernel
def _renumber(cells: np.ndarray, possible: int) -> int:
    """From 0, in the order of their first points. It gives their count."""
    numbers, occupied = np.full(possible, -1, np.int32), 0
    for point in range(len(cells)):
        if numbers[cells[point]] < 0:
            numbers[cells[point]] = occupied
            occupied += 1
        cells[point] = numbers[cells[point]]
    return occupied


@kernel
def _divide(cells: np.ndarray, codes: np.ndarray, slab_of_code: np.ndarray, radix: int) -> None:
    for point in range(len(cells)):
        cells[point] = cells[point] * radix + slab_of_code[codes[point]]


@kernel
def _tallied(
    cells: np.ndarray, starts: np.ndarray, occupied: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The three arrays of a compressed sparse row matrix."""
    most = min(len(cells), occupied * (len(starts) - 1))
    counts, columns, ends = (
        np.zeros(most, np.int32),
        np.empty(most, np.int32),
        np.zeros(len(starts), np.int32),
    )
    entry_of, entries = np.full(occupied, -1), 0
    for row in range(len(starts) - 1):
        for cell in cells[starts[row] : starts[row + 1]]:
            if entry_of[cell] < ends[row]:
                entry_of[cell], columns[entries] = entries, cell
                entries += 1
            counts[entry_of[cell]] += 1
        ends[row + 1] = entries
    return counts[:entries], columns[:entries], ends
