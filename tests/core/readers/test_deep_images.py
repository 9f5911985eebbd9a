import io
import struct
import subprocess
import sys
import zlib
from contextlib import suppress

import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import infotiles as it
from infotiles.readers.sets import tiff

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:PIL")
DEEP = np.random.default_rng(0).integers(0, 2**16, (18, 20, 4), np.uint16)
SHARES = DEEP / 65535
GREY, RGB = DEEP[..., 0], DEEP[..., :3]


def saved(samples, photometric="minisblack", **options):
    tifffile.imwrite(stream := io.BytesIO(), samples, photometric=photometric, **options)
    return stream.getvalue()


def retagged(content, **values):
    with tifffile.TiffFile(stream := io.BytesIO(content)) as file:
        for name, value in values.items():
            file.pages.first.tags[name].overwrite(value, dtype="I")
    return stream.getvalue()


def twelve_bits(order):
    pairs = (GREY.astype(np.uint32) >> 4).reshape(-1, 2)
    packed = (pairs[:, 0] << 12 | pairs[:, 1]).astype(">u4").view(np.uint8).reshape(-1, 4)[:, 1:]
    return retagged(saved(packed.reshape(18, 30), byteorder=order), ImageWidth=20, BitsPerSample=12)


def read(content, name="a.tif"):
    return it.read_sets({name: content, "z.tif": saved(GREY)})


PALETTE = np.random.default_rng(1).integers(0, 256, (3, 256), np.uint16)
PLANAR = {"photometric": "rgb", "planarconfig": "separate"}
# These need no codecs beyond Pillow's.
PLAIN = {
    "dim.tif": (saved(RGB >> 8, "rgb"), (RGB >> 8) / 65535),
    "planar.tif": (saved(np.moveaxis(RGB, 2, 0), **PLANAR), SHARES[..., :3]),
    "white.tif": (saved(GREY, "miniswhite"), 1 - GREY / 65535),
    "u32.tif": (saved(GREY.astype(np.uint32) * 65537), GREY / 65535),
    "s8.tif": (saved(GREY.astype(np.int8)), GREY.astype(np.int8) / 255),
    "s16.tif": (saved(GREY.astype(np.int16)), GREY.astype(np.int16) / 65535),
    "double.tif": (saved(SHARES[..., 0] - 3), SHARES[..., 0] - 3),
    "bilevel.tif": (saved(GREY > 30_000, "miniswhite"), GREY <= 30_000),
    "twelve.tif": (twelve_bits("<"), (GREY >> 4) / 4095),
    "palette.tif": (saved(np.uint8(GREY), "palette", colormap=PALETTE * 257), PALETTE.T[GREY % 256] / 255),
    "low-palette.tif": (saved(np.uint8(GREY), "palette", colormap=PALETTE), PALETTE.T[GREY % 256] / 255),
    "alpha.tif": (saved(DEEP, "rgb", extrasamples=[2]), SHARES[..., :3] * SHARES[..., 3:]),
    "associated.tif": (saved(DEEP, "rgb", extrasamples=[1]), SHARES[..., :3]),
    "cmyk.tif": (saved(DEEP, "separated"), (1 - SHARES[..., :3]) * (1 - SHARES[..., 3:])),
    "bands.tif": (saved(np.uint8(RGB), planarconfig="contig"), RGB % 256 / 255),
    "big.tif": (saved(RGB, "rgb", bigtiff=True, byteorder=">", tile=(16, 16)), SHARES[..., :3]),
    "deflate.tif": (saved(SHARES[..., 0], compression="zlib"), SHARES[..., 0]),
    "lzw.tif": (saved(RGB, "rgb", compression="lzw", predictor=True), SHARES[..., :3]),
    "lzw-float.tif": (saved(np.float32(GREY), compression="lzw", byteorder=">"), GREY),
    "colour.png": (imagecodecs.png_encode(RGB.copy()), SHARES[..., :3]),
    "alpha.png": (imagecodecs.png_encode(DEEP), SHARES[..., :3] * SHARES[..., 3:]),
    "grey-alpha.png": (imagecodecs.png_encode(DEEP[..., :2].copy()), SHARES[..., 0] * SHARES[..., 1]),
    "colour.ppm": (b"P6 20 18 65535\n" + RGB.astype(">u2").tobytes(), SHARES[..., :3]),
}
CODED = {
    "twelve-big.tif": (twelve_bits(">"), (GREY >> 4) / 4095),
    "lzw-double.tif": (saved(SHARES[..., 0], compression="lzw"), SHARES[..., 0]),
    "lzw-planar.tif": (saved(np.moveaxis(RGB, 2, 0), compression="lzw", **PLANAR), SHARES[..., :3]),
}
FILES = PLAIN | CODED


@pytest.fixture(params=["with codecs", "without"])
def codecs(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setattr(tiff, "find_spec", lambda _: None)


@pytest.mark.parametrize("name", FILES)
def test_the_values_are_the_stored_ones(name):
    content, truth = FILES[name]
    np.testing.assert_allclose(read(content, name).sets[0], np.atleast_3d(truth), atol=1e-6)


def test_most_files_need_no_extra_and_the_others_name_it(tmp_path):
    Image.fromarray(np.full((16, 16, 3), (200, 100, 50), np.uint8)).save(
        jpeg := io.BytesIO(), "TIFF", compression="jpeg"
    )
    files = PLAIN | {"jpeg.tif": (jpeg.getvalue(), np.full((16, 16, 3), (200, 100, 50)) / 255)}
    for folder, own in {"plain": files, "coded": CODED}.items():
        (tmp_path / folder).mkdir()
        for name, (content, _) in own.items():
            (tmp_path / folder / name).write_bytes(content)
    script = """
import sys
sys.modules["imagecodecs"] = None
import numpy, infotiles as it
sets = it.read_sets("plain")
numpy.savez("read.npz", **dict(zip(sets.names, sets)))
print(it.read_sets(["plain/dim.tif", "coded/lzw-planar.tif"]).notes)
it.read_sets("coded")
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert "lzw-double.tif, as it is packed, needs imagecodecs: pip install 'infotiles[tiff]'" in run.stderr
    assert "only the upper 8 bits of coded/lzw-planar.tif" in run.stdout
    with np.load(tmp_path / "read.npz") as images:
        for name, (_, truth) in files.items():
            np.testing.assert_allclose(
                images[name], np.atleast_3d(truth), atol=0.02 if "jpeg" in name else 1e-6
            )


@pytest.mark.parametrize("compression", [None, "lzw"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_deep_images_are_turned_as_shallow_ones_are(orientation, compression, codecs):
    options = {"extratags": [(274, "H", 1, orientation)], "compression": compression}
    turn = [
        None,
        "FLIP_LEFT_RIGHT",
        "ROTATE_180",
        "FLIP_TOP_BOTTOM",
        "TRANSPOSE",
        "ROTATE_270",
        "TRANSVERSE",
        "ROTATE_90",
    ][orientation - 1]
    shallow = Image.fromarray(np.uint8(GREY))
    truth = np.atleast_3d(shallow.transpose(Image.Transpose[turn]) if turn else shallow) / 255
    for samples in (np.uint8(GREY), GREY % 256 * 257):
        np.testing.assert_allclose(read(saved(samples, **options)).sets[0], truth, atol=1e-6)


def test_a_large_image_is_shrunk_at_its_depth():
    ramp = np.broadcast_to(np.arange(1024, dtype=np.uint16)[:, None] // 8 + [0, 1, 2], (512, 1024, 3))
    sets = read(saved(ramp.astype(np.uint16), "rgb"))
    np.testing.assert_allclose(sets.sets[0][9, 2:-2, 1] * 65535, np.arange(3, 127), atol=0.01)
    assert sets.understood == "a set for each image; 1 in 16-bit colour, 1 in 16-bit grey"


@pytest.mark.parametrize(("blank", "tags"), [(np.nan, []), (-9999, [(42113, "s", 0, "-9999")])])
def test_pixels_with_no_value_take_the_median(blank, tags):
    with pytest.warns(it.DataWarning, match="no value in 1 of its pixels"):
        sets = read(saved(np.float32([[1, 2], [blank, 7]]), extratags=tags))
    assert sets.sets[0].ravel().tolist() == [1, 2, 2, 7]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (saved(np.stack([GREY, GREY[::-1]])), "several images"),
        (saved(DEEP, planarconfig="contig"), "4 channels"),
        (saved(1e9 + SHARES[..., 0]), "detail is lost"),
    ],
    ids=["pages", "channels", "digits"],
)
def test_what_is_not_used_is_noted(content, note):
    with pytest.warns(it.DataWarning, match=note):
        read(content)


def inflating():
    content, bomb = saved(GREY, compression="zlib"), zlib.compress(bytes(10**7))
    return retagged(content + bomb, StripOffsets=len(content), StripByteCounts=len(bomb))


REFUSED = {
    "80,000,000 pixels": retagged(saved(GREY), ImageWidth=10**5, ImageLength=10**5),
    "more than the limit of 640 MB": retagged(saved(SHARES, "rgb"), ImageWidth=8000, ImageLength=8000),
    "unpacks to more": retagged(saved(GREY, tile=(16, 16)), TileWidth=2**16, TileLength=2**16),
    "strips or tiles": retagged(saved(GREY, rowsperstrip=1), ImageLength=10**6),
    "a.tif is truncated": saved(GREY)[:-9],
    "truncated, damaged": retagged(saved(GREY, rowsperstrip=2, compression="zlib"), ImageLength=40),
    "damaged": inflating(),
    "complex": saved(SHARES[..., 0] * 1j),
    "compression JPEG2000, which is not read": saved(GREY, compression="jpeg2000"),
    "compression PNG, which is not read": saved(np.uint8(GREY), compression="png"),
    "colours CIELAB, which is not read": saved(RGB, "cielab"),
    "a HEIC file, which is not read": struct.pack(">I", 24) + b"ftypheic\0\0\0\0mif1heic" + bytes(99),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(cause, codecs):
    with pytest.raises(it.InputError, match=cause):
        read(REFUSED[cause])


@pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
@pytest.mark.parametrize(
    "name", ["planar.tif", "big.tif", "lzw.tif", "deflate.tif", "palette.tif", "alpha.png", "colour.ppm"]
)
@given(at=st.integers(0, 300), lost=st.sampled_from([0, 1, 4, 9999]), noise=st.binary(max_size=4))
def test_any_bytes_give_data_or_an_input_error(name, at, lost, noise):
    good = FILES[name][0]
    with suppress(it.InputError):
        assert np.isfinite(read(good[:at] + noise + good[at + lost :], name).sets[0]).all()
