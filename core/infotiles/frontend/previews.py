"""The start of an upload as plain text, whether or not it can be read."""

import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice

import pandas as pd

from .._support.errors import InputError, collected_warnings
from ..readers.files import Entry, decoded, gather
from ..readers.tables.workbooks import Worksheet

LINES, ROWS, COLUMNS = 10, 3, 30
LONGEST_LINE, LONGEST_CELL = 300, 24
HEAD_BYTES = 2**18
# These must be unpacked whole, which a preview is not worth beyond this size.
LARGEST_MEMBER, LARGEST_WORKBOOK = 10**8, 10**7
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
UNPRINTED = dict.fromkeys((*range(32), 133, 8232, 8233), "�") | {9: " → ", 10: " ", 13: " "}


def first_rows(table: pd.DataFrame) -> str:
    """As they were read, in aligned columns."""
    head = table.iloc[:ROWS, :COLUMNS]
    columns = [[_cell(name), *map(_cell, values.astype(object))] for name, values in head.items()]
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    rest = "  …" * (table.shape[1] > COLUMNS)
    return "\n".join("  ".join(row) + rest for row in zip(*padded, strict=True))


def first_lines(
    files: Mapping[str, bytes], message: str = "", sheet: str | None = None, encoding: str | None = None
) -> str:
    """The numbered lines of the only file, or of the one that `message` names. Otherwise the files' names.

    A later line that the message names is added.
    """
    try:
        entries = gather(files)
    except InputError:
        return ""
    named = [each for each in entries if len(entries) == 1 or each.name in message or each.path.stem == sheet]
    lines: list[str] = []
    if entry := max(named, key=lambda entry: len(entry.name), default=None):
        with suppress(InputError, zlib.error), collected_warnings():
            lines = _rows(entry, sheet) if entry.suffix in WORKBOOKS else _lines(entry, encoding)
    if not (entry and any(lines)):
        return _block(each.name for each in entries[:LINES]) if len(entries) > 1 else ""
    asked = [int(number) for number in re.findall(r"\bline (\d{1,9})\b", message.replace(",", ""))[:1]]
    numbers = [number for number in sorted({*range(1, LINES + 1), *asked}) if 0 < number <= len(lines)]
    width = len(str(numbers[-1]))
    title = [entry.name] * (len(entries) > 1)
    return _block([*title, *(f"{number:>{width}} │ {lines[number - 1]}" for number in numbers)])


def _lines(entry: Entry, encoding: str | None) -> list[str]:
    head = entry.read(LARGEST_MEMBER)
    if head.startswith(b"\x1f\x8b"):
        head = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, HEAD_BYTES + 1)
    if len(head) > HEAD_BYTES:
        # At a line's end and an even length, so that no character is cut in two.
        end = head.rfind(b"\n", 0, HEAD_BYTES) + 1 or HEAD_BYTES
        head = head[: end + (end % 2 if b"\0" in head[:end] else 0)]
    try:
        text = decoded(head, entry.name, encoding)
    except InputError:
        # The bytes that the reader refuses are what the visitor needs to see.
        text = head.decode("utf-8", "replace")
    return [] if "\0" in text else re.split(r"\r\n?|\n", text.lstrip("\ufeff").rstrip("\r\n"))


def _rows(entry: Entry, sheet: str | None) -> list[str]:
    content = entry.read(LARGEST_WORKBOOK)
    try:
        records = Worksheet(content, entry.name, sheet).records()
    except InputError:
        records = Worksheet(content, entry.name, None).records()
    return ["\t".join(map(_cell, cells[:COLUMNS])).rstrip() for _, cells in islice(records, 1000)]


def _cell(value: object) -> str:
    if pd.isna(value):
        return "(missing)"
    text = f"{value:.10g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
    return _cut(text, LONGEST_CELL)


def _block(lines: Iterable[str]) -> str:
    return "\n".join(_cut(line, LONGEST_LINE) for line in lines)


def _cut(text: str, most: int) -> str:
    return (text if len(text) <= most else f"{text[: most - 1]}…").translate(UNPRINTED)
