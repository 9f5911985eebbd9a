"""The buttons in the corner of every plot, which download it as SVG and show it alone."""

from bokeh.models import ColumnDataSource, CustomJS

from .style import script


def corner_buttons(address: ColumnDataSource | None = None, stem: str = "") -> CustomJS:
    """Run it once in a page. It finds the plots by itself, so they need no models for it."""
    return script("hand", "panels", "svg", "alone", "corners", address=address, stem=stem)
