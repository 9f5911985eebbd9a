"""The tab that shows what was understood of the recordings."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

import infotiles as it
from infotiles.frontend.banks import sound_of

from ...figures.bank.signals import SignalsFigure, SignalsPicture, carded, signals_picture
from ...figures.sound import is_audible, playing_rate
from ...reports.banks import signal_facts, signals_in_words
from ...runtime.steps import Recipe, call
from ..captions import noted
from .state import BankState
from .steps import BankSteps
from .tab import Owner, Tab

SECONDS_HEARD, PAUSE_SECONDS = 1.5, 0.08
HINT = (
    " A pattern such as {label}_{speaker}_{take} names the parts of a file's name; with speaker as the "
    "group, each test is on speakers that were not trained on."
)


class DataScene(NamedTuple):
    picture: SignalsPicture
    readings: tuple[str, str]
    sentence: str
    caption: str


class DataTab(Tab[DataScene]):
    uses = frozenset({"exclude"})
    panels: ClassVar = {
        "readout": "data readout",
        "spectra": "class spectra plot",
        "counts": "class counts",
        "waveforms": "waveform plot",
        "caption": "data caption",
    }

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
        facts = signal_facts(included)
        caption = signals_in_words(facts) + noted(signals.notes, most=6)
        hint = HINT if steps.state.uses_upload and not steps.state.group else ""
        spectra = steps.results.of(call(it.class_spectra, steps.source).kept("spectra", shared=True))
        sounds = steps.results.keep("class sounds", steps.source.key, lambda: _sounds(signals))
        picture = signals_picture(signals, spectra, sounds, excluded)
        shown = len(picture.spectra)
        which = "each class" if shown == len(spectra) else f"each of the {shown} largest classes"
        sentence = (
            f"Blue is the mean spectrum of {which}, and the grey line is their average. Where the two part, "
            "a band may tell the classes apart."
        )
        yield DataScene(picture, _readings(facts), sentence, caption + hint)
        if problem:
            raise problem

    def draw(self, scene: DataScene, state: BankState) -> None:
        self._excluded = list(scene.picture.excluded)
        self._figure.show(*scene)

    @staticmethod
    def recipe(steps: BankSteps) -> Recipe:
        signals = steps.included.named("signals")
        return Recipe(call(pd.DataFrame.reset_index, call(it.Signals.summary, signals)), {"Signals": signals})

    def _toggle(self, view: Owner, name: str) -> None:
        others = [other for other in self._excluded if other != name]
        self._excluded = others if name in self._excluded else [*others, name]
        view.change("exclude", ",".join(self._excluded))


def _sounds(signals: it.Signals) -> dict[str, np.ndarray]:
    if not is_audible(signals.sample_rate):
        return {}
    most, pause = (round(each * playing_rate(signals.sample_rate)) for each in (SECONDS_HEARD, PAUSE_SECONDS))
    return {
        str(name): sound_of(signals, name, most, pause).astype(np.float32)
        for name in carded(signals.summary())
    }


def _readings(facts: dict[str, Any]) -> tuple[str, str]:
    classes, frames, samples, rate = (
        len(facts["classes"]),
        facts["frames"],
        facts["frame_shape"][-1],
        facts["sample_rate"],
    )
    if not rate:
        length = f"{samples:,} samples"
    else:
        length = f"{1000 * samples / rate:.3g} ms" if samples < rate else f"{samples / rate:,.6g} s"
    return f"{classes:,}\nclass{'es' * (classes > 1)}", f"{frames:,}\nframe{'s' * (frames > 1)} of {length}"
