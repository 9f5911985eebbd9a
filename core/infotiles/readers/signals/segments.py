"""Label files: which class holds from when to when."""

import csv
import re

import numpy as np

from ..._support.errors import InputError
from ...containers.recordings import Segments
from ..files import Entry
from ..tables.values import tidy
from .textgrid import read_tier

# In order of preference: beside a TextGrid a .lab is a transcript, and beside TIMIT's .phn so is a .txt.
SUFFIXES = (".textgrid", ".phn", ".lab", ".wrd", ".txt")
MAX_BYTES = 50 * 10**6
HTK_TICKS_PER_SECOND = 1e7
# Aligners round the last boundary up, but by no more than this many seconds.
OVERRUN = 0.25
# Whole numbers count as milliseconds only if they then label the sound up to this share of its length.
MILLISECOND_REACH = 0.9
LONGEST_LINE = 10_000
NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
# A spreadsheet's #REF! or #N/A in place of a time is a damaged row, not a comment.
COMMENT_OR_BLANK = re.compile(r'#(?![A-Z/0]{3,}[!?]?[\s,;]+\d)|[\s,;"]*$')
# Audacity's line of frequencies, or a region without a name.
AUDACITY_EXTRA = re.compile(r'"?\\.*|[\d.,]+\t[\d.,]+')
HTK_SCORE = re.compile(rf" {NUMBER.pattern}( .*)?$")


def read_segments(file: Entry, samples: int, rate: float, label: str | None) -> tuple[Segments, str]:
    """The labels of a sound with so many samples, and their kind in words. `label` may name a tier."""
    text = file.text(MAX_BYTES) if file.size else ""
    label = None if f".{(label or '').lower().lstrip('.')}" == file.suffix else label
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
        segments, numbers = _from_lines(file, [line.strip() for line in text.splitlines()], samples, rate)
        places = [f"line {number}" for number in numbers]
        kind = "Audacity labels" if file.suffix == ".txt" else f"{file.suffix} labels"
    starts, ends = segments.starts, segments.ends
    disordered = (ends < starts) | (starts < np.concatenate([[0], ends[:-1]]) - 1e-3)
    if disordered.any():
        raise InputError(f"{file.name}, {places[disordered.argmax()]}: the times overlap or go backwards")
    if len(ends) and ends[-1] > samples / rate + OVERRUN:
        raise InputError(f"{file.name} runs to {ends[-1]:g} s, but its sound ends at {samples / rate:g} s")
    return segments, kind


def has_times(file: Entry) -> bool:
    """Whether a text file holds timed labels, as opposed to a transcript."""
    lines = file.text(MAX_BYTES).splitlines()[:100] if file.size else []
    return any(_row(line.strip()) for line in lines if len(line) <= LONGEST_LINE)


def _from_lines(file: Entry, lines: list[str], samples: int, rate: float) -> tuple[Segments, np.ndarray]:
    """Festvox's `END COLOUR LABEL` after a `#` line, or `START END LABEL`; and the number of each line."""
    rows = _rows(file, lines)
    if file.suffix == ".txt":
        # Audacity writes one track after another, and its point labels cover no time.
        rows = sorted((row for row in rows if row[1] != row[2]), key=lambda row: row[1])
        if not rows:
            raise InputError(f"{file.name} holds only point labels; label regions instead")
    numbers, first, second = (np.array([row[at] for row in rows]) for at in range(3))
    labels = [row[3] for row in rows]
    header = "#" in lines[: numbers[0]]
    # A header may be missing or a mere comment, so the columns decide: a colour does not rise with time.
    spans = (second >= first).all() and (first[1:] >= second[:-1] - 1e-3).all()
    is_festvox = (header and len(rows) == 1 and first[0] > 0) or (
        not spans and (header or np.ptp(second) == 0)
    )
    if is_festvox and file.suffix == ".lab":
        starts, ends = np.concatenate([[0], first[:-1]]), first
        # xlabel may add more fields after a semicolon.
        labels = [label.partition(" ;")[0] for label in labels]
    else:
        times = np.concatenate([first, second])
        is_timit = file.suffix in (".phn", ".wrd") and not (times % 1).any()
        per_second = rate if is_timit else _ticks_per_second(file, times, samples, rate)
        starts, ends = first / per_second, second / per_second
        if per_second == HTK_TICKS_PER_SECOND:
            labels = [HTK_SCORE.sub("", label) for label in labels]
        if file.suffix == ".wrd":
            # TIMIT gives a phone that two words share to both.
            starts = np.maximum(starts, np.minimum(ends, np.concatenate([[0], ends[:-1]])))
    return Segments(starts, ends, np.array(labels, object)), numbers


def _rows(file: Entry, lines: list[str]) -> list[tuple[int, float, float, str]]:
    """Each row's line number, two numbers and label."""
    rows: list[tuple[int, float, float, str]] = []
    header_end = lines.index("#") if "#" in lines else 0
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"{file.name}, line {number}: longer than {LONGEST_LINE:,} characters")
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


def _ticks_per_second(file: Entry, times: np.ndarray, samples: int, rate: float) -> float:
    """Times may be in seconds, milliseconds, samples or HTK's 100 ns; the sound's length tells which."""
    last, seconds = times.max(), samples / rate
    if (times % 1).any() or last <= seconds + OVERRUN:
        return 1.0
    if last / 1000 < MILLISECOND_REACH * seconds:
        raise InputError(
            f"{file.name} runs to {last:g} and its sound to {seconds:g} s, so the unit of its times is "
            "unclear; write them in seconds"
        )
    return next((unit for unit in (1000.0, rate) if last / unit <= seconds + OVERRUN), HTK_TICKS_PER_SECOND)
