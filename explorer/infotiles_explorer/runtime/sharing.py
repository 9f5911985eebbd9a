"""Results for built-in data, computed once for all visitors. Nothing made from an upload may come here."""

import gc
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from infotiles.frontend.runtime import checkpoint

from .turns import Baton, Cancelled

MAX_BYTES = 256 * 10**6
# Even a small result counts as this much, so that their number is bounded too.
LEAST_BYTES = 10**5

Result = TypeVar("Result")
_NOTHING = object()


@dataclass
class _Entry:
    """A series of ever more complete results, of which only the latest is kept."""

    rest: Iterator[Any]
    baton: Baton = field(default_factory=Baton)
    latest: Any = _NOTHING
    steps: int = 0
    error: BaseException | None = None
    weight: int = LEAST_BYTES


class SharedResults:
    """The least recently used go first. Visitors who ask at the same time wait for one computation."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Result]) -> Result:
        while True:
            try:
                # Running to the end lets go of `make`, and of the page that it may refer to.
                *_, result = self.unfolding(key, (make() for _ in range(1)))
            except Cancelled:
                checkpoint()  # If this passes, it was another visitor's job that ended.
            else:
                return result

    def unfolding(self, key: Hashable, steps: Iterator[Result]) -> Iterator[Result]:
        """From wherever other visitors have brought these `steps`, to their end.

        Unfinished steps stay in the cache, so they must not refer to a page. If the visitor who advances them
        is cancelled, all who wait get `Cancelled`, and may ask again.
        """
        with self._lock:
            entry = self._entries.setdefault(key, _Entry(steps))
            self._entries.move_to_end(key)
        seen = 0
        while True:
            with entry.baton.held():
                if entry.steps == seen and entry.error is None:
                    self._advance(key, entry)
                if entry.error is not None:
                    raise entry.error
                if entry.steps == seen:
                    return
                seen, latest = entry.steps, entry.latest
            yield latest

    @property
    def weight(self) -> int:
        return sum(entry.weight for entry in self._entries.values())

    def _advance(self, key: Hashable, entry: _Entry) -> None:
        try:
            result = next(entry.rest, _NOTHING)
        except (Exception, Cancelled) as error:
            entry.error = error
            with self._lock:
                self._entries.pop(key, None)
            return
        if result is not _NOTHING:
            entry.latest, entry.steps = result, entry.steps + 1
            entry.weight = max(LEAST_BYTES, weight_of(result))
            with self._lock:
                if entry.weight > self._most_bytes:
                    self._entries.pop(key, None)
                excess = self.weight - self._most_bytes
                while excess > 0:
                    excess -= self._entries.popitem(last=False)[1].weight


def weight_of(value: object) -> int:
    """The bytes that `value` keeps alive."""
    seen, pending, total = set(), [value], 0
    while pending:
        item = pending.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType | FunctionType):
            seen.add(id(item))
            total += sys.getsizeof(item)
            pending += [item.base] if isinstance(item, np.ndarray) else gc.get_referents(item)
    return total


SHARED = SharedResults(MAX_BYTES)
