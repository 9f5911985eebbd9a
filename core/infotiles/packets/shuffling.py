"""What gains look like when the labels mean nothing."""

from collections.abc import Sized

import numpy as np
from numpy.typing import ArrayLike

from .._support.checks import Seed, generator, whole_number
from .._support.errors import InputError
from .._support.labels import checked_labels, group_codes
from .gains import split_gains

# The best gain of meaningless labels is the highest of 20 one time in 20.
SHUFFLES = 19
# A shuffle of few runs may only rename the classes, and must then tie, though it adds up in another order.
ROUNDING = 1e-9


def shuffle_runs(labels: ArrayLike, recordings: ArrayLike | None = None, rng: Seed = 0) -> np.ndarray:
    """Permute labels among whole runs: stretches of one label in one recording.

    Neighbouring frames overlap, so a shuffle frame by frame would understate what chance can do.

    Parameters
    ----------
    labels : array_like
        The class of each frame.
    recordings : array_like, optional
        The recording of each frame. Without it, all frames count as one recording.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the shuffle. The same seed gives the same result, and None a fresh one.

    Returns
    -------
    numpy.ndarray
        A label for each frame. The frames of a run still share one.

    Examples
    --------
    >>> import infotiles as it
    >>> "".join(it.shuffle_runs(list("aaabbc")))
    'cccaab'
    """
    if not isinstance(labels, Sized):
        raise InputError("labels must be a flat list with one entry for each frame")
    values = checked_labels("labels", labels, len(labels))
    sources = (
        np.zeros(len(values)) if recordings is None else group_codes("recordings", recordings, len(values))
    )
    starts = run_starts(values, sources)
    return generator(rng).permutation(values[starts])[starts.cumsum() - 1]


def run_starts(labels: np.ndarray, recordings: np.ndarray) -> np.ndarray:
    """A mask of the frames that begin a run."""
    return np.r_[True, (labels[1:] != labels[:-1]) | (recordings[1:] != recordings[:-1])][: len(labels)]


def noise_floor(
    energies: ArrayLike,
    labels: ArrayLike,
    recordings: ArrayLike | None = None,
    criterion: str = "cmi",
    *,
    shuffles: int = 4,
    rng: Seed = 0,
) -> float:
    """Find the highest gain that any split reaches when the labels mean nothing.

    The labels are shuffled by whole runs, as in `shuffle_runs`. A real gain below the floor could be chance.
    Where the labels mean nothing, the best gain beats it one time in ``shuffles + 1``. So pass 19, as
    `analyse_bands` does, for a test at the 5% level.

    Parameters
    ----------
    energies : array_like
        What `packet_energies` gives, of shape (frames, nodes) or (frames, channels, nodes); not its
        logarithm.
    labels : array_like
        The class of each frame.
    recordings : array_like, optional
        The recording of each frame. Without it, all frames count as one recording.
    criterion : {"cmi", "cmi-product", "energy", "kl", "fisher"}, default "cmi"
        How a split's gain is measured; see `split_gains`.
    shuffles : int, default 4
        The number of shuffles.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the shuffles. The same seed gives the same result, and None a fresh one.

    Returns
    -------
    float
        The highest gain of any node in any shuffle.

    Examples
    --------
    >>> import infotiles as it
    >>> signals = it.datasets.planted_bands([(0, 1000)], amplitude=3, per_class=16)
    >>> energies = it.packet_energies(signals.frames, depth=2)
    >>> round(it.noise_floor(energies, signals.labels, signals.recordings), 2)
    0.02
    """
    random = generator(rng)
    return max(
        float(split_gains(energies, shuffle_runs(labels, recordings, random), criterion).max())
        for _ in range(whole_number("shuffles", shuffles, 1))
    )


def floor_of(shuffled_gains: np.ndarray) -> float:
    highest = float(shuffled_gains.max())
    return highest + ROUNDING * max(abs(highest), 1e-3)
