"""A figure on screen claims no more, and no less, than is known."""

import csv

from pagelens import scoring
from pagelens.scoring.wording import numbers
from pagelens.views.overview.leaderboard import leaderboard
from pagelens.views.scene import NoPictures, Scene

from support.folders import split_folder


def test_a_perfect_score_promises_no_range_on_screen_and_the_file_keeps_the_figures(tmp_path):
    documents = {f"d{number}": [("a", 1, 2), ("b", 3, 3)] for number in range(8)}
    scores = scoring.score(split_folder(tmp_path, documents, m=documents))
    board = leaderboard(Scene(scores, NoPictures()), [scores.ranking_metric])
    assert board.html().count("100.0%") == 1 and "100.0% to" not in repr(scores)
    (row,) = csv.DictReader(board.csv().splitlines())
    assert float(row["low"]) == float(row["high"]) == 1


def test_a_small_figure_in_a_unit_of_its_own_never_reads_as_zero():
    metric = scoring.Metric(key="lag", title="Lag", tally=None, unit="s")
    assert [numbers.shown(metric, v) for v in (0.00312, 0, 1234.5)] == ["0.0031 s", "0.00 s", "1,234.50 s"]
    assert numbers.gap(metric, -0.0004) == "0.00040 s" and numbers.signed(metric, 0.0004) == "+0.00040"
