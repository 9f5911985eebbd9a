"""infotiles mi"""

from functools import partial
from pathlib import Path
from typing import Any

import click

import infotiles as it
from infotiles.frontend.runtime import collected_warnings

from .reporting import progress, report
from .tables import FILE, chosen, described, names_in, read, table_options, understood


@click.command()
@click.argument("file", type=FILE)
@click.argument("x")
@click.argument("y")
@click.option("--given", multiple=True, metavar="COLUMNS", help="Condition on these columns.")
@click.option("--test", is_flag=True, help="Add a permutation test of independence.")
@click.option("--serial", is_flag=True, help="Test the rows as time series, keeping the memory of each.")
@click.option("--permutations", type=click.IntRange(1), default=999, show_default=True, help="For --test.")
@table_options
def mi(
    file: Path,
    x: str,
    y: str,
    given: tuple[str, ...],
    test: bool,
    serial: bool,
    permutations: int,
    method: str,
    unit: str,
    interval: bool,
    discrete: tuple[str, ...],
    missing: str,
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Mutual information between columns of a table.

    X and Y each name a column, or several with commas between them.
    """
    with collected_warnings() as notes, progress() as announce:
        announce("Reading")
        table = read(file, reading | {"columns": partial(names_in, [x, y, *given, *discrete])})
        of_x, of_y, of_given, labels = (names_in(each, table.columns) for each in ([x], [y], given, discrete))
        first, second, condition = (chosen(table, names, labels) for names in (of_x, of_y, of_given))
        known = condition if given else None
        announce("Estimating")
        estimate = it.mutual_information(
            first, second, method, given=known, unit=unit, missing=missing, rng=seed
        )
        symbol = f"I({', '.join(of_x)}; {', '.join(of_y)}{' | ' if given else ''}{', '.join(of_given)})"
        facts, lines = described(estimate, symbol, interval)
        facts |= {"dropped": len(table) - estimate.n, "x": of_x, "y": of_y, "given": of_given}
        if test or serial:
            announce(f"Testing {permutations:,} permutations")
            result = it.independence_test(
                first, second, permutations, seed, missing=missing, given=known, serial=serial
            )
            facts |= {"pvalue": float(result.pvalue), "permutations": permutations, "serial": serial}
            question = f"Independence given {', '.join(of_given)}" if given else "Independence"
            how = " of long blocks" if serial else ""
            lines.append(f"{question}: p = {result.pvalue:.3g} ({permutations:,} permutations{how})")
    report(
        facts,
        [*lines, f"Rows: {estimate.n:,} of {len(table):,}"],
        [*estimate.notes, *notes],
        as_json,
        understood(table),
    )
