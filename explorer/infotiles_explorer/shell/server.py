"""Serving the explorer."""

import contextlib
import errno
import gc
import os
import socket
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import panel as pn
import psutil
from tornado.ioloop import PeriodicCallback
from tornado.netutil import bind_sockets
from tornado.process import task_id

import infotiles as it

from ..course.serving import KeptCourse
from .app import create_page
from .economy import economise
from .handover import Processes
from .login import Login
from .routes import Site, add_routes, session_options

USUAL_PORT = 5006
EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    served: Mapping[str, it.Signals],
    lessons: Path | None,
    address: str,
    port: int | None,
    origins: Sequence[str],
    procs: int,
    password: str | None,
    open_browser: bool,
) -> None:
    """Serve until interrupted. `served` holds the operator's signals by name, and `lessons` their lessons."""
    if procs > 1 and sys.platform == "win32":
        raise it.InputError("--procs needs Linux or macOS")
    port = _free_port(address, port)
    host = "localhost" if address in EVERY_ADDRESS else address
    names = {host, "localhost", "127.0.0.1", *(_own_names() if address in EVERY_ADDRESS else [])}

    site = Site(KeptCourse(served, lessons), Processes(procs))
    login = {"auth_provider": Login(password, port)} if password else {}

    economise()
    # Panel collects garbage whenever a visitor leaves, and need not walk the libraries each time.
    gc.freeze()
    # The event loop takes Python's lock many times for one message, and would wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    launcher = os.getpid()
    with contextlib.suppress(KeyboardInterrupt):
        server = pn.serve(
            lambda: create_page(served),
            port=port,
            address=address,
            websocket_origin=[*(f"{name}:{port}" for name in names if ":" not in name), *origins],
            num_procs=procs,
            num_procs_mode="shared",  # Panel 1.12 would put a dispatcher of its own before `Processes`.
            check_unused_sessions_milliseconds=5000,
            show=False,
            start=False,
            verbose=False,
            **session_options(),
            **login,
        )
        add_routes(server, site)
        server.start()
        if not task_id():
            print(f"The explorer is at http://{host}:{port}/  (Ctrl+C stops it)", flush=True)
            if open_browser:
                server.io_loop.add_callback(server.show, "/")
        if procs > 1:
            PeriodicCallback(partial(_end_without, launcher), 1000).start()
        server.io_loop.start()


def _end_without(launcher: int) -> None:
    """Tornado's processes would outlive a launcher that is killed."""
    if os.getppid() != launcher:
        os._exit(0)


def _own_names() -> list[str]:
    """What visitors on the network may type for this machine."""
    cards = psutil.net_if_addrs().values()
    addresses = [each.address for card in cards for each in card if each.family == socket.AF_INET]
    return [socket.gethostname().lower(), *addresses]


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
