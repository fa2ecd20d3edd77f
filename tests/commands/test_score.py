import csv
import json
import socket

import pytest

from support.commands import pagelens
from support.folders import PACKETS, PAGES, metrics, split_folder, write

ONE = {"d": [("a", 1, 2), ("b", 3, 4)]}


def test_the_table_is_best_first_with_coverage():
    status, out, _ = pagelens("score", PACKETS)
    rows = [line.split() for line in out.splitlines() if line.startswith("article_snapshot")]
    assert (status, [row[1] for row in rows]) == (0, ["page-numbers", "title-keywords", "layout-change"])
    assert f"{metrics(PACKETS)['typed_iou_f1']:.4f}" in rows[0] and "12 of 12" in out and "synthetic" in out


def test_json_has_the_documented_shape(tmp_path):
    body = pagelens(
        "score", split_folder(tmp_path, ONE | {"e": ONE["d"]}, m=ONE), "--json", "--iou", 0.5
    ).json
    (model,) = body["models"]
    assert (body["format"], body["settings"]["iou"], body["settings"]["tolerance"]) == (1, 0.5, 1)
    assert (model["results"], model["model"], model["metrics"]["typed_iou_f1"]) == ("s", "m", 2 / 3)
    assert [(d["document"], d["metrics"]["boundary_f1"]) for d in model["documents"]] == [("d", 1), ("e", 0)]
    assert body["notes"][0]["file"] == "results/s/m"


@pytest.mark.parametrize(
    ("folder", "stem", "part", "rows"),
    [(PACKETS, "packets", "document", 36), (PAGES, "pages", "partition", 30)],
)
def test_out_writes_three_files(tmp_path, folder, stem, part, rows):
    printed = pagelens("score", folder, "--out", tmp_path, "--json").json
    assert json.loads((tmp_path / f"{stem}_metrics.json").read_text()) == printed
    tables = [
        list(csv.DictReader((tmp_path / f"{stem}_metrics_{name}.csv").read_text().splitlines()))
        for name in ("aggregate", f"per_{part}")
    ]
    assert [len(found) for found in tables] == [3, rows]
    assert {key: float(tables[0][0][key]) for key in metrics(folder)} == metrics(folder)


def test_politax_files_are_named_as_in_the_kit(tmp_path):
    write(split_folder(tmp_path / "kit", ONE, m=ONE), {"benchmark_config.json": {"name": "PoliTax-Split"}})
    pagelens("score", tmp_path / "kit", "--out", tmp_path / "metrics")
    assert (tmp_path / "metrics" / "politaxsplit_metrics_aggregate.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", PACKETS / "absent"], "No such folder"),
        (["score", PACKETS / "pdfs"], "There is no truth"),
        (["score", PACKETS, "--results", "x"], "article_snapshot"),
        (["score", PACKETS, "--iou", "2"], "iou must be"),
        (["score", PACKETS, "--metric", "accuracy"], "typed_iou_f1"),
        (["score", PACKETS, "--out", PACKETS / "benchmark_config.json"], "benchmark_config.json"),
        (["view", PACKETS / "absent"], "No such folder"),
    ],
)
def test_unusable_input_ends_with_a_message_and_status_2(arguments, message):
    status, out, err = pagelens(*arguments)
    assert (status, out) == (2, "") and message in err


def test_view_says_when_its_port_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = pagelens("view", "--port", taken.getsockname()[1])
    assert status == 2 and "Choose another" in err


def test_a_name_cannot_steer_the_terminal(tmp_path):
    assert "\x1b" not in pagelens("score", split_folder(tmp_path, ONE, **{"[red]\x1b[2J": ONE})).out


def test_the_search_for_neighbours_is_done_while_progress_is_shown(monkeypatch, cache_folder):
    monkeypatch.setattr("pagelens.cli.terminal._SECONDS_BETWEEN_LOG_LINES", 0)
    monkeypatch.setattr("pagelens.scoring.images.embeddings.neighbours._PAIRS_IN_A_MOMENT", 0)
    assert pagelens("score", PAGES).err.count("Searching for neighbours: 0 of") >= 30
