"""The classes' energies in the two halves of one band."""

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, Range1d
from bokeh.plotting import figure

import infotiles as it
from infotiles.frontend.nodes import children_of, column_of

from ..style import colours, plot

MAX_LABELS = 12


def node_detail(analysis: it.BandAnalysis, node: tuple[int, int]) -> figure:
    """Each class's median and quartiles of energy in the two children of `node`."""
    children = children_of(node)
    lower, upper = (analysis.quartiles[:, :, column_of(child)].T for child in children)
    band = "{:.4g}–{:.4g} Hz (dB)" if analysis.sample_rate else "{:.3g}–{:.3g} cycles/sample (dB)"
    x_label, y_label = (band.format(low, high) for low, high in it.band_edges(children, analysis.sample_rate))
    names = [str(name) for name in analysis.classes]
    named = _spread_out(np.column_stack([lower[1], upper[1]]))
    source = ColumnDataSource(
        {
            **dict(zip(("left", "lower", "right"), lower, strict=True)),
            **dict(zip(("bottom", "upper", "top"), upper, strict=True)),
            "class": names,
            "label": [name if row in named else "" for row, name in enumerate(names)],
            "colour": colours(len(names)),
        }
    )
    title = f"Energy quartiles by class; gain {analysis.gains[column_of(node)]:.3f}"
    chart = plot(
        "node detail",
        title=title,
        x_axis_label=x_label,
        y_axis_label=y_label,
        x_range=_padded(lower, 0.1, 0.3),
        y_range=_padded(upper, 0.12, 0.12),
        min_height=190,
    )
    look = {"source": source, "color": "colour"}
    for ends in (("left", "upper", "right", "upper"), ("lower", "bottom", "lower", "top")):
        chart.segment(*ends, alpha=0.7 if len(names) < 10 else 0.2, **look)
    medians = chart.scatter("lower", "upper", size=6, **look)
    chart.text("lower", "upper", "label", text_font_size="12px", **look)
    tips = [(key, f"@{key}") for key in ("class", "lower", "upper")]
    chart.add_tools(HoverTool(renderers=[medians], tooltips=tips))
    return chart


def _padded(values: np.ndarray, before: float, after: float) -> Range1d:
    span = np.ptp(values) or 1
    return Range1d(values.min() - before * span, values.max() + after * span)


def _spread_out(points: np.ndarray) -> list[int]:
    """The points that get a name: each as far as can be from those before it. Hovering names the rest."""
    scaled = points / np.maximum(np.ptp(points, axis=0), 1e-9)
    chosen = [int(scaled.sum(axis=1).argmax())]
    while len(chosen) < min(len(points), MAX_LABELS):
        gaps = np.linalg.norm(scaled[:, np.newaxis] - scaled[chosen], axis=2).min(axis=1)
        chosen.append(int(gaps.argmax()))
    return chosen
