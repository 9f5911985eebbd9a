"""The map, with a point or a thumbnail for each set."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from bokeh.events import DoubleTap, Tap
from bokeh.models import (
    ColorBar,
    ColumnDataSource,
    CustomJS,
    HoverTool,
    LinearColorMapper,
)
from bokeh.palettes import Viridis256
from PIL import Image

import infotiles as it

from ..legends import ROWS, Key, Keys
from ..lettering import write_on
from ..style import BLUE, GREY, PALETTE, VERMILION, drawn_in_browser, literal, plot, script
from .labels import THUMBNAIL_SIDE, placed, shortened

PAIR_COLOURS = (BLUE, VERMILION)
# The pair's colours come last, so that a few classes do not share them.
CLASS_COLOURS = tuple(sorted(PALETTE, key=PAIR_COLOURS.__contains__))
PARAMETER_WORDS = {"μ": "centre μ", "σ": "spread σ", "angle": "angle (degrees)"}
METHOD_TITLES = {
    "isomap": "Isomap",
    "mds": "Classical scaling",
    "laplacian": "Laplacian eigenmap",
    "tsne": "t-SNE",
}
# With the palette, they tell 56 classes apart.
MARKERS = ("circle", "square", "triangle", "diamond", "inverted_triangle", "plus", "star")
THUMBNAILS_ACROSS = 11
MAX_NAMED = 12
# The pixels across that the dots are taken to span, when names are fitted in.
USUAL_SPAN = 420
# Images that are all darker than this are brightened.
DIM = 0.25


@dataclass(frozen=True, eq=False)
class MapPicture:
    title: str
    points: dict[str, Any]
    thumbnails: dict[str, Any]
    parameter: str | None
    """The one whose values colour the points."""
    values: np.ndarray | None
    legend: list[str]
    pictured: list[int]
    """The sets that have thumbnails."""
    scale: str
    """The axis's title."""


def map_picture(found: it.SetMap, parameter: str | None) -> MapPicture:
    sets, places = found.sets, np.pad(found.coordinates, [(0, 0), (0, 1)])[:, :2]
    x, y = places.T
    classes = list(dict.fromkeys(sets.classes or ()))
    ranks = [classes.index(each) for each in sets.classes or ()] or [0] * len(sets)
    values = None if parameter is None else sets.parameters[parameter]
    if values is None:
        fills = [colour_of(rank) for rank in ranks]
    else:
        fills = [Viridis256[shade] for shade in ((values - values.min()) / np.ptp(values) * 255).astype(int)]
    shown = _well_apart(places) if sets.kind == "images" else []
    labels = {}
    # The names of a built-in family only repeat its colours.
    if values is None or len(sets) <= MAX_NAMED:
        labels = placed(sets, places * USUAL_SPAN / (np.ptp(places, axis=0).max() or 1), shown)
    texts, lifts = zip(*(labels.get(at, ("", 0)) for at in range(len(sets))), strict=True)
    points = {
        "x": x,
        "y": y,
        "name": list(sets.names),
        "class": list(sets.classes or [""] * len(sets)),
        "label": list(texts),
        "drop": [-lift for lift in lifts],
        "colour": fills,
        "marker": [marker_of(rank) for rank in ranks],
    }
    brightest = max((sets.sets[at].max() for at in shown), default=1)
    images = [_thumbnail(sets.sets[at] / (brightest if 0 < brightest < DIM else 1)) for at in shown]
    thumbnails = {
        "x": x[shown],
        "y": y[shown],
        "image": images,
        "width": [image.shape[1] for image in images],
        "height": [image.shape[0] for image in images],
        "gap": [_gap(places)] * len(images),
    }
    key = (
        f", coloured by {PARAMETER_WORDS.get(parameter or '', parameter or 'class')}"
        if parameter or classes
        else ""
    )
    legend = classes if values is None and len(classes) <= ROWS else []
    title = f"{METHOD_TITLES[found.method]}{key}"
    scale = "Fisher distance, across or up" if found.method in ("isomap", "mds") else "No unit"
    return MapPicture(title, points, thumbnails, parameter, values, legend, shown, scale)


def colour_of(rank: int) -> str:
    return CLASS_COLOURS[rank % len(CLASS_COLOURS)]


def marker_of(rank: int) -> str:
    return MARKERS[rank // len(PALETTE) % len(MARKERS)]


def _gap(points: np.ndarray) -> float:
    return float(np.ptp(points, axis=0).max() / THUMBNAILS_ACROSS)


def _well_apart(points: np.ndarray) -> list[int]:
    """Points whose thumbnails do not cover one another."""
    gap, kept = _gap(points), [0]
    for at, point in enumerate(points):
        if np.abs(points[kept] - point).max(axis=1).min() > gap:
            kept.append(at)
    return kept


def _thumbnail(image: np.ndarray) -> np.ndarray:
    levels = (image - image.min()) / (np.ptp(image) or 1) if np.abs(image - 0.5).max() > 0.501 else image
    levels = np.broadcast_to((levels.clip(0, 1) * 255).astype(np.uint8), (*image.shape[:2], 3))
    rows, columns = (max(1, THUMBNAIL_SIDE * side // max(image.shape[:2])) for side in image.shape[:2])
    small = Image.fromarray(levels).resize((columns, rows)).convert("RGBA")
    return np.array(small)[::-1].copy().view(np.uint32)[..., 0]


class MapFigure:
    def __init__(self, on_pick: Callable[[int], None] | None = None) -> None:
        self._on_pick = on_pick
        self._picture: MapPicture | None = None
        self._points = ColumnDataSource(
            {key: [] for key in ("x", "y", "name", "class", "label", "drop", "colour", "marker")}, name="sets"
        )
        self._thumbnails = ColumnDataSource(
            {key: [] for key in ("x", "y", "image", "width", "height", "gap")}, name="thumbnails"
        )
        drawn = drawn_in_browser("drawn thumbnails", "x", "y", "image", "width", "height")
        names = drawn_in_browser("drawn names", "x", "y", "label", "shift", "drop")
        self._picked = ColumnDataSource({"x": [], "y": [], "colour": []}, name="picked")
        self.plot = chart = plot(
            "map",
            title="",
            tools="pan,wheel_zoom,reset",
            active_scroll="wheel_zoom",
            toolbar_location="above",
            match_aspect=True,
            min_height=300,
        )
        chart.toolbar.logo = None
        # Both directions have one scale, so one axis serves.
        chart.grid.visible = chart.yaxis.visible = False
        on_screen = {"dw_units": "screen", "dh_units": "screen", "anchor": "center"}
        chart.image_rgba(source=drawn, dw="width", dh="height", **on_screen)
        dots = chart.scatter(
            source=self._points, marker="marker", size=8, fill_color="colour", line_color=GREY, line_width=0.5
        )
        # A thumbnail's size in pixels would count as a size in the data.
        for side in (chart.x_range, chart.y_range):
            side.renderers = [dots]
        write_on(
            chart, "x", "y", "label", source=names, x_offset="shift", y_offset="drop", text_align="center"
        )
        self.rings = chart.scatter(
            source=self._picked, size=19, fill_color=None, line_color="colour", line_width=3.5
        )
        self._hover = HoverTool(renderers=[dots], tooltips=[("Set", "@name")], limit=3, visible=False)
        chart.add_tools(self._hover)
        self._bar = ColorBar(
            color_mapper=LinearColorMapper(Viridis256, low=0, high=1),
            width=10,
            visible=False,
            major_label_text_color=GREY,
        )
        chart.add_layout(self._bar, "right")
        self._keys = Keys(chart)
        self._keys.legend.name = "classes"
        sources = {"points": self._points, "thumbnails": self._thumbnails, "drawn": drawn, "names": names}
        fit = script("map", chart=chart, dots=dots.glyph, bar=self._bar, side=THUMBNAIL_SIDE, **sources)
        for model, change in [
            (chart, "inner_height"),
            *((side, end) for side in (chart.x_range, chart.y_range) for end in ("start", "end")),
            (self._points, "data"),
            (self._thumbnails, "data"),
        ]:
            model.js_on_change(change, fit)
        # A new map is seen whole, wherever the last was zoomed to.
        self._points.js_on_change("data", CustomJS(args={"chart": chart}, code="chart.reset.emit()"))
        # Bokeh takes any two quick clicks for a double one, even on different points.
        for click in (Tap, DoubleTap) if on_pick else ():
            chart.on_event(click, self._tapped)

    def show(self, picture: MapPicture, pair: tuple[int, ...]) -> None:
        places = {key: picture.points[key][list(pair)] for key in ("x", "y")}
        self._picked.data = {**places, "colour": list(PAIR_COLOURS[: len(pair)])}
        if picture is self._picture:
            return
        self._picture = picture
        self.plot.title.text = literal(picture.title)
        self.plot.xaxis.axis_label = picture.scale
        is_bare = not picture.pictured and not any(picture.points["label"])
        self.plot.x_range.range_padding = self.plot.y_range.range_padding = 0.08 if is_bare else 0.14
        self._points.data, self._thumbnails.data = picture.points, picture.thumbnails
        self._hover.tooltips = [("Set", "@name"), *[("Class", "@class")] * any(picture.points["class"])]
        self._keys.show(
            *(Key(shortened(name), colour_of(at), marker_of(at)) for at, name in enumerate(picture.legend))
        )
        self._bar.visible = picture.values is not None
        if picture.values is not None:
            self._bar.color_mapper.update(low=picture.values.min(), high=picture.values.max())

    def _tapped(self, event: Any) -> None:
        if self._picture and self._on_pick:
            points = self._picture.points
            self._on_pick(int(np.hypot(points["x"] - event.x, points["y"] - event.y).argmin()))
