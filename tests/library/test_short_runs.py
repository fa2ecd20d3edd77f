import re

import pytest

from pagelens import scoring
from pagelens.scoring.wording import verdicts

from support.commands import pagelens
from support.folders import write

QUERIES = range(12)


def searched(folder, pages_per_document=30, **lengths):
    """Each model ranks a document's pages in order. Half of the relevant pages are the eighth."""
    pages = [f"d{q}p{n},d{q}" for q in QUERIES for n in range(pages_per_document)]
    files = {
        "pages.csv": "\n".join(["id,document", *pages]),
        "queries.csv": "\n".join(["id,text,document", *(f"q{q},words {q},d{q}" for q in QUERIES)]),
        "qrels.txt": "".join(f"q{q} 0 d{q}p{min(q % 2 * 7, pages_per_document - 1)} 1\n" for q in QUERIES),
    }
    for model, own in lengths.items():
        lines = (f"q{q} Q0 d{q}p{n} {n + 1} {-n} x\n" for q in QUERIES for n in range(own[q % len(own)]))
        files[f"results/set/{model}/run.txt"] = "".join(lines)
    write(folder, files)
    return folder


@pytest.mark.parametrize(
    ("lengths", "pages", "depth"),
    [
        ([5], 30, 5),
        ([5, 5, 20], 30, 5),
        ([3, 4, 5], 30, 4),
        ([5, 20, 20], 30, None),
        ([5], 5, None),
        ([2, 4, 6, 20], 30, None),
    ],
    ids=["cut", "mostly cut", "all short", "few short", "no more pages", "only matches"],
)
def test_a_run_is_short_where_it_was_cut_although_more_pages_exist(tmp_path, lengths, pages, depth):
    scores = scoring.score(searched(tmp_path, pages, a=lengths))
    assert list(scores.short_runs(scores.ranking_metric).values()) == ([depth] if depth else [])
    assert any(f"--k {depth}" in note.message for note in scores.notes) == bool(depth)
    assert not scores.short_runs(scores.metric("nearest_neighbour_accuracy"))


def test_a_lead_from_more_results_is_not_called_real_and_is_gone_at_the_offered_k(tmp_path):
    folder = searched(tmp_path, long=[20], short=[5])
    scores = scoring.score(folder)
    said = [verdicts.how_sure(scores), pagelens("compare", folder, "long", "short").out]
    for text in [*said, pagelens("decide", folder).out]:
        text = " ".join(text.split())
        assert "short saved at most 5 results" in text and "Set K to 5" in text
        assert "unlikely to be chance" not in text and "clearly" not in text
    fair = scoring.score(folder, scoring.Settings(k=5))
    assert fair.leaderboard()["ndcg@5"].tolist() == [0.5, 0.5] and not fair.notes


def test_a_report_counts_the_results_that_there_are(tmp_path):
    assert pagelens("report", searched(tmp_path / "in", a=[5]), "--out", tmp_path / "r.html").status == 0
    rows = re.findall(r'class="pl-ranks">(.*?)</article>', (tmp_path / "r.html").read_text(), re.DOTALL)
    assert {row.count("<figure") for row in rows} == {5}
