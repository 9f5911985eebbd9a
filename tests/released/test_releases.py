"""The two promises: programs written against a release keep working, and what it stored still opens."""

import json
import pickle
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import infotiles as it
from infotiles_explorer.course.lessons import read_lesson
from infotiles_explorer.shell.app import schemas
from released import interface

pytestmark = pytest.mark.filterwarnings(
    "ignore::infotiles.DataWarning", "ignore::sklearn.exceptions.InconsistentVersionWarning"
)
HERE = Path(__file__).parent
# These are nats from `auto`, which may grow more accurate. On that table its standard error is about 0.03.
TOLERANCES = {"cells_table.py.txt": 0.03}


def stored(pattern):
    files = sorted(HERE.glob(f"*/{pattern}"))
    assert files
    return pytest.mark.parametrize("file", files, ids=lambda file: str(file.relative_to(HERE)))


def facts(release, section):
    return json.loads((release / "interface.json").read_text("utf-8"))[section]


def given_and_expected(file):
    name = file.name.partition(".")[0]
    return (
        np.load(file.parent / "inputs.npz")[name.partition("-")[2]],
        np.load(file.parent / "outputs.npz"),
        name,
    )


@stored("*.bank.json")
def test_a_saved_bank_gives_the_same_features(file):
    X, outputs, name = given_and_expected(file)
    bank, written = it.FilterBank.load(file), json.loads(file.read_text("utf-8"))
    np.testing.assert_allclose(bank.transform(X), outputs[name], rtol=1e-10)
    assert bank.get_feature_names_out().tolist() == written["names"]
    assert json.loads(bank.to_json())["settings"].items() >= written["settings"].items()


@stored("*.pickle")
def test_a_pickled_pipeline_gives_the_same_numbers_and_can_be_fitted_again(file):
    X, outputs, name = given_and_expected(file)
    pipeline = pickle.loads(file.read_bytes())
    np.testing.assert_allclose(pipeline[0].transform(X), outputs[name], rtol=1e-10, atol=1e-7)
    np.testing.assert_allclose(pipeline.predict_proba(X), outputs[f"{name} classes"], atol=1e-9)
    assert len(pipeline[0].get_feature_names_out()) == outputs[name].shape[1]
    assert pipeline.fit(X, np.arange(len(X)) % 3).predict(X).shape == (len(X),)


@stored("study.csv")
def test_a_study_opens_whole_and_its_grid_gives_it_again(file, tmp_path):
    written = pd.read_csv(file)
    for name, study in it.read_study(file).items():
        rows = written[written["distribution"] == name]
        found = np.array([study.mean, study.variance, *study.band()]).transpose(2, 1, 0).reshape(-1, 4)
        np.testing.assert_allclose(found, rows[["mean", "variance", "low", "high"]])
    again = it.run_study(tmp_path / "again.csv", file.with_name("grid.toml"))
    pd.testing.assert_frame_equal(again[written.columns], written, check_dtype=False)


@stored("lesson.md")
def test_a_teachers_lesson_reads_the_same(file):
    lesson, expected = json.loads(json.dumps(asdict(read_lesson(file)))), facts(file.parent, "lesson")
    for step, released in zip(lesson.pop("steps"), expected.pop("steps"), strict=True):
        assert step.items() >= released.items()
    assert lesson.items() >= expected.items()


@stored("scripts/*.py.txt")
def test_a_downloaded_script_gives_the_table_that_its_view_gave(file, tmp_path, monkeypatch):
    for table in file.parents[1].glob("*.csv"):
        shutil.copy(table, tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(file.read_text("utf-8"), scope := {})
    expected = pd.read_csv(file.with_name(file.name.replace(".py.txt", ".csv")))
    if pd.__version__ < "3" and ".stack()" in file.read_text("utf-8"):  # There it drops empty cells.
        expected = expected.dropna(ignore_index=True)
    found = scope["table"].reset_index(drop=True)[expected.columns]
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, atol=TOLERANCES.get(file.name, 1e-6))


@stored("interface.json")
def test_every_name_keeps_its_parameters_in_order(file):
    objects = dict(interface.public_objects())
    for name, released in facts(file.parent, "parameters").items():
        now = interface.parameters_of(objects[name])
        by_place = [each for each in released if each[1].startswith("POSITIONAL")]
        assert [each[:2] for each in now[: len(by_place)]] == [each[:2] for each in by_place], name
        defaults = {key: default for key, kind, default in now if not kind.startswith("VAR")}
        required = {key for key, kind, default in released if default is None}
        assert {key for key, default in defaults.items() if default is None} <= required, name
        assert {each[0] for each in released} <= {each[0] for each in now}, name
        assert all(defaults[key] == default for key, _, default in released if default), name
    for name, fields in facts(file.parent, "fields").items():
        assert set(fields) <= set(interface.fields_of(objects[name])), name


@stored("interface.json")
def test_every_command_keeps_its_flags_and_json_keys(file, tmp_path):
    now = interface.flags()
    for name, released in facts(file.parent, "commands").items():
        assert now[name]["arguments"] == released["arguments"]
        for flag, choices in released["flags"].items():
            assert set(choices) <= set(now[name]["flags"][flag]), (name, flag)
    for line, keys in facts(file.parent, "json").items():
        assert set(keys) <= interface.printed_json(line, file.parent, tmp_path).keys(), line


@stored("interface.json")
def test_every_view_keeps_its_url_keys_with_their_values_and_defaults(file):
    for view, keys in facts(file.parent, "url").items():
        schema = schemas()[view]
        for key, released in keys.items():
            assert schema.settings[key].written(getattr(schema.defaults, key)) == released["default"], (
                view,
                key,
            )
            assert [text for text in released["accepts"] if schema.read({key: text})[1]] == [], (view, key)
