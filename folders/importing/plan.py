"""What every kind of benchmark has to plan: the files of its truth, its attributes and each model."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from pagelens.folders.importing.tables import TruthColumns, csv_file
from pagelens.folders.inputs import stored_name
from pagelens.folders.new_files import Content
from pagelens.media.sources import PictureError, Source
from pagelens.scoring.core.attributes import DIGITAL, PDF, SCANNED
from pagelens.scoring.core.notes import InputError, Note, examples
from pagelens.scoring.core.readings import recording
from pagelens.scoring.readers.attributes import ATTRIBUTES, Stated, read_attribute_table
from pagelens.scoring.readers.formats.table import TableChoices, find_table
from pagelens.scoring.readers.splitting.drafts import document_name
from pagelens.storage import write_atomic

Files = dict[Path, Content]


class Plan(Protocol):
    files: Files
    """The truth and its pictures, by their place in the benchmark."""
    placeholders: Collection[Path]
    """The files of unlabelled items that get their truth now, and a table that is added to.

    They alone may be replaced.
    """
    truth: TruthColumns

    def models_in_truth(self) -> Mapping[str, TableChoices]:
        """The models whose predictions stand in the truth's table."""

    def result_files(self, model: Path, source: Path, choices: TableChoices) -> Files:
        """The files of one result. `model` is the model's folder."""


def place_in(folder: Path, relative: Path) -> Path:
    """Where a source file goes in a folder, under names that are valid on every system."""
    for part in relative.parts:
        folder /= stored_name(part, folder)
    return folder


def add_file(files: Files, path: Path, content: Content, source: Path) -> None:
    if files.setdefault(path, content) != content:
        raise InputError(f"It and another file would both be stored as {path.name}. Rename one.", source)


ScanTest = Callable[[Source], bool]


def source_of(pdf: Path) -> Source:
    return Source(pdf, version=str(pdf.stat().st_mtime_ns))


def pdf_kinds(pdfs: Mapping[str, Path], is_scanned: ScanTest | None) -> Stated:
    kinds = {}
    for name, path in pdfs.items():
        with suppress(PictureError):  # checking the folder reports it
            if is_scanned:
                kinds[name] = SCANNED if is_scanned(source_of(path)) else DIGITAL
    return {PDF: kinds} if kinds else {}


def beside_truth(truth: Path | None, notes: list[Note]) -> Stated:
    """The attributes of documents in a table that lies beside the truth, as it does in a benchmark."""
    try:
        path = find_table(truth.parent, ATTRIBUTES) if truth else None
        return read_attribute_table(path, of_documents=True) if path else {}
    except InputError as error:
        notes.append(Note(error.note.file, f"Not copied. {error.note.message}"))
        return {}


def attribute_files(folder: Path, sources: list[Stated], notes: list[Note]) -> Files:
    """`attributes.csv`, if there is something to add to it. A stored value wins, then the earlier source."""
    sources = [stated for stated in sources if stated]
    if not sources:
        return {}
    target = folder / f"{ATTRIBUTES}.csv"
    try:
        with recording():
            path = find_table(folder, ATTRIBUTES) or target
            stored = read_attribute_table(path, of_documents=True) if path.exists() else {}
        merged = _merged([stored, *sources])
        if merged == _merged([stored]):
            return {}
        if path != target:
            raise InputError(f"Only {target.name} can be added to.")
    except InputError as error:
        names = examples(list(_merged(sources)))
        notes.append(Note(str(folder), f"The attributes {names} were not stored. {error}", problem=False))
        return {}
    return {target: _table("document", merged)}


def save_image_attribute(folder: Path, name: str, values: dict[str, str]) -> Path:
    """Set one attribute of the images in `attributes.csv`, and keep its other columns."""
    target = folder / f"{ATTRIBUTES}.csv"
    if (path := find_table(folder, ATTRIBUTES) or target) != target:
        raise InputError(f"Only {target.name} can be added to. Save this table under that name.", path)
    with recording():
        stored = read_attribute_table(path, of_documents=False) if path.exists() else {}
    others = {header: column for header, column in stored.items() if header.casefold() != name}
    write_atomic(target, _table("id", others | {name: values}))
    return target


def _table(key: str, stated: Stated) -> bytes:
    names = list(dict.fromkeys(name for values in stated.values() for name in values))
    columns = {header: [values.get(name, "") for name in names] for header, values in stated.items()}
    return csv_file({key: names, **columns})


def _merged(sources: list[Stated]) -> Stated:
    merged: Stated = {}
    for stated in sources:
        for header, values in stated.items():
            column = merged.setdefault(header, {})
            for name, value in values.items():
                column.setdefault(document_name(name), value)
    return merged
