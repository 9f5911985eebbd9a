"""The table view's state."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from ...runtime.settings import SEED, Choice, Count, Switch, Text, Whole
from ..tables import MISSING, TableReadingState

TABS = {
    "Which columns matter?": "select",
    "What changed?": "compare",
    "What leads what?": "lags",
    "All pairs": "pairs",
}
SIZES = {"Until the rest is noise": "auto", **{str(size): size for size in (1, 2, 3, 5, 8, 10, 15, 20)}}

DATA = {"An example": "example", "Your upload": "upload"}
HINTS = {
    "data": "Each question has a simulated example, whose true answer stands under the picture.",
    "n": "The size of the example. More rows show fainter links.",
    "shuffle": "Destroys any real link, so that you see what chance alone finds. That should be nothing.",
    "target": "The column that you want to know about.",
    "k": "Stop when no column adds more than shuffled data do, or go on to a number of your choice.",
    "by": "The column that tells the newer rows from the older. With none, it is half and half.",
    "now": "Which rows count as now. All others count as before.",
    "region": "A region is a kind of row that is commoner in one table. The first has changed most.",
    "x": "One of the two columns to compare.",
    "y": "The other of the two columns to compare.",
    "time": "The column that says when each row was measured. It orders the rows, and allows for gaps.",
    "lags": "The longest delay to try, in steps of the time column, in both directions.",
    "history": "Count only what the earlier series adds to this many of the later one's own last values.",
    "missing": "Leave out the rows with an empty cell, or treat being empty as one more value.",
    "normalise": "In place of nats, show a scale on which 0 is no link and 1 is a perfect one.",
}


@dataclass(frozen=True)
class TableState(TableReadingState):
    tab: Annotated[str, Choice("", TABS)] = "select"
    data: Annotated[str, Choice("Data", DATA, hint=HINTS["data"])] = "example"
    n: Annotated[int, Count("Rows", 100, 20_000, hint=HINTS["n"])] = 2000
    shuffle: Annotated[bool, Switch("Shuffle, as a check", hint=HINTS["shuffle"])] = False
    seed: Annotated[int, SEED] = 0

    target: Annotated[str, Text("Target", hint=HINTS["target"])] = ""
    k: Annotated[int | str, Choice("Columns to pick", SIZES, hint=HINTS["k"])] = "auto"
    picks: Annotated[int | None, Whole("", 0, 1000)] = None
    """Where the player stands; None is its end."""

    by: Annotated[str, Text()] = ""
    now: Annotated[str, Text()] = ""
    region: Annotated[int, Whole("Region to draw", 1, 6, hint=HINTS["region"])] = 1
    detail: Annotated[bool, Switch()] = False

    x: Annotated[str, Text("First column", hint=HINTS["x"])] = ""
    y: Annotated[str, Text("Second column", hint=HINTS["y"])] = ""
    time: Annotated[str, Text()] = ""
    lags: Annotated[int, Whole("Longest lag", 1, 50, hint=HINTS["lags"])] = 10
    history: Annotated[int, Whole("Past values known", 0, 4, hint=HINTS["history"])] = 1

    missing: Annotated[str, Choice("Missing values", MISSING, hint=HINTS["missing"])] = "drop"
    normalise: Annotated[bool, Switch("Pairs from 0 to 1", hint=HINTS["normalise"])] = False
    cuts: Annotated[int | None, Whole("", 0, 1_000_000)] = None

    def for_new_data(self) -> Self:
        blank = replace(self, target="", by="", now="", x="", y="", time="")
        return replace(blank, picks=None, region=1, cuts=None)
