"""One bank: its tree, what its bands really let through, and how one of them sounds."""

from dataclasses import dataclass

import numpy as np
from bokeh.models import ColumnDataSource, Div, HoverTool, NumeralTickFormatter, Range1d

import infotiles as it
from infotiles.frontend.nodes import Node, band_names

from ..panels import when_without
from ..style import GREY, ORANGE, VERMILION, plot, small_text, type_size, upright_height
from .gains import frequency_unit

EDGE = "#5a3e00"


@dataclass(frozen=True, eq=False)
class BandsPicture:
    analysis: it.BandAnalysis
    nodes: list[Node]
    """The leaves, and all above them."""
    leaves: list[Node]
    selected: Node
    responses: dict[Node, tuple[np.ndarray, np.ndarray]]
    sounds: str


class BandsFigure:
    def __init__(self) -> None:
        self._frequencies = Range1d(0, 1)
        shared = {"x_range": self._frequencies, "min_border_left": 66, "min_border_right": 20}
        keys = ("low", "high", "level", "name", "colour", "alpha", "edge")
        self._tiles = ColumnDataSource({key: [] for key in keys}, name="tiles")
        self._selected = ColumnDataSource({"low": [], "high": [], "level": []}, name="selected tile")
        self._others = ColumnDataSource({"xs": [], "ys": []})
        self._response = ColumnDataSource({"frequency": [], "share": []}, name="response")

        self.tree = plot(
            "own tree",
            y_range=Range1d(1, -0.55),
            y_axis_label="Times halved",
            stylesheets=[upright_height(240)],
            **shared,
        )
        rows = {"y": "level", "left": "low", "right": "high", "height": 0.92}
        tiles = self.tree.hbar(
            **rows, source=self._tiles, fill_color="colour", fill_alpha="alpha", line_color="edge"
        )
        self.tree.hbar(**rows, source=self._selected, fill_color=None, line_color=VERMILION, line_width=4)
        self.tree.add_tools(HoverTool(renderers=[tiles], tooltips=[("Band", "@name")]))
        self.tree.xaxis.visible = self.tree.grid.visible = False
        self.tree.yaxis.ticker = list(range(13))

        self.response = chart = plot(
            "response plot",
            y_range=Range1d(0, 1.04),
            y_axis_label="Let through",
            max_height=185,
            stylesheets=[upright_height(185)],
            **shared,
        )
        chart.vstrip(
            "low", "high", source=self._selected, fill_color=VERMILION, fill_alpha=0.15, line_alpha=0
        )
        chart.multi_line("xs", "ys", source=self._others, color=GREY, alpha=0.7)
        chart.line("frequency", "share", source=self._response, color=VERMILION, line_width=3)
        chart.yaxis.formatter = NumeralTickFormatter(format="0%")
        chart.yaxis.ticker = [0, 0.5, 1]
        self.leak = small_text("leak")
        self.sounds = Div(
            name="sounds", disable_math=True, sizing_mode="stretch_width", styles={"font-size": type_size(13)}
        )
        when_without(chart, self.tree, (self.tree.xaxis[0], {"visible": True}))

    def show(self, picture: BandsPicture) -> None:
        rate, nodes, leaves = picture.analysis.sample_rate, picture.nodes, set(picture.leaves)
        low, high = it.band_edges(nodes, rate).T
        self._frequencies.end, self.tree.y_range.start = high.max(), picture.analysis.depth + 0.55
        self._tiles.data = {
            "low": low,
            "high": high,
            "level": [level for level, _ in nodes],
            "name": band_names(nodes, rate),
            "colour": [ORANGE if node in leaves else GREY for node in nodes],
            "edge": [EDGE if node in leaves else GREY for node in nodes],
            "alpha": [0.85 if node in leaves else 0.2 for node in nodes],
        }
        start, end = it.band_edges([picture.selected], rate)[0]
        self._selected.data = {"low": [start], "high": [end], "level": [picture.selected[0]]}
        others = [picture.responses[leaf] for leaf in picture.leaves]
        self._others.data = {
            key: [curve[axis].astype(np.float32) for curve in others] for axis, key in enumerate(("xs", "ys"))
        }
        frequencies, shares = picture.responses[picture.selected]
        self._response.data = {"frequency": frequencies, "share": shares}
        within = (start <= frequencies) & (frequencies <= end)
        kept = np.trapezoid(shares[within], frequencies[within]) / np.trapezoid(shares, frequencies)
        self.leak.text = (
            "The bands in use are orange. Below is how much of a tone each lets through, with no window; "
            f"{1 - kept:.0%} of the outlined one's response lies outside it."
        )
        for chart in (self.tree, self.response):
            chart.xaxis.axis_label = f"Frequency ({frequency_unit(rate)})"
        self.sounds.text = picture.sounds
