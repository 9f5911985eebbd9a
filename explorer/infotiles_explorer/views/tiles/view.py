"""The tiles view's controls, clicks and downloads."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from bokeh.models import LayoutDOM
from panel.pane import Bokeh

import infotiles as it

from ...figures.tiles.figure import TilesFigure
from ...figures.tiles.picture import Focus, Picture, Stage
from ...reports.spreadsheets import csv_pieces
from ...reports.tile_page import report_page
from ...runtime.progress import Progress, reporting
from ...runtime.state import Schema, Store
from ...runtime.steps import Recipe
from ...shell.recorder.recorder import Recorder
from ...shell.view import Download, View
from ..reading import FRAMING, reader_of_recordings, serving
from . import words
from .examples import EXAMPLES
from .focus import focus_of
from .state import TilesState
from .steps import TilesSteps, served_recordings

# These leave the study as it is.
LOOKING = {"upto", "channel", "tile", "missed"}
SHUFFLED = "the labels were shuffled, so there is nothing to find"
PANELS = {
    "player": "player",
    "readout": "readout",
    "signals": "lanes plot",
    "plane": "plane",
    "accuracy": "accuracy climb",
    "information": "information climb",
    "detail": "detail",
    "misses": "misses plot",
    "caption": "caption",
}


class Scene(NamedTuple):
    picture: Picture
    focus: Focus
    is_of_voice: bool


class TilesView(View[TilesState, Scene]):
    question = "Where in time and frequency do the classes differ?"
    defaults = TilesState()
    in_sight = ("data", "noise", "tiles", "shuffle")
    under_more = (*FRAMING, "loudness", "tile", "missed", "seed")

    def __init__(self, store: Store[TilesState], say: Callable[[str], None]) -> None:
        super().__init__(store, say)
        self.reader = reader_of_recordings(self, lambda state: TilesSteps(state, self.results).source)
        self.recorder = Recorder(
            store,
            lambda state: state.data == "record",
            lambda files: self.go_to(self.state.with_recorded(files)),
            self._judge,
        )
        self._figure = TilesFigure(self.change)
        self.body = Bokeh(self._figure.layout, sizing_mode="stretch_both")
        self._voice: Callable[[int | None], it.TileClassifier] | None = None
        self.follow(self._figure.player, "upto", round)
        store.watch(lambda changed: self._figure.fade() if changed - LOOKING else None)

    @classmethod
    def schema(cls, served: Mapping[str, it.Signals]) -> Schema[TilesState]:
        return serving(cls.defaults, served, served_recordings)

    @classmethod
    def panels(cls, state: TilesState) -> Mapping[str, str]:
        return PANELS

    def played(self, state: TilesState) -> set[str]:
        """A later tile may leave with the player, and a miss has another reason at each size."""
        return {"upto"} if state == state.unpicked() else set()

    def unused(self, state: TilesState) -> set[str]:
        if state.data in EXAMPLES:
            return set(FRAMING)
        # An upload's frames are set beside its preview.
        return {"noise", *(FRAMING if state.uses_upload else ())}

    def adjusted(self, state: TilesState, changed: str) -> TilesState:
        if changed == "data":
            return state.for_new_data()
        if changed in LOOKING:
            return replace(state, missed=None) if changed == "tile" else state
        return replace(state.unpicked(), upto=None if changed == "tiles" else state.upto)

    def compute(self, state: TilesState) -> Iterator[Scene | Progress]:
        steps, of = TilesSteps(state, self.results), self.results.of
        for value in self.results.unfolding(steps.study, reporting(it.TileStudy)):
            if isinstance(value, Progress):
                yield value
        for done, size in enumerate(steps.stops):
            if not self.results.has(step := steps.accuracy_at(size)):
                of(step)
                yield Progress("Adding one tile at a time", done / len(steps.stops))
        picture = self.results.keep("picture", steps.study.key, lambda: _picture(steps))
        yield Scene(picture, focus_of(steps), state.data == "record")

    def draw(self, scene: Scene) -> None:
        self._figure.show(scene.picture, scene.focus, self.state.upto)
        picture = scene.picture
        model = lru_cache(1)(lambda upto: picture.study.first(picture.stage_at(upto).size).model)
        self._voice = model if scene.is_of_voice else None

    def recipe(self, state: TilesState) -> Recipe:
        return TilesSteps(state, self.results).recipe()

    def figure(self, state: TilesState) -> LayoutDOM:
        figure, scene = TilesFigure(None), self.last_scene(state)
        figure.show(scene.picture, scene.focus, state.upto)
        return figure.layout

    def other_downloads(self) -> list[Download[TilesState]]:
        return [
            Download("The plane's cells (CSV)", "cells.csv", self._cells),
            Download("The model (JSON)", "model.json", lambda state: self._shown(state).model.to_json()),
            Download("The report (HTML)", "report.html", self._report),
        ]

    def _shown(self, state: TilesState) -> it.TileStudy:
        return self.results.of(TilesSteps(state, self.results).shown)

    def _cells(self, state: TilesState) -> str:
        return "".join(csv_pieces([self.results.of(TilesSteps(state, self.results).cells)]))

    def _report(self, state: TilesState) -> str:
        return report_page(self._shown(state), self.question, [SHUFFLED] * state.shuffle)

    def _judge(self, samples: np.ndarray, rate: int) -> dict[Any, float]:
        if not (voice := self._voice):
            raise it.InputError("There is no model of your voice yet. Listen once its tiles are on show")
        model = voice(self.state.upto)
        chances = model.predict_proba(it.Recordings([samples], sample_rate=rate))[0]
        return dict(zip(model.classes_.tolist(), chances.tolist(), strict=True))


def _picture(steps: TilesSteps) -> Picture:
    study, stages = steps.results.of(steps.study), []
    for size in steps.stops:
        found = steps.results.of(steps.accuracy_at(size))
        stages.append(Stage(size, found, words.meaning(study, size, found, steps.state.shuffle)))
    return Picture(study, study.to_frame(), stages, words.about(study, steps.state))
