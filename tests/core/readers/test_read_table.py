import csv
import datetime
import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import infotiles as it
from infotiles._support.errors import collected_warnings
from infotiles.readers.tables import cells as grids
from infotiles.readers.tables import delimited, workbooks
from infotiles.readers.tables import reading as tables


def read(text, **options):
    return it.read_table("t.csv", content=text.encode() if isinstance(text, str) else text, **options)


def written(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def respelled(rows, pattern, replacement):
    return [[re.sub(pattern, replacement, cell) for cell in row] for row in rows]


def typed(cell):
    if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
        return datetime.date.fromisoformat(cell)
    return float(cell) if re.fullmatch(r"-?[\d.]+", cell) else cell


def commas(rows):
    return respelled(rows, r"^(-?\d+)\.(\d+)$", r"\1,\2")


SAVED = {
    "decimal commas": lambda rows: written(commas(rows), ";"),
    "quoted decimal commas": lambda rows: written(commas(rows)),
    "thousands": lambda rows: written(respelled(rows, r"^([3-6])(\d{3})$", r"\1,\2")),
    "German thousands": lambda rows: written(respelled(commas(rows), r"^([3-6])(\d{3})$", r"\1.\2"), ";"),
    "French thousands": lambda rows: written(
        respelled(commas(rows), r"^([3-6])(\d{3})$", "\\1\u202f\\2"), ";"
    ),
    "UTF-16": lambda rows: written(rows, "\t").encode("utf-16"),
    "sep line": lambda rows: "\ufeffsep=|\r\n" + written(rows, "|"),
    "title": lambda rows: written([["Penguins, 2009"], ["Exported", "2024-03-01"], [], *rows]),
    "empty rows and columns": lambda rows: written(
        [["", *row, ""] for row in [*rows[:9], [], *rows[9:], []]]
    ),
    "footer": lambda rows: written([*rows, [], ["Source: Palmer Station"]]),
    "header again": lambda rows: written([*rows[:250], rows[0], *rows[250:]]),
    "other NA": lambda rows: written(respelled(rows, "^NA$", "#N/A")),
    "spaces": lambda rows: written(respelled(rows, "^(.*)$", " \\1\xa0")),
    "day first": lambda rows: written(respelled(rows, r"^(\d{4})-(\d\d)-(\d\d)$", r"\3/\2/\1")),
    "month first": lambda rows: written(respelled(rows, r"^20(\d\d)-(\d\d)-(\d\d)$", r"\2/\3/\1")),
    "workbook": lambda rows: workbook(Data=[["Penguins"], [], *([*map(typed, row)] for row in rows)]),
    "workbook of text": lambda rows: workbook(Data=commas(rows)),
}


@pytest.mark.parametrize("file", ["penguins.csv", "penguins-raw.csv"])
@pytest.mark.parametrize("way", SAVED)
def test_the_penguins_read_alike_however_they_are_saved(data, file, way):
    path = data / "table-penguins" / file
    expected = pd.read_csv(path, parse_dates=["Date Egg"] if "raw" in file else None)
    expected = expected.astype(dict.fromkeys(expected.select_dtypes("datetime"), "datetime64[us]"))
    with collected_warnings() as notes:
        table = read(SAVED[way](list(csv.reader(path.read_text().splitlines()))))
    pd.testing.assert_frame_equal(table, expected)
    assert len(notes) == (way == "footer")


def test_windows_text():
    table = read("Größe;Stadt\r\n1,5;Köln\r\n2,5;Düsseldorf\r\n3;Gießen\r\n".encode("cp1252"))
    assert table.to_dict("list") == {"Größe": [1.5, 2.5, 3], "Stadt": ["Köln", "Düsseldorf", "Gießen"]}


@given(
    st.integers(1, 6),
    st.integers(3, 30),
    st.sampled_from([",", ";", "\t", " ", "   "]),
    st.booleans(),
    st.sampled_from(["%.18e", "%.4f", "%d"]),
)
def test_what_numpy_saves_reads_back(width, height, separator, named, form):
    stream = io.StringIO()
    names = [f"c{column}" for column in range(width)] if named else []
    values = np.random.default_rng(height).normal(0, 50, (height, width))
    np.savetxt(stream, values, form, separator, header=separator.join(names))
    table = read(stream.getvalue())
    np.testing.assert_allclose(table, values, atol=1 if form == "%d" else 1e-4)
    assert list(table) == (names or [str(column + 1) for column in range(width)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3,walk,0.5;\n3,run,1.5;\n", {"1": [3, 3], "2": ["walk", "run"], "3": [0.5, 1.5]}),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("a,b\n1,500\n2,250\n", {"a": [1, 2], "b": [500, 250]}),
        ("a,b\nred,no\nblue,None\n", {"a": ["red", "blue"], "b": ["no", "None"]}),
        ("a,a,\n1,2,3\n4,5,6\n", {"a": [1, 4], "a (2)": [2, 5], "3": [3, 6]}),
        (",x\n0,5\n1,6\n", {"1": [0, 1], "x": [5, 6]}),
        ('"x" "y"\n"r1" 1 2\n"r2" 3 4\n', {"1": ["r1", "r2"], "x": [1, 3], "y": [2, 4]}),
        ("0,1,2\n5,6,7\n8,9,9\n", {"0": [5, 8], "1": [6, 9], "2": [7, 9]}),
        ("1,2,cat\n3,4,dog\n", {"1": [1, 3], "2": [2, 4], "3": ["cat", "dog"]}),
        ('p,q\n"$1,200.50",5%\n($3),−10 %\n', {"p": [1200.5, -3], "q": [0.05, -0.1]}),
        ("town\nNew York\nLos Angeles\n", {"town": ["New York", "Los Angeles"]}),
        ("x,y\nTrue,1\nFalse,2\n", {"x": ["True", "False"], "y": [1, 2]}),
    ],
)
def test_small_tables(text, expected):
    assert read(text).to_dict("list") == expected


def test_a_row_of_missing_values_counts_and_an_empty_row_does_not():
    assert len(read("a,b\n1,2\nNA,NA\n\n,\n3,4\n")) == 3


@pytest.mark.parametrize(
    ("cells", "message", "fix", "second"),
    [
        (["1.234", "2.345", "3.456"], "line 3, column 'x': '1.234'.*decimal", {"decimal": ","}, 2345),
        (["1", "2", "broken"], "line 5, column 'x': 'broken'.* na", {"na": "broken"}, 2),
        (["1", "2", "3+"], "line 5.*labels", {"labels": "X"}, "2"),
        (
            ["1/2/2024", "3/4/2024", "5/6/2024"],
            "line 3.*dayfirst",
            {"dayfirst": True},
            pd.Timestamp("2024-04-03"),
        ),
    ],
)
def test_an_unclear_column_names_line_value_and_fix(cells, message, fix, second):
    text = "k;x\n\n" + "".join(f"7;{cell}\n" for cell in cells)
    with pytest.warns(it.DataWarning, match=message):
        assert list(read(text).attrs["unclear"]) == ["x"]
    assert read(text, **fix)["x"][1] == second


def test_a_stray_word_far_down_is_found():
    with pytest.warns(it.DataWarning, match="line 5002.*'oops'"):
        read("a,b\n" + "1.5,2\n" * 5000 + "oops,3\n4,5\n")


def test_header_and_missing_codes_on_request():
    table = read("name,2019,2020\na,1,-999\nb,3,4\n", header=1, na="-999")
    assert list(table) == ["name", "2019", "2020"]
    assert table["2020"].isna().tolist() == [True, False]


def test_what_is_left_out_or_doubtful_is_told():
    with collected_warnings() as notes:
        table = read("sex,a,b\n,mm,g\nmale,1,2\nMale,3\nmale,5,6\nmale,7,8\nTotal,16,16\n")
    assert table["a"].tolist() == [1, 3, 5, 7]
    for words in ("skipped line 2", "'Total'", "from line 4", "'male' and 'Male'"):
        assert any(words in note for note in notes)


def test_sheets():
    book = workbook(About=[["Notes"]], Data=[["x"], [1], [2]], More=[["y"], [3]])
    with pytest.warns(it.DataWarning, match="largest sheet, 'Data'"):
        assert list(read(book)) == ["x"]
    assert list(read(book, sheet="more")) == ["y"]
    with pytest.raises(it.InputError, match=r"no sheet 'z'.*'Data'"):
        read(book, sheet="z")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\n,,\n", "no rows"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n1,2\n3,4,5\n6,7\n", "line 4 has more cells"),
        ("a,b\n" + "1,2\n" * 500 + "3,4,5\n", "line 502 has more cells"),
        ('a,b\n1,2\n3,4\n5,"6\n7,8\n', "line 4"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "text"),
    ],
)
def test_bad_files_are_named(content, cause):
    with pytest.raises(it.InputError, match=f"t.csv.*{cause}"):
        read(content)


@pytest.mark.parametrize(
    ("module", "limit"),
    [(tables, "MAX_BYTES"), (grids, "MAX_ROWS"), (grids, "MAX_COLUMNS"), (grids, "MAX_CELLS")],
)
def test_limits(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(it.InputError, match="limit"):
        read("a,b,c\n" + "1,2,3\n" * 300)


def test_a_workbook_that_would_fill_memory_is_refused(monkeypatch):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(stream)
    with pytest.raises(it.InputError, match="spans 16,384,000,000 cells"):
        read(stream.getvalue())
    unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", unpacked - 1)
    with pytest.raises(it.InputError, match="unpacks"):
        read(stream.getvalue())


@pytest.mark.parametrize("way", [*SAVED, "plain", "total", "long row"])
def test_some_columns_are_as_in_the_whole_table(data, monkeypatch, way):
    monkeypatch.setattr(delimited, "CHUNK_CELLS", 400)
    rows = list(csv.reader((data / "table-penguins" / "penguins.csv").read_text().splitlines()))
    ways = SAVED | {"plain": written, "total": lambda rows: written([*rows, ["Total", *rows[1][1:]]])}
    if way == "long row":
        with pytest.raises(it.InputError, match="line 301 has more cells"):
            read(written([*rows[:300], [*rows[1], "x"], rows[1][1:], *rows[300:]]), columns="sex")
        return
    with collected_warnings():
        some, whole = (read(ways[way](rows), columns=names) for names in (["SEX", "body_mass_g"], ()))
    pd.testing.assert_frame_equal(some, whole[["body_mass_g", "sex"]])
