"""infotiles lags"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import infotiles as it
from infotiles.frontend.runtime import collected_warnings

from .options import with_options
from .reporting import json_option, printable, progress, report
from .tables import FILE, READING_OPTIONS, chosen, read, understood

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_LAGS = 10


@click.command()
@click.argument("file", type=FILE)
@click.argument("x")
@click.argument("y")
@click.option("--time", metavar="COLUMN", help="The times of the rows. Without it, each row is one step.")
@click.option(
    "--lags",
    "longest",
    type=click.IntRange(1),
    default=DEFAULT_LAGS,
    show_default=True,
    help="The longest lag.",
)
@click.option(
    "--history",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    help="How many of the later series' own last values count as known.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Seed of all chance.")
@json_option
@with_options(READING_OPTIONS)
def lags(
    file: Path,
    x: str,
    y: str,
    time: str | None,
    longest: int,
    history: int,
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Whether one column of a table leads another.

    Both directions are measured. At a positive lag X is earlier, and at a negative one Y is.
    """
    from infotiles.frontend.files import column_named  # pandas would slow down --help.

    from ..reports.lags import LEVEL, leads_in_words, peak_of

    with collected_warnings() as notes, progress() as announce:
        announce("Reading")
        table = read(file, reading)
        x, y = (column_named(name, table.columns) for name in (x, y))
        time = None if time is None else column_named(time, table.columns)
        first, second = (chosen(table, [name], ()) for name in (x, y))
        times = None if time is None else chosen(table, [time], ())
        found = it.lagged_information(
            first,
            second,
            range(-longest, longest + 1),
            history,
            times,
            rng=seed,
            progress=lambda stage, share: announce(f"{stage}, {share:.0%}"),
        )
    rows = found.to_frame()
    peaks = {"x_leads": peak_of(found, 1), "y_leads": peak_of(found, -1)}
    facts = {"x": x, "y": y, "time": time, "history": history, "n": found.n, "unit": "nats"}
    leads = {key: None if at is None else abs(int(found.lags[at])) for key, at in peaks.items()}
    lines = [
        *map(printable, leads_in_words(found)),
        "",
        f"{'Lag':>6}  {'Nats':>7}  {'Noise':>7}  {'p':>5}",
        *(
            f"{row.lag:6d}  {row.value:7.4f}  {row.floor:7.4f}  {row.pvalue:5.3f}"
            + " *" * (row.pvalue <= LEVEL)
            for row in rows.itertuples()
        ),
        f"At a positive lag {printable(x)} is earlier. A * marks p <= {LEVEL}, corrected across the lags.",
        f"Rows: {found.n:,} of {len(table):,}; history: {history}",
    ]
    notes = [*found.notes, *notes, *(_unused_dates(table) if time is None else [])]
    report({**facts, **leads, "lags": rows.to_dict("records")}, lines, notes, as_json, understood(table))


def _unused_dates(table: "pd.DataFrame") -> list[str]:
    """A file with its newest row first would turn the answer round."""
    for name, column in table.items():
        if column.dtype.kind == "M":
            order = "" if column.dropna().is_monotonic_increasing else f", which is not the order of {name}"
            return [f"each row counted as one step, in the file's order{order}; --time {name} uses the dates"]
    return []
