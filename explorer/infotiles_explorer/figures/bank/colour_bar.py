"""A scale of gains with the noise floor and λ on it. Bokeh's own ColorBar takes no mark once it is drawn."""

import numpy as np
from bokeh.core.properties import value
from bokeh.models import ColumnDataSource, LinearAxis, Range1d
from bokeh.palettes import Viridis256
from bokeh.plotting import figure

from ..lettering import write_on
from ..style import VERMILION, drawn_in_browser

NOISE = "#8c8c8c"
# Without its darkest end, which would pass for grey once it is pale.
SHADES = np.array(Viridis256[96:])
STEPS = 48
# It stands in its plot's frame, between these multiples of the highest frequency.
LEFT, RIGHT = 1.055, 1.08


class ColourBar:
    def __init__(self, chart: figure) -> None:
        self._steps = ColumnDataSource({key: [] for key in ("left", "right", "gain", "top", "colour")})
        self._floor = ColumnDataSource({"left": [], "right": [], "gain": []}, name="noise floor")
        self.price = drawn_in_browser("price", "left", "right", "gain")
        self._range = Range1d(0, 1)
        chart.extra_y_ranges["gain"] = self._range
        self._axis = LinearAxis(name="colour bar", y_range_name="gain", minor_tick_line_color=None)
        self._axis.ticker.desired_num_ticks = 4
        chart.add_layout(self._axis, "right")
        across = {"left": "left", "right": "right", "y_range_name": "gain"}
        chart.quad(bottom="gain", top="top", source=self._steps, color="colour", **across)
        chart.quad(bottom=0, top="gain", source=self._floor, color=NOISE, **across)
        marked = {"source": self.price, "color": VERMILION, "y_range_name": "gain"}
        chart.segment("left", "gain", "right", "gain", line_width=4, **marked)
        type_ = {"text_color": VERMILION, "text_font_style": "bold", "anchor": "center_right"}
        write_on(chart, "left", "gain", value("λ"), x_offset=-2, **type_, **marked)

    def show(self, title: str, top: float, brightest: float, floor: float | None) -> None:
        edges, left, right = np.linspace(0, brightest, STEPS + 1), LEFT * top, RIGHT * top
        self._steps.data = {
            "left": np.full(STEPS, left),
            "right": np.full(STEPS, right),
            "gain": edges[:-1],
            "top": edges[1:],
            "colour": shades(edges[:-1], brightest, None),
        }
        floors = [] if floor is None else [max(floor, 0)]
        self._floor.data = {"left": [left] * len(floors), "right": [right] * len(floors), "gain": floors}
        self._range.update(start=-0.07 * brightest, end=1.07 * brightest)
        self._axis.update(axis_label=title, bounds=(0, brightest))


def shades(gains: np.ndarray, brightest: float, floor: float | None) -> list[str]:
    """Grey for those that do not beat the floor."""
    own = SHADES[np.rint(np.clip(gains / brightest, 0, 1) * (len(SHADES) - 1)).astype(int)]
    return list(map(str, own if floor is None else np.where(gains > floor, own, NOISE)))
