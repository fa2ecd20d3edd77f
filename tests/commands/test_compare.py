import pytest

from pagelens import scoring

from support.commands import pagelens
from support.folders import PAGES, result, split_folder, table, write

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]


def folder_of(path, count, errors):
    truth = {f"d{number}": RIGHT for number in range(count)}
    return split_folder(path, truth, good=truth, bad=truth | {f"d{n}": MERGED for n in range(errors)})


@pytest.mark.parametrize(
    ("count", "errors", "status", "words"),
    [
        (10, 8, 1, "unlikely to be chance"),
        (10, 2, 0, "with 10 documents that could be chance"),
        (5, 1, 1, "5 documents are too few"),
        (5, 0, 0, "tie"),
    ],
)
def test_the_gate(tmp_path, count, errors, status, words):
    folder = folder_of(tmp_path, count, errors)
    outcome = pagelens("compare", folder, "good", "bad", "--fail-on-regression")
    assert (outcome.status, words in outcome.out) == (status, True)
    assert pagelens("compare", folder, "bad", "good", "--fail-on-regression").status == 0
    assert pagelens("compare", folder, "good", "bad").status == 0


def test_the_gate_follows_the_direction_of_the_chosen_metric(tmp_path):
    gate = ["compare", folder_of(tmp_path, 8, 8), "good", "bad", "--fail-on-regression", "--json"]
    worse, same = (pagelens(*gate, "--metric", key) for key in ("page_moves", "oversegmentation"))
    assert (worse.status, worse.json["regression"], same.status) == (1, True, 0)


def test_json_has_nulls_where_there_are_too_few_items(tmp_path):
    found = pagelens("compare", folder_of(tmp_path, 2, 1), "bad", "good", "--json").json
    assert found["format"] == 1
    assert found["metrics"]["page_level_accuracy"] == {
        **{"a": 0.75, "b": 1, "difference": 0.25, "low": None, "high": None, "p": None},
        **{"wins": 1, "ties": 1, "losses": 0},
    }


def test_a_name_in_two_sets_needs_its_set_and_common_concerns_only_the_pair(tmp_path):
    write(folder_of(tmp_path, 3, 0), {"results/live/1/good/d0.json": result(RIGHT)})
    ambiguous = pagelens("compare", tmp_path, "good", "bad")
    assert (ambiguous.status, "“good (s)”" in ambiguous.err) == (2, True)

    def record(*arguments):
        found = pagelens("compare", tmp_path, "s/good", *arguments, "--json").json["metrics"]["typed_iou_f1"]
        return found["ties"], found["losses"]

    assert record("live/1/good") == (1, 2)
    assert record("live/1/good", "--common") == (1, 0)
    assert record("bad", "--common") == (3, 0)


def test_a_gate_with_nothing_to_compare_is_an_error(tmp_path):
    labels = table("id,label", [(1, "x"), (2, "x")])
    files = {"labels.csv": labels, "results/s/a/predictions.csv": labels}
    write(tmp_path, files | {"results/s/b/rankings.csv": table("query,rank,id", [(1, 1, 2)])})
    assert pagelens("compare", tmp_path, "a", "b", "--fail-on-regression").status == 2
    assert pagelens("compare", tmp_path, "a", "b", "--json").json["metrics"]["accuracy"]["b"] is None


def test_images_are_compared_in_one_partition_and_counted_over_all():
    a, b, _ = (path.name for path in sorted((PAGES / "results" / "article_snapshot").iterdir()))
    assert " of 10 partitions" in pagelens("compare", PAGES, a, b).out
    assert pagelens("compare", PAGES, a, b, "--partition", "nowhere").status == 2


def test_the_main_metrics_are_printed_and_the_rest_with_all(tmp_path):
    command = ["compare", folder_of(tmp_path, 8, 3), "bad", "good"]
    scores = scoring.score(tmp_path)
    keys = {
        key for key, found in pagelens(*command, "--json").json["metrics"].items() if found["b"] is not None
    }

    def printed(*more):
        return keys.intersection(pagelens(*command, *more).out.split())

    assert printed() == {metric.key for metric in scores.main_metrics()} < keys == printed("--all")
