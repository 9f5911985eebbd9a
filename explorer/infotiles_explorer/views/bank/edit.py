"""The tab where bands are split and merged by hand, and listened to."""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar, NamedTuple

from bokeh.events import DoubleTap, Tap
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
from ...figures.headline import Headline, tool_row
from ...figures.sound import audio_tag, playing_rate
from ...figures.style import BUTTON_STYLE, select, small_text, stack
from ...reports.banks import CRITERION_WORDS, criterion_name
from ...reports.gains import with_unit
from ...reports.tiles import counted
from ...runtime.steps import Recipe, call
from . import handmade, verdicts
from .state import BankState
from .steps import BankSteps
from .tab import TESTING, Owner, Tab

SECONDS_HEARD = 3
# Accuracies that are closer than this count as alike.
SLIGHT = 0.005
BUTTONS = {
    "Split": "Halves the outlined band.",
    "Merge": "Joins the outlined band with its other half. A band that is split becomes whole again.",
    "Undo": "Takes back your last change.",
    "Undo all": "Goes back to the bands that the rule chose.",
}
UNUSABLE = ".bk-btn[disabled] { background: transparent; opacity: 0.4; }"
SUM_HINT = (
    "What each split gains by {}, added up. Splits repeat one another, so the sum can pass all that there is "
    "to know about the class."
)


class EditScene(NamedTuple):
    picture: BandsPicture
    example: int
    start: str
    readings: tuple[str, ...]
    hints: tuple[str, ...]
    caption: str = "Testing…"
    note: str = ""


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
        self._headline, self._figure = Headline("edit caption", "edit note", 3), BandsFigure()
        self._shown: BandsPicture | None = None
        self._start = ""
        self._buttons = {
            label: Button(
                label=label,
                html_attributes={"title": hint},
                stylesheets=[BUTTON_STYLE, UNUSABLE],
                margin=(2, 3),
            )
            for label, hint in BUTTONS.items()
        }
        self._selected = small_text("selected band")
        self._example = select("example", title="Listen to the class", width=170, disabled=not view)
        self.layout = stack(
            self._headline.layout,
            tool_row(*self._buttons.values(), self._selected, visible=bool(view)),
            self._figure.tree,
            self._figure.leak,
            self._figure.response,
            tool_row(self._example, self._figure.sounds),
        )
        if view:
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
        start, total = (
            str(steps.start or ""),
            f"{of(steps.score)}\n{with_unit('sum of gains', analysis.criterion)}",
        )
        hint = SUM_HINT.format(criterion_name(analysis.criterion))
        yield EditScene(
            picture, number, start, (verdicts.size_reading(steps), "…\nheld-out accuracy", total), ()
        )
        caption = "Split or merge a band, and see whether you can beat the rule that chose these."
        if state.splits and steps.start:
            earlier, caption = _before_edits(steps, steps.start)
            total += f"\nthe rule's: {earlier}"
        elif state.splits:
            caption = (
                f"Your {counted(len(leaves), 'band')} came with the link, and Undo all drops your edits."
            )
        readings, hints = (*verdicts.readings(steps), total), (*verdicts.hints(of(steps.accuracy)), hint)
        yield EditScene(picture, number, start, readings, hints, caption, verdicts.trust(steps))

    def draw(self, scene: EditScene, state: BankState) -> None:
        picture, number, self._start = scene.picture, scene.example, scene.start
        self._headline.show(scene.readings, scene.caption, scene.note)
        self._headline.readout.explain(*scene.hints)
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
            f"whose split gains {analysis.gains[column_of(node)]:z.2g}"
            if has_halves
            else "as narrow as bands get"
        )
        (name,) = band_names([node], analysis.sample_rate)
        self._selected.text = f"Click a band to select it. Outlined: {name}, {gain}."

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
    own, rule = of(steps.accuracy).per_frame, f"{share:.1%} with {counted(size, 'band')}"
    how = "about as well as" if abs(own - share) < SLIGHT else "better than" if own > share else "worse than"
    yours = len(of(steps.leaves))
    words = f"Your {counted(yours, 'band')} {'do' if yours > 1 else 'does'} {how} "
    if start.settings == steps.settings:
        words += f"those before your edits: {rule}."
    else:
        words += f"“{CRITERION_WORDS[start.criterion]}” under the new settings: {rule}."
    return of(steps.score_of(leaves)), words
