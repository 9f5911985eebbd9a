"""Delimited text as rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..._support.errors import InputError
from .body import may_be_footer
from .cells import HEAD_ROWS, Record, claim_for_reading, require_size, too_many_cells
from .layout import Layout
from .values import MISSING, NEVER_LABELS, decimal_mark, is_missing, is_value

# In order of preference: commas also occur inside numbers, and spaces inside anything.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
# A table of one column is read with a separator that text does not hold.
NO_SEPARATOR = "\x1f"
CHUNK_CELLS = 500_000
COMMENT = re.compile(rb"\n[ \t]*+[#%]")
GAP = re.compile(rb"[\t;|, ]+")
COMMENTS = re.compile(rb"(?:[ \t]*(?:[#%].*)?\n)*+")


class DelimitedText:
    def __init__(
        self, content: bytes, separator: str | None, decimal: str | None, header: int | None
    ) -> None:
        if b"\r" in content:
            content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if not content.endswith(b"\n") or content.endswith((b"\n\n", b"\x1a\n")):
            content = content.rstrip(b"\x1a\n") + b"\n"
        claim_for_reading(4 * len(content))
        self._lines = content.count(b"\n")
        require_size(self._lines - HEAD_ROWS, 1)
        if stated := re.match(rb'(?i)"?sep=([ -~\t])"?[,;\t]*(?=\n)', content):
            separator = separator or stated[1].decode()
            content = content[stated.end() :]
        # Some loggers end each line, and nothing else, with a semicolon.
        if 0 < content.count(b";", 0, 4096) == content.count(b";\n", 0, 4097) and separator != ";":
            content = content.replace(b";\n", b"\n")
        self._content = _without_opening_comments(content, header)
        self._separator = separator or self._sniffed(decimal)
        if self._separator == " ":
            self._content = self._content.replace(b"\t", b" ")
        self.likely_decimal = "." if self._separator in ", " else None
        between = SEPARATORS.get(self._separator, repr(self._separator))
        self.described = "one cell a line" if self._separator == NO_SEPARATOR else f"{between} between cells"

    def records(self, separator: str | None = None) -> Iterator[Record]:
        separator = separator or self._separator
        lines: Any = io.TextIOWrapper(io.BytesIO(self._content), "utf-8")
        if separator == " ":
            lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            if separator == self._separator:
                raise InputError(f"line {line} has an unclosed quotation mark or a huge cell") from error

    def body(self, layout: Layout, decimal: str | None, texts: list[int], wanted: list[int]) -> pd.DataFrame:
        start, width = layout.start, layout.width
        require_size(max(1, self._lines - HEAD_ROWS), width)
        claim_for_reading(4 * len(self._content) + self._lines * (21 * width + 8))
        line, _ = next(islice(self.records(), start, None))
        stream = io.BytesIO(self._content)
        for _skipped in range(line - 1):
            stream.readline()
        comments = []
        is_narrowed = bool(wanted) and self._is_plain_grid(stream.tell(), layout)
        if (b"#" in self._content or b"%" in self._content) and COMMENT.search(self._content, stream.tell()):
            rows = enumerate(islice(self.records(), start, None))
            comments = [at for at, (_, cells) in rows if layout.shape.is_comment(cells)]
        valued = layout.shape.kinds.keys() - texts
        try:
            # In chunks, pandas needs far less memory, but could overlook a row that is too long.
            read = pd.read_csv(
                stream,
                sep=r"\s+" if self._separator == " " else self._separator,
                names=range(width),
                usecols=sorted({0, *wanted}) if is_narrowed else None,
                skiprows=comments or None,
                dtype=dict.fromkeys(set(range(width)) - valued if is_narrowed else texts, object),
                # While the mark is unknown, numbers that have one must stay text.
                decimal=decimal if decimal and decimal != self._separator else "\x01",
                na_values={at: MISSING if at in valued else NEVER_LABELS for at in range(width)},
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                chunksize=CHUNK_CELLS // width + 1 if is_narrowed else None,
            )
            table = pd.concat(read) if is_narrowed else read
        except pd.errors.ParserError as error:
            for line, cells in islice(self.records(), start, None):
                if len(cells) > width and not layout.shape.is_comment(cells):
                    raise too_many_cells(line) from error
            raise InputError(f"a quotation mark on line {line} is never closed") from error
        places = np.arange(len(table) + len(comments))
        return table.set_axis(start + places[~np.isin(places, comments)][: len(table)])

    def _is_plain_grid(self, offset: int, layout: Layout) -> bool:
        """Whether every line from `offset` on has the same cells as the header, and the last is no footer."""
        separator = self._separator.encode()
        last = self._content[self._content.rfind(b"\n", 0, -1) + 1 :].decode().replace('"', "")
        if self._separator == " " or may_be_footer(last.split(self._separator)):
            return False
        others = bytes(set(range(256)) - set(separator + b'"\n'))
        above = len(self._content[:offset].translate(None, others))
        skeleton = self._content.translate(None, others)[above:].replace(b'""', b"")
        row = separator * ((len(layout.names) or layout.width) - 1) + b"\n"
        return len(row) == layout.width and skeleton == row * (len(skeleton) // len(row))

    def _sniffed(self, decimal: str | None) -> str:
        """The separator that gives the most rows one width."""
        self._separator = ""
        shares: dict[str, float] = {}
        hides_spaces = False
        for separator in SEPARATORS:
            filled = (cells for _, cells in self.records(separator) if any(map(str.strip, cells)))
            rows = list(islice(filled, HEAD_ROWS))
            uncommented = [cells for cells in rows if not cells[0].startswith(("#", "%"))]
            rows = (
                uncommented
                if len(uncommented) > len(rows) - 4 and uncommented
                else [cells for cells in rows if not re.match(r"[#%]( |$)", cells[0])]
            )
            widths = Counter(len(cells) for cells in rows if len(cells) > 1)
            if not widths or widths.total() < len(rows) / 2:
                continue
            cells = [cell for row in rows[-10:] for cell in row[:100]]
            share = max(widths.values()) / len(rows)
            if separator == "\t":
                hides_spaces = sum(map(_holds_several_numbers, cells)) >= len(rows[-10:])
            if separator == " " and hides_spaces and share >= shares["\t"]:
                return " "
            if separator == " " and (shares or not any(map(is_value, cells)) or _one_value_each(rows, " ")):
                continue
            if separator == "," and not shares and _one_value_each(rows, ","):
                if decimal == ",":
                    continue
                if decimal is None and len(rows[0]) == 1:
                    mark = decimal_mark(",".join(cells) for cells in rows)
                    if mark or all(len(cells[-1]) == 3 for cells in rows[1:] if len(cells) > 1):
                        continue
            shares[separator] = share
        best = max(shares.values(), default=0)
        return next((separator for separator, share in shares.items() if share >= 0.8 * best), NO_SEPARATOR)


def _without_opening_comments(content: bytes, header: int | None) -> bytes:
    """Their lines stay, empty. Those that may be the header, or rows such as "#ff0000,3", are kept."""
    opening = COMMENTS.match(content)
    assert opening
    below = content[opening.end() : opening.end() + 2**20].partition(b"\n")[0]
    if not opening[0].strip() or below[:1] in b"#%":
        return content
    lines = opening[0].split(b"\n")
    last_worded = [number for number, line in enumerate(lines, 1) if re.search(rb"\w", line)][-2:]
    gaps = len(GAP.findall(below))
    for number, line in enumerate(lines, 1):
        is_row = line[1:2].isalnum() and len(GAP.findall(line)) == gaps
        if line.count(b'"') % 2 or not (is_row or number in (header, *last_worded)):
            lines[number - 1] = b""
    return b"\n".join(lines) + content[opening.end() :]


def _holds_several_numbers(cell: str) -> bool:
    parts = cell.split()
    return (
        len(parts) > 1
        and not is_value(" ".join(parts))
        and all(is_value(part) or is_missing(part) for part in parts)
    )


def _one_value_each(rows: list[list[str]], separator: str) -> bool:
    """Whether the lines under the first could be single numbers or dates."""
    lines = [separator.join(cells) for cells in rows[1:]]
    return (
        bool(lines)
        and all(is_value(line) or is_missing(line) for line in lines)
        and len(rows[0]) <= 2
        and (separator == "," or len(rows[0]) == 1)
    )
