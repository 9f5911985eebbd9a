"""Where things stand: controls on the left, and a question over the figure."""

from collections.abc import Sequence
from typing import Any

import panel as pn
import panel_material_ui as pmui
from bokeh.models import Div
from panel.io.state import set_curdoc

from ..figures.style import UPRIGHT, type_size
from .controls import control
from .messages import Messages
from .view import View

# On a phone, what stands over the figure pushes it down, and does not flatten it.
FULL_HEIGHT = "{ :host { min-height: calc(100vh - 130px) !important; } }"


class Controls:
    """Each is built when it first has an effect, and is hidden whenever it has none."""

    def __init__(self, view: View[Any, Any]) -> None:
        self._view, self._document = view, pn.state.curdoc
        self._widgets: dict[str, Any] = {}
        self._places: list[tuple[Any, Sequence[Any]]] = []
        view.store.watch(lambda _: self.hide_unused())

    def placed_in(self, box: Any, parts: Sequence[Any]) -> Any:
        """Fill `box` with `parts`, among which a name stands for its control."""
        self._places.append((box, parts))
        self.hide_unused()
        return box

    def hide_unused(self) -> None:
        view, unused = self._view, self._view.unused(self._view.state)
        for name, widget in self._widgets.items():
            widget.visible = name not in unused
        for box, parts in self._places:
            for name in {part for part in parts if isinstance(part, str)} - unused - set(self._widgets):
                with set_curdoc(self._document):
                    self._widgets[name] = control(view.store, name, view.change)
            found = (self._widgets.get(part) if isinstance(part, str) else part for part in parts)
            if len(built := [part for part in found if part is not None]) > len(box):
                box.objects = built


def sidebar(view: View[Any, Any], controls: Controls, downloads: Any) -> pn.Column:
    rest = controls.placed_in(pn.Column(sizing_mode="stretch_width"), view.under_more)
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
    sources = [*([upload.widget] if upload else []), *([view.recorder.button] if view.recorder else [])]
    box = pn.Column(sizing_mode="stretch_width", margin=(10, 0))
    return controls.placed_in(box, [*sources, *view.in_sight, downloads, more])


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
    top = pn.Row(styles={"flex-wrap": "wrap"}, sizing_mode="stretch_width")
    controls.placed_in(top, [*names, messages.progress])
    return pn.Column(top, messages.line, body, sizing_mode="stretch_both", margin=(2, 0))
