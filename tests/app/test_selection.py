"""The sidebar and the search box say so when they cannot do what the URL asks."""

import html
import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from pagelens import scoring

from support.folders import split_folder, table, write
from support.waiting import PATIENCE

SCRIPT = """
from pathlib import Path
import streamlit as st
from pagelens.components import blocks
from pagelens.components.frame import sidebar
from pagelens.components.state.benchmarks import OpenFolder
from pagelens.pages import classification, retrieval
from pagelens.views.scene import NoPictures, Scene

scores = sidebar.pick_scores(OpenFolder(Path({folder!r})).load())
st.session_state["ranked_by"] = scores.ranking_metric.key
if {page!r}:
    partition = st.query_params.get("partition", scores.partitions[0])
    globals()[{page!r}].draw(Scene(scores, NoPictures(), partition, {{}}))
"""


@pytest.fixture
def show(monkeypatch):
    """Opens the sidebar and a page. The HTML of each block comes out as the text of an `st.text`."""
    import streamlit as st

    monkeypatch.setattr(
        "pagelens.components.blocks.show", lambda key, *parts, **_: st.text(json.dumps([key, "".join(parts)]))
    )

    def opened(folder, page="", **query):
        app = AppTest.from_string(SCRIPT.format(folder=str(folder), page=page), default_timeout=PATIENCE)
        app.query_params.update(query)
        assert not app.run().exception
        return app

    return opened


def block(app, key):
    return html.unescape(dict(json.loads(text.value) for text in app.text).get(key, ""))


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


@pytest.fixture
def untyped(tmp_path):
    segments = {"d": [(None, 1, 2), (None, 3, 4)]}
    return split_folder(tmp_path, segments, a=segments, b={"d": [(None, 1, 4)]})


def test_only_metrics_that_apply_are_offered(show, untyped):
    app = show(untyped)
    offered = labelled(app.selectbox, "Rank by").options
    scores = scoring.score(untyped)
    assert scores.metric("boundary_f1").title in offered
    assert scores.metric("page_level_accuracy").title not in offered
    assert not block(app, "selection notice")


@pytest.mark.parametrize(
    ("metric", "reason"),
    [("page_level_accuracy", "does not apply"), ("x", "has no metric “x”")],
)
def test_a_metric_in_the_url_that_does_not_apply_gets_a_sentence(show, untyped, metric, reason):
    app = show(untyped, metric=metric)
    assert reason in block(app, "selection notice")
    assert app.session_state["ranked_by"] == show(untyped).session_state["ranked_by"]


def test_removing_the_last_choice_gets_a_sentence(show, untyped):
    app = show(write(untyped, {"results/t/other.csv": "document,pages\nd,1-4\n"}))
    labelled(app.multiselect, "Models").set_value([]).run()
    assert "At least one model is needed" in block(app, "selection notice")
    assert len(labelled(app.multiselect, "Models").value) == 3
    models = labelled(app.multiselect, "Models")
    models.set_value(models.value[:1]).run()
    assert "At least one" not in block(app, "selection notice")


@pytest.mark.parametrize(
    ("query", "sentence", "count"),
    [
        ({"models": "s/x"}, "no results “s/x”, so other models are shown.", 2),
        ({"models": ["s/x", "s/a"]}, "no results “s/x”.", 1),
        ({"sets": "old"}, "no results “old”, so other models are shown.", 2),
    ],
)
def test_a_link_to_results_that_are_gone_gets_a_sentence(show, untyped, query, sentence, count):
    app = show(untyped, **query)
    assert sentence in block(app, "selection notice")
    assert len(labelled(app.multiselect, "Models").value) == count


@pytest.fixture
def images(tmp_path):
    paths = {"517+-67": "a/517+-67.jpg", "q": "a/scan.png", "t": "b/scan.png", "never": "b/Other.tif"}
    ranked = [(query, 1, "never") for query in ("517+-67", "q", "t")]
    return write(
        tmp_path,
        {
            "labels.csv": table("id,path,label", [(name, path, path[0]) for name, path in paths.items()]),
            "partitions/p1.csv": "id,role\n517+-67,test\nq,test\nt,train\nnever,train\n",
            "partitions/p2.csv": "id,role\n517+-67,train\nq,train\nt,test\nnever,train\n",
            "results/s/m/predictions.csv": table("id,label", [(name, "a") for name in paths]),
            "results/s/m/rankings.csv": table("query,rank,result", ranked),
        },
    )


@pytest.mark.parametrize("page", ["retrieval", "classification"])
def test_the_box_finds_an_image_or_says_why_it_cannot(show, images, page):
    app = show(images, page, true="b")

    def search(text):
        assert not labelled(app.text_input, "Find an image").set_value(text).run().exception
        return block(app, "searched image")

    for text in ["517+-67", "517 -67", " 517+-67.JPG ", "C:\\scans\\a\\517+-67.jpg"]:
        found = search(text)
        assert "<figure" in found
        assert "517+-67" in found
    assert "No image has the id or file name “nothing”." in search("nothing")
    assert "2 images have the name “scan.png”" in search("scan.png")
    assert "image=517%2B-67" in search("517")
    assert "No partition has it as a test image" in search("other")

    reason = search("b/scan")
    assert "“t” is a training image in partition “p1”" in reason
    link = urlsplit(re.search(r'href="(.+?)"', reason)[1])
    assert link.path == f"./{page}"
    assert "<figure" in block(show(images, page, **dict(parse_qsl(link.query))), "searched image")

    labelled(app.button, "Clear the search").click().run()
    assert not block(app, "searched image")


def test_the_baseline_is_the_configs_unless_the_url_names_another_or_none(show, untyped):
    write(untyped, {"benchmark_config.json": json.dumps({"baseline": "b", "names": {"b": "Old"}})})
    a, b = map(str, scoring.score(untyped).models)
    for query, chosen in (({}, b), ({"baseline": a}, a), ({"baseline": "(none)"}, "(none)")):
        box = labelled(show(untyped, **query).selectbox, "In use today")
        assert (box.value, box.options) == (chosen, ["(none)", "a", "Old"])
