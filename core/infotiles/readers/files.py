"""The files of a folder, a zip or an upload, and turning their bytes into text."""

import io
import os
import re
import struct
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

import chardet

from .._support.errors import InputError, listed
from .._support.hosting import claim_memory

MAX_FILES = 200_000
MAX_UNPACKED_BYTES = 2 * 10**9
MAX_ZIP_NESTING = 2
MAX_FOLDER_NESTING = 32
CLUTTER = re.compile(
    r"(?i)(read_?me|licen[cs]e|copying|citation)([-_ ].*\.txt|\.txt|\.rst)?"
    r"|.*\.md|thumbs\.db|desktop\.ini|~\$.*"
)
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
    struct.error,
)
# What precedes a file in a zip: a signature, and the lengths of its name and of its extra field.
LOCAL_HEADER = struct.Struct("<4s22xHH")

Source = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Mapping[str, bytes]
"""A folder, a file or a zip, or a list of them; or an upload, as each file's name and content."""


@dataclass(frozen=True, eq=False)
class Entry:
    """A file, wherever it is kept. Its `path` is only a name, and is never looked up on the disk."""

    path: PurePosixPath
    size: int
    open: Callable[[], BinaryIO]
    """It can be pickled, and then takes no other file along."""
    is_on_disk: bool = False

    @property
    def name(self) -> str:
        return str(self.path)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def read(self, most: int = MAX_UNPACKED_BYTES) -> bytes:
        if self.size > most:
            raise InputError(f"{self.name} is larger than the limit of {most // 10**6:,} MB")
        with self.open() as stream:
            return stream.read()

    def text(self, most: int = MAX_UNPACKED_BYTES) -> str:
        return decoded(self.read(most), self.name)


def gather(source: Source, is_lazy: bool = False) -> list[Entry]:
    """The files in `source`, sorted, and named from the deepest folder that holds them all.

    Hidden files, READMEs and licences are left out. A zip acts as a folder of its name, and is never
    extracted. One that lies among other files in a folder or a zip stays closed: it is usually their copy.
    `is_lazy` promises that the files are held one at a time, so a zip on the disk may have any size.
    """
    zips = _Zips(is_lazy)
    if isinstance(source, Mapping):
        given = [_in_memory(name, content) for name, content in source.items()]
        entries = [inner for entry in _wanted(given) for inner in zips.opened(entry)]
    else:
        paths = [_existing(each) for each in (source if isinstance(source, list | tuple) else [source])]
        folders = [Path(os.path.abspath(path if path.is_dir() else path.parent)) for path in paths]
        top = os.path.commonpath(folders) if folders else ""
        entries = [
            replace(entry, path=plain_path(os.path.relpath(folder, top)) / entry.path)
            for path, folder in zip(paths, folders, strict=True)
            for entry in (
                zips.opened_if_alone(_wanted(_below(path)))
                if path.is_dir()
                else zips.opened(on_disk(path, path.name))
            )
        ]
    entries = _unwrapped(_wanted(entries))
    if twice := [name for name, count in Counter(entry.name for entry in entries).items() if count > 1]:
        raise InputError(f"there are two files named {listed(twice)}")
    return sorted(entries, key=lambda entry: entry.path.parts)


def members(archive: Entry) -> list[Entry]:
    """The files in a zip of any suffix, under the same limits."""
    return _Zips().members(archive)


def plain_path(name: str) -> PurePosixPath:
    """A name from any system as a relative path that cannot lead upwards."""
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return PurePosixPath("/".join(part for part in parts if part not in ("", ".", "..")))


def _existing(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"expected a path, or file names with their bytes, not a {type(given).__name__}")
    if os.path.isdir(path := Path(os.path.expanduser(given))) or os.path.isfile(path):
        return path
    raise InputError(
        f"{path} is not a file or a folder" if os.path.exists(path) else f"{path} does not exist"
    )


def _in_memory(name: object, content: object) -> Entry:
    if not isinstance(content, bytes | bytearray | memoryview):
        raise InputError(f"the content of {name} must be bytes, not {type(content).__name__}")
    return Entry(plain_path(str(name)), len(content), partial(io.BytesIO, bytes(content)))


def on_disk(file: Path, name: str) -> Entry:
    return Entry(plain_path(name), file.stat().st_size, partial(_opened, str(file.absolute()), name), True)


def _opened(file: str, name: str) -> BinaryIO:
    try:
        return open(file, "rb")
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from error


def _below(folder: Path) -> Iterator[Entry]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from error

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        seen.add(os.path.realpath(parent))
        folders[:] = [
            name
            for name in folders
            if not _is_hidden(name) and os.path.realpath(Path(parent, name)) not in seen
        ]
        for name in names:
            if os.path.isfile(file := Path(parent, name)):
                yield on_disk(file, file.relative_to(folder).as_posix())


def _is_hidden(part: str) -> bool:
    return part.startswith(".") or part == "__MACOSX"


def _wanted(entries: Iterable[Entry]) -> list[Entry]:
    kept = []
    for entry in entries:
        parts = entry.path.parts
        if len(parts) > MAX_FOLDER_NESTING:
            raise InputError(f"{parts[-1]} lies deeper than the limit of {MAX_FOLDER_NESTING} folders")
        if parts and not any(map(_is_hidden, parts)) and not CLUTTER.fullmatch(parts[-1]):
            kept.append(entry)
        if len(kept) > MAX_FILES:
            raise InputError(f"there are more files than the limit of {MAX_FILES:,}")
    return kept


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    levels = zip(*(entry.path.parts[:-1] for entry in entries), strict=False)
    shared = sum(1 for _ in takewhile(lambda level: len(set(level)) == 1, levels))
    if not shared:
        return entries
    return [replace(entry, path=PurePosixPath(*entry.path.parts[shared:])) for entry in entries]


class _Zips:
    """Opens zips, and holds all of them together to the limits."""

    def __init__(self, is_lazy: bool = False) -> None:
        self._is_lazy = is_lazy
        self._files = self._bytes = 0

    def opened(self, entry: Entry, depth: int = 1) -> list[Entry]:
        if entry.suffix != ".zip":
            return [entry]
        if depth > MAX_ZIP_NESTING:
            raise InputError(f"{entry.name} is nested deeper than the limit of {MAX_ZIP_NESTING} zips")
        inner = _unwrapped(self.opened_if_alone(_wanted(self.members(entry)), depth + 1))
        return [replace(each, path=entry.path.with_suffix("") / each.path) for each in inner]

    def opened_if_alone(self, entries: list[Entry], depth: int = 1) -> list[Entry]:
        if any(entry.suffix != ".zip" for entry in entries):
            return entries
        return [inner for entry in entries for inner in self.opened(entry, depth)]

    def members(self, entry: Entry) -> list[Entry]:
        if not entry.is_on_disk:
            # A zip within a zip is unpacked once, not once for each of its files.
            entry = replace(entry, open=partial(io.BytesIO, entry.read()))
        with entry.open() as stream:
            # Counted by their signature first, since listing millions of files would itself take gigabytes.
            self._files += sum(block.count(b"PK\x01\x02") for block in iter(lambda: stream.read(2**20), b""))
            if self._files > MAX_FILES:
                raise InputError(f"{entry.name} holds more files than the limit of {MAX_FILES:,}")
            try:
                listing = zipfile.ZipFile(stream).infolist()
            except ZIP_ERRORS as error:
                raise InputError(f"{entry.name} is truncated, damaged or not a zip") from error
        files = [info for info in listing if not info.filename.endswith(("/", "\\"))]
        sizes = [0, *(info.file_size for info in files)]
        self._bytes += sum(sizes)
        if (max(sizes) if self._is_lazy and entry.is_on_disk else self._bytes) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{entry.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB"
            )
        if any(info.flag_bits & 1 for info in files):
            raise InputError(f"{entry.name} is encrypted; zip the files again without a password")
        # zipfile puts no bound on what the other methods unpack.
        if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in files):
            raise InputError(f"{entry.name} has an unusual compression; zip the files again with Deflate")
        return [Entry(plain_path(_member_name(info)), info.file_size, _Member(entry, info)) for info in files]


def _member_name(info: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without setting the flag that says so."""
    if not info.flag_bits & 0x800:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


@dataclass(frozen=True)
class _Member:
    """Opens a file in a zip. A ZipFile cannot be pickled, and a new one would list every file again."""

    archive: Entry
    info: zipfile.ZipInfo

    def __call__(self) -> BinaryIO:
        claim_memory(2 * self.info.file_size, f"unpacking {self.info.filename}", "use smaller files")
        with self.archive.open() as stream:
            try:
                stream.seek(self.info.header_offset)
                signature, *lengths = LOCAL_HEADER.unpack(stream.read(LOCAL_HEADER.size))
                if signature != b"PK\x03\x04":
                    raise zipfile.BadZipFile
                stream.seek(sum(lengths), os.SEEK_CUR)
                # With a count, no more is inflated than was promised; the checksum then tells of a lie.
                return io.BytesIO(zipfile.ZipExtFile(stream, "r", self.info).read(self.info.file_size + 1))
            except ZIP_ERRORS as error:
                raise InputError(f"{self.info.filename} in {self.archive.name} is damaged") from error

    def __reduce__(self) -> tuple[Any, ...]:
        if self.archive.is_on_disk:
            return _Member, (self.archive, self.info)
        return partial, (io.BytesIO, self().read())


def read_bytes(file: Path, most: int = -1) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise InputError(f"cannot read {file.name or file}: {error.strerror}") from error


def encoding_of(content: bytes) -> str | None:
    return chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        # Among numbers, nearly any Western sign or accent passes for Thai.
        exclude_encodings=("cp874", "tis-620"),
    )["encoding"]


def decoded(content: bytes, name: str, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(content)
    if encoding is None:
        raise InputError(f"{name} is not a text file")
    try:
        return content.decode(encoding)
    except LookupError as error:
        raise InputError(f"there is no encoding {encoding!r}") from error
    except UnicodeError as error:
        raise InputError(f"{name} is not valid {encoding} text; save it as UTF-8") from error
