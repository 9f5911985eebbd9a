"""The chosen bands, over each class's mean spectrum."""

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, Range1d

import infotiles as it

from ..legends import Key, Keys
from ..style import GREY, ORANGE, PALETTE, colours, plot
from .gains import frequency_unit, highest_frequency

LONGEST_NAME = 24
# The axis spans this much, so that flat spectra look flat.
LEAST_DECIBELS = 6


def class_colours(count: int) -> list[str]:
    """All grey where colours would repeat."""
    return colours(count) if count <= len(PALETTE) else [GREY] * count


def shortened(name: str, most: int) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


class SpectraFigure:
    def __init__(self, frequencies: Range1d, bands: ColumnDataSource) -> None:
        self._classes = ColumnDataSource({"xs": [], "ys": [], "colour": [], "label": []}, name="spectra")
        self.plot = chart = plot(
            "spectra plot",
            x_range=frequencies,
            y_range=Range1d(0, 1),
            min_height=165,
            outline_line_width=0,
            outline_line_color=None,
        )
        edged = {"line_color": GREY, "line_alpha": 0.7}
        chart.vstrip("low", "high", source=bands, fill_color=ORANGE, fill_alpha="shade", **edged)
        self._lines = chart.multi_line(
            "xs", "ys", source=self._classes, color="colour", hover_line_width=4, hover_color="colour"
        )
        chart.add_tools(
            HoverTool(renderers=[self._lines], tooltips=[("Class", "@label")], line_policy="interp")
        )
        self._keys = Keys(chart)
        # Nothing may part the bands from the tree over them.
        chart.update(above=[], below=[*chart.below, self._keys.legend], min_border_top=0)
        chart.grid.visible = False
        chart.yaxis.ticker.desired_num_ticks = 3

    def show(self, analysis: it.BandAnalysis) -> None:
        (classes, bands), top = analysis.spectra.shape, highest_frequency(analysis)
        names, inks, few = [str(name) for name in analysis.classes], class_colours(classes), len(PALETTE)
        self._classes.data = {
            "xs": [(np.arange(bands) + 0.5) * top / bands] * classes,
            "ys": list(analysis.spectra),
            "colour": inks,
            "label": names,
        }
        keys = [
            Key(shortened(name, LONGEST_NAME), ink, "square") for name, ink in zip(names, inks, strict=True)
        ]
        self._keys.show(*(keys if classes <= few else [Key(f"Each of the {classes} classes", GREY, "dash")]))
        self._lines.glyph.update(
            line_width=2 if classes <= few else 1, line_alpha=1 if classes <= few else 0.6
        )
        self.plot.xaxis.update(
            axis_label=f"Frequency ({frequency_unit(analysis.sample_rate)})", bounds=(0, top)
        )
        self.plot.yaxis.axis_label = "Energy (dB)" if analysis.loudness else "Share (dB)"
        quietest, loudest = analysis.spectra.min(), analysis.spectra.max()
        room = max(0.1 * (loudest - quietest), (LEAST_DECIBELS - (loudest - quietest)) / 2)
        self.plot.y_range.update(start=quietest - room, end=loudest + room)
