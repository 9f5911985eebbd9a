"""What the bank view's tabs share."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Generic

from ...runtime.steps import Recipe
from ...shell.view import Scene, View
from .state import BankState
from .steps import BankSteps

CHOOSING = frozenset({"criterion", "loudness", "shuffle", "wavelet", "depth", "window"})
TESTING = CHOOSING | {"bands", "classifier", "folds"}

Owner = View[BankState, Any]


class Tab(Generic[Scene]):
    """Its methods are as a view's. Built with no `view`, it answers no clicks, and can be saved."""

    uses: ClassVar[frozenset[str]]
    """The settings whose controls it shows, besides those of the data."""
    panels: ClassVar[Mapping[str, str]]
    layout: Any

    def __init__(self, view: Owner | None) -> None:
        raise NotImplementedError

    @staticmethod
    def compute(steps: BankSteps) -> Iterator[Scene]:
        raise NotImplementedError

    def draw(self, scene: Scene, state: BankState) -> None:
        raise NotImplementedError

    @staticmethod
    def recipe(steps: BankSteps) -> Recipe:
        raise NotImplementedError
