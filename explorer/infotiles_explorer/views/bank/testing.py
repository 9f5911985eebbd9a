"""The tabs that cross-validate: sizes and criteria, and wavelets and windows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

import infotiles as it
from infotiles.frontend.banks import CRITERIA, SIZES

from ...figures.bank.accuracy import ConfusionFigure, CurvesFigure, curve_of_bank
from ...figures.details import Details
from ...figures.headline import Headline, tool_row
from ...figures.squares import SquaresFigure
from ...figures.style import beside, small_text, stack
from ...reports.banks import criterion_name
from ...reports.tiles import counted
from ...runtime.jobs import paced
from ...runtime.steps import Recipe, Step, call
from . import verdicts
from .state import BankState
from .steps import BankSteps
from .tab import TESTING, Owner, Tab

WAVELETS = ("haar", "db4", "db8", "sym8", "db20")
WINDOWS = ("none", "hamming", "hann")
SPREAD_HINT = (
    "Shades each curve from its worst fold to its best, and dashes its accuracy on the training frames."
)
CONFUSION_HINT = "What the ringed bank takes each class for."
COMPARE_HINTS = (
    "A wavelet is the pair of filters that halves a band; a higher number cuts more sharply. A window fades "
    "each frame in and out.",
    "The held-out accuracy of the outlined square, whose wavelet and window the other tabs use.",
)


class AccuracyScene(NamedTuple):
    curves: list[it.AccuracyCurve]
    most: int
    """The size at which the curves will end."""
    size: int = 0
    accuracy: it.Accuracy | None = None
    readings: tuple[str, str] = ("", "")
    caption: str = "Testing…"
    note: str = ""


class AccuracyTab(Tab[AccuracyScene]):
    uses = TESTING | {"rivals"}
    panels: ClassVar = {
        "readout": "readout",
        "accuracy": "accuracy plot",
        "confusion": "confusion plot",
        "caption": "accuracy caption",
    }

    def __init__(self, view: Owner | None) -> None:
        self._headline = Headline("accuracy caption", "accuracy note", 2)
        self._curves, self._confusion = (
            CurvesFigure(partial(_choose, view) if view else None),
            ConfusionFigure(),
        )
        spread = Details("Spread", SPREAD_HINT, *self._curves.spread)
        mistakes = Details("Mistakes", CONFUSION_HINT, self._confusion.plot)
        how = "The ring is the bank in the readout." + " Click a point to choose another." * bool(view)
        self.layout = stack(
            self._headline.layout,
            tool_row(small_text("accuracy help", text=how), spread.button, mistakes.button),
            beside(self._curves.plot, self._confusion.plot),
        )

    @staticmethod
    def compute(steps: BankSteps) -> Iterator[AccuracyScene]:
        return paced(_growing_curves(steps))

    def draw(self, scene: AccuracyScene, state: BankState) -> None:
        self._headline.show(scene.readings, scene.caption, scene.note)
        self._headline.readout.explain(*verdicts.hints(found := scene.accuracy))
        levels, chosen = ({"chance": found.chance}, (scene.size, found.per_frame)) if found else ({}, None)
        self._curves.show(list(map(curve_of_bank, scene.curves)), levels, chosen, scene.most)
        self._confusion.show(found.to_frame() if found else None)

    @staticmethod
    def recipe(steps: BankSteps) -> Recipe:
        tables = [call(it.AccuracyCurve.to_frame, curve) for curve in _curves(steps)]
        confusion = call(it.Accuracy.to_frame, steps.accuracy)
        return Recipe(call(pd.concat, tables, ignore_index=True), steps.readings() | {"Confusion": confusion})


def _curves(steps: BankSteps) -> list[Step[it.AccuracyCurve]]:
    criteria = dict.fromkeys([steps.state.criterion, *steps.state.rivals])
    return [call(it.BankStudy.curve, steps.study, criterion) for criterion in criteria]


def _growing_curves(steps: BankSteps) -> Iterator[AccuracyScene]:
    results = steps.results
    scene = AccuracyScene([], min(SIZES[-1], 2 ** results.of(steps.study).depth))
    for place, step in enumerate(_curves(steps)):
        for curve in results.unfolding(step, it.BankStudy.growing_curve):
            yield (scene := scene._replace(curves=[*scene.curves[:place], curve]))
        if scene.accuracy is None:
            size, accuracy = len(results.of(steps.leaves)), results.of(steps.accuracy)
            words = verdicts.readings(steps), "Testing…", verdicts.trust(steps)
            yield (scene := AccuracyScene(scene.curves, scene.most, size, accuracy, *words))
    assert scene.accuracy
    yield scene._replace(caption=verdicts.race(scene.curves, scene.accuracy, steps.state.shuffle))


def _choose(view: Owner, criterion: str, size: int) -> None:
    state = view.state
    if criterion not in CRITERIA:
        view.say(f"{criterion_name(criterion)} projects the raw frames, so it has no bands to choose.")
    elif size in SIZES:
        if criterion != state.criterion:
            state = replace(state, rivals=tuple(dict.fromkeys([*state.rivals, state.criterion])), lam=None)
        view.go_to(replace(state.without_edits(), criterion=criterion, bands=size))


class CompareScene(NamedTuple):
    state: BankState
    loudness: bool
    size: int
    shares: np.ndarray


class CompareTab(Tab[CompareScene]):
    uses = TESTING
    panels: ClassVar = {
        "readout": "readout",
        "comparison": "comparison plot",
        "caption": "comparison caption",
    }

    def __init__(self, view: Owner | None) -> None:
        self._headline = Headline("comparison caption", "comparison note", 2)
        self._headline.readout.explain(*COMPARE_HINTS)
        adopt = partial(self._adopt, view) if view else None
        self._grid = SquaresFigure("comparison", "Window", "Wavelet", "Held-out accuracy", adopt)
        how = "Each square is a held-out accuracy; darker is better." + " Click one to use it." * bool(view)
        self.layout = stack(self._headline.layout, small_text("comparison help", text=how), self._grid.plot)

    @staticmethod
    def compute(steps: BankSteps) -> Iterator[CompareScene]:
        return paced(_filling_squares(steps))

    def draw(self, scene: CompareScene, state: BankState) -> None:
        state, loudness, size, shares = scene
        wavelets, windows = _compared(state)
        labels = ["" if np.isnan(share) else f"{share:.1%}" for share in shares.flat]
        # A range of at least five points keeps a trifling difference pale.
        highest = np.nanmax(shares)
        scale = min(np.nanmin(shares), highest - 0.05), highest
        self._grid.show(windows, wavelets, shares, scale, labels, labels)
        row, column = wavelets.index(state.wavelet), windows.index(state.window)
        self._grid.mark(column, row)
        down, across = divmod(int(np.nanargmax(shares)), len(windows))
        is_whole, own = not np.isnan(shares).any(), shares[row, column]
        own_text = "…" if np.isnan(own) else f"{own:.1%}"
        readings = (
            f"{highest:.1%}\nthe best{' so far' * (not is_whole)}\n{_pair(wavelets[down], windows[across])}",
            f"{own_text}\nin use, outlined\n{_pair(state.wavelet, state.window)}",
        )
        planted = f" The planted bands are made of {state.planting_wavelet}'s packets, which favours it."
        note = (
            f"{counted(size, 'band')}, chosen again for each square and each fold by "
            f"{criterion_name(state.criterion)}. The best of many tries flatters a little."
            f"{planted * (state.data == 'planted')}{' Loudness is ignored.' * (not loudness)}"
        )
        self._headline.show(readings, _gain_in_words(highest - own) if is_whole else "Testing…", note)
        self._size, self._loudness = size, loudness

    @staticmethod
    def recipe(steps: BankSteps) -> Recipe:
        rows = [(*pair, steps.accuracy_under(*pair)) for pair in product(*_compared(steps.state))]
        return Recipe(call(pd.DataFrame, rows, columns=["wavelet", "window", "held_out"]), steps.readings())

    def _adopt(self, view: Owner, window: str, wavelet: str) -> None:
        # Whatever else follows the wavelet is pinned, or every square would change with it.
        state = view.state.with_planting_pinned()
        if state.bands == "tree" and not state.splits:
            state = replace(state, mode="size", k=self._size)
        if not self._loudness:
            state = replace(state, loudness="false")
        view.go_to(replace(state, wavelet=wavelet, window=window))


def _pair(wavelet: str, window: str) -> str:
    return f"{wavelet}, {'no' if window == 'none' else window.capitalize()} window"


def _gain_in_words(gain: float) -> str:
    if gain <= 0:
        return "No other wavelet or window here does better than those in use."
    how = "less than a point" if gain < verdicts.NEARLY else f"{100 * gain:.1f} points"
    return f"The best wavelet and window score {how} more than those in use."


def _compared(state: BankState) -> tuple[list[str], list[str]]:
    return list(dict.fromkeys([*WAVELETS, state.wavelet])), list(dict.fromkeys([*WINDOWS, state.window]))


def _filling_squares(steps: BankSteps) -> Iterator[CompareScene]:
    (wavelets, windows), size = _compared(steps.state), len(steps.results.of(steps.leaves))
    shares = np.full((len(wavelets), len(windows)), np.nan)
    for (down, wavelet), (across, window) in product(enumerate(wavelets), enumerate(windows)):
        shares[down, across] = steps.results.of(steps.accuracy_under(wavelet, window))
        yield CompareScene(steps.state, steps.loudness, size, shares.copy())
