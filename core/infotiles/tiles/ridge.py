"""The classifier on top of the tiles: ridge regression on the classes, with a Laplacian kernel."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import brentq
from scipy.special import softmax

from .._support.compiling import kernel
from .._support.threads import slices

CLIP = 3.0
# The kernel is exp(-DECAY × the mean absolute difference of the standardised tiles).
DECAY = 0.5
PENALTY = 0.05
MAX_LANDMARKS = 1000
ROWS_AT_ONCE = 1024
SHARPNESSES = (1e-3, 100.0)


@dataclass(frozen=True, eq=False)
class KernelRidge:
    """A class's score is its prior, plus a weighted sum of the example's likeness to the landmarks."""

    centres: np.ndarray
    spreads: np.ndarray
    landmarks: np.ndarray
    """Shape (tiles, landmarks): standardised training examples."""
    weights: np.ndarray
    """Shape (landmarks, classes)."""
    priors: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, classes: np.ndarray, count: int) -> "KernelRidge":
        """`classes` are codes below `count`."""
        centres, spreads = values.mean(axis=0, dtype=float), values.std(axis=0, dtype=float)
        spreads[spreads == 0] = 1
        scores = _standardised(values, centres, spreads)
        priors = np.bincount(classes, minlength=count) / len(classes)
        targets = np.eye(count) - priors
        landmarks = np.ascontiguousarray(scores[spread_over(classes, MAX_LANDMARKS)].T)
        own = _likeness(np.ascontiguousarray(landmarks.T), landmarks).astype(float)
        if len(own) == len(scores):
            system, sums = own + PENALTY * np.eye(len(own)), targets[classes]
        else:  # Nyström's method: every example counts, but only the landmarks have weights.
            system, sums = PENALTY * (own + 1e-3 * np.eye(len(own))), np.zeros((len(own), count))
            for part in slices(len(scores), ROWS_AT_ONCE):
                likeness = _likeness(scores[part], landmarks).astype(float)
                system += likeness.T @ likeness
                sums += likeness.T @ targets[classes[part]]
        weights = cho_solve(
            cho_factor(system, overwrite_a=True, check_finite=False), sums, check_finite=False
        )
        return cls(centres, spreads, landmarks, np.ascontiguousarray(weights), priors)

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Shape (examples, classes): near 1 for the class that an example is like, and 0 for the others."""
        scores = _standardised(values, self.centres, self.spreads)
        parts = slices(len(scores), ROWS_AT_ONCE)
        return (
            np.concatenate([_likeness(scores[part], self.landmarks) @ self.weights for part in parts])
            + self.priors
        )


def fitted_sharpness(scores: np.ndarray, classes: np.ndarray) -> float:
    """The factor whose softmax fits held-out scores best. As in Platt's method, n examples that are all
    right vouch for a probability of only (n + 1) / (n + 2)."""
    doubt = 1 / (len(classes) + 2)
    right = scores[np.arange(len(classes)), classes]
    wanted = np.mean((1 - doubt) * right + doubt * (scores.sum(axis=1) - right) / (scores.shape[1] - 1))

    def slope(sharpness: float) -> float:
        return float(np.vdot(softmax(sharpness * scores, axis=1), scores) / len(scores) - wanted)

    low, high = SHARPNESSES
    return low if slope(low) >= 0 else high if slope(high) <= 0 else brentq(slope, low, high, xtol=1e-3)


def spread_over(classes: np.ndarray, most: int) -> np.ndarray:
    """At most `most` rows, in order, evenly spaced within each class. Small classes are favoured."""
    if len(classes) <= most:
        return np.arange(len(classes))
    order, counts = classes.argsort(kind="stable"), np.bincount(classes)
    within = np.arange(len(classes)) - (np.cumsum(counts) - counts)[classes[order]]
    turns = (within * (np.sqrt(5) - 1) / 2 % 1) * np.sqrt(counts)[classes[order]]
    return np.sort(order[turns.argsort(kind="stable")[:most]])


def _standardised(values: np.ndarray, centres: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(((values - centres) / spreads).clip(-CLIP, CLIP), np.float32)


def _likeness(scores: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    exponents = _distances(scores, landmarks)
    exponents *= -DECAY / len(landmarks)
    return np.exp(exponents, out=exponents)


@kernel
def _distances(scores: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    distances = np.zeros((len(scores), landmarks.shape[1]), np.float32)
    for row in range(len(scores)):
        own = distances[row]
        for tile in range(len(landmarks)):
            score, others = scores[row, tile], landmarks[tile]
            for at in range(len(own)):
                own[at] += abs(score - others[at])
    return distances
