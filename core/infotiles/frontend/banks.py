"""The choices that a bank offers."""

from ..banks.bands import example_of
from ..banks.choice import CRITERIA
from ..banks.classes import sound_of
from ..banks.discriminants import DISCRIMINANTS
from ..banks.search import MAX_CLASSES, SIZES
from ..packets.analysis import READABLE_SIZES
from ..packets.energies import AUTO_DEPTH
from ..packets.gains import CRITERIA as GAIN_CRITERIA

__all__ = [
    "AUTO_DEPTH",
    "CRITERIA",
    "DISCRIMINANTS",
    "GAIN_CRITERIA",
    "MAX_CLASSES",
    "READABLE_SIZES",
    "SIZES",
    "example_of",
    "sound_of",
]
