import re

import pymupdf
import pytest
from playwright.sync_api import expect

from support.app import serving
from support.folders import split_folder, write

WHY = "<b>Both</b> pages are letters."


def pdf_with(*texts):
    with pymupdf.open() as pdf:
        for text in texts:
            pdf.new_page().insert_text((72, 72), text)
        return pdf.tobytes()


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    folder = split_folder(tmp_path_factory.mktemp("find"), {"d": [("a", 1, 4)], "scan": [("a", 1, 1)]})
    said = [
        {"name": "a", "pages": [1, 2], "reason": WHY},
        {"name": "a", "pages": [3, 4], "reason": {4: "Its end"}},
    ]
    files = {
        "pdfs/d.pdf": pdf_with("Dear reader", "Total due", "", "The total <i>"),
        "pdfs/scan.pdf": pdf_with(""),
        "results/s/m/d.json": {"output": said},
        "results/s/m/scan.json": {"output": [{"name": "a", "pages": [1]}]},
    }
    with serving(write(folder, files)) as url:
        yield url


def opened(visit, url):
    page = visit(url)
    expect(page.locator(".pl-strip .pl-page").first).to_be_visible()
    return page


def test_words_are_found_stepped_through_and_marked_and_outlast_a_reload(served, visit):
    page = opened(visit, f"{served}/document?doc=d")
    page.keyboard.type("/TOTAL")
    expect(page.locator(".pl-found")).to_have_text(["2", "4"])
    expect(page.locator(".pl-find output")).to_have_text(re.compile(r"1 of 2 pages\s1 page has no text"))
    for key in ("Enter", "Escape", "Enter"):
        page.keyboard.press(key)
    page.reload()
    page.get_by_role("button", name="Text", exact=True).click()
    expect(page.locator(".pl-page-text")).to_have_text("The total <i>")
    expect(page.locator(".pl-page-text mark")).to_have_text("total")
    expect(page.locator(".pl-enlarged rect")).to_have_count(1)
    expect(page.locator(".pl-reason")).to_contain_text("Its end")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".pl-page-text")).to_contain_text("no text layer")
    expect(page.locator(".pl-reason, .pl-enlarged rect")).to_have_count(0)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".pl-reason")).to_contain_text(WHY)


def test_a_scan_is_not_said_to_lack_the_words(served, visit):
    page = opened(visit, f"{served}/document?doc=scan&find=total")
    expect(page.locator(".pl-find output")).to_contain_text("no text layer to search")


def test_only_the_text_of_offered_pages_is_served(served, visit):
    page = opened(visit, f"{served}/document?doc=d")
    route = served + page.locator(".pl-page img").first.get_attribute("src").rsplit("/", 2)[0]
    asked = [f"{route}/1/text", f"{route}/0/text", f"{route}/5/text", f"{route}0/1/text", f"{route}0/find"]
    assert [page.request.get(url).status for url in asked] == [200, 404, 404, 404, 404]


def test_keys_reach_the_pages_on_arrival_and_after_a_click(served, visit):
    page = visit(served)
    page.get_by_role("link", name="Document").first.click()
    for button in (None, "Contact sheet", "Better"):
        name = page.locator(".pl-strip").get_attribute("aria-label")
        if button:
            page.get_by_role("button", name=button).click()
        if button == "Better":
            expect(page.locator(".pl-strip")).not_to_have_attribute("aria-label", name)
        page.keyboard.press("Enter")
        page.get_by_role("dialog").get_by_role("button", name="Close").click()
        expect(page.locator("dialog")).to_have_count(0)
    page.get_by_role("button", name="Worse").click()
    expect(page.get_by_role("region", name="Pages of d")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".pl-page[aria-current=true]")).to_be_focused()


def test_enter_presses_a_button_that_was_reached_by_keyboard(served, visit):
    page = opened(visit, f"{served}/document?doc=d")
    page.get_by_role("button", name="Save PNG").focus()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".pl-sheet")).to_be_visible()
