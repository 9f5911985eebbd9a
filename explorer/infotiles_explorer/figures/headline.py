"""What stands over a picture: its answer in large numbers, a sentence on what they mean, and small print."""

from collections.abc import Sequence
from typing import Any

from bokeh.layouts import column, row
from bokeh.models import Row

from .panels import Readout
from .style import plain_text, small_text, type_size

READING_WIDTH = 150
WRAPPING = {"flex-wrap": "wrap", "align-items": "center", "row-gap": "4px"}
# Set from outside, since a lesson may show the readout in a column, where a basis would be a height.
SHARES = """
:host > div:first-of-type {{ flex: 0 1 {readout} !important; }}
:host > div:last-of-type {{ flex: 1 1 {words} !important; }}
"""


class Headline:
    """The words stand beside `count` readings, or under them where there is no room."""

    def __init__(
        self, sentence: str, note: str, count: int, readout: str = "readout", **options: Any
    ) -> None:
        """`sentence`, `note` and `readout` are the names of those parts."""
        self.readout = Readout(count, readout, **options)
        self.sentence = plain_text(sentence, styles={"font-size": type_size(15)}, **options)
        self.note = small_text(note)
        shares = SHARES.format(readout=type_size(READING_WIDTH * count), words=type_size(330))
        self.layout = row(
            self.readout.layout,
            column(self.sentence, self.note, sizing_mode="stretch_width"),
            sizing_mode="stretch_width",
            styles=WRAPPING,
            stylesheets=[shares],
            margin=(4, 0),
        )

    def show(self, readings: Sequence[str], sentence: str, note: str) -> None:
        self.readout.show(*readings)
        self.sentence.text, self.note.text = sentence, note


def tool_row(*parts: Any, **options: Any) -> Row:
    """Buttons, and the text that goes with them, which takes a line of its own on a phone."""
    basis = f":host > .bk-Div, :host > .bk-Row {{ flex: 1 1 {type_size(300)} !important; }}"
    return row(*parts, sizing_mode="stretch_width", styles=WRAPPING, stylesheets=[basis], **options)
