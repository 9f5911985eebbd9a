"""Exercises on information."""

import numpy as np

from ..lessons import Quantity, Step


def placeholder(rng: np.random.RandomState) -> Step:
    n = rng.randint(2, 9)
    return Step("Double", "", question=f"Twice {n}?", answer=f"{2 * n}.", quantity=Quantity(2 * n, 0))


MAKERS = (placeholder,)
