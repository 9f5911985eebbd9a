"""The tab with the matrix of all pairs, as the cells view has it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from ...figures.cells.panels import CellsFigure
from ...runtime.steps import Recipe
from ..cells.state import CellsScene, CellsState
from ..cells.table import UploadedTable
from .question import Answer, Owner, Question
from .source import Picker, Source
from .state import TableState


class PairsQuestion(Question[CellsScene]):
    uses = frozenset({"missing", "normalise"})
    panels: ClassVar = {"matrix": "matrix", "cells": "right panel", "player": "player", "caption": "caption"}

    def __init__(self, view: Owner | None) -> None:
        self._figure = figure = CellsFigure(
            (lambda x, y: view.go_to(replace(view.state, x=x, y=y))) if view else None
        )
        self.layout = figure.layout
        if view:
            view.follow(figure.cuts, "cuts", lambda at: None if at >= figure.cuts.slider.end else round(at))

    @staticmethod
    def pickers(source: Source) -> list[Picker]:
        (x, y), _ = _table(source).named(source.state.x, source.state.y)
        return [
            Picker(key, f"Column {key}", source.columns(source.data), name)
            for key, name in (("x", x), ("y", y))
        ]

    @staticmethod
    def compute(source: Source) -> Iterator[Answer[CellsScene]]:
        return (Answer(scene, ()) for scene in _table(source).scenes(_as_cells(source.state)))

    def draw(self, scene: CellsScene, state: TableState) -> None:
        scene.show_in(self._figure, state.cuts, None)

    @staticmethod
    def recipe(source: Source) -> Recipe:
        return _table(source).recipe(_as_cells(source.state))


def _as_cells(state: TableState) -> CellsState:
    keys = ("x", "y", "missing", "normalise", "cuts", "seed")
    return CellsState(mode="table", **{key: getattr(state, key) for key in keys})


def _table(source: Source) -> UploadedTable:
    state = source.state
    name = state.files[-1].name if state.data == "upload" and state.files else "The example"
    return UploadedTable.of_step(name, source.data, _as_cells(state), source.results)
