"""Splits in dicts and lists, as the files of a benchmark."""

import json
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.formats.files import full_suffix_of, suffix_of
from pagelens.scoring.readers.formats.given import Files
from pagelens.scoring.readers.objects.segments import as_segment
from pagelens.scoring.readers.objects.values import as_path, as_table, by_text, plain
from pagelens.scoring.readers.splitting.response_files import vendor_of
from pagelens.scoring.readers.splitting.truth_json import segment_json


def are_flags(split: object) -> bool:
    """Whether a document's split is a 0 or 1 for each page."""
    flags = plain(split)
    return (
        isinstance(flags, list)
        and bool(flags)
        and all(isinstance(flag := plain(f), int) and flag in (0, 1) for f in flags)
    )


def truth_file(truth: Any, page_count: int | None = None) -> Files:
    splits = _by_document(truth)
    if all(map(are_flags, splits.values())):
        return {"truth.json": _json_lines([splits])}
    documents = (
        {
            "file_name": name,
            "page_count": page_count,
            "segments": list(map(segment_json, _segments(name, split))),
        }
        for name, split in splits.items()
    )
    return {"annotations.jsonl": _json_lines(documents)}


def result_file(model: str, result: Any) -> Files:
    """The model's file or folder, by its place in a result set."""
    if path := as_path(result):
        if path.is_dir():
            return {model: path}
        are_starts = suffix_of(path) == ".json" and vendor_of(path) is None
        return {f"{model}{full_suffix_of(path)}" if are_starts else f"{model}/{path.name}": path}
    if table := as_table(result):
        return {f"{model}.csv": table}
    splits = {name: split for name, split in _by_document(result).items() if split is not None}
    if splits and all(map(are_flags, splits.values())):
        return {f"{model}.json": _json_lines([splits])}
    responses = (_response(name, _segments(name, split)) for name, split in splits.items())
    return {f"{model}/answers.jsonl": _json_lines(responses)}


def _by_document(splits: object) -> dict[str, Any]:
    if not isinstance(splits := plain(splits), Mapping):
        raise InputError("Give a DataFrame, or a dict of each document's segments or start flags.")
    return by_text(splits)


def _segments(document: str, split: Any) -> list[Segment]:
    try:
        if not isinstance(entries := plain(split), list):
            raise InputError(f"{quoted(split)} is no list of segments.")
        return [as_segment(entry) for entry in entries]
    except InputError as error:
        raise error.at(f"Document {quoted(document)}") from error


def _response(document: str, segments: list[Segment]) -> dict[str, object]:
    """In Retab's form, which lists every page. So it cannot state a range that runs backwards."""
    if any(isinstance(segment.pages, range) and not segment.pages for segment in segments):
        message = f"prediction: Document {quoted(document)}: a range runs backwards, and was dropped."
        warnings.warn(message, stacklevel=2)
    most = limits.PAGES_PER_DOCUMENT + 1
    output = [
        {"name": s.type, "pages": s.order[:most], "confidence": s.confidence, "reason": s.reason}
        for s in segments
    ]
    return {"file": {"filename": document}, "output": output}


def _json_lines(entries: Iterable[object]) -> bytes:
    return "".join(f"{json.dumps(entry, default=plain)}\n" for entry in entries).encode()
