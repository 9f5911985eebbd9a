"""Permutation tests whose cost hardly grows with the rows.

Each table's rows are dealt at random into blocks of one size. If the tables have one distribution the blocks
are exchangeable, so shuffling whole blocks is an exact test, and each shuffle is a row of a matrix product.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

BLOCKS = 400
FEWEST_BLOCKS = 50
# A table this many times the other's size tells nearly all that an endless one would.
MOST_UNEVEN = 20
ALWAYS_USED = 2000
# Sums of the same numbers in another order differ by about this much, and must count as equal.
ROUNDING = 1e-4
TAIL = 0.1


@dataclass(frozen=True, eq=False)
class Shuffles:
    rows: np.ndarray
    """The pooled rows of each block, (blocks, size)."""
    in_p: np.ndarray
    """1 for the blocks that count as P's, (1 + shuffles, blocks). The first row is the truth."""

    @property
    def share(self) -> float:
        """P's share of the blocks."""
        return float(self.in_p[0].mean(dtype=float))

    @property
    def spread(self) -> float:
        """The standard deviation of a sum over P's blocks, for values of mean 0 and variance 1."""
        blocks = len(self.rows)
        return blocks * (self.share * (1 - self.share) / (blocks - 1)) ** 0.5


def shuffles_of(sizes: tuple[int, int], count: int, rng: np.random.Generator) -> Shuffles:
    used = [min(size, max(MOST_UNEVEN * min(sizes), ALWAYS_USED)) for size in sizes]
    size = max(1, min(sum(used) // BLOCKS, min(used) // FEWEST_BLOCKS))
    p, q = (
        start + rng.permutation(rows)[: own - own % size].reshape(-1, size)
        for start, rows, own in zip((0, sizes[0]), sizes, used, strict=True)
    )
    in_p = np.tile(np.arange(len(p) + len(q)) < len(p), (count + 1, 1)).astype(np.float32)
    rng.permuted(in_p[1:], axis=1, out=in_p[1:])
    return Shuffles(np.concatenate([p, q]), in_p)


def pvalues_of(statistics: np.ndarray) -> np.ndarray:
    """Of each column's first value, among all its values."""
    return (statistics >= statistics[0] - ROUNDING).mean(axis=0)


def step_down(statistics: np.ndarray) -> np.ndarray:
    """Each is compared with the largest of each shuffle among itself and the weaker (Westfall and Young)."""
    order = np.argsort(statistics[0], kind="stable")
    pvalues = pvalues_of(np.maximum.accumulate(statistics[:, order], axis=1))
    return np.maximum.accumulate(pvalues[::-1])[::-1][np.argsort(order)]


def combined_pvalue(tests: list[tuple[float, np.ndarray]]) -> float:
    """Of the most surprising among some statistics, each with its weight. Every shuffle is treated alike."""
    surprises = [_surprise(statistic) + np.log(weight) for weight, statistic in tests]
    return float(pvalues_of(np.max(surprises, axis=0)))


def _surprise(statistic: np.ndarray) -> np.ndarray:
    """About −ln p. The tail is taken as exponential, because ranks alone would tie the best of each test."""
    ranked = -np.log(rankdata(-np.round(statistic / ROUNDING), "max") / len(statistic))
    excess = statistic - np.quantile(statistic, 1 - TAIL)
    in_tail = excess > ROUNDING
    if in_tail.sum() >= 5:
        ranked[in_tail] = excess[in_tail] / excess[in_tail].mean() - np.log(in_tail.mean())
    return ranked
