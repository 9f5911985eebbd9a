"""The cells view's controls, clicks and players."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from bokeh.models import LayoutDOM
from panel.pane import Bokeh

from ...figures.cells.panels import CellsFigure
from ...runtime.state import Store
from ...runtime.steps import Recipe
from ...shell.reader.reader import Reader
from ...shell.view import View
from ..distributions import method_arguments
from ..tables import MAX_MEGABYTES
from . import samples
from .state import CellsScene, CellsState
from .table import UploadedTable

TABLE_KEYS = {"x", "y", "normalise", "missing", *CellsState.reading}


class CellsView(View[CellsState, CellsScene]):
    question = "How do cells that follow the data measure information?"
    defaults = CellsState()
    in_sight = ("mode", "distribution", "pair", "r", "swap", "n", "tau", "axes", "missing", "normalise")
    reader: Reader[CellsState]
    need_input = frozenset({"table"})
    under_more = ("left", "right", "scale", "seed", "x", "y")

    def __init__(self, store: Store[CellsState], say: Callable[[str], None]) -> None:
        super().__init__(store, say)
        self._shown = self.state
        self._figure = figure = CellsFigure(self._pick)
        self.body = Bokeh(figure.layout, sizing_mode="stretch_both")
        self.reader = Reader(self, "Upload a table", MAX_MEGABYTES, lambda state: [state.table()])
        self.follow(figure.cuts, "cuts", lambda at: None if at >= figure.cuts.slider.end else round(at))
        self.follow(figure.lam, "lam", lambda at: float(f"{10**at:.6g}"))

    @classmethod
    def implied(cls, query: Mapping[str, str]) -> dict[str, str]:
        return {"mode": "table"} if TABLE_KEYS & query.keys() else {}

    @classmethod
    def panels(cls, state: CellsState) -> Mapping[str, str]:
        return {"left": "left panel", "right": "right panel", "player": "player", "caption": "caption"}

    def played(self, state: CellsState) -> set[str]:
        return {"cuts", "lam"}

    def unused(self, state: CellsState) -> set[str]:
        if state.mode == "table":
            return {"distribution", "r", "pair", "swap", "n", "left"} | _unused_sizes(state.right)
        if state.mode == "divergence":
            return state.unused() | TABLE_KEYS | {"left", "right"}
        return state.unused() | TABLE_KEYS | _unused_sizes(state.left, state.right)

    def adjusted(self, state: CellsState, changed: str) -> CellsState:
        if changed != "mode":
            return state
        # Any of these keys in the address would imply the table.
        return replace(state, **{key: getattr(self.defaults, key) for key in TABLE_KEYS})

    def compute(self, state: CellsState) -> Iterator[CellsScene]:
        if state.mode == "table":
            yield from UploadedTable.of(state, self.results).scenes(state)
        else:
            yield samples.scene(state, self.results)

    def draw(self, scene: CellsScene) -> None:
        self._shown = scene.state
        scene.show_in(self._figure, self.state.cuts, self.state.lam)

    def recipe(self, state: CellsState) -> Recipe:
        if state.mode == "table":
            return UploadedTable.of(state, self.results).recipe(state)
        return samples.recipe(state)

    def figure(self, state: CellsState) -> LayoutDOM:
        self.last_scene(state).show_in(figure := CellsFigure(), state.cuts, state.lam)
        return figure.layout

    def _pick(self, x: str, y: str) -> None:
        """The click is on the table on show, even if a later file could not be read."""
        self.reader.go_back(replace(self.state.with_upload(self._shown.files, self._shown), x=x, y=y))


def _unused_sizes(*methods: str) -> set[str]:
    return {"tau", "scale"}.difference(*(method_arguments(method, 0, 0) for method in methods))
