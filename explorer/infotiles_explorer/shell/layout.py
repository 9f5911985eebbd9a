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
        self._shown: dict[str, Any] = {}
        self._slots: dict[str, pn.Column] = {}
        view.store.watch(lambda _: self.hide_unused())

    def placed_in(self, box: Any, parts: Sequence[Any]) -> Any:
        """Fill `box` with `parts`, among which a name stands for its control."""
        unused = self._view.unused(self._view.state)
        box.objects = [self._place(part, part in unused) if isinstance(part, str) else part for part in parts]
        return box

    def hide_unused(self) -> None:
        unused = self._view.unused(self._view.state)
        for name, slot in self._slots.items():
            if name not in unused and not slot.objects:
                slot.append(self._built(name))
        for name, shown in self._shown.items():
            shown.visible = name not in unused

    def _place(self, name: str, is_unused: bool) -> Any:
        # A box that gains a child draws all its children again, and they lose the focus and any click.
        if is_unused:
            self._slots[name] = pn.Column(sizing_mode="stretch_width", visible=False)
        self._shown[name] = self._slots[name] if is_unused else self._built(name)
        return self._shown[name]

    def _built(self, name: str) -> Any:
        with set_curdoc(self._document):
            return control(self._view.store, name, self._view.change)


def sidebar(view: View[Any, Any], controls: Controls, downloads: Any) -> pn.Column:
    # Without room for the last control's hint, the drawer would jump under the click that ends it.
    rest = controls.placed_in(pn.Column(sizing_mode="stretch_width", margin=(0, 0, 80, 0)), view.under_more)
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
