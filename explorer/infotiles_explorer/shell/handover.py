"""Passing a request, with its connection, to another of the server's processes."""

import asyncio
import socket
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.iostream import IOStream
from tornado.process import task_id
from tornado.web import Application, RequestHandler

# Twice what Tornado reads of a request's head.
HEAD_BYTES = 2**17


class Processes:
    """It is made before the server forks, so that each process can write to the others."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._inboxes = [_inbox() for _ in range(count)] if count > 1 else []

    @property
    def own(self) -> int:
        return task_id() or 0

    def receive_for(self, application: Application) -> None:
        """Serve whatever the others pass to this process."""
        if not self._inboxes:
            return
        inbox, server = self._inboxes[self.own][0], HTTPServer(application)

        def receive(*_: Any) -> None:
            head, descriptors, *_rest = socket.recv_fds(inbox, HEAD_BYTES, 1)
            for descriptor in descriptors:
                connection = socket.socket(fileno=descriptor)
                try:
                    address = connection.getpeername()
                except OSError:  # The visitor has left.
                    connection.close()
                else:
                    server.handle_stream(_Replayed(connection, head), address)

        IOLoop.current().add_handler(inbox, receive, IOLoop.READ)

    async def hand_over(self, handler: RequestHandler, process: int) -> None:
        """The request must have no body. It is finished here, and begins anew there."""
        request, stream = handler.request, handler.detach()
        fields = (f"{name}: {value}" for name, value in request.headers.get_all())
        head = "\r\n".join([f"{request.method} {request.uri} {request.version}", *fields, "", ""])
        try:
            while not stream.closed():
                try:
                    socket.send_fds(
                        self._inboxes[process][1], [head.encode("latin-1")], [stream.socket.fileno()]
                    )
                    return
                except BlockingIOError:
                    await asyncio.sleep(0.05)
        finally:
            stream.close()


def was_handed_over(handler: RequestHandler) -> bool:
    return isinstance(getattr(handler.request.connection, "stream", None), _Replayed)


class _Replayed(IOStream):
    """A connection whose first bytes another process has read."""

    def __init__(self, connection: socket.socket, head: bytes) -> None:
        super().__init__(connection)
        self._unread = head

    def read_from_fd(self, buf: bytearray | memoryview) -> int | None:
        if not self._unread:
            return super().read_from_fd(buf)
        piece, self._unread = self._unread[: len(buf)], self._unread[len(buf) :]
        buf[: len(piece)] = piece
        return len(piece)


def _inbox() -> tuple[socket.socket, socket.socket]:
    ends = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
    for end in ends:
        end.setblocking(False)
        for buffer in (socket.SO_SNDBUF, socket.SO_RCVBUF):
            end.setsockopt(socket.SOL_SOCKET, buffer, 2 * HEAD_BYTES)
    return ends
