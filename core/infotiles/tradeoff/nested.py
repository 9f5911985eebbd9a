"""Two equally likely classes, described more and more finely and learned from a finite sample."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, rel_entr

from .._support.checks import Seed, generator, real_array, whole_number
from .._support.errors import InputError
from .._support.hosting import checkpoint

TRAINING_SIZES = (5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
FOLDS = 5
MAX_NUMBERS = 2 * 10**7
MAX_DRAWS = 10_000

# For each size: the true error, each class's divergence in nats, and the cross-validated error.
Outcome = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False, repr=False)
class SizeTradeoff:
    """Errors against the size of a representation, for training sets of several sizes.

    `coordinate_tradeoff` and `quantiser_tradeoff` give one. `errors`, `bounds` and `validated` have the shape
    (training sizes, draws, sizes).

    Attributes
    ----------
    unit : str
        What a size counts: "coordinates" or "cells".
    sizes : numpy.ndarray
        The sizes of the representation, from the smallest up.
    training_sizes : numpy.ndarray
        The points of each class in a training set.
    bayes : numpy.ndarray
        The least error that any rule can have at each size.
    errors : numpy.ndarray
        The exact error of the plug-in rule learned from each training set.
    bounds : numpy.ndarray
        The most by which each of `errors` can exceed `bayes`.
    validated : numpy.ndarray
        What cross-validation, inside each training set, takes the error to be.

    Examples
    --------
    >>> import infotiles as it
    >>> found = it.coordinate_tradeoff(it.datasets.fading_gaps(), training_sizes=[5, 100])
    >>> found.best_sizes.tolist()  # More data support more coordinates.
    [5, 18]
    """

    unit: str
    sizes: np.ndarray
    training_sizes: np.ndarray
    bayes: np.ndarray
    errors: np.ndarray
    bounds: np.ndarray
    validated: np.ndarray

    @property
    def best_sizes(self) -> np.ndarray:
        """For each training size, the size with the least mean error."""
        return self.sizes[self.errors.mean(axis=1).argmin(axis=1)]

    @property
    def picked_sizes(self) -> np.ndarray:
        """For each training size and draw, the smallest size with the least cross-validated error."""
        return self.sizes[self.validated.argmin(axis=2)]

    def to_frame(self) -> pd.DataFrame:
        """Summarise the draws in a table. `table` is another name for this method.

        Returns
        -------
        pandas.DataFrame
            A row for each training size and size: the Bayes error, the mean error and its 10th and 90th
            percentiles, the mean bound, and the share of draws in which cross-validation picks that size.

        Examples
        --------
        >>> import infotiles as it
        >>> found = it.coordinate_tradeoff([2, 1, 0], training_sizes=[20])
        >>> found.to_frame()[["size", "bayes_error", "mean_error"]].round(2)
           size  bayes_error  mean_error
        0     1         0.16        0.16
        1     2         0.13        0.14
        2     3         0.13        0.14
        """
        low, high = np.quantile(self.errors, [0.1, 0.9], axis=1)
        columns = {
            "training_size": self.training_sizes[:, np.newaxis],
            "size": self.sizes,
            "bayes_error": self.bayes,
            "mean_error": self.errors.mean(axis=1),
            "error_10th_percentile": low,
            "error_90th_percentile": high,
            "mean_bound_on_excess": self.bounds.mean(axis=1),
            "share_picked": (self.picked_sizes[..., np.newaxis] == self.sizes).mean(axis=1),
        }
        return pd.DataFrame(
            {key: np.broadcast_to(value, low.shape).ravel() for key, value in columns.items()}
        )

    table = to_frame

    def __repr__(self) -> str:
        best, n = self.best_sizes, self.training_sizes
        last = f", {best[-1]} with {n[-1]}" if len(n) > 1 else ""
        return (
            f"SizeTradeoff(1 to {self.sizes[-1]} {self.unit}, {self.errors.shape[1]} draws: "
            f"best size {best[0]} with {n[0]} points per class{last})"
        )


def coordinate_tradeoff(
    gaps: ArrayLike, training_sizes: ArrayLike = TRAINING_SIZES, draws: int = 50, rng: Seed = 0
) -> SizeTradeoff:
    """Measure a classifier's error as it keeps the first 1, 2, 3, ... coordinates of two normal classes.

    The classes are equally likely. The coordinates are independent, with a known variance of 1, and the rule
    learns the two means.

    Parameters
    ----------
    gaps : array_like
        How far apart the classes' means lie on each coordinate.
    training_sizes : array_like of int, optional
        The numbers of training points of each class, each at least 2. The default is 15 sizes from 5 to
        1,000.
    draws : int, default 50
        The number of training sets of each size.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the training sets. The same seed gives the same result, and None a fresh one.

    Returns
    -------
    SizeTradeoff
        The errors at each size, for every training set.

    References
    ----------
    .. [1] Trunk, 1979.
    .. [2] J. Silva, "On Optimal Signal Representation for Statistical Learning and Pattern Recognition", PhD
       thesis, University of Southern California, 2008, chapter 2.

    Examples
    --------
    >>> import infotiles as it
    >>> it.coordinate_tradeoff([2, 1, 0, 0, 0, 0], training_sizes=[20])
    SizeTradeoff(1 to 6 coordinates, 50 draws: best size 2 with 20 points per class)
    """
    gaps = real_array("gaps", gaps)
    if gaps.ndim != 1 or not gaps.size or not (np.abs(gaps) <= 1e6).all():
        raise InputError("gaps must be a flat list of numbers within ±1,000,000, one for each coordinate")
    means, random = np.stack([-gaps / 2, gaps / 2]), generator(rng)

    def sample(n: int) -> np.ndarray:
        return means[:, np.newaxis] + random.standard_normal((2, n, len(gaps)))

    def learn(points: np.ndarray) -> Outcome:
        n, total = points.shape[1], points.sum(axis=1)
        learned, wrong = total / n, np.zeros(len(gaps), int)
        length = np.sqrt(np.cumsum((learned[1] - learned[0]) ** 2))
        error = ndtr(-_margins(means[:, np.newaxis], learned)[:, 0] / length).mean(axis=0)
        for held in _folds(points):
            from_rest = (total - held.sum(axis=1)) / (n - held.shape[1])
            wrong += (_margins(held, from_rest) < 0).sum(axis=(0, 1))
        return error, np.cumsum((learned - means) ** 2, axis=1) / 2, wrong / (2 * n)

    sizes, bayes = np.arange(1, len(gaps) + 1), ndtr(-np.sqrt(np.cumsum(gaps**2)) / 2)
    return _simulated("coordinates", sizes, bayes, training_sizes, draws, sample, learn)


def quantiser_tradeoff(
    masses: ArrayLike, training_sizes: ArrayLike = TRAINING_SIZES, draws: int = 50, rng: Seed = 0
) -> SizeTradeoff:
    """Measure a classifier's error as a line is cut into 1, 2, 4, ... cells.

    There are two equally likely classes. The rule takes the class with more training points in a cell, and
    tosses a coin at a tie.

    Parameters
    ----------
    masses : array_like
        A row for each of the two classes and a column for each finest cell. The number of columns is a power
        of two. Each row is scaled to sum to 1.
    training_sizes : array_like of int, optional
        The numbers of training points of each class, each at least 2. The default is 15 sizes from 5 to
        1,000.
    draws : int, default 50
        The number of training sets of each size.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the training sets. The same seed gives the same result, and None a fresh one.

    Returns
    -------
    SizeTradeoff
        The errors at each size, for every training set.

    References
    ----------
    .. [1] Hughes, 1968.
    .. [2] J. Silva, "On Optimal Signal Representation for Statistical Learning and Pattern Recognition", PhD
       thesis, University of Southern California, 2008, chapter 2.

    Examples
    --------
    >>> import infotiles as it
    >>> it.quantiser_tradeoff([[4, 4, 1, 1], [1, 1, 4, 4]]).bayes
    array([0.5, 0.2, 0.2])
    """
    masses = real_array("masses", masses)
    if masses.ndim != 2 or len(masses) != 2 or masses.shape[1].bit_count() != 1:
        raise InputError(
            f"masses must have 2 rows, and 1, 2, 4, 8, ... columns, not the shape {masses.shape}"
        )
    if not (np.isfinite(masses).all() and (masses >= 0).all() and masses.any(axis=1).all()):
        raise InputError("masses must be finite and not negative, and each class must have some")
    masses, cells, random = masses / masses.sum(axis=1, keepdims=True), masses.shape[1], generator(rng)
    sizes = 2 ** np.arange(cells.bit_length())

    def at_every_size(finest: np.ndarray) -> np.ndarray:
        return np.hstack([finest.reshape(2, size, -1).sum(axis=2) for size in sizes])

    def by_size(terms: np.ndarray) -> np.ndarray:
        return np.add.reduceat(terms, sizes - 1, axis=-1)

    def wrong(counts: np.ndarray, tested: np.ndarray) -> np.ndarray:
        says_second = (1 + np.sign(counts[1] - counts[0])) / 2
        return by_size(says_second * tested[0] + (1 - says_second) * tested[1])

    def sample(n: int) -> np.ndarray:
        return np.stack([random.choice(cells, n, p=row) for row in masses])

    def learn(points: np.ndarray) -> Outcome:
        folds = [
            at_every_size(np.stack([np.bincount(row, minlength=cells) for row in held]))
            for held in _folds(points)
        ]
        counts, n = np.sum(folds, axis=0), points.shape[1]
        divergences = np.minimum(by_size(rel_entr(truth, counts / n)), by_size(rel_entr(counts / n, truth)))
        validated = np.sum([wrong(counts - held, held) for held in folds], axis=0) / (2 * n)
        return wrong(counts, truth) / 2, np.maximum(divergences, 0), validated

    truth = at_every_size(masses)
    return _simulated("cells", sizes, by_size(truth.min(axis=0)) / 2, training_sizes, draws, sample, learn)


def _margins(points: np.ndarray, means: np.ndarray) -> np.ndarray:
    """For points of shape (class, point, coordinate): positive where the own class's mean is the nearer."""
    towards_own = (means - means[::-1])[:, np.newaxis]
    return np.cumsum((points - means.mean(axis=0)) * towards_own, axis=2)


def _folds(points: np.ndarray) -> list[np.ndarray]:
    return [points[:, first::FOLDS] for first in range(min(FOLDS, points.shape[1]))]


def _simulated(
    unit: str,
    sizes: np.ndarray,
    bayes: np.ndarray,
    training_sizes: ArrayLike,
    draws: int,
    sample: Callable[[int], np.ndarray],
    learn: Callable[[np.ndarray], Outcome],
) -> SizeTradeoff:
    """Each draw is one growing sample, so that neighbouring training sizes can be compared."""
    given = np.ravel(np.asarray(training_sizes, object))
    counts = np.unique([whole_number("each training size", n, 2, MAX_NUMBERS) for n in given])
    if not counts.size:
        raise InputError("training_sizes is empty")
    draws = whole_number("draws", draws, 1, MAX_DRAWS)
    if len(sizes) * max(counts[-1], len(counts) * draws) > MAX_NUMBERS:
        raise InputError(
            f"the number of sizes, times the largest training size or the number of training sets, "
            f"must be at most {MAX_NUMBERS:,}"
        )
    errors, bounds, validated = np.empty((3, len(counts), draws, len(sizes)))
    for draw in range(draws):
        checkpoint()
        points = sample(counts[-1])
        for row, n in enumerate(counts):
            errors[row, draw], nats, validated[row, draw] = learn(points[:, :n])
            # The thesis writes √(2 ln 2) · √(D in bits), which is √(2 · D in nats).
            bounds[row, draw] = math.sqrt(2) * np.sqrt(nats).mean(axis=0)
    return SizeTradeoff(unit, sizes, counts, bayes, errors, bounds, validated)
