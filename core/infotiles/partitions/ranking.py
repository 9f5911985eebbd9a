"""Sorting by radix. NumPy's own sort is several times slower on some processors than on others."""

import numba
import numpy as np

from .._support.compiling import kernel

# Stretches this short are left to one closing pass of insertion.
SHORT = 24
MOST_BUCKETS = 1 << 15


def sort_order(values: np.ndarray) -> np.ndarray:
    """As a stable `argsort`, in 32 bits. The values are whole numbers, or floats other than NaN."""
    return _sorted(_keys(values))[0]


def levels(values: np.ndarray) -> np.ndarray:
    """Each value's place among the distinct values."""
    return _levels(*_sorted(_keys(values)))


def _keys(values: np.ndarray) -> np.ndarray:
    if values.dtype.kind != "f":
        return values.astype(np.int64)
    # Adding 0 makes a copy, in which −0 has become 0.
    return _in_order_of_floats(np.add(values, 0.0, dtype=np.float64).view(np.int64))


@kernel
def _in_order_of_floats(bits: np.ndarray) -> np.ndarray:
    for place in range(len(bits)):
        bits[place] ^= (bits[place] >> 63) & 0x7FFF_FFFF_FFFF_FFFF
    return bits


@kernel
def _sorted(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order, and `keys` sorted in place. Each stretch is dealt into buckets that span its own range."""
    n = len(keys)
    order, spare_order, spare_keys = np.empty(n, np.uint32), np.empty(n, np.uint32), np.empty(n, np.int64)
    for place in range(n):
        order[place] = place
    ends = np.empty(min(2 * n, MOST_BUCKETS) + 1, np.uint32)
    pending = [(0, n)]
    while pending and n > SHORT:
        start, end = pending.pop()
        own_keys, own_order = keys[start:end], order[start:end]
        low = high = own_keys[0]
        for place in range(end - start):
            low, high = min(low, own_keys[place]), max(high, own_keys[place])
        if low == high:
            continue
        shift, most = 62, min(2 * (end - start), MOST_BUCKETS)
        while shift and (high >> (shift - 1)) - (low >> (shift - 1)) < most:
            shift -= 1
        first = low >> shift
        buckets = (high >> shift) - first + 1
        for bucket in range(buckets):
            ends[bucket] = 0
        for place in range(end - start):
            spare_keys[place], spare_order[place] = own_keys[place], own_order[place]
        for place in range(end - start):
            ends[numba.uint64((spare_keys[place] >> shift) - first)] += 1
        filled = 0
        for bucket in range(buckets):
            size = numba.int64(ends[bucket])
            if size > SHORT:
                pending.append((start + filled, start + filled + size))
            ends[bucket] = filled
            filled += size
        for place in range(end - start):
            home = numba.uint64((spare_keys[place] >> shift) - first)
            own_keys[ends[home]], own_order[ends[home]] = spare_keys[place], spare_order[place]
            ends[home] += 1
    for place in range(1, n):
        key, row, hole = keys[place], order[place], place
        while hole and keys[numba.uint64(hole - 1)] > key:
            here, before = numba.uint64(hole), numba.uint64(hole - 1)
            keys[here], order[here] = keys[before], order[before]
            hole -= 1
        keys[numba.uint64(hole)], order[numba.uint64(hole)] = key, row
    return order, keys


@kernel
def _levels(order: np.ndarray, keys: np.ndarray) -> np.ndarray:
    found, level = np.zeros(len(keys), np.int64), 0
    for place in range(1, len(keys)):
        level += keys[place] != keys[place - 1]
        found[order[place]] = level
    return found
