"""A run's folder, and the record in it that lets it be resumed."""

import itertools
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from pagelens.folders.inputs import file_stem, portable
from pagelens.scoring.base.benchmark import LIVE, folder_name
from pagelens.scoring.core.notes import InputError, examples, quoted
from pagelens.scoring.core.run_record import Model, Plan
from pagelens.scoring.readers.formats.files import children, is_visible
from pagelens.scoring.readers.result_sets import RECORD_FILE, TIMESTAMP, read_plan
from pagelens.storage import write_atomic

_DONE = ".done"
_LONGEST_NAME = 80


class CallError(Exception):
    """Why one document got no answer. The run goes on."""


def by_folder(models: Iterable[tuple[str, Model]]) -> dict[str, Model]:
    """The folder name for each model's label."""
    found: dict[str, Model] = {}
    for label, model in models:
        name = portable(file_stem(folder_name(label).lstrip(".-~"), "model"))
        if found.setdefault(name, model) != model:
            raise InputError(f"Two models would share the folder {quoted(name)}. Give them other labels.")
    return found


def check_name(benchmark: Path, name: str) -> None:
    """A run's name is that of its folder, so it must be new, and valid on every system."""
    is_plain = name == portable(folder_name(name)).strip() and name.isprintable() and is_visible(name)
    if not (is_plain and 0 < len(name) <= _LONGEST_NAME):
        raise InputError(
            f"{quoted(name)} cannot name a run's folder. Use at most {_LONGEST_NAME} letters, digits, "
            "spaces, dots and hyphens, and begin and end with a letter or digit."
        )
    for path in children(benchmark / "results" / LIVE):
        if path.name.casefold() == name.casefold():
            raise _name_is_taken(path.name, benchmark)


def _name_is_taken(name: str, benchmark: Path) -> InputError:
    advice = f"Choose another --name, or finish that run with --resume {shlex.quote(name)}."
    return InputError(f"There is already a run {quoted(name)}. {advice}", benchmark)


def located(encoder: str) -> str:
    """Make a local model's path absolute, so that the run can be resumed from any folder."""
    path = Path(encoder).expanduser()
    return str(path.resolve()) if path.is_dir() else encoder


def is_done(folder: Path, version: str) -> bool:
    """Whether the results in a folder were made from this version of their input."""
    return (folder / _DONE).is_file() and (folder / _DONE).read_text() == version


def mark_done(folder: Path, version: str) -> None:
    write_atomic(folder / _DONE, version)


@dataclass(frozen=True)
class Run:
    folder: Path
    plan: Plan

    @classmethod
    def start(cls, benchmark: Path, plan: Plan, name: str | None = None) -> Self:
        """Make the run's folder. Without a name, it is named by the time."""
        now = datetime.now(UTC)
        stamp = now.strftime(TIMESTAMP)
        numbered = (f"{stamp}-{attempt}" for attempt in itertools.count(2))
        for candidate in [name] if name else itertools.chain([stamp], numbered):
            folder = benchmark / "results" / LIVE / candidate
            try:
                folder.mkdir(parents=True)
            except FileExistsError:
                if not folder.exists():  # one of its parents is a file
                    raise
            else:
                return cls(folder, plan).recorded(
                    plan.model_copy(update={"started": now}), is_unfinished=True
                )
        raise _name_is_taken(str(name), benchmark)

    @classmethod
    def find(cls, benchmark: Path, run_id: str) -> Self:
        folders = children(benchmark / "results" / LIVE)
        runs = {path.name: path for path in folders if (path / RECORD_FILE).exists()}
        if not (folder := runs.get(run_id.strip("/").removeprefix(f"{LIVE}/"))):
            known = examples(list(runs)[::-1], 5) or "none"
            raise InputError(
                f"There is no run {quoted(run_id)} to resume. The folder has {known}.", benchmark
            )
        return cls(folder, read_plan(folder))

    @property
    def result_set(self) -> str:
        return f"{LIVE}/{self.folder.name}"

    def recorded(self, plan: Plan, *, is_unfinished: bool) -> Self:
        """The run with this plan in its record."""
        plan = plan.model_copy(update={"is_unfinished": is_unfinished})
        write_atomic(self.folder / RECORD_FILE, plan.model_dump_json(indent=1))
        return type(self)(self.folder, plan)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Lock the run, so that two processes cannot both pay for a document.

        The lock ends with the process.
        """
        lock = FileLock(self.folder / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise InputError("Another process is working on this run.", self.folder) from error
        try:
            yield
        finally:
            lock.release()
