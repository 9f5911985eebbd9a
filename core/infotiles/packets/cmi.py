"""The information about the class that a split adds to its parent's energy."""

import math

import numpy as np

from ..partitions.chance import excess_information
from ..partitions.growth import darbellay_vajda
from ..partitions.tables import combined, plug_in_information


def cmi_gain(family: np.ndarray, classes: np.ndarray) -> float:
    """I(balance of the children; class | parent), less its exact expectation under shuffled labels."""
    n, (_, parent, lower, upper) = len(classes), family
    # Rises with lower/upper, as the log ratio does, and stays finite for silent frames.
    total = lower + upper
    balance = np.divide(lower - upper, total, out=np.zeros(n), where=total > 0)
    slabs, cells = max(1, round(math.sqrt(n) / 4)), max(2, round(n**0.2))
    return excess_information(parent, parent.argsort(), balance, balance.argsort(), classes, slabs, cells)


def product_cmi_gain(family: np.ndarray, classes: np.ndarray) -> float:
    """The estimate of Silva (2008, section 3.5), on a product of two Darbellay–Vajda partitions."""
    none = np.zeros_like(classes)
    of_parent, of_children = (
        darbellay_vajda(points, np.zeros(len(points), np.int64), none, classes).leaf_of_each_point()
        for points in (family[1:2], family[2:])
    )
    of_both = combined([of_parent, of_children], len(classes))
    return plug_in_information(of_both, classes) - plug_in_information(of_parent, classes)
