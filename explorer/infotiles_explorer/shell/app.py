"""The page around a view: its navigation, and the URL that holds its state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Annotated, Any
from urllib.parse import urlencode

import panel as pn
import panel_material_ui as pmui

import infotiles as it

from ..course.catalogue import Course
from ..course.hands_on import HANDS_ON
from ..course.serving import COURSE_PAGES, LessonAddress, course_page
from ..figures.style import BLUE
from ..locations import ASSETS
from ..runtime.settings import Switch
from ..runtime.state import Schema, Store
from ..runtime.upstream import unlink_busy
from ..views import VIEWS
from .controls import on_edit
from .header import Header
from .screen import Screen

PAGES = (*VIEWS, "lessons")
NAMING_KEYS = {"bokeh-session-id", "bokeh-token"}
THEME = {
    "light": {"palette": {"primary": {"main": BLUE}}},
    "dark": {"palette": {"primary": {"main": "#56b4e9"}}},
}
PAGE_STYLE = {
    "& .MuiAppBar-root": {"backgroundColor": "#14324a", "color": "#fff", "boxShadow": "none"},
    "& .MuiToolbar-root": {"minHeight": "44px"},
    # The page keeps an invisible, unnamed busy bar even when it is asked for none.
    "& .MuiAppBar-root .MuiLinearProgress-root": {"display": "none"},
    # What a small window cannot hold is scrolled to.
    "& main > .MuiBox-root, & main > .MuiBox-root > .MuiBox-root": {"overflow": "auto"},
    "@media (max-width: 599px)": {
        "& .MuiAppBar-root .MuiToolbar-root": {"paddingLeft": "14px", "paddingRight": "2px"},
        "& .MuiAppBar-root .MuiIconButton-edgeStart": {"marginRight": 0},
        "& .MuiAppBar-root .logo": {"height": "28px !important"},
        "& .MuiAppBar-root a:has(.title)": {"display": "none !important"},
    },
}
HEADLESS = {"& .MuiAppBar-root, & .MuiToolbar-root": {"display": "none"}}
# Bokeh's canvas and legends read these, and `style.type_size` reads the last.
LARGE = {
    **{f"--bk-{part}text-font-size": "17px" for part in ("", "axis-label-", "title-", "label-")},
    "--bk-major-label-text-font-size": "16px",
    "--bokeh-font-size": "18px",
    "--type-scale": "1.35",
}


@dataclass(frozen=True)
class ShellState:
    present: Annotated[bool, Switch()] = False


def schemas() -> dict[str, Schema[Any]]:
    """The keys of each page's address."""
    return {
        **{name: view.schema({}) for name, view in VIEWS.items()},
        **{name: Schema(figure.defaults) for name, figure in HANDS_ON.items()},
        "lessons": Schema(LessonAddress()),
    }


def asked_for(
    arguments: Mapping[str, Sequence[bytes]], served: Mapping[str, it.Signals]
) -> tuple[str, dict[str, str]]:
    """The name of the page that a request asks for, and the keys of its address."""
    query = {key: values[-1].decode(errors="replace") for key, values in arguments.items()}
    return query.get("view", "bank" if query or served else "home").lower(), query


def create_page(served: Mapping[str, it.Signals] | None = None) -> Any:
    """A new page for one visitor. Only `panel serve` asks here for one of the course."""
    name, query = asked_for(pn.state.session_args, served or {})
    if name in COURSE_PAGES:
        return _plain(course_page(name, query, Course(served), "panel"))
    if (session := pn.state.curdoc.session_context) and NAMING_KEYS & set(session.request.query_arguments):
        # Under `panel serve` all who open this link would share the page, so it only sends them on.
        keys = urlencode({key: value for key, value in query.items() if key not in NAMING_KEYS})
        return _plain(f'<meta http-equiv="refresh" content="0; url=?{escape(keys)}">')
    return _view_page(name, query, served or {})


def _plain(html: str) -> pn.Template:
    page = pn.Template("{{ html | safe }}")
    page.add_variable("html", html)
    return page


def _view_page(name: str, query: Mapping[str, str], served: Mapping[str, it.Signals]) -> pmui.Page:
    state, problems = (schema := Schema(ShellState())).read(query)
    if name not in VIEWS:
        problems.insert(0, f"view must be among {', '.join([*VIEWS, *COURSE_PAGES])}, not “{name[:40]}”.")
        name = "bank"
    shell, embed = Store(schema, state), query.get("embed")
    screen = Screen(VIEWS[name], served, query, problems, None if embed is None else embed.split(","))
    style = PAGE_STYLE | ({} if embed is None else HEADLESS)

    header = Header(on_present=lambda: shell.put(ShellState(not shell.state.present)))
    page = pmui.Page(
        title="infotiles",
        meta_title=f"{screen.question} · infotiles",
        logo=ASSETS / "logo.svg",
        favicon=ASSETS / "logo.svg",
        site_url="?view=home",
        header=[header.layout],
        sidebar=[screen.sidebar] if screen.sidebar else [],
        main=[screen.main],
        sidebar_width=250 if screen.sidebar else 0,
        sidebar_open=not state.present,
        sidebar_resizable=False,
        busy_indicator=None,
        dark_theme=query.get("theme") == "dark",
        theme_config=THEME,
    )
    unlink_busy(page)

    def write_address(*_: Any) -> None:
        theme = {"theme": "dark"} if page.dark_theme else {}
        header.show(PAGES, name, screen.store.query() | screen.alone.query(), theme | shell.query())

    def present(is_on: bool) -> None:
        page.sx = style | (LARGE if is_on else {})
        write_address()

    present(state.present)
    if screen.store.query().keys() - query.keys() and embed is None:
        header.write_on_arrival()
    shell.follow("present", present)
    screen.store.watch(write_address)
    screen.alone.watch(write_address)
    on_edit(page, "dark_theme", write_address)
    return page
