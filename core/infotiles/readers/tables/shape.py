"""What a row of data looks like, against which titles, comments and headers stand out."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from .values import MAJORITY, is_missing, kind_of


@dataclass(frozen=True)
class Shape:
    """It is judged by the lower half of the first rows."""

    length: int
    filled: int
    kinds: dict[int, set[str]]
    """For each column that is not one of words, the kinds of value in it."""

    @classmethod
    def of(cls, rows: list[list[str]]) -> "Shape":
        lower = rows[len(rows) // 2 if len(rows) > 4 else min(1, len(rows) - 1) :]
        kinds = {}
        for at, cells in enumerate(zip_longest(*lower, fillvalue="")):
            found = Counter(kind_of(cell) for cell in cells if not is_missing(cell))
            if found.total() - found["word"] > MAJORITY * found.total():
                kinds[at] = set(found) - {"word"}
        filled = sorted(map(count_filled, rows))[len(rows) // 2]
        return cls(Counter(map(len, lower)).most_common(1)[0][0], filled, kinds)

    def fits(self, cells: list[str]) -> list[bool]:
        """For each cell that should hold a value and is not missing, whether it does."""
        present = [at for at in self.kinds if at < len(cells) and not is_missing(cells[at])]
        return [kind_of(cells[at]) in self.kinds[at] for at in present]

    def is_title(self, cells: list[str]) -> bool:
        lacks_corner = (
            len(cells) >= self.length and count_filled(cells) == self.filled - 1 > 0 and not cells[0]
        )
        return count_filled(cells) <= self.filled / 2 and not lacks_corner

    def is_comment(self, cells: list[str]) -> bool:
        """Labels such as "#3" and "% change" may begin a row, and so may a spreadsheet's "####"."""
        first = cells[0].strip() if cells else ""
        if not first.startswith(("#", "%")) or is_missing(first):
            return False
        if len(cells) == self.length:
            return 0 in self.kinds and not re.fullmatch("##+", first)
        return not first[1:2].isdigit()


def count_filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
