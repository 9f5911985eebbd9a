"""Charts that are drawn once, with HoloViews."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from bokeh.document import Document
from bokeh.layouts import column
from bokeh.models import CustomJSTickFormatter, NoOverlap

from .curve_looks import Look
from .error_table import Study
from .zoom import tick_sizes

FILLING: dict[str, Any] = {
    "responsive": True,
    "min_height": 170,
    "toolbar": None,
    "default_tools": [],
    "show_grid": True,
}
_TURN = threading.Lock()


@contextmanager
def _taking_turns() -> Iterator[None]:
    """HoloViews keeps the options of all charts in one store, which threads would mix up."""
    with _TURN:
        yield


def _holoviews() -> Any:
    """Imported on first use, because that takes seconds."""
    import holoviews
    import holoviews.plotting.bokeh

    return holoviews


@_taking_turns()
def error_charts(study: Study, looks: Sequence[Look]) -> Any:
    """The bias and the variance of each curve against n, one over the other."""
    charts = [_error_chart(study, measure, looks) for measure in ("bias", "variance")]
    return column(charts, sizing_mode="stretch_both")


def _error_chart(study: Study, measure: str, looks: Sequence[Look]) -> Any:
    hv = _holoviews()
    is_variance = measure == "variance"
    values = np.where(study.variance > 0, study.variance, np.nan) if is_variance else study.bias
    curves = [
        hv.Curve((study.sizes, row), "n", measure).opts(color=look.colour, line_dash=look.dash)
        for row, look in zip(values, looks, strict=True)
    ]
    chart = hv.Overlay(curves).opts(
        logx=True,
        logy=is_variance,
        xlabel="Sample size n",
        ylabel="Variance (nats²)" if is_variance else "Bias (nats)",
        show_legend=False,
        **FILLING,
    )
    tick_sizes(rendered := _rendered(chart, f"{measure} chart"))
    if is_variance:
        # As in the table. Bokeh's own exponents are too small to read.
        rendered.yaxis.formatter = CustomJSTickFormatter(code="return (+tick.toPrecision(3)).toExponential()")
    return rendered


def _rendered(chart: Any, name: str) -> Any:
    # Only a server's renderer takes a document. Others use the current one, which may be any visitor's.
    renderer = _holoviews().renderer("bokeh").instance(mode="server")
    rendered = renderer.get_plot(chart, doc=Document()).state
    rendered.update(name=name, sizing_mode="stretch_both", output_backend="canvas", min_border_right=24)
    rendered.axis.major_label_policy = NoOverlap()
    return rendered
