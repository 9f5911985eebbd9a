"""Signals, one under another, along the plane's axis of time."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import ColumnDataSource, Range1d

import infotiles as it

from ..style import PALETTE, name_ticks, plot, small_text
from .picture import Focus

POINTS = 500
# Shares of a lane. A fainter part is only the error of rounding.
FILLED, FAINTEST = 0.95, 1e-5
LANE_HEIGHT, HEIGHTS = 28, (64, 150)
# As many as there can be lanes.
COLOURS = (*PALETTE, "#a9714b", "#e0457b")
TRACES = ("xs", "ys", "colour", "alpha", "width")


def class_colours(codes: Sequence[int] | np.ndarray) -> list[str]:
    return [COLOURS[code % len(COLOURS)] for code in codes]


class Lanes:
    def __init__(self, times: Range1d) -> None:
        self._traces = ColumnDataSource({key: [] for key in TRACES}, name="lanes")
        self.title = small_text("lanes title")
        self.plot = chart = plot(
            "lanes plot",
            x_range=times,
            y_range=Range1d(1.5, -0.5),
            sizing_mode="stretch_width",
            height=110,
            min_height=0,
            min_border_top=0,
            min_border_bottom=0,
            outline_line_width=0,
        )
        chart.multi_line("xs", "ys", source=self._traces, color="colour", alpha="alpha", line_width="width")
        chart.xaxis.visible = chart.grid.visible = False
        chart.yaxis.update(axis_line_alpha=0, major_tick_line_alpha=0)

    def show(self, focus: Focus, model: it.TileClassifier) -> None:
        chart, lanes = self.plot, focus.lanes
        traces: list[tuple[np.ndarray, np.ndarray, str, float, float]] = []
        is_sound, keeps_scale = model.is_sound_, model.loudness or not model.is_sound_
        reaches = np.array([np.ptp(lane.samples) or 1 for lane in lanes], float)
        scales = FILLED / (np.full(len(lanes), reaches.max()) if keeps_scale else reaches)
        parts = {row: scales[row] * lane.part for row, lane in enumerate(lanes) if lane.part is not None}
        # A sound's part is enlarged, by one gain for all. A series has a shape, which that would hide.
        tallest = max((2 * np.abs(part).max() for part in parts.values()), default=0)
        gain = max(1, int(FILLED / tallest)) if tallest > FAINTEST and is_sound else 1
        for row, colour in enumerate(class_colours([lane.code for lane in lanes])):
            samples = scales[row] * lanes[row].samples
            shares, whole = _outline(samples)
            times, zero = shares * chart.x_range.end, row + (samples.max() + samples.min()) / 2
            traces.append((times, zero - whole, colour, 0.35 if is_sound else 0.75, 1))
            if row in parts:
                inside = (focus.tile.start <= shares) & (shares <= focus.tile.end)
                part = samples.mean() + gain * _outline(parts[row])[1]
                traces.append((times[inside], zero - part[inside], colour, 1, 1.5 if is_sound else 2))
        self._traces.data = dict(zip(TRACES, map(list, zip(*traces, strict=True)), strict=True))
        bold = f" In bold, the part that lies in the yellow tile{f', {gain:,} times as tall' * (gain > 1)}."
        self.title.text = focus.lanes_title + bold * bool(parts)
        chart.y_range.start, chart.height = len(lanes) - 0.5, int(np.clip(LANE_HEIGHT * len(lanes), *HEIGHTS))
        name_ticks(chart.yaxis, [lane.name for lane in lanes])


def _outline(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shares of the time, and the lowest and highest value about each."""
    firsts = np.unique(np.linspace(0, len(samples), POINTS, endpoint=False).astype(int))
    ends = np.column_stack([np.minimum.reduceat(samples, firsts), np.maximum.reduceat(samples, firsts)])
    return np.repeat((firsts + 0.5) / len(samples), 2), ends.ravel()
