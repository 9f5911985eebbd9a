"""The passes over a table that forward selection makes. Inner loops run along a row."""

import numpy as np

from .._support.compiling import kernel

CLIP = 2.0
# Scores are held as bytes, since a pass is as fast as the table can be fetched.
STEPS = 127 / CLIP
COLUMNS_AT_ONCE = 2048
# A column that varies by less than this share of its size holds only rounding.
ROUNDING = 1e-6


@kernel(fastmath=True)
def clipped_scores(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each column of those rows, standardised and clipped, in whole `STEPS`. Constant columns become 0."""
    columns = table.shape[1]
    first = table[rows[0]]
    sums, squares = np.zeros(columns), np.zeros(columns)
    for row in rows:
        values = table[row]
        for column in range(columns):
            offset = np.float64(values[column]) - first[column]
            sums[column] += offset
            squares[column] += offset * offset
    means, factors = np.empty(columns), np.zeros(columns)
    for column in range(columns):
        offset = sums[column] / len(rows)
        means[column] = first[column] + offset
        spread = np.sqrt(max(squares[column] / len(rows) - offset * offset, 0.0))
        if spread > ROUNDING * abs(means[column]):
            factors[column] = STEPS / spread
    scores = np.empty((len(rows), columns), np.int8)
    for at in range(len(rows)):
        values, own = table[rows[at]], scores[at]
        for column in range(columns):
            score = (values[column] - means[column]) * factors[column]
            own[column] = np.int32(np.rint(min(max(score, -127.0), 127.0)))
    return scores


@kernel(fastmath=True)
def class_moments(scores: np.ndarray, classes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each class's sum of each column, and each column's sum of squares."""
    sums, squares = np.zeros((count, scores.shape[1]), np.float32), np.zeros(scores.shape[1])
    for row in range(len(scores)):
        values, own = scores[row], sums[classes[row]]
        for column in range(len(values)):
            value = np.float32(values[column])
            own[column] += value
            squares[column] += value * value
    return sums, squares


@kernel(fastmath=True)
def weighted_rows(table: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`weights @ table`, in single precision, without a copy of a table of bytes."""
    result = np.zeros(table.shape[1], np.float32)
    for start in range(0, len(result), COLUMNS_AT_ONCE):
        sums = result[start : start + COLUMNS_AT_ONCE]
        for row in range(len(weights)):
            values, weight = table[row, start : start + COLUMNS_AT_ONCE], weights[row]
            for column in range(len(sums)):
                sums[column] += weight * np.float32(values[column])
    return result
