import pytest

import infotiles as it

pytestmark = pytest.mark.walk


def test_each_question_opens_on_its_example_and_then_takes_a_visitors_tables(visit):
    page = visit("view=table&n=1000&lags=4")
    page.says("picks caption", "tell about harvest")
    page.press("Reset")
    page.press("Step")
    page.says("picks caption", "Pick 1, rain,")
    page.until(lambda: page.query().get("picks") == "1")
    page.page.get_by_label("Target").filter(visible=True).select_option("gnomes")
    page.says("picks caption", "No column tells more about gnomes")
    assert page.query() == {"view": "table", "n": "1000", "lags": "4", "target": "gnomes"}

    page.page.get_by_role("tab", name="What leads what?").click()
    page.until(lambda: page.column("lags", "size").count(13))
    values, floors = page.column("lags", "value"), page.column("noise band", "top")
    assert [value > floor for value, floor in zip(values, floors, strict=True)] == [
        size == 13 for size in page.column("lags", "size")
    ]
    assert page.column("lags", "lag")[values.index(max(values))] == 3
    page.page.get_by_label("Time").select_option("price")
    page.until(lambda: "price" in page.text("message"))
    page.page.get_by_label("Time").select_option("day")
    page.page.get_by_label("Second series").select_option("price")
    page.says("lags caption", "None stands above the noise")

    now, before = it.datasets.changed_tables(1000, 5)
    files = [
        {"name": name, "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
        for name, table in (("2025.csv", before), ("2026.csv", now))
    ]
    page.page.locator("input[type=file]").set_input_files(files)
    page.says("compare about", "2026.csv: 1,000 rows")
    page.says("region", "plan = premium")
    assert len(page.column("region boxes", "left")) == 1
    page.page.get_by_role("switch", name="Shuffle, as a check").click()
    page.says("changes caption", "No difference was found")
    assert not page.column("region boxes", "left")

    page.page.get_by_role("tab", name="All pairs").click()
    page.says("caption", "2026.csv:")
    page.click_at("matrix", 2, 3)
    page.says("caption", "visits and spend share")
