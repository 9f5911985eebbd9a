"""A picture that leads, and detail that a visitor, a link or a saved page opens beside it."""

from typing import Any

from bokeh.models import CustomJS, Row

from .panels import on_demand
from .style import UNSHRUNK, UPRIGHT, beside, upright_height

LEAD_HEIGHT = 330


class Details:
    """`parts` are hidden until the button is pressed. They may be plots, glyphs or keys of a legend."""

    def __init__(self, label: str, hint: str, *parts: Any) -> None:
        self.button, self._parts = on_demand(label, *parts), parts
        self.button.update(html_attributes={"title": hint}, margin=(2, 3))

    def show(self, is_open: bool) -> None:
        self.button.active = is_open
        for part in self._parts:
            part.visible = is_open


def led_by(main: Any, *side: Any) -> Row:
    """As `beside`, but in an upright window `main` keeps its height, and the page scrolls."""
    row = beside(main, *side)
    row.stylesheets = [
        *row.stylesheets,
        UPRIGHT + UNSHRUNK,
        upright_height(LEAD_HEIGHT, ":host > :first-of-type"),
    ]
    return row


def one_at_a_time(*details: Details) -> None:
    """Opening one closes the others."""
    code = "if (cb_obj.active) for (const each of buttons) each.active = each === cb_obj"
    close_others = CustomJS(code=code, args={"buttons": [each.button for each in details]})
    for each in details:
        each.button.js_on_change("active", close_others)
