"""Computes the pictures of the front page, which must compile nothing: `python docs/front_page.py`."""

import json
from pathlib import Path

import numpy as np
import pywt

import infotiles as it

FILE = Path(__file__).parents[1] / "assets" / "course" / "front.json"


def rounded(values, digits=3):
    return np.round(values, digits).tolist()


def pruning():
    analysis = it.analyse_bands(it.datasets.vowels())
    path = it.pruning_path(analysis.gains)
    return {
        "top": analysis.sample_rate / 2,
        "depth": analysis.depth,
        "spectra": rounded(analysis.spectra, 1),
        "trees": [
            {"lam": float(f"{lam:.2g}"), "leaves": [list(leaf) for leaf in path.at(lam)]}
            for lam in path.typical_lambdas
        ],
    }


def cells():
    x, y = it.datasets.sinusoid().sample(400)
    found = it.mutual_information(x, y, "tsvq").partition
    points = np.column_stack([x, y])
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    corners = [((corner - low) / span).clip(0, 1) for corner in (found.low, found.high)]
    shades = found.terms / np.abs(found.terms).max()
    return {"points": rounded((points - low) / span), "boxes": rounded(np.column_stack([*corners, shades]))}


def packets():
    """A rising tone, under a tree whose bands widen with frequency."""
    time = np.arange(128)
    tree = pywt.WaveletPacket(np.sin(np.pi * time**2 / 256), "haar", "periodization")
    boxes = []
    for level, place in [(4, 0), (4, 1), (4, 2), (4, 3), (3, 2), (3, 3), (2, 2), (2, 3)]:
        sizes = np.abs(tree.get_level(level, "freq")[place].data)
        for at, size in enumerate(sizes):
            boxes.append(
                [at / len(sizes), place / 2**level, (at + 1) / len(sizes), (place + 1) / 2**level, size]
            )
    return {"boxes": rounded(np.divide(boxes, [1, 1, 1, 1, np.max(boxes)]))}


def normals():
    found = it.map_sets(it.datasets.normal_family())
    table = np.column_stack([found.coordinates, next(iter(found.sets.parameters.values()))])
    return {"points": rounded((table - table.min(axis=0)) / np.ptp(table, axis=0))}


def pictures():
    return {"pruning": pruning(), "cells": cells(), "packets": packets(), "map": normals()}


if __name__ == "__main__":
    FILE.write_text(json.dumps(pictures(), separators=(",", ":")) + "\n", "utf-8")
