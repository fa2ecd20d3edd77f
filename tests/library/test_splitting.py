import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelens import scoring

from support import literal, strategies
from support.folders import metrics, notes, split_folder, truth, write

TWO = [("a", 1, 5), ("b", 6, 10)]


@pytest.mark.parametrize(
    ("true", "predicted", "expected"),
    [
        (TWO, TWO, {"typed_iou_f1": 1, "boundary_f1": 1, "oversegmentation": 0, "undersegmentation": 1}),
        # Four pages of five reach 0.8 exactly, and five of six pass it.
        (TWO, [("a", 1, 4), ("b", 5, 10)], {"typed_iou_f1": 1, "page_level_accuracy": 0.9, "boundary_f1": 1}),
        (TWO, [("a", 1, 3), ("b", 4, 10)], {"typed_iou_f1": 0, "boundary_f1": 0, "page_moves": 2}),
        (TWO, [("a", 1, 10)], {"undersegmentation": 0.5, "page_level_accuracy": 0.5, "start_page_f1": 2 / 3}),
        (
            TWO,
            [("b", 1, 5), ("a", 6, 10)],
            {"typed_iou_f1": 0, "panoptic_quality": 1, "straight_through_rate": 0},
        ),
        (TWO, [*TWO, ("c", [])], {"typed_iou_f1": 1, "oversegmentation": 0}),
        (TWO, [*TWO, ("b", 6, 10)], {"typed_iou_f1": 0.8, "oversegmentation": 0.5, "boundary_f1": 1}),
        (TWO, [*TWO, ("c", 5, 6)], {"page_level_accuracy": 0.8}),
        (TWO, [("c", 5, 6), *TWO], {"page_level_accuracy": 1}),
        (TWO, [("a", [0, 1, 2, 3, 4, 5]), ("b", 6, 12), ("c", [11])], {"straight_through_rate": 1}),
        (TWO, [], {"page_level_accuracy": 0, "typed_iou_f1": 0, "undersegmentation": 0, "start_page_f1": 0}),
        (TWO, [(1, 5), (6, 10)], {"page_level_accuracy": None, "typed_iou_f1": None, "boundary_f1": 1}),
        ([(1, 5), (6, 10)], TWO, {"page_level_accuracy": None, "typed_iou_f1": 1}),
        ([("a", 1, 2), ("a", 3, 4)], [("a", 1, 4)], {"typed_iou_f1": 0, "page_level_accuracy": 1}),
        ([("a", 1, 1), ("a", 3, 3)], [("a", 1, 1), ("a", 3, 3)], {"page_level_accuracy": 1}),
        # Pairing the two 3s would leave one match where there are two.
        ([(1, 2), (3, 3), (4, 5)], [(1, 1), (2, 2), (3, 5)], {"boundary_f1": 1}),
        ([("a", 1, 3)], [("a", 1, 3)], {"boundary_f1": 1}),
    ],
)
def test_worked_examples(true, predicted, expected):
    scores = scoring.score_split(true, predicted)
    assert {key: scores[key] for key in expected} == pytest.approx(expected)


@given(strategies.documents(), st.sampled_from([0.1, 0.3, 0.5, 0.8, 1.0]), st.integers(0, 3))
def test_a_document_scores_as_the_literal_scorer_says(document, iou, tolerance):
    page_count, true, predicted = document
    expected = literal.core_scores([document], iou, tolerance) | literal.further_scores(*document)
    expected |= literal.halves([document], iou, tolerance)
    expected |= literal.page_stream_scores([document]) | literal.packet_scores([document])
    scores = scoring.score_split(true, predicted, page_count=page_count, iou=iou, tolerance=tolerance)
    assert scores == pytest.approx(expected)


@given(st.lists(strategies.documents(), min_size=2, max_size=5), st.integers(0, 20))
def test_a_corpus_scores_as_the_literal_scorer_says(tmp_path_factory, documents, tolerance):
    files = {}
    for name, (page_count, true, predicted) in enumerate(documents):
        entries = [[{"name": kind, "pages": pages} for kind, pages in side] for side in (true, predicted)]
        files[f"inputs/{name}.json"] = {"page_count": page_count, "sub_documents": entries[0]}
        files[f"results/s/m/{name}.json"] = {"output": entries[1]}
    scores = metrics(write(tmp_path_factory.mktemp("corpus"), files), iou=0.5, tolerance=tolerance)
    expected = literal.core_scores(documents, 0.5, tolerance) | literal.halves(documents, 0.5, tolerance)
    expected |= literal.page_stream_scores(documents) | literal.packet_scores(documents)
    assert {key: scores[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("output", "note"),
    [
        ([("a", [1, 2, 4]), ("b", [3])], "Gaps in 1 segment"),
        ([("a", [1, 2, 3, 4]), ("a", [1, 2, 3, 4])], "Duplicate"),
        ([("a", [1, 2, 3]), ("b", [3, 4])], "Overlapping segments on page 3"),
        ([("a", [1, 2])], "No segment covers pages 3–4"),
        ([("a", [0, 1, 2, 3])], "may count from zero"),
        ([("a", [1, 2, 3, 4, 9])], "Pages outside 1–4 were dropped"),
        ([("a", [1, 2, 3, 4]), ("b", [])], ""),
    ],
)
def test_untidy_output_gets_a_note(tmp_path, output, note):
    entries = [{"name": name, "pages": pages} for name, pages in output]
    write(tmp_path, {"inputs/d.json": truth([("a", 1, 4)]), "results/s/m/d.json": {"output": entries}})
    assert note in notes(tmp_path) if note else notes(tmp_path) == ""


def test_the_tables_of_the_library(tmp_path):
    split_folder(tmp_path, {"d": TWO, "e": TWO}, m={"d": [("a", 1, 5), ("a", 6, 10)]})
    scores = scoring.score(tmp_path)
    assert scores.leaderboard().loc[0, ["model", "answered", "total"]].tolist() == ["m", 1, 2]
    assert scores.per_document().set_index("document")["typed_iou_f1"].to_dict() == {"d": 0.5, "e": 0}
    by_type = scores.per_type().set_index("type")
    assert by_type.loc["a", ["precision", "recall", "f1"]].tolist() == [0.5, 0.5, 0.5]
    assert by_type.loc["b", ["true", "predicted", "f1"]].tolist() == [2, 0, 0]


def test_a_model_without_types_moves_the_ranking_to_boundaries(tmp_path):
    split_folder(
        tmp_path, {"d": TWO}, typed={"d": [("a", 1, 10)]}, untyped={"d": [(None, 1, 5), (None, 6, 10)]}
    )
    scores = scoring.score(tmp_path)
    assert (scores.ranking_metric.key, scores.ranked()[0].name) == ("boundary_f1", "untyped")


@pytest.mark.parametrize(
    "options", [{"iou": 0}, {"iou": float("nan")}, {"tolerance": -1}, {"k": 0}, {"ap": "x"}]
)
def test_impossible_settings_are_refused(options):
    with pytest.raises(scoring.InputError, match=next(iter(options))):
        scoring.Settings(**options)
