"""The tiles view without a browser: what it finds, says and hands out."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import soundfile

import infotiles as it
from infotiles_explorer.reports.recordings import read
from infotiles_explorer.runtime.files import File
from infotiles_explorer.runtime.progress import Progress
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.shell.downloads import downloads_of
from infotiles_explorer.views import VIEWS
from infotiles_explorer.views.tiles.examples import EXAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
NAMES = ["</script><img src=x onerror=alert(1)>", "=1+1, $$x$$"]


def opened(served=None, view="tiles", **fields):
    schema = VIEWS[view].schema(served or {})
    shown = VIEWS[view](Store(schema, replace(schema.defaults, **fields)), print)
    return shown, shown.last_scene(shown.state)


def downloaded(view, name):
    return next(file for file in downloads_of(view) if file.file_name.endswith(name)).make(view.state)


def repeated(view):
    """What the script leaves, once its table is known to be the CSV's."""
    exec(downloaded(view, ".py"), scope := {})
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(downloaded(view, "tiles.csv"))), scope["table"], check_dtype=False
    )
    return scope


def wav(samples):
    soundfile.write(buffer := io.BytesIO(), samples, 8000, format="WAV")
    return buffer.getvalue()


def stereo_files(rng):
    """Only the second channel tells the classes apart."""
    for name, hertz in {"low": 500, "mid": 1100, "high": 2200}.items():
        for take in range(6):
            samples = rng.normal(0, 0.05, (1600, 2))
            samples[:, 1] += 0.2 * np.sin(2 * np.pi * hertz * np.arange(1600) / 8000)
            yield File(f"{name}/{take}.wav", wav(samples))


def written(files, folder):
    for file in files:
        (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.name).write_bytes(file.content)


# The band and the stretch, in seconds, that hold the known answer, rounded out to whole cells.
ANSWERS = {
    "burst": (1000, 1250, 0.19, 0.32),
    "chirps": (375, 3000, 0, 0.52),
    "pulses": (2000, 3000, 0, 0.52),
    "heartbeats": (0, 125, 0.2, 0.71),
}


@pytest.mark.parametrize("data", EXAMPLES)
def test_each_example_opens_on_its_known_answer(data):
    picture = opened(data=data, tiles=4)[1].picture
    study, (low, high, start, end) = picture.study, ANSWERS[data]
    cells, seconds = study.plane.cells, study.length / study.model.sample_rate_
    bright = cells[cells.information > (cells.information.max() + study.plane.floor) / 2]
    assert low <= bright.low.min() < bright.high.max() <= high
    assert start <= bright.start.min() * seconds < bright.end.max() * seconds <= end
    assert study.accuracy.accuracy > max(0.85, study.baseline + 0.1)
    assert "brightest cells lie within" in picture.stages[-1].caption
    assert picture.about.startswith("Known answer")


def test_every_file_is_of_the_size_at_which_the_player_stands():
    view, scene = opened(tiles=4, upto=3, tile=4)
    stage, scope = scene.picture.stage_at(3), repeated(view)
    table, model = scope["table"], downloaded(view, "model.json")
    assert (stage.size, scene.focus.number) == (3, 3)
    assert table.tile.tolist() == scene.picture.tiles.tile[:3].tolist()
    figure = view.figure(view.state)
    assert figure.select_one({"name": "upto"}).value == 3
    for name in ("accuracy", "information"):
        np.testing.assert_allclose(figure.select_one({"name": "frames"}).data[name][1:4], table[name])
    assert table.accuracy[2] > scope["shown"].baseline + 0.01
    assert stage.caption.startswith("3 tiles name the classes better than a plain spectrum")
    assert json.loads(model) == json.loads(scope["shown"].model.to_json())
    assert len(scope["shown"].model.tiles_) == 3
    report = downloaded(view, "report.html")
    assert f"{table.accuracy[2]:.1%}" in report
    assert [name in report for name in scene.picture.tiles.tile] == [True, True, True, False]
    cells = pd.read_csv(io.StringIO(downloaded(view, "cells.csv")))
    assert sorted(figure.select_one({"name": "cells"}).data["statistic"]) == sorted(cells.statistic)


@pytest.mark.parametrize("fields", [{"shuffle": True}, {"noise": 4}])
def test_with_nothing_to_find_nothing_is_claimed(fields):
    view, scene = opened(data="burst", tiles=2, **fields)
    for stage in scene.picture.stages:
        assert "luck" in stage.caption or "guessing" in stage.caption
        assert "brightest" not in stage.caption
    assert ("shuffled" in downloaded(view, "report.html")) == view.state.shuffle
    cells = pd.DataFrame(view.figure(view.state).select_one({"name": "cells"}).data)
    assert cells.colour[cells.information.str.contains("luck")].nunique() == 1
    repeated(view)


def test_a_miss_is_explained_at_the_size_on_show():
    stages = opened(tiles=4)[1].picture.stages
    first, last = (each.accuracy.decisions.eval("label != predicted") for each in (stages[0], stages[-1]))
    row = int((first & ~last).idxmax())
    focus = opened(tiles=4, upto=1, missed=row)[1].focus
    assert focus.title.startswith("With 1 tile, recording")
    assert (focus.decision, len(focus.pulls)) == (row, 1)
    for missed in (row, 10**6):
        assert opened(tiles=4, missed=missed)[1].focus.title.startswith("Tile 1")


def test_an_upload_keeps_its_channels_unless_they_are_averaged(rng, tmp_path, monkeypatch):
    written(files := tuple(stereo_files(rng)), tmp_path)
    monkeypatch.chdir(tmp_path)
    view, scene = opened(data="upload", files=files, tiles=2, channel=1, exclude="mid")
    assert repeated(view)["shown"].model.classes_.tolist() == ["high", "low"]
    assert scene.focus.tile.channel == 1
    assert [lane.part for lane in scene.focus.lanes] == [None, None]
    figure = view.figure(view.state)
    assert figure.select_one({"name": "channel"}).visible
    assert set(figure.select_one({"name": "cells"}).data["channel"]) == {1}

    view, scene = opened(data="upload", files=files, tiles=2, channel=2, mono=True)
    assert "channels averaged" in scene.picture.about
    assert not view.figure(view.state).select_one({"name": "channel"}).visible
    assert (
        "channels averaged"
        in opened(view="bank", data="upload", tab="data", files=files, mono=True)[1][1].caption
    )


def test_the_operators_files_are_read_whole(rng, tmp_path, monkeypatch):
    written(stereo_files(rng), tmp_path / "tones")
    served = {"tones": read(tmp_path / "tones", exclude=("low",), frame=64, mono=True)}
    view, scene = opened(served, tiles=2)
    assert scene.picture.study.recordings.lengths.tolist() == [1600] * 12
    monkeypatch.chdir(tmp_path)
    repeated(view)


def test_timed_labels_can_be_shuffled_and_explained(rng):
    labels = "".join(f"{at / 10}\t{(at + 1) / 10}\t{'ab'[at % 2]}\n" for at in range(10)).encode()
    sound = np.sin(np.arange(8000) * np.repeat([0.5, 1.5] * 5, 800))
    takes = {f"{take}.wav": wav(0.2 * sound + rng.normal(0, 0.05, 8000)) for take in range(5)}
    takes |= {f"{take}.txt": labels for take in range(5)}
    fields = {"data": "upload", "files": tuple(File(*each) for each in takes.items()), "tiles": 2}
    assert opened(**fields)[1].picture.study.accuracy.accuracy > 0.85
    found = opened(**fields, shuffle=True)[1].picture.stages[-1].accuracy
    assert found.accuracy < 0.75
    row = int(found.decisions.eval("label != predicted").idxmax())
    assert "a frame of" in opened(**fields, shuffle=True, missed=row)[1].focus.title


def test_class_names_stay_text_in_every_file(rng, tmp_path, monkeypatch):
    table = pd.DataFrame(rng.normal(size=(30, 32))).add_prefix("t").assign(label=[*NAMES, "c"] * 10)
    written(files := (File("t.csv", table.to_csv(index=False).encode()),), tmp_path)
    monkeypatch.chdir(tmp_path)
    view, _ = opened(data="upload", files=files, tiles=2)
    assert repeated(view)["shown"].model.classes_.tolist() == [*NAMES, "c"]
    for page in ("tiles.html", "report.html"):
        assert "<img src=x" not in downloaded(view, page)
    view, scene = opened(data="upload", files=files, tiles=2, exclude=NAMES[1])
    assert [lane.name for lane in scene.focus.lanes] == [NAMES[0], "c"]


@pytest.mark.parametrize(
    ("files", "fields", "cause"),
    [
        ({}, {}, "Upload recordings"),
        ({}, {"data": "record"}, "Record at least two"),
        ({"a/1.wav": b"no sound", "b/1.wav": b"none"}, {}, r"1\.wav"),
        ({f"a/{n}.wav": wav(np.sin(np.arange(999.0) + n)) for n in range(4)}, {}, "class"),
        ({f"{c}/{n}.wav": wav(np.zeros(999)) for c in "ab" for n in range(4)}, {}, "same|silent"),
        ({f"{c}/{n}.txt": b"1\n2\n3\n" for c in "ab" for n in range(4)}, {"frame": "many"}, "plain number"),
    ],
    ids=["none", "no takes", "damaged", "one class", "silent", "frame"],
)
def test_a_bad_upload_names_its_fault(files, fields, cause):
    with pytest.raises(it.InputError, match=cause):
        opened(**{"data": "upload", "files": tuple(File(*each) for each in files.items()), **fields})


def test_the_work_reports_its_progress():
    schema = VIEWS["tiles"].schema({})
    view = VIEWS["tiles"](Store(schema, replace(schema.defaults, data="heartbeats", tiles=2)), print)
    *before, _ = view.compute(view.state)
    assert {type(each) for each in before} == {Progress}
