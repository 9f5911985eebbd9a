"""Logs: tables with one sample a line, perhaps with times, and with labels that change along them."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from ..._support.errors import InputError, listed, warn
from ...containers.recordings import Segments
from ..tables.reading import column_named, warn_of_twins
from ..tables.values import tidy
from .clocks import FEW, Timing, clock_columns, ticks_of, timing
from .columns import (
    FACT_NAME,
    SHORTEST_RUN,
    has_header,
    is_label_name,
    is_numeric,
    is_stepwise,
    label_candidates,
    run_starts,
)
from .recordings import (
    LABEL_NAMES,
    USUAL_CHANNELS,
    Recording,
    Request,
    finite,
    key,
    optional_unless,
    rate_names,
    require_few,
    stated_rate,
)


def read_log(
    table: pd.DataFrame, name: str, request: Request, unclear: Mapping[str, str], units: Mapping[str, str]
) -> list[Recording]:
    """One recording; or several, where the subject changes or, under changing labels, the times break."""
    times, counters = clock_columns(table, units)
    if request.time:
        times.insert(0, _column(request.time, table, name))
    rest = [title for title in table if title not in times + counters]
    picked = [table.columns[at] for at in request.chosen(list(table), name)]
    rest = [title for title in rest if title not in picked]
    grouping = _asked(request.group, rest)
    labels = _label_columns(table, [title for title in rest if title not in grouping], name, request)
    subjects = [title for title in rest if title not in labels and _is_subject(table[title])]
    stated = [title for title in rate_names(rest, request) if table[title].nunique() == 1][:1]
    aside = {*grouping, *labels, *subjects, *stated}
    channels = picked or [
        title for title in rest if title not in aside and _is_channel(table[title], unclear)
    ]
    channels = channels or [title for title in times + counters if is_numeric(table[title])][-1:]
    _require_numbers(table, channels, name, unclear)
    if len(table) == 1:
        values = table[picked or [title for title in table if is_numeric(table[title])]].to_numpy(float)
        return [Recording(name, finite(values, name), understood="one signal on one line")]
    request.require_channels(len(channels), name, "set channels to the columns to read")
    is_said = request.rows or picked or request.expected.channels
    if len(channels) > USUAL_CHANNELS and not has_header(table) and not is_said and not times:
        warn(f"tables count as one recording of {len(channels)} channels; if not, set rows to 'signals'")

    times = [title for title in times if title not in channels]
    clock = times[0] if request.time else _best_clock(table, times, units)
    if clock and not grouping:
        _require_unmixed(table, clock, [title for title in rest if title not in labels], name)
    table = _in_order(table, clock, grouping, channels, name)
    rate, breaks, timed = Timing(None, np.empty(0, int), "")
    if clock:
        rate, breaks, timed = timing(table[clock], units.get(clock), name, request)
        warn(*([unclear[clock]] if clock in unclear and not (rate or request.sample_rate) else []))
    if stated:
        rate = stated_rate(stated[0], table[stated[0]].dropna().iloc[0], name)

    words = _joined(table, labels)
    is_timed = words.nunique(dropna=False) > 1
    if is_timed:
        warn_of_twins(name, "+".join(labels), words)
        if 2 * words.count() <= len(run_starts(words)) + 1 < len(words) / 2:
            warn(f"{name}: only single lines have a label; to label a stretch, fill in all its lines")
    elif len(breaks):
        warn(f"{name}: its times jump or start again at sample {breaks[0] + 1:,}; it was read as unbroken")
    # Frames must not span a break, nor two subjects.
    dividers = list(dict.fromkeys(grouping + (subjects if is_timed else [])))
    cuts = [[0, len(table)], breaks if is_timed else [], *(run_starts(table[title]) for title in dividers)]
    parts = _parts(np.unique(np.concatenate(cuts)).astype(int), name)

    phrases = ["one sample a row", timed, f"labels in {'+'.join(labels)!r}" if labels else ""]
    phrases += [f"rate in {stated[0]!r}" if stated else "", f"channels {listed(channels)}"]
    samples = table[channels].to_numpy(float).T
    described = [title for title in rest if title not in channels and not (is_timed and title in labels)]
    facts = _facts(table, described, parts)
    # Labels are timed in samples if there is no rate.
    per_second = rate or request.sample_rate or request.expected.rate or 1
    found = []
    for number, ((first, last), own) in enumerate(zip(parts, facts, strict=True), 1):
        found.append(
            Recording(
                f"{name}, part {number}" if len(parts) > 1 else name,
                finite(samples[:, first:last], name),
                rate,
                own,
                segments=_segments(words.iloc[first:last], per_second) if is_timed else None,
                understood=", ".join(filter(None, phrases)),
                channels=[(title, units.get(title, "")) for title in channels] if has_header(table) else None,
                is_rate_measured=bool(rate and not stated),
                origin=", ".join([name, *(f"{title} {own[title]}" for title in dividers)]),
            )
        )
        if not is_timed and labels and key(labels[0]) in LABEL_NAMES:
            found[-1].label = own[labels[0]] or None
    return found


def _column(wanted: str, table: pd.DataFrame, name: str) -> str:
    try:
        return column_named(wanted, list(table))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _asked(wanted: str | None, titles: list[str]) -> list[str]:
    """The columns among the parts of `label` or `group`, which may also name folders and the like."""
    known = {title.casefold() for title in titles}
    parts = [wanted] if wanted in titles else (wanted or "").split("+")
    return [column_named(part, titles) for part in parts if tidy(part).casefold() in known]


def _is_subject(column: pd.Series) -> bool:
    """A load may be a setting or a measurement."""
    return bool(FACT_NAME.fullmatch(key(str(column.name)))) and is_stepwise(column)


def _is_channel(column: pd.Series, unclear: Mapping[str, str]) -> bool:
    """Columns of labels that were not chosen are no channels, and nor are empty ones."""
    title = str(column.name)
    if key(title) in LABEL_NAMES[:5] or (is_label_name(title) and is_stepwise(column)):
        return False
    return title in unclear or (is_numeric(column) and column.notna().any())


def _require_numbers(table: pd.DataFrame, channels: list[str], name: str, unclear: Mapping[str, str]) -> None:
    if not channels:
        raise InputError(f"{name} holds no column of numbers")
    for title in channels:
        if not is_numeric(table[title]):
            raise InputError(unclear.get(title, f"{name}: column {title!r} does not hold numbers"))


def _label_columns(table: pd.DataFrame, titles: list[str], name: str, request: Request) -> list[str]:
    if asked := _asked(request.label, titles):
        return asked
    named = [
        title
        for title in titles
        if key(title) in LABEL_NAMES[:5]
        or (is_label_name(title) and (not is_numeric(table[title]) or is_stepwise(table[title])))
    ]
    if request.label:
        return []
    named = [title for title in named if key(title) in LABEL_NAMES][:1] or named
    changing = [title for title in named if table[title].nunique(dropna=False) > 1]
    fitting = changing or named[:1] or label_candidates(table, titles)
    if fitting and not named:
        # Only its look speaks for such a column, and a switch's channel looks the same.
        numeric = sum(is_numeric(table[title]) and not _is_subject(table[title]) for title in titles)
        is_wanted = request.is_alone and request.needs_labels
        is_spare = not is_numeric(table[fitting[0]]) or numeric - 1 == request.expected.channels
        if not is_wanted and (request.is_sorted or not is_spare) and numeric - 1 != request.expected.channels:
            warn(f"{name}: column {fitting[0]!r} changes in steps; if it holds the classes, set label to it")
            return []
    if len({pd.factorize(table[title])[0].tobytes() for title in fitting}) == 1:
        # A class's name beside its number.
        fitting = [min(fitting, key=lambda title: is_numeric(table[title]))]
    with optional_unless(request.needs_labels):
        if len(fitting) > 1:
            raise InputError(f"{name}: the labels could be in column {listed(fitting)}; set label to one")
        if changing and not request.rows and 2 * len(run_starts(table[changing[0]])) > len(table):
            raise InputError(
                f"{name}: {changing[0]!r} changes from line to line; set rows to 'signals' if each row is a "
                "whole signal, or to 'samples' if each column is a channel"
            )
        return fitting
    return []


def _best_clock(table: pd.DataFrame, times: list[str], units: Mapping[str, str]) -> str | None:
    """Beside a date, the time of day; and of two fine clocks, the one whose unit is known."""

    def worth(title: str) -> tuple[float, bool, bool]:
        with np.errstate(all="ignore"):
            ticks, unit, is_guess = ticks_of(table[title], units.get(title))
        return round(pd.Series(ticks).nunique() / len(ticks), 1), unit is not None, not is_guess

    return max(times, key=worth) if len(times) > 1 else next(iter(times), None)


def _require_unmixed(table: pd.DataFrame, clock: str, titles: list[str], name: str) -> None:
    """Several sensors or subjects may take turns, each with a line for every moment."""
    for title in titles:
        may_name = not is_numeric(table[title]) or FACT_NAME.fullmatch(key(title))
        if (
            may_name
            and 2 * len(run_starts(table[title])) > len(table) > SHORTEST_RUN * table[title].nunique()
        ):
            repeats = table[clock].duplicated().mean()
            if repeats > 0.3 and not table.duplicated([clock, title]).any():
                raise InputError(f"{name}: the lines of each {title!r} take turns; set group to that column")


def _in_order(
    table: pd.DataFrame, clock: str | None, grouping: list[str], channels: list[str], name: str
) -> pd.DataFrame:
    """From the earliest line, with each group's lines together, and without the few that lack a sample."""
    is_missing = table[channels].isna().any(axis=1)
    if clock and 0 < is_missing.mean() <= FEW:
        warn(
            f"{name}: left out {is_missing.sum():,} lines that lack a value, from {is_missing.argmax() + 1:,}"
        )
        table = table[~is_missing]
    elif is_missing.any() and len(channels) > 1:
        title = table[channels].isna().sum().idxmax()
        raise InputError(
            f"{name}: sample {table[title].isna().argmax() + 1:,} is missing in column {title!r}; "
            "fill it in, or set channels to the other columns"
        )
    is_ordered = clock and table[clock].dtype.kind != "O"
    if is_ordered and table[clock].is_monotonic_decreasing and table[clock].nunique() > 2:
        warn(f"{name}: its times run backwards, so it was read from its last line")
        table = table.iloc[::-1]
    if grouping and not is_stepwise(groups := _joined(table, grouping)):
        table = table.iloc[np.argsort(pd.factorize(groups)[0], kind="stable")]
    return table


def _joined(table: pd.DataFrame, titles: list[str]) -> pd.Series:
    """Each line's words in those columns. It is missing if any of them is."""
    words = pd.Series(None, table.index, object)
    for at, title in enumerate(titles):
        codes, values = pd.factorize(table[title])
        own = pd.Series(np.array([*map(tidy, values.tolist()), None], object)[codes], table.index, object)
        words = words + " " + own if at else own
    return words


def _parts(cuts: np.ndarray, name: str) -> list[tuple[int, int]]:
    require_few(len(cuts), name)
    parts = list(pairwise(cuts.tolist()))
    kept = [(first, last) for first, last in parts if last - first >= SHORTEST_RUN] or parts
    if len(kept) < len(parts):
        warn(f"{name}: left out {len(parts) - len(kept):,} parts of fewer than {SHORTEST_RUN} samples")
    return kept


def _facts(table: pd.DataFrame, titles: list[str], parts: list[tuple[int, int]]) -> list[dict[str, str]]:
    """For each part, the columns that stay the same within it."""
    firsts, lasts = np.array(parts).T
    facts: list[dict[str, str]] = [{} for _ in parts]
    for title in titles:
        runs = run_starts(table[title])
        is_constant = runs.searchsorted(firsts, "right") == runs.searchsorted(lasts, "left")
        for own, value, is_kept in zip(facts, table[title].iloc[firsts].tolist(), is_constant, strict=True):
            if is_kept:
                own[title] = "" if pd.isna(value) else tidy(value)
    return facts


def _segments(words: pd.Series, per_second: float) -> Segments:
    edges = np.append(run_starts(words), len(words))
    labels = words.to_numpy()[edges[:-1]]
    known = pd.notna(labels)
    return Segments(edges[:-1][known] / per_second, edges[1:][known] / per_second, labels[known])
