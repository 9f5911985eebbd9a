"""EDF, EDF+ and BDF files. edfio gives the signals in their physical units."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

import numpy as np

from ..._support.errors import InputError, warn
from ..._support.extras import optional_module
from ...containers.recordings import Segments
from ..files import Entry
from ..tables.values import tidy
from .biosignals import (
    Channel,
    in_words,
    refusing_damage,
    require_few_annotations,
    until_next,
    wanted_channels,
    within,
)
from .recordings import Recording, Request, SampleBudget, finite, require_few

SUFFIXES = (".edf", ".bdf")
KIND = "an EDF or BDF file"
# Places in the header, whose first block is followed by as many bytes again for each signal.
BLOCK, START, RECORDS, SIGNALS = 256, slice(168, 184), slice(236, 244), slice(252, 256)
ANNOTATIONS = (b"EDF Annotations", b"BDF Annotations")

Note = tuple[float, float, str]
"""An annotation's onset, duration and text."""


def annotation_files(files: list[Entry]) -> dict[Entry, Entry]:
    """Files without signals, such as hypnograms, by the file beside them that starts at the same moment."""
    heads = {file: _head(file) for file in files if file.suffix in SUFFIXES}
    lone = [file for file, (_, has_signals) in heads.items() if not has_signals]
    by_start: dict[object, list[Entry]] = {}
    for file, (start, has_signals) in heads.items():
        if has_signals:
            by_start.setdefault((file.path.parent, start), []).append(file)
    pairs: dict[Entry, Entry] = {}
    for file in lone:
        # Anonymous files may all start at one moment, so their names decide.
        shared = {
            other: sum(takewhile(bool, map(str.__eq__, file.name, other.name)))
            for other in by_start.get((file.path.parent, heads[file][0]), [])
        }
        most = max(shared.values(), default=0)
        best = [other for other in shared if shared[other] == most]
        if len(best) != 1 or pairs.setdefault(best[0], file) is not file:
            raise InputError(f"{file.name} holds only annotations, and no one file of signals starts with it")
    return pairs


def _head(file: Entry) -> tuple[bytes, bool]:
    with refusing_damage(file.name, KIND), file.open() as stream:
        head = stream.read(BLOCK)
        labels = [stream.read(16).strip() for _ in range(int(head[SIGNALS]))]
    return head[START], not labels or any(label not in ANNOTATIONS for label in labels)


def read_edf(file: Entry, labels: Entry | None, budget: SampleBudget, request: Request) -> list[Recording]:
    """One recording for each unbroken part. `labels` is a file of more annotations."""
    edfio = optional_module("edfio", "biosignals", file.name)
    with refusing_damage(file.name, KIND):
        content, onsets, notes = _checked(file)
        read = edfio.read_bdf if content[0] == 255 else edfio.read_edf
        edf = read(content, header_encoding="latin-1")
        channels = [
            Channel(tidy(each.label), tidy(each.physical_dimension), each.sampling_frequency)
            for each in edf.signals
        ]
        places = wanted_channels(channels, file.name, request)
        signals, channels = [edf.signals[at] for at in places], [channels[at] for at in places]
        rate, each_record = channels[0].rate, signals[0].samples_per_data_record
        budget.spend(len(signals) * each_record * edf.num_data_records, file.name)
        samples = np.empty((len(signals), each_record * edf.num_data_records))
        for own, signal in zip(samples, signals, strict=True):
            if signal.digital_min == signal.digital_max or signal.physical_min == signal.physical_max:
                raise InputError(f"{file.name}: {signal.label!r} has no scale; set channels to the others")
            own[:] = signal.data
        if labels:
            notes += _checked(labels)[2]
        segments, kind = _labels(notes, file.name, request)
        # Only EDF+D may have breaks, whatever the other kinds' records say.
        is_late = np.abs(np.diff(onsets) - each_record / rate) > 0.5 / rate
        breaks = np.flatnonzero(is_late & (content[196:197] == b"D")) + 1
    require_few(len(breaks), file.name)
    found = []
    for number, (first, last) in enumerate(pairwise([0, *breaks, edf.num_data_records]), 1):
        own = finite(samples[:, first * each_record : last * each_record], file.name)
        found.append(
            Recording(
                f"{file.name}, part {number}" if len(breaks) else file.name,
                own,
                rate,
                segments=within(segments, onsets[first] if onsets else 0, own.shape[1] / rate),
                understood=kind + in_words(channels),
                channels=[(each.name, each.unit) for each in channels],
                origin=file.name,
            )
        )
    return found


def _checked(file: Entry) -> tuple[bytes, list[float], list[Note]]:
    """The content, each record's onset, and the annotations.

    edfio only warns of a truncated file, and does not tell when a record begins.
    """
    content = file.read()
    if not content.startswith((b"0", b"\xffBIOSEMI")):
        raise ValueError("no signature")
    count, width = int(content[SIGNALS]), 3 if content[0] == 255 else 2
    sizes = [width * int(content[at : at + 8]) for at in range(BLOCK + 216 * count, BLOCK + 224 * count, 8)]
    start, stated = BLOCK * (count + 1), int(content[RECORDS])
    if min(sizes) <= 0 or int(content[184:192]) != start:
        raise ValueError("impossible sizes")
    held = (len(content) - start) // sum(sizes)
    if held < max(1, stated):
        raise InputError(f"{file.name} is truncated: it holds {max(held, 0):,} of its {stated:,} records")
    # A recorder that was cut off leaves the count at -1.
    records = stated if stated > 0 else held
    if stated != held or len(content) != start + held * sum(sizes):
        if 0 < stated < held:
            warn(f"{file.name} holds {held:,} records, but only the {stated:,} of its header were read")
        counted = content[: RECORDS.start] + b"%-8d" % records
        content = counted + content[RECORDS.stop : start + records * sum(sizes)]
    table = np.frombuffer(content, np.uint8, offset=start).reshape(records, -1)
    ends = np.cumsum(sizes)
    columns = [at for at in range(count) if content[BLOCK + 16 * at : BLOCK + 16 * at + 15] in ANNOTATIONS]
    require_few_annotations(records * len(columns), file.name)
    onsets: list[float] = []
    notes: list[Note] = []
    for at in columns:
        for record in table[:, ends[at] - sizes[at] : ends[at]]:
            written = record.tobytes()
            require_few_annotations(len(notes) + written.count(b"\x14") // 2, file.name)
            if at == columns[0]:
                onsets.append(float(written.partition(b"\x14")[0].partition(b"\x15")[0]))
            notes += _notes(written)
    if not np.isfinite([*onsets, *(onset + duration for onset, duration, _ in notes)]).all():
        raise ValueError("an endless time")
    return content, onsets, notes


def _notes(record: bytes) -> Iterator[Note]:
    """The lists of EDF+: an onset, perhaps byte 21 and a duration, texts that end in byte 20, and a zero."""
    for written in filter(None, record.rstrip(b"\0").split(b"\0")):
        times, *texts = written.decode(errors="replace").split("\x14")
        onset, _, duration = times.partition("\x15")
        yield from ((float(onset), float(duration or 0), tidy(text)) for text in texts if text.strip())


def _labels(notes: list[Note], name: str, request: Request) -> tuple[Segments | None, str]:
    if request.label == "markers" and notes:
        notes = sorted(notes)
        segments = until_next(np.array([note[0] for note in notes]), [note[2] for note in notes])
        return segments, "each annotation held until the next, "
    lasting = [note for note in notes if note[1] > 0]
    if request.label not in (None, "annotations") or not lasting:
        if notes and not request.label and request.needs_labels and not request.is_sorted:
            warn(f"{name}: no annotation lasts; for each to hold until the next, set label to 'markers'")
        return None, ""
    starts, durations = np.array([note[:2] for note in lasting]).T
    names, codes = np.unique(np.array([note[2] for note in lasting], object), return_inverse=True)
    # Between each two times, count the annotations in force, and sum their codes and the squares of those.
    edges, places = np.unique(np.round([*starts, *(starts + durations)], 7), return_inverse=True)
    sums = np.zeros((3, len(edges)), np.int64)
    for power in range(3):
        np.add.at(sums[power], places, np.concatenate([codes**power, -(codes**power)]))
    count, total, squares = sums.cumsum(axis=1)[:, :-1]
    code = total // np.maximum(count, 1)
    is_single = (count > 0) & (total == code * count) & (squares == code**2 * count)
    if (shared := np.diff(edges)[(count > 0) & ~is_single].sum()) > 0.01:
        warn(f"{name}: left {shared:g} s unlabelled, where different annotations overlap")
    segments = Segments(edges[:-1][is_single], edges[1:][is_single], names[code[is_single]])
    return segments, "labels from the annotations that have a duration, "
