"""Exercises on information. Numbers are drawn again until the usual mistakes give a clearly wrong answer."""

import numpy as np

from ..lessons import Quantity, Step
from .tables import PLACES, added, decimals, parts_of, table

TOLERANCE = 0.01
# Rounding on the way must not carry a mistake into the tolerance.
CLEAR = 2.5 * TOLERANCE


def entropy(rng: np.random.RandomState) -> Step:
    while True:
        shares = parts_of(50, 4, rng) / 50
        terms = -shares * np.log2(shares)
        if (bits := terms.sum()) < 2 - CLEAR:
            break
    return Step(
        "The entropy of a spinner",
        "A spinner stops at one of four letters.\n\n"
        + table(["Letter", *"ABCD"], ["Probability", *decimals(shares)]),
        question=f"What is its entropy, in bits? {PLACES}",
        answer="Each letter adds its probability $p$ times its surprise $\\log_2 (1/p)$:\n\n"
        f"$${added(terms)} \\approx {bits:.3f}$$",
        quantity=Quantity(round(bits, 3), TOLERANCE, "bits"),
    )


def table_information(rng: np.random.RandomState) -> Step:
    while True:
        joint = parts_of(50, 4, rng).reshape(2, 2) / 50
        of_x, of_y = joint.sum(axis=0), joint.sum(axis=1)
        terms = joint * np.log2(joint / np.outer(of_y, of_x))
        bits, before = terms.sum(), -of_y @ np.log2(of_y)
        if bits > 0.1 and abs(before - 2 * bits) > CLEAR:
            break
    return Step(
        "The information in a table",
        "This is the joint table of a symbol sent, $X$, and the symbol received, $Y$.\n\n"
        + table(["", "$X = 0$", "$X = 1$"], *([f"$Y = {y}$", *decimals(joint[y])] for y in (0, 1))),
        question=f"What is their mutual information, in bits? {PLACES}",
        answer=f"The marginals are {' and '.join(decimals(of_x))} for $X$, and "
        f"{' and '.join(decimals(of_y))} for $Y$. An entry $p$ whose two marginals have the product $q$ adds "
        f"$p \\log_2 (p/q)$. Row by row:\n\n$${added(terms.flat)} \\approx {bits:.3f}$$\n\n"
        f"The entropy of $Y$, {before:.3f} bits, less the conditional entropy, {before - bits:.3f}, "
        "gives the same.",
        quantity=Quantity(round(bits, 3), TOLERANCE, "bits"),
    )


def cell_term(rng: np.random.RandomState) -> Step:
    while True:
        n = 100 * rng.randint(2, 7)
        column, row = n // rng.choice([4, 5]), rng.randint(n // 8, n // 2)
        count, expected = rng.randint(5, min(column, row)), column * row / n
        if abs(bits := count / n * np.log2(count / expected)) > 0.04:
            break
    return Step(
        "One cell's term",
        f"A cloud of {n} points is cut into cells. One cell holds {count} points. Its column holds {column}, "
        f"and its row holds {row}.",
        question="What does this cell add to the estimate of the information, in bits? "
        f"Mind the sign. {PLACES}",
        answer=f"The expected count is ${column} \\times {row} / {n} = {expected:g}$. The cell's share of "
        "the points weights the logarithm of its count over that:\n\n"
        f"$$\\frac{{{count}}}{{{n}}} \\log_2 \\frac{{{count}}}{{{expected:g}}} \\approx {bits:.3f}$$",
        quantity=Quantity(round(bits, 3), 0.003, "bits"),
    )


def normal_information(rng: np.random.RandomState) -> Step:
    r = rng.choice([-1, 1]) * rng.randint(450, 981) / 1000
    bits = -np.log2(1 - r**2) / 2
    return Step(
        "A normal cloud",
        "For two measurements that are jointly normal, the correlation $r$ fixes the information $I$. "
        "In nats,\n\n$$I = -\\tfrac{1}{2} \\ln (1 - r^2)$$",
        question=f"Such a pair has $r = {r:.3f}$. What is its information in bits, not nats? {PLACES}",
        answer=f"Here $1 - r^2 \\approx {1 - r**2:.4f}$, which gives {bits * np.log(2):.3f} nats. A bit is "
        f"$\\ln 2$ nats, so divide by that to get {bits:.3f} bits.",
        quantity=Quantity(round(bits, 3), TOLERANCE, "bits"),
    )


def p_value(rng: np.random.RandomState) -> Step:
    shuffles, larger = rng.choice([19, 24, 39, 49]), rng.randint(1, 10)
    largest = 150 + np.cumsum(rng.randint(2, 15, 12))[::-1]
    own, p = largest[larger] + 1, (larger + 1) / (shuffles + 1)
    return Step(
        "A permutation test",
        f"A sample's estimate of the information is {own / 1000:.3f} bits. It is shuffled {shuffles} times, "
        "and the twelve largest estimates among the shuffles are:\n\n"
        + ", ".join(decimals(rng.permutation(largest) / 1000, 3)),
        question=f"What is the p-value? {PLACES}",
        answer=f"The sample's estimate is reached by {larger} of the shuffles. The sample itself counts as "
        f"one more, above and below:\n\n$$\\frac{{{larger} + 1}}{{{shuffles} + 1}} = {p:.3f}$$",
        # Dividing by the number of shuffles alone must fail, and three places are exact.
        quantity=Quantity(round(p, 3), 0.0005),
    )


def divergence(rng: np.random.RandomState) -> Step:
    while True:
        p, q = (parts_of(20, 3, rng) / 20 for _ in range(2))
        terms = p * np.log(p / q)
        if (nats := terms.sum()) > 0.1 and abs(nats - q @ np.log(q / p)) > CLEAR:
            break
    return Step(
        "A wrong forecast",
        "The weather really follows $P$, but a forecaster believes $Q$.\n\n"
        + table(["", "Sun", "Cloud", "Rain"], ["$P$", *decimals(p)], ["$Q$", *decimals(q)]),
        question=f"What is the divergence $D(P \\,\\|\\, Q)$, in nats? {PLACES}",
        answer="Each kind of weather adds $p \\ln (p/q)$, where $p$ is its real probability and $q$ the "
        f"forecaster's:\n\n$${added(terms)} \\approx {nats:.3f}$$",
        quantity=Quantity(round(nats, 3), TOLERANCE, "nats"),
    )


MAKERS = (entropy, table_information, cell_term, normal_information, p_value, divergence)
