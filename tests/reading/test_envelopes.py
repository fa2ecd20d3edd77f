"""Responses inside other JSON, and many in one file."""

import gzip
import json
import re

import pytest

from pagelens import scoring
from pagelens.scoring.core.readings import recording
from pagelens.scoring.readers.splitting.response_files import read_responses, vendor_of

from support import vendors
from support.folders import result, split_folder, truth, write
from support.tables import clean
from support.vendors import lines

SPLITS = {"d": [("a", 1, 2), ("b", 3, 4)], "e": [("b", 1, 1), ("a", 2, 4)]}
D, E = SPLITS.values()
RESPONSES = [
    result,
    vendors.retab_partitions,
    vendors.extend,
    vendors.reducto,
    vendors.llamacloud,
    vendors.azure,
    vendors.google,
    vendors.textract_summary,
    vendors.textract_pages,
    vendors.landingai,
    vendors.mindee,
]
ENVELOPES = {
    "webhook": lambda body: {"event": "done", "payload": body},
    "steps": lambda body: {"status": "completed", "output": [{"step": "ocr"}, {"value": body}]},
    "queue": lambda body: {"Records": [{"body": json.dumps({"Message": json.dumps(body)})}]},
    "dumped": lambda body: json.dumps(json.dumps(body)),
}


def read(folder, files):
    """By model: the segments of each document. And every note, as one text."""
    split_folder(folder, SPLITS)
    benchmark = scoring.open_benchmark(write(folder / "results/s", files).parents[1])
    answers = {
        model[1]: {
            name: [(one.type, one.pages[0], one.pages[-1]) for one in segments]
            for name, segments in results.predictions.items()
        }
        for model, results in benchmark.results.items()
    }
    return answers, "\n".join(str(note) for results in benchmark.results.values() for note in results.notes)


def named(name, **more):
    return result(SPLITS[name], file={"filename": f"{name}.pdf"}, **more)


@pytest.mark.parametrize("envelope", ENVELOPES)
def test_every_format_is_found_in_every_envelope(tmp_path, envelope):
    files = {f"{save.__name__}/d.json": ENVELOPES[envelope](save(D)) for save in RESPONSES}
    assert read(tmp_path, files)[0] == {save.__name__: {"d": D} for save in RESPONSES}


@pytest.mark.parametrize("place", ["m{}", "m/all{}"])
@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".json", [named("d"), named("e")]),
        (".json", {"object": "list", "data": [named("e"), named("d")]}),
        (".json", {"d.pdf": vendors.google(D), "e": vendors.google(E), "z": vendors.google(E)}),
        (".json", lines(map(named, "de"))),
        (".jsonl", lines({"custom_id": name, "body": vendors.azure(SPLITS[name])} for name in "de")),
        (".ndjson", "\ufeff" + lines(map(named, "ded")).replace("\n", "\r\n\r\n")),
        (".jsonl.gz", gzip.compress(lines(map(named, "de")).encode(), mtime=0)),
        (".txt", lines(map(named, "de"))),
        ("", lines(map(named, "de"))),
    ],
)
def test_one_file_is_a_models_whole_result(tmp_path, place, suffix, content):
    assert read(tmp_path, {place.format(suffix): content})[0] == {"m": SPLITS}


def test_files_csv_names_the_documents_of_jobs(tmp_path):
    files = {"m/all.jsonl": lines([result(D, id="j1"), result(E, id="j2")])}
    answers, notes = read(tmp_path, files)
    assert answers == {"m": {}} and re.search("Line 2: It fits no document.*id of its job", notes)
    assert read(tmp_path, {"m/files.csv": "file,document\nj1,d\nj2,e\n"})[0] == {"m": SPLITS}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"output": [{"na', "Line 2, column .*not valid JSON"),
        ({"document": "e", "error": "Timed out"}, "Line 2: The job failed.*Timed out"),
        ({"document": "e", "response": {"detail": "No credits"}}, "Line 2: The job failed.*No credits"),
        ({"document": "e", "status": "failed", "data": result(E)}, "Line 2, at data: The job failed"),
        (
            {"payload": vendors.extend([], status="FAILED", failureMessage="Bad", file={"name": "e.pdf"})},
            "Line 2, at payload: The job failed.*Bad",
        ),
        (result(E, file={"filename": "z.pdf"}), "Line 2: It fits no document"),
        ({"hello": 1}, "Line 2: This is no splitter's output"),
    ],
)
def test_a_bad_line_is_named_and_the_others_are_read(tmp_path, line, words):
    content = lines([named("d")]) + (line if isinstance(line, str) else json.dumps(line))
    answers, notes = read(tmp_path, {"m.jsonl": content})
    assert answers == {"m": {"d": D}} and re.search(words, notes)


def test_a_failed_job_in_a_listing_keeps_its_message(tmp_path):
    failed = named("e", status="failed", error={"message": "Bad PDF"}) | {"output": None}
    answers, notes = read(tmp_path, {"m.json": {"data": [named("d"), failed]}})
    assert answers == {"m": {"d": D}} and re.search(r"In data\[1\]: The job failed.*Bad PDF", notes)


def test_two_answers_for_one_document_are_refused(tmp_path):
    answers, notes = read(tmp_path, {"m/d.json": {"first": result(D), "second": result(E)}})
    assert answers == {"m": {}} and "several results" in notes


@pytest.mark.parametrize("key", ["expectedOutput", "ground_truth", "gold", "reviewed_output"])
def test_the_truth_in_an_envelope_is_never_the_answer(tmp_path, key):
    files = {"m/d.json": {key: result(D), "actual": result(E)}, "m/e.json": {key: result(E), "actual": None}}
    assert read(tmp_path, files)[0] == {"m": {"d": E}}


def test_a_log_beside_a_table_does_not_replace_it(tmp_path):
    assert read(tmp_path, {"m/t.csv": clean(D), "m/log.jsonl": lines([{"step": 1}])})[0] == {"m": {"d": D}}


@pytest.mark.parametrize(
    ("name", "content", "vendor"),
    [
        ("1", vendors.textract_summary(D), "Textract"),
        ("a.txt", json.dumps(json.dumps(vendors.mindee(D))), "Mindee"),
        ("a.jsonl.gz", gzip.compress(lines([vendors.extend_workflow(D)] * 2).encode(), mtime=0), "Extend"),
        ("a.jsonl", lines([truth(D, file_name="d.pdf")] * 2), None),
        ("a.json", {"d": [1, 0, 1]}, None),
        ("a.json", "{", None),
        ("a.csv", clean(D), None),
        ("a.gz", b"\xff\0", None),
    ],
)
def test_the_vendor_of_a_file_is_told_by_its_content(tmp_path, name, content, vendor):
    assert vendor_of(write(tmp_path, {name: content}) / name) == vendor


def test_the_format_and_the_envelope_are_reported(tmp_path):
    path = write(tmp_path, {"a.jsonl": lines([vendors.extend_workflow(D)] * 2)}) / "a.jsonl"
    with recording() as record:
        read_responses(path)
    assert record.reports[path].form == "Extend inside stepRuns[].result, one on each line"
