"""A few large numbers under plain labels, which a lesson shows in place of a view's caption."""

from collections.abc import Iterable
from html import escape

from bokeh.models import Div

from .style import type_size

STYLE = f"""
.bk-clearfix {{ display: flex !important; flex-wrap: wrap; gap: 4px 20px; font-size: {type_size(13)}; }}
.bk-clearfix::before, .bk-clearfix::after {{ content: none !important; }}
.bk-clearfix > div {{ border-left: 6px solid; padding-left: 8px; }}
b {{ display: block; font-size: {type_size(21)}; font-weight: 500; line-height: 1.15; }}
"""


def hidden_numbers(name: str) -> Div:
    return Div(name=name, visible=False, sizing_mode="stretch_width", disable_math=True, stylesheets=[STYLE])


def numbers_html(numbers: Iterable[tuple[str, str, str]]) -> str:
    """Each is a label, a value, and the colour that it has in the picture."""
    return "".join(
        f'<div style="border-color: {colour}">{escape(label)}<b>{escape(value)}</b></div>'
        for label, value, colour in numbers
    )
