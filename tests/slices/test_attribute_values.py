"""Attributes as people type them."""

import pytest

from pagelens import scoring

from support.commands import pagelens
from support.folders import table, write


@pytest.fixture(params=["documents", "images"])
def folder_with(request, tmp_path):
    def build(*values):
        names = [f"d{number}" for number in range(len(values))]
        if request.param == "documents":
            truth = table("document,type,start_page,end_page", [(name, "x", 1, 1) for name in names])
            files = {"truth.csv": truth, "results/s/m.csv": truth}
        else:
            truth = table("id,label", [(name, "x") for name in names])
            files = {"labels.csv": truth, "results/s/m/predictions.csv": truth}
        rows = "".join(f'{name},"{value}"\n' for name, value in zip(names, values, strict=True))
        return write(tmp_path, files | {"attributes.csv": "id,a\n" + rows})

    return build


def slices(folder, *options):
    model = pagelens("score", folder, "--by", "a", "--json", *options).json["models"][0]
    return {one["value"]: one["count"] for one in model["slices"]}


def notes(folder):
    return [note for note in scoring.open_benchmark(folder).notes if note.file.endswith("attributes.csv")]


def test_spellings_of_one_value_are_one_slice(folder_with):
    folder = folder_with("FAX", "fax.", "fax", "fax", "A", "A-", "1-12", "11-2", "none")
    assert slices(folder) == {"fax": 4, "A": 1, "A-": 1, "1-12": 1, "11-2": 1, "none": 1}
    assert slices(folder, "--where", "a=Fax.") == {"fax": 4}
    [note] = notes(folder)
    assert "“FAX”" in note.message and not note.problem


@pytest.mark.parametrize("missing", ["n/a", "#N/A", "-", "None"])
def test_a_missing_number_leaves_the_others_numbers(folder_with, missing):
    folder = folder_with("10", missing, "9", "200")
    assert list(slices(folder)) == ["9", "10", "200", "(none)"]
    assert slices(folder, "--where", "a=5-20") == {"9": 1, "10": 1}
    assert slices(folder, "--where", f"a={missing}") == {"(none)": 1}


@pytest.mark.parametrize(
    ("values", "condition", "count"),
    [
        (["0,750", "1,250", "2,5"], "0-5", 3),
        (["0,750", "1,250", "2,5"], "1,250", 1),
        (["0,750", "1,250", "2,5"], "0-1,250", 2),
        (["0,750", "1,250", "2,5"], "1.25", 1),
        (["1.250,5", "2.000", "3"], "1000-2000", 2),
        (["1,250.5", "2,000", "3"], "1,000-2,000", 2),
        (["1 250", "2 000", "3"], "1000-2000", 2),
    ],
)
def test_a_column_has_one_way_of_writing_numbers(folder_with, values, condition, count):
    folder = folder_with(*values)
    assert sum(slices(folder, "--where", f"a={condition}").values()) == count
    assert not notes(folder)


def test_numbers_that_can_be_read_in_two_ways_get_a_remark(folder_with):
    folder = folder_with("1,250", "3")
    assert slices(folder, "--where", "a=1000-2000") == {"1,250": 1}
    assert "read as 1250" in notes(folder)[0].message


def test_two_ways_in_one_column_are_a_problem(folder_with):
    [note] = notes(folder_with("0,5", "0.75", "1,250"))
    assert note.problem and "“0,5” and “0.75”" in note.message


def test_one_missing_page_number_keeps_the_other_pages(tmp_path):
    pages = "id,path,page\np1,a.pdf,2\np2,b.png,n/a\np3,a.pdf,3\n"
    write(tmp_path, {"pages.csv": pages, "qrels.txt": "q 0 p1 1\n", "queries.csv": "id,text\nq,tax\n"})
    benchmark = scoring.open_benchmark(tmp_path)
    assert benchmark.catalogue.pages == {0: 2, 2: 3}
    [note] = benchmark.notes
    assert "Row 3" in note.message and not note.problem
