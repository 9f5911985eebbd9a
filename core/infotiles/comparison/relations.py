"""Changes in how two columns relate, from the cross-products of all columns' scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from .._support.threads import slices
from .cells import LABELS
from .margins import normal_scores
from .pooling import Pooled
from .shuffling import Shuffles

# Every column has one score. Others are added while there are fewer than this many, as pairs cost its square.
MOST_SCORES = 170
LABELS_SCORED = 6
RAREST = 0.03
# The pairs of later scores are many, and seldom show a change that the first scores miss.
LATER_WEIGHT = 0.93
# About the z that the best pair must reach.
CRITICAL = 4.0
RIDGE = 0.02
TILE = 64
VALUES_AT_ONCE = 2**21

TREND, SIZE = -1, -2


@dataclass(frozen=True, eq=False)
class Score:
    """A number for each bin of a column: its normal score, that score's size, or 1 for one bin alone."""

    column: int
    shape: int
    """`TREND`, `SIZE`, or the bin."""
    turn: int
    table: np.ndarray


def scores_of(columns: Sequence[Pooled]) -> list[Score]:
    found = []
    for at, column in enumerate(columns):
        counts = column.counts(slice(None))
        common = np.flatnonzero(np.minimum(counts, counts.sum() - counts) >= RAREST * counts.sum()).tolist()
        if column.kind == LABELS:
            common.sort(key=lambda code: -counts[code])
            shapes = common[: 1 if len(common) == 2 else LABELS_SCORED]
        else:
            present = counts[:-1]
            varies = present.sum() - present.max() >= RAREST * counts.sum()
            has_middle = np.count_nonzero(present) > 2 and present.max() < present.sum() / 2
            shapes = (
                [TREND] * int(varies)
                + [SIZE] * int(varies and has_middle)
                + [column.bins] * (column.bins in common)
            )
        found += [Score(at, shape, turn, score_table(shape, counts)) for turn, shape in enumerate(shapes)]
    found.sort(key=lambda score: score.turn)
    return found[: max(MOST_SCORES, sum(score.turn == 0 for score in found))]


def score_table(shape: int, counts: np.ndarray) -> np.ndarray:
    """With mean 0 and variance 1 over the rows. A missing number gets the mean."""
    if shape >= 0:
        table = (np.arange(len(counts)) == shape) - counts[shape] / counts.sum()
    else:
        table = normal_scores(counts[:-1])
        table = table if shape == TREND else np.abs(table)
        table = np.append(table - table @ counts[:-1] / max(counts[:-1].sum(), 1), 0)
    return (table / max(np.sqrt(table**2 @ counts / counts.sum()), 1e-6)).astype(np.float32)


def scored(scores: Sequence[Score], codes: np.ndarray) -> np.ndarray:
    """(scores, ...) from the codes (columns, ...)."""
    return np.array([score.table.take(codes[score.column]) for score in scores])


def pair_weights(first: Sequence[Score], second: Sequence[Score]) -> np.ndarray:
    """0 for two scores of one column."""
    weights = [np.array([LATER_WEIGHT if score.turn else 1 for score in side]) for side in (first, second)]
    differ = np.not_equal.outer(*([score.column for score in side] for side in (first, second)))
    return np.minimum.outer(*weights) * differ


@dataclass(frozen=True, eq=False)
class Relations:
    """Statistics of the true tables, and then of each shuffle."""

    largest: np.ndarray
    """The z of the pair whose correlation changed most."""
    total: np.ndarray
    """The sum of all pairs' z²."""
    means: np.ndarray
    """Hotelling's T² of the columns' first scores."""
    observed: np.ndarray
    """The z of each pair of scores in the true tables, above the diagonal."""


def relations_of(
    columns: Sequence[Pooled], scores: list[Score], shuffles: Shuffles, progress: Callable[[float], object]
) -> Relations:
    codes = np.array([column.codes[shuffles.rows] for column in columns])
    largest, total = np.zeros((2, len(shuffles.in_p)))
    observed = np.zeros((len(scores), len(scores)))
    tiles = list(combinations_with_replacement(slices(len(scores), TILE), 2))
    sums, squares = np.zeros((2, len(shuffles.rows), len(scores)), np.float32)
    for at, score in enumerate(scores):
        values = score.table.take(codes[score.column])
        sums[:, at], squares[:, at] = values.sum(axis=1), np.square(values).sum(axis=1)
    for done, (down, across) in enumerate(tiles):
        progress(done / len(tiles))
        weights = pair_weights(scores[down], scores[across])
        i, j = np.nonzero(np.triu(weights) if down == across else weights)
        products = _products(scores[down], scores[across], codes)[:, i, j]
        # Less the part that follows from the two spreads, this is the change in their correlation.
        both = squares[:, down][:, i] + squares[:, across][:, j]
        products -= both * (products.sum(axis=0) / both.sum(axis=0).clip(1e-9))
        products = _as_z(products, shuffles) * weights[i, j].astype(np.float32)
        for some in slices(len(shuffles.in_p), 1024):
            z = np.abs(shuffles.in_p[some] @ products)
            largest[some] = np.maximum(largest[some], z.max(axis=1, initial=0))
            total[some] += np.einsum("ij,ij->i", z, z)
        observed[down, across][i, j] = np.abs(shuffles.in_p[0] @ products)
    means = _hotelling(sums[:, [score.turn == 0 for score in scores]], shuffles)
    return Relations(largest, total / len(scores), means, observed)


def _products(first: list[Score], second: list[Score], codes: np.ndarray) -> np.ndarray:
    """(blocks, first, second): sums over each block's rows."""
    _, blocks, size = codes.shape
    products = np.empty((blocks, len(first), len(second)), np.float32)
    for some in slices(blocks, max(1, VALUES_AT_ONCE // (size * TILE))):
        left, right = scored(first, codes[:, some]), scored(second, codes[:, some])
        np.matmul(left.transpose(1, 0, 2), right.transpose(1, 2, 0), out=products[some])
    return products


def _as_z(values: np.ndarray, shuffles: Shuffles) -> np.ndarray:
    """Scaled so that the sum over P's blocks is a z, less Cornish and Fisher's term for a skewed sum."""
    values = values - values.mean(axis=0)
    squares, share = np.square(values), shuffles.share
    # Two copies of a column leave only rounding error.
    spread = np.sqrt(squares.mean(axis=0))
    spread[spread < 1e-5 * shuffles.rows.shape[1]] = np.inf
    skew = (squares * np.abs(values)).mean(axis=0) / spread**3 * abs(1 - 2 * share) / shuffles.spread
    return values / (spread * shuffles.spread * (1 + skew * (CRITICAL - 1 / CRITICAL) / 6))


def _hotelling(sums: np.ndarray, shuffles: Shuffles) -> np.ndarray:
    values = (sums - sums.mean(axis=0, dtype=float)) / np.sqrt(
        sums.size / max(sums.shape[1], 1) * shuffles.rows.shape[1]
    )
    directions, sizes, _ = np.linalg.svd(values, full_matrices=False)
    # Few blocks cannot tell the small directions of many columns from noise.
    ridge = RIDGE + (values.shape[1] / len(values)) ** 2
    return np.square(shuffles.in_p @ (directions * sizes / np.sqrt(sizes**2 + ridge))).sum(axis=1)
