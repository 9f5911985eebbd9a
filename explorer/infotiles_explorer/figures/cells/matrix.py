"""The information between each two columns of a table, as squares to click."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from bokeh.events import DoubleTap, Tap
from bokeh.models import AllLabels, ColumnDataSource, HoverTool, LinearColorMapper, NoOverlap, Range1d
from bokeh.palettes import interp_palette

from ..lettering import write_on
from ..style import ORANGE, UPRIGHT, name_ticks, plot, script, small_text, stack

# As in the cells beside it, where blue takes information away.
INFORMATION = interp_palette(["#f7f7f7", ORANGE], 64)
MAX_WITH_NUMBERS = 10
# Stacked, a plot would otherwise give up its least height.
LEAST_HEIGHT = UPRIGHT + "{ :host { min-height: calc(380px * var(--type-scale, 1)) !important; } }"
INK = "#1a1a1a"


class MatrixFigure:
    def __init__(self, on_pair: Callable[[str, str], None] | None) -> None:
        self._on_pair = on_pair
        self._matrix = pd.DataFrame()
        keys = ("across", "down", "x", "y", "value", "reading", "label")
        self._squares = ColumnDataSource({key: [] for key in keys}, name="pairs")
        self._chosen = ColumnDataSource({"across": [], "down": []}, name="chosen pair")
        self._shading = LinearColorMapper(INFORMATION, low=0, high=1, nan_color="#80889033")
        self.plot = plot(
            "matrix",
            x_range=Range1d(0, 1),
            y_range=Range1d(1, 0),
            title="Information",
            stylesheets=[LEAST_HEIGHT],
            frame_align=False,
            min_border_right=20,
            outline_line_alpha=0,
        )
        hint = small_text(
            "matrix hint", text="Click a pair of columns to see its cells.", visible=bool(on_pair)
        )
        self.layout = stack(hint, self.plot, visible=False)
        fill = {"field": "value", "transform": self._shading}
        squares = self.plot.rect(
            "across", "down", 0.96, 0.96, source=self._squares, fill_color=fill, line_color=None
        )
        centred = {"text_align": "center", "text_color": INK}
        labels = write_on(self.plot, "across", "down", "label", source=self._squares, **centred)
        labels.syncable = False
        fit = script("matrix", chart=self.plot, labels=labels)
        for model, change in (
            (self.plot, "inner_width"),
            (self.plot, "inner_height"),
            (self.plot.x_range, "end"),
        ):
            model.js_on_change(change, fit)
        self.plot.rect(
            "across",
            "down",
            0.9,
            0.9,
            source=self._chosen,
            fill_color=None,
            line_color=INK,
            line_width=3,
        )
        tips = [("x", "@x"), ("y", "@y"), ("Information", "@reading")]
        self.plot.add_tools(HoverTool(renderers=[squares], tooltips=tips))
        self.plot.grid.visible = False
        self.plot.axis.axis_line_color = self.plot.axis.major_tick_line_color = None
        # Bokeh takes any two quick clicks for a double one, even on different squares.
        for click in (Tap, DoubleTap) if on_pair else ():
            self.plot.on_event(click, self._tapped)

    def show(self, matrix: pd.DataFrame, x: str, y: str, *, normalised: bool) -> None:
        names = list(matrix.columns)
        is_shown = x in names and y in names
        self._chosen.data = {
            key: [names.index(name)] if is_shown else [] for key, name in (("across", x), ("down", y))
        }
        if matrix is self._matrix:
            return
        self._matrix = matrix
        values = matrix.to_numpy().ravel()
        down, across = np.divmod(np.arange(values.size), len(names))
        scale, unit = ("0 to 1", "of 1") if normalised else ("nats", "nats")
        self._shading.high = 1 if normalised else np.nanmax(values, initial=0.05)
        is_small = len(names) <= MAX_WITH_NUMBERS
        scale = scale if is_small or normalised else f"0 to {self._shading.high:.2f} nats"
        self.plot.title.text = f"Information ({scale})"
        labels = [f"{value:.2f}" if value >= 0 and is_small else "" for value in values]
        self._squares.data = {
            "across": across,
            "down": down,
            "x": [names[index] for index in across],
            "y": [names[index] for index in down],
            "value": values,
            "reading": ["none" if np.isnan(value) else f"{value:.3f} {unit}" for value in values],
            "label": labels,
        }
        self.plot.x_range.update(start=-0.55, end=len(names) - 0.45)
        self.plot.y_range.update(start=len(names) - 0.45, end=-0.55)
        for axis in self.plot.axis:
            name_ticks(axis, names)
            # Where there is no room for every name, the hover tells the rest.
            axis.major_label_policy = AllLabels() if is_small else NoOverlap(min_distance=0)
        self.plot.xaxis.major_label_orientation = 0.8 if is_small else "vertical"

    def _tapped(self, event: Any) -> None:
        across, down, names = round(event.x), round(event.y), self._matrix.columns
        if self._on_pair and across != down and 0 <= across < len(names) and 0 <= down < len(names):
            self._on_pair(names[across], names[down])
