"""What was understood of an upload, in words and as a preview."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import pandas as pd

import infotiles as it
from infotiles.frontend.previews import first_lines, first_rows
from infotiles.frontend.runtime import collected_warnings, listed

from ...runtime.files import File
from ...runtime.results import Results
from ...runtime.steps import Step
from .state import UploadState

QUOTED = re.compile(r"(?<!\w)'[^']*'|\"[^\"]*\"|“[^”]*”")
# A message names options in its advice, as the subject of a refusal, or as an argument.
NAMING = re.compile(r"\b(?:set|setting|raise the)\b[^;]*|^\w+(?= must)|\w+(?==)")


class Finding(NamedTuple):
    line: str
    lines: str
    """The start of the file as it is written."""
    rows: str = ""
    """The start of a table as it was read."""
    doubts: Sequence[str] = ()
    """The reader's warnings that an option would settle."""
    columns: frozenset[str] = frozenset()
    has_failed: bool = False


def understood(state: UploadState, steps: Sequence[Step[Any]], results: Results) -> Finding:
    """There is a step for each file, or one for all of them."""
    notes = [note for step in steps for note in notes_of(step, results)]
    values = [results.of(step) for step in steps]
    notes += [note for value in values if isinstance(value, it.Signals) for note in value.notes]
    groups = [[file] for file in state.files] if len(steps) > 1 else [list(state.files)]
    line = " ".join(f"{_names(files)}: {_words(value)}." for files, value in zip(groups, values, strict=True))
    tables = [value for value in values if isinstance(value, pd.DataFrame)]
    unclear = [problem for table in tables for problem in table.attrs.get("unclear", {}).values()]
    doubts = list(dict.fromkeys([*unclear, *(note for note in notes if named_in(note, state.reading))]))
    lines = _lines(state, state.files if doubts else groups[-1], doubts[0] if doubts else _words(values[-1]))
    rows = first_rows(tables[-1]) if tables and not unclear else ""
    return Finding(line, lines, rows, doubts, frozenset(name for table in tables for name in table))


def failure(state: UploadState, problem: str) -> Finding:
    line = f"{_names(state.files)} could not be read."
    return Finding(line, _lines(state, state.files, problem), has_failed=True)


def notes_of(step: Step[Any], results: Results) -> list[str]:
    """What a reader warned of, which it does only the first time that its step is computed."""

    def read() -> list[str]:
        with collected_warnings() as notes:
            results.of(step)
        return notes

    return results.keep(f"notes of {step.slot}", step.key, read)


def named_in(message: str, options: Collection[str]) -> set[str]:
    """The options that a message tells the visitor to set."""
    advice = " ".join(NAMING.findall(QUOTED.sub("", message)))
    return set(re.findall(r"\w+", advice)) & set(options)


def _words(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        return value.attrs["understood"]
    return getattr(value, "layout", "") or getattr(value, "understood", "") or str(value)


def _names(files: Sequence[File]) -> str:
    return files[0].name if len(files) == 1 else listed((file.name for file in files), 2)


def _lines(state: UploadState, files: Sequence[File], message: str) -> str:
    contents = {file.name: file.content for file in files}
    return first_lines(contents, message, **state.options("sheet", "encoding"))
