import re

import pytest

import driving
from relay import Relay

TABLE = "left,right\n" + "".join(f"{row},{row * 7 % 50}\n" for row in range(50))
CUT_OFF = re.compile("WebSocket connection|net::ERR_")
IS_FIGURE_SHOWN = "getComputedStyle(Bokeh.index.find_one(model).el).visibility === 'visible'"


@pytest.mark.walk
def test_a_page_outlives_its_connection_but_not_its_server(browser):
    with Relay() as relay:
        with driving.explorer("--procs", 2, "--allow-origin", relay.host) as server:
            relay.lead_to(server)
            page = driving.Visit(browser, f"{relay.url}?view=table&tab=pairs&n=100")
            notice = page.page.locator("#connection")
            page.until(lambda: page.text("caption"))
            page.upload("mine.csv", TABLE.encode())
            page.says("caption", "mine.csv")

            relay.mute()
            page.page.get_by_role("tab", name="What leads what?").click()
            page.until(lambda: not page.read("caption", IS_FIGURE_SHOWN))
            notice.get_by_text("does not answer").wait_for()
            assert page.page.evaluate("document.body.inert")
            relay.lead_to(server)
            notice.wait_for(state="detached")
            page.page.wait_for_url("**tab=lags**")

            relay.cut()
            notice.get_by_text("is lost").wait_for()
            relay.lead_to(server)
            notice.wait_for(state="detached")
            assert [fault for fault in page.faults if not CUT_OFF.search(fault)] == []
            page.faults.clear()
            page.page.get_by_role("tab", name="All pairs").click()
            page.until(lambda: page.query()["tab"] == "pairs" and page.read("caption", IS_FIGURE_SHOWN))
            assert b"left" in page.download("Its data")

        notice.get_by_text("is lost").wait_for()
        with driving.explorer("--allow-origin", relay.host) as server:
            relay.lead_to(server)
            notice.get_by_text("was restarted").wait_for()
            page.faults.clear()
            page.says("message", "Upload a table")
            assert page.query()["tab"] == "pairs"
            page.page.close()
