"""The grid of image labels on the Review page."""

import pytest
from playwright.sync_api import expect

from pagelens.scoring import open_benchmark

from support.app import settle
from support.folders import picture, table, write
from support.review import press, reviewing

TRUE = ["memo", "letter", "form"] * 10
GIVEN = {1: "memo", 2: "memo", 3: "form", 4: "form"}


@pytest.fixture
def url(browser, tmp_path):
    rows = [(image, GIVEN.get(image, label), "page.png") for image, label in enumerate(TRUE)]
    files = {"labels.csv": table("id,label,path", rows), "page.png": picture()}
    write(tmp_path, files | {"results/s/a/predictions.csv": table("id,label", enumerate(TRUE))})
    with reviewing(tmp_path) as address:
        yield f"{address}/review"


def outcomes(page):
    return page.locator(".pl-label-outcome")


def test_labels_are_reviewed_by_key_and_outlast_a_reload(visit, url, tmp_path):
    page = visit(url)
    expect(outcomes(page)).to_have_count(4)
    for _ in range(3):
        page.keyboard.down("a")  # held
    page.keyboard.up("a")
    press(page, "x", "u", "e", "Enter", "e")
    expect(page.locator(".pl-viewer")).to_have_count(0)
    press(page, "l", *"lett", "Enter", "m", *"why", "Enter", "u", "y", "u", "Control+a", "x")
    excluded = ["✗ Excluded, by Dana"] * 2
    expect(outcomes(page)).to_have_text(
        ["✓ Changed to letter, by Dana", "✓ Confirmed memo, by Dana", *excluded]
    )
    log = open_benchmark(tmp_path).corrections
    assert [entry.label for entry in log.of("3") if not entry.is_note] == ["letter", None] * 2 + [None]
    assert [(entry.item, entry.note) for entry in log.entries if entry.note] == [("3", "why")]

    page.goto(f"{url}?image=1")
    settle(page)
    expect(outcomes(page)).to_have_text(["✓ Changed to letter, by Dana"])


@pytest.mark.parametrize("bulk_is_first", [False, True])
def test_two_reviewers_lose_no_edit(visit, url, tmp_path, bulk_is_first):
    def labels():
        log = open_benchmark(tmp_path).corrections
        return [log.standing(name).label for name in "1234"]

    bulk, single = visit(url), visit(url)
    for page in (bulk, single):
        expect(outcomes(page)).to_have_count(4)
    press(bulk, "Control+a")
    press(single, "l", *"new")
    edits = [(single, "Enter", "new"), (bulk, "a", "letter")]
    (early, early_key, early_label), (late, late_key, late_label) = edits[::-1] if bulk_is_first else edits
    press(early, early_key)
    expect(outcomes(late).first).to_have_text(f"✓ Changed to {early_label}, by Dana")
    press(late, late_key)
    told = f"image 1 is not saved. You labelled it {late_label}, but Dana labelled it {early_label} first."
    expect(late.locator(".pl-edit-banner")).to_contain_text([told])
    assert labels() == [early_label, *TRUE[2:5]]
    late.get_by_role("button", name="Keep mine").click()
    for page in (early, late):
        expect(outcomes(page).first).to_have_text(f"✓ Changed to {late_label}, by Dana")
    assert labels() == [late_label, *TRUE[2:5]]
