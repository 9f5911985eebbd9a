"""A class that opens one link within ten seconds: how long each waits for a picture, and what a page costs.

Visitors speak Bokeh's protocol with no browser, so a wait runs from asking for the page to its first data.
For a lesson it runs to the page and the figures of its step. Each crowd meets a new server, on which the
link has been opened a few times.
"""

import asyncio
import json
import re
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import click
import numpy as np
import psutil
from tornado.httpclient import AsyncHTTPClient

from measure import print_table, processor

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driving import explorer
from remote import PATIENCE_SECONDS, Remote

VIEWS = ("bank", "tiles", "table", "cells", "trajectories", "tradeoff", "manifolds")
GROUPS = 5


async def open_view(url, query):
    return await Remote().arrive(url, query)


async def open_lesson(url, query):
    client = AsyncHTTPClient()
    page = (await client.fetch(f"{url}?{query}", request_timeout=PATIENCE_SECONDS)).body.decode()
    steps = json.JSONDecoder().raw_decode(page.partition("window.page = ")[2])[0]["sets"][0]
    figure = steps[0]["figure"] or {}
    if "files" in figure:
        state = "at" + "-0" * len(figure["controls"])
        await client.fetch(f"{url}{figure['files']}-{state}.json", request_timeout=PATIENCE_SECONDS)


async def timed(url, query, delay=0):
    await asyncio.sleep(delay)
    start = time.monotonic()
    visitor = await (open_lesson if re.search(r"\blesson=", query) else open_view)(url, query)
    return time.monotonic() - start, visitor


async def settled(visitor):
    while visitor and time.monotonic() - visitor.last_heard < 0.5:
        await asyncio.sleep(0.05)


async def alone(url, query, procs):
    """The median wait, once every process has computed what visitors share."""
    waits = []
    for together in [2 * procs, *[1] * 5]:
        for wait, visitor in await asyncio.gather(*(timed(url, query) for _ in range(together))):
            waits.append(wait)
            await (settled(visitor) if visitor else asyncio.sleep(0.1))
    return np.median(waits[-5:])


async def crowd(url, query, size, seconds):
    """The waits in order of arrival, and the answers to a slider on a page that was open before."""
    neighbour, moves = await Remote().arrive(url, "view=cells"), []
    await neighbour.move("Correlation r", 0.01)
    await settled(neighbour)
    delays = np.sort(np.random.default_rng(0).uniform(0, seconds, size))
    arrivals = asyncio.gather(*(timed(url, query, delay) for delay in delays))
    while not (await asyncio.wait([arrivals], timeout=1))[0]:
        moves.append(await neighbour.move("Correlation r", 0.02 + 0.01 * (len(moves) % 90)))
    waits, visitors = zip(*arrivals.result(), strict=True)
    return np.array(waits), moves, [fault for each in (neighbour, *visitors) if each for fault in each.faults]


async def arrival(url, query, size, seconds, procs):
    lone = await alone(url, query, procs)
    waits, moves, faults = await crowd(url, query, size, seconds)
    median, slider = np.median(waits), f"{np.median(moves):.2f}" if moves else ""
    summary = [size, f"{lone:.3f}", f"{median:.3f}", f"{median / lone:.1f}×", f"{waits.max():.2f}", slider]
    by_order = [f"{np.median(part):.2f}" for part in np.array_split(waits, min(GROUPS, size))]
    return [f"`{query}`", *summary, len(faults)], [f"`{query}`", size, *by_order]


async def costs(server, views):
    """Seconds of the processor for a further page, until it has finished drawing."""
    process, rows = psutil.Process(server.process.pid), []
    for view in views:
        used = []
        for _ in range(4):
            before = sum(process.cpu_times()[:2])
            await settled(await open_view(server.url, f"view={view}"))
            used.append(sum(process.cpu_times()[:2]) - before)
        rows.append([view.capitalize(), f"{np.median(used[1:]):.2f}"])
    return rows


@contextmanager
def new_server(procs):
    """It is given once it has stopped using the processor, and whatever it logs is printed."""
    with explorer("--procs", procs) as server:
        threading.Thread(target=sys.stderr.writelines, args=[server.process.stdout], daemon=True).start()
        launcher = psutil.Process(server.process.pid)

        def used():
            return sum(sum(each.cpu_times()[:2]) for each in (launcher, *launcher.children(recursive=True)))

        before = -1
        while abs((now := used()) - before) > 0.05:
            before = now
            time.sleep(0.5)
        yield server


@click.command(help=__doc__)
@click.option("--link", default="view=bank", show_default=True, help="The keys of the view's address.")
@click.option("--visitors", multiple=True, type=int, default=[60, 100], show_default=True)
@click.option("--lesson", default="hull", show_default=True, help="For the largest crowd. Empty for none.")
@click.option("--seconds", default=10.0, show_default=True, help="Within which they arrive.")
@click.option("--procs", default=2, show_default=True)
@click.option("--costs", "views", default=",".join(VIEWS), help="The views whose pages are costed, if any.")
def main(link, visitors, lesson, seconds, procs, views):
    AsyncHTTPClient.configure(None, max_clients=1000)  # Tornado would let only ten ask at once.
    print(processor(), end="\n\n")
    crowds = [(link, size) for size in visitors if size]
    crowds += [(f"view=lessons&lesson={lesson}", max(visitors))] if lesson else []
    found = []
    for query, size in crowds:
        with new_server(procs) as server:
            found.append(asyncio.run(arrival(server.url, query, size, seconds, procs)))
    if found:
        summaries, orders = zip(*found, strict=True)
        waits = ["Alone (s)", "Median (s)", "Ratio", "Longest (s)", "An open page's slider (s)"]
        print_table(["Link", "Visitors", *waits, "Faults"], summaries)
        print_table(
            ["Median wait (s)", "Visitors", "First fifth", "Second", "Third", "Fourth", "Last"], orders
        )
    if views:
        with new_server(1) as server:
            print_table(["View", "A further page (CPU s)"], asyncio.run(costs(server, views.split(","))))


if __name__ == "__main__":
    main()
