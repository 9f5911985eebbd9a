"""What a figure needs when a lesson shows only some of its parts."""

from typing import Any

from bokeh.layouts import column, row
from bokeh.model import Model
from bokeh.models import Plot

from .style import GREY, plain_text, script, type_size

NUMBER = {"font-size": type_size(26), "font-weight": "600", "line-height": "1.1"}
LABEL = {"font-size": type_size(13), "white-space": "pre-line", "line-height": "1.2"}
# A legend takes its colours before it meets the page's theme, so it gets some that suit either.
LEGIBLE = {"label_text_color": GREY, "background_fill_alpha": 0, "border_line_alpha": 0, "spacing": 8}


class Readout:
    """Large numbers over plain labels, hidden until a lesson asks for them. A reading is "number\\nlabel"."""

    def __init__(self, count: int, name: str = "readout", **options: Any) -> None:
        self.readings = [
            [
                plain_text(f"{name} {part} {at}", styles=look, margin=(0, 5), **options)
                for part, look in (("number", NUMBER), ("label", LABEL))
            ]
            for at in range(count)
        ]
        pairs = [column(*pair, sizing_mode="stretch_width", max_width=220) for pair in self.readings]
        self.layout = row(*pairs, name=name, sizing_mode="stretch_width", min_height=52, visible=False)

    def show(self, *readings: str) -> None:
        for (number, label), text in zip(self.readings, readings, strict=True):
            number.text, _, label.text = text.partition("\n")


def when_without(absent: Model, chart: Plot, *changes: tuple[Any, dict[str, Any]]) -> None:
    """Where `chart` is drawn without `absent`, give each model of `changes` its other properties."""
    # By its id, since a reference would bring the absent model along.
    chart.js_on_change("inner_height", script("without", absent=absent.id, changes=list(map(list, changes))))
