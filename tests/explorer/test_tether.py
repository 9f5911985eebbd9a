import asyncio
from concurrent.futures import ThreadPoolExecutor

from infotiles_explorer.runtime import tether as module
from infotiles_explorer.runtime.tether import Tether, is_away


class Wire(list):
    def __bool__(self):
        return True

    def write_message(self, frame, binary):
        self.append(frame)
        return asyncio.Future()

    def is_closing(self):
        return False

    def write_ping(self, data):
        pass

    def close(self, *_):
        pass


def run(steps):
    with ThreadPoolExecutor(1) as pool:  # Playwright keeps an event loop running in the main thread.
        pool.submit(asyncio.run, steps()).result()


def test_each_frame_arrives_once_whatever_the_wire():
    async def steps():
        delivered, first, second = asyncio.Queue(), Wire(), Wire()
        tether = Tether("page", delivered.put, lambda: None)
        tether.attach(first, 0)
        for frame in ("a", "b", b"c"):
            await tether.write_message(frame, binary=isinstance(frame, bytes))
        for frame in ("x", "~1"):
            await tether.receive(first, frame)
        tether.lose(first, is_for_good=False)
        await tether.write_message("d")
        assert is_away("page")

        assert not tether.attach(second, 0)
        assert not tether.attach(second, 5)
        assert tether.attach(second, 2)
        await tether.receive(first, "late")
        assert (second, delivered.qsize(), is_away("page")) == (["~1", b"c", "d"], 1, False)
        tether.lose(second, is_for_good=True)
        assert not tether.attach(Wire(), 4)

    run(steps)


def test_a_silent_page_stops_its_work_and_later_ends(monkeypatch):
    monkeypatch.setattr(module, "BEAT_SECONDS", 0.0001)

    async def steps():
        has_ended, wire, away = asyncio.Event(), Wire(), []
        wire.write_ping = lambda _: away.append(is_away("page"))
        Tether("page", None, has_ended.set).attach(wire, 0)
        await has_ended.wait()
        assert sum(away) == module.BEATS_KEPT - module.BEATS_UNTIL_AWAY
        assert not is_away("page")

    run(steps)
