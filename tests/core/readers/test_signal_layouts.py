"""Every layout of signals, read from an upload and compared with what was written."""

import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import infotiles as it
from infotiles._support.errors import collected_warnings
from infotiles.readers import files
from infotiles.readers.signals import reading as signals
from signal_files import (
    CLASSES,
    NAMES,
    RATE,
    REFUSALS,
    ROW_LAYOUTS,
    ROWS,
    TIMED_LAYOUTS,
    TIMIT,
    TS,
    WAVE,
    ZIP,
    X,
    Y,
    mat,
    npy,
    npz,
    sound,
    text,
    textgrid,
    written,
    zipped,
)


@pytest.mark.parametrize("upload", TIMED_LAYOUTS)
def test_timed_labels(upload):
    centres = np.arange(0, RATE - 511, 80) + 256
    assert it.read_signals(upload).labels.tolist() == np.where(centres < 4000, "a", "b").tolist()


def test_label_picks_the_tier_or_the_file():
    upload = {"a.wav": sound(), "a.TextGrid": textgrid().encode()}
    assert set(it.read_signals(upload, label="Words").labels) == {'say "ab"'}
    assert set(it.read_signals(TIMIT, label="wrd").labels) == {"she", "had"}


def test_a_folder_a_zip_and_an_upload_agree(tmp_path):
    for name, content in (CLASSES | {"README.txt": b"1\n2\n", "cat/1.txt": b"a transcript"}).items():
        (tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "set" / name).write_bytes(content)
    from_macos = {f"set/{name}": content for name, content in CLASSES.items()}
    from_macos |= {"__MACOSX/set/cat/._1.wav": b"fork", "set/.DS_Store": b"\0", "set/cat/": b""}
    (tmp_path / "set.ZIP").write_bytes(zipped(from_macos))
    one_each = {
        "cat.zip": zipped({"1.wav": CLASSES["cat/1.wav"], "2.WAV": CLASSES["cat/2.WAV"]}),
        "dög.zip": zipped({"dög/1.flac": CLASSES["dög/1.flac"]}),
    }
    climbing = {"a.zip": zipped({f"/../..\\{name}": content for name, content in CLASSES.items()})}
    for source in (tmp_path / "set", tmp_path / "set.ZIP", CLASSES, one_each, climbing):
        found = it.read_signals(source, RATE)
        np.testing.assert_array_equal(found.frames, [WAVE, -WAVE, WAVE / 2])
        assert found.labels.tolist() == ["cat", "cat", "dög"]
        assert found.groups.tolist() == ["cat/1", "cat/2", "dög/1"]
        assert found.layout.startswith("FLAC and WAV files, one folder per class; 8000 Hz, 1 channel")


def test_summary_and_without():
    found = it.read_signals(CLASSES, group="folder")
    assert found.summary().to_dict("index") == {
        "cat": {"frames": 188, "recordings": 2, "groups": 1},
        "dög": {"frames": 94, "recordings": 1, "groups": 1},
    }
    rest = found.without(["cat"])
    assert not isinstance(rest.frames, np.ndarray)
    np.testing.assert_array_equal(rest.frames, found.frames[188:])
    assert (set(rest.labels), set(rest.recordings), rest.layout) == ({"dög"}, {"dög/1"}, found.layout)


@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        (".txt", lambda x: text(x[:, None])),
        (".TXT", lambda x: text(x[:, None], top="EEG\n").replace(b".", b",")),
        (".csv", lambda x: text(zip(np.arange(12) / 100, x, strict=True), top="Time (s),mV\n")),
        (".csv", lambda x: text([x])),
        (".npy", npy),
        (".npz", lambda x: npz(t=np.arange(12), voltage=x)),
        (".mat", lambda x: mat(run={"accel": x[:, None], "rpm": 1797, "unit": "g"})),
    ],
)
def test_one_folder_per_class_of_numbers(suffix, write):
    found = it.read_signals({f"{Y[at]}/{at}{suffix}": write(X[at]) for at in range(3)})
    np.testing.assert_array_equal(found.frames, X[:3])
    assert (found.labels.tolist(), found.sample_rate) == (Y[:3], 100 if b"Time" in write(X[0]) else None)


@pytest.mark.parametrize("upload", ROW_LAYOUTS)
def test_a_row_is_one_frame(upload):
    found = it.read_signals(upload)
    np.testing.assert_array_equal(found.frames, X)
    assert (found.labels.tolist(), len(set(found.groups))) == (Y, 6)


@pytest.mark.parametrize("padding", ["", ",NaN"])
@pytest.mark.parametrize("labels", ["12", "ab"])
@pytest.mark.parametrize("lengths", [[12, 5, 9, 12, 6, 7], [3, 12, 12, 12, 11, 2], [6] * 300 + [12]])
def test_unequal_rows_are_padded_with_zeros(lengths, labels, padding):
    lines = [
        f"{labels[at % 2]},{','.join(map(str, X[0, :n]))}{padding * (12 - n)}" for at, n in enumerate(lengths)
    ]
    found = it.read_signals({"t.csv": "\n".join(lines).encode()})
    np.testing.assert_array_equal(found.frames, X[0] * (np.arange(12) < np.c_[lengths]))
    assert found.labels.tolist() == [labels[at % 2] for at in range(len(lengths))]


def test_channels_of_unequal_lengths():
    found = it.read_signals({"t.ts": f"{TS}1,2,3:4,5,?:a\n6,7:8:b".encode()})
    assert found.frames.tolist() == [[[1, 2, 3], [4, 5, 0]], [[6, 7, 0], [8, 0, 0]]]


def test_int16_near_full_scale_is_as_floats():
    samples = np.tile(np.int16([32767, -32768]), (6, 8))
    found = it.read_signals(
        {"t.npz": npz(X=samples, y=Y, fs=250, subject=[1, 1, 2, 2, 3, 3])}, group="subject"
    )
    np.testing.assert_array_equal(it.packet_energies(found.frames), it.packet_energies(samples.astype(float)))
    assert (found.sample_rate, "".join(found.groups)) == (250, "112233")


@pytest.mark.parametrize(
    "listing",
    [
        "file,load,label,fs\n007.npy,0,a,100\n008.npy,2,b,100\n",
        "Run 4\n\nClass;Name;Load;Sample rate (kHz)\na;007;0;0,1\n\nb;008;2;0,1\n",
        "path,label,load,sample_rate_hz\nC:\\data\\007.NPY,a,0,100\n../../008.npy,b,2,100\n",
    ],
)
def test_a_table_names_the_files(listing):
    upload = {"data/007.npy": npy(X[0]), "data/008.npy": npy(X[1]), "labels.csv": listing.encode()}
    found = it.read_signals(upload, 12, group="load")
    np.testing.assert_array_equal(found.frames, X[:2])
    assert (found.labels.tolist(), found.groups.tolist(), found.sample_rate) == (["a", "b"], ["0", "2"], 100)


def test_labels_that_differ_only_in_case_are_reported():
    with pytest.warns(it.DataWarning, match="'Ball' and 'ball'"):
        it.read_signals({"1.npy": npy(X[0]), "2.npy": npy(X[1]), "labels.csv": b"1.npy,Ball\n2.npy,ball"})


def test_classes_may_differ_in_format_or_have_a_table_each():
    np.testing.assert_array_equal(
        it.read_signals({"a/1.npy": npy(X[0]), "b/1.txt": text(X[1, :, None])}).frames, X[:2]
    )
    found = it.read_signals({"a/all.csv": text(X[:2]), "b/all.csv": text(X[2:])})
    np.testing.assert_array_equal(found.frames, X)
    assert found.labels.tolist() == list("aabbbb")


def test_an_upload_cannot_name_a_file_on_the_disk(tmp_path, monkeypatch):
    (tmp_path / "private.wav").write_bytes(sound())
    monkeypatch.chdir(tmp_path)
    for name in (tmp_path / "private.wav", "private.wav", f"../{tmp_path.name}/private.wav"):
        with pytest.warns(it.DataWarning, match="not here"):
            found = it.read_signals(
                {"a.wav": sound(), "labels.csv": f"file,label\na.wav,a\n{name},b".encode()}
            )
        assert set(found.labels) == {"a"}


def test_names_give_labels_and_groups():
    upload = {f"{name}.wav": sound() for name in ("7_ann_3", "7_bo_1", "8_ann_2")}
    for options, labels, groups in [
        ({"pattern": "{label}_{speaker}_{take}", "group": "speaker"}, "7 7 8", "ann bo ann"),
        ({"pattern": "{group:1}_{who}_*.wav", "label": "who"}, "ann bo ann", "7 7 8"),
    ]:
        found = it.read_signals(upload, RATE, **options)
        assert (found.labels.tolist(), found.groups.tolist()) == (labels.split(), groups.split())
    with pytest.warns(it.DataWarning, match="start of each name.*pattern"):
        assert it.read_signals(upload, RATE).labels.tolist() == ["7", "7", "8"]


def test_a_short_recording_is_padded():
    with pytest.warns(it.DataWarning, match="zero-padded.*'a/1'"):
        found = it.read_signals({"a/1.wav": sound(WAVE[:100]), "b/1.wav": sound()})
    np.testing.assert_array_equal(found.frames[:2], [np.pad(WAVE[:100], (0, 412)), WAVE[:512]])


def test_resampling_keeps_a_tone():
    def tone(rate):
        return 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)

    upload = {"a/1.wav": sound(tone(44_100), 44_100), "b/1.wav": sound(tone(RATE))}
    with pytest.raises(it.InputError, match=r"44100 Hz in 'a/1'; 8000 Hz in 'b/1'; set resample"):
        it.read_signals(upload)
    found = it.read_signals(upload, RATE, resample=RATE)
    np.testing.assert_allclose(found.frames[:, 50:-50], [tone(RATE)[50:-50]] * 2, atol=2e-3)


@pytest.mark.parametrize("format", ["NIST", "AIFF", "AU", "CAF", "W64", "RF64", "OGG", "MP3"])
def test_truncated_sound_of_any_format_is_named(format):
    whole, name = sound(np.tile(WAVE, 4), format=format), f"b/1.{format.lower()}"
    assert it.read_signals({"a/1.wav": sound(), name: whole}, RATE, RATE).labels.tolist() == list("abbbb")
    with pytest.raises(it.InputError, match=name):
        it.read_signals({"a/1.wav": sound(), name: whole[: len(whole) * 9 // 10]})


@pytest.mark.parametrize(("upload", "options", "cause"), REFUSALS, ids=[cause for *_, cause in REFUSALS])
def test_refusals_name_their_cause(upload, options, cause):
    with pytest.raises(it.InputError, match=cause):
        it.read_signals(upload, **options)


def test_limits_hold_before_anything_is_unpacked(monkeypatch):
    silence = np.zeros(4 * 10**6)
    uploads = {"a.flac": sound(silence, format="FLAC"), "a.npz": npz(x=silence), "a.mat": mat(x=silence)}
    monkeypatch.setattr(signals, "MAX_UPLOADED_SAMPLES", 10**5)
    for name, content in uploads.items():
        tracemalloc.start()
        with pytest.raises(it.InputError, match=f"{name}.*limit"):
            it.read_signals({name: content})
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < silence.nbytes / 8
    monkeypatch.setattr(files, "MAX_FILES", 2)
    with pytest.raises(it.InputError, match="more files than"):
        it.read_signals({"a.zip": zipped(CLASSES)})


SOUND_AND_LABELS = {
    "a.lab": b"#\n0.5 125 a\n1.0 125 b\n",
    "a.phn": TIMIT["SA1.PHN"],
    "a.txt": b"0\t0.5\ta\n\\\t1\t2\n0.5\t1\tb\n",
    "a.TextGrid": textgrid(short=True).encode(),
    "labels.csv": b"file,label,fs\na.wav,a,8000\n",
}
ALONE = {
    "x/a.wav": sound(WAVE[:60]),
    "x/a.flac": sound(WAVE[:60], format="FLAC"),
    "x/a.txt": text(X[0, :, None]),
    "x/a.npy": npy(X[0]),
    "a.csv": text(ROWS, top=f"label,{NAMES}\n"),
    "a.tsv": text(ROWS, "\t"),
    "a.ts": f"{TS}1,2,3:4,5,6:a\n6,7:8,9:b".encode(),
    "a.npz": written(np.savez, X=X[:, :4], y=Y),
    "a.mat": mat(False, s={"X": X[:, :4], "y": np.array(Y, object)}, fs=9),
    "a.zip": ZIP,
}


@pytest.mark.parametrize("name", [*SOUND_AND_LABELS, *ALONE])
@given(data=st.data())
def test_any_bytes_give_signals_or_an_input_error(name, data):
    content = (SOUND_AND_LABELS | ALONE)[name]
    pieces = st.binary(max_size=4) | st.text('0123456789.,;:-e"\n\t ', max_size=4).map(str.encode)
    for at, piece in data.draw(st.lists(st.tuples(st.integers(0, len(content)), pieces), max_size=3)):
        content = content[:at] + piece + content[at + max(1, len(piece)) :]
    content = data.draw(st.sampled_from([content] * 4) | st.binary(max_size=200))
    upload = {name: content}
    if name in SOUND_AND_LABELS:
        upload["a.wav"] = sound()
    elif "/" in name:
        upload[name.replace("x/", "y/")] = ALONE[name]
    with suppress(it.InputError), collected_warnings():
        found = it.read_signals(upload)
        assert len(found.frames) == len(found.labels) == len(found.groups) > 0
        assert np.isfinite(found.frames).all()


@pytest.mark.parametrize(
    ("path", "options", "shape", "classes", "recordings", "groups"),
    [
        ("speech-phones", {"group": "folder"}, (1024,), 41, 240, 2),
        ("bearing-cwru", {"group": "load_hp"}, (768,), 4, 19, 2),
        ("bearing-cwru/labels.csv", {"label": "fault+diameter_in"}, (768,), 10, 19, 19),
        ("spoken-digits", {"pattern": "{label}_{group}_{take}"}, (512,), 10, 600, 6),
        ("ucr/ACSF1", {"group": "split"}, (1460,), 10, 200, 2),
        ("ucr/BasicMotions", {}, (6, 100), 4, 80, 80),
        ("ucr/ECG200/ECG200_TEST.tsv", {"exclude": [-1]}, (96,), 1, 64, 64),
        ("ucr/Lightning7", {}, (319,), 7, 143, 143),
        ("ucr/SonyAIBORobotSurface1", {}, (70,), 2, 621, 621),
    ],
)
@pytest.mark.large
def test_real_sets_open(path, options, shape, classes, recordings, groups, data):
    found = it.read_signals(data / path, **options)
    assert found.frames.shape[1:] == shape
    counts = [len(set(each)) for each in (found.labels, found.recordings, found.groups)]
    assert counts == [classes, recordings, groups]
