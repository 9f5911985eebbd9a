"""Cells as users get them."""

from dataclasses import dataclass, replace

import numpy as np

from .._checks import whole_number


@dataclass(frozen=True, eq=False)
class Construction:
    """Every box that a construction passes through. A box is a cell from step `born` until step `ended`."""

    low: np.ndarray
    high: np.ndarray
    counts: np.ndarray
    terms: np.ndarray
    born: np.ndarray
    ended: np.ndarray
    lambdas: np.ndarray | None = None
    """For a pruned tree, the least penalty in nats that selects each step. They fall from the root to 0."""

    @property
    def last_step(self) -> int:
        return int(self.ended.max()) - 1


@dataclass(frozen=True, eq=False, repr=False)
class Partition:
    """Boxes that tile the space, each side an interval (low, high]. The outer ones reach infinity."""

    axes: tuple[str, ...]
    """What each column of `low` and `high` measures. Labels have no axis: they divide every cell."""
    construction: Construction
    step: int
    """How many steps of the construction have been taken."""

    @property
    def low(self) -> np.ndarray:
        """Shape (cells, axes)."""
        return self.construction.low[self._cells]

    @property
    def high(self) -> np.ndarray:
        return self.construction.high[self._cells]

    @property
    def counts(self) -> np.ndarray:
        """Points in each cell; for a divergence, points of P."""
        return self.construction.counts[self._cells]

    @property
    def terms(self) -> np.ndarray:
        """Each cell's term of the sum that is the estimate."""
        return self.construction.terms[self._cells]

    def after(self, steps: int) -> "Partition":
        """The cells as they stood after the first `steps` cuts, or so far along a pruned tree's path."""
        return replace(self, step=whole_number("steps", steps, 0, self.construction.last_step))

    @property
    def _cells(self) -> np.ndarray:
        return (self.construction.born <= self.step) & (self.step < self.construction.ended)

    def __len__(self) -> int:
        return int(self._cells.sum())

    def __repr__(self) -> str:
        return f"Partition({len(self)} cells, axes={self.axes})"
