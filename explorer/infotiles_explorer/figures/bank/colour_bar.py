"""A scale of gains with the noise floor on it. Bokeh's own ColorBar takes no mark once it is drawn."""

from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, Range1d

from ..style import VERMILION, plot

WIDTH, FOOT = 112, 10
STEPS = 64


class ColourBar:
    """`shading` maps a column named "gain" to colours."""

    def __init__(self, shading: Any) -> None:
        self._steps = ColumnDataSource({"gain": [], "top": []})
        self._floor = ColumnDataSource({"gain": []}, name="noise floor")
        self.plot = bar = plot(
            "colour bar",
            x_range=Range1d(-2.8, 1),
            y_range=Range1d(0, 1),
            y_axis_location="right",
            sizing_mode="stretch_height",
            width=WIDTH,
            min_border_left=0,
            min_border_bottom=FOOT,
            outline_line_alpha=0,
            title="",
        )
        bar.quad(left=0, right=1, bottom="gain", top="top", source=self._steps, color=shading)
        bar.hspan("gain", source=self._floor, color=VERMILION, line_width=3)
        label = {"text": {"value": "noise"}, "text_font_size": "12px", "text_color": VERMILION}
        bar.text(-2.8, "gain", source=self._floor, y_offset=-2, **label)
        bar.xaxis.visible = bar.grid.visible = False
        bar.yaxis.ticker.desired_num_ticks = 3

    def show(self, title: str, brightest: float, floor: float | None) -> None:
        edges = np.linspace(0, brightest, STEPS + 1)
        self._steps.data = {"gain": edges[:-1], "top": edges[1:]}
        self._floor.data = {"gain": [] if floor is None else [max(floor, 0)]}
        self.plot.title.text = title
        self.plot.y_range.end = brightest
