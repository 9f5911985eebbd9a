import io
import re
from contextlib import suppress

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

import infotiles as it
from infotiles._support.errors import collected_warnings
from signal_files import WAVE, npy, sound, text

RATE = 16_000
SAMPLES = (np.arange(RATE) % 1000 - 500) / 2**15
FESTVOX = "#\n0.25 125 a\n0.5 125 b\n1.0 125 a\n"


def record(folder, name="one.wav", lab="one.lab", text=FESTVOX, samples=SAMPLES, rate=RATE, encoding="utf-8"):
    for file in (folder / name, folder / lab):
        file.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(folder / name, samples, rate)
    (folder / lab).write_bytes(text.encode(encoding))


def expected_labels():
    centres = (np.arange(94) * 160 + 512) / RATE
    return np.where((centres >= 0.25) & (centres < 0.5), "b", "a")


def test_frames_are_cut_and_labelled_at_their_centres(tmp_path):
    record(tmp_path)
    record(tmp_path, "two.flac", "two.lab", samples=-SAMPLES)
    signals = it.read_signals(tmp_path)
    one = np.array([SAMPLES[start : start + 1024] for start in range(0, RATE - 1023, 160)])
    frames = np.concatenate([one, -one])
    np.testing.assert_array_equal(signals.frames, frames)
    for key in (
        3,
        -1,
        slice(90, 99),
        [5, 100],
        signals.labels == "b",
        (slice(4), slice(9)),
        (2, 7),
        (..., 3),
    ):
        np.testing.assert_array_equal(signals.frames[key], frames[key])
    assert signals.labels.tolist() == 2 * expected_labels().tolist()
    assert signals.groups.tolist() == ["one"] * 94 + ["two"] * 94
    assert signals.sample_rate == RATE
    assert set(it.read_signals(tmp_path, 256, 256, exclude="a").labels) == {"b"}


@pytest.mark.parametrize(
    "arguments",
    [
        {"name": "wav/one.wav", "lab": "lab/one.lab"},
        {"name": "wrapper/WAV/One.WAV", "lab": "wrapper/LAB/one.LAB"},
        {"text": "separator ;\nnfields 1\n" + FESTVOX},
        {"text": FESTVOX.replace("\n", "\r\n\r\n").replace(" ", "\t"), "encoding": "utf-16"},
        {"text": FESTVOX.replace(".", ","), "encoding": "utf-8-sig"},
        {"text": FESTVOX[2:]},
        {"text": "#\n0 0.25 a\n0.25 0.5 b\n0.5 1 a"},
        {"text": "0 2500000 a -12.5\n2500000 5000000 b -3.0\n5000000 10000000 a -1.25\n"},
        {"text": "0 4000 a\n4000 8000 b\n8000 16000 a\n"},
        {"text": "0 250 a\n250 500 b\n500 1000 a\n"},
        {"text": "0 2500000 a -12\n2500000 5000000 b -3.1e+02 word\n5000000 10000000 a 4\n"},
        {"text": "#\n0.25 125 a ; stress 1\n0.5 125 b\n1.0 125 a ;\n"},
        {"text": "Take 3\n\nstart end label\n0 0.25 a\n0.25 0.5 b\n0.5 1 a"},
        {"text": "0 0.25 a\n#\n0.25 0.5 b\n# checked\n0.5 1 a\n#"},
        {"text": "start,end,label\n0,0.25,a\n,,\n0.25, 0.5, b\n0.5,1,a,"},
        {"text": "0;0,25;a\n0,25;0,5;b\n0,5;1;a"},
        {"text": '"0"\t"0.25"\t"a"\n"0.25"\t"0.5"\t"b"\n"0.5"\t"1"\t"a"'},
    ],
)
def test_other_spellings_give_the_same_labels(arguments, tmp_path):
    record(tmp_path, **arguments)
    (tmp_path / "._one.wav").write_bytes(b"resource fork")
    np.testing.assert_array_equal(it.read_signals(tmp_path).labels, expected_labels())


@pytest.mark.parametrize(
    "label", ["Gië Lîdô-Vuçrîbâ", "ｐａｕ", "bird 👨‍💻 ✅", "ʃ", "load 1.5", '"a', "a, b"]
)
def test_a_label_is_kept_as_written(label, tmp_path):
    record(tmp_path, text=f"0.000\t0.500\t{label}\n0.500\t1.000\tpau\n")
    assert set(it.read_signals(tmp_path).labels) == {label, "pau"}


def test_one_span_after_a_comment_mark_is_not_festvox(tmp_path):
    record(tmp_path, text="#\n0 1 a")
    assert it.read_signals(tmp_path).labels.tolist() == ["a"] * 94


@pytest.mark.large
def test_stereo_keeps_its_channels(tmp_path):
    record(tmp_path, samples=np.column_stack([SAMPLES, 2 * SAMPLES]))
    energies = it.packet_energies(it.read_signals(tmp_path).frames)
    np.testing.assert_allclose(energies[:, 1], 4 * energies[:, 0])


def test_a_sound_without_labels_is_reported(tmp_path):
    record(tmp_path)
    soundfile.write(tmp_path / "stray.wav", SAMPLES, RATE)
    with pytest.warns(it.DataWarning, match="stray.wav"):
        assert "stray.wav" in it.read_signals(tmp_path).notes[0]


@pytest.mark.parametrize("name", ["bad.wav", "bad.flac"])
@pytest.mark.parametrize("share", [0, 0.95])
def test_a_truncated_file_is_named(name, share, tmp_path):
    record(tmp_path)
    record(tmp_path, name, "bad.lab")
    whole = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(it.InputError, match=name):
        it.read_signals(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rate": 8000}, "8000 Hz in 'bad'; 16000 Hz in 'one'"),
        ({"text": "#\n0.5 125 a\nsoon 125 b"}, "bad.lab, line 3"),
        ({"text": "#\n0.5 125 a\n0.2 125 b"}, "line 3: the times overlap or go backwards"),
        ({"text": "#\n9 125 a"}, "runs to 9 s"),
        ({"text": "n/a 0.5 a\n0.5 1 b"}, "bad.lab, line 1"),
        ({"text": "#DIV/0! 0.5 a\n0.5 1 b"}, "bad.lab, line 1"),
        ({"text": "0 2 a\n2 5 b"}, "unit of its times is unclear"),
        ({"text": "0 1 " + "a b " * 3000}, "line 1: longer than 10,000"),
        ({"text": ""}, "bad.lab holds no labels"),
    ],
)
def test_bad_files_name_their_cause(arguments, cause, tmp_path):
    record(tmp_path)
    record(tmp_path, "bad.wav", "bad.lab", **arguments)
    with pytest.raises(it.InputError, match=cause):
        it.read_signals(tmp_path)


@pytest.mark.parametrize(("speaker", "classes"), [("slt", 41), ("bdl", 40)])
def test_real_speech_opens(speaker, classes, speech):
    signals = speech(speaker)
    assert (len(set(signals.labels)), len(set(signals.groups)), signals.frames.shape[1]) == (
        classes,
        120,
        1024,
    )


def read(upload, note=None, **options):
    """The recordings, which must come with just the one note, or with none."""
    with collected_warnings() as notes:
        found = it.read_recordings({name: as_bytes(each) for name, each in upload.items()}, **options)
    assert len(notes) == bool(note), notes
    assert not note or re.search(note, found.notes[0])
    return found


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def stretches(found, at=0):
    own = found.segments[at]
    return list(zip(own.starts.round(6), own.ends.round(6), own.labels, strict=True))


def grid(*tiers, start=0):
    body = "".join(f'"IntervalTier" "{name}" {start} 1 1 {start} 1 "{name}"\n' for name in tiers)
    return f'"ooTextFile" "TextGrid" {start} 1 <exists> {len(tiers)}\n{body}'


SECOND, MINUTE = sound(), sound(np.zeros(60 * 8000))
TWO = [(0.25, 0.5, "a"), (0.5, 0.75, "b")]
CHRONOLOGICAL = (
    '"Praat chronological TextGrid text file"\n0 1 ! Time domain.\n3\n"IntervalTier" "words" 0 1\n'
    '"IntervalTier" "phones" 0 1\n"TextTier" "pt" 0 1\n1 0 1\n"ab"\n! phones:\n2 0.25 0.5\n"a"\n'
    '3 0.5\n"x"\n2 0.5 0.75\n"b"'
)
RAVEN = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tCall\n" + "".join(
    f"{at}\t{view} 1\t1\t{start}\t{end}\t{at}00.0\t{label}\n"
    for at, (start, end, label) in enumerate(TWO, 1)
    for view in ("Waveform", "Spectrogram")
)
TIMED = "file,start,end,label\nx.wav,0.25,0.5,a\nx.wav,0.5,0.75,b\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.lab", "2500000 5000000 a word\n5000000 7500000 b\n"),
        ("x.lab", "2500000 5000000 a -3.5 word -9\n5000000 7500000 b -1\n"),
        ("x.TextGrid", CHRONOLOGICAL),
        ("x.Table.1.selections.txt", RAVEN),
        ("x.txt", "onset\tduration\tlabel\n0.25\t0.25\ta\n0.5\t0.25\tb\n"),
        ("x_events.tsv", "onset\tduration\ttrial_type\trt\n0.5\t0.25\tb\t1.5\n0.25\t0.25\ta\tn/a\n"),
        ("x.csv", "0.25,0.5,a\n0.5,0.75,b\n"),
        ("marks.csv", "Class;From;To\na;0,25;0,5\nb;0,5;0,75\n"),
        ("labels.csv", "t_start,t_end,what\n0:00.25,0:00.5,a\n00:00:00.5,00:00:00.75,b\n"),
        ("labels.csv", TIMED),
        ("labels.csv", TIMED.replace("start,end", "call_onset_s,call_offset_s")),
        ("x.TextGrid", CHRONOLOGICAL.replace("\n", "\r")),
        ("labels.csv", "label,End (ms),Start (ms),clip\na,500,250,x\nb,750,500,x\n"),
        ("labels.csv", "file,start_sample,end_sample,label\nx,2000,4000,a\nx,4000,6000,b\n"),
        ("labels.csv", "file,onset_s,duration_ms,label\nx,0.25,250,a\nx,0.5,250,b\n"),
        ("meta.tsv", "filename\tonset\toffset\tevent_label\nx.wav\t0.25\t0.5\ta\nx.wav\t0.5\t0.75\tb\n"),
        ("meta.txt", "audio/x.wav\t0.25\t0.5\ta\naudio/x.wav\t0.5\t0.75\tb\n"),
        (
            "all.txt",
            "Begin Time (s)\tEnd Time (s)\tBegin File\tFile Offset (s)\tSpecies\n"
            "9.25\t9.5\tx.wav\t0.25\ta\n9.5\t9.75\tx.wav\t0.5\tb\n",
        ),
    ],
)
def test_stretches_in_any_form(name, content):
    assert stretches(read({"x.wav": SECOND, name: content})) == TWO


@pytest.mark.parametrize("suffix", ["lab", "words"])
def test_the_first_field_of_an_xlabel_file_is_the_label(suffix):
    text = "separator ;\nnfields 3\n#\n0.2 121 {B}\n0.5 122 the; dh ah; DT\n0.9 122 the;dh iy;DT\n"
    assert read({"x.wav": SECOND, f"x.{suffix}": text}).segments[0].labels.tolist() == ["{B}", "the", "the"]


def test_the_first_of_several_transcriptions_is_taken():
    found = read({"x.wav": SECOND, "x.lab": "0 9000000 a\n///\n0 9000000 b\n"}, "took the first")
    assert stretches(found) == [(0, 0.9, "a")]


@pytest.mark.parametrize(
    ("name", "content"), [("x.lab", "0 {} a\n"), ("labels.csv", "file,start,end,label\nx.wav,0,{},a\n")]
)
def test_a_unit_is_guessed_only_where_the_length_settles_it(name, content):
    def end(written, note=None, **options):
        return stretches(read({"x.wav": MINUTE, name: content.format(written)}, note, **options))[0][1]

    assert (end(30), end(57_000), end(456_001)) == (30, 57, 57.000125)
    assert end(240_008, "as samples.*time_unit") == 30.001
    for written in (30_000, 300_000 if name == "x.lab" else 500_000):
        with pytest.raises(it.InputError, match="unclear; set time_unit"):
            end(written)
    assert [end(400_000, time_unit=unit) for unit in ("100ns", "us", "samples")] == [0.04, 0.4, 50]


@pytest.mark.parametrize(
    "tiers",
    [
        ("Microphone", "phones"),
        ("phone call", "Phonation", "Phone"),
        ("Ann - words", "Ann - phones"),
        ("telephone", "PhonAlign"),
        ("words",),
    ],
)
def test_the_tier_of_phones_is_found_by_its_whole_name(tiers):
    assert stretches(read({"x.wav": SECOND, "x.TextGrid": grid(*tiers)})) == [(0, 1, tiers[-1])]


def test_a_choice_among_tiers_is_told():
    read({"x.wav": SECOND, "x.TextGrid": grid("A - phones", "B - phones")}, "'A - phones'.*'B - phones'")


@pytest.mark.parametrize(
    ("name", "content"),
    [("x.TextGrid", grid("a", start=-0.2)), ("x.lab", "-0.5 -0.2 b\n-0.2 1 a"), ("x.txt", "-0.2\t1\ta")],
)
def test_labels_may_begin_before_the_sound(name, content):
    assert stretches(read({"x.wav": SECOND, name: content})) == [(0, 1, "a")]


def test_only_the_listed_stretches_give_frames():
    upload = {"x.wav": SECOND, "y.wav": SECOND}
    upload["labels.csv"] = b"file,who,start,end,label\nx,p,0.25,0.5,a\ny,q,0,0.125,a\nx,p,0.5,0.75,b\n"
    found = it.read_signals(upload, 1000, 1000, group="who")
    assert ("".join(found.labels), "".join(found.groups)) == ("aabba", "ppppq")
    np.testing.assert_array_equal(found.frames[0], WAVE[2000:3000])
    assert "".join(it.read_signals(upload, 1000, 1000, label="who+label").labels) == "p ap ap bp bq a"


def test_stretches_without_a_class_take_their_folders():
    upload = {"a/x.wav": SECOND, "b/y.wav": SECOND, "cuts.csv": "file,start,end\nx,0,0.5\ny,0.5,1\n"}
    assert [stretches(read(upload), at) for at in (0, 1)] == [[(0, 0.5, "a")], [(0.5, 1, "b")]]


def test_where_classes_overlap_neither_holds():
    table = "start,end,label\n0,0.3,a\n0.2,0.6,a\n0.5,1,b\n"
    found = read({"x.wav": SECOND, "x.csv": table}, r"0\.1 s in which different labels overlap")
    assert stretches(found) == [(0, 0.5, "a"), (0.6, 1, "b")]


@pytest.mark.parametrize(
    "times", [("30.5,31.5", "0,1"), ("2024-05-01 10:00:00,2024-05-01 10:00:01",) * 2, (",", ",")]
)
def test_clips_that_were_cut_already_are_labelled_whole(times):
    table = "file,start,end,class\nx.wav,{},a\ny.wav,{},b\n".format(*times)
    assert read({"x.wav": SECOND, "y.wav": SECOND, "labels.csv": table}).labels.tolist() == ["a", "b"]


SERIES = np.random.default_rng(0).normal(size=(100, 6)).round(3)


@pytest.mark.parametrize("signal", [{"x.npy": npy(SERIES)}, {"x.csv": text(SERIES, top="a,b,c,d,e,f\n")}])
@pytest.mark.parametrize(
    "labels",
    [
        {"labels.csv": TIMED.replace(".wav", "")},
        {"events.csv": "start,end,activity\n0.25,0.5,a\n0.5,0.75,b\n"},
        {"x_labels.csv": "start_index,end_index,label\n25,50,a\n50,75,b\n"},
        {"x.txt": "0.25\t0.5\ta\n0.5\t0.75\tb\n"},
    ],
)
def test_stretches_of_other_signals(signal, labels):
    found = read(signal | labels, sample_rate=100)
    np.testing.assert_array_equal(found[0], SERIES.T)
    assert stretches(found) == TWO


def test_measurements_beside_sounds_are_not_their_labels():
    upload = {"a/1.wav": SECOND, "b/1.wav": SECOND, "a/1.csv": "time,f0,confidence\n0,220,0.9\n0.5,221,0.8\n"}
    assert read(upload, "left out 'a/1.csv'").labels.tolist() == ["a", "b"]


def test_a_table_may_list_files_that_are_absent():
    table = "file,label\nset/bird/1.wav,u\nset/cat/1.wav,v\nset/dog/1.wav,w\nset/dog/2.wav,w\n"
    found = read({"cat/1.wav": SECOND, "dog/1.wav": SECOND, "labels.csv": table}, "not here.*bird/1.*dog/2")
    assert found.labels.tolist() == ["v", "w"]


@pytest.mark.parametrize(
    ("header", "options", "note", "labels"),
    [
        ("site,kind", {}, "took the column 'site'.*'kind'", "ppq"),
        ("target,category", {}, "took the column 'category'.*'target'", "uvv"),
        ("site,kind", {"group": "site"}, None, "uvv"),
        ("site,kind", {"label": "kind"}, None, "uvv"),
        ("site,label", {}, None, "uvv"),
    ],
)
def test_a_choice_among_columns_is_told(header, options, note, labels):
    upload = {f"{at}.wav": SECOND for at in range(3)}
    upload["labels.csv"] = f"file,{header}\n0.wav,p,u\n1.wav,p,v\n2.wav,q,v\n"
    assert "".join(read(upload, note, **options).labels) == labels


M4A = b"\0\0\0\x1cftypM4A \0\0\0\0M4A mp42isom" + bytes(99)


@pytest.mark.parametrize("signal", [{".wav": SECOND}, {".npy": npy(SERIES)}, {".csv": text(SERIES[:, :1])}])
@pytest.mark.parametrize(
    ("stray", "note"),
    [
        ({"c/1.m4a": M4A, "c/2.m4a": M4A}, "'c/1.m4a', 'c/2.m4a': the format M4A is not read"),
        ({"c/1": b"1"}, "'c/1'"),
        ({"metadata.json": b'{"by": "me"}'}, "'metadata.json'"),
        ({"a/info.json": b'{"by": "me"}'}, "'a/info.json'"),
    ],
)
def test_no_file_is_skipped_without_a_note(signal, stray, note):
    upload = {f"{label}/1{suffix}": content for label in "ab" for suffix, content in signal.items()}
    assert read(upload | stray, note).labels.tolist() == ["a", "b"]


OGG, MP3 = sound(format="OGG"), sound(np.tile(WAVE, 4), format="MP3")
ID3 = b"ID3\3\0\0\0\0\x20\0" + bytes(4096)


def test_a_chained_ogg_is_read_to_its_end():
    links = [OGG, sound(-WAVE[:3000], format="OGG")]
    found = read({"x.ogg": b"".join(links) + b"TAG" + bytes(125)}, labelled=False)
    decoded = [soundfile.read(io.BytesIO(link), dtype="float32")[0] for link in links]
    np.testing.assert_array_equal(found[0][0], np.concatenate(decoded))


def test_a_header_may_miscount_a_little():
    np.testing.assert_array_equal(read({"x.wav": SECOND[:-16]}, "16 bytes", labelled=False)[0][0], WAVE[:-8])
    assert read({"x.mp3": ID3 + MP3}, labelled=False).lengths.tolist() == [4 * len(WAVE)]


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        ({"x.mp3": ID3 + MP3[: len(MP3) // 2]}, "x.mp3 is truncated"),
        ({"x.ogg": OGG + OGG[:-9]}, "x.ogg is truncated"),
        ({"x.ogg": OGG + sound(rate=16_000, format="OGG")}, "different rates"),
        ({"x.wav": M4A}, "format M4A, which is not read"),
        ({"x.m4a": M4A}, "format M4A is not read"),
        ({"x.wav": SECOND[:20] + b"\x61\1" + SECOND[22:]}, "compression that is not read"),
        ({"x.wav": SECOND, "x.TextGrid": b"ooBinaryFile\x08TextGrid"}, "binary TextGrid"),
        ({"x.wav": SECOND, "labels.csv": TIMED.replace("0.75", "0.4")}, "starts at 0.5 ends before"),
        ({"x.wav": SECOND, "labels.csv": TIMED.replace("0.75", "7.5")}, "runs to 7.5 s"),
        ({"x.wav": SECOND, "labels.csv": TIMED.replace("0.75", "soon")}, "'end'"),
        ({"y.wav": SECOND, "labels.csv": TIMED}, "names a file that is here"),
        ({"x.npy": npy(SERIES), "labels.csv": TIMED.replace(".wav", "")}, "set sample_rate"),
    ],
)
def test_a_refusal_gives_the_true_reason(upload, cause):
    with pytest.raises(it.InputError, match=cause):
        read(upload)


MUTATED = {"x.ogg": OGG + OGG, "x.TextGrid": CHRONOLOGICAL, "x.txt": RAVEN, "labels.csv": TIMED}


@pytest.mark.parametrize("name", MUTATED)
@given(data=st.data())
def test_any_bytes_give_labels_or_an_input_error(name, data):
    content = as_bytes(MUTATED[name])
    pieces = st.binary(max_size=3) | st.text('019.,:-e"\n\t ', max_size=4).map(str.encode)
    for at, piece in data.draw(st.lists(st.tuples(st.integers(0, len(content)), pieces), max_size=3)):
        content = content[:at] + piece + content[at + max(1, len(piece)) :]
    content = content[: data.draw(st.none() | st.integers(0, len(content)))]
    other = {"x.lab": b"0 1 a"} if name == "x.ogg" else {"x.wav": SECOND}
    with suppress(it.InputError), collected_warnings():
        for own in it.read_recordings({name: content} | other).segments or ():
            assert ((own.starts >= 0) & (own.starts <= own.ends)).all()


def log(stamp, name="time", lines=range(100)):
    return text(([stamp(at), *SERIES[at % 100, :2]] for at in lines), top=f"{name},ax,ay\n")


@pytest.mark.parametrize(
    ("signal", "times"),
    [
        (log(lambda at: at / 100), "0.25 0.5 0.75"),
        (log(lambda at: 0.2 + at / 100), "0.45 0.7 0.95"),
        (log(lambda at: 70 + at / 100), "70.25 70.5 70.75"),
        (log(lambda at: 70 + at / 100), "0.25 0.5 0.75"),
        (log(lambda at: 1_700_000_000_000 + 10 * at), "1700000000250 1700000000500 1700000000750"),
        (log(lambda at: 5000 + 10 * at, "time_ms"), "5250 5500 5750"),
        (log("2024-05-01 10:00:00.{:02}".format), "10:00:00.25 10:00:00.5 10:00:00.75"),
        (log("10:00:00.{:02}".format), "10:00:00.25 10:00:00.5 10:00:00.75"),
        (
            log("2024-05-01 10:00:00.{:02}".format),
            "2024-05-01T10:00:00.25 2024-05-01T10:00:00.50 2024-05-01T10:00:00.75",
        ),
    ],
    ids=range(9),
)
def test_stretches_are_on_a_logs_own_clock(signal, times):
    table = "start,end,label\n{0},{1},a\n{1},{2},b\n".format(*times.split())
    found = read({"x.csv": signal, "labels.csv": table})
    np.testing.assert_allclose([row[:2] for row in stretches(found)], [row[:2] for row in TWO], atol=1e-4)


def test_a_gap_in_a_log_does_not_shift_its_labels():
    signal = log(lambda at: at / 100, lines=[*range(100), *range(300, 400)])
    found = read({"x.csv": signal, "labels.csv": "start,end,label\n3.25,3.5,a\n"}, "times jump")
    assert stretches(found) == [(1.25, 1.5, "a")]
