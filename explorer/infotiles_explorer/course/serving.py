"""The course on a server: the page for an address, and the route for a step's snapshots."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Annotated

from bokeh.server.views.auth_request_handler import AuthRequestHandler
from tornado.web import HTTPError, authenticated

from ..runtime.jobs import last_of
from ..runtime.settings import Text, Whole
from ..runtime.sharing import SHARED
from ..views import VIEWS
from .catalogue import Course, own_folder
from .exercises import SETS
from .hands_on import HANDS_ON
from .lessons import Lesson, Served
from .pages import Host, Pages
from .snapshots import Snapshots
from .stops import MAX_LISTED_STATES

COURSE_PAGES = ("home", "lessons", "glossary", "manual", *HANDS_ON)
SNAPSHOT_ROUTE = r"/snapshots/(.+)-(\d{1,4})-(before|at(?:-\d{1,4})*)\.json"
SECONDS_KEPT = 5


@dataclass(frozen=True)
class LessonAddress:
    """The page's script reads these, and after them the settings of the step's figure."""

    lesson: Annotated[str, Text()] = ""
    step: Annotated[int, Whole("", 1, 1000)] = 1
    set: Annotated[int, Whole("", 1, SETS)] = 1
    guess: Annotated[str, Text()] = ""


def course_page(view: str, query: Mapping[str, str], course: Course, host: Host) -> str:
    pages, name = Pages(course, host), query.get("lesson", "").lower()
    if view in HANDS_ON:
        return pages.figure(view)
    if view == "glossary":
        return pages.glossary()
    if view == "manual":
        return pages.manual(query.get("page", "").lower())
    if view == "lessons" and (lesson := course.lesson(name)):
        return pages.lesson(name, lesson)
    missing = [f"There is no lesson “{name[:40]}” to open."] if name else []
    return pages.front(is_list=view == "lessons", problems=missing)


class KeptCourse:
    """A class that opens one link shares what was read and written for it, until the teacher saves a file."""

    def __init__(self, served: Served, folder: Path | None) -> None:
        self.served, self._folder = served, own_folder(folder)
        self._pages, self._lessons = lru_cache(16)(self._page), lru_cache(16)(self._lesson)

    def page(self, view: str, lesson: str, page: str = "") -> bytes:
        """`page` is one of the manual's."""
        return self._pages(view, lesson, page, _edition(self._folder))

    def lesson(self, name: str) -> Lesson | None:
        return self._lessons(name, _edition(self._folder))

    def _page(self, view: str, lesson: str, page: str, _edition: object) -> bytes:
        query = {"lesson": lesson, "page": page}
        return course_page(view, query, Course(self.served, self._folder), "server").encode()

    def _lesson(self, name: str, _edition: object) -> Lesson | None:
        return Course(self.served, self._folder).lesson(name)


def _edition(folder: Path | None) -> object:
    """It changes with any file in the folder itself. Pictures in folders below wait for the clock."""
    if folder is None:
        return None
    try:
        files = {(file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in os.scandir(folder)}
    except OSError:
        return object()
    return frozenset(files), time.monotonic() // SECONDS_KEPT


class SnapshotHandler(AuthRequestHandler):
    """It computes only what a lesson's file offers, and each snapshot once for all visitors."""

    def initialize(self, course: KeptCourse) -> None:
        self._course, self._is_wanted = course, True

    def on_connection_close(self) -> None:
        self._is_wanted = False

    @authenticated
    async def get(self, name: str, number: str, state: str) -> None:
        lesson = self._course.lesson(name)
        step = dict(enumerate(lesson.steps if lesson else (), 1)).get(int(number))
        if step is None or step.view not in VIEWS:
            raise HTTPError(404)
        snapshots = Snapshots(step, self._course.served)
        if state not in islice(snapshots.names(), MAX_LISTED_STATES + 1):
            raise HTTPError(404)
        job = SHARED.unfolding(snapshots.key(state), snapshots.making(state))
        if text := await last_of(job, lambda: self._is_wanted):
            self.set_header("Content-Type", "application/json")
            self.write(text)
