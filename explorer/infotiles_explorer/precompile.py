"""The process that computes each part of each view, to fill numba's cache. See `runtime/compiling.py`."""

import logging
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from infotiles.frontend.runtime import hooked, on_checkpoint

from .runtime.compiling import PART_KEYS, Compilations, Report, is_fresh, part_of
from .runtime.settings import Choice
from .runtime.state import Store
from .shell.view import View
from .views import VIEWS

REPORT_SECONDS = 0.5


class _Postponed(Exception):
    pass


def parts_of_views() -> dict[str, Callable[[], None]]:
    """The work of each part. Those with which the views open come first."""
    states = [(kind, kind.schema({}).opened({})[0]) for kind in VIEWS.values()]
    for kind, opening in list(states):
        settings = kind.schema({}).settings
        key = next((key for key in PART_KEYS if key in settings), "")
        if isinstance(setting := settings.get(key), Choice):
            states += [(kind, replace(opening, **{key: value})) for value in setting.options.values()]
    return {part_of(kind, state): partial(_compute, kind, state) for kind, state in states}


def _compute(kind: type[View[Any, Any]], state: Any) -> None:
    for _ in kind(Store(kind.schema({}), state), lambda _: None).compute(state):
        pass


class Compiler(Compilations):
    """It drops a part, between two kernels, for one that a visitor awaits. What it has compiled is kept."""

    def __init__(self, folder: Path, parts: dict[str, Callable[[], None]]) -> None:
        super().__init__()
        self._folder, self._parts, self._current = folder, parts, ""
        self._done = [part for part in Report.read(folder).done if part in parts]
        self._is_postponed = False
        self._lock = threading.Lock()

    def run(self) -> None:
        while left := self._left():
            with self._lock:
                self._current, self._is_postponed = (self._awaited() or left)[0], False
            # A part that fails here, as for want of an upload, will say so on its page.
            with suppress(Exception), hooked(on_checkpoint, self._give_way):
                self._parts[self._current]()
            if not self._is_postponed:
                self._done.append(self._current)
            self.report()

    def report(self) -> None:
        """Write how far it is, and look at what visitors await."""
        with self._lock:
            Report(self._done, len(self._parts), self.routines).write(self._folder)
            if (awaited := self._awaited()) and self._current not in awaited:
                self._is_postponed = True

    def on_start(self, event: Any) -> None:
        super().on_start(event)
        if self.depth == 1 and self._is_postponed:
            self.routines -= 1
            raise _Postponed

    def _give_way(self) -> None:
        if self._is_postponed:
            raise _Postponed

    def _left(self) -> list[str]:
        return [part for part in self._parts if part not in self._done]

    def _awaited(self) -> list[str]:
        return [part for part in self._left() if is_fresh(self._folder / part)]


def main(folder: Path, server: psutil.Process) -> None:
    compiler, is_futile = Compiler(folder, parts_of_views()), threading.Event()

    def give_up(_: logging.LogRecord) -> bool:
        """The library logs only that it cannot keep what it has compiled."""
        is_futile.set()
        return False

    logging.getLogger("infotiles").addFilter(give_up)
    (work := threading.Thread(target=compiler.run, daemon=True)).start()
    with suppress(OSError, psutil.Error):
        while work.is_alive() and not is_futile.is_set() and server.status() != psutil.STATUS_ZOMBIE:
            compiler.report()
            work.join(REPORT_SECONDS)
    with suppress(OSError):
        os.utime(folder / "report", (0, 0))  # Nobody need wait any longer.
    os._exit(0)  # Python would wait for the library's threads.


if __name__ == "__main__":
    main(Path(sys.argv[1]), psutil.Process(int(sys.argv[2])))
