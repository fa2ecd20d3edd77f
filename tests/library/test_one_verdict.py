"""A pair of models has one p-value, and it is of the lead that is shown beside it."""

import html

import numpy as np
from pytest import approx
from scipy import stats

from pagelens import scoring
from pagelens.scoring.analysis.comparison import against_leader
from pagelens.scoring.core.metric import Tally
from pagelens.scoring.statistics import resampling
from pagelens.scoring.wording import verdicts
from pagelens.scoring.wording.numbers import p_value

from support import partitions
from support.commands import pagelens
from support.folders import PAGES, split_folder

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]


def test_the_promises_hold_on_ten_overlapping_partitions(monkeypatch):
    monkeypatch.setattr(resampling, "_steps", lambda size: [400])
    coverage, false_alarms = partitions.rates(trials=200)
    assert 90 <= coverage <= 98
    assert false_alarms <= 7


def test_an_image_is_swapped_in_every_partition_at_once():
    chance = np.random.default_rng(0)
    values = chance.random((20, 3))  # A's ten images and then B's, in three partitions
    values[10:] += 0.2
    tested = [np.arange(7), np.arange(3, 10), np.array([0, 2, 4, 6, 8, 9])]

    def sample(rows):
        return [Tally.averaged(items, values[rows[items], at]) for at, items in enumerate(tested)]

    def lead(a, b):
        return np.median([t.value for t in sample(b)]) - np.median([t.value for t in sample(a)])

    a, b = np.arange(10), np.arange(10, 20)
    expected = stats.permutation_test((a, b), lead, permutation_type="samples", vectorized=False)
    assert resampling.p_values([(sample(a), sample(b))]) == [approx(expected.pvalue)]


def test_the_verdict_is_of_the_headline_scores_unless_a_partition_is_named():
    scores = scoring.score(PAGES)
    (best, second, *_), metric = scores.ranked(), scores.ranking_metric
    comparison = scoring.compare(scores, second, best)
    found = comparison.to_json()["overall"][metric.key]
    assert (found["a"], found["b"]) == (scores.value(second, metric), scores.value(best, metric))
    assert found["low"] < found["difference"] < found["high"]
    assert found["p"] == against_leader(scores)[second].p
    assert all(s.interval.low < s.value < s.interval.high for s in against_leader(scores).values())
    assert p_value(found["p"]) in verdicts.limits(comparison)[0]
    assert "in partition" not in verdicts.who_leads(comparison) + verdicts.how_sure(scores)

    name = scores.partitions[3]
    named = scoring.compare(scores, second, best, name)
    assert named.verdict.a == scores.value_in(second, metric, name)
    assert f"in partition {name}" in verdicts.who_leads(named)
    assert named.to_json()["overall"] == comparison.to_json()["overall"]


def test_with_three_models_every_view_gives_the_same_verdict_and_holms_sentence(tmp_path):
    names = [f"d{number}" for number in range(12)]
    models = {
        model: {name: MERGED if index < 6 and model != "best" else RIGHT for index, name in enumerate(names)}
        for model in ("best", "close", "twin")
    }
    scores = scoring.score(split_folder(tmp_path, dict.fromkeys(names, RIGHT), **models))
    comparison = scoring.compare(scores, "close", "best")
    on_compare = " ".join([verdicts.who_leads(comparison), *verdicts.qualifications(comparison)])
    printed = " ".join(pagelens("compare", tmp_path, "close", "best").out.split())
    pagelens("report", tmp_path, "--out", tmp_path / "report.html")
    report = html.unescape((tmp_path / "report.html").read_text())
    for said in (verdicts.how_sure(scores), on_compare, printed, report):
        assert "is unlikely to be chance" in said
        assert "could be chance" not in said
        assert "Holm's correction for 3 models" in said
