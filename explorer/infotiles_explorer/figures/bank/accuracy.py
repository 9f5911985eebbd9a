"""Accuracy against the number of bands, and which classes are confused."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.core.property.vectorization import field
from bokeh.events import DoubleTap, Tap
from bokeh.models import (
    ColumnDataSource,
    FixedTicker,
    HoverTool,
    LayoutDOM,
    Legend,
    LegendItem,
    NumeralTickFormatter,
    Range1d,
)

import infotiles as it
from infotiles.frontend.banks import DISCRIMINANTS

from ..panels import LEGIBLE, when_without
from ..squares import SquaresFigure
from ..style import BLUE, GREEN, GREY, OLIVE, ORANGE, PURPLE, SKY, VERMILION, plot

COLOURS = {
    "cmi": BLUE,
    "cmi-product": SKY,
    "joint": VERMILION,
    "energy": ORANGE,
    "kl": PURPLE,
    "fisher": OLIVE,
    "octave": GREEN,
    "uniform": GREY,
    "lda": "#a9714b",
    "nda": "#7f6be0",
}
MAX_WITH_NUMBERS = 12
MAX_CLASSES = 60
# A click further than this share of the plot from every point chooses none.
REACH = 0.035
LINE_KEYS = ("name", "colour", "sizes", "held_out", "training", "around", "spread")
POINT_KEYS = ("name", "colour", "size", "held_out", "training", "worst", "best")


class CurvesFigure:
    def __init__(self, on_point: Callable[[str, int], None] | None) -> None:
        self._on_point = on_point
        self._lines = ColumnDataSource({key: [] for key in LINE_KEYS}, name="curves")
        self._points = ColumnDataSource({key: [] for key in POINT_KEYS}, name="curve points")
        self._chosen = ColumnDataSource({"size": [], "accuracy": [], "chance": []}, name="chosen bank")
        self.plot = chart = plot(
            "accuracy plot",
            title="Held out (folds shaded), training (dashed)" + (". Click one" if on_point else ""),
            x_axis_type="log",
            x_range=Range1d(0.9, 70),
            y_range=Range1d(0, 1),
            y_axis_label="Frames classified rightly",
        )
        self._folds = chart.patches(
            "around", "spread", source=self._lines, color="colour", alpha=0.13, line_color=None
        )
        self._training = chart.multi_line(
            "sizes", "training", source=self._lines, color="colour", line_dash="dashed"
        )
        lines = chart.multi_line("sizes", "held_out", source=self._lines, color="colour", line_width=2.5)
        dots = chart.scatter("size", "held_out", source=self._points, color="colour", size=6)
        chart.hspan("chance", source=self._chosen, color=GREY, line_dash="dotted", line_width=2)
        chart.text(1.5, "chance", {"value": "chance"}, source=self._chosen, color=GREY, text_font_size="12px")
        chart.scatter(
            "size", "accuracy", source=self._chosen, size=16, fill_color=None, line_color=GREY, line_width=3
        )
        item = LegendItem(label=field("name"), renderers=[lines])
        chart.add_layout(Legend(items=[item], location="bottom_right", margin=30, background_fill_alpha=0.5))
        tips = [
            ("Bank", "@size by @name"),
            ("Held out", "@held_out{0.0%} (@worst{0.0%} to @best{0.0%})"),
            ("Training", "@training{0.0%}"),
        ]
        chart.add_tools(HoverTool(renderers=[dots], tooltips=tips))
        chart.xaxis.ticker = [1, 2, 3, 4, 5, 7, 10, 13, 19, 32, 64]
        chart.xaxis.formatter, chart.yaxis.formatter = (NumeralTickFormatter(format=f) for f in ("0", "0%"))
        for click in (Tap, DoubleTap) if on_point else ():
            chart.on_event(click, self._tapped)

    def simplify_without(self, whole: LayoutDOM) -> None:
        """On its own, it keeps only the held-out curves, and ticks that fit a phone."""
        when_without(
            whole,
            self.plot,
            (self._training, {"visible": False}),
            (self._folds, {"visible": False}),
            (self.plot.legend[0], LEGIBLE),
            (self.plot.title, {"text": "Held-out accuracy"}),
            (self.plot.xaxis[0], {"ticker": FixedTicker(ticks=[2**power for power in range(9)])}),
        )

    def show(
        self, curves: Sequence[it.AccuracyCurve], size: int | None, accuracy: it.Accuracy | None
    ) -> None:
        lines, points = [], []
        for curve in reversed(curves):  # The first lies on top.
            name, colour, sizes = curve.criterion, COLOURS.get(curve.criterion, GREY), curve.sizes
            worst, best, training = curve.held_out.min(0), curve.held_out.max(0), curve.training.mean(0)
            outline = np.r_[sizes, sizes[::-1]], np.r_[worst, best[::-1]]
            lines.append((name, colour, sizes, curve.mean, training, *outline))
            points += [
                (name, colour, *row) for row in zip(sizes, curve.mean, training, worst, best, strict=True)
            ]
        self._lines.data = dict(zip(LINE_KEYS, map(list, zip(*lines, strict=True)), strict=True))
        self._points.data = drawn = dict(zip(POINT_KEYS, map(list, zip(*points, strict=True)), strict=True))
        marks = ([size], [accuracy.per_frame], [accuracy.chance]) if accuracy else ([], [], [])
        self._chosen.data = dict(zip(("size", "accuracy", "chance"), marks, strict=True))
        shares = [*drawn["worst"], *drawn["best"], *drawn["training"], *marks[1], *marks[2]]
        self.plot.y_range.update(start=min(shares) - 0.03, end=max(shares) + 0.02)
        projects = any(curve.criterion in DISCRIMINANTS for curve in curves)
        self.plot.xaxis.axis_label = "Number of bands" + " (dimensions, for lda and nda)" * projects
        self.plot.x_range.end = 1.1 * max(64, size or 0)

    def _tapped(self, tap: Any) -> None:
        points = self._points.data
        if self._on_point and points["size"] and tap.x > 0:
            sizes, shares = self.plot.x_range, self.plot.y_range
            across = np.log(np.array(points["size"]) / tap.x) / np.log(sizes.end / sizes.start)
            away = np.hypot(across, (np.array(points["held_out"]) - tap.y) / (shares.end - shares.start))
            if away.min() <= REACH:
                nearest = away.argmin()
                self._on_point(points["name"][nearest], int(points["size"][nearest]))


def show_confusion(grid: SquaresFigure, accuracy: it.Accuracy | None) -> None:
    """Each row as shares of its class. Of many classes, the largest."""
    if accuracy is None:
        grid.show([], [], np.empty((0, 0)), (0, 1), [], [])
        return
    totals = accuracy.confusion.sum(axis=1)
    kept = np.sort(np.argsort(-totals, kind="stable")[:MAX_CLASSES])
    counts, names = accuracy.confusion[np.ix_(kept, kept)], [str(name) for name in accuracy.classes[kept]]
    shares = counts / totals[kept, np.newaxis]
    readings = [f"{count:,} ({share:.1%})" for count, share in zip(counts.flat, shares.flat, strict=True)]
    labels = [f"{100 * s:.0f}" if s >= 0.005 and len(kept) <= MAX_WITH_NUMBERS else "" for s in shares.flat]
    which = "each class" if len(kept) == len(totals) else f"the {len(kept)} largest classes"
    grid.plot.title.text = f"The ringed bank: % of {which}"
    grid.show(names, names, shares, (0, 1), readings, labels)
