"""A lesson, read from its Markdown file. docs/lessons.md gives the format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import infotiles as it
from infotiles.frontend.files import decoded, read_bytes

from ..runtime.state import Schema
from ..views import VIEWS
from .hands_on import HANDS_ON

MAX_BYTES = 100_000
KEY_LINE = re.compile(r"(?i)^[ \t]*\**(figure|controls|predict|answer)\**[ \t]*:(?:\*\*)?[ \t]*(.*)$")
CONTROL = re.compile(r"([^\s,;`(]+)`?(?:\s*\(([^)]*)\))?")
OPTION = re.compile(r"(?m)^[ \t]*[-*+][ \t]*\[([ xX]?)\][ \t]+(\S.*)$")
DECIMAL = r"\d+(?:\.\d+)?"
QUANTITY = re.compile(rf"([-−]?{DECIMAL})\s*(?:±|\+/?-)\s*({DECIMAL})\s*(.*)")
# They belong to the page, and come along in a pasted address.
PAGE_KEYS = {"theme", "present"}

Served = Mapping[str, it.Signals]


class Quantity(NamedTuple):
    value: float
    tolerance: float
    unit: str = ""


@dataclass(frozen=True)
class Step:
    """`text`, `question`, `answer` and `choices` are Markdown. `query` holds keys of the view's URL."""

    title: str
    text: str
    view: str = ""
    query: dict[str, str] = field(default_factory=dict)
    controls: tuple[str, ...] = ()
    question: str = ""
    answer: str = ""
    panels: tuple[str, ...] = ()
    """The parts of the figure that are shown. With none, all are."""
    reveal: tuple[str, ...] = ()
    """Those of them that wait for the prediction."""
    stops: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The values of the controls for which the file lists some."""
    choices: tuple[str, ...] = ()
    right: int | None = None
    quantity: Quantity | None = None


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[Step, ...]


def text_of(file: Path) -> str:
    content = read_bytes(file, MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise it.InputError(f"{file.name}: a file of the course may have {MAX_BYTES // 1000} kB")
    return "\n".join(decoded(content, file.name).splitlines())


def read_lesson(file: Path, served: Served | None = None) -> Lesson:
    """`served` holds the operator's own signals, which a step asks for with `data=own`."""
    opening, *parts = re.split(r"(?m)^ {0,3}##(?!#)[ \t]*", text_of(file))
    heading, _, summary = opening.strip().partition("\n")
    if not heading.startswith("#") or not heading.strip("# "):
        raise it.InputError(f"{file.name}: the first line must be a title, such as “# My claim”")
    if not parts:
        raise it.InputError(f"{file.name}: there is no step; begin each with a line such as “## My step”")
    steps = []
    for number, part in enumerate(parts, 1):
        try:
            steps.append(_step(part, served or {}))
        except it.InputError as error:
            raise it.InputError(f"{file.name}, step {number}: {error}") from error
    return Lesson(heading.strip("# \t"), summary.strip(), tuple(steps))


def schema_of(step: Step, served: Served) -> Schema[Any]:
    """Unless they are asked for, the operator's signals must not replace the data that a text speaks of."""
    if step.view in HANDS_ON:
        return Schema(HANDS_ON[step.view].defaults)
    return VIEWS[step.view].schema(served if step.query.get("data", "").lower() == "own" else {})


def state_of(step: Step, served: Served) -> Any:
    implied = VIEWS[step.view].implied(step.query) if step.view in VIEWS else {}
    return _read(schema_of(step, served), implied | step.query)


def _step(part: str, served: Served) -> Step:
    title, *lines = part.split("\n")
    found: dict[str, list[str]] = {"text": []}
    running = "text"
    for line in lines:
        if not (match := KEY_LINE.match(line)):
            found[running].append(line)
        elif (key := match[1].lower()) in found:
            raise it.InputError(f"there are two “{key}:” lines")
        else:
            found[key] = [match[2]]
            running = key if key in ("predict", "answer") else "text"
    text, figure, controls, question, answer = (
        "\n".join(found.get(key, [])).strip() for key in ("text", "figure", "controls", "predict", "answer")
    )
    if bool(question) != bool(answer):
        raise it.InputError("“predict:” and “answer:” go together, and one is missing")
    if not figure and (controls or "figure" in found):
        raise it.InputError("it needs a line such as “figure: view=cells&n=500”")
    step = _with_options(Step(title.strip("# \t"), text, question=question, answer=answer))
    return _with_figure(step, figure, controls, served) if figure else step


def _with_options(step: Step) -> Step:
    """A task list under the question holds its choices, or the one number that is asked for."""
    if not (options := OPTION.findall(step.question)):
        return step
    step = replace(step, question=OPTION.sub("", step.question).strip())
    if len(options) == 1 and (number := QUANTITY.fullmatch(options[0][1].strip())):
        value, tolerance, unit = number.groups()
        return replace(step, quantity=Quantity(float(value.replace("−", "-")), float(tolerance), unit))
    ticked = [place for place, (tick, _) in enumerate(options) if tick.strip()]
    choices = tuple(words.strip() for _, words in options)
    return replace(step, choices=choices, right=ticked[0] if len(ticked) == 1 else None)


def _with_figure(step: Step, address: str, controls: str, served: Served) -> Step:
    pairs = parse_qsl(address.strip("<>`").split("?", 1)[-1], keep_blank_values=True)
    query = {key.strip().lower(): value.strip() for key, value in pairs}
    view = query.pop("view", "").lower()
    panels, reveal = (re.findall(r"[^\s,]+", query.pop(key, "").lower()) for key in ("panels", "reveal"))
    listed = {name.lower(): values for name, values in CONTROL.findall(controls)}
    step = replace(
        step,
        view=view,
        query={key: value for key, value in query.items() if key not in PAGE_KEYS},
        controls=tuple(listed),
        panels=tuple(dict.fromkeys([*panels, *reveal])),
        reveal=tuple(reveal),
        stops={name: tuple(map(str.strip, values.split("|"))) for name, values in listed.items() if values},
    )
    _check(step, served)
    return step


def _check(step: Step, served: Served) -> None:
    if step.view not in (every := (*VIEWS, *HANDS_ON)):
        raise it.InputError(f"view must be among {', '.join(every)}, not “{step.view[:40]}”")
    schema = schema_of(step, served)
    if step.query.get("data", "").lower() == "own" and schema.read({"data": "own"})[1]:
        raise it.InputError("data=own needs recordings, which --data names")
    state = state_of(step, served)
    if figure := HANDS_ON.get(step.view):
        controls, panels = figure.controls, figure.panels
    else:
        kind = VIEWS[step.view]
        controls, panels = (*kind.in_sight, *kind.under_more), tuple(kind.panels(state))
    for word, wanted, known in [
        ("setting", step.query, schema.settings),
        ("control", step.controls, controls),
        ("panel", step.panels, panels),
    ]:
        for name in wanted:
            if name not in known:
                raise it.InputError(
                    f"{step.view} has no {word} “{name[:40]}”; it has {', '.join(known) or 'none'}"
                )
    for name, values in step.stops.items():
        for value in values:
            _read(schema, {name: value})


def _read(schema: Schema[Any], query: Mapping[str, str]) -> Any:
    state, problems = schema.read(query)
    if problems:
        raise it.InputError(problems[0].removesuffix(", so the default is used."))
    return state
