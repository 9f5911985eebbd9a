"""A collection of data sets, each of which becomes one point of a map."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

MAX_SETS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Sets:
    """A collection of data sets, each of which becomes one point of a map.

    `read_sets` and the built-in families give one. To make your own, pass the attributes in this order; only
    the first three are needed. Iterating gives the sets, so this can be passed to `histogram_distances` or
    `image_distances`.

    Attributes
    ----------
    names : tuple of str
        The name of each set.
    sets : tuple of numpy.ndarray
        Tables of shape (points, columns), or images of shape (rows, columns, 1 or 3).
    kind : str
        Either "tables" or "images".
    columns : tuple of str, default ()
        The names of the tables' columns.
    classes : tuple of str, optional
        The class of each set, if the sets fall into classes.
    notes : tuple of str, default ()
        What was done to the data, and every warning.
    parameters : mapping of str to numpy.ndarray, optional
        For a built-in family, each set's true parameters.
    true_distances : numpy.ndarray, optional
        Fisher–Rao distances along the family, where they are known.
    true_dimension : int, optional
        The dimension of the family, where it is known.
    understood : str, default ""
        One line on how `read_sets` read the files.

    Examples
    --------
    >>> import infotiles as it
    >>> sets = it.datasets.circle_family(100)
    >>> len(sets), sets.names[1], sets.sets[1].shape
    (72, 'angle = 5', (100, 2))
    """

    names: tuple[str, ...]
    sets: tuple[np.ndarray, ...]
    kind: str
    columns: tuple[str, ...] = ()
    classes: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()
    parameters: Mapping[str, np.ndarray] = field(default_factory=dict)
    true_distances: np.ndarray | None = None
    true_dimension: int | None = None
    understood: str = ""

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter(self.sets)

    def __len__(self) -> int:
        return len(self.sets)

    def __str__(self) -> str:
        words = f"{len(self):,} images"
        if self.kind == "tables":
            low, high = min(map(len, self)), max(map(len, self))
            sizes = f"{low:,}" if low == high else f"{low:,} to {high:,}"
            words = f"{len(self):,} sets of {sizes} points in {self.sets[0].shape[1]}-D"
        return f"{words}, in {len(set(self.classes)):,} classes" if self.classes else words

    def __repr__(self) -> str:
        return f"Sets({self})"
