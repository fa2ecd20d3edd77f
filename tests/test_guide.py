import sys
from pathlib import Path

from support.folders import pdf, write
from support.manual import DOCS, commands, examples, run
from support.trial import trial_files


def test_the_guides_commands_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(write(trial_files(tmp_path), {"march/c.pdf": pdf(4), "march/d.pdf": pdf(5)}))
    monkeypatch.setattr(sys, "path", list(sys.path))
    launches = []
    monkeypatch.setattr("pagelens.cli.view._start_server", lambda launch, *_, **__: launches.append(launch))
    printed = {}
    for page in sorted((DOCS / "guide").glob("*.md")):
        for language, file in (("python", "mine.py"), ("json", "trial/benchmark_config.json")):
            for example in examples(page, language):
                Path(file).write_text(example)
        printed |= {line: outcome.out for line in commands(page) if (outcome := run(line))}

    assert "Use reducto" in printed["pagelens decide trial"]
    assert [launch.reviewer for launch in launches[:2]] == [None, "Dana"]
    assert all(Path(name).exists() for name in ("corrected.xlsx", "report.html", "deck.pptx"))
    assert "reducto" not in Path("outside.html").read_text("utf-8")
