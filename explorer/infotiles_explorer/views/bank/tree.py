"""The tab that prunes the tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar, NamedTuple

from bokeh.events import Tap
from bokeh.models import ColumnDataSource

import infotiles as it
from infotiles.frontend.banks import SIZES
from infotiles.frontend.nodes import Node, column_of, nodes_to

from ...figures.bank.detail import NodeDetail
from ...figures.bank.gains import BOX, GainMap, highest_frequency
from ...figures.bank.tree import KEY, BankFigure, node_at
from ...figures.panels import Readout, when_without
from ...figures.player import Player
from ...figures.style import PALETTE, PURPLE, plain_text
from ...reports.banks import criterion_name
from ...reports.gains import floor_readings
from ...runtime.jobs import paced
from ...runtime.steps import Recipe, call
from ..details import follow_details
from .state import LARGEST_LAMBDA, BankState
from .steps import BankSteps
from .tab import CHOOSING, Owner, Tab

# Larger trees are tested only when the player stands at them.
MAX_TESTED_AHEAD = SIZES[-1]
AWAITED, UNKNOWN = "…", "–"
CLICK, PICK = "Click a split to inspect it.", "Pick a few classes under “Tell apart”, and each is named."


class TreeScene(NamedTuple):
    analysis: it.BandAnalysis
    path: it.PruningPath
    node: Node
    remarks: list[str]
    together: dict[int, float] | None
    """What the best trees tell of held-out frames, by their sizes so far. None if they cannot be tested."""


class TreeTab(Tab[TreeScene]):
    uses = CHOOSING | {"mode", "penalty", "node", "folds"}
    panels: ClassVar = {
        "player": "player",
        "readout": "readout",
        "gain-readout": "gain readout",
        "tree": "tree",
        "gains": "heat map",
        "spectra": "spectra plot",
        "hull": "curve",
        "node": "node detail",
        "caption": "caption",
        "gain-caption": "floor caption",
    }

    def __init__(self, view: Owner | None) -> None:
        self._figure = figure = BankFigure()
        self.layout = figure.layout
        self._shown: TreeScene | None = None
        self._is_live = bool(view)
        self._remarks = plain_text("remarks", styles={"font-weight": "600"}, visible=False)
        self.layout.children.insert(0, self._remarks)

        self._detail = NodeDetail()
        self._inspected = ColumnDataSource({"low": [], "high": [], "level": [], "next": []}, name="inspected")
        outline = figure.tree.quad(
            **BOX | {"line_color": PURPLE}, source=self._inspected, fill_color=None, line_width=4
        )
        about = "Each class's energy in the two halves of a band. Click a split in the tree to choose it"
        self._split = figure.add_details("One split", about, self._detail.plot, outline)
        if view:
            self._follow(view)
        else:
            # Lessons also show the gains without the tree.
            self._bare, self._floor = (
                GainMap("heat map", "bare gains", figure.frequencies),
                Readout(3, "gain readout"),
            )
            self._bare.plot.visible = self._floor.layout.visible = False
            self.layout.children += [self._floor.layout, self._bare.plot]
            when_without(self.layout, figure.tree, (outline, {"visible": False}))

    @staticmethod
    def compute(steps: BankSteps) -> Iterator[TreeScene]:
        """The tree at once, and then again with what its bands tell together."""
        state, analysis, path = steps.state, steps.results.of(steps.analysis), steps.results.of(steps.path)
        nodes, size = nodes_to(analysis.depth - 1), len(steps.results.of(steps.tree))
        asked = len(nodes) if state.node is None else state.node
        node = nodes[asked if asked < len(nodes) else analysis.gains.argmax()]
        scene = TreeScene(analysis, path, node, list(_remarks(state, analysis)), {})
        ahead = range(1, min(len(path.scores), MAX_TESTED_AHEAD) + 1) if state.has_played else ()
        sizes = sorted({size, *ahead}, key=lambda each: abs(each - size))
        known = [each for each in sizes if steps.results.has(steps.information_of(each))]
        together = {each: steps.results.of(steps.information_of(each)) for each in known}
        yield scene._replace(together=dict(together))

        def tested(wanted: list[int]) -> Iterator[TreeScene]:
            for each in wanted:
                if each not in together:
                    together[each] = steps.results.of(steps.information_of(each))
                    yield scene._replace(together=dict(together))

        try:
            yield from tested([size])
            yield from paced(tested(sizes))
        except it.InputError as error:
            untested = f"The bands cannot be tested on held-out frames: {error}."
            yield scene._replace(remarks=[*scene.remarks, untested], together=None)

    def draw(self, scene: TreeScene, state: BankState) -> None:
        shown, self._shown = self._shown, scene
        analysis, figure = scene.analysis, self._figure
        # A player in motion is ahead of the state, and must not be put back.
        if not (shown and shown.path is scene.path and (state.has_played or shown.remarks is scene.remarks)):
            lam = analysis.opening_lambda(scene.path.penalty) if state.lam is None else state.lam
            figure.show(analysis, scene.path, lam, state.k, by_size=state.mode == "size")
            figure.open(figure.hull, state.hull)
        if not (shown and shown.analysis is analysis and shown.node == scene.node):
            self._show_node(analysis, scene.node)
        figure.open(self._split, state.node is not None)
        is_coming = self._is_live and scene.together is not None
        figure.show_together(scene.together or {}, AWAITED if is_coming else UNKNOWN)
        self._remarks.update(text=" ".join(scene.remarks), visible=bool(scene.remarks))
        if self._is_live:
            figure.key.text = f"{KEY} {CLICK if len(analysis.classes) <= len(PALETTE) else PICK}"
        else:
            self._bare.show(analysis)
            self._floor.show(*floor_readings(analysis))

    @staticmethod
    def recipe(steps: BankSteps) -> Recipe:
        table = call(it.BandAnalysis.to_frame, steps.analysis, steps.tree)
        numbers = {
            "Sum of gains": steps.score,
            "Told together, held out (nats)": call(
                format, steps.information_of(len(steps.results.of(steps.tree))), ".2f"
            ),
            "All there is to tell (nats)": call(format, steps.analysis.attribute("entropy"), ".2f"),
        }
        return Recipe(table, steps.readings() | numbers)

    def _show_node(self, analysis: it.BandAnalysis, node: Node) -> None:
        low, high = it.band_edges([node], analysis.sample_rate).T
        self._inspected.data = {"low": low, "high": high, "level": [node[0]], "next": [node[0] + 1]}
        self._detail.show(analysis, node)

    def _follow(self, view: Owner) -> None:
        figure = self._figure
        view.follow(figure.lam, "lam", lambda at: min(float(f"{10**at:.6g}"), LARGEST_LAMBDA))
        view.follow(figure.count, "k", round)
        for player in (figure.lam, figure.count):
            player.slider.on_change(
                "value", lambda _name, _old, _new, player=player: self._moved(view, player)
            )
        follow_details(view, figure.hull, "hull", True, False)
        self._split.button.on_change("active", lambda _name, _old, is_open: self._toggled(view, is_open))
        figure.tree.on_event(Tap, partial(self._inspect, view))

    def _moved(self, view: Owner, player: Player) -> None:
        """Testing every size costs ten times what the picture does, so it waits for the first move."""
        state, shown = view.state, self._shown
        if player.placed is not None or state.tab != "tree" or not shown or shown.together is None:
            return
        size = state.k if state.mode == "size" else len(shown.path.at(state.lam or 0))
        if not state.has_played or size not in shown.together:
            view.store.put(replace(state, has_played=True))

    def _toggled(self, view: Owner, is_open: bool) -> None:
        if self._shown and is_open != (view.state.node is not None):
            view.change("node", column_of(self._shown.node) if is_open else None)

    def _inspect(self, view: Owner, tap: Tap) -> None:
        if self._shown and tap.x <= highest_frequency(shown := self._shown.analysis):
            view.change("node", column_of(node_at(tap.x, tap.y - 0.5, shown.depth - 1, shown.sample_rate)))


def _remarks(state: BankState, analysis: it.BandAnalysis) -> Iterator[str]:
    """Settings that this tab has worked around."""
    splits = len(analysis.gains)
    if state.mode == "size" and state.k > splits + 1:
        yield f"This depth allows at most {splits + 1} bands, so those are shown."
    if state.node is not None and state.node >= splits:
        yield f"This depth has no split numbered {state.node}, so the best one is shown."
    if analysis.criterion != state.criterion:
        yield (
            f"{criterion_name(state.criterion)} gives no gain to a single split, so this tab uses "
            f"{criterion_name(analysis.criterion)}. “Edit and listen” shows the bands that you asked for."
        )
