import io
import subprocess
import sys
import threading

from pagelens.cli import terminal
from pagelens.scoring.core.progress import advance


def test_the_list_of_commands_needs_no_slow_library():
    command = [sys.executable, "-P", "-X", "importtime", "-m", "pagelens.cli.main", "--help"]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "duplicates" in ended.stdout and "typer" in ended.stderr and "numpy" not in ended.stderr


def test_a_log_hears_of_work_that_counts_no_steps(monkeypatch):
    heard = threading.Event()
    monkeypatch.setattr(terminal, "_SECONDS_BETWEEN_LOG_LINES", -1)
    monkeypatch.setattr(terminal, "complain", lambda _: heard.set())
    with terminal.showing_progress():
        assert heard.wait(600)


def test_a_terminal_shows_work_before_its_first_counted_step(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
    screen.isatty = lambda: True
    with terminal.showing_progress():
        before = screen.getvalue()
        advance("Reading [red]", 1200, 3000)
    assert (
        "Working" in before and "Reading [red]" in screen.getvalue() and "1,200 of 3,000" in screen.getvalue()
    )
