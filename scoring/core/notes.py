"""How pagelens speaks about input: notes for what it scored anyway, an error for what it cannot use."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal, Self

Role = Literal["truth", "result"]

REPEATS_TRUTH = "This result is identical to the truth. Make sure that it is not a copy of the truth."


@dataclass(frozen=True)
class Note:
    """Something about a file that the user should know. `problem` is false where nothing needs mending."""

    file: str
    message: str
    problem: bool = True

    def __str__(self) -> str:
        return f"{self.file}: {self.message}" if self.file else self.message


@dataclass(frozen=True)
class Choice:
    """What the user could choose to make a table readable.

    A message advises only what works everywhere, which is to change the file. A front end that can take
    the choice adds its own advice: `init` names a flag, and the Open page shows a select box.
    """

    column: str | None
    """The column whose header is in question, or None if the sheet is."""
    candidates: tuple[str, ...]
    role: Role | None = None
    is_optional: bool = False
    """Whether the table may lack the column. A blank header then says that it does."""


class InputError(ValueError):
    """Input that cannot be used. The message gives the place and the fix."""

    def __init__(self, message: str, file: Path | str = "", choice: Choice | None = None) -> None:
        self.note = Note(str(file), message)
        self.choice = choice
        super().__init__(str(self.note))

    def at(self, place: str, file: Path | str = "") -> Self:
        """The same error, told where it arose."""
        return type(self)(f"{place}: {self.note.message}", file or self.note.file, self.choice)


class LimitError(InputError):
    """Input past one of the stated limits."""


def relative_to(folder: Path, notes: Iterable[Note]) -> tuple[Note, ...]:
    """The notes without repeats, their files named from the benchmark's folder."""

    def shorten(file: str) -> str:
        path = Path(file)
        return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else file

    return tuple(replace(note, file=shorten(note.file)) for note in dict.fromkeys(notes))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = str(value)
    return f"“{text if len(text) <= 120 else text[:119] + '…'}”"


def examples(values: Collection[object], limit: int = 3) -> str:
    shown = ", ".join(quoted(value) for value in islice(values, limit))
    return shown if len(values) <= limit else f"{shown} and {len(values) - limit:,} more"
