"""What a click opens: a tile's values by class, or the tiles that drew a decision astray."""

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource, Div, Range1d

from ..lettering import write_on
from ..style import GREY, name_ticks, plain_text, plot, small_text, stack, type_size, upright_height
from .lanes import class_colours
from .picture import Focus
from .plane import PICKED

MAX_DOTS = 150
MISLEADING, HELPFUL = 3, 1
LOOK = {"border-left": f"4px solid {PICKED}", "background": f"{GREY}14", "padding": "4px 4px 0 4px"}


class Detail:
    def __init__(self) -> None:
        self._title = plain_text("detail title", styles={"font-weight": "600"})
        self._text = small_text("detail text")
        self._sound = Div(
            name="sound", disable_math=True, margin=(0, 5, 2, 5), styles={"font-size": type_size(13)}
        )
        self._dots = ColumnDataSource({"x": [], "y": [], "colour": []}, name="values")
        self._bars = ColumnDataSource(
            {key: [] for key in ("y", "pull", "left", "tile", "colour")}, name="pulls"
        )
        clear = {
            "background_fill_alpha": 0,
            "border_fill_alpha": 0,
            "outline_line_width": 0,
            "min_height": 180,
            "stylesheets": [upright_height(340)],
        }

        self._values = values = plot("values plot", y_range=Range1d(1.5, -0.5), **clear)
        values.scatter("x", "y", source=self._dots, color="colour", size=4, alpha=0.6, line_color=None)
        values.xaxis.axis_label = "Value of the tile"
        values.xaxis.ticker.desired_num_ticks = 4
        values.yaxis.update(axis_line_alpha=0, major_tick_line_alpha=0)

        self._pulls = pulls = plot("pulls plot", x_range=Range1d(-1, 1), y_range=Range1d(1, -1), **clear)
        pulls.hbar("y", 0.18, right="pull", source=self._bars, color="colour")
        look = {"text_baseline": "bottom", "y_offset": -4}
        write_on(pulls, "left", "y", "tile", source=self._bars, **look)
        pulls.xaxis.axis_label = "Pull to the wrong class\n(standard deviations)"
        values.xaxis.axis_label_standoff = pulls.xaxis.axis_label_standoff = 0
        pulls.yaxis.visible = values.grid.visible = pulls.grid.visible = False
        self.layout = stack(
            self._title,
            self._text,
            values,
            pulls,
            self._sound,
            name="detail",
            styles=LOOK,
            margin=(4, 0, 0, 5),
        )

    def show(self, focus: Focus) -> None:
        self._title.text, self._text.text, self._sound.text = focus.title, focus.text, focus.sound
        self._values.visible, self._pulls.visible = focus.pulls is None, focus.pulls is not None
        if focus.pulls is None:
            self._show_values(focus)
        else:
            self._show_pulls(focus, focus.pulls)

    def _show_values(self, focus: Focus) -> None:
        random = np.random.default_rng(0)
        dots = [random.permutation(values)[:MAX_DOTS] for values in focus.values]
        rows = np.repeat(np.arange(len(dots)), list(map(len, dots)))
        self._dots.data = {
            "x": np.concatenate(dots),
            "y": rows + random.uniform(-0.3, 0.3, len(rows)),
            "colour": class_colours([focus.lanes[row].code for row in rows]),
        }
        self._values.y_range.start = len(dots) - 0.5
        name_ticks(self._values.yaxis, [lane.name for lane in focus.lanes])

    def _show_pulls(self, focus: Focus, pulls: pd.DataFrame) -> None:
        ends = pulls.drop(pulls.index[MISLEADING:-HELPFUL])
        reach = 1.05 * max(ends.pull.abs().max(), 1)
        true, named = focus.lanes[0].code, focus.lanes[-1].code
        self._bars.data = {
            "y": np.arange(len(ends)),
            "pull": ends.pull.to_numpy(),
            "left": np.full(len(ends), -reach),
            # A statistic stands over its place, since both would not fit one line.
            "tile": [name.replace(" of ", " of\n", 1) for name in ends.tile],
            "colour": class_colours(np.where(ends.pull > 0, named, true)),
        }
        self._pulls.x_range.update(start=-reach, end=reach)
        self._pulls.y_range.update(start=MISLEADING + HELPFUL - 0.7, end=-1)
