"""Several cells on one page work offline, and leave each other and the page alone."""

from playwright.sync_api import expect

from pagelens import scoring
from pagelens.notebook import show

from support.folders import pdf, split_folder, write

NAME = "\"'><img src=x onerror=fail()>&amp;"
PAGE = '<!doctype html><meta charset="utf-8"><body style="color: white"><h1 class="pl-lead">Notes</h1>{}'
FITS = """() => [...document.querySelectorAll("iframe")].every(
    (frame) => Math.abs(frame.clientHeight - frame.contentDocument.body.offsetHeight) <= 1)"""


def test_cells_are_apart_and_fit_their_height(visit, tmp_path):
    truth = {NAME: [(NAME, 1, 2), ("b", 3, 4)]}
    folder = split_folder(tmp_path / "benchmark", truth, model={NAME: [(NAME, 1, 4)]})
    scores = scoring.score(write(folder, {f"pdfs/{NAME}.pdf": pdf(4)}))
    cells = show(scores, NAME).html + show(scores, NAME, page=2).html
    page = visit((write(tmp_path, {"notebook.html": PAGE.format(cells)}) / "notebook.html").as_uri())
    first, second = (page.frame_locator("iframe").nth(index) for index in (0, 1))

    expect(second.get_by_role("status")).to_contain_text(f"age 2. Truth: {NAME}")
    first.get_by_label("Page", exact=False).and_(first.locator("input")).fill("4")
    page.keyboard.press("Enter")
    expect(first.get_by_role("status")).to_contain_text("age 4.")
    expect(second.locator("input")).to_have_value("2")
    expect(first.locator(".pl-page img").first).to_have_js_property("naturalWidth", 320)
    expect(page.locator("h1")).to_have_css("font-size", "32px")
    expect(first.locator("html")).to_have_css("background-color", "rgb(17, 21, 28)")

    page.wait_for_function(FITS)
    height = page.locator("iframe").first.bounding_box()["height"]
    first.locator(".pl-page").first.click()
    expect(page.locator("iframe").first).to_have_attribute("height", "640")
    first.get_by_role("button", name="Close").click()
    expect(page.locator("iframe").first).to_have_attribute("height", f"{height:.0f}")
