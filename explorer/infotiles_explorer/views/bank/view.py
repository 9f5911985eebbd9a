"""The bank view's controls, tabs and downloads."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import panel as pn
from bokeh.models import LayoutDOM

import infotiles as it
from infotiles.frontend.runtime import claim_memory

from ...reports.banks import features_csv
from ...runtime.files import File
from ...runtime.state import Schema, Store
from ...runtime.steps import Recipe
from ...shell.reader.reader import Reader
from ...shell.recorder.recorder import Recorder
from ...shell.tabs import Tabs
from ...shell.view import Download, View
from ..reading import reader_of_recordings, serving
from .aside import SetAside
from .data import DataTab
from .edit import EditTab
from .handmade import fingerprint
from .picker import ClassPicker
from .state import BankState
from .steps import BankSteps, served_signals
from .tab import Tab
from .testing import AccuracyTab, CompareTab
from .tree import TreeTab

TABS: dict[str, type[Tab[Any]]] = {
    "tree": TreeTab,
    "data": DataTab,
    "accuracy": AccuracyTab,
    "edit": EditTab,
    "compare": CompareTab,
}
MAX_FEATURES = 10**7
OPENING = {"data": "sounds"}


class BankView(View[BankState, tuple[str, Any]]):
    """A scene is the name of a tab, and a scene of that tab."""

    question = "Which frequency bands tell the classes apart?"
    defaults = BankState()
    in_sight = (
        "data",
        "planted",
        "amplitude",
        "classes",
        "exclude",
        "mode",
        "bands",
        "criterion",
        "loudness",
        "rivals",
        "shuffle",
    )
    under_more = (
        "wavelet",
        "planted_with",
        "depth",
        "window",
        "penalty",
        "classifier",
        "folds",
        "node",
        "band",
        "seed",
    )
    reader: Reader[BankState]

    def __init__(self, store: Store[BankState], say: Callable[[str], None]) -> None:
        super().__init__(store, say)
        self.reader = reader_of_recordings(
            self,
            lambda state: BankSteps(state, self.results).all_classes,
            lambda state: replace(state, tab="data"),
        )
        self._tabs = Tabs(store, "tab", self.change, lambda name: TABS[name](self))
        self._picker = ClassPicker(partial(self.change, "classes"), say)
        self._class_names: list[str] = []
        bar, pages = self._tabs.layout
        bar.styles = {"flex": "1 1 560px"}
        # A lesson's frame hides the tabs, and the picker with them.
        picker = pn.pane.Bokeh(self._picker.menu, margin=0, visible=bar.param.visible)
        top = pn.Row(bar, picker, sizing_mode="stretch_width", styles={"flex-wrap": "wrap"})
        self.body = pn.Column(top, SetAside(self).layout, pages, sizing_mode="stretch_both")
        self.recorder = Recorder(store, lambda state: state.data == "record", self._receive_recorded)

    @classmethod
    def schema(cls, served: Mapping[str, it.Signals]) -> Schema[BankState]:
        return serving(cls.defaults, served, served_signals) if served else Schema(cls.defaults, OPENING)

    @classmethod
    def panels(cls, state: BankState) -> Mapping[str, str]:
        return TABS[state.tab].panels

    def played(self, state: BankState) -> set[str]:
        """The other tabs take the number of bands from the tree, and must follow a late move."""
        return {"lam", "k", "hull"} if state.tab == "tree" else set()

    def unused(self, state: BankState) -> set[str]:
        used = {"data", "seed", *TABS[state.tab].uses}
        if state.data == "planted":
            used |= {"planted", "amplitude", "planted_with"}
        used |= {name for name in ("classes", "exclude") if getattr(state, name)}
        return {*self.in_sight, *self.under_more} - used

    def adjusted(self, state: BankState, changed: str) -> BankState:
        state = replace(state, has_played=False)
        if changed == "data":
            return state if self.reader.is_pending_for(state) else state.for_new_data()
        if changed in ("pattern", "label"):
            return state.for_new_classes()
        if changed == "classes":
            return replace(state, lam=None, example=0)
        if changed == "depth":
            return replace(state, depth=self.state.depth).at_depth(state.depth)
        if changed == "wavelet" and state.tab == "compare":
            return replace(self.state.with_planting_pinned(), wavelet=state.wavelet)
        if changed in ("criterion", "penalty", "loudness"):
            state = replace(state, lam=None)  # λ has another scale under each of these.
        return state.without_edits() if changed in ("criterion", "bands") else state

    def compute(self, state: BankState) -> Iterator[tuple[str, Any]]:
        steps = BankSteps(state, self.results)
        self._class_names = steps.class_names
        for scene in TABS[state.tab].compute(steps):
            yield state.tab, scene

    def draw(self, scene: tuple[str, Any]) -> None:
        self._picker.show(self._class_names, self.state.classes, self.state.exclude)
        self._tabs.pages[scene[0]].draw(scene[1], self.state)

    def recipe(self, state: BankState) -> Recipe:
        return TABS[state.tab].recipe(BankSteps(state, self.results))

    def figure(self, state: BankState) -> LayoutDOM:
        """The Data tab has no bank of its own, and gives the tree, with its own parts hidden for lessons."""
        if state.tab != "data":
            return self._drawn(TABS[state.tab], state)
        figure, data = self._drawn(TreeTab, state), self._drawn(DataTab, state)
        data.visible = False
        figure.children.append(data)
        return figure

    def _drawn(self, kind: type[Tab[Any]], state: BankState) -> Any:
        # A saved player cannot ask for what it lacks.
        tab, steps = kind(None), BankSteps(replace(state, has_played=True), self.results)
        # After its one scene, the Data tab may go on to complain of a setting that it has worked around.
        *_, scene = islice(tab.compute(steps), 1 if kind is DataTab else None)
        tab.draw(scene, state)
        return tab.layout

    def other_downloads(self) -> list[Download[BankState]]:
        return [
            Download("The bank (JSON)", "bank.json", self._bank, self._tag),
            Download("Its features, for each frame (CSV)", "features.csv", self._features, self._tag),
        ]

    def _bank(self, state: BankState) -> str:
        return self.results.of(BankSteps(state, self.results).bank).to_json()

    def _tag(self, state: BankState) -> str:
        """The tabs may show different banks, and no two of those may share a file's name."""
        bank = self.results.of(BankSteps(state, self.results).bank)
        how = "hand" if isinstance(bank.n_bands, list) else bank.criterion
        return f"{len(bank.bands_)}-by-{how}-{fingerprint(bank.to_json())}"

    def _features(self, state: BankState) -> str:
        steps = BankSteps(state, self.results)
        bank, signals = self.results.of(steps.bank), self.results.of(steps.signals)
        if len(signals.frames) * len(bank.get_feature_names_out()) > MAX_FEATURES:
            raise it.InputError(
                f"A download holds at most {MAX_FEATURES:,} features; “infotiles bank” writes any number"
            )
        with self.results.memory.counting():
            # As pieces, as text, as bytes and as a message, at 20 characters a number.
            size = 80 * len(signals.frames) * len(bank.get_feature_names_out())
            claim_memory(size, "This download", "choose fewer bands, or run “infotiles bank”")
            return "".join(features_csv(bank, signals))

    def _receive_recorded(self, files: tuple[File, ...]) -> None:
        self.go_to(self.state.with_recorded(files))
