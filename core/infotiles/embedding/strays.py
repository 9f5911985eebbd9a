"""Stray pixels, such as saturated ones, which would stretch the range over which cuts are drawn."""

import math
from collections.abc import Iterable

import numpy as np

from .._support.hosting import checkpoint
from ..containers.hot_pixels import SIDE_PER_STRAY

Range = tuple[float, float]
UNBOUNDED: Range = (-math.inf, math.inf)


def usual_range(images: Iterable[np.ndarray]) -> Range:
    """The values that the images span without each one's few darkest and brightest pixels."""
    ends = []
    for image in images:
        checkpoint()
        rows, columns, colours = image.shape
        few = math.isqrt(rows * columns) // SIDE_PER_STRAY * colours
        ends.append(np.sort(image, axis=None)[[few, -1 - few]])
    return float(np.min(ends)), float(np.max(ends))


def without_strays(image: np.ndarray, usual: Range) -> np.ndarray:
    """A pixel that lies beyond the range by over half its width takes the nearest of the other values."""
    own = usual_range([image])
    low, high = min(usual[0], own[0]), max(usual[1], own[1])
    if low == high:  # A few dots on a flat ground are all that there is to compare.
        return image
    others = image[(image >= low - (high - low) / 2) & (image <= high + (high - low) / 2)]
    return image if others.size == image.size else image.clip(others.min(), others.max())
