"""The truth's JSON keys, its spellings of types, and AWS IDP's baselines."""

import pytest

from pagelens import scoring
from pagelens.scoring.readers.splitting.truth import read_truth_file

from support.commands import pagelens
from support.folders import metrics, notes, result, split_folder, write
from support.pages import Site

SWAPPED = {"results/s/m/x.json": result([("form", 1, 2), ("memo", 3, 4)])}


def json_truth(key, **more):
    segments = [{key: "memo", "start_page": 1, "end_page": 2}, {key: "form", "start_page": 3, "end_page": 4}]
    return {"inputs/x.json": {"segments": [segment | more for segment in segments]}}


def section(kind, indices):
    return {"document_class": {"type": kind}, "split_document": {"page_indices": indices}}


@pytest.mark.parametrize("key", ["document_type", "docType", "Document Type", "category", "class"])
def test_a_type_is_read_under_its_usual_keys(tmp_path, key):
    assert metrics(write(tmp_path, json_truth(key) | SWAPPED))["typed_iou_f1"] == 0


def test_a_key_that_says_type_wins_over_a_name(tmp_path):
    folder = write(tmp_path, json_truth("doc_type", name="scan 7"))
    assert scoring.open_benchmark(folder).types == {"memo", "form"}


def test_an_unknown_key_is_named_when_no_type_was_read(tmp_path):
    assert "No segment has a type, and “genre” went unread" in notes(write(tmp_path, json_truth("genre")))


def test_the_drafted_map_joins_types_that_differ_in_case_or_punctuation(tmp_path):
    true = [("W-2", 1, 1), ("W-2", 2, 2), ("w2", 3, 3), ("W_2", 4, 4), ("A+", 5, 5), ("A", 6, 6)]
    answer = [("w2", 1, 1), ("W-2", 2, 2), ("W-2", 3, 3), ("wages", 4, 4), *true[4:]]
    folder = split_folder(tmp_path, {"d": true}, m={"d": answer})
    checked = pagelens("check", folder, "--draft-map", folder / "label_map.csv")
    assert checked.status == 1
    assert "The types “W-2”, “w2”, “W_2” differ only in case or punctuation" in " ".join(checked.out.split())
    assert scoring.open_benchmark(folder).types == {"W-2", "A+", "A"}
    assert metrics(folder)["typed_iou_f1"] == 1
    assert pagelens("check", folder).status == 0


def test_a_type_that_is_mapped_to_itself_stays_apart(tmp_path):
    folder = split_folder(tmp_path, {"d": [("us", 1, 1), ("US", 2, 2)]})
    assert scoring.open_benchmark(folder).has_types_to_map
    write(folder, {"label_map.csv": "model,from,to\ntruth,US,US\n"})
    assert not scoring.open_benchmark(folder).has_types_to_map


def test_only_a_result_that_is_identical_to_the_truth_gets_that_remark(tmp_path):
    true = {"d": [("a", 1, 2), ("b", 3, 3)], "e": [("a", 1, 1)]}
    folder = split_folder(tmp_path, true, copy=true, near=true | {"e": [("b", 1, 1)]})
    found = pagelens("check", folder, "--json").json["notes"]
    remarked = [(note["file"], note["problem"]) for note in found if "identical" in note["message"]]
    assert remarked == [("results/s/copy", False)]


def test_a_baseline_counts_pages_from_zero_and_orders_sections_by_page(tmp_path):
    files = {
        "baseline/x.pdf/sections/1/result.json": section("memo", [2, 3]),
        "baseline/x.pdf/sections/2/result.json": section("form", [0, 1]),
        "baseline/x.pdf/pages/1/result.json": {"text": "…"},
        "baseline/batch/y.pdf/sections/1/result.json": {"inference_result": {}},
    }
    folder = write(tmp_path, files | SWAPPED)
    assert metrics(folder)["typed_iou_f1"] == 1
    assert "“batch/y” is left out of every score. sections/1/result.json: it has no split_doc" in notes(
        folder
    )
    for given in (folder, folder / "baseline", folder / "baseline" / "x.pdf"):
        draft = read_truth_file(given, [])[-1]
        assert (draft.file_name, [s.type for s in draft.segments]) == ("x.pdf", ["form", "memo"])


def test_init_takes_a_baseline(tmp_path):
    given = write(tmp_path / "given", {"baseline/x.pdf/sections/1/result.json": section("memo", [0, 1])})
    assert pagelens("init", tmp_path / "made", "--truth", given).status == 0
    (document,) = scoring.open_benchmark(tmp_path / "made").documents
    assert (document.name, document.page_count, document.truth[0].type) == ("x", 2, "memo")


def test_the_overview_offers_a_map_for_the_truths_spellings(tmp_path):
    split = {"d": [("memo", 1, 1), ("MEMO", 2, 2)]}
    app = Site(split_folder(tmp_path, split, m=split)).open().app
    assert any("draft a label map" in panel.label for panel in [*app.expander, *app.status])
