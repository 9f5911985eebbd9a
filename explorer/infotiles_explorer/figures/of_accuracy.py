"""Finished figures of how well banks and tiles classify, for scripts and notebooks."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from bokeh.models import Column

import infotiles as it

from .bank.accuracy import COLOURS, ConfusionFigure, Curve, CurvesFigure, curve_of_bank, curve_of_tiles
from .notebook import HEIGHT
from .of_results import _checked, _sized

MAX_ACCURACY_CURVES = len(COLOURS)

Tested = it.AccuracyCurve | it.TileStudy


def accuracy_figure(
    curves: Tested | Sequence[Tested] | Mapping[str, Tested], chance: float | None = None, spread: bool = True
) -> Column:
    """Draw held-out accuracy against the number of bands or of tiles.

    Parameters
    ----------
    curves : infotiles.AccuracyCurve, infotiles.TileStudy, or a sequence or mapping of up to 10
        Results of `infotiles.BankStudy.curve`, or studies of tiles. A mapping's keys name the curves.
    chance : float, optional
        The share at which a dotted line is drawn, such as `Accuracy.chance`. One study of tiles by itself
        brings its own, and a line for its plain spectrum.
    spread : bool, default True
        Whether a bank's curve is shaded from its worst fold to its best, and its training accuracy is dashed.

    Returns
    -------
    bokeh.models.Column
        The figure. As the last expression of a notebook's cell, it shows itself.

    Examples
    --------
    >>> import infotiles as it
    >>> study = it.BankStudy(it.datasets.vowels(20), depth=2)
    >>> figure = accuracy_figure([study.curve("cmi"), study.curve("uniform")], study.accuracy().chance)
    >>> figure = accuracy_figure(it.TileStudy(it.datasets.chirps(per_class=10), 3))
    """
    if isinstance(curves, Mapping):
        listed: list[Any] = list(curves.values())
    else:
        listed = list(curves) if isinstance(curves, list | tuple) else [curves]
    if not 0 < len(listed) <= MAX_ACCURACY_CURVES:
        raise it.InputError(f"the figure draws 1 to {MAX_ACCURACY_CURVES} curves, not {len(listed)}")
    if chance is not None and not (isinstance(chance, Real) and 0 <= float(chance) <= 1):
        raise it.InputError(f"chance must be a share from 0 to 1, not {chance!r}")
    drawn = [_curve(_checked(each, it.AccuracyCurve, it.TileStudy)) for each in listed]
    if isinstance(curves, Mapping):
        drawn = [curve._replace(label=str(label)) for curve, label in zip(drawn, curves, strict=True)]
    if len({curve.colour for curve in drawn}) < len(drawn):
        drawn = [
            curve._replace(colour=colour) for curve, colour in zip(drawn, COLOURS.values(), strict=False)
        ]
    levels: dict[str, float] = {} if chance is None else {"chance": float(chance)}
    if len(listed) == 1 and isinstance(study := listed[0], it.TileStudy):
        levels = {"chance": study.accuracy.chance, "plain spectrum": study.baseline} | levels
    figure = CurvesFigure(None)
    figure.show(drawn, levels)
    for glyph in figure.spread:
        glyph.visible = bool(spread)
    return _sized(figure.plot)


def confusion_figure(result: it.Accuracy | it.TileAccuracy | it.TileStudy) -> Column:
    """Draw what each true class was taken for when it was held out, in percent of that class.

    Parameters
    ----------
    result : infotiles.Accuracy, infotiles.TileAccuracy or infotiles.TileStudy
        The result of `infotiles.BankStudy.accuracy`, or a study of tiles, or its `accuracy`. Of more than 60
        classes, the 60 largest are drawn.

    Returns
    -------
    bokeh.models.Column
        The figure. As the last expression of a notebook's cell, it shows itself.

    Examples
    --------
    >>> import infotiles as it
    >>> figure = confusion_figure(it.BankStudy(it.datasets.vowels(20), depth=2).accuracy("cmi", 3))
    >>> figure.width, figure.height
    (660, 660)
    """
    _checked(result, it.Accuracy, it.TileAccuracy, it.TileStudy)
    found = result.accuracy if isinstance(result, it.TileStudy) else result
    figure = ConfusionFigure()
    figure.show(found.to_frame() if isinstance(found, it.Accuracy) else found.confusion)
    whole = _sized(figure.plot)
    whole.width = HEIGHT
    return whole


def _curve(result: Tested) -> Curve:
    return curve_of_tiles(result) if isinstance(result, it.TileStudy) else curve_of_bank(result)
