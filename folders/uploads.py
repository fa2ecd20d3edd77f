"""A benchmark folder from files that were dropped on the Open page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

from pagelens.folders.archive import unpack
from pagelens.folders.check import PageCounter
from pagelens.folders.init import init_folder
from pagelens.folders.inputs import base_name, file_stem
from pagelens.scoring import limits
from pagelens.scoring.benchmark import folder_name
from pagelens.scoring.notes import InputError, Note
from pagelens.scoring.readers.formats.files import files_under, read_json
from pagelens.scoring.readers.formats.table import NO_CHOICES, TABLE_SUFFIXES, TableChoices
from pagelens.scoring.readers.splitting.flags import looks_like_flags
from pagelens.scoring.readers.splitting.vendors import recognise
from pagelens.storage import write_atomic


class Dropped(NamedTuple):
    name: str
    content: IO[bytes]


@dataclass(frozen=True)
class Drop:
    truth: Dropped
    """The truth, or a zip of a whole benchmark folder."""
    pdfs: Sequence[Dropped] = ()
    results: Sequence[tuple[str, Sequence[Dropped]]] = ()
    """A model's name, which may be blank, and its files."""
    label_map: Dropped | None = None
    choices: TableChoices = NO_CHOICES


def assemble(drop: Drop, scratch: Path, count_pages: PageCounter) -> tuple[Path, list[Note]]:
    """The benchmark's folder, within an empty `scratch`, and notes. No message names `scratch`."""
    try:
        folder, notes = _assemble(drop, scratch, count_pages)
    except InputError as error:
        message = error.note.message.replace(f"{scratch}/", "")
        raise InputError(message, Path(error.note.file).name) from error
    return folder, [replace(note, file=Path(note.file).name) for note in notes]


def _assemble(drop: Drop, scratch: Path, count_pages: PageCounter) -> tuple[Path, list[Note]]:
    name = file_stem(Path(base_name(drop.truth.name)).stem, "file")
    if _is_zip(drop.truth):
        return unpack(drop.truth.content, drop.truth.name, scratch / name), []
    folder, dropped = scratch / "benchmark" / name, scratch / "dropped"
    truth = _saved(drop.truth, dropped / "truth", scratch)
    for pdf in drop.pdfs:
        _saved(pdf, dropped / "pdfs", scratch)
    results: list[tuple[str, Path]] = []
    for number, (given, files) in enumerate(drop.results):
        for model, path in _models(given.strip(), files, dropped / f"results {number + 1}", scratch):
            taken = {folder_name(other) for other, _ in results}
            results.append((f"{model} {len(results) + 1}" if folder_name(model) in taken else model, path))
    pdfs = dropped / "pdfs" if drop.pdfs else None
    notes = init_folder(folder, truth, pdfs, results, count_pages, drop.choices)
    if drop.label_map:
        _saved(drop.label_map._replace(name=f"label_map{Path(drop.label_map.name).suffix}"), folder, scratch)
    return folder, notes


def _models(given: str, files: Sequence[Dropped], place: Path, scratch: Path) -> list[tuple[str, Path]]:
    """A zip or a table is a model of its own. Loose responses make one model for each format."""
    whole: list[tuple[str, Path]] = []
    by_format, unknown = defaultdict(list), []
    for number, file in enumerate(files):
        path = _saved(file, place / str(number), scratch)
        body = _json_in(path)
        if shape := recognise(body):
            by_format[shape.title.split()[0]].append(file)
        elif path.is_dir() or looks_like_flags(body) or _is_result_table(path):
            whole.append((Path(base_name(file.name)).stem, path))
        else:  # files.csv, or a broken response that the readers will explain
            unknown.append(file)
    for title, group in (by_format or ({"model": []} if unknown else {})).items():
        for file in [*group, *unknown]:
            _saved(file, place / title, scratch)
        whole.append((title, place / title))
    return (
        [(given if len(whole) == 1 else f"{given} {name}", path) for name, path in whole] if given else whole
    )


def _saved(file: Dropped, folder: Path, scratch: Path) -> Path:
    """Save a dropped file in a folder and return its path. A zip is unpacked, and its folder returned."""
    name = file_stem(base_name(file.name), "file")
    path = folder / name
    if path.exists():
        raise InputError(
            "Two files have this name. Drop each model's in a box of its own, or zip its folder.", name
        )
    file.content.seek(0)
    if _is_zip(file):
        room = limits.UNPACKED_BYTES - sum(saved.stat().st_size for saved in files_under(scratch, 16))
        unpack(file.content, name, path, max(room, 0))
    else:
        write_atomic(path, file.content.read())
    return path


def _json_in(path: Path) -> object:
    try:
        return read_json(path) if path.suffix.lower() == ".json" else None
    except InputError:
        return None


def _is_zip(file: Dropped) -> bool:
    return file.name.lower().endswith(".zip")


def _is_result_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and path.stem.lower() != "files"
