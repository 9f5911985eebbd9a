"""The tree of bands being pruned, drawn over the gains of its splits."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from bokeh.layouts import column, row
from bokeh.models import ColumnDataSource, CustomJS, HoverTool, Plot, Range1d

import infotiles as it
from infotiles.frontend.nodes import column_of

from ...reports.gains import floor_in_words, with_unit
from ..details import Details
from ..panels import Readout, when_without
from ..player import Player
from ..style import (
    GREY,
    ORANGE,
    UPRIGHT,
    beside,
    drawn_in_browser,
    plain_text,
    script,
    small_text,
    stack,
    type_size,
)
from .colour_bar import LEFT, RIGHT
from .gains import BOX, KEYS, GainMap, band_tip, frequency_unit, highest_frequency
from .hull import HullFigure
from .spectra import SpectraFigure

INK, PAPER = "#10202c", "#ffffff"
PRUNED_ALPHA = 0.28
# An upright page scrolls, so its plots need not be squeezed.
WHOLE = "{ :host { min-height: min-content !important; } }"
TALL = f"{{ :host > * {{ min-height: {type_size(230)} !important; }} }}"
KEY = "Faded splits are pruned. Orange marks the bands, and is stronger below if one tells more by itself."
HINTS = (
    "The leaves of the tree. Each gives a classifier one number for each frame: its energy.",
    "The gains of the splits that are kept, added up. Bands repeat one another, so this can exceed all "
    "that there is to tell. It leaves out what loudness alone tells.",
    "What a classifier learns of the class from all these bands, on frames that it has not seen. Each fold "
    "chooses its own bands. The ceiling is the entropy of the class.",
)


def node_at(frequency: float, height: float, deepest: int, sample_rate: float | None) -> tuple[int, int]:
    """The node under a click on a plot of level against frequency."""
    level = int(np.clip(round(height), 0, deepest))
    width = it.band_edges([(level, 0)], sample_rate)[0, 1]
    return level, int(np.clip(frequency // width, 0, 2**level - 1))


class BankFigure:
    """Holds every best tree, so that the browser moves λ without the server."""

    def __init__(self) -> None:
        self.lam = Player("lam", "Price of a band, λ", "Number((10 ** tick).toPrecision(3)).toString()")
        self.count = Player("k", "Number of bands")
        self.count.layout.visible = False
        caption, readout = plain_text("caption", min_height=21, syncable=False), Readout(3, syncable=False)
        readout.explain(*HINTS)
        # The script writes without laying the page out again, so the room for its words is taken now.
        readout.show("…\nbands", "…\nsum of gains (nats)", "…\nnats told together, held out")
        self.frequencies = Range1d(0, 1)
        self._trees = ColumnDataSource(
            {"leaves": [], "score": [], "cost": [], "selected_from": [], "k": []}, name="trees"
        )
        self._together = ColumnDataSource({"k": [], "text": []}, name="together")
        bands = drawn_in_browser("bands", "low", "high", "centre", "level", "alone", "shade")
        kept = drawn_in_browser("kept splits", *KEYS, "alpha")
        branches = drawn_in_browser("branches", "x0", "y0", "x1", "y1", "alpha")
        self._add_tree(kept, branches, bands)
        self._spectra, self._hull = SpectraFigure(self.frequencies, bands), HullFigure(self._trees)
        redraw = script(
            "pruning",
            trees=self._trees,
            splits=self._gains.splits,
            together=self._together,
            lam=self.lam.slider,
            count=self.count.slider,
            kept=kept,
            branches=branches,
            bands=bands,
            price=self._gains.colour_bar.price,
            marker=self._hull.marker,
            tangent=self._hull.tangent,
            caption=caption,
            readings=readout.readings,
        )
        for model, change in [
            (self.lam.slider, "value"),
            (self.count.slider, "value"),
            (self._trees, "data"),
            (self._trees, "tags"),
            (self._together, "data"),
            (self.tree, "inner_width"),
        ]:
            model.js_on_change(change, redraw)
        for player in (self.lam, self.count):
            player.take_keys(self.tree)

        self._buttons, self._side = row(align="center"), stack(max_width=380, visible=False)
        about = "The sum of gains of the best tree of each size, and the hull on which λ picks one"
        self.hull = self.add_details("Every size", about, self._hull.plot)
        numbers = column(readout.layout, sizing_mode="stretch_width", styles={"flex": "1 1 min(100%, 560px)"})
        top = row(numbers, self._buttons, sizing_mode="stretch_width", styles={"flex-wrap": "wrap"})
        plots = beside(stack(self.tree, self._spectra.plot), self._side)
        plots.stylesheets = [*plots.stylesheets, UPRIGHT + WHOLE]
        for part in plots.children:
            part.stylesheets = [*part.stylesheets, UPRIGHT + TALL]
        self._notes, self.key = small_text("floor caption"), small_text("key", text=KEY)
        players = self.lam.layout, self.count.layout
        self.layout = stack(top, caption, *players, plots, self.key, self._notes)
        when_without(self._spectra.plot, self.tree, (self.tree.xaxis[0], {"visible": True}))

    def add_details(self, label: str, hint: str, chart: Plot, *marks: Any) -> Details:
        """A plot that a button opens beside the tree."""
        details = Details(label, hint, chart, *marks)
        self._buttons.children.append(details.button)
        self._side.children.append(chart)
        parts = {"side": self._side, "buttons": self._buttons}
        code = "side.visible = buttons.children.some((button) => button.active)"
        details.button.js_on_change("active", CustomJS(code=code, args=parts))
        return details

    def open(self, details: Details, is_open: bool) -> None:
        details.show(is_open)
        self._side.visible = any(button.active for button in self._buttons.children)

    def show(
        self, analysis: it.BandAnalysis, path: it.PruningPath, lam: float, k: int, by_size: bool
    ) -> None:
        top = highest_frequency(analysis)
        self.frequencies.update(start=0, end=RIGHT * top)
        self._gains.show(analysis)
        # One broken line draws the whole tree far quicker than a line for each fork.
        low, high, level = (self._gains.splits.data[key][:, np.newaxis] for key in ("low", "high", "level"))
        across, down = np.array([[0.25, 0.5, 0.75, np.nan], [1, 0, 1, np.nan]])
        self._forks.data = {"x": (low + (high - low) * across).ravel(), "y": (level + down).ravel()}
        self._spectra.show(analysis)
        self._hull.show(path, analysis.criterion)
        self._notes.text = floor_in_words(analysis)
        told = "By itself it tells" if analysis.loudness else "Over the frame's median band it tells"
        self._told.tooltips = [band_tip(analysis.sample_rate), (told, "@alone{0.000} nats")]

        sizes, selected_from = (path.to_frame()[key].to_numpy() for key in ("leaves", "lambda_from"))
        self._trees.tags = [
            {
                "top": top,
                "unit": frequency_unit(analysis.sample_rate),
                "bySize": by_size,
                "isLinear": path.penalty == "linear",
                "scoreLabel": with_unit("sum of gains", analysis.criterion),
                "alone": analysis.alone.tolist(),
                "aloneFloor": analysis.alone_floor,
                "entropy": analysis.entropy,
                "bar": {"left": LEFT * top, "right": RIGHT * top, "brightest": self._gains.brightest},
            }
        ]
        self._trees.data = {
            "leaves": [[column_of(leaf) for leaf in path.of_size(size)] for size in sizes.tolist()],
            "score": path.scores,
            "cost": path.costs,
            "selected_from": selected_from,
            "k": sizes,
        }
        stops = np.log10(path.typical_lambdas)
        self.lam.offer(stops, math.log10(lam) if lam > 0 else stops[0], step=0.002)
        self.count.offer(sizes.tolist(), min(k, len(sizes)))
        self.lam.layout.visible, self.count.layout.visible = not by_size, by_size

    def show_together(self, nats: Mapping[int, float], otherwise: str) -> None:
        """What the best tree of each size tells of held-out frames, and what stands for any other size."""
        texts = [otherwise, *(f"{each:.2f}" for each in nats.values())]
        self._together.data = {"k": [0, *nats], "text": texts}

    def _add_tree(self, kept: ColumnDataSource, branches: ColumnDataSource, bands: ColumnDataSource) -> None:
        self._gains = GainMap("tree", "gains", self.frequencies, PRUNED_ALPHA)
        self.tree = tree = self._gains.plot
        tree.update(min_border_bottom=6, styles={"flex-grow": "1.25"})
        tree.xaxis.visible = False
        self._forks = ColumnDataSource({"x": [], "y": []})
        tree.line("x", "y", source=self._forks, color=GREY)
        tree.quad(**BOX, source=kept, fill_color="colour", fill_alpha="alpha")
        # A dark line in a light one shows on any colour.
        for colour, width in ((PAPER, 5), (INK, 2.5)):
            look = {"alpha": "alpha", "color": colour, "line_width": width, "line_cap": "round"}
            tree.segment("x0", "y0", "x1", "y1", source=branches, **look)
        tree.segment("low", "level", "high", "level", source=bands, color=ORANGE, line_width=4)
        leaves = tree.scatter("centre", "level", source=bands, size=9, fill_color=ORANGE, line_color=INK)
        self._told = HoverTool(renderers=[leaves], attachment="above")
        tree.add_tools(self._told)
