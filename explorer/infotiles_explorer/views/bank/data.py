"""The tab that shows what was understood of the recordings."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, NamedTuple

import pandas as pd

import infotiles as it

from ...figures.bank.signals import SignalsFigure, SignalsPicture, signals_picture
from ...reports.banks import signal_facts, signals_in_words
from ...runtime.steps import Recipe, call
from ..captions import noted
from .state import BankState
from .steps import BankSteps
from .tab import Owner, Tab

HINT = (
    " A pattern such as {label}_{speaker}_{take} names the parts of a file's name; with speaker as the "
    "group, each test is on speakers that were not trained on."
)


class DataScene(NamedTuple):
    picture: SignalsPicture
    caption: str
    excluded: list[str]


class DataTab(Tab[DataScene]):
    uses = frozenset({"exclude"})
    panels: ClassVar = {"counts": "class counts", "waveforms": "waveform plot", "caption": "data caption"}

    def __init__(self, view: Owner | None) -> None:
        self._figure = SignalsFigure(partial(self._toggle, view) if view else None)
        self.layout = self._figure.layout
        self._excluded: list[str] = []

    @staticmethod
    def compute(steps: BankSteps) -> Iterator[DataScene]:
        signals, excluded, problem = steps.results.of(steps.source), steps.excluded, None
        try:
            included = steps.results.of(steps.included)
        except it.InputError as error:
            included, excluded, problem = signals, [], error
        caption = signals_in_words(signal_facts(included)) + noted(signals.notes, most=6)
        hint = HINT if steps.state.uses_upload and not steps.state.group else ""
        yield DataScene(signals_picture(signals, excluded), caption + hint, excluded)
        if problem:
            raise problem

    def draw(self, scene: DataScene, state: BankState) -> None:
        self._excluded = scene.excluded
        self._figure.show(scene.picture, scene.caption)

    @staticmethod
    def recipe(steps: BankSteps) -> Recipe:
        signals = steps.included.named("signals")
        return Recipe(call(pd.DataFrame.reset_index, call(it.Signals.summary, signals)), {"Signals": signals})

    def _toggle(self, view: Owner, name: str) -> None:
        others = [other for other in self._excluded if other != name]
        self._excluded = others if name in self._excluded else [*others, name]
        view.change("exclude", ",".join(self._excluded))
