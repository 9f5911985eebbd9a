"""Pairs of columns that tell more together than apart."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from .._support.hosting import checkpoint
from .._support.threads import slices
from .coding import Coded, shapes_of
from .fitting import weighted_gram
from .offers import RIDGE, ROWS_AT_ONCE, Untold, evidence

# How often the best pair of noise columns passes its floor.
CHANCE = 0.01
SHORTLIST = 8
# A product must add to so many features of each of its columns.
OWN_FEATURES = 11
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
        """A rough evidence for every pair, from one matrix product for each channel."""
        ones, others = (self._leads[np.isin(self._owners, side)] for side in (left, right))
        starts = [self._counts[side].cumsum() - self._counts[side] for side in (left, right)]
        residuals, weights = untold.remainder(), untold.model.weights.astype(np.float32)
        contrasts = _contrasts(ones[starts[0]], others[starts[1]], residuals, weights)
        squares = np.zeros((len(ones), len(others)), np.float32)
        for channel in residuals:
            squares += _crossed(ones, others, channel) ** 2
        # Errors that are larger than the model expects have a say in the variance.
        squares /= _crossed(ones**2, others**2, (weights + (residuals**2).mean(axis=0)) / 2) + 1e-3
        for axis, own in enumerate(starts):
            squares = np.add.reduceat(squares, own, axis)
        freedom = np.array(len(residuals), np.float32)
        products = evidence(squares, np.outer(self._counts[left], self._counts[right]).astype("f") * freedom)
        return np.maximum(products, evidence(contrasts, freedom))

    def _tested(self, untold: Untold, first: int, second: int) -> Pair:
        """What the products add to the model and the two columns, or what one adds to the other's offer."""
        checkpoint()
        products = self.products(first, second)
        one, other = (self._columns[at].features(OWN_FEATURES) for at in (first, second))
        count = products.shape[1]
        squares, freedom = (
            each[0, -count:] for each in _squares(untold, [np.hstack([one, other, products])])
        )
        # Errors that are larger where the product is large would otherwise pass for a link.
        seen, expected = (untold.model.residuals**2).mean(axis=0), untold.model.weights
        excess = (seen @ products**2 / (expected @ products**2 + 1e-9)).clip(1) ** 0.5
        of_products = evidence((squares[:, 0] / excess).sum(), freedom.sum())
        both = np.column_stack([one[:, 0], other[:, 0]])
        squares = _squares(untold, [both, both[:, ::-1]])[0][:, :, 0]
        of_contrast = evidence(squares[0, 1] - squares[1, 0], np.array(untold.channels))
        return Pair(first, second, float(max(of_products, of_contrast)))


def _squares(untold: Untold, blocks: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    shares = np.full(len(blocks[0]), 1 / len(blocks[0]), np.float32)
    shapes = np.stack([shapes_of(block, shares) for block in blocks], axis=1)
    grams = np.array([weighted_gram(block, untold.model.weights) for block in blocks])
    return untold.squares([np.stack(blocks, axis=1)], grams, shapes)


def _contrasts(
    ones: np.ndarray, others: np.ndarray, residuals: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The χ² that two trends have together, less their own. It is large if only their difference matters."""
    centred = (side - (side @ weights)[:, np.newaxis] for side in (ones, others))
    ones, others = (side / np.sqrt(side**2 @ weights + 1e-3)[:, np.newaxis] for side in centred)
    links, left, right = _crossed(ones, others, weights), ones @ residuals.T, others @ residuals.T
    apart = (left**2).sum(axis=1)[:, np.newaxis] + (right**2).sum(axis=1)
    return (apart - 2 * links * (left @ right.T)) / (1 - links**2).clip(RIDGE) - apart


def _crossed(ones: np.ndarray, others: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total = np.zeros((len(ones), len(others)), np.float32)
    for rows in slices(len(weights), ROWS_AT_ONCE):
        checkpoint()
        total += (ones[:, rows] * weights[rows]) @ others[:, rows].T
    return total
