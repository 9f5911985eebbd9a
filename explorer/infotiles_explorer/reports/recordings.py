"""Recordings as the command line and the page ask for them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import infotiles as it
from infotiles.frontend.recordings import without


@dataclass(frozen=True, eq=False, repr=False)
class Recordings(it.Signals):
    reading: dict[str, Any] = field(default_factory=dict)
    """The arguments of `read_signals` that gave them, for a script to repeat."""
    path: Path | None = None


def read(source: Path, exclude: tuple[str, ...] = (), **options: Any) -> Recordings:
    """Each of `exclude` is a comma list."""
    signals = it.read_signals(source, **options)
    unwanted = [name for text in exclude for name in classes_in(text, signals)]
    # header=0 and dayfirst=False are choices too.
    reading = {
        name: value
        for name, value in (options | {"exclude": unwanted}).items()
        if value or (value is not None and name in ("header", "dayfirst"))
    }
    return Recordings(**vars(signals.without(unwanted)), reading=reading, path=source)


def read_whole(source: Path, exclude: tuple[str, ...] = (), **options: Any) -> it.Recordings:
    """As `read`, but the recordings are not cut into frames."""
    recordings = it.read_recordings(source, **options)
    return without(recordings, [name for text in exclude for name in classes_in(text, recordings)])


def classes_in(text: str, signals: it.Signals | it.Recordings) -> list[str]:
    return names_in(text, set(map(str, set(_labels(signals)))))


def names_in(text: str, known: Collection[str]) -> list[str]:
    """The names in a comma list. The longest run of pieces that is a known name is taken as one."""
    pieces, names = text.split(","), []
    while pieces:
        runs = (count for count in range(len(pieces), 1, -1) if ",".join(pieces[:count]).strip() in known)
        count = next(runs, 1)
        names.append(",".join(pieces[:count]).strip())
        del pieces[:count]
    return [name for name in names if name]


def _labels(signals: it.Signals | it.Recordings) -> np.ndarray:
    if isinstance(signals, it.Recordings) and signals.segments is not None:
        return np.concatenate([own.labels for own in signals.segments])
    return np.asarray(signals.labels)
