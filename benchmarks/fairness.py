"""Whether long work on some pages holds up another's slider, and whether it stops when they leave.

Visitors speak Bokeh's protocol with no browser, so times run from a control's message to the new data.
"""

import asyncio
import sys
import threading
import time
from pathlib import Path

import click
import numpy as np
import psutil

from measure import print_table

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driving import explorer
from remote import Remote

EDIT = "view=bank&tab=edit&bands=cv&classifier=mixture"
# Each page gets a seed of its own, so that they share no result.
LOADS = {
    "Bank, mixtures": [EDIT] * 3,
    "Bank, depth 8, joint": [f"{EDIT}&depth=8&folds=10&criterion=joint"] * 3,
    "Two of each view, at its extremes": [
        f"{EDIT}&depth=8&folds=10&criterion=joint",
        "view=tiles&tiles=64",
        "view=table&tab=lags&n=20000&lags=50&history=4",
        "view=cells&n=100000&left=pruned&right=darbellay-vajda",
        "view=trajectories&n=100000&repeat=true&repeats=1000",
        "view=tradeoff&part=size&features=cells&draws=200",
        "view=manifolds&data=photograph&features=gabor&partitions=100&cuts=50",
    ]
    * 2,
}


async def open_page(url, query):
    """With no wait for its first picture."""
    visitor = Remote()
    arrival = asyncio.create_task(visitor.arrive(url, query))
    while not (hasattr(visitor, "models") or arrival.done()):
        await asyncio.sleep(0.05)
    return visitor, arrival


async def slide(visitor, values, seconds):
    took, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        await asyncio.sleep(0.3)
        took.append(await visitor.move("Correlation r", next(values)))
    return took


async def use_of_a_core(process, seconds=2):
    before = sum(process.cpu_times()[:2])
    await asyncio.sleep(seconds)
    return (sum(process.cpu_times()[:2]) - before) / seconds


async def run(server, seconds):
    threading.Thread(target=list, args=[server.process.stdout], daemon=True).start()
    values = iter(np.random.default_rng(0).permutation(np.arange(1, 900) / 1000).tolist())
    slider = await Remote().arrive(server.url, "view=cells")
    alone = np.median((await slide(slider, values, 5))[2:])
    rows, seeds = [["Nothing", 0, f"{1000 * alone:.0f}", "1.0×", "", ""]], iter(range(1, 1000))
    for name, queries in LOADS.items():
        pages = [await open_page(server.url, f"{query}&seed={next(seeds)}") for query in queries]
        await asyncio.sleep(1)
        took = await slide(slider, values, seconds)
        for visitor, arrival in pages:
            arrival.cancel()
            await visitor.leave()
        await asyncio.sleep(2)
        busy = await use_of_a_core(psutil.Process(server.process.pid))
        ratios = [f"{each / alone:.1f}×" for each in (np.median(took), max(took))]
        rows.append([name, len(pages), f"{1000 * np.median(took):.0f}", *ratios, f"{busy:.0%}"])
    header = ["Beside the slider", "Pages", "Median (ms)", "Ratio", "Slowest", "A core, 2 s after they leave"]
    print_table(header, rows)


@click.command(help=__doc__)
@click.option("--seconds", default=8, help="How long the slider moves beside each load.")
def main(seconds):
    with explorer() as server:
        asyncio.run(run(server, seconds))


if __name__ == "__main__":
    main()
