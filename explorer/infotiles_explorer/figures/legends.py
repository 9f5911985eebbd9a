"""A legend that stands over its plot, wraps where it must, and keeps its colours."""

from typing import NamedTuple

import numpy as np
from bokeh.models import ColumnDataSource, CustomJS, Legend, LegendItem, Plot, Scatter, Segment

from .style import GREY, literal, script

ROWS = 12
WRAPPING = """
:host { max-width: 100%; color: inherit; }
.bk-grid { display: flex; flex-wrap: wrap; width: auto; gap: 0 12px !important; }
.bk-item { gap: 0 !important; }
.bk-glyph { margin: -7px 0 -7px -5px; scale: var(--type-scale, 1); }
.bk-label { color: inherit !important; font-size: calc(14px * var(--type-scale, 1)) !important; }
"""
# Bokeh does not wipe a key's first column of pixels.
LONG = ".bk-glyph { margin: -7px 4px -7px 0; scale: 1; clip-path: inset(0 0 0 1px); }"


class Key(NamedTuple):
    label: str
    colour: str
    marker: str = "circle"
    """One of Bokeh's. "dash" stands for a line."""
    fill: float = 1.0
    dash: str = "solid"


class Keys:
    """The keys have a glyph of their own, which draws nothing in the plot.

    Bokeh wipes a legend whenever a model that it can reach changes, and paints it again only with the plot.
    Through the callbacks of a plot's data, it would reach the Play button.
    """

    def __init__(self, chart: Plot, *keys: Key, most: int = ROWS, long: bool = False) -> None:
        """`long` keys are strokes in which a dash can be told, or bars where the marker is no line."""
        self._source, self._most = ColumnDataSource(), most
        look = {"fill_color": "colour", "line_color": "colour", "fill_alpha": "fill", "line_width": "width"}
        glyph = Scatter(x="x", y="x", marker="marker", line_dash={"field": "dash"}, **look)
        stroke = {
            "line_color": "colour",
            "line_alpha": "fill",
            "line_width": "stroke",
            "line_dash": glyph.line_dash,
        }
        self._renderer = chart.add_glyph(
            self._source, Segment(x0="x", y0="x", x1="x", y1="x", **stroke) if long else glyph
        )
        unframed = {"background_fill_alpha": 0, "border_line_alpha": 0, "padding": 0, "margin": 2}
        # A marker fills less than half of its box.
        large = {"glyph_width": 32, "glyph_height": 32, "stylesheets": [WRAPPING + LONG * long]}
        self.legend = Legend(location="left", orientation="horizontal", **unframed, **large)
        chart.add_layout(self.legend, "above")
        chart.js_on_change("inner_height", script("wrapped"))
        if long:
            # The page's theme would shorten them.
            undo = CustomJS(code="cb_obj.setv({glyph_width: 32}, {sync: false})")
            self.legend.js_on_change("glyph_width", undo)
        self._keys: tuple[Key, ...] | None = None
        self.show(*keys)

    def show(self, *keys: Key) -> None:
        """At most `most` of them. Users' words are safe as labels."""
        if keys == self._keys:
            return
        self._keys = keys
        # The browser may paint new items before it has their rows, so the number of rows never changes.
        rows = [*keys, *[Key("", GREY)] * (self._most - len(keys))]
        self._source.data = {
            "x": np.full(self._most, np.nan),
            "width": [3 if key.marker == "dash" else 1.5 * (key.fill in (0, 1)) for key in rows],
            "stroke": [2.5 if key.marker == "dash" else 11 for key in rows],
            **{
                field: [getattr(key, field) for key in rows] for field in ("colour", "marker", "fill", "dash")
            },
        }
        self.legend.items = [
            LegendItem(label={"value": literal(key.label)}, renderers=[self._renderer], index=at)
            for at, key in enumerate(keys)
        ]
