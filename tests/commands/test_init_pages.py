"""Pages without a label: a table that labels few pages, and segments that leave pages out."""

import io
from pathlib import Path

import pandas as pd
import pytest

from pagelens import scoring
from pagelens.folders.uploads.dropped import Dropped
from pagelens.folders.uploads.workspace import Workspace, home_of
from pagelens.media.sources import image_source

from support.commands import pagelens
from support.folders import as_bytes, metrics, pdf, write

BOTH = "FILE,PAGE,CATEGORY,TRUE\nbox1,4,map,map\nbox1,9,map,text\nbox2,3,text,photo\nbox2,9,text,text\n"
TRUTH = "document,page,type\nbox1.pdf,4,map\nbox1.pdf,9,text\nbox2.pdf,3,photo\nbox2.pdf,9,text\n"
GUESSES = "file,page,label\nbox2,9,text\nbox1,9,text\nbox1,5,map\nbox2,3,photo\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"both.csv": BOTH, "truth.csv": TRUTH, "guesses.csv": GUESSES})


def test_only_the_labelled_pages_are_scored():
    pagelens("init", "b", "--truth", "both.csv", "--results", "m=both.csv")
    assert metrics("b")["accuracy"] == 0.5


@pytest.mark.parametrize("way", ["with the truth", "later", "by hand"])
def test_an_answer_counts_only_for_its_own_page(way):
    result = ["--results", "m=guesses.csv"]
    pagelens("init", "b", "--truth", "truth.csv", *(result if way == "with the truth" else []))
    if way == "later":
        pagelens("init", "b", *result)
    if way == "by hand":
        write(Path("b"), {"results/s/m/predictions.csv": GUESSES})
    assert metrics("b")["accuracy"] == 0.75


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("given", [Path, pd.read_csv])
def test_the_library_reads_the_same_tables(given):
    scores = scoring.evaluate(given("truth.csv"), {"m": given("guesses.csv")})
    assert scores.value(scores.models[0], scores.metric("accuracy")) == 0.75


@pytest.mark.parametrize("first", [0, 1])
def test_the_pdf_tells_that_most_pages_have_no_row_and_shows_them(first):
    rows = f"file,page,label\na,{first},map\na,{first + 1},text\n"
    write(Path(), {"few.csv": rows, "scans/a.pdf": pdf(9)})
    pagelens("init", "b", "--truth", "few.csv", "--pdfs", "scans", "--results", "m=guesses.csv")
    shown = [image_source(scoring.score("b").benchmark, image) for image in range(2)]
    assert [(source.path.name, page) for source, page in shown] == [("a.pdf", 1), ("a.pdf", 2)]


def test_an_upload_is_read_in_the_same_way(cache_folder):
    upload = Workspace(home_of("token"), lambda source: 9)
    parts = [("truth", "t.csv", TRUTH), ("pages", "box1.pdf", pdf(9)), ("model", "m.csv", GUESSES)]
    for role, name, content in parts:
        upload.add(role, [Dropped(name, io.BytesIO(as_bytes(content)))])
    assert metrics(upload.folder)["accuracy"] == 0.75
    assert image_source(scoring.score(upload.folder).benchmark, 1, confined=True)[1] == 9


def test_segments_that_leave_pages_out_keep_their_score_beside_the_one_without_them():
    pagelens("init", "b", "--truth", "both.csv", "--results", "m=both.csv", "--column", "pages=PAGE")
    assert metrics("b")["page_level_accuracy"] == pytest.approx(16 / 18)
    caveat = scoring.score("b").caveat
    assert "14 pages" in caveat and "50.0% for m" in caveat
    assert caveat in [note["message"] for note in pagelens("score", "b", "--json").json["notes"]]
