"""Computing a view again whenever its state changes."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import panel as pn

from ..figures.style import CURRENT, STALE
from ..runtime.jobs import Worker
from ..runtime.progress import Progress
from .messages import Messages
from .reader.findings import Finding
from .view import View

COMPUTING = "Computing…"
FIRST_START = "Compiling the numerical kernels. A first start takes up to a minute; later ones are quick."
STOPPED = "Stopped before the end, so the picture may not match the controls. Change one to go on."

# The kinds of view whose kernels this process has compiled.
_warm: set[type] = set()


class Work:
    """It starts once the visitor can see the page."""

    def __init__(self, view: View[Any, Any], messages: Messages, on_drawn: Callable[[], None]) -> None:
        self._view, self._messages, self._on_drawn = view, messages, on_drawn
        self.worker = Worker(self._show_busy, self._complain)
        self.body = pn.Column(view.body, sizing_mode="stretch_both", styles=CURRENT)
        """The view's own, which fades when the work fails."""
        self._is_current = False
        self._show_busy(True)
        messages.on_stop(self._stop)
        view.store.watch(self._follow)
        pn.state.onload(self.refresh)

    def refresh(self) -> None:
        view, self._is_current = self._view, False
        reading = view.reader.compute(view.state) if view.reader else ()
        self.worker.start(chain(reading, view.compute(view.state)), self._draw)

    def _follow(self, changed: set[str]) -> None:
        if not changed or not changed <= self._view.played(self._view.state):
            self.refresh()

    def _draw(self, scene: Any) -> None:
        if isinstance(scene, Finding) and self._view.reader:
            self._view.reader.draw(scene)
            return
        _warm.add(type(self._view))
        is_progress = isinstance(scene, Progress)
        self._messages.describe_work(str(scene) if is_progress else COMPUTING)
        if scene is not None and not is_progress:
            self._is_current, self.body.styles = True, CURRENT
            self._view.draw(scene)
            self._on_drawn()

    def _complain(self, problem: str) -> None:
        """What was drawn for an earlier state must not pass for this one's."""
        self._messages.complain(problem)
        if not self._is_current:
            self.body.styles = STALE
        if self._view.reader:
            self._view.reader.offer(problem)

    def _show_busy(self, busy: bool) -> None:
        if busy:
            self._messages.describe_work(COMPUTING if type(self._view) in _warm else FIRST_START)
        self._messages.progress.visible = busy

    def _stop(self) -> None:
        self.worker.cancel()
        self._show_busy(False)
        self._messages.say(STOPPED)
