"""From a column of times to whole steps, so that no pair of rows spans a gap unnoticed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._support.errors import InputError
from ..estimates.inputs import as_column

# Rows whose distance is farther than this from a whole number of steps are joined by no lag.
OFF_STEP = 0.35
BREAK = 2**32
DAY = 86_400
UNITS = {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1}
CALENDAR = {"year": 365.25 * DAY, "quarter": 91.31 * DAY, "month": 30.44 * DAY}
WEEKENDS = (
    "{} has no weekends, and they count as gaps, so Monday is 3 steps after Friday; to count working days, "
    "give no times"
)


@dataclass(frozen=True, eq=False)
class Clock:
    rows: np.ndarray
    """The rows that have a time, earliest first."""
    ticks: np.ndarray
    """The step of each. Rows with one time share a tick."""
    notes: tuple[str, ...] = ()
    step: str = ""


def clock_of(name: str, cells: np.ndarray | pd.Series, frequency: pd.DateOffset | None) -> Clock:
    """`frequency` is the step that a pandas index declares, which may be a working day."""
    cells = _parsed(name, pd.Series(cells, copy=False))
    times = as_column("time", name, cells).values
    rows = np.argsort(times, kind="stable")[: np.isfinite(times).sum()]
    notes = [f"dropped {len(times) - len(rows):,} rows with no {name}"] if len(rows) < len(times) else []
    if (np.diff(rows) < 0).any():
        notes.append(f"the rows were put in the order of {name}")
    distinct, place = np.unique(times[rows], return_inverse=True)
    if len(distinct) < 3:
        raise InputError(f"{name} has only {len(distinct)} different times")
    if isinstance(frequency, pd.offsets.BusinessDay) and abs(frequency.n) == 1:
        return Clock(rows, place, (*notes, f"one step of {name} is 1 working day"), "1 working day")
    step, counts = _steps(name, distinct)
    is_number = pd.api.types.infer_dtype(cells) in ("integer", "floating", "mixed-integer-float", "decimal")
    words = f"{step:.4g}" if is_number else _duration(step, np.ptp(np.diff(distinct)[counts == 1]) > DAY / 2)
    gaps = int(np.count_nonzero(counts > 1))
    spanned = f"; pairs keep their true distance across its {gaps:,} gap{'s' * (gaps > 1)}" if gaps else ""
    notes.append(f"one step of {name} is {words}{spanned}")
    if words == "1 day" and gaps > 1 and cells.dtype.kind == "M" and cells.dt.day_of_week.max() < 5:
        notes.append(WEEKENDS.format(name))
    return Clock(rows, np.concatenate([[0], counts.cumsum()])[place], tuple(notes), words)


def _parsed(name: str, cells: pd.Series) -> pd.Series:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = pd.Series(np.asarray(cells))
    if not as_column("time", name, cells).is_label:
        return pd.to_datetime(cells) if pd.api.types.infer_dtype(cells) == "date" else cells
    try:
        return pd.to_datetime(cells.astype("string"), format="ISO8601", utc=True)
    except ValueError as error:
        raise InputError(f"{name} must hold numbers, or dates such as 2024-01-31, not labels") from error


def _steps(name: str, times: np.ndarray) -> tuple[float, np.ndarray]:
    """The length of a step, and how many lie between each time and the next."""
    distances = np.diff(times)
    # The shortest common distance, since most rows may be missing.
    short = np.quantile(distances, 0.1, method="lower")
    step = np.median(distances[distances < 1.75 * short])
    for _ in range(3):
        single = np.abs(distances / step - 1) < 0.5
        step = distances[single].mean() if single.any() else step
    counts = np.round(distances / step)
    errors = np.abs(distances / step - counts)
    if np.mean(errors > 0.2) > 0.1 and _is_jittered(times):
        return float(distances.mean()), np.ones(len(distances), np.int64)
    if np.mean((errors < 0.25) & (counts > 0)) < 0.6 or np.mean(counts == 1) < 0.15:
        raise InputError(f"{name} keeps no regular step; resample the series, or give no times to count rows")
    is_whole = (errors <= OFF_STEP) & (counts > 0)
    return float(step), np.where(is_whole, counts.clip(max=BREAK), BREAK).astype(np.int64)


def _is_jittered(times: np.ndarray) -> bool:
    """Whether the times only wobble about even steps, with no gap."""
    distances, places = np.diff(times), np.arange(len(times))
    step, start = np.polyfit(places, times - times[0], 1)
    return bool(
        np.abs(times - times[0] - start - step * places).max() < 0.45 * step and distances.max() < 1.8 * step
    )


def _duration(seconds: float, is_uneven: bool) -> str:
    units = CALENDAR | UNITS if is_uneven else UNITS
    for unit, length in units.items():
        if (count := round(seconds / length)) and abs(seconds / length - count) < 0.02:
            return f"{count:,} {unit}{'s' * (count > 1)}"
    return f"{seconds:.4g} seconds"
