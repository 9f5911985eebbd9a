"""The recordings in files of any layout, each with its name, label and group."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from ..._support.errors import InputError, collected_warnings, listed, warn
from ...containers.recordings import Segments
from ..files import Entry, Source
from ..tables.reading import column_named, warn_of_twins
from . import audio
from .collection import Collection, collect
from .loading import loaded
from .naming import Pattern, labels_from_folders, labels_from_names
from .recordings import Recording, Request, SampleBudget, key, optional_unless, require_few
from .segments import read_segments

Found = list[tuple[Entry, Recording]]


def find(
    path: Source, request: Request, budget: SampleBudget, is_lazy: bool = False
) -> tuple[list[Recording], list[str], str]:
    """The recordings, their groups, and the layout in words. Either all have labels, or none has."""
    label, group, needs_labels = request.label, request.group, request.needs_labels
    template = Pattern(request.pattern) if request.pattern else None
    parts = template.names if template else []
    label = label or ("label" if "label" in parts else None)
    group = group or ("group" if "group" in parts else None)

    files = collect(path, label, is_lazy, needs_labels)
    is_timed = bool(files.label_files) and not _names_a_fact(label, parts, files)
    if is_timed and needs_labels:
        if unlabelled := [file.name for file in files.signals if file not in files.label_files]:
            warn(f"left out {listed(unlabelled)}: no label file")
        files = replace(files, signals=[file for file in files.signals if file in files.label_files])
    found: Found = []
    request = replace(request, label=label, group=group)
    for file, recording in loaded(files, request, budget, is_lazy):
        _describe(recording, file, files, template, request.sample_rate)
        found.append((file, recording))
        require_few(len(found), file.name)
    _assume_rate(found, request.expected.rate)
    recordings, how = [recording for _, recording in found], None
    with optional_unless(needs_labels):
        if is_timed:
            how = _label_by_time(found, files, label)
        elif any(each.segments for each in recordings) and not _is_of_whole(label, found):
            how = _keep_own_times(recordings)
        else:
            for recording in recordings:
                recording.segments = None
            how = _label_whole(found, files, label, parts, needs_labels)
    if how is None:
        how = ", without labels"
        for recording in recordings:
            recording.label = recording.segments = None
    _shorten_names(found)
    groups = [_fact(each, group) if group else each.name for each in recordings]
    return recordings, groups, _kinds(found) + how + _understood(recordings)


def _names_a_fact(label: str | None, parts: list[str], files: Collection) -> bool:
    """Whether `label` asks for one label for each file, though there are timed ones."""
    columns = next(iter(files.listing.rows.values())).facts if files.listing else {}
    return label is not None and key(label.split("+")[0]) in map(
        key, [*parts, *columns, "file", "folder", "split"]
    )


def _is_of_whole(label: str | None, found: Found) -> bool:
    """Whether `label` names a fact that every recording has as a whole."""
    return label is not None and all(key(label.split("+")[0]) in map(key, each.facts) for _, each in found)


def _keep_own_times(recordings: list[Recording]) -> str:
    for each in recordings:
        if each.segments is None:
            if not each.label:
                raise InputError(f"{each.name} has no timed labels, though other recordings have")
            end = each.samples.shape[1] / (each.rate or 1)
            each.segments = Segments(np.zeros(1), np.array([end]), np.array([each.label], object))
        each.label = None
    return " with their own timed labels"


def _understood(recordings: list[Recording]) -> str:
    phrases = list(dict.fromkeys(each.understood for each in recordings if each.understood))
    if len(phrases) > 1:
        phrases = [
            f"{phrases[0]} (in {next(each.name for each in recordings if each.understood)}; others differ)"
        ]
    rates = sorted({each.rate for each in recordings if each.rate})
    counts = sorted({len(each.samples) for each in recordings})
    rate = f"{_span(rates)} Hz" if rates else "no sample rate"
    return "; " + "; ".join([*phrases, f"{rate}, {_span(counts)} channel{'s' * (counts != [1])}"])


def _span(values: list[float] | list[int]) -> str:
    return " to ".join(dict.fromkeys(f"{value:g}" for value in (values[0], values[-1])))


def _describe(
    recording: Recording, file: Entry, files: Collection, template: Pattern | None, sample_rate: float | None
) -> None:
    """Add what the list of files, the pattern and the user say of a recording."""
    listed_rate = None
    if files.listing and file in files.listing.rows:
        recording.facts |= files.listing.rows[file].facts
        listed_rate = files.listing.rows[file].rate
    if template:
        recording.facts |= template.parts(file.path)
    for rate in filter(None, (listed_rate, sample_rate)):
        if recording.rate and abs(recording.rate / rate - 1) > 1e-6:
            raise InputError(
                f"{file.name} is sampled at {recording.rate:g} Hz, not {rate:g} Hz; "
                "to convert it, set resample"
            )
        recording.rate = recording.rate or rate


def _assume_rate(found: Found, rate: float | None) -> None:
    if rate and (unrated := dict.fromkeys(file.name for file, recording in found if not recording.rate)):
        warn(f"found no sample rate in {listed(unrated, 3)}, and took the model's, {rate:g} Hz")
        for _, recording in found:
            recording.rate = recording.rate or rate


def _label_by_time(found: Found, files: Collection, label: str | None) -> str:
    kinds = []
    for file, recording in found:
        if file not in files.label_files:
            raise InputError(f"{file.name} has no label file")
        assert recording.rate
        recording.segments, kind = read_segments(
            files.label_files[file], recording.samples.shape[1], recording.rate, label
        )
        kinds.append(kind)
    distinct = list(dict.fromkeys(kinds))
    if len(distinct) > 1:
        warn(f"the labels are of different kinds: {', '.join(distinct[:4])}")
    return f" with {' and '.join(distinct[:4])}"


def _label_whole(
    found: Found, files: Collection, label: str | None, parts: list[str], is_needed: bool
) -> str | None:
    how = ""
    if not label and files.listing:
        if not files.listing.columns:
            raise InputError(f"{files.listing.name} has no column of labels beside the files' names")
        label, *rivals = files.listing.columns
        how = f" (label could also name {listed(rivals)})" if rivals else ""
    if label:
        for _, recording in found:
            recording.label = _fact(recording, label)
        if files.listing:
            warn_of_twins(files.listing.name, label, pd.Series([recording.label for _, recording in found]))
        origin = f" in {files.listing.name}" if files.listing and label not in parts else ""
        return f", labelled by {label!r}{' in their names' if label in parts else origin}{how}"
    if all(recording.label is None for _, recording in found):
        sources = list(dict.fromkeys(file for file, _ in found))
        paths = [file.path for file in sources]
        # The start of a name is only a guess, and is not worth making if no label is needed.
        if not is_needed and not _are_in_class_folders(paths):
            return None
        if parts and not any(len(file.path.parts) > 1 for file in sources):
            raise InputError(f"the pattern has no part {{label}}; set label to one of {listed(parts)}")
        words, how = labels_from_names(paths)
        by_file = dict(zip(sources, words, strict=True))
        for file, recording in found:
            recording.label = by_file[file]
        return f", {how}"
    if unlabelled := [recording.name for _, recording in found if not recording.label]:
        raise InputError(f"there is no label for {listed(unlabelled, 3)}")
    return ""


def _are_in_class_folders(paths: list[PurePosixPath]) -> bool:
    """Loose files beside folders are no fault here: the folders are then no classes."""
    with collected_warnings(), suppress(InputError):
        return bool(labels_from_folders(paths))
    return False


def _fact(recording: Recording, wanted: str) -> str:
    if wanted in recording.facts or "+" not in wanted:
        if not any(name.casefold() == wanted.strip().casefold() for name in recording.facts):
            raise InputError(
                f"{recording.name} has no column or part {wanted!r}; there are {listed(recording.facts, 20)}"
            )
        if word := recording.facts[column_named(wanted, recording.facts)]:
            return word
        raise InputError(f"{recording.name} has no value for {wanted!r}")
    return " ".join(_fact(recording, name) for name in wanted.split("+"))


def _kinds(found: Found) -> str:
    suffixes = sorted({file.suffix for file, _ in found})
    names = " and ".join(suffix[1:].upper() if suffix in audio.SUFFIXES else suffix for suffix in suffixes)
    files = f"{names} file{'s' if found[0][0] is not found[-1][0] else ''}"
    return f"{files} with one signal a row" if found[0][1].is_row else files


def _shorten_names(found: Found) -> None:
    """A recording goes by its file's name without the suffix, unless two would then be one."""
    stems = [recording.name.removesuffix(file.path.suffix) for file, recording in found]
    counts = Counter(stems)
    for stem, (_, recording) in zip(stems, found, strict=True):
        if counts[stem] == 1:
            recording.name = stem
