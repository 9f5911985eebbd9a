"""Where in their recordings the rows of a table of times fall."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..._support.errors import InputError, collected_warnings, warn
from ..files import Entry
from ..tables import reading as tables
from ..tables.cells import MAX_BYTES
from .clocks import clock_columns, ticks_of
from .recordings import Recording, Request
from .times import OVERRUN, UNITS, in_seconds, unit_of, untangled, within
from .timetable import Timetable, since_1970

DAY = 86_400


class Owner(NamedTuple):
    recording: Recording
    rows: list[int]
    clock: np.ndarray
    """The time of each line of a log, in seconds. It is [0] for a recording without times."""


def clock_of(file: Entry, recording: Recording, request: Request) -> np.ndarray:
    """A log's times need not start at zero, and its labels are usually timed by the same clock."""
    if file.suffix in tables.SUFFIXES and recording.rate:
        with collected_warnings():
            table = tables.read_table(file.path.name, content=file.read(MAX_BYTES), **request.table)
        names = (
            [tables.column_named(request.time, list(table))]
            if request.time
            else clock_columns(table, table.attrs.get("units", {}))[0]
        )
        for name in sorted(names, key=lambda name: -table[name].nunique()):
            if len(seconds := _in_seconds(table[name].dropna(), recording.rate)) > 1:
                return seconds
    return np.zeros(1)


def _in_seconds(column: pd.Series, rate: float) -> np.ndarray:
    """Sorted, as a log that runs backwards is. The rate tells the unit of plain numbers."""
    is_number = column.dtype.kind in "iuf"
    if column.dtype.kind == "M":
        ticks = since_1970(column)
    else:
        ticks = column.to_numpy(float) if is_number or column.empty else ticks_of(column, None)[0]
    ticks = np.sort(ticks[np.isfinite(ticks)])
    if not is_number or not (steps := np.diff(ticks)).any():
        return ticks
    unit = 1 / rate / (np.median(steps) or steps.mean())
    usual = min(UNITS.values(), key=lambda each: abs(np.log(each / unit)))
    return ticks * (usual if 0.5 < usual / unit < 2 else unit)


def are_clips(table: Timetable, owners: list[Owner], time_unit: str | None) -> bool:
    """Whether each file is the stretch of its one row, cut from the recording that the times refer to."""
    if any(len(each.rows) > 1 for each in owners):
        return False
    starts, ends = table.times[:, [each.rows[0] for each in owners]]
    if np.isnan(ends).all() or (table.unit == "dates" and not any(each.clock[0] for each in owners)):
        return True
    seconds, rates, origins = _measures(owners)
    stated = table.unit or time_unit
    for unit in [stated] if stated in (*UNITS, "samples") else ["s", "samples"]:
        misfit = np.abs(in_seconds(ends - starts, unit, rates) - seconds)
        runs_over = (in_seconds(ends, unit, rates) > origins + seconds + OVERRUN).any()
        if (misfit <= 0.01 + 1 / rates).all() or (runs_over and np.median(misfit) <= OVERRUN):
            return True
    return False


def _measures(owners: list[Owner]) -> np.ndarray:
    """For each row, its recording's length in seconds, its rate and the time of its start."""
    each = [(own.samples.shape[1] / (own.rate or 1), own.rate or 1, clock[0]) for own, _, clock in owners]
    return np.repeat(each, [len(owner.rows) for owner in owners], axis=0).T


def label_stretches(table: Timetable, owners: list[Owner], labels: np.ndarray, time_unit: str | None) -> str:
    """Give each recording the stretches in its rows. Returns the unit of the times."""
    lasts = table.times[1] > table.times[0]
    if lost := sum(int(((labels[rows] != "") & ~lasts[rows]).sum()) for _, rows, _ in owners):
        warn(f"{table.name}: left out {lost:,} row{'s' * (lost > 1)} without a length of time")
    owners = [each._replace(rows=[at for at in each.rows if labels[at] and lasts[at]]) for each in owners]
    unit = _unit(table, owners, time_unit) if any(each.rows for each in owners) else "s"
    advice = "" if table.unit else "; if its times have another unit, set time_unit"
    for recording, rows, clock in owners:
        name = table.name if len(owners) == 1 else f"{table.name}, for {recording.name}"
        size, rate = recording.samples.shape[1], recording.rate or 1
        starts, ends = _from_start(name, table.times[:, rows], unit, clock, size, rate)
        stretches = untangled(name, zip(starts, ends, labels[rows], strict=True))
        recording.segments = within(name, stretches, size / rate, advice)
    return unit


def _unit(table: Timetable, owners: list[Owner], time_unit: str | None) -> str:
    times = table.times[:, [at for each in owners for at in each.rows]]
    seconds, rates, origins = _measures(owners)
    unit = time_unit if table.unit in (None, "frames") else table.unit
    if unit != "samples" and (unrated := [each.name for each, _, _ in owners if not each.rate]):
        if unit or (times % 1).any() or (times[1] > seconds).any():
            raise InputError(f"{table.name} gives times, but {unrated[0]} has no rate; set sample_rate")
        warn(f"took the times in {table.name} as samples; if they are not, set sample_rate")
        return "samples"
    if unit == "dates" and not origins.all():
        raise InputError(f"{table.name} gives dates, but its signal has none; count from the signal's start")
    if unit:
        return unit
    if table.unit == "frames":
        raise InputError(f"{table.name} counts in frames; if those are samples, set time_unit to 'samples'")
    if not (origins > seconds).all():
        return unit_of(table.name, times, seconds + origins, rates)
    for unit in ("s", "ms", "us", "ns"):
        starts, ends = times * UNITS[unit] - origins
        if np.mean((ends > 0) & (starts < seconds)) > 0.5:
            return unit
    return unit_of(table.name, times, seconds, rates)


def _from_start(
    name: str, times: np.ndarray, unit: str, clock: np.ndarray, size: int, rate: float
) -> np.ndarray:
    """Times are on a log's own clock if they meet it there, and otherwise count from its first sample."""
    if unit == "samples":
        return times / rate
    times = times * UNITS.get(unit, 1)
    if unit in ("h:m:s", "m:s"):
        clock = clock - clock[0] // DAY * DAY

    def meets(times: np.ndarray) -> bool:
        return bool(((times[1] > clock[0]) & (times[0] < clock[-1])).any())

    if unit == "m:s" and not (times % 1).any() and times.size:
        if clock[0] > size / rate and meets(60 * times):
            times = 60 * times
        elif 60 * times.max() <= size / rate:
            warn(f"took the times in {name} as minutes and seconds; for hours, write them as 1:30:00")
    if len(clock) == 1:
        return times
    if not meets(times):
        if unit == "dates" and times.size:
            raise InputError(f"{name}: no stretch falls within the signal's own dates")
        clock = clock - clock[0]
    # Lines may be missing from a log, so each time is looked up.
    inside = np.clip(times, clock[0], clock[-1])
    return np.interp(inside, clock, np.linspace(0, (size - 1) / rate, len(clock))) + times - inside
