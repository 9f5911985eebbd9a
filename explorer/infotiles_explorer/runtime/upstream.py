"""Every use of a private or undocumented name of Bokeh, Panel or panel-material-ui, each with its reason.

tests/explorer/test_upstream.py fails when one of them changes, and when such a name is used elsewhere.
"""

import asyncio
from collections.abc import Callable
from copy import copy
from functools import cache, lru_cache
from typing import Any

import panel as pn
import panel_material_ui as pmui
from bokeh.core.has_props import HasProps
from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.core.property.singletons import Intrinsic, Undefined
from bokeh.core.property.wrappers import PropertyValueContainer, PropertyValueDict, PropertyValueList
from bokeh.document import Document
from bokeh.model import Model
from bokeh.model import util as model_util
from panel.custom import ReactiveESM
from panel.io import resources as panel_resources
from panel.io import server as panel_server
from panel.util import edit_readonly
from panel_material_ui.base import MaterialComponent
from param import parameterized

Message = dict[str, Any]
CONSTANT = str | int | float | None
CONTAINERS = (PropertyValueList, PropertyValueDict)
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

    A default that is a constant or an empty container is validated here once for each class.
    """
    get_default = PropertyDescriptor._get_default
    plain: dict[tuple[type, str], Any] = {}
    unstable: dict[type, dict[str, Any]] = {}

    def unstable_of(model: Any) -> dict[str, Any]:
        """The properties of whose defaults each model keeps its own copy."""
        if (kind := type(model)) not in unstable:
            descriptors = {name: kind.lookup(name) for name in kind.properties(_with_props=True)}
            unstable[kind] = {
                name: each for name, each in descriptors.items() if each.has_unstable_default(model)
            }
        return unstable[kind]

    def default(descriptor: Any, model: Any) -> Any:
        name, key, own = descriptor.name, (type(model), descriptor.name), model._unstable_default_values
        if name in vars(model).get("__themed_values__", ()):
            return get_default(descriptor, model)
        if name in own:
            return own[name]
        if key not in plain:
            value = get_default(descriptor, model)
            is_empty = type(value) in CONTAINERS and not value and name in own
            declared = model._overridden_defaults().get(name, descriptor.property._default)
            if (is_empty or isinstance(value, CONSTANT)) and not callable(declared):
                plain[key] = type(value) if is_empty else value
            return value
        if (value := plain[key]) in CONTAINERS:
            value = value()
            value._register_owner(model, descriptor)
        if name in unstable_of(model):
            own[name] = value
        return value

    def initialise(model: Any, **properties: Any) -> None:
        super(HasProps, model).__init__()
        vars(model).update(_property_values={}, _unstable_default_values={}, _unstable_themed_values={})
        for name, value in properties.items():
            if value is not Undefined and value is not Intrinsic:
                setattr(model, name, value)
        for name, descriptor in unstable_of(model).items():
            if name not in properties:
                descriptor._get(model)
        model._initialized = True

    overridden: Any = cache(HasProps._overridden_defaults.__func__)
    PropertyDescriptor._get_default, HasProps.__init__ = default, initialise
    HasProps._overridden_defaults = classmethod(overridden)
    HasProps.themed_values = lambda model: vars(model).get("__themed_values__")


def skip_unset_properties() -> None:
    """To send a model, or to find those it refers to, Bokeh reads every property, though few are set.

    One that is unset and has a constant default is never sent, and cannot hold a model.
    """
    query = HasProps.query_properties_with_values
    visit_value = model_util.visit_value_and_its_immediate_references

    def held(model: Any) -> dict[str, Any]:
        themed = {name: getattr(model, name) for name in model.themed_values() or ()}
        return {**model._unstable_default_values, **themed, **model._property_values}

    def query_held(model: Any, wanted: Callable[[Any], bool], **options: bool) -> Any:
        if options.get("include_defaults", True) or options.get("include_undefined"):
            return query(model, wanted, **options)
        values, defaults = held(model), model._unstable_default_values.keys() - (model.themed_values() or ())
        descriptors = (model.lookup(name) for name in model.properties(_with_props=True) if name in values)
        found = {each.name: each.get_value(model) for each in descriptors if wanted(each)}
        return {
            name: value
            for name, value in found.items()
            if not (name in defaults and isinstance(value, PropertyValueContainer))
        }

    def visit_held(value: Any, visitor: Callable[[Any], None]) -> None:
        if not isinstance(value, HasProps):
            visit_value(value, visitor)
            return
        referring = value.properties_with_refs()
        for name, child in held(value).items():
            if name not in referring or child is None or (type(child) in CONTAINERS and not child):
                continue
            if isinstance(child, Model):
                visitor(child)
            elif not isinstance(child, CONSTANT):
                visit_value(child, visitor)

    HasProps.query_properties_with_values = query_held
    model_util.visit_immediate_value_references = visit_held


def copy_parameters_directly() -> None:
    """Panel has param copy every parameter of every widget, and param reads each slot through Python."""
    read, write = object.__getattribute__, object.__setattr__

    def copied(parameter: Any, owner: Any = None) -> Any:
        twin = object.__new__(type(parameter))
        for slot in type(parameter)._all_slots_:
            value = read(parameter, slot)
            is_copied = isinstance(value, (list, dict, set)) and slot != "default"
            write(twin, slot, copy(value) if is_copied else value)
        write(twin, "owner", owner)
        write(twin, "watchers", {})
        return twin

    parameterized._instantiate_param_obj = copied


def remember_bundles() -> None:
    """For each page, every class of component would look for its script and styles on disk."""
    for kind in (ReactiveESM, MaterialComponent):
        for name in ("_bundle_path", "_bundle_css"):
            if found := vars(kind).get(name):
                setattr(kind, name, type(found)(cache(found.f)))
    if is_inside := getattr(panel_resources, "_is_subpath", None):
        panel_resources._is_subpath = lru_cache(1000)(is_inside)
