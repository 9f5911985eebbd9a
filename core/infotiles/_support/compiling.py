"""The decorator of every kernel. Its machine code is kept on disk where that works, and else made anew."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache

_has_advised = False


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit` with these further options, as `@kernel` or `@kernel(fastmath=True)`."""
    if function is None:
        return partial(kernel, **options)
    compiled = numba.njit(nogil=True, **options)(function)
    # `cache=True` sets this attribute to a cache whose every failure ends the program.
    try:
        compiled._cache = _ForgivingCache(function)
    except (RuntimeError, OSError):
        compiled._cache = _NoCache()
    return compiled


def cache_folder() -> str | None:
    """Where this package's own kernels would be kept, or None if no folder can be written."""
    return kernel(cache_folder)._cache.cache_path


class _ForgivingCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # A damaged pickle can raise anything.
            self._forget()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception as error:
            # The index is written first, and may now name a file that holds an older version's code.
            self._forget()
            _advise(getattr(error, "strerror", None) or type(error).__name__)

    def _forget(self) -> None:
        with suppress(OSError):
            self.flush()


class _NoCache(NullCache):
    def save_overload(self, sig: Any, cres: Any) -> None:
        _advise("no folder can be written")


def _advise(reason: str) -> None:
    """It is logged, because a warning that is turned into an error would lose the result."""
    global _has_advised
    if not _has_advised:
        _has_advised = True
        logging.getLogger("infotiles").warning(
            "infotiles: compiled code cannot be kept (%s), so each start is slow. "
            "Set NUMBA_CACHE_DIR to a writable folder with free space.",
            reason,
        )
