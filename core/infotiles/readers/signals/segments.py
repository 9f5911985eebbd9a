"""Label files: which class holds from when to when."""

import csv
import re

import numpy as np

from ..._support.errors import InputError, warn
from ...containers.recordings import Segments
from ..files import Entry
from ..tables.values import tidy
from .textgrid import read_tier
from .times import ROUNDING, in_seconds, unit_of, untangled, within

# In order of preference: beside a TextGrid a .lab is a transcript, and beside TIMIT's .phn so is a .txt.
SUFFIXES = (".textgrid", ".phn", ".phones", ".lab", ".wrd", ".words", ".txt")
XLABEL_SUFFIXES = (".lab", ".phones", ".words")
MAX_BYTES = 50 * 10**6
LONGEST_LINE = 10_000
NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
# A spreadsheet's #REF! or #N/A in place of a time is a damaged row, not a comment.
COMMENT_OR_BLANK = re.compile(r'#(?![A-Z/0]{3,}[!?]?[\s,;]+\d)|[\s,;"]*$')
# Audacity's line of frequencies, or a region without a name.
AUDACITY_EXTRA = re.compile(r'"?\\.*|[\d.,]+\t[\d.,]+')


def read_segments(
    file: Entry, samples: int, rate: float, label: str | None, time_unit: str | None
) -> tuple[Segments, str]:
    """The labels of a signal with so many samples, and their kind in words. `label` may name a tier."""
    advice = ""
    if file.suffix == ".textgrid":
        tier, intervals = read_tier(file, MAX_BYTES, label)
        starts, ends = (np.array([interval[side] for interval in intervals]) for side in (0, 1))
        segments = Segments(starts, ends, np.array([word for _, _, word in intervals], object))
        places, kind = [f"at {start:g} s" for start in starts], f"the TextGrid tier {tier!r}"
    elif label:
        raise InputError(
            f"label is {label!r}, but {file.name} has no tiers, and no column or part has that name"
        )
    else:
        segments, places, unit = _from_lines(file, samples / rate, rate, time_unit)
        kind = "Audacity labels" if file.suffix == ".txt" else f"{file.suffix} labels"
        kind += "" if unit == "s" else f" timed in {unit}"
        advice = "; if its times have another unit, set time_unit"
    starts, ends = segments.starts, segments.ends
    is_ordered = file.suffix in SUFFIXES[:-1]
    disordered = (ends < starts) | (is_ordered & (starts < np.r_[-np.inf, ends][:-1] - ROUNDING))
    if disordered.any():
        raise InputError(f"{file.name}, {places[disordered.argmax()]}: the times overlap or go backwards")
    if not is_ordered:
        # Audacity writes one track after another, and its point labels cover no time.
        if (starts == ends).all():
            raise InputError(f"{file.name} holds only point labels; label regions instead")
        segments = untangled(file.name, zip(starts, ends, segments.labels, strict=True))
    return within(file.name, segments, samples / rate, advice), kind


def has_times(file: Entry, needs_words: bool) -> bool:
    """Whether a text file holds timed labels, as opposed to a transcript."""
    rows = [_row(line) for line in _lines(file)[:100] if 0 < len(line) <= LONGEST_LINE]
    if needs_words:
        return bool(rows and rows[0]) and all(
            row[0] <= row[1] and not NUMBER.match(row[2]) for row in rows if row
        )
    return any(rows)


def _lines(file: Entry) -> list[str]:
    return [line.strip() for line in file.text(MAX_BYTES).splitlines()] if file.size else []


def _from_lines(
    file: Entry, seconds: float, rate: float, unit: str | None
) -> tuple[Segments, list[str], str]:
    """xlabel's `END COLOUR LABEL` after a `#` line, or `START END LABEL`; each one's line; and the unit."""
    lines = _lines(file)
    rows = _rows(file, lines)
    first, second = (np.array([row[at] for row in rows]) for at in (1, 2))
    labels, places = [row[3] for row in rows], [f"line {row[0]}" for row in rows]
    header = lines[: rows[0][0]]
    # A header may be missing or a mere comment, so the columns decide: a colour does not rise with time.
    spans = (second >= first).all() and (first[1:] >= second[:-1] - ROUNDING).all()
    is_xlabel = ("#" in header and len(rows) == 1 and first[0] > 0) or (
        not spans and ("#" in header or np.ptp(second) == 0)
    )
    if is_xlabel and file.suffix in XLABEL_SUFFIXES:
        # More fields may follow a separator, which is a semicolon unless the header names another.
        mark = next((line[-1] for line in header if re.fullmatch(r"separator\s+\S", line)), ";")
        labels = [label[0] + label[1:].partition(mark)[0].rstrip() for label in labels]
        return Segments(np.r_[0, first[:-1]], first, np.array(labels, object)), places, "s"
    times = np.array([first, second])
    is_timit = file.suffix in (".phn", ".wrd") and not (times % 1).any()
    unit = unit or ("samples" if is_timit else unit_of(file.name, times, seconds, rate))
    starts, ends = in_seconds(first, unit, rate), in_seconds(second, unit, rate)
    if unit == "100ns":
        # In HTK, a name may be followed by a score and by the names of higher levels.
        labels = [label.partition(" ")[0] for label in labels]
    if file.suffix == ".wrd":
        # TIMIT gives a phone that two words share to both.
        starts = np.maximum(starts, np.minimum(ends, np.r_[0, ends[:-1]]))
    return Segments(starts, ends, np.array(labels, object)), places, unit


def _rows(file: Entry, lines: list[str]) -> list[tuple[int, float, float, str]]:
    """Each row's line number, two numbers and label."""
    rows: list[tuple[int, float, float, str]] = []
    header_end = lines.index("#") if "#" in lines else 0
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"{file.name}, line {number}: longer than {LONGEST_LINE:,} characters")
        if line == "///" and rows:
            warn(f"{file.name} holds several transcriptions; took the first")
            break
        if COMMENT_OR_BLANK.match(line) or (file.suffix == ".txt" and AUDACITY_EXTRA.fullmatch(line)):
            continue
        if row := _row(line):
            rows.append((number, *row))
        elif rows or not (number <= header_end or _is_heading(line)):
            raise InputError(
                f"{file.name}, line {number}: expected two numbers and a label, not {line[:60]!r}"
            )
    if not rows:
        raise InputError(f"{file.name} holds no labels: no line has two numbers and then a label")
    return rows


def _row(line: str) -> tuple[float, float, str] | None:
    # Spaces come first, and without quoting, because X-SAMPA's labels begin with a quotation mark.
    for delimiter in " \t;,":
        cells = line.split(maxsplit=2) if delimiter == " " else next(csv.reader([line], delimiter=delimiter))
        fields = [cell.strip() for cell in cells if cell.strip()]
        if len(fields) == 3 and all(NUMBER.fullmatch(field) for field in fields[:2]):
            first, second = (float(field.replace(",", ".")) for field in fields[:2])
            return first, second, tidy(fields[2])
    return None


def _is_heading(line: str) -> bool:
    """A title or the columns' names, as opposed to a first row with a damaged time."""
    words = re.findall(r'[^\s,;"]+', line)
    return not any(NUMBER.fullmatch(word) for word in words[: 2 if len(words) > 2 else 1])
