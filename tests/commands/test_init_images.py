"""`init` for image and TREC benchmarks."""

import gzip
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pagelens import scoring
from pagelens.media.sources import image_source

from support.commands import pagelens
from support.folders import metrics, write

LABELS = "id,label\na,memo\nb,memo\nc,form\nd,form\n"
GUESSES = "id,label\na,form\nb,form\nc,memo\nd,form\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def init(files, *options, truth=None):
    write(Path(), files)
    return pagelens("init", "out", "--truth", truth or next(iter(files)), *options)


def scored(metric="accuracy"):
    return {model.name: metrics(Path("out"), model.name)[metric] for model in scoring.score("out").models}


def picture_of(name):
    benchmark = scoring.open_benchmark("out")
    return image_source(benchmark, benchmark.catalogue.positions[name], confined=True)[0].path.read_bytes()


def parquet(text):
    return pd.read_csv(io.StringIO(text)).to_parquet()


@pytest.mark.parametrize(
    ("name", "content"),
    [("t.csv", LABELS), ("t.csv.gz", gzip.compress(LABELS.encode())), ("t.parquet", parquet(LABELS))],
    ids=["csv", "gzip", "parquet"],
)
def test_labels_and_predictions_make_a_benchmark(name, content):
    assert init({name: content, "mine.csv": GUESSES}, "--results=m=mine.csv").status == 0
    assert scored() == {"m": 0.25}


def test_one_table_makes_a_model_of_each_predicted_column():
    rows = "Bild,Wahr,pred_vit,pred_cnn,Tipp\na,memo,memo,form,memo\nb,form,form,memo,memo\n"
    options = ["--column=id=Bild", "--column=label=Wahr", "--column=third:label=Tipp"]
    assert init({"t.csv": rows}, *options).status == 0
    assert scored() == {"vit": 1, "cnn": 0, "third": 0.5}


def test_the_truths_table_is_no_result_until_its_prediction_is_named():
    files = {"t.csv": "id,label,Tipp\na,memo,form\nb,form,form\n"}
    assert "--column m:label=Tipp" in init(files, "--results=m=t.csv").err
    assert init(files, "--results=m=t.csv", "--column=m:label=Tipp").status == 0
    assert scored() == {"m": 0.5}


@pytest.mark.parametrize(("chosen", "accuracy"), [("label", 0.5), ("class", 0.25)])
def test_label_beside_a_rival_is_asked_about_and_the_choice_is_kept(chosen, accuracy):
    rows = "id,label,class\na,memo,form\nb,memo,form\nc,memo,memo\nd,memo,form\n"
    files = {"t.csv": LABELS, "m.csv": rows}
    assert "could each be the predicted label" in init(files, "--results=m=m.csv").err
    assert init(files, "--results=m=m.csv", f"--column=m:label={chosen}").status == 0
    assert scored() == {"m": accuracy} and not scoring.score("out").notes


def test_class_scores_beside_the_truth_are_the_prediction():
    files = {"t.csv": "id,label,prob_memo,prob_form\na,memo,0.1,0.9\nb,form,0.2,0.8\n"}
    assert (init(files).status, scored()) == (0, {"scores": 0.5})


@pytest.mark.parametrize("stated", ["a", "a.png", "memo/a.png", "C:\\data\\memo\\a.png", "../memo/a.png"])
def test_pictures_are_found_and_copied_however_the_labels_name_them(stated):
    files = {"t.csv": f"file,label\n{stated},memo\nb,form\n", "scans/memo/a.png": b"A", "scans/b.png": b"B"}
    files["m.csv"] = f"file,label\n{stated},memo\nb,memo\n"
    assert init(files, "--images=scans", "--results=m=m.csv").status == 0
    assert (picture_of(stated), picture_of("b"), scored()) == (b"A", b"B", {"m": 0.5})


def test_no_file_outside_the_folder_of_images_is_copied():
    files = {
        "t.csv": "path,label\n../private.png,memo\nb.png,form\n",
        "private.png": b"P",
        "scans/b.png": b"B",
    }
    assert "fits 1 image: “../private.png”" in init(files, "--images=scans").out
    assert [path.name for path in Path("out").rglob("*.png")] == ["b.png"]


def test_class_folders_are_truth():
    files = {"set/memo/a.png": b"A", "set/form/b.png": b"B", "m.csv": "id,label\na.png,memo\nb.png,memo\n"}
    assert init(files, "--results=m=m.csv", truth="set").status == 0
    assert (picture_of("memo/a.png"), scored()) == (b"A", {"m": 0.5})


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("judged.301", "q 0 a 1\n", []),
        ("test.tsv", "query-id\tcorpus-id\tscore\nq\ta\t1\n", []),
        ("t.json", json.dumps({"q": {"a": 1}}), []),
        ("t.csv", "Frage,Seite,Note\nq,a,1\n", ["query=Frage", "id=Seite", "relevance=Note"]),
    ],
)
def test_judgements_and_runs_in_every_form(name, content, options):
    runs = {"trec": "q Q0 b 1 2 x\nq Q0 a 2 1 x\n", "r.json": {"q": {"a": 1, "b": 2}}}
    runs["r.csv"] = "query,rank,id\nq,1,b\nq,2,a\n"
    flags = [f"--results=m{number}={run}" for number, run in enumerate(runs)]
    assert init({name: content} | runs, *flags, *(f"--column={option}" for option in options)).status == 0
    assert scored("map@10") == {"m0": 0.5, "m1": 0.5, "m2": 0.5}


def test_judged_and_unjudged_pages_get_their_pictures():
    files = {"qrels.txt": "q 0 a 1\n", "run.txt": "q Q0 b 1 2 x\nq Q0 a 2 1 x\n"}
    outcome = init(
        files | {"pages/a.png": b"A", "pages/b.png": b"B"}, "--images=pages", "--results=m=run.txt"
    )
    assert "Problem" not in outcome.out
    assert (picture_of("a"), picture_of("b"), scored("map@10")) == (b"A", b"B", {"m": 0.5})


def test_embeddings_and_results_by_partition():
    np.savez("vectors.npz", ids=np.array(list("abcd")), vectors=np.array([[0.0], [1], [8], [9]]))
    files = {"t.csv": LABELS, "partitions/p0.csv": "id,role\na,train\nb,test\nc,train\nd,test\n"}
    files["mine/p0/predictions.csv"] = "id,Tipp\nb,form\nd,form\n"
    assert init(files, "--results=e=vectors.npz", "--results=m=mine", "--column=m:label=Tipp").status == 0
    assert (metrics(Path("out"), "e")["map@10"], metrics(Path("out"), "m")["accuracy"]) == (1, 0.5)


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({"t.csv": "id,label\na,x\na,y\n"}, [], "t.csv: Row 3"),
        ({"qrels.txt": "q 0 a high\n"}, [], "Line 1"),
        ({"t.csv": "id,Art\na,x\n"}, [], "--column label=Art"),
        ({"t.csv": LABELS, "r.txt": "hello"}, ["--results=m=r.txt"], "no result of an image model"),
        ({"t.csv": LABELS}, ["--images=nowhere"], "No such folder"),
    ],
)
def test_unusable_input_writes_nothing(files, options, words):
    outcome = init(files, *options)
    assert (outcome.status, Path("out").exists()) == (2, False)
    assert words in outcome.err


def test_a_splitting_benchmark_takes_no_labels():
    init({"s.csv": "file,type,pages\nd,a,1\n"})
    assert "another kind" in init({"t.csv": LABELS}).err
