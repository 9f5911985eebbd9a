import json
import os
import subprocess
import sys
import time
import tomllib

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster
from hypothesis import given
from hypothesis import strategies as st

import infotiles as it
from infotiles.studies.journal import finished_parts, journal_of
from infotiles.studies.plan import plan_of

GRID = """
methods = ["tsvq", "Gaussian"]
sizes = [50, 1e4]
taus = [0.4, 0.6]
repeats = 48

[[distributions]]
name = "normal"
r = [0, 0.8]
"""


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """The grid's file, and the result of one local thread."""
    folder = tmp_path_factory.mktemp("study")
    (folder / "grid.toml").write_text(GRID)
    it.run_study(folder / "out.csv", folder / "grid.toml", workers=1)
    return folder / "grid.toml", (folder / "out.csv").read_bytes()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The file of the same grid on small samples, for tests that only read it."""
    out = tmp_path_factory.mktemp("small") / "out.csv"
    it.run_study(out, tomllib.loads(GRID) | {"sizes": [50, 100]}, repeats=4)
    return out.read_bytes()


def command(*arguments):
    return [sys.executable, "-m", "infotiles_explorer", "study", *map(str, arguments)]


@pytest.mark.large
def test_the_file_holds_the_errors_of_the_trajectories(reference):
    curves = it.read_study("out.csv", content=reference[1])["normal(r=0.8)"]
    assert curves.curves == ("tsvq, τ = 0.4", "tsvq, τ = 0.6", "gaussian")
    same = it.trajectories(it.datasets.normal(0.8), {"a": {"method": "tsvq", "tau": 0.6}}, [50], repeats=48)
    assert curves.bias[1, 0] == pytest.approx(same.bias[0, 0], rel=1e-6)
    assert curves.variance[1, 0] == pytest.approx(same.variance[0, 0], rel=1e-6)
    assert curves.variance[2, 1] == pytest.approx(0.8**2 / 10_000, rel=0.5)


def test_the_default_grid_is_the_thesiss():
    grid = plan_of(None)
    entries = [
        (dict(c)["method"], s.settings[0][1], n)
        for s, cs in grid.curves.items()
        for c in cs
        for n in grid.sizes
    ]
    assert len(entries) == 128
    assert all(it.thesis_figures(*entry) for entry in entries)


@pytest.mark.large
def test_a_killed_run_resumes_and_loses_nothing(reference, tmp_path):
    out = tmp_path / "out.csv"
    process = subprocess.Popen(command(reference[0], "--out", out, "--workers", 1))
    while len(finished_parts(journal_of(out))) < 3:
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.wait()
    kept = len(finished_parts(journal_of(out)))
    assert not out.exists()
    with journal_of(out).open("ab") as journal:
        journal.write(b'\n0badc0de ["cut sho')
    printed = subprocess.check_output(command(reference[0], "--out", out, "--workers", 3, "--json"))
    assert json.loads(printed)["resumed"] == kept
    assert out.read_bytes() == reference[1]
    assert list(tmp_path.iterdir()) == [out]


def test_a_second_study_cannot_take_the_first_ones_journal(tmp_path):
    out, grid = tmp_path / "out.csv", {"methods": ["tsvq"], "distributions": ["normal"], "sizes": [20, 30]}

    def intrude_and_stop(done, _):
        if done:
            with pytest.raises(it.InputError, match="another study is writing"):
                it.run_study(out, grid, 2)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        it.run_study(out, grid, 2, progress=intrude_and_stop)
    kept = journal_of(out).read_bytes()
    with pytest.raises(it.InputError, match="unfinished study with other settings"):
        it.run_study(out, grid | {"sizes": [40]}, 2)
    assert journal_of(out).read_bytes() == kept
    assert len(it.run_study(out, grid, 2)) == 2
    assert list(tmp_path.iterdir()) == [out]


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as connected:
        yield connected


@pytest.mark.large
def test_on_dask(client, reference, tmp_path, rng):
    """One test, since a cluster is slow to start."""
    frames, labels = rng.normal(size=(300, 64)), np.arange(300) % 3
    signals = it.Signals(frames * (1 + labels[:, None]), labels, np.arange(300), np.arange(300), None)
    local, remote = (it.BankStudy(signals, executor=e) for e in (None, client.get_executor(pure=False)))
    np.testing.assert_array_equal(remote.curve("fisher").held_out, local.curve("fisher").held_out)
    np.testing.assert_array_equal(remote.accuracy("fisher").confusion, local.accuracy("fisher").confusion)

    out, workers = tmp_path / "out.csv", client.run(os.getpid)
    process = subprocess.Popen(command(reference[0], "--out", out, "--scheduler", client.scheduler.address))
    while len(finished_parts(journal_of(out))) < 3:
        assert process.poll() is None
        time.sleep(0.01)
    psutil.Process(next(iter(workers.values()))).kill()
    assert not out.exists()
    assert process.wait(300) == 0
    assert out.read_bytes() == reference[1]


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ({"size": 5}, "no key 'size'"),
        ({"methods": ["spacing"]}, "each method for normal"),
        ({"distributions": [{"name": "normal", "rho": 1}]}, "no setting 'rho'"),
        ({"distributions": [{"name": "normal", "r": 2}]}, "r must be"),
        ({"sizes": [10**9]}, "sizes"),
        ({"repeats": 10**6}, "limit"),
    ],
)
def test_a_bad_grid_is_refused_before_anything_is_written(tmp_path, grid, cause):
    with pytest.raises(it.InputError, match=cause):
        it.run_study(tmp_path / "out.csv", grid)
    assert not list(tmp_path.iterdir())


def test_a_file_saved_again_by_a_spreadsheet_opens_and_a_newer_one_is_refused(written):
    text = written.decode()
    european = text.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig")
    found, clean = (list(it.read_study("s.csv", content=content).values()) for content in (european, written))
    np.testing.assert_array_equal(found[1].variance, clean[1].variance)
    with pytest.raises(it.InputError, match="newer"):
        it.read_study("s.csv", content=text.replace(",1\n", ",2\n").encode())


@pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
@given(st.integers(0, 2000), st.integers(0, 40), st.binary(max_size=8))
def test_a_damaged_file_gives_curves_or_an_input_error(written, start, length, insert):
    content = written[:start] + insert + written[start + length :]
    try:
        found = it.read_study("s.csv", content=content)
    except it.InputError:
        return
    assert all(curves.mean.shape == (len(curves.curves), len(curves.sizes)) for curves in found.values())


def test_a_study_edited_by_hand_is_read_or_the_cause_is_named(written):
    text = written.decode()
    assert it.read_study("s.csv", content=text.replace("format_version", "Format Version").encode())
    with pytest.warns(it.DataWarning, match="'TSVQ' and 'tsvq' count as different"):
        it.read_study("s.csv", content=text.replace("tsvq", "TSVQ", 1).encode())
    with pytest.raises(it.InputError, match=r"line 2, column 'format_version': 'v1'"):
        it.read_study("s.csv", content=text.replace(",1\n", ",v1\n", 1).encode())


def test_an_empty_grid_file_is_not_taken_for_the_default(tmp_path):
    (tmp_path / "grid.toml").touch()
    with pytest.raises(it.InputError, match="is empty"):
        it.run_study(tmp_path / "out.csv", tmp_path / "grid.toml", repeats=1)
