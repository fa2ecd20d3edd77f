"""Benchmarks, scores and comparisons show the app's figures, as text and as tables."""

import html
import re

import pytest

from pagelens import scoring
from pagelens.scoring.wording import sentences, verdicts
from pagelens.views.comparison import difference_table
from pagelens.views.overview.leaderboard import leaderboard
from pagelens.views.scene import NoPictures, Scene

from support.folders import PACKETS, PAGES, SEARCH, split_folder, table, write

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]


def rows_of(shown):
    """The table's rows by their first cell, once they are seen to be the same in the text and in the HTML."""
    rows = [
        [html.unescape(cell) for cell in re.findall("<t[hd]>(.*?)</t[hd]>", row)]
        for row in shown._repr_html_().split("<tr")[1:]
    ]
    lines = [re.split(" {2,}", line) for line in repr(shown).splitlines()]
    assert str(shown) == repr(shown) and all(row in lines for row in rows)
    return {row[0]: dict(zip(rows[0], row, strict=True)) for row in rows[1:]}


@pytest.fixture(scope="module", params=[PACKETS, PAGES, SEARCH], ids=lambda folder: folder.name)
def scores(request):
    return scoring.score(request.param)


def test_scores_show_the_figures_and_the_verdict_of_the_overview(scores):
    rows, metric = rows_of(scores), scores.ranking_metric
    _, in_app = leaderboard(Scene(scores, NoPictures()), [metric]).without("file")
    in_app = {str(row[0]): [str(cell) for cell in row[1:3]] for row in in_app}
    assert list(rows) == list(in_app) and len(rows) > 1
    for name, row in rows.items():
        assert [row[metric.title], row["95% interval"]] == in_app[name]
    assert sentences.lead(scores) in repr(scores) and verdicts.how_sure(scores) in repr(scores)


@pytest.mark.parametrize("named", [False, True])
def test_a_comparison_shows_the_figures_and_the_verdict_of_the_compare_page(scores, named):
    best, second, *_ = scores.ranked()
    comparison = scoring.compare(scores, second, best, scores.partitions[-1] if named else None)
    _, (cells,) = difference_table(comparison, [scores.ranking_metric]).without("file")
    _, a, b, difference, interval, verdict = cells
    assert list(rows_of(comparison)[scores.ranking_metric.title].values())[1:] == [
        *map(str, (a, b)),
        str(difference),
        interval.detail,
        verdict.detail,
        " / ".join(map(str, comparison.verdict.record)),
    ]
    assert verdicts.who_leads(comparison) in html.unescape(comparison._repr_html_())


def test_a_benchmark_lists_its_models(scores):
    assert set(rows_of(scores.benchmark)) == {scores.label(model) for model in scores.models}
    assert scores.extent() in repr(scores.benchmark)


def test_with_no_models_or_no_truth_it_says_so(tmp_path):
    no_models = scoring.score(split_folder(tmp_path / "a", {"d": RIGHT}))
    assert "no results yet" in repr(no_models) and "<table" not in no_models._repr_html_()

    folder = split_folder(tmp_path / "b", {}, one={"d": RIGHT}, two={"d": MERGED})
    no_truth = scoring.score(write(folder, {"inputs/d.json": {"page_count": 4}}))
    assert set(rows_of(no_truth)) == {"one", "two"}
    for shown in (no_truth, no_truth.benchmark, scoring.compare(no_truth, "one", "two")):
        assert sentences.NO_TRUTH in repr(shown) and sentences.NO_TRUTH in shown._repr_html_()
        assert "leads" not in repr(shown)


def test_a_classifier_against_a_retriever_has_no_differences(tmp_path):
    files = {
        "labels.csv": table("id,label", [("a", "x"), ("b", "x")]),
        "results/s/classifier/predictions.csv": table("id,label", [("a", "x")]),
        "results/s/retriever/rankings.csv": table("query,rank,id", [("a", 1, "b")]),
    }
    scores = scoring.score(write(tmp_path, files))
    assert rows_of(scores)["retriever"]["Accuracy"] == "–"
    assert "classifier answered 1 of 2" in repr(scores)
    assert "do not both have a score" in repr(scoring.compare(scores, "classifier", "retriever"))


def test_a_users_text_stays_text(tmp_path):
    name = "<img src=x>$a$"
    folder = split_folder(tmp_path, {"d": RIGHT}, **{name: {"d": RIGHT}, "other": {"d": MERGED}})
    scores = scoring.score(write(folder, {"benchmark_config.json": {"name": f"{name}\x1b[2J"}}))
    for shown in (scores, scores.benchmark, scoring.compare(scores, name, "other")):
        assert "<img" not in shown._repr_html_() and "&lt;img src=x&gt;" in shown._repr_html_()
        assert name in repr(shown) and "\x1b" not in repr(shown)
