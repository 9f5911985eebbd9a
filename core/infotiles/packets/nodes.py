"""How nodes are numbered: node (level, j) is band j of 2**level, and column 2**level - 1 + j."""

from collections.abc import Iterable

import numpy as np

from .._checks import number_between, whole_number
from .._errors import InputError
from .._pruning import Node

MAX_DEPTH = 12


def column_of(node: Node) -> int:
    level, position = node
    return 2**level - 1 + position


def checked_node(node: Node) -> Node:
    try:
        level, position = node
    except (TypeError, ValueError) as error:
        raise InputError(f"a node must be a pair (level, position), not {node!r}") from error
    level = whole_number("a node's level", level, 0, MAX_DEPTH)
    return level, whole_number("a node's position", position, 0, 2**level - 1)


def checked_rate(sample_rate: float | None) -> float:
    """With no rate, frequencies are in cycles per sample."""
    return 1.0 if sample_rate is None else number_between("sample_rate", sample_rate, 0)


def nodes_to(depth: int) -> list[Node]:
    """Every node down to level `depth`, in column order."""
    return [(level, position) for level in range(depth + 1) for position in range(2**level)]


def band_edges(nodes: Iterable[Node], sample_rate: float | None = None) -> np.ndarray:
    """A row (low, high) for each node, in Hz, or in cycles per sample without a rate.

    >>> band_edges([(4, 3)], sample_rate=128)
    array([[12., 16.]])
    """
    shares = [
        (position / 2**level, (position + 1) / 2**level) for level, position in map(checked_node, nodes)
    ]
    return np.reshape(shares, (-1, 2)) * checked_rate(sample_rate) / 2
