"""A result that nobody judged earns nothing, and is never called wrong."""

import re

import pytest
from markupsafe import Markup

from pagelens import scoring
from pagelens.views.images.rank_grid import rank_grids
from pagelens.views.report.page import Report
from pagelens.views.scene import NoPictures, Scene

from support.folders import SEARCH, table, write
from support.pages import Site

RESULT = re.compile(r'<figure class="pl-tile ([^"]*)">\s*<button[^>]*data-name="([^"]*)"(.*?)</figure>', re.S)
MARKS = {
    "relevant": ("pl-right", "✓ relevant"),
    "not relevant": ("pl-wrong", "✗ not relevant"),
    "not judged": ("", "not judged"),
}


def assert_marks_agree_with_the_qrels(folder, k):
    judgements = [line.split() for line in (folder / "qrels.txt").read_text().splitlines()]
    said = {
        (query, page): "relevant" if int(grade) > 0 else "not relevant"
        for query, _, page, grade in judgements
    }
    scores, seen = scoring.score(folder, scoring.Settings(k=k)), set()
    scene = Scene(scores, NoPictures(), scores.first_partition)
    for name, query in scores.benchmark.catalogue.query_positions.items():
        results = rank_grids(scene, [query], scores.models).split("pl-answers")[1].split("<details")[0]
        for style, page, rest in RESULT.findall(results):
            seen.add(verdict := said.get((name, page), "not judged"))
            badge = Markup(re.search(r"<b>\d+(.*?)</b>", rest)[1]).striptags()
            assert (style, badge) == MARKS[verdict], (name, page)
    assert {"relevant", "not judged"} <= seen


@pytest.mark.parametrize("k", [1, 10, 15])
def test_every_mark_agrees_with_the_judgements(k):
    assert_marks_agree_with_the_qrels(SEARCH, k)


def test_every_mark_agrees_with_real_judgements(real_data):
    assert_marks_agree_with_the_qrels(real_data / "page-search", 5)


def test_nothing_is_called_wrong_where_no_result_was_judged_so(tmp_path):
    def run(firsts):
        return "".join(f"q{query} Q0 {page} 0 1 x\n" for query, page in enumerate(firsts))

    files = {
        "queries.csv": table("id,text", [(f"q{query}", f"Question {query}") for query in range(6)]),
        "qrels.txt": "".join(f"q{query} 0 a 1\n" for query in range(6)),
        "results/s/m/run.txt": run("aaabab"),
        "results/s/n/run.txt": run("abbaab"),
    }
    site = Site(write(tmp_path, files))
    routes = ("", "retrieval", "errors", "compare", "decision", "briefing")
    texts = {route: site.open(route).text() for route in routes}
    report = Report(scoring.score(tmp_path, scoring.Settings(k=1)), "all", None, False).html().decode()
    texts["report"] = Markup(re.sub(r"<(script|style).*?</\1>", " ", report, flags=re.S)).striptags()
    claims = {
        route: re.findall(r".{,60}(?:\bwrong|\bmistake|of the 1 relevant).{,30}", text)
        for route, text in texts.items()
    }
    assert not any(claims.values()), str(claims)


def test_a_less_relevant_result_shows_its_grade(tmp_path):
    files = {
        "queries.csv": "id,text\nq,Question\n",
        "qrels.txt": "q 0 a 2\nq 0 b 1\n",
        "results/s/m/run.txt": "q Q0 b 1 2 x\nq Q0 a 2 1 x\n",
    }
    scores = scoring.score(write(tmp_path, files))
    queries = scores.benchmark.catalogue.query_positions.values()
    drawn = rank_grids(Scene(scores, NoPictures(), scores.first_partition), list(queries), scores.models)
    grades = re.findall(r'<span class="([^"]*)" title="(grade[^"]*)"', drawn)
    assert [text for style, text in grades if "pl-detail" not in style] == ["grade 1 of 2"]
