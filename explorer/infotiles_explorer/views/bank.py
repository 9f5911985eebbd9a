"""?view=bank"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import param
from bokeh.events import Tap
from bokeh.layouts import column, row
from panel.pane import Bokeh

import infotiles as it
from infotiles._pruning import PENALTIES
from infotiles.packets.gains import CRITERIA
from infotiles.packets.nodes import column_of, nodes_to

from ..controls import Seed
from ..figures.bank import BankFigure, lambda_of_each_tree
from ..figures.charts import node_detail
from ..settings import Settings, numbers_in
from .base import View

BUILT_IN = {
    "Synthetic vowels": "vowels",
    "Bands that you plant": "planted",
    "Pure noise": "noise",
    "Texture scan lines": "textures",
}
WAVELETS = ["haar", "db2", "db4", "db6", "db8", "db12", "db20", "sym4", "sym8", "sym16", "coif2", "coif5"]
MAX_DEPTH = 8
MAX_PLANTED = 4
READABLE_SIZE = 12


class BankSettings(Settings):
    data = param.Selector(objects=BUILT_IN, label="Data")
    planted = param.String("1000-1250", label="Planted bands (Hz)")
    amplitude = param.Number(1.5, bounds=(1, 10), step=0.1, label="Their amplitude")
    wavelet = param.Selector(default="db4", objects=WAVELETS, label="Wavelet")
    depth = param.Selector(objects=["auto", *range(1, MAX_DEPTH + 1)], label="Depth")
    window = param.Selector(objects=["none", "hamming", "hann", "blackman"], label="Window")
    criterion = param.Selector(objects=list(CRITERIA), label="Criterion")
    penalty = param.Selector(objects=list(PENALTIES), label="Penalty")
    shuffle = param.Boolean(False, label="Shuffle the labels")
    seed = Seed()
    mode = param.Selector(objects={"By λ": "lambda", "Best of k bands": "size"}, label="Choose the tree")
    lam = param.Number(None, bounds=(0, 1000))
    k = param.Integer(READABLE_SIZE, bounds=(1, 2**MAX_DEPTH))
    node = param.Integer(None, bounds=(0, 2**MAX_DEPTH - 2))


class BankView(View):
    question = "Which frequency bands tell the classes apart?"
    in_sight = ("data", "planted", "amplitude", "mode", "criterion", "shuffle")
    under_more = ("wavelet", "depth", "window", "penalty", "seed")
    played = ("lam", "k")

    def __init__(self, served: Mapping[str, it.Signals]) -> None:
        super().__init__(served)
        self.settings = BankSettings()
        for name in served:
            self.settings.param.data.objects = {f"Yours: {name}": "own", **BUILT_IN}
            self.settings.param.data.default = self.settings.data = "own"
        self._figure = BankFigure()
        self._side = column(self._figure.curve, sizing_mode="stretch_both", max_width=400)
        plots = row(self._figure.by_frequency, self._side, sizing_mode="stretch_both")
        self.body = Bokeh(
            column(self._figure.header, plots, sizing_mode="stretch_both"), sizing_mode="stretch_both"
        )
        self._analysis: it.BandAnalysis | None = None
        self._analyse = lru_cache(maxsize=4)(self._analysed)
        self.follow(self._figure.lam, "lam", lambda position: min(float(f"{10**position:.6g}"), 1000))
        self.follow(self._figure.count, "k", round)
        for clickable in (self._figure.tree, self._figure.heat_map):
            clickable.on_event(Tap, self._inspect)

    def unused(self) -> set[str]:
        return set() if self.settings.data == "planted" else {"planted", "amplitude"}

    def adjust(self, changed: str) -> dict[str, Any]:
        # λ has another scale under another criterion or penalty.
        rescaled = {"lam": None} if changed in ("data", "criterion", "penalty") else {}
        return rescaled | ({"node": None} if changed in ("data", "depth") else {})

    def compute(self, chosen: SimpleNamespace) -> Iterator[Any]:
        analysis = self._analyse(
            chosen.data,
            chosen.planted,
            chosen.amplitude,
            chosen.seed,
            chosen.wavelet,
            chosen.depth,
            chosen.window,
            chosen.criterion,
            chosen.shuffle,
        )
        path = it.pruning_path(analysis.gains, chosen.penalty)
        nodes = nodes_to(analysis.depth - 1)
        fits = chosen.node is not None and chosen.node < len(nodes)
        node = nodes[chosen.node if fits else analysis.gains.argmax()]
        yield analysis, path, node, node_detail(analysis, node)
        if chosen.k > len(path.scores) and chosen.mode == "size":
            raise it.InputError(f"k must be at most {len(path.scores)} at this depth, so that is shown")
        if chosen.node is not None and not fits:
            raise it.InputError(f"node must be below {len(nodes)} at this depth, so the best split is shown")

    def draw(self, result: Any) -> None:
        analysis, path, node, detail = result
        self._analysis, chosen = analysis, self.settings
        lam = _opening_lambda(analysis, path) if chosen.lam is None else chosen.lam
        self._figure.show(analysis, path, lam, chosen.k, by_size=chosen.mode == "size")
        self._figure.mark(node, analysis.sample_rate)
        self._side.children = [self._figure.curve, detail]

    def _analysed(
        self,
        data: str,
        planted: str,
        amplitude: float,
        seed: int,
        wavelet: str,
        depth: int | str,
        window: str,
        criterion: str,
        shuffle: bool,
    ) -> it.BandAnalysis:
        if data == "own":
            (signals,) = self.served.values()
        elif data == "planted":
            signals = it.datasets.planted_bands(_bands_in(planted), amplitude, rng=seed, wavelet=wavelet)
        elif data == "textures":
            signals = it.datasets.textures()
        else:
            signals = getattr(it.datasets, data)(rng=seed)
        taper = None if window == "none" else window
        return it.analyse_bands(signals, wavelet, depth, taper, criterion, shuffle=shuffle, rng=seed)

    def _inspect(self, tap: Tap) -> None:
        if self._analysis is not None:
            level = int(np.clip(round(tap.y), 0, self._analysis.depth - 1))
            width = it.band_edges([(level, 0)], self._analysis.sample_rate)[0, 1]
            self.change("node", column_of((level, int(np.clip(tap.x // width, 0, 2**level - 1)))))


def _bands_in(text: str) -> list[tuple[float, float]]:
    try:
        edges = numbers_in("planted", re.sub(r"(?i)[-–]|to|hz", " ", text), 2 * MAX_PLANTED)
        return list(zip(edges[::2], edges[1::2], strict=True))
    except ValueError as error:
        raise it.InputError(
            f"planted must be 1 to {MAX_PLANTED} bands in Hz, such as 500-750, 2000-2500, not “{text}”"
        ) from error


def _opening_lambda(analysis: it.BandAnalysis, path: it.PruningPath) -> float:
    """A tree small enough to read, without the splits that noise could explain."""
    floor = analysis.noise_floor if analysis.criterion == "cmi" else 0
    wanted = min(READABLE_SIZE, len(it.pruning_path(analysis.gains).at(max(floor, 0))))
    return lambda_of_each_tree(path)[np.abs(np.log(path.sizes / wanted)).argmin()]
