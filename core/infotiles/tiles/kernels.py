"""Measuring tiles. A track is one band's course in time, and a tile is a statistic of a stretch of it.

Tiles arrive as rows of whole numbers, sorted so that those of one track are neighbours. Example `i` is
`samples[:, starts[i]:ends[i]]`, less `means[i]` and divided by `scales[i]`, so the small constants here are
relative to a signal whose power is 1.
"""

import numpy as np

from .._support.compiling import kernel

# The columns of a row. Its band is LOW to HIGH, and its stretch FIRST to LAST of PARTS.
FORM, CHANNEL, WINDOW, STEP, LOW, HIGH, FIRST, LAST, PARTS, STATISTIC = range(10)
# The kernels get one column more: the first row that has another track.
NEXT_TRACK = 10
# The forms of a track. The first two are Haar bands, and the rest come from a spectrogram.
SHAPE, RAW, AMPLITUDE, LEVEL, SHARE, PULSE = range(6)
MEAN, PEAK, TROUGH, POWER, SIZE, SPREAD, SKEW, KURTOSIS = range(8)
POSITIVE, HIGHS, LOWS, CROSSINGS, CHANGE_1, CHANGE_4, CHANGE_16 = range(8, 15)

WALSH_ORDER = 8
DECIBELS = 10 / np.log(10)
ROOT_HALF_BITS = np.float32(np.sqrt(0.5)).view(np.int32)
# Highs and lows lie this many standard deviations from the whole track's mean.
FAR = 0.7
TINY = 1e-5
# A variation smaller than this share of the track's is not told from none.
FAINT = 1e-3
# Nor is a variation of a level by less than this many decibels.
FAINT_LEVEL = 0.2
# Bands end at this share of the sample rate, below where converters' filters begin.
TOP = 0.45


@kernel(fastmath=True, inline="always")
def _mean_and_spread(track: np.ndarray, start: np.uint64, end: np.uint64) -> tuple[np.float32, np.float32]:
    total = squares = np.float32(0)
    for at in range(start, end):
        total += track[at]
    mean = total / np.float32(end - start)
    for at in range(start, end):
        squares += (track[at] - mean) * (track[at] - mean)
    return mean, np.sqrt(squares / np.float32(end - start))


@kernel(inline="always")
def _in_order(bits: np.int32) -> np.int32:
    """A float's bits as an integer that sorts as the float does, or back. Only integers' maxima vectorise."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@kernel(fastmath=True, error_model="numpy")
def _summarise(track: np.ndarray, tiles: np.ndarray, tile: int, faint: float, out: np.ndarray) -> int:
    """Fill `out` for `tile` and those after it that share its track. Returns the next tile.

    Stretches are unsigned ranges, not slices: those vectorise too, and cost nothing to make.
    """
    after, centre, width = tiles[tile, NEXT_TRACK], np.float32(0), np.float32(0)
    if after > tile + 1 or not (tiles[tile, STATISTIC] <= TROUGH or tiles[tile, STATISTIC] == POSITIVE):
        centre, width = _mean_and_spread(track, np.uint64(0), np.uint64(len(track)))
    least = np.float32(faint + FAINT * width)
    for own in range(tile, after):
        points, statistic = len(track) / tiles[own, PARTS], tiles[own, STATISTIC]
        first = min(int(tiles[own, FIRST] * points + 0.5), len(track) - 1)
        last = max(int(tiles[own, LAST] * points + 0.5), first + 1)
        start, end, count, total = np.uint64(first), np.uint64(last), np.float32(last - first), np.float32(0)
        if statistic == MEAN:
            for at in range(start, end):
                total += track[at]
            out[own] = total / count
        elif statistic <= TROUGH:
            sign = np.float32(1 if statistic == PEAK else -1)
            most = _in_order(np.float32(sign * track[start]).view(np.int32))
            for at in range(start, end):
                most = max(most, _in_order(np.float32(sign * track[at]).view(np.int32)))
            out[own] = sign * np.int32(_in_order(most)).view(np.float32)
        elif statistic == POWER:
            for at in range(start, end):
                total += track[at] * track[at]
            out[own] = DECIBELS * np.log(total / count + least * least)
        elif statistic == SIZE:
            for at in range(start, end):
                total += abs(track[at])
            out[own] = 2 * DECIBELS * np.log(total / count + least)
        elif statistic <= KURTOSIS:
            mean, spread = _mean_and_spread(track, start, end)
            inverse = np.float32(1) / (spread + least)
            if statistic == SPREAD:
                out[own] = 2 * DECIBELS * np.log(spread + least)
            elif statistic == SKEW:
                for at in range(start, end):
                    score = (track[at] - mean) * inverse
                    total += score * score * score
                out[own] = total / count
            else:
                for at in range(start, end):
                    score = (track[at] - mean) * inverse
                    total += (score * score) * (score * score)
                out[own] = np.log(total / count) if total > count else 0.0
        elif statistic <= LOWS:
            sign = np.float32(-1 if statistic == LOWS else 1)
            edge = np.float32(TINY + (0 if statistic == POSITIVE else sign * centre + FAR * width))
            for at in range(start, end):
                total += np.float32(sign * track[at] > edge)
            out[own] = total / count
        elif statistic == CROSSINGS:
            edge = np.float32(centre + TINY)
            for at in range(start, np.uint64(last - 1)):
                total += np.float32((track[at] > edge) != (track[at + np.uint64(1)] > edge))
            out[own] = total / count
        else:
            lag = min(1 << 2 * (statistic - CHANGE_1), len(track) - 1)
            earliest = min(max(first - lag // 2, 0), len(track) - lag - 1)
            latest = min(earliest + last - first, len(track) - lag)
            for at in range(np.uint64(earliest), np.uint64(latest)):
                total += abs(track[at + np.uint64(lag)] - track[at])
            out[own] = 2 * DECIBELS * np.log(total / np.float32(latest - earliest) + least)
    return after


@kernel(fastmath=True, inline="always")
def _running_sums(signal: np.ndarray, mean: float, margin: int, sums: np.ndarray) -> None:
    total = 0.0
    for at in range(len(signal)):
        sums[np.uint64(margin + at)] = total
        total += signal[at] - mean
    before, after = signal[0] - mean, signal[-1] - mean
    for at in range(margin + 1):
        sums[np.uint64(margin - at)] = -at * before
    for at in range(margin + 1):
        sums[np.uint64(margin + len(signal) + at)] = total + at * after


@kernel(fastmath=True, inline="always")
def _weigh(
    sums: np.ndarray, first: int, gap: int, weights: np.ndarray, edges: int, track: np.ndarray
) -> None:
    """`edges` is a constant where this is called, so that the inner loop is unrolled."""
    for at in range(len(track)):
        total = 0.0
        for edge in range(edges):
            total += weights[edge] * sums[np.uint64(first + edge * gap + at)]
        track[at] = total


@kernel(fastmath=True, error_model="numpy")
def haar_tiles(
    samples: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
    tiles: np.ndarray,
    walsh: np.ndarray,
) -> np.ndarray:
    """Undecimated Haar packets, with each end held at its last value.

    One of the lowest eight packets of a level is a Walsh function of eight boxes, and a box is a difference
    of running sums. `walsh[order, band]` has the weights of the running sums at the boxes' edges. A tile's
    step must be a sixteenth of its window, or 1 where that is less.
    """
    out = np.empty((len(starts), len(tiles)))
    margin, longest = (tiles[:, WINDOW] // 2 + tiles[:, STEP]).max(), (ends - starts).max()
    sums, track = np.empty(longest + 2 * margin + 1), np.empty(longest, np.float32)
    thinned, weights = np.empty_like(sums), np.empty(WALSH_ORDER + 1)
    for example in range(len(starts)):
        length, channel, tile, own = ends[example] - starts[example], -1, 0, out[example]
        while tile < len(tiles):
            if tiles[tile, CHANNEL] != channel:
                channel = tiles[tile, CHANNEL]
                signal = samples[channel, starts[example] : ends[example]]
                _running_sums(signal, means[example, channel], margin, sums)
            window, step, band = tiles[tile, WINDOW], tiles[tile, STEP], tiles[tile, LOW]
            order, course = min(window, WALSH_ORDER), track[: (length + step - 1) // step]
            first, gap = margin + (step - window + 1) // 2, window // order
            gain = 1 / (window * scales[example, channel])
            for edge in range(order + 1):
                weights[edge] = gain * walsh[order, band, edge]
            if step > 1:  # The boxes' edges fall on every step, and neighbours are quicker to weigh.
                for at in range(len(course) + window // step):
                    thinned[at] = sums[np.uint64(first + at * step)]
                _weigh(thinned, 0, gap // step, weights, WALSH_ORDER + 1, course)
            elif order == 1:
                _weigh(sums, first, gap, weights, 2, course)
            elif order == 2:
                _weigh(sums, first, gap, weights, 3, course)
            elif order == 4:
                _weigh(sums, first, gap, weights, 5, course)
            else:
                _weigh(sums, first, gap, weights, WALSH_ORDER + 1, course)
            tile = _summarise(course, tiles, tile, TINY, own)
    return out


@kernel(fastmath=True, error_model="numpy")
def _log(value: np.float32) -> np.float32:
    """To single precision, by the series of 2 artanh. Unlike `np.log`, it is vectorised."""
    bits = np.float32(value).view(np.int32)
    exponent = np.int32((bits - ROOT_HALF_BITS) >> 23)
    mantissa, one = np.int32(bits - (exponent << 23)).view(np.float32), np.float32(1)
    ratio = (mantissa - one) / (mantissa + one)
    square = ratio * ratio
    series = one + square * (np.float32(1 / 3) + square * (np.float32(1 / 5) + square * np.float32(1 / 7)))
    return np.float32(exponent) * np.float32(np.log(2)) + (ratio + ratio) * series


@kernel(fastmath=True, error_model="numpy")
def spectral_tiles(below: np.ndarray, bounds: np.ndarray, tiles: np.ndarray, top: int) -> np.ndarray:
    """Tiles of one channel and window, from its `powers_below`, whose rows LOW, HIGH and `top` number."""
    out = np.empty((len(bounds) - 1, len(tiles)))
    track, whole = np.empty(below.shape[1], np.float32), below[top]
    tile = 0
    while tile < len(tiles):
        form, low, high = tiles[tile, FORM], below[tiles[tile, LOW]], below[tiles[tile, HIGH]]
        if form == AMPLITUDE:
            for at in range(len(track)):
                track[at] = np.sqrt(np.float32(high[at] - low[at]))
        else:
            for at in range(len(track)):
                power = (high[at] - low[at]) / (whole[at] if form == SHARE else 1.0)
                track[at] = np.float32(DECIBELS) * _log(np.float32(power))
        first, faint = tile, TINY if form == AMPLITUDE else FAINT_LEVEL
        for example in range(len(out)):
            tile = _summarise(track[bounds[example] : bounds[example + 1]], tiles, first, faint, out[example])
    return out


@kernel(fastmath=True)
def means_and_spreads(
    samples: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each of shape (examples, channels). The spread of a constant is exactly 0."""
    means, spreads = np.empty((len(starts), len(samples))), np.empty((len(starts), len(samples)))
    for example in range(len(starts)):
        for channel in range(len(samples)):
            own = samples[channel, starts[example] : ends[example]]
            total = squares = 0.0
            for at in range(len(own)):
                offset = own[at] - own[0]
                total += offset
                squares += offset * offset
            means[example, channel] = own[0] + total / len(own)
            spreads[example, channel] = np.sqrt(max(squares / len(own) - (total / len(own)) ** 2, 0.0))
    return means, spreads
