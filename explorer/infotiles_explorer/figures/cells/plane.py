"""Where points and boxes go in a square picture."""

from collections.abc import Sequence

import numpy as np

# More would bury the cells, and be slow to paint.
MAX_POINTS_DRAWN = 2000
BINS = 32
# Heavy tails would squeeze the rest of the sample into a dot.
MAX_QUARTILE_RANGES = 3.0


class Plane:
    """Raw or rank axes for a sample of shape (n, 2). On a rank axis a value is drawn at its quantile.

    An axis with `lanes` has that many labels, at 0, 1, 2, ..., and is never ranked.
    """

    def __init__(self, reference: np.ndarray, by_rank: bool, lanes: Sequence[int] = (0, 0)) -> None:
        self._sorted, self._lanes = np.sort(reference.T), np.array(lanes)
        self.by_rank = by_rank & (self._lanes == 0)
        least, lower, upper, most = self._sorted[
            :, (np.array([0, 0.25, 0.75, 1]) * (len(reference) - 1)).astype(int)
        ].T
        reach = np.where(upper > lower, MAX_QUARTILE_RANGES * (upper - lower), np.inf)
        low, high = np.maximum(least, lower - reach), np.minimum(most, upper + reach)
        # Round limits hold still while a slider moves, which is easier to watch and quicker to paint.
        step = 2 ** np.floor(np.log2(np.where(high > low, high - low, 4) / 8))
        low, high = np.floor(low / step - 1e-3) * step, np.ceil(high / step + 1e-3) * step
        self.low = np.select([self._lanes > 0, self.by_rank], [-0.5, 0.0], low)
        self.high = np.select([self._lanes > 0, self.by_rank], [self._lanes - 0.5, 1.0], high)

    def place(self, points: np.ndarray) -> np.ndarray:
        return np.column_stack(
            [
                np.searchsorted(line, values, "right") / len(line) if by_rank else values
                for line, values, by_rank in zip(self._sorted, points.T, self.by_rank, strict=True)
            ]
        )

    def corners(self, corners: np.ndarray) -> np.ndarray:
        """Outer boxes reach infinity, and are drawn to the picture's edge."""
        return np.clip(self.place(corners), self.low, self.high)

    def dots(self, points: np.ndarray) -> np.ndarray:
        """The places of those points that are drawn: all within the picture, or a fair share of them."""
        if len(points) > MAX_POINTS_DRAWN:
            points = points[np.random.default_rng(0).choice(len(points), MAX_POINTS_DRAWN, replace=False)]
        places = self.place(points)
        places = places[((places >= self.low) & (places <= self.high)).all(axis=1)]
        # Single precision halves what is sent, but would blur dates and other numbers far from 0.
        is_near = np.abs([self.low, self.high]).max(axis=0) < np.minimum(1e3 * (self.high - self.low), 1e30)
        return places.astype(np.float32) if is_near.all() and min(self.high - self.low) > 1e-30 else places

    def histogram(self, points: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
        """The edges of the bins along one axis, and the share of all `points` in each."""
        bins = self._lanes[axis] or min(BINS, max(4, int(np.sqrt(len(self._sorted[axis])))))
        edges, values = np.linspace(self.low[axis], self.high[axis], bins + 1), points[:, axis]
        if self.by_rank[axis]:
            values = np.searchsorted(self._sorted[axis], np.sort(values), "right") / self._sorted.shape[1]
        return edges, np.histogram(values, edges)[0] / len(points)
