"""What the table view's tabs share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple

from ...figures.panels import Readout
from ...runtime.progress import Progress, reporting
from ...runtime.steps import Recipe, Step
from ...shell.view import Scene, View
from .source import Picker, Source
from .state import TableState

Owner = View[TableState, Any]


class Answer(NamedTuple, Generic[Scene]):
    scene: Scene
    notes: Sequence[str]


class Question(Generic[Scene]):
    """Its methods are as a view's. Built with no `view`, it answers no clicks, and can be saved."""

    uses: ClassVar[frozenset[str]]
    """The settings whose controls it shows, besides those of the data."""
    panels: ClassVar[Mapping[str, str]]
    layout: Any
    readout: Readout | None = None
    """If it is not part of `layout`, and can stand beside the choice of columns."""

    def __init__(self, view: Owner | None) -> None:
        raise NotImplementedError

    @staticmethod
    def pickers(source: Source) -> list[Picker]:
        raise NotImplementedError

    @staticmethod
    def compute(source: Source) -> Iterator[Answer[Scene] | Progress]:
        raise NotImplementedError

    def draw(self, scene: Scene, state: TableState) -> None:
        raise NotImplementedError

    @staticmethod
    def recipe(source: Source) -> Recipe:
        raise NotImplementedError


def progress_of(source: Source, step: Step[Any]) -> Iterator[Progress]:
    """Compute a step whose function takes `progress`. Its value is then among the results."""
    values = source.results.unfolding(step, reporting(step.function))
    return (value for value in values if isinstance(value, Progress))
