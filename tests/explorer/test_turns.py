"""Long jobs neither hold up a quick one nor outlast their visitors. Every wait here is for an event."""

import threading
import time
from concurrent.futures import wait

import pytest

import infotiles as it
from infotiles._support.threads import thread_map
from infotiles.frontend.runtime import cached_property, checkpoint, hooked, on_checkpoint
from infotiles_explorer.runtime import turns
from infotiles_explorer.runtime.results import Results
from infotiles_explorer.runtime.steps import Step
from infotiles_explorer.runtime.turns import Cancelled, Turn

PATIENCE = 60


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    for name in ("QUICK_SECONDS", "GRACE_SECONDS", "TICK_SECONDS"):
        monkeypatch.setattr(turns, name, 0.01)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Long:
    """Work that passes checkpoints until it is let go."""

    def __init__(self):
        self.starts, self.laps, self.may_end = 0, 0, threading.Event()

    def __call__(self):
        self.starts += 1
        while not self.may_end.wait(0.002):
            self.laps += 1
            checkpoint()
        return 7

    def stands_still(self):
        before = self.laps
        time.sleep(0.05)
        return self.laps == before


def test_a_quick_job_passes_any_number_that_never_reach_a_checkpoint():
    gate = threading.Event()
    stuck = [Turn().submit(gate.wait) for _ in range(20)]
    try:
        assert Turn().submit(lambda: 7).result(PATIENCE) == 7
    finally:
        gate.set()
    assert not wait(stuck, PATIENCE).not_done


def test_quick_jobs_go_in_order_of_arrival_but_answers_before_new_pages(monkeypatch):
    monkeypatch.setattr(turns, "QUICK_SECONDS", PATIENCE)
    monkeypatch.setattr(turns, "QUICK_SEATS", 0)
    order, asked = [], {"a": Turn(), "b": Turn(), "c": Turn(), "slider": Turn(after=Turn())}
    done = [asked[name].submit(lambda name=name: order.append(name)) for name in ("c", "a", "slider", "b")]
    until(lambda: set(asked.values()) <= turns._turns)
    monkeypatch.setattr(turns, "QUICK_SEATS", 1)
    wait(done, PATIENCE)
    assert order == ["slider", "a", "b", "c"]


def test_only_a_few_long_jobs_run_at_once(monkeypatch):
    monkeypatch.setattr(turns, "ROUND_SECONDS", PATIENCE)
    jobs = [Long() for _ in range(6)]
    done = [Turn().submit(job) for job in jobs]
    until(lambda: all(job.starts for job in jobs))
    until(lambda: [job.stands_still() for job in jobs] == [False] * 2 + [True] * 4)
    for job in jobs:
        job.may_end.set()
    assert [each.result(PATIENCE) for each in done] == [7] * 6


def test_a_cancelled_job_ends_inside_the_librarys_threads():
    job, turn = Long(), Turn()
    done = turn.submit(lambda: thread_map(lambda _: job(), range(100), 2))
    until(lambda: job.laps)
    turn.cancel()
    assert isinstance(done.exception(PATIENCE), Cancelled)
    assert job.starts <= 2


def test_a_job_stands_still_while_its_visitor_is_away_and_then_goes_on():
    job, is_present = Long(), threading.Event()
    done = Turn(is_present.is_set).submit(job)
    until(lambda: job.starts and job.stands_still())
    is_present.set()
    until(lambda: not job.stands_still())
    job.may_end.set()
    assert (done.result(PATIENCE), job.starts) == (7, 1)


@pytest.mark.parametrize(("first_visitor", "starts"), [("leaves", 1), ("asks for something else", 2)])
def test_a_shared_result_reaches_the_visitor_who_still_waits(first_visitor, starts):
    job, first = Long(), Turn(lambda: first_visitor != "leaves")
    step = Step(job, lambda _: f"long work, and the first visitor {first_visitor}").kept("slot", shared=True)
    first.submit(lambda: Results().of(step))
    until(lambda: job.starts and (first.is_wanted or job.stands_still()))
    second = Turn().submit(lambda: Results().of(step))
    until(lambda: not job.stands_still())
    if first_visitor != "leaves":
        first.cancel()
    until(lambda: job.starts == starts)
    job.may_end.set()
    assert (second.result(PATIENCE), job.starts) == (7, starts)


def test_one_pages_cached_property_does_not_wait_for_anothers():
    class Steps:
        def __init__(self, work):
            self.work = work

        @cached_property
        def value(self):
            return self.work()

    job = Long()
    Turn().submit(lambda: Steps(job).value)
    until(lambda: job.starts)
    try:
        assert Turn().submit(lambda: Steps(int).value).result(PATIENCE) == 0
    finally:
        job.may_end.set()


@pytest.mark.parametrize(
    "work",
    [
        lambda: it.coordinate_tradeoff([1], [5], draws=20),
        lambda: it.lagged_information(range(99), [at**2 % 7 for at in range(99)], range(1, 21)),
        lambda: it.map_sets(it.datasets.circle_family(20), partitions=20),
        lambda: it.read_sets({f"{at}.csv": b"a,b\n1,2\n3,5\n" for at in range(20)}),
    ],
)
def test_long_calls_pass_checkpoints(work):
    passed = []
    with hooked(on_checkpoint, lambda: passed.append(1)):
        work()
    assert len(passed) >= 20
