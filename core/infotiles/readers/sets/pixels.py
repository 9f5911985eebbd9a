"""Pixels at their stored depth: getting them out of Pillow, and averaging blocks of them."""

import io

import numpy as np
from PIL import Image, ImageOps

from ..._support.errors import warn
from ..._support.hosting import claim_memory
from ...containers.hot_pixels import mended
from ...containers.images import LONGEST_SIDE

# Pillow would otherwise try every format that it knows, and runs an outside program for some.
FORMATS = ("PNG", "JPEG", "PPM", "TIFF", "BMP", "GIF", "WEBP")
MAX_PIXELS = 80_000_000
# Averaging blocks of pixels is quick, and is done down to this side before the careful shrinking.
ROUGH_SIDE = 2 * LONGEST_SIDE
# Pillow keeps the high byte of 16-bit colour. Told that the bytes lie the other way round, it keeps the low.
OTHER_ORDER = {"16B": "16L", "16L": "16B", "16N": "16B" if np.little_endian else "16L"}


def opened(content: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(content), formats=FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    return image


def claim_for_decoding(size: float) -> None:
    claim_memory(
        size, "decoding so large an image", f"shrink it, since {LONGEST_SIDE} pixels a side are compared"
    )


def upright(content: bytes, raw_mode: str | None = None) -> np.ndarray:
    """The image's samples, unpacked by another of Pillow's raw modes if one is given."""
    image = opened(content)
    claim_for_decoding(image.width * image.height * (12 + 6 * len(image.getbands())))
    if raw_mode:
        image.tile = [  # type: ignore[attr-defined]
            tile._replace(args=raw_mode if isinstance(tile.args, str) else (raw_mode, *tile.args[1:]))
            for tile in image.tile  # type: ignore[attr-defined]
        ]
    ImageOps.exif_transpose(image, in_place=True)
    return np.atleast_3d(np.asarray(image))


def deep_colour(content: bytes) -> np.ndarray | None:
    """The samples of an image with several channels of 16 bits. None for any other."""
    image = opened(content)
    if len(image.getbands()) == 1 or image.format not in ("PNG", "PPM", "TIFF"):
        return None
    codec, _, offset, details = image.tile[0]  # type: ignore[attr-defined]
    if codec == "ppm" and (top := details[-1]) > 255:
        samples = np.frombuffer(content, ">u2", image.width * image.height * 3, offset)
        return (samples * np.float32(65535 / top)).round().astype(np.uint16).reshape(image.height, -1, 3)
    bands, _, order = (details if isinstance(details, str) else details[0]).partition(";")
    if order not in OTHER_ORDER:
        return None
    if bands == "LA":
        return upright(content, "RGBA").view(">u2").astype(np.uint16)
    bands = bands.replace("a", "A")  # Or Pillow would divide each byte by the opacity.
    high, low = (upright(content, f"{bands};{each}") for each in (order, OTHER_ORDER[order]))
    return high.astype(np.uint16) << 8 | low


def shallow_pixels(image: Image.Image) -> np.ndarray:
    """Of an image with at most 8 bits in a channel."""
    image.draft(None, (ROUGH_SIDE, ROUGH_SIDE))
    claim_for_decoding(image.width * image.height * (5 if image.mode == "L" else 15))
    ImageOps.exif_transpose(image, in_place=True)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return np.atleast_3d(_reduced(np.asarray(image if image.mode == mode else image.convert(mode))))


def deep_pixels(name: str, samples: np.ndarray, white: float, blank: float = np.nan) -> np.ndarray:
    """Samples of shape (rows, columns, channels) as shares of `white`. `blank` marks those with no value."""
    planes, lacking = [], 0
    for stored in np.moveaxis(samples, 2, 0):
        known = np.isfinite(stored) & (stored != blank)
        if 0 < (count := known.size - np.count_nonzero(known)) < known.size:
            stored, lacking = np.where(known, stored, np.median(stored[known])), max(lacking, count)
        with np.errstate(over="ignore"):
            plane = stored.astype(np.float32)
        if 0 < float(stored.max()) - float(stored.min()) < 100 * float(np.spacing(np.abs(plane).max())):
            warn(f"the values of {name} differ only beyond their fifth digit, so much of its detail is lost")
        planes.append(_reduced(plane))
    if lacking:
        warn(f"{name} has no value in {lacking:,} of its pixels, which take the median of the others")
    return np.dstack(planes) / np.float32(white)


def _reduced(pixels: np.ndarray) -> np.ndarray:
    factor = max(pixels.shape[:2]) // ROUGH_SIDE
    return np.asarray(Image.fromarray(mended(pixels)).reduce(factor)) if factor > 1 else pixels
