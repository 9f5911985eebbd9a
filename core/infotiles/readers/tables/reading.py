"""Tables as people save them."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import Any

import pandas as pd

from ..._support.checks import file_path, one_of, several, whole_number
from ..._support.errors import InputError, collected_warnings, listed, warn
from ..files import decoded, read_bytes
from .cells import MAX_BYTES, OLD_EXCEL, ZIP, CellSource, DelimitedText, Worksheet, head_of
from .layout import data_rows, find_layout
from .values import MISSING, Spelling, UnclearError, as_labels, decimal_mark, interpreted, tidy

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods")
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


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
    r"""Read delimited text or a workbook into columns of numbers, dates and labels.

    The layout is found from the file, and the options settle what it leaves open. A column that could only be
    read by guessing stays text, with a DataWarning that names the line, the value and the fix.

    Parameters
    ----------
    path : str or path-like
        A text file such as CSV, or a workbook (.xlsx, .xlsm, .xls or .ods).
    content : bytes, optional
        The file's bytes, if you already hold them. Then `path` only names them.
    sheet : str or int, optional
        A workbook's sheet, by its name or its number from 1. By default it is the largest visible one.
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
        The names of columns to keep as text, even if they hold numbers.

    Returns
    -------
    pandas.DataFrame
        The table. Its ``attrs["unclear"]`` holds the messages about unclear columns, by column.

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
    try:
        if len(content) > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
        source: CellSource
        if content.startswith((ZIP, OLD_EXCEL)):
            source = Worksheet(content, name, sheet)
        else:
            source = DelimitedText(decoded(content, name, encoding), separator, decimal)
        head = head_of(source.records())
        if not head:
            raise InputError("it is empty")
        layout = find_layout(head, header, name)
        names = _distinct([*layout.names, *[""] * (layout.width - len(layout.names))])
        texts = [names.index(column_named(label, names)) for label in _words(labels)]
        sample = (cell for index, (_, cells) in head.items() if index >= layout.start for cell in cells)
        likely = decimal or decimal_mark(sample) or source.likely_decimal
        cells = data_rows(source.body(layout.start, layout.width, likely, texts), source, layout, name)
    except InputError as error:
        raise InputError(f"{name}: {str(error).replace(f'{name} is', 'it is', 1)}") from error

    spelling = Spelling(decimal, likely, dayfirst, MISSING | {tidy(word) for word in _words(na)})
    codes = pd.to_numeric(
        pd.Series([word.replace(",", ".") for word in _words(na)]), errors="coerce"
    ).dropna()
    columns, unclear = {}, {}
    for position, column in cells.items():
        try:
            values = (
                as_labels(column, spelling.missing) if position in texts else interpreted(column, spelling)
            )
        except UnclearError as doubt:
            line, _ = next(islice(source.records(), column.isin([doubt.value]).idxmax(), None))
            where = f"{name}, line {line}, column {names[position]!r}"
            unclear[names[position]] = f"{where}: {tidy(doubt.value)[:40]!r} {doubt.problem}"
            values = as_labels(column, spelling.missing)
        if values.dtype.kind == "O" and position not in texts:
            warn_of_twins(name, names[position], values)
        if len(codes) and values.dtype.kind in "iuf":
            values = values.mask(values.isin(codes))
        if any(layout.names[position : position + 1]) or values.notna().any():
            columns[names[position]] = values
    table = pd.DataFrame(columns, copy=False).reset_index(drop=True)
    if table.empty:
        raise InputError(f"{name}: it has no rows of data")
    table.attrs["unclear"] = unclear
    table.attrs["understood"] = f"{len(table):,} rows of {table.shape[1]:,} columns"
    warn(*unclear.values())
    return table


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
