"""The plane of time and frequency, coloured by information, with the tiles outlined and numbered."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from bokeh.models import (
    ColorBar,
    ColumnDataSource,
    CustomJSTickFormatter,
    FixedTicker,
    HoverTool,
    LinearColorMapper,
    Range1d,
)
from bokeh.palettes import interp_palette

import infotiles as it

from ..bank.gains import frequency_unit
from ..lettering import write_on
from ..style import drawn_in_browser, plot, small_text, upright_height
from .picture import Focus, Picture

# The plane is dark on either theme, so that light always means information. No class has these colours.
NIGHT, PICKED = "#191a2e", "#f0e442"
LIGHTS = interp_palette(["#3d3380", "#7a52e0", "#bd93ff", "#f3e6ff"], 64)
# Full brightness takes at least this many floors, so that a cell that passes by luck stays dim.
BRIGHTEST_FLOORS = 3
# The room that a tile's number takes, as shares of the plane.
BADGE = np.array([0.034, 0.066])
BOX = ("left", "right", "bottom", "top")
SIDES = {side: side for side in BOX}
PLACE = ["low", "high", "start", "end"]
OUTLINES = (*BOX, "number", "name", "alpha", "x", "y")
MARKS = ("width", "ink", "ink_alpha", "badge", "label")
TICKS_APART = 0.095


def time_axis(study: it.TileStudy) -> tuple[float, str]:
    """Where it ends, and its unit."""
    rate = study.model.sample_rate_
    return (
        (study.length / (rate or 1), "s" if rate else "samples") if study.is_even else (100, "% of the way")
    )


def place_in_words(study: it.TileStudy, low: float, high: float, start: float, end: float) -> str:
    whole, unit = time_axis(study)
    band = f"{_short(low)}–{_short(high)} {frequency_unit(study.model.sample_rate_)}"
    stretch = f"{_short(start * whole)}–{_short(end * whole)}{' ' * study.is_even}{unit}"
    return f"{band}, {stretch}{' into a frame' * bool(study.model.frame_)}"


class Plane:
    """Height is the root of frequency, from 0 to 1, which gives room to the narrow, low bands."""

    def __init__(self, can_click: bool) -> None:
        self._invitation = " Click a tile to open it." * can_click
        cells = (*BOX, "colour", "place", "channel", "information", "statistic")
        self._cells = ColumnDataSource({key: [] for key in cells}, name="cells")
        self.tiles = ColumnDataSource({key: [] for key in OUTLINES}, name="tiles")
        self.drawn = drawn_in_browser("outlines", *OUTLINES, *MARKS)
        self._picked = ColumnDataSource({key: [] for key in BOX}, name="picked")
        self._shades = LinearColorMapper(LIGHTS, low=0, high=1)
        self._end = self._top = 1.0
        self.title = small_text("plane title")
        self.plot = chart = plot(
            "plane",
            x_range=Range1d(0, 1),
            y_range=Range1d(0, 1),
            min_border_top=8,
            min_height=200,
            stylesheets=[upright_height(340)],
        )
        # The page's theme would paint over a background.
        chart.hstrip([0], [1], fill_color=NIGHT, line_alpha=0)
        squares = chart.quad(
            **SIDES, source=self._cells, fill_color="colour", line_color="#ffffff", line_alpha=0.04
        )
        outline = {**SIDES, "fill_color": None}
        chart.quad(**outline, source=self.drawn, line_color="#ffffff", line_alpha="alpha", line_width="width")
        chart.quad(**outline, source=self._picked, line_color=PICKED, line_width=2.5)
        badges = chart.scatter(
            "x", "y", source=self.drawn, size="badge", fill_color=NIGHT, line_color="ink", line_alpha="alpha"
        )
        numerals = {"text_align": "center", "text_color": "ink", "text_alpha": "ink_alpha", "y_offset": 1}
        write_on(chart, "x", "y", "label", source=self.drawn, **numerals)
        tips = [
            ("Cell", "@place"),
            ("Channel", "@channel"),
            ("Information", "@information"),
            ("Measured by", "@statistic"),
        ]
        chart.add_tools(
            HoverTool(renderers=[squares], tooltips=tips, attachment="below"),
            HoverTool(renderers=[badges], tooltips=[("Tile", "@name")], attachment="above"),
        )
        bar = {"width": 10, "padding": 6, "background_fill_alpha": 0, "major_tick_line_alpha": 0}
        self.colour_bar = ColorBar(
            color_mapper=self._shades, title="Information (nats)", syncable=False, **bar
        )
        chart.add_layout(self.colour_bar, "right")
        chart.grid.visible = False
        chart.axis.axis_label_standoff = 2
        chart.yaxis.ticker = FixedTicker()
        chart.yaxis.formatter = CustomJSTickFormatter(
            code="return `${+(top * tick ** 2).toPrecision(3)}`", args={"top": 1}
        )

    def show(self, picture: Picture, focus: Focus) -> None:
        study, chart = picture.study, self.plot
        cells, floor, tiles = study.plane.cells, study.plane.floor, picture.tiles
        self._end, unit = time_axis(study)
        self._top = max(cells.high.max(), tiles.high.max())
        chart.x_range.end = self._end
        chart.xaxis.axis_label = f"Time{' in a frame' * bool(study.model.frame_)} ({unit})"
        chart.yaxis.axis_label = f"Frequency ({frequency_unit(study.model.sample_rate_)})"
        chart.yaxis.formatter.args = {"top": self._top}
        chart.yaxis.ticker.ticks = _ticks(self._top)
        self.title.text = (
            f"Brighter cells tell more about the class; dark ones, no more than luck.{self._invitation}"
        )

        brightest = max(cells.information.max(), BRIGHTEST_FLOORS * floor, 0.01)
        self._shades.update(
            palette=_colours(np.linspace(0, brightest, 128), floor, brightest), high=brightest
        )
        if focus.channel is not None:
            cells, tiles = (each[each.channel == focus.channel] for each in (cells, tiles))
        cells = cells.loc[cells.groupby(["low", "start"]).information.idxmax()]
        self._cells.data = self._boxes(cells) | {
            "colour": _colours(cells.information.to_numpy(), floor, brightest),
            "place": [place_in_words(study, *cell) for cell in cells[PLACE].to_numpy()],
            "channel": cells.channel.to_numpy() + 1,
            "information": [
                f"{v:.3f} nats{', as luck could give' * (v <= floor)}" for v in cells.information
            ],
            "statistic": cells.statistic.tolist(),
        }
        is_in_sight = focus.channel in (None, focus.tile.channel)
        self._picked.data = self._boxes(pd.DataFrame([focus.tile]).head(int(is_in_sight)))
        boxes = self._boxes(tiles)
        x, y = _badges(boxes["left"] / self._end, boxes["top"])
        self.tiles.tags = [focus.number, PICKED]
        self.tiles.data = boxes | {
            "number": [str(row + 1) for row in tiles.index],
            "name": tiles.tile.tolist(),
            # A tile that parts no classes by itself recedes.
            "alpha": np.interp(tiles.separation, [0.6, 0.95], [0.15, 0.8]),
            "x": x * self._end,
            "y": y,
        }

    def tile_at(self, x: float, y: float, size: int) -> int | None:
        """The one whose number is there. Or else each that lies there in turn, from the smallest."""
        tiles = pd.DataFrame(self.tiles.data).astype({"number": int}).query(f"number <= {size}")
        gaps = np.hypot((tiles.x - x) / self._end / BADGE[0], (tiles.y - y) / BADGE[1])
        if (gaps < 0.55).any():
            return int(tiles.number[gaps.idxmin()])
        under = tiles[(tiles.left <= x) & (x <= tiles.right) & (tiles.bottom <= y) & (y <= tiles.top)]
        areas = (under.right - under.left) * (under.top - under.bottom)
        numbers, picked = under.number[areas.sort_values(kind="stable").index].tolist(), self.tiles.tags[0]
        after = numbers[numbers.index(picked) + 1 :] if picked in numbers else []
        return next(iter(after + numbers), None)

    def _boxes(self, places: pd.DataFrame) -> dict[str, Any]:
        low, high, start, end = places[PLACE].to_numpy(float).T
        edges = start * self._end, end * self._end, np.sqrt(low / self._top), np.sqrt(high / self._top)
        return dict(zip(BOX, edges, strict=True))


def _colours(information: np.ndarray, floor: float, brightest: float) -> list[str]:
    steps = np.interp(information, [floor, brightest], [0, len(LIGHTS) - 1]).astype(int)
    return np.where(information > floor, np.take(LIGHTS, steps), NIGHT).tolist()


def _ticks(top: float) -> list[float]:
    """Round frequencies that do not crowd."""
    power, ticks = 10 ** np.floor(np.log10(top)), [0.0]
    for scale, digit in product((0.01, 0.1, 1), (1, 2, 3, 5)):
        if ticks[-1] + TICKS_APART < (height := float(np.sqrt(digit * scale * power / top))) <= 1:
            ticks.append(height)
    return ticks


def _badges(lefts: np.ndarray, tops: np.ndarray) -> np.ndarray:
    """Each stands on its tile's top left corner, or as near to that as there is room. Shape (2, tiles)."""
    moves = BADGE * sorted(
        product(range(-8, 9), range(-4, 5)), key=lambda m: (abs(m[0] - 0.4) + 5 * abs(m[1]), m)
    )
    placed = np.empty((0, 2))
    for corner in np.column_stack([lefts, tops]):
        spots = (corner + BADGE / 2 + moves).clip(BADGE / 2, 1 - BADGE / 2)
        is_taken = (np.abs(spots[:, np.newaxis] - placed) < 0.99 * BADGE).all(axis=2).any(axis=1)
        placed = np.vstack([placed, spots[is_taken.argmin()]])
    return placed.T


def _short(value: float) -> str:
    if value >= 100:
        return f"{value:.0f}"
    return np.format_float_positional(value, 3, fractional=False, trim="-")
