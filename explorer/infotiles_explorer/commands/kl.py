"""infotiles kl"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import infotiles as it
from infotiles.frontend.runtime import collected_warnings, listed, warn

from .reporting import progress, report
from .tables import FILE, chosen, described, names_in, read, table_options, understood

if TYPE_CHECKING:
    import pandas as pd


@click.command()
@click.argument("file", type=FILE)
@click.argument("rest", nargs=-1, metavar="[Q_FILE] [COLUMNS]")
@click.option("--by", nargs=3, metavar="COLUMN P Q", help="Compare the rows where COLUMN is P and is Q.")
@table_options
def kl(
    file: Path,
    rest: tuple[str, ...],
    by: tuple[str, str, str] | None,
    method: str,
    unit: str,
    interval: bool,
    discrete: tuple[str, ...],
    missing: str,
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Kullback-Leibler divergence D(P || Q) between two samples.

    \b
    infotiles kl P_FILE Q_FILE [COLUMNS]       two tables; all columns by default
    infotiles kl FILE COLUMNS --by COLUMN P Q  two groups of rows
    infotiles kl FILE P_COLUMNS Q_COLUMNS      two columns, or lists of them
    """
    with collected_warnings() as notes, progress() as announce:
        announce("Reading")
        tables = [table := read(file, reading)]
        labels = names_in(discrete, table.columns)
        if by and rest:
            p, q = _groups(table, names_in(rest, table.columns), labels, *by)
            of_p, of_q = by[1:]
        elif rest and (Path(rest[0]).exists() or _is_file_name(rest[0], table)):
            tables.append(read(Path(rest[0]), reading))
            p, q = _files(table, tables[1], rest[1:], labels, Path(rest[0]).name)
            of_p, of_q = file.name, Path(rest[0]).name
        elif len(rest) == 2:
            p, q = (chosen(table, names_in([each], table.columns), labels) for each in rest)
            of_p, of_q = (", ".join(sample.columns) for sample in (p, q))
        else:
            raise it.InputError(
                "give P_FILE Q_FILE [COLUMNS], FILE COLUMNS --by COLUMN P Q, or FILE P_COLUMNS Q_COLUMNS"
            )
        announce("Estimating")
        estimate = it.kl_divergence(p, q, method, unit=unit, missing=missing, rng=seed)
        facts, lines = described(estimate, f"D({of_p} || {of_q})", interval)
    n_q = len(q.dropna() if missing == "drop" else q)
    facts |= {
        "n_q": n_q,
        "dropped": len(p) + len(q) - estimate.n - n_q,
        "p": of_p,
        "q": of_q,
        "columns": list(p),
    }
    rows = f"Rows: {estimate.n:,} of {len(p):,} in P, {n_q:,} of {len(q):,} in Q"
    report(
        facts,
        [*lines, f"Columns: {', '.join(p)}", rows],
        [*estimate.notes, *notes],
        as_json,
        understood(*tables),
    )


def _is_file_name(word: str, table: "pd.DataFrame") -> bool:
    from infotiles.frontend.files import TABLE_SUFFIXES  # pandas would slow down --help.

    return word not in table.columns and word.lower().endswith(TABLE_SUFFIXES)


def _files(
    first: "pd.DataFrame", second: "pd.DataFrame", lists: tuple[str, ...], labels: list[str], second_name: str
) -> tuple["pd.DataFrame", "pd.DataFrame"]:
    names = names_in(lists, first.columns) or list(first.columns)
    if not lists and first.shape[1] == second.shape[1] == 1:
        others = list(second.columns)
    else:
        try:
            others = names_in(names, second.columns)
        except it.InputError as error:
            raise it.InputError(f"{second_name}: {error}") from error
    other_labels = [other for name, other in zip(names, others, strict=True) if name in labels]
    return chosen(first, names, labels), chosen(second, others, other_labels).set_axis(names, axis=1)


def _groups(
    table: "pd.DataFrame", names: list[str], labels: list[str], by: str, *wanted: str
) -> list["pd.DataFrame"]:
    from infotiles.frontend.files import as_labels, column_named

    by = column_named(by, table.columns)
    column = table[by]
    groups = as_labels(column.astype("string") if column.dtype.kind == "M" else column, frozenset())
    known = groups.dropna().unique().tolist()
    if absent := groups.isna().sum():
        warn(f"{absent:,} rows have no {by}, so they are in neither group")
    samples = []
    for group in wanted:
        fitting = (
            [group] if group in known else [each for each in known if each.casefold() == group.casefold()]
        )
        if len(fitting) != 1:
            raise it.InputError(f"{by} has no group {group!r}; its groups are {listed(known, 30)}")
        samples.append(chosen(table, names, labels)[groups == fitting[0]])
    return samples
