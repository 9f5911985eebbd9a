"""The tab that asks whether one series leads another."""

from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple

import pandas as pd

import infotiles as it

from ...figures.table.lags import LagsFigure
from ...runtime.progress import Progress
from ...runtime.steps import Recipe, Step, call
from .question import Answer, Owner, Question, progress_of
from .source import ROW_ORDER, Picker, Source
from .state import TableState


class LagsScene(NamedTuple):
    found: it.LaggedInformation
    x: pd.Series
    y: pd.Series
    time: pd.Series | None


class LagsQuestion(Question[LagsScene]):
    uses = frozenset({"lags", "history", "shuffle"})
    panels: ClassVar = {
        "readout": "readout",
        "lags": "lags panel",
        "series": "series panel",
        "caption": "lags caption",
    }

    def __init__(self, view: Owner | None) -> None:
        self._figure = LagsFigure()
        self.layout, self.readout = self._figure.layout, self._figure.readout

    @staticmethod
    def pickers(source: Source) -> list[Picker]:
        table, names = source.results.of(source.data), source.columns(source.data)
        rising = [name for name in names if table[name].dtype.kind in "iufmM" and _rises(table[name])]
        dates = [name for name in names if table[name].dtype.kind == "M" and table[name].is_unique]
        time = source.picker("time", "Time", [*dates, ROW_ORDER][0], ROW_ORDER)
        # Numbers that are no clock make the likeliest series.
        others = sorted(
            names, key=lambda name: (name in (time.value, *rising), table[name].dtype.kind not in "iuf")
        )
        x = source.picker(
            "x", "First series", next((name for name in others if name != source.state.y), others[0])
        )
        y = source.picker("y", "Second series", next((name for name in others if name != x.value), x.value))
        return [x, y, time]

    @staticmethod
    def compute(source: Source) -> Iterator[Answer[LagsScene] | Progress]:
        x, y, step = _steps(source)
        yield from progress_of(source, step)
        of, time = source.results.of, LagsQuestion.pickers(source)[-1].value
        scene = LagsScene(of(step), of(x), of(y), None if time == ROW_ORDER else of(source.column(time)))
        shifted = ["for the check, the first series is shifted by half its length, so it keeps its memory"]
        yield Answer(scene, [*shifted * source.state.shuffle, *scene.found.notes])

    def draw(self, scene: LagsScene, state: TableState) -> None:
        self._figure.show(*scene)

    @staticmethod
    def recipe(source: Source) -> Recipe:
        *_, found = _steps(source)
        return Recipe(call(it.LaggedInformation.to_frame, found), {"Lags": found})


def _rises(values: pd.Series) -> bool:
    return values.is_monotonic_increasing and values.is_unique


def _steps(source: Source) -> tuple[Step[Any], Step[Any], Step[Any]]:
    state, (first, second, time) = source.state, (picker.value for picker in LagsQuestion.pickers(source))
    if first == second:
        raise it.InputError(f"both series are {first!r}; choose two columns")
    x, y = source.column(first), source.column(second)
    if state.shuffle:
        half = len(source.results.of(x)) // 2
        x = call(
            pd.concat, [call(pd.Series.tail, x, -half), call(pd.Series.head, x, half)], ignore_index=True
        )
    x, y = x.named("x"), y.named("y")
    lags = [lag for lag in range(-state.lags, state.lags + 1) if lag]
    clock = {} if time == ROW_ORDER else {"time": source.column(time)}
    found = call(it.lagged_information, x, y, lags, state.history, **clock, rng=state.seed)
    return x, y, found.kept("lagged", shared=True).named("found")
