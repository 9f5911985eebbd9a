"""The trajectories view's controls, curves and table of errors."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import pandas as pd
from bokeh.models import LayoutDOM
from panel.pane import Bokeh

import infotiles as it
from infotiles.frontend.estimates import THESIS_SIZES, unfolding_trajectories

from ...figures.charts import error_charts
from ...figures.curve_looks import Look, looks_of
from ...figures.error_table import Published, Study
from ...figures.trajectories import MAX_CURVES, TrajectoriesFigure
from ...runtime.files import File
from ...runtime.jobs import paced
from ...runtime.state import Store
from ...runtime.steps import Recipe, Step, call
from ...shell.upload import Upload
from ...shell.view import View
from ..distributions import consistency_note
from .state import LARGEST_KERNEL_SAMPLE, TrajectoriesState
from .thesis import thesis_columns_of

MAX_MEGABYTES = 20
MAX_SIZES = 200


@dataclass(frozen=True, eq=False)
class Scene:
    curves: Study
    looks: list[Look]
    quantity: str
    remark: str
    draws: Study | None = None
    published: Mapping[tuple[int, int], Published] | None = None
    charts: LayoutDOM | None = None

    def show_in(self, figure: TrajectoriesFigure, upto: int | None) -> None:
        words = self.quantity, self.remark
        figure.show(self.curves, self.looks, *words, upto, self.draws, self.published, self.charts)


class TrajectoriesView(View[TrajectoriesState, Scene]):
    question = "Do the estimates close in on the truth as the sample grows?"
    defaults = TrajectoriesState()
    in_sight = (
        *("mode", "entry", "distribution", "pair"),
        *("compare", "methods", "kl_methods", "method", "taus", "repeat"),
    )
    need_input = frozenset({"study"})
    under_more = ("r", "swap", "dims", "n", "tau", "scale", "repeats", "seed")

    def __init__(self, store: Store[TrajectoriesState], say: Callable[[str], None]) -> None:
        super().__init__(store, say)
        self._figure = TrajectoriesFigure()
        self.upload = Upload("Open a study", [".csv"], MAX_MEGABYTES, self.results.memory, self._receive, say)
        self.body = Bokeh(self._figure.layout, sizing_mode="stretch_both")
        self.follow(self._figure.size, "upto", self._size_at)

    @classmethod
    def panels(cls, state: TrajectoriesState) -> Mapping[str, str]:
        plots = {"curves": "trajectories", "bias": "bias chart", "variance": "variance chart"}
        return plots | {name: name for name in ("readout", "errors", "table", "player", "caption")}

    def played(self, state: TrajectoriesState) -> set[str]:
        return {"upto"}

    def unused(self, state: TrajectoriesState) -> set[str]:
        if state.mode == "study":
            return {*self.in_sight, *self.under_more} - {"mode", "entry"}
        by_mode = {"methods"} if state.mode == "divergence" else {"kl_methods", "dims"}
        by_comparison = {"methods", "kl_methods", "tau"} if state.compare == "tau" else {"method", "taus"}
        return state.unused() | by_mode | by_comparison | {"entry"}

    def compute(self, state: TrajectoriesState) -> Iterator[Scene]:
        for scene in self._saved(state) if state.mode == "study" else paced(self._live(state)):
            yield scene
        if scene.draws:
            yield _with_charts(scene)

    def draw(self, scene: Scene) -> None:
        scene.show_in(self._figure, self.state.upto)

    def recipe(self, state: TrajectoriesState) -> Recipe:
        if state.mode == "study":
            *_, saved = self._entry(state)
            return Recipe(call(it.StudyCurves.to_frame, saved), {"Study": saved})
        studies = self._finished(state)
        tables = [call(it.Trajectories.to_frame, study) for study in studies]
        if state.upto is not None:
            tables[0] = call(pd.DataFrame.query, tables[0], f"n <= {max(state.upto, THESIS_SIZES[0])}")
        truth = state.source(state.dims).attribute("truth")
        return Recipe(call(pd.concat, tables, ignore_index=True), {"True value": truth})

    def figure(self, state: TrajectoriesState) -> LayoutDOM:
        if state.mode != "study":
            self._finished(state)
        *_, scene = self._saved(state) if state.mode == "study" else self._live(state)
        _with_charts(scene).show_in(figure := TrajectoriesFigure(), state.upto)
        return figure.layout

    def _finished(self, state: TrajectoriesState) -> list[Step[it.Trajectories]]:
        """Many draws take long, so a download does not make them, where they could not be stopped."""
        studies = [state.first_draw(), *([state.draws()] if state.repeat else [])]
        if not all(map(self.results.has, studies)):
            raise it.InputError("The curves are not finished, so there is nothing to download yet")
        return studies

    def _entry(self, state: TrajectoriesState) -> tuple[str, int, Step[it.StudyCurves]]:
        """The name of the chosen distribution of a saved study, how many there are, and its curves."""
        names = list(self.results.of(studies := state.saved_studies()))
        if state.entry > len(names):
            raise it.InputError(
                f"The study has {len(names)} distributions, so there is no number {state.entry}"
            )
        name = names[state.entry - 1]
        return name, len(names), studies.item(name).named("study")

    def _saved(self, state: TrajectoriesState) -> Iterator[Scene]:
        name, count, step = self._entry(state)
        study = self.results.of(step)
        if len(study.curves) > MAX_CURVES or len(study.sizes) > MAX_SIZES:
            raise it.InputError(f"at most {MAX_CURVES} curves of {MAX_SIZES} sizes can be drawn")
        remark = f" This is distribution {state.entry} of {count}: {name}."
        scene = Scene(study, looks_of(study.curves, study.methods), "Estimate", remark)
        yield (
            replace(scene, draws=study, published=thesis_columns_of(name, study))
            if study.repeats > 1
            else scene
        )

    def _live(self, state: TrajectoriesState) -> Iterator[Scene]:
        curves, looks = state.curves()
        remark = consistency_note(*(arguments.get("tau", 1) for arguments in curves.values()))
        if state.mode == "divergence":
            remark = f" {state.definition()}{remark}"
        if state.n > LARGEST_KERNEL_SAMPLE and any(each["method"] == "kernel" for each in curves.values()):
            remark += f" The kernel takes quadratic time, and stops at {LARGEST_KERNEL_SAMPLE:,}."
        quantity = "Divergence" if state.mode == "divergence" else "Mutual information"
        for first in self.results.unfolding(state.first_draw(), unfolding_trajectories):
            yield (scene := Scene(first, looks, quantity, remark))
        for draws in self.results.unfolding(state.draws(), unfolding_trajectories) if state.repeat else ():
            yield (
                scene
                if draws.repeats == 1
                else replace(scene, draws=draws, published=state.published(draws.sizes))
            )

    def _size_at(self, position: float) -> int | None:
        """The slider holds log10 of the size, which may come out a hair below a whole one."""
        is_at_end = position >= self._figure.size.slider.end - 1e-9
        return None if is_at_end else math.floor(10**position * (1 + 1e-9))

    def _receive(self, files: tuple[File, ...]) -> None:
        self.go_to(replace(self.state, mode="study", entry=1, upto=None, file=files[0]))


def _with_charts(scene: Scene) -> Scene:
    return replace(scene, charts=error_charts(scene.draws, scene.looks)) if scene.draws else scene
