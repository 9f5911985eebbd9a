"""The state and the steps that the views of estimates share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import infotiles as it
from infotiles.datasets import Distribution
from infotiles.frontend.estimates import DIVERGENCE_METHODS, INFORMATION_METHODS, SCALE, TAU, options_of

from ..figures.style import method_name
from ..runtime.settings import SEED, Choice, Number, Switch
from ..runtime.steps import Step, call

CONSISTENT_FROM = 1 / 3
MODES = {"Mutual information": "information", "Divergence": "divergence"}
DISTRIBUTIONS = {
    "Normal": "normal",
    "Heavy tails": "heavy-tails",
    "Sinusoid": "sinusoid",
    "Checkerboard": "checkerboard",
}
PAIRS = {"Shifted normals": "shifted", "Narrow and wide normals": "scaled", "Mixture and normal": "mixture"}
# What P and Q are, unless they are swapped.
SIDES = {
    "shifted": ("a normal whose mean is shifted by 1", "a standard normal"),
    "scaled": ("a normal of standard deviation 0.5", "a standard normal"),
    "mixture": ("a mixture with two humps on each axis", "a standard normal"),
}
PAIR_MAKERS: Mapping[str, Callable[..., Distribution]] = {
    "shifted": it.datasets.shifted_normals,
    "scaled": it.datasets.scaled_normals,
    "mixture": it.datasets.mixture_and_normal,
}
MODE_HINT = (
    "Mutual information is how much x tells about y. A divergence is how far one distribution departs from "
    "another."
)
TAU_HINT = "A larger τ gives fewer, larger cells. Above ⅓ the estimate is proved to close in on the truth."
HINTS = {
    "distribution": "Where the points come from. The true value of each is known exactly.",
    "r": "How closely y follows x: not at all at 0, and almost exactly near −1 or 1.",
    "pair": "The two distributions that are compared. The true divergence of each pair is known exactly.",
    "swap": "A divergence is not symmetric: Q may explain P well, and P explain Q badly.",
    "scale": "A cell holds at least about scale × n^((1 + τ)/2) points.",
}


@dataclass(frozen=True)
class DistributionState:
    mode: Annotated[str, Choice("Estimate", MODES, hint=MODE_HINT)] = "information"
    distribution: Annotated[str, Choice("Distribution", DISTRIBUTIONS, hint=HINTS["distribution"])] = "normal"
    r: Annotated[float, Number("Correlation r", -0.99, 0.99, step=0.01, hint=HINTS["r"])] = 0.8
    pair: Annotated[str, Choice("Distributions P and Q", PAIRS, hint=HINTS["pair"])] = "shifted"
    swap: Annotated[bool, Switch("Swap P and Q", hint=HINTS["swap"])] = False
    tau: Annotated[float, Number("Cell size τ", 0.01, 0.99, step=0.01, hint=TAU_HINT)] = TAU
    scale: Annotated[float, Number("Scale of the cell size", 0.01, 1, step=0.01, hint=HINTS["scale"])] = SCALE
    seed: Annotated[int, SEED] = 0

    @property
    def has_r(self) -> bool:
        return self.distribution in ("normal", "heavy-tails")

    def unused(self) -> set[str]:
        if self.mode == "divergence":
            return {"distribution", "r"}
        return {"pair", "swap"} | (set() if self.has_r else {"r"})

    def definition(self) -> str:
        """Of P, Q and their divergence."""
        p, q = SIDES[self.pair][:: -1 if self.swap else 1]
        return f"P is {p}, and Q is {q}. The divergence D(P‖Q) says how far P departs from Q."

    def source(self, dims: int) -> Step[Distribution]:
        if self.mode == "divergence":
            return call(PAIR_MAKERS[self.pair], dims=dims, swap=self.swap).named("distribution")
        maker = getattr(it.datasets, self.distribution.replace("-", "_"))
        return call(maker, **{"r": self.r} if self.has_r else {}).named("distribution")


def method_choices(*methods: str) -> dict[str, str]:
    return {method_name(method): method for method in methods}


def method_arguments(method: str, tau: float, scale: float) -> dict[str, Any]:
    has_cell_size = "tau" in options_of({**DIVERGENCE_METHODS, **INFORMATION_METHODS}[method])
    return {"method": method, "tau": tau, "scale": scale} if has_cell_size else {"method": method}


def consistency_note(*taus: float) -> str:
    return " With τ at or below ⅓, nothing guarantees convergence." if min(taus) <= CONSISTENT_FROM else ""
