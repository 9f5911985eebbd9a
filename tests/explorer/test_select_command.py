import json

import pytest

import infotiles as it
from infotiles_explorer.cli import main


@pytest.fixture
def garden(tmp_path):
    it.datasets.planted_columns().to_csv(path := tmp_path / "garden.csv", index=False)
    return str(path)


def test_it_prints_the_picks_in_words(garden, capsys):
    main(["select", garden, "Harvest"])
    words = capsys.readouterr().out
    assert "6 of 11 columns tell about harvest" in words
    assert "makes rain next door redundant" in words
    assert "works only with sowing" in words
    assert "Set aside (it names the rows): plot id." in words


def test_json_holds_the_library_s_result(garden, capsys):
    main(["select", garden, "harvest", "-k", "2", "--ignore", "rain,soil", "--keep", "plot id", "--json"])
    found = json.loads(capsys.readouterr().out)
    table = it.read_table(garden).drop(columns=["rain", "soil"])
    selector = it.InformationSelector(2, keep="plot id").fit(table.drop(columns="harvest"), table["harvest"])
    assert found["columns"] == list(selector.selection_.columns)
    assert [pick["gain"] for pick in found["picks"]] == pytest.approx(selector.selection_.gains)
    assert (found["picks"][0]["partner"], found["set_aside"]) == (None, {})


def test_it_says_when_nothing_passes_the_floor(garden, capsys):
    main(["select", garden, "gnomes", "-k", "1"])
    words = capsys.readouterr().out
    assert "No column tells more about gnomes" in words
    assert "no better than shuffled data" in words


@pytest.mark.parametrize(
    ("text", "message"),
    [("a,b\n1,2\n3,4\n", "b has a value in only 2 rows"), ("b\n1\n2\n", "no column to use besides b")],
)
def test_bad_input_gets_one_line(tmp_path, capsys, text, message):
    (path := tmp_path / "table.csv").write_text(text)
    with pytest.raises(SystemExit, match="2"):
        main(["select", str(path), "b"])
    assert message in capsys.readouterr().err
