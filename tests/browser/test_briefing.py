import json

import pytest
from playwright.sync_api import expect

from support.app import choose, serving, unfold
from support.folders import split_folder, write

pytestmark = pytest.mark.thorough

SPILLS = """slide => {
  const frame = slide.getBoundingClientRect();
  const floor = slide.querySelector("footer").getBoundingClientRect().top;
  const spills = (box) => box.bottom > floor + 1 || box.right > frame.right || box.left < frame.left;
  const parts = [...slide.querySelectorAll(":scope > :not(footer) *")].filter((part) => part.offsetWidth);
  return parts.filter((part) => spills(part.getBoundingClientRect())).map((part) => part.outerHTML);
}"""


def test_what_the_presenter_changes_survives_a_reload_and_another_page_and_is_in_the_report(bundled, visit):
    page = visit(f"{bundled}/briefing")
    step, status = page.locator(".pl-step:visible"), page.locator(".pl-deck [role=status]")
    for title in ("The task", "The result", "The difference"):
        expect(step.locator("h2")).to_have_text(title)
        page.keyboard.press("ArrowRight")
    unfold(page, "Edit the slides")
    choose(page, "Where it still fails", "loan-file-02")
    expect(step).to_contain_text("It shows loan-file-02")
    page.get_by_label("Your conclusion").fill("Switch in May.")
    page.keyboard.press("Enter")
    expect(page.locator(".pl-deck")).to_contain_text("Switch in May.")
    choose(page, "Hidden slides", "The cost")
    expect(status).to_have_text("4 of 5")
    page.reload()
    expect(status).to_have_text("4 of 5")
    for name in ("Decision", "Briefing"):
        page.locator(".st-key-navigation").get_by_text(name).click()
        expect(page.get_by_role("heading", name=name, level=1)).to_be_visible()
    expect(status).to_have_text("1 of 5")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    report = download.value.path().read_text()
    assert "Switch in May." in report and 'data-slide="cost"' not in report


def test_every_slide_fits_the_window_with_eight_long_names(visit, tmp_path):
    right, merged = [("memo", 1, 2), ("form", 3, 4)], [("memo", 1, 4)]
    truth = dict.fromkeys("abcdefghij", right)
    names = [f"an-experimental-fine-tuned-document-vision-model-v{number}" for number in range(8)]
    models = {name: truth | dict.fromkeys("abcdefgh"[: n + 1], merged) for n, name in enumerate(names)}
    config = {
        "baseline": names[-1],
        "prices": {name: {"page": 0.01} for name in names},
        "review_cost": 0.2,
        "requirements": ["typed_iou_f1>=0.5", "page_recall[form]>=0.5", "boundary_f1>=0.5"],
        "conclusion": "We propose to switch in March, after one more test. " * 5,
    }
    folder = write(split_folder(tmp_path, truth, **models), {"benchmark_config.json": json.dumps(config)})
    with serving(folder) as url:
        page = visit(f"{url}/briefing")
        page.set_viewport_size({"width": 1280, "height": 720})
        for number in range(1, 8):
            expect(page.locator(".pl-deck [role=status]")).to_have_text(f"{number} of 7")
            slide = page.locator(".pl-slide:visible")
            expect(slide).to_be_in_viewport(ratio=1)
            assert slide.evaluate(SPILLS) == []
            page.keyboard.press("ArrowRight")
