"""Optimal pruning of any binary tree that has a gain per split (Silva 2008, sections 2.5 and 3.4)."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._support.checks import not_negative, one_of, real_array, whole_number
from .._support.compiling import kernel
from .._support.errors import InputError
from .nodes import ROOT, Node, child_columns, children_of

PENALTIES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "linear": np.positive,
    "sqrt": np.sqrt,
    "log": np.log,
    "quadratic": np.square,
}
MAX_LEAVES = 2**16
# Each node keeps a score for every size of its subtree, which for a long chain is quadratic in the leaves.
MAX_SCORES = 50_000_000
# Sums of the same gains in another order differ by about this share, and must count as equal.
ROUNDING = 1e-13


@dataclass(frozen=True, eq=False, repr=False)
class PruningPath:
    """The best tree of every size, and those among them that some λ selects.

    `pruning_path` gives one. A tree is the list of its leaves ``(level, position)``, from low to high.

    Attributes
    ----------
    penalty : str
        The name of the penalty Φ.
    lambdas : numpy.ndarray
        Where the selected tree changes: 0 first, and last the λ that leaves the root alone.
    sizes : numpy.ndarray
        The number of leaves of the tree selected from each of `lambdas` up to the next.
    scores : numpy.ndarray
        ``scores[k - 1]`` is the sum of gains in the best tree of k leaves.
    costs : numpy.ndarray
        ``costs[k - 1]`` is the penalty Φ(k).

    Examples
    --------
    >>> import infotiles as it
    >>> path = it.pruning_path([3.0, 2.0, 0.5])
    >>> path.sizes.tolist(), path.scores.tolist()
    ([4, 3, 2, 1], [0.0, 3.0, 5.0, 5.5])
    """

    penalty: str
    lambdas: np.ndarray
    sizes: np.ndarray
    scores: np.ndarray
    costs: np.ndarray
    _children: np.ndarray = field(repr=False)
    _offsets: np.ndarray = field(repr=False)
    _left_sizes: np.ndarray = field(repr=False)

    def at(self, lam: float) -> list[Node]:
        """Give the tree that minimises λ·Φ(leaves) − score; at a breakpoint, the smaller one.

        Parameters
        ----------
        lam : float
            The weight λ of the penalty, from 0 up. A larger one selects a smaller tree.

        Returns
        -------
        list of (int, int)
            The leaves ``(level, position)``, from low to high.

        Examples
        --------
        >>> import infotiles as it
        >>> it.pruning_path([3.0, 2.0, 0.5]).at(2.5)
        [(1, 0), (1, 1)]
        """
        not_negative("lam", lam)
        return self.of_size(self.sizes[np.searchsorted(self.lambdas, lam, side="right") - 1])

    def of_size(self, k: int) -> list[Node]:
        """Give the tree of exactly `k` leaves with the highest score.

        Parameters
        ----------
        k : int
            The number of leaves, from 1 to that of the whole tree.

        Returns
        -------
        list of (int, int)
            The leaves ``(level, position)``, from low to high.

        Examples
        --------
        >>> import infotiles as it
        >>> it.pruning_path([3.0, 2.0, 0.5]).of_size(3)
        [(2, 0), (2, 1), (1, 1)]
        """
        pending = [(0, whole_number("k", k, 1, len(self.scores)), ROOT)]
        leaves = []
        while pending:
            node, size, place = pending.pop()
            if size == 1:
                leaves.append(place)
                continue
            left, right = self._children[node]
            left_size = self._left_sizes[self._offsets[node] + size - 1]
            lower, upper = children_of(place)
            pending += [(right, size - left_size, upper), (left, left_size, lower)]
        return leaves

    @property
    def typical_lambdas(self) -> np.ndarray:
        """For each tree of the path, a λ well inside the range that selects it."""
        breakpoints = self.lambdas[1:]
        if not len(breakpoints):
            return np.array([1e-3])
        edges = np.concatenate([[breakpoints[0] / 2], breakpoints, [breakpoints[-1] * 2]])
        return np.sqrt(edges[:-1] * edges[1:])

    def to_frame(self) -> pd.DataFrame:
        """List the best tree of each size in a table.

        Returns
        -------
        pandas.DataFrame
            A row for each size: its score and cost, and the range of λ that selects it, or NaN if none does.

        Examples
        --------
        >>> import infotiles as it
        >>> it.pruning_path([3.0, 2.0, 0.5]).to_frame()
           leaves  score  cost  lambda_from  lambda_until
        0       1    0.0   1.0          3.0           inf
        1       2    3.0   2.0          2.0           3.0
        2       3    5.0   3.0          0.5           2.0
        3       4    5.5   4.0          0.0           0.5
        """
        selected_from, selected_until = np.full((2, len(self.scores)), np.nan)
        selected_from[self.sizes - 1] = self.lambdas
        selected_until[self.sizes - 1] = [*self.lambdas[1:], np.inf]
        return pd.DataFrame(
            {
                "leaves": np.arange(1, len(self.scores) + 1),
                "score": self.scores,
                "cost": self.costs,
                "lambda_from": selected_from,
                "lambda_until": selected_until,
            }
        )

    def __repr__(self) -> str:
        return (
            f"PruningPath(penalty={self.penalty!r}, {len(self.sizes)} trees: "
            f"{self.sizes[0]} leaves at λ=0, the root alone from λ={self.lambdas[-1]:.4g})"
        )


def pruning_path(gains: ArrayLike, penalty: str = "linear", children: ArrayLike | None = None) -> PruningPath:
    """Prune a binary tree in the best way, for every size and every weight of the penalty.

    This solves min λ·Φ(leaves) − score for every λ ≥ 0. A tree's score is the sum of the gains of its splits.

    Parameters
    ----------
    gains : array_like
        One value for each internal node of a complete tree, level by level, as `split_gains` gives them. With
        `children`, it has a value for every node, and those of leaves are ignored.
    penalty : {"linear", "sqrt", "log", "quadratic"}, default "linear"
        The penalty Φ on a tree of k leaves: k, √k, ln k or k².
    children : array_like, optional
        For a tree that is not complete, a row (left, right) for every node, with the root first and (-1, -1)
        for a leaf.

    Returns
    -------
    PruningPath
        The best tree of every size, and the values of λ that select them.

    References
    ----------
    .. [1] J. Silva, "On Optimal Signal Representation for Statistical Learning and Pattern Recognition", PhD
       thesis, University of Southern California, 2008, sections 2.5 and 3.4.
    .. [2] L. Breiman, J. Friedman, R. Olshen and C. Stone, "Classification and Regression Trees", Wadsworth,
       1984.

    Examples
    --------
    >>> import infotiles as it
    >>> path = it.pruning_path([3.0, 2.0, 0.5])
    >>> path.lambdas
    array([0. , 0.5, 2. , 3. ])
    >>> path.at(1.0)
    [(2, 0), (2, 1), (1, 1)]
    """
    cost_of = PENALTIES[one_of("penalty", penalty, PENALTIES)]
    gains = real_array("gains", gains)
    if gains.ndim != 1 or not np.isfinite(gains).all():
        raise InputError("gains must be a flat list of finite numbers")
    if children is None:
        children = _complete_tree(len(gains))
        gains = np.concatenate([gains, np.zeros(len(gains) + 1)])
    if len(gains) >= 2 * MAX_LEAVES:
        raise InputError(f"the tree has more than {MAX_LEAVES:,} leaves")
    links, top_down = _checked_tree(children, len(gains))
    offsets, best, left_sizes = _best_of_each_size(np.ascontiguousarray(gains), links, top_down)
    scores = best[: offsets[1]].copy()
    costs = cost_of(np.arange(1.0, len(scores) + 1))
    vertices = _rising_hull(costs, scores)
    slopes = np.diff(scores[vertices]) / np.diff(costs[vertices])
    lambdas = np.concatenate([[0.0], slopes[::-1]])
    return PruningPath(penalty, lambdas, vertices[::-1] + 1, scores, costs, links, offsets, left_sizes)


def _complete_tree(splits: int) -> np.ndarray:
    if splits & (splits + 1):
        raise InputError(f"a complete tree has 2**depth - 1 gains, not {splits}; give children= for others")
    return np.concatenate([np.column_stack(child_columns(np.arange(splits))), np.full((splits + 1, 2), -1)])


def _checked_tree(children: ArrayLike, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """The children as integers, and the nodes in an order that puts parents first."""
    given = real_array("children", children)
    if given.shape != (nodes, 2):
        raise InputError(f"children must have a (left, right) row for each of the {nodes} gains")
    inner = (given != -1).any(axis=1)
    if not np.array_equal(np.sort(given[inner].ravel()), np.arange(1, nodes)):
        raise InputError("children must name each node but the root 0 once, and give (-1, -1) for a leaf")
    links = np.ascontiguousarray(given, dtype=np.int64)
    top_down, depths = [0], [1]
    for node, depth in zip(top_down, depths, strict=True):
        if inner[node]:
            top_down.extend(links[node])
            depths += [depth + 1] * 2
    if len(top_down) != nodes:
        raise InputError("children holds a loop that the root does not reach")
    if np.sum(depths, where=~inner[top_down]) > MAX_SCORES:
        raise InputError(f"the tree is too lopsided: its leaves' depths add up to more than {MAX_SCORES:,}")
    return links, np.array(top_down, dtype=np.int64)


@kernel
def _best_of_each_size(
    gains: np.ndarray, children: np.ndarray, top_down: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For node v and size k, at `offsets[v] + k - 1`: the best score, and the leaves it gives the left."""
    leaves = np.ones(len(gains), np.int64)
    for node in top_down[::-1]:
        if children[node, 0] >= 0:
            leaves[node] = leaves[children[node, 0]] + leaves[children[node, 1]]
    offsets = np.zeros(len(gains) + 1, np.int64)
    for node in range(len(gains)):
        offsets[node + 1] = offsets[node] + leaves[node]
    best = np.full(offsets[-1], -np.inf)
    left_sizes = np.zeros(offsets[-1], np.int64)
    for node in top_down[::-1]:
        best[offsets[node]] = 0.0
        left, right = children[node, 0], children[node, 1]
        if left < 0:
            continue
        for i in range(leaves[left]):
            with_left = gains[node] + best[offsets[left] + i]
            for j in range(leaves[right]):
                score, slot = with_left + best[offsets[right] + j], offsets[node] + i + j + 1
                if score >= best[slot]:
                    best[slot], left_sizes[slot] = score, i + 1
    return offsets, best, left_sizes


def _rising_hull(costs: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Vertices of the upper concave hull, from the first point to the highest."""
    slack = ROUNDING * np.abs(scores).max()
    hull = [0]
    for point in range(1, len(scores)):
        if scores[point] <= scores[hull[-1]] + slack:
            continue
        while len(hull) > 1:
            first, middle = hull[-2:]
            share = (costs[middle] - costs[first]) / (costs[point] - costs[first])
            if scores[middle] > scores[first] + share * (scores[point] - scores[first]) + slack:
                break
            hull.pop()
        hull.append(point)
    return np.array(hull)
