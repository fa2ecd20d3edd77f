import http.client
from urllib.parse import urlsplit

from playwright.sync_api import expect

from support.app import serving, wait_for_pictures
from support.folders import pdf, split_folder, truth, write
from support.waiting import PATIENCE
from support.web import web_server

SPLIT = [("a", 1, 3)]


def get(url, path, **headers):
    """The path goes out as it is written, which requests would tidy."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    return response.status, response.read()


def test_the_route_serves_offered_pages_and_nothing_else(browser, visit, tmp_path):
    split_folder(tmp_path, {"d": SPLIT}, m={"d": SPLIT})
    write(tmp_path, {"pdfs/d.pdf": pdf(5), "pdfs/other.pdf": pdf(1)})
    with serving(tmp_path) as url:
        page = visit(f"{url}/document")
        wait_for_pictures(page, ".pl-page img", 3)
        good = page.locator(".pl-page img").first.get_attribute("src")
        route, picture, _, _ = good.rsplit("/", 3)
        assert get(url, good)[1].startswith(b"\xff\xd8")
        for rest in (
            f"{picture}/4/160",
            f"{picture}/-1/160",
            f"{picture}/1/9999",
            "0" * 24 + "/1/160",
            "other.pdf/1/160",
        ):
            assert get(url, f"{route}/{rest}")[0] == 404
        for rest in (
            "..%2Fpdfs%2Fother.pdf/1/160",
            f"{picture}/../../pdfs/other.pdf",
            f"{tmp_path}/pdfs/other.pdf",
        ):
            assert not get(url, f"{route}/{rest}")[1].startswith((b"\xff\xd8", b"%PDF"))
        assert get(url, good, Host="elsewhere.test")[0] == 403


def test_a_url_is_downloaded_and_a_bad_pdf_gets_placeholders_that_say_why(browser, visit, tmp_path):
    with web_server(lambda request: request.reply(200, pdf(2))) as site:
        write(tmp_path, {"inputs/d.json": truth(SPLIT, pdf_url=f"{site}/d.pdf")})
        with serving(tmp_path) as url:
            page = visit(f"{url}/document")
            wait_for_pictures(page, ".pl-page img", 3)
            expect(page.locator(".pl-truth .pl-band")).to_have_text("a")
            first, last = (page.get_by_alt_text(f"Page {number}").get_attribute("src") for number in (1, 3))
            assert get(url, first)[1].startswith(b"\xff\xd8")
            assert b"The PDF has no page 3" in get(url, last)[1]
