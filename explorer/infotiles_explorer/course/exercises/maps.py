"""Exercises on maps. Numbers are drawn again until the usual mistakes give a clearly wrong answer."""

from itertools import pairwise

import numpy as np

from ..lessons import Quantity, Step
from .tables import PLACES, added, decimals, parts_of, table

CELLS = ["Cell", 1, 2, 3, 4]


def overlap(rng: np.random.RandomState) -> Step:
    while True:
        p, q = (parts_of(20, 4, rng) / 20 for _ in range(2))
        if (total := np.sqrt(p * q).sum()) < 0.95:
            break
    return Step(
        "The overlap of two histograms",
        "Two data sets, $P$ and $Q$, have these shares of their points in four cells.\n\n"
        + table(CELLS, ["$P$", *decimals(p)], ["$Q$", *decimals(q)]),
        question=f"What is their overlap? {PLACES}",
        answer="Each cell adds the square root of the product of its two shares:\n\n"
        f"$${added(np.sqrt(p * q))} \\approx {total:.3f}$$",
        quantity=Quantity(round(total, 3), 0.01),
    )


def fisher_distance(rng: np.random.RandomState) -> Step:
    while True:
        sizes = rng.permutation([20, 25, 40, 50])[:2]
        first, second = (parts_of(size, 4, rng) for size in sizes)
        roots = np.sqrt(first * second / sizes.prod())
        if (total := roots.sum()) < 0.87:
            break
    distance = 2 * np.arccos(total)
    return Step(
        "From counts to a distance",
        "Two data sets of different sizes, $P$ and $Q$, have these numbers of points in four cells.\n\n"
        + table(CELLS, ["$P$", *first], ["$Q$", *second]),
        question=f"What is their Fisher distance? Work in radians. {PLACES}",
        answer=f"Divide the counts by {sizes[0]} and {sizes[1]} to get shares. Their overlap is\n\n"
        f"$${added(roots)} \\approx {total:.3f}$$\n\nTwice its arccosine is {distance:.3f}.",
        quantity=Quantity(round(distance, 3), 0.03),
    )


def short_steps(rng: np.random.RandomState) -> Step:
    steps, gap, spread = rng.randint(3, 7), rng.randint(50, 90), rng.randint(8, 13)
    step_overlap = np.exp(-((gap / steps / spread) ** 2) / 8)
    step = 2 * np.arccos(step_overlap)
    direct = 2 * np.arccos(np.exp(-((gap / spread) ** 2) / 8))
    return Step(
        "A long way in short steps",
        "Take two normals with the same standard deviation $\\sigma$, whose means are $g$ apart. In very "
        "small cells,\n\n$$\\text{overlap} = \\exp \\left( -\\frac{g^2}{8 \\sigma^2} \\right)$$",
        question=f"Two normals with $\\sigma = {spread}$ have means {gap} apart. Go from one to the other in "
        f"{steps} equal steps, by way of normals with that same $\\sigma$. What do the steps' Fisher "
        "distances add up to? Keep four decimal places on the way, and give two.",
        answer=f"Each step has $g = {gap}/{steps}$, so its overlap is {step_overlap:.4f} and its Fisher "
        f"distance is {step:.4f}. The {steps} steps add up to {steps * step:.2f}. Measured directly, the "
        f"distance is only {direct:.2f}.",
        quantity=Quantity(round(steps * step, 2), 0.03),
    )


def shortest_path(rng: np.random.RandomState) -> Step:
    pairs = ("AB", "AC", "BC", "BD", "CD", "CE", "DE")
    routes = ("ACE", "ABCE", "ABDE", "ACDE", "ABCDE", "ACBDE", "ABDCE")
    while True:
        # Any two of these lengths add up to more than a third, as distances must.
        lengths = dict(zip(pairs, rng.randint(60, 120, len(pairs)) / 100, strict=True))
        del lengths[rng.choice(["AC", "CE"])]
        legs = {route: ["".join(sorted(leg)) for leg in pairwise(route)] for route in routes}
        totals = {
            route: sum(lengths[leg] for leg in each)
            for route, each in legs.items()
            if all(leg in lengths for leg in each)
        }
        best, second, *_ = sorted(totals, key=totals.__getitem__)
        if totals[second] - totals[best] > 0.025:
            break
    return Step(
        "The shortest path",
        "Of five data sets, A to E, only these pairs overlap well enough for a step between them, in either "
        "direction.\n\n"
        + table(
            ["Pair", "Fisher distance"], *([" and ".join(pair), f"{d:.2f}"] for pair, d in lengths.items())
        ),
        question="How long is the shortest path from A to E? Give two decimal places.",
        answer=f"The path {'–'.join(best)} is ${' + '.join(decimals(lengths[leg] for leg in legs[best]))} = "
        f"{totals[best]:.2f}$ long. The next best, {'–'.join(second)}, is {totals[second]:.2f}.",
        quantity=Quantity(round(totals[best], 2), 0.005),
    )


MAKERS = (overlap, fisher_distance, short_steps, shortest_path)
