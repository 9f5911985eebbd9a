"""The smooth effect of conditions, by least squares on more functions than prediction would want.

What a fit misses in both sides looks like dependence, whereas a needless function costs only one row.
"""

import math
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, islice

import numpy as np
from scipy.interpolate import BSpline
from scipy.special import ndtr, ndtri

from ...partitions.ranking import levels
from ..normals import less_class_means
from ..variables import Variable

# A column that reaches this many standard deviations is too lopsided to be an axis as it is.
WILD = 6.0
MAX_FUNCTIONS = 400
MAX_OWN_CURVES = 12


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
    return (places[codes] == np.arange(min(most, np.count_nonzero(sizes)))[:, None]).astype(float)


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
        if not self.axes:
            return
        free = self.rows - len(self.sizes)
        budget = int(min(free / 4, 4 * math.sqrt(free), MAX_FUNCTIONS))
        knots = int(1.6 * free ** (1 / 3))
        each = min(knots, budget // len(self.axes) - 3)
        self._add([_splines(axis, each) for axis in self.axes])
        if len(self.axes) > 1 or self.label_columns:
            self._add(self._interactions(budget, knots // 2))
            for side in sides:
                lead = ndtri(shares(side.numbers[0])) if side.dims else indicators(side.labels, 2)[0]
                self.fits.append(lead - self.less(lead[None])[0])
            # As in Tukey's test of additivity, curves in the fitted values take up a bent scale.
            if free > 100:
                self._add([_splines(_axis(fit), knots // 2) for fit in self.fits])

    @property
    def is_empty(self) -> bool:
        return len(self.sizes) == 1 and not len(self.curves)

    def less(self, values: np.ndarray) -> np.ndarray:
        """What the conditions leave of each row of `values`."""
        left = less_class_means(values, self.classes)
        return left - (left @ self.curves.T) @ self.curves

    def leverages(self) -> np.ndarray:
        """The weight of each row in its own fitted value."""
        return 1 / self.sizes[self.classes] + np.einsum("ij,ij->j", self.curves, self.curves)

    def _add(self, blocks: Sequence[np.ndarray]) -> None:
        if not blocks:
            return
        functions = np.vstack(blocks)
        functions /= np.linalg.norm(functions, axis=1, keepdims=True).clip(1e-100)
        left = self.less(functions)
        strengths, directions = np.linalg.eigh(left @ left.T)
        kept = strengths > 1e-9
        self.curves = np.vstack([self.curves, (directions[:, kept] / np.sqrt(strengths[kept])).T @ left])

    def _interactions(self, budget: int, knots: int) -> list[np.ndarray]:
        """Curves for each common class, products of axes, and bumps, for as long as the budget lasts."""
        found = []
        members = [each for column in self.label_columns for each in indicators(column, MAX_OWN_CURVES)[1:]]
        if members and (each := budget // (len(members) * len(self.axes))):
            curves = np.vstack([_splines(axis, min(2 * knots, each - 3)) for axis in self.axes])
            found += [curves * member for member in members]
            budget -= len(curves) * len(members)
        if len(self.axes) > 1 and budget > 0:
            terms = [*islice(combinations(self.axes, 2), budget)]
            if math.comb(len(self.axes) + 2, 3) <= budget:
                terms += combinations_with_replacement(self.axes, 3)
            found += [np.prod(term, axis=0)[None] for term in terms]
            if (count := budget - len(terms)) > 0:
                found.append(_bumps(np.array(self.axes), count))
        return found


def _axis(values: np.ndarray) -> np.ndarray:
    """The column's own scale if it is tame, since effects tend to be simplest there."""
    own = standardised(values)
    return own if np.abs(own).max() < WILD else standardised(ndtri(shares(values)))


def _splines(axis: np.ndarray, knots: int) -> np.ndarray:
    """Cubic B-splines, whose knots reach into the tails. With too few knots, plain powers."""
    if knots < 1:
        return axis ** np.arange(1, max(knots + 3, 1) + 1)[:, None]
    level = levels(axis)
    if level.max() < knots + 4:
        return indicators(level, knots + 4)
    reach = -ndtri(min(4 / len(axis), 0.25))
    even = np.linspace(0, 1, knots + 2)[1:-1]
    places = (even + ndtr(reach * (2 * even - 1))) / 2
    low, high = axis.min(), axis.max()
    inner = np.unique(np.quantile(axis, places))
    every = np.concatenate([[low] * 4, inner[(low < inner) & (inner < high)], [high] * 4])
    return BSpline(every, np.eye(len(every) - 4), 3)(axis).T


def _bumps(points: np.ndarray, count: int) -> np.ndarray:
    """Wide bells about rows that lie far apart."""
    lengths = np.einsum("ij,ij->j", points, points)
    squares = np.empty((count, len(lengths)))
    nearest, centre = np.full(len(lengths), np.inf), lengths.argmin()
    for own in squares:
        own[:] = lengths - 2 * points[:, centre] @ points + lengths[centre]
        centre = np.minimum(nearest, own, out=nearest).argmax()
    return np.exp(squares / (-4 * max(nearest[centre], 0.01)))
