"""What holds for every metric, built in or a user's own."""

import doctest
import pickle
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pagelens import scoring
from pagelens.scoring.api import lists
from pagelens.scoring.splitting.matching import match_boundaries

from support import literal, strategies
from support.folders import PACKETS, PAGES, ROOT, split_folder

SPLITTING, IMAGES = scoring.SplitScores.declarations, scoring.ImageScores.declarations
WHOLE, HALVES = [("a", 1, 4)], [("a", 1, 2), ("a", 3, 4)]


def each(metrics):
    return pytest.mark.parametrize("metric", metrics, ids=lambda metric: metric.key)


def image_scores(metric, exact):
    if metric.task == "classification":
        return lists.label_scores(list("xxy"), list("xxy") if exact else [None] * 3)
    return lists.ranking_scores([{1, 2}], [[1, 2] if exact else []], scoring.Settings(k=2))


@given(strategies.documents())
def test_splitting_scores_keep_their_bounds_and_an_exact_answer_is_best(document):
    page_count, true, predicted = document
    found, exact = (scoring.score_split(true, split, page_count=page_count) for split in (predicted, true))
    for metric in SPLITTING:
        assert metric.bounds[0] <= found[metric.key] <= metric.bounds[1]
        assert exact[metric.key] == approx(metric.best), metric.key


@each(IMAGES)
def test_an_exact_answer_on_images_is_best_and_none_is_worst(metric):
    for exact, expected in ((True, metric.best), (False, metric.bounds[0])):
        scores = image_scores(metric, exact)
        assert scores.value(lists.MODEL, scores.metric(metric.key)) == approx(expected)


@each(SPLITTING)
def test_a_model_that_answered_nothing_never_wins(tmp_path, metric):
    names = [f"d{number}" for number in range(8)]
    split_folder(tmp_path, dict.fromkeys(names, WHOLE), real=dict.fromkeys(names, HALVES))
    (tmp_path / "results/s/dead").mkdir()
    (tmp_path / "results/s/dead/d0.json").write_text('{"status": "failed", "error": "timeout"}')
    scores = scoring.score(tmp_path, scoring.Settings(metric=metric.key))
    assert [model.name for model in scores.ranked()] == ["real", "dead"]
    assert scoring.compare(scores, "real", "dead").is_regression
    assert not scoring.compare(scores, "dead", "real").is_regression
    assert scoring.compare(scores, "real", "dead").verdict.record.wins == 0
    assert set(scores.per_document().query("model == 'dead'")["boundary_f1"]) == {0}


@pytest.mark.parametrize("key", ["boundary_f1", "oversegmentation"])
def test_leaving_out_the_hard_document_does_not_win(tmp_path, key):
    truth = {"easy": HALVES, "hard": WHOLE}
    split_folder(tmp_path, truth, full=dict.fromkeys(truth, HALVES), choosy={"easy": HALVES})
    scores = scoring.score(tmp_path, scoring.Settings(metric=key))
    assert [model.name for model in scores.ranked()] == ["full", "choosy"]


def test_a_partial_model_still_wins_on_what_it_answered(tmp_path):
    truth = dict.fromkeys("xyz", HALVES)
    split_folder(tmp_path, truth, full=dict.fromkeys(truth, WHOLE), partial=dict.fromkeys("xy", HALVES))
    assert scoring.score(tmp_path).ranked()[0].name == "partial"


@pytest.mark.parametrize("folder", [PACKETS, PAGES])
def test_every_count_has_a_name_and_used_scores_pickle(folder):
    scores = scoring.score(folder)
    for metric in scores.metrics:
        tally = scores.tally(scores.ranked(metric)[0], metric, scores.partitions[0])
        assert len(metric.named_counts(tally)) == tally.counts.shape[1]
        assert metric.plain not in ("", metric.title)
    expected = scores.to_json()
    copy = pickle.loads(pickle.dumps(scores))
    assert copy.to_json() == scoring.score(copy.benchmark).to_json() == expected


def segment_count(matches):
    return scoring.Tally.averaged(matches.documents, [len(split) for split in matches.predicted])


def test_a_users_metric_ranks_and_compares(tmp_path):
    truth = {f"d{number}": HALVES for number in range(6)}
    split_folder(tmp_path, truth, few=dict.fromkeys(truth, WHOLE), many=truth)
    own = scoring.Metric(
        key="Count", title="{n}", tally=segment_count, bounds=(0, 99), higher_is_better=False
    )
    scores = scoring.score(tmp_path, scoring.Settings(metric="Count"), metrics=[own])
    assert scores.leaderboard().set_index("model")["Count"].to_dict() == {"few": 1, "many": 2}
    assert pickle.loads(pickle.dumps(scores)).to_json()["models"][0]["metrics"]["Count"] == 1
    found = scoring.compare(scores, "few", "many").to_json()
    assert (found["regression"], found["overall"]["Count"]["p"]) == (True, 2 / 2**6)


def test_a_users_metric_on_images_is_given_its_tasks_answers():
    wrong = scoring.Metric(
        key="wrong",
        title="Error rate",
        task="classification",
        tally=lambda answers: scoring.Tally.averaged(answers.images, ~answers.right),
    )
    board = scoring.score(PAGES, metrics=[wrong]).leaderboard()
    assert list(board["wrong"]) == approx(list(1 - board["accuracy"]))
    with pytest.raises(scoring.InputError, match="classification"):
        scoring.score(PACKETS, metrics=[wrong])
    with pytest.raises(scoring.InputError, match="boundary_f1"):
        scoring.score(PACKETS, metrics=[scoring.Metric(key="boundary_f1", title="", tally=segment_count)])


@given(st.sets(st.integers(2, 16), max_size=7), st.sets(st.integers(2, 16), max_size=7), st.integers(0, 4))
def test_boundaries_make_the_most_pairs_then_the_most_exact_then_the_nearest(true, predicted, tolerance):
    def worth(a, b):
        return abs(a - b) <= tolerance and (1, 1000 * (a == b) - abs(a - b))

    true, predicted = (np.array(sorted(side), dtype=int) for side in (true, predicted))
    left, right = match_boundaries(true, predicted, tolerance)
    assert len(set(right.tolist())) == len(left)
    total = sum(worth(a, b)[1] for a, b in zip(true[left], predicted[right], strict=True))
    assert (len(left), total) == literal.best_pairing(true.tolist(), predicted.tolist(), worth)


def test_the_examples_in_the_librarys_docstrings_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {getattr(scoring, name).__module__ for name in scoring.__all__} | {match_boundaries.__module__}
    outcomes = [doctest.testmod(sys.modules[name]) for name in sorted(names)]
    assert sum(outcome.attempted for outcome in outcomes) > 10
    assert not any(outcome.failed for outcome in outcomes)
