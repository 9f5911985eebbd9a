"""Finding files, and turning their bytes into text."""

from pathlib import Path

import charset_normalizer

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
        decoded = charset_normalizer.from_path(file).best()
    except OSError as error:
        raise InputError(f"cannot read {file.name}: {error.strerror}") from error
    if decoded is None:
        raise InputError(f"{file.name} is not a text file")
    return str(decoded)
