"""How often a set's nearest neighbour is of its own class."""

import hashlib

import numpy as np
import pandas as pd

from .._support.errors import listed, warn
from ..containers.sets import Sets

# Distances that differ by less are tied.
ROUNDING = 1e-6


def neighbour_accuracy(sets: Sets, distances: np.ndarray) -> tuple[float | None, float | None]:
    """The share of sets whose nearest other is of their class, and its mean over all shuffles of the classes.

    Tied neighbours share one vote, so the order of the sets cannot matter. A set's exact copies are left out
    with it, or each would only find itself.
    """
    if not sets.classes:
        return None, None
    classes, names = pd.factorize(pd.Series(sets.classes), use_na_sentinel=False)
    counts, n = np.bincount(classes), len(classes)
    if not 1 < len(counts) < n:
        return None, None
    if (counts == 1).any():
        warn(f"a class of one set counts as a miss in the accuracy: {listed(names[counts == 1], 3)}")
    digests = [hashlib.sha256(np.asarray(each, float).tobytes()).hexdigest() for each in sets]
    originals = np.unique(digests, return_inverse=True)[1]
    if copies := n - 1 - originals.max():
        warn(f"{copies:,} of the sets are exact copies of others; in the accuracy, a copy is no neighbour")
    hits = []
    for at, row in enumerate(distances):
        others = np.where(originals == originals[at], np.inf, row)
        nearest = others <= others.min() + ROUNDING
        nearest[at] = False
        hits.append(np.mean(classes[nearest] == classes[at]))
    return float(np.mean(hits)), float(counts @ (counts - 1) / (n * (n - 1)))
