"""The bank of each size that a criterion chooses from some of the frames."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..packets import gains
from ..trees.leaves import octave, uniform
from ..trees.nodes import Node, depth_of
from ..trees.pruning import pruning_path
from .joint import JointGrowth

CRITERIA = (*gains.CRITERIA, "joint", "octave", "uniform")


def banks_by_size(
    energies: np.ndarray, rows: np.ndarray, classes: np.ndarray, criterion: str, floor: float, loudness: bool
) -> Callable[[int], list[Node]]:
    """`energies` has shape (frames, channels, nodes). Only `rows` are read; `classes` are their codes."""
    depth = depth_of(energies.shape[-1])
    if criterion == "uniform":
        return uniform
    if criterion == "octave":
        return partial(octave, depth=depth)
    if criterion == "joint":
        return JointGrowth(energies, rows, classes, floor).of_size
    return pruning_path(gains.gains_on(energies, rows, classes[np.newaxis], criterion, loudness)[0]).of_size
