"""Groups within a lone recording, which share no sample."""

from collections import Counter

import numpy as np

from .recordings import Recording

# A group is at least this many frames long, and a class that occurs once is cut into up to this many.
SHORTEST_GROUP, PIECES = 2, 5


def stretches(
    parts: list[Recording], firsts: np.ndarray, starts: np.ndarray, length: int
) -> tuple[np.ndarray, list[str]]:
    """Each frame's group, or -1 if it spans two; and the groups' names.

    `firsts` holds each part's first frame, and `starts` each frame's first sample within its part.
    """
    counts = Counter(label for each in parts if each.segments for label in each.segments.labels)
    groups = []
    names: list[str] = []
    for each, own in zip(parts, np.split(starts, firsts[1:]), strict=True):
        borders = _borders(each, counts, SHORTEST_GROUP * length)
        first, last = (np.searchsorted(borders, own + offset, "right") - 1 for offset in (0, length - 1))
        groups.append(np.where(first == last, first + len(names), -1))
        names += [f"{each.name}, stretch {at + 1}" for at in range(len(borders))]
    return np.concatenate(groups), names


def _borders(part: Recording, counts: Counter[str], shortest: int) -> list[int]:
    """Where the groups begin: at labelled stretches, of which short ones are joined."""
    assert part.segments
    starts, ends = (np.rint(times * (part.rate or 1)) for times in (part.segments.starts, part.segments.ends))
    borders = [0]
    for start, end, label in zip(starts, ends, part.segments.labels, strict=True):
        pieces = int(np.clip((end - start) // shortest, 1, PIECES)) if counts[label] == 1 else 1
        for at in range(pieces):
            border = int(start + (end - start) * at / pieces)
            if border - borders[-1] >= shortest:
                borders.append(border)
    return borders
