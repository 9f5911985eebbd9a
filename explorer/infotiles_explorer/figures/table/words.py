"""Names, dates and durations, as people write them. The reader gives durations in seconds, as unit "s"."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..style import LONGEST_TICK

MINUTE, HOUR, DAY = 60, 3600, 86_400
MOST_MARKS = 5
LEAST_CLOCKED = 120
# In seconds.
ROUND_SPANS = [
    *(count * unit for unit in (1, MINUTE) for count in (1, 2, 5, 10, 15, 30)),
    *(count * HOUR for count in (1, 2, 3, 6, 12)),
    *(count * 10**power * DAY for power in range(6) for count in (1, 2, 5)),
]
CALENDAR = [
    *(f"{count}MS" for count in (1, 2, 3, 6)),
    *(f"{count}YS" for count in (1, 2, 5, 10, 20, 50, 200)),
]


def names_in_words(names: Sequence[Any], most: int) -> str:
    *first, last = map(str, names if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"])
    return f"{', '.join(first)} and {last}" if first else last


def unit_of(data: pd.DataFrame | pd.Series, name: Any) -> str:
    """The one that the file states for a column."""
    return data.attrs.get("units", {}).get(name, "")


def is_clocked(low: float, high: float, unit: str) -> bool:
    """Whether this span reads better as on a clock than in plain numbers."""
    return bool(unit == "s" and max(-low, high) >= LEAST_CLOCKED and high - low > 2)


def tick_words(name: str) -> str:
    return name if len(name) <= LONGEST_TICK else f"{name[: LONGEST_TICK - 1]}…"


def duration_words(seconds: float) -> str:
    """As a clock shows it, which suits a time of day too."""
    days, rest = divmod(round(abs(float(seconds)), 6), DAY)
    clock = f"{rest // HOUR:.0f}:{rest % HOUR // MINUTE:02.0f}:{rest % MINUTE:09.6f}".rstrip("0").rstrip(".")
    parts = [f"{days:,.0f} day{'s' * (days != 1)}"] * bool(days) + [clock] * bool(rest or not days)
    return "−" * bool(seconds < 0) + " ".join(parts)


def cell_words(cell: Any, unit: str = "") -> str:
    """Any value of a column with this unit."""
    if isinstance(cell, pd.Timestamp):
        return str(cell).removesuffix(" 00:00:00").removesuffix(":00" * (cell.tz is None))
    if isinstance(cell, pd.Timedelta):
        return duration_words(cell.total_seconds())
    if unit == "s" and isinstance(cell, int | float | np.number) and np.isfinite(cell):
        return duration_words(float(cell))
    return f"{cell:g}" if isinstance(cell, float) else str(cell)


def duration_marks(low: float, high: float) -> dict[float, str]:
    """A few round numbers of seconds between two, and their words."""
    step = next((span for span in ROUND_SPANS if span * MOST_MARKS >= high - low), (high - low) / MOST_MARKS)
    marks = step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)
    return {float(mark): duration_words(mark) for mark in marks}


def date_marks(low: pd.Timestamp, high: pd.Timestamp) -> dict[pd.Timestamp, str]:
    """A few round dates between two, and their words."""
    if high - low > pd.Timedelta(days=70):
        for step in CALENDAR:
            if len(marks := pd.date_range(low.ceil("D"), high, freq=step)) <= MOST_MARKS:
                break
        return {mark: f"{mark:%Y}" if "Y" in step else f"{mark:%b %Y}" for mark in marks}
    start = low.normalize()
    seconds = list(duration_marks(*((end - start).total_seconds() for end in (low, high))))
    moments = [start + pd.Timedelta(seconds=each) for each in seconds] or [low]
    if all(moment == moment.normalize() for moment in moments):
        return {moment: f"{moment.day} {moment:%b %Y}" for moment in moments}
    clock = "%H:%M:%S" if any(moment.second for moment in moments) else "%H:%M"
    return {moment: f"{moment:{clock}}\n{moment.day} {moment:%b %Y}" for moment in moments}
