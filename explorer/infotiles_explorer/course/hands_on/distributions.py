"""Figures in which probabilities are dragged."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Annotated, Any

from ...runtime.settings import Choice, Number, Pattern, Whole
from .figure import HandsOn

MASS = r"\d{1,6}(?:\.\d{1,6})?"
MASSES = Pattern(rf"(?:{MASS}(?:,{MASS}){{1,15}})?", "2 to 16 numbers with commas between them")
UNIT = Choice("Unit", {"Bits": "bits", "Nats": "nats"})
CURVE_MEAN, CURVE_SPREAD = Number("Mean", -2, 2, 0.1), Number("Spread", 0.5, 2, 0.05)
# At these ends, the outermost of a set's points is still on the axis.
SET_MEAN, SET_SPREAD = Number("Mean", -3.5, 3.5, 0.1), Number("Spread", 0.5, 1.5, 0.05)
SET_POINTS = 300


@dataclass(frozen=True)
class EntropyState:
    outcomes: Annotated[int, Choice("Outcomes", (2, 4, 8))] = 4
    masses: Annotated[str, MASSES] = "4,2,1,1"
    unit: Annotated[str, UNIT] = "bits"


@dataclass(frozen=True)
class JointState:
    size: Annotated[int, Choice("Table", {"2 × 2": 2, "4 × 4": 4})] = 2
    masses: Annotated[str, MASSES] = ""
    unit: Annotated[str, UNIT] = "bits"


@dataclass(frozen=True)
class DivergenceState:
    p_mean: Annotated[float, CURVE_MEAN] = -0.5
    p_spread: Annotated[float, CURVE_SPREAD] = 0.7
    q_mean: Annotated[float, CURVE_MEAN] = 0.5
    q_spread: Annotated[float, CURVE_SPREAD] = 1.2
    humps: Annotated[float, Number("Part P into two humps", 0, 0.95, 0.05)] = 0.0
    unit: Annotated[str, UNIT] = "nats"


@dataclass(frozen=True)
class DistanceState:
    p_mean: Annotated[float, SET_MEAN] = -1.5
    p_spread: Annotated[float, SET_SPREAD] = 1.0
    q_mean: Annotated[float, SET_MEAN] = 1.5
    q_spread: Annotated[float, SET_SPREAD] = 1.0
    cells: Annotated[int, Choice("Cells", (4, 8, 16, 32))] = 16
    steps: Annotated[int, Whole("Steps", 1, 12)] = 3


def _limits(mean: Number, spread: Number) -> dict[str, Any]:
    return {
        name: {"low": setting.low, "high": setting.high, "step": setting.step}
        for name, setting in (("mean", mean), ("spread", spread))
    }


def _distance_constants() -> dict[str, Any]:
    """Evenly spaced quantiles stand for a sample, so that chance adds nothing to a distance."""
    points = [round(NormalDist().inv_cdf((at + 0.5) / SET_POINTS), 4) for at in range(SET_POINTS)]
    return _limits(SET_MEAN, SET_SPREAD) | {"points": points}


FIGURES: dict[str, HandsOn] = {
    "entropy": HandsOn(
        "How uncertain is an outcome?",
        "Drag a bar to change an outcome's probability. The others make room, so that all add up to 1.\n\n"
        "A rarer outcome brings more surprise. Each block is as wide as a probability and as tall as its "
        "surprise, so the blocks' whole area is the mean surprise. That is Shannon's entropy.",
        EntropyState(),
        controls=("outcomes", "unit"),
        panels=("probabilities", "surprise", "mean"),
    ),
    "joint": HandsOn(
        "What is information?",
        "A symbol $X$ is sent down a line, and $Y$ is received. Drag a square of their joint table up to "
        "make that pair more likely, or down to make it rarer.\n\n"
        "The mutual information is the entropy of $Y$, less what is left of it once $X$ is known. It is 0 "
        "only when the table equals the product of its marginals.",
        JointState(),
        controls=("size", "unit"),
        panels=("table", "product", "entropies", "information"),
    ),
    "divergence": HandsOn(
        "What does it cost to expect the wrong distribution?",
        "A thermometer's errors have the density $P$ or $Q$. Drag a circle to move one, and a diamond to "
        "widen it.\n\n"
        "Below them is the extra surprise at each value, weighted by how often that value comes. Its area "
        "above zero, less its area below, is the Kullback–Leibler divergence. It is shown both ways round.",
        DivergenceState(),
        controls=("humps", "unit"),
        panels=("densities", "forward", "backward"),
        constants=lambda: _limits(CURVE_MEAN, CURVE_SPREAD),
    ),
    "distance": HandsOn(
        "How far apart are two data sets?",
        "Each dot is the error of a part from one of two machines. Drag a circle to move a data set, and a "
        "diamond to widen it. The dots are spread as an ideal normal, and counted in shared cells.\n\n"
        "The overlap of their histograms is the cosine of an angle, and the Fisher distance is twice that "
        "angle. It cannot pass $\\pi$, so a long way is measured as a sum of short steps.",
        DistanceState(),
        controls=("cells", "steps"),
        panels=("histograms", "overlap", "angle", "path"),
        constants=_distance_constants,
    ),
}
