"""A TCP proxy in front of a test's own server, whose connections can be cut."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.host = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.url = f"http://{self.host}/"
        self._port, self._ends, self._muted, self._fault = None, [], set(), None
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._ends.append(self._listener)
        self.cut()
        for end in self._ends:
            end.close()

    def lead_to(self, server):
        self._port, self._fault = urlsplit(server.url).port, None

    def cut(self):
        """Close every connection, and each new one."""
        self._fault = "cut"
        for end in self._ends:
            _shut(end)

    def mute(self):
        """Lose every byte and close nothing, as when a laptop leaves the network."""
        self._fault = "mute"
        self._muted.update(self._ends)

    def _accept(self):
        with suppress(OSError):
            while True:
                self._ends.append(near := self._listener.accept()[0])
                if self._fault == "cut":
                    _shut(near)
                elif not self._fault:
                    self._join(near)

    def _join(self, near):
        try:
            self._ends.append(far := socket.create_connection(("127.0.0.1", self._port)))
        except OSError:
            return _shut(near)
        for pair in [(near, far), (far, near)]:
            threading.Thread(target=self._copy, args=pair, daemon=True).start()

    def _copy(self, source, target):
        with suppress(OSError):
            while piece := source.recv(2**16):
                if source not in self._muted:
                    target.sendall(piece)
        if source not in self._muted:
            _shut(target)


def _shut(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
