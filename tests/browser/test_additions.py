"""docs/architecture.md says that a view or an estimator is added in one folder."""

import io
import re
from pathlib import Path

import pandas as pd
import pytest

import driving
import infotiles as it

MANUAL = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
ADDITIONS = f"""
from infotiles.estimates.information import METHODS
from infotiles.estimates.result import Finding

METHODS["quarter"] = lambda x, y: Finding(0.25)

{re.search(r"(?s)```python(.*?)```", MANUAL)[1]}

from infotiles_explorer.cli import main
from infotiles_explorer.views import VIEWS

VIEWS["growth"] = GrowthView
main(["--no-browser", "--port", "0"])
"""


@pytest.mark.walk
def test_the_manuals_view_and_a_new_estimator_need_no_other_change(visit):
    with driving.running("-c", ADDITIONS) as server:
        page = visit("view=trajectories&methods=quarter,tsvq&n=100", at=server)
        page.says("readout number 1", "0.250 nats")
        page.says("readout label 1", "Quarter")
        page.page.get_by_role("link", name="Growth").click()
        page.page.wait_for_url(lambda url: "view=growth" in url)
        page.says("caption", "cells")
        page.page.get_by_role("slider", name="Points").press("ArrowRight")
        cells = len(it.mutual_information(*it.datasets.normal().sample(500), "tsvq").partition)
        page.until(lambda: page.query().get("n") == "500" and page.text("caption") == f"{cells} cells")
        assert len(pd.read_csv(io.BytesIO(page.download("Its data")))) == cells
        assert b"<html" in page.download("A page")
        page.page.close()
