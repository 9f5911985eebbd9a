"""Figures that run wholly in the browser, under the names that `?view=` takes."""

from . import distributions, samples, signals
from .figure import HandsOn

HANDS_ON: dict[str, HandsOn] = distributions.FIGURES | samples.FIGURES | signals.FIGURES
