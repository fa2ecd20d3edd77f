"""Truth and predictions in one table, and the flags that tell them apart."""

import gzip
import io
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from pagelens import scoring

from support.commands import pagelens
from support.folders import metrics, pdf, result, write
from support.tables import xlsx


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def init(files, *options):
    write(Path(), files)
    return pagelens("init", "out", "--truth", next(iter(files)), *options)


def scored(metric="typed_iou_f1"):
    return {model.name: metrics(Path("out"), model.name)[metric] for model in scoring.score("out").models}


def swapped(truth, predicted):
    return f"FILE,FROM,TO,{predicted},{truth}\nx,1,2,form,memo\nx,3,4,memo,form\n"


@pytest.mark.parametrize("truth", ["GOLD", "Wahr", "label"])
@pytest.mark.parametrize("source", ["eval.csv", "copy.csv"])
def test_a_result_is_not_read_from_the_column_chosen_for_the_truth(truth, source):
    files = dict.fromkeys(["eval.csv", "copy.csv"], swapped(truth, "CATEGORY"))
    assert init(files, f"--column=type={truth}", f"--results=m={source}").status == 0
    assert (scored(), scored("boundary_f1")) == ({"m": 0}, {"m": 1})


@pytest.mark.parametrize("source", ["eval.csv", "copy.csv"])
def test_an_unclear_column_is_asked_for_and_the_advice_works(source):
    files = dict.fromkeys(["eval.csv", "copy.csv"], swapped("Wahr", "Mein Tipp"))
    options = ["--column=type=Wahr", f"--results=m={source}"]
    outcome = init(files, *options)
    assert (outcome.status, Path("out").exists()) == (2, False)
    advice = shlex.split(re.search("--column .*", outcome.err)[0])
    assert advice == ["--column", "m:type=Mein Tipp"]
    assert (init(files, *options, *advice).status, scored()) == (0, {"m": 0})


@pytest.mark.parametrize(("header", "words"), [("label", "holds the truth"), ("guesss", "is not there")])
def test_a_result_column_that_cannot_be_used_is_not_replaced_by_another(header, words):
    outcome = init({"t.csv": swapped("label", "pred")}, "--results=m=t.csv", f"--column=m:type={header}")
    assert (outcome.status, words in outcome.err) == (2, True)


def test_one_table_makes_a_model_of_each_predicted_column():
    rows = "file,from,to,label,pred_good,pred_bad,Tipp\nx,1,2,a,a,b,a\nx,3,4,b,b,a,a\n"
    assert init({"t.csv": rows}, "--column=third:type=Tipp").status == 0
    assert scored() == {"good": 1, "bad": 0, "third": 0.5}


def test_a_model_with_its_own_starts_does_not_take_the_true_ends():
    rows = "file,start,end,Anfang\nx,1,2,1\nx,3,6,5\n"
    assert init({"t.csv": rows}, "--column=m:start_page=Anfang").status == 0
    stored = Path("out/results/imported/m.csv").read_text().split()
    assert stored == ["document,start_page", "x,1", "x,5"]


def test_chosen_columns_reach_the_tables_in_a_results_folder():
    files = {"t.csv": "Akte,type,pages\nx,a,1\ny,a,1\n"}
    files |= {f"m/{name}.csv": f"Akte,Tipp,pages\n{name},a,1\n" for name in "xy"}
    assert init(files, "--column=document=Akte", "--column=m:type=Tipp", "--results=m=m").status == 0
    assert scored() == {"m": 1}


def test_a_result_can_be_another_sheet_of_the_truths_workbook():
    header = ["file", "type", "pages"]
    files = {"t.xlsx": xlsx(Truth=[header, ["x", "a", 1]], Mine=[header, ["x", "b", 1]])}
    assert "--sheet Truth or --sheet Mine" in init(files).err
    assert init(files, "--sheet=Truth", "--sheet=m:Mine", "--results=m=t.xlsx").status == 0
    assert scored() == {"m": 0}


@pytest.mark.parametrize("name", ["a:b?", "aux", "Com1.x", 'say "no"', "v1."])
def test_stored_names_are_valid_on_windows_and_results_still_match(name):
    quoted = name.replace('"', '""')
    files = {"t.csv": f'file,type,pages\n"{quoted}",a,1\n', f"scans/{name}.pdf": pdf(1)}
    files |= {f"r/{name}.json": result([("a", 1, 1)]), "r.csv": files["t.csv"]}
    assert init(files, "--pdfs=scans", f"--results={name}=r", "--results=table=r.csv").status == 0
    assert list(scored().values()) == [1, 1]
    assert "no pictures" not in pagelens("check", "out").out
    for path in Path("out").rglob("*"):
        assert not re.search(r'[<>:"|?*]|\.$|^(aux|com1)(\.|$)', path.name, re.IGNORECASE)


def test_names_that_an_earlier_version_stored_are_kept():
    files = {"t.csv": "file,type,pages\na?,a,1\n", "r.csv": "file,type,pages\na?,b,1\n"}
    init(files, "--results=m?=r.csv")
    Path("out/inputs/a-.json").rename("out/inputs/a?.json")
    Path("out/results/imported/m-.csv").rename("out/results/imported/m?.csv")
    assert init(files, "--results=m?=r.csv").status == 0
    assert [document.name for document in scoring.open_benchmark("out").documents] == ["a?"]
    assert scored() == {"m?": 0}


def test_each_source_is_explained_and_an_unused_choice_is_named():
    outcome = init({"t.csv": swapped("GOLD", "pred")}, "--column=confidence=Sure")
    lines = outcome.out.splitlines()
    assert any("The truth, from t.csv" in line and "“GOLD” as type" in line for line in lines)
    assert any("Model “pred”, from t.csv" in line and "“pred” as type" in line for line in lines)
    assert "“pred” holds only types, so its model gets the true page ranges" in outcome.out
    assert "“Sure” was chosen as the confidence" in outcome.out


@pytest.mark.parametrize("options", [[], ["--column=pages=page_num"]])
def test_truth_with_a_row_for_each_page(options):
    rows = "pdf_name\tpage_num\tdocument_type\tstart_page\nx\t1\ta\tyes\nx\t2\ta\tno\nx\t3\tb\tyes\n"
    files = {"t.tsv": rows, "r.csv": "document,type,start_page,end_page\nx,a,1,2\nx,b,3,3\n"}
    assert (init(files, "--results=m=r.csv", *options).status, scored()) == (0, {"m": 1})


@pytest.mark.parametrize(
    ("header", "cells", "options"),
    [
        ("pred_type", "a a a a b", []),
        ("pred_is_start", "1 0 0 0 1", []),
        ("start_prob", "1 0.1 0.1 0.1 0.9", []),
        ("Tipp", "1 0 0 0 1", ["--column=m:start_flag=Tipp"]),
    ],
)
def test_a_model_in_a_table_of_pages_never_takes_the_true_starts(header, cells, options):
    rows = [f"x,{page},a,{int(page < 3)},{cell}\n" for page, cell in enumerate(cells.split(), start=1)]
    assert init({"t.csv": f"file,page,type,is_start,{header}\n{''.join(rows)}"}, *options).status == 0
    assert list(scored("boundary_f1").values()) == [0]


def test_parquet_truth_and_gzipped_results():
    rows = "document,type,pages\nx,a,1-2\n"
    files = {
        "t.parquet": pd.read_csv(io.StringIO(rows)).to_parquet(),
        "r.csv.gz": gzip.compress(rows.encode()),
    }
    assert (init(files, "--results=m=r.csv.gz").status, scored()) == (0, {"m": 1})


def test_an_aws_idp_baseline_is_not_taken_for_folders_of_classes():
    section = {"document_class": {"type": "a"}, "split_document": {"page_indices": [0, 1]}}
    files = {"set/baseline/x.pdf/sections/1/result.json": section, "set/input/x.pdf": pdf(2)}
    write(Path(), files | {"r.csv": "file,type,pages\nx,a,1-2\n"})
    assert (pagelens("init", "out", "--truth=set", "--results=m=r.csv").status, scored()) == (0, {"m": 1})
