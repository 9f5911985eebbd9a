"""From a lesson's Markdown to HTML, in which tags stay text and the glossary's terms explain themselves."""

import base64
from collections.abc import Callable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

import infotiles as it
from infotiles.frontend.files import read_bytes

from .glossary import Glossary, Term

MAX_IMAGE_BYTES = 5 * 10**6
MAX_IMAGES_BYTES = 20 * 10**6
IMAGE_TYPES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp", "svg": "svg+xml"}


class Markup:
    """Renders the texts of one page, and gathers what the page must carry along."""

    def __init__(self, glossary: Glossary, folder: Path | None = None) -> None:
        """Images are taken from `folder` and below."""
        self._glossary, self._folder, self._room = glossary, folder, MAX_IMAGES_BYTES
        self.terms: dict[str, Term] = {}
        self.problems: list[str] = []

    def html(self, markdown: str) -> str:
        """The first mention of each term is marked."""
        return _MARKDOWN.render(markdown, {"markup": self, "seen": set()})

    def label(self, markdown: str) -> str:
        """One line for a link or a button, inside which nothing else may be pressed."""
        return _MARKDOWN.renderInline(markdown, {"markup": self, "seen": None})

    def _marked(self, html: str, term: Term | None, seen: set[str] | None) -> str:
        if term is None or seen is None or term.name in seen:
            return html
        seen.add(term.name)
        self.terms[term.name] = term
        return f'<span class="term" role="button" tabindex="0" data-term="{escape(term.name)}">{html}</span>'

    def _text(self, text: str, seen: set[str] | None) -> str:
        pieces, done = [], 0
        for start, end, term in self._glossary.found_in(text):
            pieces += [escape(text[done:start]), self._marked(escape(text[start:end]), term, seen)]
            done = end
        return "".join([*pieces, escape(text[done:])])

    def _formula(self, token: Token, seen: set[str] | None) -> str:
        term = self._glossary.of_symbol(token.content) if token.type == "math_inline" else None
        return self._marked(formula_html(token), term, seen)

    def _image(self, token: Token) -> str:
        """It travels inside the page, so the server never opens a path that a visitor names."""
        name = unquote(str(token.attrs["src"]))
        try:
            return f'<img alt="{escape(token.content)}" src="{self._data_address(name)}">'
        except it.InputError as error:
            self.problems.append(f"The image “{name[:80]}” is left out: {error}.")
            return escape(token.content)

    def _data_address(self, name: str) -> str:
        if "://" in name or "\0" in name or self._folder is None:
            raise it.InputError("it must be a file in the lesson's folder")
        file = (self._folder / name.replace("\\", "/")).resolve()
        if not file.is_relative_to(self._folder.resolve()):
            raise it.InputError("it must be a file in the lesson's folder")
        if not (kind := IMAGE_TYPES.get(file.suffix[1:].lower())):
            raise it.InputError(f"its name must end in one of {', '.join(IMAGE_TYPES)}")
        try:
            content = read_bytes(file, MAX_IMAGE_BYTES + 1)
        except it.InputError as error:
            raise it.InputError("there is no such file to read in the lesson's folder") from error
        if len(content) > min(MAX_IMAGE_BYTES, self._room):
            raise it.InputError(
                f"an image may have {MAX_IMAGE_BYTES // 10**6} MB, "
                f"and those of a lesson {MAX_IMAGES_BYTES // 10**6} MB together"
            )
        self._room -= len(content)
        return data_address(kind, content)


def data_address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def formula_html(token: Token) -> str:
    """The page's script typesets it."""
    return (
        f'<span class="tex{"" if token.type == "math_inline" else " display"}">{escape(token.content)}</span>'
    )


def parser(render_formula: Callable[..., str]) -> MarkdownIt:
    """Markdown with tables and formulas, in which tags stay text."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
    for kind in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(kind, render_formula)
    return markdown


def mentions(markdown: str, glossary: Glossary) -> Iterator[tuple[Term, bool]]:
    """Each use of a term in turn, and whether it is in bold, which marks the place that explains it."""
    is_bold = False
    for token in pieces_of(markdown):
        if token.tag == "strong":
            is_bold = token.nesting > 0
        elif token.type == "text":
            yield from ((term, is_bold) for *_, term in glossary.found_in(token.content))
        elif token.type == "math_inline" and (term := glossary.of_symbol(token.content)):
            yield term, is_bold


def pieces_of(markdown: str) -> Iterator[Token]:
    for block in _MARKDOWN.parse(markdown):
        yield from block.children or [block]


def _join_lines(state: Any) -> None:
    """A term may be broken over two lines of the file."""
    for block in state.tokens:
        for token in block.children or ():
            if token.type == "softbreak":
                token.type, token.content = "text", " "


def _seen(tokens: Sequence[Token], at: int, env: dict[str, Any]) -> set[str] | None:
    is_linked = at > 0 and tokens[at - 1].type == "link_open"
    return None if is_linked else env["seen"]


def _render_text(_self: Any, tokens: Sequence[Token], at: int, _options: Any, env: dict[str, Any]) -> str:
    return env["markup"]._text(tokens[at].content, _seen(tokens, at, env))


def _render_formula(_self: Any, tokens: Sequence[Token], at: int, _options: Any, env: dict[str, Any]) -> str:
    return env["markup"]._formula(tokens[at], _seen(tokens, at, env))


def _render_image(_self: Any, tokens: Sequence[Token], at: int, _options: Any, env: dict[str, Any]) -> str:
    return env["markup"]._image(tokens[at])


_MARKDOWN = parser(_render_formula)
_MARKDOWN.core.ruler.before("text_join", "join_lines", _join_lines)
_MARKDOWN.add_render_rule("text", _render_text)
_MARKDOWN.add_render_rule("image", _render_image)
