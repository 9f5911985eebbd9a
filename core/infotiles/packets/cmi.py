"""The information about the class that a split adds to its parent's energy."""

import math

import numpy as np

from ..partitions.chance import excess_information
from ..partitions.growth import darbellay_vajda
from ..partitions.tables import combined, plug_in_information


def cmi_gain(family: np.ndarray, classes: np.ndarray) -> float:
    """I(balance of the children; class | parent), less its exact expectation under shuffled labels."""
    return float(cmi_gains(family, classes[np.newaxis])[0])


def cmi_gains(family: np.ndarray, labellings: np.ndarray) -> np.ndarray:
    """The same for each row of `labellings`, which share the sorting."""
    n, parent, balance = family.shape[1], family[1], _balance(family)
    slabs, cells = max(1, round(math.sqrt(n) / 4)), max(2, round(n**0.2))
    codes = labellings.astype(np.int32, copy=False)
    return excess_information(parent, parent.argsort(), balance, balance.argsort(), codes, slabs, cells)


def balance_gains(family: np.ndarray, labellings: np.ndarray) -> np.ndarray:
    """I(balance of the children; class), in which the parent's loudness has no part."""
    return information_in(_balance(family), labellings)


def information_in(values: np.ndarray, labellings: np.ndarray) -> np.ndarray:
    """I(value; class) for each row of `labellings`, less its exact expectation under shuffled labels."""
    values, cells = np.ascontiguousarray(values), cells_for(labellings[0])
    order, codes = values.argsort(), labellings.astype(np.int32, copy=False)
    return excess_information(values, order, values, order, codes, 1, cells)


def cells_for(classes: np.ndarray) -> int:
    """A multiple of the number of classes if they are few, so that equal ones can be parted cleanly."""
    cells, kinds = max(2, round(math.sqrt(len(classes)) / 2)), int(classes.max()) + 1
    return cells + -cells % kinds if kinds <= 2 * cells else cells


def product_cmi_gain(family: np.ndarray, classes: np.ndarray) -> float:
    """The estimate of Silva (2008, section 3.5), on a product of two Darbellay–Vajda partitions."""
    none = np.zeros_like(classes)
    of_parent, of_children = (
        darbellay_vajda(points, np.zeros(len(points), np.int64), none, classes).leaf_of_each_point()
        for points in (family[1:2], family[2:])
    )
    of_both = combined([of_parent, of_children], len(classes))
    return plug_in_information(of_both, classes) - plug_in_information(of_parent, classes)


def _balance(family: np.ndarray) -> np.ndarray:
    """It rises with lower/upper, as the log ratio does, and stays finite for silent frames."""
    lower, upper = family[2:]
    total = lower + upper
    return np.divide(lower - upper, total, out=np.zeros(len(total)), where=total > 0)
