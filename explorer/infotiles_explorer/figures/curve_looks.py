"""Names, colours and dashes that tell the curves of a study apart."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .style import GREY, METHOD_COLOURS, METHOD_NAMES, PALETTE

# In pixels, since Bokeh's named dashes are too fine to tell apart.
SOLID, DASHED, DOTTED, DASH_DOT = DASHES = ("solid", "10 5", "2 4", "11 3 2 3")
# Grey is the true value's.
COLOURS = tuple(colour for colour in PALETTE if colour != GREY)
# Their colours are near those of other methods, which matters once there are many curves.
LOOKALIKES = {"knn": DASHED, "gaussian": DOTTED, "kernel": DASHED, "product": DASH_DOT}
FEW = 5
# Beyond this, the legend would crowd out the curves, and names keep only what is in their brackets.
MANY = 10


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
    if len(names) > MANY:
        brief = [re.sub(r"^[^(]*\((.*?)\)", r"\1", name) for name in names]
        names = brief if len(set(brief)) == len(names) else names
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
        dashes = [LOOKALIKES.get(method, SOLID) for method in methods]
    return [Look(*each) for each in zip(names, map(METHOD_COLOURS.__getitem__, methods), dashes, strict=True)]
