"""Points in the plane under the cells of two methods, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from bokeh.layouts import column, row
from bokeh.models import ColorBar, ColumnDataSource, HoverTool, LinearColorMapper, Range1d, Slider
from bokeh.palettes import interp_palette, varying_alpha_palette

import infotiles as it

from .plane import Plane
from .player import Player
from .style import (
    BLUE,
    GREY,
    METHOD_COLOURS,
    METHOD_NAMES,
    ORANGE,
    drawn_in_browser,
    plain_text,
    plot,
    script,
)

TERM_COLOURS = interp_palette(["#4a9fd8", "#f7f7f7", ORANGE], 255)
POINT_COLOURS = ("#1a1a1a", "#00805c")
MOST_STOPS = 150
BOX_COLUMNS = ("left", "right", "bottom", "top", "term", "count")


@dataclass(frozen=True, eq=False)
class CellsPicture:
    """All that is slow to prepare, so that a thread can do it."""

    estimates: Sequence[it.Estimate]
    truth: float | None
    plane: Plane
    layers: list[np.ndarray]
    boxes: list[dict[str, np.ndarray]]


def cells_picture(
    estimates: Sequence[it.Estimate], samples: Sequence[np.ndarray], truth: float | None, by_rank: bool
) -> CellsPicture:
    """`samples` holds the points, or those of P and of Q; ranks are counted among the last."""
    plane = Plane(samples[-1] if by_rank else np.concatenate(samples), by_rank)
    boxes = []
    for estimate in estimates:
        assert estimate.partition is not None
        built = estimate.partition.construction
        (left, bottom), (right, top) = plane.corners(built.low).T, plane.corners(built.high).T
        columns = dict(zip(BOX_COLUMNS, (left, right, bottom, top, built.terms, built.counts), strict=True))
        boxes.append(columns | {"born": built.born.astype(np.int32), "ended": built.ended.astype(np.int32)})
    return CellsPicture(estimates, truth, plane, [plane.picture(sample) for sample in samples], boxes)


class CellsFigure:
    """Holds every stage of each construction, so that the browser plays it without the server."""

    def __init__(self) -> None:
        self.cuts = Player("cuts", "Cuts made")
        self._caption = plain_text("caption", min_height=42)
        self._ranges = Range1d(0, 1), Range1d(0, 1)
        self._shading = LinearColorMapper(TERM_COLOURS, low=-1, high=1)
        self._layers = [
            ColumnDataSource({"image": [], "x": [], "y": [], "dw": [], "dh": []}, name=name)
            for name in ("points", "points of Q")
        ]
        self._panels = [
            _Panel(side, self._ranges, self._shading, self._layers, self.cuts.slider)
            for side in ("left", "right")
        ]
        bar = ColorBar(color_mapper=self._shading, width=12, title="A cell's term of the sum (nats)")
        self._panels[1].plot.add_layout(bar, "right")
        for panel in self._panels:
            panel.plot.min_border_right = 95
        panels = row(*(panel.layout for panel in self._panels), sizing_mode="stretch_both")
        self.layout = column(self._caption, self.cuts.layout, panels, sizing_mode="stretch_both")

    def show(self, picture: CellsPicture, caption: str, axes: Sequence[str], cuts: int | None) -> None:
        self._caption.text = caption
        plane = picture.plane
        for axis, low, high in zip(self._ranges, plane.low, plane.high, strict=True):
            axis.update(start=low, end=high)
        (x, y), (width, height) = plane.low, plane.high - plane.low
        for index, layer in enumerate(self._layers):
            images = picture.layers[index : index + 1]
            places = {"x": x, "y": y, "dw": width, "dh": height}
            layer.data = {"image": images, **{key: [value] * len(images) for key, value in places.items()}}
        partitions = [estimate.partition for estimate in picture.estimates if estimate.partition]
        # A few extreme cells would leave all the others pale.
        strongest = max(np.quantile(np.abs(np.concatenate([p.terms for p in partitions])), 0.98), 1e-6)
        strongest = 2 ** (np.ceil(2 * np.log2(strongest)) / 2)  # In steps, so the scale holds still.
        self._shading.update(low=-strongest, high=strongest)
        last = max(partition.construction.last_step for partition in partitions)
        stops = np.unique(np.geomspace(1, last + 1, min(MOST_STOPS, last + 1)).round()) - 1
        self.cuts.offer(
            range(last + 1) if last < MOST_STOPS else stops, last if cuts is None else min(cuts, last)
        )
        for panel, estimate, boxes in zip(self._panels, picture.estimates, picture.boxes, strict=True):
            panel.plot.xaxis.axis_label, panel.plot.yaxis.axis_label = (
                f"Quantile of {name}" if plane.by_rank else name for name in axes
            )
            panel.heading.styles = _heading_style(METHOD_COLOURS[estimate.method])
            panel.boxes.tags = [{"method": METHOD_NAMES[estimate.method], "truth": picture.truth}]
            panel.boxes.data = boxes


def _heading_style(colour: str) -> dict[str, str]:
    return {
        "font-size": "16px",
        "font-weight": "500",
        "border-left": f"6px solid {colour}",
        "padding-left": "8px",
    }


class _Panel:
    def __init__(
        self,
        side: str,
        ranges: tuple[Range1d, Range1d],
        shading: LinearColorMapper,
        layers: list[ColumnDataSource],
        slider: Slider,
    ) -> None:
        self.boxes = ColumnDataSource(
            {key: [] for key in (*BOX_COLUMNS, "born", "ended")}, name=f"{side} boxes"
        )
        cells = drawn_in_browser(f"{side} cells", *BOX_COLUMNS)
        self.heading = plain_text(
            f"{side} heading",
            syncable=False,
            min_height=24,
            styles=_heading_style(BLUE),
            margin=(6, 5, 2, 55),
        )
        self.plot = plot(f"{side} plot", x_range=ranges[0], y_range=ranges[1], min_height=300)
        self.plot.grid.visible = False
        fill = {"field": "term", "transform": shading}
        tiles = self.plot.quad(source=cells, fill_color=fill, line_color=GREY, line_width=0.7)
        # Q goes under P.
        for layer, colour in reversed(list(zip(layers, POINT_COLOURS, strict=True))):
            ink = LinearColorMapper(varying_alpha_palette(colour, 32), low=0, high=255)
            self.plot.image(source=layer, color_mapper=ink)
        self.plot.add_tools(
            HoverTool(renderers=[tiles], tooltips=[("Points", "@count"), ("Term", "@term{0.00000} nats")])
        )
        redraw = script("construction", boxes=self.boxes, cells=cells, slider=slider, heading=self.heading)
        for model, change in [
            (slider, "value"),
            (self.boxes, "data"),
            (self.boxes, "tags"),
            (self.plot, "inner_width"),
        ]:
            model.js_on_change(change, redraw)
        self.layout = column(self.heading, self.plot, sizing_mode="stretch_both")
