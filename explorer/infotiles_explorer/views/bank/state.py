"""The bank view's state."""

from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple, Self

from infotiles.frontend.banks import (
    CRITERIA,
    DISCRIMINANTS,
    GAIN_CRITERIA,
    MAX_CLASSES,
    READABLE_SIZES,
    SIZES,
)
from infotiles.frontend.nodes import PENALTIES

from ...reports.banks import criterion_name
from ...runtime.settings import SEED, Choice, Choices, Number, Pattern, Switch, Text, Typed, Whole
from ..reading import OWN_SOURCES, ReadingState
from .hints import HINTS

TABS = {
    "Tree": "tree",
    "Data": "data",
    "Accuracy": "accuracy",
    "Edit and listen": "edit",
    "Compare wavelets": "compare",
}
SOURCES = {
    "Vowels, hisses, hum": "sounds",
    "Synthetic vowels": "vowels",
    "Bands that you plant": "planted",
    "Pure noise": "noise",
    "Texture scan lines": "textures",
    **OWN_SOURCES,
}
WAVELETS = ["haar", "db2", "db4", "db6", "db8", "db12", "db20", "sym4", "sym8", "sym16", "coif2", "coif5"]
MAX_DEPTH = 8
LAST_NODE = 2 ** (MAX_DEPTH + 1) - 2
DEPTHS = {"To suit the frames": "auto", **{str(depth): depth for depth in range(1, MAX_DEPTH + 1)}}
WINDOWS = ["none", "hamming", "hann", "blackman"]
RULES = {criterion_name(criterion): criterion for criterion in CRITERIA}
RIVALS = RULES | {criterion_name(rival): rival for rival in DISCRIMINANTS}
MODES = {"By price (λ)": "lambda", "By number of bands": "size"}
TRENDS = {"linear": "The same", "sqrt": "Falling", "log": "Falling fast", "quadratic": "Rising"}
PRICES = {f"{TRENDS[penalty]} ({penalty})": penalty for penalty in PENALTIES}
BANDS = {"As on the tree": "tree", "Let the folds choose": "cv", **{str(size): size for size in SIZES}}
CLASSIFIERS = {"A normal for each class": "gaussian", "A mixture for each class": "mixture"}
USUAL_RIVALS = ("joint", "energy", "uniform")
LARGEST_LAMBDA = 10**15
LOUDNESS = {"Ignored if it hides bands": "auto", "Counts": "true", "Ignored": "false"}
PLANTING = {"The chosen wavelet": "auto", **{name: name for name in WAVELETS}}
START = Pattern(r"([a-z-]+\.(cv|[1-9]\d{0,2})\.[0-9a-f]{8})?", "as the page wrote it")


class Edits(NamedTuple):
    """Bands made by hand, with what it takes to bring them back."""

    splits: str
    start: str
    band: int | None
    depth: int | str


@dataclass(frozen=True)
class BankState(ReadingState):
    tab: Annotated[str, Choice("", TABS)] = "tree"
    data: Annotated[str, Choice("Data", SOURCES, hint=HINTS["data"])] = "vowels"
    planted: Annotated[str, Text("Planted bands (Hz)", hint=HINTS["planted"])] = "1000-1250"
    amplitude: Annotated[float, Number("Their amplitude", 1, 10, step=0.1, hint=HINTS["amplitude"])] = 1.5
    planted_with: Annotated[str, Choice("Planted with", PLANTING, hint=HINTS["planted_with"])] = "auto"
    classes: Annotated[str, Text("Only these classes", hint=HINTS["classes"])] = ""

    wavelet: Annotated[str, Choice("Wavelet", WAVELETS, hint=HINTS["wavelet"])] = "db4"
    depth: Annotated[int | str, Choice("Depth", DEPTHS, hint=HINTS["depth"])] = "auto"
    window: Annotated[str, Choice("Window", WINDOWS, hint=HINTS["window"])] = "none"
    criterion: Annotated[str, Choice("Criterion", RULES, hint=HINTS["criterion"])] = "cmi"
    loudness: Annotated[str, Choice("Loudness", LOUDNESS, hint=HINTS["loudness"])] = "auto"
    penalty: Annotated[str, Choice("Price of each further band", PRICES, hint=HINTS["penalty"])] = "linear"
    shuffle: Annotated[bool, Switch("Shuffle the labels", hint=HINTS["shuffle"])] = False
    seed: Annotated[int, SEED] = 0
    mode: Annotated[str, Choice("Choose the tree", MODES, hint=HINTS["mode"])] = "lambda"
    lam: Annotated[float | None, Number("", 0, LARGEST_LAMBDA)] = None
    k: Annotated[int, Whole("", 1, 2**MAX_DEPTH)] = READABLE_SIZES[1]
    has_played: bool = False
    """Whether the visitor has moved the tree's player since the controls last changed."""
    node: Annotated[int | None, Typed("Split to inspect", 0, 2**MAX_DEPTH - 2, hint=HINTS["node"])] = None
    hull: Annotated[bool, Switch()] = False

    bands: Annotated[int | str, Choice("Number of bands", BANDS, hint=HINTS["bands"])] = "tree"
    rivals: Annotated[tuple[str, ...], Choices("Compare with", RIVALS, hint=HINTS["rivals"])] = USUAL_RIVALS
    classifier: Annotated[str, Choice("Classifier", CLASSIFIERS, hint=HINTS["classifier"])] = "gaussian"
    folds: Annotated[int, Whole("Folds", 2, 10, hint=HINTS["folds"])] = 5
    splits: Annotated[str, Text()] = ""
    start: Annotated[str, START] = ""
    """The bank with which the edits began; see `handmade.Start`."""
    history: tuple[Edits, ...] = ()
    """What Undo goes back to, the latest last."""
    band: Annotated[int | None, Typed("Band to edit", 0, LAST_NODE, hint=HINTS["band"])] = None
    example: Annotated[int, Whole("", 0, MAX_CLASSES - 1)] = 0

    @property
    def criterion_of_gains(self) -> str:
        """Some criteria give no gain to a split by itself. Their trees are scored by cmi."""
        return self.criterion if self.criterion in GAIN_CRITERIA else "cmi"

    @property
    def planting_wavelet(self) -> str:
        return self.wavelet if self.planted_with == "auto" else self.planted_with

    @property
    def has_bands_aside(self) -> bool:
        return bool(not self.splits and self.history and self.history[-1].splits)

    def with_planting_pinned(self) -> Self:
        return replace(self, planted_with=self.planting_wavelet) if self.data == "planted" else self

    def edited(self, splits: str, start: str, band: int | None) -> Self:
        """Every change to `splits` goes through here, so that it can be undone."""
        history = (*self.history, Edits(self.splits, self.start, self.band, self.depth))
        return replace(self, splits=splits, start=start, band=band, history=history)

    def without_edits(self) -> Self:
        return self.edited("", "", None) if self.splits else replace(self, band=None)

    def undone(self) -> Self:
        if not self.history:
            return self
        *history, (splits, start, band, depth) = self.history
        state = replace(self, splits=splits, start=start, band=band, history=tuple(history))
        return state if depth == self.depth else replace(state, depth=depth, node=None)

    def at_depth(self, depth: int | str) -> Self:
        """Any edits are set aside first, and so remember the depth that they need."""
        return replace(self.without_edits(), depth=depth, node=None)

    def for_new_classes(self) -> Self:
        """Bands made by hand are frequencies, which other labels leave as they are."""
        return replace(self, lam=None, node=None, example=0, exclude="", classes="")

    def for_new_data(self) -> Self:
        # A lesson compares the built-in data at one size.
        k = BankState.k if self.uses_upload else self.k
        return replace(self.without_edits().for_new_classes(), k=k)
