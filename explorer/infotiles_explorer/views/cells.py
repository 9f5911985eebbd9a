"""?view=cells"""

from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
import param
from panel.pane import Bokeh

import infotiles as it
from infotiles.partitions.growth import cell_size

from ..controls import Count
from ..figures.cells import CellsFigure, cells_picture
from .base import View
from .distributions import (
    DistributionSettings,
    chosen_distribution,
    consistency_note,
    method_arguments,
    method_choices,
)

METHODS = method_choices("gessaman", "tsvq", "darbellay-vajda", "product")
DIVERGENCE_METHODS = ("gessaman", "tsvq")


class CellsSettings(DistributionSettings):
    n = Count(2000, bounds=(20, 100_000), label="Sample size n")
    left = param.Selector(default="gessaman", objects=METHODS, label="Left panel")
    right = param.Selector(default="tsvq", objects=METHODS, label="Right panel")
    axes = param.Selector(objects={"Raw values": "raw", "Ranks": "rank"}, label="Axes")
    cuts = param.Integer(None, bounds=(0, 1_000_000))


class CellsView(View):
    question = "How do cells that follow the data measure information?"
    in_sight = ("mode", "distribution", "pair", "r", "swap", "n", "tau")
    under_more = ("left", "right", "axes", "scale", "seed")
    played = ("cuts",)

    def __init__(self, served: Mapping[str, it.Signals]) -> None:
        super().__init__(served)
        self.settings = CellsSettings()
        self._figure = CellsFigure()
        self.body = Bokeh(self._figure.layout, sizing_mode="stretch_both")
        self.follow(
            self._figure.cuts, "cuts", lambda at: None if at >= self._figure.cuts.slider.end else round(at)
        )

    def unused(self) -> set[str]:
        return self.settings.unused() | ({"left", "right"} if self.settings.mode == "divergence" else set())

    def compute(self, chosen: SimpleNamespace) -> Iterator[Any]:
        distribution = chosen_distribution(chosen, dims=2)
        first, second = distribution.sample(chosen.n, chosen.seed)
        size = f"about k = {cell_size(chosen.n, chosen.tau, chosen.scale):,} points or more"
        estimate: Any
        if chosen.mode == "divergence":
            estimate, methods, samples = it.kl_divergence, DIVERGENCE_METHODS, [first, second]
            caption = (
                f"Cells are cut from Q (green) to hold {size}. Orange cells hold more of P (black) than of Q "
                "and raise the divergence; blue ones hold less."
            )
        else:
            estimate, methods = it.mutual_information, (chosen.left, chosen.right)
            samples = [np.column_stack([first, second])]
            caption = (
                f"{chosen.n:,} points; Gessaman's and TSVQ's cells hold {size}. Orange cells hold more "
                "points than they would if x and y were independent, and raise the estimate; blue ones fewer."
            )
        estimates = [
            estimate(first, second, **method_arguments(m, chosen.tau, chosen.scale)) for m in methods
        ]
        notes = dict.fromkeys(f" Note: {note}." for each in estimates for note in each.notes)
        picture = cells_picture(estimates, samples, distribution.truth, by_rank=chosen.axes == "rank")
        yield picture, caption + consistency_note(chosen.tau) + "".join(notes)

    def draw(self, result: Any) -> None:
        picture, caption = result
        self._figure.show(picture, caption, axes=("x", "y"), cuts=self.settings.cuts)
