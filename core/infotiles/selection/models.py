"""What the chosen columns tell about the target, and what they leave untold."""

from abc import ABC, abstractmethod
from copy import copy
from typing import Self

import numpy as np
from scipy.linalg import solve_triangular

from ..estimates.scores import normal_quantiles, untied_ranks
from ..partitions.ranking import levels
from .fitting import Fit, Loss, fitted, weighted_gram

# Where the penalty starts, for a trend, a spread and a curve.
FIRST_PENALTIES = np.array([1.0, 4.0, 30.0])
# A share of a number's variance that counts as never explained, since columns are held in 254 steps.
GRAIN = 1e-3
SLICES = 6


class Model(ABC):
    """It does not change; `extended` gives another."""

    classes: np.ndarray
    """The target's classes, or slices of equal mass."""
    information: float = 0.0
    """In nats: the log likelihood that a row gains, less the share that fitting gains by chance."""
    weights: np.ndarray
    """How much of what is untold lies in each row. They sum to 1."""
    residuals: np.ndarray
    """Shape (channels, rows). A channel's sum, weighted by a standard feature, has a variance of about 1."""
    surprise: float
    """The square of the residual of a row that was not expected."""

    def __init__(self, rows: int) -> None:
        self.design, self._groups = np.ones((rows, 1), np.float32), np.zeros(1, int)

    def extended(self, features: np.ndarray, orders: np.ndarray) -> Self:
        model = copy(self)
        model.design = np.hstack([self.design, features])
        model._groups = np.concatenate([self._groups, self._groups.max() + 1 + levels(orders)])
        model._refit(FIRST_PENALTIES[orders])
        return model

    @abstractmethod
    def _refit(self, penalties: np.ndarray) -> None:
        """The last features are new, and start with these penalties."""

    @abstractmethod
    def shuffled(self, rng: np.random.Generator) -> np.ndarray:
        """Residuals of a target that keeps its link to the chosen columns, and has none to any other."""


class ClassModel(Model):
    """Multinomial logistic regression."""

    def __init__(self, classes: np.ndarray) -> None:
        super().__init__(len(classes))
        self.classes, shares = classes, np.bincount(classes) / len(classes)
        self._entropy = -float(shares @ np.log(shares))
        self._marks = (classes == np.arange(len(shares))[:, np.newaxis]).astype(np.float32)
        self._fit = Fit(np.log(shares)[:, np.newaxis], np.array([1e-3]), len(shares) - 1)
        self._settle()

    def shuffled(self, rng: np.random.Generator) -> np.ndarray:
        if self.design.shape[1] == 1:
            return self.residuals[:, rng.permutation(len(self.classes))]
        drawn = (rng.random(len(self.classes), np.float32) > self._bounds).sum(axis=0)
        return self._whitening.take(drawn, axis=1) - self._expected

    def _refit(self, penalties: np.ndarray) -> None:
        loss = Loss(self._slope, self._curvature)
        self._fit = fitted(self.design, self._groups, loss, self._fit.widened(penalties))
        self._settle()

    def _settle(self) -> None:
        odds = self._fit.predictions(self.design)
        chances, count = _softmax(odds)[0], len(odds)
        cost = self._slope(odds)[0] + (self._fit.freedom - count + 1) / 2
        self.information = min(self._entropy, self._entropy - cost / len(self.classes))
        self.weights, total = self._curvature(odds)
        # The commonest class follows from the rest. A class that is no longer confused gets no say.
        factor = np.linalg.cholesky(total[1:, 1:] + 0.5 * np.eye(count - 1))
        self._whitening = solve_triangular(factor, np.eye(count)[1:], lower=True).astype(np.float32)
        self.surprise = float(np.median(self._whitening[:, 1:].diagonal() ** 2))
        self._expected, self._bounds = self._whitening @ chances, chances[:-1].cumsum(axis=0)
        self.residuals = self._whitening.take(self.classes, axis=1) - self._expected

    def _slope(self, odds: np.ndarray) -> tuple[float, np.ndarray]:
        chances, norms = _softmax(odds)
        own = np.einsum("ij,ij->j", odds, self._marks)
        return float((norms - own).sum(dtype=float)), chances - self._marks

    @staticmethod
    def _curvature(odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances = _softmax(odds)[0].astype(float)
        weights = (chances * (1 - chances)).sum(axis=0) + 1e-6
        return weights / weights.sum(), np.diag(chances.sum(axis=1)) - chances @ chances.T


class NumberModel(Model):
    """The target's normal score is normal, with a mean and a log variance that are both linear."""

    def __init__(self, values: np.ndarray, seed: int) -> None:
        super().__init__(rows := len(values))
        (ranks,) = untied_ranks([levels(values)], seed)
        scores = normal_quantiles(rows)[ranks]
        self._scores, self.classes = (scores / scores.std()).astype(np.float32), ranks * SLICES // rows
        self.weights, self._variance = np.full(rows, 1 / rows), 1.0
        self.surprise = 4 / rows
        self._mean = self._spread = Fit(np.zeros((1, 1)), np.array([1e-3]))
        self._settle(self._scores)

    def shuffled(self, rng: np.random.Generator) -> np.ndarray:
        return self.residuals[:, rng.permutation(len(self.classes))]

    def _refit(self, penalties: np.ndarray) -> None:
        design, rows = self.design, len(self.design)

        def of_mean(means: np.ndarray) -> tuple[float, np.ndarray]:
            errors = means - self._scores
            return float(np.square(errors).sum(dtype=float)) / self._variance / 2, errors / self._variance

        def of_spread(logs: np.ndarray) -> tuple[float, np.ndarray]:
            ratios = squares * np.exp(-logs.clip(-30, 30))
            return float((logs + ratios).sum(dtype=float)) / 2, (1 - ratios) / 2

        loss = Loss(of_mean, lambda _: (self.weights, np.array([[rows / self._variance]])))
        self._mean = fitted(design, self._groups, loss, self._mean.widened(10 * penalties))
        gram = rows * weighted_gram(design, self.weights) + np.diag(self._mean.penalties * self._variance)
        leverages = np.einsum("ij,ij->i", design @ np.linalg.inv(gram).astype(np.float32), design)
        # Each is the error that the row would have had if it had been left out of the fit.
        errors = (self._scores - self._mean.predictions(design)[0]) / (1 - leverages).clip(0.05)
        squares = errors**2 + np.float32(GRAIN)
        start = self._spread.widened(30 * penalties)
        start.coefficients[0, 0] += np.log(np.mean(squares * np.exp(-start.predictions(design))))
        loss = Loss(of_spread, lambda _: (self.weights, np.array([[rows / 2]])))
        self._spread, self._variance = fitted(design, self._groups, loss, start), float(squares.mean())
        logs = self._spread.predictions(design)
        self.information = 0.5 - (of_spread(logs)[0] + (self._spread.freedom - 1) / 2) / rows
        self._settle(errors * np.exp(-logs[0] / 2))

    def _settle(self, errors: np.ndarray) -> None:
        # A few wild errors must not decide which column comes next.
        errors = errors.clip(-4, 4)
        channels = np.array([errors, errors**2])
        channels -= channels.mean(axis=1, keepdims=True)
        # Errors that are smaller than the grain stay small.
        total = channels @ channels.T + np.eye(2) * len(errors) * 0.02
        self.residuals = np.linalg.solve(np.linalg.cholesky(total), channels).astype(np.float32)


def _softmax(odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chances, and the log of what they were divided by."""
    top = odds.max(axis=0)
    # Subnormal numbers would slow every later product.
    chances = np.exp(np.maximum(odds - top, -30))
    sums = chances.sum(axis=0)
    return chances / sums, top + np.log(sums)
