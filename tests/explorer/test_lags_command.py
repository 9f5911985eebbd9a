import json

import pytest

import infotiles as it
from infotiles_explorer.cli import main


@pytest.fixture
def run(tmp_path, capsys):
    table = it.datasets.coupled_series(300).drop([50, 51, 200])[::-1]
    table.assign(flat=1).to_csv(file := tmp_path / "series.csv", index=False)

    def run(arguments):
        main(["lags", str(file), *arguments.split()])
        return capsys.readouterr().out

    return run


def test_both_directions_as_words_and_as_json(run):
    words = run("River rain --time day --lags 4")
    assert words.startswith("rain leads river, most at 3 steps")
    assert "no sign that river leads rain" in words
    assert "one step of day is 1 day" in words
    found = json.loads(run("rain river --time day --lags 4 --json"), parse_constant=pytest.fail)
    assert (found["x_leads"], found["y_leads"], found["n"]) == (3, None, 297)
    assert [row["lag"] for row in found["lags"]] == list(range(-4, 5))


def test_dates_that_were_not_used_are_pointed_out(run):
    assert "not the order of day; --time day" in run("rain price --lags 1 --history 0")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rain snow", "no column 'snow'"),
        ("rain flat", "flat is constant"),
        ("rain river --lags 900", "pairs of rain and river"),
        ("rain river --time flat", "flat has only 1"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, capsys, arguments, cause):
    with pytest.raises(SystemExit, match="2"):
        run(arguments)
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
