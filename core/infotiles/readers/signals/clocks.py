"""The times of a log: which column holds them, the rate that they give, and where they break."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..._support.errors import InputError, warn
from ...containers.recordings import MAX_RATE
from .columns import has_header, is_numeric
from .recordings import SECONDS_IN, Request, key

UNITS = {
    "ms": "ms|msecs?|millis(econds?)?",
    "us": "[uµμ]s|[uµμ]secs?|micros(econds?)?",
    "ns": "ns|nsecs?|nanos(econds?)?",
    "s": "s|secs?|seconds?",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
    "d": "days?",
}
SECONDS = SECONDS_IN | {"min": 60.0, "h": 3600.0, "d": 86400.0}
TIME_NAME = re.compile(
    rf"(t|(date|elapsed)?time|timestamps?|seconds?|date)(in)?({'|'.join(UNITS.values())})?"
)
INDEX_NAME = re.compile(r"index|sample(no|number|index)|unnamed0")
# Such columns are times or counters only if they rise.
LIKE_TIME = re.compile(r"time|stamp|epoch|elapsed|zeit|^(t|ts|utc|clock)$")
LIKE_INDEX = re.compile(r"n|i|idx|nr|seq|(frame|packet|sample|line|row)?(count(er)?|num(ber)?|id|no|index)?")
CLOCK_TIME = r"(\d+):(\d\d):(\d\d)(?:[.,:](\d+))?"
# Seconds from 1970 to 2000 and to 2100.
EPOCH = (9.4e8, 4.1e9)
# With fewer lines, a column may rise by chance.
ENOUGH_LINES = 50
# A step of this many usual ones is a gap. If more than a few steps are such, the samples come in bursts.
GAP, FEW = 10, 0.05
# Rates that differ by less than this share are one rate, measured twice.
ALIKE = 0.02


class Timing(NamedTuple):
    rate: float | None
    breaks: np.ndarray
    """The lines that follow a gap, or at which the times start again."""
    understood: str


def counts_up(column: pd.Series) -> bool:
    """Whether a column is an index, or times at even steps. In a long one, a few steps may be odd."""
    with np.errstate(all="ignore"):
        steps = np.diff(column.to_numpy(float))
        if len(steps) < ENOUGH_LINES:
            return len(steps) > 1 and steps[0] > 0 and np.allclose(steps, steps.mean(), rtol=0.05, atol=0)
        usual = np.median(steps)
        return usual > 0 and np.mean(abs(steps / usual - 1) < 0.6) > 0.9 and np.mean(steps < 0) < 0.01


def _rises(column: pd.Series) -> bool:
    with np.errstate(all="ignore"):
        steps = np.diff(column.to_numpy(float))
    return bool((steps > 0).any() and (steps < 0).sum() <= FEW * (steps > 0).sum())


def _counts_lines(column: pd.Series) -> bool:
    """A counter may start again, as that of packets does."""
    with np.errstate(all="ignore"):
        return counts_up(column) or (column.diff() == 1).mean() > 0.8


def clock_columns(table: pd.DataFrame, units: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The columns of times, and those that only count the lines."""
    times, counters = [], []
    for name, column in table.items():
        word = key(name)
        if not is_numeric(column):
            is_clock = column.dtype.kind in "mM" or re.search(CLOCK_TIME, str(column.iloc[0])[:100])
            if is_clock or TIME_NAME.fullmatch(word):
                times.append(name)
        elif TIME_NAME.fullmatch(word) and word != "t":  # T may be a temperature.
            times.append(name)
        elif INDEX_NAME.fullmatch(word) or (LIKE_INDEX.fullmatch(word) and _counts_lines(column)):
            counters.append(name)
        elif (LIKE_TIME.search(word) or _stated_unit(name, units.get(name))) and _rises(column):
            times.append(name)
    # Without a telling name, only the first columns can be a clock, and never the last that is left.
    rest = [name for name in table if is_numeric(table[name]) and name not in times + counters]
    is_nameless = len(table) > ENOUGH_LINES and not has_header(table)
    for name in rest[:-1][:3]:
        column = table[name]
        if (not times or name == table.columns[0]) and counts_up(column):
            is_index = column.dtype.kind != "f" and column.iloc[0] in (0, 1) and column.diff().median() == 1
            (counters if is_index else times).append(name)
        elif not is_nameless:
            break
    return times, counters


def _stated_unit(name: str, stated: str | None) -> str | None:
    """The unit of time that the table gives a column, or that its name holds."""
    words = re.findall(r"[a-zµμ]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).lower())
    # The s of "times" is a plural.
    if (named := TIME_NAME.fullmatch(key(name))) and named[4] and key(name) != "times":
        words.append(named[4])
    words = [stated.lower()] if stated else words
    return next((unit for word in words for unit in UNITS if re.fullmatch(UNITS[unit], word)), None)


def ticks_of(column: pd.Series, stated: str | None) -> tuple[np.ndarray, str | None, bool]:
    """The times as numbers, their unit if the file gives it, and whether that is only the likeliest."""
    if column.dtype.kind in "mM":
        start = column.dropna().iloc[0] if column.notna().any() else pd.NaT
        return (column - start).dt.total_seconds().to_numpy(float), "s", False
    if not is_numeric(column):
        # Dates whose day and month are unclear still tell the time of day.
        parts = column.astype("str").str.extract(CLOCK_TIME)
        fractions = ("0." + parts[3].fillna("0")).astype(float)
        return (parts[[0, 1, 2]].astype(float) @ np.array([3600, 60, 1]) + fractions).to_numpy(), "s", False
    # Floats cannot hold nanoseconds since 1970.
    ticks = (column - column.iloc[0] if column.dtype.kind == "i" else column).to_numpy(float)
    if unit := _stated_unit(str(column.name), stated):
        return ticks, unit, False
    steps = np.diff(ticks)
    step, start = np.median(steps[steps > 0]) if (steps > 0).any() else np.nan, abs(column.median())
    for unit in ("s", "ms", "us", "ns"):
        if EPOCH[0] < start * SECONDS[unit] < EPOCH[1] and step * SECONDS[unit] < 500:
            return ticks, unit, True
    # Spreadsheets and MATLAB count days.
    may_be_days = 2e4 < start < 8e5 and step < 1e-3
    return ticks, "s" if step < 1 and not may_be_days and not str(column.name).isdigit() else None, True


def timing(column: pd.Series, stated: str | None, name: str, request: Request) -> Timing:
    """`stated` is the unit that the table gives the column."""
    with np.errstate(all="ignore"):
        ticks, unit, is_guess = ticks_of(column, stated)
        period, breaks, is_even = _period(ticks)
    where = f"{name}: the times in {column.name!r}"
    if request.time_unit and is_numeric(column):
        unit, is_guess = request.time_unit, False
    understood = f"times in {column.name!r}"
    if period and not is_even:
        warn(f"{where} are uneven or repeated; the samples were taken as evenly spaced")
    if not period or unit is None or unit == "samples":
        if not request.sample_rate and unit != "samples":
            cause = "have no unit; set time_unit or" if period else "do not rise; set"
            warn(f"{where} give no sample rate, since they {cause} sample_rate")
        return Timing(None, breaks, understood)
    rate = _simplest(1 / (period[0] * SECONDS[unit]), period[1], where)
    if request.sample_rate and (is_guess or abs(rate / request.sample_rate - 1) < ALIKE):
        return Timing(None, breaks, understood)
    if is_numeric(column):
        understood += f" ({'taken as ' * is_guess}{unit})"
    return Timing(rate, breaks, understood)


def _period(ticks: np.ndarray) -> tuple[tuple[float, float] | None, np.ndarray, bool]:
    """The step from sample to sample with its relative error, the breaks, and whether the steps are even."""
    lines = np.flatnonzero(np.isfinite(ticks))
    # Of times that were rounded until they repeat, only the first of each tells when the clock ticked.
    lines = lines[np.diff(ticks[lines], prepend=np.nan) != 0]
    counts, steps = np.diff(lines).astype(float), np.diff(ticks[lines])
    if (steps > 0).sum() <= (steps < 0).sum() or not np.isfinite(steps).all():
        return None, np.empty(0, int), True
    usual = np.median(steps[steps > 0])
    is_gap = steps > GAP * usual
    is_break = (steps < -2 * usual) | (is_gap & (is_gap.sum() <= max(1, FEW * len(steps))))
    is_counted, is_even = ~is_break, bool((counts == 1).all())
    if not is_even and is_counted.sum() > 2:
        is_counted[0] = False  # The log began within that tick.
    counts, steps = counts[is_counted], steps[is_counted]
    if not steps.sum() > 0:
        return None, lines[1:][is_break], True
    # A long step stands for lost samples, unless short ones make up for it.
    is_long = steps > 1.75 * usual
    if is_even and steps.min() > usual / 2 and 0 < is_long.mean() < 0.25:
        counts[is_long], is_even = np.rint(steps[is_long] / steps[~is_long].mean()), False
    period = steps.sum() / counts.sum()
    spread = np.std(steps / period - counts)
    error = min(0.005, 3 * spread * np.sqrt(len(steps)) / counts.sum())
    return (period, max(error, 1e-6)), lines[1:][is_break], is_even and spread < 0.5


def _simplest(rate: float, error: float, where: str) -> float:
    """The roundest rate that the times allow."""
    if not 1 / MAX_RATE < rate < MAX_RATE:
        raise InputError(f"{where} give a rate of {rate:g} Hz; set time_unit to 'samples' to ignore them")
    rounded = [float(f"{rate:.{digits}g}") for digits in range(1, 8)]
    periods = [1 / float(f"{1 / rate:.2g}")] if rate < 1 else []
    options = [rounded[0], 2.0 ** round(np.log2(rate)), *periods, *rounded]
    return next(each for each in options if abs(each / rate - 1) <= error)
