import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor

import infotiles as it
from infotiles_explorer.cli import main
from infotiles_explorer.figures.manifolds.map import CLASS_COLOURS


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


def test_textures_get_an_accuracy_a_page_and_pictures(tmp_path, monkeypatch, rng, capsys):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for at in range(6):
        stripes = np.sin(np.indices((16, 16))[at % 2] * 1.5 + rng.uniform(0, 6)) + rng.normal(
            0, 0.2, (16, 16)
        )
        Image.fromarray(np.uint8(128 + 60 * stripes)).save(f"in/{'hv'[at % 2]}_{at}.png")
    outs = ["--out=m.PNG", "--out=m.html"]
    main(["embed", "in", "--features=gabor", "--partitions=1", "--method=tsne", "--json", *outs])
    facts = json.loads(capsys.readouterr().out)
    assert (facts["accuracy"], facts["chance"]) == (1, 0.4)
    assert facts["files"] == {"picture": "m.PNG", "page": "m.html"}
    assert "6 in 8-bit grey" in facts["understood"]
    assert "do not measure distances" in facts["notes"][-1]
    assert "100.0%, where chance gives 40.0%" in Path("m.html").read_text("utf-8")
    with Image.open("m.PNG") as picture:
        drawn = {colour for _, colour in picture.getcolors(10**6)}
    assert [ImageColor.getrgb(colour) in drawn for colour in CLASS_COLOURS[:3]] == [True, True, False]


@pytest.mark.parametrize("dims", [1, 3])
def test_a_picture_of_tables_names_each_at_its_place(tmp_path, monkeypatch, rng, capsys, dims):
    monkeypatch.chdir(tmp_path)
    for at in range(6):
        (folder := Path("in", ["a&b", "ə"][at // 3])).mkdir(parents=True, exist_ok=True)
        np.savetxt(folder / f"{at}.csv", rng.normal(at // 3 * 3, 1, 300))
    main(["embed", "in", "--out=m.svg", "--out=m.csv", f"--dims={dims}"])
    assert "100.0%, where chance gives 40.0%" in capsys.readouterr().out
    picture, truth = ElementTree.parse("m.svg"), pd.read_csv("m.csv")
    assert {*truth.name, "a&b", "ə"} <= {text.text for text in picture.iterfind("{*}text")}
    dots = picture.findall("{*}polygon")[2:]
    across = [float(dot.get("points").partition(",")[0]) for dot in dots]
    assert np.corrcoef(across, truth.x1)[0, 1] > 0.9999


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--by", "nothing"], "no column 'nothing'"),
        (["--features", "gabor"], "for images"),
        (["--cuts", "0", "--out", "m.csv"], "cuts must be"),
        (["--out", "runs.csv"], "part of the input"),
        (["--out", "m.csv", "--out", "m.pdf"], "must end in .csv, .html, .png or .svg"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(table, arguments, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["embed", "runs.csv", *arguments])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [file.name for file in Path().iterdir()] == ["runs.csv"]
