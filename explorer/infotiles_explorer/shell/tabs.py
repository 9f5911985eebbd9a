"""A row of tabs over pages, of which each is built when it is first opened."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

import panel as pn
import panel_material_ui as pmui
from bokeh.layouts import column
from bokeh.models import ColumnDataSource, CustomJS

from ..figures.style import type_size
from ..runtime.settings import Choice
from ..runtime.state import Store
from .controls import on_edit

LOW = {"minHeight": "32px", "paddingBlock": 0, "textTransform": "none", "fontSize": type_size(14)}
# Tabs wrap where they do not fit, and Material's own line would stay under the last row.
UNDERLINED = {
    "& .MuiTabs-indicator": {"display": "none"},
    "& .Mui-selected": {"boxShadow": "inset 0 -2px currentColor"},
}
# Until the server has opened the chosen tab, the last one's figure must not stand under it.
UNTIL_OPENED = """
const view = Bokeh.index.find_one(stack)
if (view) view.el.style.visibility = chosen.tags[0] === opened.tags[0] ? "" : "hidden"
"""


class HasLayout(Protocol):
    layout: Any


Page = TypeVar("Page", bound=HasLayout)


class Tabs(Generic[Page]):
    """The tabs are the options of the setting `name`, and `build` makes the page of one."""

    def __init__(
        self, store: Store[Any], name: str, on_input: Callable[[str, Any], None], build: Callable[[str], Page]
    ) -> None:
        setting = store.schema.settings[name]
        assert isinstance(setting, Choice)
        self.pages: dict[str, Page] = {}
        self._values, self._build = list(setting.options.values()), build
        self._bar = pmui.TabMenu(
            items=list(setting.options),
            sx={**LOW, "& .MuiTab-root": LOW, "& .MuiTabs-list": {"flexWrap": "wrap"}} | UNDERLINED,
            margin=(0, 5, 4, 5),
            sizing_mode="stretch_width",
        )
        self._stack = column(sizing_mode="stretch_both")
        # Models that are never drawn hold the tabs' numbers, since a change to any other lays the page out.
        chosen, self._opened = ColumnDataSource(syncable=False), ColumnDataSource()
        self._stack.tags = [chosen, self._opened]
        self._open(getattr(store.state, name))
        chosen.tags = [self._bar.active]
        compare = CustomJS(
            code=UNTIL_OPENED, args={"stack": self._stack, "chosen": chosen, "opened": self._opened}
        )
        for model in (chosen, self._opened):
            model.js_on_change("tags", compare)
        self._bar.jscallback(active="chosen.tags = [cb_obj.active]", args={"chosen": chosen})
        on_edit(self._bar, "active", lambda index: on_input(name, self._values[index]))
        store.follow(name, self._open)
        stack = pn.pane.Bokeh(self._stack, sizing_mode="stretch_both")
        self.layout = pn.Column(self._bar, stack, sizing_mode="stretch_both")

    def _open(self, value: str) -> None:
        self._bar.active = self._values.index(value)
        self._opened.tags = [self._bar.active]
        if value not in self.pages:
            self.pages[value] = self._build(value)
            self._stack.children = [page.layout for page in self.pages.values()]
        for other, page in self.pages.items():
            page.layout.visible = other == value
