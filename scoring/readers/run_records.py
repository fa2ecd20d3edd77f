"""Reading the record of a run."""

import re
from datetime import UTC, datetime
from pathlib import Path

from pagelens.scoring.notes import InputError, Note
from pagelens.scoring.readers.formats.files import read_json
from pagelens.scoring.readers.shapes import validated
from pagelens.scoring.run_record import Plan

RECORD_FILE = ".run.json"
TIMESTAMP = "%Y%m%d-%H%M%S"
"""The folder name of a run that was given no name, in UTC."""

_TIMESTAMPED = re.compile(r"(\d{8}-\d{6})(?:-\d+)?")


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
