"""The tab where bands are split and merged by hand, and listened to."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, NamedTuple

from bokeh.events import DoubleTap, Tap
from bokeh.layouts import column, row
from bokeh.models import Button

import infotiles as it
from infotiles.frontend.banks import example_of
from infotiles.frontend.nodes import (
    Node,
    ancestors_of,
    band_names,
    children_of,
    column_of,
    merged,
    nodes_to,
    split,
    splits_of,
)

from ...figures.bank.bands import BandsFigure, BandsPicture
from ...figures.bank.tree import node_at
from ...figures.panels import Readout
from ...figures.sound import audio_tag, playing_rate
from ...figures.style import plain_text, select
from ...runtime.steps import Recipe, call
from ..captions import noted
from . import handmade
from .state import BankState
from .steps import BankSteps
from .tab import TESTING, Owner, Tab
from .testing import readings, verdict

SECONDS_HEARD = 3


class EditScene(NamedTuple):
    picture: BandsPicture
    example: int
    start: str
    caption: str
    readings: tuple[str, str] = ("", "")


class EditTab(Tab[EditScene]):
    uses = TESTING | {"band"}
    panels: ClassVar = {
        "readout": "readout",
        "bands": "own tree",
        "response": "response plot",
        "sounds": "sounds",
        "caption": "edit caption",
    }

    def __init__(self, view: Owner | None) -> None:
        self._caption, self._figure = plain_text("edit caption", min_height=63), BandsFigure()
        self._shown: BandsPicture | None = None
        self._start = ""
        self._buttons = {
            label: Button(label=label, width=90) for label in ("Split", "Merge", "Undo", "Undo all")
        }
        self._selected = plain_text("selected band", align="center")
        self._example = select("example", title="Listen to the class", width=170, disabled=not view)
        self._readout = Readout(2)
        self.layout = column(
            self._caption,
            self._readout.layout,
            row(*self._buttons.values(), self._selected, sizing_mode="stretch_width", visible=bool(view)),
            self._figure.tree,
            self._figure.response,
            row(self._example, self._figure.sounds, sizing_mode="stretch_width"),
            sizing_mode="stretch_both",
        )
        if view:
            self._figure.tree.title.text += ". Click one to select it"
            self._buttons["Split"].on_click(lambda: self._split(view))
            self._buttons["Merge"].on_click(lambda: self._merge(view))
            self._buttons["Undo"].on_click(lambda: view.go_to(view.state.undone()))
            self._buttons["Undo all"].on_click(lambda: view.go_to(view.state.without_edits()))
            self._example.on_change("value", lambda _name, _old, new: view.change("example", int(new)))
            for click in (Tap, DoubleTap):
                self._figure.tree.on_event(click, partial(self._select, view))

    @staticmethod
    def compute(steps: BankSteps) -> Iterator[EditScene]:
        """The bands at once, and then again with the slower accuracy."""
        state, of = steps.state, steps.results.of
        leaves, analysis, signals = of(steps.leaves), of(steps.analysis), of(steps.signals)
        rate, every = signals.sample_rate, nodes_to(analysis.depth)
        nodes = [*(every[column] for column in splits_of(leaves)), *leaves]
        narrowest = max(leaves, key=lambda leaf: leaf[0])
        node = next((node for node in nodes if column_of(node) == state.band), narrowest)
        number = min(state.example, len(analysis.classes) - 1)
        whole = example_of(signals, analysis.classes[number], SECONDS_HEARD * playing_rate(rate))
        (name,) = band_names([node], rate)
        picture = BandsPicture(
            analysis,
            nodes,
            leaves,
            node,
            {band: it.band_response(band, state.wavelet, rate) for band in {*leaves, node}},
            audio_tag("The example", whole, rate)
            + audio_tag(f"Through {name}, made as loud", it.band_signal(whole, node, state.wavelet), rate),
        )
        start, score = str(steps.start or ""), f"Score by {analysis.criterion}: {of(steps.score)}"
        yield EditScene(picture, number, start, f"{score}. Testing…")
        tested, notes = verdict(steps), noted(of(steps.accuracy).notes, 2)
        if state.splits and steps.start:
            earlier, before = _before_edits(steps, steps.start)
            score, tested = f"{score}, from {earlier}", f"{tested} {before}"
        yield EditScene(picture, number, start, f"{score}. {tested}{notes}", readings(steps))

    def draw(self, scene: EditScene, state: BankState) -> None:
        picture, number, self._start, self._caption.text, numbers = scene
        self._readout.show(*numbers)
        self._buttons["Undo"].disabled = not state.history
        if picture is self._shown:
            return
        self._shown, node, analysis = picture, picture.selected, picture.analysis
        self._figure.show(picture)
        options = [(str(index), str(name)) for index, name in enumerate(analysis.classes)]
        self._example.update(options=options, value=str(number))
        is_leaf, has_halves = node in picture.leaves, node[0] < analysis.depth
        self._buttons["Split"].disabled = not (is_leaf and has_halves)
        self._buttons["Merge"].disabled = len(picture.leaves) == 1
        gain = (
            f"its split gains {analysis.gains[column_of(node)]:.3g}" if has_halves else "it is at full depth"
        )
        merging = "joins it with its other half" if is_leaf else "makes it one band"
        (name,) = band_names([node], analysis.sample_rate)
        self._selected.text = f"Selected: {name}; {gain}. Merge {merging}."

    @staticmethod
    def recipe(steps: BankSteps) -> Recipe:
        return Recipe(call(it.FilterBank.to_frame, steps.bank), steps.readings() | {"Score": steps.score})

    def _select(self, view: Owner, tap: Any) -> None:
        if shown := self._shown:
            node = node_at(tap.x, tap.y, shown.analysis.depth, shown.analysis.sample_rate)
            drawn = [each for each in (*ancestors_of(node), node) if each in shown.nodes]
            view.change("band", column_of(drawn[-1]))

    def _split(self, view: Owner) -> None:
        if (shown := self._shown) and shown.selected in shown.leaves:
            self._use(view, split(shown.leaves, shown.selected), children_of(shown.selected)[0])

    def _merge(self, view: Owner) -> None:
        if (shown := self._shown) and len(shown.leaves) > 1:
            node = ancestors_of(shown.selected)[-1] if shown.selected in shown.leaves else shown.selected
            self._use(view, merged(shown.leaves, node), node)

    def _use(self, view: Owner, leaves: list[Node], selected: Node) -> None:
        view.go_to(view.state.edited(handmade.written(leaves), self._start, column_of(selected)))


def _before_edits(steps: BankSteps, start: handmade.Start) -> tuple[str, str]:
    """The score of the bank with which the edits began, and a sentence on its accuracy."""
    of, choice = steps.results.of, (start.criterion, start.n_bands)
    leaves = call(it.BankStudy.bank, steps.study, *choice).attribute("bands_")
    share, size = of(steps.accuracy_of(*choice)).per_frame, len(of(leaves))
    bands = f"{size} band{'s' * (size > 1)}"
    if start.settings == steps.settings:
        words = f"Before your edits: {share:.1%} with {bands}."
    else:
        words = (
            f"The settings have changed since you began; {start.criterion} now gets {share:.1%} with {bands}."
        )
    return of(steps.score_of(leaves)), words
