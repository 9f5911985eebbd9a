"""Collections of data sets: many images, many tables, or one table with a column that names the set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._support.checks import several, whole_number
from ..._support.errors import InputError, collected_warnings, warn
from ..._support.hosting import holding
from ...containers.sets import MAX_SETS, Sets
from ..files import Entry, Source, gather
from ..signals.naming import labels_from_names
from ..tables import reading as tables
from ..tables.cells import MAX_BYTES
from . import images
from .finding import SIDE_SUFFIXES, natural, of_one_kind
from .samples import complete, naming_column, points_of


def read_sets(
    source: Source,
    by: str | None = None,
    *,
    columns: str | Sequence[str] = (),
    most: int = MAX_SETS,
    **options: Any,
) -> Sets:
    r"""Read a collection of data sets: many images, many tables, or one table split by a column.

    Whatever is left out gets a DataWarning, which also stands in the result's `notes`.

    Parameters
    ----------
    source : str, path-like or mapping
        A folder or a zip with an image or a table for each set, or one table, or a dict of file names and
        bytes.
    by : str, optional
        For one table, the column that names each row's set. By default it is found from the table.
    columns : str or sequence of str, default ()
        The columns on which tables are compared. By default these are all their columns of numbers.
    most : int, default 10000
        The limit on the number of sets. More are refused.
    **options
        Further arguments of `read_table`.

    Returns
    -------
    Sets
        The sets and their names, ready for `map_sets`. Its `understood` says how the files were read.

    Examples
    --------
    >>> import infotiles as it
    >>> birds = b"kind,mass\ntit,11\nowl,450\ntit,12\nowl,510\n"
    >>> it.read_sets({"birds.csv": birds}, by="kind").names
    ('owl', 'tit')
    """
    whole_number("most", most, 2, MAX_SETS)
    wanted = [] if columns is None else [str(column) for column in several(columns)]
    with collected_warnings() as notes:
        files, kind = of_one_kind(gather(source))
        if len(files) > most:
            _check_count(len(files), most, "there are")
        read = _tables(files, options) if kind == "tables" else {}
        files = list(read) or files
        if len(read) == 1:
            found = _split(files[0], read[files[0]], by, wanted, most, options)
        else:
            _check_count(len(files), most, "there are")
            if by is not None:
                raise InputError(f"by splits one table, but here each of {len(files):,} {kind} is a set")
            if not read and (wanted or any(value not in (None, (), []) for value in options.values())):
                raise InputError("columns and the options for reading tables do not apply to images")
            found = _with_classes(_of_tables(read, wanted) if read else _of_images(files), files)
    warn(*notes)
    return replace(found, notes=tuple(notes))


def _check_count(count: int, most: int, subject: str) -> None:
    if count < 2:
        raise InputError(
            "there is only one set; give a folder or a zip of several, or a table that names them"
        )
    if count > most:
        raise InputError(f"{subject} {count:,} sets, and the limit is {most:,}")


def _table(file: Entry, options: dict[str, Any]) -> pd.DataFrame:
    content = file.read(MAX_BYTES)
    try:
        return tables.table_for_choosing(file.name, content=content, **options)
    except InputError as error:
        folder = file.name.removesuffix(file.path.name)
        raise InputError(f"{folder}{error}") from error


def _tables(files: list[Entry], options: dict[str, Any]) -> dict[Entry, pd.DataFrame]:
    """Beside plain tables, a file that may be a note or a copy counts only if it has their columns."""
    held = 0

    def table_of(file: Entry) -> pd.DataFrame:
        nonlocal held
        with holding(held, "these tables", "use fewer of them, or fewer rows"):
            table = _table(file, options)
        held += 32 * table.size  # Its numbers are copied three times on their way to a set.
        return table

    read = {file: table_of(file) for file in files if file.suffix not in SIDE_SUFFIXES}
    if not read:
        return {file: table_of(file) for file in files}
    columns = {column.casefold() for column in next(iter(read.values()))}
    for file in (file for file in files if file.suffix in SIDE_SUFFIXES):
        try:
            table = table_of(file)
            if columns.isdisjoint(column.casefold() for column in table):
                raise InputError(f"{file.name}: it has none of the other tables' columns")
            read[file] = table
        except InputError as error:
            warn(f"left out {error}")
    return {file: read[file] for file in files if file in read}


def _of_tables(read: dict[Entry, pd.DataFrame], wanted: list[str]) -> Sets:
    named = {file.name: table for file, table in read.items()}
    used, points = points_of(named, wanted)
    name, first = next(iter(named.items()))
    understood = f"a set for each table; {name} has {first.attrs['understood']}"
    return _of_points(dict(zip(named, points, strict=True)), used, understood)


def _of_images(files: list[Entry]) -> Sets:
    read, held = [], 0
    for file in files:
        with holding(held, "these images", "use fewer of them"):
            read.append(images.read_image(file))
        held += read[-1][0].nbytes
    pictures, depths = zip(*read, strict=True)
    counts = ", ".join(f"{count:,} in {depth}" for depth, count in Counter[str](depths).most_common())
    names = tuple(file.name for file in files)
    return Sets(names, pictures, "images", understood=f"a set for each image; {counts}")


def _split(
    file: Entry, table: pd.DataFrame, by: str | None, wanted: list[str], most: int, options: dict[str, Any]
) -> Sets:
    by = naming_column(file.name, table) if by is None else tables.column_named(str(by), table.columns)
    labels = table.pop(by)
    if labels.dtype.kind in "iuf":
        # As numbers, the names 1.1 and 1.10 would be one.
        with collected_warnings():
            labels = _table(file, {**options, "labels": by})[by].where(labels.notna())
    if unnamed := labels.isna().sum():
        warn(f"dropped {unnamed:,} rows with no value in {by!r}")
    _check_count(labels.nunique(), most, f"the column {by!r} names")
    used, (points,) = points_of({file.name: table}, wanted)
    rows = {str(name): own for name, own in labels.groupby(labels).indices.items()}
    understood = f"a set for each value of {by!r}; {file.name} has {table.attrs['understood']}"
    return _of_points({name: points[rows[name]] for name in sorted(rows, key=natural)}, used, understood)


def _of_points(sets: dict[str, np.ndarray], columns: list[str], understood: str) -> Sets:
    columns, points = complete(sets, columns)
    return Sets(tuple(sets), tuple(points), "tables", tuple(columns), understood=understood)


def _with_classes(sets: Sets, files: list[Entry]) -> Sets:
    """From the folders or the starts of the names, if those gather the files into groups."""
    paths = [file.path.with_suffix("") if file.suffix == ".gz" else file.path for file in files]
    try:
        with collected_warnings():
            labels, origin = labels_from_names(paths)
    except InputError:
        return sets
    if len(set(labels)) == len(labels):
        return sets
    return replace(sets, classes=tuple(labels), understood=f"{sets.understood}; {origin}")
