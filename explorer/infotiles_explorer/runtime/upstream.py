"""Every use of a private or undocumented name of Bokeh, Panel or panel-material-ui, each with its reason.

tests/explorer/test_upstream.py fails when one of them changes, and when such a name is used elsewhere.
"""

import asyncio
from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui
from bokeh.document import Document
from panel.io import server as panel_server
from panel.util import edit_readonly

Message = dict[str, Any]
# JavaScript for MathJax's converter in Bokeh's bundle. In public, it typesets only inside Bokeh's own models.
TEX_TO_SVG = 'Bokeh.require("models/text/mathjax/index").tex2svg'
# Panel's handlers of a page's address and of its WebSocket. No option makes them ignore a visitor's page id.
DocHandler, WSHandler = panel_server.DocHandler, panel_server.WSHandler


def application_of(server: Any) -> Any:
    """Tornado's, whose `add_handlers` can replace Bokeh's routes. `extra_patterns` come after those."""
    return server._tornado


def screen_messages(widget: pmui.FileInput, admit: Callable[[Message], bool]) -> None:
    """Let the widget handle only those of the browser's messages that `admit` passes.

    The widget buffers chunks without any limit, and before 0.17 raises when the browser reports a refused
    file. Its public `on_msg` can watch a message but not stop it, and a subclass is missing from the
    browser's bundle.
    """
    handle = widget._handle_msg
    widget._handle_msg = lambda message: handle(message) if admit(message) else None


def drop_chunks(widget: pmui.FileInput) -> None:
    """Forget an unfinished upload. The public `clear` forgets only a finished one."""
    widget._buffer.clear()
    widget._file_buffer.clear()


def event_loop_of(document: Document) -> asyncio.AbstractEventLoop:
    """From Bokeh 3.10 a page's callbacks run in threads, where there is no running loop to ask for."""
    return document.session_context.server_context.application_context.io_loop.asyncio_loop


def unlink_busy(page: pmui.Page) -> None:
    """The page follows the whole server's busy flag, so each event of any visitor would update it.

    panel-material-ui 0.16 links it by a reference, and 0.17 by a watcher that each rendering renews.
    """
    with edit_readonly(page):
        page.busy = False
    watchers = getattr(page, "_busy_watchers", [])
    while watchers:
        pn.state.param.unwatch(watchers.pop())
    page._watch_busy = lambda: None
