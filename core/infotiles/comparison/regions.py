"""Cells chosen on some rows, and counted and tested on the others."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.stats import hypergeom

from .cells import LABELS, as_cell
from .conditions import Condition
from .pooling import Names, Pooled
from .results import LEVEL, Region
from .tree import Cell, Grower, inside

MOST_CHOOSING = 50_000
MOST_REGIONS = 6
# When one cell grows the rest must shrink, which is no news. So a cell needs this share of the top weight.
LEAST_WEIGHT = 0.1


def halves(sizes: tuple[int, int], rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The pooled rows that choose cells, and those that test them."""
    p, q = (
        np.split(start + rng.permutation(size), [min(size // 2, MOST_CHOOSING)])
        for start, size in zip((0, sizes[0]), sizes, strict=True)
    )
    return np.sort(np.append(p[0], q[0])), np.sort(np.append(p[1], q[1]))


def tested_regions(
    columns: Sequence[Pooled],
    of_p: int,
    choosing: np.ndarray,
    testing: np.ndarray,
    names: Names,
    progress: Callable[[float], object],
) -> list[Region]:
    """Those that the testing rows bear out, the weightiest first."""
    if not columns:
        return []
    grower = Grower(columns, choosing, of_p)
    cells = grower.cells(progress)
    shares = [_shares(inside(cell, grower.codes), grower.in_p) for cell in cells]
    weights = np.array([(p**0.5 - q**0.5) ** 2 for p, q in shares])
    order = np.argsort(-weights, kind="stable")[:MOST_REGIONS]
    cells = [cells[at] for at in order if weights[at] > LEAST_WEIGHT * weights.max()]
    codes, in_p = np.array([column.codes[testing] for column in columns]), testing < of_p
    members = [inside(cell, codes) for cell in cells]
    # The two cells of a lone cut are one test.
    pvalues = _holm(np.array([_fisher(own, in_p) for own in members]), len(shares) - 1)
    return [
        Region(_conditions(cell, columns), *_shares(own, in_p), float(pvalue), names)
        for cell, own, pvalue in zip(cells, members, pvalues, strict=True)
        if pvalue <= LEVEL
    ]


def _shares(members: np.ndarray, in_p: np.ndarray) -> tuple[float, float]:
    return float(members[in_p].mean()), float(members[~in_p].mean())


def _fisher(members: np.ndarray, in_p: np.ndarray) -> float:
    """Fisher's exact test, as twice the smaller tail."""
    count, law = members[in_p].sum(), (len(in_p), in_p.sum(), members.sum())
    return float(np.clip(2 * min(hypergeom.cdf(count, *law), hypergeom.sf(count - 1, *law)), 1e-300, 1))


def _holm(pvalues: np.ndarray, cuts: int) -> np.ndarray:
    if cuts == 1:
        return pvalues
    order = np.argsort(pvalues)
    return np.maximum.accumulate(pvalues[order] * np.arange(len(order), 0, -1)).clip(max=1)[np.argsort(order)]


def _conditions(cell: Cell, columns: Sequence[Pooled]) -> tuple[Condition, ...]:
    return tuple(_condition(columns[at], bins) for at, bins in cell.items())


def _condition(column: Pooled, bins: np.ndarray) -> Condition:
    missing = bool(bins[-1] and column.counts(slice(None))[-1])
    if column.kind == LABELS:
        order = np.argsort(column.label_bins, kind="stable")
        labels, chosen = column.labels[order], bins[column.label_bins[order]]
        named, others = (tuple(labels[own].tolist()) for own in (chosen, ~chosen))
        excluded = others if len(others) < len(named) else None
        return Condition(column.header, None, None, named, missing, column.place, excluded)
    if not len(held := np.flatnonzero(bins[:-1])):
        return Condition(column.header, None, None, (), missing, column.place)
    low = as_cell(column.edges[held[0] - 1], column.kind) if held[0] else None
    high = as_cell(column.edges[held[-1]], column.kind) if held[-1] < len(column.edges) else None
    return Condition(column.header, low, high, None, missing, column.place)
