"""Finding vendors' responses inside other JSON: webhooks, workflows, pipelines, listings and dumped strings.

No envelope is known by name. The JSON is searched from the top for objects in a vendor's format.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.files import parse_json
from pagelens.scoring.readers.shapes import json_place
from pagelens.scoring.readers.splitting.vendors import formats_with_keys_of, parse_as, recognise
from pagelens.scoring.readers.splitting.vendors.response import (
    Response,
    dig,
    has_failed,
    has_keys,
    require_finished,
)

MAX_DEPTH = 12

_NOT_THE_MODELS_ANSWER = re.compile(
    r"(ground|gold(en)?|true|truth|expected|reference|reviewed|corrected|labels?|annotations?|gt)"
    r"[ _-]?(truth|output|result|response|splits?|segments)?",
    re.IGNORECASE,
)
_DUMPED = re.compile(r'\s*("?\{\s*(\\[rn]\s*)*\\?"|\[\s*\{)')


@dataclass(frozen=True)
class Found:
    """An object in a vendor's format, and where it lies."""

    shape: type[Response]
    body: dict[str, Any]
    has_segments: bool
    """False for a job that failed, is unfinished or found nothing, and for another product's output."""
    steps: tuple[str | int, ...] = ()
    """The keys and indexes that lead to it."""
    holders: tuple[dict[str, Any], ...] = ()
    """The objects around it, from the nearest."""

    @property
    def place(self) -> str:
        return json_place(self.steps)

    def parsed(self, path: Path) -> Response:
        """A response with no status of its own fails with the job around it."""
        if self.holders and not _has_status(self.body):
            job = next(filter(_has_status, self.holders), None)
            if isinstance(status := dig(job, "status"), str) and has_failed(status):
                try:
                    require_finished(status, "", dig(job, "error"))
                except InputError as error:
                    raise InputError(error.note.message, path) from error
        return parse_as(self.shape, self.body, path)


def responses_in(body: object) -> list[Found]:
    """The responses in some JSON. Other products' outputs are left out, unless there is nothing else."""
    found = _search(body, 0)
    if len(found) < 2:
        return found
    return [one for one in found if not one.shape.other_product(one.body)] or found[:1]


def undumped(body: object) -> object:
    """The JSON inside a string, which is what dumping a response twice gives. Anything else is unchanged."""
    while isinstance(body, str) and _DUMPED.match(body):
        try:
            body = parse_json(body, Path())
        except InputError:
            break
    return body


def _search(node: object, depth: int) -> list[Found]:
    if depth > MAX_DEPTH:
        return []
    if isinstance(node, str):
        inner = undumped(node)
        return [] if isinstance(inner, str) else _search(inner, depth)
    if isinstance(node, list):
        return [
            replace(one, steps=(index, *one.steps))
            for index, item in enumerate(node)
            if isinstance(item, dict | list | str)
            for one in _search(item, depth + 1)
        ]
    return _search_object(node, depth) if isinstance(node, dict) else []


def _search_object(node: dict[str, Any], depth: int) -> list[Found]:
    is_top = not depth
    shape = recognise(node) if is_top or formats_with_keys_of(node) else None
    if shape and shape.has_items(node) and (is_top or shape.is_unmistakable(node)):
        own = Found(shape, node, has_segments=True)
        # Many services call a list `output`, and it may be a list of responses.
        return [own] if shape.is_unmistakable(node) else [*_search_values(node, depth)] or [own]
    if shape and shape.other_product(node):
        return [Found(shape, node, has_segments=False)]
    inner = list(_search_values(node, depth))
    if not shape or any(one.has_segments for one in inner):
        return inner
    return _job_without_segments(shape, node, inner, is_top=is_top)


def _job_without_segments(
    shape: type[Response], node: dict[str, Any], inner: list[Found], *, is_top: bool
) -> list[Found]:
    """A job inside a job says more than the outer one. An empty list of segments says less than its job."""
    jobs = [one for one in inner if one.shape is shape and (_has_status(one.body) or len(one.steps) > 1)]
    if any(not shape.other_product(one.body) for one in jobs):
        return jobs
    is_response = is_top or _has_status(node) or _is_empty_answer(shape, node)
    return [Found(shape, node, has_segments=False)] if is_response else inner


def _search_values(node: dict[str, Any], depth: int) -> Iterator[Found]:
    for key, value in node.items():
        if (found := _search(value, depth + 1)) and not _NOT_THE_MODELS_ANSWER.fullmatch(key):
            for one in found:
                yield replace(one, steps=(key, *one.steps), holders=(*one.holders, node))


def _has_status(node: object) -> bool:
    return has_keys(node, "status") or has_keys(node, "job_status") or has_keys(dig(node, "job"), "status")


def _is_empty_answer(shape: type[Response], node: dict[str, Any]) -> bool:
    try:
        response = parse_as(shape, node, Path())
        return not response.joined([response])
    except InputError:
        return False
