"""Functions of a side that show its level, its spread and finer patterns, once conditions are allowed for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np
from scipy.linalg import block_diag
from scipy.special import ndtri

from ...partitions.ranking import levels
from ..scores import fingerprint
from ..variables import Variable
from .conditions import Conditions, indicators, shares, standardised

WAVES = 8
HEAP = 0.1
MAX_CLASSES = 16
MAX_PRODUCTS = 12
# A function of which the conditions and earlier functions leave less than this share has nothing of its own.
NOTHING_LEFT = 1e-6

# Functions of the rows, and the spans of them that are judged together.
Block = tuple[np.ndarray, Sequence[slice]]


@dataclass(frozen=True, eq=False)
class Features:
    values: np.ndarray
    """A row for each function, with mean 0 and variance 1. The first is the side's level."""
    ways: np.ndarray
    """A row for each set of uncorrelated functions that is judged together, with 1 for its members."""


def features_of(side: Variable, conditions: Conditions, *, crossed: bool = False) -> Features | None:
    """None if the conditions leave nothing. `crossed` adds effects whose sign depends on the conditions."""
    blocks = [_of_numbers(column, conditions) for column in side.numbers]
    blocks += [(indicators(column, MAX_CLASSES)[:-1], [slice(None)]) for column in side.label_columns]
    if not (found := _uncorrelated(blocks, conditions)):
        return None
    products = [first.values[0] * second.values[0] for first, second in islice(combinations(found, 2), 28)]
    more: list[Block] = [(np.array(products), [slice(None)])] if products else []
    if crossed and not conditions.is_empty:
        more += [_crossed(own, conditions) for own in found]
    found += _uncorrelated(more, conditions)
    return Features(np.vstack([own.values for own in found]), block_diag(*(own.ways for own in found)))


def _of_numbers(values: np.ndarray, conditions: Conditions) -> Block:
    level = levels(values)
    if level.max() < WAVES:
        # Few values have nothing finer to show than their own classes.
        scores = ndtri(shares(values))
        functions = np.vstack([scores, np.abs(scores), indicators(level, WAVES)])
    else:
        # The residuals of a heap of tied rows would only trace the fit, as the other side's may do too.
        is_plain = conditions.is_empty or np.bincount(level).max() > HEAP * len(values)
        ranks, finer = (
            [shares(values)] * 2 if is_plain else map(shares, _residuals(values, level, conditions))
        )
        waves = np.cos(np.pi * np.arange(3, WAVES + 1)[:, None] * finer)
        functions = np.vstack([ndtri(ranks), np.abs(ndtri(finer)), waves])
    return functions, [slice(1), slice(1, 2), slice(4), slice(None)]


def _residuals(values: np.ndarray, level: np.ndarray, conditions: Conditions) -> np.ndarray:
    """Of the values or of their normal scores, whichever are more even in size; and the same with any
    rounding blurred, since its steps would show in the residuals as a fine pattern along the conditions."""
    scales = np.array([standardised(values), ndtri(shares(values))])
    both = conditions.less(scales)
    if both.std(axis=1).min() < NOTHING_LEFT:
        return np.zeros_like(both)
    both /= np.sqrt((1 - conditions.leverages()).clip(0.05))
    even = np.argmax(np.abs(both).mean(axis=1) / both.std(axis=1))
    sizes = np.bincount(level)
    gaps = np.pad(np.diff(np.bincount(level, scales[even]) / sizes), 1, "edge")
    steps = np.minimum(gaps[1:], gaps[:-1])[level]
    blur = np.random.default_rng(fingerprint(level)).normal(size=len(values)) * steps / 2
    blurred = both[even] + blur if len(sizes) < len(values) else both[even]
    # Rounding errors must not order rows that are tied.
    return (np.array([both[even], blurred]) / conditions.spreads(both[even])).round(9)


def _crossed(own: Features, conditions: Conditions) -> Block:
    def functions() -> Iterator[np.ndarray]:
        yield from conditions.axes
        for column in conditions.label_columns:
            yield from (each - each.mean() for each in indicators(column, MAX_PRODUCTS)[:-1])
        if len(conditions.sizes) > 2 and len(conditions.label_columns) > 1:
            yield from indicators(conditions.classes, MAX_PRODUCTS)
        yield from (np.cos(k * np.pi * shares(axis)) for k in (2, 3) for axis in conditions.axes)

    factors = list(islice(functions(), MAX_PRODUCTS))
    products = [feature * factor for feature in own.values[:2] for factor in factors][:MAX_PRODUCTS]
    return np.array(products), [slice(len(conditions.axes) + len(conditions.label_columns)), slice(None)]


def _uncorrelated(blocks: Sequence[Block], conditions: Conditions) -> list[Features]:
    """Each block by Gram–Schmidt, so that its first functions keep their meaning."""
    found = []
    for functions, spans in blocks:
        if not len(functions):
            continue
        left, kept = conditions.less(functions), np.zeros(len(functions), bool)
        for at, own in enumerate(left):
            own -= (left[:at] @ own) @ left[:at] / len(own)
            spread = np.sqrt(own @ own / len(own))
            kept[at] = spread > NOTHING_LEFT
            own *= 1 / spread if kept[at] else 0
        ways = np.zeros((len(spans), len(functions)))
        for way, span in zip(ways, spans, strict=True):
            way[span] = 1
        if kept.any():
            distinct = dict.fromkeys(tuple(way) for way in ways[:, kept] if way.any())
            found.append(Features(left[kept], np.array(list(distinct))))
    return found
