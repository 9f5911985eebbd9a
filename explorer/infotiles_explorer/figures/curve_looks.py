"""Names, colours and dashes that tell the curves of a study apart."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .style import GREY, METHOD_COLOURS, METHOD_NAMES, PALETTE

DASHES = ("solid", "dashed", "dotted", "dashdot")
# Grey is the true value's.
COLOURS = tuple(colour for colour in PALETTE if colour != GREY)
# Their colours are near those of other methods, which matters once there are many curves.
LOOKALIKES = {"knn": "dashed", "gaussian": "dotted", "kernel": "dashed", "product": "dashdot"}
FEW = 5


class Look(NamedTuple):
    name: str
    colour: str
    dash: str


def looks_of(curves: Sequence[str], methods: Sequence[str] = ()) -> list[Look]:
    """No two are alike. Where it can, a colour stands for a method, and a dash for one of its settings."""
    methods = methods or curves
    names = [
        METHOD_NAMES.get(method, method) + curve.removeprefix(method) if curve.startswith(method) else curve
        for curve, method in zip(curves, methods, strict=True)
    ]
    counts = Counter(methods)
    is_by_method = (
        len({METHOD_COLOURS[method] for method in counts if method in METHOD_COLOURS}) == len(counts)
        and max(counts.values()) <= len(DASHES)
        and (len(counts) > 1 or len(curves) == 1)
    )
    if not is_by_method:
        places = (divmod(at, len(COLOURS)) for at in range(len(names)))
        return [Look(name, COLOURS[at], DASHES[lap]) for name, (lap, at) in zip(names, places, strict=True)]
    dashes = [DASHES[methods[:at].count(method)] for at, method in enumerate(methods)]
    if len(counts) == len(curves) > FEW:
        dashes = [LOOKALIKES.get(method, "solid") for method in methods]
    return [Look(*each) for each in zip(names, map(METHOD_COLOURS.__getitem__, methods), dashes, strict=True)]
