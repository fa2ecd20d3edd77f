import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pagelens import scoring
from pagelens.scoring.core.csv_files import label_map_csv
from pagelens.scoring.splitting.label_draft import draft_label_map, under_map
from pagelens.scoring.splitting.label_map import map_of
from pagelens.views.overview.map_effect import map_effect

from support.commands import pagelens
from support.folders import metrics, notes, split_folder, table, write
from support.strategies import tilings

TRUTH = {"d": [("a", 1, 2), ("b", 3, 4)]}


def with_map(folder, *rows):
    return write(folder, {"label_map.csv": table("model,from,to", rows)})


def test_the_most_particular_row_wins_and_names_can_be_swapped(tmp_path):
    split_folder(
        tmp_path,
        TRUTH,
        general={"d": [("x", 1, 2), ("b", 3, 4)]},
        own={"d": [("a", 1, 2), ("x", 3, 4)]},
        swapped={"d": [("b", 1, 2), ("a", 3, 4)]},
    )
    with_map(
        tmp_path,
        ("", "x", "a"),
        ("own", "x", "b"),
        ("swapped", "a", "x"),
        ("s/swapped", "a", "b"),
        ("swapped", "b", "a"),
    )
    assert list(scoring.score(tmp_path).leaderboard()["typed_iou_f1"]) == [1, 1, 1]
    assert not notes(tmp_path)


def test_a_type_dropped_from_a_model_leaves_its_pages_uncovered(tmp_path):
    with_map(split_folder(tmp_path, TRUTH, m=TRUTH), ("m", "b", ""))
    assert (metrics(tmp_path)["page_level_accuracy"], metrics(tmp_path)["typed_iou_f1"]) == (0.5, 2 / 3)


@settings(max_examples=40)
@given(st.integers(2, 14).flatmap(lambda count: st.tuples(tilings(count), tilings(count))))
def test_dropping_a_true_type_scores_as_if_its_pages_were_not_there(splits):
    truth, prediction = splits
    kept = [page for kind, first, last in truth if kind != "c" for page in range(first, last + 1)]
    assume(kept)
    closed_up = [
        [
            (kind, [at for at, page in enumerate(kept, start=1) if first <= page <= last])
            for kind, first, last in side
        ]
        for side in splits
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = with_map(split_folder(Path(scratch), {"d": truth}, m={"d": prediction}), ("truth", "c", ""))
        assert metrics(folder) == pytest.approx(scoring.score_split(*closed_up))


def test_a_draft_changes_no_score_until_it_is_saved(tmp_path):
    truth = {"d": [("=1+1", 1, 3), ("b", 4, 5), ("c", 6, 6)]}
    split_folder(tmp_path, truth, m={"d": [("-x", 1, 4), ("y", 5, 5), ("z", 6, 6)]})
    draft = draft_label_map(scoring.open_benchmark(with_map(tmp_path, ("m", "z", "c"))))
    assert draft == [
        ("m", "z", "c", ""),
        ("m", "-x", "=1+1", "3 of its 4 pages"),
        ("m", "y", "b", "1 of its 1 page"),
    ]
    assert metrics(tmp_path)["page_level_accuracy"] == 1 / 6
    assert "The truth lacks 2 types" in notes(tmp_path)
    write(tmp_path, {"label_map.csv": label_map_csv(draft)})
    assert metrics(tmp_path)["page_level_accuracy"] == 5 / 6


@pytest.fixture
def mistaken(tmp_path):
    """The model calls most of the other forms a 1040, which page overlap alone would forgive."""
    truth = {"d": [("Form 1040", 1, 1), ("misc_form", 2, 4), ("letter", 5, 5)]}
    answer = {"d": [("form_1040", 1, 1), ("form_1040", 2, 4), ("mail", 5, 5)]}
    return split_folder(tmp_path, truth, m=answer)


@pytest.mark.parametrize(("rows", "new"), [([], "Form 1040"), ([("truth", "Form 1040", "tax")], "tax")])
def test_a_matching_name_goes_before_page_overlap(mistaken, rows, new):
    draft = draft_label_map(scoring.open_benchmark(with_map(mistaken, *rows)))
    assert [row[1:3] for row in draft if row.evidence] == [("form_1040", new), ("mail", "letter")]


def test_the_effect_that_is_shown_is_what_saving_the_map_does(mistaken):
    scores = scoring.score(with_map(mistaken, ("m", "mail", "letter")))
    draft = draft_label_map(scores.benchmark)
    effect = map_effect(under_map(scores, {}), under_map(scores, map_of(draft)))
    keys = [column.key for column in effect.columns]
    cells = dict(zip(keys, effect.row(*effect.items), strict=True))
    assert cells["typed_iou_f1"].text == "0.0% → 66.7%"
    assert "33.3% to 66.7%" in " ".join(
        pagelens("check", mistaken, "--draft-map", mistaken / "d.csv").err.split()
    )
    saved = metrics(write(mistaken, {"label_map.csv": label_map_csv(draft)}))
    assert {key: cells[key].value for key in keys[1:]} == {key: saved[key] for key in keys[1:]}


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (("mm", "a", "b"), "No model is called “mm”"),
        (("truth", "A", "b"), "no type “A”"),
        (("", "a", ""), "not in the truth"),
    ],
)
def test_a_row_that_misses_its_aim_gets_a_note(tmp_path, row, words):
    assert words in notes(with_map(split_folder(tmp_path, TRUTH, m=TRUTH), row))


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([("m", "a", "b"), ("m", "a", "c")], "Row 3"),
        ([("truth", "a", ""), ("truth", "b", "")], "drops every"),
    ],
)
def test_an_unusable_map_stops_the_scoring(tmp_path, rows, words):
    with pytest.raises(scoring.InputError, match=words):
        scoring.score(with_map(split_folder(tmp_path, TRUTH, m=TRUTH), *rows))
