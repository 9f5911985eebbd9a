"""The tabs that cross-validate: sizes and criteria, and wavelets and windows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd
from bokeh.layouts import column

import infotiles as it
from infotiles.frontend.banks import CRITERIA, SIZES

from ...figures.bank.accuracy import CurvesFigure, show_confusion
from ...figures.panels import Readout
from ...figures.squares import SquaresFigure
from ...figures.style import beside, plain_text
from ...reports.banks import accuracy_in_words
from ...runtime.jobs import paced
from ...runtime.steps import Recipe, Step, call
from ..captions import noted
from .state import BankState
from .steps import BankSteps
from .tab import TESTING, Owner, Tab

WAVELETS = ("haar", "db4", "db8", "sym8", "db20")
WINDOWS = ("none", "hamming", "hann")


def verdict(steps: BankSteps) -> str:
    """The accuracy of the bank on show, and how far it can be trusted."""
    (criterion, n_bands), size = steps.choice, len(steps.results.of(steps.leaves))
    bands, accuracy = (
        f"{size} band{'' if size == 1 else 's'}",
        accuracy_in_words(steps.results.of(steps.accuracy)),
    )
    if isinstance(n_bands, list):
        how = "You chose them with all frames in view, so this is optimistic."
        return f"Your {bands}: {accuracy}. {how}{_loudness(steps)}"
    how = (
        "Each fold chose its own bands and their number, so nothing flatters this."
        if n_bands == "cv"
        else "Each fold chose its own bands. Picking their number by its accuracy would flatter it."
    )
    return f"{bands} by {criterion}: {accuracy}. {how}{_loudness(steps)}"


def _loudness(steps: BankSteps) -> str:
    return "" if steps.loudness else " Loudness is ignored: the features are shares of a frame's energy."


def readings(steps: BankSteps) -> tuple[str, str]:
    """The verdict's numbers, for a readout."""
    size, how = len(steps.results.of(steps.leaves)), "hand" if steps.state.splits else steps.state.criterion
    share = steps.results.of(steps.accuracy).per_frame
    return f"{size}\nband{'s' * (size > 1)}, chosen by {how}", f"{share:.1%}\nheld-out accuracy"


class AccuracyScene(NamedTuple):
    curves: list[it.AccuracyCurve]
    size: int | None = None
    accuracy: it.Accuracy | None = None
    caption: str = "Testing…"
    readings: tuple[str, str] = ("", "")


class AccuracyTab(Tab[AccuracyScene]):
    uses = TESTING | {"rivals"}
    panels: ClassVar = {
        "readout": "readout",
        "accuracy": "accuracy plot",
        "confusion": "confusion plot",
        "caption": "accuracy caption",
    }

    def __init__(self, view: Owner | None) -> None:
        self._caption = plain_text("accuracy caption", min_height=42)
        self._curves = CurvesFigure(partial(_choose, view) if view else None)
        self._confusion = SquaresFigure("confusion", "Taken for", "True class", "Frames", max_width=480)
        plots = beside(self._curves.plot, self._confusion.plot)
        self._readout = Readout(2)
        self.layout = column(self._caption, self._readout.layout, plots, sizing_mode="stretch_both")
        self._curves.simplify_without(self.layout)

    @staticmethod
    def compute(steps: BankSteps) -> Iterator[AccuracyScene]:
        return paced(_growing_curves(steps))

    def draw(self, scene: AccuracyScene, state: BankState) -> None:
        self._caption.text = scene.caption
        self._readout.show(*scene.readings)
        self._curves.show(scene.curves, scene.size, scene.accuracy)
        show_confusion(self._confusion, scene.accuracy)

    @staticmethod
    def recipe(steps: BankSteps) -> Recipe:
        tables = [call(it.AccuracyCurve.to_frame, curve) for curve in _curves(steps)]
        confusion = call(it.Accuracy.to_frame, steps.accuracy)
        return Recipe(call(pd.concat, tables, ignore_index=True), steps.readings() | {"Confusion": confusion})


def _curves(steps: BankSteps) -> list[Step[it.AccuracyCurve]]:
    criteria = dict.fromkeys([steps.state.criterion, *steps.state.rivals])
    return [call(it.BankStudy.curve, steps.study, criterion) for criterion in criteria]


def _growing_curves(steps: BankSteps) -> Iterator[AccuracyScene]:
    scene, results = AccuracyScene([]), steps.results
    for place, step in enumerate(_curves(steps)):
        for curve in results.unfolding(step, it.BankStudy.growing_curve):
            yield (scene := scene._replace(curves=[*scene.curves[:place], curve]))
        if scene.accuracy is None:
            size, accuracy = len(results.of(steps.leaves)), results.of(steps.accuracy)
            caption = verdict(steps) + noted(accuracy.notes)
            yield (scene := AccuracyScene(scene.curves, size, accuracy, caption, readings(steps)))


def _choose(view: Owner, criterion: str, size: int) -> None:
    state = view.state
    if criterion not in CRITERIA:
        view.say(f"{criterion} projects the raw frames, so it has no bands to choose.")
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
    panels: ClassVar = {"comparison": "comparison plot", "caption": "comparison caption"}

    def __init__(self, view: Owner | None) -> None:
        self._caption = plain_text("comparison caption", min_height=42)
        adopt = partial(self._adopt, view) if view else None
        self._grid = SquaresFigure("comparison", "Window", "Wavelet", "Accuracy", adopt, max_width=760)
        hint = ". Click a square to use its wavelet and window" if view else ""
        self._grid.plot.title = f"Held-out accuracy{hint}"
        self.layout = column(self._caption, self._grid.plot, sizing_mode="stretch_both")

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
        self._grid.mark(windows.index(state.window), wavelets.index(state.wavelet))
        down, across = divmod(int(np.nanargmax(shares)), len(windows))
        planted = f" The planted bands are made of {state.planting_wavelet}'s packets, which favours it."
        self._caption.text = (
            f"{size} band{'s' * (size > 1)} by {state.criterion}, chosen again for each square and each "
            f"fold. The best{' so far' if np.isnan(shares).any() else ''} is {wavelets[down]} with window "
            f"{windows[across]}, at {highest:.1%}; the best of many tries flatters a little."
            f"{planted if state.data == 'planted' else ''}{'' if loudness else ' Loudness is ignored.'}"
        )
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


def _compared(state: BankState) -> tuple[list[str], list[str]]:
    return list(dict.fromkeys([*WAVELETS, state.wavelet])), list(dict.fromkeys([*WINDOWS, state.window]))


def _filling_squares(steps: BankSteps) -> Iterator[CompareScene]:
    (wavelets, windows), size = _compared(steps.state), len(steps.results.of(steps.leaves))
    shares = np.full((len(wavelets), len(windows)), np.nan)
    for (down, wavelet), (across, window) in product(enumerate(wavelets), enumerate(windows)):
        shares[down, across] = steps.results.of(steps.accuracy_under(wavelet, window))
        yield CompareScene(steps.state, steps.loudness, size, shares.copy())
