"""The line in which visitors wait for a process to build their pages."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

GLANCE_SECONDS = 0.01
# After a page is built, other work may go first for this many times as long.
RESPITE = 2


class Line:
    """One page is built at a time, in order of arrival.

    The next waits until the process falls idle, so that the last gets its picture and open pages their
    answers. Long jobs never let it fall idle, so that wait is bounded.
    """

    def __init__(self) -> None:
        self._lock, self._length, self._respite_ends = asyncio.Lock(), 0, 0.0

    def __len__(self) -> int:
        return self._length

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        self._length += 1
        try:
            async with self._lock:
                await self._until_idle()
                start = time.monotonic()
                yield
                end = time.monotonic()
                self._respite_ends = end + RESPITE * (end - start)
        finally:
            self._length -= 1

    async def _until_idle(self) -> None:
        while time.monotonic() < self._respite_ends:
            used = time.process_time()
            await asyncio.sleep(GLANCE_SECONDS)
            if time.process_time() - used < GLANCE_SECONDS / 5:
                return
