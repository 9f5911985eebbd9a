"""Which lessons there are, and in what order: the built-in course with a teacher's folder over it."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import infotiles as it

from ..locations import ASSETS
from .exercises import EXERCISES, exercises
from .glossary import Glossary, read_terms, read_toml
from .lessons import Lesson, Served, read_lesson

OWN_FOLDER = "INFOTILES_LESSONS"
BUILT_IN = ASSETS / "lessons"
PICTURES = ("cells", "packets", "map")

Value = TypeVar("Value")


@dataclass(frozen=True)
class Track:
    title: str
    summary: str
    lessons: tuple[str, ...]
    picture: str = ""


class Course:
    """It reads its files when they are needed, so that a teacher sees an edit by reloading the page."""

    def __init__(self, served: Served | None = None, folder: Path | None = None) -> None:
        """`folder` is the teacher's. By default the environment names it, if anything does."""
        self.served = served or {}
        self.problems: list[str] = []
        self._lessons: dict[str, Lesson | None] = {}
        folder = own_folder(folder)
        own = self._files_in(folder) if folder else {}
        mine = self._lesson_files(own)
        self.files = self._lesson_files(self._files_in(BUILT_IN)) | mine

        terms = [term for file in sorted((ASSETS / "glossary").iterdir()) for term in read_terms(file)]
        self.glossary = Glossary([*terms, *(self._tried(read_terms, own.get("glossary.toml")) or ())])

        if outline := self._tried(_read_outline, own.get("course.toml")):
            self.title, self.summary, self.tracks = outline
        else:
            self.title, self.summary, self.tracks = _read_outline(BUILT_IN / "course.toml")
            if added := tuple(name for name in mine if name not in self.order):
                self.tracks.append(Track("More lessons", "", added))
        self.problems += [
            f"course.toml: there is no lesson “{name[:40]}”."
            for name in self.order
            if name not in self.files and name not in EXERCISES
        ]

    @property
    def order(self) -> list[str]:
        return list(dict.fromkeys(name for track in self.tracks for name in track.lessons))

    def is_exercises(self, name: str) -> bool:
        return name in EXERCISES and name not in self.files

    def lesson(self, name: str) -> Lesson | None:
        """None if there is none, or if its file has a fault, which then joins the problems."""
        if name not in self._lessons:
            self._lessons[name] = (
                exercises(name, 1)
                if self.is_exercises(name)
                else self._tried(lambda file: read_lesson(file, self.served), self.files.get(name))
            )
        return self._lessons[name]

    def _tried(self, read: Callable[[Path], Value], file: Path | None) -> Value | None:
        try:
            return read(file) if file else None
        except it.InputError as error:
            self.problems.append(f"{error}.")
            return None

    def _files_in(self, folder: Path) -> dict[str, Path]:
        try:
            files = sorted((path for path in folder.iterdir() if not path.name.startswith(".")), key=_place)
        except OSError as error:
            self.problems.append(
                f"The folder that --lessons or {OWN_FOLDER} names cannot be read: {error.strerror}."
            )
            return {}
        return {file.name.lower(): file for file in files}

    def _lesson_files(self, files: dict[str, Path]) -> dict[str, Path]:
        named: dict[str, Path] = {}
        for file in (file for name, file in files.items() if name.endswith(".md")):
            if named.setdefault(name := _name_of(file.name), file) != file:
                self.problems.append(f"{file.name}: {named[name].name} already has the name “{name}”.")
        return named


def own_folder(given: Path | None) -> Path | None:
    named = os.environ.get(OWN_FOLDER)
    return given or (Path(named).expanduser() if named else None)


def _name_of(file_name: str) -> str:
    return re.sub(r"^\d+[-_. ]+(?=.)", "", file_name.strip().lower().removesuffix(".md"))


def _place(file: Path) -> tuple[int, str]:
    return int(re.split(r"\D", file.name)[0] or 0), file.name.lower()


def _read_outline(file: Path) -> tuple[str, str, list[Track]]:
    match {"title": "", "summary": ""} | read_toml(file):
        case {"title": str(title), "summary": str(summary), "track": [_, *_] as tracks, **rest} if not rest:
            return title, summary, [_track(each, number) for number, each in enumerate(tracks, 1)]
    raise it.InputError(f"{file.name}: it needs a [[track]], and may have only a title and a summary besides")


def _track(entry: object, number: int) -> Track:
    match {"summary": "", "picture": ""} | entry if isinstance(entry, dict) else None:
        case {
            "title": str(title),
            "summary": str(summary),
            "picture": str(picture),
            "lessons": list(names),
            **rest,
        } if not rest and picture in ("", *PICTURES) and all(isinstance(name, str) for name in names):
            return Track(title, summary, tuple(map(_name_of, names)), picture)
    raise it.InputError(
        f"course.toml: track {number} needs a title and a list of lessons, "
        f"and may have only a summary and a picture ({', '.join(PICTURES)}) besides"
    )
