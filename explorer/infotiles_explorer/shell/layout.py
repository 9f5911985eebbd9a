"""Where things stand: controls on the left, and a question over the figure."""

from collections.abc import Sequence
from typing import Any

import panel as pn
import panel_material_ui as pmui
from bokeh.models import Div

from ..figures.style import UPRIGHT, type_size
from .controls import control
from .messages import Messages
from .view import View

# On a phone, what stands over the figure pushes it down, and does not flatten it.
FULL_HEIGHT = "{ :host { min-height: calc(100vh - 130px) !important; } }"


class Controls:
    def __init__(self, view: View[Any, Any]) -> None:
        self._view = view
        self.widgets = {
            name: control(view.store, name, view.change) for name in (*view.in_sight, *view.under_more)
        }
        self.hide_unused()
        view.store.watch(lambda _: self.hide_unused())

    def hide_unused(self) -> None:
        unused = self._view.unused(self._view.state)
        for name, widget in self.widgets.items():
            widget.visible = name not in unused


def sidebar(view: View[Any, Any], controls: Controls, downloads: Any) -> pn.Column:
    rest = pn.Column(*(controls.widgets[name] for name in view.under_more), sizing_mode="stretch_width")
    more = pmui.Accordion(
        ("More", rest),
        title_variant="body1",
        disable_gutters=True,
        elevation=0,
        sizing_mode="stretch_width",
        margin=(6, 0),
        sx={"& .MuiAccordionDetails-root": {"padding": 0}},
        visible=bool(view.under_more),
    )
    upload = view.reader.upload if view.reader else view.upload
    return pn.Column(
        *([upload.widget] if upload else []),
        *([view.recorder.button] if view.recorder else []),
        *(controls.widgets[name] for name in view.in_sight),
        downloads,
        more,
        sizing_mode="stretch_width",
        margin=(10, 0),
    )


def main_column(question: str, messages: Messages, above: Sequence[Any], body: pn.Column) -> pn.Column:
    body.stylesheets = [UPRIGHT + FULL_HEIGHT]
    title = Div(text=f'<h1 style="font-size: {type_size(20)}; font-weight: 500; margin: 0">{question}</h1>')
    heading = pn.Row(
        pn.pane.Bokeh(title, margin=(0, 20, 0, 0)),
        messages.progress,
        min_height=38,
        styles={"flex-wrap": "wrap"},
        sizing_mode="stretch_width",
    )
    return pn.Column(heading, messages.line, *above, body, sizing_mode="stretch_both", margin=(2, 10))


def embedded_column(controls: Controls, names: Sequence[str], messages: Messages, body: Any) -> pn.Column:
    for tabs in body.select(pmui.TabMenu):
        tabs.visible = False
    widgets = [widget for name, widget in controls.widgets.items() if name in names]
    top = pn.Row(*widgets, messages.progress, styles={"flex-wrap": "wrap"}, sizing_mode="stretch_width")
    return pn.Column(top, messages.line, body, sizing_mode="stretch_both", margin=(2, 0))
