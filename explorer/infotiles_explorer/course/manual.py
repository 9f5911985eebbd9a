"""The manual's Markdown as HTML. A visitor's words choose among the pages found, and never enter a path."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

from ..locations import DOCS
from .markup import IMAGE_TYPES, data_address, formula_html, parser

README = DOCS.parent / "README.md"


@dataclass(frozen=True)
class Chapter:
    title: str
    html: str
    sections: Sequence[tuple[str, str]]
    """The anchor and the words of each second-level heading."""


@cache
def files() -> dict[str, Path]:
    return {"readme": README} | {file.stem: file for file in sorted(DOCS.glob("*.md"))}


@cache
def contents() -> dict[str, dict[str, str]]:
    """The pages' names and titles, in the groups of the README's table of them."""
    groups: dict[str, dict[str, str]] = {}
    tokens = _MARKDOWN.parse(README.read_text("utf-8"))
    for at in (at for at, token in enumerate(tokens) if token.type == "tr_open"):
        label, cell = tokens[at + 2], tokens[at + 5]
        pieces = cell.children or []
        for link, words in pairwise(pieces):
            if link.type == "link_open" and (name := _page_at(README, str(link.attrs["href"]))):
                groups.setdefault(label.content, {})[name] = words.content
    listed = {name for group in groups.values() for name in group}
    rest = {name: name.capitalize() for name in files() if name not in listed}
    return groups | {"More": rest | {"readme": "Overview and installing"}}


@cache
def chapter(name: str) -> Chapter:
    """`name` is among `files()`."""
    file = files()[name]
    tokens = _MARKDOWN.parse(file.read_text("utf-8"))
    for block in tokens:
        block.children = block.children and list(_relinked(block.children, file))
    headings = [
        (token.tag, str(token.attrs["id"]), "".join(each.content for each in tokens[at + 1].children or ()))
        for at, token in enumerate(tokens)
        if token.type == "heading_open"
    ]
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {"file": file})
    return Chapter(headings[0][2], html, [(anchor, words) for tag, anchor, words in headings if tag == "h2"])


def _target(source: Path, address: str) -> Path:
    return Path(posixpath.normpath(f"{source.parent.as_posix()}/{unquote(address.partition('#')[0])}"))


def _page_at(source: Path, address: str) -> str | None:
    target = _target(source, address)
    return next((name for name, file in files().items() if file == target), None)


def _relinked(tokens: Sequence[Token], source: Path) -> Iterator[Token]:
    """A link to a file that is no page, such as source code, keeps only its words."""
    is_dropped = False
    for token in tokens:
        if token.type == "link_open":
            address = urlsplit(written := str(token.attrs["href"]))
            if address.scheme:
                token.attrs["rel"] = "noreferrer"
            elif name := _page_at(source, written):
                query = urlencode({"view": "manual", "page": name})
                token.attrs["href"] = f"?{query}#{address.fragment}".rstrip("#")
            else:
                is_dropped = bool(address.path)
        if not (is_dropped and token.tag == "a"):
            yield token
        is_dropped &= token.type != "link_close"


def _render_image(_self: Any, tokens: Sequence[Token], at: int, _options: Any, env: dict[str, Any]) -> str:
    """It travels inside the page, so there is no route to files, and none from another host is fetched."""
    words, file = escape(tokens[at].content), _target(env["file"], str(tokens[at].attrs["src"]))
    if not (kind := IMAGE_TYPES.get(file.suffix[1:].lower())) or not file.is_file():
        return words
    return f'<img alt="{words}" src="{data_address(kind, file.read_bytes())}">'


def _render_fence(_self: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    return f'<pre tabindex="0"><code>{escape(tokens[at].content)}</code></pre>\n'


def _markdown() -> MarkdownIt:
    markdown = parser(lambda _self, tokens, at, *_: formula_html(tokens[at]))
    markdown.use(anchors_plugin, max_level=6)
    markdown.add_render_rule("image", _render_image)
    # What is too wide for a phone scrolls by itself, and the keyboard must be able to scroll it.
    markdown.add_render_rule("fence", _render_fence)
    markdown.add_render_rule("table_open", lambda *_: '<table tabindex="0">\n')
    return markdown


_MARKDOWN = _markdown()
