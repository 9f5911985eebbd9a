"""Which columns depend on which, and through which of their functions."""

import numpy as np
import scipy  # It imports each of its parts on first use.
from scipy.special import chdtrc

from ..normals import less_class_means
from ..variables import Variable
from .columns import (
    Side,
    columns_of,
    orthonormal,
    plain_functions,
    products,
    standardised,
    unexplained,
)

# The chance that pure noise gives any link at all.
FALSE_ALARM = 0.005
# Beyond this many columns, each is seen through its first two functions only.
MAX_SEEN_WHOLE = 300
PASSES = 4


def blocks(x: Side, y: Side, given: Variable) -> list[tuple[list[int], list[int]]]:
    """The columns of x and of y in each group that is linked within itself, and not to another."""
    columns, across = [*x, *y], np.zeros((len(x) + len(y),) * 2, bool)
    views = _views(columns, given)
    across[: len(x), len(x) :] = _pvalues(views[: len(x)], views[len(x) :]) < FALSE_ALARM / (len(x) * len(y))
    within = np.zeros_like(across)
    for side, start, others in ((x, 0, range(len(x), len(columns))), (y, len(x), range(len(x)))):
        pairs, owners = products(side)
        if len(pairs):
            targets = [views[at][: max(columns[at].plain, 2)] for at in others]
            # Two rare classes have a spiky product, and one coincidence would pass for a link.
            pairs = standardised(unexplained(pairs.clip(-2, 2), orthonormal(plain_functions(side))))
            tests = _pvalues(list(_beyond(pairs, given)[:, np.newaxis]), targets, nested=False)
            for pair, other in np.argwhere(tests < FALSE_ALARM / tests.size):
                across[start + owners[pair], others[other]] = True
    active = np.flatnonzero((across | across.T).any(axis=0))
    if not len(active):
        return []
    seen = [views[at] for at in active]
    within[np.ix_(active, active)] = _pvalues(seen, seen) < FALSE_ALARM / len(active) ** 2
    groups = scipy.sparse.csgraph.connected_components(across | within, directed=False)[1]
    found = (np.flatnonzero(groups == group).tolist() for group in np.unique(groups[active]))
    return [([at for at in own if at < len(x)], [at - len(x) for at in own if at >= len(x)]) for own in found]


def linked(side: Side, others: Side) -> np.ndarray:
    """For each column of `side`, whether it depends on any of `others`."""
    tests = _pvalues([each.functions for each in side], [each.functions for each in others])
    return tests.min(axis=1) < FALSE_ALARM / tests.size


def any_link(side: Side, targets: np.ndarray) -> bool:
    """Whether the columns of `side` together correlate with the orthonormal `targets`, if none does alone."""
    return (
        bool(side)
        and _pvalues([orthonormal(plain_functions(side))], [targets], nested=False).item() < FALSE_ALARM
    )


def design(side: Side, targets: np.ndarray) -> tuple[np.ndarray, float]:
    """Functions of `side` that predict the orthonormal `targets`, and the least nats that curves add.

    They are the plain ones, and whichever curves, products and radius explain what those leave.
    """
    n = targets.shape[1]
    plain = [column.functions[: column.plain] for column in side]
    tests = _pvalues(plain, [targets], nested=False)[:, 0]
    # If not all fit, only clear links go first: the best of chance would flatter every later test.
    order = np.argsort(np.where(tests < FALSE_ALARM / len(plain), tests, 1), kind="stable")
    chosen = [
        plain[at]
        for at in order[: max(1, np.searchsorted(np.cumsum([len(plain[at]) for at in order]), n / 8))]
    ]
    numbers = [column.functions for column in side if not column.is_label]
    extras = [
        *(each[1:2] for each in numbers),
        *(each[2:] for each in numbers),
        *products(side)[0][:, np.newaxis],
    ]
    if len(numbers) > 1:
        squares = np.mean([each[0] ** 2 for each in numbers], axis=0)
        extras.append(orthonormal(np.array([squares, np.log(squares + 1e-3)])))
        # Where all columns share a scale, a direction tells more than a place.
        extras.append(
            orthonormal(
                unexplained(
                    np.array([each[0] for each in numbers]) / np.sqrt(squares + 1e-3),
                    orthonormal(np.vstack(chosen)),
                )
            )
        )
    extras, straight = [each for each in extras if len(each)], len(orthonormal(np.vstack(chosen)))
    for _ in range(PASSES):
        basis = orthonormal(np.vstack(chosen))
        left = orthonormal(unexplained(targets, basis))
        if not (extras and len(left)):
            break
        tests = _pvalues(extras, [left], nested=False)[:, 0]
        # The strongest go first, since they may be all that the weaker ones show.
        strong = np.log(tests + 1e-300) <= min(
            np.log(FALSE_ALARM / len(extras)), np.log(tests.min() + 1e-300) / 8
        )
        picks = [at for at in np.argsort(tests, kind="stable") if strong[at]]
        picks = picks[: np.searchsorted(np.cumsum([len(extras[at]) for at in picks]), n / 5 - len(basis))]
        if not picks:
            break
        chosen += [extras[at] for at in picks]
        extras = [each for at, each in enumerate(extras) if at not in picks]
    functions = orthonormal(np.vstack(chosen))
    squares = (functions[straight:] @ targets.T) ** 2 / n
    chance = squares.size * n / (n - straight) + 3 * np.sqrt(2 * squares.size)
    return functions, float(squares.sum() - chance) / (2 * n)


def curvature(side: Side, vector: Side) -> float:
    """The nats that curves of `side` tell about the way in which `vector` departs from a straight line.

    The departure's length is left out, because a common scale would pass for a curve.
    """
    targets, plain = orthonormal(plain_functions(vector)), orthonormal(plain_functions(side))
    left = unexplained(targets, plain)
    for _ in range(PASSES):
        # Long rows must not decide the line, or its error would pass for a curve too.
        weighted = plain / np.linalg.norm(left, axis=0).clip(1e-3)
        left = targets - np.linalg.solve(weighted @ plain.T, weighted @ targets.T).T @ plain
    return design(side, orthonormal(left / np.linalg.norm(left, axis=0).clip(1e-6)))[1]


def _views(columns: Side, given: Variable) -> list[np.ndarray]:
    most = None if len(columns) <= MAX_SEEN_WHOLE else 2
    views = [column.functions[:most] for column in columns]
    if not given.varies:
        return views
    parts = np.split(_beyond(np.vstack(views), given), np.cumsum(list(map(len, views)))[:-1])
    return list(map(orthonormal, parts))


def _beyond(functions: np.ndarray, given: Variable) -> np.ndarray:
    """Less what the condition explains."""
    if not given.varies:
        return functions
    functions = less_class_means(functions, given.labels)
    if given.dims:
        numbers = [column.functions for column in columns_of(given) if not column.is_label]
        most = max(1, given.rows // (10 * given.dims))
        explaining = less_class_means(np.vstack([each[:most] for each in numbers]), given.labels)
        functions = unexplained(functions, orthonormal(explaining))
    return standardised(functions)


def _pvalues(first: list[np.ndarray], second: list[np.ndarray], nested: bool = True) -> np.ndarray:
    """Of the χ² between each two sets of functions. `nested` also tries their first one or two."""
    sizes = [np.array(list(map(len, sets))) for sets in (first, second)]
    rows, columns = np.vstack(first), np.vstack(second)
    squares = (rows @ columns.T).astype(float) ** 2 / rows.shape[1]
    sums = np.pad(squares.cumsum(axis=0).cumsum(axis=1), (1, 0))
    (top, left), least = (each.cumsum() - each for each in sizes), np.ones((len(first), len(second)))
    cuts = (1, 2, len(rows) + len(columns))[0 if nested else 2 :]
    for down, along in ((np.minimum(sizes[0], a), np.minimum(sizes[1], b)) for a in cuts for b in cuts):
        corners = [sums[np.ix_(a, b)] for a in (top + down, top) for b in (left + along, left)]
        statistic = (corners[0] - corners[1] - corners[2] + corners[3]).clip(0)
        least = np.fmin(least, chdtrc(np.outer(down, along), statistic) * len(cuts) ** 2)
    return least
