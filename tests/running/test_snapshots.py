import json
import shutil

import pytest

from pagelens import scoring
from pagelens.runners.search.corpus import read_corpus
from pagelens.runners.splitting.rules import SPLITTERS
from pagelens.tools.demo.packets import Packet, write_packets
from pagelens.tools.demo.page_images import write_page_images
from pagelens.tools.demo.search import QUESTIONS, write_search

from support.commands import pagelens
from support.folders import DEMO, PAGES, SEARCH


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_snapshots_are_small_synthetic_clean_and_hard():
    assert sum(map(len, contents(DEMO.parent).values())) < 10_000_000
    for folder in (DEMO, PAGES):
        scores = scoring.score(folder)
        assert scores.benchmark.config.synthetic and not scores.notes
        assert [model.results for model in scores.models] == ["article_snapshot"] * 3
        assert scores.leaderboard()[scores.ranking_metric.key].max() < 0.9


@pytest.mark.parametrize("name", SPLITTERS)
def test_the_saved_splits_are_what_the_splitters_give(name):
    taxonomy = {kind.name: kind.description for kind in scoring.open_benchmark(DEMO).config.subdocuments}
    saved = json.loads((DEMO / "results/article_snapshot" / name / "loan-file-04.json").read_text())
    assert SPLITTERS[name](DEMO / "pdfs/loan-file-04.pdf", taxonomy) == saved["output"]


@pytest.mark.parametrize(
    ("generate", "size"), [(write_packets, [Packet(4, (0.5,), has_fax=True)]), (write_page_images, 1)]
)
def test_a_seed_gives_the_same_files_and_another_does_not(tmp_path, monkeypatch, generate, size):
    monkeypatch.setattr("time.perf_counter", lambda: 0.0)  # the results hold measured times
    for name, seed in {"first": 1, "again": 1, "other": 2}.items():
        generate(tmp_path / name, seed, size)
    assert contents(tmp_path / "first") == contents(tmp_path / "again") != contents(tmp_path / "other")


@pytest.mark.parametrize("folder", [DEMO, PAGES])
def test_a_newcomer_sees_confidences_times_attributes_and_example_prices(folder):
    decided = pagelens("decide", folder, "--json").json
    assert decided["example_prices"] and set(scoring.open_benchmark(folder).attributes) - {"length"}
    for model in decided["models"]:
        assert model["cost_per_1000_pages"] and model["seconds"]["p50"] and model["calibration_error"]


def test_the_search_snapshot_is_clean_and_its_bm25_rankings_repeat(tmp_path):
    scores = scoring.score(SEARCH)
    assert scores.benchmark.config.synthetic and not scores.notes and len(scores.models) == 2
    shutil.copytree(DEMO / "pdfs", tmp_path / "packets/pdfs")
    assert pagelens("run", shutil.copytree(SEARCH, tmp_path / "search"), "--model=bm25").status == 0
    (fresh,) = tmp_path.glob("search/results/live/*/bm25/rankings.csv")
    assert fresh.read_text() == (SEARCH / "results/article_snapshot/bm25/rankings.csv").read_text()


def test_the_search_judgements_agree_with_the_text_of_the_pdfs(tmp_path):
    (pages,) = write_packets(tmp_path / "packets", 1, [Packet(40, (0.2,))])
    write_search(tmp_path / "search", pages, 1)
    benchmark = scoring.open_benchmark(tmp_path / "search")
    texts = read_corpus(benchmark).texts
    assert benchmark.catalogue.queries
    for position, query in benchmark.catalogue.queries.items():
        grades = benchmark.judgements.of_query(position)
        assert 2 in grades.values()
        for at, grade in grades.items():
            page = pages[at]
            assert (page.issuer in query.text) == (grade > 0)
            if not page.is_scanned:
                begins_a_line = f"\n{QUESTIONS[page.kind].marker}".lower() in texts[at].lower()
                assert begins_a_line == (grade != 1)
