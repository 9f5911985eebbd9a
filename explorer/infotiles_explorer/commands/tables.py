"""What the subcommands that estimate from a table share."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import infotiles as it

from .options import with_options
from .reporting import json_option, printable

if TYPE_CHECKING:
    import pandas as pd

FILE = click.Path(path_type=Path)
LEVEL = 0.95
OPTIONS = [
    click.option(
        "--method", default="auto", show_default=True, type=str.lower, metavar="NAME", help="The estimator."
    ),
    click.option("--unit", type=click.Choice(["nats", "bits"], False), default="nats", show_default=True),
    click.option("--interval", is_flag=True, help="Add a 95% interval."),
    click.option("--discrete", multiple=True, metavar="COLUMNS", help="Treat these columns as labels."),
    click.option(
        "--missing",
        type=click.Choice(["drop", "class"], False),
        default="drop",
        show_default=True,
        help="Drop rows with a missing cell, or count being missing as a class.",
    ),
    click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Seed of all chance."),
    json_option,
]
READING_OPTIONS = [
    click.option("--sheet", help="A workbook's sheet, by name or number, or a zip's table."),
    click.option("--encoding", metavar="NAME", help="Such as cp1252."),
    click.option("--separator", help="One character, 'tab' or 'space'."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--header", type=click.IntRange(0), metavar="LINE", help="The header's line; 0 for none."),
    click.option("--dayfirst/--monthfirst", default=None, help="The order in dates such as 01/02/2024."),
    click.option("--na", multiple=True, metavar="WORD", help="Another spelling of a missing value."),
    click.option("--labels", multiple=True, metavar="COLUMN", help="Read this column as text, NA included."),
]


table_options = with_options([*OPTIONS, *READING_OPTIONS])


def read(file: Path, options: dict[str, Any]) -> "pd.DataFrame":
    """The table, with no warning of unclear columns: `chosen` refuses those that are used."""
    from infotiles.frontend.files import table_for_choosing  # pandas would slow down --help.

    return table_for_choosing(file, **options)


def understood(*tables: "pd.DataFrame") -> list[str]:
    return [printable(table.attrs["understood"]) for table in tables]


def names_in(lists: Sequence[str], known: Collection[str]) -> list[str]:
    """The columns in comma lists. The longest run of pieces that names a column is taken as one."""
    from infotiles.frontend.files import column_named  # pandas would slow down --help.

    names = []
    for text in lists:
        pieces = text.split(",")
        while pieces:
            for count in range(len(pieces), 0, -1):
                try:
                    names.append(column_named(",".join(pieces[:count]), known))
                except it.InputError:
                    if count == 1:
                        raise
                else:
                    del pieces[:count]
                    break
    return list(dict.fromkeys(names))


def chosen(table: "pd.DataFrame", names: list[str], discrete: Collection[str]) -> "pd.DataFrame":
    for name in names:
        if name in table.attrs["unclear"] and name not in discrete:
            raise it.InputError(table.attrs["unclear"][name])
    return table[names].astype({name: "string" for name in names if name in discrete})


def described(estimate: "it.Estimate", symbol: str, interval: bool) -> tuple[dict[str, Any], list[str]]:
    """An estimate as the fields of a JSON object, and as lines."""
    facts: dict[str, Any] = {key: getattr(estimate, key) for key in ("value", "unit", "method", "used", "n")}
    lines = [f"{symbol} = {estimate.value:.4f} {estimate.unit}"]
    if (share := estimate.normalised) is not None:
        facts["normalised"] = share
    if interval:
        low, high = facts["interval"] = [float(end) for end in estimate.interval(LEVEL)]
        lines.append(f"{LEVEL:.0%} interval: {low:.4f} to {high:.4f}")
    if share is not None:
        lines.append(f"On a scale from 0 to 1: {share:.3f}")
    used = f" ({estimate.used})" if estimate.used and estimate.used != estimate.method else ""
    return facts, [*lines, f"Method: {estimate.method}{used}"]
