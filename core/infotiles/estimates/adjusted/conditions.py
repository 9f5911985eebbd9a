"""The smooth effect of conditions, by least squares on more functions than prediction would want.

What a fit misses in both sides looks like dependence, whereas a needless function costs only one row.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice

import numpy as np
from scipy.interpolate import BSpline
from scipy.special import ndtr, ndtri

from ..._support.hosting import checkpoint
from ...partitions.ranking import levels
from ..normals import less_class_means
from ..variables import Variable

# A column that reaches this many standard deviations, or has this skewness, is put on another scale.
WILD = 6.0
LOPSIDED = 1.5
MAX_FUNCTIONS = 400
MAX_ENTRIES = 12_000_000
MAX_OWN_CURVES = 12
MAX_REFINED = 3


def shares(values: np.ndarray) -> np.ndarray:
    """Ranks between 0 and 1. Tied values share their middle rank."""
    level = levels(values)
    sizes = np.bincount(level)
    return ((sizes.cumsum() - sizes / 2) / len(values))[level]


def standardised(values: np.ndarray) -> np.ndarray:
    centred = values - np.median(values)
    centred /= np.abs(centred).max() or 1.0
    return (centred - centred.mean()) / (centred.std() or 1.0)


def indicators(codes: np.ndarray, most: int) -> np.ndarray:
    """A row for each class, the commonest first. Classes beyond `most` share rows."""
    sizes = np.bincount(codes)
    places = np.argsort(np.argsort(-sizes, kind="stable")) % most
    return (places[codes] == np.arange(min(most, int(np.count_nonzero(sizes))))[:, None]).astype(float)


class Conditions:
    """A mean for each combination of labels, and curves in the numbers. Arrays have a column for each row."""

    def __init__(self, given: Variable, sides: Sequence[Variable]) -> None:
        self.rows = given.rows
        self.classes = levels(given.labels)
        self.sizes = np.bincount(self.classes)
        self.axes = [_axis(column) for column in given.numbers if column.min() < column.max()]
        self.label_columns = [column for column in given.label_columns if column.min() < column.max()]
        self.curves = np.empty((0, self.rows))
        """Orthonormal, with a mean of 0 in each class."""
        self.fits: list[np.ndarray] = []
        """What several conditions together predict of each side."""
        if not self.axes or (free := self.rows - len(self.sizes)) < 4:
            return
        room = max(MAX_ENTRIES // self.rows, 30)
        budget = int(min(free / 4, 4 * math.sqrt(free), MAX_FUNCTIONS, room))
        knots = min(int(1.6 * free ** (1 / 3)), room)
        each = min(knots, budget // len(self.axes) - 3)
        leads = np.array([_lead(side) for side in sides])
        self._add([_splines(axis, each) for axis in self.axes])
        if len(self.axes) > 1 or self.label_columns:
            self._add(self._interactions(budget, knots // 2))
        for times in (2, 4):
            axes = self.axes[:MAX_REFINED]
            if len(axes) * times * knots > min(0.4 * free, room):
                break
            finer = self._beyond([_splines(axis, times * knots) for axis in axes])
            if len(self.curves) + len(finer) > 0.6 * free or not self._improves(finer, leads):
                break
            self.curves = np.vstack([self.curves, finer])
        if len(self.axes) > 1 or self.label_columns:
            self.fits = list(leads - self.less(leads))
            # As in Tukey's test of additivity, curves in the fitted values take up a bent scale.
            if free > 100:
                self._add([_splines(_axis(fit), knots // 2) for fit in self.fits if np.ptp(fit) > 1e-6])

    @property
    def is_empty(self) -> bool:
        return len(self.sizes) == 1 and not len(self.curves)

    def less(self, values: np.ndarray) -> np.ndarray:
        """What the conditions leave of each row of `values`."""
        is_one = len(self.sizes) == 1
        left = (
            values - values.mean(axis=1, keepdims=True) if is_one else less_class_means(values, self.classes)
        )
        return left - (left @ self.curves.T) @ self.curves

    def leverages(self) -> np.ndarray:
        """The weight of each row in its own fitted value."""
        return 1 / self.sizes[self.classes] + np.einsum("ij,ij->j", self.curves, self.curves)

    def spreads(self, residuals: np.ndarray) -> np.ndarray:
        """The rough size of the residuals under each row's conditions, up to a factor."""
        if not self.axes or self.rows < 30 * len(self.axes):
            return np.ones(self.rows)
        axes = np.array(self.axes)
        terms = np.vstack([np.ones(self.rows), axes, np.abs(axes)])
        logs = np.log(np.abs(residuals) + 0.1 * np.abs(residuals).mean())
        return np.exp(np.linalg.lstsq(terms @ terms.T, terms @ logs)[0] @ terms)

    def _add(self, blocks: Sequence[np.ndarray]) -> None:
        if blocks:
            self.curves = np.vstack([self.curves, self._beyond(blocks)])

    def _beyond(self, blocks: Sequence[np.ndarray]) -> np.ndarray:
        """Orthonormal functions for what the blocks add to the curves so far."""
        checkpoint()
        functions = np.vstack(blocks)
        functions /= np.linalg.norm(functions, axis=1, keepdims=True).clip(1e-100)
        left = self.less(functions)
        strengths, directions = np.linalg.eigh(left @ left.T)
        kept = strengths > 1e-8
        return (directions[:, kept] / np.sqrt(strengths[kept])).T @ left

    def _improves(self, functions: np.ndarray, leads: np.ndarray) -> bool:
        """Whether the functions explain more of either side than noise would."""
        left = self.less(leads)
        noise = np.sum(left**2, axis=1) / (self.rows - len(self.sizes) - len(self.curves))
        gains = np.sum((left @ functions.T) ** 2, axis=1)
        return bool((gains > noise * (len(functions) + 2 * math.sqrt(2 * len(functions)))).any())

    def _interactions(self, budget: int, knots: int) -> list[np.ndarray]:
        """Curves for each common class, products of axes, and bumps, for as long as the budget lasts."""
        found = []
        members = [each for column in self.label_columns for each in indicators(column, MAX_OWN_CURVES)[1:]]
        if members and (each := budget // (len(members) * len(self.axes))):
            curves = np.vstack([_splines(axis, min(2 * knots, each - 3)) for axis in self.axes])
            found += [curves * member for member in members]
            budget -= len(curves) * len(members)
        if len(self.axes) > 1 and budget > 0:
            terms: list[tuple[np.ndarray, ...]] = [*islice(combinations(self.axes, 2), budget)]
            if math.comb(len(self.axes) + 2, 3) <= budget:
                terms += combinations_with_replacement(self.axes, 3)
            found += [np.prod(term, axis=0)[None] for term in terms]
            if (count := budget - len(terms)) > 0:
                found.append(_bumps(np.array(self.axes), count))
        return found


def _lead(side: Variable) -> np.ndarray:
    """One column that stands for the side."""
    return _axis(side.numbers[0]) if side.dims and np.ptp(side.numbers[0]) else indicators(side.labels, 2)[0]


def _axis(values: np.ndarray) -> np.ndarray:
    """The first scale on which the column is tame. Ranks come last: they make smooth effects rough."""

    def scales() -> Iterator[np.ndarray]:
        yield values
        if values.min() > 0:
            yield np.log(values)
        centred = values - np.median(values)
        yield np.arcsinh(centred / np.median(np.abs(centred[centred != 0])))

    for own in map(standardised, scales()):
        if np.abs(own).max() < WILD and abs(np.mean(own * own * own)) < LOPSIDED:
            return own
    return standardised(ndtri(shares(values)))


def _splines(axis: np.ndarray, knots: int) -> np.ndarray:
    """Cubic B-splines, whose knots reach into the tails. With too few knots, plain powers."""
    if knots < 1:
        return axis ** np.arange(1, max(knots + 3, 1) + 1)[:, None]
    level = levels(axis)
    if level.max() < knots + 4:
        return indicators(level, knots + 4)
    reach = -ndtri(2 / len(axis))
    even = np.linspace(0, 1, knots + 2)[1:-1]
    places = (even + ndtr(reach * (2 * even - 1))) / 2
    low, high = axis.min(), axis.max()
    inner = np.unique(np.quantile(axis, places))
    every = np.concatenate([[low] * 4, inner[(low < inner) & (inner < high)], [high] * 4])
    return BSpline.design_matrix(axis, every, 3, extrapolate=True).T.toarray(order="C")


def _bumps(points: np.ndarray, count: int) -> np.ndarray:
    """Wide bells about rows that lie far apart."""
    lengths = np.einsum("ij,ij->j", points, points)
    squares = np.empty((count, len(lengths)))
    nearest, centre = np.full(len(lengths), np.inf), lengths.argmin()
    for own in squares:
        own[:] = lengths - 2 * points[:, centre] @ points + lengths[centre]
        centre = np.minimum(nearest, own, out=nearest).argmax()
    return np.exp(squares / (-4 * max(nearest[centre], 0.01)))
