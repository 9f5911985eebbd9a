"""What EDF files and WFDB records share: named channels with rates, and annotations."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..._support.errors import InputError, listed
from ...containers.recordings import MAX_RATE, Segments
from .recordings import Request

MAX_ANNOTATIONS = 1_000_000


class Channel(NamedTuple):
    name: str
    unit: str
    rate: float


@contextmanager
def refusing_damage(name: str, kind: str) -> Iterator[None]:
    """The libraries answer a damaged file with a dozen kinds of exception."""
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{name} is truncated, damaged or not {kind}") from error


def wanted_channels(channels: list[Channel], name: str, request: Request) -> list[int]:
    """Their places. They share one rate."""
    places = request.chosen([each.name for each in channels], name)
    # BioSemi keeps its triggers in a channel.
    places = places or [at for at, each in enumerate(channels) if each.name != "Status"]
    by_rate = defaultdict(list)
    for at in places:
        by_rate[channels[at].rate].append(channels[at].name)
    if len(by_rate) > 1:
        kinds = "; ".join(f"{rate:g} Hz in {listed(names)}" for rate, names in list(by_rate.items())[:8])
        raise InputError(f"{name} has channels at different rates: {kinds}; set channels to some of one rate")
    if not places:
        raise InputError(f"{name} holds no signal")
    if not 1 / MAX_RATE < channels[places[0]].rate < MAX_RATE:
        raise InputError(f"{name} states a sample rate of {channels[places[0]].rate:g} Hz")
    request.require_channels(len(places), name, "set channels to those to read")
    return places


def in_words(channels: list[Channel]) -> str:
    return f"channels {listed(f'{each.name} ({each.unit})' if each.unit else each.name for each in channels)}"


def require_few_annotations(count: int, name: str) -> None:
    if count > MAX_ANNOTATIONS:
        raise InputError(f"{name} has more annotations than the limit of {MAX_ANNOTATIONS:,}")


def until_next(times: np.ndarray, labels: list[str]) -> Segments:
    """Each label holds from its time to that of the next."""
    return Segments(times, np.append(times[1:], np.inf), np.array(labels, object))


def within(segments: Segments | None, start: float, seconds: float) -> Segments | None:
    """The stretches of a part of a recording, timed from its start."""
    if segments is None:
        return None
    own = slice(segments.ends.searchsorted(start, "right"), segments.starts.searchsorted(start + seconds))
    starts, ends = (np.clip(times[own] - start, 0, seconds) for times in (segments.starts, segments.ends))
    kept = ends > starts
    return Segments(starts[kept], ends[kept], segments.labels[own][kept])
