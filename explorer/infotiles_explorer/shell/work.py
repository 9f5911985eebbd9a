"""Computing a view again whenever its state changes."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import panel as pn

from ..figures.style import CURRENT, STALE
from ..runtime.compiling import OWN, awaited, part_of
from ..runtime.jobs import Worker
from ..runtime.progress import Progress
from .messages import DOWNLOAD, WORK, Messages
from .reader.findings import Finding
from .view import View

COMPUTING = "Computing…"
COMPILING = "Compiling numerical code on its first use… Now at routine {}."
STOPPED = "Stopped before the end, so the picture may not match the controls. Change one to go on."
GLANCE_MILLISECONDS = 700
UNSEEN = {"opacity": "0"}


class Work:
    """It starts once the visitor can see the page."""

    def __init__(self, view: View[Any, Any], messages: Messages, on_drawn: Callable[[], None]) -> None:
        self._view, self._messages, self._on_drawn = view, messages, on_drawn
        self.worker = Worker(self._show_busy, self._complain)
        self.body = pn.Column(view.body, sizing_mode="stretch_both", styles=CURRENT)
        """The view's own, which fades when the work fails."""
        self._document, self._activity = pn.state.curdoc, COMPUTING
        self._is_current = self._has_drawn = self._is_waiting = self._is_glancing = False
        messages.describe_work(COMPUTING)
        messages.progress.visible = True
        messages.on_stop(self._stop)
        view.store.watch(self._follow)
        pn.state.onload(self.refresh)

    def refresh(self) -> None:
        view, self._is_current, self._activity = self._view, False, COMPUTING
        self._messages.say("", WORK)
        self._messages.say("", DOWNLOAD)
        # To compile the same kernels here would only slow the process that is at it.
        waiting = awaited(part_of(type(view), view.state))
        self._is_waiting = bool(waiting)
        if waiting:
            self.worker.cancel()
            self._messages.progress.visible = True
            self._show_compiling(waiting)
        else:
            self._messages.describe_work(COMPUTING)
            reading = view.reader.compute(view.state) if view.reader else ()
            self.worker.start(chain(reading, view.compute(view.state)), self._draw)
        if self._messages.progress.visible:
            self._glance_soon()

    def _glance_soon(self) -> None:
        if not self._is_glancing:
            self._is_glancing = True
            self._document.add_timeout_callback(self._glance, GLANCE_MILLISECONDS)

    def _glance(self) -> None:
        """A job cannot report while it compiles."""
        self._is_glancing = False
        if self._is_waiting:
            self.refresh()
        elif self._messages.progress.visible:
            if OWN.depth:
                self._show_compiling(COMPILING.format(OWN.routines))
            else:
                self._messages.describe_work(self._activity)
            self._glance_soon()

    def _show_compiling(self, progress: str) -> None:
        self._messages.describe_work(progress)
        if not self._is_current:
            self.body.styles = STALE if self._has_drawn else UNSEEN

    def _follow(self, changed: set[str]) -> None:
        if not changed or not changed <= self._view.played(self._view.state):
            self.refresh()

    def _draw(self, scene: Any) -> None:
        if isinstance(scene, Finding) and self._view.reader:
            self._view.reader.draw(scene)
            return
        is_progress = isinstance(scene, Progress)
        self._activity = str(scene) if is_progress else COMPUTING
        if not OWN.depth:
            self._messages.describe_work(self._activity)
        if scene is not None and not is_progress:
            self._is_current, self._has_drawn, self.body.styles = True, True, CURRENT
            self._view.draw(scene)
            self._on_drawn()

    def _complain(self, problem: str) -> None:
        """What was drawn for an earlier state must not pass for this one's."""
        self._messages.complain(problem, WORK)
        if not self._is_current:
            self.body.styles = STALE
        if self._view.reader:
            self._view.reader.offer(problem)

    def _show_busy(self, busy: bool) -> None:
        self._messages.progress.visible = busy
        if busy:
            self._glance_soon()
        else:
            # A download may have been refused because the work was unfinished.
            self._messages.say("", DOWNLOAD)

    def _stop(self) -> None:
        self.worker.cancel()
        self._is_waiting = False
        self._show_busy(False)
        self._complain(STOPPED)
