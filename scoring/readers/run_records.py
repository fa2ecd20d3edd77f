"""The record that `pagelens run` keeps in a run's folder: what ran, how, and when."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel

from pagelens.scoring.notes import InputError, Note
from pagelens.scoring.readers.formats.files import read_json
from pagelens.scoring.readers.shapes import validated

RECORD_FILE = ".run.json"
TIMESTAMP = "%Y%m%d-%H%M%S"
"""The folder name of a run that was given no name, in UTC."""

_TIMESTAMPED = re.compile(r"(\d{8}-\d{6})(?:-\d+)?")


class Model(BaseModel):
    name: str
    options: dict[str, Any] = {}
    """The other options that affect its answers. With them, a resumed run notices a changed config."""


class Plan(BaseModel):
    format: Literal[1] = 1
    models: dict[str, Model]
    """By the name of each one's folder."""
    documents: list[str] = []
    """Empty for all."""
    where: list[str] = []
    """The conditions that select the test images or the queries."""
    note: str = ""
    params: dict[str, Any] = {}
    """The keyword arguments of the user's function."""
    commit: str | None = None
    """The Git commit of the user's code, if it is in a repository."""
    uncommitted_changes: bool = False
    code_digest: str | None = None
    """A hash of the user's source and its uncommitted changes. It tells apart versions with one commit."""
    started: AwareDatetime | None = None


def read_plan(folder: Path) -> Plan:
    """The record in a run's folder. An older record states no start, so the folder's name gives it."""
    plan = validated(Plan, read_json(folder / RECORD_FILE), folder / RECORD_FILE)
    return plan if plan.started else plan.model_copy(update={"started": time_in_name(folder.name)})


def plan_or_note(folder: Path, notes: list[Note]) -> Plan | None:
    """The record of a result set, if it has one. A broken one only gets a note: no score depends on it."""
    if not (folder / RECORD_FILE).exists():
        return None
    try:
        return read_plan(folder)
    except InputError as error:
        notes.append(Note(error.note.file, f"{error.note.message} The run's record was left unused."))
        return None


def time_in_name(name: str) -> datetime | None:
    """When a run began, if its folder is named by the time.

    >>> time_in_name("20260105-093000-2").isoformat()
    '2026-01-05T09:30:00+00:00'
    """
    if not (match := _TIMESTAMPED.fullmatch(name)):
        return None
    try:
        return datetime.strptime(match[1], TIMESTAMP).replace(tzinfo=UTC)
    except ValueError:  # digits that are no date
        return None
