"""A table inside a gzip or a zip."""

import gzip
import io
import zlib

from ..._support.errors import InputError, listed, warn
from ..files import gather
from ..formats import format_of
from .cells import MAX_BYTES, claim_for_reading
from .workbooks import ZIP

GZIP = b"\x1f\x8b"
# Workbooks and documents are zips too, and hold one of these.
OFFICE_PARTS = (b"[Content_Types].xml", b"META-INF/manifest.xml")


def unpacked(
    name: str, content: bytes, sheet: str | int | None, suffixes: tuple[str, ...]
) -> tuple[str, bytes, str | int | None]:
    """The name and content of the table itself, and `sheet` unless it has served to choose the table."""
    if content.startswith(ZIP) and _is_archive(name, content):
        name, content, sheet = _member(name, content, sheet, suffixes)
    if content.startswith(GZIP):
        try:
            content = _inflated(content)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError("it is a truncated or damaged gzip file") from error
        if len(content) > MAX_BYTES:
            raise InputError(f"it unpacks to more than the limit of {MAX_BYTES // 10**6} MB")
        name = name[:-3] if name.lower().endswith(".gz") else name
    if (kind := format_of("", content[:8192])) in ("DOCX", "PPTX", "ODT", "DOC", "PPT", "TAR"):
        raise InputError(f"tables are not read from {kind} files; save it as text, such as CSV")
    return name, content, sheet


def _inflated(content: bytes) -> bytes:
    """It stops soon after the limit."""
    packed, plain = gzip.GzipFile(fileobj=io.BytesIO(content)), io.BytesIO()
    while plain.tell() <= MAX_BYTES and plain.write(packed.read(2**22)):
        claim_for_reading(4 * plain.tell())
    return plain.getvalue()


def _is_archive(name: str, content: bytes) -> bool:
    if name.lower().endswith((".zip", ".xlsx", ".xlsm", ".ods")):
        return name.lower().endswith(".zip")
    return not any(part in content for part in OFFICE_PARTS)


def _member(
    name: str, content: bytes, sheet: str | int | None, suffixes: tuple[str, ...]
) -> tuple[str, bytes, str | int | None]:
    files = gather({name if name.lower().endswith(".zip") else f"{name}.zip": content})
    tables = [file for file in files if file.suffix in (*suffixes, ".data") or len(files) == 1]
    if named := [file for file in files if str(sheet).lower() in (file.name.lower(), file.path.stem.lower())]:
        tables, sheet = named, None
    elif len(tables) == 1 < len(files):
        warn(f"{name}: left out {listed(file.name for file in files if file not in tables)}")
    if not tables:
        raise InputError(f"it holds no table, only {listed(file.name for file in files) or 'nothing'}")
    if len(tables) > 1:
        raise InputError(
            f"it holds several tables; set sheet to one of {listed(file.name for file in tables)}"
        )
    return tables[0].name, tables[0].read(MAX_BYTES), sheet
