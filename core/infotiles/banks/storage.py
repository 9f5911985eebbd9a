"""A fitted bank as JSON. docs/banks.md describes the format."""

from pathlib import Path
from typing import Any

from .._support.documents import Format
from ..readers.files import read_bytes

FORMAT = Format("infotiles filter bank", 3, "saved bank")
MAX_BYTES = 50_000_000


def read_fields(file: Path) -> dict[str, Any]:
    version, fields = FORMAT.parse(read_bytes(file, MAX_BYTES), file.name)
    # Before version 3 loudness always counted, as it does by default.
    # Banks of version 1 window and pad a frame with the baseline still in it.
    return fields | {"baseline_apart": False} if version == 1 else fields
