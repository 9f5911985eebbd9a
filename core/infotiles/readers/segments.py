"""Label files: which class holds from when to when."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._errors import InputError
from .files import read_text

HTK_TICKS_PER_SECOND = 1e7
# Aligners round the last boundary up, but by no more than this many seconds.
OVERRUN = 0.25
# Whole numbers count as milliseconds only if they then label the sound up to this share of its length.
MILLISECOND_REACH = 0.9
LONGEST_LINE = 10_000
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
# A spreadsheet's #REF! or #N/A in place of a time is a damaged row, not a comment.
COMMENT_OR_BLANK = re.compile(r'#(?![A-Z/0]{3,}[!?]?[\s,;]+\d)|[\s,;"]*$')
HTK_SCORE = re.compile(rf" {NUMBER.pattern}( .*)?$")


@dataclass(frozen=True, eq=False)
class Segments:
    """Stretches [start, end) in seconds, in order."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray

    def covering(self, times: np.ndarray) -> np.ndarray:
        """The index of the segment at each time; -1 where there is none."""
        found = np.minimum(np.searchsorted(self.ends, times, side="right"), len(self.ends) - 1)
        return np.where((self.starts[found] <= times) & (times < self.ends[found]), found, -1)


def read_lab(file: Path, samples: int, rate: float) -> Segments:
    """A `.lab` file: Festvox's `END COLOUR LABEL` after a `#` line, or `START END LABEL` as in HTK."""
    lines = [line.strip() for line in read_text(file).splitlines()]
    rows = _rows(file, lines)
    numbers, first, second, labels = (np.array(column) for column in zip(*rows, strict=True))
    header = "#" in lines[: numbers[0]]
    # A header may be missing or a mere comment, so the columns decide: a colour does not rise with time.
    spans = (second >= first).all() and (first[1:] >= second[:-1] - 1e-3).all()
    if (header and len(rows) == 1 and first[0] > 0) or (not spans and (header or np.ptp(second) == 0)):
        starts, ends = np.concatenate([[0], first[:-1]]), first
        # xlabel may add more fields after a semicolon.
        labels = np.array([label.partition(" ;")[0] for label in labels])
    else:
        per_second = _ticks_per_second(file, np.concatenate([first, second]), samples, rate)
        starts, ends = first / per_second, second / per_second
        if per_second == HTK_TICKS_PER_SECOND:
            labels = np.array([HTK_SCORE.sub("", label) for label in labels])
    disordered = (ends < starts) | (starts < np.concatenate([[0], ends[:-1]]) - 1e-3)
    if disordered.any():
        raise InputError(
            f"{file.name}, line {numbers[disordered.argmax()]}: the times overlap or go backwards"
        )
    if ends[-1] > samples / rate + OVERRUN:
        raise InputError(f"{file.name} runs to {ends[-1]:g} s, but its sound ends at {samples / rate:g} s")
    return Segments(starts, ends, labels)


def _rows(file: Path, lines: list[str]) -> list[tuple[int, float, float, str]]:
    """Each row's line number, two numbers and label."""
    rows: list[tuple[int, float, float, str]] = []
    header_end = lines.index("#") if "#" in lines else 0
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"{file.name}, line {number}: longer than {LONGEST_LINE:,} characters")
        if COMMENT_OR_BLANK.match(line):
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
            return first, second, " ".join(fields[2].split())
    return None


def _is_heading(line: str) -> bool:
    """A title or the columns' names, as opposed to a first row with a damaged time."""
    words = re.findall(r'[^\s,;"]+', line)
    return not any(NUMBER.fullmatch(word) for word in words[: 2 if len(words) > 2 else 1])


def _ticks_per_second(file: Path, times: np.ndarray, samples: int, rate: float) -> float:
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
