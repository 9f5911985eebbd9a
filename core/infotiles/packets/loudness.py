"""Ignoring how loud frames are, and noticing where loudness hides the bands that differ.

Energies have shape (frames, channels, nodes).
"""

import math
from typing import Any

import numpy as np

from .._support.errors import InputError
from .._support.hosting import checkpoint
from .._support.threads import thread_map
from ..trees.nodes import child_columns, columns_at, depth_of
from .cmi import balance_gains, cells_for, information_in
from .silence import energy_floor

# Estimates of information fall a little short, so this share of the classes' entropy counts as all of it.
NEARLY_ALL = 0.9
# A split is hidden if cmi credits it with less than one part in this many of what its halves' balance tells.
HIDDEN_RATIO = 20


def checked_loudness(loudness: Any, allowed: str = "True or False") -> bool:
    if not isinstance(loudness, bool | np.bool_):
        raise InputError(f"loudness must be {allowed}, not {loudness!r}")
    return bool(loudness)


def make_shares(energies: np.ndarray) -> None:
    """In place, as though each frame had been scaled to an energy of 1. Channels keep their proportions."""
    whole = energies[..., :1].sum(axis=1, keepdims=True)
    np.divide(energies, whole, out=energies, where=whole > 0)


def told_alone(energies: np.ndarray, labellings: np.ndarray, loudness: bool) -> np.ndarray:
    """The information in each node's energy over all channels, with a row for each of `labellings`.

    Without `loudness` it is taken over the frame's median band. In shares, one loud band would lower all the
    others, which would then seem to differ too.
    """
    energies = energies[:, 0] if energies.shape[1] == 1 else energies.sum(axis=1)
    level: np.ndarray | float = 1.0
    if not loudness:
        narrowest = energies[:, columns_at(depth_of(energies.shape[-1]))]
        level = np.maximum(np.median(narrowest, axis=1), energy_floor(energies))

    def of_node(node: int) -> np.ndarray:
        return information_in(energies[:, node] / level, labellings)

    return np.column_stack(thread_map(of_node, range(energies.shape[-1])))


def hides_splits(energies: np.ndarray, codes: np.ndarray, gains: np.ndarray, alone: np.ndarray) -> bool:
    """Whether some band's halves clearly differ by class, though its own energy leaves them little to gain.

    `gains` are those of cmi. With them and with `alone`, loudness counted.
    """
    # Five standard deviations of what independent frames show by chance, which follows χ².
    noise = 5 * math.sqrt((cells_for(codes) - 1) * codes.max() / 2) / len(codes)
    of_parents = alone[: len(gains)]
    # With few frames, even values that part the classes perfectly are estimated well short of the entropy.
    (perfect,) = information_in(codes + np.linspace(0, 0.5, len(codes)), codes[np.newaxis])
    is_saturated = of_parents >= NEARLY_ALL * perfect
    needed = np.where(is_saturated, 2 * noise, HIDDEN_RATIO * (np.maximum(gains, 0) + noise))
    # A balance tells no more than its parent and its gain together, which spares most nodes the test.
    for node in np.flatnonzero(of_parents + gains > needed):
        family = energies[:, :, np.array([0, node, *child_columns(node)])]
        told = [balance_gains(channel, codes[np.newaxis]) for channel in family.transpose(1, 2, 0)]
        checkpoint()
        if np.mean(told) > needed[node]:
            return True
    return False
