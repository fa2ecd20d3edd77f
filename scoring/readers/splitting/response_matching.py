"""Matching saved responses to their documents, and joining the files of one answer."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path, PureWindowsPath

from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.formats.files import stem_of
from pagelens.scoring.readers.formats.table import Schema, find_table, read_table
from pagelens.scoring.readers.splitting.drafts import DocumentNames, the_one
from pagelens.scoring.readers.splitting.response_files import SavedFile
from pagelens.scoring.readers.splitting.vendors import OtherProductError, UnknownFormatError
from pagelens.scoring.readers.splitting.vendors.response import Response
from pagelens.scoring.readers.versions import recall
from pagelens.storage import digest

_FILES_SCHEMA = Schema(
    {"file": "result resultfile job jobid json", "document": "doc pdf packet documentname"},
    required=[["file"], ["document"]],
)
_ADVICE = "Name the file after its document, or list it in a files.csv with the columns file,document."
_ADVICE_FOR_MANY = (
    'Save each response with the name of its document, as in {"document": "x.pdf", "response": …}, '
    "or list the id of its job in a files.csv with the columns file,document."
)
_NOTES_PER_FILE = 5
_SHARD_NUMBER = re.compile(r"-\d+$")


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
    """The responses of each document. One that fits none, or two, gets a note."""
    listed = read_file_list(folder, notes)
    found: dict[str, list[SavedFile]] = defaultdict(list)
    basis = str(folder), names, digest(repr(listed))

    def fitting(in_file: list[SavedFile]) -> list[set[str]]:
        if len(in_file) == 1:
            return [_fitting(in_file[0], folder, names, listed)]
        return _fitting_each(in_file, folder, names, listed)

    for _, group in groupby(files, key=lambda file: str(file.path)):
        in_file = list(group)
        path = in_file[0].path
        fits = recall("documents", path, bool, partial(fitting, in_file), in_file, basis)
        unmatched: list[str] = []
        for file, documents in zip(in_file, fits, strict=True):
            try:
                found[the_one(documents)].append(file)
            except InputError as error:
                advice = _ADVICE_FOR_MANY if len(in_file) > 1 or file.record else _ADVICE
                unmatched.append(
                    file.fault.note.message if file.fault else f"{file.placed(error).note.message} {advice}"
                )
        if len(unmatched) > _NOTES_PER_FILE:
            more = counted(len(unmatched) - _NOTES_PER_FILE, "more record")
            unmatched[_NOTES_PER_FILE:] = [f"No document was found for {more} either."]
        notes += [Note(str(path), message, problem=path.name != "job_metadata.json") for message in unmatched]
    return found


def one_response(
    document: str, files: list[SavedFile], notes: list[Note]
) -> tuple[Path, Response, list[Segment]]:
    """A document's answer, with its shards or pages joined.

    Raises `InputError` unless the files hold exactly one usable answer.
    """
    if len(files) > 1:
        files = _without_repeats(files)
    files = _answers_among(files, notes)
    in_parts = _are_parts([file.response for file in files if file.response])
    if len(files) > 1 and not in_parts:
        files = _named_after(document, files, notes)
    for file in files:
        if file.fault:
            raise file.fault
    if len(files) > 1 and not in_parts:
        others = examples([f"{file.path.name} {file.place}".strip() for file in files[1:]])
        raise files[0].placed(
            InputError(f"It is one of several results for the document, with {others}. Keep one.")
        )
    responses = [file.response for file in files if file.response]
    try:
        return files[0].path, responses[0], responses[0].joined(responses)
    except InputError as error:
        raise files[0].placed(error) from error


def _answers_among(files: list[SavedFile], notes: list[Note]) -> list[SavedFile]:
    """Vendors leave records of the job beside the result, and poorer forms of the result."""
    formats = {type(file.response) for file in files if file.response}
    answers = []
    for file in files:
        if formats and isinstance(file.fault, UnknownFormatError):
            is_explained = file.place or isinstance(file.fault, OtherProductError)
            why = file.fault.note.message if is_explained else "it is no splitter's output."
            notes.append(Note(str(file.path), f"Not read: {why}", problem=False))
        elif not file.response or formats.isdisjoint(file.response.gives_way_to):
            answers.append(file)
    return answers


def _are_parts(responses: Sequence[Response]) -> bool:
    return len(set(map(type, responses))) == 1 and responses[0].comes_in_parts


def _named_after(document: str, files: list[SavedFile], notes: list[Note]) -> list[SavedFile]:
    """If just one of the files has the document's name, it is the answer."""
    named = [file for file in files if stem_of(file.path) == document]
    if len(named) != 1:
        return files
    message = f"Not read: {named[0].path.name} is the result for {quoted(document)}."
    notes += [Note(str(file.path), message) for file in files if file is not named[0]]
    return named


def _without_repeats(files: list[SavedFile]) -> list[SavedFile]:
    """A webhook may be delivered twice, so a log may hold the same response twice."""
    distinct = {(file.path, repr(file.response or file.place)): file for file in reversed(files)}
    return list(reversed(distinct.values()))


def _fitting_each(
    in_file: list[SavedFile], folder: Path, names: DocumentNames, listed: Mapping[str, str]
) -> list[set[str]]:
    """The documents that each of a file's responses fits. Its own names count before the file's."""
    inside = [_listed_job(file, names, listed) or _named_inside(file, names) for file in in_file]
    stated = {name for file in in_file for name in _stated_names(file)[:1]}
    if len(stated) < 2 and len(set().union(*inside)) < 2:  # the file may be about one document
        inside = [
            own or _fitting(file, folder, names, listed) for file, own in zip(in_file, inside, strict=True)
        ]
    # Of the parts of one answer, only some may name the file, as Bedrock's standard outputs do.
    of_record: dict[str, set[str]] = defaultdict(set)
    for file in in_file:
        if file.response and file.response.comes_in_parts and (name := file.response.file_name()):
            of_record[file.record].add(name)
    for index, file in enumerate(in_file):
        is_unnamed_part = file.response and file.response.comes_in_parts and not _stated_names(file)
        if is_unnamed_part and not inside[index] and len(of_record[file.record]) == 1:
            inside[index] = names.fitting(*of_record[file.record])
    return inside


def _stated_names(file: SavedFile) -> list[str]:
    own = file.response.file_name() if file.response else None
    return [*file.names, own] if own else list(file.names)


def _named_inside(file: SavedFile, names: DocumentNames) -> set[str]:
    return {document for name in (*_stated_names(file), *file.keys) for document in names.fitting(name)}


def _listed_job(file: SavedFile, names: DocumentNames, listed: Mapping[str, str]) -> set[str]:
    return next((names.fitting(listed[job]) for job in (*file.ids, *file.keys) if job in listed), set())


def _fitting(file: SavedFile, folder: Path, names: DocumentNames, listed: Mapping[str, str]) -> set[str]:
    *folders, file_name = file.path.parts[len(folder.parts) :]
    stem = stem_of(file.path)
    if file_name[len(stem) + 1 :].isdecimal():  # as in `2024.01`, which has no suffix
        stem = file_name
    for key in _listing_keys(folders, file_name, stem) if listed else ():
        if key in listed:
            return names.fitting(listed[key])

    by_folder = _fitting_folders(folders, names)
    if by_folder and stem.isdecimal():
        return by_folder
    by_folder_name = {name for name in by_folder if not name.isdecimal()}
    named = names.fitting(stem)
    if named and not (file.response and file.response.is_shard()):
        return named | by_folder_name
    inside = _listed_job(file, names, listed) or _named_inside(file, names)
    unsharded = names.fitting(_SHARD_NUMBER.sub("", stem))
    if named or unsharded:
        return named | unsharded | inside | by_folder_name
    return by_folder or inside


def _fitting_folders(folders: list[str], names: DocumentNames) -> set[str]:
    """Vendors number what is inside a document's folder, and documents may have numbers for names."""
    found: set[str] = set()
    for name in folders:
        if not (found and name.isdecimal()):
            found |= names.fitting(name)
    return found


def _listing_keys(folders: list[str], file_name: str, stem: str) -> Iterator[str]:
    """How `files.csv` may name a file: by its path, its name or a folder that holds it."""
    yield from ("/".join([*folders, name]) for name in (file_name, stem))
    yield from ("/".join(folders[:depth]) for depth in range(len(folders), 0, -1))
    yield from (file_name, stem, _SHARD_NUMBER.sub("", stem))
