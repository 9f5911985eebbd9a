"""What the explorer relies on in others' private names, and that it relies on no more."""

import ast
import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import panel as pn
import panel_material_ui as pmui
import pytest
from panel.models.esm import DataEvent
from panel.util import edit_readonly
from tornado.httpclient import AsyncHTTPClient

import driving
import infotiles
from infotiles_explorer.runtime import upstream

ROOT = Path(__file__).parents[2]
SOURCES = {file: ast.parse(file.read_text("utf-8")) for file in ROOT.glob("[ce]*/infotiles*/**/*.py")}


def receiver(admit):
    widget = pmui.FileInput()
    upstream.screen_messages(widget, admit)

    def send(**message):
        widget._process_event(DataEvent(None, message))

    def chunk(name, number, total):
        send(status="upload_event", name=name, chunk=number, total_chunks=total, mime_type="", data=b"ab")

    return widget, send, chunk


def test_only_admitted_chunks_reach_the_widget():
    widget, send, chunk = receiver(lambda message: message.get("name") != "refused")
    chunk("refused", 1, 1)
    chunk("kept", 1, 1)
    send(status="finished")
    assert (widget.filename, widget.value) == ("kept", b"ab")


def test_the_widget_raises_on_a_message_unless_it_is_screened_out():
    receiver(lambda _: False)[1](status="other")
    with pytest.raises(ValueError, match="Unknown status"):
        receiver(lambda _: True)[1](status="other")


def test_dropped_chunks_are_gone():
    widget, send, chunk = receiver(lambda _: True)
    chunk("whole", 1, 1)
    chunk("half", 1, 2)
    upstream.drop_chunks(widget)
    chunk("half", 2, 2)
    send(status="finished")
    assert not widget.value


def test_an_unlinked_page_ignores_the_servers_busy_flag():
    linked, unlinked = pmui.Page(), pmui.Page()
    upstream.unlink_busy(unlinked)
    unlinked.get_root()
    with edit_readonly(pn.state), pn.state.param.update(busy=True):
        assert (linked.busy, unlinked.busy) == (True, False)


def test_a_documents_loop_is_the_servers():
    found = []

    def page():
        found.append(upstream.event_loop_of(pn.state.curdoc))
        return "Nothing"

    async def visit():
        port = driving.free_port()
        server = pn.serve(page, port=port, address="127.0.0.1", start=False, verbose=False)
        server.start()
        await AsyncHTTPClient().fetch(f"http://127.0.0.1:{port}/")
        server.stop()
        assert found == [asyncio.get_running_loop()]

    with ThreadPoolExecutor(1) as pool:  # Playwright keeps an event loop running in the main thread.
        pool.submit(asyncio.run, visit()).result()


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def imports_of(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{each.name}".split(".") for each in node.names)
        elif isinstance(node, ast.Import):
            yield from (each.name.split(".") for each in node.names)


def test_no_other_file_uses_a_private_name_of_another_package():
    own = {
        getattr(node, "attr", None) or node.name
        for tree in SOURCES.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        or (isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self")
    }
    documented = {"_asdict", "_replace", "_exit"}
    assert len(SOURCES) > 150
    for file, tree in SOURCES.items():
        used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)} - own - documented
        used |= {part for path in imports_of(tree) for part in path}
        # Numba's cache can be replaced in no other way, and tests/core/test_kernel_cache.py watches it.
        used -= {"_cache"} if file.match("_support/compiling.py") else set()
        assert file.name == "upstream.py" or not list(filter(is_private, used)), file


def test_the_explorer_imports_only_what_the_library_offers():
    offered = {"frontend", *infotiles.__all__}
    for file, tree in SOURCES.items():
        for path in imports_of(tree):
            if path[0] == "infotiles" and len(path) > 1:
                assert path[1] in offered, (file, path)
                assert path[1] != "datasets" or len(path) == 3, (file, path)
            assert "core" not in file.relative_to(ROOT).parts or path[0] not in (
                "bokeh",
                "panel",
                "holoviews",
            )
