"""Which pairs to name. A change in one column moves its correlations too, but is no change of relation."""

from collections.abc import Sequence

import numpy as np

from .pooling import Pooled
from .relations import Relations, Score, score_table
from .results import LEVEL
from .shuffling import ROUNDING

CHECKED = 100
NAMED = 10
FEWEST_ROWS = 10
# In Fisher's z. Ties and bins move a correlation by up to about this much when its columns change.
LEAST_CHANGE = 0.1
ROUNDS = 30


def named_pairs(
    columns: Sequence[Pooled], scores: list[Score], found: Relations, of_p: int, changed: np.ndarray
) -> list[tuple[int, int, float]]:
    """The pairs of columns whose relation changed, with p-values corrected for the number of all pairs."""

    def pvalue(z: float) -> float:
        return (1 + np.count_nonzero(found.largest[1:] >= z - ROUNDING)) / len(found.largest)

    best: dict[tuple[int, int], float] = {}
    for place in np.argsort(-found.observed, axis=None)[:CHECKED]:
        i, j = divmod(int(place), len(scores))
        z, (x, y) = found.observed[i, j], sorted([scores[i], scores[j]], key=lambda score: score.column)
        if not z or pvalue(z) > LEVEL:
            break
        pair = x.column, y.column
        if (changed[x.column] or changed[y.column]) and z > best.get(pair, 0):
            counts = _joint_counts(columns[x.column], columns[y.column], of_p)
            # Where a number is missing there is no relation to measure, unless that is what is scored.
            counts[:, -1] *= x.shape >= 0
            counts[:, :, -1] *= y.shape >= 0
            z = min(z, _of_ranks(counts, x.shape, y.shape))
            z = z and min(z, _of_odds(counts, np.outer(x.table, y.table)))
        best[pair] = max(best.get(pair, 0), z)
    ranked = sorted(best, key=best.__getitem__, reverse=True)[:NAMED]
    return [(*pair, pvalue(best[pair])) for pair in ranked if pvalue(best[pair]) <= LEVEL]


def _joint_counts(x: Pooled, y: Pooled, of_p: int) -> np.ndarray:
    """(table, bin of x, bin of y)"""
    shape = x.bins + 1, y.bins + 1
    places = np.split(x.codes.astype(np.int64) * shape[1] + y.codes, [of_p])
    return np.array([np.bincount(own, minlength=shape[0] * shape[1]).reshape(shape) for own in places], float)


def _of_ranks(counts: np.ndarray, x_shape: int, y_shape: int) -> float:
    """The z of the change in correlation with each table ranked by itself, which no new scale can move."""
    correlations, variance = [], 0.0
    for own in counts:
        if (rows := own.sum()) < FEWEST_ROWS:
            return 0.0
        x, y = score_table(x_shape, own.sum(axis=1))[:, np.newaxis], score_table(y_shape, own.sum(axis=0))
        if min(np.sum(own * x**2), np.sum(own * y**2)) < rows / 2:
            return 0.0
        correlations.append(r := np.sum(own * x * y) / rows)
        variance += np.sum(own * (x * y - r * (x**2 + y**2) / 2) ** 2) / rows**2
    if np.ptp(np.arctanh(np.clip(correlations, -0.9999, 0.9999))) < LEAST_CHANGE:
        return 0.0
    return float(np.ptp(correlations) / max(variance, 1e-12) ** 0.5)


def _of_odds(counts: np.ndarray, product: np.ndarray) -> float:
    """The z of `product` in telling the tables apart beyond each column's bins, which no new mix can move.

    It is Rao's score test in a logistic model, fitted by Deming and Stephan's proportional fitting.
    """
    totals, fitted = counts.sum(axis=0), np.ones_like(counts)
    for _ in range(ROUNDS):
        for axis in (1, 2, 0):
            fitted *= counts.sum(axis, keepdims=True) / fitted.sum(axis, keepdims=True).clip(1e-12)
    weights, rest = fitted[0] * fitted[1] / totals.clip(1), product.astype(float)
    for _ in range(ROUNDS):
        for axis in (0, 1):
            rest -= (weights * rest).sum(axis, keepdims=True) / weights.sum(axis, keepdims=True).clip(1e-12)
    # The floor keeps a model that already parts the tables from dividing nothing by nothing.
    return float(abs(np.sum(rest * (counts[0] - fitted[0]))) / np.sqrt(np.sum(weights * rest**2) + 1e-3))
