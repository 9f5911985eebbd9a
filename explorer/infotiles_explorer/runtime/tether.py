"""A page's connection, which outlives the WebSockets that carry it. `shell/tether.js` is its other end.

Each end keeps what it has sent until the other has counted it, and sends the rest again over the next socket.
So Bokeh sees one unbroken connection, and the page cannot fall out of step. A count is a frame such as "~12".
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from tornado.ioloop import PeriodicCallback
from tornado.iostream import StreamClosedError
from tornado.websocket import WebSocketClosedError

COUNT = "~"
# Time is counted in beats, so that a stalled server does not take its own silence for the browser's.
BEAT_SECONDS = 1
BEATS_UNTIL_AWAY = 10
BEATS_KEPT = 300
BACKLOG_BYTES = 300 * 10**6

Frame = str | bytes
_away: set[str] = set()


def is_away(page: str) -> bool:
    """Whether the page of this id is kept for a browser that has lost its connection."""
    return page in _away


class Tether:
    """To Bokeh's handler it is Tornado's `ws_connection`. A `wire` is a true one."""

    def __init__(self, page: str, deliver: Callable[[Frame], Awaitable[None]], on_end: Callable[[], None]):
        self._page, self._deliver, self._on_end = page, deliver, on_end
        self._wire: Any = None
        self._backlog: deque[Frame] = deque()
        self._bytes = self._confirmed = self._received = self._silent = 0
        self._in_order = asyncio.Lock()
        self._clock = PeriodicCallback(self._beat, 1000 * BEAT_SECONDS)
        self._clock.start()

    def attach(self, wire: Any, seen: int) -> bool:
        """Go on over this wire, with a browser that has `seen` so many frames, if that can be so."""
        if self.is_closing() or not self._confirm(seen):
            return False
        if self._wire:
            self._wire.close()
        self._wire = wire
        self.hear(wire)
        for frame in (f"{COUNT}{self._received}", *self._backlog):
            self._send(frame)
        return True

    def hear(self, wire: Any) -> None:
        if wire is self._wire:
            self._silent = 0
            _away.discard(self._page)

    async def receive(self, wire: Any, frame: Frame) -> None:
        if wire is not self._wire:
            return
        self.hear(wire)
        if isinstance(frame, str) and frame.startswith(COUNT):
            with suppress(ValueError):
                self._confirm(int(frame[1:]))
        else:
            self._received += 1
            async with self._in_order:
                await self._deliver(frame)

    def lose(self, wire: Any, is_for_good: bool) -> None:
        if wire is self._wire:
            self._wire = None
            _away.add(self._page)
            if is_for_good:
                self.close()

    def write_message(self, message: Frame, binary: bool = False) -> asyncio.Future[None]:
        """It is done at once, because Bokeh locks the page until then, and a cut wire would never be."""
        if self._bytes > BACKLOG_BYTES:
            self.close()
            raise WebSocketClosedError
        frame = message.decode() if isinstance(message, bytes) and not binary else message
        self._backlog.append(frame)
        self._bytes += len(frame)
        self._send(frame)
        done: asyncio.Future[None] = asyncio.Future()
        done.set_result(None)
        return done

    def write_ping(self, data: bytes) -> None:
        if self._wire:
            with suppress(StreamClosedError):
                self._wire.write_ping(data)

    def is_closing(self) -> bool:
        return not self._clock.is_running()

    def close(self, code: int | None = None, reason: str | None = None) -> None:
        if self.is_closing():
            return
        self._clock.stop()
        self._backlog.clear()
        _away.discard(self._page)
        wire, self._wire = self._wire, None
        if wire:
            wire.close(code, reason)
        # Bokeh may be going through the page's connections.
        asyncio.get_running_loop().call_soon(self._on_end)

    def _beat(self) -> None:
        self._silent += 1
        if self._silent > BEATS_KEPT:
            self.close()
            return
        if self._silent > BEATS_UNTIL_AWAY:
            _away.add(self._page)
        self._send(f"{COUNT}{self._received}")
        if self._silent > 2:
            # A browser answers this even for a tab whose scripts it has frozen.
            self.write_ping(b"0")

    def _confirm(self, seen: int) -> bool:
        if not 0 <= seen - self._confirmed <= len(self._backlog):
            return False
        while self._confirmed < seen:
            self._bytes -= len(self._backlog.popleft())
            self._confirmed += 1
        return True

    def _send(self, frame: Frame) -> None:
        if self._wire and not self._wire.is_closing():
            with suppress(WebSocketClosedError):
                sending = self._wire.write_message(frame, binary=not isinstance(frame, str))
                sending.add_done_callback(lambda sent: sent.cancelled() or sent.exception())
