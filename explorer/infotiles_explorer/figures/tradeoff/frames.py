"""What the figures of the trade-off share: a caption and a player over plots that a script redraws."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from bokeh.layouts import column
from bokeh.models import ColumnDataSource, NumeralTickFormatter
from bokeh.plotting import figure
from numpy.typing import ArrayLike

import infotiles as it

from ..panels import LEGIBLE, Readout, when_without
from ..player import Player
from ..style import colours, plain_text, script

MAX_POINTS = 4000


class FramesFigure:
    """`frames` has a row for each stop of the player, so the figure needs no page and no server."""

    readings: ClassVar[int] = 3
    """How many numbers its script writes in the readout."""

    def __init__(self, name: str, reading: str, *columns: str) -> None:
        self.player = Player(name, "", reading)
        self._frames = ColumnDataSource({key: [] for key in columns}, name=f"{name} frames")
        self.player.slider.format.args = {"frames": self._frames}
        self._caption = plain_text(f"{name} caption", min_height=62, syncable=False)
        self._readout = Readout(self.readings, syncable=False)

    def _lay_out(self, controls: Any, plots: Any, main: figure, code: str, **arguments: Any) -> None:
        self.layout = column(self._caption, self._readout.layout, controls, plots, sizing_mode="stretch_both")
        words = {"caption": self._caption, "readings": self._readout.readings}
        redraw = script(code, frames=self._frames, slider=self.player.slider, **words, **arguments)
        self.player.take_keys(main)
        for chart in plots.select({"type": figure}):
            if chart.legend:
                when_without(self.layout, chart, (chart.legend[0], LEGIBLE))
        # The first layout sets the width, which draws a saved page when it opens.
        for model, change in [(self.player.slider, "value"), (self._frames, "data"), (main, "inner_width")]:
            model.js_on_change(change, redraw)


class ClassPoints:
    """Points in a plot of the plane, coloured by class. Of very many, a sample."""

    def __init__(self, plane: figure) -> None:
        self._source = ColumnDataSource({"x": [], "y": [], "colour": [], "label": []})
        style = {"color": "colour", "size": 5, "line_color": None, "legend_field": "label"}
        plane.scatter("x", "y", source=self._source, **style)
        plane.xaxis.axis_label, plane.yaxis.axis_label = "First feature", "Second feature"
        plane.grid.visible = False
        legend_above(plane, 6)

    def show(self, X: ArrayLike, y: ArrayLike, classes: np.ndarray, columns: int) -> np.ndarray:
        """`classes` and `columns` are those of the result that is drawn with them. Returns all the points."""
        points, codes = np.asarray(X, float), pd.Index(classes).get_indexer(np.ravel(y))
        if columns != 2 or points.shape != (len(codes), 2) or (codes < 0).any():
            raise it.InputError("the figure needs the X and y of its result, and X must have 2 columns")
        rows = np.sort(np.random.default_rng(0).permutation(len(codes))[:MAX_POINTS])
        self._source.data = {
            "x": points[rows, 0],
            "y": points[rows, 1],
            "colour": np.take(colours(len(classes)), codes[rows]).tolist(),
            "label": [f"Class {name}" for name in classes[codes[rows]]],
        }
        return points


def as_percent(axis: Any) -> None:
    axis.formatter = NumeralTickFormatter(format="0.[00]%")


def legend_above(chart: figure, columns: int) -> None:
    """Where it can cover no data."""
    legend = chart.legend[0]
    legend.update(ncols=columns, location="left", padding=2, margin=2, spacing=2, label_text_font_size="12px")
    legend.update(background_fill_alpha=0, border_line_alpha=0)
    chart.center.remove(legend)
    chart.add_layout(legend, "above")
