import re
import shutil

from playwright.sync_api import expect

from support.app import choose, downloaded_rows, serving, unfold
from support.folders import PACKETS, PAGES, metrics, result, split_folder, write


def leaderboard(page):
    return page.get_by_role("group", name="Leaderboard")


def test_the_first_screen_names_the_leader_and_shows_the_librarys_figures(bundled, visit):
    page = visit(bundled)
    expected = metrics(PACKETS)
    expect(page.locator(".pl-lead")).to_contain_text(f"page-numbers scores {expected['typed_iou_f1']:.1%}")
    for key in ("page_level_accuracy", "boundary_f1", "oversegmentation", "undersegmentation"):
        expect(leaderboard(page).locator("tbody tr").first).to_contain_text(f"{expected[key]:.1%}")
    for tab, table in [("By attribute", "Typed IoU F1 by "), ("F1 by type", "Scores by type")]:
        page.get_by_text(tab).click()
        expect(page.get_by_role("group", name=table)).to_be_visible()
    page.go_back()
    expect(page.get_by_role("combobox", name="Attribute")).to_be_visible()


def test_an_option_rescores_and_stays_in_the_url_from_page_to_page(bundled, visit):
    page = visit(bundled)
    unfold(page, "Scoring")
    page.get_by_role("spinbutton", name="Boundary tolerance (pages)").fill("3")
    page.keyboard.press("Enter")
    loose = f"{metrics(PACKETS, tolerance=3)['boundary_f1']:.1%}"
    expect(leaderboard(page)).to_contain_text(loose)
    page.get_by_role("link", name="Document").click()
    expect(page).to_have_url(re.compile(r"/document\?.*tolerance=3"))
    page.get_by_role("link", name="Overview").click()
    expect(leaderboard(page)).to_contain_text(loose)
    expect(leaderboard(visit(page.url))).to_contain_text(loose)


def test_a_heat_map_cell_opens_its_document_and_back_returns(bundled, visit):
    page = visit(bundled)
    page.locator(".pl-heat tr", has_text="loan-file-05").locator("td a").first.click()
    expect(page.get_by_role("region", name="Pages of loan-file-05")).to_be_visible()
    page.go_back()
    expect(leaderboard(page)).to_be_visible()


def test_switching_the_benchmark_changes_the_navigation(bundled, visit):
    page = visit(f"{bundled}/document?doc=loan-file-05&iou=0.5")
    choose(page, "Benchmark", "Scanned pages")
    expect(page.locator(".pl-lead")).to_contain_text(f"{metrics(PAGES)['accuracy']:.1%}")
    expect(page.get_by_role("link", name="Document")).to_have_count(0)
    for entry, title in [("Browse", "Retrieval"), ("Classification",) * 2, ("Metrics",) * 2]:
        page.get_by_role("link", name=entry).first.click()
        expect(page.locator(".pl h1")).to_have_text(title)


def test_nonsense_in_the_url_falls_back_to_the_defaults(bundled, visit):
    page = visit(f"{bundled}/?benchmark=x&iou=nan&tolerance=-4&models=y&sets=z&at_heat=99&show=q&metric=w")
    expect(page.locator(".pl-lead")).to_contain_text(f"{metrics(PACKETS)['typed_iou_f1']:.1%}")


def test_a_table_downloads_with_unrounded_figures(bundled, visit):
    first = downloaded_rows(visit(bundled), "leaderboard")[0]
    assert float(first["typed_iou_f1"]) == metrics(PACKETS)["typed_iou_f1"]


def test_new_changed_and_broken_files_show_without_a_restart(browser, visit, tmp_path):
    segments = [("a", 1, 2), ("b", 3, 4)]
    split_folder(tmp_path, {"d": segments}, first={"d": [("a", 1, 4)]})
    with serving(tmp_path) as url:
        page = visit(url)
        expect(page.locator(".pl-lead")).to_contain_text("first scores 0.0%")
        write(tmp_path, {"results/s/second/d.json": result(segments)})
        expect(page.locator(".pl-lead")).to_contain_text("second scores 100.0%")

        write(tmp_path, {"results/live/run-1/second/d.json": result(segments[:1])})
        expect(leaderboard(page)).to_contain_text("run-1")
        page = visit(f"{url}/?sets=s")
        expect(leaderboard(page)).not_to_contain_text("run-1")
        page.get_by_role("link", name="Add the models that are left out").click()
        expect(leaderboard(page)).to_contain_text("run-1")

        shutil.rmtree(tmp_path / "inputs")
        expect(page.get_by_text("There is no truth in this folder")).to_be_visible()
        split_folder(tmp_path, {"d": segments})
        expect(leaderboard(page)).to_be_visible()
