"""The map under its readouts, and the detail that opens beside it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from bokeh.layouts import row

import infotiles as it

from ...reports.maps import cautions
from ..details import Details, led_by, one_at_a_time
from ..panels import Readout, when_without
from ..style import UPRIGHT, plain_text, small_text, stack, type_size
from .map import MapFigure, MapPicture
from .pair import PairFigure, PairPicture
from .truth import TruthFigure

HINTS = (
    "Each is a whole sample or picture, and one dot of the map.",
    "How many numbers it takes to say where a set lies among the others: 1 on a curve, and 2 on a sheet.",
    "The share of the sets whose most similar other set has the same class.",
)
ERROR_HINT = "The median gap between a true distance and the one that short steps between sets add up to."


@dataclass(frozen=True, eq=False)
class WholePicture:
    found: it.SetMap
    maps: Mapping[str, it.SetMap]
    """That of each kind of cuts, the chosen one last. Empty where no truth is known."""
    map: MapPicture
    truth: dict[str, Any]
    picked: tuple[int, int]
    pair: PairPicture
    notes: str


class WholeFigure:
    def __init__(self, on_pick: Callable[[int], None] | None = None) -> None:
        self._caption, self._about = plain_text("caption"), small_text("about")
        self._other = plain_text("truth caption")
        self._invitation = " Click two dots to compare them." if on_pick else ""
        self._readout, self._errors = Readout(), Readout(name="errors")
        self._errors.explain(ERROR_HINT)
        self._map, self.pair, self._truth = MapFigure(on_pick), PairFigure(), TruthFigure()
        truth = stack(self._errors.layout, self._other, self._truth.plot, max_width=440)
        self.pair.layout.max_width = 560
        self.details = {
            "pair": Details(
                "Compare two sets", "See how one distance is measured.", self.pair.layout, self._map.rings
            ),
            "truth": Details(
                "Check the distances", "Plot the measured distances against the true ones.", truth
            ),
        }
        one_at_a_time(*self.details.values())
        buttons = [each.button for each in self.details.values()]
        for button in buttons:
            button.visible = False
        when_without(buttons[0], self._map.plot, (self._map.rings, {"visible": True}))
        self._readout.layout.styles |= {"min-width": f"min({type_size(420)}, 100%)"}
        top = row(
            self._readout.layout,
            row(*buttons, align="center"),
            sizing_mode="stretch_width",
            styles={"flex-wrap": "wrap"},
        )
        self._pictures = led_by(self._map.plot, self.pair.layout, truth)
        self._stylesheets = list(self._pictures.stylesheets)
        self.layout = stack(top, self._caption, self._pictures, self._about)

    def show(self, picture: WholePicture, upto: int | None, detail: str) -> None:
        found = picture.found
        self._caption.text = _caption(found)
        self._about.text = f"{found.sets}.{self._invitation}{picture.notes}"
        readings = _readings(found)
        self._readout.show(*readings.values())
        self._readout.explain(*readings)
        # The readout has the chosen cuts alone, so that a lesson can ask about the others.
        errors = [
            (f"{each.path_error():.0%}", f"with {binning} cuts") for binning, each in picture.maps.items()
        ]
        self._errors.show(*(f"{error}\nerror {cuts}" for error, cuts in errors[-1:]))
        self._other.text = " ".join(f"It would be {error} {cuts}." for error, cuts in errors[:-1])
        self._map.show(picture.map, picture.picked)
        self._truth.show(picture.truth)
        self.pair.show(picture.pair, upto)
        self._pictures.stylesheets = [*self._stylesheets, UPRIGHT + _snug(picture.map)]
        self.details["pair"].button.visible, self.details["truth"].button.visible = True, bool(errors)
        for name, details in self.details.items():
            details.show(name == detail and details.button.visible)


def _snug(picture: MapPicture) -> str:
    """A style that gives the map's panel about the map's own shape."""
    wide, high = (np.ptp(picture.points[key]) for key in "xy")
    ratio = 1 / (0.25 + 0.8 * min(high / wide if wide else 1, 1))
    shape = f"flex: none; width: 100%; height: auto; aspect-ratio: {ratio:.1f}; max-height: 70vh; margin: 0"
    unstretched = ":host { flex: none !important; height: auto !important; }"
    return f"{{ {unstretched} :host > :first-of-type {{ {shape} }} }}"


def _caption(found: it.SetMap) -> str:
    what = "picture" if found.sets.kind == "images" else "sample"
    words = f"Each dot is a whole {what}, placed near those that resemble it"
    if found.dimension is not None:
        count = max(1, round(found.dimension))
        numbers = "one number says" if count == 1 else f"{count} numbers say"
        words += f", and about {numbers} where it lies among them"
    return " ".join([f"{words}.", *cautions(found)])


def _readings(found: it.SetMap) -> dict[str, str]:
    """Each under its hint."""
    readings = {HINTS[0]: f"{len(found.sets):,}\ndata sets"}
    if found.dimension is not None:
        truth = f" (truly {found.sets.true_dimension})" if found.sets.true_dimension else ""
        readings[HINTS[1]] = f"{found.dimension:.1f}\nestimated dimension{truth}"
    if found.accuracy is not None:
        readings[HINTS[2]] = f"{found.accuracy:.1%}\nnearest to their own class (chance: {found.chance:.0%})"
    return readings
