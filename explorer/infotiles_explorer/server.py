"""Serving the explorer."""

import contextlib
import errno
import gc
import socket
from collections.abc import Mapping, Sequence

import panel as pn
from tornado.netutil import bind_sockets

import infotiles as it

from .app import create_page

USUAL_PORT = 5006
EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    served: Mapping[str, it.Signals],
    address: str,
    port: int | None,
    origins: Sequence[str],
    open_browser: bool,
) -> None:
    """Serve until interrupted. `served` holds the operator's own signals, by name."""
    port = _free_port(address, port)
    host = "localhost" if address in EVERY_ADDRESS else address
    names = {host, "localhost", "127.0.0.1", *([socket.gethostname()] if address in EVERY_ADDRESS else [])}
    server = pn.serve(
        lambda: create_page(served),
        port=port,
        address=address,
        websocket_origin=[*(f"{name}:{port}" for name in names if ":" not in name), *origins],
        show=False,
        start=False,
        verbose=False,
    )
    # Panel collects garbage whenever a visitor leaves, and need not walk the libraries each time.
    gc.freeze()
    server.start()
    print(f"The explorer is at http://{host}:{port}/  (Ctrl+C stops it)", flush=True)
    if open_browser:
        server.io_loop.add_callback(server.show, "/")
    with contextlib.suppress(KeyboardInterrupt):
        server.io_loop.start()


def _free_port(address: str, wanted: int | None) -> int:
    try:
        listeners = bind_sockets(USUAL_PORT if wanted is None else wanted, address)
    except OSError as error:
        if wanted is None and error.errno == errno.EADDRINUSE:
            return _free_port(address, 0)
        raise it.InputError(f"cannot listen on {address}:{wanted or USUAL_PORT}: {error.strerror}") from error
    port = listeners[0].getsockname()[1]
    for listener in listeners:
        listener.close()
    return port
