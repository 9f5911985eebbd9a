"""Path distances against the true ones, under the chosen kind of cuts and under the other."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, Slope

import infotiles as it

from ..legends import Key, Keys
from ..style import GREY, ORANGE, PURPLE, plot

BINNING_COLOURS = {"quantile": PURPLE, "uniform": ORANGE}
MAX_PAIRS = 600
KEYS = ("truth", "estimate", "colour", "binning")


def truth_picture(maps: Mapping[str, it.SetMap]) -> dict[str, Any]:
    """The same random pairs in the map of each binning, the last on top. Empty where no truth is known."""
    picture: dict[str, Any] = {key: [] for key in KEYS}
    for binning, found in maps.items():
        if (truth := found.sets.true_distances) is not None:
            pairs = tuple(np.random.default_rng(0).integers(0, len(truth), (2, MAX_PAIRS)))
            picture["truth"] += truth[pairs].tolist()
            picture["estimate"] += found.paths[pairs].tolist()
            picture["colour"] += [BINNING_COLOURS[binning]] * MAX_PAIRS
            picture["binning"] += [binning] * MAX_PAIRS
    return picture


class TruthFigure:
    def __init__(self) -> None:
        self._picture: dict[str, Any] | None = None
        self._pairs = ColumnDataSource({key: [] for key in KEYS}, name="truth")
        self.plot = chart = plot(
            "truth plot",
            x_axis_label="True Fisher distance",
            y_axis_label="Distance along short steps",
            min_height=300,
            min_border_right=14,
        )
        dots = {"size": 4, "fill_color": "colour", "fill_alpha": 0.7, "line_color": None}
        chart.scatter("truth", "estimate", source=self._pairs, **dots)
        chart.add_layout(Slope(gradient=1, y_intercept=0, line_color=GREY, line_dash="dashed"))
        cuts = (Key(f"{binning.capitalize()} cuts", colour) for binning, colour in BINNING_COLOURS.items())
        Keys(chart, *cuts, Key("No error", GREY, "dash", dash="dotted"))
        chart.grid.visible = False
        chart.yaxis.ticker.desired_num_ticks = chart.xaxis.ticker.desired_num_ticks = 4

    def show(self, picture: dict[str, Any]) -> None:
        if picture is not self._picture:
            self._picture = self._pairs.data = picture
