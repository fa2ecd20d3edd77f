"""What the commands print: results on standard output, and everything else on standard error."""

import io
import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from pagelens.scoring.core import progress
from pagelens.scoring.core.display import aligned, printable
from pagelens.scoring.core.notes import Note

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
    """Show a progress bar for slow work, or an occasional line if standard error is not a terminal."""
    started = logged = time.monotonic()
    bar, tasks = None, {}

    def listen(task: str, done: int, total: int) -> None:
        nonlocal bar, logged
        now = time.monotonic()
        if not sys.stderr.isatty():
            if now - logged >= _SECONDS_BETWEEN_LOG_LINES:
                logged = now
                complain(f"{task}: {done:,} of {total:,}")
            return
        if bar is None and now - started > 0.5:
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

            name = TextColumn("{task.description}", markup=False)
            columns = (name, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
            bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            bar.start()
        if bar is not None:
            if task not in tasks:
                tasks[task] = bar.add_task(printable(task))
            bar.update(tasks[task], completed=done, total=total, visible=done < total)

    try:
        with progress.listening(listen):
            yield
    finally:
        if bar is not None:
            bar.stop()
