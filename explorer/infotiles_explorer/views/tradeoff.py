"""?view=tradeoff"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from bokeh.models import LayoutDOM

import infotiles as it
from infotiles.datasets import fading_gaps, narrowing_stripes, plane_classes
from infotiles.frontend.tradeoff import TRAINING_SIZES

from ..figures.tradeoff.cart import CartFigure
from ..figures.tradeoff.projection import ProjectionFigure
from ..figures.tradeoff.sizes import SizeFigure
from ..runtime.settings import SEED, Choice, Count, Number, Switch, Whole
from ..runtime.state import Store
from ..runtime.steps import Recipe, Step, call
from ..shell.tabs import Tabs
from ..shell.view import View
from .details import follow_details

TEST_POINTS = 10_000
TITLES = {"How many features": "size", "Pruning a tree (CART)": "cart", "Projecting": "projection"}
FEATURES = {"Many coordinates": "coordinates", "One, cut into cells": "cells"}
SHAPES = {"Two moons": "moons", "Ring": "ring", "Quadrants": "quadrants", "Pure noise": "noise"}
GAINS = {"Errors removed": "misclassification", "Purity (Gini)": "gini", "Information (entropy)": "entropy"}
SPREADS = {"Unequal": "unequal", "Equal": "equal"}
HINTS = {
    "features": "Many Gaussian features, of which the first few are kept. Or one, cut ever more finely.",
    "decay": "Each coordinate tells less than the one before. Raise this, and they fade sooner.",
    "draws": "The curves are means over this many training sets.",
    "shape": "How the two classes lie in the plane. In pure noise there is nothing to learn.",
    "blur": "How far the points stray from their shape, so that the classes mix.",
    "covariances": "Whether both classes have one shape (covariance). If so, Fisher's line is the best.",
    "points": "How many labelled points there are to learn from.",
    "gain": "How a cut is scored. A region must gain more than its price to stay.",
}


@dataclass(frozen=True)
class TradeoffState:
    part: Annotated[str, Choice("", TITLES)] = "size"
    features: Annotated[str, Choice("Features", FEATURES, hint=HINTS["features"])] = "coordinates"
    decay: Annotated[float, Number("How fast they fade", 0.25, 2, step=0.05, hint=HINTS["decay"])] = 0.75
    draws: Annotated[int, Count("Training sets drawn", 1, 200, hint=HINTS["draws"])] = 50
    shape: Annotated[str, Choice("Classes", SHAPES, hint=HINTS["shape"])] = "moons"
    blur: Annotated[float, Number("Blur", 0.05, 1, step=0.05, hint=HINTS["blur"])] = 0.3
    covariances: Annotated[str, Choice("Spreads", SPREADS, hint=HINTS["covariances"])] = "unequal"
    points: Annotated[int, Count("Training points", 20, 5000, hint=HINTS["points"])] = 500
    gain: Annotated[str, Choice("Gain of a split", GAINS, hint=HINTS["gain"])] = "misclassification"
    seed: Annotated[int, SEED] = 0
    n: Annotated[int, Whole("", TRAINING_SIZES[0], TRAINING_SIZES[-1])] = 20
    alpha: Annotated[float, Number("", 0, 10)] = 0
    angle: Annotated[float, Number("", 0, 180)] = 0
    detail: Annotated[bool, Switch()] = False


# What a part's figure shows (a result, and any points behind it), and the part's recipe.
Steps = tuple[list[Step[Any]], Recipe]


def _size_steps(state: TradeoffState) -> Steps:
    if state.features == "cells":
        study = call(it.quantiser_tradeoff, call(narrowing_stripes), draws=state.draws, rng=state.seed)
    else:
        study = call(
            it.coordinate_tradeoff, call(fading_gaps, state.decay), draws=state.draws, rng=state.seed
        )
    result = study.kept("sizes", shared=True).named("result")
    row = int(np.abs(np.log(np.divide(TRAINING_SIZES, state.n))).argmin())
    best = {
        f"Best size with {TRAINING_SIZES[row]} points per class": result.attribute("best_sizes").item(row)
    }
    return [result], Recipe(call(it.SizeTradeoff.to_frame, result), {"Result": result, **best})


def _cart_steps(state: TradeoffState) -> Steps:
    X, y = _points(call(plane_classes, state.shape, state.points, blur=state.blur, rng=state.seed))
    test = call(plane_classes, state.shape, TEST_POINTS, blur=state.blur, rng=state.seed + 1).named("test")
    result = call(it.cart_path, X, y, test, gain=state.gain).named("result")
    readings = {"Result": result, "Regions": call(len, call(it.CartPath.leaves, result, alpha=state.alpha))}
    return [result, X, y], Recipe(call(it.CartPath.to_frame, result), readings)


def _projection_steps(state: TradeoffState) -> Steps:
    X, y = _points(call(plane_classes, state.covariances, state.points, rng=state.seed))
    result = call(it.linear_maps, X, y).named("result")
    readings = {
        "Result": result,
        "Fisher": result.attribute("fisher"),
        "Maximum": result.attribute("best"),
        "Your line": call(pd.DataFrame.to_dict, call(it.LinearMaps.by_angle, result, state.angle), "records"),
    }
    return [result, X, y], Recipe(call(it.LinearMaps.by_angle, result), readings)


def _points(sample: Step[Any]) -> tuple[Step[Any], Step[Any]]:
    return sample.named("sample").item(0).named("X"), sample.named("sample").item(1).named("y")


class Part(NamedTuple):
    steps: Callable[[TradeoffState], Steps]
    figure: Callable[[], Any]
    uses: set[str]
    played: str
    value_at: Callable[[float], float]
    """From a place on the player's slider to the field that it moves."""


PARTS = {
    "size": Part(
        _size_steps, SizeFigure, {"features", "decay", "draws"}, "n", lambda at: TRAINING_SIZES[round(at)]
    ),
    "cart": Part(
        _cart_steps,
        CartFigure,
        {"shape", "blur", "points", "gain"},
        "alpha",
        lambda at: min(float(f"{10**at:.6g}"), 10),
    ),
    "projection": Part(
        _projection_steps, ProjectionFigure, {"covariances", "points"}, "angle", lambda at: round(at, 2)
    ),
}


PANELS = {
    "size": {
        "errors": "errors plot",
        "excess": "excess plot",
        "growth": "growth plot",
        "caption": "training caption",
    },
    "cart": {"regions": "regions plot", "errors": "cart errors plot", "caption": "alpha caption"},
    "projection": {
        "snap": "snap buttons",
        "plane": "plane plot",
        "histograms": "histograms plot",
        "bound": "bound plot",
        "caption": "angle caption",
    },
}


class Scene(NamedTuple):
    part: str
    shown: list[Any]


class TradeoffView(View[TradeoffState, Scene]):
    question = "Why not keep everything?"
    defaults = TradeoffState()
    in_sight = ("features", "decay", "shape", "blur", "covariances", "points", "gain")
    under_more = ("draws", "seed")

    def __init__(self, store: Store[TradeoffState], say: Callable[[str], None]) -> None:
        super().__init__(store, say)
        self._tabs = Tabs(store, "part", self.change, self._built)
        self.body = self._tabs.layout

    @classmethod
    def panels(cls, state: TradeoffState) -> Mapping[str, str]:
        return {"player": "player", "readout": "readout", **PANELS[state.part]}

    def played(self, state: TradeoffState) -> set[str]:
        return {"detail", *(part.played for part in PARTS.values())}

    def unused(self, state: TradeoffState) -> set[str]:
        fixed = {"decay"} if state.features == "cells" else set()
        return {*self.in_sight, *self.under_more} - PARTS[state.part].uses - {"seed"} | fixed

    def compute(self, state: TradeoffState) -> Iterator[Scene]:
        yield Scene(state.part, [self.results.of(step) for step in PARTS[state.part].steps(state)[0]])

    def draw(self, scene: Scene) -> None:
        _show(self._tabs.pages[scene.part], scene, self.state)

    def recipe(self, state: TradeoffState) -> Recipe:
        return PARTS[state.part].steps(state)[1]

    def figure(self, state: TradeoffState) -> LayoutDOM:
        _show(figure := PARTS[state.part].figure(), self.last_scene(state), state)
        return figure.layout

    def _built(self, name: str) -> Any:
        part = PARTS[name]
        figure = part.figure()
        self.follow(figure.player, part.played, part.value_at)
        if figure.details:
            follow_details(self, figure.details, "detail", True, False)
        return figure


def _show(figure: Any, scene: Scene, state: TradeoffState) -> None:
    figure.show(*scene.shown, getattr(state, PARTS[scene.part].played))
    if figure.details:
        figure.details.show(state.detail)
