"""Named runs of the user's own function, and their history."""

import json
import subprocess
import sys
from contextlib import suppress
from unittest.mock import patch

import psutil
import pytest

from pagelens import scoring

from support.commands import pagelens
from support.folders import pdf, split_folder, write
from support.pages import Site
from support.waiting import wait_until, workers_clock

SPLIT = [("a", 1, 2), ("b", 3, 3)]
MODEL = "--model=experiment:split"
CODE = """
import os, subprocess, sys, time
from pathlib import Path

with Path("loads").open("a") as loads:
    loads.write("+")

def split(pdf, cut=2, fault="", **rest):
    Path("rest").write_text(repr(rest))
    if pdf.stem == "e" and fault == "exit":
        os._exit(3)
    if pdf.stem == "e" and fault == "kill":
        os.kill(os.getpid(), 9)
    if pdf.stem == "e" and fault == "hang":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        Path(f"hanging-{os.getpid()}-{child.pid}").touch()
        time.sleep(600)
    return [("a", 1, cut, 0.75), {"type": "b", "start_page": cut + 1, "end_page": 3, "confidence": "low"}]

def strict(pdf): ...
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    write(tmp_path, {"experiment.py": CODE, **{f"b/pdfs/{name}.pdf": pdf(3) for name in "def"}})
    return split_folder(tmp_path / "b", dict.fromkeys("def", SPLIT))


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.run(
        ["git", *identity, *arguments], check=True, capture_output=True, text=True
    ).stdout.strip()


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


def recorded(folder, run):
    return json.loads((folder / "results/live" / run / ".run.json").read_text())


def test_a_run_keeps_its_name_note_parameters_commit_and_confidences(folder, tmp_path):
    git("init"), git("add", "experiment.py"), git("commit", "-m", "Begin")
    params = ["--param=cut=1", "--param=zip=007", "--param=on=true", "--param=eq=a=b", "--param=x=NaN"]
    assert pagelens("run", folder, MODEL, "--name=first try", "--note=A note", *params).status == 0
    assert (tmp_path / "rest").read_text() == "{'zip': '007', 'on': True, 'eq': 'a=b', 'x': 'NaN'}"
    assert (tmp_path / "loads").read_text() == "+"
    record = recorded(folder, "first try")
    (model,) = record["models"].values()
    assert (record["note"], model["params"]["cut"]) == ("A note", 1)
    assert (model["code"]["commit"], model["code"]["has_uncommitted_changes"]) == (
        git("rev-parse", "HEAD"),
        False,
    )
    (results,) = scoring.open_benchmark(folder).results.values()
    assert [segment.confidence for segment in results.predictions["d"]] == [0.75, "low"]

    write(tmp_path, {"experiment.py": CODE + "# changed"})
    assert "Changed: " in pagelens("run", folder, MODEL, "--name=second", *params).out
    assert recorded(folder, "second")["models"]["experiment-split"]["code"]["has_uncommitted_changes"]


def test_a_run_ends_with_its_score_and_the_change_and_only_repeats_have_a_spread(folder):
    first = pagelens("run", folder, MODEL, "--name=z", "--param=cut=1", "--note=<b>Early</b> cut").out
    assert "typed_iou_f1 0.0000. There is no earlier run" in first
    second = pagelens("run", folder, MODEL, "--name=y").out
    assert "typed_iou_f1 1.0000, +1.0000 since z." in second and "cut (1 → not set)" in second
    shown = Site(folder).open("history")
    assert "spread" not in " ".join(shown.blocks) and "noise" not in shown.text()
    assert "&lt;b&gt;Early" in shown.blocks["table runs"]
    ((_, address),) = shown.links("pair")
    assert "y looks better than z, with 100.0% against 0.0%" in Site(folder).open(address).text("verdict")

    assert "same setup" in pagelens("run", folder, MODEL, "--name=x").out
    assert scoring.open_benchmark(folder).result_sets == ["live/z", "live/y", "live/x"]
    assert "Over 2 runs with the same" in Site(folder).open("history").text()
    trial = pagelens("run", folder, MODEL, "--document=d").out
    assert "1.0000 on the 1 of 3 documents that it answered, +0.0000 since x" in trial


def test_history_marks_a_stopped_run_and_opens_on_the_latest_finished_pair(folder):
    pagelens("run", folder, MODEL, "--name=v3")
    worse = "v4 looks worse than v3, with 0.0% against 100.0%"
    assert worse in pagelens("run", folder, MODEL, "--name=v4", "--param=cut=1").out

    def stop_after_one(steps, *_):
        steps[0].do()
        raise KeyboardInterrupt

    with patch("pagelens.runners.execute._take_steps", stop_after_one):
        pagelens("run", folder, MODEL, "--name=v5")
    shown = Site(folder).open("history")
    assert worse in shown.text("pair") and "--resume v5" in shown.text("unfinished")
    assert "v5 (unfinished)" in shown.text("table runs") and "v4 (unfinished)" not in shown.text()

    pagelens("run", folder, "--resume=v5")
    shown = Site(folder).open("history")
    assert "v5 looks better than v4" in shown.text("pair") and "unfinished" not in shown.text()


@pytest.mark.parametrize(
    ("fault", "words"),
    [("exit", "exit status 3"), ("kill", "memory runs out"), ("hang", "no answer in 2 seconds")],
)
def test_a_crash_or_a_hang_costs_one_document_also_when_resumed(folder, tmp_path, fault, words):
    def hanging(which):
        """The workers that hang, or their children, as far as they are alive."""
        return any(is_alive(int(path.name.split("-")[which])) for path in tmp_path.glob("hanging-*"))

    for flags in ([MODEL, "--name=r", f"--param=fault={fault}", "--timeout=2"], ["--resume=r"]):
        with workers_clock(lambda: hanging(1)):
            outcome = pagelens("run", folder, *flags)
        assert outcome.status == 1 and "failed on e: " in outcome.err and words in outcome.err
        assert sorted(path.stem for path in folder.glob("results/live/r/*/[!.]*.json")) == ["d", "f"]
    wait_until(lambda: not hanging(2))


def test_a_run_that_is_resumed_with_other_code_says_so_and_is_no_repeat(folder, tmp_path):
    pagelens("run", folder, MODEL, "--name=r", "--param=fault=exit")
    write(tmp_path, {"experiment.py": CODE.replace("os._exit(3)", "pass")})
    outcome = pagelens("run", folder, "--resume=r", "--note=Mended")
    assert outcome.status == 0 and "mixes two versions" in outcome.err
    assert recorded(folder, "r")["note"] == "Mended"
    assert "do not show whether" in pagelens("run", folder, MODEL, "--param=fault=exit").out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--model=experiment:absent", "--dry-run"], "cannot be imported"),
        (["--model=crashing:split", "--dry-run"], "cannot be loaded. Its process crashed"),
        (["--model=experiment:strict", "--param=cut=1", "--dry-run"], "unexpected keyword argument 'cut'"),
        ([MODEL, "--name=TAKEN"], "already a run “taken”"),
        ([MODEL, "--name=../up"], "cannot name"),
        ([MODEL, "--name="], "cannot name"),
        ([MODEL, "--name=con"], "cannot name"),
        ([MODEL, "--param=cut"], "KEY=VALUE"),
        ([MODEL, "--timeout=0"], "above 0"),
        ([MODEL, "--fine-tune"], "does not apply"),
        ([MODEL, "--train-where=a=b"], "not trained"),
        (["--model=page-numbers", "--param=cut=1"], "no parameter"),
    ],
)
def test_what_cannot_work_is_refused(folder, tmp_path, flags, words):
    write(
        tmp_path, {"crashing.py": "import os; os._exit(1)", "b/results/live/taken/.run.json": {"models": {}}}
    )
    outcome = pagelens("run", folder, *flags)
    assert outcome.status == 2 and words in outcome.err
    assert [path.name for path in (folder / "results/live").iterdir()] == ["taken"]
