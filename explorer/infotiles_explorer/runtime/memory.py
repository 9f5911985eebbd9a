"""The memory that uploads may take: the files, what is kept of them, and the work in progress."""

import ctypes
import gc
import math
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType, ModuleType

import numpy as np
import pandas as pd

import infotiles as it
from infotiles.frontend.runtime import hooked, on_claim

MB = 10**6
# For each process, unless the operator says otherwise. One page may take half.
MAX_MEGABYTES = 2000
# Smaller objects are not worth telling apart when two results hold the same one.
LARGE_BYTES = 2**14
# Around work of this size, freed memory is returned to the system.
MUCH_BYTES = 50 * MB

Sizes = dict[int, int]
"""The bytes of a value's large objects, by their ids. Its small ones count together, as one more."""


class Budget:
    def __init__(self, megabytes: int) -> None:
        self.megabytes = megabytes
        self.pages: weakref.WeakSet[PageMemory] = weakref.WeakSet()
        self.lock = threading.RLock()


BUDGET = Budget(MAX_MEGABYTES)


class PageMemory:
    """One page's account. It closes when the page is freed."""

    def __init__(self, budget: Budget = BUDGET) -> None:
        self._budget = budget
        self._files: Sizes = {}
        self._file_bytes = self._kept_bytes = 0
        self._claims: dict[object, float] = {}
        self._gave_back = 0.0

    @property
    def size(self) -> float:
        return self._file_bytes + self._kept_bytes + sum(self._claims.values())

    @property
    def has_files(self) -> bool:
        return bool(self._files)

    def hold(self, owner: object, content: bytes) -> None:
        """Count a file for as long as `owner` lives."""
        with self._budget.lock:
            self._budget.pages.add(self)
            self._files[id(content)] = len(content)
            self._file_bytes += len(content)
        weakref.finalize(owner, _drop_file, weakref.ref(self), id(content), len(content))

    def keep(self, values: Iterable[Sizes]) -> None:
        """These are all that the page now keeps of its uploads."""
        sizes = {key: size for value in values for key, size in value.items()}
        self._kept_bytes = sum(size for key, size in sizes.items() if key not in self._files)

    def claim(self, owner: object, size: float, cause: str, remedy: str, replaces: bool = False) -> None:
        """Raise `owner`'s claim to `size` bytes, or refuse. One that `replaces` all else stands alone."""
        budget = self._budget
        if size > MUCH_BYTES and time.monotonic() > self._gave_back + 0.05:
            self._gave_back = time.monotonic()
            _give_back()
        with budget.lock:
            if (more := size - self._claims.get(owner, 0)) < 0:
                return
            most = budget.megabytes * MB
            needs = f"{cause} would take at least {math.ceil(size / MB):,} MB of memory"
            held = 0 if replaces else self.size + more - size
            if size + held > most / 2:
                beside = f" beside the {held / MB:,.0f} MB in use" if held > MB and size <= most / 2 else ""
                raise it.InputError(
                    f"{needs}{beside}, and a page may take {budget.megabytes // 2:,} MB; {remedy}"
                )
            budget.pages.add(self)
            if sum(page.size for page in budget.pages) + more > most:
                raise it.InputError(
                    f"{needs}, and other pages' uploads fill the server's {budget.megabytes:,} MB; close "
                    f"pages that you no longer need and try again in a minute, or {remedy}"
                )
            self._claims[owner] = size

    def release(self, owner: object) -> None:
        with self._budget.lock:
            size = self._claims.pop(owner, 0)
        if size > MUCH_BYTES:
            _give_back()

    @contextmanager
    def claiming(self, free: Callable[[], None]) -> Iterator[Callable[[float, str, str], None]]:
        """A way to claim memory until the block ends. Before a refusal, `free` may make room."""

        def claim(size: float, cause: str, remedy: str) -> None:
            try:
                self.claim(owner, size, cause, remedy)
            except it.InputError:
                free()
                self.claim(owner, size, cause, remedy)

        owner = object()
        try:
            yield claim
        finally:
            self.release(owner)

    @contextmanager
    def counting(self, is_on: bool = True, free: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Count what the library claims within the block."""
        if not is_on:
            yield
            return
        with self.claiming(free) as claim, hooked(on_claim, claim):
            yield


def sizes_of(value: object) -> Sizes:
    sizes, small, seen, pending = {}, 0, set(), [value]
    while pending:
        item = pending.pop()
        if id(item) in seen or isinstance(item, type | ModuleType | FunctionType):
            continue
        seen.add(id(item))
        if (size := _own_size(item)) < LARGE_BYTES:
            small += size
        else:
            sizes[id(item)] = size
        if isinstance(item, np.ndarray):
            # Recordings lie in arrays of objects. Labels, of which there may be millions, repeat a few.
            is_of_parts = item.dtype == object and item.size and not isinstance(item.flat[0], str)
            pending += [item.base, *(item.flat if is_of_parts else ())]
        else:
            pending += gc.get_referents(item)
    return sizes | {-id(value): small}


def _own_size(item: object) -> int:
    if isinstance(item, pd.DataFrame | pd.Series | pd.Index):
        return 0  # It would count the columns that it shares with other tables.
    if isinstance(item, np.ndarray) and not isinstance(item.base, np.ndarray | bytes | memoryview):
        return item.nbytes  # Its owner may be one of pandas' or Arrow's that states no size.
    return sys.getsizeof(item)


def _drop_file(page: "weakref.ref[PageMemory]", key: int, size: int) -> None:
    if memory := page():
        with memory._budget.lock:
            memory._files.pop(key, None)
            memory._file_bytes -= size


def _give_back() -> None:
    """glibc keeps what each thread has freed, so one job's peak would add to the next's."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
