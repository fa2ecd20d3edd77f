import shutil
import sys

import pytest

from pagelens import scoring

from support.commands import pagelens
from support.folders import PACKETS, metrics, pdf, split_folder, write

SPLIT = [("a", 1, 2), ("b", 3, 3)]
OWN = """
from pathlib import Path

def split(pdf):
    with Path("calls").open("a") as calls:
        calls.write(pdf.stem)
    if pdf.stem == "e" and not Path("mended").exists():
        raise RuntimeError("out of memory")
    return [("a", 1, 2), {"name": "b", "pages": [3]}]
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    write(tmp_path, {"own_splitter.py": OWN, **{f"b/pdfs/{name}.pdf": pdf(3) for name in "def"}})
    return split_folder(tmp_path / "b", dict.fromkeys("def", SPLIT))


def test_ones_own_function_runs_and_only_its_failures_run_again(folder, tmp_path):
    outcome = pagelens("run", folder, "--model", "own_splitter:split")
    assert outcome.status == 1 and "failed on e: RuntimeError: out of memory" in outcome.err
    write(tmp_path, {"mended": ""})
    (run,) = (folder / "results" / "live").iterdir()
    assert pagelens("run", folder, "--resume", f"live/{run.name}").status == 0
    assert (tmp_path / "calls").read_text() == "defe"
    assert metrics(folder, "own_splitter-split")["straight_through_rate"] == 1
    assert "seconds_per_document" in pagelens("score", folder).out


@pytest.mark.parametrize(
    ("flags", "config", "words"),
    [
        (["--model", "own_splitter:absent"], {}, "cannot be imported"),
        (["--model", "page-number"], {}, "There is no model"),
        (["--model", "page-numbers", "--document", "x"], {}, "No single document"),
        (["--resume", "../.."], {}, "no run"),
        ([], {}, "Name a model"),
        ([], {"models": {"mine": "own_splitter:split"}}, "config cannot run code"),
        ([], {"models": 3}, "At models"),
    ],
)
def test_a_run_that_cannot_work_does_not_start(folder, flags, config, words):
    outcome = pagelens("run", write(folder, {"benchmark_config.json": config}), *flags)
    assert (outcome.status, words in outcome.err, (folder / "results").exists()) == (2, True, False)


def named(folder, names):
    shutil.rmtree(folder / "inputs")
    rows = "".join(f"{name},a,1-3\n" for name in names)
    pdfs = {f"pdfs/{name}.pdf": pdf(3) for name in names}
    return write(folder, {"truth.csv": f"document,type,pages\n{rows}", **pdfs})


def test_every_result_has_a_name_of_its_own_that_windows_accepts(folder):
    names = [".a:b", "a-b", "a?b", "a*b", "aux", "why?", "Scan", "scan"]
    write(named(folder, names), {"benchmark_config.json": {"models": {"best?": "page-numbers"}}})
    assert pagelens("run", folder).status == 0
    assert list(scoring.score(folder).leaderboard()["answered"]) == [len(names)]
    files = {path.name.lower() for path in folder.glob("results/live/*/best-/[!.]*.json")}
    assert len(files) == len(names) and {"aux_.json", "why-.json"} < files
    assert not set("".join(files)) & set(":?*")


def test_a_run_begun_under_the_former_names_is_not_done_again(folder):
    pagelens("run", named(folder, ["why?"]), "--model", "page-numbers")
    (saved,) = folder.glob("results/live/*/*/why-.json")
    saved.rename(saved.with_name("why?.json"))
    assert "That is 0 calls" in pagelens("run", folder, "--resume", saved.parents[1].name, "--dry-run").out


def test_a_rule_run_by_name_repeats_the_bundled_result(tmp_path):
    folder = shutil.copytree(PACKETS, tmp_path / "copy")
    assert pagelens("run", folder, "--model", "page-numbers", "--document", "loan-file-02").status == 0
    saved, fresh = (
        results.predictions["loan-file-02"]
        for model, results in scoring.open_benchmark(folder).results.items()
        if model.name == "page-numbers"
    )
    assert saved == fresh
