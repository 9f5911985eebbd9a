"""What splitting each band gains, as a map of level against frequency."""

import math

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, Range1d

import infotiles as it
from infotiles.frontend.nodes import nodes_to

from ...reports.gains import IN_NATS, with_unit
from ..style import plot
from .colour_bar import ColourBar, shades

# Room over the root and under the narrowest bands, in levels.
MARGIN = 0.15
KEYS = ("low", "high", "level", "next", "gain", "colour")
BOX = {"left": "low", "right": "high", "top": "level", "bottom": "next", "line_color": "#80889055"}


def frequency_unit(sample_rate: float | None) -> str:
    return "Hz" if sample_rate else "cycles per sample"


def band_tip(sample_rate: float | None) -> tuple[str, str]:
    return "Band", f"@low{{0.[0000]}}–@high{{0.[0000]}} {frequency_unit(sample_rate)}"


def highest_frequency(analysis: it.BandAnalysis) -> float:
    return float(it.band_edges([(0, 0)], analysis.sample_rate)[0, 1])


class GainMap:
    """A split's box reaches from its band's level to its halves', and so has room for its fork."""

    def __init__(self, name: str, source: str, frequencies: Range1d, alpha: float = 1) -> None:
        self.splits = ColumnDataSource({key: [] for key in KEYS}, name=source)
        self.plot = chart = plot(
            name,
            title="",
            x_range=frequencies,
            y_range=Range1d(1, -MARGIN),
            y_axis_label="Level",
            min_height=170,
            outline_line_width=0,
            outline_line_color=None,
        )
        boxes = chart.quad(**BOX, source=self.splits, fill_color="colour", fill_alpha=alpha)
        self._hover = HoverTool(renderers=[boxes])
        chart.add_tools(self._hover)
        chart.grid.visible = False
        chart.yaxis.ticker = list(range(13))
        self.colour_bar = ColourBar(chart)
        self.brightest = 1.0

    def show(self, analysis: it.BandAnalysis) -> None:
        nodes, gains, criterion = nodes_to(analysis.depth - 1), analysis.gains, analysis.criterion
        floor = None if math.isnan(analysis.noise_floor) else analysis.noise_floor
        # Room above the floor keeps a gain that barely beats it dark.
        self.brightest = max(gains.max(), 0 if floor is None else min(4 * floor, floor + 0.1), 1e-3)
        low, high = it.band_edges(nodes, analysis.sample_rate).T
        levels = np.array([level for level, _ in nodes])
        self.splits.data = {
            "low": low,
            "high": high,
            "level": levels,
            "next": levels + 1,
            "gain": gains,
            "colour": shades(gains, self.brightest, floor),
        }
        top = highest_frequency(analysis)
        self.plot.y_range.start = analysis.depth + MARGIN
        self.plot.xaxis.update(
            axis_label=f"Frequency ({frequency_unit(analysis.sample_rate)})", bounds=(0, top)
        )
        self.plot.title.text = "Each split's gain" + "; grey may be luck" * (floor is not None)
        unit = " nats" * (criterion in IN_NATS)
        self._hover.tooltips = [band_tip(analysis.sample_rate), ("Its split gains", f"@gain{{0.0000}}{unit}")]
        self.colour_bar.show(with_unit("Gain", criterion), top, self.brightest, floor)
