"""What the figures of the trade-off share: readouts and a player over plots that a script redraws."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from bokeh.events import Pan, Tap
from bokeh.layouts import row
from bokeh.models import ColumnDataSource, NumeralTickFormatter
from bokeh.plotting import figure
from numpy.typing import ArrayLike

import infotiles as it

from ..details import Details, led_by
from ..legends import Key, Keys
from ..panels import Readout
from ..player import Player
from ..style import colours, plain_text, script, stack, type_size

MAX_POINTS = 4000
MAX_CLASSES_IN_LEGEND = 8
# In pixels, of the plots beside the leading one.
SIDE_HEIGHT, SIDE_WIDTH = 190, 380


class FramesFigure:
    """`frames` has a row for each stop of the player, so the figure needs no page and no server."""

    hints: ClassVar[tuple[str, ...]]
    """One for each number that its script writes in the readout."""
    details: Details | None = None

    def __init__(self, name: str, reading: str, *columns: str) -> None:
        self.player = Player(name, "", reading)
        self._frames = ColumnDataSource({key: [] for key in columns}, name=f"{name} frames")
        self.player.slider.format.args = {"frames": self._frames}
        self._caption = plain_text(f"{name} caption", min_height=22, syncable=False)
        self._readout = Readout(len(self.hints), syncable=False)
        self._readout.explain(*self.hints)

    def _lay_out(self, main: figure, side: Any, buttons: list[Any], code: str, **arguments: Any) -> None:
        self.player.layout.styles |= {"min-width": f"min({type_size(480)}, 100%)"}
        controls = row(
            self.player.layout, *buttons, sizing_mode="stretch_width", styles={"flex-wrap": "wrap"}
        )
        self.layout = stack(self._readout.layout, self._caption, controls, led_by(main, side))
        words = {"caption": self._caption, "readings": self._readout.readings}
        redraw = script(code, frames=self._frames, slider=self.player.slider, **words, **arguments)
        self.player.take_keys(main)
        # The first layout sets the width, which draws a saved page when it opens.
        for model, change in [(self.player.slider, "value"), (self._frames, "data"), (main, "inner_width")]:
            model.js_on_change(change, redraw)

    def _choose_on(self, chart: figure, key: str, logarithmic: bool = True) -> None:
        """A click or a drag along `chart`, whose x is the frames' column `key`, moves the player."""
        choose = script(
            "choose", slider=self.player.slider, frames=self._frames, key=key, logarithmic=logarithmic
        )
        for gesture in (Tap, Pan):
            chart.js_on_event(gesture, choose)


class ClassPoints:
    """Points in a plot of the plane, coloured by class. Of very many, a sample."""

    def __init__(self, plane: figure, *keys: Key) -> None:
        """`keys` follow those of the classes in the legend."""
        self._source = ColumnDataSource({"x": [], "y": [], "colour": []})
        self._legend, self._keys = Keys(plane), keys
        plane.scatter("x", "y", source=self._source, color="colour", size=5, line_color=None)
        plane.xaxis.axis_label, plane.yaxis.axis_label = "First feature", "Second feature"
        plane.grid.visible = False

    def show(self, X: ArrayLike, y: ArrayLike, classes: np.ndarray, columns: int) -> np.ndarray:
        """`classes` and `columns` are those of the result that is drawn with them. Returns all the points."""
        points, codes = np.asarray(X, float), pd.Index(classes).get_indexer(np.ravel(y))
        if columns != 2 or points.shape != (len(codes), 2) or (codes < 0).any():
            raise it.InputError("the figure needs the X and y of its result, and X must have 2 columns")
        rows = np.sort(np.random.default_rng(0).permutation(len(codes))[:MAX_POINTS])
        self._source.data = {
            "x": points[rows, 0],
            "y": points[rows, 1],
            "colour": np.take(colours(len(classes)), codes[rows]).tolist(),
        }
        named = zip(classes, colours(MAX_CLASSES_IN_LEGEND), strict=False)
        self._legend.show(*(Key(f"Class {name}", colour) for name, colour in named), *self._keys)
        return points


def as_percent(axis: Any) -> None:
    axis.formatter = NumeralTickFormatter(format="0.[00]%")
