"""Figures of wavelet packets, and of deciding from their energies."""

from .figure import HandsOn

FIGURES: dict[str, HandsOn] = {}
