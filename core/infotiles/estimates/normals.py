"""Values under one fitted normal, less what fitting gains by chance."""

import math
from functools import lru_cache

import numpy as np
from scipy.special import digamma

from .._support.compiling import kernel
from .mixtures import Fit
from .variables import Variable, joint_labels


def information(x: Variable, y: Variable, given: Variable) -> Fit | None:
    """What the numbers add to the labels, if classes shift their mean. None if too many or too alike."""
    (xz, of_xz), (yz, of_yz), (xyz, of_xyz), (z, of_z) = (
        _log_volume(np.concatenate([side.numbers for side in sides]), joint_labels(*sides))
        for sides in ((x, given), (y, given), (x, y, given), (given,))
    )
    value = (xz + yz - xyz - z) / 2
    if not math.isfinite(value):
        return None
    # Numbers and classes alike, each side spans so many directions beyond the condition's.
    wide_x, wide_y = x.dims + of_z - of_xz, y.dims + of_z - of_yz
    fitted = max(x.dims * y.dims + (x.dims + given.dims) * (of_xz - of_xyz) + y.dims * (of_yz - of_xyz), 1)
    pairs, chance = max(min(wide_x, wide_y, x.dims + y.dims), 1), fitted / (2 * x.rows)
    variance = (chance - pairs * math.expm1(-2 * max(value, 0) / pairs)) / of_xyz
    is_bound = not given.varies and (x.dims + y.dims == 1 or of_xyz == x.rows - 1)
    return Fit(value, variance, min(chance / 2, math.sqrt(variance)), from_below=is_bound)


def divergence(p: np.ndarray, q: np.ndarray) -> Fit | None:
    (dims, n), m = p.shape, q.shape[1]
    volumes = _log_volume(q, np.zeros(m, np.int64))[0] - _log_volume(p, np.zeros(n, np.int64))[0]
    if not np.isfinite(volumes):
        return None
    precision = np.linalg.inv(np.atleast_2d(np.cov(q))) * (m - dims - 2) / (m - 1)
    shift = p.mean(axis=1) - q.mean(axis=1)
    moments = np.atleast_2d(np.cov(p)) * (1 - 1 / n) + np.outer(shift, shift)
    value = (np.sum(precision * moments) - dims / m - dims + volumes) / 2
    return Fit(value, 2 * max(value, 0) / n, dims * (dims + 3) * (1 / n + 1 / m) / 8)


def less_class_means(points: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """`points` has a row for each axis."""
    sizes = np.bincount(classes).clip(1)
    return points - np.array([(np.bincount(classes, axis) / sizes)[classes] for axis in points]).reshape(
        points.shape
    )


def _log_volume(points: np.ndarray, classes: np.ndarray) -> tuple[float, int]:
    """An unbiased estimate of ln |covariance within classes| for normal data, and its degrees of freedom."""
    dims, n = points.shape
    logarithm, count = _log_scatter(np.ascontiguousarray(points), classes)
    if dims and n - count < 4 * dims + 3:
        return np.nan, n - count
    return logarithm - _expected_log_scatter(dims, n - count), n - count


@lru_cache(1024)
def _expected_log_scatter(dims: int, freedom: int) -> float:
    return float(np.sum(digamma((freedom - np.arange(dims)) / 2) + np.log(2)))


@kernel(fastmath={"reassoc", "contract"})
def _log_scatter(points: np.ndarray, classes: np.ndarray) -> tuple[float, int]:
    """ln |scatter within classes| by Gram–Schmidt, or NaN if it is singular; and how many classes occur."""
    sizes = np.zeros(classes.max() + 1)
    for label in classes:
        sizes[label] += 1
    left, logarithm = np.empty_like(points), 0.0
    for axis in range(len(points)):
        sums, own = np.zeros(len(sizes)), left[axis]
        for row, label in enumerate(classes):
            sums[label] += points[axis, row]
        means = sums / np.maximum(sizes, 1)
        for row, label in enumerate(classes):
            own[row] = points[axis, row] - means[label]
        for earlier in range(axis):
            own -= np.sum(own * left[earlier]) * left[earlier]
        length = np.sum(own * own)
        if length <= 1e-9 * len(classes):
            return np.nan, len(np.flatnonzero(sizes))
        own /= math.sqrt(length)
        logarithm += math.log(length)
    return logarithm, len(np.flatnonzero(sizes))
