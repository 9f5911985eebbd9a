"""What the cells of a column mean: numbers, dates or labels, however they are spelled."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .times import DATE, DURATION, UnclearError, as_dates, as_seconds

MISSING = frozenset(
    spelling
    for word in ("", "NA", "N/A", "N.A.", "NaN", "NaT", "<NA>", "Null", "#N/A", "#NV", "\\N", "?", ".", "—")
    for spelling in (word, word.lower(), word.upper())
) - {"na", "nat", "NAT"}
# NA may be North America, or Namibia.
NEVER_LABELS = MISSING - {"NA"}
# Among labels, these may be classes.
NO_NUMBER = re.compile(r"(?i)na|none|nil|missing|n\.?[/ ]?[ad]\.?|[-–.:]+|#[A-Z/0]+[!?]")
# The letters are what £, ¥ and € become in other code pages, which a table of numbers cannot rule out.
CURRENCY = re.compile(r"\s?(?:R?\$|[€£¥₹₩₽₺₪฿ŁЈёĄҐЂ]|\b(?:USD|EUR|GBP|CHF)\b)\s?")
NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+|[iI]nf(?:inity)?)(?:[eE][-+]?\d+)?%?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
AS_PYTHON_WRITES = {mark: str.maketrans(mark, ".", f"{group} '’%") for mark, group in (".,", ",.")}
PLAIN_SIGNS = str.maketrans("−–－．，０１２３４５６７８９", "---.,0123456789")
QUANTITY = re.compile(r"([-+−]?\d[\d.,]*+(?:e[-+]?\d+)?+) ?([^\d\s:.,/+-][^\s:,]{0,9})")
UNIT = re.compile(
    r"[\[(].*[\])]|[-%°]|(?:[pnuµμmcdhkMG]?(?:m|g|s|[lL]|V|A|W|Hz|Pa|N|J|T|bar)|°[CF]|sec|min|h|lbs?|oz|in|ft"
    r"|mi|deg|rad|rpm|dB|ppm|[kKMG]B)(?:\^?[23²³])?(?:/\S{1,4})?"
)
FEW_CLASSES = 20
# A column is one of numbers, or of dates, if more than this share of its filled cells are.
MAJORITY = 0.5
SAMPLE = 1000


@dataclass(frozen=True)
class Spelling:
    """How a table writes its values. None stands for unknown."""

    decimal: str | None
    likely_decimal: str | None
    dayfirst: bool | None
    missing: frozenset[str]


def tidy(cell: object) -> str:
    """A cell as text, with plain single spaces."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = str(cell)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(text.split())


def is_value(text: str) -> bool:
    """A number or a date, as opposed to a word."""
    return bool(_marks(_bare(text)) or DATE.fullmatch(text))


def kind_of(text: str) -> str:
    """One of number, date, duration, quantity and word."""
    if _marks(_bare(text)):
        return "number"
    if DATE.fullmatch(text):
        return "date"
    if DURATION.fullmatch(text):
        return "duration"
    number, unit = _quantity(text)
    return "quantity" if unit and _marks(_bare(number)) else "word"


def is_missing(text: str) -> bool:
    return text in MISSING or bool(NO_NUMBER.fullmatch(text))


def decimal_mark(cells: Iterable[object]) -> str | None:
    """The mark of most of the cells that can be read in only one way."""
    marks = [_marks(_bare(cell.strip())) for cell in cells if isinstance(cell, str)]
    points, commas = marks.count("."), marks.count(",")
    return None if points == commas else "." if points > commas else ","


def as_labels(column: pd.Series, missing: frozenset[str]) -> pd.Series:
    codes, cells = pd.factorize(column)
    words = [tidy(cell) for cell in cells.tolist()]
    absent = missing if "+" in words else missing | {"-", "–"}
    labels = np.array([*(None if word in absent else word for word in words), None], object)
    return pd.Series(labels[codes], column.index, "str").where(pd.notna(labels)[codes])


def interpreted(column: pd.Series, spelling: Spelling) -> tuple[pd.Series, str]:
    """Numbers, dates or labels, and the unit that the cells state. Each distinct cell is read once."""
    if column.dtype.kind in "iuf":
        return _whole_if_possible(column), ""
    if column.dtype.kind == "m":
        return _whole_if_possible(column.dt.total_seconds()), "s"
    sample = [tidy(cell) for cell in column.dropna().iloc[:: len(column) // SAMPLE + 1].tolist()]
    sample = [text for text in sample if text not in spelling.missing and not is_missing(text)]
    kind = _kind_of_column(sample)
    if kind == "word":
        return as_labels(column, spelling.missing), ""
    # Plain columns need no look at each cell.
    with suppress(ValueError, TypeError):
        if kind == "date":
            dates = pd.to_datetime(column, format="ISO8601", utc=True)
            return dates.dt.tz_localize(None).dt.as_unit("us"), ""
        if spelling.likely_decimal == "." and decimal_mark(sample) != ",":
            return _whole_if_possible(column.astype(float)), ""
    codes, distinct = pd.factorize(column)
    cells = {
        index: cell
        for index, cell in enumerate(distinct.tolist())
        if (text := tidy(cell)) not in spelling.missing and not is_missing(text)
    }
    unit = "s" if kind == "duration" else ""
    if kind == "date":
        values = as_dates(list(map(tidy, cells.values())), spelling.dayfirst)
    elif kind == "duration":
        values = as_seconds(list(map(tidy, cells.values())))
    else:
        if kind == "quantity":
            unit = Counter(_quantity(text)[1] for text in sample).most_common(1)[0][0]
        values = _numbers(list(cells.values()), spelling, unit)
    return _whole_if_possible(pd.Series(values, list(cells)).reindex(codes).set_axis(column.index)), unit


def _kind_of_column(sample: list[str]) -> str:
    distinct = {text: kind_of(text) for text in set(sample)}
    kinds = Counter(distinct[text] for text in sample)
    if not sample or kinds["number"] > MAJORITY * len(sample):
        return "number"
    kind = kinds.most_common(1)[0][0]
    if kinds[kind] <= MAJORITY * len(sample):
        return "number" if kinds["number"] + kinds["date"] > MAJORITY * len(sample) else "word"
    # A few texts such as "4G", "5 mg" or "1:10" are classes, and so are codes such as "12B".
    is_exact = any(
        re.search(r"\d[.,]\d", text) or UNIT.fullmatch(text.partition(" ")[2]) for text in distinct
    )
    are_measures = len(distinct) > FEW_CLASSES or (len(distinct) > len(sample) / 2 and is_exact)
    if kind == "quantity":
        units = {_quantity(text)[1] for text in distinct if distinct[text] == kind}
        are_units = len(units) == 1 or all(map(UNIT.fullmatch, units))
        return kind if are_units and are_measures else "word"
    if kind == "duration" and not are_measures and all(re.fullmatch(r"\d+:\d\d", text) for text in distinct):
        return "word"
    return kind


def _quantity(text: str) -> tuple[str, str]:
    """A number and its unit, or the text and no unit."""
    found = QUANTITY.fullmatch(text)
    return (found[1], found[2]) if found else (text, "")


def _in_unit(text: str, unit: str) -> str:
    number, own = _quantity(text)
    if own != unit and number != "0":
        raise UnclearError(text, f"is not in {unit}; correct it, or name the column in labels")
    return number


def _whole_if_possible(column: pd.Series) -> pd.Series:
    values = column.to_numpy()
    whole = values.dtype.kind == "f" and (np.abs(values) < 2**53).all() and (values == np.rint(values)).all()
    return column.astype(np.int64) if whole else column


def _bare(text: str) -> str:
    """A number without its currency, and with a plain minus sign in front."""
    if (
        text[-1:].isdigit()
        and text.isascii()
        and (text[0].isdigit() or (text[1:2].isdigit() and text[0] == "-"))
    ):
        return text
    text = CURRENCY.sub("", " ".join(text.split())).translate(PLAIN_SIGNS).replace(" %", "%")
    if text.startswith("(") and text.endswith(")"):
        return f"-{text[1:-1]}"
    return f"-{text[:-1]}" if text.endswith("-") else text.removeprefix("'")


def _marks(text: str) -> str:
    """The decimal marks under which this is a number."""
    return "".join(mark for mark, pattern in NUMBER.items() if pattern.fullmatch(text))


def _numbers(cells: list[object], spelling: Spelling, unit: str) -> np.ndarray:
    bare = [_in_unit(tidy(cell), unit) for cell in cells] if unit else cells
    mark = spelling.decimal or decimal_mark(bare[:: len(bare) // SAMPLE + 1]) or spelling.likely_decimal
    mark = mark or decimal_mark(bare)
    pattern, plain = NUMBER[mark or "."], AS_PYTHON_WRITES[mark or "."]
    numbers = np.empty(len(cells))
    for index, cell in enumerate(cells):
        if isinstance(cell, int | float) and abs(cell) < 1e308:
            numbers[index] = cell
            continue
        text = _bare(tidy(bare[index]))
        if not pattern.fullmatch(text):
            if _marks(text):
                raise UnclearError(cell, f"does not fit the decimal mark {mark or '.'!r}; correct the cell")
            raise UnclearError(
                cell, "is a word among numbers; correct it, or name it in na, or name the column in labels"
            )
        if mark is None and ("." in text or "," in text):
            raise UnclearError(cell, "may have decimals or thousands; set decimal to '.' or ','")
        numbers[index] = float(text.translate(plain)) / (100 if text.endswith("%") else 1)
    return numbers
