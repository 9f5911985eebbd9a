"""Kernels that fit mixtures of normals in a plane. They call each other, so they share a file.

A mixture has a row for each part: its weight, two means, and the covariances xx, xy and yy. Points are in
single precision, and every loop over them is one that the compiler can vectorise.
"""

import math

import numba
import numpy as np

from .._support.compiling import kernel

fast_kernel = kernel(fastmath=True, error_model="numpy")
single = np.float32
# So many rows' shares of every part stay in the processor's nearest cache.
CHUNK = 256


@fast_kernel
def ladder(
    x: np.ndarray,
    y: np.ndarray,
    batches: int,
    chances: np.ndarray,
    floor: float,
    rounds: int,
    full_rounds: int,
    tolerance: float,
    ridge: float,
) -> tuple[np.ndarray, np.ndarray]:
    """For 1, 2, 4, ... parts: the mean of the terms less that rung's `chances`, and their variance.

    The rows are `batches` like samples, end to end. EM takes `rounds` on them in turn, and if they are
    several, `full_rounds` on all. It stops once a round adds less than `tolerance` to the log likelihood.
    The climb ends at a rung that gains nothing, provided that the value has reached `floor`.
    """
    n, most = len(x), 1 << (len(chances) - 1)
    mixture, sums = np.zeros((most, 6)), np.empty((most, 6))
    shares, density = np.empty((most, CHUNK), single), np.empty(CHUNK, single)
    values, variances = np.empty(len(chances)), np.empty(len(chances))
    mixture[0, 0] = mixture[0, 3] = mixture[0, 5] = 1
    best = -1e9
    for rung in range(len(chances)):
        parts = mixture[: 1 << rung]
        if rung:
            _split(parts)
        for turn in range(rounds if rung and batches > 1 else 0):
            start, end = turn % batches * n // batches, (turn % batches + 1) * n // batches
            _improve(parts, x[start:end], y[start:end], n, ridge, sums, shares, density)
        previous = -1e30
        for turn in range(1 if rung == 0 else full_rounds if batches > 1 else rounds):
            likelihood = _improve(parts, x, y, n, ridge, sums, shares, density)
            # A fresh split starts near a saddle, where progress is slow before it is fast.
            if turn >= rounds // 4 and likelihood - previous < tolerance:
                break
            previous = likelihood
        mean, variances[rung] = _information(parts, x, y, shares, density)
        values[rung] = mean - chances[rung]
        if rung >= 2 and values[rung] <= best and best >= floor:
            return values[: rung + 1], variances[: rung + 1]
        best = max(best, values[rung])
    return values, variances


@numba.njit(inline="always")
def _exp(power: np.float32) -> np.float32:
    """A short series for the 64th root, squared six times. The floor keeps clear of slow subnormals."""
    t = max(power, single(-40)) * single(1 / 64)
    root = single(1) + t * (single(1) + t * (single(1 / 2) + t * (single(1 / 6) + t * single(1 / 24))))
    for _ in range(6):
        root *= root
    return root


@fast_kernel
def _split(parts: np.ndarray) -> None:
    """Replace each of the first half of `parts` by its two halves across its long axis."""
    half = len(parts) // 2
    for part in range(half):
        xx, xy, yy = parts[part, 3], parts[part, 4], parts[part, 5]
        angle = math.atan2(2 * xy, xx - yy) / 2
        # The mean of half a normal lies √(2/π) deviations out.
        reach = math.sqrt((xx + yy + math.hypot(xx - yy, 2 * xy)) / math.pi)
        dx, dy = reach * math.cos(angle), reach * math.sin(angle)
        for child, sign in ((part + half, -1), (part, 1)):
            parts[child, 0] = parts[part, 0] / 2
            parts[child, 1], parts[child, 2] = parts[part, 1] + sign * dx, parts[part, 2] + sign * dy
            parts[child, 3], parts[child, 4], parts[child, 5] = xx - dx * dx, xy - dx * dy, yy - dy * dy


@fast_kernel
def _densities(
    parts: np.ndarray, x: np.ndarray, y: np.ndarray, shares: np.ndarray, density: np.ndarray
) -> None:
    """Each part's density at each point, and their sum, both times 2π."""
    for row in range(len(x)):
        density[row] = 0
    for part in range(len(parts)):
        xx, xy, yy = parts[part, 3], parts[part, 4], parts[part, 5]
        left = yy - xy * xy / xx
        mx, my, slope = single(parts[part, 1]), single(parts[part, 2]), single(xy / xx)
        along, across, height = (
            single(-0.5 / xx),
            single(-0.5 / left),
            single(parts[part, 0] / math.sqrt(xx * left)),
        )
        for row in range(len(x)):
            dx = x[row] - mx
            dy = y[row] - my - slope * dx
            share = height * _exp(along * dx * dx + across * dy * dy)
            shares[part, row] = share
            density[row] += share


@fast_kernel
def _improve(
    parts: np.ndarray,
    xs: np.ndarray,
    ys: np.ndarray,
    rows: int,
    ridge: float,
    sums: np.ndarray,
    shares: np.ndarray,
    density: np.ndarray,
) -> float:
    """One round of EM on some of a sample's `rows`. Gives their log likelihood before it, plus a constant."""
    sums.fill(0)
    likelihood = 0.0
    for start in range(0, len(xs), CHUNK):
        x, y = xs[start : start + CHUNK], ys[start : start + CHUNK]
        _densities(parts, x, y, shares, density)
        # One logarithm serves eight rows, whose product stays within the range of a double.
        for first in range(0, len(x), 8):
            product = np.float64(1)
            for row in range(first, min(first + 8, len(x))):
                product *= density[numba.uint64(row)]
            likelihood += math.log(product)
        for row in range(len(x)):
            density[row] = single(1) / density[row]
        for part in range(len(parts)):
            mx, my = single(parts[part, 1]), single(parts[part, 2])
            count = sx = sy = sxx = sxy = syy = single(0)
            for row in range(len(x)):
                share, dx, dy = shares[part, row] * density[row], x[row] - mx, y[row] - my
                count, sx, sy = count + share, sx + share * dx, sy + share * dy
                sxx, sxy, syy = sxx + share * dx * dx, sxy + share * dx * dy, syy + share * dy * dy
            for moment, total in enumerate((count, sx, sy, sxx, sxy, syy)):
                sums[part, moment] += total
    for part in range(len(parts)):
        mass = sums[part, 0] + 1e-6
        mean_x, mean_y = sums[part, 1] / mass, sums[part, 2] / mass
        xx, yy = sums[part, 3] / mass - mean_x * mean_x, sums[part, 5] / mass - mean_y * mean_y
        # Keeps a part from collapsing onto a few points, or onto a line through rounding.
        extra = ridge * (xx + yy + 1) * len(xs) / (mass * rows) + 1e-6 * (xx + yy)
        parts[part, 0] = mass / len(xs)
        parts[part, 1] += mean_x
        parts[part, 2] += mean_y
        parts[part, 3], parts[part, 5] = max(xx, 0) + extra, max(yy, 0) + extra
        limit = math.sqrt(max(xx, 0) * max(yy, 0))
        parts[part, 4] = min(max(sums[part, 4] / mass - mean_x * mean_y, -limit), limit)
    return likelihood


@fast_kernel
def _information(
    parts: np.ndarray, xs: np.ndarray, ys: np.ndarray, shares: np.ndarray, density: np.ndarray
) -> tuple[float, float]:
    """The mean and variance over the rows of ln[p(x, y) / (p(x) p(y))]."""
    of_x, of_y = np.empty(CHUNK, single), np.empty(CHUNK, single)
    total = squares = 0.0
    for start in range(0, len(xs), CHUNK):
        x, y = xs[start : start + CHUNK], ys[start : start + CHUNK]
        _densities(parts, x, y, shares, density)
        for axis, marginal, mean_at, spread_at in ((x, of_x, 1, 3), (y, of_y, 2, 5)):
            marginal.fill(0)
            for part in range(len(parts)):
                mean, spread = single(parts[part, mean_at]), parts[part, spread_at]
                height, bend = single(parts[part, 0] / math.sqrt(spread)), single(-0.5 / spread)
                for row in range(len(axis)):
                    marginal[row] += height * _exp(bend * (axis[row] - mean) * (axis[row] - mean))
        for row in range(len(x)):
            term = float(math.log(density[row] / of_x[row] / of_y[row]))
            total, squares = total + term, squares + term * term
    return total / len(xs), max(squares / len(xs) - (total / len(xs)) ** 2, 0.0)
