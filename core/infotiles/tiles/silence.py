"""Where a recording's sound begins and ends."""

import numpy as np

from .._support.compiling import kernel

# Silence is this far below the loudest stretch, in power: 30 dB.
QUIET = 1e-3
STRETCH_SECONDS = 0.02


@kernel(fastmath=True)
def sounding_span(samples: np.ndarray, stretch: int) -> tuple[int, int]:
    """The first sample that sounds, and the one after the last. They are equal if all is constant."""
    # Constant ends go first: they may stand apart from the baseline, and so look loud.
    start, end = samples.shape[1], 0
    for channel in samples:
        first, last = 1, len(channel) - 1
        while first <= last and channel[first] == channel[0]:
            first += 1
        while last >= first and channel[last - 1] == channel[-1]:
            last -= 1
        if first < len(channel):
            start = min(start, first if first > 1 else 0)
            end = max(end, last if last < len(channel) - 1 else len(channel))
    if end == 0:
        return 0, 0
    if end - start < 2:  # A lone click or step.
        return max(min(start, end) - 1, 0), min(max(start, end) + 1, samples.shape[1])

    # Each stretch's power is taken about its own mean, since silence may lie on another baseline.
    stretch = min(stretch, end - start)
    powers = np.zeros(end - start - stretch + 1)
    for channel in samples:
        own, total, squares = channel[start:end] - channel[start], 0.0, 0.0
        for at in range(len(own)):
            leaving = own[at - stretch] if at >= stretch else 0.0
            total += own[at] - leaving
            squares += own[at] * own[at] - leaving * leaving
            if at >= stretch - 1:
                powers[at - stretch + 1] += squares / stretch - (total / stretch) ** 2
    least, first, last = QUIET * powers.max(), 0, len(powers) - 1
    while first < last and powers[first] < least:
        first += 1
    while first < last and powers[last] < least:
        last -= 1
    # Then to the sample, so that faint noise around a recording moves nothing.
    lead = _quiet_samples(samples, start + first, 1, stretch, least) if first else 0
    tail = (
        _quiet_samples(samples, start + last + stretch - 1, -1, stretch, least)
        if last < len(powers) - 1
        else 0
    )
    first, last = start + first + lead, start + last + stretch - tail
    return (first, last) if last - first > 1 else (start, end)


@kernel
def _quiet_samples(samples: np.ndarray, origin: int, direction: int, most: int, least: float) -> int:
    """How many samples from `origin` on stay near it."""
    for count in range(most):
        power = 0.0
        for channel in samples:
            power += (channel[origin + direction * count] - channel[origin]) ** 2
        if power >= least:
            return count
    return 0
