"""Errors against the size of a representation, as the training set grows."""

import numpy as np
from bokeh.models import HoverTool, NumeralTickFormatter, Range1d

import infotiles as it

from ..details import Details
from ..legends import Key, Keys
from ..style import BLUE, GREEN, GREY, PURPLE, VERMILION, drawn_in_browser, plot, stack
from .frames import SIDE_HEIGHT, SIDE_WIDTH, FramesFigure, as_percent

CURVES = ("size", "bayes", "error", "low", "high", "ceiling", "excess", "bound")
MARKS = ("n", "best", "least", "picked", "picked_error", "picked_low", "picked_high")
# A logarithmic axis cannot show the zeros of a single cell.
LEAST_EXCESS = 1e-4
DETAILS = (
    "What learning costs, and its bound, which is loose but never fails. And the size that cross-validation "
    "picks, from the training set alone."
)


class SizeFigure(FramesFigure):
    hints = (
        "The size at which the learned rule makes the fewest mistakes, on average over the training sets.",
        "The share of new points that the learned rule gets wrong at its best size.",
        "The same when it keeps everything. Its gap to the least possible error is the cost of learning.",
    )

    def __init__(self) -> None:
        super().__init__(
            "training", "frames.data.n[Math.round(tick)]?.toLocaleString('en') ?? ''", *CURVES, *MARKS
        )
        curves, marks = drawn_in_browser("size curves", *CURVES), drawn_in_browser("size marks", *MARKS)
        by_size = {"x_axis_type": "log", "x_range": Range1d(1, 2), "min_border_right": 24}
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
        errors.line("size", "bayes", source=curves, color=GREEN, line_width=3)
        errors.varea("size", "low", "high", source=curves, color=BLUE, alpha=0.2)
        line = errors.line("size", "error", source=curves, color=BLUE, line_width=3)
        errors.scatter("best", "least", source=marks, **best)
        bound = {"source": curves, "color": PURPLE, "line_width": 2, "line_dash": "dashed"}
        finer = [
            errors.line("size", "ceiling", **bound),
            errors.segment(
                "picked_low", "picked_error", "picked_high", "picked_error", color=VERMILION, source=marks
            ),
            errors.scatter("picked", "picked_error", source=marks, **picked),
        ]
        tips = [("Size", "@size"), ("Learned rule", "@error{0.0%}"), ("Least possible", "@bayes{0.0%}")]
        errors.add_tools(HoverTool(renderers=[line], tooltips=tips, mode="vline"))
        keys = Keys(
            errors,
            Key("Learned rule", BLUE, "dash"),
            Key("8 in 10 training sets", BLUE, "square", 0.2),
            Key("Best size", BLUE),
            Key("Least possible (Bayes)", GREEN, "dash"),
            Key("Bayes + bound", PURPLE, "dash", dash="dotted"),
            Key("Cross-validated (quartiles)", VERMILION, "diamond", 0),
        )

        self._excess = excess = plot(
            "excess plot",
            y_axis_type="log",
            y_range=Range1d(LEAST_EXCESS, 10),
            y_axis_label="Extra error",
            min_height=SIDE_HEIGHT,
            **by_size,
        )
        excess.line("size", "excess", source=curves, color=BLUE, line_width=2.5)
        excess.line("size", "bound", **bound)
        Keys(excess, Key("Cost of learning", BLUE, "dash"), Key("Its bound", PURPLE, "dash", dash="dotted"))

        self._growth = growth = plot(
            "growth plot",
            x_axis_type="log",
            y_axis_type="log",
            x_axis_label="Training points per class",
            y_axis_label="Best size",
            min_height=SIDE_HEIGHT,
            min_border_right=24,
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

        growth.yaxis.ticker = [4**power for power in range(8)]
        self._choose_on(growth, "n")

        side = stack(excess, growth, max_width=SIDE_WIDTH)
        self.details = Details("Bound and cross-validation", DETAILS, side, *finer, *keys.legend.items[-2:])
        self._lay_out(errors, side, [self.details.button], "sizes", curves=curves, marks=marks)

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
        for axis in (self._errors.xaxis, self._excess.xaxis):
            axis.axis_label = f"Number of {result.unit}"
            axis.ticker = [(2 if axis[0] is self._errors.xaxis[0] else 4) ** power for power in range(12)]
        self._frames.tags = [result.unit]
        self._frames.data = dict(zip((*CURVES, *MARKS), (*map(list, curves), *marks), strict=True))
        self.player.offer(rows, np.abs(np.log(counts / max(n, 1))).argmin())
        self.player.slider.title = "Training points per class"
