"""How the files of a benchmark's folder were read, and which of them nothing read."""

import os
from collections.abc import Iterator
from pathlib import Path

from pagelens.scoring.analysis.kinds import AnyBenchmark
from pagelens.scoring.base.benchmark import LIVE
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.readings import How, Reading, Record
from pagelens.scoring.readers.formats.files import PICTURE_SUFFIXES, is_visible, natural, suffix_of

# Pictures are opened only when they are drawn, and texts such as a README are for people.
_NOT_FOR_READERS = (*PICTURE_SUFFIXES, ".md", "license", "license.txt")


@memoised
def readings(benchmark: AnyBenchmark) -> list[Reading]:
    """A reading for each file, or for alike files of one model or folder. Unread files come last."""
    record, prefix = benchmark.record, os.path.join(benchmark.folder, "")  # noqa: PTH118 (ends in a separator)
    if not record.opened:
        return []

    def name(path: Path | str) -> str:
        return str(path).removeprefix(prefix).replace(os.sep, "/")

    hows: dict[str, How | None] = dict.fromkeys(map(name, _data_files(benchmark.folder)))
    hows |= {name(path): How("JSON" if suffix_of(path) == ".json" else "opened") for path in record.opened}
    hows |= {name(path): how for path, how in record.reports.items()}
    groups: dict[tuple[str, str | None], dict[str, How | None]] = {}
    for file in sorted(hows, key=natural):
        how = hows[file]
        groups.setdefault((_home(file), how.form if how else None), {})[file] = how
    found = [_summary(home, form, alike) for (home, form), alike in groups.items()]
    return sorted(found, key=lambda reading: (reading.form is None, reading.place.startswith("results/")))


def source_readings(record: Record, owner: str) -> list[Reading]:
    """How files outside a benchmark were read for `owner`. Alike files of one folder share a reading."""
    groups: dict[tuple[Path, How], dict[str, How | None]] = {}
    for path, how in record.reports.items():
        groups.setdefault((path.parent, how), {})[str(path)] = how
    found = [_summary(str(home), how.form, alike) for (home, how), alike in groups.items()]
    return [reading._replace(place=f"{owner}, from {reading.place}") for reading in found]


def _data_files(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        folders[:] = filter(is_visible, folders)
        for file in files:
            if not file.lower().endswith(_NOT_FOR_READERS) and is_visible(file):
                yield f"{parent}{os.sep}{file}"


def _home(file: str) -> str:
    """The model's file or folder that holds a file, or else its file or folder at the top."""
    parts = file.split("/")
    depth = 1 if parts[0] != "results" else 4 if parts[1:2] == [LIVE] else 3
    return "/".join(parts[:depth])


def _summary(home: str, form: str | None, alike: dict[str, How | None]) -> Reading:
    hows = dict.fromkeys(how for how in alike.values() if how)
    return Reading(
        place=home if len(alike) > 1 else next(iter(alike)),
        files=tuple(alike),
        form=form,
        used=dict(pair for how in hows for pair in how.used),
        unread=tuple(dict.fromkeys(name for how in hows for name in how.unread)),
    )
