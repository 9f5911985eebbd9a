"""The trajectories view's state, and the studies that it stands for."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

import infotiles as it
from infotiles.frontend.estimates import DIVERGENCE_METHODS, INFORMATION_METHODS, SCALE, TAU, THESIS_SIZES

from ...figures.curve_looks import Look, looks_of
from ...figures.error_table import Published
from ...figures.style import method_name
from ...runtime.files import File, content_of
from ...runtime.settings import Choice, Choices, Count, Switch, Text, Typed, Whole, numbers_in
from ...runtime.steps import Step, call
from ..distributions import MODE_HINT, MODES, TAU_HINT, DistributionState, method_arguments, method_choices
from .thesis import thesis_columns

SIZES_PER_CURVE = 60
MAX_TAUS = 6
LARGEST_KERNEL_SAMPLE = 6000
USUAL_METHODS = ("auto", "pruned", "tsvq", "gessaman")
HINTS = {
    "entry": "A study may hold several distributions. They are numbered from 1, in the order of the file.",
    "n": "The sample grows until it has this many points.",
    "compare": "Draw a curve for each of several methods, or for one method with several sizes of cell.",
    "methods": "The recommended method is the library's default, which works from nearest neighbours. The "
    "pruned tree, the splits, the counts and the grid all count points in cells, as the Cells view shows.",
    "method": "Median splits halve the points again and again. Equal counts cut strips, and then cells.",
    "taus": f"Up to {MAX_TAUS} numbers between 0 and 1, with commas. {TAU_HINT}",
    "dims": "How many coordinates each point has.",
    "repeat": "One sample may be lucky. This draws many, for bands and a table of bias and variance.",
    "repeats": "How many samples Repeat draws.",
}


@dataclass(frozen=True)
class TrajectoriesState(DistributionState):
    mode: Annotated[str, Choice("Estimate", {**MODES, "A saved study": "study"}, hint=MODE_HINT)] = (
        "information"
    )
    entry: Annotated[int, Typed("Which of its distributions", 1, 1000, hint=HINTS["entry"])] = 1
    n: Annotated[int, Count("Largest n", 100, 100_000, hint=HINTS["n"])] = 10_000
    compare: Annotated[
        str, Choice("Compare", {"Methods": "methods", "Several τ": "tau"}, hint=HINTS["compare"])
    ] = "methods"
    methods: Annotated[
        tuple[str, ...], Choices("Methods", method_choices(*INFORMATION_METHODS), hint=HINTS["methods"])
    ] = USUAL_METHODS
    kl_methods: Annotated[
        tuple[str, ...], Choices("Methods", method_choices(*DIVERGENCE_METHODS), hint=HINTS["methods"])
    ] = USUAL_METHODS
    method: Annotated[str, Choice("Method", method_choices("tsvq", "gessaman"), hint=HINTS["method"])] = (
        "tsvq"
    )
    taus: Annotated[str, Text("Cell sizes τ", hint=HINTS["taus"])] = "0.2, 0.4, 0.6, 0.8"
    dims: Annotated[int, Whole("Dimensions", 1, 3, hint=HINTS["dims"])] = 1
    repeat: Annotated[bool, Switch("Repeat", hint=HINTS["repeat"])] = False
    repeats: Annotated[int, Count("Draws", 10, 1000, hint=HINTS["repeats"])] = 200
    upto: Annotated[int | None, Whole("", 1, 10**15)] = None
    file: File | None = None

    def curves(self) -> tuple[dict[str, dict[str, Any]], list[Look]]:
        """The estimator's arguments for each curve, and the curves' looks."""
        if self.compare == "tau":
            taus = numbers_in("taus", self.taus, MAX_TAUS)
            curves = {f"τ = {tau:g}": method_arguments(self.method, tau, self.scale) for tau in taus}
            return curves, looks_of(list(curves))
        methods = self.kl_methods if self.mode == "divergence" else self.methods
        if not methods:
            raise it.InputError("Choose at least one method")
        curves = {method_name(method): method_arguments(method, self.tau, self.scale) for method in methods}
        return curves, looks_of(list(curves), methods)

    def first_draw(self) -> Step[it.Trajectories]:
        sizes = sorted({round(size) for size in np.geomspace(THESIS_SIZES[0], self.n, SIZES_PER_CURVE)})
        return self._study("first_draw", sizes, 1)

    def draws(self) -> Step[it.Trajectories]:
        sizes = sorted({self.n, *(size for size in (*THESIS_SIZES, 20_000, 50_000) if size < self.n)})
        return self._study("draws", sizes, self.repeats)

    def saved_studies(self) -> Step[dict[str, it.StudyCurves]]:
        if self.file is None:
            raise it.InputError(
                "Open a study: the file that the command “infotiles study --out FILE.csv” writes. "
                "A link never holds the file"
            )
        return call(it.read_study, self.file.name, content=content_of(self.file)).named("studies")

    def published(self, sizes: np.ndarray) -> dict[tuple[int, int], Published]:
        if (self.mode, self.distribution) != ("information", "normal"):
            return {}
        settings = [
            (each["method"], each.get("tau", TAU), each.get("scale", SCALE))
            for each in self.curves()[0].values()
        ]
        return thesis_columns(settings, self.r, sizes)

    def _study(self, name: str, sizes: list[int], repeats: int) -> Step[it.Trajectories]:
        curves, kernel = self.curves()[0], method_name("kernel")
        limit = {"largest": {kernel: LARGEST_KERNEL_SAMPLE}} if kernel in curves else {}
        study = call(it.trajectories, self.source(self.dims), curves, sizes, repeats, rng=self.seed, **limit)
        return study.kept(name, shared=True).named(name)
