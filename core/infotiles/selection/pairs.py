"""Pairs of columns that tell more together than apart."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from .._support.threads import slices
from .coding import Coded, shapes_of
from .offers import ROWS_AT_ONCE, Untold, evidence

# How often the best pair of noise columns passes its floor.
CHANCE = 0.01
SHORTLIST = 8
# Each column is tried with all others if that takes no more multiplications than this.
MAX_PRODUCTS = 4e9
LEAST_TRIED = 256
MAX_PAIRS = 4_000_000


class Pair(NamedTuple):
    first: int
    second: int
    evidence: float


def pair_floor(count: int) -> float:
    """The evidence that the best of so many pairs seldom has by chance, by Bonferroni's bound."""
    return float(ndtri(CHANCE / max(count, 1)) ** 2)


class Pairs:
    def __init__(self, columns: Sequence[Coded], channels: int) -> None:
        self._columns, self._counts = columns, np.array([own.leads for own in columns])
        self._owners = np.repeat(np.arange(len(columns)), self._counts)
        # Clipped, so that no one row makes a product large.
        self._leads = np.vstack([own.features(own.leads).T for own in columns]).clip(-3, 3)
        self._leads -= self._leads.mean(axis=1, keepdims=True)
        affordable = max(LEAST_TRIED, MAX_PRODUCTS / (self._leads.size * channels))
        self.reach = int(min(affordable, MAX_PAIRS / len(self._leads)))
        """How many columns can be tried with all others."""

    def products(self, first: int, second: int) -> np.ndarray:
        left, right = (self._leads[self._owners == at] for at in (first, second))
        return (left[:, np.newaxis] * right).reshape(-1, left.shape[1]).T

    def best(
        self, untold: Untold, left: np.ndarray, right: np.ndarray, barred: Collection[tuple[int, int]]
    ) -> list[Pair]:
        """The strongest pairs of a column of `left`, and one of `right`. Both are in rising order."""
        strengths = self._screen(untold, left, right)
        strengths[np.isin(right, left) & (right <= left[:, np.newaxis])] = 0
        for first, second in barred:
            strengths[np.ix_(np.isin(left, (first, second)), np.isin(right, (first, second)))] = 0
        count = min(SHORTLIST, strengths.size)
        top = np.argpartition(strengths.ravel(), -count)[-count:]
        places = zip(*np.unravel_index(top[strengths.flat[top] > 0], strengths.shape), strict=True)
        found = [self._tested(untold, int(left[row]), int(right[column])) for row, column in places]
        return sorted(found, key=lambda pair: -pair.evidence)

    def _screen(self, untold: Untold, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """A rough evidence for every product, from one matrix product for each channel."""
        of_left, of_right = (np.flatnonzero(np.isin(self._owners, side)) for side in (left, right))
        residuals, weights = untold.remainder(), untold.model.weights.astype(np.float32)
        # Where the errors are larger than the model expects, they set the variance.
        probes = np.vstack([residuals, weights, (residuals**2).mean(axis=0)])
        squares = np.zeros((len(of_left), len(of_right)), np.float32)
        ones, others = self._leads[of_left], self._leads[of_right]
        for probe in residuals:
            squares += _crossed(ones, others, probe) ** 2
        ones, others = ones**2, others**2
        squares /= _crossed(ones, others, probes[-2:].mean(axis=0)) + 1e-3
        for axis, side in enumerate((left, right)):
            squares = np.add.reduceat(squares, self._counts[side].cumsum() - self._counts[side], axis)
        return evidence(
            squares, np.outer(self._counts[left], self._counts[right]) * np.float32(len(residuals))
        )

    def _tested(self, untold: Untold, first: int, second: int) -> Pair:
        """What the products add to the model and to the two columns themselves."""
        products = self.products(first, second)
        own = [self._columns[at].features(8) for at in (first, second)]
        block, count = np.hstack([*own, products])[:, np.newaxis], products.shape[1]
        shapes = shapes_of(block[:, 0], np.full(len(block), 1 / len(block), np.float32))
        squares, freedom = untold.squares([block], shapes[:, np.newaxis])
        # Errors that are larger where the product is large would otherwise pass for a link.
        seen, expected = (untold.model.residuals**2).mean(axis=0), untold.model.weights
        excess = (seen @ products**2 / (expected @ products**2 + 1e-9)).clip(1) ** 0.5
        return Pair(
            first, second, float(evidence((squares[0, -count:, 0] / excess).sum(), freedom[0, -count:].sum()))
        )


def _crossed(ones: np.ndarray, others: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total = np.zeros((len(ones), len(others)), np.float32)
    for rows in slices(len(weights), ROWS_AT_ONCE):
        total += (ones[:, rows] * weights[rows]) @ others[:, rows].T
    return total
