"""One method's cells over the points, in a square with histograms along two sides."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.layouts import column
from bokeh.models import (
    ColorBar,
    ColumnDataSource,
    DatetimeTicker,
    DatetimeTickFormatter,
    FixedTicker,
    HoverTool,
    LinearColorMapper,
    Range1d,
    Slider,
)
from bokeh.palettes import interp_palette

from ..style import (
    GREY,
    ORANGE,
    UPRIGHT,
    drawn_in_browser,
    literal,
    name_ticks,
    plain_text,
    plot,
    script,
    stack,
    type_size,
)
from ..table.axes import label_axis, title_of
from ..table.words import duration_marks
from .picture import BOX_COLUMNS, MARGIN, CellsPicture, Tiling

TERM_COLOURS = interp_palette(["#2f8fd0", "#f7f7f7", ORANGE], 63)
POINT_COLOURS = ("#1a1a1a", "#00805c")
# From how many points a dot has what radius, as a share of the square's side.
RADII = ((1200, 0.0027), (400, 0.0036), (0, 0.005))
# A cell's shade is asinh(its term ÷ its share of the picture ÷ FAINT). The scale is the same for all data.
FAINT = 0.2
KEY = {-10: "−10", -1: "−1", 0: "0", 1: "+1", 10: "+10"}
# Each gives the whole date, since no other label does.
DATE_FORMATS = {
    **dict.fromkeys(("microseconds", "milliseconds"), "%Y-%m-%d\n%H:%M:%S.%3N"),
    **dict.fromkeys(("seconds", "minsec"), "%Y-%m-%d\n%H:%M:%S"),
    **dict.fromkeys(("minutes", "hourmin", "hours"), "%Y-%m-%d\n%H:%M"),
    "days": "%Y-%m-%d",
    "months": "%b %Y",
    "years": "%Y",
}
# `square.js` measures how much wider than high the axes and the colour bar make the plot.
SQUARE = """:host {
  max-width: calc(100cqh + var(--wider, 0px)) !important;
  max-height: calc(100cqw - var(--wider, 0px)) !important;
}"""
ROOM = f"""
:host {{ container-type: size; min-height: {type_size(230)} !important; }}
{UPRIGHT} {{ :host {{ min-height: min(100vw - 70px, 420px) !important; }} }}
:host(.slanted) {{ min-height: {type_size(320)} !important; }}
"""
# A heading is written after the layout, so its lines need room beforehand.
HEADING = f"""
:host {{ min-height: {type_size(48)} !important; white-space: pre-line; line-height: 1.25; }}
.bk-clearfix {{ display: block !important; }}
.bk-clearfix::before {{ display: none; }}
:host(.leads) .bk-clearfix::first-line {{ font-size: {type_size(24)}; font-weight: 600; }}
"""


class Shared:
    """The models that both squares draw."""

    def __init__(self) -> None:
        self.ranges = Range1d(0, 1), Range1d(0, 1)
        self.dots = [ColumnDataSource({"x": [], "y": []}, name=name) for name in ("points", "points of Q")]
        # Always four rows, because Bokeh may paint a new row of patches before it has placed it.
        colours = [GREY] * 2 + [POINT_COLOURS[1]] * 2
        self.margins = ColumnDataSource(
            {"xs": [[]] * 4, "ys": [[]] * 4, "colour": colours}, name="histograms"
        )
        shades = np.arcsinh(np.array(list(KEY)) / FAINT).round(3).tolist()
        self.shading = LinearColorMapper(TERM_COLOURS, low=1.06 * shades[0], high=1.06 * shades[-1])
        self.key = {
            "ticker": FixedTicker(ticks=shades),
            "major_label_overrides": dict(zip(shades, KEY.values(), strict=True)),
        }

    def show(self, picture: CellsPicture) -> None:
        for axis, low, high in zip(self.ranges, picture.plane.low, picture.plane.high, strict=True):
            axis.update(start=low, end=high + MARGIN * (high - low))
        for source, layer in zip(self.dots, (*picture.layers, None), strict=False):
            source.data = layer.dots if layer else {"x": [], "y": []}
        outlines: dict[str, list[Any]] = {
            key: [each for layer in picture.layers for each in layer.margins[key]] for key in ("xs", "ys")
        }
        self.margins.data.update({key: [*rows, [], []][:4] for key, rows in outlines.items()})


class Square:
    def __init__(self, side: str, shared: Shared, slider: Slider, lam: Slider) -> None:
        columns = (*BOX_COLUMNS, "born", "ended")
        self._boxes = ColumnDataSource({key: [] for key in columns}, name=f"{side} boxes")
        cells = drawn_in_browser(f"{side} cells", *BOX_COLUMNS, "shade", "across", "up")
        self._heading = plain_text(f"{side} heading", syncable=False, stylesheets=[HEADING])
        self.plot = chart = plot(
            f"{side} plot",
            x_range=shared.ranges[0],
            y_range=shared.ranges[1],
            stylesheets=[SQUARE],
            frame_align=False,
            min_border_left=58,
            outline_line_color=None,
        )
        chart.grid.visible = False
        chart.axis.axis_label_standoff = 2
        fill = {"field": "shade", "transform": shared.shading}
        self._tiles = chart.quad(source=cells, fill_color=fill, line_color="#5c646c", line_width=0.6)
        chart.patches(source=shared.margins, fill_color="colour", fill_alpha=0.6, line_color=None)
        # Q goes under P.
        self._dots = [
            chart.circle(source=source, radius=0, fill_color=colour, fill_alpha=0.6, line_color=None)
            for source, colour in reversed(list(zip(shared.dots, POINT_COLOURS, strict=True)))
        ]
        bar = ColorBar(
            color_mapper=shared.shading,
            title="Nats per area",
            title_text_font_size="12px",
            title_standoff=4,
            major_label_text_font_size="12px",
            syncable=False,
            title_text_font_style="normal",
            width=8,
            padding=2,
            label_standoff=3,
            major_tick_line_color=None,
            background_fill_alpha=0,
            # A colour bar does not take the page's colour for text, as axes do.
            major_label_text_color=GREY,
            title_text_color=GREY,
            **shared.key,
        )
        chart.add_layout(bar, "right")
        tips = [("x", "@across"), ("y", "@up"), ("Points", "@count{0,0}"), ("Adds", "@term{+0.00000} nats")]
        chart.add_tools(HoverTool(renderers=[self._tiles], tooltips=tips))
        redraw = script(
            "construction",
            boxes=self._boxes,
            cells=cells,
            slider=slider,
            lam=lam,
            heading=self._heading,
            faint=FAINT,
        )
        for model, change in [
            (slider, "value"),
            (lam, "value"),
            (self._boxes, "data"),
            (self._boxes, "tags"),
            (chart, "inner_width"),
        ]:
            model.js_on_change(change, redraw)
        keep_square = script("square", bar=bar)
        for change in ("inner_width", "inner_height"):
            chart.js_on_change(change, keep_square)
        self._room = column(chart, sizing_mode="stretch_both", stylesheets=[ROOM])
        self.layout = stack(self._heading, self._room, name=f"{side} panel")

    def show(self, picture: CellsPicture, tiling: Tiling, names: Sequence[str], leads: bool) -> None:
        """Unless it `leads`, the sum over the cells is not the answer, and is written small."""
        plane, axes = picture.plane, []
        for at, axis in enumerate((*self.plot.xaxis, *self.plot.yaxis)):
            low, high, lanes = float(plane.low[at]), float(plane.high[at]), picture.lanes[at]
            is_dated = bool(picture.dated[at] and not plane.by_rank[at])
            axis.axis_label = literal(f"{names[at]} (rank)" if plane.by_rank[at] else names[at])
            axis.bounds = (low, high)
            if is_dated:
                _date_ticks(axis)
            elif picture.clocked[at]:
                ticks = duration_marks(low, high)
                label_axis(axis, title_of(names[at], "s", ticks), ticks)
            else:
                name_ticks(axis, lanes)
            axes.append(
                {
                    "low": low,
                    "high": high,
                    "lanes": list(lanes),
                    "dated": is_dated,
                    "clocked": picture.clocked[at],
                }
            )
        is_crowded = (
            len(picture.lanes[0]) * max(map(len, picture.lanes[0]), default=0) > 20 or picture.clocked[0]
        )
        self.plot.xaxis.major_label_orientation = 0.8 if is_crowded else "horizontal"
        self._room.css_classes = ["slanted"] if is_crowded else []
        count, width = len(picture.layers[0].dots["x"]), float(plane.high[0] - plane.low[0])
        for dots in self._dots:
            dots.glyph.radius = next(share for least, share in RADII if count >= least) * width
        self._tiles.glyph.line_width = 0.6 if tiling.step < 1000 else 0.2
        self._heading.css_classes = ["leads"] if leads else []
        lambdas = None if tiling.lambdas is None else tiling.lambdas.tolist()
        facts = {"method": tiling.title, "truth": picture.truth, "lambdas": lambdas, "leads": leads}
        self._boxes.tags = [facts | {"axes": axes}]
        self._boxes.data = tiling.boxes


def _date_ticks(axis: Any) -> None:
    if not isinstance(axis.ticker, DatetimeTicker):
        name_ticks(axis, ())
        # The tag tells `name_ticks` that these are not its plain numbers.
        formatter = DatetimeTickFormatter(**DATE_FORMATS, tags=[None])
        axis.update(ticker=DatetimeTicker(desired_num_ticks=4), formatter=formatter)
