"""Figures in which probabilities are dragged."""

from .figure import HandsOn

FIGURES: dict[str, HandsOn] = {}
