"""A team's own metrics reach the commands, the app and the report, and a crash in them can be found."""

import os
import subprocess
import sys
from unittest.mock import patch

import pytest

from pagelens.app import PAGES
from pagelens.components.server.launch import Launch, launch
from pagelens.scoring.core.own_code import metrics_in
from pagelens.scoring.core.settings import Settings

from support.commands import PAGELENS, pagelens
from support.folders import pdf, split_folder, table, write
from support.pages import Site

RIGHT, MERGED = [("a", 1, 2), ("b", 3, 4)], [("a", 1, 4)]
OURS = """
import math
from pagelens.scoring import Metric, Tally

def missing_segments(matches):
    costs = [25 * abs(len(true) - len(said)) for true, said in zip(matches.truth, matches.predicted)]
    return Tally.averaged(matches.documents, costs)

def wrong_labels(answers):
    return Tally.averaged(answers.images, 40.0 * ~answers.right)

COST = dict(key="rework", title="Rework", unit="USD", bounds=(0, math.inf), higher_is_better=False)
of_splitters = Metric(tally=missing_segments, **COST)
LISTED = [of_splitters, Metric(tally=wrong_labels, task="classification", **COST)]
"""
MODULES = {
    "ours.py": OURS,
    "crashes.py": OURS.replace("25 *", "open('rates.csv') *"),
    "unbounded.py": OURS.replace("math.inf", "1"),
    "needs.py": "import absent_library",
    "typo.py": "def (",
    "empty.py": "",
    "labels_only.py": "from ours import LISTED\nLISTED = LISTED[1:]",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, MODULES))
    monkeypatch.setattr(sys, "path", sys.path[:])
    truth = dict.fromkeys(["d", "東京"], RIGHT)
    yield split_folder(tmp_path / "splits", truth, old=truth, new=truth | {"東京": MERGED})
    metrics_in.cache_clear()
    for file in MODULES:
        sys.modules.pop(file.removesuffix(".py"), None)


@pytest.fixture
def images(folder):
    answers = {"labels": "xyxy", "results/s/old/predictions": "xyxy", "results/s/new/predictions": "xyxx"}
    files = {f"{name}.csv": table("id,label", enumerate(labels)) for name, labels in answers.items()}
    return write(folder.parent / "images", files)


@pytest.fixture
def start_with():
    def start(module):
        os.environ.update(Launch(settings=Settings(own_metrics=[module])).environment())
        launch.cache_clear()

    with patch.dict(os.environ):
        yield start
    launch.cache_clear()


def test_one_module_serves_each_kind_in_the_commands(folder, images):
    for benchmark, cost in ((folder, 12.5), (images, 10)):
        models = pagelens("score", benchmark, "--own-metrics=ours", "--own-metrics=ours.py", "--json").json
        assert {m["model"]: m["metrics"]["rework"] for m in models["models"]} == {"old": 0, "new": cost}
        assert f"{cost:.4f}" in pagelens("score", benchmark, "--own-metrics=ours").out
        assert pagelens("report", benchmark, "--own-metrics=ours", "--no-images", "--out=r.html").status == 0
        assert f"{cost:.2f} USD" in (folder.parent / "r.html").read_text("utf-8")


def test_an_own_metric_gates_in_its_own_unit(folder):
    gate = ("compare", folder, "old", "new", "--own-metrics=ours", "--metric=rework")
    limits = ["--max-drop=12", "--max-drop=13", "--min=12", "--min=13"]
    limits += ["--require=rework<=12", "--require=rework<=13"]
    assert [pagelens(*gate, limit).status for limit in limits] == [1, 0] * 3


@pytest.mark.parametrize(
    ("module", "words"),
    [
        ("crashes", ['crashes.py", line 6', "FileNotFoundError"]),
        ("needs", ['needs.py", line 1', "absent_library"]),
        ("typo", ['typo.py", line 1', "SyntaxError"]),
        ("unbounded", ["outside its bounds"]),
        ("empty", ["has no Metric"]),
        ("absent.module", ["There is no module"]),
        ("../ours.py", ["There is no module"]),
    ],
)
def test_a_module_that_cannot_be_used_is_no_failed_gate(folder, module, words):
    outcome = pagelens("score", folder, "--own-metrics", module)
    assert outcome.status == 2 and all(word in outcome.err for word in words), outcome.err
    assert "own_code.py" not in outcome.err and "importlib" not in outcome.err


def test_a_module_with_nothing_for_the_benchmark_gets_a_note(folder):
    notes = pagelens("score", folder, "--own-metrics=labels_only", "--json").json["notes"]
    assert "labels_only" in [note["file"] for note in notes]


def test_every_page_opens_on_an_own_metric_and_shows_its_unit(folder, images, start_with):
    start_with("ours")
    for benchmark, cost in ((folder, "12.50 USD"), (images, "10.00 USD")):
        site = Site(benchmark)
        routes = [page.route for page in PAGES if page.needs_benchmark]
        shown = {route: site.open(f"{route}?metric=rework").text() for route in routes}
        assert all(cost in shown[route] for route in ("", "compare", "briefing"))
        assert cost in site.open("briefing").text(), "also where it does not rank the models"
        assert not [route for route, text in shown.items() if "000.0%" in text or "1250.0%" in text]


def test_the_app_shows_the_traceback(folder, start_with):
    start_with("crashes")
    assert 'crashes.py", line 6' in Site(folder).open(has_fault=True).app.code[0].value


def test_a_url_cannot_name_a_module(folder):
    assert "Rework" not in Site(folder).open("?own_metrics=ours").text() and "ours" not in sys.modules


def test_a_crashed_splitter_shows_its_traceback_once(folder, capfd):
    write(folder, {f"pdfs/{name}.pdf": pdf(4) for name in ("d", "東京")})
    write(folder.parent, {"splitter.py": "def split(pdf):\n    yield {}[pdf.stem]"})
    assert pagelens("run", folder, "--model=splitter:split").err.count("KeyError") == 2
    assert capfd.readouterr().err.count('splitter.py", line 2, in split') == 1


def test_markdown_is_utf8_whatever_the_code_page(folder):
    command = [*PAGELENS, "compare", folder, "old", "new", "--markdown"]
    done = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "東京" in done.stdout.decode("utf-8")
