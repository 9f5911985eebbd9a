"""A card for each class: its spectrum beside that of all classes, a play button, and a box to include it."""

from collections.abc import Callable, Collection, Mapping

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, FixedTicker, HoverTool, Range1d

from ...reports.tiles import counted
from ..lettering import write_on
from ..sound import audio_address
from ..style import BLUE, GREY, drawn_in_browser, plot, script
from .gains import frequency_unit

DECIBELS_SHOWN, LEAST_DECIBELS = 70, 10
DRAWN = ("xs", "usual", "around", "own", "x", "y", "label", "alpha", "name", "note")
NAMED_TICK = "return ticker.tags[ticker.ticks.indexOf(tick)] ?? ''"


class Cards:
    """`on_class` hears of a class whose box was clicked. With none, there are no buttons."""

    def __init__(self, on_class: Callable[[str], None] | None) -> None:
        self._on_class = on_class
        self._sounds: Mapping[str, np.ndarray] = {}
        self._rate: float | None = None
        self._spectra = ColumnDataSource(
            {key: [] for key in ("name", "note", "levels", "kept")}, name="class spectra"
        )
        # A sound is sent only when it is asked for, since 41 phones would take 2 MB.
        self._sound, asked = ColumnDataSource(name="class sound"), ColumnDataSource(name="class asked")
        drawn = drawn_in_browser("cards", *DRAWN)
        self.plot = chart = plot(
            "class spectra plot", x_range=Range1d(0, 1), y_range=Range1d(0, 1), y_axis_label="Power (dB)"
        )
        areas = chart.patches("around", "own", source=drawn, color=BLUE, alpha="alpha")
        chart.multi_line("xs", "usual", source=drawn, color=GREY, line_width=1.5)
        write_on(chart, "x", "y", "label", source=drawn, text_font_style="bold")
        chart.add_tools(HoverTool(renderers=[areas], tooltips=[("Class", "@name"), ("Holds", "@note")]))
        chart.grid.visible, chart.outline_line_width = False, 0
        across, down = FixedTicker(syncable=False), FixedTicker(syncable=False)
        for axis, ticker in ((chart.xaxis, across), (chart.yaxis, down)):
            axis.update(
                ticker=ticker, formatter=CustomJSTickFormatter(code=NAMED_TICK, args={"ticker": ticker})
            )
        redraw = script(
            "cards",
            chart=chart,
            spectra=self._spectra,
            drawn=drawn,
            across=across,
            down=down,
            asked=asked if on_class else None,
            sound=self._sound,
        )
        for model, change in ((chart, "inner_width"), (chart, "inner_height"), (self._spectra, "data")):
            model.js_on_change(change, redraw)
        self._sound.js_on_change("tags", redraw)
        if on_class:
            asked.on_change("tags", lambda _name, _old, request: self._answer(*request))

    def show(
        self,
        spectra: pd.DataFrame,
        counts: pd.Series,
        excluded: Collection[str],
        sounds: Mapping[str, np.ndarray],
        rate: float | None,
    ) -> None:
        """`spectra` are as `class_spectra` gives them, and `counts` are the classes' frames."""
        self._sounds, self._rate = sounds, rate
        names, levels = [str(name) for name in spectra.index], spectra.to_numpy()
        kept = np.array([name not in excluded for name in names])
        high = levels.max()
        self.plot.xaxis.axis_label = f"Frequency ({frequency_unit(rate)})"
        scales = {
            "frequencies": spectra.columns.tolist(),
            "usual": levels[kept if kept.any() else ~kept].mean(axis=0).round(2).tolist(),
            "low": float(np.clip(levels.min() - 3, high - DECIBELS_SHOWN, high - LEAST_DECIBELS)),
            "high": float(high),
            "can_play": bool(sounds),
        }
        self._spectra.tags = [scales]
        self._spectra.data = {
            "name": names,
            "note": [
                counted(count, "frame") if is_in else "left out"
                for count, is_in in zip(counts, kept, strict=True)
            ],
            "levels": list(levels.astype(np.float32)),
            "kept": kept.tolist(),
        }

    def _answer(self, wish: str, name: str, moment: float) -> None:
        if wish == "play" and name in self._sounds:
            self._sound.tags = [audio_address(self._sounds[name], self._rate), moment]
        elif wish == "toggle" and self._on_class:
            self._on_class(name)
