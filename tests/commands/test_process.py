"""The command as a real process: closed pipes, full disks and signals."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pagelens.cli.process import on_interrupt

from support.app import answers, free_port, view_command
from support.commands import PAGELENS
from support.folders import pdf, split_folder, write
from support.waiting import PATIENCE, started, wait_until

pytestmark = pytest.mark.skipif(os.name == "nt", reason="These are POSIX's pipes, limits and signals.")

SPLITTER = """
import sys

def split(pdf):
    print("noise " * 9999, flush=True)
    print("noise", file=sys.stderr)
    sys.stdout.buffer.write(b"noise" * 9999)
    return [("a" * 2000, 1, 1)]
"""


@pytest.fixture
def folder(tmp_path):
    split_folder(tmp_path, {"d": [("a", 1, 1)]})
    return write(tmp_path, {"pdfs/d.pdf": pdf(1), "noisy.py": SPLITTER})


def after(set_up, *arguments, **options):
    """Run the command in a process that has first run the code `set_up`."""
    code = f"{set_up}\nfrom pagelens.cli.main import main\nmain()"
    return subprocess.run(
        [sys.executable, "-P", "-c", code, *arguments],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        **options,
    )


@pytest.mark.parametrize(
    ("arguments", "status"), [("run . --model noisy:split", 0), ("score nowhere", 2), ("--help", 0)]
)
def test_closed_pipes_change_no_exit_status_and_fail_no_document(folder, arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as closed:
        found = subprocess.call([*PAGELENS, *arguments.split()], stdout=closed, stderr=closed, cwd=folder)
    assert found == status


def test_the_app_is_served_when_nobody_reads_its_output(folder):
    port = free_port()
    with started(view_command(port, folder), stdout=subprocess.PIPE) as server:
        server.stdout.close()
        wait_until(lambda: server.poll() is not None or answers(port))
        assert answers(port) and server.poll() is None


def test_a_file_that_has_no_room_is_named(folder):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    quiet = "import sys; sys.dont_write_bytecode = True"
    ended = after(f"{limit}\n{quiet}", "run", ".", "--model=noisy:split", cwd=folder)
    assert ended.returncode == 2 and "noisy-split/d.json: File too large." in ended.stderr
    assert "--resume" in ended.stderr and not list(folder.rglob("*.partial"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a device that is always full.")
def test_output_to_a_full_disk_is_an_error(folder):
    full = "import os; os.dup2(os.open('/dev/full', os.O_WRONLY), 1)"
    no_progress = "from pagelens.cli import terminal; terminal._SECONDS_BETWEEN_LOG_LINES = float('inf')"
    ended = after(f"{full}\n{no_progress}", "check", folder)
    assert (ended.returncode, ended.stderr) == (2, "Standard output: No space left on device.\n")


@pytest.mark.parametrize("module", ["typer", "pagelens.runners.run"])
def test_ctrl_c_during_an_import_prints_nothing(folder, module):
    interrupting = f"""
import signal, sys

class Finder:
    def find_spec(name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("as compiled libraries do") from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder)
"""
    ended = after(interrupting, "run", folder)
    assert (ended.returncode, ended.stderr) == (130, "")


def test_under_nohup_a_hang_up_stays_ignored():
    seen, former = [], signal.signal(signal.SIGHUP, signal.SIG_IGN)
    with on_interrupt(lambda: seen.append("stop")):
        signal.raise_signal(signal.SIGHUP)
        signal.raise_signal(signal.SIGTERM)
    signal.signal(signal.SIGHUP, former)
    assert seen == ["stop"]
