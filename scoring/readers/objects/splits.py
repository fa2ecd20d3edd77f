"""Splits in dicts and lists, as the files of a benchmark."""

from collections.abc import Mapping
from typing import Any

from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.readers.objects.segments import as_segment
from pagelens.scoring.readers.objects.values import as_frame, by_text, frame_bytes, json_lines, plain


def are_flags(split: object) -> bool:
    """Whether a document's split is a 0 or 1 for each page."""
    flags = plain(split)
    return (
        isinstance(flags, list)
        and bool(flags)
        and all(isinstance(flag := plain(f), int) and flag in (0, 1) for f in flags)
    )


def truth_file(truth: Any) -> dict[str, bytes]:
    if (frame := as_frame(truth)) is not None:
        return {"truth.csv": frame_bytes(frame)}
    splits = _by_document(truth)
    if all(map(are_flags, splits.values())):
        return {"truth.json": json_lines([splits])}
    documents = (
        {
            "file_name": name,
            "sub_documents": [{"type": s.type, "pages": s.order} for s in _segments(name, split)],
        }
        for name, split in splits.items()
    )
    return {"annotations.jsonl": json_lines(documents)}


def result_file(model: str, result: Any) -> dict[str, bytes]:
    """The model's file, by its place in a result set."""
    if (frame := as_frame(result)) is not None:
        return {f"{model}.csv": frame_bytes(frame)}
    splits = {name: split for name, split in _by_document(result).items() if split is not None}
    if splits and all(map(are_flags, splits.values())):
        return {f"{model}.json": json_lines([splits])}
    responses = (
        {
            "file": {"filename": name},
            "output": [
                {"name": s.type, "pages": s.order, "confidence": s.confidence} for s in _segments(name, split)
            ],
        }
        for name, split in splits.items()
    )
    return {f"{model}/answers.jsonl": json_lines(responses)}


def _by_document(splits: object) -> dict[str, Any]:
    if not isinstance(splits := plain(splits), Mapping):
        raise InputError("Give a DataFrame, or a dict of each document's segments or start flags.")
    return by_text(splits)


def _segments(document: str, split: Any) -> list[Segment]:
    try:
        if not isinstance(entries := plain(split), list):
            raise InputError(f"{quoted(split)} is no list of segments.")
        segments = [as_segment(entry) for entry in entries]
        if any(not segment.pages and isinstance(segment.pages, range) for segment in segments):
            raise InputError("A segment ends before it starts.")
    except InputError as error:
        raise error.at(f"Document {quoted(document)}") from error
    return segments
