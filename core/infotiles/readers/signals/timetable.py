"""Tables whose rows label stretches of time: a start, an end or a duration, and a class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..._support.errors import InputError, warn
from .recordings import Recording, key
from .times import OVERRUN, UNITS, in_seconds, unit_of, untangled, within

START = r"start|begin(?:ning)?|beg|onset|from|tmin|xmin|t0"
END = r"end|stop|finish|offset|to|until|tmax|xmax|t1"
DURATION = r"duration|dur|length|delta"
UNIT_NAMES = {
    "s": "s|secs?|seconds?",
    "ms": "ms|msecs?|millis|milliseconds?",
    "us": "[uµμ]s|[uµμ]secs?|microseconds?",
    "100ns": "100ns",
    "ns": "ns|nanoseconds?",
    "min": "mins?|minutes?",
    "h": "h|hours?",
    "samples": "samples?|samps?|smp|(?:sample)?(?:idx|index)",
    "frames": "frames?",
}
UNIT = "|".join(UNIT_NAMES.values())
# As `key` writes them: "Begin Time (s)", "t_start", "event_onset_ms", "sample_end".
TIME_COLUMN = (
    rf"(?:event|segment|seg|label)?(?:t|time|timestamp|(?P<before>samples?|frame|idx))?(?:{{}})"
    rf"(?:time|timestamp|datetime|t|ts|at|pos|offset)?(?:in)?(?P<after>{UNIT})?(?:utc|h*m*ss(?:ms|f*))?"
)
CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):(\d\d?(?:[.,]\d{1,9})?)")
DAY = 86_400

Owners = list[tuple[Recording, list[int]]]
"""Recordings, each with the numbers of its rows."""


@dataclass(frozen=True, eq=False)
class Timetable:
    name: str
    times: np.ndarray
    """Shape (2, rows): the starts and the ends, with NaN for an empty cell."""
    unit: str | None
    """A key of UNIT_NAMES, "dates" for seconds since 1970, "clock" for hours and minutes, or None."""
    words: pd.DataFrame
    """The other columns, as text."""


def time_columns(names: Sequence[str]) -> tuple[str, str, bool] | None:
    """The column of starts, that of ends or durations, and whether it holds durations."""

    def first(role: str) -> str | None:
        return next((name for name in names if re.fullmatch(TIME_COLUMN.format(role), key(name))), None)

    if first("t3"):
        return None  # The samples of a signal.
    start, end, duration = first(START), first(END), first(DURATION)
    if start and end:
        return start, end, False
    # Without an onset, an offset is where a stretch begins.
    start = start or first("offset|time|timestamp")
    if start and duration:
        return start, duration, True
    start, end = first("t1"), first("t2")
    return (start, end, False) if start and end else None


def timetable_of(
    name: str, typed: pd.DataFrame, words: pd.DataFrame, columns: tuple[str, str, bool]
) -> Timetable:
    """`typed` and `words` are the same table, as it was understood and as text."""
    first, second, is_duration = columns
    (starts, unit), (ends, other) = (_times(name, typed, words[column]) for column in (first, second))
    if is_duration and other in ("clock", *UNITS) and unit in ("dates", "clock", *UNITS):
        ends, other = ends * UNITS.get(other, 1) / UNITS.get(unit, 1), unit
    if unit and other and unit != other:
        raise InputError(f"{name}: {first!r} and {second!r} have different units; write both in one")
    times = np.array([starts, starts + ends if is_duration else ends])
    # Raven's times run on through all the files of a table.
    if offset := next((column for column in words if key(column) == "fileoffsets"), None):
        times += _times(name, typed, words[offset])[0] - starts
    if (backwards := times[1] < times[0]).any():
        raise InputError(
            f"{name}: the row that starts at {words[first].iloc[backwards.argmax()]} ends before it"
        )
    return Timetable(name, times, unit or other, words.drop(columns=[first, second]))


def _times(name: str, typed: pd.DataFrame, cells: pd.Series) -> tuple[np.ndarray, str | None]:
    column, title = typed[cells.name], str(cells.name)
    if column.dtype.kind == "M":
        return (column - pd.Timestamp(0)).dt.total_seconds().to_numpy(), "dates"
    if column.dtype.kind == "m":
        return column.dt.total_seconds().to_numpy(), "s"
    if cells.str.contains(":").any() and all(CLOCK.fullmatch(cell) for cell in cells if cell):
        parts = cells.str.replace(",", ".").str.extract(CLOCK).astype(float).fillna({0: 0})
        return parts.to_numpy() @ [3600, 60, 1], "clock"
    if (column.dtype.kind not in "iuf" and cells.any()) or np.isinf(numbers := column.to_numpy(float)).any():
        problem = f"{name}: {title!r} must hold numbers, dates or times like 1:02.5, all written alike"
        raise InputError(typed.attrs.get("unclear", {}).get(title, problem))
    found = re.fullmatch(TIME_COLUMN.format(f"{START}|{END}|{DURATION}|time"), key(title))
    written = typed.attrs.get("units", {}).get(title) or (found and (found["after"] or found["before"])) or ""
    return numbers, next(
        (unit for unit, names in UNIT_NAMES.items() if re.fullmatch(names, key(written))), None
    )


def are_clips(table: Timetable, owners: Owners) -> bool:
    """Whether each file is the stretch of its one row, cut from the recording that the times refer to."""
    if any(len(rows) > 1 for _, rows in owners):
        return False
    starts, ends = table.times[:, [rows[0] for _, rows in owners]]
    if table.unit == "dates" and not any(_origin(recording) for recording, _ in owners):
        return True
    sizes, rates = np.array([(each.samples.shape[1], each.rate or 1) for each, _ in owners]).T
    for unit in [table.unit] if table.unit in (*UNITS, "samples") else ["s", "ms", "samples"]:
        misfit = np.abs(in_seconds(ends - starts, unit, rates) - sizes / rates)
        runs_over = (in_seconds(ends, unit, rates) > sizes / rates + OVERRUN).any()
        if (misfit <= 0.01 + 1 / rates).all() or (runs_over and np.median(misfit) <= OVERRUN):
            return True
    return bool(np.isnan(ends).all())


def label_stretches(table: Timetable, owners: Owners, labels: np.ndarray, time_unit: str | None) -> str:
    """Give each recording the stretches in its rows. Returns the unit of the times."""
    every = np.concatenate([rows for _, rows in owners])
    counts = [len(rows) for _, rows in owners]
    sizes, rates, origins = np.repeat(
        [(each.samples.shape[1], each.rate or 1, _origin(each)) for each, _ in owners], counts, axis=0
    ).T
    times, labels, seconds = table.times[:, every], labels[every], sizes / rates
    is_used = (labels != "") & (times[1] > times[0])
    if lost := ((labels != "") & ~is_used).sum():
        warn(f"{table.name}: left out {lost:,} row{'s' * int(lost > 1)} without a length of time")
    unit = time_unit if table.unit in (None, "frames") else table.unit
    if not all(each.rate for each, _ in owners) and unit != "samples":
        if unit or (times[:, is_used] % 1).any() or (times[1] > sizes).any():
            raise InputError(
                f"{table.name} gives times, but {owners[0][0].name} has no rate; set sample_rate"
            )
        unit = "samples"
    if not unit and table.unit == "frames":
        raise InputError(f"{table.name} counts in frames; if those are samples, set time_unit to 'samples'")
    if not unit and is_used.any():
        unit = _unit_on_clock(times[:, is_used], origins[is_used], seconds[is_used]) or unit_of(
            table.name, *times[:, is_used], seconds[is_used], rates[is_used]
        )
    unit = unit or "s"
    if unit == "dates" and not origins.all():
        raise InputError(f"{table.name} gives dates, but its signal has none; count from the signal's start")
    times = times if unit in ("dates", "clock") else in_seconds(times, unit, rates)
    advice = "" if table.unit else "; if its times are not in this unit, set time_unit"
    for (recording, _), own in zip(owners, np.split(np.arange(len(every)), np.cumsum(counts)), strict=False):
        length, origin = seconds[own[0]], 0 if unit == "samples" else origins[own[0]]
        own = own[is_used[own]]
        starts, ends = times[:, own] - _zero(
            times[:, own], origin % DAY if unit == "clock" else origin, length
        )
        name = f"{table.name} (for {recording.name})"
        stretches = untangled(name, zip(starts, ends, labels[own], strict=True))
        recording.segments = within(name, stretches, length, advice)
    return unit


def _origin(recording: Recording) -> float:
    return getattr(recording, "start", None) or 0.0


def _zero(times: np.ndarray, origin: float, seconds: float) -> float:
    """Times are on the recording's own clock if they meet it there, and otherwise count from its start."""
    return origin if ((times[1] > origin) & (times[0] < origin + seconds)).any() else 0


def _unit_on_clock(times: np.ndarray, origins: np.ndarray, seconds: np.ndarray) -> str | None:
    """The unit in which the times fall within logs whose clocks start far from zero."""
    for unit in ("s", "ms", "us", "ns"):
        starts, ends = times * UNITS[unit] - origins
        if (origins > 0).all() and (ends > 0).all() and (starts < seconds).all():
            return unit
    return None
