"""A table of shaded squares, with names along its sides."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.events import DoubleTap, Tap
from bokeh.models import ColumnDataSource, HoverTool, LinearColorMapper, Range1d

from .cells.matrix import INKS, SHADES, inked, write_labels
from .style import VERMILION, name_ticks, plot

KEYS = ("across", "down", "x", "y", "value", "reading")


class SquaresFigure:
    def __init__(
        self,
        name: str,
        across: str,
        down: str,
        reading: str,
        on_click: Callable[[str, str], None] | None = None,
        **options: Any,
    ) -> None:
        self._squares = ColumnDataSource({key: [] for key in (*KEYS, *INKS)}, name=name)
        self._marked = ColumnDataSource({"across": [], "down": []})
        self._shading = LinearColorMapper(SHADES, low=0, high=1, nan_color="#80889033")
        self._names: tuple[Sequence[str], Sequence[str]] = ((), ())
        self._on_click = on_click
        self.plot = grid = plot(
            f"{name} plot",
            x_range=Range1d(0, 1),
            y_range=Range1d(1, 0),
            x_axis_label=across,
            y_axis_label=down,
            outline_line_alpha=0,
            **options,
        )
        fill = {"field": "value", "transform": self._shading}
        squares = grid.rect(
            "across", "down", 0.97, 0.97, source=self._squares, fill_color=fill, line_color=None
        )
        write_labels(grid, self._squares, "13px")
        grid.rect(
            "across", "down", 1, 1, source=self._marked, fill_color=None, line_color=VERMILION, line_width=3
        )
        tips = [(down, "@y"), (across, "@x"), (reading, "@reading")]
        grid.add_tools(HoverTool(renderers=[squares], tooltips=tips))
        grid.grid.visible = False
        grid.axis.axis_line_color = grid.axis.major_tick_line_color = None
        for click in (Tap, DoubleTap) if on_click else ():
            grid.on_event(click, self._tapped)

    def show(
        self,
        xs: Sequence[str],
        ys: Sequence[str],
        values: np.ndarray,
        scale: tuple[float, float],
        readings: Sequence[str],
        labels: Sequence[str],
    ) -> None:
        """`readings` are for hovering and `labels` are printed, both row after row."""
        self._names, (low, high) = (xs, ys), scale
        down, across = np.divmod(np.arange(values.size), max(len(xs), 1))
        self._shading.update(low=low, high=high)
        texts = inked(labels, values.ravel() > low + 0.65 * (high - low))
        columns = across, down, [xs[i] for i in across], [ys[i] for i in down], values.ravel()
        self._squares.data = dict(zip(KEYS, (*columns, list(readings)), strict=True)) | texts
        self.plot.axis.visible = bool(values.size)
        if values.size:
            self.plot.x_range.update(start=-0.55, end=len(xs) - 0.45)
            self.plot.y_range.update(start=len(ys) - 0.45, end=-0.55)
            name_ticks(self.plot.xaxis[0], xs)
            name_ticks(self.plot.yaxis[0], ys)
            self.plot.xaxis.major_label_orientation = "vertical" if len("".join(xs)) > 40 else "horizontal"
            self.plot.axis.major_label_text_font_size = "9px" if len(xs) > 25 else "12px"

    def mark(self, across: int, down: int) -> None:
        self._marked.data = {"across": [across], "down": [down]}

    def _tapped(self, event: Any) -> None:
        (xs, ys), across, down = self._names, round(event.x), round(event.y)
        if self._on_click and 0 <= across < len(xs) and 0 <= down < len(ys):
            self._on_click(xs[across], ys[down])
