import numpy as np
import pytest
from scipy.stats import binomtest

from pagelens import scoring
from pagelens.scoring.statistics.confidences import ErrorCurve

from support.acceptance import WORLDS, trials
from support.commands import pagelens
from support.folders import PAGES, split_folder, table, write


def bound(wrong, cluster):
    curve = ErrorCurve.of(np.ones(len(wrong)), np.array(wrong, dtype=bool), np.array(cluster))
    return float(curve.accepted.error_bound()[0])


def clopper_pearson(wrong, count):
    return binomtest(wrong, count, alternative="less").proportion_ci().high


def decided(folder, *options):
    return {found["model"]: found for found in pagelens("decide", folder, "--json", *options).json["models"]}


def images(folder, answers):
    """Each answer is whether it is right, and its confidence. One more image has no answer."""
    rows = [(f"i{n}", "memo" if right else "form", stated) for n, (right, stated) in enumerate(answers)]
    labels = [*((name, "memo") for name, _, _ in rows), ("unanswered", "form")]
    predictions = table("id,label,confidence", rows)
    write(folder, {"labels.csv": table("id,label", labels), "results/s/m/predictions.csv": predictions})
    return folder


def splitter(folder, high, low):
    """`a` is exact, `b` has a confident wrong type, and `c` is unanswered."""
    split_folder(folder, {name: [("memo", 1, 2), ("form", 3, 4)] for name in "abc"})
    rows = [
        ("a", "memo", 1, 2, high),
        ("a", "form", 3, 4, low),
        ("b", "memo", 1, 2, high),
        ("b", "memo", 3, 4, high),
    ]
    write(folder, {"results/s/m.csv": table("document,type,start_page,end_page,confidence", rows)})
    return folder


def counts(found):
    return [found["auto_accept"][key] for key in ("accepted", "wrong", "total")]


@pytest.mark.parametrize(("wrong", "count"), [(0, 1), (0, 59), (3, 10), (33, 969), (4, 4)])
def test_the_bound_of_independent_items_is_clopper_pearsons(wrong, count):
    assert bound(np.arange(count) < wrong, range(count)) == pytest.approx(clopper_pearson(wrong, count))


@pytest.mark.parametrize("wrong", [0, 2])
def test_documents_that_are_right_or_wrong_throughout_count_once(wrong):
    document = np.repeat(np.arange(20), 10)
    assert bound(document < wrong, document) == pytest.approx(clopper_pearson(wrong, 20))


def test_the_curves_sums_are_those_of_the_accepted_items():
    confidence, wrong, document = WORLDS["3% of documents hopeless"].sample(np.random.default_rng(1), 30)
    confidence = confidence.round(1)
    curve = ErrorCurve.of(confidence, wrong, document)
    for step, threshold in enumerate(curve.thresholds):
        a, w = (np.bincount(document, (confidence >= threshold) & kept) for kept in (True, wrong))
        assert list(curve.accepted.at(step)) == [a.sum(), w.sum(), a @ a, a @ w, w @ w, a.sum()]


def test_the_promise_holds_where_errors_cluster_and_a_threshold_is_still_found():
    found = trials(WORLDS["1% of documents hopeless"], 600, 0.05, 100)
    assert found.broken <= 0.06 < found.broken_if_best_looking
    assert found.found >= 0.8


def test_the_promise_holds_where_no_threshold_is_safe():
    found = trials(WORLDS["5.1% hopeless, so no threshold is safe"], 400, 0.05, 100)
    assert found.broken <= 0.06 < found.broken_if_independent


def test_one_very_confident_error_does_not_end_the_search(tmp_path):
    folder = images(tmp_path, [(n > 0 and n < 900, 1 - n / 2000) for n in range(1000)])
    found = decided(folder, "--max-error", 0.05)["m"]["auto_accept"]
    assert found["accepted"] >= 900 and found["error_bound"] <= 0.05
    again = decided(folder, "--threshold", found["threshold"])["m"]["auto_accept"]
    assert again == found | {"max_error": None}


def test_too_few_labels_promise_nothing_and_the_suggested_number_does(tmp_path):
    few = images(tmp_path / "few", [(True, 0.9)] * 20)
    found = decided(few)["m"]["auto_accept"]
    assert (found["threshold"], found["accepted"], found["error_bound"]) == (None, 0, None)
    assert 59 <= found["labels_needed"] <= 100
    assert f"roughly {found['labels_needed']} labelled images" in pagelens("decide", few).out
    enough = images(tmp_path / "enough", [(True, 0.9)] * found["labels_needed"])
    assert decided(enough)["m"]["auto_accept"]["threshold"] == 0.9


def test_more_labels_are_not_suggested_for_a_model_that_errs_too_often(tmp_path):
    folder = images(tmp_path, [(n % 2, 0.9) for n in range(40)])
    assert decided(folder)["m"]["auto_accept"]["labels_needed"] is None
    assert "more labels are unlikely to help" in pagelens("decide", folder).out


def test_an_unanswered_image_is_reviewed_and_calibration_is_by_tenths(tmp_path):
    found = decided(images(tmp_path, [(True, 1.0), (False, 0.9), (True, 0.6), (True, "")]), "--threshold", 0)[
        "m"
    ]
    assert counts(found) == [3, 1, 5]
    assert found["calibration_error"] == pytest.approx((2 * 0.45 + 0.4) / 3)


def test_scores_that_are_no_probabilities_have_thresholds_but_no_calibration(tmp_path):
    found = decided(images(tmp_path, [(True, 7.5), (False, -2)]), "--threshold", 3)["m"]
    assert counts(found) == [1, 0, 3] and found["calibration_error"] is None


@pytest.mark.parametrize(("high", "low"), [(0.9, 0.4), ("High", "low")])
def test_segments_and_whole_documents(tmp_path, high, low):
    folder = splitter(tmp_path, high, low)
    assert counts(decided(folder, "--threshold", high)["m"]) == [3, 1, 6]
    assert counts(decided(folder, "--threshold", low)["m"]) == [4, 1, 6]
    assert counts(decided(folder, "--threshold", high, "--unit", "document")["m"]) == [1, 1, 3]
    assert counts(decided(folder, "--threshold", low, "--unit", "document")["m"]) == [2, 1, 3]


def test_a_number_accepts_none_of_a_vendors_words(tmp_path):
    printed = pagelens("decide", splitter(tmp_path, "high", "low"), "--threshold", 0.5).out
    assert "Its confidences are words" in printed


def test_an_image_counts_once_however_many_partitions_test_it():
    scores = scoring.score(PAGES)
    model = scores.classifiers[0]
    tested = np.concatenate([scores.classification(model, name).images for name in scores.partitions])
    assert len(scores.confidences(model, "image")) == len(set(tested.tolist())) < len(tested)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-error", 5], "such as 0.05"),
        (["--threshold", "sure"], "neither a number"),
        (["--threshold", 0.9, "--max-error", 0.1], "not both"),
        (["--unit", "segment"], "Use image"),
    ],
)
def test_unusable_options_are_refused(tmp_path, options, message):
    outcome = pagelens("decide", images(tmp_path, [(True, 0.9)]), *options)
    assert outcome.status == 2 and message in outcome.err


def test_the_figures_of_tobacco3482(real_data):
    folder = real_data / "tobacco3482-reviewed"
    found = decided(folder, "--threshold", 0.9)
    assert counts(found["vgg16"]) == [969, 33, 3482]
    assert found["vgg16"]["auto_accept"]["error_bound"] == pytest.approx(0.0453, abs=5e-5)
    assert found["vgg16"]["calibration_error"] == pytest.approx(0.0235, abs=5e-5)
    assert found["dit"]["auto_accept"] is None
    sentence = "At 0.90, 28% go through unchecked, and 3.4% of those are wrong (at most 4.5%)."
    assert sentence in pagelens("decide", folder, "--threshold", 0.9).out
