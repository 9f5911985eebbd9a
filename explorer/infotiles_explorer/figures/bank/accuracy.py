"""Accuracy against the number of bands or tiles, and which classes are confused."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from bokeh.events import DoubleTap, Tap
from bokeh.models import ColumnDataSource, HoverTool, NumeralTickFormatter, Range1d

import infotiles as it
from infotiles.frontend.banks import DISCRIMINANTS

from ...reports.banks import criterion_name
from ..legends import Key, Keys
from ..lettering import write_on
from ..squares import SquaresFigure
from ..style import BLUE, GREEN, GREY, OLIVE, ORANGE, PURPLE, SKY, VERMILION, plot, upright_height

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
# No curve has it.
SLATE = "#38424c"
MAX_CLASSES = 60
# A click further than this share of the plot from every point chooses none.
REACH = 0.035
LINE_KEYS = ("name", "colour", "sizes", "held_out", "training", "around", "spread")
POINT_KEYS = ("name", "label", "colour", "size", "held_out", "detail")


class Curve(NamedTuple):
    """Each array has an entry for each size. What is unknown is NaN."""

    name: str
    label: str
    colour: str
    sizes: np.ndarray
    held_out: np.ndarray
    training: np.ndarray
    worst: np.ndarray
    best: np.ndarray


def curve_of_bank(curve: it.AccuracyCurve) -> Curve:
    name, folds = curve.criterion, curve.held_out
    shares = curve.mean, curve.training.mean(0), folds.min(0), folds.max(0)
    return Curve(name, criterion_name(name), COLOURS.get(name, GREY), curve.sizes, *shares)


def curve_of_tiles(study: it.TileStudy) -> Curve:
    table = study.curve()
    unknown = np.full(len(table), np.nan)
    shares = table.accuracy.to_numpy(), unknown, unknown, unknown
    return Curve("tiles", "Tiles", BLUE, table.tiles.to_numpy(), *shares)


class CurvesFigure:
    """`spread` holds the glyphs of the folds' range and of the accuracy in training."""

    def __init__(self, on_point: Callable[[str, int], None] | None) -> None:
        self._on_point = on_point
        self._lines = ColumnDataSource({key: [] for key in LINE_KEYS}, name="curves")
        self._points = ColumnDataSource({key: [] for key in POINT_KEYS}, name="curve points")
        self._chosen = ColumnDataSource({"size": [], "accuracy": []}, name="chosen bank")
        self._levels = ColumnDataSource({"share": [], "label": [], "x": []}, name="levels")
        self.plot = chart = plot(
            "accuracy plot",
            x_axis_type="log",
            x_range=Range1d(0.9, 70),
            y_range=Range1d(0, 1),
            y_axis_label="Held-out accuracy",
            stylesheets=[upright_height(420)],
        )
        lines = {"source": self._lines, "color": "colour"}
        self.spread = (
            chart.patches("around", "spread", **lines, alpha=0.13, line_color=None),
            chart.multi_line("sizes", "training", **lines, line_dash="dashed"),
        )
        chart.segment(
            0.5, "share", 10**4, "share", source=self._levels, color=GREY, line_dash="dotted", line_width=2
        )
        words = {"text_align": "right", "text_baseline": "bottom", "y_offset": -3}
        write_on(chart, "x", "share", "label", source=self._levels, **words)
        chart.multi_line("sizes", "held_out", **lines, line_width=3)
        dots = chart.scatter("size", "held_out", source=self._points, color="colour", size=7)
        chart.scatter(
            "size", "accuracy", source=self._chosen, size=18, fill_color=None, line_color=GREY, line_width=3
        )
        self._keys = Keys(chart)
        tips = [("Curve", "@label"), ("Size", "@size"), ("Held out", "@held_out{0.0%} @detail")]
        chart.add_tools(HoverTool(renderers=[dots], tooltips=tips))
        chart.xaxis.ticker = [1, 2, 3, 4, 6, *(2**power for power in range(3, 13))]
        chart.xaxis.formatter = NumeralTickFormatter(format="0")
        chart.yaxis.formatter = NumeralTickFormatter(format="0.[0]%")
        for click in (Tap, DoubleTap) if on_point else ():
            chart.on_event(click, self._tapped)

    def show(
        self,
        curves: Sequence[Curve],
        levels: Mapping[str, float],
        chosen: tuple[int, float] | None = None,
        most: int = 2,
    ) -> None:
        """`levels` are up to two shares to compare with. The axis of sizes reaches at least `most`."""
        lines, points = [], []
        for name, label, colour, sizes, held_out, training, worst, best in reversed(curves):  # First on top.
            outline = np.r_[sizes, sizes[::-1]], np.r_[worst, best[::-1]]
            lines.append((name, colour, sizes, held_out, training, *outline))
            details = map(_detail, training, worst, best)
            points += [(name, label, colour, *row) for row in zip(sizes, held_out, details, strict=True)]
        self._lines.data = dict(zip(LINE_KEYS, map(list, zip(*lines, strict=True)), strict=True))
        self._points.data = drawn = dict(zip(POINT_KEYS, map(list, zip(*points, strict=True)), strict=True))
        ringed = [chosen] if chosen else []
        self._chosen.data = {"size": [size for size, _ in ringed], "accuracy": [share for _, share in ringed]}
        self._keys.show(*(Key(curve.label, curve.colour) for curve in curves))
        shares = np.r_[
            (
                *(each for curve in curves for each in curve[4:]),
                *levels.values(),
                self._chosen.data["accuracy"],
            )
        ]
        self.plot.y_range.update(
            start=np.nanmin(shares) - 0.03,
            end=max(np.nanmax(shares) + 0.02, *(level + 0.05 for level in levels.values()), 0),
        )
        self.plot.x_range.end = 1.1 * max(most, *drawn["size"], *self._chosen.data["size"])
        # Side by side, since two levels may coincide.
        places = [self.plot.x_range.end**share for share in (0.99, 0.7)][: len(levels)]
        self._levels.data = {"share": list(levels.values()), "label": list(levels), "x": places}
        units = (
            "tiles" if c.name == "tiles" else "dimensions" if c.name in DISCRIMINANTS else "bands"
            for c in curves
        )
        self.plot.xaxis.axis_label = f"Number of {' or '.join(dict.fromkeys(units))}"

    def _tapped(self, tap: Any) -> None:
        points = self._points.data
        if self._on_point and points["size"] and tap.x > 0:
            sizes, shares = self.plot.x_range, self.plot.y_range
            across = np.log(np.array(points["size"]) / tap.x) / np.log(sizes.end / sizes.start)
            away = np.hypot(across, (np.array(points["held_out"]) - tap.y) / (shares.end - shares.start))
            if away.min() <= REACH:
                nearest = away.argmin()
                self._on_point(points["name"][nearest], int(points["size"][nearest]))


class ConfusionFigure:
    def __init__(self) -> None:
        self._grid = SquaresFigure("confusion", "Taken for", "True class", "Tests", colour=SLATE)
        self.plot = self._grid.plot

    def show(self, confusion: pd.DataFrame | None) -> None:
        """Counts, with a row for each true class, are drawn as shares of it. Of many classes, the largest."""
        if confusion is None:
            self._grid.show([], [], np.empty((0, 0)), (0, 1), [], [])
            return
        totals = confusion.to_numpy().sum(axis=1)
        kept = np.sort(np.argsort(-totals, kind="stable")[:MAX_CLASSES])
        counts, names = confusion.to_numpy()[np.ix_(kept, kept)], list(map(str, confusion.index[kept]))
        shares = counts / np.maximum(totals[kept, np.newaxis], 1)
        readings = [f"{count:,} ({share:.1%})" for count, share in zip(counts.flat, shares.flat, strict=True)]
        labels = [f"{100 * share:.0f}" if share >= 0.005 else "" for share in shares.flat]
        self.plot.xaxis.axis_label = "Taken for (% of the row)"
        self.plot.yaxis.axis_label = "True class" + f" (the {len(kept)} largest)" * (len(kept) < len(totals))
        self._grid.show(names, names, shares, (0, 1), readings, labels)


def _detail(training: float, worst: float, best: float) -> str:
    return "" if np.isnan(training) else f"(folds {worst:.1%} to {best:.1%}; in training {training:.1%})"
