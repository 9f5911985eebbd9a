"""New recordings, read in the light of the model that is to name them."""

from collections.abc import Collection
from typing import Any

import numpy as np

from .._support.checks import number_between
from .._support.errors import InputError, listed, warn
from ..containers.recordings import MAX_RATE, Recordings
from ..readers.files import Source
from ..readers.signals.reading import whole_recordings
from ..readers.signals.recordings import Expected, Request
from .classifier import TileClassifier
from .tiling import Tiling

# A recording with less than this share of a typical example is unlike those of training.
SHORT = 1 / 8


def read_for(
    model: TileClassifier,
    path: Source,
    *,
    label: str | None = None,
    sample_rate: float | None = None,
    resample: float | None = None,
    variable: str | None = None,
    mono: bool = False,
    rows: str | None = None,
    time: str | None = None,
    time_unit: str | None = None,
    channels: str | Collection[str] = (),
    **table: Any,
) -> Recordings:
    """The options are those of `read_recordings`. The model's channels, length and rate settle the rest."""
    tiling = model._reducer.tiling
    rate, length = tiling.sample_rate, tiling.required_length
    if rate and resample not in (None, rate):
        raise InputError(f"recordings are converted to the model's {rate:g} Hz, so leave out resample")
    if rate and length and sample_rate is not None:
        length = round(length * number_between("sample_rate", sample_rate, 0, MAX_RATE) / rate)
    if mono and tiling.channels > 1:
        raise InputError(f"the model takes {tiling.channels} channels, so leave out mono")
    expected = Expected(None if mono else tiling.channels, length, rate)
    request = Request(
        label,
        None,
        variable,
        None,
        sample_rate,
        rows,
        time,
        time_unit,
        channels,
        table,
        False,
        expected=expected,
    )
    recordings = whole_recordings(path, request, (), rate or resample, mono)
    if recordings.sample_rate and not rate:
        warn("the model has no sample rate, so these recordings must have that of its training")
    _check_lengths(recordings, tiling)
    return recordings


def _check_lengths(recordings: Recordings, tiling: Tiling) -> None:
    """The model itself cannot know that a wrong length may come from how a table was understood."""
    lengths, required = recordings.lengths, tiling.required_length
    is_short = lengths < SHORT * tiling.length
    # Converting the rate may round a length either way.
    slack = int(bool(tiling.sample_rate) and (recordings.source_rates != tiling.sample_rate).any())
    is_unfit = abs(lengths - required) > slack if required else is_short
    if recordings.are_rows and recordings.channels == tiling.channels == 1 and is_unfit.all():
        has_spare = required and lengths[0] > required
        advice = "; if a column holds labels, remove it, or in a table set label to it" if has_spare else ""
        raise InputError(
            f"each row was read as a signal, and {recordings.names[0]} has {lengths[0]:,} samples, but the "
            f"model takes {'' if required else 'about '}{required or tiling.length:,}{advice}"
        )
    if not required and is_short.any():
        names = listed(recordings.names[np.flatnonzero(is_short)], 3)
        warn(f"the model was trained on far longer recordings than {names}, so it may well be wrong there")
