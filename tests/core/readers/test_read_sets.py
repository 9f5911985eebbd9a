import gzip
import io
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import infotiles as it
from infotiles.readers.sets import pixels

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning", "ignore::UserWarning:PIL")
GREY = (np.arange(48).reshape(6, 8) * 5).astype(np.uint8)


def saved(image, format="PNG", **options):
    image = image if isinstance(image, Image.Image) else Image.fromarray(image)
    image.save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(np.rot90(GREY), exif=exif)


SPELLINGS = {
    "a.pgm": saved(GREY, "PPM"),
    "a.BMP": saved(GREY, "BMP"),
    "a.tif": saved(GREY, "TIFF"),
    "a.gif": saved(GREY, "GIF"),
    "a.webp": saved(GREY, "WEBP", lossless=True),
    "a.jpg": saved(GREY, "JPEG", quality=100),
    "palette.png": saved(Image.fromarray(GREY).convert("RGB").quantize()),
    "opaque.png": saved(Image.fromarray(GREY).convert("RGBA")),
    "alpha.png": saved(np.dstack([np.full_like(GREY, 255), GREY])),
    "deep.png": saved(GREY.astype(np.uint16) * 257),
    "deep.pgm": saved(GREY.astype(np.uint16) * 257, "PPM"),
    "big-endian.tif": saved((GREY.astype(np.uint16) * 257).astype(">u2"), "TIFF"),
    "float.tif": saved((GREY / 255).astype(np.float32), "TIFF"),
    "turned.png": turned(),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_one_picture_however_it_is_saved(name):
    image = it.read_sets({name: SPELLINGS[name], "z.png": saved(GREY)}).sets[0]
    np.testing.assert_allclose(image, GREY[..., np.newaxis] / 255, atol=0.01 if "jpg" in name else 1e-6)


def test_a_zip_of_large_pictures_is_shrunk_sorted_and_classed():
    picture = saved(np.full((900, 1200, 3), [255, 0, 0], np.uint8))
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in ("cup10__2.png", "cup2__10.png", "cup2__9.png", "labels.csv", "__MACOSX/._x.png"):
            archive.writestr(f"all/{name}", picture)
    with pytest.warns(it.DataWarning, match="left out 'labels.csv'"):
        sets = it.read_sets({"all.zip": stream.getvalue()})
    assert sets.names == ("cup2__9.png", "cup2__10.png", "cup10__2.png")
    assert sets.classes == ("cup2", "cup2", "cup10")
    np.testing.assert_allclose(sets.sets[0], np.full((96, 128, 3), [1, 0, 0]), atol=1e-5)


def test_tables_are_matched_by_header_and_cleaned():
    first = pd.DataFrame({"x": [3, 1, None, 4, 1], "y": [2, 7, 1, 8, 2], "unit": 1, "who": "me"})
    second = first[::-1].reset_index(drop=True)[["who", "unit", "y", "x"]].rename(columns=str.upper)
    sets = it.read_sets({"a.csv": first.to_csv().encode(), "b.tsv": second.to_csv(sep="\t").encode()})
    assert (sets.columns, sets.classes) == (("x", "y"), None)
    assert sets.sets[0].tolist() == sets.sets[1][::-1].tolist() == [[3, 2], [1, 7], [4, 8], [1, 2]]
    for words in ("no numbers: 'who'", "count the rows", "dropped 2 of 10", "constant: 'unit'"):
        assert any(words in note for note in sets.notes)


def test_one_table_is_split_by_its_only_likely_column():
    sets = it.read_sets({"t.csv": b"set,v\n1.10,0.5\n1.1,1.5\n1.10,2.5\n1.1,3.5\n,9\n"}, by="SET")
    assert dict(zip(sets.names, (each.ravel().tolist() for each in sets), strict=True)) == {
        "1.1": [1.5, 3.5],
        "1.10": [0.5, 2.5],
    }
    sets = it.read_sets({"t.csv": b"trial,v\n10,0.5\n2,1.5\n10,2.5\n2,3.5\n"})
    assert sets.names == ("2", "10")
    assert "took the column 'trial'" in sets.notes[0]


GOOD = b"x,y\n1,5\n2,3\n4,4\n"
FRAME = pd.DataFrame({"x": [1, 2, 4], "y": [5, 3, 4]})


def test_tables_of_every_format_are_sets_and_notes_on_them_are_not():
    FRAME.to_feather(feather := io.BytesIO())
    tables = {
        "a.csv": GOOD,
        "b.csv.gz": gzip.compress(GOOD),
        "c.parquet": FRAME.to_parquet(),
        "d.feather": feather.getvalue(),
        "e.json": FRAME.to_json(orient="records").encode(),
        "f.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
        "g.arff": b"@relation r\n@attribute x real\n@attribute y real\n@data\n1,5\n2,3\n4,4\n",
    }
    others = {"a.json": tables["e.json"], "about.json": b'[{"who": "me"}]', "photo.heic": b"?"}
    sets = it.read_sets(tables | others)
    assert sets.names == tuple(tables)
    assert all(each.tolist() == FRAME.to_numpy().tolist() for each in sets)
    assert all(words in " ".join(sets.notes) for words in [*others, "HEIC files are not read"])


def test_images_are_not_outnumbered_by_their_notes():
    files = {f"{name}.png": saved(GREY) for name in "ab"} | dict.fromkeys(["a.json", "b.png.json"], b"{}")
    assert it.read_sets(files).names == ("a.png", "b.png")


def test_options_reach_every_table_and_the_reading_is_stated():
    files = dict.fromkeys(["a.csv", "b.csv"], b"7;8\n1,5;-9\n2,5;3\n4,5;4\n")
    sets = it.read_sets(files, header=1, separator=";", decimal=",", na="-9")
    assert (sets.columns, sets.sets[1].tolist()) == (("7", "8"), [[2.5, 3], [4.5, 4]])
    assert sets.understood.startswith("a set for each table; a.csv has 3 rows of 2 columns")


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({}, {}, "no images or tables"),
        ({"a.png": saved(GREY)}, {}, "only one set"),
        ({"a.heic": b"?", "b.heic": b"?"}, {}, "HEIC files are not read"),
        ({"a.png": saved(GREY), "b.heic": b"?"}, {}, "only one image.*HEIC files are not read"),
        (
            {"a.csv": b"x,m\n,kg\n7,1\n4,2\n", "b.csv": b"x,m\n,g\n1,5\n3,7\n"},
            {},
            "'kg' in a.csv, but in 'g' in b.csv",
        ),
        ({"a.png": saved(GREY), "b.png": saved(GREY)[:50]}, {}, "b.png is truncated"),
        ({"a.png": saved(GREY), "b.png": saved(GREY)}, {"by": "x"}, "by splits one table"),
        (dict.fromkeys(["a.csv", "b.csv", "c.csv"], GOOD), {"most": 2}, "3 sets, and the limit is 2"),
        ({"a.csv": GOOD, "sub/b.csv": b""}, {}, "sub/b.csv: it is empty"),
        ({"a.csv": GOOD, "b.csv": b"x,z\n1,2\n"}, {}, "b.csv differ from those of a.csv in 'y', 'z'"),
        ({"a.csv": GOOD, "b.csv": b"x,y\n1,a\n2,b\n"}, {}, "b.csv, the column 'y' must hold numbers"),
        ({"a.csv": GOOD, "b.csv": b"x,y\n1,1\n2,2\n3,oops\n"}, {}, "line 4, column 'y'"),
        ({"a.csv": GOOD, "b.csv": b"x,y\n1,NA\n2,NA\n"}, {}, "'b.csv' is empty.*'y'"),
        ({"a.csv": GOOD, "b.csv": b"x,y\n1,inf\n2,3\n"}, {}, "infinite value in 'y'"),
        ({"a.csv": GOOD, "b.csv": GOOD}, {"columns": "x,w"}, "no column 'w'"),
        ({"a.csv": b"x\n1\n1\n", "b.csv": b"x\n1\n1\n"}, {}, "every column is constant"),
        ({"a.csv": b"k,w\na,u\na,v\nb,u\nb,v\n"}, {"by": "k"}, "no column of numbers"),
        ({"a.csv": b"k,w,x\na,u,1\na,v,5\nb,u,2\nb,v,7\n"}, {}, "set by to one of 'k', 'w'$"),
        ({"a.csv": GOOD}, {}, "seems to name"),
    ],
)
def test_refusals_name_the_cause(files, options, cause):
    with pytest.raises(it.InputError, match=cause):
        it.read_sets(files, **options)


@pytest.mark.parametrize("side", [9000, 10_000, 100_000])
def test_the_header_alone_refuses_a_huge_picture(side):
    with pytest.raises(it.InputError, match=f"limit of {pixels.MAX_PIXELS:,} pixels"):
        it.read_sets({"a.pgm": b"P5 %d %d 255 " % (side, side), "b.png": saved(GREY)})


@pytest.mark.parametrize("name", [*SPELLINGS, "a.csv", "alone.csv"])
@given(at=st.integers(0, 200), lost=st.sampled_from([0, 1, 4, 999]), noise=st.binary(max_size=8))
def test_any_bytes_give_data_or_an_input_error(name, at, lost, noise):
    good = SPELLINGS.get(name, b"k,x,y\na,1,5\na,2,3\nb,4,4\nb,7,1\n")
    at %= len(good)
    files = {name: good[:at] + noise + good[at + lost :]} | (
        {} if name == "alone.csv" else {f"z{name}": good}
    )
    with suppress(it.InputError):
        assert all(each.size and np.isfinite(each).all() for each in it.read_sets(files))


def test_the_real_collections(data):
    objects, faces = (it.read_sets(data / name) for name in ("objects-coil20", "faces-orl"))
    assert objects.names[:72] == tuple(f"obj1__{view}.png" for view in range(72))
    assert objects.classes == tuple(name.partition("__")[0] for name in objects.names)
    assert faces.classes == tuple(name.partition("/")[0] for name in faces.names)
    birds = it.read_sets(data / "table-penguins" / "penguins.csv", by="species")
    assert dict(zip(birds.names, map(len, birds), strict=True)) == {
        "Adelie": 151,
        "Chinstrap": 68,
        "Gentoo": 123,
    }
