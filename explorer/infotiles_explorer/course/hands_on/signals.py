"""Figures of wavelet packets, and of deciding from their energies."""

from dataclasses import dataclass
from typing import Annotated

import pywt

from ...runtime.settings import Choice, Number, Pattern, Whole
from .figure import HandsOn

DEPTH = 4
WAVELETS = {"Haar": "haar", "Daubechies 4": "db4", "Symlet 8": "sym8", "Symlet 20": "sym20"}
SOUNDS = {"A click": "click", "A tone": "tone", "A rising tone": "chirp", "A vowel": "vowel"}
BANDS = {f"{500 * band:,}–{500 * (band + 1):,} Hz": band for band in range(8)}
PAIRS = {"Two bands of vowels": "vowels", "A noisy copy": "redundant", "Four corners": "xor"}


def _tree_pattern(depth: int) -> str:
    """A leaf is 0. A split is 1, then its lower half, then its upper half."""
    return f"(?:0|1{_tree_pattern(depth - 1)}{{2}})" if depth else "0"


def _filters() -> dict[str, list[list[float]]]:
    return {name: list(pywt.Wavelet(name).filter_bank[:2]) for name in WAVELETS.values()}


@dataclass(frozen=True)
class HaarState:
    samples: Annotated[
        str, Pattern("-?[0-8](?:,-?[0-8]){15}", "16 whole numbers from -8 to 8, with commas between them")
    ] = "2,3,5,7,7,6,6,5,-3,-4,-5,-5,-2,-1,1,1"
    pick: Annotated[int, Whole("Chosen sample", 1, 16)] = 3
    level: Annotated[int, Whole("Rounds", 0, DEPTH)] = 1
    back: Annotated[int, Whole("Rounds undone", 0, DEPTH)] = DEPTH
    keep: Annotated[int, Whole("Largest coefficients kept", 1, 16)] = 16


@dataclass(frozen=True)
class PacketsState:
    sound: Annotated[str, Choice("Sound", SOUNDS)] = "chirp"
    wavelet: Annotated[str, Choice("Wavelet", WAVELETS)] = "sym8"
    time: Annotated[float, Number("Time of the click (ms)", 0, 31.5, 0.5)] = 12.5
    frequency: Annotated[float, Number("Frequency of the tone (Hz)", 125, 3875, 125)] = 625
    tree: Annotated[
        str, Pattern(_tree_pattern(DEPTH), f"a tree at most {DEPTH} splits deep, such as 11000")
    ] = "111001001100100"
    tile_sample: Annotated[int, Whole("A sample in the chosen tile", 0, 255)] = 112
    tile_row: Annotated[int, Whole("A sixteenth of the spectrum in the chosen tile", 0, 15)] = 6


@dataclass(frozen=True)
class DecisionState:
    formant1: Annotated[float, Number("First formant (Hz)", 200, 900, 10)] = 730
    formant2: Annotated[float, Number("Second formant (Hz)", 800, 2600, 10)] = 1090
    x_band: Annotated[int, Choice("Band across", BANDS)] = 1
    y_band: Annotated[int, Choice("Band up", BANDS)] = 3


@dataclass(frozen=True)
class SlicesState:
    pair: Annotated[str, Choice("Pair of features", PAIRS)] = "vowels"
    spread: Annotated[float, Number("Spread of each class", 0.5, 3, 0.1)] = 1
    slice: Annotated[float, Number("Place of the slice (% of the axis)", 0, 100)] = 30
    unit: Annotated[str, Choice("Unit", ("bits", "nats"))] = "bits"


FIGURES: dict[str, HandsOn] = {
    "haar": HandsOn(
        "What do sums and differences keep of a signal?",
        "Drag the samples. Each round of Haar's transform replaces pairs by their sums and differences, "
        "divided by $\\sqrt 2$, and the next round does the same to the sums. The lowest plot goes back, "
        "from as many of the largest coefficients as you keep.\n\n"
        "On the keyboard, left and right choose a sample, and up and down move it.",
        HaarState(),
        ("level", "back", "keep"),
        ("samples", "coefficients", "rebuilt", "energy"),
        _filters,
    ),
    "packets": HandsOn(
        "What is a wavelet packet?",
        "Press + in the tree to split a band, and − to merge it again. Each tile is one coefficient of the "
        "sound, coloured by its size. Press a tile to see its wavelet packet, and that waveform's "
        "spectrum.\n\nThe sound has 256 samples, at 8,000 a second. It is treated as a loop, so a waveform "
        "that leaves on the right comes back on the left.",
        PacketsState(),
        ("sound", "wavelet", "time", "frequency"),
        ("sound", "tree", "tiles", "waveform", "spectrum", "counts"),
        _filters,
    ),
    "decision": HandsOn(
        "How does a sound become a decision?",
        "Drag the two formants of a synthetic vowel. A filter bank measures its energy in eight bands, "
        "and two of these features place it among examples of three classes. The classifier fits a normal "
        "distribution to each class, and Bayes's rule gives the posterior.\n\n"
        "The vowels' mean formants are those that Peterson and Barney measured for men in 1952.",
        DecisionState(),
        ("x_band", "y_band"),
        ("sound", "formants", "bands", "classes", "posterior", "correct"),
        _filters,
    ),
    "slices": HandsOn(
        "What does a second feature add?",
        "Drag the slice. Inside it the first feature is known, and the curves beside it show what the second "
        "still tells about the class. The average over all slices is the conditional information. Fano's "
        "bound turns what the pair tells into an error that no classifier can get below.\n\n"
        "The two classes are equally likely. The numbers are those of the normal distributions from which "
        "the dots are drawn, and are not estimated from the dots.",
        SlicesState(),
        ("pair", "spread", "unit"),
        ("scatter", "doubt", "inside", "alone", "together", "given", "fano"),
        _filters,
    ),
}
