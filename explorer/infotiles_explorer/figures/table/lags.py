"""Information against the lag, over its noise band, and the two series."""

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource, HoverTool, Range1d

import infotiles as it

from ...reports.comparison import pvalue_in_words
from ...reports.lags import LEVEL, leads_in_words, peak_of
from ..legends import Key, Keys
from ..panels import Readout
from ..style import BLUE, GREY, ORANGE, literal, plain_text, plot, stack
from .axes import Line, label_axis, title_of
from .words import MINUTE, cell_words, duration_words, tick_words, unit_of

ROWS_DRAWN = 120
NO_BREAK = "\u00a0"
DOTS = ("lag", "value", "pvalue", "colour", "size", "words")
SHARES = ":host > :nth-of-type(2) { flex-grow: 3; } :host > :last-of-type { min-height: min-content; }"
ROWS = ("x", "first", "second", "when", "first words", "second words")
HINT = "The delay at which the earlier series tells most about the later one, if chance does not explain it."

Step = tuple[float, str]
"""The length of one step: a number, and its unit in the singular."""


class LagsFigure:
    """Blue is the first series, and the lags at which it is earlier. Orange is the second."""

    def __init__(self) -> None:
        self.readout = Readout(2)
        self.readout.explain(HINT, HINT)
        self._caption = plain_text("lags caption")
        self._dots = ColumnDataSource({key: [] for key in DOTS}, name="lags")
        self._band = ColumnDataSource({"left": [], "right": [], "top": []}, name="noise band")
        self._curves = ColumnDataSource({"xs": [], "ys": [], "colour": []})
        self._plot = chart = plot(
            "lags plot",
            x_range=Range1d(-1, 1),
            y_range=Range1d(0, 1),
            y_axis_label="Information (nats)",
            min_height=250,
            min_border_right=20,
        )
        chart.quad(source=self._band, bottom=0, fill_color=GREY, fill_alpha=0.3, line_color=None)
        chart.vspan(0, color=GREY, line_dash="dotted")
        chart.multi_line(source=self._curves, color="colour", line_width=2)
        dots = chart.scatter("lag", "value", source=self._dots, color="colour", size="size")
        tips = [("", "@words"), ("nats", "@value{0.0000}"), ("Corrected p", "@pvalue{0.000}")]
        chart.add_tools(HoverTool(renderers=[dots], tooltips=tips))
        chart.xaxis.ticker.update(min_interval=1, num_minor_ticks=0)
        chart.xgrid.visible = False

        self._keys = Keys(chart)

        self._series = ColumnDataSource({key: [] for key in ROWS}, name="series")
        self._strip = series = plot(
            "series plot", x_range=Range1d(0, 1), min_height=150, min_border_left=40, min_border_right=40
        )
        lines = [
            series.line("x", key, source=self._series, color=colour, line_width=1.5)
            for key, colour in (("first", BLUE), ("second", ORANGE))
        ]
        tips = [("", "@when"), ("", "@{first words}"), ("", "@{second words}")]
        series.add_tools(HoverTool(renderers=lines[:1], tooltips=tips, mode="vline"))
        series.yaxis.visible = series.grid.visible = False
        self._series_keys = Keys(series)
        self.layout = stack(
            self._caption, stack(chart, name="lags panel"), stack(series, name="series panel")
        )
        self.layout.stylesheets = [*self.layout.stylesheets, SHARES]

    def show(self, found: it.LaggedInformation, x: pd.Series, y: pd.Series, time: pd.Series | None) -> None:
        """`found` has lags of both signs, and not 0."""
        step = _step(found, time)
        table = found.to_frame().sort_values("lag")
        sides = table[table.lag > 0], table[table.lag < 0]
        is_clear = table.pvalue <= LEVEL
        self._dots.data = {
            **{key: table[key].to_numpy() for key in DOTS[:3]},
            "colour": np.where(table.lag > 0, BLUE, ORANGE).tolist(),
            "size": np.where(is_clear, 13, 5),
            "words": [f"{found.names[lag < 0]} {_span(abs(lag), step)} earlier" for lag in table.lag],
        }
        lags = table.lag.to_numpy()
        self._band.data = {"left": lags - 0.5, "right": lags + 0.5, "top": table.floor.to_numpy()}
        self._curves.data = {
            "xs": [side.lag.to_numpy() for side in sides],
            "ys": [side.value.to_numpy() for side in sides],
            "colour": [BLUE, ORANGE],
        }
        highest = 1.1 * max(table.value.max(), 2 * table.floor.max(), 0.02)
        self._plot.x_range.update(start=lags[0] - 0.5, end=lags[-1] + 0.5)
        self._plot.y_range.update(start=-0.02 * highest, end=highest)
        count, unit = step
        self._plot.xaxis.axis_label = literal(
            f"Lag ({unit + 's' if count == 1 else f'steps of {_span(1, step)}'})"
        )
        short = list(map(tick_words, found.names))
        self._keys.show(
            Key(f"{short[1]} earlier", ORANGE),
            Key(f"{short[0]} earlier", BLUE),
            Key("Reached by chance", GREY, "square", 0.3),
        )
        self.readout.show(_reading(found, 1, step), _reading(found, -1, step), colours=[BLUE, ORANGE])
        self._caption.text = _caption(found, step)
        self._series_keys.show(Key(short[0], BLUE, "dash"), Key(short[1], ORANGE, "dash"))
        self._show_series(x, y, time)

    def _show_series(self, x: pd.Series, y: pd.Series, time: pd.Series | None) -> None:
        """Their start, each on its own scale."""
        unit = "" if time is None else unit_of(time, time.name)
        if time is None or time.dtype.kind not in "iufmM":
            time = pd.Series(np.arange(1, len(x) + 1), name="Row")
        times = (
            time.reset_index(drop=True).dropna().sort_values(kind="stable").drop_duplicates().head(ROWS_DRAWN)
        )
        axis, (x, y) = Line(times, unit, tail=0), (each.iloc[times.index] for each in (x, y))
        words = [
            [f"{each.name}: {'missing' if pd.isna(cell) else cell_words(cell, own)}" for cell in each]
            for each, own in ((times, unit), (x, unit_of(x, x.name)), (y, unit_of(y, y.name)))
        ]
        places = axis.place(times, np.random.default_rng(0)), _level(x) + 1, _level(y)
        self._series.data = dict(zip(ROWS, (*places, *words), strict=True))
        start = f": the first {len(times)} rows" * (len(times) == ROWS_DRAWN)
        label_axis(self._strip.xaxis[0], title_of(time.name, unit, axis.ticks) + start, axis.ticks)


def _level(values: pd.Series) -> np.ndarray:
    """From 0 to 1, with a gap where a value is missing."""
    heights = values if values.dtype.kind in "iuf" else values.rank(method="dense")
    heights = heights.astype(float)
    return ((heights - heights.min()) / (heights.max() - heights.min() or 1)).to_numpy()


def _step(found: it.LaggedInformation, time: pd.Series | None) -> Step:
    count, _, unit = found.step.partition(" ")
    if unit:
        return float(count.replace(",", "")), unit.removesuffix("s")
    return (float(count), "second") if time is not None and unit_of(time, time.name) == "s" else (1, "step")


def _span(steps: int, step: Step) -> str:
    """So many steps, as a length of time."""
    count, unit = steps * step[0], step[1]
    if unit == "second" and count >= MINUTE:
        return duration_words(count)
    return f"{count:,g} {unit}{'s' * (count != 1)}"


def _reading(found: it.LaggedInformation, sign: int, step: Step) -> str:
    order = "{} before {}".format(*found.names[::sign])
    if (at := peak_of(found, sign)) is None:
        return f"No lead\nof {order}"
    evidence = f"{found.values[at]:.2f} nats, {pvalue_in_words(found.pvalues[at]).replace(' ', NO_BREAK)}"
    return f"{_span(abs(int(found.lags[at])), step)}\n{order}: {evidence}"


def _caption(found: it.LaggedInformation, step: Step) -> str:
    peaks = [at for sign in (1, -1) if (at := peak_of(found, sign)) is not None]
    if not peaks:
        return "Each dot is what the earlier series tells about the later one. None stands above the noise."
    lag = int(found.lags[max(peaks, key=lambda at: found.values[at])])
    earlier, later = found.names[:: 1 if lag > 0 else -1]
    beyond = f", beyond what its own {'past' if found.history > 1 else 'last value'} does" * bool(
        found.history
    )
    # The readout has the first two sentences, one for each direction.
    cautions = leads_in_words(found)[2:] or ["A lead is no proof of a cause."]
    return " ".join([f"{earlier} tells most about {later} {_span(abs(lag), step)} later{beyond}.", *cautions])
