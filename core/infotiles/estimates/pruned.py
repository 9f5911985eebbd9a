"""A deep tree of median cuts, pruned back to the cells that the data support."""

import math

import numpy as np
from scipy.special import entr, rel_entr, xlogy

from .._support.checks import not_negative
from .._support.compiling import kernel
from .._support.errors import InputError
from ..partitions import growth
from ..partitions.chance import hypergeometric_means
from ..partitions.result import Construction, Partition
from ..partitions.tables import combined
from ..partitions.tree import CutTree
from ..trees.pruning import pruning_path
from .cells import JointSpace, uncut_axes
from .result import Finding
from .variables import Variable

LEAST_POINTS = 3
# Pruning takes time quadratic in the leaves.
MAX_LEAVES = 2**13


def pruned_information(x: Variable, y: Variable, lam: float | None = None) -> Finding:
    space = JointSpace(x, y)
    tree = _deep_tree(space.points, LEAST_POINTS)
    (terms, margins), biases = space.terms(tree), cut_biases(space, tree)
    root_bias = min(terms[0], _label_bias(x.labels, y.labels))
    corrected = terms - _shared_out(root_bias, biases, tree.cut_nodes, tree.counts)
    # Without dependence, 2n times a gain is about chi-squared, whose variance is twice its mean.
    partition = _pruned(tree, space.names, tree.counts, margins, corrected, biases / x.rows, lam)
    return Finding(partition.terms.sum(), partition, uncut_axes(tree, space.points, space.names))


def pruned_divergence(p: Variable, q: Variable, lam: float | None = None) -> Finding:
    if p.labels.any() or q.labels.any() or not q.dims:
        raise InputError("pruned needs numbers, not labels")
    # Cells must be large enough for the smaller sample, or the correction falls short.
    tree = _deep_tree(q.numbers, LEAST_POINTS * math.ceil(2 * q.rows / p.rows))
    counts = tree.count(p.numbers)
    of_p, of_q = counts[tree.cut_nodes], tree.counts[tree.cut_nodes]
    # To first order, as each sample's share below a cut is binomial.
    biases = (of_p > 0) * (1 + of_p / of_q) / (2 * p.rows)
    terms = rel_entr(counts / p.rows, tree.counts / q.rows) - _shared_out(0.0, biases, tree.cut_nodes, counts)
    partition = _pruned(tree, p.names, counts, {"q_points": tree.counts}, terms, 2 * biases**2, lam)
    return Finding(
        partition.terms.sum(), partition, uncut_axes(tree, np.hstack([p.numbers, q.numbers]), q.names)
    )


def cut_biases(space: JointSpace, tree: CutTree) -> np.ndarray:
    """What each cut gains on average if its cell's rows are a random draw from their side's margin."""
    nodes, examples, counts = space.entries(tree)
    cuts, (low, high) = tree.cut_of_node[nodes], tree.boxes()
    rows = len(tree.members)
    c_log_c = xlogy(np.arange(rows + 1.0), np.arange(rows + 1.0))
    biases = np.zeros(len(tree.cut_nodes))
    for side in (0, 1):
        own = np.isin(cuts, np.flatnonzero(space.sides[tree.cut_axes] == side))
        cut, drawn = cuts[own], counts[own]
        whole, below = (
            space.margin(tree, side, low[boxes], high[boxes], examples[own])
            for boxes in (nodes[own], 2 * cut + 1)
        )
        gains = -c_log_c[drawn]
        for part in (below, whole - below):
            gains += hypergeometric_means(c_log_c, whole, part, drawn) + drawn * entr(part / whole)
        biases += np.bincount(cut, gains, len(biases)) / rows
    return np.maximum(biases, 0)


def _label_bias(x: np.ndarray, y: np.ndarray) -> float:
    """The information of shuffled labels, less in proportion as dependence leaves pairs of them unseen."""
    if not (x.any() and y.any()):
        return 0.0
    rows, of_x, of_y = len(x), np.bincount(x), np.bincount(y)
    (x_sizes, x_times), (y_sizes, y_times) = (np.unique(each, return_counts=True) for each in (of_x, of_y))
    marked, drawn = (grid.ravel() for grid in np.meshgrid(x_sizes, y_sizes, indexing="ij"))
    counts, times = np.arange(rows + 1.0), np.outer(x_times, y_times).ravel()
    joint, pairs = (
        times @ hypergeometric_means(values, np.full(len(times), rows), marked, drawn)
        for values in (entr(counts / rows), np.sign(counts))
    )
    shuffled = entr(of_x / rows).sum() + entr(of_y / rows).sum() - joint
    fixed = len(of_x) + len(of_y) - 1
    if pairs <= fixed:
        return shuffled
    return shuffled * np.clip((combined([x, y], rows).max() + 1 - fixed) / (pairs - fixed), 0, 1)


def _deep_tree(points: np.ndarray, least: int) -> CutTree:
    return growth.halved(points, max(least, points.shape[1] // MAX_LEAVES))


def _pruned(
    tree: CutTree,
    axes: tuple[str, ...],
    counts: np.ndarray,
    other_counts: dict[str, np.ndarray],
    terms: np.ndarray,
    variances: np.ndarray,
    lam: float | None,
) -> Partition:
    """`variances` are those of the cuts' gains where there is nothing to find."""
    gains, children = np.zeros(len(terms)), np.full((len(terms), 2), -1)
    gains[tree.cut_nodes] = terms[1::2] + terms[2::2] - terms[tree.cut_nodes]
    children[tree.cut_nodes] = np.arange(1, len(terms)).reshape(-1, 2)
    path = pruning_path(gains, children=children)
    lambdas, scores = path.lambdas[::-1].copy(), path.scores[path.sizes[::-1] - 1]
    if lam is None:
        lam = _chosen_penalty(lambdas, scores, gains.sum(), variances)
    ended = _steps_of_splitting(gains, tree.cut_nodes, lambdas)
    born = np.concatenate([[0], ended[tree.cut_nodes].repeat(2)])
    seen, (low, high) = born < ended, tree.boxes()
    others = {name: values[seen] for name, values in other_counts.items()}
    built = Construction(
        low[seen], high[seen], counts[seen], terms[seen], born[seen], ended[seen], lambdas, others
    )
    return Partition(axes, built, int(np.argmax(lambdas <= not_negative("lam", lam))))


def _chosen_penalty(lambdas: np.ndarray, scores: np.ndarray, total: float, variances: np.ndarray) -> float:
    """The largest λ that keeps the score within a standard error of the whole tree's, which no selection
    has inflated; but no more than the largest gain that noise alone would give."""
    if not len(variances):
        return 0.0
    enough = scores >= min(total - math.sqrt(variances.sum()), scores[-1])
    return min(lambdas[enough.argmax()], math.log1p(len(variances)) * math.sqrt(2 * variances.mean()))


@kernel
def _shared_out(
    root_bias: float, biases: np.ndarray, cut_nodes: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Each node's part, by its points, of the biases of the cuts above it."""
    parts = np.full(len(counts), root_bias)
    for cut, node in enumerate(cut_nodes):
        for child in (2 * cut + 1, 2 * cut + 2):
            parts[child] = (parts[node] + biases[cut]) * counts[child] / max(1, counts[node])
    return parts


@kernel
def _steps_of_splitting(gains: np.ndarray, cut_nodes: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The first tree of the path in which each node is split. The trees are nested."""
    steps, worth = np.full(len(gains), len(lambdas)), np.zeros(len(gains))
    for step in range(len(lambdas) - 1, 0, -1):
        lam = (lambdas[step] + lambdas[step - 1]) / 2
        for cut in range(len(cut_nodes) - 1, -1, -1):
            node = cut_nodes[cut]
            worth[node] = max(0.0, gains[node] - lam + worth[2 * cut + 1] + worth[2 * cut + 2])
        for cut, node in enumerate(cut_nodes):
            if worth[node] > 0:
                steps[node] = step
            else:
                worth[2 * cut + 1] = worth[2 * cut + 2] = 0.0
    return steps
