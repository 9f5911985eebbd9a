"""Signs that two series would look related even if they were not."""

import numpy as np
from scipy.fft import rfft
from scipy.ndimage import median_filter

TREND = (
    "{} and {} both have a trend, which can make unrelated series look related; take it out first, or use "
    "the changes from step to step"
)
SEASON = (
    "{} and {} both repeat about every {:.3g} steps, which can make unrelated series look related; take "
    "the season out first"
)
SHORT = (
    "{} and {} change so slowly that their {:,} rows are worth about {:.0f} independent ones, so the "
    "p-values are rough; use a longer stretch, or the changes from step to step"
)
FEW_INDEPENDENT = 20
CLEAR_TREND = 4.0
# A season stands this many times above the median power of the frequencies about it.
CLEAR_SEASON = 15.0
NEARBY = 21


def memory_cautions(x: np.ndarray, y: np.ndarray, names: tuple[str, str]) -> tuple[str, ...]:
    """For ranks at even steps, with NaN in the gaps."""
    pair = [each - np.nanmean(each) for each in (x, y)]
    found = []
    rows = int(min(np.isfinite(each).sum() for each in pair))
    shared = max(_memory(pair[0]) * _memory(pair[1]), 0)
    independent = rows * (1 - shared) / (1 + shared)
    left, trends = zip(*map(_without_trend, pair), strict=True)
    if min(trends) > CLEAR_TREND:
        found.append(TREND.format(*names))
    elif independent < min(FEW_INDEPENDENT, rows / 3):
        found.append(SHORT.format(*names, rows, max(independent, 1)))
    powers = [np.abs(rfft(np.nan_to_num(each))[1:]) ** 2 + 1e-9 for each in left]
    peaks = np.minimum(*(power / median_filter(power, NEARBY, mode="mirror") for power in powers))
    # The slowest waves are memory, and cannot be told from a season.
    peaks[:3] = 0
    if len(clear := np.flatnonzero(peaks > CLEAR_SEASON)):
        strongest = clear[(powers[0] * powers[1])[clear].argmax()]
        if all(power[strongest] > 0.01 * power.sum() for power in powers):
            found.append(SEASON.format(*names, len(x) / (strongest + 1)))
    return tuple(found)


def _memory(series: np.ndarray) -> float:
    """The correlation of neighbours."""
    steps = np.diff(series)
    if not len(steps := steps[np.isfinite(steps)]):
        return 0.0
    return float(np.clip(1 - np.mean(steps**2) / (2 * np.nanvar(series) + 1e-12), -0.999, 0.9999))


def _without_trend(series: np.ndarray) -> tuple[np.ndarray, float]:
    """What a straight line leaves, and the line's slope in standard errors that allow for memory."""
    times = np.where(np.isfinite(series), np.arange(len(series)), np.nan)
    times -= np.nanmean(times)
    times /= np.sqrt(np.nansum(times**2))
    slope = np.nansum(times * series)
    left = series - slope * times
    memory = max(_memory(left), 0)
    return left, abs(slope) / np.sqrt(np.nanvar(left) * (1 + memory) / (1 - memory) + 1e-12)
