"""Where a program that runs many users' calls can step in. With no such host, these do nothing."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

Hook = TypeVar("Hook")

on_checkpoint: ContextVar[Callable[[], None] | None] = ContextVar("on_checkpoint", default=None)
on_claim: ContextVar[Callable[[float, str, str], None] | None] = ContextVar("on_claim", default=None)


def checkpoint() -> None:
    """Long work calls this often. A host may hold it up here, or end it by raising a BaseException."""
    if hook := on_checkpoint.get():
        hook()


def claim_memory(size: float, cause: str, remedy: str) -> None:
    """Say that the call in progress is about to hold `size` bytes. A host may raise an InputError.

    Sizes are estimates, fitted to measured peaks. This is also a checkpoint.
    """
    checkpoint()
    if hook := on_claim.get():
        hook(size, cause, remedy)


def holding(size: float, cause: str, remedy: str) -> AbstractContextManager[None]:
    """Claims within this block come on top of `size` bytes. Where those are the more, they take the blame."""
    outer = on_claim.get()

    def claim(more: float, *words: str) -> None:
        if outer:
            outer(size + more, *(words if more > size else (cause, remedy)))

    claim_memory(size, cause, remedy)
    return hooked(on_claim, claim)


@contextmanager
def hooked(variable: ContextVar[Hook], hook: Hook) -> Iterator[None]:
    token = variable.set(hook)
    try:
        yield
    finally:
        variable.reset(token)
