"""Where a program that runs many users' calls can step in. With no such host, these do nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
    """Say that the call in progress is about to hold `size` bytes. A host may raise an InputError."""
    if hook := on_claim.get():
        hook(size, cause, remedy)


@contextmanager
def hooked(variable: ContextVar[Hook], hook: Hook) -> Iterator[None]:
    token = variable.set(hook)
    try:
        yield
    finally:
        variable.reset(token)
