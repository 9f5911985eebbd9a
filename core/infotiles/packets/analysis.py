"""From labelled signals to all that describes their bands, in one result."""

from dataclasses import dataclass

import numpy as np

from .._checks import Seed, generator
from .._errors import collected_warnings, warn
from .._signals import Signals, require_signals
from .energies import Window, packet_energies
from .gains import frame_classes, split_gains
from .rivals import quietest
from .shuffling import noise_floor, shuffle_runs


@dataclass(frozen=True, eq=False, repr=False)
class BandAnalysis:
    """Gains of every split, and the classes' energies that explain them. Energies are in dB."""

    criterion: str
    gains: np.ndarray
    noise_floor: float
    sample_rate: float | None
    classes: np.ndarray
    counts: np.ndarray
    """Frames in each class."""
    spectra: np.ndarray
    """Each class's mean energy in each of the narrowest bands."""
    quartiles: np.ndarray
    """Shape (classes, 3, nodes): the lower quartile, median and upper quartile of each node's energy."""
    notes: tuple[str, ...]

    @property
    def depth(self) -> int:
        return len(self.gains).bit_length()

    def __repr__(self) -> str:
        return (
            f"BandAnalysis({self.criterion!r}, {len(self.classes)} classes, depth {self.depth}, "
            f"highest gain {self.gains.max():.3g}, noise floor {self.noise_floor:.3g})"
        )


def analyse_bands(
    signals: Signals,
    wavelet: str = "db4",
    depth: int | str = "auto",
    window: Window = None,
    criterion: str = "cmi",
    *,
    shuffle: bool = False,
    rng: Seed = 0,
) -> BandAnalysis:
    """Energies, gains and noise floor in one call. `shuffle` first permutes the labels among whole runs."""
    require_signals(signals)
    random = generator(rng)
    with collected_warnings() as cautions:
        energies = packet_energies(signals.frames, wavelet, depth, window)
    warn(*cautions)
    codes, classes = frame_classes(signals.labels, len(energies))
    floor = noise_floor(energies, codes, signals.recordings, criterion, rng=random)
    if shuffle:
        codes = shuffle_runs(codes, signals.recordings, random)
    gains, counts = split_gains(energies, codes, criterion), np.bincount(codes)
    if energies.ndim == 3:
        energies = energies.mean(axis=1)
    silence = quietest(energies[:, 0])
    means, quartiles = [], []
    for code in range(len(classes)):
        of_class = energies[codes == code]
        means.append(of_class[:, len(gains) :].mean(axis=0))
        quartiles.append(np.quantile(of_class, [0.25, 0.5, 0.75], axis=0))
    spectra, spreads = (10 * np.log10(np.maximum(values, silence)) for values in (means, quartiles))
    notes = (*signals.notes, *cautions)
    return BandAnalysis(
        criterion, gains, floor, signals.sample_rate, classes, counts, spectra, spreads, notes
    )
