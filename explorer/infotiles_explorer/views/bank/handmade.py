"""A hand-made tree in a URL: a hexadecimal number with bit 2**l - 1 + j set where node (l, j) is split."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import infotiles as it
from infotiles.frontend.banks import CRITERIA
from infotiles.frontend.nodes import ROOT, Node, nodes_to, split, splits_of


class Start(NamedTuple):
    """The bank with which edits began. Its text stands in the URL."""

    criterion: str
    n_bands: int | str
    settings: str
    """The `fingerprint` of the data and of the way in which it was tested then."""

    def __str__(self) -> str:
        return ".".join(map(str, self))


def start_in(text: str, depth: int) -> Start | None:
    """None if a link does not say, or names a bank that cannot be."""
    if not text:
        return None
    criterion, size, settings = text.split(".")
    if criterion not in CRITERIA or (size != "cv" and int(size) > 2**depth):
        return None
    return Start(criterion, size if size == "cv" else int(size), settings)


def fingerprint(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def written(leaves: Sequence[Node]) -> str:
    return f"{sum(1 << column for column in splits_of(leaves)):x}"


def leaves_in(text: str, depth: int) -> list[Node]:
    bits, leaves = int(text, 16) if re.fullmatch(r"[0-9a-fA-F]+", text) else -1, [ROOT]
    for column, node in enumerate(nodes_to(depth - 1)):
        if bits >> column & 1 and node in leaves:
            leaves = split(leaves, node)
    if int(written(leaves), 16) != bits:
        raise it.InputError(f"splits is not a tree of depth {depth} or less; press Undo all to drop it")
    return leaves
