"""A class on loopback: response times with 30 visitors, and memory after 200 have come and gone.

Visitors speak Bokeh's protocol with no browser, so times run from a control's message to the new data.
"""

import asyncio
import itertools
import random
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

# Each visitor's page, the control that they move, and its values.
CELLS = ("view=cells", "Correlation r", np.arange(-90, 91) / 100)
CART = ("view=tradeoff&part=cart", "Blur", np.arange(1, 20) / 20)
PLANTED = ("view=bank&data=planted", "Their amplitude", np.arange(11, 40) / 10)
TRAJECTORIES = ("view=trajectories", "Correlation r", np.array([0, 0.3, 0.5, 0.8]))
MAP = ("view=manifolds", None, None)
FOLDS = ("view=bank&tab=accuracy&bands=cv", "Seed", np.arange(1, 1000).astype(str))
CLASS = [FOLDS, *[TRAJECTORIES] * 5, *[MAP] * 4, *[PLANTED] * 4, *[CART] * 4, *[CELLS] * 12]
SLIDERS = {"Cells": CELLS, "CART": CART, "Bank": PLANTED}
# Between two moves a visitor looks for about this long. Long jobs are left to run.
SECONDS_TO_LOOK = {CELLS[0]: 8, CART[0]: 8, PLANTED[0]: 8, TRAJECTORIES[0]: 45, FOLDS[0]: 15}


async def quiet(visitor, seconds):
    while time.monotonic() - visitor.last_heard < seconds:
        await asyncio.sleep(0.1)


async def use(visitor, role, moves, rng, hurry=False):
    """The seconds that each of some moves took."""
    query, label, values = role
    took, last = [], 0.8
    for pause in moves(lambda: rng.expovariate(1 / SECONDS_TO_LOOK[query])) if label else ():
        await asyncio.sleep(0 if hurry else pause)
        await quiet(visitor, 0.3)
        last = rng.choice([value for value in values.tolist() if value not in (last, 1.5, 0.3)])
        took.append(await visitor.move(label, last))
    return took


async def alone(url, rng):
    found = {}
    for name, role in SLIDERS.items():
        visitor = await Remote().arrive(url, role[0])
        found[name] = (await use(visitor, role, lambda draw: [0] * 23, rng, hurry=True))[3:]
        await visitor.leave()
    return found


async def together(url, seconds, rng):
    visitors = [await Remote().arrive(url, role[0]) for role in CLASS]
    end = time.monotonic() + seconds

    def until_the_end(draw):
        while time.monotonic() + (pause := draw()) < end:
            yield pause

    took = await asyncio.gather(
        *(use(*each, until_the_end, rng) for each in zip(visitors, CLASS, strict=True))
    )
    await asyncio.sleep(max(0, end - time.monotonic()))
    for visitor in visitors:
        await visitor.leave()
    by_name = {
        name: [each for own, mine in zip(took, CLASS, strict=True) if mine is role for each in own]
        for name, role in SLIDERS.items()
    }
    return by_name, [fault for visitor in visitors for fault in visitor.faults]


async def at_rest(process):
    """Memory in MB and use of a core, once the server has noticed who left and collected their pages."""
    await asyncio.sleep(45)
    family = [process, *process.children()]
    before = sum(sum(each.cpu_times()[:2]) for each in family)
    await asyncio.sleep(15)
    busy = (sum(sum(each.cpu_times()[:2]) for each in family) - before) / 15
    return sum(each.memory_full_info().pss for each in family) / 1e6, busy


async def run(server, seconds):
    logged = []
    threading.Thread(target=logged.extend, args=[server.process.stdout], daemon=True).start()
    rng, process = random.Random(0), psutil.Process(server.process.pid)
    lone = await alone(server.url, rng)
    crowd, faults = await together(server.url, seconds, rng)
    rows = []
    for name in SLIDERS:
        one, many = np.quantile(lone[name], 0.95), np.quantile(crowd[name], 0.95)
        rows.append([name, len(crowd[name]), f"{1000 * one:.0f}", f"{1000 * many:.0f}", f"{many / one:.1f}×"])
    print_table(["Slider, 95th percentile", "Moves", "Alone (ms)", "Among 30 (ms)", "Ratio"], rows)

    first, _ = await at_rest(process)
    roles = itertools.cycle(CLASS)
    for _ in range(34):
        for visitor in await asyncio.gather(*(Remote().arrive(server.url, next(roles)[0]) for _ in range(5))):
            await visitor.leave()
            faults += visitor.faults
    last, busy = await at_rest(process)
    print(f"Memory after 30 visits: {first:.0f} MB; after 200: {last:.0f} MB ({last / first - 1:+.0%})")
    print(f"Use of a core at rest: {busy:.1%}. Errors and drops: {len(faults)} {set(faults) or ''}")
    print(f"The server logged {len(logged)} lines.", "".join(logged[:50]))


@click.command(help=__doc__)
@click.option("--seconds", default=300, help="How long the class stays.")
@click.option("--procs", default=2)
def main(seconds, procs):
    with explorer("--procs", procs) as server:
        asyncio.run(run(server, seconds))


if __name__ == "__main__":
    main()
