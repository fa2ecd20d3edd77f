from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import f1_score

from pagelens import scoring
from pagelens.scoring.analysis.comparison import against_leader
from pagelens.scoring.analysis.history import run_models
from pagelens.scoring.analysis.sensitivity import against_iou, against_pca, against_tolerance
from pagelens.scoring.core.metric import MacroF1Tally, Tally
from pagelens.scoring.statistics import resampling

from support.folders import PACKETS, PAGES, metrics, result, split_folder, table, write

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]


def ratios(size, seed):
    chance = np.random.default_rng(seed)
    totals = chance.integers(2, 40, size)
    return [Tally.summed(np.arange(size), chance.binomial(totals, rate), totals) for rate in (0.7, 0.74)]


def difference(a, b, rows_a, rows_b):
    counts = np.concatenate([a.counts, b.counts])
    of_a, of_b = (counts[rows].sum(axis=-2) for rows in (rows_a, rows_b))
    return of_b[..., 0] / of_b[..., 1] - of_a[..., 0] / of_a[..., 1]


@pytest.mark.parametrize(("size", "slack"), [(6, 1e-12), (11, 1e-12), (40, 0.015)])
def test_the_permutation_test_agrees_with_scipy(size, slack):
    a, b = ratios(size, seed=size)
    expected = stats.permutation_test(
        (np.arange(size), size + np.arange(size)),
        lambda rows_a, rows_b, axis: difference(a, b, rows_a, rows_b),
        permutation_type="samples",
        n_resamples=200_000,
        random_state=0,
    )
    assert resampling.p_values([([a], [b])]) == [approx(expected.pvalue, abs=slack)]


def test_the_interval_agrees_with_scipy_and_is_seeded():
    a, b = ratios(30, seed=1)
    expected = stats.bootstrap(
        (np.arange(30),),
        lambda rows, axis: difference(a, b, rows, rows + 30),
        method="percentile",
        random_state=0,
    )
    (interval,) = resampling.difference_intervals([([a], [b])])
    assert interval == approx(tuple(expected.confidence_interval), abs=0.003)
    assert (
        resampling.difference_intervals([[[side] for side in ratios(30, seed=2)], ([a], [b])])[1] == interval
    )


def test_a_figure_is_the_same_whatever_is_computed_beside_it():
    pairs = [[[side] for side in ratios(30, seed)] for seed in (1, 2)]
    for compute, samples in ((resampling.p_values, pairs), (resampling.score_intervals, pairs[0])):
        assert compute(samples) == [compute([sample])[0] for sample in samples]


def test_a_resampled_macro_f1_is_that_of_the_repeated_images():
    chance = np.random.default_rng(0)
    true, predicted, times = chance.integers(4, size=(3, 30))
    tally = MacroF1Tally(np.arange(30), np.column_stack([true, predicted]).astype(float), 4)
    expected = f1_score(np.repeat(true, times), np.repeat(predicted, times), average="macro")
    assert tally.score(tally.totals(times[None].astype(float))) == approx([expected])


def test_holm_never_lets_a_larger_p_end_up_smaller():
    assert resampling.holm([0.04, None, 0.01, 0.03, 0.9]) == [approx(0.09), None, 0.04, approx(0.09), 0.9]


def folder_of(path, count, **wrong):
    """`count` documents, of which each model gets its number wrong."""
    names = [f"d{number}" for number in range(count)]
    models = {
        model: {name: MERGED if index < errors else RIGHT for index, name in enumerate(names)}
        for model, errors in wrong.items()
    }
    return split_folder(path, dict.fromkeys(names, RIGHT), **models)


def test_wins_are_counted_for_b_whichever_way_the_metric_points(tmp_path):
    found = scoring.compare(scoring.score(folder_of(tmp_path, 10, a=7, b=0)), "a", "b").to_json()["metrics"]
    assert found["page_moves"]["difference"] == approx(-1.4)
    for key in ("page_moves", "typed_iou_f1"):
        assert [found[key][name] for name in ("wins", "ties", "losses", "p")] == [7, 3, 0, 2 / 2**7]
    assert found["oversegmentation"]["p"] == 1


def test_a_pair_has_one_p_value_and_holms_correction_stands_beside_it(tmp_path):
    scores = scoring.score(folder_of(tmp_path, 12, best=0, close=6, closer=1, far=12))
    found = {model.name: standing for model, standing in against_leader(scores).items()}
    for name, fails in {"close": True, "closer": False, "far": False}.items():
        comparison = scoring.compare(scores, name, "best")
        assert comparison.verdict.p == found[name].p
        assert comparison.fails_holm == found[name].fails_holm == fails
    assert {name: standing.holm_p for name, standing in found.items()} == {
        "best": None,
        "closer": 1,
        "close": 2 * 2 / 2**6,
        "far": 3 * 2 / 2**12,
    }
    assert found["close"].interval.low < found["close"].value < found["close"].interval.high


def test_models_that_name_different_classes_can_be_compared(tmp_path):
    labels = [(image, "xy"[image % 2]) for image in range(8)]
    files = {"labels.csv": labels, "results/s/a/predictions.csv": labels}
    files["results/s/b/predictions.csv"] = [(0, "z"), *labels[1:]]
    write(tmp_path, {name: table("id,label", rows) for name, rows in files.items()})
    found = scoring.compare(scoring.score(tmp_path), "a", "b").differences["macro_f1"]
    assert (found.a, found.b, found.p) == (1, approx((6 / 7 + 1 + 0) / 3), 1)


def test_sets_with_different_queries_are_compared_on_those_they_share(tmp_path):
    files = {"labels.csv": table("id,label", [(image, "xy"[image % 2]) for image in range(6)])}
    files["results/one/a/rankings.csv"] = table("query,rank,id", [(0, 1, 2), (1, 1, 2)])
    files["results/two/b/rankings.csv"] = table("query,rank,id", [(1, 1, 3), (4, 1, 3)])
    found = scoring.compare(scoring.score(write(tmp_path, files)), "a", "b").main
    assert (found.a, found.b, found.items) == (0, 1, 1)


def test_a_comparison_uses_the_baselines_median_partition_and_counts_the_others():
    scores = scoring.score(PAGES)
    best, *_, worst = scores.ranked()
    comparison, metric = scoring.compare(scores, worst, best), scores.ranking_metric
    by_search = scores.values(worst, scores.metric("map"))
    assert by_search[comparison.partition] == sorted(by_search.values())[4]
    of_a, of_b = (scores.values(model, metric) for model in (worst, best))
    assert comparison.main.a == of_a[comparison.partition]
    assert comparison.over_partitions(metric).wins == sum(of_b[name] > of_a[name] for name in of_a)
    assert list(comparison.table()["metric"]) == [metric.key for metric in scores.metrics]


def test_runs_differ_where_the_answer_does_even_at_an_equal_score(tmp_path):
    split_folder(tmp_path, dict.fromkeys("xyz", RIGHT), m={"x": RIGHT})
    first = {"x": RIGHT, "y": MERGED, "z": RIGHT}
    second = {"x": RIGHT[::-1], "y": [("b", 1, 4)]}
    for run, answers in enumerate([first, second]):
        write(tmp_path, {f"results/live/{run}/m/{name}.json": result(s) for name, s in answers.items()})
    scores = scoring.score(tmp_path)
    models = tuple(run_models(scores.benchmark))
    assert [scores.item_name(item) for item in scores.of_models(models).changing_items("all")] == ["y", "z"]


def test_a_sweep_gives_what_scoring_at_each_value_gives():
    scores = scoring.score(PACKETS, scoring.Settings(iou=0.83))
    leader = scores.ranked()[0]
    for threshold in (0.5, 0.83, 1):
        assert (
            against_iou(scores).curves[leader][threshold]
            == metrics(PACKETS, leader.name, iou=threshold)["typed_iou_f1"]
        )
    assert (
        against_tolerance(scores).curves[leader][3]
        == metrics(PACKETS, leader.name, tolerance=3)["boundary_f1"]
    )

    scores = scoring.score(PAGES)
    leader, partition = scores.ranked()[0], scores.partitions[0]
    reduced = scores.with_settings(replace(scores.settings, pca=16))
    expected = reduced.value_in(leader, scores.metric("map"), partition)
    assert against_pca(scores, partition).curves[leader][16] == expected


def test_pooling_equal_items_gives_the_interval_and_test_of_drawing_them_one_by_one(monkeypatch):
    chance = np.random.default_rng(0)
    pair = [tuple([Tally.averaged(np.arange(12_000), chance.random(12_000) < rate)] for rate in (0.8, 0.805))]
    assert resampling._pools([*pair[0][0], *pair[0][1]])
    pooled = resampling.difference_intervals(pair), resampling.p_values(pair)
    monkeypatch.setattr(resampling, "_POOLED_FROM", 10**9)
    assert pooled[0][0] == pytest.approx(resampling.difference_intervals(pair)[0], abs=1e-3)
    assert pooled[1][0] == pytest.approx(resampling.p_values(pair)[0], abs=0.03)
