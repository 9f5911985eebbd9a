"""Store what users keep, as this checkout writes it: `python tests/released/store.py NAME`, at a release."""

import json
import pickle
import sys
import tempfile
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GroupKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

sys.path.insert(0, str(Path(__file__).parents[1]))

import driving
import infotiles as it
from infotiles_explorer.course.lessons import read_lesson
from infotiles_explorer.shell.app import schemas
from released import interface

GRID = 'methods = ["tsvq", "knn"]\nsizes = [20, 200]\ntaus = [0.4, 0.6]\nrepeats = 4\n'
LESSON = """# A wave, and some bands

Two steps for a **first** look.

## Look at the cells
Figure: http://localhost:5006/?view=cells&distribution=sinusoid&n=500&theme=dark
Controls: n, tau

Here $y$ follows $x$.

$$y = \\sin(4 \\pi x) + \\text{noise}$$

Predict: Will more points raise the estimate?

Answer: Yes.

## Prune a tree
**Figure:** view=bank&data=planted&planted=2000-2500&mode=size&k=4&depth=4

The band stands alone.
"""
# For each script: the view's address, the file to upload, and a line that shows once the view is drawn.
SCRIPTS = {
    "bank_tree": ("view=bank&depth=3&lam=0.1", None, "caption"),
    "bank_data": ("view=bank&tab=data&data=upload&sample_rate=100", "signals.csv", "data caption"),
    "bank_accuracy": ("view=bank&tab=accuracy&data=textures&depth=2&rivals=energy", None, "accuracy caption"),
    "bank_edit": ("view=bank&tab=edit&depth=3&splits=3&shuffle=true", None, "edit caption"),
    "bank_compare": ("view=bank&tab=compare&data=textures&depth=2&bands=2", None, "comparison caption"),
    "cells": ("view=cells&n=200&right=pruned", None, "caption"),
    "cells_divergence": ("view=cells&mode=divergence&n=200", None, "caption"),
    "cells_table": ("view=cells&mode=table", "table.csv", "caption"),
    "trajectories": ("view=trajectories&n=100&methods=tsvq,knn&repeat=true&repeats=10", None, "table"),
    "trajectories_study": ("view=trajectories&mode=study", "study.csv", "table"),
    "tradeoff_size": ("view=tradeoff&features=cells&draws=2", None, "training caption"),
    "tradeoff_cart": ("view=tradeoff&part=cart&points=100", None, "alpha caption"),
    "tradeoff_projection": ("view=tradeoff&part=projection", None, "angle caption"),
    "manifolds": ("view=manifolds&data=circle&n=100&detail=pair", None, "reading"),
    "manifolds_table": ("view=manifolds&data=own&detail=pair", "table.csv", "reading"),
}


def store_inputs(rng):
    classes = np.arange(60) % 3
    tones = np.sin(np.outer(0.4 + 0.7 * classes, np.arange(64)) + rng.uniform(0, 6, (60, 1)))
    frames = (tones + rng.normal(0, 1, tones.shape)).round(2)
    pd.DataFrame(frames[:, :16]).add_prefix("t").assign(label=np.take(list("abc"), classes)).to_csv(
        "signals.csv", index=False
    )
    kinds = np.arange(300) % 3
    length = rng.normal(kinds, 1)
    table = {"kind": np.take(list("abc"), kinds), "length": length, "mass": rng.normal(length, 1)}
    pd.DataFrame(table).to_csv("table.csv", index=False, float_format="%.4f")
    Path("grid.toml").write_text(GRID, "utf-8")
    Path("lesson.md").write_text(LESSON, "utf-8")
    inputs = {
        "frames": frames,
        "unpadded": frames[:, :50] + 40,
        "channels": frames.reshape(60, 2, 32),
        "sets": rng.normal(classes[:12, None, None], 1, (12, 40, 2)).round(2),
        "images": (rng.random((6, 12, 12)) * (80 + 80 * classes[:6, None, None])).astype(np.uint8),
    }
    np.savez_compressed("inputs.npz", **inputs)
    return inputs, classes


def store_models(inputs, classes):
    """Each file is named `WHAT-INPUT`, and `outputs.npz` has what it gives for that input."""
    outputs = {}
    for name, bank in {
        "plain-frames": it.FilterBank(4, sample_rate=8000),
        "padded-unpadded": it.FilterBank(5, depth=4),
        "windowed-channels": it.FilterBank("cv", "joint", "sym8", 3, ("kaiser", 6), 100),
        "biorthogonal-frames": it.FilterBank(3, wavelet="rbio1.3"),
    }.items():
        X = inputs[name.partition("-")[2]]
        bank.fit(X, classes).save(f"{name}.bank.json")
        outputs[name] = bank.transform(X)
    nearest = KNeighborsClassifier(1, metric="precomputed")
    for name, pipeline in {
        "gaussian-unpadded": make_pipeline(it.FilterBank(4, depth=3), it.ShrunkGaussian()),
        "mixtures-channels": make_pipeline(
            it.FilterBank(3, classifier=it.ShrunkGaussian(), cv=GroupKFold(3)), it.ClassMixtures(2)
        ),
        "tiles-channels": make_pipeline(it.TileFeatures(8, 100), it.TileClassifier(4)),
        "scores-frames": make_pipeline(SelectKBest(it.information_scores, k=3), it.ShrunkGaussian()),
        "histograms-sets": make_pipeline(it.HistogramDistances(partitions=3), nearest),
        "pictures-images": make_pipeline(it.ImageDistances(partitions=2), nearest),
    }.items():
        X = inputs[name.partition("-")[2]]
        Path(f"{name}.pickle").write_bytes(pickle.dumps(pipeline.fit(X, classes[: len(X)])))
        outputs[name], outputs[f"{name} classes"] = pipeline[0].transform(X), pipeline.predict_proba(X)
    np.savez_compressed("outputs.npz", **outputs)


def store_scripts():
    """Each with the table that the view gave as CSV. The suffix keeps linters from rewriting them."""
    Path("scripts").mkdir(exist_ok=True)
    with driving.explorer() as server, sync_playwright() as playwright:
        browser = driving.launch(playwright)
        for name, (query, upload, line) in SCRIPTS.items():
            visit = driving.Visit(browser, f"{server.url}?{query}")
            if upload:
                visit.until(lambda: visit.text("message"))  # noqa: B023
                visit.upload(upload, Path(upload).read_bytes())
            visit.until(lambda: visit.text(line))  # noqa: B023
            visit.page.wait_for_timeout(1000)
            visit.page.get_by_role("button", name="Stop").wait_for(state="hidden")
            Path("scripts", f"{name}.py.txt").write_bytes(visit.download("A script"))
            Path("scripts", f"{name}.csv").write_bytes(visit.download("Its data"))
            visit.page.close()


def url_keys():
    """For each view's keys: the default, and texts that are accepted."""
    return {
        name: {
            key: {"default": setting.written(getattr(schema.defaults, key)), "accepts": setting.examples()}
            for key, setting in schema.settings.items()
        }
        for name, schema in schemas().items()
    }


def store(folder):
    folder.mkdir(exist_ok=True)
    with chdir(folder), tempfile.TemporaryDirectory() as scratch:
        store_models(*store_inputs(np.random.default_rng(0)))
        it.run_study("study.csv", "grid.toml")
        store_scripts()
        facts = interface.described(folder, Path(scratch))
        facts |= {"url": url_keys(), "lesson": asdict(read_lesson(Path("lesson.md")))}
        Path("interface.json").write_text(_json_lines(facts), "utf-8")


def _json_lines(facts):
    """One line for each name, so that two releases can be compared."""
    sections = (
        f"{json.dumps(section)}: {{\n"
        + ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
        for section, entries in facts.items()
    )
    return "{\n" + "\n},\n".join(sections) + "\n}\n}\n"


if __name__ == "__main__":
    store(Path(__file__).resolve().parent / sys.argv[1])
