"""Which of the files are sets, and a note on all the others."""

import re
from pathlib import PurePosixPath
from typing import Any

from ..._support.errors import InputError, listed, warn
from ..files import Entry
from ..formats import format_of
from ..tables import reading as tables
from . import images

# Beside other files, these are often notes on them or copies of them.
SIDE_SUFFIXES = (".json", ".jsonl", ".ndjson", ".gz")


def natural(name: str) -> list[Any]:
    """A key under which view2 comes before view10."""
    pieces = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)]


def of_one_kind(files: list[Entry]) -> tuple[list[Entry], str]:
    """The images or the tables, whichever are more. A file given alone is a table under any suffix."""
    pictures = [file for file in files if file.suffix in images.SUFFIXES]
    if not pictures and len(files) == 1:
        return files, "tables"
    sheets = [file for file in files if file.suffix in tables.SUFFIXES]
    main = [*pictures, *(file for file in sheets if file.suffix not in SIDE_SUFFIXES)]
    taken = {path for file in main for path in (file.path, _bare(file))}
    sheets = [file for file in sheets if file.suffix not in SIDE_SUFFIXES or _bare(file) not in taken]
    if not pictures and not sheets:
        raise InputError(f"found no images or tables{f' among {_described(files)}' if files else ''}")
    chosen, kind = (pictures, "images") if len(pictures) > len(sheets) else (sheets, "tables")
    if others := sorted({*files} - {*chosen}, key=lambda file: file.name):
        if len(chosen) == 1 and kind == "images":
            raise InputError(f"there is only one image beside {_described(others)}")
        warn(f"read the {kind}, and left out {_described(others)}")
    return sorted(chosen, key=lambda file: natural(file.name)), kind


def _bare(file: Entry) -> PurePosixPath:
    return file.path.with_suffix("")


def _described(files: list[Entry]) -> str:
    known = (".zip", *images.SUFFIXES, *tables.SUFFIXES)
    unread = sorted({format_of(file.name, b"") or "" for file in files if file.suffix not in known} - {""})
    reason = f"; {', '.join(unread[:5])} files are not read" if unread else ""
    return listed((file.name for file in files), 3) + reason
