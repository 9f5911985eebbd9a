"""Random tables of whole numbers, and how numbers are written in an exercise."""

from collections.abc import Iterable

import numpy as np

PLACES = "Give three decimal places."


def parts_of(total: int, count: int, rng: np.random.RandomState) -> np.ndarray:
    """`count` positive whole numbers that add up to `total`."""
    cuts = np.sort(rng.permutation(total - 1)[: count - 1] + 1)
    return np.diff([0, *cuts, total])


def table(*rows: Iterable[object]) -> str:
    """The first row is the header."""
    header, *body = ([str(entry) for entry in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def decimals(values: Iterable[float], places: int = 2) -> list[str]:
    return [f"{value:.{places}f}" for value in values]


def added(values: Iterable[float]) -> str:
    """The terms of a sum, in TeX."""
    return " + ".join(decimals(values, 3)).replace("+ -", "- ")
