"""Linear models whose groups of features are each shrunk as far as the data ask (MacKay, 1992)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

ROUNDS = 3
MAX_ITERATIONS = 25
PENALTIES = (0.02, 1e4)


class Loss(NamedTuple):
    """Of predictions with the shape (outputs, rows)."""

    slope: Callable[[np.ndarray], tuple[float, np.ndarray]]
    """Minus the log likelihood, and its gradient."""
    curvature: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
    """Weights of rows that sum to 1, and the total curvature. Their product stands for each row's own."""


class Fit(NamedTuple):
    coefficients: np.ndarray
    """Shape (outputs, features)."""
    penalties: np.ndarray
    freedom: float = 0.0
    """The effective number of parameters."""

    def widened(self, penalties: np.ndarray) -> "Fit":
        coefficients = np.pad(self.coefficients, ((0, 0), (0, len(penalties))))
        return Fit(coefficients, np.concatenate([self.penalties, penalties]))

    def predictions(self, design: np.ndarray) -> np.ndarray:
        return self.coefficients.astype(np.float32) @ design.T


def weighted_gram(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scaled = design * np.sqrt(weights, dtype=np.float32)[:, np.newaxis]
    return (scaled.T @ scaled).astype(float)


def fitted(design: np.ndarray, groups: np.ndarray, loss: Loss, start: Fit) -> Fit:
    """`groups` numbers the features that share a penalty. The first feature is the constant."""
    fit = start
    for turn in range(ROUNDS + 1):
        weights, total = loss.curvature(fit.predictions(design))
        scales = fit.penalties**-0.5
        of_features, axes = np.linalg.eigh(weighted_gram(design, weights) * np.outer(scales, scales))
        of_outputs, turned = np.linalg.eigh(total)
        stiffness = np.outer(of_outputs.clip(0), of_features.clip(0))
        freedoms = axes**2 @ (stiffness / (1 + stiffness)).sum(axis=0)
        if turn == ROUNDS:
            break
        penalties = fit.penalties
        if turn:
            squares = np.bincount(groups, (fit.coefficients**2).sum(axis=0))
            penalties = (np.bincount(groups, freedoms) / (squares + 1e-12)).clip(*PENALTIES)[groups]
            penalties[0] = fit.penalties[0]
            scales = penalties**-0.5
            of_features, axes = np.linalg.eigh(weighted_gram(design, weights) * np.outer(scales, scales))
            stiffness = np.outer(of_outputs.clip(0), of_features.clip(0))
        frame = (turned, (1 + stiffness) ** -0.5, axes.T * scales)
        fit = _descended(design, loss, Fit(fit.coefficients, penalties), *frame)
    return fit._replace(freedom=float(freedoms.sum()))


def _descended(
    design: np.ndarray, loss: Loss, start: Fit, left: np.ndarray, sizes: np.ndarray, right: np.ndarray
) -> Fit:
    """The search runs in coordinates in which the curvature is about 1, so that it needs few steps."""

    def moved(step: np.ndarray) -> Fit:
        return Fit(start.coefficients + left @ (step.reshape(sizes.shape) * sizes) @ right, start.penalties)

    def objective(step: np.ndarray) -> tuple[float, np.ndarray]:
        fit = moved(step)
        value, gradient = loss.slope(fit.predictions(design))
        pull = fit.coefficients * fit.penalties
        gradient = left.T @ (gradient @ design + pull) @ right.T * sizes
        return value + np.vdot(pull, fit.coefficients) / 2, gradient.ravel()

    options = {"maxiter": MAX_ITERATIONS, "gtol": 0.05, "ftol": 1e-5}
    return moved(minimize(objective, np.zeros(sizes.size), jac=True, method="L-BFGS-B", options=options).x)
