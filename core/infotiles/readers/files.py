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


def read_text(file: Path) -> str:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file.name}: {error.strerror}") from error
    encoding = chardet.detect(content, max_bytes=len(content) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{file.name} is not a text file")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{file.name} is not valid {encoding} text; save it as UTF-8") from error
