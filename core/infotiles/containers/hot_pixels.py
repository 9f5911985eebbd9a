"""Single hot or dead pixels, which are mended before shrinking or a filter can smear them."""

import math

import numpy as np

# An image may have a stray for every so many pixels along its side: shrinking smears one over several.
SIDE_PER_STRAY = 8


def mended(image: np.ndarray) -> np.ndarray:
    """With each hot pixel of each channel replaced by the median of those around it."""
    result = image if image.ndim == 3 else image[..., np.newaxis]
    for channel in range(3 if result.shape[2] > 2 else 1):  # An opacity is left as it is.
        plane = np.ascontiguousarray(result[..., channel])
        hot = _hot(plane)
        result = result.copy() if len(hot) else result
        for row, column in hot:
            around = plane[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2]
            result[row, column, channel] = np.median(around)
    return result.reshape(image.shape)


def _hot(plane: np.ndarray) -> np.ndarray:
    """The places of a few pixels that lie beyond what any two neighbours reach, by more than its width."""
    none = np.empty((0, 2), int)
    if min(plane.shape) < 3:
        return none
    neighbours = [
        (plane[1:], plane[:-1]),
        (plane[:, 1:], plane[:, :-1]),
        (plane[1:, 1:], plane[:-1, :-1]),
        (plane[1:, :-1], plane[:-1, 1:]),
    ]
    low = min(float(np.maximum(*pair).min()) for pair in neighbours)
    high = max(float(np.minimum(*pair).max()) for pair in neighbours)
    if low >= high:  # A few dots on a flat ground are all that there is to compare.
        return none
    hot = (plane < np.float64(2 * low - high)) | (plane > np.float64(2 * high - low))
    few = max(1, math.isqrt(plane.size) // SIDE_PER_STRAY)
    return np.argwhere(hot) if 0 < np.count_nonzero(hot) <= few else none
