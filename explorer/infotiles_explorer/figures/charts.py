"""Charts that are drawn once, with HoloViews."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from bokeh.document import Document
from bokeh.layouts import row

import infotiles as it

VARIANCE_TICKS = [(digit / 10**power, f"{digit}e−{power}") for power in range(1, 13) for digit in (1, 3)]
FILLING: dict[str, Any] = {
    "responsive": True,
    "min_height": 190,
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
def error_charts(study: it.Trajectories | it.StudyCurves, palette: Sequence[str]) -> Any:
    """The bias and the variance of each curve against n, side by side."""
    charts = [_error_chart(study, measure, palette) for measure in ("bias", "variance")]
    return row(charts, sizing_mode="stretch_both", min_width=480, min_height=230)


def _error_chart(study: it.Trajectories | it.StudyCurves, measure: str, palette: Sequence[str]) -> Any:
    hv = _holoviews()
    is_variance = measure == "variance"
    values = np.where(study.variance > 0, study.variance, np.nan) if is_variance else study.bias
    curves = [
        hv.Curve((study.sizes, row), "n", measure).opts(color=colour)
        for row, colour in zip(values, palette, strict=True)
    ]
    chart = hv.Overlay(curves).opts(
        logx=True,
        logy=is_variance,
        xlabel="Sample size n",
        xticks=[(10**power, f"{10**power:,}") for power in range(1, 8)],
        yticks=VARIANCE_TICKS if is_variance else None,
        ylabel="Variance (nats²)" if is_variance else "Bias (nats)",
        show_legend=False,
        **FILLING,
    )
    return _rendered(chart, f"{measure} chart")


def _rendered(chart: Any, name: str) -> Any:
    # Only a server's renderer takes a document. Others use the current one, which may be any visitor's.
    renderer = _holoviews().renderer("bokeh").instance(mode="server")
    rendered = renderer.get_plot(chart, doc=Document()).state
    rendered.update(name=name, sizing_mode="stretch_both", output_backend="canvas")
    return rendered
