"""The bank view's state."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from infotiles.frontend.banks import (
    CRITERIA,
    DISCRIMINANTS,
    GAIN_CRITERIA,
    MAX_CLASSES,
    READABLE_SIZES,
    SIZES,
)
from infotiles.frontend.nodes import PENALTIES

from ...runtime.settings import SEED, Choice, Choices, Number, Switch, Text, Typed, Whole
from ..reading import OWN_SOURCES, ReadingState

TABS = {
    "Tree": "tree",
    "Data": "data",
    "Accuracy": "accuracy",
    "Edit and listen": "edit",
    "Compare wavelets": "compare",
}
SOURCES = {
    "Synthetic vowels": "vowels",
    "Bands that you plant": "planted",
    "Pure noise": "noise",
    "Texture scan lines": "textures",
    **OWN_SOURCES,
}
WAVELETS = ["haar", "db2", "db4", "db6", "db8", "db12", "db20", "sym4", "sym8", "sym16", "coif2", "coif5"]
MAX_DEPTH = 8
BANDS = {"As on the tree": "tree", "Let the folds choose": "cv", **{str(size): size for size in SIZES}}
CLASSIFIERS = {"A normal for each class": "gaussian", "A mixture for each class": "mixture"}
USUAL_RIVALS = ("joint", "energy", "uniform")
LARGEST_LAMBDA = 10**15


@dataclass(frozen=True)
class BankState(ReadingState):
    tab: Annotated[str, Choice("", TABS)] = "tree"
    data: Annotated[str, Choice("Data", SOURCES)] = "vowels"
    planted: Annotated[str, Text("Planted bands (Hz)")] = "1000-1250"
    amplitude: Annotated[float, Number("Their amplitude", 1, 10, step=0.1)] = 1.5

    wavelet: Annotated[str, Choice("Wavelet", WAVELETS)] = "db4"
    depth: Annotated[int | str, Choice("Depth", ["auto", *range(1, MAX_DEPTH + 1)])] = "auto"
    window: Annotated[str, Choice("Window", ["none", "hamming", "hann", "blackman"])] = "none"
    criterion: Annotated[str, Choice("Criterion", CRITERIA)] = "cmi"
    penalty: Annotated[str, Choice("Penalty", list(PENALTIES))] = "linear"
    shuffle: Annotated[bool, Switch("Shuffle the labels")] = False
    seed: Annotated[int, SEED] = 0
    mode: Annotated[str, Choice("Choose the tree", {"By λ": "lambda", "Best of k bands": "size"})] = "lambda"
    lam: Annotated[float | None, Number("", 0, LARGEST_LAMBDA)] = None
    k: Annotated[int, Whole("", 1, 2**MAX_DEPTH)] = READABLE_SIZES[1]
    node: Annotated[int | None, Typed("Node to inspect (0 is the root)", 0, 2**MAX_DEPTH - 2)] = None

    bands: Annotated[int | str, Choice("Number of bands", BANDS)] = "tree"
    rivals: Annotated[tuple[str, ...], Choices("Compare with", [*CRITERIA, *DISCRIMINANTS])] = USUAL_RIVALS
    classifier: Annotated[str, Choice("Classifier", CLASSIFIERS)] = "gaussian"
    folds: Annotated[int, Whole("Folds", 2, 10)] = 5
    splits: Annotated[str, Text()] = ""
    band: Annotated[int | None, Typed("Node to edit (0 is the root)", 0, 2 ** (MAX_DEPTH + 1) - 2)] = None
    example: Annotated[int, Whole("", 0, MAX_CLASSES - 1)] = 0

    @property
    def criterion_of_gains(self) -> str:
        """Some criteria give no gain to a split by itself. Their trees are scored by cmi."""
        return self.criterion if self.criterion in GAIN_CRITERIA else "cmi"

    def without_edits(self) -> Self:
        return replace(self, splits="", band=None)

    def for_new_classes(self) -> Self:
        """Bands made by hand are frequencies, which other labels leave as they are."""
        return replace(self, lam=None, node=None, example=0, exclude="")

    def for_new_data(self) -> Self:
        # A lesson compares the built-in data at one size.
        k = BankState.k if self.uses_upload else self.k
        return replace(self.without_edits().for_new_classes(), k=k)
