"""What every column would add to a model, by Rao's score test, with no fit for each."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.linalg import solve_triangular

from .._support.hosting import checkpoint
from .._support.threads import slices
from .coding import Coded
from .fitting import weighted_gram
from .models import Model

# A feature's remainder is not believed if it has less than this share of the variance.
RIDGE = 0.002
# The ridge grows until one row gives about this χ² at most. It matters when few rows are still in doubt.
ONE_ROW = 1.5
ROWS_AT_ONCE = 2048
FEATURES_AT_ONCE = 512


def evidence(squares: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The square of the normal score that is as rare as this χ². It puts wide and narrow columns on a par."""
    freedom = np.maximum(freedom, 1)
    ratios = np.maximum(squares / freedom, 1e-9)
    roots = np.sign(ratios - 1) * np.sqrt((freedom * (ratios - 1 - np.log(ratios))).clip(0))
    return (roots + np.sqrt(2 / freedom) / 3).clip(0) ** 2


class Untold:
    """A model's residuals, and after them their shuffles, ready to be held against features."""

    def __init__(self, model: Model, shuffles: Sequence[np.ndarray] = ()) -> None:
        self.model, self.channels = model, len(model.residuals)
        gram = weighted_gram(model.design, model.weights)
        factor = np.linalg.cholesky(gram + np.eye(len(gram)) * (1e-4 + 1e-5 * gram.diagonal()))
        known = solve_triangular(factor, np.eye(len(gram)), lower=True).astype(np.float32) @ model.design.T
        residuals = np.vstack([model.residuals, *shuffles])
        self._skews = (residuals * residuals * residuals).sum(axis=1).reshape(-1, self.channels).mean(axis=0)
        self._known_sums, self._size = known @ residuals.T, len(known)
        self._probes = np.vstack([known * model.weights.astype(np.float32), residuals])
        self._share = float((residuals * residuals).sum() / len(residuals))

    def remainder(self) -> np.ndarray:
        """The residuals, less what a model without penalties would still have taken from them."""
        own = slice(self.channels)
        return self.model.residuals - self._known_sums[:, own].T @ self._probes[: self._size]

    def squares(
        self, parts: Iterable[np.ndarray], grams: np.ndarray, shapes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each feature's χ² beyond the model and its block's earlier features, and its degrees of freedom.

        `parts` are runs of rows, of shape (rows, blocks, features), and `grams` are each block's products
        under the model's weights. The χ² have the shape (blocks, features, 1 + shuffles).
        """
        skews, peaks = shapes
        blocks, width = skews.shape
        sums, start = np.zeros((blocks * width, len(self._probes))), 0
        for part in parts:
            sums += (self._probes[:, start : start + len(part)] @ part.reshape(len(part), -1)).T
            start += len(part)
        shared = sums[:, : self._size]
        scores = (sums[:, self._size :] - shared @ self._known_sums).reshape(blocks, width, -1)
        shared = shared.reshape(blocks, width, -1)
        least = RIDGE * np.maximum(grams.diagonal(axis1=1, axis2=2), 1)
        ridges = np.maximum(least, peaks * self.model.surprise / ONE_ROW)[:, np.newaxis]
        inverses = np.linalg.inv(np.linalg.cholesky(grams - shared @ shared.mT + ridges * np.eye(width)))
        scores = (inverses @ scores).astype(np.float32).reshape(blocks, width, -1, self.channels)
        # A rare value that meets a rare class is a Poisson count, whose tail is far longer than a normal's.
        leans = (scores * (skews[:, :, np.newaxis, np.newaxis] * self._skews)).clip(0)
        squares = (scores * scores / (1 + leans / 3) ** 0.85).sum(axis=3)
        return squares, (1 - (inverses**2 * ridges).sum(axis=2)) * self.channels * min(1, self._share)


class Shelf:
    """All columns, in stacks of like width, so that a pass over them is a few matrix products."""

    def __init__(self, columns: Sequence[Coded]) -> None:
        self._count = len(columns)
        widths = np.array([own.width if own.width < 12 else -(-own.width // 8) * 8 for own in columns])
        self._stacks = [
            _Stack(places[part], [columns[at] for at in places[part]], width)
            for width in np.unique(widths)
            for places in [np.flatnonzero(widths == width)]
            for part in slices(len(places), FEATURES_AT_ONCE // width)
        ]

    def offers(self, untold: Untold, draws: int) -> np.ndarray:
        """Each column's evidence, of shape (columns, draws). As many features count as make it strongest."""
        found = np.empty((self._count, draws))
        for stack in self._stacks:
            checkpoint()
            squares, freedom = untold.squares(stack.parts(), stack.grams(untold.model.weights), stack.shapes)
            each = evidence(squares.cumsum(axis=1), freedom.cumsum(axis=1)[:, :, np.newaxis])
            # Neyman's smooth test, with a charge for the choice of its order.
            charges = 2 * np.log(np.arange(1, each.shape[1] + 1))
            found[stack.places] = (each - charges[:, np.newaxis]).max(axis=1)
        return found


class _Stack:
    def __init__(self, places: np.ndarray, columns: Sequence[Coded], width: int) -> None:
        self.places, self._codes = places, np.column_stack([own.codes for own in columns])
        self._columns = columns
        self._starts = np.cumsum([0, *(len(own.basis) for own in columns)])
        self._bases = np.zeros((self._starts[-1], width), np.float32)
        self.shapes = np.zeros((2, len(columns), width), np.float32)
        for at, own in enumerate(columns):
            self._bases[self._starts[at] : self._starts[at + 1], : own.width] = own.basis
            self.shapes[:, at, : own.width] = own.shapes

    def parts(self) -> Iterator[np.ndarray]:
        for rows in slices(len(self._codes), ROWS_AT_ONCE):
            yield self._bases.take(self._codes[rows] + self._starts[:-1], axis=0)

    def grams(self, weights: np.ndarray) -> np.ndarray:
        bases = np.split(self._bases, self._starts[1:-1])
        return np.array(
            [
                basis.T * np.bincount(own.codes, weights, len(basis)) @ basis
                for own, basis in zip(self._columns, bases, strict=True)
            ]
        )
