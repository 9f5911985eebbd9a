"""A classification tree's regions, which merge as α rises."""

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool, NumeralTickFormatter, Range1d
from numpy.typing import ArrayLike

import infotiles as it

from ..legends import Key, Keys
from ..style import GREEN, GREY, PURPLE, colours, drawn_in_browser, plot, stack
from .frames import SIDE_WIDTH, ClassPoints, FramesFigure, as_percent

BOXES = ("left", "bottom", "right", "top", "colour")
TREES = ("alpha", "leaves", "training_error", "test_error")


class CartFigure(FramesFigure):
    hints = (
        "The boxes into which the tree cuts the plane. Each names its commonest class, and stays only if "
        "it saves more than its price.",
        "The share of the points drawn here, from which the tree learned, that it gets wrong.",
        "The share that it gets wrong among points that it never saw. This is the one that counts.",
    )

    def __init__(self) -> None:
        super().__init__("alpha", "Number((10 ** tick).toPrecision(3)).toString()", *TREES)
        self._nodes = ColumnDataSource({key: [] for key in (*BOXES, "from", "until")})
        regions, mark = drawn_in_browser("regions", *BOXES), drawn_in_browser("chosen tree", *TREES)
        self._plane = plane = plot("regions plot", x_range=Range1d(0, 1), y_range=Range1d(0, 1))
        plane.quad(source=regions, fill_color="colour", fill_alpha=0.25, line_color=GREY)
        self._points = ClassPoints(plane)

        self._errors = errors = plot(
            "cart errors plot",
            x_axis_type="log",
            x_axis_label="Number of regions",
            y_axis_label="Error rate",
            min_height=240,
            min_border_right=20,
        )
        errors.vspan("leaves", source=mark, color=GREY, line_dash="dotted", line_width=2)
        for key, label, colour in [("training_error", "Training", GREEN), ("test_error", "Test", PURPLE)]:
            style = {"source": self._frames, "color": colour}
            errors.line("leaves", key, line_width=2.5, **style)
            dots = errors.scatter("leaves", key, size=5, **style)
            errors.scatter("leaves", key, source=mark, size=14, color=colour)
            tips = [
                ("Regions", "@leaves"),
                ("From the price", "@alpha"),
                (f"{label} error", f"@{key}{{0.0%}}"),
            ]
            errors.add_tools(HoverTool(renderers=[dots], tooltips=tips))
        errors.xaxis.ticker = [digit * 10**power for power in range(4) for digit in (1, 2, 5)]
        errors.xaxis.formatter = NumeralTickFormatter(format="0,0")
        as_percent(errors.yaxis)
        self._keys = Keys(errors)
        self._readout.show(colours=[GREY, GREEN, PURPLE])
        self._choose_on(errors, "leaves")
        self._lay_out(
            plane,
            stack(errors, max_width=SIDE_WIDTH),
            [],
            "cart",
            nodes=self._nodes,
            regions=regions,
            mark=mark,
        )

    def show(self, result: it.CartPath, X: ArrayLike, y: ArrayLike, alpha: float = 0.0) -> None:
        """`X` and `y` are the training points, which must lie in a plane."""
        points = self._points.show(X, y, result.classes, result.low.shape[1])
        margin = 0.04 * np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        self._plane.x_range.update(start=low[0], end=high[0])
        self._plane.y_range.update(start=low[1], end=high[1])
        corners = np.hstack([result.low.clip(low, high), result.high.clip(low, high)]).T
        shades = np.take(colours(len(result.classes)), result.votes).tolist()
        boxes = dict(zip(BOXES, (*corners.copy(), shades), strict=True))
        self._nodes.data = boxes | {"from": result.leaf_from, "until": result.leaf_until}
        keys = [Key("Training", GREEN, "dash"), Key("Test", PURPLE, "dash")][
            : 1 + (result.test_errors is not None)
        ]
        self._keys.show(*keys)
        table = result.to_frame().reindex(columns=list(TREES))
        self._frames.data = {key: table[key].to_numpy(float) for key in TREES}

        # The slider holds log10 of α, and stops in the middle of each tree's range.
        edges = np.log10(result.alphas[1:]) if len(result.alphas) > 1 else np.array([-2.0])
        edges = np.r_[edges[0] - 0.3, edges, edges[-1] + 0.3]
        stops = (edges[:-1] + edges[1:]) / 2
        self.player.offer(stops, np.log10(alpha) if alpha > 0 else stops[0], step=0.001)
        self.player.slider.title = "Price of a region (α)"
