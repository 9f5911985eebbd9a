"""The best tree of each size, the hull over them, and the line of slope λ."""

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, Range1d

import infotiles as it

from ...reports.gains import with_unit
from ..style import BLUE, GREY, ORANGE, VERMILION, drawn_in_browser, plot

COST_NAMES = {"linear": "", "sqrt": ", as √k", "log": ", as ln k", "quadratic": ", as k²"}


class HullFigure:
    def __init__(self, trees: ColumnDataSource) -> None:
        self._hull = ColumnDataSource({"cost": [], "score": []}, name="hull")
        self.marker, self.tangent = (
            drawn_in_browser(name, "cost", "score") for name in ("marker", "tangent")
        )
        self.plot = chart = plot(
            "curve",
            title="The best tree of each size",
            x_range=Range1d(0, 1),
            y_range=Range1d(0, 1),
            min_height=160,
        )
        self._dots = chart.scatter("cost", "score", source=trees, color=GREY)
        chart.line("cost", "score", source=self._hull, color=BLUE, line_width=2)
        chart.line("cost", "score", source=self.tangent, color=VERMILION, line_width=2, line_dash="dashed")
        chart.scatter("cost", "score", source=self.marker, size=12, color=ORANGE)
        chart.xaxis.ticker.desired_num_ticks = 4
        tips = [("Bands", "@k"), ("Sum of gains", "@score{0.000}")]
        chart.add_tools(HoverTool(renderers=[self._dots], tooltips=tips))

    def show(self, path: it.PruningPath, criterion: str) -> None:
        self._hull.data = {"cost": path.costs[path.sizes - 1], "score": path.scores[path.sizes - 1]}
        self._dots.glyph.size = 8 if len(path.scores) <= 16 else 4
        self.plot.xaxis.axis_label = f"Number of bands k{COST_NAMES[path.penalty]}"
        self.plot.yaxis.axis_label = with_unit("Sum of gains", criterion)
        room = 0.04 * np.ptp(path.costs)
        self.plot.x_range.update(start=path.costs[0] - room, end=path.costs[-1] + room)
        margin = 0.08 * np.ptp(path.scores) or 1
        self.plot.y_range.update(start=path.scores.min() - margin, end=path.scores.max() + margin)
