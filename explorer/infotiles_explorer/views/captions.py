"""What the views' captions share."""

from collections.abc import Iterable


def noted(notes: Iterable[str], most: int = 3) -> str:
    distinct = list(dict.fromkeys(notes))
    rest = f" And {len(distinct) - most} more notes." if len(distinct) > most else ""
    return "".join(f" Note: {note}." for note in distinct[:most]) + rest
