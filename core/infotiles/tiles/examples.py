"""From recordings to rows of tile values, a few recordings at a time."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from .._support.errors import InputError, warn
from .._support.threads import completed, slices, thread_count
from ..containers.recordings import Recordings, name_of
from .cutting import cut
from .measuring import SERIES_FLOOR, SOUND_FLOOR, Batch, Meter
from .tiling import SMALLEST_SCALE, Tiling, claim_for_whole

SAMPLES_AT_ONCE = 2**19
VALUES_AT_ONCE = 2**19
TASKS_AHEAD = 16
SAMPLES_HELD = 2**24
# Steps that never fall into line with each other, nor with classes that take turns.
RECORDING_STEP, FRAME_STEP = 0.7548776662466927, 0.6180339887498949

Progress = Callable[[str, float], object]


class Examples(NamedTuple):
    """Whole recordings, or their frames, in order."""

    values: np.ndarray
    """Shape (examples, tiles)."""
    recordings: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    powers: np.ndarray
    classes: np.ndarray
    """-1 if not known."""
    lots: np.ndarray
    """Evenly spread from 0 to 1. A sample of a share s takes the examples whose lot is below s."""


class Sample(NamedTuple):
    """Which labelled examples to measure."""

    codes: dict[object, int]
    shares: np.ndarray
    """For each class."""


@dataclass(frozen=True)
class Reducer:
    """Measures tiles on recordings. It pickles, so another process can run it."""

    tiling: Tiling
    meter: Meter
    tiles: int
    sample: Sample | None = None
    origin: np.ndarray | None = None
    """If given, it is taken off the values, which then fit single precision whatever their baseline."""

    @classmethod
    def of(cls, tiling: Tiling, tiles: np.ndarray) -> "Reducer":
        floor = SOUND_FLOOR if tiling.is_sound else SERIES_FLOOR
        return cls(tiling, Meter(tiles, floor=floor, keeps_scale=tiling.keeps_scale), len(tiles))

    def reduce(
        self,
        recordings: Recordings,
        executor: Executor | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> Examples:
        chunks = self._chunks(recordings)
        longest = np.sort(recordings.lengths)[-_threads_for(recordings) :]
        claim_for_whole(recordings, longest, int(longest.sum()) // self.tiling.hop if self.tiling.hop else 0)
        is_brief = len(chunks) == 1 and executor is None
        examples = _joined(
            self._pieces(0, recordings)
            if is_brief
            else self._in_order(recordings, chunks, executor, progress)
        )
        if not self.tiling.keeps_scale and not self.tiling.frame:
            _mind_silence(recordings, examples)
        return examples

    def __call__(self, task: tuple[int, Recordings]) -> Examples:
        return _joined(self._pieces(*task))

    def _chunks(self, recordings: Recordings) -> list[slice]:
        values = self.tiles * (self.sample.shares.min() if self.sample else 1)
        loads = recordings.lengths * (recordings.channels / SAMPLES_AT_ONCE) + values / VALUES_AT_ONCE
        firsts = np.flatnonzero(np.diff((np.cumsum(loads) - loads).astype(int))) + 1
        return [slice(*ends) for ends in zip([0, *firsts], [*firsts, len(loads)], strict=True)]

    def _in_order(
        self,
        recordings: Recordings,
        chunks: list[slice],
        executor: Executor | None,
        progress: Callable[[float], object] | None,
    ) -> Iterator[Examples]:
        tasks = ((chunk.start, recordings.subset(chunk)) for chunk in chunks)
        early, due = {}, 0
        with nullcontext(executor) if executor else ThreadPoolExecutor(_threads_for(recordings)) as pool:
            for number, examples in completed(self, tasks, pool, TASKS_AHEAD):
                early[number] = examples
                if progress:
                    progress((due + len(early)) / len(chunks))
                while due in early:
                    yield early.pop(due)
                    due += 1

    def _pieces(self, first: int, recordings: Recordings) -> Iterator[Examples]:
        """At least one, though it may be empty. `first` is the number of the first recording."""
        batch, owners, numbers, offsets, powers, is_pause = cut(recordings, self.tiling)
        starts, ends, is_kept = batch.starts - offsets, batch.ends - offsets, ~is_pause
        lots = ((first + owners) * RECORDING_STEP + numbers * FRAME_STEP) % 1
        classes = np.full(len(owners), -1)
        if self.sample:
            classes = _classes(recordings, self.sample, owners, (starts + ends) / 2)
            is_kept &= (classes >= 0) & (lots < self.sample.shares[classes])
        rows, facts = np.flatnonzero(is_kept), (first + owners, starts, ends, powers, classes, lots)
        at_once = max(1, min(SAMPLES_AT_ONCE // (self.tiling.frame or 1), VALUES_AT_ONCE // self.tiles))
        for part in slices(max(1, len(rows)), at_once):
            at = rows[part]
            own = Batch(batch.samples, *(each[at] for each in batch[1:]))
            values = self.meter(own) if len(at) else np.empty((0, self.tiles))
            if self.origin is not None:
                values = np.subtract(values, self.origin, out=np.empty(values.shape, np.float32))
            yield Examples(values, *(each[at] for each in facts))


def _threads_for(recordings: Recordings) -> int:
    """Each holds a whole recording, so very long ones take turns."""
    fitting = SAMPLES_HELD // (int(recordings.lengths.max()) * recordings.channels)
    return max(1, min(thread_count(None), fitting))


def _mind_silence(recordings: Recordings, examples: Examples) -> None:
    """Among frames that were cut from longer sounds, some may well be silent."""
    if (silent := examples.recordings[examples.powers <= SMALLEST_SCALE**2]).size:
        message = f"{name_of(recordings, silent[0])} is silent: all its samples are the same"
        if not recordings.are_rows or len(silent) == len(recordings):
            raise InputError(message)
        warn(message + (f"; so are {len(silent) - 1:,} more" if len(silent) > 1 else ""))


def _classes(recordings: Recordings, sample: Sample, owners: np.ndarray, centres: np.ndarray) -> np.ndarray:
    if recordings.segments is None:
        assert recordings.labels is not None
        return np.array([sample.codes[label] for label in recordings.labels.tolist()])[owners]
    classes = np.empty(len(owners), int)
    for row, segments in enumerate(recordings.segments):
        known = np.array([*(sample.codes.get(label, -1) for label in segments.labels.tolist()), -1])
        own = owners == row
        classes[own] = known[segments.covering(centres[own] / (recordings.sample_rate or 1))]
    return classes


def _joined(parts: Iterator[Examples]) -> Examples:
    first, second = next(parts), next(parts, None)
    if second is None:
        return first
    # A buffer grows in place, where joining at the end would hold the table twice.
    table, facts = bytearray(), []
    for part in chain([first, second], parts):
        table += part.values.ravel().data
        facts.append(part[1:])
    values = np.frombuffer(table, first.values.dtype).reshape(-1, first.values.shape[1])
    return Examples(values, *map(np.concatenate, zip(*facts, strict=True)))
