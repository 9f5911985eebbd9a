"""Information in tables of counts, for columns given as codes 0, 1, 2, ..."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def combined(columns: Sequence[np.ndarray], rows: int) -> np.ndarray:
    """One code for each combination of codes that occurs; all zeros for no columns."""
    codes = np.zeros(rows, np.int64)
    for column in columns:
        if largest := int(column.max()):
            codes = pd.factorize(codes * (largest + 1) + column)[0].astype(np.int64, copy=False)
    return codes


def entropy(codes: np.ndarray) -> float:
    counts = np.bincount(codes)
    shares = counts[counts > 0] / len(codes)
    return float(-shares @ np.log(shares))


def plug_in_information(x: np.ndarray, y: np.ndarray) -> float:
    return entropy(x) + entropy(y) - entropy(combined([x, y], len(x)))
