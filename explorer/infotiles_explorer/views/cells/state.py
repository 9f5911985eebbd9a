"""The cells view's state, and the estimates that it stands for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

import pandas as pd

import infotiles as it

from ...figures.cells.panels import CellsPicture
from ...runtime.settings import Choice, Count, Number, Switch, Text, Whole
from ...runtime.steps import Step, call
from ..distributions import MODES, DistributionState, method_arguments, method_choices
from ..tables import MISSING, TableReadingState

METHODS = method_choices("gessaman", "tsvq", "pruned", "darbellay-vajda", "product")


@dataclass(frozen=True)
class CellsState(DistributionState, TableReadingState):
    upload_choice: ClassVar[tuple[str, str]] = ("mode", "table")

    mode: Annotated[str, Choice("Estimate", {**MODES, "Your table": "table"})] = "information"
    n: Annotated[int, Count("Sample size n", 20, 100_000)] = 2000
    left: Annotated[str, Choice("Left panel", METHODS)] = "gessaman"
    right: Annotated[str, Choice("Right panel", METHODS)] = "tsvq"
    axes: Annotated[str, Choice("Axes", {"Raw values": "raw", "Ranks": "rank"})] = "raw"
    cuts: Annotated[int | None, Whole("", 0, 1_000_000)] = None
    lam: Annotated[float | None, Number("", 0, 10**9)] = None
    x: Annotated[str, Text("Column x")] = ""
    y: Annotated[str, Text("Column y")] = ""
    normalise: Annotated[bool, Switch("Pairs from 0 to 1")] = False
    missing: Annotated[str, Choice("Missing values", MISSING)] = "drop"

    def for_new_data(self) -> Self:
        return replace(self, x="", y="", cuts=None, lam=None)

    def table(self) -> Step[pd.DataFrame]:
        return self.read(self.files[0]).named("data")

    def estimate(
        self, measure: Callable[..., it.Estimate], method: str, *sides: Step[Any], **options: Any
    ) -> Step[it.Estimate]:
        """On the cells at which the players stand."""
        options |= method_arguments(method, self.tau, self.scale)
        if method == "pruned":
            return call(measure, *sides, **options, **{} if self.lam is None else {"lam": self.lam})
        whole = call(measure, *sides, **options)
        return whole if self.cuts is None else call(it.Estimate.after, whole, self.cuts)


@dataclass(frozen=True, eq=False)
class CellsScene:
    state: CellsState
    picture: CellsPicture
    caption: str
    axes: tuple[str, str] = ("x", "y")
    matrix: pd.DataFrame | None = None
