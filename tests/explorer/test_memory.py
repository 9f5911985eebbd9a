"""An upload that would take too much memory is refused before it does."""

import gc
import gzip
import io
import tracemalloc
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest
import soundfile
from PIL import Image
from scipy.io import savemat

import infotiles as it
from infotiles.embedding import grids, images
from infotiles_explorer.runtime.files import File, content_of
from infotiles_explorer.runtime.memory import MB, Budget, PageMemory
from infotiles_explorer.runtime.results import Results
from infotiles_explorer.runtime.steps import call
from infotiles_explorer.shell.upload import Upload

PAGE = 40


def written(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def sounds(samples, count=2):
    clicks = np.resize(np.r_[0.5, np.zeros(4000)], samples)
    content = written(lambda file: soundfile.write(file, clicks, 8000, format="FLAC"))
    return {f"{'ab'[at % 2]}/{at}.flac": content for at in range(count)}


def pictures(side, count, kind="PNG", mode="RGB"):
    content = written(
        lambda file: Image.linear_gradient("L").resize((side, side)).convert(mode).save(file, kind)
    )
    return {f"{at}.{kind.lower()}": content for at in range(count)}


def far_cell(file):
    with zipfile.ZipFile(file, "w") as book:
        book.writestr("[Content_Types].xml", "")
        book.writestr("xl/worksheets/sheet1.xml", '<c r="S1000000"><v>1</v></c>')


def table(name, content):
    return lambda: it.read_table(name, content=content)


def bands(files, **options):
    return lambda: it.analyse_bands(it.read_signals(files, **options))


# Each makes its files, and gives the work. Beside it stands a word of the remedy.
GREEDY = {
    "a hop of 1": (lambda: bands(sounds(20_000), hop=1), "set a longer hop"),
    "tiny frames": (lambda: bands(sounds(400_000), frame=2, hop=1), "set a longer hop"),
    "resampling": (lambda: bands(sounds(200_000), resample=8e6), "lower rate"),
    "silence": (lambda: bands(sounds(10**6, 30)), "fewer or shorter"),
    "whole recordings": (lambda: partial(it.TileStudy, it.read_recordings(sounds(3 * 10**6))), "split"),
    "gzip": (lambda: table("a.gz", gzip.compress(b"a,b\n" + b"1,2\n" * 9 * 10**6, 1)), "fewer rows"),
    "JSON": (lambda: table("a.json", b'{"a":1}\n' * 200_000), "fewer rows"),
    "Parquet": (lambda: table("a.pq", pd.DataFrame({"a": np.zeros(9 * 10**6, bool)}).to_parquet()), "rows"),
    "a workbook": (lambda: table("a.xlsx", written(far_cell)), "fewer rows"),
    "MATLAB": (
        lambda: bands(
            {"a.mat": written(lambda f: savemat(f, {"x": np.zeros(8 * 10**6)}, do_compression=True))}
        ),
        "fewer",
    ),
    "a deep TIFF": (lambda: partial(it.read_sets, pictures(2000, 2, "TIFF", "F")), "shrink"),
    "many images": (lambda: partial(it.map_sets, it.read_sets(pictures(128, 150))), "fewer"),
}


@pytest.mark.parametrize("name", GREEDY)
def test_greedy_uploads_are_refused_within_the_budget(name):
    prepare, remedy = GREEDY[name]
    work, memory = prepare(), PageMemory(Budget(2 * PAGE))
    # The first attempt imports what it needs.
    with (
        pytest.raises(it.InputError, match=f"MB of memory.*page may take {PAGE} MB; .*{remedy}"),
        memory.counting(),
    ):
        work()
    tracemalloc.start()
    try:
        with pytest.raises(it.InputError), memory.counting():
            work()
        assert tracemalloc.get_traced_memory()[1] < 1.5 * PAGE * MB
    finally:
        tracemalloc.stop()
    assert memory.size == 0


def test_a_page_counts_its_files_and_results_once_and_frees_them():
    results, file = Results(), File("a.csv", b"a,b\n" + b"1.5,2.5\n" * 100_000)
    results.memory.hold(file, file.content)
    data = call(it.read_table, file.name, content=content_of(file)).named("data")
    results.of(data)
    results.keep("again", 0, partial(list, [results.of(data), file.content]))
    assert results.memory.size == pytest.approx(100_000 * (8 + 16), rel=0.05)
    results.forget_uploads()
    assert results.memory.size == len(file.content)
    del file
    assert results.memory.size == 0


def test_results_for_other_settings_give_way_but_what_a_step_rests_on_stays():
    results, file = Results(), File("a.csv", b"a,b\n" + b"1.5,2.5\n" * 400_000)
    results.memory = PageMemory(Budget(2 * 80))
    results.memory.hold(file, file.content)
    data = call(it.read_table, file.name, content=content_of(file)).named("data")
    results.of(data)
    results.keep("picture", 0, partial(np.ones, 5 * 10**6))
    results.of(call(it.mutual_information, data.item("a"), data.item("b"), "tsvq"))
    assert results.has(data)
    assert results.keep("picture", 0, list) == []


def test_a_full_server_refuses_an_upload_until_a_page_has_gone():
    budget, said, taken = Budget(20), [], []
    others = [PageMemory(budget) for _ in range(2)]
    for page in others:
        page.claim("work", 9 * MB, "", "")
    upload = Upload("", (), 50, memory := PageMemory(budget), taken.extend, said.append)

    def send():
        chunk = {
            "name": "a.csv",
            "mime_type": "text/csv",
            "total_chunks": 1,
            "chunk": 1,
            "data": bytes(2 * MB),
        }
        upload.widget._handle_msg({"status": "upload_event", **chunk})
        upload.widget._handle_msg({"status": "finished"})

    send()
    assert "other pages' uploads fill the server's 20 MB" in said[-1]
    assert (taken, memory.size) == ([], 0)
    del page, others[-1]
    gc.collect()
    send()
    assert memory.size == len(taken[0].content) == 2 * MB


def test_the_lean_ways_give_the_same_distances(monkeypatch, rng):
    some = list(rng.random((5, 12, 14)))
    expected = it.image_distances(some, "gabor", partitions=1)
    monkeypatch.setattr(images, "SPECTRA_KEPT", 2)
    monkeypatch.setattr(grids, "POINTS_AT_ONCE", 50)
    assert np.array_equal(it.image_distances(some, "gabor", partitions=1), expected)
