"""From a table's cells to its named columns of numbers, dates and labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from itertools import islice

import pandas as pd

from ..._support.checks import several
from ..._support.errors import InputError, listed, warn
from .times import UnclearError
from .values import Spelling, as_labels, interpreted, tidy


@dataclass(frozen=True)
class Wishes:
    name: str
    header: int | None
    spelling: Spelling
    na: list[str]
    labels: list[str]
    columns: str | Collection[str] | Callable[[list[str]], list[str]]

    def positions(self, names: list[str]) -> tuple[list[int], list[int]]:
        """Those of the labels, and of the wanted columns."""
        wanted = self.columns(names) if callable(self.columns) else words_of(self.columns)
        place = {name: at for at, name in enumerate(names)}
        return [place[column_named(each, place)] for each in self.labels], [
            place[column_named(each, place)] for each in wanted
        ]


@dataclass
class Cells:
    """A table whose cells are not yet interpreted. Its columns are numbered from 0."""

    table: pd.DataFrame
    header: list[str]
    spelling: Spelling
    described: list[str]
    place: Callable[[int], str]
    """Where in the file the row with this index is."""
    header_line: int = 1
    labels: list[int] = field(default_factory=list)
    units: list[str] = field(default_factory=list)


def as_table(cells: Cells, wishes: Wishes) -> pd.DataFrame:
    name, na, names = wishes.name, wishes.na, distinct_names(cells.header)
    labels, wanted = wishes.positions(names)
    texts = {*cells.labels, *labels}
    spelling = replace(cells.spelling, missing=cells.spelling.missing | set(map(tidy, na)))
    codes = pd.to_numeric(pd.Series([word.replace(",", ".") for word in na]), errors="coerce").dropna()
    columns, unclear = {}, {}
    units = {column: unit for column, unit in zip(names, cells.units, strict=False) if unit.strip("-")}
    for position, column in (cells.table[sorted(set(wanted))] if wanted else cells.table).items():
        called = names[position]
        if position in texts:
            columns[called] = as_labels(column, spelling.missing - ({"NA"} - set(na)))
            continue
        try:
            values, unit = interpreted(column, spelling)
        except UnclearError as doubt:
            found = (index for index, cell in column.items() if tidy(cell) == tidy(doubt.value))
            where = f"{name}, {cells.place(next(found))}, column {called!r}"
            unclear[called] = f"{where}: {tidy(doubt.value)[:40]!r} {doubt.problem}"
            values, unit = as_labels(column, spelling.missing), ""
        if values.dtype.kind == "O":
            warn_of_twins(name, called, values)
            if "NA" not in na and _lost_a_code(column, values):
                warn(
                    f"{name}, column {called!r}: NA counts as missing; to keep it, name the column in labels"
                )
        if len(codes) and values.dtype.kind in "iuf":
            values = values.mask(values.isin(codes))
        if unit:
            units[called] = unit
        if cells.header[position] or values.notna().any():
            columns[called] = values
    table = pd.DataFrame(columns, copy=False).reset_index(drop=True)
    if table.empty:
        raise InputError("it has no rows of data")
    count = len(names if wanted else columns)
    size = f"{len(table):,} row{'s' * (len(table) > 1)} of {count:,} column{'s' * (count > 1)}"
    stated = [f"{column[:40]!r} in {unit[:20]}" for column, unit in islice(units.items(), 8)]
    understood = ", ".join([size, *cells.described, *stated])
    table.attrs = {"unclear": unclear, "understood": understood, "header": cells.header_line, "units": units}
    warn(*unclear.values())
    return table


def _lost_a_code(written: pd.Series, labels: pd.Series) -> bool:
    """Whether NA stands among other codes of two capitals, such as EU."""
    is_lost = written[labels.isna()].isin(["NA"]).any()
    return bool(is_lost and all(re.fullmatch("[A-Z]{2}", label) for label in labels.dropna().unique()))


def column_named(wanted: str, names: Collection[str]) -> str:
    """The column that a user means. Letter case and spacing are forgiven where only one column fits."""
    if wanted in names:
        return wanted
    fitting = [name for name in names if name.casefold() == tidy(wanted).casefold()]
    if len(fitting) > 1:
        raise InputError(f"{wanted!r} could be any of the columns {listed(fitting)}")
    if not fitting:
        raise InputError(f"there is no column {wanted!r}; the columns are {listed(names, 60)}")
    return fitting[0]


def warn_of_twins(name: str, column: str, labels: pd.Series) -> None:
    """Labels such as AA and Aa may be meant to differ, so they are never merged."""
    first: dict[str, str] = {}
    for label in labels.dropna().unique().tolist():
        twin = first.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if twin != label:
            warn(f"{name}, column {column!r}: {twin[:40]!r} and {label[:40]!r} count as different labels")
            return


def words_of(given: object) -> list[str]:
    return [] if given is None else [str(word) for word in several(given)]


def distinct_names(header: list[str]) -> list[str]:
    """An unnamed column is called by its number, and a repeated name gets a count."""
    taken, seen = set(header), Counter[str]()
    names = []
    for number, written in enumerate(header, 1):
        name = stem = written or str(number)
        seen[stem] += 1
        if not written or seen[stem] > 1:
            while name in taken:
                name = f"{stem} ({max(2, seen[stem])})"
                seen[stem] += name in taken
            taken.add(name)
        names.append(name)
    return names
