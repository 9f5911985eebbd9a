"""Whole recordings, compared with what was written and with the frames of `read_signals`."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile

import infotiles as it
from infotiles.readers import files
from infotiles.readers.signals import reading
from signal_files import (
    CLASSES,
    NAMES,
    RATE,
    REFUSALS,
    ROW_LAYOUTS,
    ROWS,
    TIMED_LAYOUTS,
    TS,
    WAVE,
    X,
    Y,
    mat,
    npy,
    npz,
    sound,
    text,
    written,
    zipped,
)

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")

NAMED = {f"{name}.wav": sound() for name in ("7_ann_3", "7_bo_1", "8_ann_2")}
LISTED = {"1.mat": mat(a=X[0], b=X[1]), "2.mat": mat(a=X[2], b=X[3, :7])}
LISTED["labels.csv"] = b"file,label,fs,variable\n1.mat,u,50,a\n2.mat,v,50,b\n"
UNEQUAL = [X[at, :length] for at, length in enumerate([12, 5, 9, 12, 6, 7])]
UNEQUAL_ROWS = [[label, *row] for label, row in zip(Y, UNEQUAL, strict=True)]
WHOLE = np.random.default_rng(1).integers(-500, 500, (30, 20))
TALL = np.random.default_rng(2).normal(size=(40, 6)).round(3)


def saved(contents, folder, form="folder"):
    if form == "upload":
        return contents
    if form == "zipped upload":
        return {"set.zip": zipped(contents)}
    if form == "zip":
        (folder / "set.zip").write_bytes(zipped(contents))
        return folder / "set.zip"
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return [folder / name for name in contents] if form == "list" else folder


def assert_holds(recordings, expected):
    for found, samples, length in zip(recordings, expected, recordings.lengths, strict=True):
        np.testing.assert_array_equal(found, np.atleast_2d(samples))
        assert found.shape == (recordings.channels, length)


def assert_agrees_with_frames(source, **options):
    recordings = it.read_recordings(source, **options)
    longest = int(recordings.lengths.max())
    signals = it.read_signals(source, None if recordings.are_rows else longest, **options)
    assert recordings.to_frame()[list(signals.to_frame())].equals(signals.to_frame())
    assert (recordings.layout, recordings.sample_rate) == (signals.layout, signals.sample_rate)
    assert recordings.notes == tuple(note for note in signals.notes if "zero-padded" not in note)
    for at, samples in enumerate(recordings):
        padded = np.pad(samples, [(0, 0), (0, longest - samples.shape[1])])
        np.testing.assert_array_equal(padded, np.atleast_2d(signals.frames[at]))


@pytest.mark.parametrize(
    ("upload", "options"),
    [
        *((upload, {}) for upload in ROW_LAYOUTS),
        (CLASSES, {"group": "folder"}),
        (CLASSES, {"exclude": "dög"}),
        (NAMED, {}),
        (NAMED, {"pattern": "{digit}_{who}_*", "label": "digit+who", "group": "who"}),
        (LISTED, {}),
        (LISTED | {"3.mat": mat(a=X[0])}, {"variable": "a"}),
        ({"a/1.npy": npy(X[:2]), "b/1.txt": text(X[2:4, :9].T)}, {"sample_rate": 5}),
        ({"a/all.csv": text(X[:2]), "b/all.csv": text(X[2:])}, {}),
        ({"a/1.wav": sound(np.c_[WAVE, -WAVE / 2]), "b/1.wav": sound()}, {"mono": True}),
        ({"t.npz": npz(X=X.reshape(6, 2, 6), y=Y)}, {"mono": True}),
    ],
)
def test_every_layout_agrees_with_read_signals(upload, options):
    assert_agrees_with_frames(upload, **options)


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize("upload", TIMED_LAYOUTS)
def test_timed_labels(upload, labelled):
    found = it.read_recordings(upload, exclude="a", labelled=labelled)
    assert_holds(found, [WAVE])
    (segments,) = found.segments
    assert segments.labels[segments.covering(np.array([0.01, 0.49, 0.5, 0.99]))].tolist() == list("aabb")
    assert (found.labels, found.excluded) == (None, {"a"})


def test_a_sound_is_left_out_without_timed_labels_unless_none_are_needed():
    upload = {f"{name}.wav": sound() for name in "abc"} | {"a.lab": b"0 1 x", "b.lab": b"0 1 y"}
    assert it.read_recordings(upload, exclude="x").names.tolist() == ["b"]
    found = it.read_recordings(upload, labelled=False)
    assert (found.names.tolist(), found.segments) == (list("abc"), None)


@pytest.mark.parametrize(
    "upload",
    [
        {"t.csv": text(UNEQUAL_ROWS)},
        {"t.ts": (TS + "".join(f"{','.join(map(str, x))}:{y}\n" for y, *x in UNEQUAL_ROWS)).encode()},
        {"t.mat": mat(signals=np.fromiter(UNEQUAL, object), labels=Y)},
        {"t.npz": npz(X=[np.pad(x, (0, 12 - len(x)), constant_values=np.nan) for x in UNEQUAL], y=Y)},
    ],
)
def test_rows_keep_their_own_lengths(upload):
    found = it.read_recordings(upload)
    assert_holds(found, UNEQUAL)
    assert (found.labels.tolist(), found.are_rows) == (Y, True)


@pytest.mark.parametrize("form", ["folder", "list", "zip", "upload", "zipped upload"])
def test_a_subset_pickles_alone_and_is_read_from_anywhere(form, tmp_path, monkeypatch):
    noise = np.random.default_rng(0).integers(-(2**15), 2**15, (20, 5000)) / 2**15
    source = saved({f"{at // 10}/{at % 10}.wav": sound(x) for at, x in enumerate(noise)}, tmp_path, form)
    monkeypatch.chdir(tmp_path.parent)
    found = it.read_recordings(source.relative_to(tmp_path.parent) if form in ("folder", "zip") else source)
    monkeypatch.chdir(tmp_path)
    packed = pickle.dumps(found[[12, 3]])
    assert len(packed) < 3000 + ("upload" in form) * 2 * len(sound(noise[0]))
    assert_holds(pickle.loads(packed), noise[[12, 3]])
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(np.concatenate(list(pool.map(found.__getitem__, range(20)))), noise)


@pytest.mark.parametrize(("suffix", "form"), [("wav", "folder"), ("wav", "zip"), ("npy", "folder")])
def test_memory_does_not_grow_with_the_total_length(suffix, form, tmp_path):
    samples = np.random.default_rng(0).uniform(-1, 1, 500_000).astype(np.float32)
    content = {"wav": sound, "npy": npy}[suffix](samples)

    def peak(count):
        source = saved({f"{at % 2}/{at}.{suffix}": content for at in range(count)}, tmp_path, form)
        tracemalloc.start()
        assert sum(each.size for each in it.read_recordings(source)) == count * samples.size
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)  # Imports take memory too.
    assert peak(4) + samples.nbytes / 4 > peak(24)


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_limits_on_the_disk_bound_each_file_and_not_their_sum(form, tmp_path, monkeypatch):
    source = saved(CLASSES, tmp_path, form)
    monkeypatch.setattr(reading, "MAX_SAMPLES", RATE)
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", len(sound()))
    assert_holds(it.read_recordings(source), [WAVE, -WAVE, WAVE / 2])
    with pytest.raises(it.InputError, match="limit"):
        it.read_signals(source)
    monkeypatch.setattr(reading, "MAX_SAMPLES", RATE - 1)
    with pytest.raises(it.InputError, match=r"cat/1\.wav.*limit"):
        it.read_recordings(source)


def test_an_upload_is_still_limited_as_a_whole(monkeypatch):
    monkeypatch.setattr(reading, "MAX_UPLOADED_SAMPLES", 3 * RATE - 1)
    with pytest.raises(it.InputError, match="limit"):
        it.read_recordings(CLASSES)


@pytest.mark.parametrize("upload", ROW_LAYOUTS)
def test_a_label_is_not_taken_for_a_sample_when_none_is_needed(upload):
    found = it.read_recordings(upload, labelled=False)
    assert_holds(found, X)
    # Words that never repeat within a file may be names.
    assert found.labels is None if "t_TEST.tsv" in upload else found.labels.tolist() == Y


@pytest.mark.parametrize(
    ("upload", "expected", "labels"),
    [
        ({"a.wav": sound()}, [WAVE], None),
        (NAMED, [WAVE] * 3, None),
        ({"a.zip": zipped({"1.wav": sound(), "2.wav": sound(WAVE[:9])})}, [WAVE, WAVE[:9]], None),
        (CLASSES, [WAVE, -WAVE, WAVE / 2], ["cat", "cat", "dög"]),
        (CLASSES | {"new.wav": sound()}, [WAVE, -WAVE, WAVE / 2, WAVE], None),
        ({"a.wav": sound(), "a.lab": b"no times"}, [WAVE], None),
        ({"a.wav": sound(), "labels.csv": b"file,label\na.wav,u\nb.wav,v"}, [WAVE], ["u"]),
        ({"a.wav": sound(), "b.wav": sound(), "labels.csv": b"file,label\na.wav,u"}, [WAVE] * 2, None),
        (LISTED, [X[0], X[3, :7]], ["u", "v"]),
        ({"t.csv": text(X)}, X, None),
        ({"t.csv": text(X[:1])}, X[:1], None),
        ({"t.csv": text(UNEQUAL)}, UNEQUAL, None),
        ({"t.csv": text(([f"take {at}", *x] for at, x in enumerate(X)), top=f"name,{NAMES}\n")}, X, None),
        ({"t.csv": text((["", *x] for x in X), top=f"label,{NAMES}\n")}, X, None),
        ({"t.csv": text([*x, 0] for x in X)}, np.c_[X, np.zeros(6)], None),
        ({"t.csv": text(WHOLE)}, WHOLE, None),
        ({"t.csv": text([at % 2, *x] for at, x in enumerate(WHOLE))}, WHOLE, list("01") * 15),
        ({"t.csv": text([at % 2, *x] for at, x in enumerate(TALL))}, TALL, list("01") * 20),
        ({"t.csv": text([3, *x] for x in X)}, X, ["3"] * 6),
        ({"t_TEST.tsv": text(([0, *x] for x in X), "\t")}, X, ["0"] * 6),
        ({"t.csv": text(ROWS[:1], top=f"label,{NAMES}\n")}, X[:1], ["a"]),
        ({"t.csv": text(TALL)}, [TALL.T], None),
        ({"t.csv": text(([at, *x] for at, x in enumerate(TALL)), top="time,a,b,c,d,e,f\n")}, [TALL.T], None),
        ({"t.txt": text(TALL[:, :1])}, [TALL[:, 0]], None),
        ({"t.ts": b"@classLabel false\n@data\n1,2:3,4\n5:6"}, [[[1, 2], [3, 4]], [[5], [6]]], None),
        ({"X.npy": npy(X)}, X, None),
        ({"t.npy": npy(WHOLE)}, WHOLE, None),
        ({"t.npy": npy(TALL)}, [TALL.T], None),
        ({"t.npy": npy(X.reshape(3, 2, 12))}, X.reshape(3, 2, 12), None),
        ({"t.npy": npy(WHOLE.T[np.newaxis])}, [WHOLE.T], None),
        ({"t.npz": npz(X_train=X[:3], y_train=Y[:3], X_test=X[3:])}, X, None),
        ({"t.mat": mat(signals=np.fromiter(UNEQUAL, object))}, UNEQUAL, None),
    ],
)
def test_labels_are_kept_only_where_they_are_plain(upload, expected, labels):
    found = it.read_recordings(upload, labelled=False)
    assert_holds(found, expected)
    assert (found.labels if labels is None else found.labels.tolist()) == labels


def test_resample_joins_rates_and_sample_rate_only_states_one():
    def tone(rate):
        return 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)

    upload = {"1.wav": sound(tone(44_100), 44_100), "2.wav": sound(tone(RATE))}
    with pytest.raises(it.InputError, match="set resample"):
        it.read_recordings(upload, labelled=False)
    with pytest.raises(it.InputError, match=r"1\.wav is sampled at 44100 Hz"):
        it.read_recordings(upload, sample_rate=RATE, labelled=False)
    found = it.read_recordings(upload, resample=RATE, labelled=False)
    assert (found.sample_rate, found.source_rates.tolist()) == (RATE, [44_100, RATE])
    np.testing.assert_allclose(np.asarray(found)[:, 0, 99:-99], [tone(RATE)[99:-99]] * 2, atol=1e-3)


@pytest.mark.parametrize(
    "read", [it.read_recordings, lambda *given, **options: it.read_signals(*given, RATE, **options).frames]
)
def test_mono_averages_the_channels(read):
    upload = {"a/1.wav": sound(np.c_[WAVE, -WAVE / 2]), "b/1.wav": sound()}
    with pytest.raises(it.InputError, match="2 in 'a/1'; 1 in 'b/1'; set mono"):
        read(upload)
    np.testing.assert_array_equal(np.squeeze(read(upload, mono=True)), [WAVE / 4, WAVE])


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize(
    "content",
    [b"", sound(WAVE[:0]), sound()[:-99], written(soundfile.write, [0, np.nan], RATE, "FLOAT", format="WAV")],
    ids=["no bytes", "no samples", "truncated", "NaN"],
)
def test_a_bad_sound_is_named_at_once(content, labelled):
    with pytest.raises(it.InputError, match=r"cat/bad\.wav"):
        it.read_recordings(CLASSES | {"cat/bad.wav": content}, labelled=labelled)


def test_a_file_that_changes_or_goes_is_named(tmp_path):
    found = it.read_recordings(saved(CLASSES, tmp_path))
    (tmp_path / "cat/1.wav").write_bytes(sound(WAVE[:9]))
    (tmp_path / "cat/2.WAV").unlink()
    for at, cause in enumerate(["cat/1.wav has changed", "cannot read cat/2.WAV"]):
        with pytest.raises(it.InputError, match=cause):
            found[at]


# Whole recordings are not padded.
SHARED_REFUSALS = [each for each in REFUSALS if "padding" not in each[2]] + [
    (CLASSES, {"exclude": "cow"}, "cannot exclude 'cow'"),
    (CLASSES, {"exclude": ["cat", "dög"]}, "leaves no class"),
    ([], {}, "found no signals"),
    ([7], {}, "expected a path"),
]


@pytest.mark.parametrize(
    ("upload", "options", "cause"), SHARED_REFUSALS, ids=[c for *_, c in SHARED_REFUSALS]
)
def test_refusals_are_those_of_read_signals(upload, options, cause):
    with pytest.raises(it.InputError, match=cause):
        it.read_recordings(upload, **options)


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("bearing-cwru", {"label": "fault+diameter_in", "group": "load_hp"}),
        ("spoken-digits", {"pattern": "{digit}_{speaker}_{take}", "label": "digit", "group": "speaker"}),
        ("ucr/BasicMotions", {}),
        ("ucr/ECG200", {"group": "split"}),
    ],
)
@pytest.mark.large
def test_real_sets_agree_with_read_signals(path, options, data):
    assert_agrees_with_frames(data / path, **options)
