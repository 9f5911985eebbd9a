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
    classes: np.ndarray,
    slabs: int,
    cells: int,
) -> float:
    """Î(cell of `balance`; class | slab of `parent`), less its mean. `by_` arrays are sorting orders."""
    n = len(classes)
    slab_of = np.empty(n, np.int64)
    slab_sizes = np.zeros(slabs, np.int64)
    slab = 0
    for rank in range(n):
        frame = by_parent[rank]
        if rank * slabs >= (slab + 1) * n and parent[frame] != parent[by_parent[rank - 1]]:
            slab = rank * slabs // n
        slab_of[frame] = slab
        slab_sizes[slab] += 1

    tables = np.zeros((slabs, cells, classes.max() + 1), np.int64)
    seen, cell_of, last = np.zeros(slabs, np.int64), np.zeros(slabs, np.int64), np.zeros(slabs)
    for frame in by_balance:
        slab = slab_of[frame]
        if seen[slab] * cells >= (cell_of[slab] + 1) * slab_sizes[slab] and balance[frame] != last[slab]:
            cell_of[slab] = seen[slab] * cells // slab_sizes[slab]
        tables[slab, cell_of[slab], classes[frame]] += 1
        seen[slab] += 1
        last[slab] = balance[frame]

    c_log_c = np.zeros(slab_sizes.max() + 1)
    for count in range(2, len(c_log_c)):
        c_log_c[count] = count * math.log(count)
    excess = 0.0
    for slab in range(slabs):
        excess += _table_excess(tables[slab], c_log_c)
    return excess / n


@kernel
def _table_excess(table: np.ndarray, c_log_c: np.ndarray) -> float:
    """Σ c·ln c over a table, less its expectation. Shuffling keeps the margins, so all else cancels."""
    cells, classes = table.shape
    cell_sizes, class_sizes = np.zeros(cells, np.int64), np.zeros(classes, np.int64)
    size, excess = 0, 0.0
    for cell in range(cells):
        for label in range(classes):
            count = table[cell, label]
            cell_sizes[cell] += count
            class_sizes[label] += count
            size += count
            excess += c_log_c[count]
    expected = np.zeros(cells)
    for cell in range(cells):
        twin = 0
        while cell_sizes[twin] != cell_sizes[cell]:
            twin += 1
        if twin == cell:
            for class_size in class_sizes:
                expected[cell] += _hypergeometric_mean(c_log_c, size, class_size, cell_sizes[cell])
        excess -= expected[twin]
    return excess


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
