"""The strip over a figure that says how an upload was read, beside its preview."""

from collections.abc import Callable, Collection
from typing import Any

import panel as pn
import panel_material_ui as pmui
from bokeh.models import Div

from ...figures.style import ORANGE, plain_text, type_size
from ...runtime.state import Store
from ..controls import control
from .findings import Finding

SHORT_PREVIEW = 4
WRAPPING = {"flex-wrap": "wrap"}
PREVIEW = {
    "font-family": "monospace",
    "font-size": type_size(12),
    "line-height": "1.3",
    "white-space": "pre",
    "overflow-x": "auto",
    "background": "#8088901f",
    "padding": "3px 8px",
}
NARROW = {"flex": "1 1 160px", "max-width": "230px"}
CONTROL = {
    "margin": (8, 5, 0, 5),
    "sx": {"& .MuiInputBase-input, & .MuiInputLabel-root, & .MuiTypography-root": {"fontSize": "14px"}},
}
BUTTON = {"variant": "text", "size": "small", "margin": (0, 5), "sx": {"textTransform": "none", "py": 0}}


class ReadingPanel:
    def __init__(
        self, store: Store[Any], on_input: Callable[[str, Any], None], on_back: Callable[[], None]
    ) -> None:
        self._store, self._is_open = store, False
        self._finding, self._wanted = Finding("", ""), set[str]()
        words = {"font-size": type_size(13), "overflow-wrap": "anywhere"}
        self._line = plain_text("understood", styles=words)
        warning = {"border-left": f"4px solid {ORANGE}", "padding-left": "8px"}
        self._doubts = plain_text("doubts", styles=words | warning)
        self._preview = plain_text("preview", styles=PREVIEW, margin=(6, 5, 0, 5))
        self._controls = {name: control(store, name, on_input) for name in store.state.reading}
        for widget in self._controls.values():
            widget.param.update(**CONTROL, styles=widget.styles | NARROW)

        document = pn.state.curdoc
        self._toggle = pmui.Button(on_click=lambda _: document.add_next_tick_callback(self._flip), **BUTTON)
        self._back = pmui.Button(
            label="Go back to the last data",
            on_click=lambda _: document.add_next_tick_callback(on_back),
            **BUTTON,
        )
        line = pn.Column(_stretched(self._line), styles={"flex": "1 1 250px", "min-width": "0"})
        left = pn.Column(
            pn.Row(line, self._back, self._toggle, styles=WRAPPING, sizing_mode="stretch_width"),
            _stretched(self._doubts),
            pn.Row(*self._controls.values(), styles=WRAPPING, sizing_mode="stretch_width"),
            styles={"flex": "1 1 520px", "min-width": "0"},
        )
        right = pn.Column(_stretched(self._preview), styles={"flex": "1 1 380px", "min-width": "0"})
        self.layout = pn.Row(left, right, styles=WRAPPING, sizing_mode="stretch_width", margin=(0, 0, 4, 0))

    def show(self, finding: Finding, wanted: Collection[str], can_go_back: bool) -> None:
        """The `wanted` controls are in sight, and so are those that are set."""
        self._finding, self._wanted, self._back.visible = finding, set(wanted), can_go_back
        self._draw()

    def _flip(self) -> None:
        self._is_open = not self._is_open
        self._draw()

    def _draw(self) -> None:
        finding, in_sight = self._finding, self._wanted | self._store.query().keys()
        # To choose an option, the visitor must see the file as it is written.
        if self._is_open or finding.has_failed or (finding.doubts and not finding.rows):
            preview = finding.lines or finding.rows
        else:
            preview = finding.rows or "\n".join(finding.lines.split("\n")[:SHORT_PREVIEW])
        more = f" And {len(finding.doubts) - 2} more." if finding.doubts[2:] else ""
        doubts = " ".join(f"{doubt}." for doubt in finding.doubts[:2]) + more
        for block, text in ((self._line, finding.line), (self._doubts, doubts), (self._preview, preview)):
            block.update(text=text, visible=bool(text))
        for name, widget in self._controls.items():
            widget.visible = self._is_open or name in in_sight
        self._toggle.label = "Hide the options" if self._is_open else "Change how it is read"


def _stretched(text: Div) -> pn.pane.Bokeh:
    return pn.pane.Bokeh(text, sizing_mode="stretch_width")
