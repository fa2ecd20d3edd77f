"""An open benchmark follows every file that its scores depend on."""

import os

import pytest

from pagelens import scoring
from pagelens.components.state.benchmarks import OpenFolder
from pagelens.scoring.readers.folder import folder_version
from pagelens.scoring.readers.formats import files as reading
from pagelens.scoring.readers.result_sets import Shown

from support.folders import metrics, picture, result, split_folder, truth, write
from support.pages import Site

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]


def fingerprint(folder):
    return folder_version(folder, None)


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
        "baseline/d.pdf/sections/1/result.json",
        "attributes.csv",
        "queries.jsonl",
        "pages.csv",
        "results/live/run/.run.json",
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


@pytest.fixture
def opened(monkeypatch):
    """The names of the files that are read. No version is trusted for any time."""
    names, read_bytes, version = [], reading.read_bytes, OpenFolder.files_version
    monkeypatch.setattr(
        reading, "read_bytes", lambda path, limit: names.append(path.name) or read_bytes(path, limit)
    )
    monkeypatch.setattr(
        OpenFolder, "files_version", lambda self, shown: self._versions.clear() or version(self, shown)
    )
    return names


@pytest.fixture
def two_sets(tmp_path):
    split_folder(tmp_path, dict.fromkeys("de", RIGHT), m={"d": RIGHT, "e": RIGHT})
    others = {
        "results/s/table.csv": "document,type,pages\nd,a,1-4\n",
        "results/s/flags.json": {"d": [1, 0, 1, 0]},
        "results/s/e.json": result(MERGED, model="loose"),
        "results/t/n/only-in-t.json": result(MERGED, file={"filename": "d.pdf"}),
    }
    return backdated(write(tmp_path, others))


@pytest.mark.parametrize(
    ("change", "read"),
    [
        ({"results/s/m/d.json": result(MERGED)}, ["d.json"]),
        ({"results/s/table.csv": "document,type,pages\ne,a,1-4\n"}, ["table.csv"]),
        ({"results/s/d.json": result(MERGED, model="m")}, ["d.json"]),
        ({"results/s/m/run.log": "Done", "run.log": "Done", "logs/run.txt": "Done"}, []),
        ({"results/t/n/e.json": result(MERGED)}, []),
        ({"inputs/d.json": truth(MERGED)}, ["d.json", "e.json", "table.csv"]),
    ],
)
def test_only_what_changed_is_read_again_and_the_scores_are_those_of_a_new_reading(
    two_sets, opened, change, read
):
    folder = OpenFolder(two_sets)
    folder.load(shown := Shown(frozenset(["s"])))
    assert "only-in-t.json" not in opened and "table.csv" in opened
    opened.clear()
    write(two_sets, change)
    benchmark = folder.load(shown).benchmark
    assert [name for name in opened if not name.startswith(".")] == read
    assert scoring.score(benchmark).to_json() == scoring.score(two_sets, results="s").to_json()
    assert benchmark.record.reports == scoring.open_benchmark(two_sets, results="s").record.reports


def test_a_series_of_changes_gives_what_new_readings_give(two_sets, opened):
    def figures(benchmark, **options):
        scores = scoring.score(benchmark, **options)
        answers = [(list(own.predictions.items()), own.spends) for own in benchmark.results.values()]
        return scores.to_json(), scores.notes, answers, [scores.type_scores(m) for m in scores.models]

    folder = OpenFolder(two_sets)
    for change in (
        {"results/s/m/d.json": "{"},
        {"results/s/m/d.json": result(MERGED)},
        {"results/s/m/e.json": result([("A new type, which sorts first", 1, 9)])},
        {"results/s/m/deep/E.json": result(RIGHT)},
        {"results/s/m/.seconds.json": {"d": 2.5}},
        {"results/s/m/job.json": result(RIGHT)},
        {"results/s/m/files.csv": "file,document\njob,d\n"},
        {"inputs/f.json": truth(MERGED)},
        {"label_map.csv": "from,to\na,b\n"},
    ):
        figures(folder.load().benchmark)
        write(two_sets, change)
        kept, fresh = folder.load().benchmark, scoring.open_benchmark(two_sets)
        assert [figures(kept), figures(kept, iou=0.3)] == [figures(fresh), figures(fresh, iou=0.3)]


def test_a_model_that_did_not_change_is_not_scored_again(two_sets, opened):
    def tallies():
        scores = scoring.score(folder.load(Shown(frozenset(["s"]))).benchmark)
        return {model.name: scores.tally(model, scores.metric("boundary_f1")) for model in scores.models}

    folder = OpenFolder(two_sets)
    before = tallies()
    write(two_sets, {"results/s/m/d.json": result(MERGED)})
    assert [name for name, tally in tallies().items() if tally is before[name]] == ["flags", "table"]


def test_a_deleted_result_is_gone_and_an_unread_set_can_be_chosen_and_compared(two_sets, opened):
    site = Site(two_sets)
    assert "n · t" in site.open("?sets=s").app.multiselect[0].options and "only-in-t.json" not in opened
    assert "m looks better than n" in site.open("compare?a=t/n&b=s/m").text("verdict")
    (two_sets / "results/s/m/d.json").unlink()
    assert site.open("?models=s/m").text("table leaderboard").endswith("1 of 2")


def test_a_lone_model_is_compared_with_one_of_an_unread_set(tmp_path):
    split_folder(tmp_path, {"d": RIGHT}, m={"d": RIGHT})
    write(tmp_path, {"results/t/n/d.json": result(MERGED)})
    assert "m looks better than n" in Site(tmp_path).open("compare?sets=s").text("verdict")
