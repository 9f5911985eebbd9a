import json

import pandas as pd
import pytest

import infotiles as it
from infotiles_explorer.cli import main


@pytest.fixture
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    now, before = it.datasets.changed_tables(600)
    now.to_csv("new.csv", index=False)
    before.to_csv("old.csv", index=False)
    before.add_prefix("other ").to_csv("other.csv", index=False)
    days = pd.date_range("2022-01-01", periods=1200)
    both = pd.concat([before, now]).assign(year=[2023] * 600 + [2024] * 600, day=days)
    both.to_csv("both.csv", index=False)
    return now, before


@pytest.fixture
def run(capsys, tables):
    def printed(line):
        main(["compare", *line.split(), "--permutations", "99"])
        out, err = capsys.readouterr()
        assert not err
        return json.loads(out, parse_constant=pytest.fail) if "--json" in line else out

    return printed


def test_two_files_give_the_library_s_result(run, tables):
    expected = it.compare_samples(*tables, permutations=99)
    found = run("new.csv old.csv --json")
    assert found["pvalue"] == pytest.approx(expected.pvalue)
    assert [each["column"] for each in found["columns"]] == list(expected.columns.column)
    assert [each["region"] for each in found["regions"]] == list(expected.to_frame().region)
    words = run("new.csv old.csv --names now before")
    assert words.startswith("The tables differ")
    assert str(expected.regions[0]) in words
    assert "The relation of visits and spend changed" in words
    assert "counted on the 300 and 300 rows" in words


def test_one_file_is_divided_by_values_or_by_a_threshold(run):
    expected = run("new.csv old.csv --columns age,plan --json")
    for sides in ("year", "YEAR --values 2024 2023", "day --above 2023-08-23"):
        assert run(f"both.csv --by {sides} --columns age,plan --json")["columns"] == expected["columns"]
    found = run("both.csv --by plan --values basic,family premium --exclude age,day,visits,spend --json")
    assert found["names"] == ["where plan = basic or family", "where plan = premium"]
    assert {each["column"] for each in found["columns"]} == {"year", "shop", "rating"}


def test_dates_and_labels_are_valid_json(run):
    (condition,) = run("both.csv --by year --columns day --json")["regions"][0]["conditions"]
    assert (condition["low"] or condition["high"]).startswith("2023-0")
    found = run("both.csv --by day --above 2023-08-23 --columns year --discrete year --json")
    assert {each["region"] for each in found["regions"]} == {"year = 2023", "year = 2024"}


def test_no_change_is_said_plainly(run):
    assert run("new.csv old.csv --columns shop,rating").startswith("No difference was found")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("new.csv", "give two files, or one file and --by"),
        ("new.csv old.csv --above 3", "goes with --by"),
        ("new.csv other.csv", "no column in common: new.csv has 'age'"),
        ("new.csv other.csv --columns age", "none of the columns 'age'"),
        ("new.csv old.csv --exclude height", "no column 'height'"),
        ("both.csv --by year --columns year", "no column is left"),
        ("both.csv --by plan", "plan must have two values, but has 3"),
        ("both.csv --by plan --values basic gold", "'gold' is not among the values of plan"),
        ("both.csv --by plan --values basic basic", "both sides"),
        ("both.csv --by plan --above 3", "plan holds labels"),
        ("both.csv --by day --above soon", "must be a date"),
        ("both.csv --by age --above 99", "where age > 99 has only 0 rows"),
    ],
)
def test_bad_input_gets_one_line(run, capsys, line, message):
    with pytest.raises(SystemExit, match="2"):
        run(line)
    (said,) = capsys.readouterr().err.splitlines()
    assert message in said
