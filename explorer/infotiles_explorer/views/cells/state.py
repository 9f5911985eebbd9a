"""The cells view's state, and the estimates that it stands for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

import pandas as pd

import infotiles as it

from ...figures.cells.panels import CellsFigure, Reading
from ...figures.cells.picture import CellsPicture
from ...runtime.settings import Choice, Count, Number, Switch, Text, Whole
from ...runtime.steps import Step, call
from ..distributions import MODE_HINT, MODES, DistributionState, method_arguments, method_choices
from ..tables import MISSING, TableReadingState

METHODS = method_choices("gessaman", "tsvq", "pruned", "darbellay-vajda", "product")
METHODS_HINT = (
    "How the plane is cut. Equal counts: strips, and then cells, of equally many points. Median splits: "
    "halve the points again and again. Pruned tree: keep only the splits that beat chance. Tested splits: "
    "split a cell while it shows dependence. Even grid: cells of one size."
)
HINTS = {
    "n": "How many points are drawn at random. More points afford more cells.",
    "axes": "Ranks spread the points evenly along each axis, which opens up the crowded cells. The estimate "
    "stays the same.",
    "column": "The name of any column of the table, also of one beyond the matrix.",
    "normalise": "Puts every pair on one scale, from 0 for independent columns to 1.",
    "missing": "Leave out the rows that lack a value, or treat “missing” as a value of its own.",
}


@dataclass(frozen=True)
class CellsState(DistributionState, TableReadingState):
    upload_choice: ClassVar[tuple[str, str]] = ("mode", "table")

    mode: Annotated[str, Choice("Estimate", {**MODES, "Your table": "table"}, hint=MODE_HINT)] = "information"
    n: Annotated[int, Count("Sample size n", 20, 100_000, hint=HINTS["n"])] = 2000
    left: Annotated[str, Choice("Left panel", METHODS, hint=METHODS_HINT)] = "gessaman"
    right: Annotated[str, Choice("Right panel", METHODS, hint=METHODS_HINT)] = "tsvq"
    axes: Annotated[str, Choice("Axes", {"Raw values": "raw", "Ranks": "rank"}, hint=HINTS["axes"])] = "raw"
    cuts: Annotated[int | None, Whole("", 0, 1_000_000)] = None
    lam: Annotated[float | None, Number("", 0, 10**9)] = None
    x: Annotated[str, Text("Column x", hint=HINTS["column"])] = ""
    y: Annotated[str, Text("Column y", hint=HINTS["column"])] = ""
    normalise: Annotated[bool, Switch("Pairs from 0 to 1", hint=HINTS["normalise"])] = False
    missing: Annotated[str, Choice("Missing values", MISSING, hint=HINTS["missing"])] = "drop"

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
    readings: tuple[Reading, ...] = ()
    notes: str = ""

    def show_in(self, figure: CellsFigure, cuts: int | None, lam: float | None) -> None:
        table = self.matrix, self.state.normalise, self.readings, self.notes
        figure.show(self.picture, self.caption, self.axes, cuts, lam, *table)
