"""A benchmark appears whole or not at all."""

import subprocess
import sys
from pathlib import Path

import pytest

from pagelens import scoring
from pagelens.folders.new_files import add_files

from support.commands import pagelens
from support.folders import write

KILLED = """
import os, sys
from pathlib import Path
from pagelens.folders.init import init_folder

method, left = sys.argv[1], int(sys.argv[2])
real = getattr(Path, method)

def step(path, *arguments, **options):
    global left
    if ".partial" in str(path) and (left := left - 1) < 0:
        os._exit(9)  # as with SIGKILL, nothing is cleared up
    return real(path, *arguments, **options)

setattr(Path, method, step)
init_folder(Path("out"), Path("all.csv"), None, [], None)
"""


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"d{number},a,1-2\n" for number in range(6)]
    header = "document,type,pages\n"
    write(tmp_path, {"all.csv": header + "".join(rows), "two.csv": header + "".join(rows[:2])})


def kill_init(method, calls):
    assert subprocess.run([sys.executable, "-c", KILLED, method, str(calls)], check=False).returncode == 9


def finishes_cleanly():
    assert pagelens("init", "out", "--truth", "all.csv").status == 0
    return len(scoring.open_benchmark("out").documents) == 6 and not list(Path().rglob("*.partial"))


def test_a_killed_init_leaves_no_new_folder():
    kill_init("open", 3)
    assert not Path("out").exists()
    assert finishes_cleanly()


def test_a_folder_is_unchanged_by_an_init_killed_while_writing():
    pagelens("init", "out", "--truth", "two.csv")
    kill_init("open", 3)
    assert len(scoring.open_benchmark("out").documents) == 2
    assert finishes_cleanly()


def test_a_folder_is_refused_after_an_init_killed_between_two_renames():
    pagelens("init", "out", "--truth", "two.csv")
    kill_init("rename", 3)
    outcome = pagelens("check", "out")
    assert (outcome.status, "run it again" in outcome.err) == (2, True)
    assert finishes_cleanly()


def test_ctrl_c_between_two_renames_takes_them_back(tmp_path, monkeypatch):
    folder, rename = write(tmp_path / "kept", {"old": "x"}), Path.rename

    def interrupted(path, target):
        if target == folder / "b":
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        add_files({folder / "a": b"1", folder / "b": b"2"})
    assert list(folder.iterdir()) == [folder / "old"]


@pytest.mark.parametrize("link", [False, True])
def test_files_are_linked_only_where_the_caller_allows_it(link):
    add_files({Path("out/copy.csv"): Path("all.csv")}, link=link)
    assert Path("out/copy.csv").samefile("all.csv") == link
