"""What each split of the packet tree gains, under a choice of criteria."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .._support.checks import one_of, real_array
from .._support.errors import InputError
from .._support.hosting import checkpoint
from .._support.labels import coded_classes
from .._support.threads import thread_map
from ..trees.nodes import child_columns
from .cmi import balance_gains, cmi_gain, cmi_gains, product_cmi_gain
from .rivals import energy_gain, fisher_gain, kl_gain

# From rows for the energies of the frame, the parent and its two children, and the classes, to a gain.
Criterion = Callable[[np.ndarray, np.ndarray], float]

CRITERIA: dict[str, Criterion] = {
    "cmi": cmi_gain,
    "cmi-product": product_cmi_gain,
    "energy": energy_gain,
    "kl": kl_gain,
    "fisher": fisher_gain,
}
# Shuffled labels would gain the same under these, so they have no noise floor.
BLIND_TO_LABELS = ("energy",)


def split_gains(
    energies: ArrayLike, labels: ArrayLike, criterion: str = "cmi", *, workers: int | None = None
) -> np.ndarray:
    """Measure how much splitting each band in two helps to tell the classes apart.

    Parameters
    ----------
    energies : array_like
        What `packet_energies` gives, of shape (frames, nodes) or (frames, channels, nodes); not its
        logarithm.
    labels : array_like
        The class of each frame.
    criterion : {"cmi", "cmi-product", "energy", "kl", "fisher"}, default "cmi"
        How a gain is measured.

        - "cmi" estimates I(children's energies; class | parent's energy) in nats, and takes off the sampling
          bias, so a useless split scores about 0, on either side.
        - "cmi-product" is the thesis's estimate of the same [1]_, in nats. Its level is mostly bias.
        - "energy" is the parent's mean share of its frame's energy [2]_. It ignores the labels.
        - "kl" is the gain in divergence between the classes' shares of energy [3]_.
        - "fisher" is the gain in between-class over within-class scatter of the log energies [4]_.
    workers : int, optional
        The number of local threads. By default there is one for each usable core.

    Returns
    -------
    numpy.ndarray
        One gain for each internal node, in the order of the columns of `packet_energies`. With several
        channels, a node's gain is the mean over them.

    References
    ----------
    .. [1] J. Silva, "On Optimal Signal Representation for Statistical Learning and Pattern Recognition", PhD
       thesis, University of Southern California, 2008, section 3.5.
    .. [2] T. Chang and C. J. Kuo, "Texture analysis and classification with tree-structured wavelet
       transform", IEEE Transactions on Image Processing 2(4), 429–441, 1993.
    .. [3] N. Saito and R. R. Coifman, "Local discriminant basis", Proceedings of SPIE 2303, 2–14, 1994.
    .. [4] K. Etemad and R. Chellappa, "Separability-based multiscale basis selection and feature extraction
       for signal and image classification", IEEE Transactions on Image Processing 7(10), 1453–1465, 1998.

    Examples
    --------
    >>> import infotiles as it
    >>> signals = it.datasets.planted_bands([(0, 1000)], amplitude=3, per_class=16)
    >>> energies = it.packet_energies(signals.frames, depth=2)
    >>> it.split_gains(energies, signals.labels).round(2)  # The root, its lower half, its upper half.
    array([ 0.68,  0.68, -0.01])
    """
    one_of("criterion", criterion, CRITERIA)
    by_channel = _checked_energies(energies)
    codes, _ = frame_classes(labels, len(by_channel))
    return gains_on(by_channel, slice(None), codes[np.newaxis], criterion, workers=workers)[0]


def gains_on(
    energies: np.ndarray,
    rows: np.ndarray | slice,
    labellings: np.ndarray,
    criterion: str,
    loudness: bool = True,
    workers: int | None = None,
) -> np.ndarray:
    """A row of gains for each row of `labellings`, which gives the classes of some `rows` of the energies.

    These are checked, and of shape (frames, channels, nodes). Without `loudness` they are shares.
    """
    of_frames = energies[rows, :, 0].T.copy()

    def of_family(family: np.ndarray) -> np.ndarray:
        checkpoint()
        if criterion == "cmi":
            return (cmi_gains if loudness else balance_gains)(family, labellings)
        if criterion == "cmi-product" and not loudness:
            family = np.divide(family, family[1], out=np.zeros_like(family), where=family[1] > 0)
        return np.array([CRITERIA[criterion](family, classes.astype(np.int64)) for classes in labellings])

    def of_node(node: int) -> np.ndarray:
        below = (energies[rows, :, column].T for column in (node, *child_columns(node)))
        families = np.ascontiguousarray(np.stack([of_frames, *below], axis=1))
        return np.mean(list(map(of_family, families)), axis=0)

    return np.column_stack(thread_map(of_node, range(energies.shape[-1] // 2), workers))


def frame_classes(labels: ArrayLike, frames: int, most: float = math.inf) -> tuple[np.ndarray, np.ndarray]:
    """The number of each frame's class, and the classes in order."""
    codes, classes = coded_classes("labels", labels, frames, most=most)
    if len(classes) == frames:
        raise InputError("every frame has a class of its own; labels must name classes that frames share")
    return codes, classes


def _checked_energies(energies: ArrayLike) -> np.ndarray:
    values = real_array("energies", energies)
    nodes = values.shape[-1] if values.ndim in (2, 3) and values.size else 0
    if nodes < 3 or nodes & (nodes + 1):
        raise InputError(
            f"energies must have a row for each frame and 2**(depth + 1) - 1 columns, as packet_energies "
            f"gives them, not shape {values.shape}"
        )
    if not 0 <= values.min() <= values.max() < np.inf:
        raise InputError("energies must be finite and not negative; do not pass their logarithms")
    return values.reshape(len(values), -1, nodes)
