"""Other tools' formats of truth. A new one is a file here whose `FORMAT` is a `TruthFormat`."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pagelens.scoring.core.notes import Note
from pagelens.scoring.core.readings import Record
from pagelens.scoring.readers.formats.files import children, stem_of
from pagelens.scoring.readers.formats.given import Cells, Files, GivenPath, held_by

Columns = Mapping[str, Sequence[str]]


class _Table(Cells):
    """A table that was converted, and not given."""


class Converted(NamedTuple):
    """A truth as pagelens's own tables, which then meet the usual readers and their checks."""

    tables: Mapping[str, Columns]
    """By name: `truth` for segments, `labels` for classes, or `qrels` with `queries` and `pages`."""
    media: Path | None = None
    """The folder of the PDFs or pictures, if the format tells it."""
    files: Mapping[str, Path] = {}
    """Files that belong to the truth as they are, by their place in a benchmark."""

    def contents(self) -> Files:
        cells = {name: _Table(list(table), list(table.values())) for name, table in self.tables.items()}
        return {**{f"{name}.csv": table for name, table in cells.items()}, **self.files}

    def as_folder(self, source: Path) -> Path:
        """A folder in memory, named after the source, with the source's partitions and attributes."""
        kept = [path for path in children(source) if stem_of(path).lower() in ("partitions", "attributes")]
        return GivenPath.folder(str(source), {path.name: path for path in kept} | self.contents())


class TruthFormat(NamedTuple):
    title: str
    """As it stands in a list of the forms that are read: "an Opticon load file"."""
    recognises: Callable[[Path], bool]
    """Asked of every file or folder that is given as truth, so it is quick, and sure when it says yes."""
    convert: Callable[[Path, list[Note]], Converted]
    """It tells how it read the source with `report`, and raises `InputError` for a broken one."""
    watched: Callable[[Path], Sequence[Path]] = lambda _: ()
    """Of a folder that opens where it lies: the files and folders whose change calls for a new reading."""


@functools.cache
def formats_in(package: str = __name__) -> tuple[TruthFormat, ...]:
    modules = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return tuple(importlib.import_module(f"{package}.{module.name}").FORMAT for module in modules)


def convert(source: Path, notes: list[Note], formats: Sequence[TruthFormat]) -> Converted | None:
    """None if the source is in none of these formats."""
    return next((own.convert(source, notes) for own in formats if own.recognises(source)), None)


def without_converted(record: Record) -> Record:
    """Nobody has seen the converted tables, so how they were read is not told."""
    told = {path: how for path, how in record.reports.items() if not isinstance(held_by(path), _Table)}
    return Record(told, record.opened)
