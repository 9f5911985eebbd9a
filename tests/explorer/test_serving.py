import asyncio
import gc
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import panel as pn
import pytest
from tornado.httpclient import AsyncHTTPClient

import driving
import infotiles as it
from infotiles_explorer.runtime.files import File
from infotiles_explorer.runtime.sharing import SHARED, SharedResults
from infotiles_explorer.shell.app import create_page
from remote import Remote


def test_shared_results_are_computed_once_and_bounded_in_bytes():
    shared, calls, gate = SharedResults(10**6), [], threading.Event()

    def make():
        calls.append(gate.wait())
        return {"view": np.zeros(50_000)[:1]}

    with ThreadPoolExecutor(3) as pool:
        asked = [pool.submit(shared.get, "a", make) for _ in range(3)]
        gate.set()
    assert len(calls) == len({id(each.result()) for each in asked}) == 1
    oldest = weakref.ref(shared.get("b", make)["view"])
    shared.get("a", make)
    shared.get("c", make)
    assert oldest() is None
    assert 800_000 < shared.weight < 10**6
    shared.get("too large", lambda: np.zeros(10**6))
    shared.get("a", make)
    assert len(calls) == 3


def test_a_later_visitor_joins_unfolding_work_and_errors_are_not_kept():
    shared = SharedResults(10**6)
    first = shared.unfolding("a", iter(range(4)))
    assert [next(first), next(first)] == [0, 1]
    assert list(shared.unfolding("a", iter(()))) == [1, 2, 3]
    assert list(first) == [3]
    with pytest.raises(it.InputError):
        shared.get("b", lambda: it.datasets.normal(2))
    assert shared.get("b", lambda: 5) == 5


def test_an_upload_is_private_bounded_and_freed(caplog):
    caplog.set_level("WARNING", "panel")  # Captured records would keep the pages alive.

    def uploads():
        """Other tests may hold files of their own."""
        gc.collect()
        names = [each.name for each in gc.get_objects() if type(each) is File]
        return [name for name in names if name in ("mine.csv", "huge.csv")]

    async def until(condition):
        deadline = time.monotonic() + driving.PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            await asyncio.sleep(0.5)

    async def visit():
        port = driving.free_port()
        lifetimes = {"unused_session_lifetime_milliseconds": 3000, "check_unused_sessions_milliseconds": 500}
        server = pn.serve(
            lambda: create_page(), port=port, address="127.0.0.1", start=False, verbose=False, **lifetimes
        )
        server.start()
        owner, other = [await Remote().arrive(f"http://127.0.0.1:{port}/", "view=cells") for _ in range(2)]
        named = await AsyncHTTPClient().fetch(f"http://127.0.0.1:{port}/?view=cells&bokeh-session-id=class1")
        assert named.body == b'<meta http-equiv="refresh" content="0; url=?view=cells">'
        shared = SHARED.weight
        table = "secret,b\n" + "".join(f"{n},{n * 7 % 50}\n" for n in range(50))
        await owner.upload("mine.csv", [table.encode()])
        await until(lambda: uploads() == ["mine.csv"])

        asking = asyncio.create_task(other.move("Estimate", "Your table"))
        await until(lambda: other.faults)
        asking.cancel()
        assert "Upload a table" in other.faults[0]
        await other.upload("huge.csv", [bytes(10**7)] * 6)
        await until(lambda: any("The limit is 50 MB" in fault for fault in other.faults))

        assert not owner.faults
        await owner.leave()
        await until(lambda: not uploads())
        assert SHARED.weight == shared
        await other.leave()
        server.stop()

    with ThreadPoolExecutor(1) as pool:  # Playwright keeps an event loop running in the main thread.
        pool.submit(asyncio.run, visit()).result()
