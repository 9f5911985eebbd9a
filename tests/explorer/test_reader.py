"""What every view does with an upload, without a browser."""

import gzip
import io
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bokeh.document import Document
from hypothesis import given
from hypothesis import strategies as st
from panel.io.state import set_curdoc

import infotiles as it
from infotiles.frontend.previews import first_lines, first_rows
from infotiles_explorer.runtime.files import File
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.shell.reader.findings import named_in
from infotiles_explorer.shell.upload import numbered
from infotiles_explorer.views import VIEWS

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")

ROWS = np.random.default_rng(0).normal(size=(20, 16)).round(2)
# It is both a table and labelled signals.
GOOD = pd.DataFrame(ROWS).add_prefix("t").assign(label=["a", "b"] * 10).to_csv(index=False).encode()
BAD = b"PK\x03\x04 cut short"
TEXT = "Preise €\r\n\r\na\tb\r\n1\t2\r\n"
NUMBERED = "1 │ Preise €\n2 │ \n3 │ a → b\n4 │ 1 → 2"


@pytest.fixture(autouse=True)
def document():
    """Widgets report to one."""
    with set_curdoc(Document()):
        yield


def opened(name, **query):
    schema = VIEWS[name].schema({})
    state, problems = schema.read(query)
    assert not problems
    return VIEWS[name](Store(schema, state), lambda _: None)


def read(view):
    """As the page does before it computes the view."""
    finding = None
    with suppress(it.InputError):
        for finding in view.reader.compute(view.state):
            view.reader.draw(finding)
    return finding


def upload(view, content, name="t.csv"):
    view.reader.receive((File(name, content),))
    return read(view)


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "blank", "query"),
    [
        ("cells", {"mode": "table"}, {"x": "t1", "cuts": "2", "labels": "t2"}),
        ("table", {"data": "upload"}, {"target": "t1", "picks": "1", "labels": "t2"}),
        ("bank", {"data": "upload", "tab": "data"}, {"sample_rate": "12000", "lam": "0.5", "k": "3"}),
        ("tiles", {"data": "upload"}, {"sample_rate": "12000", "upto": "3", "frame": "8", "mono": "true"}),
    ],
)
def test_a_links_settings_wait_for_the_first_files_that_are_read_and_no_later_ones(name, blank, query):
    link = blank | query | {"decimal": ".", "header": "1"}
    view = opened(name, **link)
    assert upload(view, BAD).has_failed
    view.change("sheet", "tried in vain")
    assert not upload(view, GOOD).has_failed
    assert view.store.query() == link
    assert not upload(view, GOOD).has_failed
    assert view.store.query() == blank


def test_chosen_columns_last_until_another_sheet_has_been_read():
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        for sheet in "ab":
            pd.DataFrame(ROWS).add_prefix(sheet).to_excel(writer, sheet_name=sheet, index=False)
    view = opened("table", data="upload", sheet="a", target="a1")
    upload(view, book.getvalue(), "t.xlsx")
    for sheet, target in [("wrong", "a1"), ("a", "a1"), ("b", "")]:
        view.change("sheet", sheet)
        read(view)
        assert view.state.target == target


def test_hand_made_bands_last_until_other_signals_have_been_read():
    view = opened("bank", tab="edit", splits="3")
    start = view.state
    upload(view, BAD)
    view.reader.go_back()
    assert view.state == start
    upload(view, BAD)
    view.change("data", "vowels")
    assert view.state.splits == "3"
    upload(view, GOOD)
    assert not view.state.splits

    view.change("splits", "1")
    for option, wrong in [("label", "nothing"), ("header", "first")]:
        view.change(option, wrong)
        assert read(view).has_failed
        view.change(option, "")
        assert not read(view).has_failed
    start = view.state
    upload(view, BAD)
    upload(view, BAD)
    view.reader.go_back()
    assert (view.state, start.splits) == (start, "1")


@pytest.mark.parametrize("name", ["cells", "table"])
def test_a_tables_options_reach_its_script(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"0{n % 9 + 1}/02/2024^{n},5^00{n % 3}^{n % 7 or '-9,9'}" for n in range(60)]
    Path("t.csv").write_bytes("\n".join(["title", "day^µ^code^level", *rows]).encode("mac-roman"))
    options = {"header": "2", "separator": "^", "decimal": ",", "dayfirst": "false", "na": "-9,9; none"}
    view = opened(name, **options, encoding="mac-roman", labels="code", tab="pairs")
    finding = upload(view, Path("t.csv").read_bytes())
    assert finding.rows.split()[:8] == ["day", "µ", "code", "level", "2024-01-02", "0.5", "000", "(missing)"]
    exec(view.recipe(view.state).script(), scope := {})
    assert first_rows(scope["data"]) == finding.rows
    assert finding.line == f"t.csv: {scope['data'].attrs['understood']}."


def test_a_sensor_logs_options_reach_its_script(tmp_path, monkeypatch, rng):
    monkeypatch.chdir(tmp_path)
    log = pd.DataFrame(rng.normal(size=(800, 3)), columns=list("abc"))
    log.assign(tick=np.arange(800) * 4, act=np.repeat(["sit", "run"], 400)).to_csv("t.csv", index=False)
    view = opened(
        "bank", rows="samples", time="tick", time_unit="ms", channels="a, c", label="act", frame="32"
    )
    finding = upload(view, Path("t.csv").read_bytes())
    exec(view.recipe(view.state).script(), scope := {})
    assert (scope["signals"].sample_rate, scope["signals"].frames.shape[1:]) == (250, (2, 32))
    assert finding.line == f"t.csv: {scope['signals'].layout}."
    assert finding.lines.startswith(" 1 │ a,b,c,tick,act\n")


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ("line 3 has more cells than the header; put quotes, or set separator or header", "separator header"),
        ("column 'set label': '1,234' may have decimals; set decimal to '.' or ','", "decimal"),
        ("a file's rows have no unit; set time_unit or sample_rate", "time_unit sample_rate"),
        ("header must be a whole number", "header"),
        ("no frame lies within a stretch; set a shorter frame", "frame"),
        ("it has no rows of data", ""),
    ],
)
def test_the_options_that_a_message_names(message, named):
    assert named_in(message, VIEWS["bank"].defaults.reading) == set(named.split())


@pytest.mark.parametrize(
    "files",
    [
        {"t.csv": TEXT.encode("utf-8-sig")},
        {"t.csv": TEXT.encode("utf-16")},
        {"t.csv.gz": gzip.compress(TEXT.encode())},
        {"t.zip": zipped({"t.csv": TEXT, "README.md": "words"})},
    ],
)
def test_a_preview_numbers_the_lines_as_messages_do(files):
    assert first_lines(files) == NUMBERED


def test_a_preview_follows_the_message():
    files = {"1.txt": b"one", "11.txt": b"\n".join(b"%d" % n for n in range(1, 2000)), "a.wav": bytes(9)}
    assert first_lines(files) == first_lines(files, "a.wav is damaged") == "1.txt\n11.txt\na.wav"
    lines = first_lines(files, "11.txt, line 1,500: wrong").split("\n")
    assert (lines[0], *lines[-2:]) == ("11.txt", "  10 │ 10", "1500 │ 1500")
    assert first_lines({"t.csv": b"a\xa3"}, encoding="utf-8") == "1 │ a\ufffd"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_a_long_file_is_previewed_in_its_encoding(encoding):
    content = ("\ufeff" * encoding.endswith("be") + "éé,üü\n" * 50_000).encode(encoding)
    assert first_lines({"t.csv": content}).startswith(" 1 │ éé,üü\n")


def test_a_workbook_is_previewed_even_under_a_wrong_sheet():
    pd.DataFrame({"a": [1], "b": ["x"]}).to_excel(buffer := io.BytesIO(), index=False, startrow=1)
    assert first_lines({"t.xlsx": buffer.getvalue()}, sheet="none") == "1 │ \n2 │ a → b\n3 │ 1 → x"


@given(st.sampled_from(["t.csv", "t.gz", "t.zip", "t.xlsx"]), st.binary(max_size=20), st.integers(0, 150))
def test_any_bytes_have_a_preview(name, noise, at):
    for content in (GOOD, gzip.compress(GOOD), zipped({"t.csv": TEXT})):
        for changed in (content[:at] + noise, content[:at] + noise + content[at + len(noise) :]):
            assert len(first_lines({name: changed})) < 4000


def test_files_that_share_a_name_are_numbered():
    names = ["1.png", "1.png", "1 (2).png", "1.png", "a.csv.gz", "a.csv.gz", "x", "x"]
    expected = ["1.png", "1 (3).png", "1 (2).png", "1 (4).png", "a.csv.gz", "a (2).csv.gz", "x", "x (2)"]
    assert numbered(names) == expected
