"""Estimates of mutual information that assume a smooth density."""

import math

import numpy as np

from .._support import compiling
from .._support.checks import number_between
from .._support.errors import InputError
from .._support.threads import slices, thread_map
from .result import Finding
from .variables import Variable

MAX_KERNEL_ROWS = 100_000
# A kernel's weight this many bandwidths away is below 1e-10 of its peak.
REACH = 7.0


def gaussian(x: Variable, y: Variable) -> Finding:
    """The exact value for a normal with the sample's correlations: −½ Σ ln(1 − canonical correlation²)."""
    first, second = (_basis(_standardised("gaussian", variable)) for variable in (x, y))
    unexplained = 1 - np.linalg.svd(first.T @ second, compute_uv=False) ** 2
    least = 1e-12
    cautions = ("y is a linear function of x, so the true value is infinite",)
    value = -0.5 * np.log(np.maximum(unexplained, least)).sum()
    return Finding(value, cautions=cautions if (unexplained <= least).any() else ())


def kernel(x: Variable, y: Variable, bandwidth: float | None = None) -> Finding:
    """The plug-in value of Gaussian kernel densities. `bandwidth`, in standard deviations, is Scott's."""
    if x.rows > MAX_KERNEL_ROWS:
        raise InputError(f"kernel takes quadratic time, so at most {MAX_KERNEL_ROWS:,} rows, not {x.rows:,}")
    first, second = _standardised("kernel", x), _standardised("kernel", y)
    scott = x.rows ** (-1 / (len(first) + len(second) + 4))
    width = scott if bandwidth is None else number_between("bandwidth", bandwidth, 0)
    if not (len(first) and len(second)):
        return Finding(0.0)
    joint, of_x, of_y = (
        _mean_log_density(part / width) for part in (np.vstack([first, second]), first, second)
    )
    return Finding(joint - of_x - of_y)


def _standardised(method: str, variable: Variable) -> np.ndarray:
    """The columns that vary, with mean 0 and variance 1."""
    if variable.labels.any():
        raise InputError(
            f"{method} needs numbers, not labels; pass discrete=False for numbers with few values"
        )
    varying = variable.numbers[np.ptp(variable.numbers, axis=1) > 0]
    centred = varying - varying.mean(axis=1, keepdims=True)
    centred /= np.abs(centred).max(axis=1, keepdims=True)
    return centred / centred.std(axis=1, keepdims=True)


def _basis(columns: np.ndarray) -> np.ndarray:
    vectors, strengths, _ = np.linalg.svd(columns.T, full_matrices=False)
    return vectors[:, strengths > 1e-10 * strengths.max(initial=0)]


def _mean_log_density(points: np.ndarray) -> float:
    """Up to the kernel's own constant, which cancels between the joint and the marginals."""
    ordered = np.ascontiguousarray(points.T[points[0].argsort()])
    n = len(ordered)
    sums = thread_map(lambda part: _sum_of_log_weights(ordered, part.start, part.stop), slices(n, 1024))
    return sum(sums) / n - math.log(n)


@compiling.kernel(fastmath=True)
def _sum_of_log_weights(points: np.ndarray, start: int, stop: int) -> float:
    total, first = 0.0, 0
    for point in range(start, stop):
        while points[first, 0] < points[point, 0] - REACH:
            first += 1
        weight = 0.0
        for other in range(first, len(points)):
            if points[other, 0] > points[point, 0] + REACH:
                break
            squared = 0.0
            for axis in range(points.shape[1]):
                squared += (points[other, axis] - points[point, axis]) ** 2
            if squared < REACH**2:
                weight += math.exp(-0.5 * squared)
        total += math.log(weight)
    return total
