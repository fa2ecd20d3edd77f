import re

from playwright.sync_api import expect

from support.app import choose, wait_for_pictures


def test_a_link_to_retrieval_opens_the_first_image_benchmark(bundled, visit):
    page = visit(f"{bundled}/retrieval?benchmark=packets")
    query = page.locator(".pl-query").first
    expect(query.locator(".pl-ranks")).to_have_count(3)
    wait_for_pictures(page, ".pl-query img", 31)
    true_class = query.locator(".pl-asked figcaption span").text_content().strip()
    for tile in query.locator(".pl-ranks .pl-tile").all():
        same_class = tile.locator("figcaption span").first.text_content().strip() == true_class
        assert ("✓" in tile.locator("b").inner_text()) == same_class


def test_queries_are_filtered_sorted_paged_and_enlarged(bundled, visit):
    page = visit(f"{bundled}/retrieval")
    choose(page, "Queries", "Best first")
    expect(page.locator(".pl-answers > p").first).to_contain_text("AP 100.0%")
    first = page.locator(".pl-words").first.inner_text()
    page.get_by_role("button", name="Next page").click()
    expect(page.locator(".pl-words").first).not_to_have_text(first)
    choose(page, "Class", "invoice")
    expect(page.locator(".pl-asked figcaption span")).to_have_text(["invoice"] * 7)
    page.locator(".pl-ranks button").nth(1).click()
    expect(page.get_by_role("dialog")).to_contain_text("Rank 2")
    wait_for_pictures(page, "dialog img[src$='/1200']", 1)


def test_k_changes_the_grid(bundled, visit):
    page = visit(f"{bundled}/retrieval?k=4&ap=all")
    expect(page.locator(".pl-ranks").first.locator(".pl-tile")).to_have_count(4)


def test_every_rank_fits_in_tiles_of_one_size_and_back_returns_to_the_place(bundled, visit):
    page = visit(f"{bundled}/retrieval?benchmark=pages&k=15")
    page.set_viewport_size({"width": 1280, "height": 720})
    tiles = page.locator(".pl-query").nth(2).locator(".pl-tile > button")
    expect(tiles).to_have_count(46)
    tiles.last.click()
    boxes = tiles.evaluate_all("all => all.map(tile => tile.getBoundingClientRect().toJSON())")
    assert max(box["right"] for box in boxes) <= 1280
    assert max(box["width"] for box in boxes) - min(box["width"] for box in boxes) < 1
    page.get_by_role("link", name="Find similar").click()
    expect(page.locator(".pl-query")).to_have_count(1)
    page.go_back()
    expect(tiles.last).to_be_in_viewport()


def test_a_confusion_cell_opens_its_images(bundled, visit):
    page = visit(f"{bundled}/classification")
    cell = page.locator(".pl-matrix td:not(.pl-right):has(a)").last
    true, predicted, count = re.match(r"(.+) predicted as (.+): (\d+)", cell.get_attribute("title")).groups()
    cell.get_by_role("link").click()
    captions = page.locator(".pl-gallery figcaption")
    expect(captions).to_have_text([re.compile(rf"{true}\s+✗ {predicted}")] * int(count))
    expect(captions.first).to_be_in_viewport()
    expect(page.get_by_role("group", name="Scores by class").locator("tbody tr")).to_have_count(10)
    expect(page.get_by_role("heading", name="Spread over partitions")).to_be_attached()


def test_the_map_shows_a_page_and_a_lasso_lasts_through_a_reload(bundled, visit):
    page = visit(f"{bundled}/similarity")
    chart = page.locator(".pl-chart > svg")
    expect(chart.locator("path").first).to_have_attribute("d", re.compile("^M"))
    box = chart.bounding_box()
    x, y = map(float, re.match(r"M(\S+) ([\d.]+)", chart.locator("path").first.get_attribute("d")).groups())
    page.mouse.move(box["x"] + x, box["y"] + y)
    wait_for_pictures(page, ".pl-pointed img", 1)
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    for across, down in ((0.6, 0), (0.6, 1), (0, 1)):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=3)
    page.mouse.up()
    expect(page).to_have_url(re.compile("lasso="))
    page.reload()
    page.locator(".pl-gallery button").first.click()
    page.get_by_role("link", name="Find similar").first.click()
    expect(page.locator(".pl-ranks")).to_have_count(3)
