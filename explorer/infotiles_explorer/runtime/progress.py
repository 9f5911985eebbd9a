"""A library call that reports to a callback, as a job that yields its progress."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any, NamedTuple, TypeVar

from infotiles.frontend.runtime import checkpoint

from .turns import Cancelled, Turn, current_turn, stand_aside

SECONDS_BETWEEN_REPORTS = 0.5
# Several visitors may await one call, so it stands still only once none of them asks, and later ends.
UNASKED_SECONDS = 1
ABANDONED_SECONDS = 3

Value = TypeVar("Value")


class Progress(NamedTuple):
    """A view may yield this in place of a scene."""

    stage: str
    share: float

    def __str__(self) -> str:
        return f"{self.stage}… {self.share:.0%}"


def reporting(function: Callable[..., Value]) -> Callable[..., Iterator[Progress | Value]]:
    """A twin for `Results.unfolding`. `function` takes `progress`, and lets that raise."""

    def twin(*args: Any, **kwargs: Any) -> Iterator[Progress | Value]:
        latest, asked = Progress("Computing", 0), time.monotonic()

        def report(stage: str, share: float) -> None:
            nonlocal latest
            if time.monotonic() - asked > ABANDONED_SECONDS:
                raise Cancelled
            latest = Progress(stage, share)
            checkpoint()

        def start() -> Future[Value]:
            def is_awaited() -> bool:
                if (unasked := time.monotonic() - asked) > ABANDONED_SECONDS:
                    turn.cancel()
                return unasked < UNASKED_SECONDS

            turn = Turn(is_awaited, after=current_turn())
            return turn.submit(lambda: function(*args, **kwargs, progress=report))

        work = start()
        while True:
            stand_aside()
            if (asker := current_turn()) and not asker.is_wanted:
                time.sleep(SECONDS_BETWEEN_REPORTS)
                yield latest
                continue
            asked = time.monotonic()
            if not wait([work], SECONDS_BETWEEN_REPORTS).done:
                yield latest
            elif isinstance(work.exception(), Cancelled):
                work = start()
            else:
                yield work.result()
                return

    return twin
