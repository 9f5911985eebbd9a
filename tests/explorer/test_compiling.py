import os

import pytest
from numba.core import event

from infotiles_explorer.precompile import Compiler, parts_of_views
from infotiles_explorer.runtime import compiling
from infotiles_explorer.runtime.compiling import Report, awaited, part_of, start_compiling
from infotiles_explorer.views import VIEWS


@pytest.fixture
def launches(monkeypatch, tmp_path):
    commands = []
    monkeypatch.setattr(compiling, "_folder", None)
    monkeypatch.setattr(compiling, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(compiling.subprocess, "Popen", lambda command, **_: commands.append(command))
    monkeypatch.delenv("INFOTILES_PRECOMPILE", raising=False)
    return commands


def test_every_view_comes_before_any_further_tab():
    parts = list(parts_of_views())
    assert parts[: len(VIEWS)] == [part_of(kind, kind.defaults) for kind in VIEWS.values()]
    assert {"BankView-accuracy", "TradeoffView-cart", "CellsView-divergence"} < set(parts)


def test_a_page_waits_only_for_true_compiling_and_a_warm_start_starts_nothing(launches):
    start_compiling()
    folder = launches.pop()[-2]
    Report([], 2, routines=0).write(folder)
    assert not awaited("b")
    Report(["a"], 2, routines=5).write(folder)
    assert "1 of 2" in awaited("b")
    assert not awaited("a")
    start_compiling()

    os.utime(folder / "report", (0, 0))
    assert not awaited("b"), "the compiler has died"
    Report(["a", "b"], 2).write(folder)
    os.utime(folder / "report", (0, 0))
    start_compiling()
    assert not launches


def test_an_awaited_part_goes_first_from_the_next_kernel_on(tmp_path):
    compiled = []

    def part(*kernels):
        for name in (name for name in kernels if name not in compiled):
            with event.trigger_event("numba:compile"):
                compiled.append(name)
                (tmp_path / "c").touch()
                compiler.report()

    compiler = Compiler(tmp_path, {"a": lambda: part(1, 2), "b": lambda: part(3), "c": lambda: part(4)})
    try:
        compiler.run()
    finally:
        event.unregister("numba:compile", compiler)
    assert compiled == [1, 4, 2, 3]
    assert Report.read(tmp_path) == Report(["c", "a", "b"], 3, 4)
