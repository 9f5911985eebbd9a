import pytest

import infotiles as it
from infotiles_explorer import figures
from infotiles_explorer.figures.style import plot


@pytest.mark.parametrize("name", ["a.svg", "a.SVG", "a.png", "a.pdf", "a.html.eps", ".jpg"])
def test_a_pictures_name_is_refused_and_its_file_left_alone(tmp_path, name):
    (file := tmp_path / name).write_text("older")
    with pytest.raises(it.InputError, match=r"ends in \.html.*SVG button"):
        figures.save(plot("empty"), file)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["older"]


@pytest.mark.parametrize("name", ["a.html", "a.HTM", "svg", "lam-0.5", "a.svg.html"])
def test_any_other_name_gets_the_page(tmp_path, name):
    chart = plot("line")
    chart.line([0, 1], [0, 1])
    figures.save(chart, str(tmp_path / name))
    assert (tmp_path / name).read_text("utf-8").lstrip().startswith("<!DOCTYPE html>")
