"""Tables with one sample a line, and how they are told from tables of whole signals."""

import gzip
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import infotiles as it
from infotiles._support.errors import collected_warnings
from signal_files import NAMES, X, Y, mat, npz, sound, text, written

LINES = np.arange(800)
NOISE = np.random.default_rng(0).normal(size=(800, 6)).round(3)
AXES = ["ax", "ay", "az", "gx", "gy", "gz"]
ACTIVITY = np.repeat(["walk", "sit", "walk", "sit"], 200)
JITTER = np.random.default_rng(1).uniform(-0.004, 0.004, 800)
MOMENTS = pd.Timestamp("2024-03-01 10:00") + pd.to_timedelta(20 * LINES, "ms")


def frame(before=None, names=AXES, samples=NOISE, **after):
    before = {"timestamp": LINES / 50} if before is None else before
    return pd.DataFrame(before | dict(zip(names, samples.T, strict=True)) | (after or {"activity": ACTIVITY}))


def log(*arguments, header=True, **after):
    return {"log.csv": frame(*arguments, **after).to_csv(index=False, header=header).encode()}


def stretches(found, at=0):
    own, rate = found.segments[at], found.sample_rate or 1
    return [(round(a * rate), round(b * rate), c) for a, b, c in zip(*vars(own).values(), strict=True)]


WALK_SIT = [(0, 200, "walk"), (200, 400, "sit"), (400, 600, "walk"), (600, 800, "sit")]


@pytest.mark.parametrize(
    ("before", "options", "rate"),
    [
        ({"timestamp": LINES / 50}, {}, 50),
        ({"Time (ms)": 20 * LINES}, {}, 50),
        ({"elapsed_us": 20_000 * LINES}, {}, 50),
        ({"Time [min]": LINES}, {}, 1 / 60),
        ({"time": 20 * LINES}, {"time_unit": "ms"}, 50),
        ({"time": 20 * LINES}, {"sample_rate": 50}, 50),
        ({"time": LINES / 50.2}, {"sample_rate": 50}, 50),
        ({"ts": 1.7e9 + LINES / 50}, {}, 50),
        ({"timestamp": 17 * 10**11 + 20 * LINES}, {}, 50),
        ({"timestamp": 17 * 10**17 + 2 * 10**7 * LINES}, {}, 50),
        ({"when": MOMENTS}, {}, 50),
        ({"when": MOMENTS.strftime("%d/%m/%Y %H:%M:%S.%f")}, {}, 50),
        ({"date": MOMENTS.strftime("%Y-%m-%d"), "clock": MOMENTS.strftime("%H:%M:%S.%f")}, {}, 50),
        ({"t": (LINES / 50 + JITTER).round(4)}, {}, 50),
        ({"t": (LINES / 512).round(4)}, {}, 512),
        ({"t": (LINES / 30).round(2)}, {}, 30),
        ({"": LINES, "tid": LINES / 50}, {}, 50),
        ({"packet": LINES % 256, "time": LINES / 50, "fs": 50}, {}, 50),
        ({"c": LINES * 20, "time": LINES}, {"time": "C", "time_unit": "ms"}, 50),
        ({"index": LINES}, {}, None),
        ({}, {}, None),
    ],
)
def test_the_times_give_the_rate_and_are_no_channel(before, options, rate):
    found = it.read_recordings(log(before), **options)
    np.testing.assert_array_equal(found[0], NOISE.T)
    assert (found.sample_rate, stretches(found)) == (rate, WALK_SIT)


@pytest.mark.parametrize(
    ("times", "rate", "caution"),
    [
        (17 * 10**8 + (LINES + 17) // 50, 50, "repeated"),
        ((LINES / 128).round(2), 128, "repeated"),
        ((LINES + LINES // 20) / 50, 50, "uneven"),
        (20 * LINES, None, "no unit; set time_unit"),
        (45_000 + LINES / 50 / 86_400, None, "no unit; set time_unit"),
        (0 * LINES, None, "do not rise"),
    ],
)
def test_doubtful_times_are_reported(times, rate, caution):
    with pytest.warns(it.DataWarning, match=caution):
        found = it.read_recordings(log({"time": times}))
    assert (found.sample_rate, stretches(found), found.channels) == (rate, WALK_SIT, 6)


def test_a_log_may_run_backwards_or_lack_a_value():
    with pytest.warns(it.DataWarning, match="backwards"):
        found = it.read_recordings({"log.csv": frame()[::-1].to_csv(index=False).encode()})
    np.testing.assert_array_equal(found[0], NOISE.T)
    with pytest.warns(it.DataWarning, match="lack a value|uneven"):
        found = it.read_recordings(log(samples=np.where(LINES[:, None] == 7, np.nan, NOISE)))
    np.testing.assert_array_equal(found[0], np.delete(NOISE, 7, axis=0).T)


@pytest.mark.parametrize("times", [LINES / 50 + 60 * (LINES >= 300), (LINES - 300 * (LINES >= 300)) / 50])
def test_no_frame_spans_a_gap_or_a_restart(times):
    found = it.read_recordings(log({"time": times}))
    assert (found.lengths.tolist(), found.sample_rate) == ([300, 500], 50)
    assert stretches(found, 1) == [
        (0, 100, "sit"),
        (100, 300, "walk"),
        (300, 500, "sit"),
    ]
    two = {"a.csv": log({"time": times})["log.csv"], "b.csv": log()["log.csv"]}
    assert len(set(it.read_signals(two).groups)) == 2


def test_labels_may_be_numbers_or_absent():
    codes = np.repeat([1, 2, 1, 2], 200)
    expected = [(a, b, str(code)) for (a, b, _), code in zip(WALK_SIT, codes[::200], strict=True)]
    for upload in (log(label=codes), log(eyes=codes), log({"": 17e8 + LINES / 50}, header=False, y=codes)):
        found = it.read_recordings(upload)
        assert (stretches(found), found.channels) == (expected, 6)
    assert stretches(it.read_recordings(log(label=np.where(LINES < 200, "", ACTIVITY)))) == WALK_SIT[1:]
    assert stretches(it.read_recordings(log(activity_id=codes, activity=ACTIVITY))) == WALK_SIT
    both = log(hand=np.repeat(["sit", "wave"], 400), foot=ACTIVITY)
    with pytest.raises(it.InputError, match="'hand', 'foot'; set label"):
        it.read_signals(both)
    assert stretches(it.read_recordings(both, label="Foot")) == WALK_SIT
    assert stretches(it.read_recordings(both, label="hand+foot"))[0] == (0, 200, "sit walk")


@pytest.mark.parametrize("options", [{}, {"group": "subject"}])
def test_subjects_are_held_out_whole(options):
    found = it.read_signals(log({"subject": 1 + LINES // 400, "time": LINES / 50}), 100, 100, **options)
    np.testing.assert_array_equal(found.frames, NOISE.reshape(8, 100, 6).swapaxes(1, 2))
    assert [name[-1] for name in found.groups] == list("11112222")


def test_lines_that_take_turns_need_a_group():
    upload = log({"time": LINES // 2 / 50, "sensor": ["wrist", "hip"] * 400})
    with pytest.raises(it.InputError, match="each 'sensor' take turns; set group"):
        it.read_signals(upload)
    found = it.read_recordings(upload, group="sensor")
    np.testing.assert_array_equal(found, [NOISE[::2].T, NOISE[1::2].T])
    assert (found.groups.tolist(), found.sample_rate) == (["wrist", "hip"], 50)


@pytest.mark.parametrize("labels", [ACTIVITY, np.repeat(["walk", "sit"], 400), np.tile(ACTIVITY[::10], 10)])
def test_the_groups_of_a_lone_log_share_no_sample(labels):
    found = it.read_signals(log({"time": LINES / 50}, ["line"], LINES[:, None] + 0.5, activity=labels), 32, 4)
    lines = np.asarray(found.frames).astype(int)
    assert found.labels.tolist() == labels[lines[:, 16]].tolist()
    own = [np.unique(lines[found.groups == name]) for name in set(found.groups)]
    assert sum(map(len, own)) == len(np.unique(lines)) > 700
    assert found.summary().groups.min() > 1
    assert "one recording" in found.notes[0]


def test_logs_in_class_folders_share_a_rate_and_an_order_of_channels():
    upload = {
        "walk/1.csv": log({"time": LINES / 50 + JITTER}, unit="g")["log.csv"],
        "sit/1.csv": log({"time": LINES / 50}, unit="g")["log.csv"],
        "sit/2.csv": log({"time": LINES / 49.6}, AXES[::-1], NOISE[:, ::-1], unit="g")["log.csv"],
    }
    for found in (it.read_signals(upload).frames, it.read_recordings(upload)):
        np.testing.assert_array_equal(found, [NOISE.T] * 3)
    assert it.read_signals(upload).sample_rate == 50


def test_a_log_of_one_activity_among_others():
    found = it.read_recordings({"a.csv": log()["log.csv"], "b.csv": log(activity="run")["log.csv"]})
    assert stretches(found, 1) == [(0, 800, "run")]


def test_channels_by_name_or_number():
    np.testing.assert_array_equal(it.read_recordings(log(), channels="GZ, ax")[0], NOISE.T[[5, 0]])
    upload = {"a/1.wav": sound(np.c_[NOISE[:, 0], LINES] / 1024), "b/1.wav": sound(np.zeros((800, 2)))}
    np.testing.assert_array_equal(it.read_recordings(upload, channels=2)[0], [LINES / 1024])
    with pytest.raises(it.InputError, match=r"no channel 'q'; it has .*'ax'"):
        it.read_signals(log(), channels=["q"])


def test_mono_and_stereo_together():
    upload = {"a/1.wav": sound(np.c_[LINES, -LINES / 2] / 2048), "b/1.wav": sound(LINES / 8192)}
    with pytest.raises(it.InputError, match="2 in 'a/1'; 1 in 'b/1'; set mono"):
        it.read_signals(upload)
    np.testing.assert_array_equal(it.read_signals(upload, 800, mono=True).frames, [LINES / 8192] * 2)


UNITS = "time," + ",".join(AXES) + ",activity\nms" + ",g" * 6 + ",\n"


@pytest.mark.parametrize(
    ("upload", "options"),
    [
        ({"log.csv.gz": gzip.compress(log()["log.csv"])}, {}),
        ({"log.parquet": written(frame({"at": MOMENTS}).to_parquet)}, {}),
        ({"log.csv": text(frame({"time": 20 * LINES}).to_numpy(), top=UNITS)}, {}),
        ({"log.csv": log()["log.csv"].replace(b",", b"!")}, {"separator": "!"}),
        ({"log.npz": npz(X=NOISE, y=ACTIVITY, t=LINES / 50)}, {"rows": "samples"}),
        (
            {"log.mat": mat(fs=50, label=ACTIVITY, **dict(zip(AXES, NOISE.T, strict=True)))},
            {"channels": AXES},
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*skipped line 2")
def test_a_log_in_any_format(upload, options):
    found = it.read_recordings(upload, **options)
    np.testing.assert_array_equal(found[0], NOISE.T)
    assert (found.sample_rate, stretches(found)) == (50, WALK_SIT)


@pytest.mark.parametrize(
    "upload",
    [log({}, header=False), log({}, list("abcdef")), {"log.npz": npz(X=NOISE, y=ACTIVITY)}],
)
def test_rows_settles_what_the_file_leaves_open(upload):
    with pytest.raises(it.InputError, match="set rows"):
        it.read_signals(upload)
    np.testing.assert_array_equal(it.read_signals(upload, rows="signals").frames, NOISE)
    np.testing.assert_array_equal(it.read_recordings(upload, rows="samples")[0], NOISE.T)


@pytest.mark.parametrize(
    "name", [lambda at: f"X{(at + 1) / 200:g}", lambda at: f"t-{12 - at}", lambda at: f"lag{12 - at}"]
)
def test_samples_stay_in_the_order_of_the_file(name):
    table = frame({"timestamp": np.arange(6), "device": "A"}, map(name, range(12)), X, kind=Y)
    found = it.read_signals({"t.csv": table.to_csv(index=False).encode()})
    np.testing.assert_array_equal(found.frames, X)
    assert found.labels.tolist() == Y


def test_columns_that_were_sorted_as_words_are_put_back():
    table = frame({}, NAMES.split(","), X, label=Y).sort_index(axis=1)
    with pytest.warns(it.DataWarning, match="alphabetical"):
        np.testing.assert_array_equal(
            it.read_signals({"t.csv": table.to_csv(index=False).encode()}).frames, X
        )
    with pytest.warns(it.DataWarning, match="out of order"):
        it.read_signals({"t.csv": table.iloc[:, ::-1].to_csv(index=False).encode()})


def test_a_constant_word_is_the_label_only_as_a_last_resort():
    rows = text(["mV", *x] for x in X)
    assert it.read_signals({"a/all.csv": rows, "b/all.csv": rows}).labels.tolist() == [*"aaaaaabbbbbb"]
    numbered = text(["mV", *x, at % 2] for at, x in enumerate(X))
    assert it.read_signals({"t.csv": numbered}).labels.tolist() == [*"010101"]
    with pytest.warns(it.DataWarning, match="though it is constant"):
        assert set(it.read_signals({"t.csv": rows}).labels) == {"mV"}


def test_the_speed_of_a_shaft_is_no_sample_rate():
    def rate(scalars, **options):
        content = mat(bearing={"gs": NOISE[:, 0], **scalars})
        return it.read_recordings({"a.mat": content}, labelled=False, **options).sample_rate

    assert rate({"rate": 25, "sr": 48828}) == rate({"rate": 25}, sample_rate=48828) == 48828
    assert rate({"fs": 25, "sr": 48828}, sample_rate=48828) == 48828
    with pytest.raises(it.InputError, match=r"several rates.*set sample_rate"):
        rate({"fs": 25, "sr": 48828})


@given(data=st.data(), rows=st.sampled_from([None, "signals", "samples"]))
def test_any_log_gives_signals_or_an_input_error(data, rows):
    cells = frame({"subject": 1, "time": LINES / 50})[170:230].astype(str).to_numpy()
    odd = st.sampled_from(["", "inf", "-1e308", "0", "9" * 19, "10:00:01", "2024-01-01", "x"])
    for line, column, cell in data.draw(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 8), odd))):
        cells[line if line < 60 else slice(None), column] = cell
    top = data.draw(st.sampled_from(["", f"subject,time,{','.join(AXES)},activity\n"]))
    with suppress(it.InputError), collected_warnings():
        found = it.read_signals({"log.csv": text(cells, top=top)}, 8, rows=rows)
        assert len(found.frames) == len(found.groups) > 0
        assert np.isfinite(found.frames).all()
