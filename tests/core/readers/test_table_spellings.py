"""Headers, comments and values that are easy to misread."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import infotiles as it

VALUES = np.random.default_rng(0).normal(50, 3, (30, 3)).round(1)


def read(text, **options):
    return it.read_table("t.csv", content=text.encode() if isinstance(text, str) else text, **options)


def lines(separator=",", before="", values=VALUES):
    return "".join(before + separator.join(map(str, row)) + "\n" for row in values)


def column(cells, **options):
    return read("x;k\n" + "".join(f"{cell};1\n" for cell in cells), **options)["x"].tolist()


@pytest.mark.parametrize("form", ["£{}", "€{}", "{} €", "¥ {}", "{} °C", "{}mm", "{} m/s²"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("count", [3, 30])
def test_signs_and_units_are_no_part_of_a_number(form, encoding, count):
    text = "price,y\r\n" + "".join(f"{form.format(a)},{b}\r\n" for a, b, _ in VALUES[:count])
    assert read(text.encode(encoding))["price"].tolist() == VALUES[:count, 0].tolist()


@pytest.mark.parametrize(
    ("word", "encoding"), [("Москва", "cp1251"), ("東京 大阪", "cp932"), ("Gdańsk Łódź", "cp1250")]
)
def test_other_code_pages_are_read_and_named(word, encoding):
    table = read(("town,x\n" + f"{word},1.5\n" * 20).encode(encoding))
    assert table["town"][0] == word
    assert "encoding " in table.attrs["understood"]


def test_what_was_understood_is_said():
    with pytest.warns(it.DataWarning, match="skipped line 4"):
        table = read("Survey\n\nbill;mass\n[mm];[g]\n39,1;3750\n40,3;3800\n41;3900\n")
    assert table.attrs["understood"] == (
        "3 rows of 2 columns, semicolons between cells, header on line 3, decimal comma, "
        "'bill' in mm, 'mass' in g"
    )


def test_a_few_quantities_are_classes_and_mixed_units_are_doubted():
    assert column(["4G", "5G"] * 20) == ["4G", "5G"] * 20
    assert column(["5 g", "7 g", "9 g"]) == [5, 7, 9]
    assert column(["1:10", "1:20"] * 20) == ["1:10", "1:20"] * 20
    with pytest.warns(it.DataWarning, match="line 32.*'500 g' is not in kg"):
        column([*(f"{value} kg" for value in VALUES[:, 0]), "500 g"])


@pytest.mark.parametrize(
    "names",
    [
        "2019,2020,2021",
        "2020,2010,1995",
        "400.5,401,401.5",
        "1,2,3",
        "0,1,2",
        "1/22/20,1/23/20,1/24/20",
        "10 Hz,20 Hz,40 Hz",
    ],
)
@pytest.mark.parametrize("corner", ["", "country,"])
def test_numbers_that_name_columns(names, corner):
    table = read(corner + names + "\n" + lines(before="Peru," * bool(corner)))
    assert list(table) == (corner + names).split(",")
    np.testing.assert_array_equal(table.iloc[:, -3:], VALUES)


def test_two_unnamed_columns_from_pandas():
    assert read(pd.DataFrame(VALUES[:, :2]).to_csv(index=False)).shape == (30, 2)
    with pytest.warns(it.DataWarning, match="set header to 0"):
        assert read(pd.DataFrame(VALUES[:, :2] - 50).to_csv(index=False)).shape == (30, 2)


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n0.1,0.995\n0.2,0.98\n0.3,0.955\n",
        "0,1\n1,1\n1,0\n0,0\n",
        "1,2,3\n5,1,7\n2,2,9\n4,4,4\n",
        "1990,1995\n1971,2020\n2001,2003\n1950,1999\n",
    ],
)
def test_a_first_row_like_the_others_is_data(text):
    assert len(read(text)) == 4


def test_words_without_a_header():
    text = "red,small\nblue,small\nred,big\n"
    assert len(read(text)) == len(read("colour,size\n" + text)) == 3
    assert len(read(("colour,size\n" + text) * 2)) == 6
    with pytest.warns(it.DataWarning, match="set header to 0"):
        read("ann,red\nbob,blue\neve,red\n")


def test_flagged_numbers_keep_their_header_and_rows():
    text = "geo\t2019 \t2020 \n" + "AT\t12.5 p\t: \nBE\t13.1 \t14.2 e\nBG\t3.1 \t4.2 \n" * 3
    with pytest.warns(it.DataWarning, match="is a word among numbers"):
        table = read(text)
    assert (list(table), len(table)) == (["geo", "2019", "2020"], 9)


@pytest.mark.parametrize("mark", "#%")
@pytest.mark.parametrize("separator", [" ", ",", "\t"])
@pytest.mark.parametrize(
    "names", ["{mark} a{0}b{0}c\n", "a{0}b{0}c\n", "{mark} a{0}b{0}c\n{mark} [s]{0}[m]{0}[m]\n"]
)
@pytest.mark.parametrize("count", [1, 300])
def test_comments_are_skipped(mark, separator, names, count):
    comments = f'{mark} Means\n{mark}\n{mark}Use freely, with credit, "and at your own risk\n' * count
    body = (
        lines(separator, values=VALUES[:9])
        + f"{mark} moved, again, to a new, dry site\n"
        + lines(separator, values=VALUES[9:])
    )
    table = read(comments + names.format(separator, mark=mark) + body + f"{mark} end\n")
    assert list(table) == ["a", "b", "c"]
    np.testing.assert_array_equal(table, VALUES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#,x\n1,5\n2,7\n", {"#": [1, 2], "x": [5, 7]}),
        ("% fat,x\n1,5\n2,7\n", {"% fat": [1, 2], "x": [5, 7]}),
        ("hue,x\n#f00,5\n#0f0,7\n", {"hue": ["#f00", "#0f0"], "x": [5, 7]}),
        ("#f00,5\n#0f0,7\n", {"1": ["#f00", "#0f0"], "2": [5, 7]}),
        (
            "#f00,5\n#0f0,7\n#00f,9\n#111,2\nred,3\n",
            {"1": ["#f00", "#0f0", "#00f", "#111", "red"], "2": [5, 7, 9, 2, 3]},
        ),
        ("what,x\nmass,5\n% change,7\n", {"what": ["mass", "% change"], "x": [5, 7]}),
    ],
)
def test_a_mark_need_not_begin_a_comment(text, expected):
    assert read(text).to_dict("list") == expected


def test_spaces_and_then_a_tab():
    table = read("".join(f'{a}   {b}  {c}\t"model {a}"\n' for a, b, c in VALUES))
    np.testing.assert_array_equal(table.iloc[:, :3], VALUES)
    assert table["4"][0] == f"model {VALUES[0, 0]}"


def test_na_may_be_a_label():
    with pytest.warns(it.DataWarning, match="name the column in labels"):
        assert pd.isna(column(["NA", "EU", "AS"])[0])
    assert column(["NA", "EU", "AS"], labels="x") == ["NA", "EU", "AS"]
    assert pd.isna(column(["NA", "EU", "AS"], labels="x", na="NA")[0])


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("1/13/45", "1945-01-13"),
        ("1/13/29", "2029-01-13"),
        ("13-Jan-30", "1930-01-13"),
        ("Jan 13, 65", "1965-01-13"),
        ("13 Jan 2045", "2045-01-13"),
        ("2024-01-13 10:00 GMT+2", "2024-01-13 08:00"),
        ("13 Jan 2024 10:00:00 UTC-03:30", "2024-01-13 13:30"),
        ("1/13/2024 10:00 PM GMT+0100", "2024-01-13 21:00"),
    ],
)
def test_years_and_zones(cell, moment):
    assert column([cell] * 2) == [pd.Timestamp(moment)] * 2


def test_durations_are_seconds():
    assert column(["0:57:41", "26:00:01.5", "1 days 00:00:02", "-0:00:30", "1:00:00 PM"]) == [
        3461,
        93601.5,
        86402,
        -30,
        46800,
    ]
    with pytest.warns(it.DataWarning, match="hours or with minutes"):
        column(["59:30", "1:02:10"])
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for cell in ("x", datetime.timedelta(minutes=5), datetime.timedelta(hours=30), datetime.time(1, 0, 1)):
        book.active.append([cell])
    book.save(stream)
    assert read(stream.getvalue())["x"].tolist() == [300, 108000, 3601]


def test_columns_with_different_marks_do_not_vouch_for_a_third():
    with pytest.warns(it.DataWarning, match="'4.044' may have decimals or thousands"):
        read("a;mass;b;c\n40,4;4.044;7.68608;-23.54198\n41,9;3.079;9.96026;-23.19837\n")
