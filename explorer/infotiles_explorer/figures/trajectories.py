"""Estimates against the size of the sample."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from bokeh.layouts import column, row
from bokeh.models import ColumnDataSource, CustomJS, Div, HoverTool, LayoutDOM, Range1d

import infotiles as it

from ..locations import ASSETS
from .curve_looks import Look
from .error_table import Published, Study, error_table
from .legends import Key, Keys
from .panels import Readout, on_demand
from .player import Player
from .style import GREY, UPRIGHT, beside, drawn_in_browser, plain_text, plot, script, type_size
from .zoom import Zoom, tick_sizes

MAX_CURVES = 24
# Of more curves than this, only the nearest to the truth and the farthest have a readout.
MAX_READ_OUT = 4
SIDE = f"""
:host {{ max-width: min({type_size(430)}, 42%); }}
{UPRIGHT} {{ :host {{ min-height: {type_size(430)} !important; }} }}
"""
# Where the legend wraps into many rows, it must not squeeze the curves.
LEAST_HEIGHT = f"""
{UPRIGHT} {{ :host {{
  min-height: calc((340px + var(--keys) * var(--key, 8px)) * var(--type-scale, 1)) !important;
}} }}
@media (max-width: 599px) {{ :host {{ --key: 19px; }} }}
"""
TRUTH_DASH = "6 6"
TRUTH_HINT = "The exact value for this distribution, drawn as the grey dashed line. One nat is 1.44 bits."


class TrajectoriesFigure:
    """The first draw as curves that the browser plays, and any further draws as bands and a table."""

    def __init__(self) -> None:
        self.size = Player("upto", "Points so far", "Math.round(10 ** tick).toLocaleString('en')")
        columns = ("sizes", "values", "colour", "dash", "label")
        self._curves = ColumnDataSource({key: [] for key in columns}, name="curves")
        self._bands = ColumnDataSource(_band_rows([], [], []), name="bands")
        self._truth = ColumnDataSource({"x": [], "y": []}, name="truth")
        drawn = drawn_in_browser("drawn", "xs", "ys", "colour", "dash", "label")
        heads = drawn_in_browser("heads", "x", "y", "colour", "label")
        caption = plain_text("caption", syncable=False, styles={"min-height": type_size(42)})
        self._readout = Readout(1 + MAX_READ_OUT, syncable=False)
        self._readout.explain(TRUTH_HINT)
        # The table has these too, so only a lesson that asks for them shows them.
        self._errors = Readout(name="errors")
        self._errors.layout.visible = False

        self._plot = chart = plot(
            "trajectories",
            x_axis_type="log",
            x_range=Range1d(10, 100),
            y_range=Range1d(0, 1),
            min_height=260,
            min_border_right=24,
            frame_align=False,
            x_axis_label="Sample size n (log scale)",
        )
        tick_sizes(chart)
        chart.patches(
            "xs", "ys", source=self._bands, fill_color="colour", fill_alpha="alpha", line_color=None
        )
        chart.line("x", "y", source=self._truth, color=GREY, line_width=2, line_dash=TRUTH_DASH)
        lines = chart.multi_line(
            "xs", "ys", source=drawn, color="colour", line_dash="dash", line_width=2.5, hover_line_width=5
        )
        chart.scatter("x", "y", source=heads, color="colour", size=9)
        tips = [("", "@label"), ("n", "$snap_x{0,0}"), ("nats", "$snap_y{0.0000}")]
        chart.add_tools(HoverTool(renderers=[lines], tooltips=tips))
        self._keys = Keys(chart, most=MAX_CURVES + 2, long=True)
        self._zoom = Zoom(chart, drawn, self._bands)
        numbers = [number for number, _ in self._readout.readings[1:]]
        redraw = script(
            "growth",
            curves=self._curves,
            drawn=drawn,
            heads=heads,
            slider=self.size.slider,
            caption=caption,
            readout=numbers,
        )
        for model, change in [
            (self.size.slider, "value"),
            (self._curves, "data"),
            (self._curves, "tags"),
            (chart, "inner_width"),
        ]:
            model.js_on_change(change, redraw)
        self.size.take_keys(chart)

        self._side = _ErrorsSide()
        wrapping = {"flex-wrap": "wrap", "row-gap": "4px"}
        self.size.layout.styles = {**self.size.layout.styles, "min-width": "min(420px, 100%)"}
        tools = row(self.size.layout, self._zoom.layout, sizing_mode="stretch_width", styles=wrapping)
        words = self._readout.layout, self._errors.layout, caption
        self.layout = column(*words, tools, beside(chart, self._side.layout), sizing_mode="stretch_both")
        # Until there is something to show, there would be only bare axes.
        self.layout.styles = {"visibility": "hidden"}

    def show(
        self,
        study: Study,
        looks: Sequence[Look],
        quantity: str = "Estimate",
        remark: str = "",
        upto: int | None = None,
        draws: Study | None = None,
        published: Mapping[tuple[int, int], Published] | None = None,
        charts: LayoutDOM | None = None,
    ) -> None:
        """Show the first draw of `study`, or a saved one's mean, as far as the size `upto`.

        Any `draws` give the bands, and the table, which also holds what is `published`.
        """
        self.layout.styles = {"visibility": "inherit"}
        values, means_of = (
            (study.values[0], 1) if isinstance(study, it.Trajectories) else (study.mean, study.repeats)
        )
        sizes, (names, colours, dashes) = study.sizes, map(list, zip(*looks, strict=True))
        left, right = float(sizes[0] * 0.9), float(sizes[-1] * 1.1)
        heights = [[0, study.truth], values, *(draws.band() if draws else ())]
        self._zoom.frame(left, right, *_limits(np.concatenate([np.ravel(each) for each in heights])))
        self._plot.yaxis.axis_label = f"{quantity} (nats)"
        self._plot.stylesheets = [f":host {{ --keys: {len(looks)}; }}{LEAST_HEIGHT}"]
        self._truth.data = {"x": [left, right], "y": [study.truth] * 2}
        keys = [Key("True value", GREY, "dash", dash=TRUTH_DASH)]
        keys += [Key(look.name, look.colour, "dash", dash=look.dash) for look in looks]
        self._keys.show(*keys, *([Key("Middle 90% of the draws", GREY, "square", 0.3)] if draws else []))
        self._show_bands(draws, looks)
        self._side.show(error_table(draws, names, published or {}) if draws else "", charts)
        if draws:
            remark = f" At each n, a band holds the middle 90% of {draws.repeats:,} draws' estimates.{remark}"
        featured = self._read_out(study.truth, values, looks)
        self._curves.tags = [
            {"truth": study.truth, "remark": remark, "draws": means_of, "featured": featured}
        ]
        self._curves.data = {
            "sizes": [sizes] * len(values),
            "values": list(values.copy()),
            "colour": colours,
            "dash": dashes,
            "label": names,
        }
        self.size.offer(
            np.log10(sizes).tolist(), math.log10(np.clip(upto or sizes[-1], sizes[0], sizes[-1])), step=0.001
        )

    def _read_out(self, truth: float, values: np.ndarray, looks: Sequence[Look]) -> list[int]:
        """It returns the curves that have a readout, whose numbers then follow the player."""
        ends = np.array([row[np.isfinite(row)][-1] if np.isfinite(row).any() else np.nan for row in values])
        featured, roles = list(range(len(looks))), [""] * len(looks)
        if len(looks) > MAX_READ_OUT:
            ranked = [at for at in np.argsort(np.abs(values[:, -1] - truth)) if np.isfinite(values[at, -1])]
            featured = list(dict.fromkeys(map(int, ranked[:1] + ranked[-1:])))
            roles = ["ends nearest: ", "ends farthest: "]
        readings = [f"{truth:.3f} nats\ntrue value"]
        readings += [
            f"{ends[at]:.3f} nats\n{role}{looks[at].name}" for at, role in zip(featured, roles, strict=False)
        ]
        self._readout.show(*readings, colours=[GREY, *(looks[at].colour for at in featured)])
        for at, place in enumerate(self._readout.layout.children):
            place.visible = at < len(readings)
        return featured

    def _show_bands(self, draws: Study | None, looks: Sequence[Look]) -> None:
        """Shade the middle 90% of the draws."""
        if draws is None:
            self._bands.data = _band_rows([], [], [])
            return
        outlines = [np.concatenate([low, high[::-1]]) for low, high in zip(*draws.band(), strict=True)]
        around = np.concatenate([draws.sizes, draws.sizes[::-1]])
        self._bands.data = _band_rows(
            [around[np.isfinite(outline)] for outline in outlines],
            [outline[np.isfinite(outline)] for outline in outlines],
            [look.colour for look in looks],
        )
        # No lesson takes its panels from a figure that is on a page.
        if self.layout.document is not None:
            return
        errors = [
            (f"{value.replace('-', '−')}\n{measure}, {look.name}", look.colour)
            for look, bias, variance in zip(looks, draws.bias[:, -1], draws.variance[:, -1], strict=True)
            for measure, value in [("bias (nats)", f"{bias:+.3f}"), ("variance (nats²)", _digits(variance))]
            if np.isfinite(variance)
        ]
        self._errors.show(*(text for text, _ in errors), colours=[colour for _, colour in errors])


class _ErrorsSide:
    """The table of errors, and the charts that a button puts in its place."""

    def __init__(self) -> None:
        self._table = Div(
            name="table",
            stylesheets=[(ASSETS / "table.css").read_text("utf-8")],
            disable_math=True,
            sizing_mode="stretch_both",
            min_height=200,
            html_attributes={"tabindex": "0", "role": "region", "aria-label": "Bias and variance"},
        )
        self._charts = column(sizing_mode="stretch_both")
        self._switch = on_demand("Bias and variance as charts", self._charts)
        self._switch.js_on_change(
            "active", CustomJS(code="table.visible = !cb_obj.active", args={"table": self._table})
        )
        self.layout = column(
            self._switch,
            self._table,
            self._charts,
            sizing_mode="stretch_both",
            stylesheets=[SIDE],
            visible=False,
        )

    def show(self, table: str, charts: LayoutDOM | None) -> None:
        self._table.text, self.layout.visible = table, bool(table)
        self._charts.children = [charts] if charts else []
        # While the draws come in, there are no charts yet.
        self._switch.update(visible=charts is not None, active=self._switch.active and charts is not None)


def _limits(heights: np.ndarray) -> tuple[float, float]:
    """They hold every finite height, and are round, so that they stay while more draws come in."""
    finite = heights[np.isfinite(heights)]
    low, high = finite.min(), max(finite.max(), 0.01)
    step = 2 ** np.floor(np.log2((high - low) / 12))
    return float((np.floor(low / step) - 0.4) * step), float((np.ceil(high / step) + 0.4) * step)


def _digits(value: float) -> str:
    """Two significant ones, with no exponent."""
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")


def _band_rows(xs: list[np.ndarray], ys: list[np.ndarray], palette: list[str]) -> dict[str, list[object]]:
    """Always as many rows, because Bokeh may paint a new row of patches before it has placed it."""
    spare = MAX_CURVES - len(palette)
    return {
        "xs": [*xs, *[[]] * spare],
        "ys": [*ys, *[[]] * spare],
        "colour": [*palette, *[GREY] * spare],
        # Many bands would bury their curves.
        "alpha": [min(0.18, 0.7 / max(len(palette), 1))] * MAX_CURVES,
    }
