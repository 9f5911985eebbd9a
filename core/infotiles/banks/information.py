"""What held-out frames tell about their class, from the probabilities that a classifier gives them."""

import numpy as np

from .verdicts import LEAST_PROBABILITY

# Classifiers are often too sure. Their evidence is raised to a power, and mixed with a little guessing.
POWERS = (1, 0.7, 0.5, 0.35, 0.2, 0.1, 0)
GUESSING = np.array([0.001, 0.01, 0.1])


def log_ratios(probabilities: np.ndarray, truth: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """For each way to soften them, the sum over frames of ln(the true class's probability / its share)."""
    evidence = np.log(np.maximum(probabilities, LEAST_PROBABILITY) / shares, dtype=np.float32)
    ratios = []
    for power in POWERS:
        softened = np.exp(power * evidence)
        ratios.append(softened[np.arange(len(truth)), truth] / (softened @ shares.astype(np.float32)))
    mixed = np.multiply.outer(1 - GUESSING, ratios) + GUESSING[:, np.newaxis, np.newaxis]
    return np.log(mixed).sum(axis=-1).ravel()


def held_out_sum(by_fold: np.ndarray) -> float:
    """`by_fold` has a row of `log_ratios` for each fold, which is softened as suits the others best."""
    best = (by_fold.sum(axis=0) - by_fold).argmax(axis=1)
    return float(by_fold[np.arange(len(by_fold)), best].sum())
