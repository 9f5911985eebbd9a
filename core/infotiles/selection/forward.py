"""Forward selection by conditional information."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .kernels import class_moments, clipped_scores, weighted_rows

# The ridge is this over the number of rows: the fewer there are, the less a small residual is believed.
RIDGE_ROWS = 100
RIDGES = (0.02, 3.0)
# Columns that correlate beyond this are copies.
COPY = 0.9995


class Selection(NamedTuple):
    columns: np.ndarray
    """In the order in which they were chosen."""
    gains: np.ndarray
    """What each added, in nats, as the ridge lets it be seen. They rank columns, and are no estimates."""


class _Remainders:
    """What is left of each column once the chosen ones have predicted it within the classes."""

    def __init__(self, centres: np.ndarray, priors: np.ndarray, most: int, ridge: float) -> None:
        self._priors, self._original, self._ridge = priors, centres, np.float32(ridge)
        self._centres = centres.copy()
        """Shape (classes, columns): each class's mean."""
        self._variances = (1 - priors @ centres**2).clip(0) + self._ridge
        self._factor = np.empty((most, centres.shape[1]), np.float32)
        """The rows of a Cholesky factor of the covariance within classes."""
        self._size = 0
        self._distances = np.zeros((len(priors), len(priors)))
        """Mahalanobis's, squared, between the classes on the chosen columns."""

    def gains(self) -> np.ndarray:
        """½ ln(1 + variance between classes / variance within), where a pair of classes counts as far as it
        is still confused. For the first column that is Wilks's lambda."""
        priors, apart = self._priors, ~np.eye(len(self._priors), dtype=bool)
        overlaps = np.exp(-np.minimum(self._distances / 4, 500)) * priors
        pairs = priors[:, np.newaxis] * overlaps / overlaps.sum(axis=1, keepdims=True) * apart
        pairs = (pairs + pairs.T) / (2 * pairs.sum() or 1)
        pairs *= (1 - priors @ priors) / (1 + np.vdot(pairs, self._distances) / 4)
        laplacian = (np.diag(pairs.sum(axis=1)) - pairs).astype(np.float32)
        between = np.einsum("ij,ij->j", self._centres, laplacian @ self._centres).clip(0)
        return np.log1p(between / self._variances) / 2

    def condition_on(self, column: int, correlations: np.ndarray) -> None:
        known, spread = self._factor[: self._size], np.sqrt(self._variances[column])
        within = correlations - weighted_rows(self._original, self._priors * self._original[:, column])
        self._factor[self._size] = new = (within - weighted_rows(known, known[:, column].copy())) / spread
        self._size += 1
        places = self._centres[:, column] / spread
        self._distances += (places[:, np.newaxis] - places) ** 2
        self._centres -= places[:, np.newaxis] * new
        self._variances = np.maximum(self._variances - new * new, self._ridge)


def forward_selection(
    table: np.ndarray,
    classes: np.ndarray,
    most: int,
    *,
    rows: np.ndarray | None = None,
    weights: np.ndarray | None = None,
    ridge: float | None = None,
    shortlist: int | None = None,
    first: Sequence[int] = (),
    copy: float = COPY,
) -> Selection:
    """Choose up to `most` columns, each for its information about the class given those before it.

    Each class is taken to be normal, with one covariance for all. Constant columns and copies are never
    chosen. `classes` has a code for each row of `table`, of which only `rows`
    are looked at. `weights` multiply the gains, to favour some columns; 0 bars one. With
    `shortlist`, only that many columns stay on offer: those that tell most by themselves. Without it,
    the columns in `first` are taken before any other, whatever they add. A column that correlates beyond
    `copy` with a chosen one is a copy.
    """
    rows = np.arange(len(table)) if rows is None else rows.astype(np.int64, copy=False)
    _, classes, counts = np.unique(classes[rows], return_inverse=True, return_counts=True)
    ridge = float(np.clip(RIDGE_ROWS / len(rows), *RIDGES)) if ridge is None else ridge
    scores = clipped_scores(table, rows)
    sums, squares = class_moments(scores, classes, len(counts))
    means = sums.sum(axis=0, dtype=float) / len(rows)
    spreads = np.sqrt(np.maximum(squares / len(rows) - means**2, 0))
    weights = np.ones(len(means), np.float32) if weights is None else weights
    is_open = (spreads > 0) & (weights > 0)
    inverses = np.divide(1, spreads, out=np.zeros(len(spreads), np.float32), where=is_open)
    centres = (sums / counts[:, np.newaxis].astype(np.float32) - means.astype(np.float32)) * inverses
    priors, offered = (counts / len(rows)).astype(np.float32), np.arange(len(means))
    # Luck cannot make a column part the classes cleanly, so such a column needs little handicap.
    weights = weights ** (2 * (1 - priors @ centres**2)).clip(0.01, 1)
    if shortlist is not None and shortlist < len(offered):
        alone = _Remainders(centres, priors, 0, ridge).gains() * weights
        offered = np.sort(alone.argpartition(-shortlist)[-shortlist:])
        scores, centres = scores.take(offered, axis=1), centres.take(offered, axis=1)
        means, inverses, weights, is_open = (each[offered] for each in (means, inverses, weights, is_open))
    remainders = _Remainders(centres, priors, most, ridge)

    columns: list[int] = []
    gains = []
    while len(columns) < most and is_open.any():
        offers = remainders.gains()
        best = int(np.where(is_open, offers * weights, -np.inf).argmax())
        best = first[len(columns)] if len(columns) < len(first) else best
        columns.append(best)
        gains.append(offers[best])
        chosen = (scores[:, best] - means[best]) * (inverses[best] / len(rows))
        correlations = weighted_rows(scores, chosen.astype(np.float32)) * inverses
        remainders.condition_on(best, correlations)
        is_open &= np.abs(correlations) < copy
        is_open[best] = False
    return Selection(offered[columns], np.array(gains, float))
