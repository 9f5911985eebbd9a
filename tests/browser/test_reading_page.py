"""What the page says of an upload, and the controls that change how it is read."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")

MARKUP = "<img src=x onerror=console.error(1)> $$\\bad{$$"
OPACITY = """{
    let [opacity, view] = [1, Bokeh.index.find_one(model)]
    for (; view; view = view.parent) if (view.el) opacity *= +getComputedStyle(view.el).opacity
    return opacity
}"""


def is_faded(page, name):
    return page.read(name, f"(() => {OPACITY})()") < 0.5


def box(page, label):
    return page.page.get_by_role("textbox", name=label)


def type_in(page, label, text):
    box(page, label).fill(text)
    box(page, label).press("Enter")


def upload_all(page, *files):
    parts = [{"name": name, "mimeType": "text/csv", "buffer": content} for name, content in files]
    page.page.locator("input[type=file]").set_input_files(parts)


def table_of(rng, columns, **others):
    return pd.DataFrame(rng.normal(size=(90, columns))).add_prefix("c").assign(**others)


def test_a_message_brings_the_files_lines_and_the_control_that_it_names(visit, rng):
    page = visit("view=cells&mode=table")
    page.says("message", "Upload a table")
    days = [f"0{day}/02/2024" for day in range(1, 10)] * 10
    page.upload("wide.odd", table_of(rng, 6, **{MARKUP: days}).to_csv(index=False).encode())
    page.says("doubts", "set dayfirst")
    assert page.text("preview").startswith(f" 1 │ c0,c1,c2,c3,c4,c5,{MARKUP}\n 2 │ ")
    assert not page.page.locator("img[src^=x]").count()
    assert not box(page, "Separator").is_visible()
    page.choose("Dates (dayfirst)", "Month first")
    page.says("preview", "2024-03-02")
    page.until(lambda: len(page.column("pairs", "value")) == 49)

    page.upload("bad.csv", b"a,b\n" + b"1,2\n" * 300 + b"1,2,3,4\n1,2\n")
    page.says("preview", "302 │ 1,2,3,4")
    box(page, "Separator").wait_for()
    page.until(lambda: is_faded(page, "matrix"))
    page.press("Go back to the last data")
    page.says("understood", "wide.odd")
    page.until(lambda: page.query().get("dayfirst") == "false" and not is_faded(page, "matrix"))

    page.upload("narrow.csv", table_of(rng, 2).to_csv(index=False).encode())
    page.says("caption", "permutations")
    page.until(lambda: len(page.column("pairs", "value")) == 4 and "dayfirst" not in page.query())


@pytest.mark.walk
def test_a_wrong_sheet_fades_the_figure_and_namesakes_are_both_kept(visit, rng):
    page = visit("view=table&data=upload&tab=pairs")
    page.says("message", "Upload a table")
    table_of(rng, 3).to_excel(book := io.BytesIO(), index=False, sheet_name="Birds")
    page.upload("book.xlsx", book.getvalue())
    page.says("caption", "permutations")
    page.press("Change how it is read")
    type_in(page, "Sheet", "Bees")
    page.says("message", "its sheets are 'Birds'")
    page.until(lambda: is_faded(page, "matrix") and "1 │ c0 → c1 → c2" in page.text("preview"))
    type_in(page, "Sheet", "Birds")
    page.until(lambda: not is_faded(page, "matrix"))

    upload_all(page, *(("t.csv", table_of(rng, 3)[:rows].to_csv(index=False).encode()) for rows in (80, 90)))
    page.says("compare about", "t.csv: 80 rows, 3 columns. t (2).csv: 90 rows")
    assert "share a name" in page.text("message")
    page.upload("paper.pdf", b"%PDF-1.7\n\0\xff" * 9)
    page.says("message", "PDF")


@pytest.mark.walk
def test_the_stated_limit_holds_for_one_file_and_for_several(visit, tmp_path):
    page = visit("view=table&data=upload")
    page.says("message", "Upload a table")
    for name, size in {"a.csv": 50 * 10**6, "b.csv": 10**7}.items():
        (tmp_path / name).write_bytes(bytes(size))
    page.page.locator("input[type=file]").set_input_files(tmp_path / "a.csv")
    page.says("understood", "a.csv could not be read")
    (tmp_path / "a.csv").write_bytes(bytes(45 * 10**6))
    page.page.locator("input[type=file]").set_input_files(sorted(tmp_path.glob("*.csv")))
    page.says("message", "The limit is 50 MB")


@pytest.mark.walk
@pytest.mark.parametrize(("view", "caption"), [("bank", "data caption"), ("tiles", "caption")])
def test_a_sensor_log_is_read_as_the_controls_say(visit, rng, tmp_path, monkeypatch, view, caption):
    monkeypatch.chdir(tmp_path)
    log = pd.DataFrame(rng.normal(size=(3200, 3)), columns=["ax", "ay", "az"])
    log.insert(0, "time", np.arange(3200) / 50)
    log.assign(activity=np.repeat(["sit", "run"] * 4, 400)).to_csv("log.csv", index=False)
    page = visit(f"view={view}&data=upload&tiles=2")
    page.says("message", "Upload recordings")
    page.upload("log.csv", Path("log.csv").read_bytes())
    page.says("understood", "50 Hz, 3 channels")
    assert page.text("preview").startswith(" 1 │ time,ax,ay,az,activity\n")
    page.press("Change how it is read")
    type_in(page, "Channels to read", "ax, az")
    page.says("understood", "50 Hz, 2 channels")
    page.until(lambda: page.text(caption) and not is_faded(page, caption))
    script = page.download("A script").decode()
    assert "channels=['ax', 'az']" in script
    exec(script, {})

    page.upload("again.csv", Path("log.csv").read_bytes())
    page.says("understood", "50 Hz, 3 channels")
    assert box(page, "Channels to read").input_value() == ""


@pytest.mark.walk
def test_hand_made_bands_outlast_a_failed_upload(visit):
    page = visit("view=bank&tab=edit&depth=3&splits=3")
    page.says("edit caption", "Your 3 bands")
    page.upload("sound.m4a", b"\0\0\0\x20ftypM4A " + bytes(99))
    page.says("message", "M4A")
    assert page.query()["splits"] == "3"
    page.press("Go back to the last data")
    page.until(lambda: page.query() == {"view": "bank", "tab": "edit", "depth": "3", "splits": "3"})
    page.until(lambda: not is_faded(page, "edit caption"))
