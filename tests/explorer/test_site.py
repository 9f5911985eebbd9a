"""`infotiles site` and `infotiles key`, and what the pages carry."""

import json
import re
import runpy
from pathlib import Path

import nbformat
import numpy as np
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from infotiles_explorer.cli import main
from infotiles_explorer.course.catalogue import Course
from infotiles_explorer.course.exercises import EXERCISES, exercises
from infotiles_explorer.course.pages import Pages
from infotiles_explorer.course.snapshots import Snapshots

ROOT = Path(__file__).parents[2]
STEP = "# Mine\n## A\nFigure: view=tradeoff&part=cart&points=50\nControls: shape (moons | ring)\n"


@pytest.fixture
def publish(tmp_path, capsys):
    """Writes a course of one lesson, and gives the report, or else the one line of the error."""
    (lessons := tmp_path / "lessons").mkdir()
    (lessons / "course.toml").write_text("[[track]]\ntitle = 'Only'\nlessons = ['mine']")

    def run(text=STEP, *arguments):
        (lessons / "mine.md").write_text(text, "utf-8")
        try:
            main(["site", str(tmp_path / "site"), "--lessons", str(lessons), "--json", *map(str, arguments)])
        except SystemExit as stop:
            assert stop.code == 2  # noqa: PT017
            (line,) = capsys.readouterr().err.splitlines()
            return line
        return json.loads(capsys.readouterr().out)

    return run


def files_of(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def data_of(html):
    return json.loads(re.search(r"window\.page = (.*); page\.texToSvg", html)[1])


def test_a_second_run_replaces_the_first_and_keeps_other_files(publish, tmp_path):
    site = tmp_path / "site"
    assert publish().items() >= {"lessons": ["mine"], "pictures": 2, "notes": []}.items()
    assert [page.name for page in site.glob("lesson-*")] == ["lesson-mine.html"]
    (site / "syllabus.pdf").write_text("Mine")
    assert publish("# Mine\n## Words alone")["pictures"] == 0
    assert not list(site.glob("snapshots/*"))
    assert (site / "syllabus.pdf").exists()


def test_a_failure_leaves_the_earlier_site_whole(publish, tmp_path, monkeypatch):
    publish()
    before = files_of(tmp_path / "site")
    assert "mine.md, step 1: points must be" in publish(STEP.replace("50", "5"))
    assert "The image “a.png” is left out" in publish(STEP + "![](a.png)")
    many = "|".join(map(str, range(300)))
    assert "have 600 states" in publish(STEP.replace("ring)", f"ring), seed ({many})"))

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Snapshots, "making", full_disk)
    assert "No space left" in publish(STEP.replace("Mine", "Other"))
    assert files_of(tmp_path / "site") == before


def test_a_folder_of_other_files_is_refused(publish, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("Mine")
    assert "holds other files" in publish()
    assert files_of(tmp_path / "site") == {"index.html": b"Mine"}


def test_a_step_draws_on_the_teachers_data_only_if_it_asks(publish, tmp_path, rng):
    np.savez(tmp_path / "pumps.npz", X=rng.normal(size=(60, 32)), y=["worn", "sound"] * 30)
    figure = "Figure: view=bank&depth=2&panels=spectra"
    text = f"# Mine\n## A\n{figure}&data=own\n## B\n{figure}\nControls: planted"
    assert "needs recordings" in publish(text)
    (note,) = publish(text, "--data", tmp_path / "pumps.npz")["notes"]
    assert "mine, step 2: the control planted has one value" in note
    own, built_in = (file.read_text("utf-8") for file in sorted((tmp_path / "site").glob("snapshots/*")))
    assert ["worn" in own, "heed" in own, "worn" in built_in, "heed" in built_in] == [
        True,
        False,
        False,
        True,
    ]
    assert str(tmp_path).encode() not in b"".join(files_of(tmp_path / "site").values())


def test_only_the_key_has_the_answers_of_later_sets(capsys):
    main(["key", "7", "--json"])
    key, course = json.loads(capsys.readouterr().out), Course()
    for name in EXERCISES:
        steps = exercises(name, 7).steps
        assert [each["value"] for each in key[name]] == [step.quantity.value for step in steps]
        first, *later = data_of(Pages(course, "site").lesson(name, course.lesson(name)))["sets"]
        assert all(step["answer"] and "value" in step["quantity"] for step in first)
        assert not [
            step for steps in later for step in steps if step["answer"] or "value" in step["quantity"]
        ]
    main(["key", "7"])
    assert steps[0].answer in capsys.readouterr().out
    with pytest.raises(SystemExit):
        main(["key", "31"])


def test_the_front_pages_pictures_are_the_librarys():
    script = runpy.run_path(str(ROOT / "docs" / "front_page.py"))
    stored, fresh = json.loads(script["FILE"].read_text("utf-8")), script["pictures"]()
    assert stored["pruning"]["trees"] == fresh["pruning"]["trees"]
    for name, key in [("pruning", "spectra"), ("cells", "boxes"), ("packets", "boxes")]:
        np.testing.assert_allclose(
            stored[name][key], fresh[name][key], atol=0.11 if key == "spectra" else 2e-3
        )
    # A map may come out mirrored.
    np.testing.assert_allclose(
        *(np.abs(np.subtract(each["map"]["points"], 0.5)) for each in (stored, fresh)), atol=0.02
    )


@pytest.mark.parametrize("name", ["information", "wavelets"])
def test_a_tracks_notebook_runs(name, tmp_path):
    notebook = nbformat.read(ROOT / "assets" / "notebooks" / f"{name}.ipynb", 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    # With no folders to search, the kernel is this Python, whatever kernels the user has installed.
    kernels = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    NotebookClient(notebook, kernels, timeout=600, resources={"metadata": {"path": tmp_path}}).execute(
        cleanup_kc=True
    )
    outputs = [output for cell in code for output in cell.outputs]
    assert any("<iframe" in output.get("data", {}).get("text/html", "") for output in outputs)
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
