"""Lengths, bookmarks, Opticon files and `inputs/` as truth, and refusals whose advice is then followed."""

import json
import re
import shlex
from pathlib import Path

import pymupdf
import pytest

from pagelens.folders.importing.forms import truth_formats
from pagelens.scoring.readers.folder import open_truth
from pagelens.scoring.readers.splitting.segment_table import read_segment_table

from support.commands import pagelens
from support.folders import write


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def init(files, *options, truth=None, out="out"):
    write(Path(), files)
    return pagelens("init", out, "--truth", truth or next(iter(files)), *options)


def said(outcome):
    return " ".join((outcome.out + outcome.err).split())


def stored(folder="out"):
    return {
        document.name: [(own.type, own.pages[0], own.pages[-1]) for own in document.truth]
        for document in open_truth(Path(folder)).documents
    }


def spans():
    return {name: [(first, last) for _, first, last in own] for name, own in stored().items()}


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("first_page_num,n_pages", "a,1,2\na,3,3\nb,1,1", {"a": [(1, 2), (3, 5)], "b": [(1, 1)]}),
        ("start,segment_length", "a,1,2\na,4,2", {"a": [(1, 2), (4, 5)]}),
        ("start,n_pages", "a,1,5\na,3,5", {"a": [(1, 2), (3, 5)]}),
        ("start,n_pages", "a,1,2\na,4,2", {"a": [(1, 2), (4, 5)]}),
        ("start,Blätter", "a,1,2\na,3,3", {"a": [(1, 2), (3, 5)]}),
        ("start,pages", "a,1,2\na,3,3", {"a": [(1, 2), (3, 5)]}),
    ],
)
def test_a_count_of_pages_is_read_or_asked_for_and_the_advice_works(header, rows, expected):
    files = {"t.csv": f"pdf_name,{header}\n{rows}\n"}
    if (outcome := init(files)).status:
        assert init(files, *shlex.split(said(outcome).split("which it is, add")[1])).status == 0
    assert spans() == expected
    assert outcome.status or "went unread" not in said(outcome)


def test_a_model_in_the_truths_table_does_not_get_the_true_lengths():
    init({"t.csv": "document,start,segment_length,pred_start\na,1,2,1\na,3,3,3\na,6,1,\n"})
    drafts, _ = read_segment_table(next(Path("out/results").rglob("*.csv")))
    assert spans() == {"a": [(1, 2), (3, 5), (6, 6)]}
    assert [own.pages for own in drafts[0].completed(6)] == [range(1, 3), range(3, 7)]


def bookmarked(outline, pages=4):
    with pymupdf.open() as pdf:
        for _ in range(pages):
            pdf.new_page()
        pdf.set_toc(outline)
        return pdf.tobytes()


@pytest.mark.parametrize(("truth", "others"), [("pdfs", {"b": []}), ("pdfs/a.pdf", {})])
def test_top_level_bookmarks_are_the_truth(truth, others):
    outline = [[1, "Letter", 3], [1, "Form", 1], [2, "Part B", 2], [1, "Dead", -1]]
    outcome = init({"pdfs/a.pdf": bookmarked(outline), "pdfs/b.pdf": bookmarked([])}, truth=truth)
    assert stored() == {"a": [("Form", 1, 2), ("Letter", 3, 4)]} | others
    assert Path("out/pdfs/a.pdf").exists()
    assert "“Dead”" in said(outcome)


def test_a_bookmark_into_another_file_starts_no_segment():
    with pymupdf.open(stream=bookmarked([[1, "Form", 1], [1, "Annex", 3]])) as pdf:
        pdf.xref_set_key(pdf.get_outline_xrefs()[1], "A", "<</S/GoToR/F(other.pdf)/D[2/Fit]>>")
        init({"a.pdf": pdf.tobytes()})
    assert stored() == {"a": [("Form", 1, 4)]}


def opticon(*lines):
    return "".join(f"K{number},{line}\r\n" for number, line in enumerate(lines))


@pytest.mark.parametrize("name", ["vol.opt", "vol.log"])
def test_an_opticon_volume_is_a_document(name):
    lines = ["V1,I\\1.tif,Y,,,2", "V1,I\\2.tif,,,,", "V1,I\\3.tif,y,,", "V2,4.pdf,Y,,,3", "V2,5.tif,Y,,,1"]
    assert init({name: opticon(*lines)}).status == 0
    assert spans() == {"V1": [(1, 2), (3, 3)], "V2": [(1, 3), (4, 4)]}


@pytest.mark.parametrize(
    ("name", "broken", "advice", "mended"),
    [
        ("v.opt", opticon(",1.tif,,,,"), "Put a Y", opticon(",1.tif,Y,,,")),
        ("v.opt", opticon(",1.tif,Y,,,") + "Total,,,,,,1", "no header or total", opticon(",1.tif,Y,,,")),
        ("v.opt", opticon(",1.pdf,Y,,,"), "seventh field", opticon(",1.pdf,Y,,,2")),
        (
            "v.opt",
            opticon(",1.tif,Y,,,3", ",2.tif,,,,"),
            "correct the count",
            opticon(",1.tif,Y,,,2", ",2.tif,,,,"),
        ),
        ("v.pdf", bookmarked([]), "Add a bookmark", bookmarked([[1, "A", 1]])),
        (
            "v.pdf",
            bookmarked([[1, "A", 1], [1, "B", 1]]),
            "below the other",
            bookmarked([[1, "A", 1], [2, "B", 1]]),
        ),
    ],
    ids=["no first", "total", "no count", "wrong count", "no bookmark", "one page twice"],
)
def test_following_the_advice_opens_the_file(name, broken, advice, mended):
    outcome = init({name: broken})
    assert (outcome.status, advice in said(outcome), Path("out").exists()) == (2, True, False)
    assert init({name: mended}).status == 0
    assert list(stored()) == ["v"]


@pytest.mark.parametrize("truth", ["old", "old/inputs"])
def test_a_benchmarks_own_inputs_are_taken_with_their_pdfs(truth):
    body = {"file_name": "scan 1.pdf", "sub_documents": [{"type": "form", "start_page": 1, "end_page": 4}]}
    files = {
        "old/inputs/a.json": body,
        "old/inputs/b.json": {"page_count": 2},
        "old/pdfs/scan 1.pdf": bookmarked([]),
    }
    assert init(files, truth=truth).status == 0
    assert stored() == stored("old") == {"a": [("form", 1, 4)], "b": []}
    assert Path("out/pdfs/scan 1.pdf").exists()


UNKNOWN = {
    "ds": ({"ds/labels.json": {"classes": ["a"], "labels": {"x": 0}}, "ds/notes/x.txt": "x"}, "labels.json"),
    "labels.json": ({"labels.json": {"classes": ["a"], "labels": {"x": 0}}}, "“classes”, “labels”"),
    "t.json": ({"t.json": json.dumps([{"doc": "a"}])}, "“doc”"),
    "t.jsonl": ({"t.jsonl": '{"text": "a"}\n'}, "“text”"),
    "vol.dat": ({"vol.dat": "þBEGDOCþ\x14þENDDOCþ\r\nþA1þ\x14þA2þ\r\n"}, "BEGDOC"),
}


@pytest.mark.parametrize("truth", UNKNOWN)
def test_an_unknown_truth_is_described_and_the_forms_are_listed(truth):
    files, sign = UNKNOWN[truth]
    outcome = init(files, truth=truth)
    seen, forms = said(outcome).split("Give one of these:")
    assert (outcome.status, sign in seen) == (2, True)
    assert not re.search("AWS|Opticon|--column|flag|file_name", seen)
    assert all(own.title in forms for own in truth_formats())


def test_the_listed_tables_open():
    forms = said(init({"t.json": {"x": "y"}}))
    tables = re.findall(r"a table with the columns ([^;]+);", forms)
    assert len(tables) == 2
    for number, columns in enumerate(tables):
        header = re.split(", | and ", columns)
        table = f"{','.join(header)}\n{','.join('1' * len(header))}\n"
        assert init({"t.csv": table}, out=f"out{number}").status == 0
