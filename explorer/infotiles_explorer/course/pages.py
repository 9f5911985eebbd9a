"""The course's pages as HTML. They are the same served and static, but for their links and scripts."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any, Literal
from urllib.parse import quote, urlencode

import jinja2

from ..locations import ASSETS
from ..runtime.state import Schema
from ..runtime.upstream import TEX_TO_SVG
from ..views import VIEWS
from . import manual
from .catalogue import Course
from .controls import free_control, listed_control, rule_of
from .exercises import SETS, exercises
from .hands_on import HANDS_ON
from .lessons import Lesson, Step, schema_of, state_of
from .markup import Markup, mentions
from .stops import stops_of

FILES = ASSETS / "course"
BOKEH_SCRIPTS = ("bokeh.min.js", "bokeh-widgets.min.js", "bokeh-mathjax.min.js")

Host = Literal["site", "server", "panel"]


class Pages:
    """`host` is a static site, our own server, or Panel's, which lacks the route for snapshots."""

    def __init__(self, course: Course, host: Host) -> None:
        self._course, self._host = course, host
        self.scripts: set[str] = set()
        """Those that the pages made so far need."""
        self.problems: list[str] = []

    def link(self, **query: str) -> str:
        if self._host != "site":
            return f"?{urlencode(query)}"
        return quote(file_name(query))

    def front(self, is_list: bool = False, problems: Sequence[str] = ()) -> str:
        """With `is_list`, the tracks alone."""
        course, markup = self._course, Markup(self._course.glossary)
        tracks = [
            (track, [(name, lesson) for name in track.lessons if (lesson := course.lesson(name))])
            for track in course.tracks
        ]
        return self._html(
            "front",
            "What would you like to understand?" if is_list else course.title or "infotiles",
            {"pictures": json.loads(_read("front.json"))},
            ["page/pictures.js", "page/front.js"],
            [*problems, *course.problems],
            is_list=is_list,
            tracks=[(track, lessons) for track, lessons in tracks if lessons],
            label=markup.label,
            figures=HANDS_ON,
        )

    def glossary(self) -> str:
        markup = Markup(self._course.glossary)
        terms = [term for _, term in sorted(self._course.glossary.terms.items())]
        return self._html("glossary", "Glossary", {}, [], [], terms=terms, label=markup.label)

    def manual(self, name: str) -> str:
        """One page of it, or else the list of them."""
        chapter = manual.chapter(name) if name in manual.files() else None
        return self._html(
            "manual",
            chapter.title if chapter else "Manual",
            {},
            [],
            [f"The manual has no page “{name[:40]}”."] if name and not chapter else [],
            name=name,
            chapter=chapter,
            contents=manual.contents(),
            manual_style=_read("manual.css"),
        )

    def figure(self, name: str) -> str:
        figure, markup = HANDS_ON[name], Markup(self._course.glossary)
        step = Step("", figure.about, name, controls=figure.controls)
        data = {"sets": [[self._step(name, 1, step, markup)]], "isAlone": True}
        return self._lesson_html(figure.question, data, [step], markup)

    def lesson(self, name: str, lesson: Lesson) -> str:
        course = self._course
        markup = Markup(course.glossary, course.files[name].parent if name in course.files else None)
        sets = [[self._step(name, number, step, markup) for number, step in enumerate(lesson.steps, 1)]]
        for number in range(2, SETS + 1) if course.is_exercises(name) else ():
            sets.append(
                [_unanswered(self._step(name, 0, step, markup)) for step in exercises(name, number).steps]
            )
        later = course.order[course.order.index(name) + 1 :] if name in course.order else []
        following = next(((each, found) for each in later if (found := course.lesson(each))), None)
        data = {
            "sets": sets,
            "following": following
            and {"title": following[1].title, "link": self.link(view="lessons", lesson=following[0])},
        }
        uses = [
            each for step in lesson.steps for text in _texts(step) for each in mentions(text, course.glossary)
        ]
        explained = {term for term, is_bold in uses if is_bold}
        borrowed = list(dict.fromkeys(term for term, _ in uses if term not in explained))
        track = next((track.title for track in course.tracks if name in track.lessons), "")
        summary = lesson.summary if course.is_exercises(name) else ""
        self.problems += [f"{name}: {problem}" for problem in markup.problems]
        return self._lesson_html(
            lesson.title, data, lesson.steps, markup, borrowed=borrowed, track=track, summary=summary
        )

    def _lesson_html(
        self, title: str, data: dict[str, Any], steps: Iterable[Step], markup: Markup, **parts: Any
    ) -> str:
        used = list(dict.fromkeys(step.view for step in steps if step.view in HANDS_ON))
        data |= {
            "terms": {name: markup.label(term.means) for name, term in markup.terms.items()},
            "figures": {name: _described(name) for name in used},
        }
        arithmetic = [f"arithmetic/{file.name}" for file in sorted((FILES / "arithmetic").glob("*.js"))]
        shared = [f"figures/{file.name}" for file in sorted((FILES / "figures").glob("_*.js"))]
        scripts = [
            *([*arithmetic, *shared] if used else []),
            *(f"figures/{name}.js" for name in used),
            *(
                f"page/{name}.js"
                for name in ("terms", "controls", "prediction", "hands_on", "views", "lesson")
            ),
        ]
        return self._html("lesson", title, data, scripts, markup.problems, label=markup.label, **parts)

    def _step(self, name: str, number: int, step: Step, markup: Markup) -> dict[str, Any]:
        return {
            "title": step.title,
            **{key: markup.html(getattr(step, key)) for key in ("text", "question", "answer")},
            "choices": [markup.label(choice) for choice in step.choices],
            "right": step.right,
            "quantity": step.quantity and step.quantity._asdict(),
            "figure": self._figure(f"{name}-{number}", step) if step.view else None,
        }

    def _figure(self, place: str, step: Step) -> dict[str, Any]:
        served = self._course.served
        schema, state = schema_of(step, served), state_of(step, served)
        settings = schema.settings
        figure = {
            "view": step.view,
            "panels": step.panels,
            "reveal": step.reveal,
            "start": {key: setting.written(getattr(state, key)) for key, setting in settings.items()},
        }
        if step.view in HANDS_ON:
            controls = [
                listed_control(
                    key, settings[key], [getattr(schema.read({key: text})[0], key) for text in texts]
                )
                if (texts := step.stops.get(key))
                else free_control(key, settings[key], getattr(state, key))
                for key in step.controls
            ]
            return figure | {"kind": "handsOn", "controls": controls, "link": self.link(view=step.view)}
        if self._host == "panel" or (self._host == "server" and not step.panels):
            full = VIEWS[step.view].schema(served)
            defaults = {key: full.settings[key].written(getattr(full.defaults, key)) for key in settings}
            live = {"query": full.query(state), "defaults": defaults, "embed": ",".join(step.controls)}
            return figure | {"kind": "live", "controls": [], **live}
        controls = [listed_control(key, settings[key], each) for key, each in stops_of(step, served).items()]
        return figure | {"kind": "snapshots", "controls": controls, "files": f"snapshots/{quote(place)}"}

    def _html(
        self,
        template: str,
        title: str,
        data: dict[str, Any],
        scripts: list[str],
        problems: Sequence[str],
        **parts: Any,
    ) -> str:
        is_site = self._host == "site"
        scripts = ["kit.js", "page/common.js", *scripts]
        self.scripts |= set(scripts)
        bokeh = [f"{'scripts' if is_site else 'static/js'}/{name}" for name in BOKEH_SCRIPTS]
        return _TEMPLATES.get_template(f"{template}.html").render(
            title=title,
            course=self._course,
            data=data | {"isSite": is_site, "bokeh": bokeh},
            problems=[] if is_site else problems,
            is_site=is_site,
            scripts=scripts,
            script_text=script_text,
            style=_read("course.css"),
            logo=f"data:image/svg+xml,{quote((ASSETS / 'logo.svg').read_text('utf-8'))}",
            tex_to_svg=TEX_TO_SVG,
            link=self.link,
            views={} if is_site else VIEWS,
            **parts,
        )


def file_name(query: Mapping[str, str]) -> str:
    """Where a static site keeps the page that a server has at `query`."""
    if "lesson" in query:
        return f"lesson-{query['lesson']}.html"
    view = query["view"]
    return (
        f"figure-{view}.html" if view in HANDS_ON else "glossary.html" if view == "glossary" else "index.html"
    )


def script_text(name: str) -> str:
    """Pages on a disk may not load modules, so a block keeps each script's names to itself."""
    return f'"use strict";{{\n{_read(name)}}}\n'


def _read(name: str) -> str:
    return (FILES / name).read_text("utf-8")


def _texts(step: Step) -> list[str]:
    return [step.text, step.question, *step.choices, step.answer]


def _unanswered(step: dict[str, Any]) -> dict[str, Any]:
    """The page's source must not hold what only the teacher's key has."""
    return step | {
        "answer": "",
        "right": None,
        "quantity": step["quantity"] and {"unit": step["quantity"]["unit"]},
    }


@cache
def _described(name: str) -> dict[str, Any]:
    figure = HANDS_ON[name]
    settings = Schema(figure.defaults).settings
    return {
        "rules": {key: rule_of(setting) for key, setting in settings.items()},
        "defaults": {key: settings[key].written(value) for key, value in asdict(figure.defaults).items()},
        "panels": figure.panels,
        "constants": figure.constants(),
    }


_TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(FILES / "templates"), autoescape=True)
