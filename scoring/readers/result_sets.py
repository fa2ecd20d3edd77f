"""The result sets of a benchmark folder, and which of them are read."""

import re
import shlex
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pagelens.scoring.base.benchmark import LIVE, UNNAMED, ModelId, no_such_set
from pagelens.scoring.base.model_choice import ALL, default_sets
from pagelens.scoring.core.notes import InputError, Note, examples
from pagelens.scoring.core.run_record import Plan
from pagelens.scoring.readers.formats.files import children, files_under, read_json, stem_of, suffix_of
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES
from pagelens.scoring.readers.shapes import validated
from pagelens.scoring.readers.versions import recall, tree_version
from pagelens.storage import digest, file_version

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


_UNDATED = datetime.min.replace(tzinfo=UTC)


class Shown(NamedTuple):
    """The sets that a page of the app needs. Of the others, only the names of the models are listed."""

    chosen: frozenset[str] = frozenset()
    """If none of these exists, the default sets stand in for them. `ALL` stands for every set."""
    also: frozenset[str] = frozenset()
    """`LIVE` stands for every run."""

    def among(self, sets: Collection[str], runs: Mapping[str, Plan]) -> set[str]:
        if ALL in self.chosen:
            return set(sets)
        chosen = self.chosen.intersection(sets) or default_sets(sets, runs)
        return {*chosen, *self.also, *(runs if LIVE in self.also else ())}


Wanted = list[str] | Shown | None
"""Sets that must exist, those that a page needs, or None for all."""


class ResultSets(NamedTuple):
    folders: dict[str, Path]
    """The sets to read."""
    runs: dict[str, Plan]
    """The record of each set under `live/`, oldest first."""
    unread: tuple[ModelId, ...] = ()
    notes: tuple[Note, ...] = ()


NO_SETS = ResultSets({}, {})


def result_sets(folder: Path, wanted: Wanted, *, files_are_models: bool) -> ResultSets:
    """`results/live/NAME` is the set `live/NAME`. `files_are_models` if a set may hold more than folders."""
    found, notes = _set_folders(folder)
    if isinstance(wanted, list):
        _require_sets(wanted, list(found), folder)
    records = {name: _run_record(path) for name, path in found.items() if name.startswith(f"{LIVE}/")}
    runs = {
        name: records[name][0] for name in sorted(records, key=lambda n: records[n][0].started or _UNDATED)
    }
    unread: list[ModelId] = []
    if wanted is not None:
        listed = {name: own for name, path in found.items() if (own := _listed(path, files_are_models))}
        read = wanted if isinstance(wanted, list) else {*wanted.among(listed, runs), *found.keys() - listed}
        unread = [ModelId(name, model) for name in listed if name not in read for model in listed[name]]
        found = {name: path for name, path in found.items() if name in read}
    for name in filter(records.__contains__, found):
        notes += [*records[name][1], *_source_notes(folder, name, runs[name])]
    return ResultSets(found, runs, tuple(unread), tuple(notes))


def answers_version(place: Path) -> str:
    """A hash of a model's file or folder. Unlike the times of its files, it survives a copy."""

    def read() -> str:
        try:
            files = files_under(place) if place.is_dir() else [place]
            return digest(*(digest(path.relative_to(place).as_posix(), path.read_bytes()) for path in files))
        except OSError:
            return ""

    return recall("answers", place, tree_version, read)


def _source_notes(folder: Path, name: str, run: Plan) -> Iterator[Note]:
    """On the models of a run that were made from saved answers."""
    for label, model in run.models.items():
        place = str(folder / "results" / name / label)
        if changed := [
            own.model for own in model.sources if answers_version(folder / own.place) != own.version
        ]:
            yield Note(
                place,
                f"It was made from the answers of {examples(changed)}, which have since changed or gone. "
                f"To make it anew, run `pagelens run` with --resume {shlex.quote(Path(name).name)}.",
            )
        if model.choice:
            yield Note(place, model.choice, problem=False)


def _set_folders(folder: Path) -> tuple[dict[str, Path], list[Note]]:
    """The folder of each set, and notes on the files that lie in none."""
    found, notes = {}, []
    for path in children(folder / "results"):
        for entry in children(path) if path.name == LIVE else [path]:
            if entry.is_dir():
                found[entry.name if entry is path else f"{LIVE}/{entry.name}"] = entry
            elif entry.suffix.lower() not in ("", ".md"):
                advice = f"Move it into a set's folder, such as {entry.parent.name}/mine/."
                notes.append(Note(str(entry), f"Not read: it is in no result set. {advice}"))
    return found, notes


def _require_sets(names: list[str], known: list[str], folder: Path) -> None:
    if unknown := [name for name in names if name not in known]:
        raise no_such_set(unknown[0], known, folder)


def _run_record(folder: Path) -> tuple[Plan, list[Note]]:
    def read() -> tuple[Plan, list[Note]]:
        notes: list[Note] = []
        return plan_or_note(folder, notes) or Plan(models={}, started=time_in_name(folder.name)), notes

    return recall("record", folder / RECORD_FILE, file_version, read)


def _listed(folder: Path, files_are_models: bool) -> list[str]:
    """The models of a set, as far as the names in its folder show them."""

    def name_of(path: Path) -> str | None:
        if path.is_dir():
            return path.name
        if not files_are_models or suffix_of(path) == ".md" or stem_of(path).lower() == "files":
            return None
        return stem_of(path) if suffix_of(path) in TABLE_SUFFIXES else UNNAMED

    def read() -> list[str]:
        return [name for name in dict.fromkeys(map(name_of, children(folder))) if name is not None]

    return recall("listing", folder, file_version, read, files_are_models)
