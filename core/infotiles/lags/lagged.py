"""Information between two series at each lag, with p-values that allow for their memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._support.checks import Seed, generator, whole_number
from .._support.errors import InputError, warn
from .._support.hosting import claim_memory
from .._support.threads import serial_algebra, slices
from ..estimates.adjusted.memory import memory_cautions
from ..estimates.adjusted.scoring import level_square, pvalue
from ..estimates.cautions import DETERMINISTIC, SPARSE
from ..estimates.information import Estimator
from ..estimates.sides import Remarks
from .direction import Direction, Tested
from .results import LEVEL, LaggedInformation
from .series import evenly, two_series

SURROGATES = 999
MAX_LAGS = 1001
MAX_LAG = 10**9
MAX_ROWS = 1_000_000
MAX_PAIRS = 20_000_000
MAX_HISTORY = 20
# Lags are tested together for as long as they have this many pairs in all.
BATCH_PAIRS = 200_000
MARGIN = 1.05
MORE_HISTORY = 3
RARE_HISTORIES = (
    "most histories of {} occur only once or twice, so the test can find little; merge rare labels, or use a "
    "shorter history"
)
SHORT_HISTORY = (
    "{source} no longer adds to {target} at a lag of {lag} once the last {history} values of {target} are "
    "known, so it may only echo the earlier past of {target}; try history={history}"
)


def lagged_information(
    x: ArrayLike,
    y: ArrayLike,
    lags: int | Iterable[int],
    history: int = 1,
    time: ArrayLike | None = None,
    *,
    rng: Seed = 0,
    progress: Callable[[str, float], object] | None = None,
) -> LaggedInformation:
    """Find whether one series leads another, and by how many steps.

    At each lag it estimates the transfer entropy [1]_: what x at t − lag tells about y at t, beyond what y's
    own last values tell. A lead is no proof of a cause, because a third series may drive both.

    Parameters
    ----------
    x : array_like
        The series that may lead: one column of numbers or labels. A missing value keeps its place in time,
        and only the pairs that need it are left out.
    y : array_like
        The series that may follow, with a value for each of x's.
    lags : int or sequence of int
        A number L for the lags 1 to L, or the lags themselves. At a negative lag the two series change roles,
        so ``range(-10, 11)`` gives both directions. At 0, x is taken at the same time as y.
    history : int, default 1
        How many of the later series' last values are taken as known. With 0, the result is the plain mutual
        information at each lag, which the memory of the series spreads into both directions.
    time : array_like, optional
        The time of each row, as numbers or dates in any order. Lags then count its usual step, which a note
        states, and pairs keep their true distance across gaps. By default it is a pandas index of times if
        there is one, and otherwise each row is one step.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the surrogates. The same seed gives the same result, and None a fresh one.
    progress : callable, optional
        It is called as ``progress(stage, share)`` with a few words, and the share of the work that is done.

    Returns
    -------
    LaggedInformation
        The `values`, their `pvalues`, which are corrected across all the lags, and the noise band.

    References
    ----------
    .. [1] T. Schreiber, "Measuring information transfer", Physical Review Letters 85, 461–464, 2000.

    Examples
    --------
    >>> import numpy as np
    >>> import infotiles as it
    >>> rain = np.random.default_rng(0).random(100) < 0.5
    >>> flood = np.roll(rain, 2)  # Two days later.
    >>> found = it.lagged_information(rain, flood, [-2, 1, 2])
    >>> found.lags[found.pvalues <= 0.05].tolist()
    [2]
    """
    wanted, history = _checked_lags(lags), whole_number("history", history, 0, MAX_HISTORY)
    estimator, chance = Estimator("auto", "nats", rng, {}, has_given=True), generator(rng)
    remarks, report = Remarks(), progress or (lambda *_: None)
    first, second = two_series(x, y, time, remarks)
    directions = Direction(first, second, history), Direction(second, first, history)
    _check_sizes(wanted, directions)
    asked, steps = np.array(wanted), [abs(lag) for lag in wanted]
    places_of_each = np.flatnonzero(asked >= 0), np.flatnonzero(asked < 0)
    halves = [half for half in zip(directions, places_of_each, strict=True) if len(half[1])]

    values, pairs = np.zeros(len(asked)), np.zeros(len(asked), np.int64)
    tests: dict[int, Tested] = {}
    with serial_algebra:
        report("Measuring each lag", 0.0)
        for direction, places in halves:
            for at, test in zip(
                places, _tested(direction, [steps[at] for at in places], chance), strict=True
            ):
                sides = direction.to_estimate(steps[at])
                found = estimator.find(*sides)
                values[at], pairs[at], tests[int(at)] = max(found.value, 0), sides[0].rows, test
                remarks.cautions += [each for each in found.cautions if each in (DETERMINISTIC, SPARSE)]
                report("Measuring each lag", len(tests) / len(asked))
        null = np.max([test.null for test in tests.values()], axis=0)
        pvalues = np.array([pvalue(tests[at].score, null) for at in range(len(asked))])
        critical = level_square(np.quantile(null, 1 - LEVEL))
        least = _as_nats(critical * np.array([tests[at].by_chance for at in range(len(asked))]))
        # The estimate can fall to 0 on a faint dependence that the test has shown.
        values = np.where((pvalues <= LEVEL) & (values == 0), MARGIN * least, values)
        floors = np.empty(len(asked))
        for direction, places in halves:
            clear = pvalues[places] <= LEVEL
            floors[places] = _band(values[places], clear, least[places])
            if direction.recurrences() < len(direction.ticks) / 2:
                remarks.cautions.append(RARE_HISTORIES.format(direction.target.name))
            if history and clear.any():
                peak = places[clear][values[places][clear].argmax()]
                remarks.cautions += _history_cautions(direction, steps[peak], chance)

    names = first.name, second.name
    cautions = dict.fromkeys([*remarks.cautions, *memory_cautions(*evenly(first, second), names)])
    warn(*cautions)
    n = int(np.count_nonzero(first.has(second.ticks)))
    notes = (*dict.fromkeys(remarks.notes), *cautions)
    return LaggedInformation(asked, values, pvalues, floors, pairs, names, history, n, notes, first.step)


def _checked_lags(lags: Any) -> Sequence[int]:
    if isinstance(lags, str) or not np.iterable(lags):
        return range(1, whole_number("lags", lags, 1, MAX_LAG) + 1)
    if isinstance(lags, range) and lags and max(abs(lags[0]), abs(lags[-1])) <= MAX_LAG:
        return lags
    wanted = [whole_number("each lag", lag, -MAX_LAG, MAX_LAG) for lag in islice(lags, MAX_LAGS + 1)]
    if not wanted:
        raise InputError("lags is empty")
    return wanted if len(wanted) > MAX_LAGS else list(dict.fromkeys(wanted))


def _check_sizes(lags: Sequence[int], directions: tuple[Direction, Direction]) -> None:
    # A lag beyond the series is the likelier slip, so it is named before the limits.
    for lag in (lags[-1], lags[0]):
        directions[lag < 0].check(abs(lag))
    if len(lags) > MAX_LAGS:
        raise InputError(f"at most {MAX_LAGS:,} lags can be measured at once")
    rows = max(len(direction.ticks) for direction in directions)
    if rows > MAX_ROWS or rows * len(lags) > MAX_PAIRS:
        raise InputError(
            f"{len(lags):,} lags of {rows:,} rows are too many; the limits are {MAX_ROWS:,} rows, and "
            f"{MAX_PAIRS:,} for lags times rows"
        )
    history = directions[0].history
    cause = f"{rows:,} rows with a history of {history}"
    claim_memory(rows * (2200 + 250 * history), cause, "keep fewer rows")
    for lag in lags:
        directions[lag < 0].check(abs(lag))


def _tested(direction: Direction, lags: Sequence[int], chance: np.random.Generator) -> Iterator[Tested]:
    """All lags meet the same surrogates, so that lags which are alike are not corrected for twice."""
    surrogates = direction.surrogates(SURROGATES, chance)
    untestable = Tested(-np.inf, np.full(SURROGATES, -10.0), 1 / len(direction.ticks))
    for batch in slices(len(lags), max(1, BATCH_PAIRS // len(direction.ticks))):
        sources = [surrogates and direction.features(lag) for lag in lags[batch]]
        usable = [source for source in sources if source]
        scores = iter(surrogates.scores(usable) if surrogates and usable else [])
        yield from (Tested(*next(scores)) if source else untestable for source in sources)


def _as_nats(squared_correlations: np.ndarray) -> np.ndarray:
    return -0.5 * np.log1p(-squared_correlations.clip(1e-12, 0.99))


def _band(values: np.ndarray, clear: np.ndarray, least: np.ndarray) -> np.ndarray:
    """`least` is what a straight dependence needs in order to pass. The estimates are noisier than the test,
    so the band rises to cover those that failed it, and dips under any lower one that passed."""
    band = np.maximum(least, MARGIN * values[~clear].max(initial=0))
    return np.where(clear & (values <= band), np.minimum(least, values / MARGIN), band)


def _history_cautions(direction: Direction, lag: int, chance: np.random.Generator) -> list[str]:
    """A follower holds news of its leader's earlier past, and so seems to lead it if the history is short."""
    longer = Direction(direction.source, direction.target, direction.history + MORE_HISTORY)
    # With far fewer pairs, even a real lead might not show.
    enough = max(longer.least_pairs, direction.pairs(lag) / 2)
    if longer.history > MAX_HISTORY or longer.pairs(lag) < enough or longer.recurrences() < enough:
        return []
    test = next(_tested(longer, [lag], chance))
    if pvalue(test.score, test.null) <= LEVEL:
        return []
    names = {"source": direction.source.name, "target": direction.target.name}
    return [SHORT_HISTORY.format(**names, lag=lag, history=longer.history)]
