import re

import pytest
from playwright.sync_api import expect

from pagelens import scoring
from pagelens.scoring.splitting.findings.suspects import suspects

from support.app import choose, downloaded_rows, serving, unfold, wait_for_pictures
from support.folders import PACKETS, PAGES, result, split_folder, write


def test_one_click_reaches_pages_that_only_the_leader_gets_right(bundled, visit):
    page = visit(bundled)
    page.get_by_role("link", name="See where they differ").click()
    first = page.locator(".pl-excerpt").first
    expect(first).to_be_in_viewport()
    wait_for_pictures(page, ".pl-excerpt img", 8)
    expect(first.locator(".pl-row", has_text="title-keywords").locator(".pl-mark").first).to_be_visible()
    first.get_by_role("link", name="page").click()
    expect(page.locator(".pl-status")).to_contain_text("title-keywords: ")


def test_the_page_shows_the_librarys_difference_and_a_row_opens_its_document(bundled, visit):
    found = scoring.compare(scoring.score(PACKETS), "title-keywords", "page-numbers").main
    page = visit(f"{bundled}/compare")
    low, high = (100 * end for end in found.interval)
    expect(page.get_by_role("group", name="Differences", exact=True)).to_contain_text(
        f"+{low:.1f} to +{high:.1f}"
    )
    expect(page.get_by_text("The metrics disagree")).to_be_hidden()
    page.get_by_text("How sure is this?").click()
    expect(page.get_by_text("The metrics disagree")).to_be_visible()
    page.get_by_role("button", name="Swap").click()
    expect(page.get_by_role("group", name="Differences", exact=True)).to_contain_text("Worse")
    page.get_by_role("group", name="Differences by document").get_by_role("link", name="loan-file-04").click()
    expect(page.get_by_role("region", name="Pages of loan-file-04")).to_be_visible()


def test_images_disagree_as_labels_or_as_rank_rows(bundled, visit):
    page = visit(f"{bundled}/compare?benchmark=pages")
    expect(page.locator(".pl-verdict")).to_contain_text("of 10 partitions")
    wait_for_pictures(page, ".pl-gallery img", 1)
    choose(page, "Metric", "mAP@10")
    expect(page.locator(".pl-query").first.locator(".pl-ranks")).to_have_count(2)
    page.get_by_role("group", name="Differences by query").get_by_role("link").first.click()
    expect(page.get_by_role("heading", name="Retrieval")).to_be_visible()
    expect(page.locator(".pl-query")).to_have_count(1)


def test_error_counts_lead_to_their_pages_and_suspects_download(bundled, visit):
    page = visit(f"{bundled}/errors")
    page.get_by_role("link", name="Wrong type").click()
    expect(page.locator(".pl-excerpt").first).to_contain_text("wrong type")
    page.get_by_role("radio", name="Page types").click()
    page.locator(".pl-matrix td:not(.pl-right) a").first.click()
    expect(page).to_have_url(re.compile("predicted="))
    expect(page.locator(".pl-excerpt figcaption").first).to_contain_text("taken for")
    page.get_by_role("radio", name="Suspect labels").click()
    unfold(page, "How the models voted")
    assert 0 < len(downloaded_rows(page, "suspects")) < len(suspects(scoring.score(PACKETS)))


@pytest.mark.parametrize(
    ("query", "selector"),
    [
        ("part=sensitivity", ".scatterlayer .trace"),
        ("benchmark=pages", ".pl-gallery img"),
        ("benchmark=pages&part=queries&k=1", ".pl-query img"),
        ("benchmark=pages&part=suspects", ".pl-gallery img"),
        ("benchmark=pages&part=sensitivity", ".st-key-chart-k .scatterlayer .trace"),
        ("benchmark=pages&part=sensitivity", ".st-key-chart-pca .scatterlayer .trace"),
    ],
)
def test_each_part_of_the_errors_page_draws(bundled, visit, query, selector):
    expect(visit(f"{bundled}/errors?{query}").locator(selector).first).to_be_attached()


@pytest.mark.parametrize("folder", [PACKETS, PAGES])
def test_every_declared_metric_is_explained(bundled, visit, folder):
    page = visit(f"{bundled}/metrics?benchmark={folder.name}")
    scores = scoring.score(folder)
    keys = [metric.key for metric in dict.fromkeys([scores.ranking_metric, *scores.metrics])]
    expect(page.locator(".pl-metric code")).to_have_text(keys)


def test_the_ranking_metric_common_documents_and_runs(browser, visit, tmp_path):
    right, merged = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]
    truth = {f"d{number}": right for number in range(8)}
    split_folder(tmp_path, truth, steady=truth | {"d0": merged}, patchy=dict.fromkeys(list(truth)[:5], right))
    write(tmp_path, {f"results/live/{n}/mine/d1.json": result(s) for n, s in enumerate([right, merged])})
    with serving(tmp_path, "--metric", "page_moves") as url:
        page = visit(f"{url}/?sets=s")
        expect(page.locator(".pl-lead")).to_contain_text("steady scores 0.25 on “Page moves”")
        expect(page.get_by_text("cannot be told from the leader")).to_have_count(1)
        unfold(page, "Scoring")
        page.get_by_text("Only what all answered").click()
        expect(page.locator(".pl-lead")).to_contain_text("patchy scores")
        choose(page, "Rank by", "Default")
        expect(page.locator(".pl-lead")).to_contain_text("Typed IoU F1")

        page = visit(f"{url}/compare?sets=s&a=live/0/mine&b=s/steady")
        benchmark = scoring.score(tmp_path).benchmark
        name = benchmark.label(*benchmark.models_called("live/0/mine"))
        expect(page.get_by_role("combobox", name="Reference")).to_have_value(name)
        expect(page.locator(".pl-verdict")).to_contain_text(f"{name} answered 1 of 8")


def test_the_history_leads_from_a_point_to_compare_and_from_repeats_to_their_pages(browser, visit, tmp_path):
    right, merged = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]
    split_folder(tmp_path, {"d": right})
    for number, (answer, params) in enumerate([(merged, {"size": 1}), (right, {}), (merged, {})]):
        record = {"models": {"mine": {"name": "retab-small", "params": params}}, "note": f"Try {number}"}
        write(tmp_path / f"results/live/{number}", {"mine/d.json": result(answer), ".run.json": record})
    with serving(tmp_path) as url:
        page = visit(f"{url}/history")
        expect(page.locator(".pl-verdict")).to_contain_text("same setup")
        page.locator(".pl-run-points a").nth(1).click()
        expect(page.locator(".pl-verdict")).to_contain_text("Changed: size (1 → not set)")
        page.get_by_role("link", name="See where they differ").click()
        expect(page.locator(".pl h1")).to_have_text("Compare")
        expect(page.locator(".pl-lead")).to_contain_text("1 looks better than 0")
        page.go_back()
        page.get_by_role("group", name="Changes from run to run").get_by_role("link", name="d").click()
        expect(page.locator(".pl-strip")).to_be_visible()
        expect(page).to_have_url(re.compile("models=live%2F2%2Fmine"))

        page = visit(f"{url}/history")
        expect(page.locator(".pl-lead")).to_contain_text("2 looks worse than 1")
        write(tmp_path / "results/live/3", {"mine/d.json": result(right)})
        expect(page.locator(".pl-run-points a")).to_have_count(4)
        expect(page.locator(".pl-lead")).to_contain_text("2 looks worse than 1")
