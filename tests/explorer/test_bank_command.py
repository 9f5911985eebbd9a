import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

import infotiles as it
from infotiles_explorer.cli import main
from infotiles_explorer.reports import banks as bank_reports
from infotiles_explorer.reports.spreadsheets import csv_pieces


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vowels = it.datasets.vowels(per_class=30)
    names = np.array(["=1+1", "a,b", "c", "d"])[pd.factorize(vowels.labels)[0] % 4]
    rows = pd.DataFrame(vowels.frames[:, :64]).add_prefix("x")
    pd.concat([pd.Series(names, name="label"), rows], axis=1).to_csv("rows.csv", index=False)
    return tmp_path / "rows.csv"


def test_it_reports_and_writes_what_the_library_gives(table, capsys, monkeypatch):
    monkeypatch.setattr(bank_reports, "SAMPLES_AT_ONCE", 640)
    main(["bank", "rows.csv", "--sample-rate", "8000", "--exclude", "a,b,c", "--depth", "3", "--json"])
    facts = json.loads(capsys.readouterr().out)
    signals = it.read_signals(table, sample_rate=8000, exclude=["a,b", "c"])
    study = it.BankStudy(signals, depth=3)
    assert facts["accuracy"] == study.accuracy("cmi", "cv").per_frame
    bank, features = it.FilterBank.load("rows-bank.json"), pd.read_csv("rows-features.csv")
    assert bank.bands_ == study.bands()
    assert list(features) == ["label", "recording", "group", *facts["names"]]
    assert set(features["label"]) == {"'=1+1", "d"}
    np.testing.assert_allclose(features.iloc[:, 3:], bank.transform(signals.frames))


def test_a_shuffle_prints_in_words_and_writes_nothing(table, capsys):
    main(["bank", "rows.csv", "--bands", "2", "--sample-rate", "8000", "--shuffle"])
    printed = capsys.readouterr().out
    assert printed.index("4 classes") < printed.index("2000-4000 Hz") < printed.index("chance is")
    assert list(table.parent.iterdir()) == [table]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--features rows.csv", "part of the input"),
        ("--out a --features a", "same file"),
        ("--out nowhere/a.json", "folder is missing"),
        ("--bands many", "--bands"),
        ("--bands 99", "n_bands"),
        ("--exclude z", "cannot exclude 'z'"),
    ],
)
def test_bad_input_is_one_line_and_costs_no_file(table, capsys, options, cause):
    before = table.read_bytes()
    with pytest.raises(SystemExit, match="2"):
        main(["bank", "rows.csv", *options.split()])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [file.read_bytes() for file in table.parent.iterdir()] == [before]


def test_no_cell_or_heading_is_a_formula():
    words = ["=A1", "+A1", "-A1", "@A1", " =A1", "\tx", "-1+A1"]
    table = pd.DataFrame({"=B1": [*words, "-1", "a-b"], "n": -0.5})
    rows = list(csv.reader(io.StringIO("".join(csv_pieces([table[:3], table[3:]])))))
    assert [row[0] for row in rows] == ["'=B1", *(f"'{word}" for word in words), "-1", "a-b"]
    assert {row[1] for row in rows[1:]} == {"-0.5"}


def test_it_says_when_loudness_hides_the_bands_and_can_ignore_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    signals = it.datasets.planted_bands([(1000, 2000)], amplitude=5, per_class=100)
    rows = pd.DataFrame(signals.frames[:, :128]).add_prefix("x")
    rows.insert(0, "label", signals.labels)
    rows.to_csv("rows.csv", index=False)
    command = ["bank", "rows.csv", "--sample-rate", "8000", "--depth", "3", "--bands", "3"]
    main(command)
    assert "try --no-loudness" in "".join(capsys.readouterr())
    main([*command, "--no-loudness", "--json"])
    assert "1000-2000 Hz" in json.loads(capsys.readouterr().out)["names"]
    assert not it.FilterBank.load("rows-bank.json").loudness
