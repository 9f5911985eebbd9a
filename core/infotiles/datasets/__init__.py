"""Built-in signals, distributions, classes and families of sets. None needs a download."""

from .changes import changed_tables
from .classes import fading_gaps, narrowing_stripes, plane_classes
from .columns import planted_columns
from .distributions import Distribution, checkerboard, heavy_tails, normal, sinusoid
from .events import burst, chirps, heartbeats, pulses
from .families import circle_family, normal_family, skewed_family, swiss_roll_family, turning_photograph
from .pairs import mixture_and_normal, scaled_normals, shifted_normals
from .series import coupled_series
from .signals import noise, planted_bands, sounds, textures, vowels

__all__ = [
    "Distribution",
    "burst",
    "changed_tables",
    "checkerboard",
    "chirps",
    "circle_family",
    "coupled_series",
    "fading_gaps",
    "heartbeats",
    "heavy_tails",
    "mixture_and_normal",
    "narrowing_stripes",
    "noise",
    "normal",
    "normal_family",
    "plane_classes",
    "planted_bands",
    "planted_columns",
    "pulses",
    "scaled_normals",
    "shifted_normals",
    "sinusoid",
    "skewed_family",
    "sounds",
    "swiss_roll_family",
    "textures",
    "turning_photograph",
    "vowels",
]
