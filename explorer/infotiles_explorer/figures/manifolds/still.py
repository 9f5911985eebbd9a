"""The map as a file: a page, or a picture."""

import textwrap
from collections.abc import Sequence

import numpy as np
from bokeh.layouts import column
from PIL import Image

import infotiles as it

from ..saving import page_html
from ..style import PALETTE, plain_text
from .canvas import PngCanvas, SvgCanvas, font
from .labels import placed, plain, shortened
from .map import MARKERS, MapFigure, colour_of, map_picture, marker_of

WIDTH, HEIGHT = 1000, 640
MARGIN, LINE = 24, 20
# Room for a name or a thumbnail at the map's edge.
PADDING = np.array([110, 60])
TEXT_SIZE = 12
CAPTION_LETTERS = 125


def _ring(*radii: float, times: int, turn: float = 0.0) -> np.ndarray:
    count = len(radii) * times
    angles = 2 * np.pi * (np.arange(count) / count + turn)
    return np.column_stack([np.sin(angles), -np.cos(angles)]) * np.tile(radii, times)[:, np.newaxis]


SHAPES = {
    "circle": _ring(5, times=16),
    "square": _ring(6.5, times=4, turn=1 / 8),
    "triangle": _ring(7, times=3),
    "diamond": _ring(6.5, times=4),
    "inverted_triangle": _ring(7, times=3, turn=1 / 2),
    "plus": _ring(6.5, 6.5, 3, times=4, turn=-1 / 24),
    "star": _ring(7.5, 3.2, times=5),
}


def map_file(found: it.SetMap, suffix: str, sentences: Sequence[str]) -> bytes:
    """A page for ".html", and a picture for ".png" or ".svg". The sentences stand above the map."""
    if suffix != ".html":
        return _picture(found, SvgCanvas if suffix == ".svg" else PngCanvas, sentences)
    (figure := MapFigure()).show(map_picture(found, None), ())
    caption = plain_text("caption", text=" ".join(sentences))
    return page_html(column(caption, figure.plot, sizing_mode="stretch_both"), "A map of data sets").encode()


def _picture(found: it.SetMap, surface: type[PngCanvas | SvgCanvas], sentences: Sequence[str]) -> bytes:
    sets, picture = found.sets, map_picture(found, None)
    caption = [line for sentence in sentences for line in textwrap.wrap(plain(sentence), CAPTION_LETTERS)]
    classes = [shortened(name) for name in dict.fromkeys(sets.classes or ())]
    # Further classes would repeat a key.
    keys = classes if len(classes) <= len(PALETTE) * len(MARKERS) else []
    key_width = max(map(font(TEXT_SIZE).getlength, keys), default=0) + 40
    across, top = int((WIDTH - 2 * MARGIN) // key_width), MARGIN + LINE * (len(caption) + 1)
    canvas = surface(WIDTH, top + HEIGHT + LINE * -(-len(keys) // across) + MARGIN)

    canvas.text(MARGIN, MARGIN, picture.title, 17)
    for row, line in enumerate(caption, 1):
        canvas.text(MARGIN, MARGIN + 4 + LINE * row, line, 13)
    for rank, name in enumerate(keys):
        x, y = MARGIN + 6 + rank % across * key_width, top + HEIGHT + LINE * (rank // across + 0.5)
        canvas.polygon(SHAPES[marker_of(rank)] + (x, y), colour_of(rank), name)
        canvas.text(x + 12, y, name, TEXT_SIZE)

    points = np.column_stack([picture.points["x"], picture.points["y"]])
    # One scale serves both axes, so that distances stay true.
    scale = 1 / ((np.ptp(points, axis=0) / ((WIDTH, HEIGHT) - 2 * PADDING)).max() or 1)
    upward = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * scale
    places = upward * (1, -1) + (WIDTH / 2, top + HEIGHT / 2)
    for at, packed in zip(picture.pictured, picture.thumbnails["image"], strict=True):
        image = Image.fromarray(packed[::-1, :, np.newaxis].copy().view(np.uint8))
        canvas.image(round(places[at, 0] - image.width / 2), round(places[at, 1] - image.height / 2), image)
    size = 0.65 if picture.pictured else 1
    for at, place in enumerate(places):
        title = plain(f"{sets.names[at]} ({sets.classes[at]})" if sets.classes else sets.names[at])
        canvas.polygon(
            SHAPES[picture.points["marker"][at]] * size + place, picture.points["colour"][at], title
        )
    for at, (text, lift) in placed(sets, upward, picture.pictured, font(TEXT_SIZE).getlength).items():
        canvas.text(places[at, 0], places[at, 1] - lift, text, TEXT_SIZE, is_centred=True)
    return canvas.content()
