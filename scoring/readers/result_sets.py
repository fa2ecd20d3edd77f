"""The result sets of a benchmark folder."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pagelens.scoring.benchmark import LIVE, no_such_set
from pagelens.scoring.notes import Note
from pagelens.scoring.readers.formats.files import children
from pagelens.scoring.readers.run_records import Plan, plan_or_note, time_in_name

_UNDATED = datetime.min.replace(tzinfo=UTC)


class ResultSets(NamedTuple):
    folders: dict[str, Path]
    """Each set's folder, by name."""
    runs: dict[str, Plan]
    """The record of each set under `live/`, oldest first."""


def result_sets(folder: Path, only: str | None, notes: list[Note]) -> ResultSets:
    """`results/live/NAME` is the set `live/NAME`. Runs follow the other sets, in the order they began."""
    found = {}
    for path in children(folder / "results"):
        for entry in children(path) if path.name == LIVE else [path]:
            if entry.is_dir():
                found[entry.relative_to(folder / "results").as_posix()] = entry
            elif entry.suffix.lower() not in ("", ".md"):
                advice = f"Move it into a set's folder, such as {entry.parent.name}/mine/."
                notes.append(Note(str(entry), f"Not read: it is in no result set. {advice}"))
    if only is not None:
        if (name := only.strip("/")) not in found:
            raise no_such_set(only, list(found), folder)
        found = {name: found[name]}
    plans = {name: _plan(path, notes) for name, path in found.items() if name.startswith(f"{LIVE}/")}
    runs = dict(sorted(plans.items(), key=lambda run: run[1].started or _UNDATED))
    others = [name for name in found if name not in runs]
    return ResultSets({name: found[name] for name in [*others, *runs]}, runs)


def _plan(folder: Path, notes: list[Note]) -> Plan:
    return plan_or_note(folder, notes) or Plan(models={}, started=time_in_name(folder.name))
