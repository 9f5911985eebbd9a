"""Controls at their edges."""


def type_into(box, text):
    box.fill(text)
    box.press("Enter")


def test_a_box_takes_one_number_after_another_and_a_list_can_be_emptied(visit):
    page = visit("view=trajectories&seed=3&methods=tsvq&n=100")
    page.until(lambda: page.text("caption"))
    page.more()
    box = page.page.get_by_label("Seed")
    for text, seed in [("1,000", "1000"), ("0", None)]:
        type_into(box, text)
        page.until(lambda seed=seed: page.query().get("seed") == seed)
    for text, named in [("", "not empty"), ("-1", "not “-1”"), ("2.5", "not “2.5”")]:
        type_into(box, text)
        page.says("message", named)
        page.until(lambda: box.input_value() == "0")

    page.page.locator(".MuiChip-deleteIcon").filter(visible=True).click()
    page.until(lambda: page.text("message") == "Choose at least one method.")
    page.choose("Methods", "Equal counts (Gessaman)")
    page.until(lambda: not page.text("message"))
