"""Next month's documents: a new batch, and a review that gives them a fair score."""

import json

import pytest

from pagelens import scoring

from support.commands import pagelens
from support.folders import pdf, table, write
from support.manual import run
from support.pages import Site

OLD, NEW = ["old-1", "old-2"], [f"new-{number}" for number in range(9)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A labelled batch and a new one, before the review."""
    monkeypatch.chdir(tmp_path)
    header = "document,type,start_page,end_page"
    for month, names in (("february", OLD), ("march", NEW)):
        write(tmp_path, {f"{month}/{name}.pdf": pdf(2) for name in names})
    write(tmp_path, {"truth.csv": table(header, [(name, "a", 1, 2) for name in OLD])})
    run("pagelens init trial --truth truth.csv --pdfs february --batch february")
    run("pagelens init trial --pdfs march --batch march")
    run("pagelens run trial --model layout-change")
    return tmp_path / "trial"


def test_a_few_labels_in_the_offered_order_stand_for_their_batch(folder, monkeypatch):
    again = pagelens("init", folder, "--pdfs", "march", "--batch", "april")
    assert "No document is new" in again.out + again.err
    benchmark = scoring.open_benchmark(folder)
    batches = dict(zip(benchmark.item_names, benchmark.attributes["batch"], strict=True))
    assert batches == dict.fromkeys(OLD, "february") | dict.fromkeys(NEW, "march")

    monkeypatch.setattr("pagelens.components.state.editing.is_editable", lambda *_: True)
    site = Site(folder)
    [(_, address)] = site.open("review").links("sample")
    order = site.open(address).app.session_state["review_order"][1]
    assert sorted(order) == NEW != order
    for name in order[:3]:
        line = {"document": name, "sub_documents": [{"type": "a", "start_page": 1, "end_page": 2}]}
        with (folder / "corrections.jsonl").open("a") as log:
            print(json.dumps(line), file=log)

    progress = scoring.score(folder, where=["batch=march"]).progress
    assert (progress.reviewed, progress.total, progress.is_random) == (3, 9, True)
    slices = pagelens("score", folder, "--by=batch", "--json").json["models"][0]["slices"]
    assert {one["value"]: one["count"] for one in slices} == {"february": 2, "march": 3}
