"""A finished figure for each kind of result, for scripts and notebooks."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from bokeh.models import Column, LayoutDOM
from numpy.typing import ArrayLike

import infotiles as it

from .bank.tree import BankFigure
from .cells.panels import CellsFigure
from .cells.picture import cells_picture
from .curve_looks import looks_of
from .error_table import Study
from .manifolds.map import MapFigure, map_picture
from .manifolds.pair import PairFigure, opening_pair, pair_picture
from .notebook import HEIGHT, WIDTH, SelfShowing
from .style import beside
from .tradeoff.cart import CartFigure
from .tradeoff.projection import ProjectionFigure
from .tradeoff.sizes import SizeFigure
from .trajectories import MAX_CURVES, TrajectoriesFigure

Result = TypeVar("Result")


def bank_figure(
    analysis: it.BandAnalysis, penalty: str = "linear", lam: float | None = None, k: int | None = None
) -> Column:
    """Draw what splitting each band gains, and the tree of bands as λ prunes it.

    Parameters
    ----------
    analysis : infotiles.BandAnalysis
        The result of `infotiles.analyse_bands`.
    penalty : {"linear", "sqrt", "log", "quadratic"}, default "linear"
        How the cost of a tree grows with its number of bands.
    lam : float, optional
        The λ at which the slider starts. By default it is `analysis.opening_lambda(penalty)`.
    k : int, optional
        If given, the slider sets the number of bands instead of λ, and starts at `k`.

    Returns
    -------
    bokeh.models.Column
        The figure with its player. As the last expression of a notebook's cell, it shows itself.

    Examples
    --------
    >>> import infotiles as it
    >>> analysis = it.analyse_bands(it.datasets.vowels(50), depth=3)
    >>> figure = bank_figure(analysis, k=4)
    >>> figure.width, figure.height
    (1000, 660)
    """
    figure, path = BankFigure(), it.pruning_path(_checked(analysis, it.BandAnalysis).gains, penalty)
    lam = analysis.opening_lambda(penalty) if lam is None else lam
    figure.show(analysis, path, lam, k or 1, by_size=k is not None)
    return _sized(figure.layout)


def cells_figure(estimates: it.Estimate | Sequence[it.Estimate], x: ArrayLike, y: ArrayLike) -> Column:
    """Draw how the cells of one or two estimates are built, each coloured by what it adds for its area.

    Parameters
    ----------
    estimates : infotiles.Estimate or a sequence of one or two
        Results of `infotiles.mutual_information` or `infotiles.kl_divergence`, by a method that has
        cells, such as "tsvq". The cells must lie in a plane.
    x, y : array_like
        The data that the estimates were made from: two numeric columns for an information, or two
        samples of shape (n, 2) for a divergence. Rows that are not finite are not drawn.

    Returns
    -------
    bokeh.models.Column
        The figure with its player. As the last expression of a notebook's cell, it shows itself.

    Examples
    --------
    >>> import infotiles as it
    >>> x, y = it.datasets.normal(0.8).sample(200)
    >>> figure = cells_figure(it.mutual_information(x, y, "tsvq"), x, y)
    >>> figure.width, figure.height = 600, 500
    """
    listed = list(estimates) if isinstance(estimates, Sequence) else [estimates]
    partitions = [_checked(estimate, it.Estimate).partition for estimate in listed]
    if len(listed) not in (1, 2) or any(cells is None or len(cells.axes) != 2 for cells in partitions):
        raise it.InputError(
            "the figure needs one or two estimates with cells in a plane, as by method='tsvq'"
        )
    samples = [np.asarray(values, float) for values in (x, y)]
    if samples[0].size == samples[1].size == len(samples[0]):
        samples = [np.column_stack(samples)]
    if any(sample.shape[1:] != (2,) for sample in samples):
        raise it.InputError("x and y must be two columns of one length, or two samples of shape (n, 2)")
    samples = [sample[np.isfinite(sample).all(axis=1)] for sample in samples]
    names = partitions[0].axes if partitions[0] and len(samples) == 1 else ("x", "y")
    figure, caption = CellsFigure(), "Orange cells raise the estimate, and blue ones lower it."
    figure.show(cells_picture(listed, samples, None, by_rank=False), caption, names, None, None)
    return _sized(figure.layout)


def trajectories_figure(study: Study) -> Column:
    """Draw estimates as the sample grows, with bands and a table if there are several draws.

    Parameters
    ----------
    study : infotiles.Trajectories or infotiles.StudyCurves
        The result of `infotiles.trajectories`, or one entry of `infotiles.read_study`'s, with at most
        24 curves.

    Returns
    -------
    bokeh.models.Column
        The figure with its player. As the last expression of a notebook's cell, it shows itself.

    Examples
    --------
    >>> import infotiles as it
    >>> study = it.trajectories(it.datasets.normal(0.8), ["tsvq", "gessaman"], [100, 200, 400])
    >>> figure = trajectories_figure(study)
    """
    if len(_checked(study, it.Trajectories, it.StudyCurves).curves) > MAX_CURVES:
        raise it.InputError(f"at most {MAX_CURVES} curves can be drawn")
    looks = looks_of(study.curves, study.methods if isinstance(study, it.StudyCurves) else ())
    (figure := TrajectoriesFigure()).show(study, looks, draws=study if study.repeats > 1 else None)
    return _sized(figure.layout)


def size_figure(result: it.SizeTradeoff, n: int = 20) -> Column:
    """Draw errors against the size of a representation. The player varies the training set's size.

    Parameters
    ----------
    result : infotiles.SizeTradeoff
        The result of `infotiles.coordinate_tradeoff` or `infotiles.quantiser_tradeoff`.
    n : int, default 20
        The player starts at the training size nearest to this many points of each class.

    Returns
    -------
    bokeh.models.Column
        The figure with its player. As the last expression of a notebook's cell, it shows itself.

    Examples
    --------
    >>> import infotiles as it
    >>> result = it.coordinate_tradeoff(it.datasets.fading_gaps(), [10, 100], draws=5)
    >>> figure = size_figure(result, n=100)
    """
    figure = SizeFigure()
    figure.show(_checked(result, it.SizeTradeoff), n)
    return _sized(figure.layout)


def cart_figure(path: it.CartPath, X: ArrayLike, y: ArrayLike, alpha: float = 0.0) -> Column:
    """Draw a classification tree's regions over its training points, as α prunes it.

    Parameters
    ----------
    path : infotiles.CartPath
        The result of `infotiles.cart_path`, for points in a plane.
    X : array_like of shape (n, 2)
        The training points.
    y : array_like of shape (n,)
        Their classes.
    alpha : float, default 0.0
        The cost of a leaf at which the slider starts.

    Returns
    -------
    bokeh.models.Column
        The figure with its player. As the last expression of a notebook's cell, it shows itself.

    Examples
    --------
    >>> import infotiles as it
    >>> X, y = it.datasets.plane_classes("moons", 100)
    >>> figure = cart_figure(it.cart_path(X, y), X, y, alpha=0.01)
    """
    figure = CartFigure()
    figure.show(_checked(path, it.CartPath), X, y, alpha)
    return _sized(figure.layout)


def projection_figure(maps: it.LinearMaps, X: ArrayLike, y: ArrayLike, angle: float = 0.0) -> Column:
    """Draw classes in a plane as they are seen along a line, which the player turns.

    Parameters
    ----------
    maps : infotiles.LinearMaps
        The result of `infotiles.linear_maps`, from a plane to a line.
    X : array_like of shape (n, 2)
        The points that the maps were found from.
    y : array_like of shape (n,)
        Their classes.
    angle : float, default 0.0
        The angle at which the line starts, in degrees from the first axis.

    Returns
    -------
    bokeh.models.Column
        The figure with its player. As the last expression of a notebook's cell, it shows itself.

    Examples
    --------
    >>> import infotiles as it
    >>> X, y = it.datasets.plane_classes("unequal", 100)
    >>> figure = projection_figure(it.linear_maps(X, y, dims=1), X, y, angle=45)
    """
    figure = ProjectionFigure()
    figure.show(_checked(maps, it.LinearMaps), X, y, angle)
    return _sized(figure.layout)


def map_figure(found: it.SetMap, pair: tuple[int, int] | None = None) -> Column:
    """Draw a map of data sets, and two of the sets under each random partition in turn.

    Parameters
    ----------
    found : infotiles.SetMap
        The result of `infotiles.map_sets`, in two dimensions.
    pair : tuple of two ints, optional
        The two sets to compare, counted from 0. By default a pair is chosen for you.

    Returns
    -------
    bokeh.models.Column
        The figure with its player. As the last expression of a notebook's cell, it shows itself.

    Examples
    --------
    >>> import infotiles as it
    >>> found = it.map_sets(it.datasets.circle_family(), partitions=3)
    >>> figure = map_figure(found, pair=(0, 5))
    """
    if _checked(found, it.SetMap).coordinates.shape[1] != 2:
        raise it.InputError("the figure shows a map in two dimensions; give map_sets dims=2")
    pair = pair or opening_pair(found)
    whole, two = MapFigure(), PairFigure()
    two.show(pair_picture(found, *pair), None)
    whole.show(map_picture(found, next(iter(found.sets.parameters), None)), pair)
    return _sized(beside(whole.plot, two.layout))


def _sized(*parts: LayoutDOM) -> Column:
    return SelfShowing(children=list(parts), width=WIDTH, height=HEIGHT, sizing_mode="fixed")


def _checked(result: Result, *kinds: type) -> Result:
    if not isinstance(result, kinds):
        raise it.InputError(f"this figure draws it.{kinds[0].__name__}, not {type(result).__name__}")
    return result
