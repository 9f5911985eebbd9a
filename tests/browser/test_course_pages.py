"""The pages around the lessons' content: the front page, the address, predictions, and a teacher's own."""

import urllib.error
import urllib.request
from urllib.parse import parse_qsl

import numpy as np
import pytest
from PIL import Image

import course
import driving

MINE = """# Mine <b>
## Choose
Figure: view=tradeoff&part=cart&points=100&panels=player,regions&reveal=caption
Controls: shape (moons | ring)

An <img src=x onerror=console.error(1)> **entropy** of $\\href{javascript:alert(1)}{x}$ </script>.

Predict: Which?
- [ ] This
- [x] That

Answer: The second.
## Count
| Heads | Tails |
| --- | --- |
| 3 | 1 |

![A sketch](sketch.png)

Predict: How many?
- [x] 1250.5 ± 0.1 tosses

Answer: So many.
## As lessons were first written
Figure: view=cells&n=200
Controls: right

Predict: What then?

Answer: Nothing.
## Mine
Figure: view=bank&data=own&depth=2&panels=spectra
"""


@pytest.fixture(scope="module")
def teacher(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    (folder / "mine.md").write_text(MINE, "utf-8")
    (folder / "broken.md").write_text("# Broken\n## A\nFigure: view=cells&n=many")
    Image.new("RGB", (900, 40), "teal").save(folder / "sketch.png")
    signals = np.random.default_rng(0).normal(size=(60, 32))
    np.savez(folder / "pumps.npz", X=signals, y=["worn", "sound"] * 30)
    with driving.explorer("--lessons", folder, "--data", folder / "pumps.npz") as server:
        yield server


def full_view(page):
    address = page.page.get_by_role("link", name="Open in the full view").get_attribute("href")
    return dict(parse_qsl(address[1:]))


@pytest.mark.walk
def test_the_front_page_is_whole_with_nothing_compiled(visit, tmp_path):
    with driving.explorer(environment={"NUMBA_CACHE_DIR": str(tmp_path)}) as cold:
        for phone in (True, False):
            page = visit("", at=cold, phone=phone)
            count = page.page.locator("[data-readout=bands]")
            first = count.text_content()
            page.until(lambda: count.text_content() != first)  # noqa: B023
            course.settled(page)
            assert page.page.locator("#tracks article svg").count() == 3
        ways = page.page.get_by_role("navigation", name="Your own data").get_by_role("link")
        assert [way.get_attribute("href") for way in ways.all()] == [
            "?view=tiles&data=upload",
            "?view=table",
            "?view=tiles&data=record",
        ]
        page.press("Dark")
        page.page.get_by_role("link", name="Start the course").click()
        page.page.locator("html.dark .hands-on svg").first.wait_for()
        course.settled(page)
        assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.walk
def test_a_prediction_comes_first_and_the_address_keeps_what_the_student_did(visit, teacher):
    page = visit("view=lessons&lesson=mine&shape=ring", at=teacher)
    course.settled(page)
    assert page.page.locator("#stage[inert]").count()
    assert page.page.locator("select").input_value() == "moons"
    assert not page.page.get_by_text("regions, the tree").count()
    assert "<img src=x" in page.page.locator("#text").inner_text()
    assert not page.page.locator("#text a").count()
    page.page.locator("#text .term").hover()
    assert page.page.get_by_role("tooltip").inner_text().startswith("entropy")

    page.press("This")
    caption = page.page.get_by_text("regions, the tree")
    caption.wait_for()
    page.page.locator("select").select_option("ring")
    course.settled(page)
    whole = caption.text_content()
    page.press("Step")
    page.until(lambda: "alpha" in page.query())
    pruned, kept = caption.text_content(), page.query()
    assert pruned != whole
    assert kept.items() >= {"guess": "1", "shape": "ring"}.items()
    assert full_view(page) == {"view": "tradeoff", "part": "cart", "points": "100"} | {
        key: kept[key] for key in ("shape", "alpha")
    }
    page.page.locator("#answer summary").click()
    page.page.get_by_text("Not what you expected").wait_for()

    for back in (page.page.go_back, lambda: page.press("Previous"), page.page.reload):
        if back != page.page.reload:
            page.press("Next")
            assert page.query() == {"view": "lessons", "lesson": "mine", "step": "2"}
        back()
        page.page.get_by_text(pruned).wait_for()
        assert page.query() == kept
    page.page.get_by_role("link", name="Open in the full view").click()
    page.page.get_by_text(pruned).wait_for()


@pytest.mark.walk
@pytest.mark.parametrize(
    ("typed", "is_right"), [("1,250.5", True), ("1250,5", True), ("2501/2", True), ("9", False)]
)
def test_a_step_of_words_has_a_table_an_image_and_a_number_to_give(visit, teacher, typed, is_right):
    page = visit("view=lessons&lesson=mine&step=2", at=teacher, phone=True)
    course.settled(page)
    assert page.page.get_by_role("cell").all_inner_texts() == ["3", "1"]
    assert page.page.get_by_alt_text("A sketch").evaluate("(image) => image.naturalWidth") == 900
    for text in ("many", typed):
        assert not page.page.locator(".verdict").count()
        page.page.get_by_label("Your answer").fill(text)
        page.press("Commit")
    assert ("You had it" in page.page.locator(".verdict").inner_text()) == is_right


@pytest.mark.walk
def test_a_step_that_names_no_panels_holds_the_live_view_of_built_in_data(visit, teacher):
    page = visit("view=lessons&lesson=mine&step=3&guess=more&theme=dark", at=teacher)
    frame = page.page.frame_locator("#stage iframe")
    frame.get_by_text("(TSVQ):").wait_for()
    frame.get_by_role("combobox", name="Right panel").click()
    frame.locator("[role=option], [role=menuitem]").get_by_text("Pruned tree").click()
    page.until(lambda: page.query().get("right") == "pruned")
    assert full_view(page) == {"view": "cells", "n": "200", "right": "pruned"}
    page.page.reload()
    frame.get_by_text("Pruned tree:").wait_for()
    page.press("Next")
    assert page.until(lambda: page.column("spectra", "label")) == ["sound", "worn"]


@pytest.mark.walk
def test_faults_are_named_and_data_still_opens_on_the_data(visit, teacher):
    page = visit("view=lessons&lesson=broken", at=teacher)
    assert "broken.md, step 1: n must be a whole number" in page.page.locator("#message").inner_text()
    page.page.get_by_role("link", name="Mine <b>").wait_for()
    page = visit("view=lessons&lesson=mine&step=9", at=teacher)
    assert "ends at step 4" in page.page.locator("#message").inner_text()
    page = visit("view=lessons&lesson=mine&guess=1&shape=<b>", at=teacher)
    assert "shape must be among moons, ring, not “<b>”" in page.page.locator("#message").inner_text()
    page = visit("", at=teacher)
    assert page.until(lambda: page.column("spectra", "label")) == ["sound", "worn"]
    for name in ("mine-1-at-2", "mine-2-at", "mine-0-at", "..%2Fmine-1-at-0"):
        with pytest.raises(urllib.error.HTTPError, match="404"):
            urllib.request.urlopen(f"{teacher.url}snapshots/{name}.json")


@pytest.mark.walk
def test_a_picture_that_cannot_be_fetched_looks_stale_and_can_be_tried_again(visit, teacher):
    page = visit("view=lessons&lesson=mine&guess=1", at=teacher)
    course.settled(page)
    page.page.context.set_offline(True)
    page.page.locator("select").select_option("ring")
    page.page.locator("#stage[aria-busy]").get_by_text("could not be fetched").wait_for()
    page.page.context.set_offline(False)
    page.faults.clear()
    page.press("Try again")
    course.settled(page)
    assert full_view(page)["shape"] == "ring"
