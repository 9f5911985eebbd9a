"""From the sums of products of two sides' features to one statistic, and from that to a p-value."""

import numpy as np

# A steady trend is the commonest dependence, and would otherwise be one of some thirty equal candidates.
HEAD_START = 0.7


def normal_scale(means: np.ndarray, freedoms: np.ndarray) -> np.ndarray:
    """Chi-squares, divided by their degrees of freedom, as standard normals (Wilson and Hilferty, 1931)."""
    variances = 2 / (9 * freedoms)
    return (np.cbrt(means) - 1 + variances) / np.sqrt(variances)


def largest_score(squares: np.ndarray, x_ways: np.ndarray, y_ways: np.ndarray) -> np.ndarray:
    """`squares` has the shape (..., x's features, y's features), and means of 1 under independence."""
    freedoms = np.outer(x_ways.sum(axis=1), y_ways.sum(axis=1))
    scores = normal_scale(x_ways @ squares @ y_ways.T / freedoms, freedoms)
    scores[..., 0, 0] += HEAD_START
    return scores.max(axis=(-2, -1))


def level_square(score: float) -> float:
    """The chi-square of the two sides' levels that reaches this score."""
    return max((score - HEAD_START) * np.sqrt(2 / 9) + 7 / 9, 0) ** 3


def pvalue(observed: float, null: np.ndarray) -> float:
    # Equal statistics can differ in rounding.
    return (int(np.count_nonzero(null >= observed - 1e-9)) + 1) / (len(null) + 1)
