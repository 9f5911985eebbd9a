"""A row of the held-out decisions that were wrong, for each stop of the player."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource, HoverTool, Range1d

from ...reports.tiles import counted
from ..style import GREY, drawn_in_browser, plot
from .lanes import class_colours
from .picture import Picture, Stage

MAX_MISSES = 20
MISSES = ("x", "decision", "recording", "label", "predicted", "outer", "inner")


def _surest_misses(stages: Sequence[Stage]) -> pd.DataFrame:
    """Of each stage in turn, with its number of `tiles`, and the surest first."""
    every = pd.concat(stage.accuracy.decisions for stage in stages)
    every["tiles"] = np.repeat([stage.size for stage in stages], [stage.accuracy.count for stage in stages])
    wrong = every[(every.label != every.predicted).to_numpy()]
    return (
        wrong.sort_values(["tiles", "probability"], ascending=[True, False]).groupby("tiles").head(MAX_MISSES)
    )


def misses_in_words(stage: Stage, can_click: bool) -> str:
    confusion, unit = stage.accuracy.confusion.to_numpy(), stage.accuracy.unit
    count = int(confusion.sum() - confusion.trace())
    if not count:
        return f"No held-out {unit} was missed."
    surest = f", the surest {MAX_MISSES} below" * (count > MAX_MISSES)
    invitation = " Click one to see why." * can_click
    key = "The ring is the true class, and the dot the one named."
    return f"Missed: {counted(count, unit)}{surest}. {key}{invitation}"


class Misses:
    def __init__(self) -> None:
        self.every = ColumnDataSource({key: [] for key in ("tiles", *MISSES)}, name="every miss")
        self.drawn = drawn_in_browser("misses", *MISSES, "halo")
        self.plot = chart = plot(
            "misses plot",
            x_range=Range1d(-0.6, MAX_MISSES - 0.4),
            y_range=Range1d(-1, 1),
            sizing_mode="stretch_width",
            height=30,
            min_height=0,
            min_border=0,
            outline_line_width=0,
            frame_align=False,
            tags=["strip"],
        )
        at = {"x": "x", "y": 0, "source": self.drawn}
        chart.scatter(**at, marker="square", size=24, color=GREY, line_alpha=0, fill_alpha="halo")
        rings = chart.scatter(**at, size=14, fill_alpha=0, line_color="outer", line_width=3)
        chart.scatter(**at, size=7, fill_color="inner", line_alpha=0)
        tips = [("Recording", "@recording"), ("True class", "@label"), ("Named", "@predicted")]
        chart.add_tools(HoverTool(renderers=[rings], tooltips=tips, attachment="above"))
        chart.axis.visible = chart.grid.visible = False

    def show(self, picture: Picture) -> None:
        classes = pd.Index(picture.study.model.classes_)
        rows = _surest_misses(picture.stages)
        self.every.data = {
            "tiles": rows.tiles.tolist(),
            "x": rows.groupby("tiles").cumcount().tolist(),
            "decision": rows.index.tolist(),
            **{key: list(map(str, rows[key])) for key in ("recording", "label", "predicted")},
            "outer": class_colours(classes.get_indexer(rows.label)),
            "inner": class_colours(classes.get_indexer(rows.predicted)),
        }

    def decision_at(self, x: float, size: int) -> int | None:
        data = self.every.data
        places = zip(data["tiles"], data["x"], data["decision"], strict=True)
        return next((decision for tiles, at, decision in places if (tiles, at) == (size, round(x))), None)
