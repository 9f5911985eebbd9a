"""The bar over every view: links to the others and the manual, and buttons to copy the link and present."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from urllib.parse import urlencode

import panel as pn
from bokeh.events import DocumentReady
from bokeh.layouts import row
from bokeh.models import Button, ColumnDataSource, CustomJS, Div

from ..locations import ASSETS

TITLES = {"tradeoff": "Trade-off"}
# In Firefox a new address would cancel the link that the visitor is following.
WRITE_ADDRESS = """
const isLeaving = performance.now() - window.infotilesLeftAt < 10_000
if (!isLeaving) history.replaceState(null, "", address.tags[0])
"""
NOTE_LEAVING = 'addEventListener("beforeunload", () => { window.infotilesLeftAt = performance.now() })'
# navigator.clipboard is absent on plain http, as on a classroom's network.
COPY_LINK = """
const box = Object.assign(document.createElement("textarea"), {value: location.href, readOnly: true})
box.style.cssText = "position: fixed; top: 0; opacity: 0"
const button = Bokeh.index.find_one(cb_obj.origin).el.shadowRoot.querySelector("button")
document.body.append(box)
box.select()
const isCopied = document.execCommand("copy")
box.remove()
button.focus()
if (!isCopied) return prompt("Copy this link", location.href)
button.textContent = "Copied"
setTimeout(() => { button.textContent = cb_obj.origin.label }, 1500)
"""
# A plot measures its labels only when it is laid out.
MEASURE_AGAIN = """
setTimeout(() => {
  for (const view of Bokeh.index.all_views()) if (view.model.type === "Figure") view.invalidate_layout()
}, 400)
"""
# The drawer is closed in Present, and on a phone, where it would cover the figure.
FIT_DRAWER = """
const page = present.document.roots().find((root) => root.class_name === "Page")
const phone = matchMedia("(max-width: 599px)")
phone.onchange = () => { page.data.sidebar_open = !phone.matches && present.label === "Present" }
present.properties.label.change.connect(() => phone.onchange())
if (phone.matches) phone.onchange()
"""


class Header:
    def __init__(self, on_present: Callable[[], None]) -> None:
        # Replacing the address, where Panel would push it, keeps a dragged slider out of the history.
        # A model that is never drawn carries it, because a change to any other lays the page out again.
        self._address = ColumnDataSource()
        self._write = CustomJS(code=WRITE_ADDRESS, args={"address": self._address})
        self._address.js_on_change("tags", self._write)
        look = {"stylesheets": [(ASSETS / "navigation.css").read_text("utf-8")], "align": "center"}
        self._links = Div(tags=[self._address], sizing_mode="stretch_width", **look)
        copy, self._present = (Button(label=label, width=72, margin=3, **look) for label in ("Copy link", ""))
        copy.js_on_click(CustomJS(code=COPY_LINK, module=False))
        self._present.on_click(on_present)
        self._present.js_on_change("label", CustomJS(code=MEASURE_AGAIN, module=False))
        fit = CustomJS(code=FIT_DRAWER, args={"present": self._present}, module=False)
        pn.state.curdoc.js_on_event(DocumentReady, fit, CustomJS(code=NOTE_LEAVING))
        bar = row(self._links, copy, self._present, sizing_mode="stretch_width")
        self.layout = pn.pane.Bokeh(bar, sizing_mode="stretch_width", margin=0)

    def write_on_arrival(self) -> None:
        """Otherwise the address is first written when something changes."""
        pn.state.curdoc.js_on_event(DocumentReady, self._write)

    def show(
        self, views: Iterable[str], current: str, own: Mapping[str, str], shared: Mapping[str, str]
    ) -> None:
        """`own` are the keys of the `current` view; `shared` ones go along to the others."""
        self._address.tags = ["?" + urlencode({"view": current, **own, **shared}, safe=",")]
        links = "".join(_link(_title(name), {"view": name, **shared}, name == current) for name in views)
        theme = {key: value for key, value in shared.items() if key == "theme"}
        manual = {"view": "manual", "page": "views", **theme}
        links += _link("Manual", manual, False, f"#{_title(current).lower()}")
        # The style shows the row where it fits, and otherwise the menu.
        row = "" if "present" in shared else f'<nav aria-label="Views">{links}</nav>'
        menu = f'<details><summary>{_title(current)}</summary><nav aria-label="Views">{links}</nav></details>'
        self._links.text = row + menu
        self._present.label = "Exit" if "present" in shared else "Present"


def _title(view: str) -> str:
    return TITLES.get(view, view.capitalize())


def _link(words: str, keys: Mapping[str, str], is_current: bool, anchor: str = "") -> str:
    address = escape(f"?{urlencode(keys)}{anchor}")
    return f'<a href="{address}" aria-current="{"page" if is_current else "false"}">{words}</a>'
