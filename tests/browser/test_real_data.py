import pytest
from playwright.sync_api import expect

from support.app import choose, serving, wait_for_pictures

FOLDERS = ["irs-packets", "rvl-cdip", "openpss-long", "tabme", "trec", "tobacco3482"]


@pytest.fixture(scope="module")
def real(browser, real_data):
    with serving(*(real_data / name for name in FOLDERS)) as url:
        yield url


@pytest.mark.parametrize(("route", "pictures"), [("document", ".pl-page img"), ("retrieval", ".pl-tile img")])
def test_deep_links_show_real_pictures(real, visit, route, pictures):
    page = visit(f"{real}/{route}")
    wait_for_pictures(page, pictures, 8)
    source = page.locator(pictures).first.get_attribute("src")
    assert page.request.get(real + source).headers["content-type"] == "image/jpeg"


@pytest.mark.parametrize(
    ("query", "figures"),
    [
        ("irs-packets", ["45.6%", "69.9%", "91.0%", "13.9%", "24.3%", "43.4%", "82.7%"]),
        ("rvl-cdip", ["57.4%", "55.2%", "51.6%", "49.5%", "31.7%", "35.9%"]),
        ("openpss-long", ["51.2%", "75.5%"]),
        ("tabme", ["89.4%", "95.3%", "39.1%", "59.7%"]),
        ("trec&ap=all", ["2.6%"]),
        ("tobacco3482", ["84.1%"]),
    ],
)
def test_the_leaderboard_shows_the_expected_figures(real, visit, query, figures):
    leaderboard = visit(f"{real}/?benchmark={query}").get_by_role("group", name="Leaderboard")
    for figure in figures:
        expect(leaderboard).to_contain_text(figure)


def test_the_last_of_5187_pages_is_a_key_away(real, visit):
    longest = "[aria-label^='Pages of']:has(input[max='5187'])"
    page = visit(f"{real}/?benchmark=openpss-long&show=page_moves")
    page.locator(".pl-heat tbody a").first.click()
    page.locator(longest).locator(".pl-scroller").press("End")
    expect(page.locator("[data-page='5187']")).to_be_in_viewport()


def test_any_of_5000_documents_is_found_by_typing(real, visit):
    page = visit(f"{real}/document?benchmark=tabme")
    choose(page, "Document", "4321")
    expect(page.locator(".pl-strip[aria-label*='4321']")).to_be_visible()
