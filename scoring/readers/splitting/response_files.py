"""The vendors' responses in a file: one or many, bare or inside envelopes, whatever the file is called."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.core.readings import report
from pagelens.scoring.readers.formats.files import parse_json, read_text, suffix_of
from pagelens.scoring.readers.splitting.envelopes import Found, responses_in, undumped
from pagelens.scoring.readers.splitting.vendors import UnknownFormatError, parse_response
from pagelens.scoring.readers.splitting.vendors.response import Response, spellings

_LINE_SUFFIXES = (".jsonl", ".ndjson")
RESPONSE_SUFFIXES = (".json", *_LINE_SUFFIXES)

_NAME_KEYS = frozenset(
    spelling
    for key in [
        "document",
        "document_id",
        "document_name",
        "doc",
        "doc_id",
        "file",
        "file_name",
        "filename",
        "pdf",
        "custom_id",
    ]
    for spelling in spellings(key)
)
_ID_KEYS = frozenset(spelling for key in ("id", "job_id") for spelling in spellings(key))
_INDEX = re.compile(r"\[\d+\]")
_FORMS_PER_FILE = 3
_JSON_START = re.compile(r'\s*\[?\s*"?\{')


@dataclass(frozen=True)
class SavedFile:
    """One response of a file, or the reason why there is none."""

    path: Path
    response: Response | None = None
    fault: InputError | None = None
    record: str = ""
    """Its line or item, in a file that is a list of records."""
    envelope: str = ""
    """The keys that lead to it within its record."""
    names: tuple[str, ...] = ()
    """The document's name, as fields of the response or of its envelope give it."""
    keys: tuple[str, ...] = ()
    """The keys above it, of which one may be the document's name."""
    ids: tuple[str, ...] = ()
    """The ids of its job, which `files.csv` may list."""

    @classmethod
    def read(cls, path: Path) -> "SavedFile":
        """For a file that is known to hold one response."""
        return read_responses(path)[0]

    @property
    def place(self) -> str:
        return ", at ".join(filter(None, (self.record, self.envelope))) if self.record else self.envelope

    def placed(self, error: InputError) -> InputError:
        """The error, with this response's file and its place there."""
        if not self.place:
            return type(error)(error.note.message, self.path)
        return error.at(self.place if self.record else f"In {self.place}", self.path)


def vendor_of(path: Path) -> str | None:
    """The vendor whose responses a file holds, such as "Azure", whatever its suffix. Otherwise None."""
    if not may_hold_responses(path):
        return None
    try:
        bodies = (body for _, body in _records(path))
        return next((found.shape.title.split()[0] for body in bodies for found in responses_in(body)), None)
    except InputError:
        return None


def may_hold_responses(path: Path) -> bool:
    """Whether a file is named as JSON, or starts as a JSON object or a list of them."""
    if suffix_of(path) in RESPONSE_SUFFIXES:
        return True
    if not path.is_file():
        return False
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            start = stream.read(256)
    except (OSError, EOFError, zlib.error):
        return False
    return bool(_JSON_START.match(start.decode(json.detect_encoding(start), "ignore")))


def is_collection(saved: list[SavedFile]) -> bool:
    """Whether a file's responses are saved as a batch, though it may be a batch of one."""
    return len(saved) > 1 or any(one.record or "[" in one.envelope for one in saved)


def read_responses(path: Path, body: Any = None) -> list[SavedFile]:
    """Every response in a file. A record that holds none gives a fault, so the list is never empty.

    `body` is the file's JSON, if that was read already.
    """
    try:
        saved = [one for record, item in _records(path, body) for one in _in_record(path, record, item)]
    except InputError as error:
        return [SavedFile(path, fault=error)]
    if not saved:
        return [SavedFile(path, fault=UnknownFormatError("The file holds no response.", path))]
    if all(isinstance(one.fault, UnknownFormatError) for one in saved):
        report(path, "no splitter's output, left unread")
        return saved[:1]
    report(path, _form(saved))
    return saved


def _form(saved: list[SavedFile]) -> str:
    """The formats and envelopes, as in "Extend inside data[].payload"."""
    forms = {(one.response.title, _INDEX.sub("[]", one.envelope)): None for one in saved if one.response}
    if len(forms) > _FORMS_PER_FILE:  # the keys are the names of documents
        forms = {(title, "keys that differ"): None for title, _ in forms}
    form = " and ".join(f"{title} inside {keys}" if keys else title for title, keys in forms)
    form = form or "no usable response"
    if record := saved[0].record:
        form += ", one on each line" if record.startswith("Line") else ", in a list"
    return form


def _records(path: Path, body: Any = None) -> Iterator[tuple[str, Any]]:
    """The file's JSON, or each of its items or lines with its place. A broken line is an `InputError`."""
    if body is None:
        text = read_text(path, limits.JSON_BYTES)
        try:
            body = parse_json(text, path)
        except InputError as error:
            if suffix_of(path) not in _LINE_SUFFIXES and not _has_object_per_line(error):
                raise
            yield from _lines(text, path)
            return
    body = undumped(body)
    if isinstance(body, list):
        yield from ((f"Item {number}", item) for number, item in enumerate(body, start=1))
    else:
        yield "Line 1" if suffix_of(path) in _LINE_SUFFIXES else "", body


def _has_object_per_line(error: InputError) -> bool:
    """Whether parsing stopped because more JSON follows a first line that is whole."""
    cause = error.__cause__
    if not isinstance(cause, json.JSONDecodeError) or cause.msg != "Extra data":
        return False
    return cause.colno == 1 and "\n" not in cause.doc[: cause.pos].strip()


def _lines(text: str, path: Path) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(text.split("\n"), start=1):  # `splitlines` also splits inside strings
        if line.strip():
            try:
                yield f"Line {number}", parse_json(line, path, number)
            except InputError as error:
                yield f"Line {number}", error


def _in_record(path: Path, record: str, body: Any) -> list[SavedFile]:
    if isinstance(body, InputError):
        return [SavedFile(path, fault=body, record=record)]
    body = undumped(body)
    if found := responses_in(body):
        return [_parsed(path, record, one) for one in found]
    saved = SavedFile(path, record=record, names=_values(_NAME_KEYS, body), ids=_values(_ID_KEYS, body))
    try:
        return [replace(saved, response=parse_response(_error_reply(body) or body, path))]
    except InputError as error:
        return [replace(saved, fault=saved.placed(error))]


def _error_reply(body: object) -> object:
    """An HTTP error's body that an envelope holds in place of a response."""
    for value in body.values() if isinstance(body, dict) and "error" not in body else ():
        if isinstance(value, dict) and list(value) in (["error"], ["detail"]) and any(value.values()):
            return {"error": next(iter(value.values()))}
    return None


def _parsed(path: Path, record: str, found: Found) -> SavedFile:
    response, fault = None, None
    try:
        response = found.parsed(path)
    except InputError as error:
        fault = error
    objects = (found.body, *found.holders)
    keys = tuple(step for step in found.steps if isinstance(step, str))
    names, ids = _values(_NAME_KEYS, *objects), _values(_ID_KEYS, *objects)
    saved = SavedFile(path, response, None, record, found.place, names, keys, ids)
    return replace(saved, fault=saved.placed(fault)) if fault else saved


def _values(keys: frozenset[str], *objects: object) -> tuple[str, ...]:
    values = (one[key] for one in objects if isinstance(one, dict) for key in sorted(keys.intersection(one)))
    return tuple(str(value) for value in values if isinstance(value, str | int) and value != "")
