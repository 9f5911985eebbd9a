"""What the cells' figure draws, prepared away from the page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import infotiles as it

from ..style import method_name
from .plane import MAX_POINTS_DRAWN, Plane

BOX_COLUMNS = ("left", "right", "bottom", "top", "term", "count")
# The histograms stand in a margin of the plot: their foot and their top, as shares of the plane's side.
FOOT, MARGIN = 0.012, 0.11


@dataclass(frozen=True, eq=False)
class Tiling:
    """Every box of one method's construction, placed in the plane."""

    title: str
    boxes: dict[str, np.ndarray]
    step: int
    """That of the cells which the method chose."""
    lambdas: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Layer:
    """One sample's points, and the outlines of its two histograms."""

    dots: dict[str, np.ndarray]
    margins: dict[str, list[np.ndarray]]


@dataclass(frozen=True, eq=False)
class CellsPicture:
    """All that is slow to prepare, so that a thread can do it."""

    tilings: Sequence[Tiling]
    truth: float | None
    plane: Plane
    layers: Sequence[Layer]
    is_thinned: bool
    """Whether some points are left undrawn, for being too many."""
    lanes: Sequence[Sequence[str]] = ((), ())
    """For each axis, the labels drawn at 0, 1, 2, ..."""
    dated: Sequence[bool] = (False, False)
    """For each axis, whether it holds milliseconds since 1970."""
    clocked: Sequence[bool] = (False, False)
    """For each axis, whether it holds seconds that are written as on a clock."""


def tiling(estimate: it.Estimate, plane: Plane, axes: Sequence[int] = (0, 1)) -> Tiling:
    """`axes` are those of the plane that the cells cut; they span any other."""
    partition = estimate.partition
    assert partition is not None
    built = partition.construction
    low, high = np.full((len(built.low), 2), -np.inf), np.full((len(built.low), 2), np.inf)
    low[:, axes], high[:, axes] = built.low, built.high
    (left, bottom), (right, top) = plane.corners(low).T, plane.corners(high).T
    boxes = dict(zip(BOX_COLUMNS, (left, right, bottom, top, built.terms, built.counts), strict=True))
    boxes |= {"born": built.born.astype(np.int32), "ended": built.ended.astype(np.int32)}
    return Tiling(method_name(estimate.method), boxes, partition.step, built.lambdas)


def layers(plane: Plane, samples: Sequence[np.ndarray]) -> list[Layer]:
    """The samples' histograms along an axis share one scale."""
    outlines: list[list[np.ndarray]] = [[] for _ in samples]
    for axis, across in ((0, 1), (1, 0)):
        histograms = [plane.histogram(sample, axis) for sample in samples]
        tallest = max(shares.max() for _, shares in histograms) or 1
        for own, (edges, shares) in zip(outlines, histograms, strict=True):
            heights = FOOT + (MARGIN - 2 * FOOT) * np.pad(np.repeat(shares / tallest, 2), 1)
            outline = np.repeat(edges, 2), plane.high[across] + (plane.high - plane.low)[across] * heights
            own.append(np.array(outline[:: -1 if axis else 1]))
    return [
        Layer(
            dict(zip("xy", plane.dots(sample).T, strict=True)),
            {"xs": [outline[0] for outline in own], "ys": [outline[1] for outline in own]},
        )
        for sample, own in zip(samples, outlines, strict=True)
    ]


def cells_picture(
    estimates: Sequence[it.Estimate], samples: Sequence[np.ndarray], truth: float | None, by_rank: bool
) -> CellsPicture:
    """`samples` holds the points, or those of P and of Q; ranks are counted among the last."""
    plane = Plane(samples[-1] if by_rank else np.concatenate(samples), by_rank)
    tilings = [tiling(estimate, plane) for estimate in estimates]
    is_thinned = max(map(len, samples)) > MAX_POINTS_DRAWN
    return CellsPicture(tilings, truth, plane, layers(plane, samples), is_thinned)
