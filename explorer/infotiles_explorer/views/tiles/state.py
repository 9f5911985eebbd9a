"""The tiles view's state."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

from ...runtime.settings import SEED, Choice, Number, Switch, Typed, Whole
from ..reading import OWN_SOURCES, ReadingState
from .examples import EXAMPLES

SOURCES = {**{example.title: name for name, example in EXAMPLES.items()}, **OWN_SOURCES}
SIZES = (2, 4, 8, 16, 32, 64)
LAST_CHANNEL, LAST_DECISION = 2048, 10**6
HINTS = {
    "data": "The recordings to study. Each built-in set has a known answer, which is stated over the plane.",
    "noise": "How much noise is added to the built-in recordings. More noise dims the plane.",
    "tiles": "The most patches of time and frequency that the classifier may measure.",
    "shuffle": "Deals the labels out at random, to show what luck alone would find.",
    "loudness": "When off, each sound is brought to one level first, so that only its shape counts.",
    "tile": "The number of the tile to open. A click on the plane does the same.",
    "missed": "The number of a held-out test, from 0, that went wrong. Or press Mistakes, and click one.",
}


@dataclass(frozen=True)
class TilesState(ReadingState):
    reading: ClassVar[tuple[str, ...]] = (*ReadingState.reading, "exclude")

    data: Annotated[str, Choice("Data", SOURCES, hint=HINTS["data"])] = "chirps"
    noise: Annotated[float, Number("Noise, times the usual", 0.25, 4, step=0.25, hint=HINTS["noise"])] = 1
    tiles: Annotated[int, Choice("Tiles to choose", SIZES, hint=HINTS["tiles"])] = 16
    shuffle: Annotated[bool, Switch("Shuffle the labels", hint=HINTS["shuffle"])] = False
    loudness: Annotated[bool, Switch("Let loudness count", hint=HINTS["loudness"])] = False
    seed: Annotated[int, SEED] = 0

    upto: Annotated[int | None, Whole("", 1, SIZES[-1])] = None
    """Where the player stands; None is its end."""
    channel: Annotated[int, Whole("", 0, LAST_CHANNEL)] = 0
    """Counted from 1, and 0 is all of them."""
    tile: Annotated[int, Typed("Tile to inspect", 1, SIZES[-1], hint=HINTS["tile"])] = 1
    missed: Annotated[int | None, Typed("Mistake to explain", 0, LAST_DECISION, hint=HINTS["missed"])] = None
    """A row of the held-out decisions. At sizes that miss it, it takes the place of `tile`."""

    def unpicked(self) -> Self:
        return replace(self, tile=1, missed=None)

    def for_new_data(self) -> Self:
        return replace(super().for_new_data().unpicked(), upto=None, channel=0, frame="", hop="")
