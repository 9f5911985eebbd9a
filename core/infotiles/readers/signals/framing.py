"""Labelled recordings, cut into frames."""

from collections import defaultdict

import numpy as np

from ..._support.errors import InputError, listed, warn
from ..._support.hosting import claim_memory
from ...containers.resampling import rate_ratio
from ...containers.signals import LazyFrames, Signals
from .recordings import Recording, SampleBudget, common_channels, common_rate, label_array
from .stretches import stretches

FRAME_SECONDS = 0.064
HOP_SECONDS = 0.010
FRAME_WITHOUT_RATE = 1024
SHORTEST_USUAL_FRAME = 64
MAX_FRAME = 2**22
MAX_FRAMES = 20_000_000
# Padding may multiply the samples by this much, once there are more than a few million.
MAX_PADDING = 20
FREE_PADDING = 10**7


def resample_to(rate: float, recording: Recording, budget: SampleBudget) -> None:
    from scipy.signal import resample_poly  # Slow to import.

    ratio = rate_ratio(recording.rate, rate, recording.name)
    if ratio != 1:
        budget.spend(int(recording.samples.size * (ratio - 1)), recording.name, recording.samples.itemsize)
        recording.samples = resample_poly(recording.samples, ratio.numerator, ratio.denominator, axis=1)
    recording.rate = rate


def framed(
    recordings: list[Recording],
    groups: list[str] | None,
    frame: int | None,
    hop: int | None,
    budget: SampleBudget,
) -> Signals:
    """Takes the samples away from `recordings`, so that they are not held twice.

    Without `groups`, labelled stretches are the groups.
    """
    rate, channels = common_rate(recordings), common_channels(recordings)
    names = [each.name for each in recordings]
    sizes = np.array([each.samples.shape[1] for each in recordings])
    is_timed = any(each.segments for each in recordings)
    is_stated = rate and not all(each.is_rate_measured for each in recordings)
    are_clips = not is_stated and not is_timed and sizes.max() <= FRAME_WITHOUT_RATE
    is_whole = frame is None and (all(each.is_row for each in recordings) or are_clips)
    if is_timed and not rate:
        frame = frame or SHORTEST_USUAL_FRAME
    length, step = (int(sizes.max()), 1) if is_whole else _frame_and_hop(rate, frame, hop)
    rooms = np.maximum(sizes, length)
    if (short := sizes < length).any():
        if channels * rooms.sum() > max(FREE_PADDING, MAX_PADDING * channels * sizes.sum()):
            cause = f"{names[sizes.argmax()]} has" if is_whole else "a frame has"
            raise InputError(
                f"{cause} {length:,} samples, so the signals would be nearly all padding; set a shorter frame"
            )
        budget.spend(channels * int((rooms - sizes).sum()), "the padding")
        if not is_whole:
            warn(f"zero-padded to a frame of {length} samples: {listed(np.array(names, object)[short], 3)}")
    counts = (rooms - length) // step + 1
    if counts.sum() > MAX_FRAMES:
        raise InputError(
            f"there would be {counts.sum():,} frames, and the limit is {MAX_FRAMES:,}; set a longer hop"
        )
    claim_memory(budget.held_bytes + 100 * counts.sum(), f"{counts.sum():,} frames", "set a longer hop")

    owners = np.repeat(np.arange(len(recordings)), counts)
    firsts = np.cumsum(counts) - counts
    within = (np.arange(len(owners)) - firsts[owners]) * step
    classes: dict[str, int] = defaultdict(lambda: len(classes))
    codes = np.empty(len(owners), int)
    for each, size, first, count in zip(recordings, sizes, firsts, counts, strict=True):
        own = slice(first, first + count)
        if each.segments is None:
            codes[own] = classes[str(each.label)]
        else:
            known = np.array([*(classes[label] for label in each.segments.labels), -1])
            codes[own] = known[each.segments.covering((within[own] + min(length, size) / 2) / (rate or 1))]
    kept = codes >= 0
    if not kept.any():
        raise InputError(f"no frame of {length} samples has a label at its centre")
    notes: tuple[str, ...] = ()
    if groups is None:
        blocks, titles = stretches(recordings, firsts, within, length)
        kept &= blocks >= 0
        members = np.array(titles, object)[blocks[kept]]
        if not kept.any():
            raise InputError(
                f"no frame of {length} samples lies within a labelled stretch; set a shorter frame"
            )
        notes = (
            "there is one recording, so folds hold out stretches of it, and frames that span two are left "
            "out; a new recording may do much worse",
        )
    else:
        members = np.array(groups, object)[owners[kept]]
    owners = owners[kept]
    if len(empty := np.setdiff1d(np.arange(len(names)), owners)):
        warn(f"left out {listed(names[at] for at in empty)}: no frame has a label at its centre")
    labels = label_array(list(classes))

    offsets = np.cumsum(rooms) - rooms
    joined = _joined(recordings, offsets, int(rooms.sum()))
    frames: np.ndarray | LazyFrames
    if is_whole and kept.all():
        frames = np.moveaxis(joined.reshape(*joined.shape[:-1], -1, length), -2, 0)
    else:
        frames = LazyFrames(joined, offsets[owners] + within[kept], length)
    if is_whole and short.any():
        notes = (f"signals of {sizes.min():,} to {length:,} samples were zero-padded to the longest",)
    return Signals(frames, labels[codes[kept]], np.array(names, object)[owners], members, rate, notes)


def _frame_and_hop(rate: float | None, frame: int | None, hop: int | None) -> tuple[int, int]:
    if not rate:
        length = frame or FRAME_WITHOUT_RATE
        return length, hop or max(1, length // 4)
    # A multiple of 64 needs no padding at the default depth.
    usual = min(MAX_FRAME, 64 * max(1, round(FRAME_SECONDS * rate / 64)))
    length = frame or usual
    # At low rates the frame is longer than 64 ms, and the hop keeps pace.
    return length, hop or max(1, min(round(HOP_SECONDS * rate), usual), min(length, usual) // 8)


def _joined(recordings: list[Recording], offsets: np.ndarray, total: int) -> np.ndarray:
    joined = recordings[0].samples
    if joined.shape[1] < total:
        dtype = np.result_type(*{each.samples.dtype for each in recordings})
        joined, nothing = np.zeros((len(joined), total), dtype), np.empty(0)
        for each, offset in zip(recordings, offsets, strict=True):
            joined[:, offset : offset + each.samples.shape[1]] = each.samples
            each.samples = nothing
            claim_memory(joined.nbytes, "the samples", "use fewer or shorter recordings")
    return joined[0] if len(joined) == 1 else joined
