import json

import pytest

from pagelens import scoring
from pagelens.components.state.events import Event

from support.folders import table, write
from support.pages import Site

SAID = table("id,label", enumerate("xyxyxy"))


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr("pagelens.components.state.editing.is_editable", lambda _: True)
    labels = table("id,label", enumerate([*"xyxyy", ""]))
    return Site(write(tmp_path, {"labels.csv": labels, "results/s/a/predictions.csv": SAID}))


def send(shown, event, **edit):
    return shown.handlers["label grid"](Event(event, {"edits": [{"revision": 0} | edit]}))


def log(folder):
    return [json.loads(line) for line in (folder / "corrections.jsonl").read_text().splitlines()]


def test_a_draft_is_scored_once_accepted_and_records_its_source(site, tmp_path):
    shown = site.open("review")
    assert scoring.score(tmp_path).leaderboard()["accuracy"][0] == 4 / 5
    send(shown, "one", id="5", label="y")
    assert scoring.score(tmp_path).leaderboard()["accuracy"][0] == 5 / 6
    assert log(tmp_path)[0].items() >= {"draft": "y", "draft_source": "s/a", "confirmed": True}.items()


def test_the_second_reviewer_is_told_and_a_repeated_event_is_stored_once(site, tmp_path):
    first, second = site.open("review?list=suspects"), site.open("review?image=4")
    for _ in range(2):
        assert send(first, "one", id="4", label="x")["4"]["decision"]["label"] == "x"
    assert send(second, "two", id="4", excluded=True)["4"]["conflict"]
    for _ in range(2):
        assert send(first, "three", id="4", undo=True, revision=1)["4"]["decision"] is None
    assert [line["event"] for line in log(tmp_path)] == ["one", "three"]


def test_only_the_images_on_which_two_reviewers_differ_are_held_back(site, tmp_path):
    shown = site.open("review")
    send(shown, "one", id="0", label="y")
    send(shown, "two", id="1", label="x")
    edits = [{"id": name, "label": "x", "revision": 0} for name in "012"]
    for _ in range(2):
        reply = shown.handlers["label grid"](Event("three", {"edits": edits}))
        assert [(s["conflict"], s["decision"]["label"]) for s in reply.values()] == [
            (True, "y"),
            (False, "x"),
            (False, "x"),
        ]
    assert [line["id"] for line in log(tmp_path)] == ["0", "1", "1", "2"]


def test_an_unknown_image_is_named(site):
    assert "no image “nine”" in site.open("review?image=nine").text()
