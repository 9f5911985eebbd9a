"""The tab that compares two tables, or two parts of one."""

from collections.abc import Iterator
from typing import Any, ClassVar

import pandas as pd

import infotiles as it

from ...figures.table.changes import ChangesFigure, ChangesPicture, changes_picture
from ...figures.table.words import cell_words, unit_of
from ...runtime.progress import Progress
from ...runtime.steps import Recipe, Step, call
from ..details import follow_details
from .question import Answer, Owner, Question, progress_of
from .source import ROW_ORDER, Picker, Source
from .state import TableState

MAX_VALUES = 30
Table = Step[pd.DataFrame]


class CompareQuestion(Question[ChangesPicture]):
    uses = frozenset({"region", "shuffle"})
    panels: ClassVar = {
        "readout": "readout",
        "region": "region panel",
        "regions": "regions",
        "columns": "columns panel",
        "caption": "changes caption",
    }

    def __init__(self, view: Owner | None) -> None:
        self._figure = ChangesFigure()
        self.layout, self.readout = self._figure.layout, self._figure.readout
        if view:
            follow_details(view, self._figure.details, "detail", True, False)

    @staticmethod
    def pickers(source: Source) -> list[Picker]:
        state = source.state
        if state.data == "example":
            return []
        if len(state.files) == 2:
            return [_among([file.name for file in state.files], "Now is", state.now)]
        by = source.picker("by", "Split the table by", ROW_ORDER, ROW_ORDER)
        tests = _tests(source, by.value) if by.value in source.columns(source.data) else {}
        if not tests:
            return [by]
        values = source.results.of(source.column(by.value))
        words = {name: _cut_words(values, cut) or name for name, (_, cut) in tests.items()}
        return [by, _among(list(tests), "Now is where it is", state.now)._replace(words=words)]

    @staticmethod
    def compute(source: Source) -> Iterator[Answer[ChangesPicture] | Progress]:
        p, q, comparison = _steps(source)
        yield from progress_of(source, comparison)
        found, of = source.results.of(comparison), source.results.of
        by_order = [picker for picker in CompareQuestion.pickers(source) if picker.value == ROW_ORDER]
        halves = ["now is the second half of the rows, and before is the first"] * len(by_order)
        yield Answer(changes_picture(found, of(p), of(q), source.state.region - 1), [*halves, *found.notes])

    def draw(self, scene: ChangesPicture, state: TableState) -> None:
        self._figure.show(scene)
        self._figure.details.show(state.detail)

    @staticmethod
    def recipe(source: Source) -> Recipe:
        *_, comparison = _steps(source)
        return Recipe(comparison.attribute("columns"), {"Comparison": comparison})


def _among(options: list[str], label: str, asked: str) -> Picker:
    value = asked or options[-1]
    return Picker("now", label, list(dict.fromkeys([*options, value])), value)


def _cut_words(values: pd.Series, cut: Any) -> str:
    """For a cut of dates or durations, whose plain value stays in the address."""
    if values.dtype.kind == "M":
        return f"after {cell_words(pd.Timestamp(cut))}"
    return f"above {cell_words(cut, 's')}" if unit_of(values, values.name) == "s" else ""


def _tests(source: Source, by: str) -> dict[str, tuple[Any, Any]]:
    """Ways to tell the rows of now from those of before: their words, a method of the column, and a value."""
    values = source.results.of(source.column(by)).dropna()
    if values.nunique() < 2:
        return {}
    if values.dtype.kind in "iufmM":
        is_few = values.nunique() <= MAX_VALUES
        cuts = sorted(values.unique()) if is_few else values.quantile([0.25, 0.75, 0.5], "lower")
        plain = [_plain(cut) for cut in cuts if cut < values.max()] or [
            _plain(values[values < values.max()].max())
        ]
        return {f"above {str(cut).removesuffix(' 00:00:00')}": (pd.Series.gt, cut) for cut in plain}
    labels = sorted(values.value_counts().index[:MAX_VALUES], key=str)
    return {str(label): (pd.Series.eq, _plain(label)) for label in labels}


def _plain(value: Any) -> Any:
    """As a script can hold it. pandas compares dates and durations with their text."""
    if isinstance(value, pd.Timestamp | pd.Timedelta):
        return str(value)
    value = value.item() if hasattr(value, "item") else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _sides(source: Source) -> tuple[Table, Table]:
    pickers = CompareQuestion.pickers(source)
    if len(source.tables) == 2:
        q, p = map(source.usable, source.tables)
        names = [file.name for file in source.state.files]
        if pickers and pickers[0].value not in names:
            raise it.InputError(f"now must be {' or '.join(names)}, not “{pickers[0].value[:40]}”")
        return (q, p) if pickers and pickers[0].value != names[1] else (p, q)
    if (by := pickers[0].value) == ROW_ORDER:
        rows, half = source.usable(source.data), len(source.results.of(source.data)) // 2
        return call(pd.DataFrame.tail, rows, -half), call(pd.DataFrame.head, rows, half)
    if not (tests := _tests(source, by)):
        raise it.InputError(f"{by} has only one value, so it cannot split the table")
    if (now := pickers[1].value) not in tests:
        raise it.InputError(f"now must be among {', '.join(tests)}, not “{now[:40]}”")
    method, value = tests[now]
    known = call(pd.DataFrame.dropna, source.data, subset=[by]).named("known")
    is_now = call(method, known.item(by), value).named("is_now")
    rows = source.usable(known, by)
    return rows.item(is_now), rows.item(call(pd.Series.eq, is_now, False))


def _steps(source: Source) -> tuple[Table, Table, Step[it.Comparison]]:
    p, q = _sides(source)
    if source.state.shuffle:
        size = len(source.results.of(p))
        pooled = source.shuffled(call(pd.concat, [p, q], join="inner")).named("pooled")
        p, q = call(pd.DataFrame.head, pooled, size), call(pd.DataFrame.tail, pooled, -size)
    p, q = p.named("now"), q.named("before")
    comparison = call(it.compare_samples, p, q, rng=source.state.seed)
    return p, q, comparison.kept("comparison", shared=True).named("comparison")
