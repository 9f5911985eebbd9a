"""Every use of a private or undocumented name of Bokeh, Panel or panel-material-ui, each with its reason.

tests/explorer/test_upstream.py fails when one of them changes, and when such a name is used elsewhere.
"""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import Any

import panel as pn
import panel_material_ui as pmui
from bokeh.core.has_props import HasProps
from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.document import Document
from bokeh.model import Model
from bokeh.model import util as model_util
from panel.custom import ReactiveESM
from panel.io import server as panel_server
from panel.util import edit_readonly
from panel_material_ui.base import MaterialComponent

Message = dict[str, Any]
CONSTANT = str | int | float | None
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


def remember_defaults() -> None:
    """Bokeh copies and validates a property's default at each reading, which takes a third of a page's time.

    What depends only on the class is kept here. A default that could be changed in place is still copied.
    """
    get_default, is_unstable = PropertyDescriptor._get_default, PropertyDescriptor.has_unstable_default
    constants: dict[tuple[type, str], Any] = {}
    unstable: dict[tuple[type, str], bool] = {}

    def default(descriptor: Any, model: Any) -> Any:
        name, key = descriptor.name, (type(model), descriptor.name)
        if name in vars(model).get("__themed_values__", ()):
            return get_default(descriptor, model)
        if key in constants:
            return constants[key]
        if name in model._unstable_default_values:
            return model._unstable_default_values[name]
        value = get_default(descriptor, model)
        if name not in model._unstable_default_values and isinstance(value, CONSTANT):
            constants[key] = value
        return value

    def has_unstable_default(descriptor: Any, model: Any) -> bool:
        if (key := (type(model), descriptor.name)) not in unstable:
            unstable[key] = is_unstable(descriptor, model)
        return unstable[key]

    PropertyDescriptor._get_default, PropertyDescriptor.has_unstable_default = default, has_unstable_default
    overridden: Any = cache(HasProps._overridden_defaults.__func__)
    HasProps._overridden_defaults = classmethod(overridden)
    HasProps.themed_values = lambda model: vars(model).get("__themed_values__")


def skip_unset_properties() -> None:
    """To send a model, or to find those it refers to, Bokeh reads every property, though few are set.

    One that is unset and has a constant default is never sent, and cannot hold a model.
    """
    query, visit_value = (
        HasProps.query_properties_with_values,
        model_util.visit_value_and_its_immediate_references,
    )

    def held(model: Any) -> set[str]:
        return {*model._property_values, *model._unstable_default_values, *(model.themed_values() or ())}

    def query_held(model: Any, wanted: Callable[[Any], bool], **options: bool) -> Any:
        if options.get("include_defaults", True) or options.get("include_undefined"):
            return query(model, wanted, **options)
        names = held(model)
        return query(model, lambda each: each.name in names and wanted(each), **options)

    def visit_held(value: Any, visitor: Callable[[Any], None]) -> None:
        if not isinstance(value, HasProps):
            visit_value(value, visitor)
            return
        names = held(value)
        for name in value.properties_with_refs():
            child = getattr(value, name) if name in names else None
            if isinstance(child, Model):
                visitor(child)
            elif child if isinstance(child, list | dict) else not isinstance(child, CONSTANT):
                visit_value(child, visitor)

    HasProps.query_properties_with_values = query_held
    model_util.visit_immediate_value_references = visit_held


def remember_bundles() -> None:
    """For each page, every class of component would look for its script and styles on disk."""
    for kind in (ReactiveESM, MaterialComponent):
        for name in ("_bundle_path", "_bundle_css"):
            if found := vars(kind).get(name):
                setattr(kind, name, type(found)(cache(found.f)))
