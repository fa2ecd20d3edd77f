"""Tables of predictions as classifiers and pandas save them."""

import pytest

from pagelens import scoring

from support.folders import metrics, write

MEMOS = "id,label\na,memo\nb,form\nc,memo\n"
BINARY = "id,label\na,0\nb,0\nc,1\nd,1\n"


@pytest.fixture
def read(tmp_path):
    def read(labels, predictions):
        """The accuracy, the confidences and the notes."""
        write(tmp_path, {"labels.csv": labels, "results/s/m/predictions.csv": predictions})
        scores = scoring.score(tmp_path)
        (results,) = scores.benchmark.results.values()
        (saved,) = results.predictions.values()
        notes = " ".join(note.message for note in results.notes)
        return metrics(tmp_path)["accuracy"], saved.confidence.round(6).tolist(), notes

    return read


@pytest.mark.parametrize(
    "rows",
    [
        "id,memo,form,letter\na,.9,.05,.05\nb,.2,.7,.1\nc,.2,.1,.7\n",
        "id,memo,form,letter,fold\na,.9,.05,.05,1\nb,.2,.7,.1,0\nc,.2,.1,.7,1\n",
        "id,memo,form,letter,news\na,90,5,5,0\nb,20,70,5,5\nc,20,10,60,10\n",
        "id,logit_memo,logit_form,logit_letter,width\na,3,-1,0,800\nb,0,2,1,800\nc,1,0,4,800\n",
        "id,p_memo,p_form,p_letter,pixels\na,.9,.5,.5,9\nb,.2,.7,.1,9\nc,.2,.1,.7,9\n",
    ],
)
def test_a_class_that_the_truth_lacks_can_have_the_highest_score(read, rows):
    accuracy, _, notes = read(MEMOS, rows)
    assert accuracy == pytest.approx(2 / 3) and "so wrong: “letter”" in notes


def test_another_column_of_numbers_is_no_class_until_the_advice_is_followed(read):
    rows = "\na,3,-1,0\nb,0,2,1\nc,1,0,4\n"
    accuracy, _, notes = read(MEMOS, "id,memo,form,letter" + rows)
    assert accuracy == 1 and "“score_”" in notes
    assert read(MEMOS, "id,score_memo,score_form,score_letter" + rows)[0] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("header", "stated", "confidences"),
    [
        ("probability", [0.02, 0.03, 0.98, 0.97], [0.98, 0.97, 0.98, 0.97]),
        ("score", [0.9, 0.8, 0.1, 0.3], [0.9, 0.8, 0.9, 0.7]),
        ("prob", [0.1, 0.2, 0.3, 0.9], [0.9, 0.8, 0.3, 0.9]),
        ("probability", [0.6, 0.7, 0.8, 0.9], [0.6, 0.7, 0.8, 0.9]),
        ("probability", [0.4, 0.9, 0.8, 0.3], [0.4, 0.9, 0.8, 0.3]),
        ("confidence", [0.02, 0.03, 0.98, 0.97], [0.02, 0.03, 0.98, 0.97]),
    ],
)
def test_the_probability_of_one_of_two_classes_becomes_a_confidence(read, header, stated, confidences):
    rows = f"id,prediction,{header}\n" + "a,0,{}\nb,0,{}\nc,1,{}\nd,1,{}\n".format(*stated)
    _, found, notes = read(BINARY, rows)
    assert found == confidences and ("probability of the class" in notes) == (stated != confidences)


def test_a_confidence_that_looks_like_one_classs_probability_is_questioned(read):
    labels = "id,label\n" + "".join(f"i{n},{int(n >= 10)}\n" for n in range(20))
    rows = "id,label,confidence\n" + "".join(f"i{n},{int(n >= 10)},{n / 20}\n" for n in range(20))
    assert "head it “probability”" in read(labels, rows)[2]


@pytest.mark.parametrize(
    ("true", "predicted"),
    [
        ("0.0 1.0 1.0", "0 1 1"),
        ("-1 2 10", "-1.0 2.0 10.0"),
        ("0 1 1.0", "0 1 1"),
        ("0.0 1.0 1.0", "False True True"),
        ("False True True", "0.0 1.0 1.0"),
    ],
)
def test_a_class_number_is_the_same_with_a_decimal_point(read, true, predicted):
    rows = "id,label\na,{}\nb,{}\nc,{}\n"
    assert read(rows.format(*true.split()), rows.format(*predicted.split()))[0] == 1


def test_other_spellings_of_a_number_stay_other_classes(read):
    assert read("id,label\na,007\nb,1.1\nc,v1\n", "id,label\na,7\nb,1.10\nc,v1.0\n")[0] == 0


@pytest.mark.parametrize(("true", "headers"), [("1.0 10.0", "prob_1,prob_10"), ("1 10", "1.0,10.0")])
def test_score_columns_name_class_numbers_in_either_spelling(read, true, headers):
    assert read("id,label\na,{}\nb,{}\n".format(*true.split()), f"id,{headers}\na,.9,.1\nb,.2,.8\n")[0] == 1


@pytest.mark.parametrize(
    ("rows", "right"),
    [
        ("id,label,score\na,memo,.9\na,form,.1\nb,memo,.2\nb,form,.8\nc,memo,.6\n", 3),
        ("id,label,rank\na,memo,1\na,form,2\nb,memo,2\nb,form,1\nc,memo,1\n", 3),
        ("id,label,score\na,memo,.5\na,form,.5\nb,memo,.2\nb,form,.8\nc,memo,.6\n", 2),
        ("id,label,score\na,memo,.9\na,form,\nb,memo,.2\nb,form,.8\nc,memo,.6\n", 2),
        ("id,label,score\na,memo,.9\nb,form,.8\nc,memo,.6\na,memo,.7\nb,memo,.6\nc,form,.5\n", 1),
    ],
    ids=["scores", "ranks", "a tie", "no score", "two models"],
)
def test_the_best_of_an_images_rows_is_its_answer(read, rows, right):
    assert read(MEMOS, rows)[0] == pytest.approx(right / 3)
