"""Reading the course as a student would, and holding what its lessons say to what is measured."""

import json
import re
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

import pytest

import driving
from infotiles_explorer.course.catalogue import BUILT_IN, Course
from infotiles_explorer.course.lessons import read_lesson, state_of
from infotiles_explorer.course.pages import FILES, Pages, script_text
from infotiles_explorer.course.stops import stops_of
from infotiles_explorer.views import VIEWS

FIGURE = re.compile(r"\d+\.\d+%?|\d+%")


class Reading:
    """One step. `unchecked` holds the decimals and percentages that no test has yet vouched for."""

    def __init__(self, step):
        self.step = step
        self.words = " ".join(f"{step.text} {step.question} {step.answer}".split())
        self.unchecked = set(FIGURE.findall(self.words))
        self.is_judged = not step.question

    def chosen(self, **tried):
        """The state of a view, after a reader has changed what the step lets them change."""
        step, state = self.step, state_of(self.step, {})
        stops, played = stops_of(step, {}), VIEWS[step.view].played(None, state)
        for key, value in tried.items():
            assert value in stops[key] if key in stops else key in played and "player" in step.panels, key
        return replace(state, **tried)

    def opened(self, browser, **tried):
        """A hands-on figure with the step's settings, and those that a reader has changed."""
        return Handled(browser, self.step.view, **self.step.query | tried)

    def says(self, *phrases):
        for phrase in phrases:
            assert re.search(rf"(?<![\d.]){re.escape(phrase)}(?!\d)", self.words), (phrase, self.words)
            self.unchecked -= set(FIGURE.findall(phrase))

    def expects(self, outcome):
        """The measured outcome: words of the right choice, or a number."""
        if self.step.quantity:
            assert abs(outcome - self.step.quantity.value) <= self.step.quantity.tolerance / 2 + 1e-9
        else:
            assert [at for at, words in enumerate(self.step.choices) if outcome in words] == [self.step.right]
        self.is_judged = True


def claim(name):
    """Make a test of `check(request, *readings)`, which must vouch for each figure and each prediction."""

    def as_test(check):
        @pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
        def test(request):
            readings = [Reading(step) for step in read_lesson(BUILT_IN / f"{name}.md").steps]
            check(request, *readings)
            assert not [each.unchecked for each in readings if each.unchecked]
            assert not [each.step.title for each in readings if not each.is_judged]

        return test

    return as_test


@cache
def _figure_page(name):
    folder = tempfile.TemporaryDirectory()
    # The server's form of the page holds its own scripts. Formulas stay as TeX, with no Bokeh to load.
    html = Pages(Course(), "server").figure(name).replace("page.typeset(", "void (")
    Path(folder.name, "figure.html").write_text(html.replace("typeset(document.body)", "0"), "utf-8")
    return folder


class Handled(driving.Visit):
    """A hands-on figure alone, from a disk. As a context manager, it fails on a console error."""

    def __init__(self, browser, view, phone=False, **query):
        file = Path(_figure_page(view).name, "figure.html")
        written = {
            key: json.dumps(value) if isinstance(value, bool) else value for key, value in query.items()
        }
        super().__init__(browser, f"{file.as_uri()}?{urlencode(written)}", phone=phone)
        self.page.set_default_timeout(15_000)

    def __enter__(self):
        assert not self.page.locator("#message").text_content()
        return self

    def __exit__(self, *_):
        self.page.close()
        assert not self.faults

    def readout(self, name):
        return self.page.locator(f"[data-readout='{name}']").text_content()

    def number(self, name):
        return float(re.search(r"-?[\d.]+", self.readout(name).replace("−", "-").replace(",", ""))[0])


def arithmetic(browser):
    """A function that evaluates a JavaScript function of (the arithmetic, *arguments) in an empty page."""
    page = browser.new_page()
    for name in ("kit.js", *(f"arithmetic/{file.name}" for file in sorted(FILES.glob("arithmetic/*.js")))):
        page.add_script_tag(content=script_text(name))

    def run(function, *arguments):
        given = json.loads(json.dumps(arguments, default=lambda array: array.tolist()))
        return page.evaluate(f"(given) => ({function})(infotiles.arithmetic, ...given)", given)

    return run


OVERFLOW = """() => [document.documentElement, ...document.querySelectorAll("#stage, .reading, #controls")]
    .filter((box) => box.clientWidth && box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.id || box.className || box.tagName)
    .concat(innerWidth > screen.width ? ["window"] : [])"""


def settled(visit):
    """Wait until the figure and the formulas are drawn, and check that nothing scrolls sideways."""
    page = visit.page
    page.wait_for_function("!document.querySelector('#stage[aria-busy], .tex:not([role])')")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert not visit.faults
    assert not page.evaluate(OVERFLOW)
    assert not page.locator("[data-mml-node=merror], #message:not(:empty), .status:not(:empty)").count()


def walk(visit, lesson, is_touch=False, look=lambda number, moment: None):
    """At each step of an open lesson, predict rightly, read the answer, and move each control to its ends."""
    page = visit.page

    def press(target):
        target.tap() if is_touch else target.click()

    def picture():
        return page.evaluate(PICTURE)

    for number, step in enumerate(lesson.steps, 1):
        if number > 1:
            press(page.get_by_role("button", name="Next", exact=True))
        page.get_by_role("heading", name=f"Step {number} of").wait_for()
        settled(visit)
        look(number, "before")
        if step.question:
            assert not page.locator("#answer details").count()
            assert page.locator("#stage[inert]").count() == bool(step.view)
            if step.choices:
                press(page.locator(".choices button").nth(step.right))
            else:
                page.locator("#question input").fill(f"{step.quantity.value:g}")
                press(page.get_by_role("button", name="Commit"))
            settled(visit)
            if step.view:
                assert not page.locator(".verdict").is_visible()
                press(page.locator("#answer summary"))
            page.get_by_text("You had it").wait_for()
            look(number, "after")
        assert bool(step.view) == (page.locator("#stage").is_visible() and bool(picture()))
        for key in step.controls:
            control, seen = page.locator(f"#controls [name='{key}']"), {picture()}
            for move in _moves(control) if control.count() else ():
                move()
                settled(visit)
                seen.add(picture())
            assert len(seen) > 1 or not control.count(), (number, key)
        look(number, "moved")


# It differs between any two pictures that differ.
PICTURE = """() => {
    const frame = document.querySelector("#stage .snapshot")
    if (!frame) return document.querySelector("#stage .hands-on")?.innerHTML ?? ""
    const canvases = (root) => [...root.querySelectorAll("*")].flatMap((each) =>
        each.shadowRoot ? canvases(each.shadowRoot) : each.localName === "canvas" ? [each.toDataURL()] : [])
    return canvases(frame).join()
}"""


def _moves(control):
    kind = control.evaluate("(control) => control.type")
    if kind == "checkbox":
        return [control.click]
    if kind == "select-one":
        last = control.locator("option").count() - 1
        return [lambda at=at: control.select_option(index=at) for at in (0, last)]
    if kind == "range":
        return [lambda key=key: control.press(key) for key in ("Home", "End")]
    return [lambda: control.press("ArrowUp")]
