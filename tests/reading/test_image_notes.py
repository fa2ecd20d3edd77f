import pytest

from pagelens import scoring

from support.commands import pagelens
from support.folders import metrics, notes, write

LABELS = "id,label\na,memo\nb,form\n"


def test_a_result_identical_to_the_truth(tmp_path):
    folder = write(tmp_path, {"labels.csv": LABELS, "results/s/m/predictions.csv": LABELS})
    assert "identical to the truth" in notes(folder)
    for other in ("id,label\na,memo\nb,memo\n", "id,label\na,memo\n"):
        assert "identical" not in notes(write(folder, {"results/s/m/predictions.csv": other}))


def test_a_total_row(tmp_path):
    assert "Row 4: “Grand Total”" in notes(write(tmp_path, {"labels.csv": LABELS + "Grand Total,2\n"}))


def test_class_folders_take_every_format_that_is_drawn_and_name_what_they_skip(tmp_path):
    names = ["memo/a.jpg", "memo/b.jp2", "form/c.AVIF", "form/d.heic", "form/old/e.png"]
    folder = write(tmp_path, dict.fromkeys(names, "x"))
    assert len(scoring.open_benchmark(folder).catalogue) == 3
    assert "“form/d.heic”, “form/old”" in notes(folder)


def test_classes_that_differ_only_in_case_or_punctuation(tmp_path):
    folder = write(tmp_path, {"labels.csv": LABELS + "c,Memo.\n"})
    assert "“Memo.”, “memo” differ only in case or punctuation" in notes(folder)


@pytest.mark.parametrize("rival", ["class", "category", "pred_idx"])
def test_stored_predictions_are_read_from_label_beside_a_rival_unless_it_repeats_the_truth(tmp_path, rival):
    def stored(rows):
        return write(
            tmp_path, {"labels.csv": LABELS, "results/s/m/predictions.csv": f"id,label,{rival}\n{rows}"}
        )

    folder = stored("a,memo,memo\nb,memo,form\n")
    assert metrics(folder)["accuracy"] == 0.5 and f"not from “{rival}”" in notes(folder)
    folder = stored("a,memo,memo\nb,form,memo\n")
    assert metrics(folder)["accuracy"] == 0 and "could each be the predicted label" in notes(folder)
    assert metrics(stored("a,memo,memo\nb,form,form\n"))["accuracy"] == 1


@pytest.mark.parametrize(
    ("first", "second", "is_problem"),
    [("memo", "form", False), ("memo", "memo", False), ("scan", "", False), ("form", "form", True)],
    ids=["the truth", "the same", "no class", "another prediction"],
)
def test_a_rival_of_label_fails_check_only_if_it_could_be_the_prediction(tmp_path, first, second, is_problem):
    stored = f"id,label,class\na,memo,{first}\nb,memo,{second}\n"
    folder = write(tmp_path, {"labels.csv": LABELS, "results/s/m/predictions.csv": stored})
    assert pagelens("check", folder).status == int(is_problem)
