"""Dates and durations, however they are spelled."""

import re

import numpy as np
import pandas as pd

CLOCK = r"(?:,?[ T]\d\d?:\d\d.{0,30})?"
YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){CLOCK}")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DATE = re.compile(
    rf"(?i)\d{{4}}[-/.]\d\d?[-/.]\d\d?{CLOCK}|{YEAR_LAST.pattern}"
    rf"|(?:\d\d?[- ]{MONTH}[- ]|{MONTH} \d\d?,? )(?:\d{{4}}|\d\d){CLOCK}"
)
SHORT_YEAR = re.compile(rf"(?i)^(\d\d?[- ]{MONTH}[- ]|{MONTH} \d\d?,? )(\d\d)\b")
NAMED_OFFSET = re.compile(r" ?\(?(?:GMT|UTC) ?([-+])(\d\d?):?(\d\d)?\)?$")
DURATION = re.compile(
    r"(?i)(?:(?P<days>-?\d{1,9}) days?,? \+?|(?P<minus>-))?(?P<first>\d{1,9}):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d+))?(?: ?(?P<half>[ap])\.?m\.?)?"
)
# As in Excel, two-digit years from this one on are of the twentieth century.
PIVOT_YEAR = 30


class UnclearError(Exception):
    """A column cannot be read without a guess, as its cell `value` shows."""

    def __init__(self, value: object, problem: str) -> None:
        self.value, self.problem = value, problem


def as_dates(cells: list[str], dayfirst: bool | None) -> np.ndarray:
    """In UTC, where they state a zone."""
    texts = [_plainly(cell) for cell in cells]
    year_last = {index: found for index, text in enumerate(texts) if (found := YEAR_LAST.fullmatch(text))}
    if dayfirst is None and year_last:
        dayfirst = any(int(found[1]) > 12 or found[2] == "." for found in year_last.values())
        if not dayfirst and all(int(found[3]) <= 12 for found in year_last.values()):
            for index, found in year_last.items():
                if int(found[1]) != int(found[3]):
                    raise UnclearError(cells[index], "may begin with its day or its month; set dayfirst")
    for index, found in year_last.items():
        day, month = (found[1], found[3]) if dayfirst else (found[3], found[1])
        year = _full_year(found[4])
        texts[index] = f"{year}-{month:0>2}-{day:0>2}{texts[index][found.end(4) :].lstrip(',')}"
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).tz_localize(None)
    moments = dates.to_numpy("datetime64[us]", copy=True)
    for position in np.flatnonzero(dates.isna()):
        # pandas would quietly exchange an impossible month with the day.
        is_free = DATE.fullmatch(texts[position]) and not re.match(
            r"\d{4}\D(1[3-9]|[2-9]\d)", texts[position]
        )
        moment = pd.to_datetime(texts[position], errors="coerce", utc=True) if is_free else pd.NaT
        if pd.isna(moment):
            raise UnclearError(cells[position], "is no date; correct it, or name the column in labels")
        moments[position] = moment.tz_localize(None)
    return moments


def as_seconds(cells: list[str]) -> np.ndarray:
    """Durations, and clock times since midnight. Without a fraction, 12:30 is hours and minutes."""
    matches = [DURATION.fullmatch(cell) for cell in cells]
    has_hours = any(found and found["third"] for found in matches)
    seconds = np.empty(len(cells))
    for index, (cell, found) in enumerate(zip(cells, matches, strict=True)):
        if not found:
            raise UnclearError(cell, "is no time; correct it, or name the column in labels")
        parts = [int(found["first"]), int(found["second"]), int(found["third"] or 0)]
        if found["fraction"] and not found["third"]:
            parts = [0, *parts[:2]]
        elif has_hours and not found["third"] and not found["half"]:
            raise UnclearError(cell, "may begin with hours or with minutes; write it as h:mm:ss")
        if found["half"]:
            parts[0] = parts[0] % 12 + 12 * (found["half"].lower() == "p")
        total = 3600 * parts[0] + 60 * parts[1] + parts[2] + float(f"0.{found['fraction'] or 0}")
        seconds[index] = 86400 * int(found["days"] or 0) + (-total if found["minus"] else total)
    return seconds


def _plainly(text: str) -> str:
    """pandas would put the year 45 in the future, and take GMT+2 for two hours behind."""
    text = SHORT_YEAR.sub(lambda found: found[1] + _full_year(found[2]), text)
    return NAMED_OFFSET.sub(lambda found: f"{found[1]}{found[2]:0>2}:{found[3] or '00'}", text)


def _full_year(year: str) -> str:
    return year if len(year) == 4 else f"{19 if int(year) >= PIVOT_YEAR else 20}{year}"
