"""The table view's controls and tabs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bokeh.layouts import row
from bokeh.models import LayoutDOM, Select, Tooltip

import infotiles as it

from ...figures.style import CURRENT, STALE, select, small_text, stack, type_size
from ...runtime.progress import Progress
from ...runtime.state import Store
from ...runtime.steps import Recipe
from ...shell.reader.reader import Reader
from ...shell.tabs import Tabs
from ...shell.view import View
from ..captions import noted
from ..tables import MAX_MEGABYTES
from .compare import CompareQuestion
from .lags import LagsQuestion
from .pairs import PairsQuestion
from .question import Owner, Question
from .select import SelectQuestion
from .source import Picker, Source
from .state import HINTS, TableState

QUESTIONS: dict[str, type[Question[Any]]] = {
    "select": SelectQuestion,
    "compare": CompareQuestion,
    "lags": LagsQuestion,
    "pairs": PairsQuestion,
}
MAX_PICKERS = 3
PICKER_STYLE = f"""
.bk-description > .bk-icon {{ background-color: currentColor; }}
:host, select.bk-input {{ font-size: {type_size(14)}; }}
"""
BESIDE_PICKERS = f":host {{ min-width: min({type_size(400)}, 100%) !important; padding-left: 12px; }}"
SHUFFLED = "this is the check with shuffled data, in which there is nothing to find"


class Scene(NamedTuple):
    tab: str
    pickers: Sequence[Picker]
    about: str
    answer: Any = None
    """None until it is known. The columns can be chosen meanwhile, and if it fails."""


class _Page:
    """A question's figure, under the choice of columns and over what is known of the table."""

    def __init__(self, tab: str, view: Owner | None) -> None:
        self._question = QUESTIONS[tab](view)
        self._shown: Sequence[Picker] = ()
        self._boxes = [
            select(
                f"{tab} picker {at}",
                visible=False,
                description=Tooltip(content="", position="bottom"),
            )
            for at in range(MAX_PICKERS if view else 0)
        ]
        for box in self._boxes:
            box.stylesheets = [*box.stylesheets, PICKER_STYLE]
        self._about = small_text(f"{tab} about")
        readout = [self._question.readout.layout] if self._question.readout else []
        for part in readout:
            part.stylesheets = [BESIDE_PICKERS]
        self._answer = [*readout, self._question.layout]
        for part in self._answer:
            part.visible = False
        top = row(*self._boxes, *readout, sizing_mode="stretch_width", styles={"flex-wrap": "wrap"})
        self.layout = stack(top, self._question.layout, self._about)
        for at, box in enumerate(self._boxes):
            self._report(at, box, view)

    def show(self, scene: Scene, state: TableState) -> None:
        self._shown, self._about.text = scene.pickers, scene.about
        for at, box in enumerate(self._boxes):
            box.visible = at < len(scene.pickers)
            if box.visible:
                key, label, options, value, words = scene.pickers[at]
                box.update(
                    title=label, options=[(each, words.get(each, each)) for each in options], value=value
                )
                box.styles = {"width": type_size(220 if key == "now" else 172)}
                box.description.content = HINTS[key]
        if scene.answer is not None:
            self._question.draw(scene.answer, state)
            for part in self._answer:
                part.update(visible=True, styles=part.styles | CURRENT)

    def fade(self) -> None:
        """Until the next answer, since it no longer matches the controls."""
        for part in self._answer:
            part.styles |= STALE

    def _report(self, at: int, box: Select, view: Any) -> None:
        def changed(_attribute: str, _old: str, new: str) -> None:
            if new != self._shown[at].value:
                view.change(self._shown[at].key, new)

        box.on_change("value", changed)


class TableView(View[TableState, Scene]):
    question = "What does this table tell?"
    defaults = TableState()
    in_sight = ("data", "k", "region", "lags", "history", "missing", "normalise", "shuffle")
    # The page offers columns over its figure, and a lesson as controls.
    under_more = ("n", "seed", "target", "x", "y")

    def __init__(self, store: Store[TableState], say: Callable[[str], None]) -> None:
        super().__init__(store, say)
        self.reader = Reader(
            self,
            "Upload a table or two",
            MAX_MEGABYTES,
            lambda state: Source(state, self.results).tables,
            several=True,
            arranged=_arranged,
        )
        self._tabs = Tabs(store, "tab", self.change, lambda tab: _Page(tab, self))
        self.body = self._tabs.layout
        store.watch(self._fade)

    @classmethod
    def panels(cls, state: TableState) -> Mapping[str, str]:
        return QUESTIONS[state.tab].panels

    def played(self, state: TableState) -> set[str]:
        return {"picks", "cuts", "detail"}

    def unused(self, state: TableState) -> set[str]:
        used = {"data", "seed", *QUESTIONS[state.tab].uses}
        used |= {"n"} if state.data == "example" else set()
        return {*self.in_sight, *self.under_more} - used

    def adjusted(self, state: TableState, changed: str) -> TableState:
        # Each question has an example of its own.
        if changed == "data" or (changed == "tab" and state.data == "example"):
            return state.for_new_data()
        if changed in ("region", *state.reading):
            return state
        return replace(state, picks=None, region=1, now="" if changed == "by" else state.now)

    def compute(self, state: TableState) -> Iterator[Scene | Progress]:
        source, question = Source(state, self.results), QUESTIONS[state.tab]
        notes = [*[SHUFFLED] * (state.shuffle and "shuffle" in question.uses), *source.notes]
        yield (asked := Scene(state.tab, question.pickers(source), source.about + noted(notes)))
        for each in question.compute(source):
            if isinstance(each, Progress):
                yield each
            else:
                yield asked._replace(about=source.about + noted([*notes, *each.notes], 5), answer=each.scene)

    def draw(self, scene: Scene) -> None:
        self._tabs.pages[scene.tab].show(scene, self.state)

    def recipe(self, state: TableState) -> Recipe:
        return QUESTIONS[state.tab].recipe(Source(state, self.results))

    def figure(self, state: TableState) -> LayoutDOM:
        (page := _Page(state.tab, None)).show(self.last_scene(state), state)
        return page.layout

    def _fade(self, changed: set[str]) -> None:
        if changed - {"region", *self.played(self.state)}:
            self._tabs.pages[self.state.tab].fade()


def _arranged(state: TableState) -> TableState:
    if len(state.files) > 2:
        raise it.InputError(f"Upload one table, or two to compare, and not {len(state.files)}")
    return replace(state, tab="compare") if state.files[1:] else state
