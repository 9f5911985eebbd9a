"""Sets' names on the map, as many as fit without covering one another."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

import infotiles as it

LONGEST_NAME = 24
LINE_HEIGHT = 15
CHARACTER_WIDTH = 6.5
MOST_TRIED = 500
THUMBNAIL_SIDE = 40
# In pixels from the dot, upwards. Only among few sets are names stacked, in the farther places.
LIFTS = (13, -13, 29, -29, 45, -45, 61, -61)
FEW = 24


def plain(text: str) -> str:
    """Without line breaks, or the control characters that XML forbids."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def shortened(name: str) -> str:
    name, half = plain(name), LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _names_with_classes(sets: it.Sets) -> list[str]:
    """The class is added where the name does not show it."""
    names = [shortened(name) for name in sets.names]
    classes = map(shortened, sets.classes or [""] * len(sets))
    return [name if own in name else f"{name} ({own})" for name, own in zip(names, classes, strict=True)]


def placed(
    sets: it.Sets,
    places: np.ndarray,
    pictured: Sequence[int],
    width_of: Callable[[str], float] = lambda text: CHARACTER_WIDTH * len(text),
) -> dict[int, tuple[str, int]]:
    """For each set that has no thumbnail and room for a text: that text, and how far above the dot it stands.

    `places` are in pixels, with y upwards.
    """
    texts, seen, turns = _names_with_classes(sets), Counter[str](), {}
    for at, own in enumerate(sets.classes or [""] * len(sets)):
        if at not in pictured:
            seen[own] += 1
            turns[at] = seen[own]
    is_few = len(sets) <= FEW
    # A box is its centre, and half its width and height.
    boxes = np.array([(*places[at], THUMBNAIL_SIDE / 2, THUMBNAIL_SIDE / 2) for at in pictured]).reshape(
        -1, 4
    )
    labels = {}
    # Every class is given a name before any is given a second.
    for at in sorted(turns, key=turns.__getitem__)[:MOST_TRIED]:
        half, free = np.array([width_of(texts[at]) / 2 + 3, LINE_HEIGHT / 2]), []
        for lift in LIFTS if is_few else LIFTS[:2]:
            centre = places[at] + (0, lift)
            if not (np.abs(boxes[:, :2] - centre) < boxes[:, 2:] + half).all(axis=1).any():
                free.append(((np.abs(places - centre) < half + 3).all(axis=1).sum(), lift))
        if free:
            hidden, lift = min(free, key=lambda each: each[0])
            if not hidden or is_few:
                labels[at], boxes = (texts[at], lift), np.vstack([boxes, [*(places[at] + (0, lift)), *half]])
    return labels
