"""One series as the earlier, and the other as the later."""

from typing import NamedTuple

import numpy as np

from .._support.errors import InputError
from ..estimates.adjusted.conditions import Conditions
from ..estimates.adjusted.features import Features, features_of
from ..estimates.adjusted.serial import Surrogates
from ..estimates.sides import few_values
from ..estimates.variables import Variable, nothing
from .series import LEAST_PAIRS, Series


class Tested(NamedTuple):
    score: float
    null: np.ndarray
    by_chance: float
    """The squared correlation that chance gives on average."""


class Direction:
    """Lags count from 0 up here."""

    def __init__(self, source: Series, target: Series, history: int) -> None:
        self.source, self.target, self.history = source, target, history
        self.ticks = target.ticks
        """The steps at which the target and all its history are known."""
        for back in range(1, history + 1):
            self.ticks = self.ticks[target.has(self.ticks - back)]

    def pairs(self, lag: int) -> int:
        return int(np.count_nonzero(self.source.has(self.ticks - lag)))

    def check(self, lag: int) -> None:
        if (pairs := self.pairs(lag)) < self.least_pairs:
            raise InputError(
                f"a lag of {lag:,} with a history of {self.history} leaves only {pairs} pairs of "
                f"{self.source.name} and {self.target.name}, of {len(self.source.ticks):,} and "
                f"{len(self.target.ticks):,} values; a lag needs at least {self.least_pairs} pairs"
            )

    @property
    def least_pairs(self) -> int:
        return max(LEAST_PAIRS, 10 * self.history)

    def recurrences(self) -> int:
        """The rows whose history of labels has been seen before. For numbers, all but one."""
        return len(self.ticks) - len(np.unique(self._past(self.target, self.ticks).labels))

    def to_estimate(self, lag: int) -> list[Variable]:
        """The source, the target and its history, as `mutual_information` would take them."""
        source, target = _few_as_labels(self.source), _few_as_labels(self.target)
        ticks = self.ticks[source.has(self.ticks - lag)]
        return [source.at(ticks - lag), target.at(ticks), self._past(target, ticks)]

    def surrogates(self, count: int, chance: np.random.Generator) -> Surrogates | None:
        """None if the target's history leaves nothing to explain."""
        if self.recurrences() < LEAST_PAIRS / 2:
            raise InputError(
                f"{self.target.name} has so many labels that a history of {self.history} hardly ever recurs; "
                "merge rare labels, or use a shorter history"
            )
        now = self.target.at(self.ticks)
        conditions = Conditions(self._past(self.target, self.ticks), [now])
        features = features_of(now, conditions, crossed=True)
        return None if features is None else Surrogates(features, conditions, count, chance)

    def features(self, lag: int) -> Features | None:
        """Of the source, beside each of `ticks`."""
        known = self.source.has(self.ticks - lag)
        ticks = self.ticks[known]
        earlier = self.source.at(ticks - lag)
        conditions = Conditions(self._past(self.target, ticks), [earlier, self.target.at(ticks)])
        if (own := features_of(earlier, conditions)) is None:
            return None
        values = np.zeros((len(own.values), len(known)))
        values[:, known] = own.values
        return Features(values, own.ways)

    def _past(self, target: Series, ticks: np.ndarray) -> Variable:
        if not self.history:
            return nothing(len(ticks))
        return target.at(*(ticks - back for back in range(1, self.history + 1)))


def _few_as_labels(series: Series) -> Series:
    codes = None if series.is_label else few_values(series.values)
    return series if codes is None else Series(series.name, series.ticks, codes, True)
