"""?view=manifolds"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

import pandas as pd
from bokeh.models import LayoutDOM
from panel.pane import Bokeh

import infotiles as it
from infotiles.frontend.maps import BINNINGS, Pair, unfolding_map

from ..figures.manifolds.map import map_picture
from ..figures.manifolds.pair import opening_pair, pair_picture
from ..figures.manifolds.truth import truth_picture
from ..figures.manifolds.whole import WholeFigure, WholePicture
from ..runtime.files import contents_of
from ..runtime.settings import SEED, Choice, Count, Text, Typed, Whole
from ..runtime.state import Store
from ..runtime.steps import Recipe, Step, call
from ..shell.reader.reader import Reader
from ..shell.reader.state import WRITING, UploadState
from ..shell.view import View
from .captions import noted
from .details import follow_details

SAMPLED = {
    "normals": it.datasets.normal_family,
    "skewed": it.datasets.skewed_family,
    "circle": it.datasets.circle_family,
    "roll": it.datasets.swiss_roll_family,
}
DATA = {
    "Bell curves (normals)": "normals",
    "Skewed (log-normals)": "skewed",
    "A circle of means": "circle",
    "A Swiss roll of means": "roll",
    "A turning photograph": "photograph",
    "Your files": "own",
}
MAX_MEGABYTES = 100
MAX_SETS = 2000
NO_FILES = "Upload images or tables to see their map. A link holds the settings, but never the files"
FEATURES = {"Brightness": "intensity", "Texture (Gabor)": "gabor"}
AUTO = {"To suit the data": "auto"}
CUTTING = {**AUTO, "At quantiles": "quantile", "Evenly (uniform)": "uniform"}
LAYOUTS = {
    **AUTO,
    "Short steps (Isomap)": "isomap",
    "All distances (MDS)": "mds",
    "Neighbours (Laplacian)": "laplacian",
    "Clusters (t-SNE)": "tsne",
}
COLOURS = {"First parameter": 1, "Second parameter": 2}
CUTS = {**AUTO, **{str(count): count for count in (1, 2, 3, 5, 10, 20, 50)}}
PARTITIONS = {**AUTO, **{str(count): count for count in (1, 3, 10, 30, 100)}}
HINTS = {
    "data": "The collection to map. Each of its samples or pictures becomes one dot.",
    "by": "The column that says to which set each row belongs.",
    "columns": "Their names, with commas between them. Leave it empty for all.",
    "features": "What is compared in pictures: the pixels themselves, or the stripes and edges among them.",
    "n": "More points give steadier distances.",
    "binning": "Two sets are compared by counting their points in the same cells. Cuts at quantiles follow "
    "the data, and even ones ignore it. Left to suit the data, only brightness is cut evenly.",
    "method": "How distances become places. Short steps can follow a bend, and are used from ten sets up. "
    "On the last two, gaps do not measure distances.",
    "colour": "Which of the true parameters colours the dots. The map was told neither.",
    "cuts": "More cuts see finer differences, and need more points.",
    "partitions": "Each distance is a mean over this many random ways to cut.",
    "pair": "Its place in the collection, from 1. Clicking a dot sets it too.",
}


@dataclass(frozen=True)
class ManifoldsState(UploadState):
    upload_choice: ClassVar[tuple[str, str]] = ("data", "own")
    reading: ClassVar[tuple[str, ...]] = ("by", "columns", *WRITING)

    data: Annotated[str, Choice("Sets", DATA, hint=HINTS["data"])] = "normals"
    by: Annotated[str, Text("Split a table by", hint=HINTS["by"])] = ""
    columns: Annotated[str, Text("Columns to compare", hint=HINTS["columns"])] = ""
    features: Annotated[str, Choice("Features", FEATURES, hint=HINTS["features"])] = "intensity"
    n: Annotated[int, Count("Points in each set", 20, 10_000, hint=HINTS["n"])] = 2000
    binning: Annotated[str, Choice("Where to cut", CUTTING, hint=HINTS["binning"])] = "auto"
    method: Annotated[str, Choice("Layout", LAYOUTS, hint=HINTS["method"])] = "auto"
    colour: Annotated[int, Choice("Colour", COLOURS, hint=HINTS["colour"])] = 1
    cuts: Annotated[int | str, Choice("Cuts on each axis", CUTS, hint=HINTS["cuts"])] = "auto"
    partitions: Annotated[int | str, Choice("Partitions", PARTITIONS, hint=HINTS["partitions"])] = "auto"
    seed: Annotated[int, SEED] = 0
    a: Annotated[int | None, Typed("First set of the pair", 1, MAX_SETS, hint=HINTS["pair"])] = None
    b: Annotated[int | None, Typed("Second set of the pair", 1, MAX_SETS, hint=HINTS["pair"])] = None
    upto: Annotated[int | None, Whole("", 1, 4000)] = None
    detail: Annotated[str, Choice("", ("auto", "none", "pair", "truth"))] = "auto"
    """The default shows none either, but is left out of the address, where `implied` may open the pair."""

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
class Scene(WholePicture):
    sets_key: str


class ManifoldsView(View[ManifoldsState, Scene]):
    question = "What shape does a collection of data sets have?"
    defaults = ManifoldsState()
    in_sight = ("data", "features", "binning", "method", "colour")
    need_input = frozenset({"own"})
    under_more = ("n", "cuts", "partitions", "a", "b", "seed")

    def __init__(self, store: Store[ManifoldsState], say: Callable[[str], None]) -> None:
        super().__init__(store, say)
        self.reader = Reader(
            self, "Upload your sets", MAX_MEGABYTES, lambda state: [state.sets()], several=True
        )
        self._shown: Scene | None = None
        self._figure = WholeFigure(self._pick)
        self.body = Bokeh(self._figure.layout, sizing_mode="stretch_both")
        player = self._figure.pair.player
        self.follow(player, "upto", lambda at: None if at >= player.slider.end else max(1, round(at)))
        for name, details in self._figure.details.items():
            follow_details(self, details, "detail", name, "none")

    @classmethod
    def implied(cls, query: Mapping[str, str]) -> dict[str, str]:
        return {"detail": "pair"} if query.keys() & {"a", "b", "upto"} else {}

    @classmethod
    def panels(cls, state: ManifoldsState) -> Mapping[str, str]:
        renamed = {"pair": "both sets", "mean": "settling", "truth": "truth plot", "distance": "reading"}
        same = ("map", "histograms", "names", "readout", "errors", "player", "caption")
        return renamed | {name: name for name in same}

    def played(self, state: ManifoldsState) -> set[str]:
        return {"upto", "detail"}

    def unused(self, state: ManifoldsState) -> set[str]:
        if state.data != "own":
            idle = {"n"} if state.data == "photograph" else {"features"}
            return {*idle, *(["colour"] if state.data in ("circle", "photograph") else [])}
        # What kind of sets the files hold is known only once they are on show.
        if self._shown and state.files and self._shown.sets_key == state.sets().key:
            return {"n", "colour", *([] if self._shown.found.features else ["features"])}
        return {"n", "colour"}

    def adjusted(self, state: ManifoldsState, changed: str) -> ManifoldsState:
        if changed in ("a", "b"):
            return replace(state, detail="pair")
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
            laid,
            maps if others else {},
            results.keep("map picture", (laid, parameter), lambda: map_picture(laid, parameter)),
            results.keep("truth picture", measured, lambda: truth_picture(maps)),
            picked,
            results.keep("pair picture", (measured, picked), lambda: pair_picture(laid, *picked)),
            noted(laid.notes),
            state.sets().key,
        )

    def draw(self, scene: Scene) -> None:
        self._shown = scene
        self._figure.show(scene, self.state.upto, self.state.detail)

    def recipe(self, state: ManifoldsState) -> Recipe:
        found = state.found(self.results.of(state.sets()).kind)
        pair = call(Pair.to_frame, call(it.SetMap.pair, found, *state.picked(self.results.of(found))))
        so_far = pair if state.upto is None else call(pd.DataFrame.head, pair, state.upto)
        last = call(pd.Series.to_dict, so_far.attribute("iloc").item(-1))
        return Recipe(call(it.SetMap.to_frame, found), {"Map": found, "The picked pair": last})

    def figure(self, state: ManifoldsState) -> LayoutDOM:
        (figure := WholeFigure()).show(self.last_scene(state), state.upto, state.detail)
        return figure.layout

    def _pick(self, position: int) -> None:
        """The newer of the two picked sets stays, so any two clicks pick a pair."""
        if self._shown:
            first, kept = self.state.picked(self._shown.found)
            a = first if position == kept else kept
            self.go_to(replace(self.state, a=a + 1, b=position + 1, detail="pair"))
