"""The tab that picks the columns that tell about a target."""

from collections.abc import Iterator
from typing import ClassVar

import pandas as pd

import infotiles as it

from ...figures.table.picks import PicksFigure
from ...reports.selection import set_aside_in_words
from ...runtime.progress import Progress
from ...runtime.steps import Recipe, Step, call
from .question import Answer, Owner, Question, progress_of
from .source import Picker, Source
from .state import TableState


class SelectQuestion(Question[it.ColumnSelection]):
    uses = frozenset({"k", "shuffle"})
    panels: ClassVar = {
        "readout": "readout",
        "player": "player",
        "picks": "picks panel",
        "caption": "picks caption",
    }

    def __init__(self, view: Owner | None) -> None:
        self._figure = PicksFigure()
        self.layout, player = self._figure.layout, self._figure.player
        self.readout = self._figure.readout
        if view:
            view.follow(player, "picks", lambda at: None if at >= player.slider.tags[-1] else round(at))

    @staticmethod
    def pickers(source: Source) -> list[Picker]:
        return [source.picker("target", "Target", source.columns(source.data)[-1])]

    @staticmethod
    def compute(source: Source) -> Iterator[Answer[it.ColumnSelection] | Progress]:
        yield from progress_of(source, selector := _selector(source))
        found = source.results.of(selector).selection_
        aside = [words[0].lower() + words[1:-1] for words in set_aside_in_words(found)]
        yield Answer(found, [*aside, *found.notes])

    def draw(self, scene: it.ColumnSelection, state: TableState) -> None:
        self._figure.show(scene, state.picks)

    @staticmethod
    def recipe(source: Source) -> Recipe:
        selection = _selector(source).attribute("selection_").named("selection")
        frame = call(it.ColumnSelection.to_frame, selection)
        table = call(pd.DataFrame.astype, frame, {"redundant": "str"})
        picks = source.state.picks
        return Recipe(table if picks is None else call(pd.DataFrame.head, table, picks), {"Picks": selection})


def _selector(source: Source) -> Step[it.InformationSelector]:
    state, (target,) = source.state, SelectQuestion.pickers(source)
    y = source.column(target.value)
    X, y = (
        source.usable(source.data, target.value).named("X"),
        (source.shuffled(y) if state.shuffle else y).named("y"),
    )
    fitted = call(it.InformationSelector.fit, call(it.InformationSelector, state.k, rng=state.seed), X, y)
    return fitted.kept("selector", shared=True).named("selector")
