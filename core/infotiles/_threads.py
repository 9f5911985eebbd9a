"""Parallel work. Kernels are serial and release the GIL: numba's own parallel layer aborts the process
when several threads enter it, as a server's do."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numba

from ._checks import whole_number

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_map(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int | None = None
) -> list[Result]:
    """Results in the order of `items`. By default there is one thread for each usable core."""
    workers = numba.config.NUMBA_NUM_THREADS if workers is None else whole_number("workers", workers, 1)
    if workers == 1 or len(items) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, items))


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
