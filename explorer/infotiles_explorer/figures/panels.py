"""Parts that figures share: large readouts, detail on demand, and panels that a lesson shows alone."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from bokeh.layouts import column, row
from bokeh.model import Model
from bokeh.models import CustomJS, Div, LayoutDOM, Plot, Toggle

from .style import BUTTON_STYLE, plain_text, script, type_size

NUMBER = {"font-size": type_size(26), "font-weight": "600", "line-height": "1.1", "white-space": "nowrap"}
LABEL = {"font-size": type_size(13), "white-space": "pre-line", "line-height": "1.2"}
HINT_BOX = """
position: absolute; top: 100%; left: 0; z-index: 200; padding: 6px 9px; border-radius: 4px;
color: #fff; background: #38424c; pointer-events: none;
"""
HINTED = f"""
:host([data-hint]) {{ cursor: help; text-decoration: underline dotted #808890; }}
:host([data-hint]:hover)::after, :host([data-hint]:focus)::after {{
  content: attr(data-hint); width: min(240px, 44vw); {HINT_BOX}
}}"""
WHOLE = {"min-width": "min-content"}


class Readout:
    """Large numbers over plain labels. A reading is "number\\nlabel"."""

    def __init__(self, count: int = 1, name: str = "readout", **options: Any) -> None:
        """`count` readings have their places from the start, for a script to write in."""
        self._options = options
        self.readings: list[list[Div]] = []
        wrapping = {"flex-wrap": "wrap", "row-gap": "4px"}
        self.layout = row(name=name, sizing_mode="stretch_width", min_height=52, styles=wrapping)
        self._make_places(count)

    def show(self, *readings: str, colours: Sequence[str] = ()) -> None:
        """`colours` are those that the readings have in the picture."""
        self._make_places(len(readings))
        for (number, label), text in zip(self.readings, chain(readings, repeat("")), strict=False):
            number.text, _, label.text = text.partition("\n")
        for place, colour in zip(self.layout.children, colours, strict=False):
            place.styles = WHOLE | {"border-left": f"6px solid {colour}"}

    def explain(self, *hints: str) -> None:
        """Each reading's label tells its hint on hover or tap."""
        self._make_places(len(hints))
        for (_, label), hint in zip(self.readings, hints, strict=False):
            label.update(
                html_attributes={"data-hint": hint, "tabindex": "0"} if hint else {}, stylesheets=[HINTED]
            )

    def _make_places(self, count: int) -> None:
        for at in range(len(self.readings), count):
            pair = [
                plain_text(f"{self.layout.name} {part} {at}", styles=look, margin=(0, 5), **self._options)
                for part, look in (("number", NUMBER), ("label", LABEL))
            ]
            self.readings.append(pair)
            self.layout.children.append(
                column(*pair, sizing_mode="stretch_width", max_width=240, styles=WHOLE)
            )


def on_demand(label: str, *details: LayoutDOM) -> Toggle:
    """A button that shows and hides `details` in the browser. The server opens them by setting `active`."""
    for detail in details:
        detail.visible = False
    button = Toggle(label=label, name=f"show {label.lower()}", align="center", stylesheets=[BUTTON_STYLE])
    code = "for (const detail of details) detail.visible = cb_obj.active"
    button.js_on_change("active", CustomJS(code=code, args={"details": list(details)}))
    return button


def when_without(absent: Model, chart: Plot, *changes: tuple[Any, dict[str, Any]]) -> None:
    """Where `chart` is drawn without `absent`, give each model of `changes` its other properties."""
    # By its id, since a reference would bring the absent model along.
    chart.js_on_change("inner_height", script("without", absent=absent.id, changes=list(map(list, changes))))
