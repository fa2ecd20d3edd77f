"""`run --sweep`, and the warning on a leader that is the best of several runs."""

import html
import re
import shlex
import shutil
import sys
from unittest.mock import patch

import pytest

from pagelens import scoring, workflow
from pagelens.runners.splitting.work import SplitWork
from pagelens.scoring.wording.verdicts import optimism

from support.commands import pagelens
from support.folders import pdf, split_folder, write
from support.pages import Site
from support.retab import paid_folder

MODEL = "--model=mine:split"
CODE = """
from pathlib import Path

def split(pdf, cut=1):
    with Path("calls").open("a") as calls:
        calls.write("+")
    if cut == 2 and pdf.stem == "a" and Path("broken").exists():
        raise ValueError
    return [("x", 1, cut), ("y", cut + 1, 4)]
"""
CUTS = dict(zip("abcde", (1, 1, 2, 2, 3), strict=True))
"""The cuts 1 and 2 are each right twice. Without one of those documents, the other cut looks better."""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    write(tmp_path, {"mine.py": CODE, **{f"b/pdfs/{name}.pdf": pdf(4) for name in CUTS}})
    return split_folder(tmp_path / "b", {n: [("x", 1, cut), ("y", cut + 1, 4)] for n, cut in CUTS.items()})


def values(scores):
    return {scores.label(model): scores.value(model, scores.ranking_metric) for model in scores.ranked()}


def test_a_sweep_is_one_model_and_its_single_runs_open_from_the_history(folder):
    outcome = pagelens("run", folder, MODEL, "--name=s", "--sweep=cut=1,2,3", "--note=n")
    assert outcome.status == 0, outcome.err
    scores = scoring.score(folder)
    ((name, fair),) = values(scores).items()
    singles = values(scoring.score(folder, results=[f"live/s-cut={cut}" for cut in (1, 2, 3)]))
    assert name == "mine-split-best-cut" and fair < max(singles.values()) and not optimism(scores)
    assert len(pagelens("score", folder, "--json", "--results=all").json["models"]) == 1
    site = Site(folder)
    for address in ("", "?models=all"):
        overview = site.open(address)
        assert "leaves out" not in overview.text("verdict")
        assert len(overview.app.sidebar.multiselect[0].options) == 1
    shown = site.open("history")
    for score in (fair, max(singles.values())):
        assert f"{score:.1%}" in shown.text() and f"{score:.1%}" in outcome.out
    assert "s-cut=3 scores" in site.open(dict(shown.links("table values"))["3"]).text()

    shutil.rmtree(folder / "results/live/s")
    assert values(scoring.score(folder)) == singles


@pytest.mark.parametrize("again", [[], [MODEL, "--sweep=cut=1,2"]])
def test_a_resumed_sweep_makes_only_the_calls_that_are_left(folder, tmp_path, again):
    (tmp_path / "broken").touch()
    first = pagelens("run", folder, MODEL, "--name=s", "--sweep=cut=1,2")
    assert first.status == 1 and first.err.strip().endswith("--resume s")
    (tmp_path / "broken").unlink(), (tmp_path / "calls").unlink()
    assert "keeps its own values" in pagelens("run", folder, "--resume=s", "--sweep=cut=1,3").err
    assert pagelens("run", folder, "--resume=s", *again).status == 0
    assert (tmp_path / "calls").read_text() == "+"
    scores = scoring.score(folder)
    assert scores.coverage(*scores.models).answered == len(CUTS)
    assert not any(plan.is_unfinished for plan in scores.benchmark.runs.values())


def test_a_stopped_sweep_shows_in_the_history_and_goes_on(folder, tmp_path):
    split = SplitWork._split

    def stop_at_second_value(work, call):
        if call.model.params["cut"] == 2:
            raise KeyboardInterrupt
        split(work, call)

    with patch.object(SplitWork, "_split", stop_at_second_value):
        assert pagelens("run", folder, MODEL, "--name=s", "--sweep=cut=1,2,3").status == 130
    site = Site(folder)
    shown = site.open("history")
    assert shown.text("unfinished").endswith("--resume s") and "no fair score yet" in shown.text()
    site.open("")
    assert pagelens("run", folder, "--resume=s").status == 0
    assert len((tmp_path / "calls").read_text()) == 3 * len(CUTS)


def test_a_sweep_of_some_documents_is_scored_on_those(folder):
    out = pagelens("run", folder, MODEL, "--sweep=cut=1,2", "--document=c", "--document=d").out
    assert "cut=2 looks best, with 100.0% on the 2 of 5 documents" in out and "sweep scores 100.0%" in out


def test_a_paid_sweep_states_the_whole_bill_before_any_call(retab, tmp_path):
    paid_folder(tmp_path, retab, "de")
    bill = "6 paid calls to Retab, on 18 pages"
    assert bill in pagelens("run", tmp_path, "--sweep=n_consensus=1,2,3", "--dry-run").out
    with pytest.raises(scoring.InputError, match=bill):
        workflow.run(tmp_path, sweep="n_consensus=1,2,3")
    assert not retab.jobs and not (tmp_path / "results/live").exists()
    assert workflow.run(tmp_path, sweep="n_consensus=1,2,3", yes=True).failures == []
    assert sorted(body["n_consensus"] for body, _ in retab.jobs.values()) == [1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sweep=cut=1,1"], "2 to 50 different values"),
        (["--sweep=1,2"], "2 to 50 different values"),
        (["--sweep=cut=1,2", "--param=cut=3"], "both set"),
        (["--sweep=cut=1,2", "--sweep=other=1,2"], "one parameter"),
        (["--sweep=cut=1,2", "--model=mine:other"], "for one model"),
    ],
)
def test_a_sweep_that_cannot_work_writes_nothing(folder, options, message):
    outcome = pagelens("run", folder, MODEL, *options)
    assert outcome.status == 2 and message in outcome.err
    assert not (folder / "results/live").exists()


def test_the_best_of_several_runs_is_called_optimistic_and_the_named_command_gives_a_fair_score(folder):
    pagelens("run", folder, MODEL, "--name=first try", "--param=cut=1")
    pagelens("run", folder, MODEL, "--name=part", "--param=cut=3", "--document=a")
    assert not optimism(scoring.score(folder))
    for cut in (2, 3):
        pagelens("run", folder, MODEL, f"--name=cut+{cut}", f"--param=cut={cut}")
    before = scoring.score(folder)
    sentence = optimism(before)
    assert "best of 3 runs" in sentence and sentence in html.unescape(Site(folder).open("").text())
    assert "optimistic" in pagelens("score", folder).out
    _, _, _, *options = shlex.split(re.search("“(.*)”", sentence)[1])
    assert pagelens("run", folder, *options, "--name=fair").status == 0
    (fair,) = values(scoring.score(folder, results="live/fair")).values()
    assert fair < max(values(before).values())


def test_a_second_sweep_calls_its_model_as_the_other_commands_do(folder):
    pagelens("run", folder, MODEL, "--name=first", "--sweep=cut=1,2")
    said = pagelens("run", folder, MODEL, "--name=second", "--sweep=cut=2,3").out
    scores = scoring.score(folder)
    assert "(new)" not in said and re.search(rf"\b{scores.label(scores.models[-1])} (is|looks|and|tie)", said)
