"""?view=manifolds"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

import pandas as pd
from bokeh.layouts import column
from bokeh.models import LayoutDOM
from panel.pane import Bokeh

import infotiles as it
from infotiles.frontend.maps import BINNINGS, Pair, unfolding_map

from ..figures.manifolds.map import METHOD_TITLES, MapFigure, MapPicture, map_picture
from ..figures.manifolds.pair import PairFigure, PairPicture, opening_pair, pair_picture
from ..figures.manifolds.truth import TruthFigure, truth_picture
from ..figures.panels import Readout
from ..figures.style import beside, plain_text
from ..reports.maps import accuracy_sentences, cautions
from ..runtime.files import contents_of
from ..runtime.settings import SEED, Choice, Count, Text, Typed, Whole
from ..runtime.state import Store
from ..runtime.steps import Recipe, Step, call
from ..shell.reader.reader import Reader
from ..shell.reader.state import WRITING, UploadState
from ..shell.view import View
from .captions import noted

SAMPLED = {
    "normals": it.datasets.normal_family,
    "skewed": it.datasets.skewed_family,
    "circle": it.datasets.circle_family,
    "roll": it.datasets.swiss_roll_family,
}
DATA = {
    "Normals over (μ, σ)": "normals",
    "Skewed: log-normals": "skewed",
    "A circle of means": "circle",
    "A Swiss roll of means": "roll",
    "A turning photograph": "photograph",
    "Your files": "own",
}
MAX_MEGABYTES = 100
MAX_SETS = 2000
NO_FILES = "Upload images or tables to see their map. A link holds the settings, but never the files"
FEATURES = {"Intensity": "intensity", "Gabor filters": "gabor"}
CUTTING = {"Auto": "auto", "At quantiles": "quantile", "Uniform": "uniform"}
LAYOUTS = {"Auto": "auto", **{title: name for name, title in METHOD_TITLES.items()}}


def _auto_or(*counts: int) -> dict[str, Any]:
    return {"Auto": "auto", **{str(count): count for count in counts}}


@dataclass(frozen=True)
class ManifoldsState(UploadState):
    upload_choice: ClassVar[tuple[str, str]] = ("data", "own")
    reading: ClassVar[tuple[str, ...]] = ("by", "columns", *WRITING)

    data: Annotated[str, Choice("Sets", DATA)] = "normals"
    by: Annotated[str, Text("Split a table by")] = ""
    columns: Annotated[str, Text("Columns to compare")] = ""
    features: Annotated[str, Choice("Features", FEATURES)] = "intensity"
    n: Annotated[int, Count("Points in each set", 20, 10_000)] = 2000
    binning: Annotated[str, Choice("Where to cut", CUTTING)] = "auto"
    method: Annotated[str, Choice("Layout", LAYOUTS)] = "auto"
    colour: Annotated[int, Choice("Colour", {"First parameter": 1, "Second parameter": 2})] = 1
    cuts: Annotated[int | str, Choice("Cuts on each axis", _auto_or(1, 2, 3, 5, 10, 20, 50))] = "auto"
    partitions: Annotated[int | str, Choice("Partitions", _auto_or(1, 3, 10, 30, 100))] = "auto"
    seed: Annotated[int, SEED] = 0
    a: Annotated[int | None, Typed("First set of the pair", 1, MAX_SETS)] = None
    b: Annotated[int | None, Typed("Second set of the pair", 1, MAX_SETS)] = None
    upto: Annotated[int | None, Whole("", 1, 4000)] = None

    def for_new_data(self) -> Self:
        return replace(self, a=None, b=None, upto=None)

    def sets(self) -> Step[it.Sets]:
        if self.data == "photograph":
            sets = call(it.datasets.turning_photograph)
        elif self.data in SAMPLED:
            sets = call(SAMPLED[self.data], self.n, rng=self.seed)
        elif self.files:
            sets = call(it.read_sets, contents_of(self.files), most=MAX_SETS, **self.options(*self.reading))
        else:
            raise it.InputError(NO_FILES)
        return sets.kept("sets", shared=True).named("sets")

    def measured(self, kind: str, binning: str) -> Step[it.SetMap]:
        """The distances, under the quickest layout, so that a change of layout does not repeat them."""
        features = self.features if kind == "images" else "intensity"
        options = {"cuts": self.cuts, "partitions": self.partitions, "binning": binning, "rng": self.seed}
        return call(it.map_sets, self.sets(), "mds", features=features, **options).kept(
            "distances", 2, shared=True
        )

    def found(self, kind: str) -> Step[it.SetMap]:
        return call(it.SetMap.laid_out, self.measured(kind, self.binning), self.method).named("found")

    def picked(self, found: it.SetMap) -> tuple[int, int]:
        a, b = (at - 1 if at and at <= len(found.sets) else None for at in (self.a, self.b))
        first, second = opening_pair(found, a)
        return first, second if b is None else b


@dataclass(frozen=True, eq=False)
class Scene:
    sets_key: str
    found: it.SetMap
    maps: Mapping[str, it.SetMap]
    """That of each kind of cuts, the chosen one last. Empty where no truth is known."""
    map: MapPicture
    truth: dict[str, Any]
    picked: tuple[int, int]
    pair: PairPicture


class _Figure:
    def __init__(self, on_pick: Callable[[int], None] | None = None) -> None:
        self._caption = plain_text("caption", min_height=42)
        self._readout, self._errors = Readout(), Readout(name="errors")
        self._map, self.pair, self._truth = MapFigure(on_pick), PairFigure(), TruthFigure()
        self.pair.lower.children.append(self._truth.plot)
        halves = beside(self._map.plot, self.pair.layout)
        self.layout = column(
            self._caption, self._readout.layout, self._errors.layout, halves, sizing_mode="stretch_both"
        )

    def show(self, scene: Scene, upto: int | None) -> None:
        self._caption.text = _caption(scene.found, scene.maps)
        self._readout.show(*_readings(scene.found))
        self._errors.show(*_errors(scene.maps))
        self._map.show(scene.map, scene.picked)
        self._truth.show(scene.truth)
        self.pair.show(scene.pair, upto)


class ManifoldsView(View[ManifoldsState, Scene]):
    question = "What shape does a collection of data sets have?"
    defaults = ManifoldsState()
    in_sight = ("data", "features", "n", "binning", "method", "colour")
    need_input = frozenset({"own"})
    under_more = ("cuts", "partitions", "a", "b", "seed")

    def __init__(self, store: Store[ManifoldsState], say: Callable[[str], None]) -> None:
        super().__init__(store, say)
        self.reader = Reader(
            self, "Upload your sets", MAX_MEGABYTES, lambda state: [state.sets()], several=True
        )
        self._shown: Scene | None = None
        self._figure = _Figure(self._pick)
        self.body = Bokeh(self._figure.layout, sizing_mode="stretch_both")
        player = self._figure.pair.player
        self.follow(player, "upto", lambda at: None if at >= player.slider.end else max(1, round(at)))

    @classmethod
    def panels(cls, state: ManifoldsState) -> Mapping[str, str]:
        renamed = {"pair": "both sets", "mean": "settling", "truth": "truth plot", "distance": "reading"}
        same = ("map", "histograms", "names", "readout", "errors", "player", "caption")
        return renamed | {name: name for name in same}

    def played(self, state: ManifoldsState) -> set[str]:
        return {"upto"}

    def unused(self, state: ManifoldsState) -> set[str]:
        if state.data != "own":
            idle = {"n"} if state.data == "photograph" else {"features"}
            return {*idle, *(["colour"] if state.data in ("circle", "photograph") else [])}
        # What kind of sets the files hold is known only once they are on show.
        if self._shown and state.files and self._shown.sets_key == state.sets().key:
            return {"n", "colour", *([] if self._shown.found.features else ["features"])}
        return {"n", "colour"}

    def adjusted(self, state: ManifoldsState, changed: str) -> ManifoldsState:
        return state.for_new_data() if changed in ("data", "by") else state

    def compute(self, state: ManifoldsState) -> Iterator[Scene | None]:
        results, sets = self.results, self.results.of(state.sets())
        # Where the truth is known, the other kind of cuts is shown too, under the chosen one.
        own = "quantile" if state.binning == "auto" else state.binning
        others = [] if sets.true_distances is None else [each for each in BINNINGS if each != own]
        maps: dict[str, it.SetMap] = {}
        for name, binning in (*zip(others, others, strict=True), (own, state.binning)):
            for found in results.unfolding(state.measured(sets.kind, binning), unfolding_map):
                if found is None:
                    yield None
                else:
                    maps[name] = found
        measured, laid = maps[own], results.of(state.found(sets.kind))
        parameter = list(sets.parameters)[: state.colour][-1] if sets.parameters else None
        picked = state.picked(laid)
        yield Scene(
            state.sets().key,
            laid,
            maps if others else {},
            results.keep("map picture", (laid, parameter), lambda: map_picture(laid, parameter)),
            results.keep("truth picture", measured, lambda: truth_picture(maps)),
            picked,
            results.keep("pair picture", (measured, picked), lambda: pair_picture(laid, *picked)),
        )

    def draw(self, scene: Scene) -> None:
        self._shown = scene
        self._figure.show(scene, self.state.upto)

    def recipe(self, state: ManifoldsState) -> Recipe:
        found = state.found(self.results.of(state.sets()).kind)
        pair = call(Pair.to_frame, call(it.SetMap.pair, found, *state.picked(self.results.of(found))))
        so_far = pair if state.upto is None else call(pd.DataFrame.head, pair, state.upto)
        last = call(pd.Series.to_dict, so_far.attribute("iloc").item(-1))
        return Recipe(call(it.SetMap.to_frame, found), {"Map": found, "The picked pair": last})

    def figure(self, state: ManifoldsState) -> LayoutDOM:
        (figure := _Figure()).show(self.last_scene(state), state.upto)
        return figure.layout

    def _pick(self, position: int) -> None:
        """The newer of the two picked sets stays, so any two clicks pick a pair."""
        if self._shown and position != (kept := self.state.picked(self._shown.found)[1]):
            self.go_to(replace(self.state, a=kept + 1, b=position + 1))


def _caption(found: it.SetMap, both: Mapping[str, it.SetMap]) -> str:
    sets = found.sets
    words = f"{sets}; each is one point of the map."
    if found.dimension is not None:
        truth = f" (truly {sets.true_dimension})" if sets.true_dimension else ""
        words += f" Their estimated dimension is {found.dimension:.1f}{truth}."
    if both:
        errors = [f"{each.path_error():.0%} with {binning} cuts" for binning, each in [*both.items()][::-1]]
        words += f" Paths through neighbours miss the true distances by a median {', and '.join(errors)}."
    return " ".join([words, *accuracy_sentences(found), *cautions(found)]) + noted(found.notes)


def _readings(found: it.SetMap) -> list[str]:
    dimension = [] if found.dimension is None else [f"{found.dimension:.1f}\nestimated dimension"]
    accuracy = [] if found.accuracy is None else [f"{found.accuracy:.0%}\nhave a nearest set of their class"]
    return [f"{len(found.sets):,}\ndata sets", *dimension, *accuracy]


def _errors(maps: Mapping[str, it.SetMap]) -> list[str]:
    """That of the chosen cuts alone, so that a lesson can ask about the others."""
    return [
        f"{found.path_error():.0%}\nmedian error of the paths, with {binning} cuts"
        for binning, found in [*maps.items()][-1:]
    ]
