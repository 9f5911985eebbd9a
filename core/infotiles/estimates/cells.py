"""The sums over cells that estimate mutual information and divergence."""

from collections.abc import Mapping, Sequence

import numba
import numpy as np
from scipy.special import rel_entr

from .._support.compiling import kernel
from .._support.errors import listed
from ..partitions.ranking import sort_order
from ..partitions.result import Construction, Partition
from ..partitions.tables import combined
from ..partitions.tree import CutTree
from .result import Finding
from .variables import Variable


class JointSpace:
    """The numeric axes of x and y, interleaved so that neither side is cut first throughout."""

    def __init__(self, x: Variable, y: Variable) -> None:
        self.variables = (x, y)
        self._has_labels = x.has_labels or y.has_labels
        turns = sorted((axis, side) for side in (0, 1) for axis in range(self.variables[side].dims))
        self.sides = np.array([side for _, side in turns], np.int64)
        self.names = tuple(self.variables[side].names[axis] for axis, side in turns)
        self.points = np.array([self.variables[side].numbers[axis] for axis, side in turns]).reshape(
            -1, x.rows
        )

    def entries(self, tree: CutTree) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each pair of labels that occurs in each node: the node, one row with them, and the count."""
        x, y = self.variables
        if self._has_labels:
            return _label_counts(tree.members, tree.spans, combined([x.labels, y.labels], x.rows))
        nodes = np.arange(len(tree.spans))
        return nodes, np.zeros_like(nodes), tree.counts

    def margin(
        self, tree: CutTree, side: int, low: np.ndarray, high: np.ndarray, examples: np.ndarray
    ) -> np.ndarray:
        """How many rows match each box, and the label of its example, on one side alone."""
        variable, own = self.variables[side], self.sides == side
        labels = variable.labels[examples]
        if not variable.dims:
            return np.bincount(variable.labels)[labels]
        order, starts = tree.by_axis[own.argmax()], np.array([0, variable.rows])
        if variable.has_labels:
            order = order[sort_order(variable.labels[order])]
            starts = np.append(0, np.bincount(variable.labels).cumsum())
        corners = (np.ascontiguousarray(corner[:, own]) for corner in (low, high))
        return _count_in_boxes(np.take(variable.numbers, order, axis=1), starts, *corners, labels)

    def terms(self, tree: CutTree) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Each node's term P(A×B) · ln[P(A×B) / (P(A) · P(B))], summed over any labels.

        Without labels, the counts behind P(A) and P(B) come with it.
        """
        nodes, examples, counts = self.entries(tree)
        low, high = (corners[nodes] for corners in tree.boxes())
        rows = len(tree.members)
        of_x, of_y = (self.margin(tree, side, low, high, examples) for side in (0, 1))
        terms = np.bincount(nodes, rel_entr(counts / rows, (of_x / rows) * (of_y / rows)), len(tree.spans))
        return terms, {} if self._has_labels else {"x_points": of_x, "y_points": of_y}

    def finding(self, tree: CutTree) -> Finding:
        partition = partition_of(tree, self.names, tree.counts, *self.terms(tree))
        return Finding(partition.terms.sum(), partition, uncut_axes(tree, self.points, self.names))


def divergence_finding(tree: CutTree, p: Variable, q: Variable) -> Finding:
    """Σ P(A) · ln[P(A) / Q(A)] on cells that were grown from q."""
    counts = tree.count(p.numbers)
    terms = rel_entr(counts / p.rows, tree.counts / q.rows)
    partition = partition_of(tree, p.names, counts, terms, {"q_points": tree.counts})
    return Finding(
        partition.terms.sum(), partition, uncut_axes(tree, np.hstack([p.numbers, q.numbers]), q.names)
    )


def partition_of(
    tree: CutTree,
    axes: tuple[str, ...],
    counts: np.ndarray,
    terms: np.ndarray,
    other_counts: Mapping[str, np.ndarray],
) -> Partition:
    cuts, cut_of_node = len(tree.cut_nodes), tree.cut_of_node
    born = (np.arange(len(counts)) + 1) // 2
    ended = np.where(cut_of_node < 0, cuts, cut_of_node) + 1
    low, high = tree.boxes()
    return Partition(axes, Construction(low, high, counts, terms, born, ended, None, other_counts), cuts)


def uncut_axes(tree: CutTree, points: np.ndarray, names: Sequence[str]) -> tuple[str, ...]:
    cuts = np.bincount(tree.cut_axes, minlength=tree.dims)
    uncut = [name for axis, name in enumerate(names) if cuts[axis] == 0 and np.ptp(points[axis]) > 0]
    if not uncut:
        return ()
    return (f"{listed(uncut)} never cut, so the estimate cannot see it; use more rows or smaller cells",)


@kernel
def _count_in_boxes(
    points: np.ndarray, starts: np.ndarray, low: np.ndarray, high: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """`points` is sorted by label, whose stretches begin at `starts`, and then by its first axis."""
    counts = np.zeros(len(low), np.int64)
    for box in range(len(low)):
        start = starts[labels[box]]
        line = points[0, start : starts[labels[box] + 1]]
        first = start + np.searchsorted(line, low[box, 0], side="right")
        last = start + np.searchsorted(line, high[box, 0], side="right")
        if len(points) == 1:
            counts[box] = last - first
            continue
        inside = np.ones(last - first, np.bool_)
        for axis in range(1, len(points)):
            values, bottom, top = points[axis, first:last], low[box, axis], high[box, axis]
            for point in range(len(values)):
                inside[point] &= (bottom < values[point]) & (values[point] <= top)
        counts[box] = inside.sum()
    return counts


@kernel
def _label_counts(
    members: np.ndarray, spans: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each label that occurs in each node: the node, one row with that label, and the count."""
    nodes, examples, counts = [0][:0], [0][:0], [0][:0]
    entry_of = np.full(labels.max() + 1, -1)
    for node in range(len(spans)):
        first_entry = len(nodes)
        for row in members[spans[node, 0] : spans[node, 1]]:
            if entry_of[labels[row]] < first_entry:
                entry_of[labels[row]] = len(nodes)
                nodes.append(node)
                examples.append(numba.int64(row))
                counts.append(0)
            counts[entry_of[labels[row]]] += 1
    return np.array(nodes), np.array(examples), np.array(counts)
