"""The library calls that a state of the tiles view stands for."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import infotiles as it
from infotiles.frontend.runtime import cached_property

from ...reports.recordings import classes_in
from ...runtime.results import Results
from ...runtime.steps import Recipe, Step, call, given
from ...shell.recorder.takes import read_recorded
from ..reading import FRAMING
from .examples import EXAMPLES
from .state import SIZES, TilesState


@dataclass(frozen=True)
class TilesSteps:
    """Some steps depend on the values of others, so this is used only where a view may compute."""

    state: TilesState
    results: Results

    @cached_property
    def source(self) -> Step[it.Recordings]:
        return self._source().kept("source", shared=True).named("recordings")

    @cached_property
    def recordings(self) -> Step[it.Recordings]:
        if not self.state.shuffle:
            return self.source
        return call(it.Recordings.shuffled, self.source, self.state.seed).named("shuffled")

    @cached_property
    def study(self) -> Step[it.TileStudy]:
        """With every tile of the player."""
        state = self.state
        options = state.options("loudness", *(() if state.data in EXAMPLES else FRAMING))
        study = call(it.TileStudy, self.recordings, state.tiles, **options)
        return study.kept("study", shared=True).named("study")

    @cached_property
    def curve(self) -> Step[pd.DataFrame]:
        return call(it.TileStudy.curve, self.study).kept("curve", shared=True).named("curve")

    @cached_property
    def stops(self) -> list[int]:
        return self.results.of(self.curve).tiles.tolist()

    @property
    def size(self) -> int:
        """How many tiles are on show."""
        return max(stop for stop in self.stops if stop <= (self.state.upto or self.stops[-1]))

    @cached_property
    def shown(self) -> Step[it.TileStudy]:
        """Cut to where the player stands."""
        return call(it.TileStudy.first, self.study, self.size).named("shown")

    def accuracy_at(self, size: int) -> Step[it.TileAccuracy]:
        accuracy = call(it.TileStudy.first, self.study, size).attribute("accuracy")
        return accuracy.kept("accuracy", SIZES[-1], shared=True)

    @property
    def cells(self) -> Step[pd.DataFrame]:
        return call(it.TilePlane.to_frame, self.study.attribute("plane"))

    def recipe(self) -> Recipe:
        shown, accuracy = self.shown, self.shown.attribute("accuracy")
        tiles = call(
            pd.DataFrame.astype, call(it.TileStudy.to_frame, shown), {"higher": "str", "lower": "str"}
        )
        numbered = call(pd.DataFrame.assign, tiles.named("tiles"), tiles=list(range(1, self.size + 1)))
        readings = {
            "Recordings": self.recordings,
            "Plane": self.study.attribute("plane"),
            "Held out": accuracy,
            "Plain spectrum": self.study.attribute("baseline"),
            "Information (nats)": accuracy.attribute("information"),
            "Entropy of the class (nats)": accuracy.attribute("entropy"),
        }
        return Recipe(call(pd.DataFrame.merge, numbered, self.curve, how="left"), readings)

    def _source(self) -> Step[it.Recordings]:
        state = self.state
        if state.data == "own" and state.served:
            return state.served
        if state.data == "record":
            return read_recorded(state.recorded, it.read_recordings)
        if state.data == "upload":
            return self._upload()
        example = EXAMPLES[state.data]
        noise = round(example.noise * state.noise, 6)
        signals = call(example.make, **example.options, rng=state.seed, noise=noise).named("signals")
        frames, labels, rate = map(signals.attribute, ("frames", "labels", "sample_rate"))
        return call(it.Recordings, frames, labels, sample_rate=rate)

    def _upload(self) -> Step[it.Recordings]:
        every, text = self.state.read_upload(it.read_recordings), self.state.exclude
        if not text.strip():
            return every
        names = self.results.keep(
            "excluded", (every.key, text), lambda: classes_in(text, self.results.of(every))
        )
        return self.state.read_upload(it.read_recordings, exclude=names)


def served_recordings(name: str, signals: it.Signals) -> Step[it.Recordings]:
    """The files of `signals` again, but whole. The frames that were asked for are a bank's."""
    reading: dict[str, Any] = getattr(signals, "reading", {})
    path = given(getattr(signals, "path", name), repr(name), f"served path {id(signals)}", is_upload=False)
    return call(it.read_recordings, path, **{key: reading[key] for key in reading if key not in FRAMING})
