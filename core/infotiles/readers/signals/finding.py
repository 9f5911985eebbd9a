"""The recordings in files of any layout, each with its name, label and group."""

from collections import Counter
from dataclasses import replace

from ..._support.errors import InputError, listed, warn
from ..files import Entry, Source
from . import audio
from .collection import Collection, collect
from .labelling import Found, fact, has_outer_times, label_all
from .loading import loaded
from .naming import Pattern, stem_of
from .recordings import Recording, Request, SampleBudget, optional_unless, require_few


def find(
    path: Source, request: Request, budget: SampleBudget, is_lazy: bool = False
) -> tuple[list[Recording], list[str], str]:
    """The recordings, their groups, and the layout in words. Either all have labels, or none has."""
    template = Pattern(request.pattern) if request.pattern else None
    parts = template.names if template else []
    request = for_readers = replace(
        request,
        label=request.label or ("label" if "label" in parts else None),
        group=request.group or ("group" if "group" in parts else None),
    )
    files = collect(path, request, is_lazy)
    if has_outer_times(files, request.label, parts):
        for_readers = replace(request, label=None, needs_labels=False, rows=request.rows or "samples")
        if files.label_files and request.needs_labels:
            if unlabelled := [file.name for file in files.signals if file not in files.label_files]:
                warn(f"left out {listed(unlabelled)}: no label file")
            files = replace(files, signals=[file for file in files.signals if file in files.label_files])
    found: Found = []
    for file, recording in loaded(files, for_readers, budget, is_lazy):
        _describe(recording, file, files, template, request.sample_rate)
        found.append((file, recording))
        require_few(len(found), file.name)
    _assume_rate(found, request.expected.rate)
    recordings, how = [recording for _, recording in found], None
    with optional_unless(request.needs_labels):
        how = label_all(found, files, request, parts)
    if how is None:
        how = ", without labels"
        for recording in recordings:
            recording.label = recording.segments = None
    _shorten_names(found)
    groups = [fact(each, request.group) if request.group else each.name for each in recordings]
    return recordings, groups, "; ".join([_kinds(found) + how, *_understood(recordings, files.spare)])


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


def _kinds(found: Found) -> str:
    suffixes = sorted({file.suffix for file, _ in found})
    names = " and ".join(suffix[1:].upper() if suffix in audio.SUFFIXES else suffix for suffix in suffixes)
    files = f"{names} file{'s' if found[0][0] is not found[-1][0] else ''}"
    return f"{files} with one signal a row" if found[0][1].is_row else files


def _understood(recordings: list[Recording], spare: list[Entry]) -> list[str]:
    told = [each for each in recordings if each.understood]
    phrases = [each.understood for each in told[:1]]
    if len({each.understood for each in told}) > 1:
        phrases[0] += f" (in {told[0].name}; others differ)"
    rates, counts = (
        [each.rate for each in recordings if each.rate],
        [len(each.samples) for each in recordings],
    )
    rate = f"{_span(min(rates), max(rates))} Hz" if rates else "no sample rate"
    phrases.append(f"{rate}, {_span(min(counts), max(counts))} channel{'s' * (max(counts) > 1)}")
    return phrases + [f"passed over {listed((file.name for file in spare), 2)}"] * bool(spare)


def _span(least: float, most: float) -> str:
    return " to ".join(dict.fromkeys(f"{value:.7g}" for value in (least, most)))


def _shorten_names(found: Found) -> None:
    """A recording goes by its file's name without the suffix, unless two would then be one."""
    stems = [
        recording.name.removesuffix(file.path.name.removeprefix(stem_of(file.path)))
        for file, recording in found
    ]
    counts = Counter(stems)
    for stem, (_, recording) in zip(stems, found, strict=True):
        if counts[stem] == 1:
            recording.name = stem
