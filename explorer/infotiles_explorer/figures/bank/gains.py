"""What splitting each band gains, as a heat map, with the noise floor if the criterion has one."""

import math

from bokeh.layouts import row
from bokeh.models import ColumnDataSource, HoverTool, Range1d
from bokeh.palettes import Cividis256
from bokeh.transform import linear_cmap

import infotiles as it
from infotiles.frontend.nodes import nodes_to

from ...reports.banks import loudness_in_words
from ..panels import Readout
from ..style import VERMILION, plain_text, plot
from .colour_bar import FOOT, WIDTH, ColourBar

# The plots over frequency have equal borders, so that a band is at one place in all of them.
ALIGNED = {"min_border_left": 80, "min_border_right": WIDTH + 16}
IN_NATS = ("cmi", "cmi-product")
# Fewer nats than this are written as 0.00.
SLIGHT = 0.005


def frequency_unit(sample_rate: float | None) -> str:
    return "Hz" if sample_rate else "cycles per sample"


def band_tip(sample_rate: float | None) -> tuple[str, str]:
    return "Band", f"@low{{0.[0000]}}–@high{{0.[0000]}} {frequency_unit(sample_rate)}"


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
        floor = None if math.isnan(analysis.noise_floor) else analysis.noise_floor
        unit = " nats" * (criterion in IN_NATS)
        low, high = it.band_edges(nodes, analysis.sample_rate).T
        self._gains.data = {"low": low, "high": high, "level": [level for level, _ in nodes], "gain": gains}
        self.plot.y_range.start = analysis.depth - 0.5
        self._hover.tooltips = [
            band_tip(analysis.sample_rate),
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
                f"{above} of {len(gains)} splits gain more than the noise floor, {floor:.2g}{unit}, which "
                "the best split of shuffled labels beats one time in 20 (5%)."
            ) + _doubts(analysis, above)
            level = f"{floor:.3f}\n{with_unit('noise floor', criterion)}"
            self.readout.show(largest, level, f"{above} of {len(gains)}\nsplits above it")
        sizes = f"{analysis.counts.sum():,} frames in {len(analysis.classes)} classes."
        notes = (f"Note: {note}." for note in analysis.notes)
        self.caption.text = " ".join([_loudness(analysis), verdict, sizes, *notes]).strip()


def _loudness(analysis: it.BandAnalysis) -> str:
    """Only a gain in information is capped by what the whole energy leaves."""
    if analysis.criterion not in IN_NATS:
        return "" if analysis.loudness else "Loudness is ignored here."
    told = loudness_in_words(analysis)
    if not analysis.loudness:
        return f"{told} Loudness is ignored here: a split gains what the balance of its halves tells."
    return told + " Set Loudness to Ignored to see where the classes differ." * analysis.loudness_hides


def _doubts(analysis: it.BandAnalysis, above: int) -> str:
    if above:
        return " No band tells anything by itself, so this may be that one time." * analysis.is_doubtful
    if analysis.loudness and analysis.loudness_hides:
        return ""
    alike = "differ only in loudness" if analysis.whole > max(analysis.whole_floor, SLIGHT) else "are alike"
    return f" Either the classes {alike}, or the recordings are too few to tell. Any cuts may be chance."
