"""From a collection of sets to its map, in one call."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .._support.caching import cached_property
from .._support.checks import Seed, one_of, whole_number
from .._support.errors import InputError, collected_warnings, warn
from ..containers.sets import Sets
from .accuracy import ROUNDING, neighbour_accuracy
from .distances import Reference
from .geometry import MAX_DIMS, METHODS, embed, geodesic_distances, intrinsic_dimension
from .grids import SharedGrids
from .images import FEATURES, channel_pools, image_references, prepared
from .pairs import Pair, pair_of
from .sets import Pool, pooled
from .strays import Range, usual_range

TABLE_PARTITIONS = 30
# With fewer sets there are too few neighbours to follow, or to count.
FEWEST_FOR_NEIGHBOURS = 10


@dataclass(frozen=True, eq=False, repr=False)
class SetMap:
    """A map of data sets, as `map_sets` gives it.

    Attributes
    ----------
    sets : Sets
        The sets that were mapped.
    features : str or None
        What was compared in images, "intensity" or "gabor". None for tables.
    distances : numpy.ndarray
        The Fisher distances, from 0 to π, of shape (sets, sets).
    paths : numpy.ndarray
        The geodesic distances, of the same shape.
    dimension : float or None
        The estimated dimension of the family. If it is None, a note says why.
    method : str
        How the sets were placed: "isomap", "mds", "laplacian" or "tsne".
    coordinates : numpy.ndarray
        The places, of shape (sets, dims).
    accuracy : float or None
        The share of sets whose nearest other set, by `distances`, is of their class. Tied neighbours share
        one vote, and a set's exact copies do not count. None unless the sets fall into classes.
    chance : float or None
        The accuracy to expect if the classes were shuffled.

    Examples
    --------
    >>> import infotiles as it
    >>> found = it.map_sets(it.datasets.circle_family(300), partitions=4)
    >>> found.method, found.distances.shape
    ('isomap', (72, 72))
    """

    sets: Sets
    features: str | None
    distances: np.ndarray
    paths: np.ndarray
    dimension: float | None
    method: str
    coordinates: np.ndarray
    _channels: list[SharedGrids]
    _notes_on_distances: tuple[str, ...]
    _notes_on_layout: tuple[str, ...] = ()
    accuracy: float | None = None
    chance: float | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        """What was done to the data, and every warning, from reading the sets to placing them."""
        return tuple(dict.fromkeys([*self.sets.notes, *self._notes_on_distances, *self._notes_on_layout]))

    def path_error(self) -> float | None:
        """Compare the paths with the true distances, for a family where those are known.

        Returns
        -------
        float or None
            The median relative error of the paths, or None if there are no true distances.

        Examples
        --------
        >>> import infotiles as it
        >>> found = it.map_sets(it.datasets.circle_family(300), partitions=4)
        >>> round(found.path_error(), 1)
        0.1
        """
        if (truth := self.sets.true_distances) is None:
            return None
        return float(np.median(np.abs(self.paths[truth > 0] / truth[truth > 0] - 1)))

    def laid_out(self, method: str = "auto", dims: int = 2) -> "SetMap":
        """Make another map from the same distances.

        Parameters
        ----------
        method : {"auto", "isomap", "mds", "laplacian", "tsne"}, default "auto"
            How the sets are placed; see `embed`. "auto" is "isomap", or "mds" below ten sets.
        dims : int, default 2
            The number of coordinates.

        Returns
        -------
        SetMap
            A copy with the new `method` and `coordinates`.

        Examples
        --------
        >>> import infotiles as it
        >>> found = it.map_sets(it.datasets.circle_family(300), partitions=4)
        >>> found.laid_out("mds", dims=3).coordinates.shape
        (72, 3)
        """
        _check_layout(method, dims)
        if method == "auto":
            method = "isomap" if len(self.sets) >= FEWEST_FOR_NEIGHBOURS else "mds"
        with collected_warnings() as notes:
            # Isomap is the scaling of the paths, which are slow to find again.
            distances, scaling = (self.paths, "mds") if method == "isomap" else (self.distances, method)
            points = embed(distances, scaling, dims)
        warn(*notes)
        return replace(self, method=method, coordinates=points, _notes_on_layout=tuple(notes))

    def pair(self, first: int, second: int) -> Pair:
        """Show two sets under each of the partitions that gave their distance.

        Parameters
        ----------
        first : int
            The position of one set, counted from 0.
        second : int
            The position of the other.

        Returns
        -------
        Pair
            Their histograms and their distance under each partition.

        Examples
        --------
        >>> import infotiles as it
        >>> found = it.map_sets(it.datasets.circle_family(300), partitions=4)
        >>> print(found.pair(0, 9).distances.mean().round(2), found.distances[0, 9].round(2))
        1.78 1.78
        """
        both = [
            self.sets.sets[whole_number("a set's position", at, 0, len(self.sets) - 1)]
            for at in (first, second)
        ]
        pools: Iterable[Pool] = (
            channel_pools(prepared(both, self._usual), self.features, len(self._channels))
            if self.features
            else [pooled(both)]
        )
        return pair_of(pools, self._channels, correct=self.features is None)

    @cached_property
    def _usual(self) -> Range:
        return usual_range(prepared(self.sets))

    def to_frame(self) -> pd.DataFrame:
        """List the map in a table.

        Returns
        -------
        pandas.DataFrame
            A row for each set: its name, any class and true parameters, and its coordinates x1, x2, ...

        Examples
        --------
        >>> import infotiles as it
        >>> found = it.map_sets(it.datasets.circle_family(300), partitions=4)
        >>> found.to_frame().columns.tolist()
        ['name', 'angle', 'x1', 'x2']
        """
        classes = {"class": self.sets.classes} if self.sets.classes else {}
        axes = {f"x{number}": values for number, values in enumerate(self.coordinates.T, 1)}
        return pd.DataFrame({"name": self.sets.names, **classes, **self.sets.parameters, **axes})

    def __repr__(self) -> str:
        dimension = "" if self.dimension is None else f"; dimension {self.dimension:.2f}"
        accuracy = "" if self.accuracy is None else f"; accuracy {self.accuracy:.1%}"
        return f"SetMap({self.sets}; {self.method}{dimension}{accuracy})"


def map_sets(
    sets: Sets,
    method: str = "auto",
    dims: int = 2,
    *,
    features: str = "intensity",
    cuts: int | str = "auto",
    partitions: int | str = "auto",
    binning: str = "auto",
    rng: Seed = 0,
) -> SetMap:
    """Map a collection of sets: their distances, coordinates and dimension in one call.

    For the options of the distances, "auto" stands for the default of `histogram_distances` or
    `image_distances`.

    Parameters
    ----------
    sets : Sets
        What `read_sets` or a built-in family gives.
    method : {"auto", "isomap", "mds", "laplacian", "tsne"}, default "auto"
        How the sets are placed; see `embed`. "auto" is "isomap", or "mds" below ten sets.
    dims : int, default 2
        The number of coordinates.
    features : {"intensity", "gabor"}, default "intensity"
        What is compared in images; see `image_distances`. Tables take only the default.
    cuts : int or "auto", default "auto"
        The number of random cuts on each axis of a partition.
    partitions : int or "auto", default "auto"
        The number of random partitions over which the distance is averaged.
    binning : {"auto", "quantile", "uniform"}, default "auto"
        Whether cuts are drawn at quantiles of all the sets together, or uniformly over their range.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the cuts. The same seed gives the same result, and None a fresh one.

    Returns
    -------
    SetMap
        The distances, paths, coordinates and dimension, and with classes the nearest neighbour's accuracy.

    References
    ----------
    .. [1] The paper "Histogram-based embedding for learning on statistical manifolds".

    Examples
    --------
    >>> import infotiles as it
    >>> found = it.map_sets(it.datasets.circle_family(300), partitions=4)
    >>> found.coordinates.shape, round(found.dimension)
    ((72, 2), 1)
    """
    *_, found = unfolding_map(
        sets, method, dims, features=features, cuts=cuts, partitions=partitions, binning=binning, rng=rng
    )
    assert found is not None
    return found


def unfolding_map(
    sets: Sets,
    method: str = "auto",
    dims: int = 2,
    *,
    features: str,
    cuts: Any,
    partitions: Any,
    binning: str,
    rng: Seed,
) -> Iterator[SetMap | None]:
    """None after each channel, where a caller may give up, and at last the map."""
    if not isinstance(sets, Sets):
        raise InputError(
            f"map_sets takes the result of read_sets, not a {type(sets).__name__}; for arrays, use "
            "histogram_distances or image_distances, and then embed"
        )
    _check_layout(method, dims)
    if one_of("features", features, FEATURES) != "intensity" and sets.kind != "images":
        raise InputError(f"the features {features!r} are for images, and these sets are tables")
    references = _references(sets, features, cuts, partitions, binning, rng)
    total, channels, notes = np.zeros((len(sets), len(sets))), [], []
    while True:
        with collected_warnings() as own:
            reference = next(references, None)
        notes += own
        if reference is None:
            break
        total += reference.distances()
        channels.append(reference.grids)
        del reference  # Or two channels' codes would be held at once.
        yield None
    distances, dimension = total / len(channels), None
    with collected_warnings() as own:
        paths = geodesic_distances(distances)
        accuracy, chance = neighbour_accuracy(sets, distances)
    notes += own
    try:
        if len(sets) < FEWEST_FOR_NEIGHBOURS:
            raise InputError(f"a dimension takes at least {FEWEST_FOR_NEIGHBOURS} sets to estimate")
        if distances.max() < ROUNDING:
            raise InputError("no set can be told from another, so the map shows nothing")
        dimension = intrinsic_dimension(distances)
    except InputError as error:
        notes.append(str(error))
    warn(*dict.fromkeys(notes))
    used = features if sets.kind == "images" else None
    unplaced = SetMap(sets, used, distances, paths, dimension, "", np.empty(0), channels, tuple(notes))
    yield replace(unplaced, accuracy=accuracy, chance=chance).laid_out(method, dims)


def _references(
    sets: Sets, features: str, cuts: Any, partitions: Any, binning: str, rng: Seed
) -> Iterator[Reference]:
    if sets.kind == "images":
        yield from image_references(prepared(sets), features, cuts, partitions, binning, rng)
    else:
        partitions = TABLE_PARTITIONS if partitions == "auto" else partitions
        binning = "quantile" if binning == "auto" else binning
        yield Reference.of(pooled(sets), cuts, partitions, binning, rng, 0.0, True, "auto")


def _check_layout(method: str, dims: int) -> None:
    one_of("method", method, ("auto", *METHODS))
    whole_number("dims", dims, 1, MAX_DIMS)
