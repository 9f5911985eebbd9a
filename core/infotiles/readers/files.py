"""Finding files, and turning their bytes into text."""

from pathlib import Path

import chardet

from .._errors import InputError


def visible_files(folder: Path) -> list[Path]:
    """Every file below `folder`, without the hidden ones that file managers and archivers leave."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.is_file()
        and not any(part.startswith(".") or part == "__MACOSX" for part in file.relative_to(folder).parts)
    )


def read_bytes(file: Path, most: int = -1) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise InputError(f"cannot read {file.name or file}: {error.strerror}") from error


def read_text(file: Path) -> str:
    return decoded(read_bytes(file), file.name)


def decoded(content: bytes, name: str, encoding: str | None = None) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    encoding = encoding or chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file")
    try:
        return content.decode(encoding)
    except LookupError as error:
        raise InputError(f"there is no encoding {encoding!r}") from error
    except UnicodeError as error:
        raise InputError(f"{name} is not valid {encoding} text; save it as UTF-8") from error
