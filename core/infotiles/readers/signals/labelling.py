"""Each recording's class, or its timed labels, from the first source that applies."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from ..._support.errors import InputError, collected_warnings, listed, warn
from ..files import Entry
from ..tables.reading import column_named, warn_of_twins
from .collection import Collection
from .listing import class_columns
from .naming import labels_from_folders, labels_from_names
from .pairing import timetable_in
from .placing import Owner, are_clips, clock_of, label_stretches
from .recordings import Recording, Request, key
from .segments import read_segments
from .times import untangled
from .timetable import Timetable

Found = list[tuple[Entry, Recording]]
PATH_FACTS = ("file", "folder", "split")


def has_outer_times(files: Collection, label: str | None, parts: list[str]) -> bool:
    """Whether other files label stretches of the signals, and `label` does not ask for one class a file."""
    is_listed = files.listing is not None and files.listing.is_timed
    columns = next(iter(files.listing.rows.values())).facts if files.listing and not is_listed else {}
    is_whole = _names_one_of(label, [*parts, *columns, *PATH_FACTS])
    return (is_listed or bool(files.label_files)) and not is_whole


def label_all(found: Found, files: Collection, request: Request, parts: list[str]) -> str | None:
    """Label the recordings, and say how. None if they have no labels and need none."""
    label, recordings = request.label, [recording for _, recording in found]
    if has_outer_times(files, label, parts):
        if twice := [file for (file, _), (other, _) in pairwise(found) if file is other]:
            raise InputError(f"{twice[0].name} holds several recordings, so timed labels cannot refer to it")
        if files.label_files and not (files.listing and _names_one_of(label, list(files.listing.words))):
            return _by_label_files(found, files, request)
        if how := _by_listing(found, files, request):
            return how
        return (
            f"{_as_wholes(found, files, request, parts)}, whose times were not used: each file is one stretch"
        )
    elif any(each.segments and not _names_one_of(label, list(each.facts)) for each in recordings):
        if files.listing and not label:
            warn(f"took the signals' own timed labels; for a column of {files.listing.name}, set label to it")
        return _by_own_times(recordings, request.needs_labels)
    for recording in recordings:
        recording.segments = None
    return _as_wholes(found, files, request, parts)


def _names_one_of(label: str | None, names: list[str]) -> bool:
    return label is not None and key(label.split("+")[0]) in map(key, names)


def _by_own_times(recordings: list[Recording], needs_labels: bool) -> str:
    for each in recordings:
        if each.segments is None:
            if not (each.label or needs_labels):
                raise InputError(f"{each.name} has no timed labels, though other recordings have")
            # A recording without stretches is left out later, with a warning.
            whole = [(0, each.samples.shape[1] / (each.rate or 1), each.label)] if each.label else []
            each.segments = untangled(each.name, whole)
        each.label = None
    return " with their own timed labels"


def _by_label_files(found: Found, files: Collection, request: Request) -> str:
    kinds = []
    for file, recording in found:
        if not (source := files.label_files.get(file)):
            raise InputError(f"{file.name} has no label file")
        label = None if f".{(request.label or '').lower().lstrip('.')}" == source.suffix else request.label
        if table := timetable_in(source):
            owners = [Owner(recording, list(range(len(table.words))), clock_of(file, recording, request))]
            kinds.append(_by_table(table, owners, label, request, "the label files"))
        elif not recording.rate:
            raise InputError(f"{source.name} gives times, but {file.name} has no rate; set sample_rate")
        else:
            size, unit = recording.samples.shape[1], request.time_unit
            recording.segments, kind = read_segments(source, size, recording.rate, label, unit)
            kinds.append(kind)
        recording.label = None
    distinct = list(dict.fromkeys(kinds))
    if len(distinct) > 1:
        warn(f"the labels are of different kinds: {', '.join(distinct[:4])}")
    return f" with {' and '.join(distinct[:4])}"


def _by_listing(found: Found, files: Collection, request: Request) -> str | None:
    """None if the times do not refer to the files themselves."""
    assert files.listing
    owners: dict[Timetable, list[Owner]] = defaultdict(list)
    for file, recording in found:
        if not (row := files.listing.rows.get(file)) or not row.times:
            raise InputError(f"{files.listing.name} gives no times for {file.name}")
        owners[row.times].append(Owner(recording, row.rows, clock_of(file, recording, request)))
        recording.label = recording.segments = None
    if all(are_clips(*each, request.time_unit) for each in owners.items()):
        return None
    kinds = [_by_table(table, own, request.label, request, table.name) for table, own in owners.items()]
    return f" with {' and '.join(dict.fromkeys(kinds))} in {files.listing.name}"


def _by_table(table: Timetable, owners: list[Owner], label: str | None, request: Request, name: str) -> str:
    if (
        not label
        and not class_columns(table.words, None, True)
        and all("folder" in each.recording.facts for each in owners)
    ):
        # The table only says when; the folder says what.
        label, table = "folder", replace(table, words=table.words.assign(folder=""))
        for recording, rows, _ in owners:
            table.words.loc[rows, label] = recording.facts[label]
    label = label or _class_column(name, table.words, request.group, True)
    try:
        columns = [
            column_named(part, list(table.words))
            for part in ([label] if label in table.words else label.split("+"))
        ]
    except InputError as error:
        raise InputError(f"{table.name}: {error}") from error
    labels = np.array([" ".join(row) if all(row) else "" for row in table.words[columns].to_numpy()], object)
    warn_of_twins(table.name, label, pd.Series(labels))
    unit = label_stretches(table, owners, labels, request.time_unit)
    return f"stretches labelled by {label!r}{'' if unit == 's' else f', timed in {unit}'}"


def _class_column(name: str, words: pd.DataFrame, group: str | None, is_timed: bool) -> str:
    if not (columns := class_columns(words, group, is_timed)):
        raise InputError(f"found no column of classes in {name}; add one headed 'label'")
    if rivals := columns[1:]:
        warn(f"took the column {columns[0]!r} in {name} as the class; label may also name {listed(rivals)}")
    return columns[0]


def _as_wholes(found: Found, files: Collection, request: Request, parts: list[str]) -> str | None:
    label = request.label
    if not label and files.listing:
        label = _class_column(files.listing.name, files.listing.words, request.group, False)
    if label:
        for _, recording in found:
            recording.label = fact(recording, label)
        if files.listing:
            warn_of_twins(files.listing.name, label, pd.Series([recording.label for _, recording in found]))
        origin = f" in {files.listing.name}" if files.listing and label not in (*parts, *PATH_FACTS) else ""
        return f", labelled by {label!r}{' in their names' if label in parts else origin}"
    if all(recording.label is None for _, recording in found):
        sources = list(dict.fromkeys(file for file, _ in found))
        paths = [file.path for file in sources]
        # The start of a name is only a guess, and is not worth making if no label is needed.
        if not request.needs_labels and not _are_in_class_folders(paths):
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


def fact(recording: Recording, wanted: str) -> str:
    if wanted in recording.facts or "+" not in wanted:
        if not any(name.casefold() == wanted.strip().casefold() for name in recording.facts):
            raise InputError(
                f"{recording.name} has no column or part {wanted!r}; there are {listed(recording.facts, 20)}"
            )
        if word := recording.facts[column_named(wanted, recording.facts)]:
            return word
        raise InputError(f"{recording.name} has no value for {wanted!r}")
    return " ".join(fact(recording, name) for name in wanted.split("+"))
