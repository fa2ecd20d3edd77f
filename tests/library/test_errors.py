import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelens import scoring
from pagelens.scoring.api import lists
from pagelens.scoring.images.findings import cases as image_cases
from pagelens.scoring.splitting.findings.cases import disagreements, kinds_by_count
from pagelens.scoring.splitting.findings.error_pages import error_pages, first_differing_page
from pagelens.scoring.splitting.findings.errors import Outcome, errors, outcomes

from support.folders import PACKETS, split_folder, table, write
from support.strategies import documents

TRUTH = [("a", 1, 4), ("b", 5, 8)]
OK = "matched"


@pytest.mark.parametrize(
    ("prediction", "of_true", "of_predicted"),
    [
        ([("a", 1, 8)], ["merged"] * 2, ["merged"]),
        ([("a", 1, 2), ("a", 3, 4), ("b", 5, 8)], ["cut in pieces", OK], ["cut in pieces"] * 2 + [OK]),
        ([("a", 1, 6), ("b", 7, 8)], ["boundary shifted"] * 2, ["boundary shifted"] * 2),
        ([("a", 1, 4), ("c", 5, 8)], [OK, "wrong type"], [OK, "wrong type"]),
        ([("a", 1, 4)], [OK, "missed"], [OK]),
        ([*TRUTH, ("b", 5, 8)], [OK, OK], [OK, OK, "spurious"]),
        ([], ["missed"] * 2, []),
    ],
)
def test_each_kind_of_error(prediction, of_true, of_predicted):
    found = outcomes(lists.split_scores(TRUTH, prediction, None, scoring.Settings()).matches(lists.MODEL))
    assert [str(Outcome(kind)) for kind in found.true] == of_true
    assert sorted(str(Outcome(kind)) for kind in found.predicted) == sorted(of_predicted)


def check_errors_against_segments(matches):
    found, listed = outcomes(matches), errors(matches)
    for side in ("true", "predicted"):
        kinds = getattr(found, side).tolist()
        own = [i for error in listed for i in getattr(error, side) if kinds[i] == error.kind]
        assert sorted(own) == [i for i, kind in enumerate(kinds) if kind != Outcome.MATCHED]
    for kind, side in ((Outcome.CUT_IN_PIECES, "true"), (Outcome.MERGED, "predicted")):
        centres = [getattr(error, side) for error in listed if error.kind is kind]
        assert len({segment for (segment,) in centres}) == len(centres)
    for error in listed:
        assert {matches.alignment.truth.document[i] for i in error.true} <= {error.document}


@given(documents(), st.sampled_from([0.3, 0.8, 1]))
def test_each_unmatched_segment_is_in_one_error_of_its_kind(document, iou):
    page_count, truth, prediction = document
    scores = lists.split_scores(truth, prediction, page_count, scoring.Settings(iou=iou))
    check_errors_against_segments(scores.matches(lists.MODEL))


@pytest.mark.parametrize("name", ["packets", "irs-packets", "tobacco800", "tabme"])
def test_no_benchmark_lists_a_segment_twice(request, name):
    scores = scoring.score(PACKETS if name == "packets" else request.getfixturevalue("real_data") / name)
    for iou in (0.5, 0.8, 1):
        check_errors_against_segments(
            scores.with_settings(scoring.Settings(iou=iou)).matches(scores.models[0])
        )


def test_pieces_cut_off_a_matched_segment_are_one_error(tmp_path):
    said = [("a", 1, 1), ("a", 2, 9), ("a", 10, 10)]
    found = scoring.score(split_folder(tmp_path, {"d": [("a", 1, 10)]}, m={"d": said})).errors()
    assert found[["error", "predicted_pages"]].to_numpy().tolist() == [["cut in pieces", "1; 2–9; 10"]]


def test_what_b_fixed_and_broke_takes_in_surplus_segments(tmp_path):
    truth = [("a", 1, 1), ("b", 2, 2), ("c", 3, 3), ("d", 4, 4)]
    a = [("x", 1, 1), ("b", 2, 2), ("x", 3, 3), ("d", 4, 4)]
    b = [("a", 1, 1), ("x", 2, 2), ("x", 3, 3), ("d", 4, 4), ("extra", 4, 4)]
    scores = scoring.score(split_folder(tmp_path, {"d": truth}, a={"d": a}, b={"d": b}))
    found = disagreements(scores, *scores.models)
    assert {change: [case.segment.type for case in cases] for change, cases in found.items()} == {
        "fixed": ["a"],
        "broke": ["b", "extra"],
        "both": ["c"],
    }


def test_images_that_models_dispute_or_all_fail(tmp_path):
    files = {"labels.csv": table("id,label", enumerate("xxxxyy"))}
    for model, said, first in (("a", "xyyzyx", "442044"), ("b", "yxyyyx", "404054")):
        rows = [(image, label, 0.5 + image / 10) for image, label in enumerate(said)]
        files[f"results/s/{model}/predictions.csv"] = table("id,label,confidence", rows)
        found = [(query, 1, image) for query, image in enumerate(first)]
        files[f"results/s/{model}/rankings.csv"] = table("query,rank,id", found)
    scores = scoring.score(write(tmp_path, files))
    changes = image_cases.disagreements(scores, *scores.models, scores.metric("accuracy"), "all")
    assert {change: list(images) for change, images in changes.items()} == {
        "fixed": [1],
        "broke": [0],
        "both": [2, 3, 5],
    }
    assert list(image_cases.failed_by_all(scores, "all")) == [0, 2]


def test_the_marked_page_is_one_that_only_the_wrong_model_gets_wrong(tmp_path):
    truth = [("a", 1, 5), ("b", 6, 10), ("c", 11, 12)]
    # Both start the second segment a page late, which still matches. Only one merges it with the third.
    close, merging = [("a", 1, 6), ("b", 7, 10), ("c", 11, 12)], [("a", 1, 6), ("b", 7, 12)]
    scores = scoring.score(split_folder(tmp_path, {"d": truth}, close={"d": close}, merging={"d": merging}))
    right, wrong = scores.models
    cases = disagreements(scores, right, wrong)["broke"]
    assert [first_differing_page(scores, case, [wrong], [right]) for case in cases] == [11, 11]


def test_errors_are_counted_and_stepped_through_once_each(tmp_path):
    truth = [*(("a", page, page) for page in range(1, 6)), ("b", 6, 7), ("c", 8, 9), ("d", 10, 13)]
    said = [("a", 1, 5), ("x", 6, 7), ("x", 8, 9), ("d", 10, 13)]
    scores = scoring.score(split_folder(tmp_path, {"d": truth}, m={"d": said}))
    counts = kinds_by_count(scores, scores.models[0])
    assert list(counts.items()) == [(Outcome.WRONG_TYPE, 2), (Outcome.MERGED, 1)]
    assert error_pages(scores, scores.models, 0) == [2, 3, 4, 5, 6, 8]
