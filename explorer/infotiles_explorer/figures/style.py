"""One look for all figures. The colours are Okabe and Ito's, which stay apart for colour-blind eyes."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from bokeh.models import (
    AllLabels,
    BasicTicker,
    BasicTickFormatter,
    Column,
    ColumnDataSource,
    CustomJS,
    CustomJSTickFormatter,
    Div,
    FixedTicker,
    NoOverlap,
    Row,
    Select,
)
from bokeh.plotting import figure

BLUE, ORANGE, GREEN, VERMILION = "#0072b2", "#e69f00", "#009e73", "#d55e00"
SKY, PURPLE, OLIVE = "#56b4e9", "#cc79a7", "#b0a500"
# Legible on both a light and a dark page.
GREY = "#808890"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, OLIVE, GREY)
LONGEST_TICK = 20
MAX_LARGE_TICKS = 16
UPRIGHT = "@media (max-width: 1000px) and (orientation: portrait)"
STACKED = """{
  :host { flex-direction: column !important; min-height: auto !important; }
  :host > * { max-width: none !important; min-height: auto; }
}"""
UNSHRUNK = "{ :host { min-height: min-content !important; max-height: none !important; } }"
BUTTON_STYLE = """
.bk-btn { color: inherit; background: transparent; border-color: #808890; }
.bk-btn { font-size: calc(13px * var(--type-scale, 1)); }
.bk-btn:hover, .bk-btn:focus, .bk-btn.bk-active { color: inherit; background: #80889033; }
.bk-btn:focus-visible { outline: 2px solid #e69f00; }
"""
SELECT_STYLE = """
select.bk-input { appearance: auto !important; color: inherit; background: transparent !important; }
option, optgroup { color: #1a1a1a; background: #fff; }
"""
# Bokeh leaves a style in force when its key is dropped, so the way back must be stated.
STALE, CURRENT = {"opacity": "0.35"}, {"opacity": "1"}

METHOD_COLOURS = {
    "tsvq": BLUE,
    "gessaman": ORANGE,
    "darbellay-vajda": GREEN,
    "spacing": GREEN,
    "product": PURPLE,
    "kernel": SKY,
    "gaussian": OLIVE,
    "pruned": VERMILION,
    "knn": "#a9714b",
    "auto": "#7f6be0",
}
METHOD_NAMES = {
    "tsvq": "Median splits (TSVQ)",
    "gessaman": "Equal counts (Gessaman)",
    "darbellay-vajda": "Tested splits (Darbellay–Vajda)",
    "spacing": "Intervals (spacing)",
    "product": "Even grid (product)",
    "kernel": "Smoothing (kernel)",
    "gaussian": "Fitted normal",
    "pruned": "Pruned tree",
    "knn": "Nearest neighbours",
    "auto": "Recommended (auto)",
}


def method_name(method: str) -> str:
    return METHOD_NAMES.get(method, method.capitalize())


def colours(count: int) -> list[str]:
    return [PALETTE[index % len(PALETTE)] for index in range(count)]


def plot(name: str, **options: Any) -> figure:
    """An empty plot that fills its space."""
    defaults = {"tools": "", "toolbar_location": None, "sizing_mode": "stretch_both", "min_height": 120}
    chart = figure(name=name, **defaults | options)
    chart.axis.major_label_policy = NoOverlap()
    return chart


def beside(*parts: Any) -> Row:
    """Side by side, or one over another in a narrow, upright window."""
    return Row(children=list(parts), sizing_mode="stretch_both", stylesheets=[UPRIGHT + STACKED])


def stack(*parts: Any, **options: Any) -> Column:
    """A column that fills its space. In an upright window it is never lower than its parts."""
    return Column(
        children=list(parts), sizing_mode="stretch_both", stylesheets=[UPRIGHT + UNSHRUNK], **options
    )


def type_size(pixels: int) -> str:
    """A CSS size that grows when the page is presented."""
    return f"calc({pixels}px * var(--type-scale, 1))"


def upright_height(pixels: int, selector: str = ":host") -> str:
    """A stylesheet with the least height in an upright window, which grows when the page is presented."""
    return f"{UPRIGHT} {{ {selector} {{ min-height: {type_size(pixels)} !important; }} }}"


def plain_text(name: str, **options: Any) -> Div:
    """A block whose content is never read as markup, so users' words are safe in it."""
    styles = {"font-size": type_size(14), **options.pop("styles", {})}
    defaults = {"sizing_mode": "stretch_width", "margin": (2, 5)}
    return Div(name=name, render_as_text=True, disable_math=True, styles=styles, **defaults | options)


def small_text(name: str, **options: Any) -> Div:
    """Plain text that explains a plot. Unlike the plot's own title, it wraps on a phone."""
    return plain_text(name, styles={"font-size": type_size(13), "opacity": "0.8"}, **options)


def select(name: str, **options: Any) -> Select:
    """A menu that suits both themes, and in which users' words are safe."""
    return Select(name=name, stylesheets=[SELECT_STYLE], **options)


def literal(text: str) -> str:
    """For a title or an axis, which would typeset whatever stands between TeX's delimiters."""
    return re.sub(r"([$\\])", "\\1\u200b", text)


def name_ticks(axis: Any, names: Sequence[str]) -> None:
    """Write `names` at 0, 1, 2, ..., as plain text. With none, the axis shows numbers."""
    short = [name if len(name) <= LONGEST_TICK else f"{name[: LONGEST_TICK - 1]}…" for name in names]
    if short == axis.formatter.tags:
        return
    # Many names would run into one another in a presentation's large type.
    axis.styles = {"--bk-major-label-text-font-size": "initial"} if len(short) > MAX_LARGE_TICKS else {}
    if short:
        formatter = CustomJSTickFormatter(code="return names[tick] ?? ''", args={"names": short}, tags=short)
        axis.update(ticker=FixedTicker(ticks=list(range(len(short)))), formatter=formatter)
        axis.major_label_policy = AllLabels()
    else:
        axis.update(ticker=BasicTicker(), formatter=BasicTickFormatter(), major_label_policy=NoOverlap())


def drawn_in_browser(name: str, *columns: str) -> ColumnDataSource:
    """A source that a script fills, and that is not sent back to the server."""
    return ColumnDataSource({column: [] for column in columns}, name=name, syncable=False)


def script(*names: str, **arguments: Any) -> CustomJS:
    """A callback from the `js` folder. The last file exports it, and may use the others."""
    return CustomJS(code="".join(map(_code, ("common", *names))), args=arguments, module=True)


@cache
def _code(name: str) -> str:
    return files("infotiles_explorer.figures").joinpath("js", f"{name}.js").read_text("utf-8")
