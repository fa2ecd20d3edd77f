"""Label Studio's exports of a project that classifies images: JSON, JSON-MIN, CSV and TSV.

The JSON export has an object for each task. The others have a flat record for each annotation, in which
the task's data and the annotator's choices look alike.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from pydantic import BaseModel, RootModel

from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.readings import recording, report
from pagelens.scoring.readers.formats.files import read_json, read_text, suffix_of
from pagelens.scoring.readers.formats.headers import meaning
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES, Schema, headers_in, plain, read_table
from pagelens.scoring.readers.images.labels import LABELS, names_pictures
from pagelens.scoring.readers.shapes import json_or_none, validated
from pagelens.scoring.readers.truth_formats import Converted, TruthFormat

_FLAT = Schema({"annotator": "", "annotation_id": ""}, [["annotator"], ["annotation_id"]], keeps_others=True)
_BOOKKEEPING = {
    "annotator",
    "annotationid",
    "id",
    "createdat",
    "updatedat",
    "leadtime",
    "agreement",
    "history",
}
_UPLOAD = re.compile(r"(?:^|/)upload/\d+/([0-9a-f]{8}-(.+))")
"""An uploaded file is stored in its project's folder, with eight random digits before its name."""

Record = dict[str, str]


class _Result(BaseModel):
    from_name: str = ""
    value: dict[str, Any] = {}


class _Annotation(BaseModel):
    result: list[_Result] | None = None
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(BaseModel):
    data: dict[str, Any]
    annotations: list[_Annotation]


class _Export(NamedTuple):
    records: list[Record]
    fields: list[str]
    """The keys that may hold the class."""


def _recognises(path: Path) -> bool:
    with suppress(InputError), recording():
        if suffix_of(path) == ".json":
            return _is_json_export(path)
        if suffix_of(path) in TABLE_SUFFIXES and headers_in(path, _FLAT):
            return bool(_picture_keys(_export(path).records))
    return False


def _is_json_export(path: Path) -> bool:
    if (body := json_or_none(path)) is None:  # if it is a broken export, reading it names the place
        return bool(re.search(r'"(from_name|annotator)"\s*:', read_text(path)))
    first = body[0] if isinstance(body, list) and body and isinstance(body[0], dict) else {}
    is_flat = first.keys() >= {"id", "annotator"} and bool(_picture_keys([_texts(first)]))
    return is_flat or first.keys() >= {"data", "annotations"}


def _convert(path: Path, notes: list[Note]) -> Converted:
    records, fields = _export(path)
    if len(keys := _picture_keys(records)) != 1:
        found = examples(keys) or "none"
        raise InputError(f"Each task must have one field that names its image file. It has {found}.", path)
    (picture,) = keys
    if not (fields := [key for key in fields if key != picture]):
        raise InputError(
            "No task has a choice. Export a project whose images are labelled with Choices.", path
        )
    by_image: dict[str, list[Record]] = {}
    for number, record in enumerate(records, start=1):
        if not record.get(picture):
            raise InputError(f"Record {number}: {quoted(picture)} names no image. Remove that task.", path)
        by_image.setdefault(record[picture], []).append(record)
    names = _file_names(list(by_image), path, notes)
    headers = _headers(fields, path, notes)
    table = {"id": names, "path": names}
    for key, header in headers.items():
        given = [{own[key] for own in answers if own.get(key)} for answers in by_image.values()]
        table[header] = [_only(values) for values in given]
        if torn := [name for name, values in zip(names, given, strict=True) if values and not _only(values)]:
            message = (
                f"{quoted(key)} is left blank for {counted(len(torn), 'image')} with several answers: "
                f"{examples(torn)}. Keep one choice for each in Label Studio, or label them in the review."
            )
            notes.append(Note(str(path), message))
    used = {picture: "path", **headers}
    report(path, "Label Studio export", used, [key for key in _keys(records) if key not in used])
    return Converted({"labels": table})


def _export(path: Path) -> _Export:
    if suffix_of(path) != ".json":
        others = read_table(path, _FLAT).others
        records = [dict(zip(others, row, strict=True)) for row in zip(*others.values(), strict=True)]
    elif "annotations" not in (body := read_json(path))[0]:
        records = list(map(_texts, validated(RootModel[list[dict[str, Any]]], body, path).root))
    else:
        pairs = [pair for task in validated(RootModel[list[_Task]], body, path).root for pair in _flat(task)]
        return _Export([data | chosen for data, chosen in pairs], _keys([chosen for _, chosen in pairs]))
    return _Export(records, [key for key in _keys(records) if plain(key) not in _BOOKKEEPING])


def _flat(task: _Task) -> Iterator[tuple[Record, Record]]:
    """The task's data with each of its choices. An annotation marked as ground truth overrules the rest."""
    data = _texts(task.data)
    yield data, {}
    made = [annotation for annotation in task.annotations if not annotation.was_cancelled]
    for annotation in [own for own in made if own.ground_truth] or made:
        for result in annotation.result or ():
            # A choice with coordinates describes a region, and not the image.
            if isinstance(choices := result.value.get("choices"), list) and len(result.value) == 1:
                yield from ((data, {result.from_name: str(choice)}) for choice in choices)


def _texts(record: dict[str, Any]) -> Record:
    """The values as the CSV export writes them."""
    return {
        key: value.strip() if isinstance(value, str) else json.dumps(value)
        for key, value in record.items()
        if value is not None
    }


def _keys(records: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(key for record in records for key in record))


def _only(values: set[str]) -> str:
    """Blank if annotators disagree, or if one made several choices, which a flat record holds as JSON."""
    return "" if len(values) != 1 or (value := min(values)).startswith(("{", "[")) else value


def _picture_keys(records: Sequence[Record]) -> list[str]:
    if "image" in (keys := _keys(records)) and not records[0].get("image", "").startswith("["):
        return ["image"]
    return [key for key in keys if names_pictures([_location(record.get(key, "")) for record in records])]


def _headers(fields: list[str], path: Path, notes: list[Note]) -> dict[str, str]:
    """By field: its header. Among several fields, the reader of labels finds the class or asks for it."""
    if len(fields) == 1:
        return {fields[0]: "label"}
    columns = {
        key: meant.column for key in fields if (meant := meaning(key, LABELS)) and meant.side != "result"
    }
    if "choice" in fields and (rivals := [key for key, column in columns.items() if column == "label"]):
        message = (
            f"Both “choice” and {examples(rivals)} could be the class. Check that the right one is read."
        )
        notes.append(Note(str(path), message))
    return {key: key if columns.get(key, "label") == "label" else f"task {key}" for key in fields}


def _location(address: str) -> str:
    """The file's path within Label Studio's local storage, a bucket or a web server."""
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.path.endswith("/data/local-files/"):
            return parse_qs(parts.query).get("d", [address])[0]
        if parts.netloc or _UPLOAD.search(address):
            return unquote(parts.path).lstrip("/")
    return address


def _file_names(addresses: list[str], path: Path, notes: list[Note]) -> list[str]:
    """Uploads get their own names back, unless two of them had the same name."""
    locations = list(map(_location, addresses))
    uploads = {location: found for location in locations if (found := _UPLOAD.search(location))}
    counts = Counter(found[2] for found in uploads.values())
    if shared := [name for name, count in counts.items() if count > 1]:
        message = f"Several uploads are named {examples(shared)}, so these keep Label Studio's prefix."
        notes.append(Note(str(path), message))
    names = {location: found[1 if counts[found[2]] > 1 else 2] for location, found in uploads.items()}
    return [names.get(location, location) for location in locations]


FORMAT = TruthFormat("a Label Studio export of image labels", _recognises, _convert)
