"""The values of one page's steps, each kept until the step changes."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

from infotiles.frontend.runtime import checkpoint, hooked, on_claim

from .memory import MB, PageMemory, Sizes, sizes_of
from .sharing import SHARED
from .steps import Step
from .turns import Cancelled

Value = TypeVar("Value")

# Smaller values are not worth computing again.
SPARE_BYTES = 5 * MB
_END: Any = object()


class _Kept(NamedTuple):
    value: Any
    sizes: Sizes
    """Empty unless it counts against the page's memory."""


class Results:
    """It serves one thread at a time."""

    def __init__(self) -> None:
        self.memory = PageMemory()
        self._slots: dict[str, dict[Hashable, _Kept]] = {}

    def of(self, step: Step[Value]) -> Value:
        def computed() -> Value:
            work = self._prepared(step.function, step)
            checkpoint()
            with self.memory.counting(step.is_private, partial(self._free_for, step)):
                return work()

        if not step.slot:
            return computed()
        make = partial(SHARED.get, step.key, computed) if _may_share(step) else computed
        return self._kept(step.slot, step.key, make, step.most, step.is_private)

    def unfolding(self, step: Step[Any], twin: Callable[..., Iterator[Value]]) -> Iterator[Value]:
        """Ever more complete values. `twin` takes the step's arguments, and ends with the step's value."""
        if self.has(step):
            yield self.of(step)
            return
        start = self._prepared(twin, step)
        if step.is_private:
            self._make_room(step.slot, step.most)
        values = (
            _shared(step, start)
            if _may_share(step)
            else self._own(step, start)
            if step.is_private
            else start()
        )
        for value in values:
            yield value
        if step.slot:
            self._kept(step.slot, step.key, lambda: value, step.most, step.is_private)

    def has(self, step: Step[Any]) -> bool:
        return step.key in self._slots.get(step.slot, ())

    def keep(self, slot: str, key: Hashable, make: Callable[[], Value], most: int = 1) -> Value:
        """For what is no step, such as a picture that is slow to prepare."""
        with self.memory.counting(counts := self.memory.has_files):
            return self._kept(slot, key, make, most, counts)

    def forget_uploads(self) -> None:
        """Drop all that may have come from one, to make room for the next."""
        self._forget(lambda _, sizes: bool(sizes))

    def _free_for(self, step: Step[Any]) -> None:
        """Drop the large values that `step` does not rest on. They are computed again if they are wanted."""
        needed = _keys_below(step)
        self._forget(lambda key, sizes: key not in needed and sum(sizes.values()) > SPARE_BYTES)

    def _forget(self, is_spare: Callable[[Hashable, Sizes], bool]) -> None:
        # A call that reports its progress may come here from a thread of its own, so these are copies.
        for kept in list(self._slots.values()):
            for key, each in list(kept.items()):
                if is_spare(key, each.sizes):
                    kept.pop(key, None)
        self._count()

    def _kept(self, slot: str, key: Hashable, make: Callable[[], Value], most: int, counts: bool) -> Value:
        kept = self._slots.setdefault(slot, {})
        if (found := kept.get(key)) is None:
            self._make_room(slot, most)
            value = make()
            found = kept[key] = _Kept(value, sizes_of(value) if counts else {})
            if counts:
                self._count()
        return found.value

    def _make_room(self, slot: str, most: int) -> None:
        """The oldest goes first, so that two large values are never held at once."""
        kept = self._slots.get(slot, {})
        if len(kept) >= most and kept.pop(next(iter(kept))).sizes:
            self._count()

    def _count(self) -> None:
        self.memory.keep(each.sizes for kept in list(self._slots.values()) for each in list(kept.values()))

    def _own(self, step: Step[Any], start: Callable[[], Iterator[Value]]) -> Iterator[Value]:
        """Its claim on memory lasts from one value to the next."""
        values = start()
        with self.memory.claiming(partial(self._free_for, step)) as claim:
            while True:
                with hooked(on_claim, claim):
                    value = next(values, _END)
                if value is _END:
                    return
                yield value

    def _prepared(self, function: Callable[..., Value], step: Step[Any]) -> Callable[[], Value]:
        return partial(
            function, *map(self.of, step.args), **{name: self.of(arg) for name, arg in step.kwargs.items()}
        )


def _shared(step: Step[Any], start: Callable[[], Iterator[Value]]) -> Iterator[Value]:
    while True:
        try:
            yield from SHARED.unfolding(step.key, start())
            return
        except Cancelled:
            checkpoint()  # If this passes, it was another visitor's job that ended.


def _keys_below(step: Step[Any]) -> set[str]:
    return {step.key}.union(*map(_keys_below, (*step.args, *step.kwargs.values())))


def _may_share(step: Step[Any]) -> bool:
    return step.is_shared and not step.is_private
