"""Classes in the plane, projected onto a line that turns."""

import numpy as np
from bokeh.events import Pan, Tap
from bokeh.layouts import row
from bokeh.models import Button, ColumnDataSource, CustomJS, DataRange1d, Range1d
from numpy.typing import ArrayLike

import infotiles as it

from ..details import Details
from ..legends import Key, Keys
from ..style import BUTTON_STYLE, GREEN, GREY, PURPLE, colours, drawn_in_browser, plot, script, stack
from .frames import SIDE_HEIGHT, SIDE_WIDTH, ClassPoints, FramesFigure

BINS = 40
NAMED = (
    ("Fisher's line", "square", "Turn to the line that parts the means most, for the spread of the classes."),
    ("Best line", "diamond", "Turn to the line with the highest Gaussian bound."),
)


def angle_of(direction: np.ndarray) -> float:
    """In degrees, from 0 up to 180."""
    return round(float(np.degrees(np.arctan2(direction[1], direction[0]))), 2) % 180


def bounds_by_angle(result: it.LinearMaps) -> tuple[np.ndarray, np.ndarray]:
    """At each whole degree, and at the two named directions."""
    angles = np.unique([*range(181), angle_of(result.fisher[0]), angle_of(result.best[0])])
    return angles, result.by_angle(angles)["bound_nats"].to_numpy()


def _direction(angle: float) -> np.ndarray:
    return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])


class ProjectionFigure(FramesFigure):
    hints = (
        "The Gaussian bound: if the classes are Gaussian, a point's place on the line tells no more than "
        "this about its class. One fair coin holds 0.69 nats.",
        "Drag the line in the picture, or use the slider.",
    )

    def __init__(self) -> None:
        super().__init__("angle", "`${Math.round(tick)}°`", "angle", "bound", "counts")
        slider = self.player.slider
        self._classes = ColumnDataSource({"outline": [], "colour": []})
        mark = drawn_in_browser("chosen angle", "angle", "bound", "xs", "ys", "x", "y")
        histograms = drawn_in_browser("histograms", "outline", "heights", "colour")

        self._plane = plane = plot("plane plot", match_aspect=True)
        self._points = ClassPoints(plane, Key("Your line", PURPLE, "dash"))
        plane.multi_line("xs", "ys", source=mark, color=PURPLE, line_width=3)
        plane.scatter("x", "y", source=mark, color=PURPLE, size=14)
        self._frame = ColumnDataSource({"x": [], "y": []})
        # The axes fit a square that holds the line at any angle, so they stay still.
        square = plane.scatter("x", "y", source=self._frame, alpha=0)
        for axis in (plane.x_range, plane.y_range):
            axis.update(renderers=[square], range_padding=0.05)
        for gesture in (Tap, Pan):
            plane.js_on_event(gesture, script("turn", slider=slider, frames=self._frames))

        self._shadow = shadow = plot(
            "histograms plot",
            title="Seen along the line",
            x_range=Range1d(-1, 1),
            y_range=DataRange1d(start=0),
            x_axis_label="Place on the line",
            y_axis_label="Points",
            min_height=SIDE_HEIGHT,
        )
        shadow.patches(
            "outline", "heights", source=histograms, color="colour", fill_alpha=0.35, line_width=1.5
        )

        curve = plot(
            "bound plot",
            x_range=Range1d(0, 180),
            y_range=DataRange1d(start=0, range_padding=0.2),
            x_axis_label="Angle of the line (degrees)",
            y_axis_label="Bound (nats)",
            min_height=SIDE_HEIGHT,
            min_border_right=20,
        )
        curve.line("angle", "bound", source=self._frames, color=GREY, line_width=2.5)
        curve.scatter("angle", "bound", source=mark, color=PURPLE, size=12)
        self._named: list[ColumnDataSource] = []
        buttons = []
        for label, marker, hint in NAMED:
            self._named.append(named := ColumnDataSource({"angle": [], "bound": []}))
            hollow = {"size": 18, "fill_color": None, "line_color": GREEN, "line_width": 2.5}
            curve.scatter("angle", "bound", source=named, marker=marker, **hollow)
            button = Button(
                label=label, margin=(2, 3), stylesheets=[BUTTON_STYLE], html_attributes={"title": hint}
            )
            button.js_on_click(
                CustomJS(code="slider.value = to.data.angle[0]", args={"slider": slider, "to": named})
            )
            buttons.append(button)
        curve.xaxis.ticker = list(range(0, 181, 30))
        Keys(curve, *(Key(label, GREEN, marker, 0) for label, marker, _ in NAMED))
        self._choose_on(curve, "angle", logarithmic=False)

        self.details = Details("Every angle", "Show the Gaussian bound at every angle.", curve)
        snaps = row(*buttons, name="snap buttons", align="center")
        side = stack(shadow, curve, max_width=SIDE_WIDTH)
        sources = {"mark": mark, "histograms": histograms, "classes": self._classes, "named": self._named}
        self._lay_out(plane, side, [snaps, self.details.button], "projection", **sources)

    def show(self, result: it.LinearMaps, X: ArrayLike, y: ArrayLike, angle: float = 0.0) -> None:
        """`result` maps the points `X`, which lie in a plane, to one dimension."""
        if len(result.best) != 1:
            raise it.InputError("the figure shows a map to one dimension; give linear_maps dims=1")
        points = self._points.show(X, y, result.classes, result.best.shape[1])
        centre = points.mean(axis=0)
        reach = float(np.linalg.norm(points - centre, axis=1).max())
        self._frame.data = {"x": centre[0] + [-reach, reach], "y": centre[1] + [-reach, reach]}
        self._shadow.x_range.update(start=-reach, end=reach)
        outline = np.repeat(np.linspace(-reach, reach, BINS + 1), 2)
        self._classes.data = {
            "outline": [outline] * len(result.classes),
            "colour": colours(len(result.classes)),
        }
        for named, directions in zip(self._named, (result.fisher, result.best), strict=True):
            named.data = {"angle": [angle_of(directions[0])], "bound": [result.bound(directions)]}

        angles, bounds = bounds_by_angle(result)
        members = [points[np.ravel(y) == name] - centre for name in result.classes]
        counts = [
            np.concatenate([np.histogram(own @ line, BINS, (-reach, reach))[0] for own in members]).astype(
                np.int32
            )
            for line in map(_direction, angles)
        ]
        self._frames.tags = [{"centre": centre.tolist(), "reach": reach}]
        self._frames.data = {"angle": angles, "bound": bounds, "counts": counts}
        self.player.offer(range(181), angle if 0 <= angle <= 180 else angle % 180)
        self.player.slider.title = "Angle of the line"
