"""Who may compute now. Every job has a thread, and waits at the library's checkpoints for its turn.

A job is quick until it has run for `QUICK_SECONDS`. Quick ones have seats of their own: answers to controls
take them first, and then new pages, each in order of arrival. Of the long ones, those that have run least go
first.
"""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import copy_context
from itertools import count
from typing import TypeVar

from infotiles.frontend.runtime import hooked, on_checkpoint

QUICK_SEATS = 3
LONG_SEATS = 2
QUICK_SECONDS = 0.3
# Long jobs that have run for about as long keep their order of arrival, so that some of them finish early.
ROUND_SECONDS = 2
# A cancelled step that ends within this time keeps its result, which the next request often needs.
GRACE_SECONDS = 0.5
TICK_SECONDS = 0.05

Value = TypeVar("Value")

_lock = threading.RLock()
_turns: set["Turn"] = set()
_arrivals = count()
_clock: threading.Thread | None = None


class Cancelled(BaseException):
    """It is no Exception, so that no reader takes it for a damaged file."""


class Turn:
    """One job's claim on the cores. While its visitor is not present, a long job stands still."""

    def __init__(self, is_present: Callable[[], bool] = lambda: True, after: "Turn | None" = None) -> None:
        """`after` is the page's last job. Only that tells a slider from a crowd of new long jobs."""
        rank = 2 if after is None else 0 if after.is_quick else 1
        self._is_present, self._order = is_present, (rank, next(_arrivals))
        self._seated = threading.Event()
        self._seconds, self._counted = 0.0, 0.0
        self._is_running = False
        self._ends = float("inf")
        self._needed_until = 0.0

    def __call__(self) -> None:
        """The checkpoint."""
        if self not in _turns:
            with _lock:
                _turns.add(self)
                _deal()
        while not (self._seated.is_set() or self.has_ended):
            self._is_running = False
            self._seated.wait(2 * TICK_SECONDS)
        if self.has_ended:
            raise Cancelled
        self._is_running = True

    @property
    def is_quick(self) -> bool:
        return self._seconds < QUICK_SECONDS

    @property
    def has_ended(self) -> bool:
        return time.monotonic() > self._ends

    @property
    def is_wanted(self) -> bool:
        return self._is_present() or time.monotonic() < self._needed_until

    def cancel(self) -> None:
        self._ends = min(self._ends, time.monotonic() + GRACE_SECONDS * (self._seconds > 0))

    def submit(self, work: Callable[[], Value]) -> Future[Value]:
        """Do `work` in a new thread, and only while it is this one's turn."""
        done: Future[Value] = Future()
        done.set_running_or_notify_cancel()

        def run() -> None:
            try:
                with hooked(on_checkpoint, self):
                    try:
                        self()
                        result = work()
                    finally:
                        self._stand_up()
            except BaseException as error:
                # Or the arrays of the failed work would wait for the garbage collector.
                traceback.clear_frames(error.__traceback__)
                done.set_exception(error)
            else:
                done.set_result(result)

        threading.Thread(target=copy_context().run, args=[run], name="infotiles", daemon=True).start()
        return done

    def _stand_up(self) -> None:
        with _lock:
            self._count(time.monotonic())
            _turns.discard(self)
            self._seated.clear()
            self._is_running = False
            _deal()

    def _count(self, now: float) -> None:
        self._seconds += (now - self._counted) * self._is_running
        self._counted = now


def current_turn() -> Turn | None:
    turn = on_checkpoint.get()
    return turn if isinstance(turn, Turn) else None


def stand_aside() -> None:
    """Before waiting for another thread. The next checkpoint asks for a seat again."""
    if turn := current_turn():
        turn._stand_up()


class Baton:
    """A lock around work that others may await. They take no seat meanwhile, and can be cancelled.

    The holder goes on for their sake, even if its own visitor has left.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holder: Turn | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        turn = current_turn()
        if not self._lock.acquire(blocking=False):
            stand_aside()
            while not self._lock.acquire(timeout=2 * TICK_SECONDS):
                if turn and turn.has_ended:
                    raise Cancelled
                if (holder := self._holder) and (turn is None or turn.is_wanted):
                    holder._needed_until = time.monotonic() + 10 * TICK_SECONDS
        self._holder = turn
        try:
            yield
        finally:
            self._holder = None
            self._lock.release()


def _deal() -> None:
    """Give out the seats anew. A job that loses its own runs on as far as its next checkpoint."""
    global _clock
    now = time.monotonic()
    for turn in _turns:
        turn._count(now)
    quick = sorted((turn for turn in _turns if turn.is_quick), key=lambda turn: turn._order)
    long = sorted(
        (turn for turn in _turns if not turn.is_quick and turn.is_wanted),
        key=lambda turn: (turn._seconds // ROUND_SECONDS, turn._order[1]),
    )
    # One long job always goes on, since a quick one may be waiting for a lock that it holds.
    seated = {*quick[:QUICK_SEATS], *long[: 1 if quick else LONG_SEATS]}
    for turn in _turns:
        if turn not in seated:
            turn._seated.clear()
        elif not turn._seated.is_set():
            turn._seated.set()
    if _turns and not (_clock and _clock.is_alive()):
        _clock = threading.Thread(target=_tick, name="infotiles-turns", daemon=True)
        _clock.start()


def _tick() -> None:
    global _clock
    while True:
        time.sleep(TICK_SECONDS)
        with _lock:
            if not _turns:
                _clock = None
                return
            _deal()
