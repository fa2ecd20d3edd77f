"""An open benchmark follows every file that its scores depend on."""

import os

import pytest

from pagelens.components.state.changes import fingerprint

from support.folders import metrics, picture, result, truth, write


def backdated(folder):
    """A change within one tick of the file system's clock would otherwise leave the times as they were."""
    for path in folder.rglob("*"):
        os.utime(path, (0, 0))
    return folder


@pytest.mark.parametrize("root", ["", "images/"])
def test_moving_an_image_between_class_folders_is_noticed(tmp_path, root):
    files = {f"{root}{name}.png": picture() for name in ("a/1", "a/2", "b/3")}
    files["results/s/m/predictions.csv"] = "id,label\n1.png,a\n2.png,b\n3.png,b\n"
    before = fingerprint(backdated(write(tmp_path, files)))
    assert metrics(tmp_path)["accuracy"] == pytest.approx(2 / 3)
    assert fingerprint(tmp_path) == before

    (tmp_path / root / "a/2.png").rename(tmp_path / root / "b/2.png")
    assert fingerprint(tmp_path) != before
    assert metrics(tmp_path)["accuracy"] == 1


@pytest.mark.parametrize(
    "name",
    [
        "benchmark_config.json",
        "label_map.csv",
        "truth.csv",
        "huggingface/annotations.jsonl",
        "inputs/d.json",
        "labels.csv",
        "labels/test.txt",
        "qrels.txt",
        "partitions/p.csv",
        "results/s/m/p/ids.txt",
        "results/s/m/.seconds.json",
        "results/live/run/m/1/2/3/4/5/6/7/8/d.json",
    ],
)
def test_a_change_to_any_file_that_is_read_is_noticed(tmp_path, name):
    before = fingerprint(backdated(write(tmp_path, {name: truth([("a", 1, 1)])})))
    write(tmp_path, {name: result([("a", 1, 1)])})
    assert fingerprint(tmp_path) != before
