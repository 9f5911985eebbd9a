"""Computing off the event loop, so that every visitor's page stays live."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import cached_property, partial
from typing import Any, TypeVar

import panel as pn

import infotiles as it
from infotiles.frontend.runtime import collected_warnings, serial_algebra

from .tether import is_away
from .turns import Cancelled, Turn
from .upstream import event_loop_of

_FINISHED = object()
# Quicker work shows no progress, which would only flicker.
PATIENCE_SECONDS = 0.3
SECONDS_BETWEEN_DRAWINGS = 0.25

State = TypeVar("State")


class Worker:
    """Runs one job at a time for one visitor. A newer job cancels the older.

    A long job stands still while the page has no connection, and is cancelled when the page is discarded.
    """

    def __init__(
        self, on_busy: Callable[[bool], None], on_error: Callable[[str], None], beside: "Worker | None" = None
    ) -> None:
        """It takes turns with the worker `beside` it, so that their jobs can share results."""
        self._document = pn.state.curdoc
        self._on_busy, self._on_error = on_busy, on_error
        self._job: Iterator[Any] | None = None
        self._task: Future[None] | None = None
        self._turn: Turn | None = None
        self._alone: asyncio.Lock = beside._alone if beside else asyncio.Lock()
        pn.state.on_session_destroyed(lambda _: self.cancel())

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        return event_loop_of(self._document)

    def start(self, job: Iterator[Any], draw: Callable[[Any], None]) -> None:
        """Advance `job` in a thread, and draw each thing that it yields."""
        self.cancel()
        self._job, self._turn = job, Turn(self._is_connected, after=self._turn)
        self._task = asyncio.run_coroutine_threadsafe(self._run(job, self._turn, draw), self._loop)

    def cancel(self) -> None:
        self._job = None
        if self._task and self._turn:
            self._task.cancel()
            self._turn.cancel()

    def _is_connected(self) -> bool:
        session = getattr(self._document.session_context, "session", None)
        return bool(session and session.connection_count and not is_away(session.id))

    async def _run(self, job: Iterator[Any], turn: Turn, draw: Callable[[Any], None]) -> None:
        announcement = asyncio.create_task(self._announce(job))
        try:
            while (result := await self._step(job, turn)) is not _FINISHED:
                await self._on_page(job, partial(draw, result))
        except Cancelled:
            return
        except it.InputError as error:
            await self._on_page(job, partial(self._on_error, str(error)))
        except Exception as error:
            logging.getLogger(__name__).exception("a view failed")
            problem = f"This failed unexpectedly ({type(error).__name__})"
            await self._on_page(job, partial(self._on_error, problem))
        finally:
            announcement.cancel()
        await self._on_page(job, partial(self._on_busy, False))

    async def _step(self, job: Iterator[Any], turn: Turn) -> Any:
        """A cancelled step has the page's results to itself until it reaches a checkpoint."""
        await self._alone.acquire()
        step = turn.submit(partial(_advance, job))
        step.add_done_callback(lambda _: self._loop.call_soon_threadsafe(self._alone.release))
        return await asyncio.wrap_future(step)

    async def _announce(self, job: Iterator[Any]) -> None:
        await asyncio.sleep(PATIENCE_SECONDS)
        await self._on_page(job, partial(self._on_busy, True))

    async def _on_page(self, job: Iterator[Any], change: Callable[[], None]) -> None:
        """Make a change under the document's lock, and send it as one message."""
        done: Future[None] = Future()

        def apply() -> None:
            # A cancellation reaches the task only at the loop's next turn.
            if job is not self._job or not done.set_running_or_notify_cancel():
                return
            try:
                with pn.io.hold(self._document):
                    change()
            except Exception as error:
                done.set_exception(error)
            else:
                done.set_result(None)

        self._document.add_next_tick_callback(apply)
        await asyncio.wrap_future(done)


async def last_of(job: Iterator[State], is_wanted: Callable[[], bool]) -> State | None:
    """For a request that has no page. It gives None once the result is no longer wanted."""
    last, turn = None, Turn()
    while is_wanted():
        if (result := await asyncio.wrap_future(turn.submit(partial(_advance, job)))) is _FINISHED:
            return last
        last = result
    return None


def paced(states: Iterator[State]) -> Iterator[State]:
    """As many of a job's states as a page can paint, and always the last."""
    drawn, waiting = time.monotonic(), []
    for state in states:
        waiting = [state]
        if time.monotonic() - drawn > SECONDS_BETWEEN_DRAWINGS:
            yield waiting.pop()
            drawn = time.monotonic()
    yield from waiting


def _advance(job: Iterator[Any]) -> Any:
    # Results carry their warnings as notes, which the page shows; the operator's terminal need not.
    with collected_warnings(), serial_algebra:
        return next(job, _FINISHED)
