"""Tables whose rows label stretches of time: a start, an end or a duration, and a class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..._support.errors import InputError
from .recordings import key
from .times import UNITS

START = r"start|begin(?:ning)?|beg|onset|from|tmin|xmin|t0|first(?=sample)"
END = r"end|stop|finish|offset|to|until|tmax|xmax|t1|last(?=sample)"
DURATION = r"duration|dur|length|len|delta"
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
TOPIC = re.compile(r"(.+?)(start|begin|onset)")
CLOCKS = ("h:m:s", "m:s")
CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):(\d\d?(?:[.,]\d{1,9})?)")


@dataclass(frozen=True, eq=False)
class Timetable:
    name: str
    times: np.ndarray
    """Shape (2, rows): the starts and the ends, with NaN for an empty cell."""
    unit: str | None
    """A key of UNIT_NAMES, "dates" for seconds since 1970, "h:m:s" or "m:s" for clock times, or None."""
    words: pd.DataFrame
    """The other columns, as text."""


def time_columns(names: Sequence[str]) -> tuple[str, str, bool] | None:
    """The column of starts, that of ends or durations, and whether it holds durations."""

    def first(role: str) -> str | None:
        return next(filter(lambda name: re.fullmatch(TIME_COLUMN.format(role), keys[name]), names), None)

    keys = {name: key(name) for name in names}
    # A topic may come first, as in call_start and call_end.
    topic = next((found[1] for word in keys.values() if (found := TOPIC.match(word))), "")
    if not first(START) and "freq" not in topic:
        keys = {name: word.removeprefix(topic) for name, word in keys.items()}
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
    if is_duration and other in (*CLOCKS, *UNITS) and unit in ("dates", *CLOCKS, *UNITS):
        ends, other = ends * UNITS.get(other, 1) / UNITS.get(unit, 1), unit
    if unit in CLOCKS and other in CLOCKS:
        unit = other = unit if unit == other else "h:m:s"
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
        return since_1970(column), "dates"
    if column.dtype.kind == "m":
        return column.dt.total_seconds().to_numpy(), "s"
    if cells.str.contains(":").any() and all(CLOCK.fullmatch(cell) for cell in cells if cell):
        parts = cells.str.replace(",", ".").str.extract(CLOCK).astype(float)
        return parts.fillna({0: 0}).to_numpy() @ [3600, 60, 1], "h:m:s" if parts[0].notna().any() else "m:s"
    if (column.dtype.kind not in "iuf" and cells.any()) or np.isinf(numbers := column.to_numpy(float)).any():
        problem = f"{name}: {title!r} must hold numbers, dates or times like 1:02.5, all written alike"
        raise InputError(typed.attrs.get("unclear", {}).get(title, problem))
    found = re.search(TIME_COLUMN.format(f"{START}|{END}|{DURATION}|time") + "$", key(title))
    written = typed.attrs.get("units", {}).get(title) or (found and (found["after"] or found["before"])) or ""
    return numbers, next(
        (unit for unit, names in UNIT_NAMES.items() if re.fullmatch(names, key(written))), None
    )


def since_1970(dates: pd.Series) -> np.ndarray:
    return (dates - pd.Timestamp(0, tz=dates.dt.tz)).dt.total_seconds().to_numpy()
