"""What tables of counts show by chance alone. These kernels call each other, so they share a file."""

import math

import numpy as np

from .._support.compiling import kernel


@kernel
def excess_information(
    parent: np.ndarray,
    by_parent: np.ndarray,
    balance: np.ndarray,
    by_balance: np.ndarray,
    labellings: np.ndarray,
    slabs: int,
    cells: int,
) -> np.ndarray:
    """Î(cell of `balance`; class | slab of `parent`), less its mean, for each row of `labellings`.

    `by_` arrays are sorting orders.
    """
    n = len(parent)
    slab_of = np.empty(n, np.int64)
    slab_sizes = np.zeros(slabs, np.int64)
    slab = 0
    for rank in range(n):
        frame = by_parent[rank]
        if rank * slabs >= (slab + 1) * n and parent[frame] != parent[by_parent[rank - 1]]:
            slab = rank * slabs // n
        slab_of[frame] = slab
        slab_sizes[slab] += 1

    place_of, cell_sizes = np.empty(n, np.int64), np.zeros((slabs, cells), np.int64)
    seen, cell_of, last = np.zeros(slabs, np.int64), np.zeros(slabs, np.int64), np.zeros(slabs)
    for frame in by_balance:
        slab = slab_of[frame]
        if seen[slab] * cells >= (cell_of[slab] + 1) * slab_sizes[slab] and balance[frame] != last[slab]:
            cell_of[slab] = seen[slab] * cells // slab_sizes[slab]
        place_of[frame] = slab * cells + cell_of[slab]
        cell_sizes[slab, cell_of[slab]] += 1
        seen[slab] += 1
        last[slab] = balance[frame]

    c_log_c = np.zeros(slab_sizes.max() + 1)
    for count in range(2, len(c_log_c)):
        c_log_c[count] = count * math.log(count)
    # By slab and size of class. The labellings meet the same sizes again and again.
    expected = np.full((slabs, len(c_log_c)), -1.0)
    excess = np.zeros(len(labellings))
    for row, classes in enumerate(labellings):
        tables = np.zeros((classes.max() + 1, slabs * cells), np.int64)
        for frame in range(n):
            tables[classes[frame], place_of[frame]] += 1
        # Σ c·ln c less its expectation. Shuffling keeps the margins, so all else cancels.
        for counts in tables:
            for slab in range(slabs):
                class_size, found = 0, 0.0
                for place in range(slab * cells, (slab + 1) * cells):
                    class_size += counts[place]
                    found += c_log_c[counts[place]]
                if expected[slab, class_size] < 0:
                    expected[slab, class_size] = _expected_sum(c_log_c, class_size, cell_sizes[slab])
                excess[row] += (found - expected[slab, class_size]) / n
    return excess


@kernel
def _expected_sum(c_log_c: np.ndarray, class_size: int, cell_sizes: np.ndarray) -> float:
    """The mean of Σ c·ln c over the cells of a slab, for one class that is dealt to them at random."""
    size, means = cell_sizes.sum(), np.zeros(len(cell_sizes))
    for cell in range(len(cell_sizes)):
        twin = 0
        while cell_sizes[twin] != cell_sizes[cell]:
            twin += 1
        if twin == cell:
            means[cell] = _hypergeometric_mean(c_log_c, size, class_size, cell_sizes[cell])
        else:
            means[cell] = means[twin]
    return means.sum()


@kernel
def _hypergeometric_mean(values: np.ndarray, size: int, marked: int, drawn: int) -> float:
    """The mean of `values[c]`, where c of the `drawn` out of `size` are marked."""
    mode = (drawn + 1) * (marked + 1) // (size + 2)
    spare = size - marked - drawn
    total, mass = values[mode], 1.0
    # Outwards from the mode, where the weights are greatest, so that none overflows.
    weight, count = 1.0, mode
    while count < min(marked, drawn) and weight > 1e-16:
        weight *= (marked - count) * (drawn - count) / ((count + 1) * (spare + count + 1))
        count += 1
        total, mass = total + weight * values[count], mass + weight
    weight, count = 1.0, mode
    while count > max(0, -spare) and weight > 1e-16:
        weight *= count * (spare + count) / ((marked - count + 1) * (drawn - count + 1))
        count -= 1
        total, mass = total + weight * values[count], mass + weight
    return total / mass


@kernel
def hypergeometric_means(
    values: np.ndarray, sizes: np.ndarray, marked: np.ndarray, drawn: np.ndarray
) -> np.ndarray:
    means = np.empty(len(sizes))
    for each in range(len(sizes)):
        means[each] = _hypergeometric_mean(values, sizes[each], marked[each], drawn[each])
    return means
