"""A table of shaded squares, with names along its sides."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.events import DoubleTap, Tap
from bokeh.models import AllLabels, ColumnDataSource, HoverTool, LinearColorMapper, NoOverlap, Range1d
from bokeh.palettes import interp_palette

from .lettering import write_on
from .style import BLUE, VERMILION, name_ticks, plot, script, upright_height

INKS = {"dark": "#1a1a1a", "light": "#ffffff"}
KEYS = ("across", "down", "x", "y", "value", "reading")


class SquaresFigure:
    def __init__(
        self,
        name: str,
        across: str,
        down: str,
        reading: str,
        on_click: Callable[[str, str], None] | None = None,
        colour: str = BLUE,
    ) -> None:
        self._squares = ColumnDataSource({key: [] for key in (*KEYS, *INKS)}, name=name)
        self._marked = ColumnDataSource({"across": [], "down": []})
        self._shading = LinearColorMapper(
            interp_palette(["#f2f7fb", colour], 64), low=0, high=1, nan_color="#80889033"
        )
        self._names: tuple[Sequence[str], Sequence[str]] = ((), ())
        self._on_click = on_click
        self.plot = grid = plot(
            f"{name} plot",
            x_range=Range1d(0, 1),
            y_range=Range1d(1, 0),
            x_axis_label=across,
            y_axis_label=down,
            outline_line_alpha=0,
            frame_align=False,
            stylesheets=[upright_height(420)],
        )
        fill = {"field": "value", "transform": self._shading}
        squares = grid.rect(
            "across", "down", 0.97, 0.97, source=self._squares, fill_color=fill, line_color=None
        )
        # A glyph for each ink: Bokeh reads past the end of a column of texts' colours when the data shrink.
        labels = [
            write_on(grid, "across", "down", ink, source=self._squares, text_color=shade, text_align="center")
            for ink, shade in INKS.items()
        ]
        axes = {"across": grid.xaxis[0], "down": grid.yaxis[0]}
        for fitted in (*labels, *axes.values()):
            fitted.syncable = False
        policies = {"every": AllLabels(), "some": NoOverlap(min_distance=1)}
        fit = script("squares", chart=grid, squares=self._squares, labels=labels, **axes, **policies)
        for model, change in ((grid, "inner_width"), (grid, "inner_height"), (self._squares, "data")):
            model.js_on_change(change, fit)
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
        is_deep = values.ravel() > low + 0.65 * (high - low)
        texts = {
            "dark": np.where(is_deep, "", labels).tolist(),
            "light": np.where(is_deep, labels, "").tolist(),
        }
        columns = across, down, [xs[i] for i in across], [ys[i] for i in down], values.ravel()
        self.plot.axis.visible = bool(values.size)
        if values.size:
            self.plot.x_range.update(start=-0.55, end=len(xs) - 0.45)
            self.plot.y_range.update(start=len(ys) - 0.45, end=-0.55)
            name_ticks(self.plot.xaxis[0], xs)
            name_ticks(self.plot.yaxis[0], ys)
        # Last, since the browser then fits the axes to it.
        self._squares.data = dict(zip(KEYS, (*columns, list(readings)), strict=True)) | texts

    def mark(self, across: int, down: int) -> None:
        self._marked.data = {"across": [across], "down": [down]}

    def _tapped(self, event: Any) -> None:
        (xs, ys), across, down = self._names, round(event.x), round(event.y)
        if self._on_click and 0 <= across < len(xs) and 0 <= down < len(ys):
            self._on_click(xs[across], ys[down])
