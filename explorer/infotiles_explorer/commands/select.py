"""infotiles select"""

from pathlib import Path
from typing import Any

import click

import infotiles as it
from infotiles.frontend.runtime import collected_warnings

from .options import count_or, with_options
from .reporting import json_option, printable, progress, report
from .tables import FILE, READING_OPTIONS, chosen, names_in, read, understood


@click.command()
@click.argument("file", type=FILE)
@click.argument("target")
@click.option("-k", "--k", **count_or("auto"), help="How many columns. 'auto' stops at the noise floor.")
@click.option("--ignore", multiple=True, metavar="COLUMNS", help="Leave these columns out.")
@click.option("--keep", multiple=True, metavar="COLUMNS", help="Use these although they look like IDs.")
@click.option("--discrete", multiple=True, metavar="COLUMNS", help="Treat these columns as labels.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Seed of the shuffles.")
@json_option
@with_options(READING_OPTIONS)
def select(
    file: Path,
    target: str,
    k: int | str,
    ignore: tuple[str, ...],
    keep: tuple[str, ...],
    discrete: tuple[str, ...],
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Which columns of a table tell about the column TARGET.

    Each is picked for what it adds to those before it.
    """
    from infotiles.frontend.files import column_named  # pandas would slow down --help.

    with collected_warnings() as notes, progress() as announce:
        announce("Reading")
        table = read(file, reading)
        target = column_named(target, table.columns)
        ignored, kept, labels = (names_in(each, table.columns) for each in (ignore, keep, discrete))
        # One column that cannot be read must not stop the rest.
        unclear = {
            name: doubt
            for name, doubt in table.attrs["unclear"].items()
            if name not in (target, *ignored, *labels)
        }
        notes += [f"{name} was left out. {doubt}" for name, doubt in unclear.items()]
        names = [name for name in table.columns if name not in {target, *ignored, *unclear}]
        if not names:
            raise it.InputError(". ".join([f"there is no column to use besides {target}", *unclear.values()]))
        selector = it.InformationSelector(k, keep=[name for name in kept if name in names], rng=seed)
        selection = selector.fit(
            chosen(table, names, labels),
            chosen(table, [target], labels),
            progress=lambda stage, _: announce(stage),
        ).selection_
    facts = {
        "target": target,
        "n": selection.n,
        "unit": "nats",
        "columns": list(selection.columns),
        "picks": selection.to_frame().replace({float("nan"): None}).to_dict("records"),
        "floor": selection.floor,
        "set_aside": selection.set_aside,
    }
    report(
        facts,
        [*_lines(selection), f"Rows: {selection.n:,} of {len(table):,}"],
        [*selection.notes, *notes],
        as_json,
        understood(table),
    )


def _lines(selection: "it.ColumnSelection") -> list[str]:
    from ..reports.selection import remarks, set_aside_in_words, verdict  # As above.

    names = [printable(name) for name in selection.columns]
    width = max(map(len, ["Column", *names]))
    rows = [
        f"{name:{width}}  {gain:.4f}  {floor:.4f}  {printable(remarks(selection, at))}".rstrip()
        for at, (name, gain, floor) in enumerate(zip(names, selection.gains, selection.floors, strict=True))
    ]
    table = ["", f"{'Column':{width}}  {'Gain':>6}  {'Floor':>6}", *rows, ""] if rows else []
    return [printable(verdict(selection)), *table, *map(printable, set_aside_in_words(selection))]
