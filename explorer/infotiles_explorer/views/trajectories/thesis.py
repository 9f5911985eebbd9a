"""Which curves the thesis also measured, and its figures for them."""

import re
from collections.abc import Iterable

import numpy as np

import infotiles as it
from infotiles.frontend.estimates import SCALE, TAU

from ...figures.error_table import Published

# It states no bandwidth for the other methods of its tables.
FULLY_STATED = ("tsvq", "gessaman")
NORMAL = re.compile(r"normal\(r=(\d(?:\.\d+)?)\)")


def thesis_columns(
    settings: Iterable[tuple[str, float, float]], r: float, sizes: np.ndarray
) -> dict[tuple[int, int], Published]:
    """By a curve's place and n. Each of `settings` is a method, its τ and its scale, on a normal pair."""
    return {
        (curve, n): Published(*figures, is_rough=method not in FULLY_STATED)
        for curve, (method, *cell_size) in enumerate(settings)
        if np.allclose(cell_size, [TAU, SCALE]) or (method not in FULLY_STATED and np.isnan(cell_size).all())
        for n in sizes.tolist()
        if (figures := it.thesis_figures(method, r, n))
    }


def thesis_columns_of(name: str, study: it.StudyCurves) -> dict[tuple[int, int], Published]:
    """For the distribution of a saved study that has this `name`."""
    if not (normal := NORMAL.fullmatch(name)):
        return {}
    return thesis_columns(
        zip(study.methods, study.taus, study.scales, strict=True), float(normal[1]), study.sizes
    )
