import json
import re

import pytest

from pagelens import scoring

from support import vendors
from support.folders import result, split_folder, truth, write

SPLIT = [("a", 1, 2), ("b", 3, 4), ("a", 5, 6)]


def read(folder, files, documents=("d",)):
    """The model's results, and all its notes as one text."""
    split_folder(folder, dict.fromkeys(documents, SPLIT))
    write(folder / "results/s/m", files)
    (results,) = scoring.open_benchmark(folder).results.values()
    return results, "\n".join(map(str, results.notes))


def spans(results):
    return [(segment.type, list(segment.pages)) for segment in results.predictions["d"]]


def test_every_real_response_gives_what_is_recorded_beside_it(real_data, tmp_path):
    recorded = sorted((real_data / "vendors").glob("*/*.expected.json"))
    assert recorded
    for number, path in enumerate(recorded):
        expected = json.loads(path.read_text())
        files = {"inputs/d.json": truth([("a", 1, expected.get("page_count", 1))])}
        files["results/s/m/d.json"] = path.with_name(path.name.replace(".expected", "")).read_bytes()
        (results,) = scoring.open_benchmark(write(tmp_path / str(number), files)).results.values()
        if expected["segments"] is None:
            assert not results.predictions and "classifier" in results.notes[0].message
            continue
        for segment, wanted in zip(results.predictions["d"], expected["segments"], strict=True):
            assert (segment.type, list(segment.pages)) == (wanted["type"], wanted["pages"])
            assert segment.confidence == wanted.get("confidence", segment.confidence)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"status": "FAILED", "output": None, "failureReason": "CORRUPT_FILE"}, "failed.*CORRUPT_FILE"),
        (vendors.extend(SPLIT, status="PROCESSING"), "unfinished"),
        (vendors.extend(SPLIT, reviewed=True), "lacks initialOutput"),
        ({"result": {"type": "url", "url": "http://127.0.0.1:1/x"}, "usage": {}}, "only a URL"),
        ({"status": "Pending", "reason": None, "result": None}, "unfinished"),
        ({"status": "failed", "result": None, "error_message": "No credit"}, "failed.*No credit"),
        ({"status": "running", "createdDateTime": "2026"}, "unfinished"),
        ({"error": {"code": "InvalidRequest", "message": "Too large"}}, "failed.*Too large"),
        ({"status": "cancelled"}, "cancelled"),
        ({"status": "Failed", "reason": None, "error": {"code": 500, "message": "boom"}}, "failed.*boom"),
        ({"analyzeResult": {"documents": [{"docType": "a", "fields": {"Id": {}}}]}}, "Azure extractor"),
        (vendors.azure(SPLIT) | {"modelId": "prebuilt-invoice"}, "Azure extractor"),
        ({"object": "extract_run", "failureReason": None, "output": {"value": {}}}, "Extend's extract_run"),
        ({"response_type": "parse", "usage": {}, "result": {"chunks": []}}, "Reducto's parse"),
        ({"inference": {"result": {"fields": {}}}}, "Mindee extractor"),
        (vendors.textract_pages(SPLIT[::2], DocumentMetadata={"Pages": 6}), "is 6.*4 pages.*missing"),
        ({"analyzeResult": {"pages": []}}, "not come from a classifier"),
        ({"entities": [{"type": "a", "confidence": 1}]}, "classifier, not a splitter"),
        ({"JobStatus": "IN_PROGRESS"}, "unfinished"),
        (vendors.textract_pages(SPLIT, NextToken="x"), "more results follow"),
        ({"splits": [{"class": "page", "chunks": [], "pages": [0]}]}, "LandingAI's Parse, not a splitter"),
        ({"job": {"status": "Failed", "error": {"detail": "Bad PDF"}}}, "failed.*Bad PDF"),
        (vendors.google_shards(SPLIT)["job/0/d-1.json"], "Of its 3 shards, only “1”"),
        (
            vendors.mindee([("a", 1, 2)]) | {"inference": {"result": {"splits": [{"page_range": [1]}]}}},
            "At result",
        ),
    ],
)
def test_what_is_no_finished_split_is_named_and_is_no_empty_prediction(tmp_path, body, words):
    results, notes = read(tmp_path, {"d.json": body})
    assert not results.predictions
    assert re.search(f"d.json: .*{words}", notes)


@pytest.mark.parametrize(
    "write_split",
    [result, vendors.extend, vendors.reducto, vendors.llamacloud, vendors.azure, vendors.mindee],
)
def test_a_finished_job_that_found_nothing_is_an_answer(tmp_path, write_split):
    assert read(tmp_path, {"d.json": write_split([])})[0].predictions == {"d": ()}


@pytest.mark.parametrize("form", ["google", "bedrock", "landingai", "mindee", "azure"])
def test_the_first_page_comes_from_the_format_not_from_the_lowest_number(tmp_path, form):
    files = vendors.SAVED_FORMS[form]([("b", 2, 3)])
    for body in files.values():
        body.pop("pages", None)
    assert spans(read(tmp_path, files)[0]) == [("b", [2, 3])]


def test_reducto_keeps_leftover_pages_and_cuts_categories_at_gaps(tmp_path):
    splits = [
        {"name": "a", "pages": [1, 2, 5], "partitions": [{"name": "x", "pages": [1], "conf": "low"}]},
        {"name": "b", "pages": [3, 4, 6]},
    ]
    results, notes = read(tmp_path, {"d.json": {"result": {"splits": splits}}})
    assert spans(results) == [("a", [1]), ("a", [2]), ("a", [5]), ("b", [3, 4]), ("b", [6])]
    assert "split at gaps" in notes


def test_a_bare_deep_split_is_reductos_though_its_first_category_is_empty(tmp_path):
    cited = [{"page_number": 1, "confidence": "high"}, {"page_number": 2, "confidence": "low"}]
    splits = [{"name": "b", "pages": []}, {"name": "a", "pages": cited}]
    results, _ = read(tmp_path, {"d.json": {"splits": splits}})
    assert (results.formats, spans(results)) == (("Reducto",), [("a", [1, 2])])
    assert results.predictions["d"][0].confidence == "low"


def test_pages_outside_retabs_partitions_are_kept(tmp_path):
    entry = {"name": "a", "pages": [1, 2, 5, 6], "partitions": [{"key": "x", "pages": [1, 2]}]}
    assert spans(read(tmp_path, {"d.json": {"splits": [entry]}})[0]) == [("a", [1, 2]), ("a", [5, 6])]


def test_a_bedrock_segment_without_a_blueprint_is_untyped(tmp_path):
    files = vendors.bedrock(SPLIT)
    del files["d/job/0/custom_output/1/result.json"]
    assert spans(read(tmp_path, files)[0]) == [("a", [1, 2]), (None, [3, 4]), ("a", [5, 6])]


def test_shards_that_count_their_own_pages_from_one_are_joined_by_length(tmp_path):
    files = vendors.google_shards(SPLIT)
    for body in files.values():
        body["pages"] = [{"pageNumber": 1}, {"pageNumber": 2}]
    assert spans(read(tmp_path, files)[0]) == [("a", [1, 2]), ("b", [3, 4]), ("a", [5, 6])]


@pytest.mark.parametrize(
    ("body", "words"),
    [(vendors.azure([("a", 1, 6)]), "splitMode"), (vendors.textract_pages(SPLIT), "no boundaries")],
)
def test_a_formats_trap_gets_a_remark(tmp_path, body, words):
    assert words in read(tmp_path, {"d.json": body})[1]


@pytest.mark.parametrize(
    ("files", "confidence", "cost"),
    [
        ({"d.json": vendors.reducto(SPLIT)}, "high", (2.5, 4)),
        ({"d.json": vendors.landingai(SPLIT)}, None, (1.5, 3)),
        ({"d.json": vendors.textract_pages(SPLIT)}, 0.9, (None, None)),
        (vendors.bedrock(SPLIT), 0.5, (None, None)),
        ({"d.json": {"splits": [{"name": "a", "pages": [1], "likelihood": 0.4}]}}, 0.4, (None, None)),
        ({"d.json": vendors.extend(SPLIT, usage={"credits": 12, "totalCredits": 24})}, None, (None, 24)),
        ({"d.json": vendors.extend(SPLIT, usage={"credits": 12})}, None, (None, 12)),
        ({"d.json": vendors.reducto_pipeline(SPLIT)}, "high", (2.5, 4)),
    ],
)
def test_confidence_and_cost_are_kept(tmp_path, files, confidence, cost):
    results, _ = read(tmp_path, files)
    assert (results.predictions["d"][0].confidence, results.costs["d"]) == (confidence, cost)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"job.json": vendors.azure(SPLIT)}, "fits no document"),
        ({"d/e.json": vendors.azure(SPLIT)}, "alike"),
        ({"d-0.json": vendors.azure(SPLIT), "d-1.json": vendors.azure(SPLIT)}, "several results"),
        ({"d/0.json": vendors.google(SPLIT), "d/1.json": vendors.google(SPLIT)}, "several results"),
    ],
)
def test_a_document_is_never_guessed(tmp_path, files, words):
    results, notes = read(tmp_path, files, documents="de")
    assert not results.predictions and words in notes
