"""Errors against the size of a representation, as the training set grows."""

import numpy as np
from bokeh.core.property.vectorization import value
from bokeh.layouts import column
from bokeh.models import FixedTicker, HoverTool, NumeralTickFormatter, Range1d

import infotiles as it

from ..panels import when_without
from ..style import BLUE, GREEN, GREY, PURPLE, VERMILION, beside, drawn_in_browser, plot
from .frames import FramesFigure, as_percent, legend_above

CURVES = ("size", "bayes", "error", "low", "high", "ceiling", "excess", "bound")
MARKS = ("n", "best", "least", "picked", "picked_error", "picked_low", "picked_high")
# A logarithmic axis cannot show the zeros of a single cell.
LEAST_EXCESS = 1e-4


class SizeFigure(FramesFigure):
    def __init__(self) -> None:
        super().__init__(
            "training", "frames.data.n[Math.round(tick)]?.toLocaleString('en') ?? ''", *CURVES, *MARKS
        )
        curves, marks = drawn_in_browser("size curves", *CURVES), drawn_in_browser("size marks", *MARKS)
        by_size = {"x_axis_type": "log", "x_range": Range1d(1, 2)}
        best = {"size": 14, "color": BLUE}
        picked = {
            "size": 17,
            "marker": "diamond",
            "fill_color": None,
            "line_color": VERMILION,
            "line_width": 2.5,
        }

        self._errors = errors = plot(
            "errors plot", y_range=Range1d(0, 0.6), y_axis_label="Error rate", **by_size
        )
        errors.line("size", "bayes", source=curves, color=GREEN, line_width=2.5, legend_label="Bayes error")
        learned = {
            "source": curves,
            "color": BLUE,
            "legend_label": "Learned rule (80% of draws)",
        }
        errors.varea("size", "low", "high", alpha=0.2, **learned)
        line = errors.line("size", "error", line_width=2.5, **learned)
        bound = {"source": curves, "color": PURPLE, "line_width": 2, "line_dash": "dashed"}
        errors.line("size", "ceiling", legend_label="Bayes error + bound", **bound)
        errors.scatter("best", "least", source=marks, legend_label="Best size", **best)
        choice = {"source": marks, "legend_label": "Cross-validated (quartiles)"}
        errors.segment("picked_low", "picked_error", "picked_high", "picked_error", color=VERMILION, **choice)
        errors.scatter("picked", "picked_error", **choice, **picked)
        tips = [("Size", "@size"), ("Learned rule", "@error{0.0%}"), ("Bayes", "@bayes{0.0%}")]
        errors.add_tools(HoverTool(renderers=[line], tooltips=tips, mode="vline"))
        legend_above(errors, 2)
        # The long labels share a column, so that the legend fits a tablet.
        errors.legend.items = [errors.legend.items[at] for at in (1, 4, 2, 0, 3)]
        errors.min_width = 430

        self._excess = excess = plot(
            "excess plot",
            y_axis_type="log",
            y_range=Range1d(LEAST_EXCESS, 10),
            y_axis_label="Error above Bayes",
            **by_size,
        )
        excess.line(
            "size", "excess", source=curves, color=BLUE, line_width=2.5, legend_label="Cost of learning"
        )
        excess.line("size", "bound", legend_label="Its bound", **bound)
        legend_above(excess, 2)

        self._growth = growth = plot(
            "growth plot",
            title="More points afford a larger size",
            x_axis_type="log",
            y_axis_type="log",
            x_axis_label="Training points per class",
        )
        growth.line("n", "best", source=self._frames, color=BLUE, line_width=2.5)
        growth.line("n", "picked", source=self._frames, color=VERMILION, line_width=1.5)
        growth.vspan("n", source=marks, color=GREY, line_dash="dotted")
        growth.scatter("n", "best", source=marks, **best)
        growth.scatter("n", "picked", source=marks, **picked)
        for axis in (errors.xaxis, excess.xaxis, growth.xaxis, growth.yaxis):
            axis.formatter = NumeralTickFormatter(format="0,0")
        for axis in (errors.yaxis, excess.yaxis):
            as_percent(axis)

        plots = beside(errors, column(excess, growth, sizing_mode="stretch_both", max_width=370))
        self._lay_out(self.player.layout, plots, errors, "sizes", curves=curves, marks=marks)
        # On its own, the main plot leaves the bound and cross-validation to the other two.
        rule, validated, ceiling, bayes, least = errors.legend.items
        when_without(
            self.layout,
            errors,
            *((each, {"visible": False}) for each in (*validated.renderers, *ceiling.renderers)),
            (errors.legend[0], {"items": [rule, bayes, least], "ncols": 3, "glyph_width": 14}),
            (rule, {"label": value("Learned rule")}),
            (errors.xaxis[0], {"ticker": FixedTicker(ticks=[4**power for power in range(8)])}),
        )

    def show(self, result: it.SizeTradeoff, n: int = 20) -> None:
        """The slider starts at the training size nearest to `n`."""
        sizes, counts, table = result.sizes, result.training_sizes, result.to_frame()
        error, low, high, bound = (
            table[key].to_numpy().reshape(len(counts), -1)
            for key in (
                "mean_error",
                "error_10th_percentile",
                "error_90th_percentile",
                "mean_bound_on_excess",
            )
        )
        lower, picked, upper = np.quantile(
            result.picked_sizes, [0.25, 0.5, 0.75], axis=1, method="inverted_cdf"
        )
        bayes, rows = np.tile(result.bayes, (len(counts), 1)), np.arange(len(counts))
        small = (np.maximum(each, LEAST_EXCESS / 10) for each in (error - bayes, bound))
        curves = np.tile(sizes * 1.0, (len(counts), 1)), bayes, error, low, high, bayes + bound, *small
        at_pick = error[rows, np.searchsorted(sizes, picked)]
        marks = counts, result.best_sizes, error.min(axis=1), picked, at_pick, lower, upper

        self._errors.x_range.update(start=0.9, end=1.1 * sizes[-1])
        self._errors.y_range.update(start=max(0, result.bayes[-1] - 0.04), end=max(0.52, high.max() + 0.02))
        self._excess.y_range.end = max(1, 1.5 * bound.max())
        for axis in (self._errors.xaxis, self._excess.xaxis, self._growth.yaxis):
            axis.axis_label = f"Number of {result.unit}"
            axis.ticker = [(2 if axis[0] is self._errors.xaxis[0] else 4) ** power for power in range(12)]
        self._frames.tags = [result.unit]
        self._frames.data = dict(zip((*CURVES, *MARKS), (*map(list, curves), *marks), strict=True))
        self.player.offer(rows, np.abs(np.log(counts / max(n, 1))).argmin())
        self.player.slider.title = "Training points per class"
