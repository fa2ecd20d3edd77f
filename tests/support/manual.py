"""The pages of the manual, and the examples in them."""

import re
import shlex
import shutil

from support.commands import pagelens
from support.folders import ROOT

DOCS = ROOT / "docs"


def text_of(page):
    return (DOCS / page).read_text("utf-8")


def examples(page, language):
    return re.findall(f"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def commands(page):
    return [line for block in examples(page, "sh") for line in block.splitlines()]


def run(line):
    """A command must end with status 0, unless its comment names another."""
    program, *arguments = shlex.split(line, comments=True)
    if program == "cp":
        shutil.copy(*arguments)
        return None
    assert program == "pagelens"
    outcome, stated = pagelens(*arguments), re.search(r"# exit status (\d)", line)
    assert outcome.status == (int(stated[1]) if stated else 0), (line, outcome.out, outcome.err)
    return outcome
