"""Label files: which class holds from when to when."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._errors import InputError
from .files import read_text

HTK_TICKS_PER_SECOND = 1e7
# Aligners round the last boundary up, but by no more than this many seconds.
OVERRUN = 0.25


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
    header = lines.index("#") + 1 if "#" in lines else 0
    rows = [
        _row(file, number, line)
        for number, line in enumerate(lines, 1)
        if number > header and line and not line.startswith("#")
    ]
    if not rows:
        raise InputError(f"{file.name} holds no labels")
    numbers, first, second, labels = (np.array(column) for column in zip(*rows, strict=True))
    # A header may be missing or a mere comment, so the columns decide: a colour does not rise with time.
    spans = (second >= first).all() and (first[1:] >= second[:-1] - 1e-3).all()
    if (header and len(rows) == 1) or (not spans and (header or np.ptp(second) == 0)):
        starts, ends = np.concatenate([[0], first[:-1]]), first
    else:
        per_second = _ticks_per_second(second, samples, rate)
        starts, ends = first / per_second, second / per_second
    disordered = (ends < starts) | (starts < np.concatenate([[0], ends[:-1]]) - 1e-3)
    if disordered.any():
        raise InputError(
            f"{file.name}, line {numbers[disordered.argmax()]}: the times overlap or go backwards"
        )
    if ends[-1] > samples / rate + OVERRUN:
        raise InputError(f"{file.name} runs to {ends[-1]:g} s, but its sound ends at {samples / rate:g} s")
    return Segments(starts, ends, labels)


def _row(file: Path, number: int, line: str) -> tuple[int, float, float, str]:
    try:
        first, second, label = line.split(maxsplit=2)
        times = float(first.replace(",", ".")), float(second.replace(",", "."))
    except ValueError:
        times = (math.nan, math.nan)
    if not all(map(math.isfinite, times)):
        raise InputError(f"{file.name}, line {number}: expected two numbers and a label, not {line[:60]!r}")
    name, *rest = label.split()
    # HTK may follow a label with its score, and xlabel with more fields after a semicolon.
    has_extras = bool(rest) and (rest[0] == ";" or ("." in rest[0] and rest[0].strip("-.0123456789") == ""))
    return number, *times, name if has_extras else " ".join([name, *rest])


def _ticks_per_second(ends: np.ndarray, samples: int, rate: float) -> float:
    """Times may be in seconds, samples or HTK's 100 ns; these differ so much that the length tells which."""
    if (ends % 1).any() or ends.max() <= samples / rate + OVERRUN:
        return 1.0
    return rate if ends.max() <= samples + OVERRUN * rate else HTK_TICKS_PER_SECOND
