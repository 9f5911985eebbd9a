"""Surrogates that keep a series' memory, and lose its timing."""

from collections.abc import Sequence

import numpy as np
from scipy.fft import irfft, rfft

from ..._support.hosting import checkpoint
from ..._support.threads import slices
from .conditions import Conditions, indicators
from .features import Features
from .scoring import largest_score

BLOCKS = 3
BATCH_ENTRIES = 2**21
MAX_TIMED_CLASSES = 32


class Surrogates:
    """The target as a ring that is cut in three, put together in another order, and read backwards.

    Mere turns of the ring are too few for many lags of a short series. Read forwards, some would meet a real
    dependence again, and hide weaker ones.
    """

    def __init__(
        self, target: Features, conditions: Conditions, count: int, chance: np.random.Generator
    ) -> None:
        self._target, self._conditions, rows = target, conditions, conditions.rows
        self._cuts = np.sort(chance.integers(rows, size=(count, BLOCKS)), axis=1)
        self._turns = chance.integers(rows, size=count)
        self._power = _power(target.values, tapered=True)
        self._free_power = self._power / (1 - _leverages_by_frequency(conditions)).clip(0.1)
        squares = target.values**2
        self._spreads = squares - conditions.less(squares)

    def scores(self, sources: Sequence[Features]) -> list[tuple[float, np.ndarray, float]]:
        """For each source: the statistic, its values on the surrogates, and the levels' squared correlation
        by chance. A source is 0 in the rows that it lacks."""
        target, rows = self._target, self._conditions.rows
        stacked = np.vstack([source.values for source in sources]).astype(np.float32)
        ends = np.cumsum([len(source.values) for source in sources])
        moved = np.ascontiguousarray(target.values.T, np.float32)
        variances = [self._variances(source.values) for source in sources]
        null: list[list[np.ndarray]] = [[] for _ in sources]
        entries = len(target.values) * max(rows, len(stacked))
        for batch in slices(len(self._cuts), max(1, BATCH_ENTRIES // entries)):
            checkpoint()
            surrogates = moved.take(self._orders(batch).T, axis=0)
            sums = (stacked @ surrogates.reshape(rows, -1)).reshape(len(stacked), *surrogates.shape[1:])
            for at, own in enumerate(np.split(sums.swapaxes(0, 1), ends[:-1], axis=1)):
                null[at].append(largest_score(own**2 / variances[at][0], sources[at].ways, target.ways))
        found = []
        for source, (_, in_place), own in zip(sources, variances, null, strict=True):
            squares = (source.values @ target.values.T) ** 2 / in_place
            by_chance = in_place[0, 0] / (source.values[0] @ source.values[0]) ** 2
            found.append(
                (float(largest_score(squares, source.ways, target.ways)), np.concatenate(own), by_chance)
            )
        return found

    def _orders(self, batch: slice) -> np.ndarray:
        rows = self._conditions.rows
        ring = np.arange(rows, dtype=np.int32)
        orders = np.empty((batch.stop - batch.start, rows), np.int32)
        for order, (a, b, c), turn in zip(orders, self._cuts[batch], self._turns[batch], strict=True):
            backwards = np.concatenate([ring[:a], ring[b:c], ring[a:b], ring[c:]])[::-1]
            order[:turn], order[turn:] = backwards[rows - turn :], backwards[: rows - turn]
        return orders

    def _variances(self, source: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the sums of products over all turns of the ring, and where the two sides really stand.

        There, both avoid the same functions of the conditions, and the conditions may set both spreads.
        """
        checkpoint()
        power, squares = _power(source), source**2
        together = squares @ self._spreads.T / squares.sum(axis=1, keepdims=True)
        turned, in_place = power @ self._power.T, power @ self._free_power.T * together.clip(0.25)
        return turned.clip(1e-6), in_place.clip(1e-6)


def _power(values: np.ndarray, *, tapered: bool = False) -> np.ndarray:
    """The periodogram, scaled so that two of them multiply to the variance over all turns of the ring.

    A taper plays down far memory, whose noise would follow the true sums but not the surrogates'.
    """
    rows = values.shape[1]
    power = np.abs(rfft(values)) ** 2 / rows
    if tapered:
        distances = np.minimum(np.arange(rows), np.arange(rows, 0, -1))
        power = rfft(irfft(power, rows) * (1 - 2 * distances / rows)).real
    power[:, 1 : (rows + 1) // 2] *= np.sqrt(2)
    return power


def _leverages_by_frequency(conditions: Conditions) -> np.ndarray:
    """The share of each wave that the fit takes away. Slow conditions take most from slow waves."""
    members = indicators(conditions.classes, MAX_TIMED_CLASSES)
    functions = np.vstack([members / np.sqrt(members.sum(axis=1, keepdims=True)), conditions.curves])
    # A row that is alone in its class has no residual, and so takes no part.
    shared = conditions.sizes[conditions.sizes > 1]
    flat = max(len(shared) / shared.sum() - len(members) / conditions.rows, 0)
    return np.sum(np.abs(rfft(functions)) ** 2, axis=0) / conditions.rows + flat
