"""Each file's recordings, held in memory or left to be read again."""

from dataclasses import replace
from functools import partial
from statistics import median_low

import numpy as np

from ..._support.errors import InputError, collected_warnings, listed, warn
from ..files import Entry
from . import arrays, audio, edf
from .clocks import ALIKE
from .collection import Collection
from .columns import is_label_name
from .naming import path_facts
from .physionet import files_of, read_record
from .recordings import Recording, Request, SampleBudget, key, require_few
from .series import read_series
from .ts import read_ts


def loaded(
    files: Collection, request: Request, budget: SampleBudget, is_lazy: bool
) -> list[tuple[Entry, Recording]]:
    """With `is_lazy`, a file of one recording is checked in full, and then its samples are let go."""
    if not files.listing and arrays.is_bundle(files.signals):
        bundle = {
            name: values
            for file in files.signals
            for name, values in arrays.read_variables(file, budget).items()
        }
        largest = max(files.signals, key=lambda file: file.size)
        recordings = arrays.recordings_in(bundle, largest.name, request)
        return [(largest, each) for each in _picked(recordings, request)]
    annotations = edf.annotation_files(files.signals)
    companions = files.companions | {file: [other] for file, other in annotations.items()}
    taken = set(annotations.values())
    signals = [file for file in files.signals if file not in taken]
    found: list[tuple[Entry, Recording]] = []
    for file in signals:
        row = files.listing.rows.get(file) if files.listing else None
        facts, beside = path_facts(file.path), companions.get(file, [])
        own = replace(
            request,
            variable=request.variable or (row.variable if row else None),
            sample_rate=request.sample_rate or (row.rate if row else None),
            is_alone=files.is_table or (len(signals) == 1 and not row),
            is_sorted=bool(row or request.pattern or ("folder" in facts and not files.is_table)),
        )
        left = budget.left
        recordings = _read(file, beside, budget, own)
        if found and (order := _other_order(found[0][1], recordings[0])):
            own, budget.left = replace(own, channels=order), left
            recordings = _read(file, beside, budget, own)
        if is_lazy and len(recordings) == 1:
            shape = recordings[0].samples.shape
            recordings[0].samples = np.broadcast_to(0, shape)
            # A pickled record must not take its whole folder along.
            beside = files_of(file, beside) if file.suffix == ".hea" else []
            recordings[0].load = partial(_read_again, file, beside, budget.limit, own, shape)
            budget.release(left - budget.left)
        for recording in recordings:
            recording.facts = facts | recording.facts
            found.append((file, recording))
        require_few(len(found), file.name)
    _reconcile([recording for _, recording in found], request)
    return found


def _read(file: Entry, beside: list[Entry], budget: SampleBudget, request: Request) -> list[Recording]:
    if file.suffix in edf.SUFFIXES:
        return edf.read_edf(file, next(iter(beside), None), budget, request)
    if file.suffix == ".hea":
        return read_record(file, beside, budget, request)
    if file.suffix in audio.SUFFIXES:
        found = [audio.read_audio(file, budget)]
    elif file.suffix in arrays.SUFFIXES:
        found = arrays.recordings_in(arrays.read_variables(file, budget), file.name, request)
    else:
        found = read_ts(file, budget) if file.suffix == ".ts" else read_series(file, budget, request)
    return _picked(found, request)


def _picked(recordings: list[Recording], request: Request) -> list[Recording]:
    """Channels without names go by their numbers. The readers of logs have picked theirs."""
    for each in recordings:
        if request.channels and not each.origin:
            numbers = [str(at + 1) for at in range(len(each.samples))]
            each.samples = each.samples[request.chosen(numbers, each.name)]
    return recordings


def _other_order(first: Recording, other: Recording) -> list[str]:
    """The first recording's channels, if the other has the same ones in another order."""
    names, others = ([name for name, _ in each.channels or ()] for each in (first, other))
    is_mixed = names != others and sorted(names) == sorted(others) and len(set(names)) == len(names)
    return names if is_mixed else []


def _reconcile(recordings: list[Recording], request: Request) -> None:
    """What only the files together can tell."""
    measured = [each.rate for each in recordings if each.is_rate_measured and each.rate]
    usual = (request.expected.rate or median_low(measured)) if measured else None
    is_timed = any(each.segments for each in recordings)
    for each in recordings:
        if usual and each.rate and each.is_rate_measured and abs(each.rate / usual - 1) < ALIKE:
            each.segments = each.segments and each.segments.scaled(each.rate / usual)
            each.rate = usual
        if is_timed and not each.segments and not each.label:
            # Among logs of several activities, one may hold a single activity.
            asked = key(request.label or "")
            names = (name for name in each.facts if (key(name) == asked if asked else is_label_name(name)))
            each.label = next((each.facts[name] for name in names), None)
    named = [each for each in recordings if each.channels]
    for each in named:
        first, own = named[0].channels or [], each.channels or []
        if own != first and len(own) == len(first):
            ours, theirs = (listed(" ".join(pair).strip() for pair in pairs) for pairs in (first, own))
            warn(f"the channels differ in name or unit: {ours} in {named[0].name}, {theirs} in {each.name}")
            break


def _read_again(
    file: Entry, beside: list[Entry], limit: int, request: Request, shape: tuple[int, ...]
) -> np.ndarray:
    with collected_warnings():  # They were given the first time.
        recordings = _read(file, beside, SampleBudget(limit), request)
    if [each.samples.shape for each in recordings] != [shape]:
        raise InputError(f"{file.name} has changed since it was first read")
    # pandas lends its numbers read-only.
    return np.require(recordings[0].samples, requirements="W")
