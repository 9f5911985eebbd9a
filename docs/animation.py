"""Makes the README's animation of the pruning: `python docs/animation.py`. It needs Chromium."""

import io
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

CHECKOUT = Path(__file__).parents[1]
sys.path.append(str(CHECKOUT / "tests"))
import driving  # noqa: E402

FRAMES = 16
SIZE = (1025, 576)


def main():
    frames = []
    with sync_playwright() as playwright, driving.explorer() as server:
        visit = driving.Visit(driving.launch(playwright), server.url + "?view=bank")
        visit.until(lambda: visit.column("together", "k")[1:])
        stops = visit.read("lam", "model.tags")
        # The first move has every size tested.
        visit.read("lam", f"(model.value = {stops[0]})")
        visit.until(lambda: len(visit.column("together", "k")) > len(visit.column("trees", "k")))
        for stop in stops[:: -(len(stops) // FRAMES)][::-1]:
            visit.read("lam", f"(model.value = {stop})")
            visit.page.wait_for_timeout(700)
            frames.append(Image.open(io.BytesIO(visit.page.screenshot())).resize(SIZE, Image.LANCZOS))
    # Viewers that show one frame get a tree of middling size.
    frames = frames[FRAMES * 2 // 3 :] + frames[: FRAMES * 2 // 3]
    palette = frames[0].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(CHECKOUT / "assets" / "pruning.gif", save_all=True, append_images=rest, duration=450, loop=0)


if __name__ == "__main__":
    main()
