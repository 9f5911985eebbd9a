"""The classes' energies in the two halves of one band."""

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, Range1d

import infotiles as it
from infotiles.frontend.nodes import children_of, column_of

from ..lettering import write_on
from ..style import plot
from .spectra import class_colours, shortened

MAX_LABELS = 12
LONGEST_LABEL = 8
# The room that a label needs, as shares of the plot's width and height.
LABEL_ROOM = np.array([0.3, 0.11])
KEYS = ("left", "lower", "right", "bottom", "upper", "top", "class", "label", "colour")


class NodeDetail:
    """Each class's median and quartiles of energy in the two children of a node."""

    def __init__(self) -> None:
        self._classes = ColumnDataSource({key: [] for key in KEYS}, name="quartiles")
        ranges = {"x_range": Range1d(0, 1), "y_range": Range1d(0, 1)}
        self.plot = chart = plot("node detail", title="", min_height=180, **ranges)
        look = {"source": self._classes, "color": "colour"}
        for ends in (("left", "upper", "right", "upper"), ("lower", "bottom", "lower", "top")):
            chart.segment(*ends, alpha=0.5, **look)
        medians = chart.scatter("lower", "upper", size=7, **look)
        write_on(chart, "lower", "upper", "label", x_offset=3, y_offset=-8, text_color="colour", **look)
        tips = [("Class", "@class"), ("Lower half", "@lower{0.0} dB"), ("Upper half", "@upper{0.0} dB")]
        chart.add_tools(HoverTool(renderers=[medians], tooltips=tips))
        chart.xaxis.ticker.desired_num_ticks = 4

    def show(self, analysis: it.BandAnalysis, node: tuple[int, int]) -> None:
        children, chart = children_of(node), self.plot
        lower, upper = (analysis.quartiles[:, :, column_of(child)].T for child in children)
        band = "{:.4g}–{:.4g} Hz (dB)" if analysis.sample_rate else "{:.3g}–{:.3g} cycles/sample (dB)"
        chart.xaxis.axis_label, chart.yaxis.axis_label = (
            band.format(low, high) for low, high in it.band_edges(children, analysis.sample_rate)
        )
        spans = [_fit(chart.x_range, lower, 0.45), _fit(chart.y_range, upper, 0.25)]
        named = _spread_out(np.column_stack([lower[1], upper[1]]) / spans)
        names = [str(name) for name in analysis.classes]
        self._classes.data = {
            **dict(zip(KEYS, (*lower, *upper), strict=False)),
            "class": names,
            "label": [shortened(name, LONGEST_LABEL) * (row in named) for row, name in enumerate(names)],
            "colour": class_colours(len(names)),
        }
        chart.title.text = f"Medians and quartiles; gain {analysis.gains[column_of(node)]:z.2f}"


def _fit(shown: Range1d, quartiles: np.ndarray, after: float) -> float:
    """Leave room for a label after the highest median. It gives the range's length."""
    span = np.ptp(quartiles) or 1
    end = max(quartiles.max() + 0.05 * span, quartiles[1].max() + after * span)
    shown.update(start=quartiles.min() - 0.05 * span, end=end)
    return float(shown.end - shown.start)


def _spread_out(points: np.ndarray) -> list[int]:
    """The points that get a name: each as far as can be from those before it. Hovering names the rest."""
    chosen = [int(points.sum(axis=1).argmax())]
    while len(chosen) < MAX_LABELS:
        gaps = (np.abs(points[:, np.newaxis] - points[chosen]) / LABEL_ROOM).max(axis=2).min(axis=1)
        if gaps.max() < 1:
            break
        chosen.append(int(gaps.argmax()))
    return chosen
