from pathlib import Path

import pytest

import driving


def test_a_bad_value_gets_a_message_and_costs_no_other(visit):
    page = visit("view=cells&n=5000000&r=0.3&tau=<img src=x onerror=alert(1)>")
    page.says("left heading", "true value 0.047")
    assert "n must be a whole number from 20 to 100,000" in page.text("message")
    page.page.get_by_text("not “<img src=x onerror=alert(1)>”").wait_for()


@pytest.mark.walk
def test_navigation_keeps_the_dark_theme(visit):
    page = visit("view=nowhere&theme=dark")
    page.says("message", "view must be among")
    page.page.get_by_role("link", name="Cells").click()
    page.says("left heading", "Gessaman")
    assert page.query() == {"view": "cells", "theme": "dark"}


@pytest.mark.walk
def test_a_first_start_says_what_it_is_doing(visit, tmp_path):
    with driving.explorer(
        environment={"NUMBA_CACHE_DIR": str(tmp_path), "INFOTILES_PRECOMPILE": "1"}
    ) as cold:
        page = visit("view=bank", at=cold)
        page.page.get_by_text("Now at routine").wait_for()
        assert not page.column("gains", "gain")
        page.until(lambda: page.column("gains", "gain"))
        page.page.close()


@pytest.mark.walk
def test_panel_serves_the_checkout(visit):
    folder, port = Path(__file__).parents[2] / "explorer", driving.free_port()
    with driving.running("-m", "panel", "serve", folder, "--port", port, "--address", "localhost") as served:
        page = visit("view=cells", at=served)
        page.says("right heading", "TSVQ")
        page.page.close()
        page = visit("view=lessons&lesson=tau", at=served)
        page.page.frame_locator("#stage iframe").get_by_text("(TSVQ):").first.wait_for()
        page.page.close()


def test_the_parts_of_bokehs_widgets_that_scripts_write_and_paint_are_there(visit):
    page = visit("view=cells&n=100")
    heading = page.until(lambda: page.text("right heading"))
    part = "Bokeh.index.find_one(model).el.shadowRoot.querySelector('{}').textContent"
    assert page.read("right heading", part.format(".bk-clearfix")) == heading
    assert page.read("cuts", part.format(".bk-slider-title")).startswith("Cuts made")
