"""Image files, shrunk as they are read."""

import numpy as np
from PIL import Image

from ..._support.errors import InputError, warn
from ...containers.images import prepared_image
from ..files import Entry
from ..formats import format_of
from . import tiff
from .pixels import MAX_PIXELS, deep_colour, deep_pixels, opened, shallow_pixels, upright

SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".pgm", ".ppm", ".pbm", ".pnm"),
    *(".tif", ".tiff", ".bmp", ".gif", ".webp"),
)
MAX_BYTES = 500 * 10**6


def read_image(file: Entry) -> tuple[np.ndarray, str]:
    """The image, and how it is stored, such as "16-bit grey"."""
    content = file.read(MAX_BYTES)
    try:
        pixels, depth = (tiff.tiff_pixels if content.startswith(tiff.SIGNATURES) else _pixels)(
            file.name, content
        )
    except InputError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise InputError(f"{file.name} has more than the limit of {MAX_PIXELS:,} pixels") from error
    except Exception as error:  # The decoders raise many kinds.
        kind = format_of(file.name, content[:8192])
        if kind and f".{kind.lower()}" not in (*SUFFIXES, ".apng"):
            raise InputError(
                f"{file.name} is a {kind} file, which is not read; save it as PNG or TIFF"
            ) from error
        raise InputError(f"{file.name} is truncated, damaged or not an image") from error
    if min(pixels.shape[:2]) < 2:
        raise InputError(f"{file.name} is too narrow to be compared as an image")
    # A grey picture is often saved in colour, or with a palette.
    if pixels.shape[2] > 2 and (pixels[..., :2] == pixels[..., 1:3]).all():
        pixels = pixels[..., 2:]
    return prepared_image(file.name, pixels), f"{depth} {'colour' if pixels.shape[2] > 2 else 'grey'}"


def _pixels(name: str, content: bytes) -> tuple[np.ndarray, str]:
    image = opened(content)
    # A camera's second picture in a JPEG is only a preview.
    if getattr(image, "is_animated", False) and image.format != "MPO":
        warn(f"{name} holds several images, and only its first is used")
    if image.mode == "F":
        return deep_pixels(name, upright(content), 1), "32-bit floating-point"
    samples = upright(content) if image.mode.startswith("I") else deep_colour(content)
    if samples is None:
        return shallow_pixels(image), "8-bit"
    return deep_pixels(name, samples, 65535), "16-bit"
