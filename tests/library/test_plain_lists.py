import warnings

import numpy as np
import pandas as pd
import pytest
import pytrec_eval

from pagelens.scoring import InputError, Settings, score_labels, score_rankings, score_split


def test_grades_and_scores_count_as_in_trec_eval():
    qrels = {"q": {"a": 0, "b": 2, "c": 1, "d": -1}, "r": {"a": 1}}
    run = {"r": {"b": 1.0, "a": 1.0}, "q": {"c": 0.5, "a": 0.9, "d": 0.4, "b": 0.1}}
    expected = pytrec_eval.RelevanceEvaluator(qrels, {"ndcg_cut.10", "map_cut.10"}).evaluate(run).values()
    found = score_rankings(qrels, run, ap="all")
    for key in ("ndcg", "map"):
        assert found[f"{key}@10"] == pytest.approx(np.mean([row[f"{key}_cut_10"] for row in expected]))
    assert score_rankings([{"a": 0, "b": 2}], [["a"]])["map@10"] == 0


def test_a_bare_string_is_one_id():
    assert score_rankings(["p12"], [["p1", "p12"]])["mrr@10"] == 0.5
    assert score_rankings(["p12"], ["p21"])["mrr@10"] == 0


def test_dicts_of_labels_are_paired_by_key():
    assert score_labels({"a": "memo", "b": "form"}, {"b": "form", "a": "form"})["accuracy"] == 0.5
    with pytest.warns(UserWarning, match="lacks them: “c”"):
        assert score_labels({"a": "memo"}, {"c": "memo"})["accuracy"] == 0


@pytest.mark.parametrize(
    ("score", "truth", "answers", "cause"),
    [
        (score_labels, "memo", "form", "A string"),
        (score_labels, {"a": "memo"}, ["memo"], "A dict"),
        (score_labels, ["a", "b"], pd.DataFrame({"id": [0, 1], "label": ["a", "b"]}), "A DataFrame"),
        (score_labels, [0, 1], np.array([[0.9, 0.1], [0.2, 0.8]]), "one class for each"),
        (score_rankings, pd.DataFrame({"query": ["q"], "id": ["a"]}), [["a"]], "A DataFrame"),
        (score_split, pd.DataFrame({"start": [1], "end": [2]}), [(1, 2)], "A DataFrame"),
        (score_rankings, [{"a"}], [{"a", "b"}], "no order"),
        (score_rankings, [{"a": 0.5}], [["a"]], "relevance"),
        (score_rankings, [{"a"}], [{"a": None}], "no number"),
        (score_split, [{"Doc ID": name, "start": 1, "end": 2} for name in "ab"], [(1, 2)], "2 documents"),
        (score_split, [(1, 2)], [{"file_name": name, "pages": [1, 2]} for name in "ab"], "2 documents"),
    ],
)
def test_what_would_be_misread_is_refused(score, truth, answers, cause):
    with pytest.raises(InputError, match=cause):
        score(truth, answers)


def test_the_notes_on_a_split_become_warnings():
    with pytest.warns(UserWarning) as caught:
        score_split([(1, 2), (3, 4)], [(0, 1), (2, 3)])
    assert any("count from zero" in str(warning.message) for warning in caught)
    assert {warning.filename for warning in caught} == {__file__}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert (
            score_split([{"document": "a", "type": "x", "pages": [1, 2]}], [("x", 1, 2)])["typed_iou_f1"] == 1
        )


def test_an_item_with_a_blank_truth_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="^truth: "):
        assert score_labels(["memo", None, ""], ["memo", "memo", "memo"])["accuracy"] == 1


@pytest.mark.parametrize(("truth", "predicted"), [([0, 1], [0.1, 0.9]), (["memo", "form"], [0, 1])])
def test_predictions_that_are_none_of_the_classes_do_not_score_zero_in_silence(truth, predicted):
    with pytest.warns(UserWarning, match=f"no class of the labels.*{predicted[1]}"):
        assert score_labels(truth, predicted)["accuracy"] == 0


@pytest.mark.parametrize("option", ["iou", "tolerance", "k", "pca"])
@pytest.mark.parametrize("value", ["1", None])
def test_a_setting_that_is_no_number_is_refused_by_name(option, value):
    with pytest.raises(InputError, match=f"^{option} must be .*, not (the text “1”|None)"):
        Settings(**{option: value})
