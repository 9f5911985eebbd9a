"""Figures that estimate from points."""

from dataclasses import dataclass
from typing import Annotated

from ...runtime.settings import MAX_TEXT, SEED, Choice, Count, Number, Pattern, Typed, Whole
from .figure import HandsOn

MAX_DABS = MAX_TEXT // 2
LINK = Number("Strength of the link", -0.99, 0.99, 0.01)
SHAPES = {
    "A blank page": "blank",
    "A line": "line",
    "An arch": "arch",
    "A ring": "ring",
    "A wave": "wave",
    "An even square": "square",
}
INTERVALS = {"The correlation": "gaussian", "Nearest neighbours": "knn"}
PAINT = Pattern(
    f"(?:[A-Za-z0-9_-]{{2}}){{0,{MAX_DABS}}}", f"up to {MAX_DABS} pairs of letters, digits, - or _"
)


@dataclass(frozen=True)
class Cloud:
    shape: Annotated[str, Choice("Start from", SHAPES)] = "line"
    paint: Annotated[str, PAINT] = ""
    shuffle: Annotated[int, Typed("Shuffle", 0, 999)] = 0
    seed: Annotated[int, SEED] = 0


@dataclass(frozen=True)
class Terms:
    n: Annotated[int, Count("People", 200, 5000)] = 400
    r: Annotated[float, LINK] = 0.8
    columns: Annotated[int, Whole("Columns", 2, 8)] = 4
    cell: Annotated[int, Whole("Cell", 0, 63)] = 15
    seed: Annotated[int, SEED] = 0


@dataclass(frozen=True)
class Neighbours:
    n: Annotated[int, Count("Points", 50, 500)] = 100
    r: Annotated[float, LINK] = 0.9
    k: Annotated[int, Whole("Neighbours k", 1, 20)] = 3
    point: Annotated[int, Whole("Point", 0, 499)] = 3
    seed: Annotated[int, SEED] = 0


@dataclass(frozen=True)
class Shuffles:
    n: Annotated[int, Count("Points", 50, 500)] = 100
    r: Annotated[float, LINK] = 0.5
    shuffles: Annotated[int, Whole("Shuffles", 0, 999)] = 99
    samples: Annotated[int, Whole("Samples", 1, 100)] = 40
    method: Annotated[str, Choice("Intervals from", INTERVALS)] = "gaussian"
    seed: Annotated[int, SEED] = 0


FIGURES = {
    "cloud": HandsOn(
        "Draw your own cloud",
        "Drag on the picture to spray points. With the keyboard, the arrow keys move the brush, and Space "
        "lowers or lifts it.\n\nThe correlation sees only a straight trend. The information is estimated "
        "from equal-mass cells, and sees other shapes too. Shuffling breaks any link, so it shows how much "
        "of the estimate chance alone would give.\n\nThe cells are those of "
        '`mutual_information(x, y, "gessaman")`.',
        Cloud(),
        ("shape",),
        ("points", "correlation", "information", "chance", "challenge"),
        lambda: {"mostDabs": MAX_DABS},
    ),
    "terms": HandsOn(
        "Work one cell",
        "Each point is a simulated person. Pick a cell, by pressing it or with the arrow keys. Its column "
        "and its row give its expected count, and the count that it really holds then gives its term. The "
        "terms of all the cells add up to an estimate of the mutual information.\n\nThe cells are those of "
        "the library's `gessaman` method.",
        Terms(),
        ("n", "r", "columns"),
        ("points", "counts", "expected", "term", "sum"),
    ),
    "neighbours": HandsOn(
        "Work one point",
        "Pick a point, by pressing near it or with the arrow keys. Its box just reaches its $k$ nearest "
        "neighbours. The points in the two strips through the box give its term, in which $\\psi$ is the "
        "digamma function. The mean of all the terms estimates the mutual information.\n\nThis is the "
        "estimator of Kraskov, Stögbauer and Grassberger, which is the library's `knn` method.",
        Neighbours(),
        ("n", "r", "k"),
        ("points", "strips", "term", "mean", "curve"),
    ),
    "shuffles": HandsOn(
        "Could it be chance, and how far off could it be?",
        "The permutation test sets a sample's estimate, from 16 equal-mass cells, among those of its "
        "shuffles. The p-value is the share of them all, the sample included, that are at least as large as "
        "the sample's.\n\nEach confidence interval comes from a new sample. One kind is Fisher's 95% "
        "interval for the correlation, turned into bits, which is right only for normal clouds such as "
        "these. The other is that of the library's `knn` method, which allows for noise but not for bias, "
        "and misses more often than it should.",
        Shuffles(),
        ("n", "r", "shuffles", "samples", "method"),
        ("sample", "test", "p", "intervals"),
    ),
}
