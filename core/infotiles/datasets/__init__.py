"""Built-in signals and distributions. None needs a download."""

from .distributions import Distribution, checkerboard, heavy_tails, normal, sinusoid
from .pairs import mixture_and_normal, scaled_normals, shifted_normals
from .signals import noise, planted_bands, textures, vowels

__all__ = [
    "Distribution",
    "checkerboard",
    "heavy_tails",
    "mixture_and_normal",
    "noise",
    "normal",
    "planted_bands",
    "scaled_normals",
    "shifted_normals",
    "sinusoid",
    "textures",
    "vowels",
]
