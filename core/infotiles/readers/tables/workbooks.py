"""A sheet of a workbook as rows of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..._support.errors import InputError, listed, warn
from .cells import Record, claim_for_reading
from .layout import Layout
from .values import NEVER_LABELS

MAX_UNPACKED_BYTES = 500 * 10**6
MAX_SHEET_CELLS = 20_000_000
BYTES_PER_CELL = 100
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Worksheet:
    likely_decimal: str | None = None

    def __init__(self, content: bytes, name: str, sheet: str | int | None) -> None:
        try:
            if content.startswith(ZIP):
                _check_unpacked(zipfile.ZipFile(io.BytesIO(content)))
            chosen = _chosen_sheet(CalamineWorkbook.from_filelike(io.BytesIO(content)), name, sheet)
            claim_for_reading(BYTES_PER_CELL * (chosen.total_height + 1) * (chosen.total_width + 1))
            self._rows: list[list[Any]] = chosen.to_python(skip_empty_area=False)
        except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError) as error:
            raise InputError(f"it is damaged, locked or not a workbook ({error})") from error
        self.described = f"the sheet {chosen.name!r}"
        for (top, left), (bottom, _) in chosen.merged_cell_ranges or ():
            for row in self._rows[top + 1 : bottom + 1]:
                row[left : left + 1] = self._rows[top][left : left + 1]

    def records(self) -> Iterator[Record]:
        return enumerate(self._rows, 1)

    def body(self, layout: Layout, decimal: str | None, texts: list[int], wanted: list[int]) -> pd.DataFrame:
        table = pd.DataFrame(self._rows[layout.start :], range(layout.start, len(self._rows)), dtype=object)
        return table.mask(table.isin(NEVER_LABELS)).infer_objects()


def _chosen_sheet(book: CalamineWorkbook, name: str, wanted: str | int | None) -> Any:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if wanted is not None:
        known = {str(number): each for number, each in enumerate(names, 1)}
        known |= {each.casefold(): each for each in names}
        if str(wanted).casefold() not in known:
            raise InputError(f"it has no sheet {wanted!r}; its sheets are {listed(names, 30)}")
        return book.get_sheet_by_name(known[str(wanted).casefold()])
    visible = [
        book.get_sheet_by_name(each.name) for each in sheets if each.visible == SheetVisibleEnum.Visible
    ]
    filled = [each for each in visible if each.height]
    if not filled:
        raise InputError("it is empty")
    largest = max(filled, key=lambda each: each.height * each.width)
    if len(filled) > 1:
        warn(f"{name}: read its largest sheet, {largest.name!r}; set sheet to one of {listed(names)}")
    return largest


def _check_unpacked(archive: zipfile.ZipFile) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to {size / 1e6:,.0f} MB; the limit is {MAX_UNPACKED_BYTES // 10**6} MB")
    claim_for_reading(3 * size)
    # A sheet is laid out in full, so one stray cell in its far corner would take all memory.
    for member in archive.namelist():
        if PurePath(member).parent.name == "worksheets" and member.endswith(".xml"):
            xml = archive.read(member)
            letters, height = set(), 0
            for found in re.finditer(rb"""c r=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""", xml):
                letters.add(found[1])
                height = max(height, int(found[2]))
            width = max(
                (sum((c - 64) * 26**i for i, c in enumerate(word[::-1])) for word in letters), default=0
            )
            if height * width > MAX_SHEET_CELLS:
                raise InputError(f"a sheet spans {height * width:,} cells; the limit is {MAX_SHEET_CELLS:,}")
            claim_for_reading(BYTES_PER_CELL * height * width)
