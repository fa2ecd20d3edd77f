"""What a new user tries first works, and gives what the commands give."""

import dataclasses
import pickle
import re

import pytest
from pytest import approx

from pagelens import scoring, workflow
from pagelens.scoring.core.settings import Options

from support.commands import pagelens
from support.folders import PACKETS, pdf, split_folder, table, write
from support.manual import text_of

TRUTH = {"a": [("x", 1, 2), ("y", 3, 4)], "b": [("y", 1, 1)]}
ROUGH = {"a": [("x", 1, 3), ("y", 4, 4)]}


@pytest.fixture
def folder(tmp_path):
    return split_folder(tmp_path / "splits", TRUTH, exact=TRUTH, rough=ROUGH)


@pytest.fixture
def images(tmp_path):
    files = {"labels.csv": table("id,label", [(1, "x"), (2, "x"), (3, "y"), (4, "y")])}
    files["results/one/c/predictions.csv"] = table("id,label", [(1, "x"), (2, "z"), (3, "y")])
    files["results/two/r/rankings.csv"] = table("query,rank,result", [(1, 1, 3), (1, 2, 2), (3, 1, 4)])
    files["results/three/d/predictions.csv"] = table("id,label", [(1, "x")])
    return write(tmp_path / "images", files)


def rows(frame, *columns):
    chosen = frame[list(columns)].astype(object)
    return list(chosen.where(chosen.notna(), None).itertuples(index=False, name=None))


def test_settings_are_keywords_too(folder):
    scores = scoring.score(folder, scoring.Settings(iou=0.9, tolerance=0), iou=0.5)
    assert scores.settings == scoring.Settings(iou=0.5, tolerance=0)
    assert list(Options.__annotations__) == [field.name for field in dataclasses.fields(scoring.Settings)]
    with pytest.raises(TypeError, match=r"'overlap'.*iou"):
        scoring.score(folder, overlap=0.5)
    with pytest.raises(scoring.InputError, match="use `metric`"):
        scoring.score(folder, metrics=["boundary_f1"])


def test_several_result_sets_are_chosen(images):
    for source in (images, scoring.open_benchmark(images)):
        assert [model.name for model in scoring.score(source, results=["one", "two"]).models] == ["c", "r"]
        with pytest.raises(scoring.InputError, match="four"):
            scoring.score(source, results=["one", "four"])
        with pytest.raises(scoring.InputError, match="empty"):
            scoring.score(source, results=[])


def test_a_splitters_answers_are_tables(folder):
    scores = scoring.score(folder)
    assert rows(scores.predictions("rough"), "document", "type", "start_page", "end_page") == [
        ("a", *segment) for segment in ROUGH["a"]
    ]
    columns = ("document", "page", "true_type", "predicted_type", "right", "true_start", "predicted_start")
    assert rows(scores.per_page("rough"), *columns) == [
        ("a", 1, "x", "x", True, True, True),
        ("a", 2, "x", "x", True, False, False),
        ("a", 3, "y", "x", False, True, False),
        ("a", 4, "y", "y", True, False, True),
        ("b", 1, "y", None, False, True, False),
    ]
    matrix = scores.confusion("rough")
    assert list(matrix.index) == list(matrix.columns) == ["x", "y", "(none)"]
    assert matrix.to_numpy().tolist() == [[2, 0, 0], [1, 1, 1], [0, 0, 0]]
    assert scores.errors(model="exact").empty
    assert scores.errors(model="rough").equals(scores.errors())
    with pytest.raises(scoring.InputError, match="Name one model"):
        scores.confusion()
    with pytest.raises(scoring.InputError, match="not among"):
        scoring.score(folder, models=["exact"]).errors(model="rough")


def test_the_pages_add_up_to_the_leaderboard():
    scores = scoring.score(PACKETS)
    board = scores.leaderboard().set_index("model")["page_level_accuracy"].dropna()
    assert scores.per_page().groupby("model")["right"].mean().dropna().to_dict() == approx(board.to_dict())


def test_an_image_models_answers_are_tables(images):
    scores = scoring.score(images, results=["one", "two"])
    assert rows(scores.predictions(), "id", "label") == [("1", "x"), ("2", "z"), ("3", "y")]
    assert rows(scores.per_page(), "id", "true_class", "predicted_class", "right") == [
        ("1", "x", "x", True),
        ("2", "x", "z", False),
        ("3", "y", "y", True),
        ("4", "y", None, False),
    ]
    assert scores.confusion("c").loc["y"].to_dict() == {"x": 0, "y": 1, "z": 0, "(none)": 1}
    ranked = [("1", 1, "3", False), ("1", 2, "2", True), ("3", 1, "4", True)]
    assert rows(scores.rankings(), "query", "rank", "result", "relevant") == ranked
    assert scores.predictions("r").equals(scores.rankings())
    with pytest.raises(scoring.InputError, match="Only a classifier"):
        scores.confusion("r")


def test_comparing_and_deciding_give_what_the_commands_give():
    scores = scoring.score(PACKETS)
    compared = scores.compare("title-keywords", "page-numbers").to_json()
    printed = pagelens("compare", PACKETS, "title-keywords", "page-numbers", "--json").json
    assert compared["overall"] == printed["overall"]
    decision = scores.decide(threshold=0.7, unit="document")
    printed = pagelens("decide", PACKETS, "--threshold", "0.7", "--unit", "document", "--json").json
    assert decision.to_json() == printed
    accepted = {m["model"]: m["auto_accept"]["accepted"] for m in printed["models"] if m["auto_accept"]}
    assert accepted and decision.table().set_index("model")["accepted"].dropna().to_dict() == accepted
    assert f"Use {decision.model.name}" in repr(decision)


def test_a_report_is_the_commands(folder, tmp_path):
    written = workflow.report(scoring.score(folder), tmp_path / "a.html", images=False)
    pagelens("report", folder, "--out", tmp_path / "b.html", "--no-images")
    assert written.read_bytes() == (tmp_path / "b.html").read_bytes()


def test_a_run_is_saved_as_a_result_set_that_can_be_scored(folder):
    write(folder, {"pdfs/a.pdf": pdf(4), "pdfs/b.pdf": pdf(1)})
    assert workflow.run(folder, "layout-change", dry_run=True).run is None
    outcome = workflow.run(folder, "layout-change", name="first", documents=["a"])
    assert (outcome.run.result_set, outcome.failures) == ("live/first", [])
    segments = scoring.score(folder, results="live/first").predictions()
    assert rows(segments, "document", "start_page", "end_page") == [("a", 1, 4)]


def test_models_are_ranked_on_a_metric_that_is_named(tmp_path):
    untyped = {name: [("z", *pages) for _, *pages in split] for name, split in TRUTH.items()}
    scores = scoring.score(split_folder(tmp_path, TRUTH, cuts=untyped, types=ROUGH))
    assert [model.name for model in scores.ranked("boundary_f1")] == ["cuts", "types"]
    assert [model.name for model in scores.ranked("page_level_accuracy")] == ["types", "cuts"]


def test_completion_offers_only_what_is_meant_for_users(folder, images):
    manual = text_of("reference/library.md")
    for scores in map(scoring.score, (folder, images)):
        offered = dir(scores)
        assert {"leaderboard", "compare", "confusion", "to_json"} <= set(offered)
        assert set(offered) <= set(re.findall(r"`(?:scores)?\.(\w+)", manual))
        assert all(hasattr(scores, name) for name in offered)
        assert "summary_rows" not in offered and scores.summary_rows()
        assert pickle.loads(pickle.dumps(scores)).to_json() == scores.to_json()
    assert [name for name in dir(scoring) if name[0] != "_"] == sorted(scoring.__all__)
