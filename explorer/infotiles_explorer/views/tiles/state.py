"""The tiles view's state."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

from ...runtime.settings import SEED, Choice, Number, Switch, Typed, Whole
from ..reading import OWN_SOURCES, ReadingState
from .examples import EXAMPLES

SOURCES = {**{example.title: name for name, example in EXAMPLES.items()}, **OWN_SOURCES}
SIZES = (2, 4, 8, 16, 32, 64)
LAST_CHANNEL, LAST_DECISION = 2048, 10**6


@dataclass(frozen=True)
class TilesState(ReadingState):
    reading: ClassVar[tuple[str, ...]] = (*ReadingState.reading, "exclude")

    data: Annotated[str, Choice("Data", SOURCES)] = "chirps"
    noise: Annotated[float, Number("Noise, times the usual", 0.25, 4, step=0.25)] = 1
    tiles: Annotated[int, Choice("Tiles to choose", SIZES)] = 16
    shuffle: Annotated[bool, Switch("Shuffle the labels")] = False
    loudness: Annotated[bool, Switch("Let loudness count")] = False
    seed: Annotated[int, SEED] = 0

    upto: Annotated[int | None, Whole("", 1, SIZES[-1])] = None
    """Where the player stands; None is its end."""
    channel: Annotated[int, Whole("", 0, LAST_CHANNEL)] = 0
    """Counted from 1, and 0 is all of them."""
    tile: Annotated[int, Typed("Tile to inspect", 1, SIZES[-1])] = 1
    missed: Annotated[int | None, Typed("Missed test to explain", 0, LAST_DECISION)] = None
    """A row of the held-out decisions. At sizes that miss it, it takes the place of `tile`."""

    def unpicked(self) -> Self:
        return replace(self, tile=1, missed=None)

    def for_new_data(self) -> Self:
        return replace(super().for_new_data().unpicked(), upto=None, channel=0, frame="", hop="")
