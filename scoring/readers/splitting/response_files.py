"""Matching saved responses to their documents, and joining the files of one answer."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from pagelens.scoring.notes import InputError, Note, examples, quoted
from pagelens.scoring.readers.formats.files import read_json
from pagelens.scoring.readers.formats.table import Schema, find_table, read_table
from pagelens.scoring.readers.splitting.document_names import DocumentNames, the_one
from pagelens.scoring.readers.splitting.vendors import UnknownFormatError, parse_response
from pagelens.scoring.readers.splitting.vendors.response import Response
from pagelens.scoring.splitting.records import Segment

_FILES_SCHEMA = Schema(
    {"file": "result resultfile job jobid json", "document": "doc pdf packet documentname"},
    required=[["file"], ["document"]],
)
_SHARD_NUMBER = re.compile(r"-\d+$")


@dataclass(frozen=True)
class SavedFile:
    path: Path
    response: Response | None = None
    fault: InputError | None = None

    @classmethod
    def read(cls, path: Path, body: Any = None) -> "SavedFile":
        """`body` is the file's JSON, if that was read already."""
        try:
            return cls(path, parse_response(read_json(path) if body is None else body, path))
        except InputError as error:
            return cls(path, fault=error)


def read_file_list(folder: Path, notes: list[Note]) -> dict[str, str]:
    """`files.csv`: the document of each result that is named by its job."""
    listed: dict[str, str] = {}
    try:
        if path := find_table(folder, "files"):
            table = read_table(path, _FILES_SCHEMA)
            for index, (file, document) in enumerate(
                zip(table.filled("file"), table.filled("document"), strict=True)
            ):
                if listed.setdefault(PureWindowsPath(file).as_posix(), document) != document:
                    raise table.error(index, f"{quoted(file)} is listed for two documents. Keep one row.")
    except InputError as error:
        notes.append(error.note)
        return {}
    return listed


def by_document(
    files: Sequence[SavedFile], folder: Path, names: DocumentNames, notes: list[Note]
) -> dict[str, list[SavedFile]]:
    """The files of each document. A file that fits none, or two, gets a note."""
    listed = read_file_list(folder, notes)
    found: dict[str, list[SavedFile]] = defaultdict(list)
    for file in files:
        try:
            found[the_one(_fitting(file, folder, names, listed))].append(file)
        except InputError as error:
            advice = (
                "Name the file after its document, or list it in a files.csv with the columns file,document."
            )
            message = file.fault.note.message if file.fault else f"{error.note.message} {advice}"
            notes.append(Note(str(file.path), message, problem=file.path.name != "job_metadata.json"))
    return found


def one_response(
    document: str, files: list[SavedFile], notes: list[Note]
) -> tuple[Path, Response, list[Segment]]:
    """A document's answer, with its shards or pages joined.

    Raises `InputError` unless the files hold exactly one usable answer.
    """
    if any(file.response for file in files):
        # Vendors leave records of the job beside the result.
        for file in files:
            if isinstance(file.fault, UnknownFormatError):
                notes.append(Note(str(file.path), "Not read: it is no splitter's output.", problem=False))
        files = [file for file in files if not isinstance(file.fault, UnknownFormatError)]
    saved = {type(file.response) for file in files}
    files = [file for file in files if not (file.response and saved & set(file.response.gives_way_to))]
    responses = [file.response for file in files if file.response]
    in_parts = bool(responses) and all(type(r) is type(responses[0]) and r.comes_in_parts for r in responses)
    if not in_parts and len(named := [file for file in files if file.path.stem == document]) == 1:
        notes += [
            Note(str(file.path), f"Not read: {named[0].path.name} is the result for {quoted(document)}.")
            for file in files
            if file is not named[0]
        ]
        files = named
    for file in files:
        if file.fault:
            raise file.fault
    if len(files) > 1 and not in_parts:
        others = examples([file.path.name for file in files[1:]])
        raise InputError(
            f"It is one of several results for the document, with {others}. Keep one.", files[0].path
        )
    responses = [file.response for file in files if file.response]
    try:
        return files[0].path, responses[0], responses[0].joined(responses)
    except InputError as error:
        raise InputError(error.note.message, files[0].path) from error


def _fitting(file: SavedFile, folder: Path, names: DocumentNames, listed: Mapping[str, str]) -> set[str]:
    *folders, file_name = file.path.parts[len(folder.parts) :]
    stem = file_name[: -len(".json")]
    for key in _listing_keys(folders, file_name, stem) if listed else ():
        if key in listed:
            return names.fitting(listed[key])

    # Vendors number what is inside a document's folder, and documents may have numbers for names.
    by_folder: set[str] = set()
    for name in folders:
        if not (by_folder and name.isdecimal()):
            by_folder |= names.fitting(name)
    if by_folder and stem.isdecimal():
        return by_folder

    named = names.fitting(stem)
    if named and not (file.response and file.response.is_shard()):
        return named | {name for name in by_folder if not name.isdecimal()}
    inside = names.fitting(file.response.file_name() or "") if file.response else set()
    unsharded = names.fitting(_SHARD_NUMBER.sub("", stem))
    if named or unsharded:
        return named | unsharded | inside | {name for name in by_folder if not name.isdecimal()}
    return by_folder or inside


def _listing_keys(folders: list[str], file_name: str, stem: str) -> Iterator[str]:
    """How `files.csv` may name a file: by its path, its name or a folder that holds it."""
    yield from ("/".join([*folders, name]) for name in (file_name, stem))
    yield from ("/".join(folders[:depth]) for depth in range(len(folders), 0, -1))
    yield from (file_name, stem, _SHARD_NUMBER.sub("", stem))
