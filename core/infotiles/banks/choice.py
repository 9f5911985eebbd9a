"""The bank of each size that a criterion chooses from some of the frames."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .._pruning import Node, pruning_path
from ..packets import gains
from . import trees
from .joint import JointGrowth

CRITERIA = (*gains.CRITERIA, "joint", "octave", "uniform")


def banks_by_size(
    energies: np.ndarray, rows: np.ndarray, classes: np.ndarray, criterion: str, floor: float
) -> Callable[[int], list[Node]]:
    """`energies` has shape (frames, channels, nodes). Only `rows` are read; `classes` are their codes."""
    depth = energies.shape[-1].bit_length() - 1
    if criterion == "uniform":
        return trees.uniform
    if criterion == "octave":
        return partial(trees.octave, depth=depth)
    if criterion == "joint":
        return JointGrowth(energies, rows, classes, floor).of_size
    return pruning_path(gains.gains_on(energies, rows, classes, criterion)).of_size
