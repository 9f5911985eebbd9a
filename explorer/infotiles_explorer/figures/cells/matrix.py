"""The information between each two columns of a table, as squares to click."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from bokeh.events import DoubleTap, Tap
from bokeh.models import ColumnDataSource, HoverTool, LinearColorMapper, Range1d
from bokeh.palettes import interp_palette

from ..style import BLUE, VERMILION, name_ticks, plot

SHADES = interp_palette(["#f2f7fb", BLUE], 64)
MAX_WITH_NUMBERS = 10
INKS = {"dark": "#1a1a1a", "light": "#ffffff"}


def write_labels(grid: Any, squares: ColumnDataSource, size: str) -> None:
    """A glyph for each ink: Bokeh reads past the end of a column of texts' colours when the data shrink."""
    centred = {"text_align": "center", "text_baseline": "middle", "text_font_size": size}
    for ink, colour in INKS.items():
        grid.text("across", "down", ink, source=squares, text_color=colour, **centred)


def inked(labels: Sequence[str], is_deep: np.ndarray) -> dict[str, list[str]]:
    """The columns for `write_labels`. Light ink goes on the squares that are deep in colour."""
    return {"dark": np.where(is_deep, "", labels).tolist(), "light": np.where(is_deep, labels, "").tolist()}


class MatrixFigure:
    def __init__(self, on_pair: Callable[[str, str], None] | None) -> None:
        self._on_pair = on_pair
        self._matrix = pd.DataFrame()
        keys = ("across", "down", "x", "y", "value", "reading", *INKS)
        self._squares = ColumnDataSource({key: [] for key in keys}, name="pairs")
        self._chosen = ColumnDataSource({"across": [], "down": []}, name="chosen pair")
        self._shading = LinearColorMapper(SHADES, low=0, high=1, nan_color="#80889033")
        self.plot = plot(
            "matrix",
            x_range=Range1d(0, 1),
            y_range=Range1d(1, 0),
            title="Information of each pair",
            # Stacked on a phone, a plot would otherwise give up its least height.
            stylesheets=[":host { min-height: 300px !important; }"],
            min_border_right=20,
            outline_line_alpha=0,
            visible=False,
        )
        fill = {"field": "value", "transform": self._shading}
        squares = self.plot.rect(
            "across", "down", 0.96, 0.96, source=self._squares, fill_color=fill, line_color=None
        )
        write_labels(self.plot, self._squares, "12px")
        self.plot.rect(
            "across", "down", 1, 1, source=self._chosen, fill_color=None, line_color=VERMILION, line_width=3
        )
        tips = [("x", "@x"), ("y", "@y"), ("Information", "@reading")]
        self.plot.add_tools(HoverTool(renderers=[squares], tooltips=tips))
        self.plot.grid.visible = False
        self.plot.axis.axis_line_color = self.plot.axis.major_tick_line_color = None
        self.plot.xaxis.major_label_orientation = 0.8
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
        self.plot.title.text = f"Information of each pair ({scale}){'. Click one.' if self._on_pair else ''}"
        self._shading.high = strongest = 1 if normalised else np.nanmax(values, initial=0.05)
        labels = [f"{value:.2f}" if value >= 0 and len(names) <= MAX_WITH_NUMBERS else "" for value in values]
        self._squares.data = {
            "across": across,
            "down": down,
            "x": [names[index] for index in across],
            "y": [names[index] for index in down],
            "value": values,
            "reading": ["none" if np.isnan(value) else f"{value:.3f} {unit}" for value in values],
            **inked(labels, values > 0.65 * strongest),
        }
        self.plot.x_range.update(start=-0.55, end=len(names) - 0.45)
        self.plot.y_range.update(start=len(names) - 0.45, end=-0.55)
        for axis in self.plot.axis:
            name_ticks(axis, names)

    def _tapped(self, event: Any) -> None:
        across, down, names = round(event.x), round(event.y), self._matrix.columns
        if self._on_pair and across != down and 0 <= across < len(names) and 0 <= down < len(names):
            self._on_pair(names[across], names[down])
