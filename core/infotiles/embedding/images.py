"""Images as sets of points (column, row, value), one set for each channel."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from scipy import fft

from .._support.checks import Seed, generator, one_of
from .._support.hosting import checkpoint, claim_memory
from .._support.threads import thread_map
from ..containers.images import prepared_image
from .distances import Reference
from .sets import Pool, members
from .strays import UNBOUNDED, Range, usual_range, without_strays

FEATURES = ("intensity", "gabor")
GABOR_FREQUENCIES = 0.25 / np.sqrt(2) ** np.arange(5)
GABOR_ANGLES = np.arange(8) * np.pi / 8
# Gabor magnitudes are smooth, so every second row and column holds nearly all that they have.
GABOR_STEP = 2
# A spectrum takes up to 0.3 MB, so those of further images are computed again for each filter.
SPECTRA_KEPT = 500
# Cuts, partitions and binning. Magnitudes are skewed, and so smooth that they support few cells.
DEFAULTS: dict[str, tuple[Any, ...]] = {"intensity": ("auto", 30, "uniform"), "gabor": (3, 8, "quantile")}


def image_distances(
    images: Any,
    features: str = "intensity",
    cuts: int | str = "auto",
    partitions: int | str = "auto",
    binning: str = "auto",
    rng: Seed = 0,
) -> np.ndarray:
    """Measure how far apart images are, by the Fisher distances between their histograms.

    Each channel of an image is a set of points (column, row, value). The distance is the mean over channels,
    each with partitions of its own. A few stray pixels far beyond the range of all the images, such as
    saturated ones, are replaced by ordinary values of their image.

    Parameters
    ----------
    images : list, dict, array or Sets
        The images, each of shape (rows, columns) or (rows, columns, colours). Their sizes may differ. One
        with a side above 128 pixels is shrunk to that.
    features : {"intensity", "gabor"}, default "intensity"
        What is compared: "intensity" has a channel for each colour, and "gabor" the magnitudes of 40 filters,
        which see texture and orientation.
    cuts : int or "auto", default "auto"
        The number of random cuts on each axis of a partition. "auto" grows with the size of the images for
        intensity, and is 3 for Gabor channels.
    partitions : int or "auto", default "auto"
        The number of random partitions of each channel. "auto" is 30 for intensity, and 8 for Gabor channels.
    binning : {"auto", "quantile", "uniform"}, default "auto"
        Whether cuts are drawn at quantiles of all the images together, or uniformly over their range. "auto"
        is uniform for intensity, and quantiles for Gabor channels.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the cuts. The same seed gives the same result, and None a fresh one.

    Returns
    -------
    numpy.ndarray
        A symmetric matrix of shape (images, images), with distances from 0 to π.

    References
    ----------
    .. [1] The paper "Histogram-based embedding for learning on statistical manifolds".
    .. [2] Lades et al., 1993, for the Gabor filters.

    Examples
    --------
    >>> import numpy as np
    >>> import infotiles as it
    >>> dark, light = np.zeros((8, 8)), np.ones((8, 8))
    >>> it.image_distances([dark, dark, light]).round(2)
    array([[0.  , 0.  , 3.14],
           [0.  , 0.  , 3.14],
           [3.14, 3.14, 0.  ]])
    """
    references = image_references(prepared(images), features, cuts, partitions, binning, rng)
    return mean_of(reference.distances() for reference in references)


def mean_of(matrices: Iterator[np.ndarray]) -> np.ndarray:
    """Holding one at a time."""
    total, count = next(matrices), 1
    for matrix in matrices:
        total, count = total + matrix, count + 1
    return total / count


def image_references(
    images: list[np.ndarray], features: str, cuts: int | str, partitions: Any, binning: str, rng: Seed
) -> Iterator[Reference]:
    chosen = zip((cuts, partitions, binning), DEFAULTS[one_of("features", features, FEATURES)], strict=True)
    settings: list[Any] = [default if given == "auto" else given for given, default in chosen]
    random = generator(rng)
    for pool in channel_pools(images, features, max(image.shape[2] for image in images)):
        # Pixels lie on a lattice and are no random sample, so there is no sampling floor to remove.
        made = [Reference.of(pool, settings[0], settings[1], settings[2], random, 0.0, False, "all")]
        del pool  # Neither may outlive its use.
        yield made.pop()


def prepared(images: Any, usual: Range | None = None) -> list[np.ndarray]:
    """`usual` is the range of earlier images, with which these are to be compared."""
    mends = usual != UNBOUNDED  # The oldest stored models take every pixel as it is.
    arrays = [prepared_image(name, image, mends) for name, image in members(images, "image").items()]
    usual = usual or usual_range(arrays)
    return [without_strays(image, usual) for image in arrays]


def channel_pools(images: list[np.ndarray], features: str, colours: int) -> Iterator[Pool]:
    if one_of("features", features, FEATURES) == "intensity":
        for colour in range(colours):
            yield _pool(
                [image[..., colour] if image.shape[2] == colours else image.mean(axis=2) for image in images]
            )
        return
    margin = round(2 / GABOR_FREQUENCIES[-1])
    spectra = [_spectrum(image, margin) for image in images[:SPECTRA_KEPT]]

    def magnitudes(response: Callable[[tuple[int, ...]], np.ndarray], at: int) -> np.ndarray:
        spectrum = spectra[at] if at < len(spectra) else _spectrum(images[at], margin)
        filtered = fft.ifft2(spectrum * response(spectrum.shape))[margin:, margin:]
        return np.abs(filtered[: images[at].shape[0] : GABOR_STEP, : images[at].shape[1] : GABOR_STEP])

    for frequency in GABOR_FREQUENCIES:
        for angle in GABOR_ANGLES:
            response = cache(partial(_gabor, frequency=frequency, angle=angle))
            yield _pool(thread_map(partial(magnitudes, response), range(len(images))))


def _spectrum(image: np.ndarray, margin: int) -> np.ndarray:
    """Of the image mirrored at its edges, which would otherwise look like edges in the picture."""
    grey = image.mean(axis=2)
    widths = [(margin, fft.next_fast_len(side + 2 * margin) - side - margin) for side in grey.shape]
    return fft.fft2(np.pad(grey - grey.mean(), widths, "reflect"))


def _gabor(shape: tuple[int, ...], frequency: float, angle: float) -> np.ndarray:
    """The response of a filter whose envelope's standard deviation is one wavelength, as in Lades et al."""
    down, across = fft.fftfreq(shape[0])[:, np.newaxis], fft.fftfreq(shape[1])
    squared = (across / frequency - np.cos(angle)) ** 2 + (down / frequency - np.sin(angle)) ** 2
    return np.exp(-2 * np.pi**2 * squared).astype(np.float32)


def _pool(planes: list[np.ndarray]) -> Pool:
    starts = np.cumsum([0, *(plane.size for plane in planes)])
    claim_memory(18 * starts[-1], f"comparing {len(planes):,} images", "use fewer or smaller images")
    points = np.empty((3, starts[-1]), np.float32)
    for plane, start in zip(planes, starts, strict=False):
        checkpoint()
        rows, columns = plane.shape
        own = points[:, start : start + plane.size].reshape(3, rows, columns)
        own[0], own[1] = (np.arange(columns) + 0.5) / columns, (np.arange(rows)[:, np.newaxis] + 0.5) / rows
        own[2] = plane
    return Pool(points, starts, ("column", "row", "value"))
