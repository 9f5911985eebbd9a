"""Bins with round edges. They are made from both tables together, so they favour no answer."""

import math

import numpy as np

from .cells import DATES, NUMBERS, ZONED_DATES

# With a code for missing cells and one for rare labels, the codes fit in a byte.
WINDOWS = 100
MOST_LABELS = 250
RARE = 3
CLOCK_STEPS = (86_400, 21_600, 3600, 900, 60)
# Months in a step of the calendar.
CALENDAR_STEPS = (120, 12, 3, 1)
ROWS_READ = 200_000


def round_edges(stored: np.ndarray, meant: np.ndarray, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """The roundest number in each of some windows of quantiles, and how many rounder steps each one missed.

    `meant` is `stored` with equal values wherever only floating point parted them. No edge parts those.
    """
    present = np.flatnonzero(~np.isnan(stored))
    present = present[:: len(present) // ROWS_READ + 1]
    stored, meant = np.sort(stored[present]), np.sort(meant[present])
    marks = meant[np.flatnonzero(np.diff(meant, prepend=-np.inf))]
    if len(marks) > WINDOWS:
        # The windows narrow towards the ends, where outliers lie.
        shares = np.sin(np.linspace(0, np.pi / 2, WINDOWS + 1)) ** 2
        marks = np.unique(meant[np.round(shares * (len(meant) - 1)).astype(int)])
    if len(marks) < 2:
        return np.empty(0), np.empty(0)
    low, high = marks[:-1], marks[1:]
    # The low end itself is the last resort, for values that differ only in their last digits.
    tried = np.vstack([*_time_steps(low, kind), *_decimal_steps(low, high), low])
    below = np.searchsorted(stored, tried, "right")
    fits = (low <= tried) & (tried < high) & (meant[below - 1] < meant[below.clip(max=len(meant) - 1)])
    if kind == NUMBERS:
        fits[:-1] &= _survives_narrowing(tried[:-1], stored[below[:-1].clip(max=len(meant) - 1)])
    found, step = fits.any(axis=0), fits.argmax(axis=0)
    return tried[step, np.arange(len(low))][found], (step - step.min())[found]


def _survives_narrowing(edges: np.ndarray, above: np.ndarray) -> np.ndarray:
    """NumPy compares a float32 column in float32, where an edge of 0.1 is no longer below a stored 0.1."""
    with np.errstate(over="ignore"):
        return edges.astype(np.float32) != above


def _time_steps(low: np.ndarray, kind: str) -> list[np.ndarray]:
    if kind == NUMBERS:
        return []
    steps = [np.ceil(low / step) * step for step in CLOCK_STEPS]
    if kind not in (DATES, ZONED_DATES):
        return steps
    months = (np.ceil(low) - 1).astype("datetime64[s]").astype("datetime64[M]").astype(np.int64) + 1
    starts = [(-(-months // step) * step).astype("datetime64[M]") for step in CALENDAR_STEPS]
    return [*(each.astype("datetime64[s]").astype(float) for each in starts), *steps]


def _decimal_steps(low: np.ndarray, high: np.ndarray) -> list[np.ndarray]:
    """The first multiples from `low` up of 100, 50, 10, 5, 1 and so on."""
    largest = math.ceil(math.log10(max(abs(low[0]), abs(high[-1]))))
    smallest = math.floor(math.log10((high / 2 - low / 2).min() or 1e-300)) - 1
    steps = []
    with np.errstate(over="ignore", invalid="ignore"):
        for power in range(min(largest, 300), max(smallest, -300) - 1, -1):
            # Dividing by a whole power of ten gives the float that prints shortest.
            up, down = 10.0 ** max(power, 0), 10.0 ** max(-power, 0)
            for digit in (5, 1):
                count = np.round(low * down / up / digit)
                count += count * digit * up / down < low
                steps.append(count * digit * up / down + 0.0)
    return steps


def common_labels(codes: np.ndarray) -> np.ndarray:
    """For each label, its bin. Common labels come first, and the rare ones share the last."""
    counts = np.bincount(codes)
    places = np.argsort(np.argsort(-counts, kind="stable"))
    return np.minimum(places, min(int(np.sum(counts >= RARE)), MOST_LABELS))
