"""Figures as the values of a notebook's cells, made by a real kernel and opened with no network."""

import nbformat
import panel
import pytest
from bokeh.document import Document
from bokeh.models import Column, Slider
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

import driving
import infotiles as it
from infotiles_explorer import figures

SETUP = """
import infotiles as it
from infotiles_explorer.figures import *

x, y = it.datasets.normal(0.8).sample(300)
points, classes = it.datasets.plane_classes("unequal", 200)
"""
CELLS = {
    "bank_figure": "bank_figure(it.analyse_bands(it.datasets.vowels(100), depth=4))",
    "cells_figure": "cells_figure(it.mutual_information(x, y, 'tsvq'), x, y)",
    "trajectories_figure": "trajectories_figure(it.trajectories(it.datasets.normal(), ['tsvq'], [50, 99]))",
    "size_figure": "size_figure(it.coordinate_tradeoff(it.datasets.fading_gaps(), [10, 100], draws=5))",
    "cart_figure": "cart_figure(it.cart_path(points, classes), points, classes)",
    "projection_figure": "projection_figure(it.linear_maps(points, classes, dims=1), points, classes)",
    "map_figure": "map_figure(it.map_sets(it.datasets.circle_family(), partitions=3))",
    "accuracy_figure": "accuracy_figure(it.BankStudy(it.datasets.vowels(20), depth=2).curve())",
    "confusion_figure": "confusion_figure(it.BankStudy(it.datasets.vowels(20), depth=2).accuracy('cmi', 2))",
    "resized": "figure = cells_figure(it.mutual_information(x, y, 'tsvq'), x, y)\n"
    "figure.width, figure.height = 640, 520\n"
    "figure",
}
DRAWN = "window.Bokeh?.documents[0]?.is_idle"


@pytest.fixture(scope="module")
def outputs(browser, tmp_path_factory):
    """The HTML of each cell's value."""
    folder = tmp_path_factory.mktemp("notebook")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, [SETUP, *CELLS.values()])))
    # With no folders to search, the kernel is this Python, whatever kernels the user has installed.
    kernels = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, kernels, timeout=600, resources={"metadata": {"path": folder}})
    client.execute(cleanup_kc=True)
    return {
        name: "".join(output.data["text/html"] for output in cell.outputs if "data" in output)
        for name, cell in zip(CELLS, notebook.cells[1:], strict=True)
    }


@pytest.fixture
def shown(browser, outputs, tmp_path):
    """Opens a cell's output offline, and gives its frame once it is drawn."""
    visits = []

    def show(name):
        file = tmp_path / "output.html"
        file.write_text(f'<meta charset="utf-8">{outputs[name]}', "utf-8")
        visits.append(visit := driving.Visit(browser, file.as_uri(), offline=True))
        frame = visit.page.locator("iframe").element_handle().content_frame()
        visit.until(lambda: frame.evaluate(DRAWN))
        return visit, frame

    yield show
    for visit in visits:
        visit.page.close()
        assert not visit.faults


@pytest.mark.walk
def test_every_figure_has_a_cell():
    assert set(figures.__all__) - set(CELLS) == {"save"}


@pytest.mark.parametrize("name", CELLS)
@pytest.mark.walk
def test_a_cell_draws_its_figure_and_the_player_moves(shown, name):
    visit, frame = shown(name)
    plots = [plot.bounding_box() for plot in frame.locator(".bk-Figure").filter(visible=True).all()]
    assert max(min(plot["width"], plot["height"]) for plot in plots) > 150
    if name in ("accuracy_figure", "confusion_figure"):  # These have no player.
        return

    handle = frame.get_by_role("slider").filter(visible=True).first

    def position():
        return handle.get_attribute("aria-valuenow")

    def picture():
        return frame.locator("canvas").evaluate_all("all => all.map(canvas => canvas.toDataURL()).join()")

    start, before = position(), picture()
    frame.get_by_role("button", name="Step").filter(visible=True).first.click()
    visit.until(lambda: position() != start and picture() != before)
    stepped = position()
    visit.page.keyboard.press("ArrowRight")
    visit.until(lambda: position() != stepped)


@pytest.mark.parametrize(("name", "size"), [("bank_figure", [1000, 660]), ("resized", [640, 520])])
@pytest.mark.walk
def test_the_output_has_the_size_of_the_figure_and_does_not_scroll(shown, name, size):
    _, frame = shown(name)
    assert frame.evaluate("[innerWidth, innerHeight]") == size
    assert frame.evaluate("(all => [all.scrollWidth, all.scrollHeight])(document.documentElement)") == size


@pytest.mark.walk
def test_a_figure_that_was_shown_and_saved_is_still_a_plain_column_for_any_document(tmp_path):
    X, y = it.datasets.plane_classes("moons", 100)
    figure = figures.cart_figure(it.cart_path(X, y), X, y)
    figure._repr_html_()
    figures.save(figure, tmp_path / "cart.html")
    assert isinstance(figure, Column)
    assert isinstance(panel.panel(figure), panel.pane.Bokeh)

    document = Document()
    document.add_root(figure)
    figure._repr_html_()
    assert figure.document is document
    (copy,) = Document.from_json(document.to_json(deferred=False)).roots
    assert type(copy) is Column
    assert copy.select_one({"type": Slider}).tags == figure.select_one({"type": Slider}).tags
