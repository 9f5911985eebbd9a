"""Praat's TextGrid files: long, short or chronological."""

import re
from collections.abc import Iterator

from ..._support.errors import InputError, listed, warn
from ..files import Entry
from ..tables.values import tidy

# All forms hold free-standing strings and numbers. All else is comment, says Praat's manual.
TOKEN = re.compile(r'"((?:[^"]++|"")*+)"|![^\r\n]*|([^\s"=]+)')
NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?")
CHRONOLOGICAL = "Praat chronological TextGrid text file"
PHONES = r"(phon(es?|emes?|emic|etics?)?|segments?|phn|mau)"
# The surest first: the whole name, one of its words, the start of a word, and any tier at all.
TIER_NAMES = (rf"(?i)^{PHONES}$", rf"(?i)(?<![a-z]){PHONES}(?![a-z])", r"\b(phon|segment)|Phon|Segment", "")

Interval = tuple[float, float, str]
Tokens = Iterator[str | float]


def read_tier(file: Entry, most: int, wanted: str | None) -> tuple[str, list[Interval]]:
    """A tier's name and intervals: the wanted one, or else that of phones, or else the first with labels."""
    if file.read(most).startswith(b"ooBinaryFile"):
        raise InputError(f"{file.name} is a binary TextGrid, which is not read; save it as a text file")
    try:
        tiers = _interval_tiers(_tokens(file.text(most) if file.size else ""))
    except (StopIteration, TypeError, OverflowError, KeyError) as error:
        raise InputError(f"{file.name} is truncated, damaged or not a TextGrid") from error
    if wanted:
        fitting = [tier for tier in tiers if tier[0].casefold() == wanted.casefold()]
        if not fitting:
            raise InputError(
                f"{file.name} has no interval tier {wanted!r}; it has {listed(title for title, _ in tiers)}"
            )
        return fitting[0]
    for name in TIER_NAMES:
        if fitting := [tier for tier in tiers if tier[1] and re.search(name, tier[0])]:
            if rivals := [title for title, _ in fitting[1:]]:
                warn(f"took the tier {fitting[0][0]!r} as the labels; label may also name {listed(rivals)}")
            return fitting[0]
    raise InputError(f"{file.name} holds no labelled interval")


def _tokens(text: str) -> Tokens:
    for found in TOKEN.finditer(text):
        if found[1] is not None:
            yield tidy(found[1].replace('""', '"'))
        elif found[2] and NUMBER.fullmatch(found[2]):
            yield float(found[2])


def _take(tokens: Tokens, *kinds: type) -> tuple:
    values = tuple([next(tokens) for _ in kinds])
    if tuple(map(type, values)) != kinds:
        raise TypeError("a number in place of text, or the reverse")
    return values


def _interval_tiers(tokens: Tokens) -> list[tuple[str, list[Interval]]]:
    is_chronological = next(tokens) == CHRONOLOGICAL
    if not is_chronological and next(tokens) != "TextGrid":
        raise TypeError("another of Praat's objects")
    _, _, count = _take(tokens, float, float, float)
    tiers: dict[object, tuple[str, tuple[type, ...], list]] = {}
    for number in range(1, int(count) + 1):
        kind, title, _, _ = _take(tokens, str, str, float, float)
        shape: tuple[type, ...] = (float, float, str) if kind == "IntervalTier" else (float, str)
        size = 0 if is_chronological else int(*_take(tokens, float))
        tiers[number] = title, shape, [_take(tokens, *shape) for _ in range(size)]
    for token in tokens:
        if not is_chronological:
            raise TypeError("more intervals than stated")
        _, shape, items = tiers[token]
        items.append(_take(tokens, *shape))
    return [
        (title, [item for item in items if item[2]])
        for title, shape, items in tiers.values()
        if len(shape) == 3
    ]
