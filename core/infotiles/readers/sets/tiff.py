"""TIFF files at their true depth."""

import io
import logging
import math
import zlib
from contextlib import suppress
from importlib.util import find_spec

import numpy as np
from PIL import Image, UnidentifiedImageError
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffPage

from ..._support.errors import InputError, warn
from ..._support.extras import optional_module
from .pixels import MAX_PIXELS, claim_for_decoding, deep_colour, deep_pixels, opened, shallow_pixels, upright

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
MAX_TIFF_BYTES = 8 * MAX_PIXELS
MAX_TIFF_PIECES = 200_000
DEFLATE = (COMPRESSION.ADOBE_DEFLATE, COMPRESSION.DEFLATE)
# These unpack into a buffer of a given size. The others state sizes of their own, which no limit would see.
BOUNDED = (COMPRESSION.NONE, *DEFLATE, *(COMPRESSION[name] for name in ("LZW", "PACKBITS", "LZMA", "ZSTD")))
GREYS = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
COLOURS: dict[int, int] = {PHOTOMETRIC.PALETTE: 1, PHOTOMETRIC.RGB: 3, PHOTOMETRIC.SEPARATED: 4}
# By the Orientation tag: the steps through the stored rows and columns. From 5 up, the two then swap.
STEPS = {2: (1, -1), 3: (-1, -1), 4: (-1, 1), 6: (-1, 1), 7: (-1, -1), 8: (1, -1)}

# Its complaints would otherwise be printed beside our own message.
logging.getLogger("tifffile").addHandler(logging.NullHandler())


def tiff_pixels(name: str, content: bytes) -> tuple[np.ndarray, str]:
    """The first image, roughly shrunk, and its depth in words."""
    # Microscopes' dialects would have every page listed. Only a series can lead to another file.
    with TiffFile(io.BytesIO(content), is_lsm=False, is_ndpi=False, is_scanimage=False) as file:
        page = file.pages.first
        _check_sizes(name, page, len(content))
        if page.imagedepth > 1 or _has_second_image(file):
            warn(f"{name} holds several images, and only its first is used")
        if _is_shallow(page):
            with suppress(UnidentifiedImageError, OSError, ValueError):
                return shallow_pixels(opened(content)), "8-bit"
        if page.dtype is None or page.dtype.kind == "c" or not isinstance(page.bitspersample, int):
            raise InputError(f"{name} is a TIFF of complex or unusual numbers, which is not read")
        if page.photometric not in (*GREYS, *COLOURS):
            raise _not_read(name, "in the colours", page.photometric)
        claim_for_decoding(2 * page.nbytes + 10 * page.imagewidth * page.imagelength)
        kind = {"f": " floating-point", "i": " signed"}.get(page.dtype.kind, "")
        return _shown(name, page, _samples(name, page, content)), f"{page.bitspersample}-bit{kind}"


def _check_sizes(name: str, page: TiffPage, size: int) -> None:
    if page.imagewidth * page.imagelength > MAX_PIXELS:
        raise Image.DecompressionBombError
    pieces = math.prod(page.chunked)
    if max(pieces * _piece_bytes(page) // 2, page.nbytes, sum(page.databytecounts)) > MAX_TIFF_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {MAX_TIFF_BYTES // 10**6} MB")
    if pieces > MAX_TIFF_PIECES:
        raise InputError(f"{name} has more than the limit of {MAX_TIFF_PIECES:,} strips or tiles")
    # tifffile would leave missing pieces black.
    if min(len(page.dataoffsets), len(page.databytecounts)) < pieces or max(page.dataoffsets) >= size:
        raise EOFError


def _piece_bytes(page: TiffPage) -> int:
    return math.prod(page.chunks) * (page.dtype.itemsize if page.dtype else 1)


def _has_second_image(file: TiffFile) -> bool:
    with suppress(IndexError, ValueError):
        return not file.pages[1].aspage().is_reduced
    return False


def _is_shallow(page: TiffPage) -> bool:
    """Whether 8 bits hold it. Pillow knows the most colour spaces and compressions of those."""
    if page.photometric == PHOTOMETRIC.PALETTE and _white_of_palette(page) == 255:
        return False
    if page.photometric in GREYS and page.samplesperpixel > 1 and not _opacity(page):
        return False
    return page.dtype in (np.uint8, np.bool_)


def _white_of_palette(page: TiffPage) -> int:
    """Some writers fill the 16 bits of a palette with 8-bit values."""
    return 255 if np.max(np.asarray(page.colormap)) < 256 else 65535


def _opacity(page: TiffPage) -> int | None:
    """The kind of the opacity that follows the colours, if there is one."""
    return next((kind for kind in page.extrasamples[:1] if kind != EXTRASAMPLE.UNSPECIFIED), None)


def _samples(name: str, page: TiffPage, content: bytes) -> np.ndarray:
    """As they are stored, but upright and of shape (rows, columns, samples)."""
    if page.compression not in BOUNDED:
        with suppress(UnidentifiedImageError):
            if _is_shallow(page):
                opened(content).load()  # If this fails, the data are at fault and not their kind.
        raise _not_read(name, "with the compression", page.compression)
    if not find_spec("imagecodecs") and not _needs_no_codec(page, content):
        if (samples := _by_pillow(name, page, content)) is not None:
            return samples
        optional_module("imagecodecs", "tiff", f"{name}, as it is packed,")
    planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    samples = np.moveaxis(planes, 0, 2).reshape(page.imagelength, page.imagewidth, -1)
    orientation = page.tags.valueof(274, 1)
    down, across = STEPS.get(orientation, (1, 1))
    return samples[::down, ::across].swapaxes(0, 1 if orientation in (5, 6, 7, 8) else 0)


def _needs_no_codec(page: TiffPage, content: bytes) -> bool:
    if page.bitspersample not in (1, 8, 16, 32, 64) or page.predictor > 2:
        return False
    if page.compression in DEFLATE:
        # tifffile by itself inflates without a bound.
        for offset, count in zip(page.dataoffsets, page.databytecounts, strict=False):
            stream = zlib.decompressobj()
            stream.decompress(content[offset : offset + count], 2 * _piece_bytes(page))
            if count and not stream.eof:
                raise EOFError
    return page.compression in (COMPRESSION.NONE, *DEFLATE)


def _by_pillow(name: str, page: TiffPage, content: bytes) -> np.ndarray | None:
    """The samples, where Pillow can stand in for the codecs."""
    try:
        mode = opened(content).mode
    except UnidentifiedImageError:
        return None
    if page.samplesperpixel == 1:
        # It takes the bytes that libtiff has already put in order for big-endian ones.
        if page.compression != COMPRESSION.NONE and page.parent.byteorder == ">" and mode in ("I", "F"):
            return upright(content).astype(page.dtype).byteswap()
        return upright(content).astype(page.dtype)
    if page.planarconfig == 1:
        return deep_colour(content)
    if mode not in ("RGB", "CMYK") and _opacity(page) != EXTRASAMPLE.UNASSALPHA:
        return None
    warn(f"only the upper 8 bits of {name} are read; for all 16, pip install 'infotiles[tiff]'")
    return upright(content).astype(np.uint16) * 257


def _shown(name: str, page: TiffPage, samples: np.ndarray) -> np.ndarray:
    """From stored samples to grey or red, green and blue, and any opacity."""
    opacity = _opacity(page)
    spare = page.samplesperpixel - bool(opacity)
    colours = COLOURS.get(page.photometric, 3 if spare >= 3 and not opacity else 1)
    if spare > colours:
        warn(f"{name} holds {spare} channels, and only its first {colours} can be used")
    bits, kind = page.bitspersample, samples.dtype.kind
    # Signed numbers are measurements, which seldom fill more than 16 bits.
    white = 1 if kind == "f" else 2 ** (min(bits, 16) if kind == "i" else bits) - 1
    if page.photometric == PHOTOMETRIC.PALETTE:
        return deep_pixels(
            name, np.asarray(page.colormap).T[samples[..., 0].astype(np.uint16)], _white_of_palette(page)
        )
    # Colours with an associated opacity already lie on black.
    used = samples[..., : colours + (opacity == EXTRASAMPLE.UNASSALPHA)]
    pixels = deep_pixels(name, used, white, page.nodata or np.nan)
    if page.photometric == PHOTOMETRIC.MINISWHITE and 262 in page.tags:
        pixels[..., :colours] = 1 - pixels[..., :colours]
    if page.photometric == PHOTOMETRIC.SEPARATED:
        return np.dstack([(1 - pixels[..., :3]) * (1 - pixels[..., 3:4]), pixels[..., 4:]])
    return pixels


def _not_read(name: str, how: str, code: int) -> InputError:
    return InputError(f"{name} is a TIFF {how} {getattr(code, 'name', code)}, which is not read")
