"""Refusing to write text under a name that promises a picture."""

from os import PathLike, fspath
from pathlib import PurePath

import infotiles as it

VECTORS = {"svg", "svgz", "pdf", "eps", "ps", "pgf", "emf", "wmf", "ai"}
RASTERS = {"png", "apng", "jpg", "jpeg", "gif", "webp", "avif", "heic", "tif", "tiff", "bmp", "ico"}
FILMS_AND_SLIDES = {"mp4", "webm", "mov", "pptx", "docx"}


def refuse_picture(path: str | PathLike[str], instead: str) -> None:
    """`instead` says what would be written. Any other ending passes, as does none."""
    _, dot, ending = PurePath(path).name.lower().rpartition(".")
    if dot and ending in VECTORS | RASTERS | FILMS_AND_SLIDES:
        raise it.InputError(f"cannot write {fspath(path)} as {ending.upper()}: {instead}")
