"""The gains of a packet tree, and the tree being pruned."""

import math

import numpy as np
from bokeh.core.property.vectorization import field
from bokeh.layouts import column
from bokeh.models import ColumnDataSource, HoverTool, Legend, LegendItem, Range1d

import infotiles as it
from infotiles.frontend.nodes import column_of, nodes_to

from ..panels import Readout, when_without
from ..player import Player
from ..style import BLUE, GREEN, GREY, ORANGE, VERMILION, colours, drawn_in_browser, plain_text, plot, script
from .gains import ALIGNED, IN_NATS, GainsFigure, band_tip, frequency_unit, with_unit

MAX_CLASSES_IN_LEGEND = 8
# Where no band tells this many nats, all stay pale.
FULL_TINT = 0.1
COST_NAMES = {"linear": "", "sqrt": ", as √k", "log": ", as ln k", "quadratic": ", as k²"}


def node_at(frequency: float, height: float, deepest: int, sample_rate: float | None) -> tuple[int, int]:
    """The node under a click on a plot of level against frequency."""
    level = int(np.clip(round(height), 0, deepest))
    width = it.band_edges([(level, 0)], sample_rate)[0, 1]
    return level, int(np.clip(frequency // width, 0, 2**level - 1))


class BankFigure:
    """Holds every best tree, so that the browser moves λ without the server."""

    def __init__(self) -> None:
        self.lam = Player(
            "lam", "Penalty weight λ (log scale)", "Number((10 ** tick).toPrecision(3)).toString()"
        )
        self.count = Player("k", "Number of bands k")
        self.count.layout.visible = False
        self._caption, readout = plain_text("caption", min_height=21), Readout(2, syncable=False)
        self._frequencies = Range1d(0, 1)
        self._trees = ColumnDataSource(
            {"leaves": [], "score": [], "cost": [], "selected_from": [], "k": []}, name="trees"
        )
        bands = drawn_in_browser("bands", "low", "high", "centre", "level", "shade")
        branches = drawn_in_browser("branches", "x0", "y0", "x1", "y1", "alpha")
        marker, tangent = (drawn_in_browser(name, "cost", "score") for name in ("marker", "tangent"))
        self._inspected = ColumnDataSource(
            {"low": [], "high": [], "centre": [], "level": []}, name="inspected"
        )

        self._add_tree(branches, bands)
        self.gains = GainsFigure(self._frequencies, self._inspected)
        self._add_spectra(bands)
        self._add_curve(marker, tangent)
        redraw = script(
            "pruning",
            trees=self._trees,
            lam=self.lam.slider,
            count=self.count.slider,
            branches=branches,
            bands=bands,
            marker=marker,
            tangent=tangent,
            caption=self._caption,
            readings=readout.readings,
        )
        self._caption.syncable = False
        for model, change in [
            (self.lam.slider, "value"),
            (self.count.slider, "value"),
            (self._trees, "data"),
            (self._trees, "tags"),
            (self.tree, "inner_width"),
        ]:
            model.js_on_change(change, redraw)
        for player in (self.lam, self.count):
            player.take_keys(self.tree)
        self.header = column(
            self._caption,
            self.gains.caption,
            readout.layout,
            self.gains.readout.layout,
            self.lam.layout,
            self.count.layout,
            sizing_mode="stretch_width",
        )
        self.by_frequency = column(self.tree, self.gains.layout, self._spectra, sizing_mode="stretch_both")
        self._adapt_to_lessons()

    def show(
        self, analysis: it.BandAnalysis, path: it.PruningPath, lam: float, k: int, by_size: bool
    ) -> None:
        top, unit = it.band_edges([(0, 0)], analysis.sample_rate)[0, 1], frequency_unit(analysis.sample_rate)
        self._frequencies.end = top
        for chart in (self.tree, self.gains.plot, self._spectra):
            chart.xaxis.axis_label = f"Frequency ({unit})"
        self.tree.y_range.start = analysis.depth + 0.4
        self.gains.show(analysis)
        telling = self._show_alone(analysis)
        self._show_spectra(analysis, top)

        sizes, selected_from = (path.to_frame()[key].to_numpy() for key in ("leaves", "lambda_from"))
        score_label = with_unit("sum of gains", analysis.criterion)
        self._trees.tags = [
            {
                "top": top,
                "unit": unit,
                "bySize": by_size,
                "scoreLabel": score_label,
                "alone": telling.tolist(),
                "inNats": analysis.criterion in IN_NATS,
            }
        ]
        self._trees.data = {
            "leaves": [[column_of(leaf) for leaf in path.of_size(size)] for size in sizes.tolist()],
            "score": path.scores,
            "cost": path.costs,
            "selected_from": selected_from,
            "k": sizes,
        }
        self._hull.data = {"cost": path.costs[path.sizes - 1], "score": path.scores[path.sizes - 1]}
        self.curve.xaxis.axis_label = f"Number of bands k{COST_NAMES[path.penalty]}"
        self.curve.yaxis.axis_label = with_unit("Score", analysis.criterion)
        room = 0.04 * np.ptp(path.costs)
        self.curve.x_range.update(start=path.costs[0] - room, end=path.costs[-1] + room)
        margin = 0.08 * np.ptp(path.scores) or 1
        self.curve.y_range.update(start=path.scores.min() - margin, end=path.scores.max() + margin)

        stops = np.log10(path.typical_lambdas)
        self.lam.offer(stops, math.log10(lam) if lam > 0 else stops[0], step=0.002)
        self.count.offer(sizes.tolist(), min(k, len(sizes)))
        self.lam.layout.visible, self.count.layout.visible = not by_size, by_size

    def mark(self, node: tuple[int, int], sample_rate: float | None) -> None:
        """Outline the node that is being inspected."""
        low, high = it.band_edges([node], sample_rate).T
        self._inspected.data = {"low": low, "high": high, "centre": (low + high) / 2, "level": [node[0]]}

    def _adapt_to_lessons(self) -> None:
        whole, tree, heat, spectra = self.by_frequency, self.tree, self.gains.plot, self._spectra
        hidden, narrow = {"visible": False}, {"min_border_left": 56}
        plain = (tree.title, {"text": "The tree; pruned branches fade"}), (self._tint, hidden)
        when_without(whole, tree, (tree, narrow), (self._ring, hidden), *plain)
        when_without(
            whole,
            heat,
            (heat, narrow),
            (self.gains.outline, hidden),
            (heat.title, {"text": "Gain of each split"}),
        )
        when_without(
            whole,
            spectra,
            (spectra, narrow),
            (spectra.title, {"text": "The bands, and each class's spectrum"}),
            (spectra.xaxis[0].ticker, {"desired_num_ticks": 3}),
            (spectra.legend[0], {"glyph_width": 8, "label_standoff": 2, "spacing": 4}),
        )
        titled = self.curve.title, {"text": "The best tree of each size"}
        when_without(whole, self.curve, titled, (self._dots.glyph, {"size": 8}))
        for chart in (tree, spectra):
            when_without(self.gains.layout, chart, (chart, {"min_border_right": 18}))
        for chart in (tree, heat):
            when_without(spectra, chart, (chart.xaxis[0], {"visible": True}))
            chart.xaxis.ticker.desired_num_ticks = 3

    def _add_tree(self, branches: ColumnDataSource, bands: ColumnDataSource) -> None:
        self.tree = plot(
            "tree", x_range=self._frequencies, y_range=Range1d(1, -0.4), y_axis_label="Level", **ALIGNED
        )
        self.tree.title = "The tree; green is what each band tells by itself"
        self._alone = ColumnDataSource(
            {key: [] for key in ("low", "high", "level", "told", "alpha")}, name="alone"
        )
        rows = {"y": "level", "left": "low", "right": "high", "height": 0.9}
        self._tint = self.tree.hbar(
            **rows, source=self._alone, fill_color=GREEN, fill_alpha="alpha", line_color=None
        )
        self._told = HoverTool(renderers=[self._tint])
        self.tree.add_tools(self._told)
        self.tree.segment("x0", "y0", "x1", "y1", source=branches, alpha="alpha", color=BLUE, line_width=2)
        self.tree.scatter("centre", "level", source=bands, size=7, color=ORANGE, line_color=None)
        self._ring = self.tree.scatter(
            "centre",
            "level",
            source=self._inspected,
            size=13,
            fill_color=None,
            line_color=VERMILION,
            line_width=2,
        )
        self.tree.xaxis.visible = self.tree.grid.visible = False
        self.tree.yaxis.ticker = list(range(0, 13, 2))

    def _show_alone(self, analysis: it.BandAnalysis) -> np.ndarray:
        """Tint the bands that pass their own noise floor. It gives what they tell, and 0 for the others."""
        nodes, telling = (
            nodes_to(analysis.depth),
            np.where(analysis.alone > analysis.alone_floor, analysis.alone, 0),
        )
        low, high = it.band_edges(nodes, analysis.sample_rate).T
        self._alone.data = {
            "low": low,
            "high": high,
            "level": [level for level, _ in nodes],
            "told": analysis.alone,
            "alpha": 0.6 * np.maximum(telling, 0) / max(telling.max(), FULL_TINT),
        }
        told = "By itself" if analysis.loudness else "Over the frame's median band"
        self._told.tooltips = [band_tip(analysis.sample_rate), (told, "@told{0.000} nats")]
        return telling

    def _add_spectra(self, bands: ColumnDataSource) -> None:
        self._classes = ColumnDataSource({"xs": [], "ys": [], "colour": [], "label": []}, name="spectra")
        spectra = plot(
            "spectra plot",
            x_range=self._frequencies,
            y_range=Range1d(0, 1),
            y_axis_label="Energy (dB)",
            min_height=200,
            **ALIGNED,
        )
        spectra.title = "The chosen bands, over each class's mean spectrum"
        spectra.vstrip(
            "low", "high", source=bands, fill_color=GREY, fill_alpha="shade", line_color=GREY, line_alpha=0.4
        )
        self._lines = spectra.multi_line(
            "xs",
            "ys",
            source=self._classes,
            color="colour",
            line_width=1.5,
            hover_line_width=4,
            hover_color="colour",
        )
        spectra.add_tools(
            HoverTool(renderers=[self._lines], tooltips=[("Class", "@label")], line_policy="interp")
        )
        spectra.add_layout(
            Legend(
                items=[LegendItem(label=field("label"), renderers=[self._lines])],
                orientation="horizontal",
                location="top_right",
                padding=0,
                margin=2,
            )
        )
        spectra.xgrid.visible = False
        self._spectra = spectra

    def _show_spectra(self, analysis: it.BandAnalysis, top: float) -> None:
        classes, bands = analysis.spectra.shape
        self._classes.data = {
            "xs": [(np.arange(bands) + 0.5) * top / bands] * classes,
            "ys": list(analysis.spectra),
            "colour": colours(classes),
            "label": [str(name) for name in analysis.classes],
        }
        self._spectra.yaxis.axis_label = "Energy (dB)" if analysis.loudness else "Share of energy (dB)"
        few = classes <= MAX_CLASSES_IN_LEGEND
        self._spectra.legend.visible = few
        quietest, loudest = analysis.spectra.min(), analysis.spectra.max()
        span = max(loudest - quietest, 1)
        self._spectra.y_range.update(
            start=quietest - 0.05 * span, end=loudest + (0.3 if few else 0.05) * span
        )
        self._lines.glyph.update(line_width=2 if few else 1, line_alpha=1 if few else 0.6)

    def _add_curve(self, marker: ColumnDataSource, tangent: ColumnDataSource) -> None:
        self._hull = ColumnDataSource({"cost": [], "score": []}, name="hull")
        self.curve = plot(
            "curve",
            x_range=Range1d(0, 1),
            y_range=Range1d(0, 1),
            min_height=200,
        )
        self.curve.title = "Best trees, their hull, and slope λ"
        self._dots = self.curve.scatter("cost", "score", source=self._trees, size=4, color=GREY)
        self.curve.line("cost", "score", source=self._hull, color=BLUE, line_width=2)
        self.curve.line("cost", "score", source=tangent, color=ORANGE, line_width=2, line_dash="dashed")
        self.curve.scatter("cost", "score", source=marker, size=12, color=ORANGE)
        self.curve.add_tools(
            HoverTool(renderers=[self._dots], tooltips=[("Bands", "@k"), ("Score", "@score{0.000}")])
        )
