"""Words that stand among a plot's data."""

from typing import Any

from bokeh.models import GlyphRenderer
from bokeh.plotting import figure

from .style import GREY, script


def write_on(chart: figure, x: str, y: str, text: Any, **options: Any) -> GlyphRenderer:
    """In a grey that suits both themes, and in type that grows when the page is presented."""
    usual = {"text_baseline": "middle", "text_font_size": "13px", "text_color": GREY}
    words = chart.text(x, y, text, **usual | options)
    chart.js_on_change("inner_height", script("lettering", glyph=words.glyph))
    return words
