"""What kind of signals a model is for, and how its recordings become examples."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._support.checks import whole_number
from .._support.errors import InputError
from .._support.hosting import claim_memory
from ..containers.recordings import MAX_SAMPLES, Recordings
from .silence import STRETCH_SECONDS, sounding_span

RECORDINGS_LOOKED_AT = 16
SAMPLES_LOOKED_AT = 2**18
# Sound has at least this rate and length, and crosses its mean this often in a second.
SOUND_RATE, SOUND_SECONDS, SOUND_CROSSINGS = 4000, 0.016, 100
# With no rate it takes more to pass for sound, and then durations are reckoned at the usual rate.
USUAL_RATE, UNRATED_SECONDS, UNRATED_CROSSINGS = 8000, 0.3, 300
# Shorter sounds of one length are frames, whose silent ends are part of them.
WHOLE_SOUND_SECONDS = 0.15
# Recordings are cut into frames if they are very long, or if they are long and the classes have few.
LONG_SECONDS, VERY_LONG_SECONDS, FEW_RECORDINGS = 1, 16, 6
FRAMES_END_TO_END = 10
FRAME_SECONDS = (0.06, 1.1)
SHORTEST_FRAME = 8
# Lengths that differ by less than this share have one axis of time.
ALIKE = 0.05
FAINTEST, SMALLEST_SCALE = 1e-4, 1e-30


@dataclass(frozen=True)
class Tiling:
    """All that a tile's value depends on, beside the tile and the recording."""

    sample_rate: float | None
    channels: int
    is_sound: bool
    loudness: bool
    """Whether a sound's gain, and the silence around it, count."""
    length: int
    """The samples in a typical example."""
    is_even: bool
    """Whether the examples last about as long as each other."""
    required_length: int | None
    """The samples that every recording must have, for series that all had one length."""
    trims: bool
    frame: int | None
    hop: int | None
    is_timed: bool
    least_scales: tuple[float, ...]
    """For each channel, the size that a constant signal is taken to have, so that it is no wild outlier."""

    @property
    def keeps_scale(self) -> bool:
        return self.loudness or not self.is_sound

    def span(self, samples: np.ndarray) -> tuple[int, int]:
        """The part of a recording that sounds."""
        return _span(samples, self.sample_rate)


def tiling_of(recordings: Recordings, loudness: Any, frame: Any, hop: Any) -> Tiling:
    """Decided from a few recordings, and from how many each class has, but not from what parts classes."""
    if not isinstance(loudness, bool | np.bool_):
        raise InputError(f"loudness must be True or False, not {loudness!r}")
    rate, lengths, is_timed = recordings.sample_rate, recordings.lengths, recordings.segments is not None
    typical = int(np.median(lengths))
    sounds, spreads = _look_at(recordings, typical)
    is_sound = sounds is not None
    second = rate if is_sound and rate else USUAL_RATE
    is_whole = typical >= WHOLE_SOUND_SECONDS * second or bool(np.ptp(lengths))
    trims = is_sound and is_whole and not loudness and not is_timed
    lengths = sounds if trims and sounds is not None else lengths
    length = int(np.median(lengths))

    if not (is_given := frame is not None):
        frame = _usual_frame(recordings, length, second, is_sound)
    if frame is not None:
        length = frame = whole_number("frame", frame, 2, MAX_SAMPLES)
        if is_given and frame > recordings.lengths.max():
            raise InputError(f"a frame of {frame:,} samples is longer than every recording")
        usual = max(1, frame // (4 if is_timed else 2))
        hop = usual if hop is None else whole_number("hop", hop, 1, MAX_SAMPLES)
    elif hop is not None:
        raise InputError("these recordings are taken whole, so hop needs frame too")
    is_even = frame is not None or bool(np.ptp(lengths) <= ALIKE * length)
    required = length if frame is None and not is_sound and not np.ptp(lengths) else None
    least = np.maximum(FAINTEST * spreads * (loudness or not is_sound), SMALLEST_SCALE)
    return Tiling(
        sample_rate=rate,
        channels=recordings.channels,
        is_sound=is_sound,
        loudness=bool(loudness),
        length=length,
        is_even=is_even,
        required_length=required,
        trims=trims,
        frame=frame,
        hop=hop,
        is_timed=is_timed,
        least_scales=tuple(least.tolist()),
    )


def claim_for_whole(recordings: Recordings, lengths: np.ndarray, frames: int = 0) -> None:
    """For recordings of these lengths that are held at once, with their copies in double precision."""
    size = 28 * recordings.channels * int(lengths.sum()) + 100 * frames
    claim_memory(size, f"a recording of {lengths.max():,} samples", "split it, or resample to a lower rate")


def power_of_two(most: float) -> int:
    """The largest that is at most `most`, or 1."""
    return 1 << max(int(most).bit_length() - 1, 0)


def _span(samples: np.ndarray, rate: float | None) -> tuple[int, int]:
    return sounding_span(samples.astype(float, copy=False), round(STRETCH_SECONDS * (rate or USUAL_RATE)))


def _look_at(recordings: Recordings, typical: int) -> tuple[np.ndarray | None, np.ndarray]:
    """How long a few recordings sound, or None if they are no sound; and each channel's usual spread."""
    rate = recordings.sample_rate
    seconds, often = (SOUND_SECONDS, SOUND_CROSSINGS) if rate else (UNRATED_SECONDS, UNRATED_CROSSINGS)
    may_sound = (rate or USUAL_RATE) >= SOUND_RATE and typical >= seconds * (rate or USUAL_RATE)
    lengths, crossings, spreads = [], [], []
    for row in np.unique(np.linspace(0, len(recordings) - 1, RECORDINGS_LOOKED_AT).astype(int)):
        claim_for_whole(recordings, recordings.lengths[[row]])
        samples = recordings[row]
        start, end = _span(samples, rate) if may_sound else (0, samples.shape[1])
        if end > start:
            part = samples[:, start : min(end, start + SAMPLES_LOOKED_AT)].astype(float)
            lengths.append(end - start)
            spreads.append(part.std(axis=1))
            if may_sound:
                crossings.append(np.diff(part > part.mean(axis=1, keepdims=True)).mean(axis=1).max())
    is_sound = bool(crossings) and np.median(crossings) * (rate or USUAL_RATE) >= often
    return np.array(lengths) if is_sound else None, np.median(spreads or [[0] * recordings.channels], axis=0)


def _usual_frame(recordings: Recordings, length: int, second: float, is_sound: bool) -> int | None:
    if recordings.segments is not None:
        spans = [
            (own.ends - own.starts)[~np.isin(own.labels, list(recordings.excluded))]
            for own in recordings.segments
        ]
        wanted = np.median(np.concatenate(spans)) * (recordings.sample_rate or 1)
    else:
        assert recordings.labels is not None
        per_class = len(recordings) / len(set(recordings.labels.tolist()))
        if length < (LONG_SECONDS if per_class < FEW_RECORDINGS else VERY_LONG_SECONDS) * second:
            return None
        wanted = min(per_class * length / FRAMES_END_TO_END, length / 2)
    shortest = 2 * power_of_two(FRAME_SECONDS[0] * second) if is_sound else SHORTEST_FRAME
    return max(shortest, power_of_two(min(wanted, FRAME_SECONDS[1] * second)))
