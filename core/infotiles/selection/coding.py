"""A column of any kind as a byte for each row, and a few features for each byte."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ..estimates.inputs import Column
from ..partitions.ranking import levels

STEPS = 254
MAX_LABELS = 128
MAX_CURVES = 6
ROWS_PER_CURVE = 60
# The normal score at which a tail begins.
TAIL = 1.5
# Rarer labels are pooled.
LABEL_ROWS = 4
# So many contrasts of a label stand for it in pairs.
LEADS = 3


@dataclass(frozen=True, eq=False)
class Coded:
    codes: np.ndarray
    basis: np.ndarray
    """Shape (codes, features). Over the rows, they are centred and orthonormal, the plainest first."""
    orders: np.ndarray
    """How intricate each feature is: 0 for a trend or a contrast, 1 for a spread or a gap, 2 for a curve."""
    shapes: np.ndarray
    """See `shapes_of`."""

    @property
    def width(self) -> int:
        return len(self.orders)

    @property
    def leads(self) -> int:
        """How many of the first features are multiplied in pairs."""
        return int(np.clip(np.count_nonzero(self.orders == 0), 1, LEADS))

    def features(self, count: int | None = None) -> np.ndarray:
        return self.basis[:, :count].take(self.codes, axis=0)


def coded(column: Column) -> Coded:
    codes, raw, orders = _contrasts(column) if column.is_label else _curves(column)
    shares = np.bincount(codes, minlength=len(raw)) / len(codes)
    basis = raw - shares @ raw
    kept = np.zeros(len(orders), bool)
    for at in range(len(orders)):
        # Gram and Schmidt's method, since a feature that adds nothing must leave no trace on the later ones.
        weighted = shares * basis[:, at]
        if (square := weighted @ basis[:, at]) > 1e-9:
            basis[:, at + 1 :] -= np.outer(basis[:, at], weighted @ basis[:, at + 1 :] / square)
            basis[:, at] /= np.sqrt(square)
            kept[at] = True
    basis = basis[:, kept]
    return Coded(codes.astype(np.uint8), basis.astype(np.float32), orders[kept], shapes_of(basis, shares))


def shapes_of(features: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Two rows: each feature's skewness, and its largest square."""
    squares = features * features * (shares > 0)[:, np.newaxis]
    skews = shares @ (squares * features) / (shares @ squares + 1e-9) ** 1.5
    return np.array([skews, squares.max(axis=0)], np.float32)


def common_labels(values: np.ndarray, most: int, least_rows: int) -> np.ndarray:
    """Codes from the commonest label down. Rare labels, and those past the `most`, share the last one."""
    codes = levels(np.nan_to_num(values, nan=np.inf))
    counts = np.bincount(codes)
    order = np.argsort(-counts, kind="stable")
    own = min(most - 1, int(np.count_nonzero(counts >= least_rows)))
    return np.minimum(order.argsort(), own)[codes]


def _contrasts(column: Column) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    codes = common_labels(column.values, MAX_LABELS, min(LABEL_ROWS, max(2, len(column.values) // 10)))
    count = codes.max() + 1
    return codes, np.eye(count)[:, 1:], np.zeros(count - 1, int)


def _curves(column: Column) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The normal score, whether it is missing, its square, cosines of the rank, and the two tails."""
    steps = levels(column.present)
    if steps.max() >= STEPS:
        scores = ndtri(_middles(steps))
        steps = levels(((scores - scores[0]) * ((STEPS - 1) / np.ptp(scores))).astype(np.int64))[steps]
    ranks = _middles(steps)
    scores, shares = ndtri(ranks), np.bincount(steps) / len(steps)
    waves = np.arange(1, min(MAX_CURVES, len(steps) // ROWS_PER_CURVE) + 1)
    # The square already has the shape of the second cosine.
    present = np.column_stack([scores, scores**2, np.cos(np.pi * np.outer(ranks, waves + (waves > 1)))])
    if len(waves) == MAX_CURVES:
        # Cosines are flat in the tails, where a near copy would otherwise be picked to mend the square.
        present = np.column_stack([present, (scores - TAIL).clip(0), (-scores - TAIL).clip(0)])
    raw = np.vstack([present - shares @ present, np.zeros(present.shape[1])])
    orders = np.array([0, 1, *[2] * (present.shape[1] - 2)])
    if column.absent is None:
        return steps, raw, orders
    codes = np.full(len(column.values), len(ranks))
    codes[~column.absent] = steps
    return codes, np.insert(raw, 1, np.arange(len(raw)) == len(ranks), axis=1), np.insert(orders, 1, 1)


def _middles(steps: np.ndarray) -> np.ndarray:
    """The share of the rows that lie below the middle of each step."""
    counts = np.bincount(steps)
    return (counts.cumsum() - counts / 2) / len(steps)
