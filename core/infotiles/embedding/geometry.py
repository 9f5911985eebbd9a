"""From distances between neighbours to paths, a map, and a dimension."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree, shortest_path
from scipy.special import digamma
from threadpoolctl import threadpool_limits

from .._support.checks import one_of, real_array, whole_number
from .._support.errors import InputError, collected_warnings, warn
from ..containers.sets import MAX_SETS

METHODS = ("isomap", "mds", "laplacian", "tsne")
TSNE_CAUTION = (
    "t-SNE keeps near neighbours together, but the sizes of its clusters and the gaps between them do not "
    "measure distances"
)
PERPLEXITY = 30
# Up to this many sets the exact gradient is the quicker one.
MOST_FOR_EXACT = 150
# Steps of up to this many tolls join any two points, so that noise is a small part of each step.
REACH_IN_TOLLS = 12
FEWEST_NEIGHBOURS = 4
MAX_DIMS = 100


def geodesic_distances(distances: ArrayLike, neighbours: int | str = "auto") -> np.ndarray:
    """Measure the shortest paths through near neighbours, which do not saturate as direct distances do.

    Among noisy distances, the shortest path would chain the steps that came out too short. So each stop on
    the way pays a toll, of what a detour can save; for a true metric that is 0.

    Parameters
    ----------
    distances : array_like
        A square, symmetric matrix with zeros on its diagonal, such as `histogram_distances` gives.
    neighbours : int or "auto", default "auto"
        How many of its nearest sets each set is joined to. "auto" is 4 to 12, by the number of sets, and
        adapts to edges and noise. A graph that falls into pieces is joined up, with a DataWarning.

    Returns
    -------
    numpy.ndarray
        The paths' lengths, in a matrix of the same shape.

    References
    ----------
    .. [1] Tenenbaum, de Silva and Langford, 2000.

    Examples
    --------
    >>> import infotiles as it
    >>> it.geodesic_distances([[0, 1, 1.5], [1, 0, 1], [1.5, 1, 0]], neighbours=1)[0]
    array([0., 1., 2.])
    """
    direct = _checked(distances, 1)
    joined, toll = _neighbour_graph(direct, neighbours)
    paths = shortest_path(_sparse(direct + toll, joined), directed=False) - toll
    np.fill_diagonal(paths, 0)
    return np.minimum(paths, paths.T)


def embed(
    distances: ArrayLike, method: str = "isomap", dims: int = 2, *, neighbours: int | str = "auto"
) -> np.ndarray:
    """Place the sets on a map that keeps their distances as well as it can.

    Parameters
    ----------
    distances : array_like
        A square, symmetric matrix with zeros on its diagonal, such as `histogram_distances` gives.
    method : {"isomap", "mds", "laplacian", "tsne"}, default "isomap"
        "mds" is classical scaling of the distances, "isomap" [1]_ the same of the geodesic distances, and
        "laplacian" [2]_ the eigenmap of the neighbour graph. "tsne" [3]_ suits sets that fall into clusters.
        It keeps near neighbours together, but the sizes of its clusters and the gaps between them do not
        measure distances. It gives at most 3 coordinates, and the same ones each time.
    dims : int, default 2
        The number of coordinates. As n sets span at most n − 1, any others are 0, with a DataWarning.
    neighbours : int or "auto", default "auto"
        How many of its nearest sets each set is joined to, as in `geodesic_distances`. "mds" and "tsne"
        ignore it.

    Returns
    -------
    numpy.ndarray
        A row of coordinates for each set.

    References
    ----------
    .. [1] Tenenbaum, de Silva and Langford, 2000.
    .. [2] Belkin and Niyogi, 2003.
    .. [3] van der Maaten and Hinton, 2008.

    Examples
    --------
    >>> import infotiles as it
    >>> it.embed([[0, 1, 5], [1, 0, 4], [5, 4, 0]], "mds", dims=1).round(6)
    array([[-2.],
           [-1.],
           [ 3.]])
    """
    one_of("method", method, METHODS)
    direct = _checked(distances, 2)
    wanted = whole_number("dims", dims, 1, max(len(direct) - 1, MAX_DIMS))
    dims = min(wanted, len(direct) - 1)
    if dims < wanted:
        warn(f"{len(direct)} sets span at most {dims}-D, so the other coordinates are 0")
    if method == "laplacian":
        points = _eigenmap(direct, neighbours, dims)
    elif method == "tsne":
        points = _tsne(direct, dims)
    else:
        points = _scaled(direct if method == "mds" else geodesic_distances(direct, neighbours), dims)
    # An eigenvector's sign is arbitrary, and would otherwise flip the map from one machine to the next.
    signs = np.where(points[np.abs(points).argmax(axis=0), np.arange(dims)] < 0, -1, 1)
    return np.pad(points * signs, [(0, 0), (0, wanted - dims)])


def intrinsic_dimension(distances: ArrayLike, neighbours: int | str = "auto") -> float:
    """Estimate how many parameters it takes to describe a family of sets.

    This is Levina and Bickel's estimate, from how fast paths lengthen up to the `neighbours`-th neighbour.
    The nearest third of those are passed over, since sampling noise decides their distances.

    Parameters
    ----------
    distances : array_like
        A square, symmetric matrix with zeros on its diagonal, such as `histogram_distances` gives. It needs
        at least 5 sets.
    neighbours : int or "auto", default "auto"
        The rank of the farthest neighbour that counts. For n sets "auto" is 2√n, but at most 60 and n / 3,
        and at least 3.

    Returns
    -------
    float
        The dimension, which need not be a whole number.

    References
    ----------
    .. [1] Levina and Bickel, 2004.

    Examples
    --------
    >>> import numpy as np
    >>> from scipy.spatial.distance import cdist
    >>> import infotiles as it
    >>> square = np.random.default_rng(0).random((200, 2))
    >>> round(it.intrinsic_dimension(cdist(square, square)))
    2
    """
    direct = _checked(distances, 5)
    n = len(direct)
    far = max(3, min(round(2 * math.sqrt(n)), 60, n // 3)) if neighbours == "auto" else neighbours
    far = whole_number("neighbours", far, 2, n - 1)
    near = max(1, far // 3)
    with collected_warnings():  # Neighbours are counted within a piece, so pieces do no harm.
        paths = geodesic_distances(direct)
    # Noise that breaks the triangle inequality also draws the nearest neighbours too near.
    radii = np.hypot(np.sort(paths)[:, [near, far]], _toll(direct, _usual_neighbours(n)))
    apart = radii[radii[:, 0] > 0]
    growth = np.log(apart[:, 1] / apart[:, 0]).mean() if len(apart) else 0
    if growth < 1e-9:
        raise InputError("the sets are all equally far from their neighbours, so they show no dimension")
    return float((digamma(far) - digamma(near)) / growth)


def _checked(distances: ArrayLike, least: int) -> np.ndarray:
    matrix = real_array("distances", distances)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"distances must be a square matrix, not of shape {matrix.shape}")
    if not least <= len(matrix) <= MAX_SETS:
        raise InputError(f"this needs the distances of {least} to {MAX_SETS:,} sets, not {len(matrix):,}")
    if not 0 <= matrix.min() <= matrix.max() < np.inf:
        raise InputError("distances must be finite and not negative")
    slack = 1e-6 * matrix.max()
    if np.abs(matrix - matrix.T).max() > slack or matrix.diagonal().max() > slack:
        raise InputError("distances must be symmetric, with zeros on the diagonal")
    return np.minimum(matrix, matrix.T) * ~np.eye(len(matrix), dtype=bool)


def _usual_neighbours(n: int) -> int:
    return min(max(FEWEST_NEIGHBOURS, round(0.8 * math.sqrt(n))), 12, n - 1)


def _toll(direct: np.ndarray, k: int) -> float:
    """What the best detour saves on the way to the k-th neighbour, at most, for four points in five."""
    target = direct.argpartition(k)[:, k]
    return float(
        np.quantile(direct[np.arange(len(direct)), target] - (direct + direct[target]).min(axis=1), 0.8)
    )


def _neighbour_graph(direct: np.ndarray, neighbours: int | str) -> tuple[np.ndarray, float]:
    """Which pairs are joined, and the toll."""
    n = len(direct)
    k = (
        _usual_neighbours(n)
        if neighbours == "auto"
        else min(whole_number("neighbours", neighbours, 1), n - 1)
    )
    # Where sets are dense, the k-th neighbour lies within the noise, and no detour to it can save much.
    toll = max(_toll(direct, k), _toll(direct, min(4 * k, n - 1)))
    nearest = np.sort(direct)
    reach = nearest[:, [k]]
    if neighbours == "auto":
        # A set at an edge finds its k-th neighbour far away, perhaps across a fold of the family.
        reach = np.clip(np.quantile(reach, 0.75), nearest[:, [min(k, FEWEST_NEIGHBOURS)]], reach)
        reach = np.maximum(reach, REACH_IN_TOLLS * toll)
    # Many sets can tie at the greatest distance, π, which says only that they share no cell.
    saturated = direct > np.pi * (1 - 1e-9) if math.isclose(direct.max(), np.pi) else np.False_
    joined = (direct <= reach) & ~saturated
    joined |= joined.T
    pieces = connected_components(csr_array(joined), directed=False)[0]
    if pieces > 1:
        if n > 2:
            warn(
                f"the neighbour graph is in {pieces} pieces, now joined at their nearest sets; distances "
                "between pieces mean little"
            )
        bridges = minimum_spanning_tree(_sparse(direct + 1, ~np.eye(n, dtype=bool))).toarray() > 0
        joined |= bridges | bridges.T
    return joined, toll


def _sparse(weights: np.ndarray, joined: np.ndarray) -> csr_array:
    """Built from coordinates, so that an edge of length 0 stays an edge."""
    rows, columns = (index.astype(np.int32) for index in np.nonzero(joined))
    return csr_array((weights[joined], (rows, columns)), shape=weights.shape)


def _scaled(distances: np.ndarray, dims: int) -> np.ndarray:
    products = distances**2 / -2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    strengths, vectors = _leading(products, dims)
    return (vectors * np.sqrt(strengths.clip(0)))[:, ::-1]


def _tsne(direct: np.ndarray, dims: int) -> np.ndarray:
    from sklearn.manifold import TSNE  # It is slow to import.

    if dims > 3:
        raise InputError(f"t-SNE gives at most 3 coordinates, not {dims}")
    n, start = len(direct), _scaled(direct, dims)
    if n < 3 or not start.any():
        return start
    # Sets that coincide at the start could never part.
    start = start / start[:, 0].std() + np.random.default_rng(0).normal(0, 0.01, start.shape)
    model = TSNE(
        dims,
        perplexity=min(PERPLEXITY, max(1.5, (n - 1) / 3)),
        # scikit-learn's own rate without its floor of 50, which is meant for thousands of points.
        learning_rate=n / 48,
        metric="precomputed",
        init=start * 1e-4,
        method="exact" if n <= MOST_FOR_EXACT else "barnes_hut",
        random_state=0,
    )
    # The order of threads' sums would change the map.
    with threadpool_limits(1, "openmp"):
        return model.fit_transform(direct / direct.max()).astype(float)


def _eigenmap(direct: np.ndarray, neighbours: int | str, dims: int) -> np.ndarray:
    joined = _neighbour_graph(direct, neighbours)[0] & ~np.eye(len(direct), dtype=bool)
    width = np.median(direct[joined]) or 1.0
    # The least weight keeps a bridge between pieces from vanishing.
    weights = np.maximum(np.exp(-((direct / width) ** 2)), 1e-3) * joined
    roots = np.sqrt(weights.sum(axis=1, keepdims=True))
    vectors = _leading(weights / roots / roots.T, dims + 1)[1]
    return (vectors / roots)[:, -2::-1]


def _leading(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The greatest eigenvalues, rising, and their vectors."""
    values, vectors = eigh(matrix, subset_by_index=(len(matrix) - count, len(matrix) - 1))
    if len(values) < count:  # LAPACK may find too few where many are equal.
        values, vectors = eigh(matrix)
    return values[-count:], vectors[:, -count:]
