"""A run's folder, and the record in it that lets it be resumed."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel

from pagelens.folders.inputs import file_stem, portable
from pagelens.scoring.benchmark import folder_name
from pagelens.scoring.notes import InputError, examples, quoted
from pagelens.scoring.readers.formats.files import children, read_json
from pagelens.scoring.readers.result_sets import LIVE
from pagelens.scoring.readers.shapes import validated
from pagelens.storage import write_atomic

_RECORD, _DONE = ".run.json", ".done"


class CallError(Exception):
    """Why one document got no answer. The run goes on."""


class Model(BaseModel):
    name: str
    options: dict[str, Any] = {}
    """The other options that affect its answers. With them, a resumed run notices a changed config."""
    family: str = ""
    """The prefix of a splitter such as `learned:x`, which tells it from a function of the same name."""


class Plan(BaseModel):
    format: Literal[1] = 1
    models: dict[str, Model]
    """By the name of each one's folder."""
    documents: list[str] = []
    """Empty for all."""
    where: list[str] = []
    """The conditions that select the test images or the queries."""


def by_folder(models: Iterable[tuple[str, Model]]) -> dict[str, Model]:
    """The folder name for each model's label."""
    found: dict[str, Model] = {}
    for label, model in models:
        name = portable(file_stem(folder_name(label).lstrip(".-~"), "model"))
        if found.setdefault(name, model) != model:
            raise InputError(f"Two models would share the folder {quoted(name)}. Give them other labels.")
    return found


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
    def start(cls, benchmark: Path, plan: Plan) -> Self:
        now = datetime.now(UTC).strftime("%Y%m%d-%H%M%S")
        for attempt in itertools.count(1):
            folder = benchmark / "results" / LIVE / (now if attempt == 1 else f"{now}-{attempt}")
            try:
                folder.mkdir(parents=True)
                break
            except FileExistsError:
                if not folder.exists():  # one of its parents is a file
                    raise
        write_atomic(folder / _RECORD, plan.model_dump_json(indent=1))
        return cls(folder, plan)

    @classmethod
    def find(cls, benchmark: Path, run_id: str) -> Self:
        runs = {
            path.name: path for path in children(benchmark / "results" / LIVE) if (path / _RECORD).exists()
        }
        if not (folder := runs.get(run_id.strip("/").removeprefix(f"{LIVE}/"))):
            known = examples(list(runs)[::-1], 5) or "none"
            raise InputError(
                f"There is no run {quoted(run_id)} to resume. The folder has {known}.", benchmark
            )
        return cls(folder, validated(Plan, read_json(folder / _RECORD), folder / _RECORD))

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
