"""Parallel work. Kernels are serial and release the GIL: numba's own parallel layer aborts the process
when several threads enter it, as a server's do."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from functools import cached_property, partial
from itertools import islice
from typing import TypeVar

import numba
from threadpoolctl import ThreadpoolController

from .checks import whole_number
from .hosting import checkpoint, hooked, on_checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

_is_task: ContextVar[bool] = ContextVar("is_task", default=False)


def thread_count(workers: int | None) -> int:
    """By default one for each usable core, but a task starts no threads of its own."""
    if workers is not None:
        return whole_number("workers", workers, 1, 4096)
    return 1 if _is_task.get() else numba.config.NUMBA_NUM_THREADS


def thread_map(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int | None = None
) -> list[Result]:
    """Results in the order of `items`."""
    workers = thread_count(workers)
    if workers == 1 or len(items) < 2:
        return [_checked(function, item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(partial(_as_task, function, host=on_checkpoint.get()), items))


class _SerialAlgebra:
    """While any thread is inside, BLAS uses one thread. Its own threads spin against ours on small
    matrices, and may sum in another order."""

    def __init__(self) -> None:
        self._lock, self._inside = threading.Lock(), 0

    @cached_property
    def _libraries(self) -> ThreadpoolController:
        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            if self._inside == 1:
                self._limit = self._libraries.limit(limits=1, user_api="blas")

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if self._inside == 0:
                self._limit.restore_original_limits()


serial_algebra = _SerialAlgebra()


def completed(
    function: Callable[[Item], Result], items: Iterable[Item], executor: Executor, ahead: int
) -> Iterator[tuple[int, Result]]:
    """Each item's number and result, as they finish. At most `ahead` items are made or waiting at a time."""
    numbered = enumerate(items)
    host = on_checkpoint.get() if isinstance(executor, ThreadPoolExecutor) else None
    running: dict[Future[Result], int] = {}
    try:
        while True:
            for number, item in islice(numbered, ahead - len(running)):
                running[executor.submit(_as_task, function, item, host)] = number
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        for future in running:
            future.cancel()


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def _checked(function: Callable[[Item], Result], item: Item) -> Result:
    checkpoint()
    return function(item)


def _as_task(function: Callable[[Item], Result], item: Item, host: Callable[[], None] | None) -> Result:
    with hooked(_is_task, True), hooked(on_checkpoint, host), serial_algebra:
        return _checked(function, item)
