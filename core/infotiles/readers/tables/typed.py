"""Formats that state their own columns: Parquet, Feather, JSON, JSON lines and ARFF."""

import json
import re
from typing import Any, NamedTuple

import arff
import numpy as np
import pandas as pd

from ..._support.errors import InputError, listed, warn
from ..._support.extras import optional_module
from ..._support.hosting import checkpoint
from .cells import MAX_CELLS, claim_for_reading, require_size

MAX_COLUMNAR_BYTES = 10**9
MAX_JSON_BYTES = 200 * 10**6
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".parquet", ".pq", ".feather", ".arrow", ".arff", *JSON_SUFFIXES)
SIGNATURES = (b"PAR1\x15", b"ARROW1\0")
# How a frame of LZ4 and one of Zstandard begin.
FRAME_STARTS = (0x184D2204, 0xFD2FB528)
SPACE = re.compile(r"[\s\ufeff]*")


class Typed(NamedTuple):
    table: pd.DataFrame
    """Columns that the file declares to be labels are categorical."""
    format: str
    is_named: bool = True


def read_columnar(content: bytes, name: str) -> Typed:
    kind = "Parquet" if content.startswith(b"PAR1") else "Feather"
    arrow = optional_module("pyarrow", "arrow", f"a {kind} file")
    try:
        read = (_parquet if kind == "Parquet" else _feather)(arrow, content)
        read.validate(full=True)
        is_flat = [not arrow.types.is_nested(column.type) for column in read.schema]
        _warn_of_lists(
            name, [column for column, flat in zip(read.column_names, is_flat, strict=True) if not flat]
        )
        # pandas' own metadata could hide a column in the index.
        table = read.select(np.flatnonzero(is_flat).tolist()).replace_schema_metadata().to_pandas()
    except InputError:
        raise
    except (arrow.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
        raise InputError(f"it is a truncated or damaged {kind} file ({str(error)[:100]})") from error
    return Typed(table, kind)


def _parquet(arrow: Any, content: bytes) -> Any:
    parquet = optional_module("pyarrow.parquet", "arrow", "a Parquet file")
    file = parquet.ParquetFile(arrow.BufferReader(content))
    groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
    require_size(sum(group.num_rows for group in groups), file.metadata.num_columns)
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    _require_bytes(sum(chunk.total_uncompressed_size for chunk in chunks))
    if (cells := sum(chunk.num_values for chunk in chunks)) > MAX_CELLS:
        raise InputError(f"its lists hold more than the limit of {MAX_CELLS:,} cells")
    claim_for_reading(24 * cells)
    # A long text that repeats is stored once, so its size shows only as it is read.
    longest = max(
        (chunk.total_uncompressed_size for chunk in chunks if "BYTE_ARRAY" in chunk.physical_type), default=1
    )
    batches, size = [], 0
    for batch in file.iter_batches(min(65536, max(64, MAX_COLUMNAR_BYTES // max(1, longest)))):
        _require_bytes(size := size + batch.nbytes)
        batches.append(batch)
    return arrow.Table.from_batches(batches, file.schema_arrow)


def _feather(arrow: Any, content: bytes) -> Any:
    # pyarrow cannot tell sizes without unpacking, but each packed buffer follows its full length.
    words = np.frombuffer(content, "<i8", len(content) // 8)
    lengths = words[:-1][np.isin(words[1:] & 0xFFFFFFFF, FRAME_STARTS)]
    _require_bytes(int(lengths[(lengths > 0) & (lengths < 2**48)].sum()))
    read = arrow.ipc.open_file(arrow.BufferReader(content)).read_all()
    require_size(read.num_rows, read.num_columns)
    claim_for_reading(24 * read.num_rows * read.num_columns)
    return read


def _require_bytes(size: int) -> None:
    if size > MAX_COLUMNAR_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_COLUMNAR_BYTES // 10**6:,} MB")
    claim_for_reading(3 * size)


def read_structured(text: bytes, name: str) -> Typed | None:
    """The table, if the text is JSON or ARFF."""
    if name.lower().endswith(JSON_SUFFIXES) or re.match(rb'\s*+(\[\s*)?\{\s*"', text):
        return _json(text.decode(), name)
    if name.lower().endswith(".arff") or re.match(rb"(?i)(\s*+%.*+)*+\s*@relation\s", text):
        return _arff(text.decode())
    return None


def _json(text: str, name: str) -> Typed:
    if len(text) > MAX_JSON_BYTES:
        raise InputError(f"it is larger than JSON's limit of {MAX_JSON_BYTES // 10**6} MB")
    # Each row, key and value becomes an object of Python's.
    rows_and_lists = text.count("{") + text.count("[")
    claim_for_reading(3 * len(text) + 500 * rows_and_lists + 100 * text.count(","))
    documents, at, decoder = [], 0, json.JSONDecoder()
    try:
        while (space := SPACE.match(text, at)) and space.end() < len(text):
            document, at = decoder.raw_decode(text, space.end())
            documents.append(document)
            checkpoint()
        is_lines = len(documents) != 1 or name.lower().endswith(JSON_SUFFIXES[1:])
        rows = documents if is_lines else _json_rows(documents[0])
        if not (is_named := all(isinstance(row, dict) for row in rows)):
            rows = [dict(enumerate(row if isinstance(row, list) else [row])) for row in rows]
        rows = [_flattened(row) for row in rows]
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error})") from error
    names = dict.fromkeys(key for row in rows for key in row)
    require_size(len(rows), len(names))
    claim_for_reading(40 * len(rows) * len(names))
    columns = {key: [row.get(key) for row in rows] for key in names}
    lists = {key: None for key, cells in columns.items() if {list, dict} & set(map(type, cells))}
    _warn_of_lists(name, list(lists))
    table = pd.DataFrame({key: cells for key, cells in columns.items() if key not in lists}, dtype=object)
    return Typed(table.infer_objects(), "JSON lines" if is_lines else "JSON", is_named)


def _json_rows(document: Any) -> list[Any]:
    """From a list of rows, alone or under a key, or from any of the forms that pandas writes."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    parts = list(document.values())
    match document:
        case {"columns": list(names), "data": list(rows)} if all(isinstance(row, list) for row in rows):
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    records = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
    if len(records) == 1:
        return records[0]
    if not records and all(isinstance(part, list) for part in parts) and len(set(map(len, parts))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        inner = dict.fromkeys(key for part in parts for key in part)
        require_size(max(len(inner), len(parts)), min(len(inner), len(parts)))
        # The keys that count are those of the rows.
        if all(map(str.isdigit, inner)) and (len(inner) >= len(parts) or not all(map(str.isdigit, document))):
            return [{name: part.get(key) for name, part in document.items()} for key in inner]
        if all(map(str.isdigit, document)):
            return parts
    raise InputError("it does not show which of its parts are rows; save it as a list of records")


def _flattened(row: dict[Any, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, cell in row.items():
        if isinstance(cell, dict):
            flat |= _flattened(cell, f"{prefix}{key}."[-200:])
        else:
            flat[f"{prefix}{key}"] = cell
    return flat


def _warn_of_lists(name: str, columns: list[str]) -> None:
    if columns:
        warn(f"{name}: left out {listed(columns)}, where a cell holds several values")


def _arff(text: str) -> Typed:
    claim_for_reading(4 * len(text) + 200 * text.count("\n"))
    lines = text.splitlines()
    declarations = [at for at, line in enumerate(lines) if line.lstrip().startswith("@")]
    require_size(len(lines) - len(declarations), len(declarations))
    claim_for_reading(4 * len(text) + len(lines) * (200 + 70 * len(declarations)))
    for at in declarations:
        # The library knows no dates and no tabs, and would cut the decimals off an "integer".
        line = re.sub(r"(?i)^(@attribute .*) integer$", r"\1 real", " ".join(lines[at].split()))
        lines[at] = re.sub(r"""(?i)^(@attribute ('[^']*'|"[^"]*"|\S+)) date\b.*""", r"\1 string", line)
        if line.lower().endswith(" relational"):
            raise InputError("ARFF files with relational attributes are not read")
    try:
        read = arff.load(lines)
        table = pd.DataFrame(read["data"], columns=[name for name, _ in read["attributes"]])
        for name, kind in read["attributes"]:
            if kind != "STRING":
                table[name] = table[name].astype("category" if isinstance(kind, list) else float)
    except (arff.ArffException, ValueError, TypeError, IndexError) as error:
        line = f" on line {error.line}" if isinstance(error, arff.ArffException) else ""
        raise InputError(f"it is not valid ARFF{line}: a value or a declaration does not fit") from error
    return Typed(table, "ARFF")
