"""Two series on one clock, and the rows that a lag pairs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .._support.errors import InputError
from ..estimates.adjusted.conditions import shares
from ..estimates.inputs import Column, Table, as_table
from ..estimates.sides import Remarks, aligned, as_variable, judged_sides
from ..estimates.variables import Variable
from .timing import Clock, clock_of

LEAST_PAIRS = 30
TIMED = pd.DatetimeIndex | pd.PeriodIndex | pd.TimedeltaIndex
# Rows that disagree about one time are dropped. If they are more than this share, the table is no one series.
MOST_CLASHES = 0.1
# Longer gaps are shortened to this in the search for trends and seasons.
LONGEST_GAP = 10


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    ticks: np.ndarray
    """The steps at which it has a value, rising."""
    values: np.ndarray
    is_label: bool
    step: str = ""

    def has(self, ticks: np.ndarray) -> np.ndarray:
        return self.ticks.take(np.searchsorted(self.ticks, ticks), mode="clip") == ticks

    def at(self, *ticks: np.ndarray) -> Variable:
        """A column for each array of steps, all of which it must have."""
        found = [self.values[np.searchsorted(self.ticks, each)] for each in ticks]
        if self.is_label:
            found = [pd.factorize(values)[0].astype(np.int64) for values in found]
        return as_variable([Column(self.name, self.name, values, self.is_label) for values in found])


def two_series(x: Any, y: Any, time: Any, remarks: Remarks) -> tuple[Series, Series]:
    if time is None and (shared := _on_shared_index(x, y, remarks)):
        x, y = shared
    tables = [_one_column(side, data) for side, data in (("x", x), ("y", y))]
    if time is None:
        time = next((table.index for table in tables if isinstance(table.index, TIMED)), None)
    if time is not None:
        is_index = isinstance(time, pd.Index)
        table = _one_column("time", pd.Series(time) if is_index else time)
        # An index has no index of its own to be aligned by.
        tables.append(replace(table, index=None) if is_index else table)
    first, second, *times = aligned(tables, remarks)
    if first.rows < LEAST_PAIRS:
        names = f"{first.name(0)} and {second.name(0)}"
        raise InputError(f"{names} have only {first.rows} rows; lags need at least {LEAST_PAIRS}")
    columns = [first.column(0), second.column(0)]
    if times:
        frequency = time.freq if isinstance(time, pd.DatetimeIndex | pd.PeriodIndex) else None
        clock = clock_of(times[0].name(0), times[0].cells(0), frequency)
        remarks.notes += clock.notes
        clock = _without_repeats(times[0].name(0), clock, columns, remarks)
    else:
        clock = Clock(np.arange(first.rows), np.arange(first.rows))
    return _series(columns[0], clock, remarks), _series(columns[1], clock, remarks)


def evenly(x: Series, y: Series) -> tuple[np.ndarray, np.ndarray]:
    """Ranks, or whether the label is the commonest, at even steps with NaN in the gaps."""
    ticks = np.union1d(x.ticks, y.ticks)
    steps = np.diff(ticks, prepend=ticks[0])
    places = (steps if steps.sum() < LONGEST_GAP * len(ticks) else steps.clip(max=LONGEST_GAP)).cumsum()
    found = np.full((2, places[-1] + 1), np.nan)
    for row, own in zip(found, (x, y), strict=True):
        scores = own.values == np.bincount(own.values).argmax() if own.is_label else shares(own.values)
        row[places[np.searchsorted(ticks, own.ticks)]] = scores
    return found[0], found[1]


def _on_shared_index(x: Any, y: Any, remarks: Remarks) -> tuple[Any, Any] | None:
    """Series that each bring their own times are matched by those, not by position."""
    first, second = (getattr(each, "index", None) for each in (x, y))
    if not (isinstance(first, TIMED) and isinstance(second, TIMED)) or first.equals(second):
        return None
    if not (first.is_unique and second.is_unique):
        raise InputError("x and y have different times in their indexes, and some times repeat")
    if (
        type(first) is not type(second)
        or len({getattr(each, "tz", None) is None for each in (first, second)}) > 1
    ):
        raise InputError(f"x and y have different kinds of times: {first.dtype} and {second.dtype}")
    remarks.notes.append("the rows of x and y were matched by the times in their indexes")
    return x.align(y, axis=0)


def _one_column(side: str, data: Any) -> Table:
    table = as_table(side, data)
    if len(table.headers) != 1:
        raise InputError(f"{side} must be one column, not {len(table.headers)}")
    return table


def _without_repeats(name: str, clock: Clock, columns: list[Column], remarks: Remarks) -> Clock:
    table = pd.DataFrame({at: column.values[clock.rows] for at, column in enumerate(columns)})
    copies = table.assign(tick=clock.ticks).duplicated().to_numpy()
    rows, ticks = clock.rows[~copies], clock.ticks[~copies]
    clashes = pd.Series(ticks).duplicated(keep=False).to_numpy()
    if clashes.mean() > MOST_CLASHES:
        raise InputError(
            f"{clashes.sum():,} of {len(rows):,} rows share their {name} with another row; if the table "
            "holds several series, take one of them, or average the rows of each time"
        )
    if copies.any():
        remarks.notes.append(f"dropped {copies.sum():,} rows that repeat another row and its {name}")
    if clashes.any():
        remarks.cautions.append(f"dropped {clashes.sum():,} rows that give different values for one {name}")
    return Clock(rows[~clashes], ticks[~clashes], step=clock.step)


def _series(column: Column, clock: Clock, remarks: Remarks) -> Series:
    values = column.values[clock.rows]
    present = np.isfinite(values)
    if (count := int(present.sum())) < LEAST_PAIRS:
        raise InputError(f"{column.name} has only {count} values; lags need at least {LEAST_PAIRS}")
    if np.ptp(values[present]) == 0:
        raise InputError(f"{column.name} is constant, so it can neither lead nor follow")
    if count < len(values):
        remarks.notes.append(
            f"{column.name} has {len(values) - count:,} missing values, whose pairs are left out"
        )
    own = Column(column.side, column.name, values[present], column.is_label)
    ((judged,),) = judged_sides([[own]], "raise", False, remarks)
    return Series(column.name, clock.ticks[present], judged.values, judged.is_label, clock.step)
