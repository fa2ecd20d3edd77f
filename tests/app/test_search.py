"""Text queries: their files, their rank grid, and the words of every page."""

import json
import re

import pytest

from pagelens import scoring
from pagelens.scoring.analysis.sensitivity import against_k
from pagelens.views.images.listings import every_image
from pagelens.views.report.page import Report

from support.commands import pagelens
from support.folders import pdf, table, write
from support.pages import Site

QUESTIONS = {"1": "What is the <total> due?", "2": "Who signed Ann’s lease?"}


def run(**ranked):
    return "".join(
        f"{query[1:]} Q0 {page} 0 {-rank} x\n"
        for query, pages in ranked.items()
        for rank, page in enumerate(pages)
    )


@pytest.fixture
def search(tmp_path):
    files = {
        "pdfs/d.pdf": pdf(4),
        "pages.csv": table("id,path,page,document", [(page, "pdfs/d.pdf", page, "d") for page in "1234"]),
        "queries.csv": table("id,text,document", [(*pair, "d") for pair in QUESTIONS.items()]),
        "qrels.txt": "1 0 2 2\n1 0 3 0\n2 0 4 1\n",
        "results/s/good/run.txt": run(q1="231", q2="4"),
        "results/s/poor/run.txt": run(q1="312", q2="1"),
    }
    return write(tmp_path / "search", files)


def test_queries_and_pages_are_apart_and_ndcg_ranks(search):
    scores = scoring.score(search)
    catalogue = scores.benchmark.catalogue
    assert scores.ranking_metric.key == "ndcg@10" and not any(note.problem for note in scores.notes)
    assert list(scores.leaderboard()["ndcg@10"]) == [1, 0.25]
    assert catalogue.queries[catalogue.query_positions["2"]][:2] == (QUESTIONS["2"], "d")
    assert (catalogue.pages[catalogue.positions["2"]], catalogue.documents[0]) == (2, "d")


def test_the_grid_gives_ranks_and_grades_and_finds_a_query_by_its_words(search):
    site = Site(search)
    shown = site.open("retrieval?k=2&image=DUE+total")
    said = shown.text("listing queries")
    assert (
        QUESTIONS["1"] in said
        and QUESTIONS["2"] not in said
        and "<total>" not in shown.blocks["listing queries"]
    )
    for words in ("✓ good: rank 1", "✗ poor: rank 3", "grade 2", "d page 2", "missed the relevant page"):
        assert words in said
    assert "poor: missed" in site.open("retrieval?image=2").text("searched image")
    assert "No scored query has the words" in site.open("retrieval?image=zebra").text()


def test_a_search_finds_a_curly_quote_and_says_when_a_filter_hides_the_match(search):
    write(
        search, {"queries.csv": table("id,text,kind", [(*pair, pair[0] + "x") for pair in QUESTIONS.items()])}
    )
    site = Site(search)
    assert QUESTIONS["2"] in site.open("retrieval?image=ann's").text("listing queries")
    hidden = site.open("retrieval?image=ann's&where=kind%3D1x").text()
    assert "The filter hides 1 matching query." in hidden and "No scored query" not in hidden
    assert "hides" not in site.open("retrieval?image=due&where=kind%3D1x").text()


def test_every_page_speaks_of_queries_and_pages(search):
    site = Site(search)
    assert site.open().links("table heat")[0][0] == QUESTIONS["2"]
    for route in ("", "compare", "errors", "errors?part=sensitivity", "decision", "briefing"):
        assert " class" not in site.open(route).text(), route
    assert "does not apply" in site.open("review").text()


def test_the_metrics_page_begins_with_what_ranks_and_has_no_classification(search):
    keys = re.findall(r"<code>(.*?)</code>", "".join(Site(search).open("metrics").blocks.values()))
    assert keys[0] == "ndcg@10" and "map@10" in keys and not {"accuracy", "macro_f1"} & set(keys)


def test_the_sweep_over_k_plots_the_metric_that_ranks(search):
    for model, curve in against_k(scoring.score(search), "all").curves.items():
        for k in (1, 2, 3, 10):
            scores = scoring.score(search, scoring.Settings(k=k))
            assert curve[k] == pytest.approx(scores.value(model, scores.metric("ndcg")))
    assert "nDCG@K against" in Site(search).open("errors?part=sensitivity").text()


@pytest.fixture
def beir(tmp_path):
    files = {
        "corpus.jsonl": json.dumps({"_id": "a", "text": "It is due monthly."}),
        "queries.jsonl": json.dumps({"_id": "q", "text": "When is rent due?"}),
        "qrels/test.tsv": "query-id\tcorpus-id\tscore\nq\ta\t1\n",
        "results/s/m/run.json": {"q": {"a": 1.0}},
    }
    return write(tmp_path / "beir", files)


def test_check_speaks_of_blanks_only_where_the_pages_have_no_text(beir):
    assert "blanks" not in pagelens("check", beir).out
    (beir / "corpus.jsonl").unlink()
    said = " ".join(pagelens("check", beir).out.split())
    assert "no files and no text" in said and "image" not in said


def test_an_anonymised_report_has_no_query_text(search):
    scores = scoring.score(search)
    named, hidden = (
        Report(scores, "all", None, anonymise, everything=True).html() for anonymise in (False, True)
    )
    assert b"Who signed" in named and b"Who signed" not in hidden


def test_the_report_lists_every_result_with_its_grade(search):
    scores = scoring.score(search)
    (listing,) = every_image(scores, scores.first_partition)
    query = min(listing.items)
    marks = [listing.shared["marks"][mark].striptags() for *_, mark in listing.detail(query)[0]]
    assert marks == ["1 ✓ relevant grade 2", "2 ✗ not relevant", "3 not judged"]


def test_the_report_lists_the_passages_of_a_text_corpus(beir):
    scores = scoring.score(beir)
    (listing,) = every_image(scores, scores.first_partition)
    found, texts = (
        [page for page, *_ in listing.detail(listing.items[0])[0]],
        scores.benchmark.catalogue.texts,
    )
    assert found and all(texts[page] in listing.shared["tiles"][str(page)].unescape() for page in found)


@pytest.mark.parametrize("truth", ["qrels.txt", ""])
def test_init_takes_the_pages_and_their_pdfs(search, tmp_path, truth):
    pagelens(
        "init", tmp_path / "b", "--truth", search / truth, "--results", f"m={search}/results/s/good/run.txt"
    )
    assert scoring.score(tmp_path / "b").extent() == "2 judged queries, 4 pages"
    assert (tmp_path / "b/pdfs/d.pdf").exists()


def test_beir_opens_as_it_ships_and_a_query_may_be_a_picture(tmp_path):
    files = {
        "corpus.jsonl": json.dumps(
            {"_id": "a", "title": "Rent", "text": "It is due monthly.", "metadata": {}}
        ),
        "queries.jsonl": '{"_id": "a", "text": "When is rent due?"}\n{"_id": "b", "image": "b.png"}',
        "qrels/test.tsv": "query-id\tcorpus-id\tscore\na\ta\t1\nb\ta\t1\n",
        "results/s/m/run.json": {"a": {"a": 1.0}},
    }
    assert "Rent It is due monthly." in Site(write(tmp_path, files)).open("retrieval").text()
    catalogue = scoring.open_benchmark(tmp_path).catalogue
    assert catalogue.paths[catalogue.query_positions["b"]] == "b.png"


@pytest.mark.parametrize(
    ("name", "k", "expected"),
    [
        ("page-search", 5, {"recall@5": 0.7848, "ndcg@5": 0.7001}),
        ("page-search-all", 1, {"recall@1": 0.6146}),
        ("page-search-all", 3, {"recall@3": 0.8083}),
        ("page-search-all", 5, {"recall@5": 0.8575}),
    ],
)
def test_published_figures(real_data, name, k, expected):
    found = scoring.score(real_data / name, scoring.Settings(k=k)).leaderboard().iloc[0]
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=5e-5)
