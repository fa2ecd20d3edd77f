"""The result sets of a benchmark folder."""

from pathlib import Path

from pagelens.scoring.benchmark import no_such_set
from pagelens.scoring.notes import Note
from pagelens.scoring.readers.formats.files import children

LIVE = "live"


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
