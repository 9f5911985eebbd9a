"""Numbered sets of exercises. A set's number seeds it, so it is the same for every student."""

from collections.abc import Callable, Sequence

import numpy as np

from ..lessons import Lesson, Step
from . import information, maps, wavelets

SETS = 30

# Each makes one question, with its `quantity` and worked `answer`. Closed forms need nothing compiled.
Maker = Callable[[np.random.RandomState], Step]
EXERCISES: dict[str, tuple[str, Sequence[Maker]]] = {
    "information-exercises": ("Exercises on information", information.MAKERS),
    "wavelets-exercises": ("Exercises on wavelets and features", wavelets.MAKERS),
    "maps-exercises": ("Exercises on maps", maps.MAKERS),
}
SUMMARY = "Work these with a calculator. Set 1 has worked answers, and your teacher has those of the others."


def exercises(name: str, number: int) -> Lesson:
    title, makers = EXERCISES[name]
    # Unlike a Generator's, these streams are frozen, so a printed key holds under any NumPy.
    streams = (np.random.RandomState([number, place]) for place in range(len(makers)))
    return Lesson(title, SUMMARY, tuple(make(rng) for make, rng in zip(makers, streams, strict=True)))
