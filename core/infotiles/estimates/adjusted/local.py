"""Shuffles among rows whose conditions are alike, after Runge (2018)."""

import numpy as np

from ..._support.compiling import kernel
from ..._support.threads import slices
from ...partitions.ranking import levels
from ..normals import less_class_means
from .conditions import Conditions
from .features import Features
from .scoring import largest_score

LEAST_GROUP = 4
BATCH_ENTRIES = 2**21


def groups_of(conditions: Conditions, chance: np.random.Generator) -> np.ndarray:
    """Each class is halved along one axis after another, until a few rows are left."""
    axes = [*conditions.fits, *conditions.axes] if len(conditions.axes) > 1 else conditions.axes
    groups, rows = conditions.classes, conditions.rows
    # Ties go in a random order, because that of the table may follow x or y.
    mixed = chance.permutation(rows)
    orders = [mixed[axis[mixed].argsort(kind="stable")] for axis in axes]
    while orders and (sizes := np.bincount(groups)).max() >= 2 * LEAST_GROUP:
        order = orders[0][groups[orders[0]].argsort(kind="stable")]
        places = np.empty(rows, np.int64)
        places[order] = np.arange(rows) - (sizes.cumsum() - sizes)[groups[order]]
        upper = (sizes[groups] >= 2 * LEAST_GROUP) & (2 * places >= sizes[groups])
        groups, orders = levels(2 * groups + upper), [*orders[1:], orders[0]]
    return groups


def local_scores(
    x: Features,
    y: Features,
    conditions: Conditions,
    groups: np.ndarray,
    count: int,
    chance: np.random.Generator,
) -> tuple[float, np.ndarray]:
    """The statistic, and its values on `count` shuffles within the groups."""
    order, sizes = groups.argsort(kind="stable"), np.bincount(groups)
    starts = sizes.cumsum() - sizes
    first, second = (less_class_means(side.values, groups)[:, order] for side in (x, y))
    of_x, of_y = (np.add.reduceat(side**2, starts, axis=1) for side in (first, second))
    variances = ((of_x / (sizes - 1).clip(1)) @ of_y.T).clip(1e-6)
    observed = largest_score(
        (first @ second.T) ** 2 / variances / _overfit(conditions, groups), x.ways, y.ways
    )
    moved, firsts = np.ascontiguousarray(first.T), np.repeat(starts, sizes)
    null = []
    for batch in slices(count, max(1, BATCH_ENTRIES // max(first.size, variances.size))):
        orders = shuffles(chance.random((batch.stop - batch.start, len(order))), firsts)
        sums = (second @ moved.take(orders, axis=0)).swapaxes(1, 2)
        null.append(largest_score(sums**2 / variances, x.ways, y.ways))
    return float(observed), np.concatenate(null)


def _overfit(conditions: Conditions, groups: np.ndarray) -> float:
    """Both sides' residuals avoid the same curves, so their products vary this much more than if shuffled."""
    within = less_class_means(conditions.curves, groups)
    overlaps, free = within @ within.T, len(groups) - groups.max() - 1
    lost = np.trace(overlaps)
    return float(free * (free - 2 * lost + np.sum(overlaps**2)) / (free - lost) ** 2)


@kernel
def shuffles(uniforms: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """A Fisher–Yates shuffle from each row, within stretches. `firsts` has the start of each place's."""
    orders = np.zeros(uniforms.shape, np.int32)
    for shuffle in range(len(orders)):
        order = orders[shuffle]
        for row in range(len(order)):
            other = firsts[row] + int(uniforms[shuffle, row] * (row - firsts[row] + 1))
            order[row] = order[other]
            order[other] = row
    return orders
