"""Tables with one signal a row."""

import re

import numpy as np
import pandas as pd

from ..._support.errors import InputError, listed, warn
from ..files import Entry
from ..tables.values import is_value, tidy
from .clocks import INDEX_NAME, TIME_NAME, counts_up
from .columns import FACT_NAME, has_header, variety
from .recordings import (
    LABEL_NAMES,
    RATE_NAME,
    Expected,
    Recording,
    Request,
    key,
    optional_unless,
    rate_names,
    require_few,
    row,
    stated_rate,
)


def read_rows(table: pd.DataFrame, file: Entry, unclear: dict[str, str], request: Request) -> list[Recording]:
    require_few(len(table), file.name)
    named = request.columns()
    numeric = [name for name, dtype in table.dtypes.items() if dtype.kind in "iuf"]
    # A header of numbers gives times, which rise.
    heads = pd.to_numeric(pd.Series(numeric[1:-1], dtype=object), errors="coerce").dropna()
    if (heads % 1).any() and not heads.is_monotonic_increasing and not heads.is_monotonic_decreasing:
        words = [name for name in numeric if not is_value(name)]
        if words and not any(key(name) in (*LABEL_NAMES, *map(key, named)) for name in words):
            raise InputError(f"{file.name}: its first row has {words[0][:40]!r} among its numbers")
    asked = {*map(key, named), key(request.time or ""), *LABEL_NAMES}
    aside = [name for name in table if key(name) in asked or _describes(name)]
    # pandas writes its index without a name.
    is_unnamed = table.columns[0] == "1" and "1" in numeric and has_header(table)
    if is_unnamed and (
        counts_up(table["1"]) or ("2" not in table and table["1"].dtype.kind == "i" and table["1"].is_unique)
    ):
        aside.append("1")
    if problem := next((text for name, text in unclear.items() if name not in aside), None):
        raise InputError(problem)
    samples = _like_named(list(pd.Index(numeric).difference(aside, sort=False)), file.name)
    label = _label_column(table, samples, file, named[0], request)
    samples = [name for name in samples if name != label]
    if len(samples) < 2:
        raise InputError(f"{file.name} has no signal in its rows: fewer than two columns hold numbers")
    others = table.columns.difference(samples, sort=False)
    columns = {
        name: ["" if pd.isna(cell) else tidy(cell) for cell in table[name].tolist()] for name in others
    }
    stated = next(iter(rate_names(others, request)), None)
    rates = [stated_rate(stated, value, file.name) for value in table[stated].tolist()] if stated else None
    found = [
        row(
            f"{file.name}, row {at + 1}",
            values[np.newaxis],
            {name: words[at] for name, words in columns.items()},
            columns[label][at] if label else None,
            rates[at] if rates else None,
        )
        for at, values in enumerate(table[samples].to_numpy(float))
    ]
    understood = f"samples in columns {samples[0]!r} to {samples[-1]!r}"
    understood += (f", labels in {label!r}" if label else "") + (f", rate in {stated!r}" if stated else "")
    for each in found:
        each.understood = understood
    return found


def _describes(name: str) -> bool:
    """Whether a column's name says that it holds neither samples nor classes."""
    return key(name) != "t" and any(
        pattern.fullmatch(key(name)) for pattern in (FACT_NAME, RATE_NAME, TIME_NAME, INDEX_NAME)
    )


def _like_named(names: list[str], where: str) -> list[str]:
    """Beside columns x1, x2, x3 and so on, one called `age` holds no sample."""
    numbered = [name for name in names if re.search(r"\d", name)]
    if len(numbered) <= len(names) / 2:
        return names
    stems = {name.rstrip("0123456789") for name in numbered}
    counted = sorted(numbered, key=lambda name: (len(name), name))
    # Numbers with a sign or a fraction are not counts.
    if len(stems) > 1 or re.search(r"[-\d]", stems.pop()) or numbered in (counted, counted[::-1]):
        return numbered
    if numbered == sorted(numbered):
        warn(f"{where}: its columns are in alphabetical order, so they were put in that of their numbers")
        return counted
    warn(f"{where}: its columns' numbers are out of order; the samples were left in the file's order")
    return numbered


def _label_column(
    table: pd.DataFrame, samples: list[str], file: Entry, wanted: str, request: Request
) -> str | None:
    by_key = {key(name): name for name in table}
    for name in (key(wanted), *LABEL_NAMES):
        if name and name in by_key:
            return by_key[name]
    others = table.columns.difference(samples, sort=False)
    counts = {name: table[name].nunique() for name in others if not _describes(name)}
    words = [name for name in counts if table[name].dtype.kind == "O"]
    fitting = [name for name in counts if 1 < counts[name] < len(table)]
    fitting = fitting or [name for name in words if counts[name] > 1]
    # A constant word is as likely a unit or a device, so it is the last resort.
    constant = [name for name in words if counts[name] == 1] if not request.is_sorted else []
    if fitting and not request.needs_labels and table[fitting[0]].nunique() == len(table):
        return None  # Words that never repeat may as well be names.
    if not fitting and samples:
        ends = {
            name: table[name].nunique()
            for name in (samples[0], samples[-1])
            if table[name].dtype.kind in "iu"
        }
        varied = {name: count for name, count in ends.items() if count > 1}
        is_whole = table[samples[len(samples) // 2]].dtype.kind != "f"
        # A model that takes one length tells whether there is a column to spare.
        spare = len(samples) - request.expected.length if request.expected.length else None
        if not request.is_alone and spare != 1:
            if is_whole:
                return _constant_label(constant, file.name)
            if marks := [name for name in ends if name not in varied and table[name].iloc[0]]:
                warn(f"{file.name}: column {marks[0]!r} is constant; if it is the label, set label to it")
            ends = varied
        # UCR's label comes first. Elsewhere, whole samples take many more values than a label does.
        is_ucr = samples[0] in ends and re.search(r"_(TRAIN|TEST)$", file.path.stem) and file.suffix != ".csv"
        ends = varied if spare == 0 else varied or ends
        if request.is_alone and not request.needs_labels and spare != 1:
            # There may be no label, and whole samples or zeros that pad must not be taken for one.
            least, most = (2, variety(table) / 2) if is_whole else (1, len(table))
            ends = {
                name: count for name, count in ends.items() if least <= count <= most and table[name].any()
            }
        fitting = (
            samples[:1]
            if is_ucr and spare != 0
            else [name for name, count in ends.items() if count < 2 * min(ends.values())]
        )
        if not fitting and not constant and request.is_alone and request.needs_labels:
            raise InputError(
                f"{file.name} has no column of labels: none is headed 'label', holds words, or comes "
                "first or last with whole numbers; set label to a column's name or number"
            )
        if request.expected != Expected() and spare != 0:
            _tell_ends(table, samples[0], fitting, file.name)
    # A model must not be given labels as samples.
    with optional_unless(request.needs_labels or request.expected != Expected()):
        if len(fitting) > 1:
            raise InputError(
                f"{file.name}: the labels could be in column {listed(fitting)}; set label to one"
            )
    if not fitting:
        return _constant_label(constant, file.name)
    return fitting[0] if len(fitting) == 1 else None


def _constant_label(columns: list[str], name: str) -> str | None:
    if len(columns) != 1:
        return None
    warn(f"{name}: took column {columns[0]!r} for the label, though it is constant; if it is not, set label")
    return columns[0]


def _tell_ends(table: pd.DataFrame, first: str, labels: list[str], name: str) -> None:
    """Only the look of an unnamed column says that it holds labels, so the choice is told."""
    if labels:
        warn(f"{name}: took column {labels[0]!r} for labels, and not for samples")
    elif table[first].dtype.kind in "iu" and table[first].nunique() == 1:
        warn(f"{name}: took the constant column {first!r} for samples; if it is the label, set label to it")
