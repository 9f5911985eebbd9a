"""Points in the plane under the cells of two methods, side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from bokeh.layouts import row

from ..panels import Readout
from ..player import Player
from ..style import beside, plain_text, script, small_text, stack, type_size
from .matrix import MatrixFigure
from .picture import CellsPicture, Tiling
from .plane import MAX_POINTS_DRAWN
from .square import Shared, Square

MAX_STOPS = 150
READINGS = 3
# Set from outside, since a lesson may show the caption in a column, where a basis would be a height.
SHARES = f"""
:host > .bk-Row {{ flex: 0 1 auto !important; width: auto !important; }}
:host > .bk-Div {{ flex: 1 1 {type_size(330)} !important; }}
"""
NATS = "Information is counted in nats. One nat is 1.44 bits, and independent variables share 0."


class Reading(NamedTuple):
    number: str
    label: str
    hint: str


class CellsFigure:
    """Holds every stage of each construction, so that the browser plays it without the server."""

    def __init__(self, on_pair: Callable[[str, str], None] | None = None) -> None:
        self.cuts = Player("cuts", "Cuts made")
        self.lam = Player("lam", "Penalty λ on each cell", "Number((10 ** tick).toPrecision(3)).toString()")
        self.lam.layout.visible = False
        self.matrix = MatrixFigure(on_pair)
        self._picture: CellsPicture | None = None
        self._caption = plain_text("caption")
        self._notes = small_text("notes", visible=False)
        self._readout = Readout(READINGS, syncable=False)
        self._shared = Shared()
        self._squares = [
            Square(side, self._shared, self.cuts.slider, self.lam.slider) for side in ("left", "right")
        ]
        write = script("readings", readout=self._readout.layout, places=self._readout.readings)
        self._readout.layout.js_on_change("tags", write)
        self._squares[1].plot.js_on_change("inner_width", write)
        for player in (self.cuts, self.lam):
            player.take_keys(self._squares[1].plot)
            player.layout.styles = {**player.layout.styles, "min-width": "min(420px, 100%)"}
        wrapping = {"flex-wrap": "wrap", "align-items": "center", "row-gap": "4px"}
        words = row(
            self._readout.layout,
            self._caption,
            sizing_mode="stretch_width",
            styles=wrapping,
            stylesheets=[SHARES],
        )
        self._players = row(self.cuts.layout, self.lam.layout, sizing_mode="stretch_width", styles=wrapping)
        panels = beside(self.matrix.layout, *(square.layout for square in self._squares))
        self.layout = stack(words, self._notes, self._players, panels)
        # Until there is something to show, there would be only bare axes.
        self.layout.styles = {"visibility": "hidden"}

    def show(
        self,
        picture: CellsPicture,
        caption: str,
        axes: Sequence[str],
        cuts: int | None,
        lam: float | None,
        matrix: pd.DataFrame | None = None,
        normalised: bool = False,
        readings: Sequence[Reading] = (),
        notes: str = "",
    ) -> None:
        """With one tiling, a `matrix` may stand in place of the left panel.

        Any `readings` are the answer, in place of the sums over the cells.
        """
        self.layout.styles = {"visibility": "inherit"}
        if matrix is not None:
            self.matrix.show(matrix, *axes, normalised=normalised)
        of_each = " of each" if len(picture.layers) > 1 else ""
        thinning = f" Only {MAX_POINTS_DRAWN:,} points are drawn{of_each}." if picture.is_thinned else ""
        self._caption.text = caption + thinning
        self._notes.update(text=notes, visible=bool(notes))
        truth = [] if picture.truth is None else [Reading(f"{picture.truth:.3f} nats", "true value", NATS)]
        self._read_out(readings or truth)
        tilings = picture.tilings
        self._offer_cuts(max((each.step for each in tilings if each.lambdas is None), default=0), cuts)
        self._offer_lambdas(next((each for each in tilings if each.lambdas is not None), None), lam)
        if picture is self._picture:
            return
        self._picture = picture
        self.matrix.layout.visible = matrix is not None
        self._squares[0].layout.visible = len(tilings) == 2
        self._shared.show(picture)
        # Each player stands over the panel that it moves.
        order = 1 if tilings[0].lambdas is None else -1
        self._players.children = [self.cuts.layout, self.lam.layout][::order]
        for square, each in zip(self._squares[-len(tilings) :], tilings, strict=True):
            square.show(picture, each, axes, leads=not readings)

    def _read_out(self, readings: Sequence[Reading]) -> None:
        """The browser writes them, since text from the server would lay out the whole page again."""
        self._readout.explain(*(each.hint for each in readings))
        self._readout.layout.update(
            tags=[f"{each.number}\n{each.label}" for each in readings], visible=bool(readings)
        )
        for at, place in enumerate(self._readout.layout.children):
            place.update(visible=at < len(readings), sizing_mode=None, margin=(0, 14, 0, 0))

    def _offer_cuts(self, last: int, cuts: int | None) -> None:
        self.cuts.layout.visible = last > 0
        stops = np.unique(np.geomspace(1, last + 1, min(MAX_STOPS, last + 1)).round()) - 1
        self.cuts.offer(
            range(last + 1) if last < MAX_STOPS else stops, last if cuts is None else min(cuts, last)
        )

    def _offer_lambdas(self, pruned: Tiling | None, lam: float | None) -> None:
        """The slider holds log10 of λ, and stops in the middle of each tree's range."""
        if pruned is None or pruned.lambdas is None or len(pruned.lambdas) < 2:
            self.lam.layout.visible = False
            return
        self.lam.layout.visible = True
        edges = np.log10(pruned.lambdas[:-1])
        edges = np.concatenate([[edges[0] + 0.2], edges, [edges[-1] - 0.2]])
        middles = (edges[:-1] + edges[1:]) / 2
        stops = middles[np.unique(np.geomspace(1, len(middles), MAX_STOPS).round().astype(int)) - 1]
        position = middles[pruned.step] if lam is None else np.log10(lam) if lam else middles[-1]
        self.lam.offer(stops[::-1], position, step=0.001)
