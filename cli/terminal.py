"""What the commands print: results on standard output, and everything else on standard error."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len

from pagelens.scoring.common import progress
from pagelens.scoring.notes import Note

FAILED, UNUSABLE = 1, 2

_NOTES_SHOWN = 12
_SECONDS_BETWEEN_LOG_LINES = 5


def printable(text: str) -> str:
    """The text on one line and without control characters, which a terminal would act on."""
    return "".join(c if c.isprintable() or c == "\xa0" else c.encode("unicode_escape").decode() for c in text)


def say(text: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding))


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(content: object) -> None:
    print(json.dumps(content, allow_nan=False))


def print_table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> None:
    """The first row is the header. Nothing is cut to fit the window, so that a pipe gets it all."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in [cells[0], ["-" * width for width in widths], *cells[1:]]:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [cell + gaps[i] if i < text_columns else gaps[i] + cell for i, cell in enumerate(row)]
        say("  ".join(padded).rstrip())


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
