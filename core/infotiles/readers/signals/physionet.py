"""WFDB records: a header, the files of samples that it names, and annotations.

wfdb opens paths and URLs, so it is shown only copies of the given files, under names of our own.
"""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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
from .recordings import Recording, Request, SampleBudget, finite

MAX_HEADER_BYTES = 10**6
KIND = "a WFDB record"
LONGEST_LINE = 500
FLAC_FORMATS = ("508", "516", "524")
BEATS = frozenset("NLRBAaJSVrFejnE/fQ?")
# A beat's label reaches at most this many seconds to either side. Rarer marks label what follows them.
BEAT_REACH, RARE = 1.0, 5.0


def read_record(
    header: Entry, beside: list[Entry], budget: SampleBudget, request: Request
) -> list[Recording]:
    """One recording, or one for each segment. `beside` are the files of the header's folder."""
    files = {file.path.name: file for file in beside}
    with refusing_damage(header.name, KIND):
        lines, facts = _lines(header)
        if "/" not in lines[0][0]:
            recording, frame_rate = _signals(header, files, budget, request)
            parts = [(0, recording)]
        else:
            parts, start = [], 0
            for name, length in lines[1:]:
                # ~ is a gap, and a segment of no length only lists the channels.
                if name != "~" and int(length):
                    segment = _named(f"{name}.hea", files, header)
                    recording, frame_rate = _signals(segment, files, budget, request)
                    recording.name = f"{header.name}, part {len(parts) + 1}"
                    parts.append((start, recording))
                start += int(length)
        segments, kind = _labels(header, beside, frame_rate, request)
    for start, each in parts:
        assert each.rate
        each.segments = within(segments, start / frame_rate, each.samples.shape[1] / each.rate)
        each.facts, each.origin, each.understood = dict(facts), header.name, kind + each.understood
    return [each for _, each in parts]


def files_of(header: Entry, beside: list[Entry]) -> list[Entry]:
    """Those that hold the record's samples."""
    lines = _lines(header)[0]
    names = {words[0] for words in lines[1:]}
    return beside if "/" in lines[0][0] else [file for file in beside if file.path.name in names]


def _lines(header: Entry) -> tuple[list[list[str]], dict[str, str]]:
    """The words of each line, and comments such as `# Age: 61`."""
    lines = [line.strip() for line in header.text(MAX_HEADER_BYTES).splitlines()]
    comments = [line.lstrip("# ").partition(":") for line in lines if line.startswith("#")]
    facts = {tidy(name): tidy(value) for name, colon, value in comments if colon}
    return [line[:LONGEST_LINE].split() for line in lines if line and not line.startswith("#")], facts


def _named(name: str, files: dict[str, Entry], header: Entry) -> Entry:
    if name not in files:
        raise InputError(f"{header.name} names {name[:80]!r}, which is not among the files beside it")
    return files[name]


def _signals(
    header: Entry, files: dict[str, Entry], budget: SampleBudget, request: Request
) -> tuple[Recording, float]:
    """Of a record of one segment; and the frames in a second, by which annotations are timed."""
    wfdb = optional_module("wfdb", "biosignals", header.name)
    (name, *fields), *lines = _lines(header)[0]
    if "/" in name or not lines:
        raise InputError(f"{header.name} holds no signal")
    sources = list(dict.fromkeys(_named(words[0], files, header) for words in lines))
    copies = {file.path.name: f"{at}.dat" for at, file in enumerate(sources)}
    rewritten = [["record", *fields], *([copies[words[0]], *words[1:]] for words in lines)]
    text = "\n".join(map(" ".join, rewritten)).replace("µ", "u").replace("μ", "u")
    with TemporaryDirectory() as folder:
        path = Path(folder, "record")
        path.with_suffix(".hea").write_bytes(text.encode("ascii", "replace"))
        stated = wfdb.rdheader(str(path))
        channels = [
            Channel(title or str(at + 1), stated.units[at], float(stated.fs * stated.samps_per_frame[at]))
            for at, title in enumerate(stated.sig_name)
        ]
        places = wanted_channels(channels, header.name, request)
        _require_room(stated, sum(file.size for file in sources), header.name, budget)
        for file in sources:
            with file.open() as source, Path(folder, copies[file.path.name]).open("wb") as copy:
                shutil.copyfileobj(source, copy)
        samples = np.array(wfdb.rdrecord(str(path), channels=places, smooth_frames=False).e_p_signal)
    budget.spend(samples.size, header.name)
    channels = [channels[at] for at in places]
    recording = Recording(
        header.name,
        finite(_mended(samples, header.name), header.name),
        channels[0].rate,
        understood=in_words(channels),
        channels=[(each.name, each.unit) for each in channels],
    )
    return recording, float(stated.fs)


def _require_room(stated: Any, size: int, name: str, budget: SampleBudget) -> None:
    """wfdb allocates what the header claims, for all channels."""
    each_frame = sum(stated.samps_per_frame)
    claimed = (stated.sig_len or 0) * each_frame
    if claimed > size and not set(stated.fmt) & set(FLAC_FORMATS):
        raise InputError(f"the samples of {name} are truncated: it promises {stated.sig_len:,} a channel")
    budget.require((claimed or size) + each_frame * max(skew or 0 for skew in stated.skew), name)


def _mended(samples: np.ndarray, name: str) -> np.ndarray:
    """WFDB marks a sample as invalid when an amplifier saturates."""
    is_invalid = np.isnan(samples)
    if is_invalid.any() and is_invalid.mean(axis=1).max() < 0.01:
        warn(f"{name}: filled in {is_invalid.sum():,} invalid samples from their neighbours")
        for own, bad in zip(samples, is_invalid, strict=True):
            own[bad] = np.interp(np.flatnonzero(bad), np.flatnonzero(~bad), own[~bad])
    return samples


def _labels(header: Entry, beside: list[Entry], rate: float, request: Request) -> tuple[Segments | None, str]:
    """`label` may be "beats" or "rhythm", or the suffix of another file of annotations than .atr."""
    wanted = (request.label or "").lower().lstrip(".")
    suffix = ".atr" if wanted in ("", "beats", "rhythm") else f".{wanted}"
    file = next((f for f in beside if f.path.stem == header.path.stem and f.suffix == suffix), None)
    if file is None:
        return None, ""
    with refusing_damage(file.name, "a file of WFDB annotations"):
        marks = _annotations(file, rate)
    beats = [(time, symbol) for time, symbol, _ in marks if symbol in BEATS]
    rhythms = [(time, note[1:]) for time, _, note in marks if note.startswith("(") and note[1:]]
    notes = [(time, note) for time, _, note in marks if note]
    chosen = {"beats": beats, "rhythm": rhythms}.get(wanted, beats or rhythms or notes)
    if not chosen:
        warn(f"{file.name} holds no {wanted if wanted in ('beats', 'rhythm') else 'usable'} labels")
        return Segments(np.empty(0), np.empty(0), np.empty(0, object)), ""
    times, labels = np.array([time for time, _ in chosen]), [label for _, label in chosen]
    if chosen is not beats or (len(times) > 1 and np.median(np.diff(times)) > RARE):
        return until_next(times, labels), f"{'rhythms' if chosen is rhythms else 'marks'} from {suffix}, "
    middles = (times[1:] + times[:-1]) / 2
    starts = np.maximum(times - BEAT_REACH, [-np.inf, *middles])
    ends = np.minimum(times + BEAT_REACH, [*middles, np.inf])
    other = " (label could also be 'rhythm')" if rhythms and not wanted else ""
    return Segments(starts, ends, np.array(labels, object)), f"beats from {suffix}{other}, "


def _annotations(file: Entry, rate: float) -> list[tuple[float, str, str]]:
    """Each one's time, symbol and note. wfdb's `rdann` never returns from an unknown `## ` note."""
    module = optional_module("wfdb.io.annotation", "biosignals", file.name)
    require_few_annotations(file.size // 4, file.name)
    pairs = np.frombuffer(file.read(), np.uint8).reshape(-1, 2)
    if pairs[-1].any():
        raise ValueError("no mark of the end")
    ticks, codes, *_, notes = module.proc_ann_bytes(pairs, None)
    symbols = dict(zip(module.ann_label_table.label_store, module.ann_label_table.symbol, strict=True))
    marks, is_defining = [], False
    for tick, code, written in zip(ticks, codes, notes, strict=False):
        note = tidy(written.replace("\0", ""))
        if note.startswith("## "):
            is_defining = note == "## annotation type definitions"
            if stated := re.match(r"## time resolution: ([\d.]+)", note):
                rate = float(stated[1])
        elif is_defining:
            number, symbol, *_ = note.split()
            symbols[int(number)] = symbol
        elif code:
            marks.append((int(tick), symbols.get(code, ""), note))
    return sorted(((tick / rate, symbol, note) for tick, symbol, note in marks), key=lambda mark: mark[0])
