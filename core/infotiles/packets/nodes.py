"""How nodes are numbered: node (level, j) is band j of 2**level, and column 2**level - 1 + j."""

from collections.abc import Iterable

import numpy as np

from .._pruning import Node


def column_of(node: Node) -> int:
    level, position = node
    return 2**level - 1 + position


def nodes_to(depth: int) -> list[Node]:
    """Every node down to level `depth`, in column order."""
    return [(level, position) for level in range(depth + 1) for position in range(2**level)]


def band_edges(nodes: Iterable[Node], sample_rate: float | None = None) -> np.ndarray:
    """A row (low, high) for each node, in Hz, or in cycles per sample without a rate.

    >>> band_edges([(4, 3)], sample_rate=128)
    array([[12., 16.]])
    """
    shares = [(position / 2**level, (position + 1) / 2**level) for level, position in nodes]
    return np.reshape(shares, (-1, 2)) * (sample_rate or 1.0) / 2
