"""EDF, BDF, WFDB and MATLAB 7.3 files, compared with what was written."""

import io
import pickle
import sys
import zlib
from contextlib import contextmanager, suppress

import edfio
import h5py
import numpy as np
import pytest
import wfdb
from hypothesis import given
from hypothesis import strategies as st

import infotiles as it
from infotiles._support.errors import collected_warnings
from signal_files import X, Y, zipped

DIGITAL = np.random.default_rng(0).integers(-2000, 2000, (2, 400))
STAGES = [(0, 1.5, "wake"), (1.5, 2, "N²")]


def stretches(found, at=0):
    return [(round(a, 6), round(b, 6), c) for a, b, c in zip(*vars(found.segments[at]).values(), strict=True)]


def edf(notes=STAGES, kind=edfio.Edf, signal=edfio.EdfSignal, rates=(100, 100)):
    ranges = {"physical_range": (-1000, 1000), "digital_range": (-2000, 2000), "physical_dimension": "uV"}
    signals = [
        signal(values[: 4 * rate] / 2, rate, label=name, **ranges)
        for values, rate, name in zip(DIGITAL, rates, ["EEG Fpz", "Resp"], strict=False)
    ]
    return kind(signals, annotations=[edfio.EdfAnnotation(*note) for note in notes]).to_bytes()


@pytest.mark.parametrize("upload", [{"a.EDF": edf()}, {"a.bdf": edf(kind=edfio.Bdf, signal=edfio.BdfSignal)}])
def test_edf_has_physical_units_and_timed_labels(upload):
    found = it.read_recordings(upload)
    np.testing.assert_allclose(found[0], DIGITAL / 2)
    assert (found.sample_rate, stretches(found)) == (100, [(0, 1.5, "wake"), (1.5, 3.5, "N²")])
    assert "EEG Fpz (uV)" in found.layout


def test_edf_channels_of_different_rates():
    upload = {"a.edf": edf(rates=(100, 10))}
    with pytest.raises(it.InputError, match="100 Hz in 'EEG Fpz'; 10 Hz in 'Resp'; set channels"):
        it.read_signals(upload)
    found = it.read_recordings(upload, channels="resp")
    np.testing.assert_allclose(found[0], DIGITAL[1:, :40] / 2)
    assert found.sample_rate == 10


def test_edf_annotations_that_overlap_are_points_or_lie_in_another_file():
    with pytest.warns(it.DataWarning, match="1 s unlabelled"):
        found = it.read_recordings({"a.edf": edf([(0, 9, "wake"), (1, 1, "blink")])})
    assert stretches(found) == [(0, 1, "wake"), (2, 4, "wake")]
    found = it.read_recordings({"a.edf": edf([(1, None, "go"), (3, None, "stop")])}, label="markers")
    assert stretches(found) == [(1, 3, "go"), (3, 4, "stop")]
    found = it.read_recordings({"a0-PSG.edf": edf([]), "aC-Hypnogram.edf": edf(rates=())})
    assert (len(found), stretches(found)[0]) == (1, (0, 1.5, "wake"))
    assert it.read_recordings({"u/a.edf": edf(), "v/a.edf": edf()}, label="folder").labels.tolist() == [*"uv"]


def test_a_discontinuous_edf_comes_in_parts():
    content = edf([(0, 7.5, "a"), (7.5, 1, "b")]).replace(b"EDF+C", b"EDF+D")
    content = content.replace(b"+2\x14\x14", b"+7\x14\x14").replace(b"+3\x14\x14", b"+8\x14\x14")
    found = it.read_recordings({"a.edf": content})
    np.testing.assert_allclose(found[1], DIGITAL[:, 200:] / 2)
    assert (stretches(found), stretches(found, 1)) == ([(0, 2, "a")], [(0, 0.5, "a"), (0.5, 1.5, "b")])


def test_edf_must_hold_the_records_that_it_counts():
    with pytest.raises(it.InputError, match="truncated: it holds 3 of its 4"):
        it.read_signals({"a.edf": edf()[:-9]})
    assert it.read_recordings({"a.edf": edf()[:236] + b"-1      " + edf()[244:-9]}).lengths[0] == 300


HEADER = b"a 2 100 400\na.dat 16 200(10)/mV 16 0 0 0 0 MLII\na.dat 16 200(10)/mV 16 0 0 0 0 V5\n# Dx: flu\n"
RECORD = {"a.hea": HEADER, "a.dat": DIGITAL.T.astype("<i2").tobytes()}


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    folder = tmp_path_factory.mktemp("record")
    notes = ["(N", "", "", "(AFIB", ""]
    wfdb.wrann("a", "atr", np.array([0, 50, 150, 200, 350]), [*"+NV+N"], aux_note=notes, write_dir=folder)
    return RECORD | {"a.atr": (folder / "a.atr").read_bytes()}


def test_wfdb_from_a_folder_a_header_a_zip_and_an_upload(record, tmp_path):
    for name, content in record.items():
        (tmp_path / name).write_bytes(content)
    for source in (tmp_path, tmp_path / "a.hea", {"set.zip": zipped(record)}, record):
        found = pickle.loads(pickle.dumps(it.read_recordings(source)))
        np.testing.assert_allclose(found[0], (DIGITAL - 10) / 200)
        assert (found.sample_rate, stretches(found)) == (100, [(0, 1, "N"), (1, 2.5, "V"), (2.5, 4, "N")])
    assert stretches(it.read_recordings(record, label="rhythm")) == [(0, 2, "N"), (2, 4, "AFIB")]
    found = it.read_recordings(record, label="Dx", channels="V5")
    np.testing.assert_allclose(found[0], (DIGITAL[1:] - 10) / 200)
    assert found.labels.tolist() == ["flu"]


def test_wfdb_segments_are_parts(record):
    upload = RECORD | {"m.hea": b"m/3 2 100 900\n~ 100\na 400\na 400\n", "m.atr": record["a.atr"]}
    found = it.read_recordings(upload, label="rhythm")
    assert (stretches(found), stretches(found, 1)) == ([(0, 1, "N"), (1, 4, "AFIB")], [(0, 4, "AFIB")])


def test_a_wfdb_header_names_only_files_that_were_given(tmp_path, monkeypatch):
    (tmp_path / "b.dat").write_bytes(RECORD["a.dat"])
    monkeypatch.chdir(tmp_path)
    for name in ("b.dat", "../b.dat", tmp_path / "b.dat", (tmp_path / "b.dat").as_uri()):
        with pytest.raises(it.InputError, match="not among the files"):
            it.read_signals({"a.hea": HEADER.replace(b"a.dat", str(name).encode())})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(b" 400", b" 4000000000", "truncated"), (b"dat 16", b"dat 16:9999999999", "limit")],
)
def test_a_wfdb_header_cannot_claim_memory(old, new, cause):
    with pytest.raises(it.InputError, match=cause):
        it.read_signals(RECORD | {"a.hea": HEADER.replace(old, new)})


def put(group, name, value):
    """As MATLAB writes it: transposed, with its class, and with the contents of cells in #refs#."""
    if isinstance(value, dict):
        node, kind = group.create_group(name), "struct"
        for field, inner in value.items():
            put(node, field, inner)
    elif isinstance(value, list):
        cells = group.file.require_group("#refs#")
        references = [[put(cells, str(len(cells)), inner).ref] for inner in value]
        node, kind = group.create_dataset(name, data=references, dtype=h5py.ref_dtype), "cell"
    else:
        kind = "char" if isinstance(value, str) else "double"
        values = np.frombuffer(value.encode("utf-16-le"), "<u2") if kind == "char" else value
        node = group.create_dataset(name, data=np.atleast_2d(values).T, compression="gzip")
    node.attrs["MATLAB_class"] = np.bytes_(kind)
    return node


@contextmanager
def matlab(upload):
    stream = io.BytesIO()
    with h5py.File(stream, "w", userblock_size=512) as file:
        yield file
    upload["a.mat"] = b"MATLAB 7.3 MAT-file".ljust(512) + stream.getvalue()[512:]


def new_mat(**variables):
    with matlab(upload := {}) as file:
        for name, value in variables.items():
            put(file, name, value)
    return upload


@pytest.mark.parametrize("signals", [X, list(X)])
def test_matlab_7_3(signals):
    found = it.read_signals(new_mat(s={"X": signals, "labels": [f"é{y}" for y in Y]}, fs=250.0, who="Ann"))
    np.testing.assert_array_equal(found.frames, X)
    assert (found.labels.tolist(), found.sample_rate) == ([f"é{y}" for y in Y], 250)


def test_matlab_7_3_opens_no_other_file(tmp_path):
    other = tmp_path / "other.h5"
    with h5py.File(other, "w") as file:
        file["x"] = X[0]
    layout = h5py.VirtualLayout((12,), float)
    layout[:] = h5py.VirtualSource(other, "x", (12,))
    for write in (
        lambda file: file.__setitem__("x", h5py.ExternalLink(other, "x")),
        lambda file: file.create_dataset("x", (12,), "u1", external=[(other, 0, 12)]),
        lambda file: file.create_virtual_dataset("x", layout),
    ):
        with matlab(upload := {}) as file:
            write(file)
        with pytest.raises(it.InputError, match=r"link|other files"):
            it.read_recordings(upload, labelled=False)


def test_matlab_7_3_is_bounded():
    def bomb(file):
        chunk = zlib.compress(bytes(10**6))
        file.create_dataset("x", (512,), float, compression="gzip").id.write_direct_chunk((0,), chunk)

    for write, cause in [
        (lambda file: file.create_dataset("x", (10**6, 10**6), float, chunks=(99, 99)), "unpacks to more"),
        (lambda file: file.__setitem__("x", file["/"]), "nested deeper"),
        (bomb, "not a .mat file"),
    ]:
        with matlab(upload := {}) as file:
            write(file)
        with pytest.raises(it.InputError, match=cause):
            it.read_recordings(upload, labelled=False)


def test_a_missing_library_names_its_extra(monkeypatch):
    for module, extra, upload in [
        ("edfio", "biosignals", {"a.edf": edf()}),
        ("wfdb", "biosignals", RECORD),
        ("h5py", "hdf5", new_mat(x=X)),
    ]:
        monkeypatch.setitem(sys.modules, module, None)
        with pytest.raises(it.InputError, match=rf"infotiles\[{extra}\]"):
            it.read_signals(upload)


WHOLE = {"a.edf": edf(rates=(4, 4)), **new_mat(X=X, y=Y)}


@pytest.mark.parametrize("name", [*WHOLE, "a.hea", "a.atr"])
@given(data=st.data())
def test_any_bytes_give_signals_or_an_input_error(record, name, data):
    upload = {name: WHOLE[name]} if name in WHOLE else record
    content = upload[name]
    pieces = st.binary(min_size=1, max_size=4) | st.text("0123456789.-+ ", min_size=1, max_size=4).map(
        str.encode
    )
    for at, piece in data.draw(st.lists(st.tuples(st.integers(0, len(content)), pieces), max_size=3)):
        content = content[:at] + piece + content[at + len(piece) :]
    content = content[: data.draw(st.none() | st.integers(0, len(content)))]
    with suppress(it.InputError), collected_warnings():
        found = it.read_signals(upload | {name: content}, 4)
        assert len(found.frames) == len(found.labels) > 0
        assert np.isfinite(found.frames).all()
