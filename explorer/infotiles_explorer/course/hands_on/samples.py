"""Figures that estimate from points."""

from .figure import HandsOn

FIGURES: dict[str, HandsOn] = {}
