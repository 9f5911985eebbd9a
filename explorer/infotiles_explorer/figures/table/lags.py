"""Information against the lag, over its noise band, and the two series."""

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource, HoverTool, Range1d

import infotiles as it

from ...reports.comparison import pvalue_in_words
from ...reports.lags import LEVEL, leads_in_words, peak_of
from ..panels import Readout
from ..style import BLUE, GREY, ORANGE, plain_text, plot, small_text, stack

ROWS_DRAWN = 120
DOTS = ("lag", "value", "pvalue", "colour", "size")


class LagsFigure:
    """Blue is the first series, and the lags at which it is earlier. Orange is the second."""

    def __init__(self) -> None:
        self._readout = Readout(2)
        self._readout.layout.visible = True
        self._caption, self._key = plain_text("lags caption"), small_text("lags key")
        self._dots = ColumnDataSource({key: [] for key in DOTS}, name="lags")
        self._band = ColumnDataSource({"left": [], "right": [], "top": []}, name="noise band")
        self._curves = ColumnDataSource({"xs": [], "ys": [], "colour": []})
        self._plot = chart = plot(
            "lags plot",
            x_range=Range1d(-1, 1),
            y_range=Range1d(0, 1),
            x_axis_label="Lag (steps)",
            y_axis_label="Information (nats)",
            min_height=220,
        )
        chart.quad(source=self._band, bottom=0, fill_color=GREY, fill_alpha=0.3, line_color=None)
        chart.vspan(0, color=GREY, line_dash="dotted")
        chart.multi_line(source=self._curves, color="colour", line_width=2)
        dots = chart.scatter("lag", "value", source=self._dots, color="colour", size="size")
        tips = [("Lag", "@lag"), ("nats", "@value{0.0000}"), ("Corrected p", "@pvalue{0.000}")]
        chart.add_tools(HoverTool(renderers=[dots], tooltips=tips))
        chart.xaxis.ticker.update(min_interval=1, num_minor_ticks=0)
        chart.xgrid.visible = False

        self._series, self._series_key = (
            ColumnDataSource({"xs": [], "ys": [], "colour": []}),
            small_text("series key"),
        )
        series = plot("series plot", x_axis_label="Row", min_height=110)
        series.multi_line(source=self._series, color="colour", line_width=1.5)
        series.yaxis.visible = series.grid.visible = False
        self.layout = stack(
            self._readout.layout,
            self._caption,
            stack(self._key, chart, name="lags panel"),
            stack(self._series_key, series, name="series panel", max_height=190),
        )

    def show(self, found: it.LaggedInformation, x: pd.Series, y: pd.Series) -> None:
        """`found` has lags of both signs, and not 0."""
        table, (first, second) = found.to_frame().sort_values("lag"), found.names
        sides = table[table.lag > 0], table[table.lag < 0]
        is_clear = table.pvalue <= LEVEL
        self._dots.data = {
            **{key: table[key].to_numpy() for key in DOTS[:3]},
            "colour": np.where(table.lag > 0, BLUE, ORANGE).tolist(),
            "size": np.where(is_clear, 13, 5),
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
        self._key.text = f"Left: {second} is earlier. Right: {first} is earlier. Grey: what chance can reach."
        self._readout.show(_reading(found, 1), _reading(found, -1), colours=[BLUE, ORANGE])
        self._caption.text = _caption(found)

        lines = [_level(each.head(ROWS_DRAWN)) for each in (x, y)]
        self._series.data = {
            "xs": [np.arange(1, len(line) + 1) for line in lines],
            "ys": [lines[0] + 1, lines[1]],
            "colour": [BLUE, ORANGE],
        }
        self._series_key.text = f"The first rows of {first} (above) and {second}, each on its own scale"


def _level(values: pd.Series) -> np.ndarray:
    """From 0 to 1, with a gap where a value is missing."""
    heights = values if values.dtype.kind in "iuf" else values.rank(method="dense")
    heights = heights.astype(float)
    return ((heights - heights.min()) / (heights.max() - heights.min() or 1)).to_numpy()


def _reading(found: it.LaggedInformation, sign: int) -> str:
    order = "{} before {}".format(*found.names[::sign])
    if (at := peak_of(found, sign)) is None:
        return f"No lead\nfound of {order}"
    evidence = f"{found.values[at]:.2f} nats, {pvalue_in_words(found.pvalues[at])}"
    return f"Peak at {abs(found.lags[at])}\n{order}: {evidence}"


def _caption(found: it.LaggedInformation) -> str:
    own = f"last {found.history} values" if found.history > 1 else "last value"
    beyond = f", beyond the later one's own {own}" if found.history else ""
    meaning = f"Each dot is what the earlier series tells about the later one{beyond}."
    if not (found.pvalues <= LEVEL).any():
        return f"{meaning} None stands above the noise."
    # The readout has the first two sentences, one for each direction.
    cautions = leads_in_words(found)[2:] or ["A lead is no proof of a cause: a third series may drive both."]
    return " ".join([meaning, *cautions])
