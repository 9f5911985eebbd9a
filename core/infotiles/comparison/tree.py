"""A pruned tree whose cells tell the two tables apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..trees.nodes import ROOT, Node, children_of
from ..trees.pruning import pruning_path
from .cells import LABELS
from .margins import log_likelihood
from .pooling import Pooled
from .relations import pair_weights, scored, scores_of

DEPTH = 4
FEWEST_ROWS = 3
# In nats of likelihood, as are all gains. A cut must also pay the logarithm of the number of columns.
PRICE = 3.5
# With many rows every sliver is worth its price, so a cut must also carry this share of the whole gain.
LEAST_SHARE = 0.02
# A rounder threshold, or a shorter list of labels, is preferred when the rows hardly tell.
PER_STEP, PER_LABEL = 0.6, 0.7
PAIRS_TRIED = 3
CUTS_TRIED = 9

Cell = dict[int, np.ndarray]
"""For each column that has a condition, the bins that meet it."""


@dataclass(eq=False)
class Cut:
    column: int
    left: np.ndarray
    """For each bin, whether its rows go left."""
    gain: float
    children: tuple["Cut | None", "Cut | None"] = (None, None)


class Grower:
    """Grows a tree on some of the pooled rows."""

    def __init__(self, columns: Sequence[Pooled], rows: np.ndarray, of_p: int) -> None:
        self.columns, self.in_p = columns, rows < of_p
        self.codes = np.array([column.codes[rows] for column in columns])
        self.scores = scores_of(columns)
        self.weights = np.triu(pair_weights(self.scores, self.scores))
        self.price = PRICE + np.log(len(columns))

    def cells(self, progress: Callable[[float], object]) -> list[Cell]:
        """The leaves of the pruned tree. At least one cut is kept, since other rows will judge it."""
        everything = np.arange(len(self.in_p))
        root = self._grown(everything, DEPTH, lambda done: progress(done / 2**DEPTH), 0)
        if root is None:
            return []
        self._prune(root)
        self._refit(root, everything)
        return _leaves(root, {})

    def _grown(self, rows: np.ndarray, depth: int, tick: Callable[[int], object], done: int) -> Cut | None:
        if not depth or len(rows) < 2 * FEWEST_ROWS or np.ptp(self.in_p[rows].view(np.int8)) == 0:
            return None
        tick(done)
        cut = max((self._best_cut(at, rows) for at in range(len(self.columns))), key=lambda cut: cut.gain)
        # A clear cut goes first, because cells of a pair would break its cell into pieces.
        if depth > 1 and cut.gain < 1.5 * self.price:
            cut = self._looking_ahead(rows, cut)
        if cut.gain == -np.inf:
            return None
        left = cut.left[self.codes[cut.column, rows]]
        cut.children = (
            self._grown(rows[left], depth - 1, tick, done),
            self._grown(rows[~left], depth - 1, tick, done + 2 ** (depth - 1)),
        )
        return cut

    def _best_cut(self, at: int, rows: np.ndarray) -> Cut:
        of_p, totals = self._counts(at, rows)
        sides, charges = _candidates(self.columns[at], of_p, totals)
        gains = _gains(sides, of_p, totals) - charges
        best = gains.argmax()
        return Cut(at, sides[best], gains[best])

    def _counts(self, at: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        codes, width = self.codes[at, rows], self.columns[at].bins + 1
        return np.bincount(codes, self.in_p[rows], width), np.bincount(codes, minlength=width)

    def _looking_ahead(self, rows: np.ndarray, greedy: Cut) -> Cut:
        """A cut that gains little by itself, if it opens the way to a pair whose correlation changed."""
        if not self.weights.any():
            return greedy
        values, in_p = scored(self.scores, self.codes[:, rows]), self.in_p[rows]
        values -= values.mean(axis=1, keepdims=True)
        values /= values.std(axis=1, keepdims=True).clip(0.1)
        contrast, squares = (in_p - in_p.mean()).astype(np.float32), np.square(values)
        z = np.abs((values * contrast) @ values.T) / np.sqrt(squares @ squares.T + 1) * self.weights
        best, most = greedy, max(greedy.gain, 0) + self.price
        for place in np.argsort(-z, axis=None)[:PAIRS_TRIED]:
            pair = divmod(int(place), len(z))
            for first, second in (pair, pair[::-1]) if z[pair] else ():
                cut, gain = self._first_of_two(first, self.scores[second].column, rows)
                best, most = (cut, gain) if gain > most else (best, most)
        return best

    def _first_of_two(self, score: int, then: int, rows: np.ndarray) -> tuple[Cut, float]:
        """The best cut of a score's column when the column `then` is cut next, and the gain of all."""
        at, shape = self.scores[score].column, self.scores[score].shape
        of_p, totals = self._counts(at, rows)
        if shape >= 0:
            sides, charges = np.arange(len(totals))[np.newaxis] == shape, np.zeros(1)
        else:
            sides, charges = _candidates(self.columns[at], of_p, totals)
            wanted = np.linspace(0, len(rows), CUTS_TRIED + 2)[1:-1, np.newaxis]
            some = np.unique(np.abs(sides @ totals - wanted).argmin(axis=1))
            sides, charges = sides[some], charges[some]
        gains = _gains(sides, of_p, totals) - charges
        width = self.columns[then].bins + 1
        places = self.codes[at, rows].astype(int) * width + self.codes[then, rows]
        joint = [
            np.bincount(places, own, len(totals) * width).reshape(-1, width)
            for own in (self.in_p[rows], None)
        ]
        ahead = gains.copy()
        for number, side in enumerate(sides):
            for half in (side, ~side):
                own = [table[half].sum(axis=0) for table in joint]
                next_sides, next_charges = _candidates(self.columns[then], *own)
                ahead[number] += max((_gains(next_sides, *own) - next_charges).max(), 0)
        best = ahead.argmax()
        return Cut(at, sides[best], gains[best]), ahead[best]

    def _prune(self, root: Cut) -> None:
        nodes: list[Cut | None] = [root]
        links = []
        for node in nodes:
            links.append((len(nodes), len(nodes) + 1) if node else (-1, -1))
            nodes.extend(node.children if node else ())
        path = pruning_path([node.gain if node else 0.0 for node in nodes], children=links)
        size = len(path.at(max(self.price, LEAST_SHARE * path.scores.max())))
        if size == 1:
            size = path.sizes[-2] if len(path.sizes) > 1 else 2
        _cut_back(root, ROOT, set(path.of_size(size)))

    def _refit(self, cut: Cut | None, rows: np.ndarray) -> None:
        """Move each threshold to where it best suits the cells below, which were unknown when it was set."""
        if cut is None:
            return
        codes, column, in_p = self.codes[:, rows], self.columns[cut.column], self.in_p[rows]
        left = cut.left[codes[cut.column]]
        if column.kind != LABELS and any(cut.children):
            fits = []
            for child, own in zip(cut.children, (left, ~left), strict=True):
                cells = _leaves(child, {})
                leaf = np.argmax([inside(cell, codes) for cell in cells], axis=0)
                of_p, totals = (np.bincount(leaf[own], each, len(cells)) for each in (in_p[own], None))
                shares = ((of_p + 0.5) / (totals + 1))[leaf]
                fits.append(np.log(np.where(in_p, shares, 1 - shares)))
            sides, charges = _candidates(column, *self._counts(cut.column, rows))
            sides, charges = np.vstack([sides, ~sides]), np.tile(charges, 2)
            worth = sides @ np.bincount(codes[cut.column], fits[0] - fits[1], column.bins + 1) - charges
            cut.left = sides[worth.argmax()]
            left = cut.left[codes[cut.column]]
        for child, own in zip(cut.children, (left, ~left), strict=True):
            self._refit(child, rows[own])


def inside(cell: Cell, codes: np.ndarray) -> np.ndarray:
    found = np.ones(codes.shape[1], bool)
    for at, bins in cell.items():
        found &= bins[codes[at]]
    return found


def _candidates(column: Pooled, of_p: np.ndarray, totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sets of bins that may go left, and a charge for the words that each needs."""
    places = np.arange(len(totals))
    if column.kind == LABELS:
        # The best set is a run of the labels in order of their shares (Breiman). Small ones move inwards.
        excess = (of_p - totals * of_p.sum() / max(totals.sum(), 1)) / (totals + 10)
        ranks = np.argsort(np.argsort(excess, kind="stable"))
        sides = np.vstack([ranks <= places[:, np.newaxis], ranks >= places[:, np.newaxis]]) & (totals > 0)
        sides = np.vstack([sides, np.diag(totals > 0)])
        return sides, (sides.sum(axis=1) - 1).clip(0) * max(
            PER_LABEL, np.log(np.count_nonzero(totals) + 1) / 2
        )
    sides = places <= places[:-1, np.newaxis]
    charges = np.append(column.roughness * PER_STEP, 0)
    if not totals[-1]:
        return sides, charges
    return np.vstack([sides, sides | (places == column.bins)]), np.tile(charges, 2)


def _gains(sides: np.ndarray, of_p: np.ndarray, totals: np.ndarray) -> np.ndarray:
    left_p, left = (sides @ np.column_stack([of_p, totals])).T
    all_p, rows = of_p.sum(), totals.sum()
    gains = (
        log_likelihood(left_p, left)
        + log_likelihood(all_p - left_p, rows - left)
        - log_likelihood(all_p, rows)
    )
    return np.where(np.minimum(left, rows - left) >= FEWEST_ROWS, gains, -np.inf)


def _cut_back(cut: Cut, node: Node, leaves: set[Node]) -> None:
    kept = []
    for child, place in zip(cut.children, children_of(node), strict=True):
        kept.append(None if place in leaves else child)
        if child and place not in leaves:
            _cut_back(child, place, leaves)
    cut.children = (kept[0], kept[1])


def _leaves(cut: Cut | None, cell: Cell) -> list[Cell]:
    if cut is None:
        return [cell]
    return [
        leaf
        for child, bins in zip(cut.children, (cut.left, ~cut.left), strict=True)
        for leaf in _leaves(child, cell | {cut.column: bins & cell.get(cut.column, True)})
    ]
