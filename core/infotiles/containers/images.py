"""Images in the one form that readers give and distances take."""

from typing import Any

import numpy as np
from skimage.transform import resize
from skimage.util import img_as_float32

from .._support.errors import InputError
from .hot_pixels import mended

# Larger images are first shrunk to this many pixels along their longer side.
LONGEST_SIDE = 128


def prepared_image(name: str, given: Any, mends: bool = True) -> np.ndarray:
    """Of shape (rows, columns, 1 or 3), with the range of 8 and 16 bits scaled to that from 0 to 1."""
    try:
        image = np.asarray(given)
    except ValueError as error:
        raise InputError(f"{name} has rows of unequal lengths") from error
    image = image[..., np.newaxis] if image.ndim == 2 else image
    if (
        image.ndim != 3
        or not 1 <= image.shape[2] <= 4
        or min(image.shape[:2]) < 2
        or image.dtype.kind not in "buif"
    ):
        raise InputError(f"{name} must be numbers of shape (rows, columns[, colours]), not {image.shape}")
    image = img_as_float32(image) if image.dtype in (np.uint8, np.uint16) else np.asarray(image, np.float32)
    if not np.isfinite(image).all():
        raise InputError(f"{name} holds NaN or infinite values")
    image = mended(image) if mends else image
    if image.shape[2] % 2 == 0:
        opacity = image[..., -1:]
        image = image[..., :-1] * opacity / max(opacity.max(), 1)
    if (excess := max(image.shape[:2]) / LONGEST_SIDE) > 1:
        image = resize(image, [max(2, round(side / excess)) for side in image.shape[:2]], preserve_range=True)
    return image
