"""The whole course as files, which work from any web host and from a disk."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from bokeh.settings import settings

import infotiles as it

from ..views import VIEWS
from .catalogue import Course
from .hands_on import HANDS_ON
from .lessons import Lesson
from .pages import BOKEH_SCRIPTS, FILES, Pages, file_name, script_text
from .snapshots import Snapshots
from .stops import MAX_LISTED_STATES, count_of, stops_of

# It lists what was written, so that the next run replaces that and nothing else.
MANIFEST = ".infotiles-site"


class Site(NamedTuple):
    lessons: list[str]
    snapshots: int
    size: int
    notes: list[str]


def write_site(folder: Path, course: Course, progress: Callable[[list[Any]], Iterable[Any]] = iter) -> Site:
    """An earlier site in `folder` stays whole until the new one is ready."""
    lessons = {name: lesson for name in course.order if (lesson := course.lesson(name))}
    pages = Pages(course, "site")
    texts = {
        "index.html": pages.front(),
        "glossary.html": pages.glossary(),
        **{file_name({"view": name}): pages.figure(name) for name in HANDS_ON},
        **{file_name({"lesson": name}): pages.lesson(name, lesson) for name, lesson in lessons.items()},
        "course.css": (FILES / "course.css").read_text("utf-8"),
    }
    texts |= {f"scripts/{name}": script_text(name) for name in pages.scripts}
    if problems := [*course.problems, *pages.problems]:
        raise it.InputError(" ".join(problems).removesuffix("."))
    notes: list[str] = []
    wanted = list(_wanted_snapshots(lessons, course, notes))
    try:
        earlier = _earlier_files(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as scratch:
            draft = Path(scratch)
            for name, text in texts.items():
                _write(draft / name, text)
            for name in BOKEH_SCRIPTS:
                shutil.copyfile(settings.bokehjs_path() / "js" / name, draft / "scripts" / name)
            for place, snapshots, state in progress(wanted):
                *_, text = snapshots.making(state)
                _write(draft / "snapshots" / f"{place}-{state}.js", f"document.currentScript.snapshot={text}")
            size = _move_in(draft, folder, earlier)
    except OSError as error:
        raise it.InputError(f"cannot write {folder}: {error.strerror}") from error
    return Site(list(lessons), len(wanted), size, notes)


def _wanted_snapshots(
    lessons: dict[str, Lesson], course: Course, notes: list[str]
) -> Iterator[tuple[str, Snapshots, str]]:
    for name, lesson in lessons.items():
        for number, step in enumerate(lesson.steps, 1):
            if step.view not in VIEWS:
                continue
            stops, place = stops_of(step, course.served), f"{name}, step {number}"
            if count_of(stops) > MAX_LISTED_STATES:
                raise it.InputError(
                    f"{place}: its controls have {count_of(stops):,} states, and may have {MAX_LISTED_STATES}"
                )
            notes += [
                f"{place}: the control {key} has one value; list more, as in “Controls: {key} (a | b)”"
                for key, values in stops.items()
                if len(values) == 1
            ]
            snapshots = Snapshots(step, course.served)
            yield from ((f"{name}-{number}", snapshots, state) for state in snapshots.names())


def _earlier_files(folder: Path) -> set[str]:
    if (folder / MANIFEST).is_file():
        return set((folder / MANIFEST).read_text("utf-8").splitlines())
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise it.InputError(f"{folder} holds other files; name a new or empty folder, or an earlier site")
    return set()


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")


def _move_in(draft: Path, folder: Path, earlier: set[str]) -> int:
    sizes = {name: (draft / name).stat().st_size for name in _names_in(draft)}
    (folder / MANIFEST).write_text("\n".join(sorted({*sizes, *earlier})), "utf-8")
    for name in sizes:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)
    for name in (earlier - sizes.keys()) & set(_names_in(folder)):
        (folder / name).unlink()
    (folder / MANIFEST).write_text("\n".join(sorted(sizes)), "utf-8")
    return sum(sizes.values())


def _names_in(folder: Path) -> list[str]:
    return [file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()]
