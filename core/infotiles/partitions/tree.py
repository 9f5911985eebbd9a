"""A grown tree of cuts: its boxes, and which points fall in them."""

from dataclasses import dataclass

import numpy as np

from .._support.compiling import kernel
from .ranking import sort_order


@dataclass(frozen=True, eq=False)
class CutTree:
    """Node 0 is the whole space. Cut c divides node `cut_nodes[c]` into nodes 2c + 1 and 2c + 2."""

    members: np.ndarray
    """The sample's rows, arranged so that node v holds `members[spans[v, 0]:spans[v, 1]]`."""
    spans: np.ndarray
    cut_nodes: np.ndarray
    cut_axes: np.ndarray
    cut_values: np.ndarray
    dims: int
    by_axis: tuple[np.ndarray, ...] = ()
    """The rows in the order of each axis, if they were kept."""

    @property
    def counts(self) -> np.ndarray:
        return self.spans[:, 1] - self.spans[:, 0]

    @property
    def cut_of_node(self) -> np.ndarray:
        """The number of the cut that divides each node; -1 for a leaf."""
        cuts = np.full(len(self.spans), -1)
        cuts[self.cut_nodes] = np.arange(len(self.cut_nodes))
        return cuts

    def boxes(self) -> tuple[np.ndarray, np.ndarray]:
        """Every node's (low, high], each of shape (nodes, dims)."""
        return _boxes(self.cut_nodes, self.cut_axes, self.cut_values, self.dims)

    def leaf_of_each_point(self) -> np.ndarray:
        leaves = np.flatnonzero(self.cut_of_node < 0)
        leaves = leaves[sort_order(self.spans[leaves, 0])]
        found = np.empty(len(self.members), np.int64)
        found[self.members] = np.repeat(leaves, self.counts[leaves])
        return found

    def count(self, points: np.ndarray) -> np.ndarray:
        """How many of another sample's `points`, a row for each axis, fall in each node."""
        return _count(points, self.cut_of_node, self.cut_axes, self.cut_values)


@kernel
def _boxes(
    nodes: np.ndarray, axes: np.ndarray, values: np.ndarray, dims: int
) -> tuple[np.ndarray, np.ndarray]:
    shape = (2 * len(nodes) + 1, dims)
    low, high = np.full(shape, -np.inf), np.full(shape, np.inf)
    for cut in range(len(nodes)):
        for child in (2 * cut + 1, 2 * cut + 2):
            for axis in range(dims):
                low[child, axis], high[child, axis] = low[nodes[cut], axis], high[nodes[cut], axis]
        high[2 * cut + 1, axes[cut]] = low[2 * cut + 2, axes[cut]] = values[cut]
    return low, high


@kernel
def _count(points: np.ndarray, cut_of_node: np.ndarray, axes: np.ndarray, values: np.ndarray) -> np.ndarray:
    counts = np.zeros(len(cut_of_node), np.int64)
    counts[0] = points.shape[1]
    for point in range(points.shape[1]):
        cut = cut_of_node[0]
        while cut >= 0:
            node = 2 * cut + 1 + (points[axes[cut], point] > values[cut])
            counts[node] += 1
            cut = cut_of_node[node]
    return counts
