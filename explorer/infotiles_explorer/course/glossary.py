"""The words and symbols that the course explains."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import infotiles as it

from .lessons import text_of


@dataclass(frozen=True)
class Term:
    name: str
    means: str
    """Markdown."""
    forms: tuple[str, ...] = ()
    """Other spellings. A plural in -s or -es needs no mention."""
    symbols: tuple[str, ...] = ()
    """TeX that stands for it as a whole formula within a line."""


class Glossary:
    def __init__(self, terms: Iterable[Term]) -> None:
        """A later term replaces an earlier one of its name."""
        self.terms = {term.name.lower(): term for term in terms}
        every = self.terms.values()
        self._by_form = {_folded(form): term for term in every for form in (term.name, *term.forms)}
        self._by_symbol = {"".join(tex.split()): term for term in every for tex in term.symbols}
        forms = "|".join(map(re.escape, sorted(self._by_form, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?<![\w-])({forms})(?:e?s)?(?![\w-])", re.IGNORECASE)

    def found_in(self, text: str) -> list[tuple[int, int, Term]]:
        """Where each term begins and ends. Of two that overlap, the longer counts."""
        matches = self._pattern.finditer(text.replace("\n", " "))
        return [(*match.span(), term) for match in matches if (term := self._by_form.get(_folded(match[1])))]

    def of_symbol(self, tex: str) -> Term | None:
        return self._by_symbol.get("".join(tex.split()))


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text_of(file))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise it.InputError(f"{file.name}: {error}") from error


def read_terms(file: Path) -> list[Term]:
    terms = []
    for name, entry in read_toml(file).items():
        match entry:
            case str(means) if name.strip():
                terms.append(Term(name, means))
            case {"means": str(means), **rest} if name.strip() and _are_lists_of_words(rest):
                terms.append(Term(name, means, *(tuple(entry.get(key, ())) for key in ("forms", "symbols"))))
            case _:
                raise it.InputError(
                    f"{file.name}: “{name[:40]}” needs a text called means, and may list forms and symbols"
                )
    return terms


def _are_lists_of_words(entry: dict[Any, Any]) -> bool:
    return entry.keys() <= {"forms", "symbols"} and all(
        isinstance(words, list) and all(isinstance(word, str) and word.strip() for word in words)
        for words in entry.values()
    )


def _folded(form: str) -> str:
    return " ".join(form.lower().split())
