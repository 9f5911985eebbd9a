"""infotiles compare"""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import infotiles as it
from infotiles.frontend.runtime import collected_warnings, listed, warn

from .options import with_options
from .reporting import json_option, progress, report
from .tables import FILE, READING_OPTIONS, names_in, read, understood

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@click.argument("file", type=FILE)
@click.argument("other", type=FILE, required=False, metavar="[FILE]")
@click.option("--by", metavar="COLUMN", help="Divide one table's rows by this column.")
@click.option(
    "--values", nargs=2, metavar="P Q", help="Each side's values of --by, with commas between them."
)
@click.option("--above", metavar="VALUE", help="Compare the rows above this number or date with the rest.")
@click.option("--columns", multiple=True, metavar="COLUMNS", help="Compare only these columns.")
@click.option("--exclude", multiple=True, metavar="COLUMNS", help="Leave out these columns.")
@click.option("--discrete", multiple=True, metavar="COLUMNS", help="Treat these columns as labels.")
@click.option("--names", nargs=2, metavar="P Q", help="The words for the two sides, such as: now before.")
@click.option("--permutations", type=int, default=999, show_default=True, help="The number of shuffles.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Seed of all chance.")
@json_option
@with_options(READING_OPTIONS)
def compare(
    file: Path,
    other: Path | None,
    by: str | None,
    values: tuple[str, str] | None,
    above: str | None,
    columns: tuple[str, ...],
    exclude: tuple[str, ...],
    discrete: tuple[str, ...],
    names: tuple[str, str] | None,
    permutations: int,
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """What changed between two tables: which columns, pairs and regions.

    \b
    infotiles compare NOW_FILE BEFORE_FILE
    infotiles compare FILE --by COLUMN                a column of two values
    infotiles compare FILE --by COLUMN --values P Q   two of its values, or lists
    infotiles compare FILE --by COLUMN --above VALUE  above a number or date, or not
    """
    if (other is None) == (by is None):
        raise it.InputError("give two files, or one file and --by COLUMN")
    if bool(values) + (above is not None) > (by is not None):
        raise it.InputError("--values or --above, but not both, goes with --by")
    from ..reports.comparison import comparison_facts, comparison_lines

    with collected_warnings() as notes, progress() as announce:
        announce("Reading")
        files = [file] if other is None else [file, other]
        tables = [read(each, reading) for each in files]
        how_read = understood(*tables)
        known = list(dict.fromkeys(name for table in tables for name in table.columns))
        wanted, unwanted, labels = (names_in(each, known) for each in (columns, exclude, discrete))
        if by is None:
            shown = [each.name for each in files] if files[0].name != files[1].name else files
            words = [f"in {each}" for each in shown]
        else:
            unwanted.append(by := _named(by, known))
            sides, words = _sides(tables[0][by], values, above)
            tables = [tables[0][side] for side in sides]
        used = [name for name in wanted or known if name not in unwanted]
        if not used:
            raise it.InputError(f"no column is left to compare without {listed(unwanted)}")
        p, q = (_chosen(table, used, labels) for table in tables)
        comparison = it.compare_samples(
            p,
            q,
            names=names or (words[0], words[1]),
            permutations=permutations,
            rng=seed,
            progress=lambda stage, _: announce(stage),
        )
    report(
        comparison_facts(comparison),
        comparison_lines(comparison),
        [*comparison.notes, *notes],
        as_json,
        how_read,
    )


def _named(name: str, known: Collection[str]) -> str:
    from infotiles.frontend.files import column_named  # pandas would slow down --help.

    return column_named(name, known)


def _chosen(table: "pd.DataFrame", used: Sequence[str], labels: Collection[str]) -> "pd.DataFrame":
    """An unclear column is only warned of, so that it does not stop the comparison of all the others."""
    from infotiles.frontend.files import as_labels

    own = [name for name in used if name in table.columns]
    if not own:
        raise it.InputError(f"one table has none of the columns {listed(used)}")
    warn(*(doubt for name, doubt in table.attrs["unclear"].items() if name in own and name not in labels))
    chosen = table[own].copy(deep=False)
    for name in set(own) & set(labels):
        chosen[name] = as_labels(table[name], frozenset())
    return chosen


def _sides(
    column: "pd.Series", values: tuple[str, str] | None, above: str | None
) -> tuple[list["pd.Series"], list[str]]:
    """Which rows are on each side, and the words for the sides."""
    from infotiles.frontend.files import as_labels

    by = column.name
    if absent := column.isna().sum():
        warn(f"{absent:,} rows have no {by}, so they are on neither side")
    if above is not None:
        threshold = _threshold(column, above)
        return [column > threshold, column <= threshold], [f"where {by} {sign} {above}" for sign in ">≤"]
    groups = as_labels(column.astype("string") if column.dtype.kind == "M" else column, frozenset())
    known = groups[column.dropna().drop_duplicates().sort_values().index].dropna().unique().tolist()
    if not values and len(known) != 2:
        advice = "; choose the sides with --values P Q or --above VALUE" if len(known) > 2 else ""
        raise it.InputError(f"{by} must have two values, but has {len(known):,}: {listed(known)}{advice}")
    # The later year or date is the one that is "now".
    p, q = [_groups_in(text, known, str(by)) for text in values] if values else (known[1:], known[:1])
    if both := [group for group in p if group in q]:
        raise it.InputError(f"{listed(both)} of {by} cannot be on both sides")
    return [groups.isin(p), groups.isin(q)], [f"where {by} = {' or '.join(side)}" for side in (p, q)]


def _groups_in(text: str, known: list[str], by: str) -> list[str]:
    try:
        return names_in([text], known)
    except it.InputError as error:
        raise it.InputError(f"{text!r} is not among the values of {by}: {listed(known, 30)}") from error


def _threshold(column: "pd.Series", text: str) -> Any:
    import pandas as pd

    readers = {"M": (pd.Timestamp, "a date such as 2024-03-01"), "m": (pd.Timedelta, "a duration")}
    if column.dtype.kind not in "iufMm":
        raise it.InputError(f"{column.name} holds labels, so choose its sides with --values P Q")
    reader, expected = readers.get(column.dtype.kind, (float, "a number"))
    try:
        threshold = reader(text)
    except ValueError as error:
        raise it.InputError(f"--above must be {expected} for {column.name}, not {text!r}") from error
    # The reader gives dates in UTC, without a zone.
    return threshold.tz_convert(None) if getattr(threshold, "tz", None) else threshold
