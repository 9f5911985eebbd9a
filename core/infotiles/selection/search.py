"""Picking a table's columns one by one, each held against the best that shuffled data offer."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from .coding import Coded
from .forward import forward_selection
from .models import Model
from .offers import Shelf, Untold
from .pairs import Pairs, pair_floor

# With more channels the floor is steadier, and each shuffle costs more.
SHUFFLES, FEWER_SHUFFLES, MANY_CHANNELS = 39, 19, 5
# If so many of the best offers gain too little once they are fitted, none is believed.
TRIALS = 3
# While single columns abound, all pairs are screened only once in so many picks.
SCREEN_EVERY = 4
# Under the floor, a column that correlates beyond this with a pick comes last.
NEAR_COPY = 0.95
# Past so many features in the model, a column brings only its first few, and products are no longer added.
MAX_FEATURES = 400


class Step(NamedTuple):
    """In nats. The step after the last pick has no column."""

    offers: np.ndarray
    floor: float
    column: int | None = None
    gain: float = 0.0
    partner: int | None = None


class _Proposal(NamedTuple):
    offer: float
    """For each of its columns."""
    floor: float
    columns: tuple[int, ...]
    pair: tuple[int, int] | None = None


class Search:
    def __init__(self, columns: Sequence[Coded], model: Model, rng: np.random.Generator) -> None:
        self._columns, self.model, self._rng = columns, model, rng
        self._shelf, self.pairs = Shelf(columns), Pairs(columns, len(model.residuals))
        self._nats = 1 / (2 * len(model.design))
        """What a unit of evidence is worth."""
        self._chosen: list[int] = []
        self._linked: set[tuple[int, int]] = set()
        """The pairs whose products are in the model."""
        self._suspects: list[int] = []
        """A column of each pair that last looked best."""
        self._told = 0.0
        self._reserve: list[int] | None = None
        """The order of the picks under the floor, once they have begun."""

    def steps(self, most: int, must_fill: bool, report: Callable[[int], object]) -> list[Step]:
        steps: list[Step] = []
        while True:
            report(len(steps))
            room = min(most, len(self._columns)) - len(steps)
            offers, floor = self._offers()
            proposals = self._proposals(offers, floor, room) if room else []
            for proposal in proposals[:TRIALS]:
                if taken := self._tried(proposal, proposals, offers, floor):
                    steps += taken
                    break
            else:
                if proposals:
                    offers = np.minimum(offers, floor)
                if not (room and must_fill):
                    return [*steps, Step(offers, floor)]
                steps.append(self._filled(offers, floor, room))

    def _offers(self) -> tuple[np.ndarray, float]:
        count = SHUFFLES if len(self.model.residuals) < MANY_CHANNELS else FEWER_SHUFFLES
        untold = Untold(self.model, [self.model.shuffled(self._rng) for _ in range(count)])
        found = self._shelf.offers(untold, 1 + count) * self._nats
        found[self._chosen] = 0
        offers = found[:, 0].copy()
        offers[self._chosen] = np.nan
        return offers, float(found[:, 1:].max())

    def _proposals(self, offers: np.ndarray, floor: float, room: int) -> list[_Proposal]:
        """Those that pass the floor, the best first."""
        found = [_Proposal(offers[at], floor, (int(at),)) for at in np.flatnonzero(offers > floor)]
        if self._reserve is not None:
            return sorted(found, key=lambda proposal: -proposal.offer)
        left = np.argsort(-np.nan_to_num(offers, nan=np.inf))[: self.pairs.reach]
        bar = self._nats * pair_floor(len(left) * (2 * len(offers) - len(left) - 1) // 2)
        if len(found) > TRIALS and len(self._chosen) % SCREEN_EVERY:
            left = np.array([*self._chosen, *self._suspects])
        barred = [*combinations(self._chosen, 2)]
        pairs = self.pairs.best(Untold(self.model), np.unique(left), np.arange(len(offers)), barred)
        self._suspects = [pair.first for pair in pairs]
        for first, second, strength in pairs:
            new = sorted({first, second} - set(self._chosen), key=lambda at: -offers[at])
            together, apart = strength * self._nats, offers[new].sum()
            # Two columns that tell more apart than together are picked one at a time.
            if together > max(bar, apart if len(new) == 2 else 0) and len(new) <= room:
                offer = floor + max(apart + together - bar, 1e-9) / len(new)
                pair = (min(first, second), max(first, second))
                found.append(_Proposal(offer, max(floor, bar / len(new)), tuple(new), pair))
        return sorted(found, key=lambda proposal: -proposal.offer)

    def _tried(
        self, proposal: _Proposal, rivals: Sequence[_Proposal], offers: np.ndarray, floor: float
    ) -> list[Step]:
        """Its steps, if the fitted model bears the offer out. The columns of a pair share their gain."""
        model, linked = self.model, set(self._linked)
        is_full = model.design.shape[1] > MAX_FEATURES
        for at in proposal.columns:
            own = self._columns[at]
            count = max(2, int(np.count_nonzero(own.orders == 0))) if is_full else None
            model = model.extended(own.features(count), own.orders[:count])
        chosen = [*self._chosen, *proposal.columns]
        if proposal.pair:
            model = self._with_products(model, [proposal.pair], linked)
        if len(chosen) > 1 and not is_full:
            among, bar = np.sort(chosen), pair_floor(len(chosen))
            pairs = self.pairs.best(Untold(model), among, among, linked)
            model = self._with_products(model, [pair[:2] for pair in pairs if pair.evidence > bar], linked)
        gain = (model.information - self._told) / len(proposal.columns)
        if gain <= proposal.floor:
            return []
        self.model, self._linked, self._chosen, self._told = model, linked, chosen, model.information
        shown = offers.copy()
        for rival in rivals:
            shown[list(rival.columns)] = np.maximum(shown[list(rival.columns)], rival.offer)
        shown = _rescaled(shown, floor, proposal.offer, gain)
        steps = []
        for at in proposal.columns:
            needs_partner = proposal.pair and offers[at] <= floor
            partner = sum(proposal.pair) - at if proposal.pair and needs_partner else None
            steps.append(Step(shown.copy(), proposal.floor, at, gain, partner))
            shown[at] = np.nan
        return steps

    def _with_products(
        self, model: Model, pairs: Sequence[tuple[int, int]], linked: set[tuple[int, int]]
    ) -> Model:
        if not pairs:
            return model
        linked.update(pairs)
        products = np.hstack([self.pairs.products(*pair) for pair in pairs])
        return model.extended(products, np.ones(products.shape[1], int))

    def _filled(self, offers: np.ndarray, floor: float, room: int) -> Step:
        """Under the floor the offers are mostly chance, so the cautious rule of the tiles picks instead."""
        if self._reserve is None:
            self._reserve = self._reserves(offers, room)
        at = int(next(at for at in self._reserve if at not in self._chosen))
        own = self._columns[at]
        self._chosen.append(at)
        self.model = self.model.extended(own.features(own.leads), own.orders[: own.leads])
        gain = float(np.clip(self.model.information - self._told, 0, offers[at]))
        self._told = max(self._told + gain, self.model.information)
        return Step(offers, floor, at, gain)

    def _reserves(self, offers: np.ndarray, room: int) -> list[int]:
        """All columns that are left, with near copies of earlier ones at the end."""
        table = np.hstack([own.features(own.leads) for own in self._columns])
        owners = np.repeat(np.arange(len(offers)), [own.leads for own in self._columns])
        first = np.flatnonzero(np.isin(owners, self._chosen)).tolist()
        found = forward_selection(
            table, self.model.classes, len(first) + 3 * room, first=first, copy=NEAR_COPY
        )
        return [*owners[found.columns], *np.argsort(-offers, kind="stable")]


def _rescaled(offers: np.ndarray, floor: float, offer: float, gain: float) -> np.ndarray:
    """A score test is right for small gains only, so larger offers bend towards the one that was fitted."""
    shares = ((offers - floor) / (offer - floor)).clip(0, 1)
    bent = floor + shares / ((1 - shares) / (offer - floor) + shares / (gain - floor))
    return np.where(offers > floor, bent, offers)
