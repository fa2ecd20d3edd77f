import csv
import json
import zipfile
from contextlib import closing
from io import BytesIO

import pymupdf
import pytest

from pagelens import scoring
from pagelens.folders.segment_pdfs import SegmentPdfs
from pagelens.media.pictures import Renderer
from pagelens.scoring.splitting.findings.cases import kinds_by_count

from support.commands import pagelens
from support.folders import PACKETS, pdf, split_folder, table, write
from support.pages import Site

TRUTH = [("a", 1, 2), ("b", 3, 4), ("c/d", 5, 8)]


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def corrected(folder, **line):
    return write(
        folder, {"corrections.jsonl": json.dumps(line | {"by": "r", "at": "2026-12-26T10:00:00Z"}) + "\n"}
    )


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_corrected_truth_reads_back_the_same(tmp_path, suffix):
    segments = [{"type": "x", "pages": [1, 3]}, {"type": "y", "start_page": 4, "end_page": 6}]
    folder = corrected(
        split_folder(tmp_path / "b", {"007": TRUTH, "e": TRUTH}), document="e", sub_documents=segments
    )
    assert pagelens("export", folder, "--truth", tmp_path / "copy" / f"truth{suffix}").status == 0
    original, copy = (
        [(d.name, d.page_count, d.truth) for d in scoring.open_benchmark(place).documents]
        for place in (folder, tmp_path / "copy")
    )
    assert copy == original and [list(segment.pages) for segment in copy[1][2]] == [[1, 3], [4, 5, 6]]


def test_the_label_map_is_not_written_into_the_truth(tmp_path):
    folder = write(
        split_folder(tmp_path / "b", {"d": TRUTH}), {"label_map.csv": "model,from,to\ntruth,a,\ntruth,b,z\n"}
    )
    pagelens("export", folder, "--truth", tmp_path / "t.csv")
    assert [row["type"] for row in rows(tmp_path / "t.csv")] == ["a", "b", "c/d"]


def test_image_labels_and_errors_follow_the_corrections(tmp_path):
    files = {
        "labels.csv": "id,label\n1,x\n2,x\n3,y\n",
        "results/s/m/predictions.csv": table("id,label,confidence", [(1, "y", 0.9), (2, "y", 0.6)]),
    }
    folder = corrected(write(tmp_path / "b", files), id="1", label="y")
    pagelens("export", folder, "--truth", tmp_path / "t.csv", "--errors", tmp_path / "e.csv")
    assert [(row["id"], row["label"]) for row in rows(tmp_path / "t.csv")] == [
        ("1", "y"),
        ("2", "x"),
        ("3", "y"),
    ]
    found = [(row["id"], row["error"], row["confidence"]) for row in rows(tmp_path / "e.csv")]
    assert found == [("2", "misclassified", "0.6"), ("3", "no prediction", "")]


def test_an_error_names_every_segment_that_it_involves(tmp_path):
    scores = scoring.score(
        split_folder(tmp_path, {"d": TRUTH}, m={"d": [("a", 1, 4), ("c/d", 5, 6), ("x", 7, 8)]})
    )
    columns = ["error", "start_page", "end_page", "true_pages", "predicted_type", "predicted_pages"]
    assert scores.errors()[columns].to_numpy().tolist() == [
        ["merged", 1, 4, "1–2; 3–4", "a", "1–4"],
        ["cut in pieces", 5, 8, "5–8", "c/d; x", "5–6; 7–8"],
    ]


def test_the_table_has_as_many_errors_as_the_errors_page():
    scores = scoring.score(PACKETS)
    counts = scores.errors().groupby(["model", "error"]).size().to_dict()
    assert counts == {
        (model.name, str(kind)): count
        for model in scores.models
        for kind, count in kinds_by_count(scores, model).items()
        if count
    }


def test_each_segment_becomes_a_pdf_and_a_missing_pdf_is_named(tmp_path):
    folder = split_folder(tmp_path / "b", {"d": TRUTH, "e": TRUTH}, m={"d": [("a", 1, 8)]})
    write(folder, {"pdfs/d.pdf": pdf(8)})
    outcome = pagelens("export", folder, "--pdfs", tmp_path / "out")
    assert outcome.status == 1 and "e: There is no PDF" in outcome.out
    texts = {
        path.name: [page.get_text().strip() for page in pymupdf.open(path)]
        for path in (tmp_path / "out/d").iterdir()
    }
    assert texts["2 b, pages 3-4.pdf"] == ["Page 3", "Page 4"] and len(texts["3 c-d, pages 5-8.pdf"]) == 4
    assert "new or an empty folder" in pagelens("export", folder, "--pdfs", tmp_path / "out").err

    benchmark = scoring.open_benchmark(folder)
    with closing(Renderer(workers=1)) as renderer:
        content = SegmentPdfs(benchmark, renderer, benchmark.find_model("m")).zipped()
    assert zipfile.ZipFile(BytesIO(content)).namelist() == ["d/1 a, pages 1-8.pdf", "not exported.txt"]


def test_no_truth_file_is_overwritten_and_no_name_becomes_a_formula(tmp_path):
    folder = write(
        tmp_path / "b", {"truth.csv": (stated := "document,type,start_page,end_page\nd,=1+1,1,2\n")}
    )
    assert "as a formula" in pagelens("export", folder, "--truth", tmp_path / "t.csv").err
    assert "never overwritten" in pagelens("export", folder, "--errors", folder / "truth.csv").err
    assert (folder / "truth.csv").read_text() == stated
    pagelens("export", folder, "--truth", tmp_path / "copy/truth.xlsx")
    assert scoring.open_benchmark(tmp_path / "copy").types == {"=1+1"}


def test_the_app_offers_the_same_exports():
    buttons = Site(PACKETS).open("review?part=export").app.get("download_button")
    assert [button.proto.label for button in buttons] == [
        f"Download the {what}" for what in ("truth", "errors", "PDFs")
    ]
