"""What the bank view's tabs share."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, ClassVar

import pandas as pd

import infotiles as it

from ..base import View
from .bench import Bench


class Tab:
    """Built when it is first opened. `compute`, `draw` and `table` are as a view's."""

    uses: ClassVar[frozenset[str]]
    """The settings whose controls it shows, besides those of the data."""
    layout: Any

    def __init__(self, view: View, bench: Bench) -> None:
        self.view, self.bench = view, bench

    def compute(self, chosen: SimpleNamespace) -> Iterator[Any]:
        raise NotImplementedError

    def draw(self, result: Any) -> None:
        raise NotImplementedError

    def table(self, chosen: SimpleNamespace) -> pd.DataFrame:
        raise NotImplementedError


CHOOSING = frozenset({"criterion", "shuffle", "wavelet", "depth", "window"})
TESTING = CHOOSING | {"bands", "classifier", "folds"}


def bands_table(nodes: list[tuple[int, int]], sample_rate: float | None) -> pd.DataFrame:
    low, high = it.band_edges(nodes, sample_rate).T
    return pd.DataFrame(nodes, columns=["level", "position"]).assign(low=low, high=high)
