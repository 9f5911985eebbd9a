"""Signals in a table: one to a row, or one sample to a line."""

import re

import pandas as pd

from ..._support.errors import InputError, collected_warnings, listed, warn
from ..files import Entry
from ..tables.cells import MAX_BYTES, MAX_CELLS
from ..tables.reading import read_table
from ..tables.values import tidy
from .columns import has_header
from .framing import FREE_PADDING, MAX_PADDING
from .logs import read_log
from .orientation import holds_signals
from .recordings import LABEL_NAMES, Recording, Request, SampleBudget, key
from .rows import read_rows

RUN_OF_NUMBERS = re.compile(rb"([\t;, ])(?: ?[-+\d.eE]{1,30}+(?:,\d{1,30}+)?\1){4}")


def read_series(file: Entry, budget: SampleBudget, request: Request) -> list[Recording]:
    content = file.read(MAX_BYTES)
    content = content if request.rows == "samples" else _squared(content, file.name)
    with collected_warnings() as cautions:
        try:
            table = read_table(file.path.name, content=content, **request.table)
        except InputError as error:
            # Files in different folders often share a name.
            raise InputError(file.name.removesuffix(file.path.name) + str(error)) from error
    budget.spend(table.size, file.name)
    # pandas copies the attributes with every column that is taken.
    about, table.attrs = table.attrs, {}
    unclear = about["unclear"]
    if request.table.get("header") is None:
        table = _with_header(table, request.columns())
    cautions = [text for text in cautions if text not in unclear.values()]
    if holds_signals(table, file, request, about["units"]):
        # Signals may differ in length.
        warn(*(text for text in cautions if "short rows" not in text))
        found = read_rows(table, file, unclear, request)
    else:
        warn(*cautions)
        if request.is_alone and request.needs_labels and not request.is_sorted:
            _require_columns(table, file.name, request)
        found = read_log(table, file.name, request, unclear, about["units"])
    # Without the table's size, files that are written alike are described alike.
    form = about["understood"].partition(", ")[2]
    understood = ", ".join(filter(None, [form, found[0].understood]))
    for each in found:
        each.understood = understood
    return found


def _require_columns(table: pd.DataFrame, name: str, request: Request) -> None:
    """Later, only a log's constant columns could be listed."""
    known = {"", "file", "folder", "split", *map(key, table)}
    for wanted in (request.label or "", request.group or ""):
        if key(wanted) not in known and not known.issuperset(map(key, wanted.split("+"))):
            raise InputError(f"{name} has no column {wanted!r}; it has {listed(table, 40)}")


def _squared(content: bytes, name: str) -> bytes:
    """Rows of unequal lengths, filled up with NaN. To the reader of tables, short ones look like titles."""
    if not (found := RUN_OF_NUMBERS.search(content[:100_000])) or b"\0" in content:
        return content
    separator = found[1]
    is_row = re.compile(rb"[^%b\"]++(?:%b[-+\d.,eE]++){2,}+" % (separator, separator)).fullmatch
    if separator == b",":
        is_row = re.compile(rb'[^,"]++(?:, ?[-+\d.eE]++){2,}+').fullmatch
    lines = content.splitlines()
    counts = {at: line.count(separator) for at, line in enumerate(lines) if is_row(line)}
    if len(set(counts.values())) < 2:
        return content
    *earlier, last = counts.values()
    longest = max(counts.values())
    if len(earlier) > 4 and min(earlier) == longest > last:
        raise InputError(
            f"{name} seems truncated: only its last row is short; if that is right, pad it with NaN"
        )
    if longest * len(counts) > max(FREE_PADDING, MAX_PADDING * sum(counts.values())):
        raise InputError(
            f"{name} has a row of {longest:,} samples, so the others would be nearly all padding"
        )
    if longest * len(counts) > MAX_CELLS:
        raise InputError(f"{name} has {longest * len(counts):,} cells; the limit is {MAX_CELLS:,}")
    for at, count in counts.items():
        lines[at] += (separator + b"NaN") * (longest - count)
    return b"\n".join(lines)


def _with_header(table: pd.DataFrame, named: list[str]) -> pd.DataFrame:
    """A header such as `label,0,1,2` looks like one more signal to the reader of tables."""
    if has_header(table) or len(table) < 2:
        return table
    first = table.iloc[0].tolist()
    words = {key(cell) for cell in first if isinstance(cell, str)}
    names = [name if pd.isna(cell) else tidy(cell) for name, cell in zip(table, first, strict=True)]
    is_header = words & {*LABEL_NAMES, *map(key, named)} and len(set(names)) == len(names)
    repeats = any(
        isinstance(cell, str) and (table.iloc[1:, at] == cell).any() for at, cell in enumerate(first)
    )
    return table.iloc[1:].set_axis(names, axis=1) if is_header and not repeats else table
