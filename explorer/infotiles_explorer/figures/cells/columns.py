"""Two columns of a table in the plane, whether they hold numbers, dates or labels."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.special import rel_entr

import infotiles as it

from ..table.words import is_clocked, unit_of
from .picture import CellsPicture, Tiling, layers, tiling
from .plane import MAX_POINTS_DRAWN, Plane

# Each label has a lane of width 1, and its points are spread over this much of it.
SPREAD = 0.7
MAX_NAMED_LANES = 40

Seconds = TypeVar("Seconds", pd.Series, np.ndarray)


def columns_picture(estimate: it.Estimate, x: pd.Series, y: pd.Series, by_rank: bool) -> CellsPicture:
    """`estimate` is of these two columns, without their incomplete rows."""
    complete = x.notna() & y.notna()
    columns = [_on_its_axis(column)[complete] for column in (x, y)]
    estimate = _with_cuts_on_the_axes(estimate, x, y)
    numeric = estimate.partition.axes if estimate.partition else ()
    places = []
    lanes: list[list[str]] = []
    scatter = np.random.default_rng(0)
    for column in columns:
        if column.name in numeric:
            places.append(column.to_numpy(float))
            lanes.append([])
        else:
            codes, labels = pd.factorize(column, sort=True)
            places.append(codes + SPREAD * (scatter.random(len(codes)) - 0.5))
            lanes.append([f"{label:g}" if isinstance(label, float) else str(label) for label in labels])
    points = np.column_stack(places)
    plane = Plane(points, by_rank, [len(names) for names in lanes])
    if all(lanes):
        cells = _contingency(np.rint(points).astype(int))
    else:
        cells = tiling(estimate, plane, [axis for axis, names in enumerate(lanes) if not names])
        # A pruned tree's terms are corrected for bias, and so are no sums over the labels.
        if any(lanes) and cells.lambdas is None and max(map(len, lanes)) <= MAX_NAMED_LANES:
            cells = _by_lane(cells, estimate, points, labelled=0 if lanes[0] else 1)
    named = tuple(names if len(names) <= MAX_NAMED_LANES else [] for names in lanes)
    dated = [column.dtype.kind == "M" and column.name in numeric for column in (x, y)]
    clocked = [
        column.name in numeric and is_clocked(low, high, unit_of(column, column.name))
        for column, low, high in zip((x, y), plane.low, plane.high, strict=True)
    ]
    is_thinned = len(points) > MAX_POINTS_DRAWN
    return CellsPicture([cells], None, plane, layers(plane, [points]), is_thinned, named, dated, clocked)


def _on_its_axis(column: pd.Series) -> pd.Series:
    if column.dtype.kind not in "mM":
        return column
    return _from_seconds(column, (column - column.min()).dt.total_seconds())


def _from_seconds(column: pd.Series, seconds: Seconds) -> Seconds:
    """The library cuts times in seconds since a column's first. Axes take dates in ms since 1970."""
    first = column.min()
    return (
        first.total_seconds() + seconds if column.dtype.kind == "m" else 1000 * (first.timestamp() + seconds)
    )


def _with_cuts_on_the_axes(estimate: it.Estimate, *columns: pd.Series) -> it.Estimate:
    cells = estimate.partition
    assert cells is not None
    sides = np.array([cells.construction.low, cells.construction.high])
    for column in columns:
        if column.dtype.kind in "mM" and column.name in cells.axes:
            axis = cells.axes.index(column.name)
            sides[..., axis] = _from_seconds(column, sides[..., axis])
    built = replace(cells.construction, low=sides[0], high=sides[1])
    return replace(estimate, partition=replace(cells, construction=built))


def _contingency(codes: np.ndarray) -> Tiling:
    """Labels leave nothing to cut: the cells are the pairs that occur."""
    pairs, counts = np.unique(codes, axis=0, return_counts=True)
    across, up = (np.bincount(line)[own] / len(codes) for line, own in zip(codes.T, pairs.T, strict=True))
    terms = rel_entr(counts / len(codes), across * up)
    (left, bottom), (right, top) = (pairs - 0.5).T, (pairs + 0.5).T
    born = np.zeros(len(pairs), np.int32)
    boxes = {"left": left, "right": right, "bottom": bottom, "top": top, "term": terms, "count": counts}
    return Tiling("Pairs of labels", boxes | {"born": born, "ended": born + 1}, 0, None)


def _by_lane(strips: Tiling, estimate: it.Estimate, points: np.ndarray, labelled: int) -> Tiling:
    """A strip's term is a sum over the labels. Its parts show which label gathers where."""
    assert estimate.partition is not None
    built, codes = estimate.partition.construction, np.rint(points[:, labelled]).astype(int)
    lanes = np.arange(codes.max() + 1)
    values = [np.sort(points[codes == lane, 1 - labelled]) for lane in lanes]
    low, high = (
        np.column_stack([np.searchsorted(own, side[:, 0], "right") for own in values])
        for side in (built.low, built.high)
    )
    shares = (high - low) / len(points)
    expected = np.outer(shares.sum(axis=1), np.bincount(codes) / len(points))
    boxes = {key: each.repeat(len(lanes)) for key, each in strips.boxes.items()}
    first, last = ("bottom", "top") if labelled else ("left", "right")
    boxes |= {first: np.tile(lanes - 0.5, len(low)), last: np.tile(lanes + 0.5, len(low))}
    return replace(
        strips, boxes=boxes | {"term": rel_entr(shares, expected).ravel(), "count": (high - low).ravel()}
    )
