"""Tables of labels: which files they name, and which of their columns is the class."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

import pandas as pd

from ..._support.errors import InputError, collected_warnings, listed, warn
from ..files import Entry, plain_path
from ..tables.cells import MAX_BYTES
from ..tables.reading import read_table
from .naming import stem_of
from .recordings import LABEL_NAMES, RATE_NAME, key, stated_rate
from .timetable import Timetable, time_columns, timetable_of

# Names of columns, as `key` writes them.
FILE_NAME = re.compile(
    r"(begin|sound|audio|wav|source)?(files?|path|recording|clip|audio|wav)(id|name|path)?"
)
EVENT_NAME = re.compile(r".*(label|class)|annotation|event|trialtype|species|activity|stage")
# What Raven says of every selection.
SELECTION_NAME = re.compile(r"selection|view|channel|(low|high)freqhz|deltatimes|fileoffsets")
ONSET = re.compile(r"^(start|begin|onset)(time|sample|m?s|sec|$)")
FRACTION = r"[-+]?\d*[.,]\d+"


@dataclass(frozen=True)
class Listed:
    """What a table says of a file."""

    facts: dict[str, str]
    """The cells on which all its rows agree."""
    rate: float | None
    variable: str | None
    rows: list[int]
    times: Timetable | None


@dataclass(frozen=True)
class Listing:
    """A table that names files."""

    name: str
    rows: dict[Entry, Listed]
    words: pd.DataFrame
    """The columns that could hold the label."""

    @property
    def is_timed(self) -> bool:
        return any(row.times for row in self.rows.values())


def read_listing(file: Entry, signals: list[Entry]) -> Listing | None:
    """None if no column names any of `signals`. Names are looked up among them, never on the disk."""
    finder = _Finder(signals, file.path.parent)
    typed, table = _read(file)
    if any(finder.fitting([name for name in typed if not name.isdigit()])):
        typed, table = _read(file, header=0)
    fits = {name: finder.fitting(table[name].unique().tolist()) for name in table}
    counts = {name: len({each[0] for each in fits[name].values()}) for name in table}
    # A column of small numbers may happen to name more of the files than the true one.
    headed = [name for name in file_columns(table) if counts[name]]
    naming = max(headed or table, key=lambda name: (counts[name], "file" in key(name)))
    if not (entries := fits[naming]):
        return None
    if not table[naming].all():
        raise InputError(f"{file.name} has a row with no file in the column {naming!r}")
    if absent := [cell for cell in table[naming].unique() if cell not in entries]:
        warn(f"{file.name} names files that are not here, and their rows were left out: {listed(absent, 3)}")
    numbers = defaultdict(list)
    for at, cell in enumerate(table[naming]):
        if len(fitting := entries.get(cell, [])) > 1:
            raise InputError(f"{file.name}: {cell!r} fits both {fitting[0].name} and {fitting[1].name}")
        if fitting:
            numbers[fitting[0]].append(at)
    clock = next((name for name in table if RATE_NAME.fullmatch(key(name))), None)
    variable = next((name for name in table if key(name) == "variable"), None)
    words = table.drop(columns=[naming, clock, variable], errors="ignore")
    columns = time_columns(list(words)) or (
        _unnamed_times(typed) if table[naming].duplicated().any() else None
    )
    times = timetable_of(file.name, typed, words, columns) if columns else None
    if not times and (
        onsets := [name for name in words if ONSET.search(key(name)) and typed[name].dtype.kind in "iuf"]
    ):
        warn(
            f"{file.name} has {onsets[0]!r} but no column 'end' or 'duration', so each file is labelled whole"
        )
    cells, rates, rows = table.to_dict("records"), typed[clock].tolist() if clock else [], {}
    for entry, own in numbers.items():
        facts = {
            name: cell for name, cell in cells[own[0]].items() if all(cells[at][name] == cell for at in own)
        }
        if naming not in facts and len({plain_path(cells[at][naming]).parent for at in own}) > 1:
            raise InputError(f"{file.name} names {entry.name} in several folders; give it with its folder")
        if not times and len(facts) < table.shape[1]:
            raise InputError(
                f"{file.name} has two different rows for {entry.name}; if they label stretches of it, "
                "head their times 'start' and 'end'"
            )
        rate = (
            stated_rate(clock, rates[own[0]], f"{file.name}, {entry.name}")
            if clock and facts.get(clock)
            else None
        )
        rows[entry] = Listed(facts, rate, facts.get(variable) or None, own, times)
    return Listing(file.name, rows, times.words if times else words)


def read_timetable(file: Entry) -> Timetable | None:
    """The table in a file, if it has columns of times and is about one recording."""
    with collected_warnings() as cautions:
        try:
            typed, words = _read(file)
        except InputError:
            return None
    if not (columns := time_columns(list(words))) or any(
        words[name].nunique() > 1 for name in file_columns(words)
    ):
        return None
    warn(*cautions)
    return timetable_of(file.name, typed, words, columns)


def file_columns(words: pd.DataFrame) -> list[str]:
    return [name for name in words if FILE_NAME.fullmatch(key(name))]


def class_columns(words: pd.DataFrame, group: str | None, is_timed: bool) -> list[str]:
    """The columns that could be the class, the likeliest first."""
    by_key = {key(name): name for name in words}
    if named := [by_key[name] for name in LABEL_NAMES if name in by_key]:
        return named
    names = [name for name in words if key(name) not in map(key, (group or "").split("+"))] or list(words)
    if is_timed:
        names = [name for name in names if name not in file_columns(words)]
        names = [name for name in names if not SELECTION_NAME.fullmatch(key(name)) and words[name].any()]
        if named := [name for name in names if EVENT_NAME.fullmatch(key(name))]:
            return named
        # A class may hold for one stretch alone, or for all, so it is told by its words.
        return sorted(names, key=lambda name: not words[name].str.contains(r"[^\W\d]").any())
    first, *rest = [name for name in names if 1 < words[name].nunique() < len(words)] or names or [""]
    return [first, *(name for name in rest if not words[name].str.fullmatch(FRACTION).any())] if first else []


def _read(file: Entry, header: int | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table as it is understood, and as text."""
    content = file.read(MAX_BYTES)
    with collected_warnings():
        typed = read_table(file.path.name, content=content, header=header)
    return typed, read_table(file.path.name, content=content, header=header, labels=list(typed)).fillna("")


def _unnamed_times(typed: pd.DataFrame) -> tuple[str, str, bool] | None:
    """Without a header, two columns side by side of which the second is always the greater."""
    pairs = [
        (first, second, False)
        for first, second in zip(typed, list(typed)[1:], strict=False)
        if (first + second).isdigit()
        and {typed[first].dtype.kind, typed[second].dtype.kind} <= {*"iuf"}
        and not (typed[second] <= typed[first]).any()
    ]
    return pairs[0] if len(pairs) == 1 else None


class _Finder:
    """Finds a file by the end of its path, in any letter case, with or without its suffix."""

    def __init__(self, files: list[Entry], folder: PurePosixPath) -> None:
        self._folder = str(folder)
        self._whole: dict[str, list[Entry]] = defaultdict(list)
        self._ends: dict[str, list[Entry]] = defaultdict(list)
        for file in files:
            for form in (file.name, str(file.path.parent / stem_of(file.path))):
                self._whole[form].append(file)
                for end in self._endings(form):
                    self._ends[end].append(file)

    @staticmethod
    def _endings(name: str) -> list[str]:
        parts = name.casefold().split("/")[-8:]
        return ["/".join(parts[at:]) for at in range(len(parts))]

    def fitting(self, cells: list[str]) -> dict[str, list[Entry]]:
        """A file goes to the cells that fit it best, so that an absent dog/1.wav never labels cat/1.wav."""
        found, by_end = {}, defaultdict(list)
        for cell in filter(None, cells):
            if exact := self._whole.get(str(plain_path(f"{self._folder}/{cell}"))):
                found[cell] = exact
            elif end := next(
                (end for end in self._endings(str(plain_path(cell))) if end in self._ends), None
            ):
                by_end[end].append(cell)
        depths = {file: 99 for files in found.values() for file in files}
        for end in sorted(by_end, key=lambda end: -end.count("/")):
            depth = end.count("/")
            if files := [file for file in self._ends[end] if depths.setdefault(file, depth) == depth]:
                found |= dict.fromkeys(by_end[end], files)
        return found
