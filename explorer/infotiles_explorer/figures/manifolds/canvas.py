"""Two surfaces that take the same few drawing calls, and need no browser. Places are in pixels, y down."""

import base64
import io
from contextlib import suppress
from functools import cache
from html import escape

import numpy as np
from PIL import Image, ImageDraw, ImageFont

# Pillow's own font has few letters beyond English.
FONTS = ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf", "LiberationSans-Regular.ttf")
INK = "#222222"
# Pillow does not smooth edges, so it draws this many times too large.
FINENESS = 2


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)


def _png(image: Image.Image) -> bytes:
    image.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


class PngCanvas:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * FINENESS, height * FINENESS), "white")
        self._pen = ImageDraw.Draw(self._image)

    def polygon(self, corners: np.ndarray, colour: str, _title: str) -> None:
        self._pen.polygon((corners * FINENESS).ravel().tolist(), colour, "white")

    def text(self, x: float, y: float, words: str, size: int, is_centred: bool = False) -> None:
        anchor = "mm" if is_centred else "lm"
        self._pen.text((x * FINENESS, y * FINENESS), words, INK, font(size * FINENESS), anchor)

    def image(self, left: int, top: int, image: Image.Image) -> None:
        large = image.resize((image.width * FINENESS, image.height * FINENESS))
        self._image.paste(large, (left * FINENESS, top * FINENESS))

    def content(self) -> bytes:
        return _png(self._image)


class SvgCanvas:
    def __init__(self, width: int, height: int) -> None:
        self._parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Arial, sans-serif" fill="{INK}">',
            '<rect width="100%" height="100%" fill="white"/>',
        ]

    def polygon(self, corners: np.ndarray, colour: str, title: str) -> None:
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)
        self._parts.append(
            f'<polygon points="{points}" fill="{colour}" stroke="white" stroke-width="0.5">'
            f"<title>{escape(title)}</title></polygon>"
        )

    def text(self, x: float, y: float, words: str, size: int, is_centred: bool = False) -> None:
        self._parts.append(
            f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" font-size="{size}" '
            f'text-anchor="{"middle" if is_centred else "start"}">{escape(words)}</text>'
        )

    def image(self, left: int, top: int, image: Image.Image) -> None:
        self._parts.append(
            f'<image x="{left}" y="{top}" width="{image.width}" height="{image.height}" '
            f'href="data:image/png;base64,{base64.b64encode(_png(image)).decode()}"/>'
        )

    def content(self) -> bytes:
        return "\n".join([*self._parts, "</svg>\n"]).encode()
