"""What the commands print: results on standard output, and everything else on standard error."""

import io
import json
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from pagelens.scoring.core import progress
from pagelens.scoring.core.display import aligned, printable
from pagelens.scoring.core.notes import InputError, Note
from pagelens.scoring.core.own_code import CrashedCodeError

FAILED, UNUSABLE = 1, 2

_NOTES_SHOWN = 12
_SECONDS_BETWEEN_LOG_LINES = 5


def say(text: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding))


def print_markdown(text: str) -> None:
    """In UTF-8, which GitHub expects. Windows would write redirected output in its local code page."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    for line in text.split("\n"):
        say(line)


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr)


def end_with(error: Exception) -> NoReturn:
    """Exit with a message. An error that is a fault of pagelens itself is raised again."""
    match error:
        case InputError():
            complain(str(error))
        case CrashedCodeError():
            for line in [str(error), *error.traceback.splitlines()]:
                complain(line)
        case OSError():
            complain(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        case MemoryError():
            complain(
                "There is not enough memory for this input. Try one result set at a time, with --results."
            )
        case _:
            raise error
    sys.exit(UNUSABLE)


def print_json(content: object) -> None:
    print(json.dumps(content, allow_nan=False))


def print_table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> None:
    """The first row is the header. Nothing is cut to fit the window, so that a pipe gets it all."""
    for line in aligned(rows, text_columns):
        say(line)


def print_notes(notes: Iterable[Note]) -> None:
    ordered = sorted(notes, key=lambda note: not note.problem)
    for note in ordered[:_NOTES_SHOWN]:
        say(f"Note: {note}")
    if len(ordered) > _NOTES_SHOWN:
        say(f"There are {len(ordered) - _NOTES_SHOWN:,} more notes. `pagelens check` lists them all.")


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.4f}"


@contextmanager
def showing_progress() -> Iterator[None]:
    """Show that work goes on: with a bar for each counted step, or in a log with an occasional line."""
    with _bars() if sys.stderr.isatty() else _log_lines() as listener, progress.listening(listener):
        yield


@contextmanager
def _bars() -> Iterator[progress.Listener]:
    from rich.console import Console  # slow to import
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    name, count = (TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[count]}"))
    columns = (name, BarColumn(), count, TimeRemainingColumn())
    console, tasks = Console(stderr=True, soft_wrap=True), {}
    bars = Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty())
    waiting = bars.add_task("Working", total=None, count="")

    def listen(task: str, done: int, total: int) -> None:
        if task not in tasks:
            tasks[task] = bars.add_task(printable(task), count="", visible=False)
        bars.update(
            tasks[task], completed=done, total=total, count=f"{done:,} of {total:,}", visible=done < total
        )
        bars.update(waiting, visible=done == total)

    with bars:
        yield listen


@contextmanager
def _log_lines() -> Iterator[progress.Listener]:
    started = logged = time.monotonic()
    ended = threading.Event()

    def listen(task: str, done: int, total: int) -> None:
        nonlocal logged
        if time.monotonic() - logged >= _SECONDS_BETWEEN_LOG_LINES:
            logged = time.monotonic()
            complain(f"{task}: {done:,} of {total:,}")

    def break_silence() -> None:
        nonlocal logged
        while not ended.wait(1):
            if time.monotonic() - logged >= _SECONDS_BETWEEN_LOG_LINES + 1:  # a counted step goes first
                logged = time.monotonic()
                complain(f"Working: {time.monotonic() - started:,.0f} s so far")

    threading.Thread(target=break_silence, daemon=True).start()
    try:
        yield listen
    finally:
        ended.set()
