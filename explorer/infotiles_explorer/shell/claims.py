"""Who may connect to a page: the first to bring its token, and after that only the same browser."""

import time
from collections.abc import Container
from dataclasses import dataclass, field

# A slow network may need this long for the page's scripts.
SECONDS_TO_CONNECT = 600


@dataclass
class _Claim:
    issued: float = field(default_factory=time.monotonic)
    marks: frozenset[str] | None = None
    """Those of the browser that connected first."""

    def is_awaited(self) -> bool:
        return self.marks is None and time.monotonic() - self.issued < SECONDS_TO_CONNECT


class Claims:
    """The pages that one process has handed out, by id."""

    def __init__(self) -> None:
        self._claims: dict[str, _Claim] = {}

    def issue(self, page: str, living: Container[str]) -> None:
        kept = {
            other: claim for other, claim in self._claims.items() if other in living or claim.is_awaited()
        }
        self._claims = kept | {page: _Claim()}

    def admits(self, page: str, marks: frozenset[str], connections: int | None) -> bool:
        """`marks` are the browser's cookies. `connections` are the page's, or None if it has ended."""
        if (claim := self._claims.get(page)) is None:
            return False
        if claim.is_awaited():
            claim.marks = marks
            return True
        if claim.marks is None or connections is None:
            return False
        # A browser that keeps no cookies cannot be told from another, so it may only take a vacant place.
        return bool(claim.marks & marks) if claim.marks else connections == 0
