"""The columns of a side one by one, and the functions of each through which dependence is looked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from ..._support.caching import cached_property
from ...partitions.tables import combined
from ..variables import Variable

COSINES = 7
MAX_CLASS_FUNCTIONS = 40
ROWS_PER_CLASS_FUNCTION = 25
MAX_FACTORS = 64


@dataclass(frozen=True, eq=False)
class Column:
    """Normal scores, or the codes of labels."""

    values: np.ndarray
    is_label: bool

    @cached_property
    def functions(self) -> np.ndarray:
        """Uncorrelated functions of mean 0 and variance 1, as rows. The first `plain` are always used.

        For numbers: the score, its square, and cosines of the rank. For labels: contrasts of the classes.
        """
        if self.is_label:
            sizes = np.bincount(self.values)
            most = np.clip(len(self.values) // ROWS_PER_CLASS_FUNCTION, 2, MAX_CLASS_FUNCTIONS)
            # Rare classes share functions, whose statistics would otherwise have heavy tails.
            groups = (np.argsort(np.argsort(-sizes, kind="stable")) % most)[self.values]
            raw = groups == np.unique(groups)[1:, np.newaxis]
        else:
            waves = np.cos(np.pi * np.outer(np.arange(1, COSINES + 1), ndtr(self.values)))
            raw = np.vstack([self.values, self.values**2, waves[1:]])
        return orthonormal(raw)

    @property
    def plain(self) -> int:
        return len(self.functions) if self.is_label else min(1, len(self.functions))

    def on(self, rows: np.ndarray) -> "Column":
        return Column(self.values[rows], self.is_label)


Side = Sequence[Column]


def width_of(variable: Variable) -> int:
    return variable.dims + len(variable.label_columns)


def columns_of(variable: Variable) -> list[Column]:
    labels = [Column(codes, True) for codes in variable.label_columns if codes.any()]
    return [*(Column(scores, False) for scores in variable.numbers), *labels]


def joined(side: Side, rows: int) -> Variable:
    codes = tuple(column.values for column in side if column.is_label)
    return Variable(numbers_of(side, rows), (), combined(codes, rows), codes)


def numbers_of(side: Side, rows: int) -> np.ndarray:
    return np.array([column.values for column in side if not column.is_label]).reshape(-1, rows)


def plain_functions(side: Side) -> np.ndarray:
    return np.vstack([column.functions[: column.plain] for column in side])


def products(side: Side) -> tuple[np.ndarray, np.ndarray]:
    """Products of two columns' plain functions, for what only a pair tells; and the two columns of each."""
    factors, owners = (
        plain_functions(side),
        np.repeat(np.arange(len(side)), [column.plain for column in side]),
    )
    pairs = [
        (a, b) for a, b in combinations(range(min(len(owners), MAX_FACTORS)), 2) if owners[a] != owners[b]
    ]
    first, second = np.array(pairs, int).reshape(-1, 2).T
    return standardised(factors[first] * factors[second]), np.column_stack([owners[first], owners[second]])


def standardised(rows: np.ndarray) -> np.ndarray:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / np.sqrt(np.mean(centred**2, axis=1, keepdims=True)).clip(1e-6)


def orthonormal(rows: np.ndarray) -> np.ndarray:
    """Gram–Schmidt, so that the first rows keep their meaning. Those that add nothing are dropped."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    basis, triangle = np.linalg.qr(centred.T)
    diagonal = triangle.diagonal()
    kept = np.abs(diagonal) > 1e-4 * np.sqrt(rows.shape[1])
    return np.ascontiguousarray((basis * np.sign(diagonal))[:, kept].T * np.sqrt(rows.shape[1]), np.float32)


def unexplained(rows: np.ndarray, by: np.ndarray) -> np.ndarray:
    """What is left of `rows` after least squares on the orthonormal rows `by`."""
    return rows - (rows @ by.T / rows.shape[1]) @ by
