import re
from html import unescape
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from bokeh.document import Document
from panel.io.state import set_curdoc

from infotiles_explorer.course import manual
from infotiles_explorer.course.catalogue import Course
from infotiles_explorer.course.pages import Pages
from infotiles_explorer.course.serving import KeptCourse
from infotiles_explorer.shell.app import PAGES
from infotiles_explorer.shell.header import Header

DOCS = Path(__file__).parents[2] / "docs"
COURSE = KeptCourse({}, None)


def page(name):
    """Without its scripts."""
    return COURSE.page("manual", "", name).decode().partition("<script>")[0]


def links_of(html):
    return [urlsplit(unescape(address)) for address in re.findall(r'<a [^>]*?href="([^"]*)"', html)]


def test_every_page_is_listed_and_every_link_and_anchor_leads_somewhere():
    names = {"readme", *(file.stem for file in DOCS.glob("*.md"))}
    pages = {name: page(name) for name in ("", *names)}
    assert {dict(parse_qsl(link.query)).get("page") for link in links_of(pages[""])} == {None, *names}
    for name, html in pages.items():
        for link in (link for link in links_of(html) if not link.scheme):
            assert not link.path, (name, link)
            target = pages[dict(parse_qsl(link.query)).get("page", "") if link.query else name]
            assert not link.fragment or re.search(f'<h. id="{link.fragment}"', target), (name, link)
        assert set(re.findall(r'\bsrc="(.{11})', html)) == {"data:image/"}


def test_the_header_links_each_view_to_its_section():
    with set_curdoc(Document()):
        header = Header(lambda: None)
    for view in set(PAGES) - {"lessons"}:
        header.show(PAGES, view, {}, {})
        (anchor,) = set(re.findall(r'page=views#([^"]+)', header._links.text))
        assert f'<h2 id="{anchor}">' in page("views")


def test_tables_formulas_and_pictures_are_drawn_and_tags_stay_text(tmp_path, monkeypatch):
    (tmp_path / "dot.png").write_bytes(b"dot")
    (file := tmp_path / "made.md").write_text(
        "# A `title`\n\n| a | b |\n| - | - |\n| $x^2$ | <b>c</b> |\n\n"
        "![near](dot.png) ![far](https://example.org/dot.png) [code](../core) [self](made.md#a-title)\n"
    )
    monkeypatch.setattr(manual, "files", lambda: {"made": file})
    chapter = manual.chapter("made")
    assert chapter.title == "A title"
    assert '<td><span class="tex">x^2</span></td>\n<td>&lt;b&gt;c&lt;/b&gt;</td>' in chapter.html
    assert chapter.html.endswith(
        '<p><img alt="near" src="data:image/png;base64,ZG90"> far code '
        '<a href="?view=manual&amp;page=made#a-title">self</a></p>\n'
    )


@pytest.mark.parametrize(
    "name", ["../README", "views.md", "../assets/lessons/hull", str(DOCS / "views"), "<i>\0"]
)
def test_a_visitor_names_no_path(name):
    html = page(name)
    assert "The manual has no page" in html
    assert "<h1>Manual</h1>" in html
    assert "<i>" not in html


def test_the_course_links_to_it_only_where_it_is_served():
    for host, is_linked in [("server", True), ("panel", True), ("site", False)]:
        assert (">Manual</a>" in Pages(Course({}), host).glossary()) == is_linked
