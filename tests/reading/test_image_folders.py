import io

import numpy as np
import pytest

from pagelens import scoring

from support.folders import metrics, notes, npz, table, write

LABELS = table(
    "id,label,path", [("001", "a", "x/one.png"), ("002", "a", "x/two.png"), ("003", "NA", "y/three.png")]
)
GOOD = {"labels.csv": LABELS, "results/s/good/predictions.csv": "id,label\n001,a\n002,a\n003,NA\n"}
IDS, VECTORS = ["001", "002", "003"], [[0.0, 0], [0, 1], [9, 9]]


def pickled():
    content = io.BytesIO()
    np.savez(content, ids=np.array(IDS, dtype=object), vectors=VECTORS)
    return content.getvalue()


@pytest.mark.parametrize("name", ["001", "x/one.png", "one.png", "one", r"C:\data\x\one.png"])
def test_an_id_matches_by_id_path_file_name_or_stem(tmp_path, name):
    write(tmp_path, {"labels.csv": LABELS, "results/s/m/predictions.csv": f"id,label\n{name},a\n"})
    assert metrics(tmp_path)["accuracy"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("name", ["1", "y/one.png", "same.png"])
def test_an_id_is_never_guessed(tmp_path, name):
    labels = LABELS + "004,a,x/same.png\n005,a,y/same.png\n"
    write(tmp_path, {"labels.csv": labels, "results/s/m/predictions.csv": f"id,label\n{name},a\n"})
    assert metrics(tmp_path)["accuracy"] == 0
    assert f"“{name}”" in notes(tmp_path)


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("embeddings.npz", npz(IDS, [[0, 0], [np.nan, 1], [9, 9]]), "NaN"),
        ("embeddings.npz", npz(IDS[:2], VECTORS), "2 ids for 3 vectors"),
        ("embeddings.npz", npz(["x", "y", "z"], VECTORS), "matched no label"),
        ("embeddings.npz", npz(IDS, VECTORS)[:-30], "damaged"),
        ("embeddings.npz", pickled(), "never unpickled"),
        ("rankings.csv", "query,rank,id\n001,first,002\n", "Row 2"),
        ("run.txt", "001 Q0 002 1 high x\n", "Line 1"),
        ("predictions.csv", "", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_and_the_other_models_score(tmp_path, file, content, cause):
    write(tmp_path, GOOD | {f"results/s/m/{file}": content})
    assert metrics(tmp_path, "good")["accuracy"] == 1
    assert any(cause in note.message and note.file.endswith(file) for note in scoring.score(tmp_path).notes)


def test_a_file_outside_the_partitions_serves_those_without_their_own(tmp_path):
    roles = table("id,role", [(name, "test") for name in IDS])
    files = {
        "partitions/p1.csv": roles,
        "partitions/p2.csv": roles,
        "results/s/good/p2/predictions.csv": "id,label\n",
    }
    assert scoring.score(write(tmp_path, GOOD | files)).per_partition()["accuracy"].tolist() == [1, 0]


def test_changed_embeddings_are_searched_again(tmp_path, cache_folder):
    write(tmp_path, {"labels.csv": LABELS, "results/s/m/embeddings.npz": npz(IDS, VECTORS)})
    assert metrics(tmp_path, k=1)["map@1"] == pytest.approx(2 / 3)
    write(tmp_path, {"results/s/m/embeddings.npz": npz(IDS, [[0.0, 0], [0, 9], [0, 4]])})
    assert metrics(tmp_path, k=1)["map@1"] == 0
