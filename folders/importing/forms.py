"""The forms of truth that are read, and the refusal of anything else, which says what was seen."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pagelens.folders.importing import pdf_formats
from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, counted, examples, quoted
from pagelens.scoring.core.readings import recording
from pagelens.scoring.readers.formats.files import children, parse_json, read_json, read_text, suffix_of
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES, TableChoices, headers_in
from pagelens.scoring.readers.shapes import json_or_none
from pagelens.scoring.readers.splitting.flags import looks_like_flags
from pagelens.scoring.readers.splitting.segment_table import SCHEMA
from pagelens.scoring.readers.splitting.truth import truth_files
from pagelens.scoring.readers.splitting.truth_json import describes_document, holds_baseline
from pagelens.scoring.readers.truth_formats import TruthFormat, formats_in

_OWN_FORMS = (
    "a table with the columns document, start_page and end_page",
    "a table with the columns id and label",
    "a folder of pictures for each class",
    "a qrels file",
    "JSON or JSON Lines with each document's file_name and sub_documents, as in inputs/",
    'start flags, as in {"document": [1, 0, 0, 1]}',
)


def truth_formats() -> list[TruthFormat]:
    """Other tools' formats that are taken as truth."""
    return [*formats_in(), *formats_in(pdf_formats.__name__)]


def unknown_truth(path: Path) -> InputError:
    forms = "; ".join([*_OWN_FORMS, *(own.title for own in truth_formats())])
    return InputError(f"No truth was recognised. {_seen(path)} Give one of these: {forms}.", path)


def require_segments(path: Path, choices: TableChoices) -> None:
    """Refuse what shows no sign of true segments, since their readers' advice would not fit it."""
    if path.is_dir() and not holds_baseline(path):
        for stated in truth_files(path)[:1]:
            raise InputError(f"Its truth is in {quoted(stated.relative_to(path))}. Give that file.", path)
    with recording():  # this trial is no part of what is reported
        if not _may_hold_segments(path, choices):
            raise unknown_truth(path)


def _may_hold_segments(path: Path, choices: TableChoices) -> bool:
    if path.is_dir():
        files = (own for own in children(path / "inputs") or children(path) if suffix_of(own) == ".json")
        return holds_baseline(path) or any(describes_document(json_or_none(own)) for own in files)
    if suffix_of(path) == ".json":
        return describes_document(body := read_json(path)) or looks_like_flags(body)
    if suffix_of(path) == ".jsonl":
        return describes_document(_first_json(path))
    if suffix_of(path) not in TABLE_SUFFIXES:
        try:
            headers_in(path, SCHEMA, choices)
        except InputError as error:
            # Where no separator parts the lines, no choice of a column can help.
            return error.choice is None or len(error.choice.candidates) > 1
    return True


def _first_line(path: Path) -> str:
    return read_text(path, limits.TABLE_BYTES).lstrip().partition("\n")[0].strip()


def _first_json(path: Path) -> Any:
    return parse_json(_first_line(path), path) if suffix_of(path) == ".jsonl" else read_json(path)


def _seen(path: Path) -> str:
    if path.is_dir():
        names = [own.name + "/" * own.is_dir() for own in children(path)]
        return f"The folder holds {examples(names, 6) or 'nothing'}."
    if suffix_of(path) in (".json", ".jsonl"):
        return f"It holds {_outline(_first_json(path))}."
    with suppress(InputError):
        line = "".join(char if char.isprintable() else " " for char in _first_line(path))
        return f"It is text that begins with {quoted(line)}."
    return "It is a file that cannot be read as text."


def _outline(body: object) -> str:
    if isinstance(body, dict) and body:
        return f"JSON with the keys {examples(body, 6)}"
    if isinstance(body, list) and body:
        first = f", the first with the keys {examples(body[0], 6)}" if isinstance(body[0], dict) else ""
        return f"a JSON list of {counted(len(body), 'entry', 'entries')}{first}"
    return f"the JSON {quoted(body)}"
