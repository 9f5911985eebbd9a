"""Tables as people save them."""

import codecs
import os
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any

import pandas as pd

from ..._support.checks import file_path, one_of, whole_number
from ..._support.errors import InputError, collected_warnings, warn
from ..files import decoded, encoding_of, read_bytes
from ..formats import format_of
from . import typed
from .body import data_rows
from .cells import MAX_BYTES, CellSource, head_of
from .columns import Cells, Wishes, as_table, distinct_names, words_of
from .columns import column_named as column_named
from .columns import warn_of_twins as warn_of_twins
from .delimited import DelimitedText
from .layout import find_layout
from .packed import unpacked
from .values import MISSING, Spelling, decimal_mark, tidy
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
    columns: str | Collection[str] | Callable[[list[str]], list[str]] = (),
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
    columns : str, collection of str or callable, default ()
        The only columns to read, which is faster, or a function from all the names to those.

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
    wishes = Wishes(name, header, spelling, words_of(na), words_of(labels), columns)
    try:
        if len(content) > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
        inner, content, sheet = unpacked(name, bytes(content), sheet, SUFFIXES)
        if content.startswith((ZIP, OLD_EXCEL)):
            cells = _laid_out(Worksheet(content, name, sheet), wishes)
        elif content.startswith(typed.SIGNATURES):
            cells = _from_typed(typed.read_columnar(content, name), spelling)
        else:
            content, encoding = _as_utf8(content, inner, encoding)
            if found := typed.read_structured(content, inner):
                cells = _from_typed(found, spelling)
            else:
                cells = _laid_out(DelimitedText(content, separator, decimal, header), wishes)
            if not re.match("(?i)utf|ascii", encoding):
                cells.described.append(f"encoding {encoding}")
        if inner != name:
            cells.described.insert(0, "unpacked")
        return as_table(cells, wishes)
    except InputError as error:
        raise InputError(f"{name}: {str(error).replace(f'{name} is', 'it is', 1)}") from error


def _as_utf8(content: bytes, name: str, encoding: str | None) -> tuple[bytes, str]:
    """What pandas reads, and the encoding that the text had."""
    start = content[:100].lstrip().decode("latin-1").lower()
    kind = next((kind for opening, kind in NOT_TABLES.items() if start.startswith(opening)), None)
    if not kind and (encoding := encoding or encoding_of(content)):
        text = (
            content
            if encoding == "ascii" and content.isascii()
            else decoded(content, name, encoding).encode(errors="replace")
        )
        text = text.removeprefix(codecs.BOM_UTF8).rstrip(b"\0")
        if b"\0" not in text:
            return text, encoding
    if kind := kind or format_of("" if name.lower().endswith(SUFFIXES) else name, content[:8192]):
        raise InputError(f"tables are not read from {kind} files; save it as text, such as CSV")
    raise InputError("it is not plain text, nor any other format of table that is read")


def _laid_out(source: CellSource, wishes: Wishes) -> Cells:
    name, spelling = wishes.name, wishes.spelling
    head = head_of(source.records())
    if not head:
        raise InputError("it is empty")
    layout = find_layout(head, wishes.header, name)
    written = [*layout.names, *[""] * (layout.width - len(layout.names))]
    columns = list(zip_longest(*(cells for index, (_, cells) in head.items() if index >= layout.start)))
    marks = {decimal_mark(columns[at]) for at in layout.shape.kinds if at < len(columns)} - {None}
    # Where columns differ in their marks, none vouches for another.
    likely = spelling.decimal or (None if len(marks) > 1 else marks.pop() if marks else source.likely_decimal)
    body = source.body(layout, likely, *wishes.positions(distinct_names(written)))
    described = [source.described, f"header on line {layout.header}" if layout.header else "no header"]
    if likely and (spelling.decimal or any(map(decimal_mark, columns[:1000]))):
        described.append(f"decimal {'comma' if likely == ',' else 'point'}")
    return Cells(
        data_rows(body, source, layout, name),
        written,
        replace(spelling, likely_decimal=likely),
        described,
        lambda index: f"line {next(islice(source.records(), index, None))[0]}",
        layout.header,
        units=layout.units,
    )


def _from_typed(found: typed.Typed, spelling: Spelling) -> Cells:
    """These formats have their own way to say that a value is missing, so "NA" is a word."""
    return Cells(
        found.table.set_axis(range(found.table.shape[1]), axis=1),
        [tidy(name) for name in found.table.columns] if found.is_named else [""] * found.table.shape[1],
        replace(spelling, likely_decimal=spelling.decimal or ".", missing=frozenset([""])),
        [found.format],
        lambda index: f"row {index + 1}",
        int(found.is_named),
        [at for at, dtype in enumerate(found.table.dtypes) if dtype == "category"],
    )


def table_for_choosing(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """With no warning of unclear columns, for a caller that refuses those that it uses."""
    with collected_warnings() as notes:
        table = read_table(path, **options)
    warn(*(note for note in notes if note not in table.attrs["unclear"].values()))
    return table
