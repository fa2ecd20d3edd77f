"""A user's metric gives right figures, or an error that names it."""

from dataclasses import replace

import numpy as np
import pytest

from pagelens import scoring
from pagelens.scoring import Metric, Tally

from support.folders import split_folder


def test_a_class_is_aggregated_as_the_metric_is():
    def weighted(answers):
        weights = np.array([1, 10, 1])
        return Tally.summed(answers.images, weights * answers.right, weights)

    metric = Metric(key="weighted", title="Weighted", task="classification", tally=weighted)
    truth, answers = {"1": "a", "2": "a", "3": "b"}, {"1": "a", "2": "b", "3": "b"}
    table = scoring.evaluate(truth, {"m": answers}, metrics=[metric]).per_class()
    assert table["weighted"].tolist() == pytest.approx([1 / 11, 1])
    assert table["accuracy"].tolist() == [0.5, 1]


TRUTH = {f"d{number}": [("x", 1, 2), ("y", 3, 4)] for number in range(8)}
UNEVEN = {name: [("x", 1, 4)] if name < "d3" else split for name, split in TRUTH.items()}


def scored(tally, **declared):
    metric = Metric(key="mine", title="Mine", tally=tally, **declared)
    settings = scoring.Settings(metric="mine")
    return scoring.evaluate(TRUTH, {"a": UNEVEN, "b": TRUTH}, settings, metrics=[metric])


def sizes(matches):
    return np.array([len(split) for split in matches.predicted])


@pytest.mark.parametrize(
    ("tally", "cause"),
    [
        (lambda m: Tally.averaged(m.documents, [1] * 7 + [np.nan]), "item 7 NaN"),
        (lambda m: Tally.summed(m.documents, [1] * 8, [np.inf] * 8), "item 0 NaN or infinity"),
        (lambda m: Tally.averaged([0, 1, 1], [1, 1, 1]), "item 1 more than once"),
        (lambda m: Tally.averaged([0, 8], [1, 1]), "item 8, which it was not given"),
        (lambda m: Tally.averaged(list(TRUTH), [1] * 8), "positions"),
        (lambda m: Tally.averaged(m.documents, [2.5] * 8), "2.5, outside its bounds"),
        (lambda m: Tally.averaged(m.documents, [1]), "one number for each"),
        (lambda m: 0.5, "must return a Tally"),
    ],
)
def test_a_faulty_tally_is_refused_by_name(tally, cause):
    with pytest.raises(scoring.InputError, match=f"mine.*{cause}"):
        scored(tally).leaderboard()


def test_the_order_of_the_items_does_not_matter():
    forwards = scored(lambda m: Tally.averaged(m.documents, sizes(m) == 2))
    backwards = scored(lambda m: Tally.averaged(m.documents[::-1], sizes(m)[::-1] == 2))
    assert backwards.per_document().equals(forwards.per_document())
    assert scoring.compare(backwards, "a", "b").table().equals(scoring.compare(forwards, "a", "b").table())


def test_an_item_may_be_left_out():
    scores = scored(lambda m: Tally.averaged(m.documents[2:], sizes(m)[2:] == 2))
    values = scores.per_document().query("model == 'a'")["mine"]
    assert values.fillna(-1).tolist() == [-1, -1, 0, 1, 1, 1, 1, 1]
    assert scoring.compare(scores, "a", "b").verdict.record == (1, 5, 0)


def test_an_unlabelled_document_need_not_have_a_value(tmp_path):
    def found(matches):
        return Tally.averaged(matches.documents, [1 if split else np.nan for split in matches.truth])

    split_folder(tmp_path, TRUTH, a=TRUTH)
    benchmark = scoring.open_benchmark(tmp_path)
    first, *others = benchmark.documents
    partly = replace(benchmark, documents=(replace(first, truth=()), *others))
    scores = scoring.score(partly, metrics=[Metric(key="mine", title="Mine", tally=found)])
    assert scores.leaderboard()[["mine", "total"]].values.tolist() == [[1, 7]]


def test_a_count_is_no_percentage():
    scores = scored(lambda m: Tally.averaged(m.documents, sizes(m) + 0.5), bounds=(0, np.inf))
    assert "2.50" in repr(scores)
    assert "250" not in repr(scores)
    row = next(line for line in repr(scoring.compare(scores, "a", "b")).split("\n") if line[:5] == "Mine ")
    assert row.split()[:4] == ["Mine", "2.12", "2.50", "+0.38"]
    assert "points" not in row
