"""Tables that are packed, or that state their own columns."""

import gzip
import io
import json
import sys
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import infotiles as it
from infotiles.readers.tables import cells, packed, typed

TABLE = pd.DataFrame(
    {
        "mass": [1.5, np.nan, -3.25, 4.044],
        "count": [1, 2, 3, 4],
        "kind": ["tit", "snowy owl", "é", "tit"],
        "day": pd.to_datetime(["2024-01-13", "2024-02-01", "2024-03-05", "2024-04-02"]).as_unit("us"),
    }
)
CSV = TABLE.to_csv(index=False).encode()
ARFF = """% Birds
@RELATION birds
@attribute\tmass\tinteger
@ATTRIBUTE count NUMERIC
@attribute 'kind' {tit, 'snowy owl', é}
@attribute day date "yyyy-MM-dd"
@data
1.5,1,tit,2024-01-13
?, 2, 'snowy owl', "2024-02-01"
% A remark
{0 -3.25, 1 3, 2 é, 3 2024-03-05}
4.044,4,tit,2024-04-02
"""


def zipped(**files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return stream.getvalue()


def saved(write, **options):
    write(stream := io.BytesIO(), **options)
    return stream.getvalue()


def as_json(orient, **options):
    return TABLE.to_json(orient=orient, date_format="iso", **options).encode()


FILES = {
    "t.csv.gz": gzip.compress(CSV, mtime=0),
    "t.zip": zipped(t_csv=CSV, README=b"Birds"),
    "book.zip": zipped(t_xlsx=saved(TABLE.to_excel, index=False)),
    "t.parquet": saved(TABLE.to_parquet),
    "polars.parquet": saved(pl.from_pandas(TABLE).write_parquet),
    "t.feather": saved(TABLE.to_feather),
    "polars.arrow": saved(pl.from_pandas(TABLE).write_ipc, compression="zstd"),
    **{f"{orient}.json": as_json(orient) for orient in ("records", "columns", "index", "split")},
    "table.json": as_json("table", index=False),
    "lists.json": json.dumps(
        {name: list(part.values()) for name, part in json.loads(as_json("columns")).items()}
    ).encode(),
    "t.jsonl": as_json("records", lines=True),
    "windows.ndjson": as_json("records", lines=True).decode().replace("\n", "\r\n\r\n").encode("utf-16"),
    "t.jsonl.gz": gzip.compress(as_json("records", lines=True), mtime=0),
    "t.arff": ARFF.encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_table(name):
    pd.testing.assert_frame_equal(it.read_table(name, content=FILES[name]), TABLE)


def test_what_a_format_declares_is_kept():
    table = pd.DataFrame(
        {"code": pd.Categorical(["1", "2"]), "region": ["NA", "EU"], "lap": pd.to_timedelta([1, 90], "s")}
    )
    found = it.read_table("t.parquet", content=saved(table.set_index("region").to_parquet))
    assert found.to_dict("list") == {"code": ["1", "2"], "lap": [1, 90], "region": ["NA", "EU"]}


def test_nested_records_are_flattened_and_lists_are_named():
    with pytest.warns(it.DataWarning, match="left out 'tags'"):
        table = it.read_table(
            "t.json", content=b'{"rows": [{"at": {"x": 1}, "tags": [1]}, {"at": {"x": 2}}]}'
        )
    assert table.to_dict("list") == {"at.x": [1, 2]}


def test_one_of_several_tables_in_a_zip():
    content = zipped(a_csv=b"a\n1\n2\n", b_csv=b"b\n1\n2\n")
    with pytest.raises(it.InputError, match=r"set sheet to one of 'a\.csv', 'b\.csv'"):
        it.read_table("t.zip", content=content)
    assert list(it.read_table("t.zip", content=content, sheet="b.csv")) == ["b"]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("t.pdf", b"%PDF-1.4\n1 0 obj\n", "PDF"),
        ("t.xls", b"<html><table><tr><td>1", "HTML"),
        ("t.h5", b"\x89HDF\r\n\x1a\n" + bytes(range(200)), "HDF5"),
        ("t.pkl", saved(TABLE.to_pickle), "pickle"),
        ("t.csv.xz", saved(TABLE.to_csv, compression="xz"), "XZ"),
        ("t.sav", b"$FL2@(#) IBM SPSS" + bytes(range(200)), "SPSS"),
        ("t.dta", saved(TABLE[["mass"]].to_stata), "DTA"),
    ],
)
def test_a_format_that_is_not_read_is_named(name, content, kind):
    with pytest.raises(it.InputError, match=f"not read from {kind} files"):
        it.read_table(name, content=content)


def test_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(it.InputError, match=r"infotiles\[arrow\]"):
        it.read_table("t.parquet", content=FILES["t.parquet"])


@pytest.mark.parametrize("name", FILES)
def test_the_limit_of_cells_holds_in_every_format(monkeypatch, name):
    monkeypatch.setattr(cells, "MAX_CELLS", 3)
    with pytest.raises(it.InputError, match="limit"):
        it.read_table(name, content=FILES[name])


def test_unpacked_sizes_are_limited(monkeypatch):
    repeats = pd.DataFrame({"text": ["x" * 1000] * 2000})
    monkeypatch.setattr(typed, "MAX_COLUMNAR_BYTES", 10**6)
    monkeypatch.setattr(packed, "MAX_BYTES", 10**6)
    text = repeats.to_csv().encode()
    for content in (
        saved(repeats.to_parquet),
        saved(repeats.to_feather),
        gzip.compress(text),
        zipped(t_csv=text),
    ):
        assert len(content) < 10**5
        with pytest.raises(it.InputError, match="limit"):
            it.read_table("t", content=content)


@pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
@settings(max_examples=300)
@given(
    st.sampled_from(sorted(FILES)),
    st.floats(0, 1),
    st.binary(max_size=4) | st.text('[]{}",:1e\n', max_size=4).map(str.encode),
    st.sampled_from([0, 1, 9999]),
)
def test_any_bytes_give_a_table_or_an_input_error(name, where, noise, cut):
    good = FILES[name]
    at = int(where * len(good))
    with suppress(it.InputError):
        assert not it.read_table(name, content=good[:at] + noise + good[at + cut * len(noise) :]).empty
