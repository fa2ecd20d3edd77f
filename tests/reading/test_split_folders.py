import json

import pytest

from pagelens import scoring

from support.folders import metrics, notes, result, split_folder, table, truth, write

TRUE, PREDICTED = [("a", 1, 2), ("b", 3, 6)], [("a", 1, 2), ("b", 3, 3), ("b", 4, 6)]
HEADER = "document,type,start_page,end_page"
ANSWER = {"results/s/m/d.json": result(PREDICTED)}
SPELT = [{"label": kind, "start": first, "end": last} for kind, first, last in TRUE]


@pytest.mark.parametrize(
    "files",
    [
        {"inputs/d.json": {"document": "d.pdf", "url": "x", "ground_truth": SPELT, "other": 1}} | ANSWER,
        {"inputs/d.json": {"segments": result(TRUE)["output"]}} | ANSWER,
        {"annotations.jsonl": json.dumps(truth(TRUE, file_name="d.pdf")) + "\r\n\r\n"} | ANSWER,
        {"huggingface/annotations.jsonl": json.dumps(truth(TRUE, file_name="d.pdf"))} | ANSWER,
        {"truth.csv": table(HEADER, [("d", *segment) for segment in TRUE])} | ANSWER,
        {"inputs/d.json": truth(TRUE), "results/s/m.csv": table(HEADER, [("d", *s) for s in PREDICTED])},
        {"inputs/d.json": truth(TRUE), "results/s/d.json": result(PREDICTED, model="m")},
        {"inputs/d.json": truth(TRUE), "results/s/m/job.json": result(PREDICTED, file={"filename": "d.pdf"})},
        {
            "inputs/d.json": truth(TRUE),
            "results/live/r1/m/d.json": result(PREDICTED),
            "results/live/r1/.x": "{",
        },
    ],
)
def test_every_form_scores_alike(tmp_path, files):
    assert metrics(write(tmp_path, files), "m") == scoring.score_split(TRUE, PREDICTED)
    assert notes(tmp_path) == ""


def test_start_flags_always_start_on_page_one(tmp_path):
    write(tmp_path, {"truth.json": {"007": [1, 0, 1, 0]}, "results/s/m.json": {"007": [0, 0, 1, 0]}})
    assert metrics(tmp_path)["straight_through_rate"] == 1
    assert scoring.score(tmp_path).per_document()["document"].tolist() == ["007"]


def test_annotations_win_while_inputs_say_which_documents_count(tmp_path):
    lines = [json.dumps(truth(TRUE, file_name=name)) for name in ("d.pdf", "e.pdf")]
    files = {"annotations.jsonl": "\n".join(lines), "inputs/d.json": truth([("a", 1, 6)], pdf_path="x.pdf")}
    (document,) = scoring.open_benchmark(write(tmp_path, files)).documents
    assert (len(document.truth), document.pdf_path) == (2, "x.pdf")
    assert "inputs/d.json: Its truth differs" in notes(tmp_path)


def test_the_snapshot_set_comes_first_and_live_runs_are_sets(tmp_path):
    sets = ["a", "article_snapshot", "live/r1"]
    write(
        tmp_path, {"inputs/d.json": truth(TRUE)} | {f"results/{name}/m/d.json": result(TRUE) for name in sets}
    )
    assert scoring.open_benchmark(tmp_path).result_sets == ["article_snapshot", "a", "live/r1"]
    assert [str(model) for model in scoring.score(tmp_path, results="live/r1").models] == ["live/r1/m"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ('{"output": [{"name": "a", "pa', "cut short"),
        ("[" * 100_000, "nested too deeply"),
        ({"output": [{"name": "a", "pages": ["one"]}]}, "output[0].pages[0]"),
        ({"status": "failed", "error": {"message": "no credit"}, "output": []}, "no credit"),
        ({"status": "in_progress", "output": []}, "unfinished"),
        ({"weather": "fine"}, "no splitter's output"),
        (b"\xff\xfe\x00", "encoding"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_result_costs_only_its_own_document(tmp_path, content, cause):
    split_folder(tmp_path, {"d": TRUE, "e": TRUE}, m={"d": TRUE}, other={"d": TRUE, "e": TRUE})
    write(tmp_path, {"results/s/m/e.json": content})
    assert (metrics(tmp_path, "m")["page_level_accuracy"], metrics(tmp_path, "other")["typed_iou_f1"]) == (
        0.5,
        1,
    )
    (note,) = scoring.score(tmp_path).notes
    assert note.file == "results/s/m/e.json" and cause in note.message


@pytest.mark.parametrize(
    "invalid",
    [
        {"page_count": 3, "sub_documents": []},
        truth([("a", 3, 1)]),
        truth(TRUE, page_count=4),
        truth([("a", 0, 2)]),
        "{",
    ],
)
def test_invalid_truth_leaves_its_document_out_of_every_score(tmp_path, invalid):
    write(split_folder(tmp_path, {"d": TRUE}, m={"d": TRUE, "e": TRUE}), {"inputs/e.json": invalid})
    assert scoring.score(tmp_path).to_json()["left_out"] == ["e"]
    assert metrics(tmp_path)["typed_iou_f1"] == 1
    (tmp_path / "inputs/d.json").unlink()
    with pytest.raises(scoring.InputError, match="no usable truth"):
        scoring.open_benchmark(tmp_path)


def test_pages_that_the_truth_leaves_out_get_a_note(tmp_path):
    write(tmp_path, {"inputs/d.json": truth(TRUE, page_count=8)})
    assert "The truth leaves out pages 7–8" in notes(tmp_path)
