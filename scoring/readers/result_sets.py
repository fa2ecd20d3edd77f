"""The result sets of a benchmark folder."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from pagelens.scoring.benchmark import LIVE, no_such_set
from pagelens.scoring.notes import Note
from pagelens.scoring.readers.formats.files import children
from pagelens.scoring.readers.run_records import plan_or_note, time_in_name
from pagelens.scoring.run_record import Plan

_UNDATED = datetime.min.replace(tzinfo=UTC)


def result_sets(folder: Path, only: str | None, notes: list[Note]) -> dict[str, Path]:
    """Each set's folder by name. `results/live/<run_id>` is the set `live/<run_id>`."""
    found = {}
    for path in children(folder / "results"):
        for entry in children(path) if path.name == LIVE else [path]:
            if entry.is_dir():
                found[entry.relative_to(folder / "results").as_posix()] = entry
            elif entry.suffix.lower() not in ("", ".md"):
                advice = f"Move it into a set's folder, such as {entry.parent.name}/mine/."
                notes.append(Note(str(entry), f"Not read: it is in no result set. {advice}"))
    if only is None:
        return found
    if (name := only.strip("/")) not in found:
        raise no_such_set(only, list(found), folder)
    return {name: found[name]}


def run_records(sets: Mapping[str, Path], notes: list[Note]) -> dict[str, Plan]:
    """The record of each set under `live/`, oldest first."""
    plans = {
        name: plan_or_note(path, notes) or Plan(models={}, started=time_in_name(path.name))
        for name, path in sets.items()
        if name.startswith(f"{LIVE}/")
    }
    return dict(sorted(plans.items(), key=lambda run: run[1].started or _UNDATED))
