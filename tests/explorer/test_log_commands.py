"""One sensor log, from the terminal."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest

from infotiles_explorer.cli import main
from infotiles_explorer.reports.recordings import read

LINES = np.arange(4000)
IS_RUNNING = LINES // 500 % 2 == 1
FLAGS = shlex.split("--channels 2 --rows samples --time 1 --time-unit ms --header 0 --monthfirst")


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    noise = np.random.default_rng(0).normal(size=(2, len(LINES)))
    steps = np.sin(LINES * np.where(IS_RUNNING, 2, 0.4)) + noise[0] / 4
    table = pd.DataFrame({1: 20 * LINES, 2: steps, 3: noise[1], 4: np.where(IS_RUNNING, "run", "walk")})
    table.to_csv("log.csv", header=False, index=False)
    return tmp_path / "log.csv"


def test_a_bank_holds_out_stretches(log, capsys):
    main(["bank", "log.csv", "--bands", "2", "--json", *FLAGS])
    found = json.loads(capsys.readouterr().out)
    assert (found["sample_rate"], found["frame_shape"], found["groups"]) == (50, [64], 8)
    assert found["accuracy"] > 0.95
    assert "one recording" in str(found)


def test_train_tells_predict_how_to_read(log, capsys):
    main(["train", "log.csv", "--tiles", "4", *FLAGS])
    words = shlex.split(capsys.readouterr().out.rpartition("Next: infotiles")[2])
    assert words[3:] == FLAGS
    main([*words[:2], "log.csv", "--json", *words[3:]])
    found = pd.DataFrame(json.loads(capsys.readouterr().out)["predictions"])
    assert found.label.tolist() == ["walk", "run"] * 4
    np.testing.assert_allclose(found.start, np.arange(0, 80, 10), atol=1)


def test_a_script_repeats_options_that_are_zero_or_false(log):
    options = {"header": 0, "dayfirst": False, "time_unit": "ms"}
    assert read(log, mono=None, na=(), **options).reading == options
