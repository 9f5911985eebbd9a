"""A pruned tree whose cells tell the two tables apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import permutations
from operator import itemgetter

import numpy as np

from ..trees.nodes import ROOT, Node, children_of
from ..trees.pruning import pruning_path
from .cells import LABELS
from .margins import log_likelihood
from .pooling import Pooled
from .relations import Score, pair_weights, scored, scores_of

DEPTH = 4
FEWEST_ROWS = 3
# In nats of likelihood, as are all gains. A cut must also pay the logarithm of the number of columns.
PRICE = 4.5
# With many rows every sliver is worth its price, so a cut must also carry this share of the whole gain.
LEAST_SHARE = 0.02
# A rounder threshold, or a shorter list of labels, is preferred when the rows hardly tell.
PER_STEP, PER_LABEL = 1.0, 0.7
PAIRS_TRIED = 3
CUTS_TRIED = 9
MOST_VALUES = 2**23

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
        root = self._grown(np.arange(len(self.in_p)), DEPTH, lambda done: progress(done / 2**DEPTH), 0)
        if root is None:
            return []
        self._prune(root)
        return _leaves(root, {})

    def _grown(self, rows: np.ndarray, depth: int, tick: Callable[[int], object], done: int) -> Cut | None:
        if not depth or len(rows) < 2 * FEWEST_ROWS or np.ptp(self.in_p[rows].view(np.int8)) == 0:
            return None
        tick(done)
        cut, *others = sorted(
            (self._best_cut(at, rows) for at in range(len(self.columns))), key=lambda cut: -cut.gain
        )
        # A clear cut goes first, because the cells of a pair would break its cell into pieces.
        if depth > 1 and cut.gain < 1.5 * self.price:
            cut = self._opening_a_pair(rows, cut)
        elif depth > 1 and others and others[0].gain > self.price:
            cut = self._in_better_order(cut.column, others[0].column, rows)
        if cut.gain == -np.inf:
            return None
        left = cut.left[self.codes[cut.column, rows]]
        cut.children = (
            self._grown(rows[left], depth - 1, tick, done),
            self._grown(rows[~left], depth - 1, tick, done + 2 ** (depth - 1)),
        )
        return cut

    def _best_cut(self, at: int, rows: np.ndarray) -> Cut:
        sides, gains = self._cuts(at, rows)
        return Cut(at, sides[gains.argmax()], gains.max())

    def _cuts(self, at: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        of_p, totals = self._counts(at, rows)
        sides, charges = _candidates(self.columns[at], of_p, totals)
        return sides, _gains(sides, of_p, totals) - charges

    def _counts(self, at: int, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        codes, width = self.codes[at, rows], self.columns[at].bins + 1
        return np.bincount(codes, self.in_p[rows], width), np.bincount(codes, minlength=width)

    def _opening_a_pair(self, rows: np.ndarray, greedy: Cut) -> Cut:
        """A cut that gains little by itself, if it opens the way to a pair whose correlation changed."""
        if not self.weights.any():
            return greedy
        some = rows[:: len(rows) * len(self.scores) // MOST_VALUES + 1]
        values, in_p = scored(self.scores, self.codes[:, some]), self.in_p[some]
        values -= values.mean(axis=1, keepdims=True)
        values /= values.std(axis=1, keepdims=True).clip(0.1)
        contrast, squares = (in_p - in_p.mean()).astype(np.float32), np.square(values)
        z = np.abs((values * contrast) @ values.T) / np.sqrt(squares @ squares.T + 1) * self.weights
        found = [(greedy, max(greedy.gain - self.price / 2, 0))]
        for place in np.argsort(-z, axis=None)[:PAIRS_TRIED]:
            if z[pair := divmod(int(place), len(z))]:
                for first, second in permutations(self.scores[at] for at in pair):
                    tried = self._spread_cuts(first, rows)
                    found.append(self._first_of_two(first.column, *tried, second.column, rows))
        return max(found, key=itemgetter(1))[0]

    def _spread_cuts(self, score: Score, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The score's own bin, or some thresholds over its column's range; and their gains."""
        of_p, totals = self._counts(score.column, rows)
        if score.shape >= 0:
            sides = np.arange(len(totals))[np.newaxis] == score.shape
            return sides, _gains(sides, of_p, totals)
        sides, charges = _candidates(self.columns[score.column], of_p, totals)
        wanted = np.linspace(0, 1, CUTS_TRIED + 2)[1:-1, np.newaxis]
        some = np.unique(
            (np.abs(sides @ totals / len(rows) - wanted) * 4 * CUTS_TRIED + charges).argmin(axis=1)
        )
        return sides[some], _gains(sides[some], of_p, totals) - charges[some]

    def _in_better_order(self, first: int, second: int, rows: np.ndarray) -> Cut:
        """Two columns that each show a change may share a cell, whose edges each alone shows only blurred."""
        found = []
        for at, then in ((first, second), (second, first)):
            sides, gains = self._cuts(at, rows)
            some = np.argsort(-gains)[:CUTS_TRIED]
            found.append(self._first_of_two(at, sides[some], gains[some], then, rows))
        return max(found, key=itemgetter(1))[0]

    def _first_of_two(
        self, at: int, sides: np.ndarray, gains: np.ndarray, then: int, rows: np.ndarray
    ) -> tuple[Cut, float]:
        """The best of some cuts when the column `then` is cut next, and the gain of all those cuts."""
        width = self.columns[then].bins + 1
        places = self.codes[at, rows].astype(int) * width + self.codes[then, rows]
        joint = [
            np.bincount(places, own, sides.shape[1] * width).reshape(-1, width)
            for own in (self.in_p[rows], None)
        ]
        ahead = gains.copy()
        for number, side in enumerate(sides):
            for half in (side, ~side):
                own = [table[half].sum(axis=0) for table in joint]
                next_sides, next_charges = _candidates(self.columns[then], *own)
                ahead[number] += max((_gains(next_sides, *own) - next_charges).max() - self.price / 2, 0)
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
