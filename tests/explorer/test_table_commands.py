import json
import os
import subprocess
import sys

import pandas as pd
import pytest

import infotiles as it
from infotiles._support.errors import collected_warnings
from infotiles_explorer.cli import main


@pytest.fixture
def penguins(data):
    return data / "table-penguins" / "penguins.csv"


@pytest.fixture
def run(capsys):
    def printed(*arguments):
        main([*map(str, arguments)])
        out, err = capsys.readouterr()
        assert not err
        return json.loads(out) if "--json" in arguments else out

    with collected_warnings():
        yield printed


def test_mi_gives_the_library_s_result_and_counts_dropped_rows(run, penguins):
    table = pd.read_csv(penguins)
    x, y = table.body_mass_g, table.sex
    expected = it.mutual_information(x, y, unit="bits", missing="drop")
    arguments = ["mi", penguins, "Body_Mass_G", "sex", "--unit", "bits", "--interval", "--test"]
    found = run(*arguments, "--json")
    assert (found["value"], found["n"], found["dropped"]) == (pytest.approx(expected.value), 333, 11)
    assert found["interval"] == pytest.approx(expected.interval(0.95))
    assert found["pvalue"] == 0.001
    words = run(*arguments)
    assert f"I(body_mass_g; sex) = {expected.value:.4f} bits" in words
    assert "dropped 11 of 344" in words


def test_mi_tests_with_conditions_and_with_memory(run, penguins, tmp_path):
    arguments = ["mi", penguins, "island", "body_mass_g", "--test", "--permutations", "99"]
    assert run(*arguments, "--json")["pvalue"] == 0.01
    assert run(*arguments, "--given", "species", "--json")["pvalue"] > 0.05
    assert "Independence given species" in run(*arguments, "--given", "species")
    table = it.datasets.coupled_series(300)
    table.to_csv(file := tmp_path / "series.csv", index=False)
    found = run("mi", file, "river", "price", "--serial", "--json")
    assert found["pvalue"] == it.independence_test(table.river, table.price, serial=True).pvalue


def test_mi_gives_the_form_from_0_to_1_whatever_the_unit(run, penguins):
    table = pd.read_csv(penguins)
    expected = it.mutual_information(table.species, table.island).normalised
    arguments = ["mi", penguins, "species", "island", "--unit", "bits"]
    assert run(*arguments, "--json")["normalised"] == pytest.approx(expected)
    assert f"On a scale from 0 to 1: {expected:.3f}" in run(*arguments)
    assert "normalised" not in run("kl", penguins, "sex", "--by", "year", 2007, 2008, "--json")


def test_missing_cells_can_count_as_a_class(run, tmp_path):
    rows = "".join(f"{'yes,a,1.5' if row * row % 7 < 2 else 'no,,'}\n" for row in range(700))
    (file := tmp_path / "t.csv").write_text("pool,grade,depth\n" + rows)
    dropped = run("mi", file, "pool", "grade", "--json")
    assert (dropped["value"], dropped["dropped"]) == (0, 400)
    for column in (["grade"], ["depth"], ["depth", "--discrete", "depth"]):
        found = run("mi", file, "pool", *column, "--missing", "class", "--test", "--json")
        assert (found["normalised"], found["dropped"], found["pvalue"]) == (pytest.approx(1), 0, 0.001)
    found = run("kl", file, "grade", "--by", "pool", "yes", "no", "--missing", "class", "--json")
    assert (found["n"], found["n_q"], found["dropped"]) == (300, 400, 0)
    assert found["value"] > 2


def test_vectors_conditions_and_names_with_commas(run, penguins, tmp_path):
    table = pd.read_csv(penguins).rename(columns={"bill_length_mm": "Länge, mm"})
    table.to_csv(file := tmp_path / "de.csv", sep=";", decimal=",", index=False, encoding="utf-16")
    expected = it.mutual_information(
        table[["Länge, mm", "bill_depth_mm"]], table.body_mass_g, given=table.species, missing="drop"
    )
    found = run("mi", file, "länge, mm,bill_depth_mm", "body_mass_g", "--given", "species", "--json")
    assert found["value"] == pytest.approx(expected.value)


def test_a_stray_word_stops_only_the_commands_that_use_its_column(run, tmp_path, capsys):
    rows = "".join(f"{row % 4},{row % 4},{'3+' if row % 4 == 3 else row % 4}\n" for row in range(400))
    (file := tmp_path / "t.csv").write_text("a,b,c\n" + rows)
    assert run("mi", file, "a", "b", "--unit", "bits", "--json")["value"] == pytest.approx(2, abs=0.02)
    with pytest.raises(SystemExit, match="2"):
        run("mi", file, "a", "c")
    assert "line 5, column 'c': '3+'" in capsys.readouterr().err
    found = run("mi", file, "a", "c", "--discrete", "c", "--unit", "bits", "--json")
    assert found["value"] == pytest.approx(2, abs=0.02)


def test_kl_of_groups_files_and_columns(run, penguins, tmp_path):
    table = pd.read_csv(penguins)
    p, q = (table.loc[table.species == name, ["bill_depth_mm"]] for name in ("Adelie", "Chinstrap"))
    expected = pytest.approx(it.kl_divergence(p, q, missing="drop").value)
    found = run("kl", penguins, "bill_depth_mm", "--by", "species", "adelie", "Chinstrap", "--json")
    assert (found["value"], found["n"], found["n_q"], found["dropped"]) == (expected, 151, 68, 1)
    p.to_csv(tmp_path / "p.csv", index=False)
    q.to_excel(tmp_path / "q.xlsx", index=False)
    assert run("kl", tmp_path / "p.csv", tmp_path / "q.xlsx", "--json")["value"] == expected
    both = pd.concat([each.reset_index(drop=True) for each in (p, q)], axis=1).set_axis(["p", "q"], axis=1)
    both.to_csv(tmp_path / "both.csv", index=False)
    assert run("kl", tmp_path / "both.csv", "p", "q", "--json")["value"] == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mi FILE beak sex", "no column 'beak'; the columns are 'species', 'island'"),
        ("mi FILE year sex --method magic", "method must be"),
        ("mi FILE year sex --test --given beak", "no column 'beak'"),
        ("mi FILE year sex --encoding runes", "runes"),
        ("mi nowhere.csv a b", "nowhere.csv"),
        ("kl FILE nowhere.csv", "cannot read nowhere.csv"),
        ("kl FILE year", "P_FILE Q_FILE"),
        ("kl FILE year --by species Adelie Emperor", "its groups are 'Adelie', 'Gentoo'"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, penguins, capsys, arguments, cause):
    with pytest.raises(SystemExit, match="2"):
        run(*(penguins if word == "FILE" else word for word in arguments.split()))
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_name_that_the_terminal_cannot_show(tmp_path):
    (file := tmp_path / "t.csv").write_text("Δt,y\n" + "".join(f"{i},{i % 7}\n" for i in range(40)), "utf-8")
    program = "from infotiles_explorer.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "mi", file, "Δt", "y"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert b"I(\\u0394t; y)" in done.stdout
    assert b"Read: 40 rows of 2 columns, commas between cells, header on line 1" in done.stdout
