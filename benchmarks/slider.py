"""From a slider's move to the repainted cells view, beside the round trip of a bare Panel slider."""

import statistics
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from measure import print_table

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import driving

MOVES = 30
BARE = """
import panel as pn, panel_material_ui as pmui, sys
from bokeh.models import Div

def page():
    slider, echo = {slider}, Div(name="right heading", text="ready")
    slider.param.watch(lambda event: echo.update(text=str(event.new)), "value")
    return {layout}

print(f"http://127.0.0.1:{{sys.argv[1]}}/", flush=True)
pn.serve(page, port=int(sys.argv[1]), address="127.0.0.1", websocket_origin="127.0.0.1:" + sys.argv[1],
         show=False, verbose=False)
"""
PEERS = {
    "A bare Material slider and a line of text": (
        "pmui.FloatSlider(label='r', start=-1, end=1, step=0.01, value=0.8)",
        "pn.Column(slider, pn.pane.Bokeh(echo))",
    ),
    "A bare classic slider and a line of text": (
        "pn.widgets.FloatSlider(start=-1, end=1, step=0.01, value=0.8)",
        "pn.Column(slider, pn.pane.Bokeh(echo))",
    ),
}
# From the key press until the frame after the one that paints the new heading.
WATCH = """() => {
    const heading = Bokeh.documents[0].get_model_by_name("right heading")
    window.delays = []
    let pressed = null
    addEventListener("keydown", () => { pressed = performance.now() }, true)
    new MutationObserver(() => {
        const began = pressed
        pressed = null
        if (began !== null) requestAnimationFrame(() => requestAnimationFrame(
            () => delays.push(performance.now() - began)))
    }).observe(Bokeh.index.find_one(heading).shadow_el, {childList: true, subtree: true})
}"""


def median_delay(browser, url):
    visit = driving.Visit(browser, url)
    visit.until(lambda: visit.text("right heading"))
    visit.page.wait_for_timeout(1000)
    visit.page.evaluate(WATCH)
    for move in range(MOVES):
        visit.page.get_by_role("slider").first.press("ArrowLeft")
        visit.page.wait_for_function(f"delays.length > {move}")
        visit.page.wait_for_timeout(300)
    delays = visit.page.evaluate("delays")
    visit.page.close()
    return statistics.median(delays)


def main():
    delays = {}
    with sync_playwright() as playwright:
        browser = driving.launch(playwright)
        with driving.explorer() as server:
            delays["The cells view, n = 5,000"] = median_delay(browser, f"{server.url}?view=cells&n=5000")
        for name, (slider, layout) in PEERS.items():
            code = BARE.format(slider=slider, layout=layout)
            with driving.running("-c", code, driving.free_port()) as server:
                browser.new_page().wait_for_timeout(2000)
                delays[name] = median_delay(browser, server.url)
    ours = next(iter(delays.values()))
    rows = [[name, f"{delay:.0f}", f"{ours / delay:.2f}"] for name, delay in delays.items()]
    print_table(["Page", "Slider to paint (ms)", "The view's, as a multiple"], rows)


if __name__ == "__main__":
    main()
