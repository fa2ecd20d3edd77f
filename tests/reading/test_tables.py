import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelens import scoring
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.table import Schema, read_table

from support.folders import metrics, notes, write
from support.tables import HEADER, xlsx

GOOD = "document,type,pages\nother,a,1\n"


def test_ids_and_types_stay_text(tmp_path):
    documents = scoring.open_benchmark(
        write(tmp_path, {"truth.csv": f"{HEADER}\n007,NA,1,2\n7,1e3,1,1\n"})
    ).documents
    assert [(document.name, document.truth[0].type) for document in documents] == [
        ("007", "NA"),
        ("7", "1e3"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("truth.csv", GOOD + "d,a,03-Jan\n"),
        ("truth.csv", GOOD + "d,a,1/3/2026\n"),
        ("truth.csv", GOOD + "d,a,46025\n"),
        ("truth.xlsx", xlsx(S=[["document", "pages"], ["other", 1], ["d", datetime.datetime(2026, 1, 3)]])),
    ],
)
def test_a_range_that_became_a_date_is_named_with_its_row(tmp_path, name, content):
    found = notes(write(tmp_path, {name: content}))
    assert "Row 3" in found and "Excel turned into a date" in found


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("truth.csv", (GOOD + "d,reçu,1\n").encode("cp1252"), "Line 3: the encoding"),
        ("truth.csv", "document,type,start\nd,a,1\n", "page_count column"),
        ("truth.csv", "File,PDF,From,To\nd,d,1,2\n", "could each be the document"),
        ("truth.csv", "Akte,Von\nd,1\n", "“Akte”, “Von”"),
        ("truth.xlsx", xlsx(A=[["file", "pages"]], B=[["file", "pages"]]), "all hold such a table"),
        ("truth.xlsx", b"PK broken", "workbook cannot be read"),
    ],
)
def test_what_is_ambiguous_or_unreadable_names_its_cause(tmp_path, name, content, words):
    with pytest.raises(scoring.InputError, match=words):
        scoring.open_benchmark(write(tmp_path, {name: content}))


LOOK_ALIKES = ["rec\u0327u 1", "reçu\u00a01", "reçu\u202f1"]


@pytest.mark.parametrize("typed", LOOK_ALIKES)
def test_names_that_look_alike_are_the_same(tmp_path, typed):
    files = {
        "truth.csv": f"{HEADER}\n{typed},{typed},1,2\n",
        "results/s/m.csv": f"{HEADER}\nreçu 1,reçu 1,1,2\n",
    }
    assert metrics(write(tmp_path, files))["typed_iou_f1"] == 1


@pytest.mark.parametrize("typed", LOOK_ALIKES)
@pytest.mark.parametrize("prefix", ["", "s/"])
def test_a_label_map_finds_a_model_by_a_name_that_looks_alike(tmp_path, typed, prefix):
    files = {
        "truth.csv": f"{HEADER}\nd,true,1,2\n",
        f"results/s/{typed}.csv": f"{HEADER}\nd,own,1,2\n",
        "label_map.csv": f"model,from,to\n{prefix}{typed},own,true\n",
    }
    assert metrics(write(tmp_path, files))["typed_iou_f1"] == 1
    assert not notes(tmp_path)


@pytest.mark.parametrize("typed", LOOK_ALIKES)
def test_a_type_that_the_config_asks_for_is_known_in_any_spelling(tmp_path, typed):
    files = {
        "truth.csv": f"{HEADER}\nd,true,1,2\n",
        "results/s/m.csv": f"{HEADER}\nd,{typed},1,2\n",
        "benchmark_config.json": {"subdocuments": [{"name": typed}]},
    }
    assert not notes(write(tmp_path, files))


@pytest.mark.parametrize("typed", LOOK_ALIKES)
def test_a_score_column_finds_a_class_that_looks_alike(tmp_path, typed):
    files = {
        "labels.csv": f"id,label\n1,{typed}\n2,y\n",
        "results/s/m/predictions.csv": f"id,{typed},y\n1,1,0\n2,0,1\n",
    }
    assert metrics(write(tmp_path, files))["accuracy"] == 1


@given(
    st.lists(st.lists(st.sampled_from(["a", " b ", "", "id", "label", "é\u2028x"]), min_size=1, max_size=3)),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_table_reads_the_same_with_and_without_a_quotation_mark(tmp_path_factory, rows, ending):
    def read(header):
        path = tmp_path_factory.getbasetemp() / "quick.csv"
        path.write_bytes(ending.join(["A title", header, *map(",".join, rows), ""]).encode())
        try:
            found = read_table(path, Schema({"id": "", "label": ""}, required=[["id"], ["label"]]))
        except InputError as error:
            return str(error)
        return found.columns, [found.place(row) for row in range(len(found))]

    assert read("id,label") == read('"id",label')
