"""A bank as the leaves of a packet tree, from low to high."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from .._errors import InputError
from .._pruning import Node
from ..packets.nodes import band_edges, column_of


def checked_leaves(bands: Any, depth: int) -> list[Node]:
    try:
        nodes = [(level, position) for level, position in bands]
    except (TypeError, ValueError):
        nodes = []
    if not nodes or not all(isinstance(number, Integral) for node in nodes for number in node):
        raise InputError("the bands must be a list of (level, position) pairs of whole numbers")
    if not all(0 <= level <= depth for level, _ in nodes):
        raise InputError(f"the bands' levels must be from 0 to the depth, {depth}")
    leaves = sorted(((int(level), int(position)) for level, position in nodes), key=_low_edge)
    ends = [_low_edge((level, position + 1)) for level, position in leaves]
    if [*map(_low_edge, leaves), 1] != [0, *ends]:
        raise InputError("the bands must cover every frequency once, with no gap or overlap")
    return leaves


def split(leaves: Sequence[Node], node: Node) -> list[Node]:
    """With the leaf `node` replaced by its halves."""
    place, (level, position) = leaves.index(node), node
    return [*leaves[:place], (level + 1, 2 * position), (level + 1, 2 * position + 1), *leaves[place + 1 :]]


def merged(leaves: Sequence[Node], node: Node) -> list[Node]:
    """With all leaves below `node` replaced by it."""
    return sorted([node, *(leaf for leaf in leaves if node not in _ancestors(leaf))], key=_low_edge)


def splits_of(leaves: Iterable[Node]) -> list[int]:
    """The columns of the tree's internal nodes, whose gains add up to its score."""
    return sorted({column_of(node) for leaf in leaves for node in _ancestors(leaf)})


def uniform(size: int) -> list[Node]:
    """Bands of equal width. Between powers of two, the low ones are the narrower."""
    level = size.bit_length() - 1
    halved = size - 2**level
    return [(level + 1, j) for j in range(2 * halved)] + [(level, j) for j in range(halved, 2**level)]


def octave(size: int, depth: int) -> list[Node]:
    """The wavelet transform's bands. Past `depth` + 1 of them, the widest for its frequency is halved."""
    leaves = [(0, 0)]
    while len(leaves) < size:
        # A band's position is its lower edge divided by its width.
        leaves = split(leaves, min((leaf for leaf in leaves if leaf[0] < depth), key=lambda n: (n[1], -n[0])))
    return leaves


def band_names(leaves: Sequence[Node], sample_rate: float | None) -> list[str]:
    unit = "Hz" if sample_rate else "cycles/sample"
    edges = [
        [np.format_float_positional(edge, 6, fractional=False, trim="-") for edge in band]
        for band in band_edges(leaves, sample_rate)
    ]
    return [f"{low}-{high} {unit}" for low, high in edges]


def _low_edge(node: Node) -> Fraction:
    return Fraction(node[1], 2 ** node[0])


def _ancestors(node: Node) -> list[Node]:
    level, position = node
    return [(above, position >> (level - above)) for above in range(level)]
