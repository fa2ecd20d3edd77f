import re
import threading

from playwright.sync_api import expect

from support.app import choose, serving, unfold, wait_for_pictures
from support.folders import pdf, result, split_folder, truth, write
from support.waiting import PATIENCE
from support.web import web_server

LONG = "/document?doc=loan-file-05"


def thumbnail(page, number):
    return page.locator(f".pl-strip [data-page='{number}']")


def test_bands_line_up_with_their_pages_and_tell_errors_apart(browser, visit, tmp_path):
    files = {
        "inputs/d.json": truth([("a", 1, 2), ("b", 3, 5), ("c", 6, 6)]),
        "results/s/m/d.json": result([("a", 1, 2), ("c", 3, 5), ("c", 6, 6), ("c", 6, 6)]),
    }
    with serving(write(tmp_path, files)) as url:
        page = visit(f"{url}/document")
        band = page.locator(".pl-truth .pl-band").nth(1).bounding_box()
        first, last = thumbnail(page, 3).bounding_box(), thumbnail(page, 5).bounding_box()
        assert (band["x"], band["x"] + band["width"]) == (first["x"], last["x"] + last["width"])
        expect(page.locator(".pl-model .pl-band")).to_have_text(["a", "c", "c", "c"])
        expect(page.locator(".pl-mark")).to_have_text(["wrong type", "repeated"])
        assert page.locator(".pl-mark").first.bounding_box()["width"] == band["width"]
        expect(page.locator(".pl-no-picture")).to_have_text(list("123456"))
        expect(page.get_by_text("There is no PDF at “pdfs/d.pdf”")).to_be_visible()


def test_a_deep_link_on_a_cold_server_shows_the_page_asked_for(browser, visit):
    with serving() as url:
        page = visit(f"{url}{LONG}&page=90")
        wait_for_pictures(page, "[data-page='90'] img[src$='/160']", 1)
        expect(thumbnail(page, 90)).to_be_in_viewport()
        assert page.locator(".pl-page").count() < 30


def test_keys_step_through_the_errors(bundled, visit):
    page = visit(bundled + LONG)
    status = page.locator(".pl-status")
    for key, place in [("n", "Error 1 of"), ("n", "Error 2 of"), ("p", "Error 1 of")]:
        page.keyboard.press(key)
        expect(status).to_contain_text(place)
    page.get_by_role("button", name="Previous error").click()
    expect(status).to_have_text(re.compile(r"Error (\d+) of \1, page 1\d\d"))
    expect(page.locator("[aria-current=true].pl-page")).to_be_in_viewport()


def test_a_click_enlarges_the_page_and_says_what_each_model_said(bundled, visit):
    page = visit(bundled + LONG)
    thumbnail(page, 3).click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".pl-fact b")).to_have_text(
        ["Truth", "page-numbers", "title-keywords", "layout-change"]
    )
    wait_for_pictures(page, "dialog img[src$='/3/1200']", 1)
    page.keyboard.press("ArrowRight")
    expect(dialog).to_contain_text("page 4 of 120")
    expect(visit(page.url).get_by_role("dialog")).to_contain_text("page 4 of 120")
    page.keyboard.press("Escape")
    expect(thumbnail(page, 4)).to_be_focused()


def test_the_minimap_and_the_segment_table_move_the_strip(bundled, visit):
    page = visit(bundled + LONG)
    page.locator(".pl-map").click()
    expect(thumbnail(page, 60)).to_be_in_viewport()
    link = page.get_by_role("group", name="Segments").get_by_role("link").nth(8)
    first = re.match(r"\d+", link.inner_text())[0]
    link.click()
    expect(thumbnail(page, first)).to_be_in_viewport()
    expect(thumbnail(page, first)).to_have_attribute("aria-current", "true")


def test_rescoring_keeps_the_place_and_the_view(bundled, visit):
    page = visit(bundled + LONG)
    page.get_by_role("spinbutton", name="Page of 120").fill("70")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Contact sheet").click()
    page.locator(".pl-strip").evaluate("(strip) => { strip.dataset.stale = true; }")
    unfold(page, "Scoring")
    page.get_by_role("slider").press("Home")
    expect(page.locator(".pl-strip:not([data-stale]) .pl-sheet [data-page='70']")).to_be_in_viewport()
    assert re.search("iou=0.05", page.url) and "page=70" in page.url and "view=sheet" in page.url


def test_the_contact_sheet_wraps(bundled, visit):
    page = visit(f"{bundled}{LONG}&view=sheet")
    wait_for_pictures(page, ".pl-sheet img", 20)
    assert thumbnail(page, 20).bounding_box()["y"] > thumbnail(page, 1).bounding_box()["y"]


def test_another_document_starts_at_its_first_page(bundled, visit):
    page = visit(f"{bundled}{LONG}&page=30")
    choose(page, "Document", "loan-file-09")
    expect(page.get_by_role("region", name="Pages of loan-file-09")).to_be_visible()
    expect(thumbnail(page, 1)).to_be_in_viewport()


def test_a_pdf_url_is_downloaded_once_with_progress(browser, visit, tmp_path, cache_folder):
    content, release, asked = pdf(3), threading.Event(), []

    def answer(request):
        asked.append(request.path)
        request.reply(200, content[:100], length=len(content))
        release.wait(PATIENCE)
        request.wfile.write(content[100:])

    with web_server(answer) as host:
        write(tmp_path, {"inputs/d.json": truth([("a", 1, 3)], pdf_url=f"{host}/d.pdf")})
        with serving(tmp_path) as url:
            page = visit(f"{url}/document")
            expect(page.get_by_text("Downloading the PDF")).to_be_visible()
            expect(page.locator(".pl-truth .pl-band")).to_be_visible()
            top = page.locator(".pl-strip").bounding_box()["y"]
            release.set()
            wait_for_pictures(page, ".pl-page img", 3)
            expect(page.get_by_text("Downloading the PDF")).to_have_count(0)
            assert page.locator(".pl-strip").bounding_box()["y"] == top
        with serving(tmp_path) as url:
            wait_for_pictures(visit(f"{url}/document"), ".pl-page img", 3)
    assert asked == ["/d.pdf"]


def test_a_hundred_models_leave_the_pages_on_screen_and_their_names_whole(browser, visit, tmp_path):
    truth = {"d": [("a", 1, 2), ("b", 3, 4)]}
    models = {f"a-model-with-a-very-long-name-{number}": truth for number in range(100)}
    with serving(split_folder(tmp_path, truth, **models)) as url:
        page = visit(f"{url}/document")
        expect(page.locator(".pl-page").first).to_be_in_viewport(ratio=1)
        assert page.locator("[data-tag] > span").first.evaluate(
            "name => name.scrollWidth <= name.clientWidth"
        )


def test_the_link_to_correct_follows_the_selected_page(demo, visit):
    page = visit(f"{demo}/document?doc=loan-file-09&page=14")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".pl-status-line .pl-correct")).to_have_attribute("href", re.compile("page=15$"))
