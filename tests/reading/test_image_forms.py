import io

import numpy as np

from pagelens import scoring

from support.folders import metrics, npz, picture, table, write

LABELS = table("id,label", [("007", "x"), ("7", "x"), ("NA", "y"), ("d", "y")])


def test_rvl_cdips_own_test_list_opens_with_its_paths_as_ids(real_data, tmp_path):
    listing = (real_data / "rvl-cdip-files" / "test.txt").read_text()
    path, number = listing.split()[:2]
    predicted = table("id,label", [(path, number)])
    scores = scoring.score(
        write(tmp_path, {"labels/test.txt": listing, "results/s/m/predictions.csv": predicted})
    )
    assert list(scores.benchmark.catalogue.ids) == listing.split()[::2]
    assert scores.leaderboard()[["accuracy", "total"]].to_numpy().tolist() == [[1 / 40_000, 40_000]]


def test_rvl_cdips_three_lists_are_one_partition(tmp_path):
    files = {
        "labels/train.txt": "a/1.tif 0\na/2.tif 15\n",
        "labels/val.txt": "a/3.tif 0\n",
        "labels/test.txt": "a/4.tif 15\n",
    }
    benchmark = scoring.open_benchmark(write(tmp_path, files))
    (partition,), catalogue = benchmark.partitions.values(), benchmark.catalogue
    assert [catalogue.class_name(image) for image in partition.train] == ["letter", "memo"]
    assert [catalogue.paths[image] for image in partition.test] == ["images/a/4.tif"]


def test_only_folders_of_pictures_are_classes(tmp_path):
    names = [
        "ADVE/1.jpg",
        "Memo/2.jpg",
        "Memo/Thumbs.db",
        "results/plot.png",
        "partitions/plot.png",
        ".git/x.png",
    ]
    catalogue = scoring.open_benchmark(write(tmp_path, dict.fromkeys(names, picture()))).catalogue
    assert (list(catalogue.classes), len(catalogue)) == (["ADVE", "Memo"], 2)


def test_a_score_column_for_each_class_predicts_the_highest(tmp_path):
    rows = [("007", 0.1, 0.9), ("7", 0.6, 0.4), ("NA", 0.8, 0.2), ("d", 3, -1)]
    write(tmp_path, {"labels.csv": LABELS, "results/s/m/predictions.csv": table("id,y,x", rows)})
    assert metrics(tmp_path)["accuracy"] == 0.75


def test_npy_with_ids_scores_as_npz_does(tmp_path):
    ids, vectors, array = ["d", "007", "NA", "7"], np.array([[0.0], [5], [1], [2.4]]), io.BytesIO()
    np.save(array, vectors)
    files = {"labels.csv": LABELS, "results/s/npz/embeddings.npz": npz(ids, vectors)}
    write(
        tmp_path,
        files | {"results/s/npy/embeddings.npy": array.getvalue(), "results/s/npy/ids.txt": "\r\n".join(ids)},
    )
    assert metrics(tmp_path, "npy") == metrics(tmp_path, "npz")
    assert metrics(tmp_path, "npy")["nearest_neighbour_accuracy"] == 0.75
