"""Two sets under each partition in turn. The browser holds every partition, and plays them by itself."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from bokeh.layouts import row
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, LinearColorMapper, Range1d
from bokeh.palettes import Greys256

import infotiles as it

from ..player import Player
from ..style import (
    GREY,
    ORANGE,
    UNSHRUNK,
    UPRIGHT,
    beside,
    drawn_in_browser,
    literal,
    plain_text,
    plot,
    script,
    stack,
)
from .map import PAIR_COLOURS

MAX_POINTS = 600
MAX_BARS = 300
STEP_KEYS = ("channel", "across", "up", "x_cuts", "y_cuts", "first", "second", "cells", "distance", "mean")


@dataclass(frozen=True, eq=False)
class PairPicture:
    names: tuple[str, str]
    steps: dict[str, Any]
    layers: dict[str, Any]
    """Both sets' values: along each axis of a table, or as the planes of each channel of an image."""
    is_image: bool


def pair_picture(found: it.SetMap, first: int, second: int) -> PairPicture:
    pair, sets = found.pair(first, second), found.sets
    is_image = sets.kind == "images"
    # Of three axes, two are drawn: an image's columns and rows, or those that best part the two tables.
    contrast = np.zeros(3) if is_image else _contrast(*pair.points[0])
    rows = []
    for step, mean in zip(pair.steps, pair.running_mean, strict=True):
        cells = step.histograms.shape[1]
        bars = np.add.reduceat(step.histograms, np.arange(0, cells, -(-cells // MAX_BARS)), axis=1)
        shown = np.sort(np.argsort(-contrast[step.axes], kind="stable")[:2])
        axes, cuts = step.axes[shown], step.cuts[shown]
        # A single axis is drawn against the last layer, which spreads each set over a lane.
        up, y_cuts = (axes[1], cuts[1]) if len(axes) > 1 else (-1, np.empty(0))
        place = (step.channel, int(axes[0]), int(up), cuts[0].tolist(), y_cuts.tolist())
        rows.append((*place, *bars.round(5).tolist(), cells, step.distance, mean))
    steps = dict(zip(STEP_KEYS, map(list, zip(*rows, strict=True)), strict=True))
    if is_image:
        planes = [[_plane(points) for points in both] for both in pair.points]
        layers = {
            "first": [a for a, _ in planes],
            "second": [b for _, b in planes],
            "label": [""] * len(planes),
        }
    else:
        random = np.random.default_rng(0)
        layers = {"label": [*map(literal, sets.columns), ""]}
        for key, lane, points in zip(("first", "second"), (1.1, 0), pair.points[0], strict=True):
            some = random.permutation(points)[:MAX_POINTS]
            layers[key] = [*some.T.copy(), lane + random.random(len(some))]
    return PairPicture((sets.names[first], sets.names[second]), steps, layers, is_image)


def _contrast(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each axis, how far apart the sets' quartiles lie, as a share of their whole span."""
    quartiles = np.array([np.quantile(points, [0.25, 0.75], axis=0) for points in (first, second)])
    span = np.ptp(quartiles, axis=(0, 1))
    return np.abs(quartiles[0] - quartiles[1]).sum(axis=0) / np.where(span > 0, span, 1)


def opening_pair(found: it.SetMap, first: int | None = None) -> tuple[int, int]:
    """The middle set, unless `first` is given, and one that is plainly different, yet overlaps it."""
    count = len(found.sets)
    first = count // 2 if first is None else first
    others = [at for at in np.argsort(found.distances[first], kind="stable") if at != first]
    return first, int(others[min(count // 8, 25)])


def _plane(points: np.ndarray) -> np.ndarray:
    columns = int((points[:, 1] == points[0, 1]).sum())
    return points[:, 2].reshape(-1, columns)[::-1].copy()


class PairFigure:
    def __init__(self) -> None:
        self.player = Player("partition", "Random partition")
        self._picture: PairPicture | None = None
        self._steps = ColumnDataSource({key: [] for key in STEP_KEYS}, name="steps")
        self._layers = ColumnDataSource({"first": [], "second": [], "label": []}, name="layers")
        self._names = [
            plain_text(
                f"{which} name",
                styles={
                    "border-left": f"6px solid {colour}",
                    "padding-left": "8px",
                    "white-space": "nowrap",
                    "overflow": "hidden",
                    "text-overflow": "ellipsis",
                },
            )
            for which, colour in zip(("first", "second"), PAIR_COLOURS, strict=True)
        ]
        reading = plain_text("reading", syncable=False, min_height=22)
        drawn = {
            "points": drawn_in_browser("pair points", "x", "y", "colour"),
            "planes": drawn_in_browser("pair planes", "image", "x"),
            "cuts": drawn_in_browser("pair cuts", "x0", "y0", "x1", "y1"),
            "bars": drawn_in_browser("pair bars", "x", "first", "second"),
            "means": drawn_in_browser("pair means", "x", "distance", "mean"),
        }
        small = {"title": "", "min_height": 170, "min_border_right": 20}
        ranges = {key: Range1d(0, 1, syncable=False) for key in ("x_range", "y_range")}
        both = plot("both sets", **ranges, **small | {"min_height": 200})
        both.title.text = "Both sets, and the cuts"
        both.image(source=drawn["planes"], y=0, dw=1, dh=1, color_mapper=LinearColorMapper(Greys256))
        both.scatter(source=drawn["points"], size=3.5, fill_color="colour", fill_alpha=0.6, line_color=None)
        self._cuts = both.segment(source=drawn["cuts"], line_color=GREY, line_alpha=0.8)
        both.axis.axis_label = " "

        histograms = plot("histograms", x_axis_label="Cells", y_axis_label="Share", **small)
        histograms.title.text = "Their histograms"
        for key, colour in zip(("first", "second"), PAIR_COLOURS, strict=True):
            histograms.vbar("x", top=key, width=0.7, source=drawn["bars"], color=colour)
        histograms.yaxis.formatter = CustomJSTickFormatter(
            code="return `${+Math.abs(100 * tick).toFixed(2)}%`"
        )

        histograms.xaxis.ticker.min_interval = 1

        self._settling = plot(
            "settling",
            x_range=Range1d(0, 1),
            y_range=Range1d(0, 1),
            x_axis_label="Partition",
            y_axis_label="Distance",
            **small,
        )
        self._settling.title.text = "The mean settles"
        self._settling.scatter("x", "distance", source=drawn["means"], size=5, color=GREY, alpha=0.5)
        self._settling.line("x", "mean", source=drawn["means"], line_width=3, color=GREY)
        for chart in (both, histograms, self._settling):
            chart.grid.visible = False
            chart.yaxis.ticker.desired_num_ticks = chart.xaxis.ticker.desired_num_ticks = 4
        self._both = both

        redraw = script(
            "pair",
            steps=self._steps,
            layers=self._layers,
            slider=self.player.slider,
            reading=reading,
            axes=[*both.xaxis, *both.yaxis, *histograms.xaxis],
            ranges=list(ranges.values()),
            colours=list(PAIR_COLOURS),
            **drawn,
        )
        for model, change in [
            (self.player.slider, "value"),
            (self._steps, "data"),
            (self._layers, "data"),
            (both, "inner_width"),
            (both, "inner_height"),
        ]:
            model.js_on_change(change, redraw)
        self.player.take_keys(both)
        lower = beside(stack(histograms), stack(self._settling))
        lower.stylesheets = [*lower.stylesheets, UPRIGHT + UNSHRUNK]
        names = row(*self._names, name="names", sizing_mode="stretch_width")
        self.layout = stack(names, reading, self.player.layout, both, lower)

    def show(self, picture: PairPicture, upto: int | None) -> None:
        distances = picture.steps["distance"]
        self.player.offer(range(1, len(distances) + 1), min(upto or len(distances), len(distances)))
        if picture is self._picture:
            return
        self._picture = picture
        for heading, name in zip(self._names, picture.names, strict=True):
            heading.text = name
        self._both.xaxis.visible = not picture.is_image
        self._both.yaxis.visible = not picture.is_image and picture.steps["up"][0] >= 0
        self._cuts.glyph.line_color = ORANGE if picture.is_image else GREY
        self._settling.x_range.end = len(distances) + 1
        margin = np.ptp(distances) / 10 or 0.1
        self._settling.y_range.update(start=min(distances) - margin, end=max(distances) + margin)
        self._layers.data, self._steps.data = picture.layers, picture.steps
