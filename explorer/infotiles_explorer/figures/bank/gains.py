"""What splitting each band gains, as a heat map, with the noise floor if the criterion has one."""

from bokeh.layouts import row
from bokeh.models import ColumnDataSource, HoverTool, Range1d
from bokeh.palettes import Cividis256
from bokeh.transform import linear_cmap

import infotiles as it
from infotiles.frontend.nodes import nodes_to

from ..panels import Readout
from ..style import VERMILION, plain_text, plot
from .colour_bar import FOOT, WIDTH, ColourBar

# The plots over frequency have equal borders, so that a band is at one place in all of them.
ALIGNED = {"min_border_left": 80, "min_border_right": WIDTH + 16}
IN_NATS = ("cmi", "cmi-product")
# Shuffled labels would gain the same under these, so they have no noise floor.
BLIND_TO_LABELS = ("energy",)


def frequency_unit(sample_rate: float | None) -> str:
    return "Hz" if sample_rate else "cycles per sample"


def with_unit(label: str, criterion: str) -> str:
    return f"{label} (nats)" if criterion in IN_NATS else label


class GainsFigure:
    def __init__(self, frequencies: Range1d, inspected: ColumnDataSource) -> None:
        self.caption, self.readout = plain_text("floor caption"), Readout(3, "gain readout")
        self._gains = ColumnDataSource({"low": [], "high": [], "level": [], "gain": []}, name="gains")
        self.plot = heat = plot(
            "heat map", x_range=frequencies, y_range=Range1d(1, -0.5), y_axis_label="Level", **ALIGNED
        )
        heat.min_border_right -= WIDTH
        heat.min_border_bottom = FOOT
        heat.title = "What splitting each band gains"
        self._shading = linear_cmap("gain", Cividis256, 0, 1)
        rows = {"y": "level", "left": "low", "right": "high", "height": 1}
        tiles = heat.hbar(
            **rows, source=self._gains, fill_color=self._shading, line_color="#80889066", line_width=0.5
        )
        self.outline = heat.hbar(
            **rows, source=inspected, fill_color=None, line_color=VERMILION, line_width=3
        )
        self._hover = HoverTool(renderers=[tiles])
        heat.add_tools(self._hover)
        heat.xaxis.visible = heat.grid.visible = False
        heat.yaxis.ticker = list(range(0, 13, 2))
        self.colour_bar = ColourBar(self._shading)
        self.layout = row(heat, self.colour_bar.plot, name="gains with scale", sizing_mode="stretch_both")

    def show(self, analysis: it.BandAnalysis) -> None:
        nodes, gains, criterion = nodes_to(analysis.depth - 1), analysis.gains, analysis.criterion
        floor = None if criterion in BLIND_TO_LABELS else analysis.noise_floor
        unit = " nats" * (criterion in IN_NATS)
        low, high = it.band_edges(nodes, analysis.sample_rate).T
        self._gains.data = {"low": low, "high": high, "level": [level for level, _ in nodes], "gain": gains}
        self.plot.y_range.start = analysis.depth - 0.5
        self._hover.tooltips = [
            ("Band", f"@low{{0.[0000]}}–@high{{0.[0000]}} {frequency_unit(analysis.sample_rate)}"),
            ("Level", "@level"),
            ("Gain", f"@gain{{0.0000}}{unit}"),
        ]
        # Room above the floor keeps pure noise dark, instead of stretching it over all the colours.
        brightest = max(gains.max(), 0 if floor is None else min(4 * floor, floor + 0.1), 1e-3)
        self._shading.transform.high = brightest
        self.colour_bar.show(with_unit("Gain", criterion), brightest, floor)

        least = f"{gains.min():z.3f}".replace("-", "−")
        largest = f"{gains.max():.3f}\n{with_unit('largest gain', criterion)}\nleast: {least}"
        if floor is None:
            verdict = f"The criterion {criterion} never looks at the labels, so it has no noise floor."
            self.readout.show(largest, "", "")
        else:
            above = int((gains > floor).sum())
            verdict = (
                f"{above} of {len(gains)} splits gain more than the noise floor, {floor:.2g}{unit}: "
                "the most that shuffled labels gained."
            ) + " Either the classes are alike, or the recordings too few to tell." * (not above)
            level = f"{floor:.3f}\n{with_unit('noise floor', criterion)}"
            self.readout.show(largest, level, f"{above} of {len(gains)}\nsplits above it")
        sizes = f"{analysis.counts.sum():,} frames in {len(analysis.classes)} classes."
        self.caption.text = " ".join([verdict, sizes, *(f"Note: {note}." for note in analysis.notes)])
