"""From times as they are written to stretches of a recording, in seconds."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise

import numpy as np

from ..._support.errors import InputError, warn
from ...containers.recordings import Segments
from .recordings import SECONDS_IN

UNITS = SECONDS_IN | {"min": 60.0, "h": 3600.0}
# Aligners round the last boundary up, but by no more than this many seconds.
OVERRUN = 0.25
# Times that are written to a few decimals may cross by this many seconds.
ROUNDING = 1e-3
# A unit is likely if the labels then reach this share of the recording's length.
REACH = 0.9
# In HTK's 100 ns: no usual stretch is shorter than 3 ms, and aligners step by whole milliseconds.
HTK_SHORTEST, HTK_STEP = 30_000, 10_000

PerRow = float | np.ndarray


def in_seconds(times: np.ndarray, unit: str, rate: PerRow) -> np.ndarray:
    return times / (rate if unit == "samples" else 1 / UNITS[unit])


def unit_of(name: str, times: np.ndarray, seconds: PerRow, rate: PerRow) -> str:
    """The unit of plain starts and ends, where the lengths and rates of the rows' recordings settle it."""
    starts, ends = times
    beyond = {
        unit: (in_seconds(ends, unit, rate) - seconds).max() for unit in ("s", "ms", "samples", "100ns")
    }
    fitting = [unit for unit, excess in beyond.items() if excess <= OVERRUN]
    if (times % 1).any() or ("s" in fitting and not ("samples" in fitting and np.max(rate) < 1)):
        return "s"
    likely = [unit for unit in fitting if (in_seconds(ends, unit, rate) / seconds).max() >= REACH]
    lengths = (ends - starts)[ends > starts]
    may_be_htk = name.lower().endswith(".lab") and len(lengths) and np.median(lengths) >= HTK_SHORTEST
    if likely and (len(likely) == 1 or np.all(rate == 1000)):
        if not may_be_htk or (times % HTK_STEP).any() or likely == ["100ns"] or beyond[likely[0]] > -OVERRUN:
            return likely[0]
    elif may_be_htk and fitting == ["100ns"]:
        return "100ns"
    elif fitting == ["samples", "100ns"] and not (may_be_htk and not (times % HTK_STEP).any()):
        warn(f"took the times in {name} as samples; if they are not, set time_unit")
        return "samples"
    raise InputError(
        f"{name} runs to {ends.max():,.0f} and its signal to {np.max(seconds):g} s, so the unit of its times "
        "is unclear; set time_unit to 's', 'ms', 'us', '100ns' or 'samples'"
    )


def within(name: str, stretches: Segments, seconds: float, advice: str = "") -> Segments:
    """Without what comes before the recording's start. To run past its end is a fault."""
    starts, ends = stretches.starts, stretches.ends
    if len(ends) and ends.max() > seconds + OVERRUN:
        raise InputError(f"{name} runs to {ends.max():g} s, but its signal ends at {seconds:g} s{advice}")
    kept = (starts >= 0) | (ends > 0)
    return Segments(np.maximum(starts[kept], 0), ends[kept], stretches.labels[kept])


def untangled(name: str, rows: Iterable[tuple[float, float, str]]) -> Segments:
    """Stretches of any order, in order. Where two classes overlap, neither holds."""
    kept = sorted({row for row in rows if row[1] > row[0]})
    if any(later[0] < earlier[1] - ROUNDING for earlier, later in pairwise(kept)):
        edges = sorted((row[side], 1 - 2 * side, row[2]) for row in kept for side in (0, 1))
        active, kept, since, shared = Counter[str](), [], 0.0, 0.0
        for time, changes in groupby(edges, lambda edge: edge[0]):
            if len(active) == 1:
                (label,) = active
                is_joined = kept and kept[-1][1:] == (since, label)
                kept.append((kept.pop()[0] if is_joined else since, time, label))
            elif active:
                shared += time - since
            for _, step, label in changes:
                active[label] += step
                if not active[label]:
                    del active[label]
            since = time
        if shared:
            warn(f"{name}: left out {shared:.3g} s in which different labels overlap")
    starts, ends = (np.array([row[side] for row in kept], float) for side in (0, 1))
    return Segments(starts, ends, np.array([row[2] for row in kept], object))
