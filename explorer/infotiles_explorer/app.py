"""The page around a view: its navigation, and the URL that holds its state."""

from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import urlencode

import panel as pn
import panel_material_ui as pmui
from bokeh.models import ColumnDataSource, CustomJS, Div
from panel.util import edit_readonly

import infotiles as it

from .figures.style import BLUE
from .locations import ASSETS
from .views.bank import BankView
from .views.base import View
from .views.cells import CellsView
from .views.manifolds import ManifoldsView
from .views.tradeoff import TradeoffView
from .views.trajectories import TrajectoriesView

VIEWS: dict[str, type[View]] = {
    "bank": BankView,
    "cells": CellsView,
    "trajectories": TrajectoriesView,
    "tradeoff": TradeoffView,
    "manifolds": ManifoldsView,
}
THEME = {
    "light": {"palette": {"primary": {"main": BLUE}}},
    "dark": {"palette": {"primary": {"main": "#56b4e9"}}},
}
PAGE_STYLE = {
    "& .MuiAppBar-root": {"backgroundColor": "#14324a", "color": "#fff", "boxShadow": "none"},
    "& .MuiToolbar-root": {"minHeight": "44px"},
}


def create_page(served: Mapping[str, it.Signals] | None = None) -> pmui.Page:
    """A new page for one visitor. `served` holds the operator's own signals, by name."""
    query = {key: values[-1].decode(errors="replace") for key, values in pn.state.session_args.items()}
    name = query.get("view", "bank").lower()
    problems = [] if name in VIEWS else [f"view must be among {', '.join(VIEWS)}, not “{name[:40]}”."]
    name = name if name in VIEWS else "bank"
    view = VIEWS[name](served or {})
    view.open(query, problems)

    # Replacing the address, where Panel would push it, keeps a dragged slider out of the history.
    # A model that is never drawn carries it, because a change to any other lays the page out again.
    address = ColumnDataSource()
    address.js_on_change("tags", CustomJS(code="history.replaceState(null, '', cb_obj.tags[0])"))
    links = Div(tags=[address], stylesheets=[(ASSETS / "navigation.css").read_text("utf-8")])
    page = pmui.Page(
        title="infotiles",
        meta_title=f"{view.question} · infotiles",
        logo=ASSETS / "logo.svg",
        favicon=ASSETS / "logo.svg",
        site_url="",
        header=[pn.pane.Bokeh(links)],
        sidebar=[view.sidebar],
        main=[view.main],
        sidebar_width=250,
        sidebar_resizable=False,
        busy_indicator=None,
        dark_theme=query.get("theme") == "dark",
        theme_config=THEME,
        sx=PAGE_STYLE,
    )
    # Unlink it from the server's own flag, or each event of each visitor would update every open page.
    with edit_readonly(page):
        page.busy = False

    def write_address(*_: Any) -> None:
        theme = {"theme": "dark"} if page.dark_theme else {}
        address.tags = ["?" + urlencode({"view": name, **view.settings.as_query(), **theme}, safe=",")]
        links.text = "<nav>{}</nav>".format("".join(_link(other, theme, other == name) for other in VIEWS))

    write_address()
    view.settings.param.watch(write_address, view.settings.names())
    page.param.watch(write_address, "dark_theme")
    pn.state.onload(_send_without_delay)
    return page


def _send_without_delay() -> None:
    """Bokeh sends each array as a frame of its own, and Nagle's algorithm would hold the last for 40 ms."""
    for connection in pn.state.curdoc.session_context.session._subscribed_connections:
        connection._socket.set_nodelay(True)


def _link(name: str, theme: dict[str, str], is_current: bool) -> str:
    address = escape("?" + urlencode({"view": name, **theme}))
    return f'<a href="{address}" aria-current="{"page" if is_current else "false"}">{name.capitalize()}</a>'
