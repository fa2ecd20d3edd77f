"""The first screen, and what surrounds every page."""

import re

import pytest

from pagelens import app, scoring
from pagelens.components import blocks
from pagelens.components.state.benchmarks import OpenFolder

from support.folders import PACKETS, PAGES, SEARCH, split_folder
from support.pages import Site


@pytest.mark.parametrize(
    ("folder", "leader", "drawing"),
    [
        (PACKETS, "page-numbers", "pl-excerpt"),
        (PAGES, "Edge directions", "pl-tile"),
        (SEARCH, "Semantic search", "pl-ranks"),
    ],
)
def test_the_overview_shows_pages_where_the_leader_fails_before_any_table(folder, leader, drawing):
    shown = Site(folder).open()
    assert leader in shown.text("failure") and drawing in shown.blocks["failure"]
    assert list(shown.blocks).index("failure") < list(shown.blocks).index("table leaderboard")


def test_the_overview_points_at_a_mistake_on_the_last_page(tmp_path):
    truth, cut = [("a", 1, 9), ("b", 10, 11)], [("a", 1, 9), ("b", 10, 10), ("b", 11, 11)]
    assert "d, page 11" in Site(split_folder(tmp_path, {"d": truth}, m={"d": cut})).open().text("failure")


def test_a_leader_without_mistakes_has_none_shown(tmp_path):
    truth = {"d": [("a", 1, 2)]}
    assert "failure" not in Site(split_folder(tmp_path, truth, m=truth)).open().blocks


def test_a_page_has_only_the_controls_that_bear_on_it_and_the_others_still_hold():
    site = Site(PAGES)
    assert [box.label for box in site.open("retrieval").app.sidebar.number_input] == [
        "Results per query (K)",
        "PCA dimensions",
    ]
    assert not site.open("classification").app.sidebar.number_input
    briefing = site.open("briefing?k=3&metric=map")
    assert not briefing.app.sidebar.expander and "mAP@3" in briefing.text("deck")
    assert briefing.text("changed scoring") == "Ranked by mAP@3 · Results per query (K): 3"


@pytest.mark.parametrize(("route", "title"), [("compare", "Compare"), ("document", "Document")])
def test_a_page_has_a_title_before_its_benchmark_is_read(monkeypatch, route, title):
    events, heading, load = [], blocks.provisional_heading, OpenFolder.load
    monkeypatch.setattr(
        blocks, "provisional_heading", lambda *given: events.append("title") or heading(*given)
    )
    monkeypatch.setattr(OpenFolder, "load", lambda *given: events.append("read") or load(*given))
    assert Site(PACKETS).open(route).text("provisional heading") == title
    assert events[:2] == ["title", "read"]


@pytest.mark.parametrize(
    ("folder", "bad"),
    [
        (PACKETS, ["iou=50", "tolerance=1.5", "common=yes", "baseline=nobody"]),
        (PAGES, ["k=0", "ap=most", "pca=nan", "normalise=2", "partition=p99"]),
    ],
)
def test_a_setting_that_cannot_be_followed_is_named_and_changes_no_score(folder, bad):
    site = Site(folder)
    usual, shown = site.open("?common=0"), site.open(f"?{'&'.join(bad)}")
    assert all(setting in shown.text("selection notice") for setting in bad)
    assert "selection notice" not in usual.blocks
    assert shown.text("table leaderboard") == usual.text("table leaderboard")


@pytest.mark.parametrize("folder", [PACKETS, PAGES, SEARCH])
def test_the_navigation_is_short_and_leads_to_every_page_that_applies(folder):
    site = Site(folder)
    entries = [link.proto for link in site.open("metrics").app.sidebar.get("page_link")]
    assert len({entry.label for entry in entries} - {"Open", "Metrics"}) <= 7
    views = [link.proto for link in site.open("retrieval").app.main.get("page_link") if folder != PACKETS]
    benchmark = scoring.open_benchmark(folder)
    offered = {link.page for link in [*entries, *views]}
    assert offered == {page.route for page in app.PAGES if page.fits(benchmark)}


@pytest.mark.parametrize(
    ("better", "worse", "count", "said", "is_doubted"),
    [
        (12, 0, 12, "a is better on all 12 documents.", False),
        (3, 1, 12, "a is better on 3 of 12 documents, and worse on 1.", True),
        (1, 0, 2, "a is better on 1 of 2 documents.", True),
    ],
)
def test_the_verdict_counts_the_documents_and_states_its_doubt(
    tmp_path, better, worse, count, said, is_doubted
):
    truth = {f"d{number}": [("x", 1, 2), ("y", 3, 4)] for number in range(count)}
    a, b = (
        truth | {name: [("x", 1, 4)] for name in list(truth)[failed]}
        for failed in (slice(better, better + worse), slice(better))
    )
    verdict = Site(split_folder(tmp_path, truth, a=a, b=b)).open().text("verdict")
    shown, _, folded = verdict.partition("How sure is this?")
    assert said in shown and ("chance" in shown) == is_doubted
    assert ("unlikely to be chance" in folded) != is_doubted


def test_each_column_of_the_leaderboard_names_the_score_of_a_perfect_model(tmp_path):
    truth = {"d": [("x", 1, 2), ("y", 3, 4)]}
    board = Site(split_folder(tmp_path, truth, m=truth)).open().text("table leaderboard")
    ideals = re.findall(r"ideal (\d+)%", board)
    assert len(ideals) == 4 and ideals == re.findall(r"(\d+)\.0%", board)[-4:]


def test_average_precision_is_explained_only_beside_it():
    scores = scoring.score(PAGES)
    for metric in scores.metrics:
        assert ("Average precision" in scores.method(shown=[metric])) == metric.title.startswith("mAP")
