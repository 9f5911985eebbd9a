"""Which file of timed labels belongs to which signal."""

import re
from contextlib import suppress

from ..._support.errors import InputError, collected_warnings
from ..files import Entry
from ..tables import reading as tables
from . import audio, segments
from .listing import read_timetable
from .naming import folders_of, stem_of
from .timetable import Timetable

SUFFIXES = tuple(dict.fromkeys((*segments.SUFFIXES, *tables.SUFFIXES)))
TEXT_SUFFIXES = (*segments.SUFFIXES, ".csv", ".tsv", ".tab", ".dat")
WORD_SUFFIXES = (".wrd", ".words")
# What a label file adds to its signal's name: a.wav.csv, a_labels.txt, Raven's a.Table.1.selections.txt.
ADDITION = re.compile(
    r"(\.(wav|flac|mp3|ogg|edf))?((\.table\.\d+)?[-_. ](labels?|annotations?|events?|segments?|selections))?$"
)
# BIDS has a_events.tsv beside a_eeg.edf.
MODALITY = re.compile(r"([-_. ]labels?|_i?eeg|_emg)$")
TIME_WORD = re.compile(rb"(?i)start|beg|onset|from|offset|[tx]_?min|t[01]|dur")
PLAIN_HEADING = re.compile(rb"(?im)^\W{0,9}start\W{1,9}end\W{1,9}label\W{0,9}$")


def label_files(signals: list[Entry], files: list[Entry], label: str | None) -> dict[Entry, Entry]:
    """Each signal's file of timed labels. Of several kinds, `label` may name one by its suffix."""
    asked = f".{(label or '').lower().lstrip('.')}"
    pairs: dict[Entry, Entry] = {}
    is_asked = asked in segments.SUFFIXES and any(file.suffix == asked for file in files)
    for suffix in (asked,) if is_asked else SUFFIXES:
        # Sounds may have been labelled with different programs, but words never mix with phones.
        if pairs and suffix in WORD_SUFFIXES:
            continue
        more = _paired(signals, [file for file in files if file.suffix == suffix])
        more = {signal: file for signal, file in more.items() if signal not in pairs}
        # A text or a table beside a sound may as well be its transcript.
        if pairs:
            pairs |= {signal: file for signal, file in more.items() if is_timed(file, signal)}
        elif suffix in segments.SUFFIXES[:-1] or any(map(is_timed, more.values(), more)):
            pairs = more
        if pairs and suffix == ".phn":
            break
    return pairs


def timetable_in(file: Entry) -> Timetable | None:
    """A label file as a table, if its header says more than `START END LABEL`."""
    if file.suffix in TEXT_SUFFIXES:
        with file.open() as stream:
            head = stream.read(1000).replace(b"\0", b"")
        is_plain = file.suffix in segments.SUFFIXES and PLAIN_HEADING.search(head)
        if file.suffix == ".textgrid" or is_plain or not TIME_WORD.search(head):
            return None
    return read_timetable(file)


def has_time_columns(file: Entry) -> bool:
    with collected_warnings():
        try:
            return timetable_in(file) is not None
        except InputError:
            return True  # The fault is told when its labels are read.


def is_timed(file: Entry, signal: Entry) -> bool:
    """Three columns of numbers are labels in a sound's label file, but may be measurements elsewhere."""
    if has_time_columns(file):
        return True
    needs_words = file.suffix not in segments.SUFFIXES or signal.suffix not in audio.SUFFIXES
    with suppress(InputError):
        return file.suffix in TEXT_SUFFIXES and segments.has_times(file, needs_words)
    return False


def place(file: Entry) -> str:
    """A file's path without its suffix, and without folders that only sort by type."""
    return "/".join((*folders_of(file.path), stem_of(file.path))).lower()


def _paired(signals: list[Entry], labels: list[Entry]) -> dict[Entry, Entry]:
    if len(signals) == len(labels) == 1 and labels[0].suffix in segments.SUFFIXES[:-1]:
        return {signals[0]: labels[0]}

    by_place = {ADDITION.sub("", place(file), 1): file for file in labels} | {
        place(file): file for file in labels
    }
    pairs = {
        signal: file
        for signal in signals
        if (file := by_place.get(place(signal)) or by_place.get(MODALITY.sub("", place(signal))))
    }
    by_stem = {ADDITION.sub("", stem_of(file.path).lower(), 1): file for file in labels}
    by_stem |= {stem_of(file.path).lower(): file for file in labels}
    if not pairs and len(set(by_stem.values())) == len(labels):
        pairs = {
            signal: by_stem[stem] for signal in signals if (stem := stem_of(signal.path).lower()) in by_stem
        }
    first: dict[Entry, Entry] = {}
    for signal, file in pairs.items():
        if first.setdefault(file, signal) is not signal and (
            file.suffix in segments.SUFFIXES or is_timed(file, signal)
        ):
            raise InputError(f"{file.name} fits both {first[file].name} and {signal.name}; keep one")
    return pairs
