"""The tab that prunes the tree."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, NamedTuple

from bokeh.events import Tap
from bokeh.layouts import column
from bokeh.models import LayoutDOM

import infotiles as it
from infotiles.frontend.nodes import Node, column_of, nodes_to

from ...figures.bank.detail import node_detail
from ...figures.bank.tree import BankFigure, node_at
from ...figures.style import beside
from ...runtime.steps import Recipe, call
from .state import LARGEST_LAMBDA, BankState
from .steps import BankSteps
from .tab import CHOOSING, Owner, Tab


class TreeScene(NamedTuple):
    analysis: it.BandAnalysis
    path: it.PruningPath
    node: Node
    detail: LayoutDOM


class TreeTab(Tab[TreeScene]):
    uses = CHOOSING | {"mode", "penalty", "node"}
    panels: ClassVar = {
        "player": "player",
        "readout": "readout",
        "gain-readout": "gain readout",
        "tree": "tree",
        "gains": "gains with scale",
        "spectra": "spectra plot",
        "hull": "curve",
        "node": "node detail",
        "caption": "caption",
        "gain-caption": "floor caption",
    }

    def __init__(self, view: Owner | None) -> None:
        self._figure = figure = BankFigure()
        self._side = column(figure.curve, sizing_mode="stretch_both", max_width=400)
        self.layout = column(
            figure.header, beside(figure.by_frequency, self._side), sizing_mode="stretch_both"
        )
        self._analysis: it.BandAnalysis | None = None
        if view:
            figure.gains.plot.title.text += "; click to inspect"
            view.follow(figure.lam, "lam", lambda at: min(float(f"{10**at:.6g}"), LARGEST_LAMBDA))
            view.follow(figure.count, "k", round)
            for clickable in (figure.tree, figure.gains.plot):
                clickable.on_event(Tap, partial(self._inspect, view))

    @staticmethod
    def compute(steps: BankSteps) -> Iterator[TreeScene]:
        state, analysis, path = steps.state, steps.results.of(steps.analysis), steps.results.of(steps.path)
        nodes = nodes_to(analysis.depth - 1)
        asked = len(nodes) if state.node is None else state.node
        node = nodes[asked if asked < len(nodes) else analysis.gains.argmax()]
        yield TreeScene(analysis, path, node, node_detail(analysis, node))
        if state.k > len(path.scores) and state.mode == "size":
            raise it.InputError(f"k must be at most {len(path.scores)} at this depth, so that is shown")
        if state.node is not None and asked >= len(nodes):
            raise it.InputError(f"node must be below {len(nodes)} at this depth, so the best split is shown")
        if analysis.criterion != state.criterion:
            raise it.InputError(
                f"{state.criterion} gives no gain to a split by itself, so this tab shows cmi; "
                f"“Edit and listen” shows the bands of {state.criterion}"
            )

    def draw(self, scene: TreeScene, state: BankState) -> None:
        self._analysis = analysis = scene.analysis
        lam = analysis.opening_lambda(scene.path.penalty) if state.lam is None else state.lam
        self._figure.show(analysis, scene.path, lam, state.k, by_size=state.mode == "size")
        self._figure.mark(scene.node, analysis.sample_rate)
        self._side.children = [self._figure.curve, scene.detail]

    @staticmethod
    def recipe(steps: BankSteps) -> Recipe:
        table = call(it.BandAnalysis.to_frame, steps.analysis, steps.tree)
        return Recipe(table, steps.readings() | {"Score": steps.score})

    def _inspect(self, view: Owner, tap: Tap) -> None:
        if shown := self._analysis:
            view.change("node", column_of(node_at(tap.x, tap.y, shown.depth - 1, shown.sample_rate)))
