"""Tables as people save them."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from typing import Any

import pandas as pd

from ..._support.checks import file_path, one_of, several, whole_number
from ..._support.errors import InputError, collected_warnings, listed, warn
from ..files import decoded, encoding_of, read_bytes
from ..formats import format_of
from . import typed
from .body import data_rows
from .cells import MAX_BYTES, CellSource, head_of
from .delimited import DelimitedText
from .layout import find_layout
from .packed import unpacked
from .times import UnclearError
from .values import MISSING, Spelling, as_labels, decimal_mark, interpreted, tidy
from .workbooks import OLD_EXCEL, ZIP, Worksheet

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".gz", *typed.SUFFIXES)
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
NOT_TABLES = {
    "%pdf": "PDF",
    "<?xml": "XML",
    "<html": "HTML",
    "<!doctype": "HTML",
    "<table": "HTML",
    "{\\rtf": "RTF",
}


@dataclass
class _Cells:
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


def read_table(
    path: str | os.PathLike[str],
    *,
    content: bytes | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    dayfirst: bool | None = None,
    na: str | Collection[str] = (),
    labels: str | Collection[str] = (),
) -> pd.DataFrame:
    r"""Read a table from a file into columns of numbers, dates and labels.

    The layout is found from the file, and the options settle what it leaves open. A column that could only be
    read by guessing stays text, with a DataWarning that names the line, the value and the fix.

    Parameters
    ----------
    path : str or path-like
        A text file such as CSV, a workbook (.xlsx, .xlsm, .xls or .ods), or a Parquet, Feather, JSON, JSON
        lines or ARFF file. It may be packed with gzip or in a zip.
    content : bytes, optional
        The file's bytes, if you already hold them. Then `path` only names them.
    sheet : str or int, optional
        A workbook's sheet, by its name or its number from 1. By default it is the largest visible one.
        In a zip of several tables, it is the name of the one to read.
    encoding : str, optional
        The encoding of a text file, such as "cp1252".
    separator : str, optional
        What stands between the cells of a text file: one character, "tab" or "space".
    decimal : {".", ","}, optional
        The decimal mark.
    header : int, optional
        The header's line, counted from 1, or 0 for none. Without one, the columns are named by their numbers
        from 1.
    dayfirst : bool, optional
        Whether a date such as 01/02/2024 begins with the day (True) or the month (False).
    na : str or collection of str, default ()
        Further spellings of a missing value, such as "-999".
    labels : str or collection of str, default ()
        The names of columns to keep as text, even if they hold numbers. "NA" is then a label too.

    Returns
    -------
    pandas.DataFrame
        The table. Its ``attrs["unclear"]`` holds the messages about unclear columns, by column.
        ``attrs["understood"]`` says in a line how the file was read, ``attrs["header"]`` is the header's line
        or 0, and ``attrs["units"]`` holds the units that the file states, by column.

    Examples
    --------
    >>> import infotiles as it
    >>> it.read_table("birds.csv", content=b"Survey\n\nbill;mass\n39,1;3.750\n40,3;NA\n")
       bill    mass
    0  39.1  3750.0
    1  40.3     NaN
    """
    name = file_path(path).name
    if decimal is not None:
        one_of("decimal", decimal, (".", ","))
    if header is not None:
        whole_number("header", header, 0)
    if separator is not None:
        separator = SEPARATOR_NAMES.get(separator, str(separator))
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
            raise InputError(f"separator must be one character, 'tab' or 'space', not {separator!r}")
    if content is None:
        content = read_bytes(file_path(path), MAX_BYTES + 1)
    elif not isinstance(content, bytes | bytearray):
        raise InputError(f"content must be bytes, not {type(content).__name__}")
    spelling = Spelling(decimal, decimal, dayfirst, MISSING)
    try:
        if len(content) > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
        inner, content, sheet = unpacked(name, bytes(content), sheet, SUFFIXES)
        if content.startswith((ZIP, OLD_EXCEL)):
            cells = _laid_out(Worksheet(content, name, sheet), name, header, spelling, _words(labels))
        elif content.startswith(typed.SIGNATURES):
            cells = _from_typed(typed.read_columnar(content, name), spelling)
        else:
            text, encoding = _text(content, inner, encoding)
            if found := typed.read_structured(text, inner):
                cells = _from_typed(found, spelling)
            else:
                source = DelimitedText(text, separator, decimal, header)
                del text, content
                cells = _laid_out(source, name, header, spelling, _words(labels))
            if not re.match("(?i)utf|ascii", encoding):
                cells.described.append(f"encoding {encoding}")
        if inner != name:
            cells.described.insert(0, f"unpacked to {inner}")
        return _interpreted(cells, name, _words(na), _words(labels))
    except InputError as error:
        raise InputError(f"{name}: {str(error).replace(f'{name} is', 'it is', 1)}") from error


def _text(content: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    start = content[:100].lstrip().decode("latin-1").lower()
    kind = next((kind for opening, kind in NOT_TABLES.items() if start.startswith(opening)), None)
    if not kind and (encoding := encoding or encoding_of(content)):
        text = decoded(content, name, encoding).rstrip("\0")
        if "\0" not in text:
            return text, encoding
    if kind := kind or format_of("" if name.lower().endswith(SUFFIXES) else name, content[:8192]):
        raise InputError(f"tables are not read from {kind} files; save it as text, such as CSV")
    raise InputError("it is not plain text, nor any other format of table that is read")


def _laid_out(
    source: CellSource, name: str, header: int | None, spelling: Spelling, labels: list[str]
) -> _Cells:
    head = head_of(source.records())
    if not head:
        raise InputError("it is empty")
    layout = find_layout(head, header, name)
    written = [*layout.names, *[""] * (layout.width - len(layout.names))]
    columns = list(zip_longest(*(cells for index, (_, cells) in head.items() if index >= layout.start)))
    marks = {decimal_mark(columns[at]) for at in layout.shape.kinds if at < len(columns)} - {None}
    # Where columns differ in their marks, none vouches for another.
    likely = spelling.decimal or (None if len(marks) > 1 else marks.pop() if marks else source.likely_decimal)
    body = source.body(layout, likely, _positions(labels, _distinct(written)))
    described = [source.described, f"header on line {layout.header}" if layout.header else "no header"]
    if likely and (spelling.decimal or any(map(decimal_mark, columns[:1000]))):
        described.append(f"decimal {'comma' if likely == ',' else 'point'}")
    return _Cells(
        data_rows(body, source, layout, name),
        written,
        replace(spelling, likely_decimal=likely),
        described,
        lambda index: f"line {next(islice(source.records(), index, None))[0]}",
        layout.header,
        units=layout.units,
    )


def _from_typed(found: typed.Typed, spelling: Spelling) -> _Cells:
    """These formats have their own way to say that a value is missing, so "NA" is a word."""
    return _Cells(
        found.table.set_axis(range(found.table.shape[1]), axis=1),
        [tidy(name) for name in found.table.columns] if found.is_named else [""] * found.table.shape[1],
        replace(spelling, likely_decimal=spelling.decimal or ".", missing=frozenset([""])),
        [found.format],
        lambda index: f"row {index + 1}",
        int(found.is_named),
        [at for at, dtype in enumerate(found.table.dtypes) if dtype == "category"],
    )


def _interpreted(cells: _Cells, name: str, na: list[str], labels: list[str]) -> pd.DataFrame:
    names = _distinct(cells.header)
    texts = {*cells.labels, *_positions(labels, names)}
    spelling = replace(cells.spelling, missing=cells.spelling.missing | set(map(tidy, na)))
    codes = pd.to_numeric(pd.Series([word.replace(",", ".") for word in na]), errors="coerce").dropna()
    columns, unclear = {}, {}
    units = {column: unit for column, unit in zip(names, cells.units, strict=False) if unit.strip("-")}
    for position, column in cells.table.items():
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
    size = f"{len(table):,} row{'s' * (len(table) > 1)} of {len(columns):,} column{'s' * (len(columns) > 1)}"
    stated = [f"{column[:40]!r} in {unit[:20]}" for column, unit in islice(units.items(), 8)]
    understood = ", ".join([size, *cells.described, *stated])
    table.attrs = {"unclear": unclear, "understood": understood, "header": cells.header_line, "units": units}
    warn(*unclear.values())
    return table


def _lost_a_code(written: pd.Series, labels: pd.Series) -> bool:
    """Whether NA stands among other codes of two capitals, such as EU."""
    is_lost = written[labels.isna()].isin(["NA"]).any()
    return bool(is_lost and all(re.fullmatch("[A-Z]{2}", label) for label in labels.dropna().unique()))


def _positions(wanted: list[str], names: list[str]) -> list[int]:
    return [names.index(column_named(each, names)) for each in wanted]


def table_for_choosing(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """With no warning of unclear columns, for a caller that refuses those that it uses."""
    with collected_warnings() as notes:
        table = read_table(path, **options)
    warn(*(note for note in notes if note not in table.attrs["unclear"].values()))
    return table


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


def _words(given: object) -> list[str]:
    return [] if given is None else [str(word) for word in several(given)]


def _distinct(header: list[str]) -> list[str]:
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
