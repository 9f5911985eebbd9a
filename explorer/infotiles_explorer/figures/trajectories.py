"""Estimates against the size of the sample."""

import math
from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
from bokeh.layouts import column
from bokeh.models import ColumnDataSource, HoverTool, NumeralTickFormatter, Range1d

import infotiles as it

from .panels import Readout
from .player import Player
from .style import GREY, drawn_in_browser, literal, plain_text, plot, script

MAX_CURVES = 24
LEGEND_COLUMNS = 5

Study = it.Trajectories | it.StudyCurves


class TrajectoriesFigure:
    """The first draw as curves that the browser plays, and any further draws as bands."""

    def __init__(self) -> None:
        self.size = Player("upto", "Points so far (log scale)", "Math.round(10 ** tick).toLocaleString('en')")
        self._curves = ColumnDataSource({"sizes": [], "values": [], "colour": [], "label": []}, name="curves")
        self._bands = ColumnDataSource(_band_rows([], [], []), name="bands")
        self._truth = ColumnDataSource({"x": [], "y": []}, name="truth")
        drawn = drawn_in_browser("drawn", "xs", "ys", "colour", "label")
        heads = drawn_in_browser("heads", "x", "y", "colour", "label")
        caption = plain_text("caption", syncable=False, min_height=42)
        self._readout, self._errors = Readout(), Readout(name="errors")

        self._plot = chart = plot(
            "trajectories",
            x_axis_type="log",
            x_range=Range1d(10, 100),
            y_range=Range1d(0, 1),
            min_height=260,
            x_axis_label="Sample size n (log scale)",
        )
        chart.xaxis.ticker = [digit * 10**power for power in range(8) for digit in (1, 3)]
        chart.xaxis.formatter = NumeralTickFormatter(format="0,0")
        chart.patches("xs", "ys", source=self._bands, fill_color="colour", fill_alpha=0.18, line_color=None)
        chart.line(
            "x",
            "y",
            source=self._truth,
            color=GREY,
            line_width=2,
            line_dash="dashed",
            legend_label="True value",
        )
        lines = chart.multi_line(
            "xs", "ys", source=drawn, color="colour", line_width=2.5, legend_field="label"
        )
        chart.scatter("x", "y", source=heads, color="colour", size=9)
        chart.add_tools(
            HoverTool(
                renderers=[lines],
                tooltips=[("", "@label"), ("n", "$snap_x{0,0}"), ("nats", "$snap_y{0.0000}")],
            )
        )
        chart.legend.update(orientation="horizontal", ncols=LEGEND_COLUMNS, padding=0, margin=2)
        chart.add_layout(chart.legend[0], "above")
        chart.js_on_change("inner_width", script("legend", legend=chart.legend[0], most=LEGEND_COLUMNS))
        redraw = script(
            "growth", curves=self._curves, drawn=drawn, heads=heads, slider=self.size.slider, caption=caption
        )
        for model, change in [
            (self.size.slider, "value"),
            (self._curves, "data"),
            (self._curves, "tags"),
            (chart, "inner_width"),
        ]:
            model.js_on_change(change, redraw)
        self.size.take_keys(chart)
        self.layout = column(
            caption,
            self._readout.layout,
            self._errors.layout,
            self.size.layout,
            chart,
            sizing_mode="stretch_both",
        )

    def show(
        self, study: Study, palette: Sequence[str], quantity: str, remark: str, upto: int | None
    ) -> None:
        """Show the first draw, or a saved study's mean, as far as the size `upto`."""
        values, draws = (
            (study.values[0], 1) if isinstance(study, it.Trajectories) else (study.mean, study.repeats)
        )
        sizes = study.sizes
        self._plot.yaxis.axis_label = f"{quantity} (nats)"
        self._plot.x_range.update(start=sizes[0] * 0.9, end=sizes[-1] * 1.1)
        highest = max(1.3 * study.truth, 1.1 * np.nanquantile(values, 0.97), 0.05)
        self._plot.y_range.update(start=-0.03 * highest, end=highest)
        self._truth.data = {"x": [sizes[0] * 0.9, sizes[-1] * 1.1], "y": [study.truth] * 2}
        self._curves.tags = [{"truth": study.truth, "remark": remark, "draws": draws}]
        self._curves.data = {
            "sizes": [sizes] * len(values),
            "values": list(values.copy()),
            "colour": list(palette),
            "label": list(map(literal, study.curves)),
        }
        self.size.offer(
            np.log10(sizes).tolist(), math.log10(np.clip(upto or sizes[-1], sizes[0], sizes[-1])), step=0.001
        )
        self._bands.data = _band_rows([], [], [])
        last = [
            (f"{value:.2f} nats\n{name}, n = {sizes[-1]:,}", colour)
            for name, value, colour in zip(study.curves, values[:, -1], palette, strict=True)
            if np.isfinite(value)
        ]
        readings, colours = zip((f"{study.truth:.2f} nats\ntrue value", GREY), *last, strict=True)
        self._readout.show(*readings, colours=colours)
        self._errors.show()

    def show_bands(self, study: Study, palette: Sequence[str]) -> None:
        """Shade the middle 90% of the draws."""
        outlines = [np.concatenate([low, high[::-1]]) for low, high in zip(*study.band(), strict=True)]
        around = np.concatenate([study.sizes, study.sizes[::-1]])
        self._bands.data = _band_rows(
            [around[np.isfinite(outline)] for outline in outlines],
            [outline[np.isfinite(outline)] for outline in outlines],
            list(palette),
        )
        errors = [
            (f"{value.replace('-', '−')}\n{measure}, {name}", colour)
            for name, bias, variance, colour in zip(
                study.curves, study.bias[:, -1], study.variance[:, -1], palette, strict=True
            )
            for measure, value in [("bias (nats)", f"{bias:+.3f}"), ("variance (nats²)", _digits(variance))]
            if np.isfinite(variance)
        ]
        self._errors.show(*(text for text, _ in errors), colours=[colour for _, colour in errors])


def _digits(value: float) -> str:
    """Two significant ones, with no exponent."""
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")


def _band_rows(xs: list[np.ndarray], ys: list[np.ndarray], palette: list[str]) -> dict[str, list[object]]:
    """Always as many rows, because Bokeh may paint a new row of patches before it has placed it."""
    spare = MAX_CURVES - len(palette)
    return {"xs": [*xs, *[[]] * spare], "ys": [*ys, *[[]] * spare], "colour": [*palette, *[GREY] * spare]}


def error_table(study: Study, published: Mapping[tuple[str, int], tuple[float, float]]) -> str:
    """HTML for the bias and variance, largest n first, beside any `published` figures by (curve, n)."""
    headers = [
        "n",
        "Method",
        "Bias",
        "Variance",
        *(["Thesis |bias|", "Thesis variance"] if published else []),
    ]
    rows, bias, variance = [], study.bias, study.variance
    for step, n in reversed(list(enumerate(study.sizes))):
        for curve, name in enumerate(study.curves):
            cells = [f"{n:,}", escape(name), f"{bias[curve, step]:+.4f}", f"{variance[curve, step]:.2e}"]
            if figures := published.get((name, n)):
                cells += [f"{figures[0]:.4f}", f"{figures[1]:.2e}"]
            cells += [""] * (len(headers) - len(cells))
            if np.isfinite(variance[curve, step]):
                rows.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
    head = "".join(f"<th>{header}</th>" for header in headers)
    caption = f"{study.repeats:,} draws; the bands hold the middle 90%"
    return f"<table><caption>{caption}</caption><tr>{head}</tr>{''.join(rows)}</table>"
