"""Putting a page's WebSockets on its tether."""

from pathlib import Path
from typing import Any

import panel as pn
from tornado.web import StaticFileHandler

from ..runtime.tether import Frame, Tether
from ..runtime.upstream import WSHandler

# The number of frames that a returning browser has seen, or "new". Without it, a socket is Bokeh's plain one.
SEEN = "infotiles-seen"
# The codes with which a browser closes the socket of a page that it leaves.
LEAVING = (1000, 1001)
SCRIPT = Path(__file__).with_name("tether.js")


def script_route() -> tuple[str, Any, dict[str, Any]]:
    """Every page of a view loads the browser's end from here."""
    pn.config.js_files["tether"] = f"./{SCRIPT.name}?v={StaticFileHandler.get_content_version(str(SCRIPT))}"
    return r"/(tether\.js)", StaticFileHandler, {"path": SCRIPT.parent}


class TetheredSocket(WSHandler):
    """Bokeh knows only a page's first socket. Later ones carry its frames."""

    tether: Tether | None = None
    ws_connection: Any
    _wire: Any = None

    @property
    def is_returning(self) -> bool:
        return self.get_query_argument(SEEN, "new") != "new"

    def open_page(self, page: str) -> None:
        super().open()
        if self.ws_connection and self.get_query_argument(SEEN, None):
            self._wire = self.ws_connection
            self.ws_connection = self.tether = Tether(page, super().on_message, self._end)
            self.tether.attach(self._wire, 0)

    def resume(self, earlier: "TetheredSocket | None") -> bool:
        tether, seen = earlier and earlier.tether, self.get_query_argument(SEEN)
        if not (
            tether and seen.isdecimal() and len(seen) < 20 and tether.attach(self.ws_connection, int(seen))
        ):
            return False
        self.tether, self._wire = tether, self.ws_connection
        return True

    async def on_message(self, message: Frame) -> None:
        await (self.tether.receive(self._wire, message) if self.tether else super().on_message(message))

    def on_pong(self, data: bytes) -> None:
        if self.tether:
            self.tether.hear(self._wire)

    def on_connection_close(self) -> None:
        if self.tether:
            self.tether.lose(self._wire, is_for_good=self.close_code in LEAVING)
        if isinstance(self.ws_connection, Tether):
            self._wire.on_connection_close()
        else:
            super().on_connection_close()

    def _end(self) -> None:
        self.ws_connection = None
        super().on_connection_close()
