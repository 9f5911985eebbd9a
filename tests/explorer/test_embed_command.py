import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import infotiles as it
from infotiles_explorer.cli import main


@pytest.fixture
def table(tmp_path, monkeypatch, rng):
    monkeypatch.chdir(tmp_path)
    names = np.repeat([f"=run{at}" for at in range(24)], 200)
    rows = pd.DataFrame({"run": names, "v": rng.normal(np.arange(24).repeat(200) / 5), "w": rng.random(4800)})
    rows.to_csv("runs.csv", index=False)
    return pd.read_csv("runs.csv")


def test_it_prints_and_writes_what_the_library_gives(table, capsys):
    main(
        [
            "embed",
            "runs.csv",
            "--columns",
            "v",
            "--method",
            "MDS",
            "--dims",
            "3",
            "--cuts",
            "5",
            "--out",
            "m.csv",
            "--json",
        ]
    )
    facts, written = json.loads(capsys.readouterr().out), pd.read_csv("m.csv")
    expected = it.embed(it.histogram_distances(table.v.to_numpy().reshape(24, -1), cuts=5), "mds", 3)
    np.testing.assert_allclose(facts["coordinates"], expected, atol=1e-9)
    np.testing.assert_allclose(written[["x1", "x2", "x3"]], expected, atol=1e-9)
    assert (facts["names"][10], written.name[10]) == ("=run10", "'=run10")
    assert "took the column 'run'" in facts["notes"][0]
    main(["embed", "runs.csv"])
    assert "and 4 more" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--by", "nothing"], "no column 'nothing'"),
        (["--features", "gabor"], "for images"),
        (["--cuts", "0", "--out", "m.csv"], "cuts must be"),
        (["--out", "runs.csv"], "part of the input"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(table, arguments, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["embed", "runs.csv", *arguments])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [file.name for file in Path().iterdir()] == ["runs.csv"]
