"""What each class looks and sounds like, before any band is chosen."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from .._support.errors import InputError
from .._support.hosting import checkpoint
from ..containers.signals import LazyFrames, Signals, require_signals
from .bands import example_of

SEGMENT = 256
MAX_SAMPLES_OF_A_CLASS = 2**18
# As a share of the highest power. Silence would otherwise have no logarithm.
FAINTEST = 1e-12


def class_spectra(signals: Signals) -> pd.DataFrame:
    """Measure each class's mean power spectrum, by Welch's method.

    Each frame loses its mean, and is cut into half-overlapping segments of up to 256 samples under a Hann
    window. Channels are averaged. A class with more than 2**18 samples is measured on evenly spread frames.

    Parameters
    ----------
    signals : Signals
        The labelled frames.

    Returns
    -------
    pandas.DataFrame
        Powers in dB, with a row for each class, in sorted order, and a column for each frequency: in Hz, or
        in cycles per sample if there is no sample rate. White noise of variance 1 lies at 0 dB.

    Examples
    --------
    >>> import infotiles as it
    >>> spectra = it.class_spectra(it.datasets.planted_bands([(1000, 1250)], amplitude=5, per_class=50))
    >>> spectra.shape
    (2, 129)
    >>> bool(1000 < spectra.iloc[0].idxmax() < 1250)
    True
    """
    require_signals(signals)
    if not (size := int(np.prod(signals.frames.shape[1:]))) or not len(signals.frames):
        raise InputError("there are no samples to take a spectrum of")
    classes, codes = np.unique(signals.labels, return_inverse=True)
    length = min(SEGMENT, signals.frames.shape[-1])
    window = np.hanning(length + 2)[1:-1]
    powers = []
    for rows in np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1]):
        checkpoint()
        count = min(len(rows), max(1, MAX_SAMPLES_OF_A_CLASS // size))
        frames = signals.frames[rows[np.linspace(0, len(rows) - 1, count).astype(int)]]
        frames = frames[..., :MAX_SAMPLES_OF_A_CLASS].astype(float)
        frames -= frames.mean(axis=-1, keepdims=True)
        segments = sliding_window_view(frames, length, axis=-1)[..., :: max(1, length // 2), :]
        power = np.abs(np.fft.rfft(segments * window)) ** 2
        powers.append(power.reshape(-1, power.shape[-1]).mean(axis=0) / (window @ window))
    floor = FAINTEST * np.max(powers) or FAINTEST
    frequencies = np.fft.rfftfreq(length, 1 / (signals.sample_rate or 1))
    return pd.DataFrame(
        10 * np.log10(np.maximum(powers, floor)),
        pd.Index(classes, name="class"),
        pd.Index(frequencies, name="frequency"),
    )


def sound_of(signals: Signals, label: object, most: int, pause: int) -> np.ndarray:
    """Up to `most` samples of the first channel of this class alone: its longest runs, in turn."""
    frames, rows = signals.frames, np.flatnonzero(signals.labels == label)
    if not isinstance(frames, LazyFrames):
        return example_of(signals, label, most)
    recordings, edge = signals.recordings[rows], frames.shape[-1] // 4
    runs = np.split(rows, 1 + np.flatnonzero((np.diff(rows) > 1) | (recordings[1:] != recordings[:-1])))
    pieces: list[np.ndarray] = []
    for run in sorted(runs, key=len, reverse=True):
        if (room := most - sum(map(len, pieces))) <= 0:
            break
        # The ends of a run lie partly in its neighbours, and would click.
        piece = np.atleast_2d(frames.stretch(run[0], run[-1]))[0, edge : -edge or None][:room].astype(float)
        from_end = np.minimum(np.arange(1, len(piece) + 1), np.arange(len(piece), 0, -1))
        pieces += [(piece - piece.mean()) * np.minimum(1, from_end / (edge + 1)), np.zeros(pause)]
    return np.concatenate(pieces[:-1])
