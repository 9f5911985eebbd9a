"""Running a grid of estimates in parts, on any executor, with the same result."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from .. import __version__
from .._support.checks import file_path
from .._support.errors import InputError, collected_warnings
from .._support.threads import completed, slices, thread_count
from .._support.writing import replacing
from ..estimates.divergence import kl_divergence
from ..estimates.information import mutual_information
from .journal import appending, claimed, journal_of
from .plan import Settings, Source, StudyPlan, plan_of
from .results import FORMAT_VERSION

# A part has about this many rows in all its draws: enough to repay sending it, and little to lose.
ROWS_PER_PART = 30_000
MAX_DRAWS_PER_PART = 100
PARTS_AHEAD = 512


@dataclass(frozen=True)
class Part:
    source: Source
    curves: tuple[Settings, ...]
    n: int
    draws: range
    seed: int

    def computed(self) -> np.ndarray:
        """Shape (draws, curves). A draw's sample depends on nothing but the seed and its number."""
        distribution = self.source.made()
        estimate: Any = mutual_information if distribution.quantity == "information" else kl_divergence
        samples = (
            distribution.sample(self.n, np.random.SeedSequence(self.seed, spawn_key=(draw,)))
            for draw in self.draws
        )
        with collected_warnings():  # Small samples would warn at every draw of what the bias itself shows.
            return np.array(
                [[estimate(*sample, **dict(curve)).value for curve in self.curves] for sample in samples]
            )


def run_study(
    out: str | PathLike[str],
    grid: Mapping[str, Any] | str | PathLike[str] | None = None,
    repeats: int | None = None,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> pd.DataFrame:
    """Measure the errors of estimators over many draws, and write them to a file.

    Every method is run for every distribution, size and τ of a grid. A run that was stopped resumes when it
    is called again.

    Parameters
    ----------
    out : str or path-like
        The CSV file to write. It appears only when it is whole.
    grid : mapping, str or path-like, optional
        A TOML file or its keys: `methods`, `distributions`, `sizes`, `taus`, `scale`, `repeats` and `seed`.
        Those left out, and by default all, are as in Tables 5.1 and 5.2 of the thesis [1]_.
    repeats : int, optional
        The number of draws, in place of the grid's own.
    workers : int, optional
        The number of local threads. By default there is one for each usable core.
    executor : concurrent.futures.Executor, optional
        An executor, such as a Dask client's, that does the work in place of local threads.
    progress : callable, optional
        It is called as ``progress(done, total)`` with the parts done so far, and their total. By default
        nothing is reported.

    Returns
    -------
    pandas.DataFrame
        What was written: a row for each distribution, size, method and τ, with the mean, bias and variance in
        nats.

    References
    ----------
    .. [1] J. Silva, "On Optimal Signal Representation for Statistical Learning and Pattern Recognition", PhD
       thesis, University of Southern California, 2008, chapter 5.

    Examples
    --------
    >>> import tempfile
    >>> import infotiles as it
    >>> grid = {"methods": ["tsvq"], "distributions": ["normal"], "sizes": [50, 100]}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     table = it.run_study(f"{folder}/study.csv", grid, repeats=5)
    >>> table[["distribution", "method", "n", "repeats"]]
        distribution method    n  repeats
    0  normal(r=0.8)   tsvq   50        5
    1  normal(r=0.8)   tsvq  100        5
    """
    plan, target, threads = plan_of(grid, repeats), file_path(out), thread_count(workers)
    if target.is_dir():
        raise InputError(f"{out} is a folder; name a file")
    parts = list(_parts(plan))
    keys = {part: hashlib.sha256(f"{__version__} {part!r}".encode()).hexdigest()[:20] for part in parts}
    with claimed(target, set(keys.values())) as finished:
        with ExitStack() as stack:
            record = stack.enter_context(appending(journal_of(target)))
            waiting = [part for part in parts if keys[part] not in finished]
            progress(len(parts) - len(waiting), len(parts))
            ahead = PARTS_AHEAD if executor else 2 * threads
            if executor is None:
                executor = ThreadPoolExecutor(threads)
                stack.callback(executor.shutdown, cancel_futures=True)
            for done, (number, values) in enumerate(completed(Part.computed, waiting, executor, ahead), 1):
                record(keys[waiting[number]], values)
                finished[keys[waiting[number]]] = values
                progress(len(parts) - len(waiting) + done, len(parts))
        table = pd.DataFrame(_summaries({part: finished[keys[part]] for part in parts}))
        with replacing(target) as stream:
            table.to_csv(stream, index=False, float_format="%.8g", lineterminator="\n")
        journal_of(target).unlink(missing_ok=True)
    return table


def _parts(plan: StudyPlan) -> Iterator[Part]:
    for source, curves in plan.curves.items():
        for n in plan.sizes:
            for draws in slices(plan.repeats, int(np.clip(ROWS_PER_PART // n, 1, MAX_DRAWS_PER_PART))):
                yield Part(source, curves, n, range(draws.start, draws.stop), plan.seed)


def _summaries(values_of: Mapping[Part, np.ndarray]) -> Iterator[dict[str, Any]]:
    for (source, n), parts in groupby(values_of, lambda part: (part.source, part.n)):
        own = list(parts)
        truth, draws = source.made().truth, np.concatenate([values_of[part] for part in own])
        for curve, values in zip(map(dict, own[0].curves), draws.T, strict=True):
            low, high = np.quantile(values, [0.05, 0.95])
            yield {
                "distribution": str(source),
                "method": curve["method"],
                "tau": curve.get("tau", np.nan),
                "scale": curve.get("scale", np.nan),
                "n": n,
                "repeats": len(values),
                "truth": truth,
                "mean": values.mean(),
                "bias": values.mean() - truth,
                "squared_bias": (values.mean() - truth) ** 2,
                "variance": values.var(ddof=1) if len(values) > 1 else np.nan,
                "low": low,
                "high": high,
                "seed": own[0].seed,
                "format_version": FORMAT_VERSION,
            }
