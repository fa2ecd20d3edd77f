import json
import re
import shutil

import pandas as pd
import pytest

from pagelens import scoring
from pagelens.runners.search.corpus import read_corpus
from pagelens.runners.splitting.rules import SPLITTERS, read_lines
from pagelens.scoring.analysis.costs import Terms
from pagelens.scoring.analysis.recommendation import recommend
from pagelens.scoring.wording.advice import worded
from pagelens.tools.demo import cast
from pagelens.tools.demo.packets import LONG_PACKETS, Packet, write_packets
from pagelens.tools.demo.page_images import write_page_images
from pagelens.tools.demo.search import QUESTIONS, write_search

from support.commands import pagelens
from support.folders import DEMO, PACKETS, PAGES, SEARCH


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def demo():
    return scoring.score(DEMO)


def test_the_snapshots_are_small():
    assert sum(path.stat().st_size for path in DEMO.parent.rglob("*") if path.is_file()) < 20_000_000


def test_each_snapshot_is_clean_and_hard_names_its_models_and_says_once_that_it_is_synthetic(demo):
    for scores in (demo, scoring.score(PAGES), scoring.score(SEARCH)):
        config = scores.benchmark.config
        assert config.synthetic and "synthetic" not in (config.name + config.description).lower()
        assert not [note for note in scores.notes if note.problem]
        assert {scores.label(model) for model in scores.models} == set(config.names.values())
        assert scores.leaderboard()[scores.ranking_metric.key].max() < 0.95


def test_the_released_names_still_find_their_models(demo):
    assert {demo.benchmark.find_model(name).results for name in SPLITTERS} == {"article_snapshot"}


def test_the_demo_leads_to_a_promise_and_rules_out_the_baseline():
    decided = pagelens("decide", DEMO, "--json").json
    rows = {row["model"]: row for row in decided["models"]}
    chosen, today = rows[decided["recommendation"]["model"]], rows["page-numbers"]
    accepted = chosen["auto_accept"]
    assert accepted["error_bound"] <= accepted["max_error"] and accepted["accepted"] > accepted["total"] / 2
    assert all(check["passed"] for check in chosen["requirements"])
    assert not all(check["passed"] for check in today["requirements"])
    assert chosen["total_per_1000_pages"] < today["total_per_1000_pages"]
    assert chosen["unlabelled"]["count"] and not chosen["unlabelled"]["shifts"]


def test_the_price_that_would_change_the_choice_does_so_though_the_cascade_shares_it(demo):
    found = recommend(demo)
    said = r"(.+) would be the choice if the price of Learned splitter were more than \$([\d.]+\d)"
    rival, limit = re.match(said, worded(found).changes[0]).groups()
    choices = [recommend(demo, Terms({found.model: float(limit) + step})).model for step in (-0.02, 0.02)]
    assert list(map(demo.label, choices)) == ["Learned splitter", rival]


def test_a_fax_has_its_packets_truth_and_no_text(demo):
    documents = {document.name: document for document in demo.benchmark.documents}
    attributes = pd.read_csv(DEMO / "attributes.csv")
    faxes = attributes[attributes["condition"] == "fax"]
    assert len(faxes) >= 10 and demo.benchmark.config.group_by == "packet"
    for name, packet in zip(faxes["document"], faxes["packet"], strict=True):
        assert name != packet and documents[name].truth == documents[packet].truth
    assert not any(read_lines(DEMO / documents[name].pdf_path))


def test_the_generator_binds_the_bundled_pdf(tmp_path):
    write_packets(tmp_path, 0, LONG_PACKETS[:1])
    assert read_lines(tmp_path / "pdfs/loan-file-01.pdf") == read_lines(DEMO / "pdfs/loan-file-01.pdf")


def test_the_saved_cascade_is_what_a_run_gives(tmp_path, demo):
    copy = shutil.copytree(DEMO, tmp_path / "packets", ignore=shutil.ignore_patterns("pdfs", "cascade"))
    cast.run_cascade(copy)
    model = demo.benchmark.find_model("Cascade")
    assert (
        scoring.open_benchmark(copy).results[model].predictions == demo.benchmark.results[model].predictions
    )


@pytest.mark.thorough
def test_the_learned_splitter_is_trained_on_other_files_and_run(tmp_path):
    folder, work = tmp_path / "packets", tmp_path / "work"
    write_packets(folder, 0, [Packet(12)])
    cast.train(work, 0, folder_count=1)
    cast.run_learned(folder, work)
    assert (folder / "pdfs/loan-file-01.pdf").read_bytes() not in contents(work).values()
    assert scoring.score(folder).leaderboard()["boundary_f1"].item() > 0.5


@pytest.mark.parametrize("name", SPLITTERS)
def test_the_saved_splits_are_what_the_splitters_give(name):
    taxonomy = {kind.name: kind.description for kind in scoring.open_benchmark(PACKETS).config.subdocuments}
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


def test_the_search_snapshots_bm25_rankings_repeat(tmp_path):
    shutil.copytree(PACKETS / "pdfs", tmp_path / "packets/pdfs")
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
