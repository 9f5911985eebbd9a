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


@dataclass(frozen=True)
class TableState(TableReadingState):
    tab: Annotated[str, Choice("", TABS)] = "select"
    data: Annotated[str, Choice("Data", {"An example": "example", "Your upload": "upload"})] = "example"
    n: Annotated[int, Count("Rows", 100, 20_000)] = 2000
    shuffle: Annotated[bool, Switch("Shuffle, as a check")] = False
    seed: Annotated[int, SEED] = 0

    target: Annotated[str, Text("Target")] = ""
    k: Annotated[int | str, Choice("Columns to pick", SIZES)] = "auto"
    picks: Annotated[int | None, Whole("", 0, 1000)] = None
    """Where the player stands; None is its end."""

    by: Annotated[str, Text()] = ""
    now: Annotated[str, Text()] = ""
    region: Annotated[int, Whole("Region to draw", 1, 6)] = 1

    x: Annotated[str, Text("First column")] = ""
    y: Annotated[str, Text("Second column")] = ""
    time: Annotated[str, Text()] = ""
    lags: Annotated[int, Whole("Longest lag", 1, 50)] = 10
    history: Annotated[int, Whole("Own past values taken as known", 0, 4)] = 1

    missing: Annotated[str, Choice("Missing values", MISSING)] = "drop"
    normalise: Annotated[bool, Switch("Pairs from 0 to 1")] = False
    cuts: Annotated[int | None, Whole("", 0, 1_000_000)] = None

    def for_new_data(self) -> Self:
        blank = replace(self, target="", by="", now="", x="", y="", time="")
        return replace(blank, picks=None, region=1, cuts=None)
