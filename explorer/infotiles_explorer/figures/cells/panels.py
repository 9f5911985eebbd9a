"""Points in the plane under the cells of two methods, side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from bokeh.layouts import column, row
from bokeh.models import ColorBar, ColumnDataSource, HoverTool, LinearColorMapper, Range1d, Slider
from bokeh.palettes import interp_palette, varying_alpha_palette

import infotiles as it

from ..player import Player
from ..style import (
    BLUE,
    GREY,
    ORANGE,
    beside,
    drawn_in_browser,
    literal,
    method_colours,
    method_name,
    name_ticks,
    plain_text,
    plot,
    script,
    type_size,
)
from .matrix import MatrixFigure
from .plane import Plane

TERM_COLOURS = interp_palette(["#4a9fd8", "#f7f7f7", ORANGE], 255)
POINT_COLOURS = ("#1a1a1a", "#00805c")
MAX_STOPS = 150
# A heading is written after the layout, so on a phone its second line needs room beforehand.
TWO_LINES = "@media (max-width: 480px) { :host { min-height: 46px !important; } }"
BOX_COLUMNS = ("left", "right", "bottom", "top", "term", "count")


@dataclass(frozen=True, eq=False)
class Tiling:
    """Every box of one method's construction, placed in the plane."""

    method: str
    title: str
    boxes: dict[str, np.ndarray]
    terms: np.ndarray
    """Those of the cells that the method chose, at `step`."""
    step: int
    lambdas: np.ndarray | None


@dataclass(frozen=True, eq=False)
class CellsPicture:
    """All that is slow to prepare, so that a thread can do it."""

    tilings: Sequence[Tiling]
    truth: float | None
    plane: Plane
    layers: list[np.ndarray]
    lanes: Sequence[Sequence[str]] = ((), ())
    """For each axis, the labels drawn at 0, 1, 2, ..."""


def tiling(estimate: it.Estimate, plane: Plane, axes: Sequence[int] = (0, 1)) -> Tiling:
    """`axes` are those of the plane that the cells cut; they span any other."""
    partition = estimate.partition
    assert partition is not None
    built = partition.construction
    low, high = np.full((len(built.low), 2), -np.inf), np.full((len(built.low), 2), np.inf)
    low[:, axes], high[:, axes] = built.low, built.high
    (left, bottom), (right, top) = plane.corners(low).T, plane.corners(high).T
    boxes = dict(zip(BOX_COLUMNS, (left, right, bottom, top, built.terms, built.counts), strict=True))
    boxes |= {"born": built.born.astype(np.int32), "ended": built.ended.astype(np.int32)}
    return Tiling(
        estimate.method, method_name(estimate.method), boxes, partition.terms, partition.step, built.lambdas
    )


def cells_picture(
    estimates: Sequence[it.Estimate], samples: Sequence[np.ndarray], truth: float | None, by_rank: bool
) -> CellsPicture:
    """`samples` holds the points, or those of P and of Q; ranks are counted among the last."""
    plane = Plane(samples[-1] if by_rank else np.concatenate(samples), by_rank)
    tilings = [tiling(estimate, plane) for estimate in estimates]
    return CellsPicture(tilings, truth, plane, [plane.picture(sample) for sample in samples])


class CellsFigure:
    """Holds every stage of each construction, so that the browser plays it without the server."""

    def __init__(self, on_pair: Callable[[str, str], None] | None = None) -> None:
        self.cuts = Player("cuts", "Cuts made")
        self.lam = Player("lam", "Penalty λ on each cell", "Number((10 ** tick).toPrecision(3)).toString()")
        self.lam.layout.visible = False
        self.matrix = MatrixFigure(on_pair)
        self._picture: CellsPicture | None = None
        self._caption = plain_text("caption", min_height=42)
        self._ranges = Range1d(0, 1), Range1d(0, 1)
        self._shading = LinearColorMapper(TERM_COLOURS, low=-1, high=1)
        self._layers = [
            ColumnDataSource({"image": [], "x": [], "y": [], "dw": [], "dh": []}, name=name)
            for name in ("points", "points of Q")
        ]
        self._panels = [
            _Panel(side, self._ranges, self._shading, self._layers, self.cuts.slider, self.lam.slider)
            for side in ("left", "right")
        ]
        bar = ColorBar(color_mapper=self._shading, width=12, title="A cell's term of the sum (nats)")
        # A colour bar does not take the page's colour for text, as axes do.
        bar.update(major_label_text_color=GREY, title_text_color=GREY)
        self._panels[1].plot.add_layout(bar, "right")
        for panel in self._panels:
            panel.plot.min_border_right = 95
        panels = beside(self.matrix.plot, *(panel.layout for panel in self._panels))
        for player in (self.cuts, self.lam):
            player.take_keys(self._panels[1].plot)
            player.layout.styles = {**player.layout.styles, "min-width": "min(420px, 100%)"}
        self._players = players = row(
            self.cuts.layout, self.lam.layout, sizing_mode="stretch_width", styles={"flex-wrap": "wrap"}
        )
        self.layout = column(self._caption, players, panels, sizing_mode="stretch_both")

    def show(
        self,
        picture: CellsPicture,
        caption: str,
        axes: Sequence[str],
        cuts: int | None,
        lam: float | None,
        matrix: pd.DataFrame | None = None,
        normalised: bool = False,
    ) -> None:
        """With one tiling, a `matrix` may stand in place of the left panel."""
        if matrix is not None:
            self.matrix.show(matrix, *axes, normalised=normalised)
        self._caption.text = caption
        tilings = picture.tilings
        self._offer_cuts(max((each.step for each in tilings if each.lambdas is None), default=0), cuts)
        self._offer_lambdas(next((each for each in tilings if each.lambdas is not None), None), lam)
        if picture is self._picture:
            return
        self._picture = picture
        self.matrix.plot.visible = matrix is not None
        self._panels[0].layout.visible = len(tilings) == 2
        plane = picture.plane
        for axis, low, high in zip(self._ranges, plane.low, plane.high, strict=True):
            axis.update(start=low, end=high)
        (x, y), (width, height) = plane.low, plane.high - plane.low
        for index, layer in enumerate(self._layers):
            images = picture.layers[index : index + 1]
            places = {"x": x, "y": y, "dw": width, "dh": height}
            layer.data = {"image": images, **{key: [value] * len(images) for key, value in places.items()}}
        # A few extreme cells would leave all the others pale.
        strongest = max(np.quantile(np.abs(np.concatenate([t.terms for t in tilings])), 0.98), 1e-6)
        strongest = 2 ** (np.ceil(2 * np.log2(strongest)) / 2)  # In steps, so the scale holds still.
        self._shading.update(low=-strongest, high=strongest)
        # Each player stands over the panel that it moves.
        order = 1 if tilings[0].lambdas is None else -1
        self._players.children = [self.cuts.layout, self.lam.layout][::order]
        for panel, each in zip(self._panels[-len(tilings) :], tilings, strict=True):
            for axis, name, lanes in zip(
                (*panel.plot.xaxis, *panel.plot.yaxis), axes, picture.lanes, strict=True
            ):
                axis.axis_label = literal(f"Quantile of {name}" if plane.by_rank else name)
                name_ticks(axis, lanes)
            panel.plot.xaxis.major_label_orientation = (
                0.8 if len("".join(picture.lanes[0])) > 45 else "horizontal"
            )
            panel.heading.styles = _heading_style(*method_colours([each.method]))
            lambdas = None if each.lambdas is None else each.lambdas.tolist()
            panel.boxes.tags = [{"method": each.title, "truth": picture.truth, "lambdas": lambdas}]
            panel.boxes.data = each.boxes

    def _offer_cuts(self, last: int, cuts: int | None) -> None:
        self.cuts.layout.visible = last > 0
        stops = np.unique(np.geomspace(1, last + 1, min(MAX_STOPS, last + 1)).round()) - 1
        self.cuts.offer(
            range(last + 1) if last < MAX_STOPS else stops, last if cuts is None else min(cuts, last)
        )

    def _offer_lambdas(self, pruned: Tiling | None, lam: float | None) -> None:
        """The slider holds log10 of λ, and stops in the middle of each tree's range."""
        if pruned is None or pruned.lambdas is None or len(pruned.lambdas) < 2:
            self.lam.layout.visible = False
            return
        self.lam.layout.visible = True
        edges = np.log10(pruned.lambdas[:-1])
        edges = np.concatenate([[edges[0] + 0.2], edges, [edges[-1] - 0.2]])
        middles = (edges[:-1] + edges[1:]) / 2
        stops = middles[np.unique(np.geomspace(1, len(middles), MAX_STOPS).round().astype(int)) - 1]
        position = middles[pruned.step] if lam is None else np.log10(lam) if lam else middles[-1]
        self.lam.offer(stops[::-1], position, step=0.001)


def _heading_style(colour: str) -> dict[str, str]:
    return {
        "font-size": type_size(16),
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
        lam: Slider,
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
            stylesheets=[TWO_LINES],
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
        redraw = script(
            "construction", boxes=self.boxes, cells=cells, slider=slider, lam=lam, heading=self.heading
        )
        for model, change in [
            (slider, "value"),
            (lam, "value"),
            (self.boxes, "data"),
            (self.boxes, "tags"),
            (self.plot, "inner_width"),
        ]:
            model.js_on_change(change, redraw)
        self.layout = column(self.heading, self.plot, name=f"{side} panel", sizing_mode="stretch_both")
