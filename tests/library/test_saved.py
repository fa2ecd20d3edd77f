"""The records keep what was saved, and the scored benchmark is derived from them without the files."""

import shutil
from dataclasses import replace

import pytest

from pagelens import scoring
from pagelens.scoring.images.benchmark import audited
from pagelens.scoring.splitting.benchmark import prepare

from support.folders import split_folder, write

TRUTH = {"d": [("bill", 1, 2), ("blank", 3, 3)], "e": [("bill", 1, 3)], "f": [("blank", 1, 1)]}
ANSWERS = {"d": [("Rechnung", 1, 9)], "e": [("Rechnung", 1, 2)], "f": [("Rechnung", 1, 2)]}
MAP = "model,from,to\ntruth,bill,invoice\ntruth,blank,\nm,Rechnung,invoice\n"
MODEL = scoring.ModelId("s", "m")


def segments(*spans):
    return tuple(scoring.Segment(kind, range(first, last + 1)) for kind, first, last in spans)


def opened(folder, truth):
    write(split_folder(folder, truth, m=ANSWERS), {"label_map.csv": MAP})
    benchmark = scoring.open_benchmark(folder)
    shutil.rmtree(folder)
    return benchmark


def test_the_saved_records_are_neither_mapped_nor_tidied(tmp_path):
    benchmark = opened(tmp_path / "b", TRUTH)
    assert benchmark.documents[0].truth == segments(("invoice", 1, 2))
    assert benchmark.results[MODEL].predictions["d"] == segments(("invoice", 1, 2))
    assert {d.name: d.truth for d in benchmark.saved.documents} == {n: segments(*s) for n, s in TRUTH.items()}
    answers = benchmark.saved.results[MODEL].answers
    assert {n: answer.segments for n, answer in answers.items()} == {
        n: segments(*s) for n, s in ANSWERS.items()
    }


@pytest.mark.parametrize(
    ("name", "corrected"),
    [
        ("d", [("bill", 1, 3)]),
        ("e", [("bill", 1, 2), ("blank", 3, 3)]),
        ("e", [("blank", 1, 3)]),
        ("f", [("memo", 1, 1)]),
    ],
)
def test_a_changed_truth_gives_what_a_folder_with_that_truth_gives(tmp_path, name, corrected):
    before = opened(tmp_path / "b", TRUTH)
    documents = [
        replace(d, truth=segments(*corrected)) if d.name == name else d for d in before.saved.documents
    ]
    after = prepare(replace(before.saved, documents=tuple(documents)), before)

    expected = opened(tmp_path / "b", TRUTH | {name: corrected})
    assert after.documents == expected.documents
    assert after.results[MODEL].predictions == expected.results[MODEL].predictions
    assert scoring.score(after).to_json() == scoring.score(expected).to_json()
    assert scoring.score(before).to_json() == scoring.score(opened(tmp_path / "b", TRUTH)).to_json()
    unchanged = "e" if name == "d" else "d"
    assert after.results[MODEL].predictions[unchanged] is before.results[MODEL].predictions[unchanged]


def test_another_label_map_applies_to_the_saved_types(tmp_path):
    before = opened(tmp_path / "b", TRUTH)
    after = prepare(replace(before.saved, label_map={}), before)
    assert after.types == {"bill", "blank"}
    assert after.results[MODEL].predictions["d"] == segments(("Rechnung", 1, 3))


def test_images_are_audited_after_reading(tmp_path):
    files = {"labels.csv": "id,label\n1,a\n2,b\n", "results/s/m/predictions.csv": "id,label\n1,a\n"}
    benchmark = scoring.open_benchmark(write(tmp_path, files))
    assert not benchmark.saved.results[MODEL].notes
    assert "without a prediction" in benchmark.results[MODEL].notes[0].message
    assert audited(benchmark.saved).results[MODEL].notes == benchmark.results[MODEL].notes
