"""A large readout, over the curve that it climbs as tiles are added."""

import numpy as np
from bokeh.layouts import row
from bokeh.models import ColumnDataSource, FixedTicker, NumeralTickFormatter, Range1d

from ..lettering import write_on
from ..panels import HINTED
from ..style import GREY, plain_text, plot, stack, type_size

# Labels stand over their levels, at least this share of the height apart.
LABEL_HEIGHT = 0.17


class Climb:
    """It draws the column `name` of `frames`, in full up to the player, whose rows are in `reached`."""

    def __init__(
        self,
        name: str,
        frames: ColumnDataSource,
        reached: ColumnDataSource,
        colour: str,
        title: str,
        tick: str,
        help: str,
    ) -> None:
        large = {"font-size": type_size(28), "font-weight": "600", "line-height": "1.1", "color": colour}
        self.readout = plain_text(name, styles=large, sizing_mode=None, syncable=False)
        hinted = {"html_attributes": {"data-hint": help, "tabindex": "0"}, "stylesheets": [HINTED]}
        self._label = plain_text(f"{name} label", align="end", **hinted)
        self._marks = ColumnDataSource({"y": [], "label_y": [], "x": [], "label": []}, name=f"{name} marks")
        self.plot = chart = plot(
            f"{name} plot",
            x_range=Range1d(0, 1),
            y_range=Range1d(0, 1),
            x_axis_label="Number of tiles",
            y_axis_label=title,
            min_height=190,
            outline_line_width=0,
        )
        chart.segment(0, "y", "x", "y", source=self._marks, color=GREY, line_dash="dashed")
        look = {"text_baseline": "bottom", "text_align": "right"}
        write_on(chart, "x", "label_y", "label", source=self._marks, y_offset=-4, **look)
        chart.line("tiles", name, source=frames, color=colour, alpha=0.2, line_width=2)
        chart.line("tiles", name, source=reached, color=colour, line_width=2.5)
        chart.scatter("tiles", name, source=reached, color=colour, size="dot")
        chart.grid.visible = False
        chart.xaxis.major_label_standoff = 0
        chart.xaxis.major_tick_out = 2
        chart.xaxis.ticker, chart.yaxis.ticker = FixedTicker(), FixedTicker()
        chart.axis.axis_label_standoff = 0
        chart.yaxis.formatter = NumeralTickFormatter(format=tick)
        heading = row(self.readout, self._label, sizing_mode="stretch_width")
        self.layout = stack(heading, chart, name=f"{name} climb")

    def show(self, label: str, most: int, top: float, marks: dict[str, float]) -> None:
        """`marks` are levels to compare with."""
        chart, self._label.text = self.plot, label
        chart.x_range.update(start=-0.04 * most, end=1.04 * most)
        chart.y_range.update(start=-0.08 * top, end=1.2 * top)
        chart.xaxis.ticker.ticks = sorted({most * quarter // 4 for quarter in range(5)})
        chart.yaxis.ticker.ticks = [0, top]
        labels = sorted(marks, key=marks.__getitem__)
        levels, steps = np.array([marks[each] for each in labels]), LABEL_HEIGHT * top * np.arange(len(marks))
        heights = np.minimum(np.maximum.accumulate(levels - steps), top - steps[-1]) + steps
        self._marks.data = {"y": levels, "label_y": heights, "x": [most] * len(marks), "label": labels}
