"""The splitters' own formats. A new one is a file here with a subclass of `Response`."""

import functools
import importlib
import pkgutil
from itertools import chain
from pathlib import Path

from pagelens.scoring.core.notes import InputError, examples
from pagelens.scoring.readers.shapes import validated
from pagelens.scoring.readers.splitting.vendors.response import Response, dig, require_finished, spellings

_FINISHED = ("completed", "processed", "succeeded", "success", "ok", "done")


class UnknownFormatError(InputError):
    """Valid JSON that is no splitter's output."""


class OtherProductError(UnknownFormatError):
    """The output of a vendor's extractor, parser or classifier."""


@functools.cache
def formats() -> list[type[Response]]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return sorted(Response.__subclasses__(), key=lambda shape: shape.title)


def formats_with_keys_of(body: object) -> list[type[Response]]:
    """The formats whose segments could be in some JSON. Asking only these keeps reading quick."""
    if not isinstance(body, dict):
        return []
    return [shape for shape, keys in _keys_by_format() if not keys.isdisjoint(body)]


@functools.cache
def _keys_by_format() -> list[tuple[type[Response], frozenset[str]]]:
    return [
        (shape, frozenset(chain.from_iterable(map(spellings, (*shape.model_fields, *shape.other_keys)))))
        for shape in formats()
    ]


def recognise(body: object) -> type[Response] | None:
    """Recognise a vendor's format by the keys of its segments or, if it has none, by its outer keys."""
    by_items = (shape for shape in formats_with_keys_of(body) if shape.has_items(body))
    by_envelope = (shape for shape in formats() if shape.has_envelope(body))
    return next(by_items, None) or next(by_envelope, None)


def parse_as(shape: type[Response], body: object, path: Path) -> Response:
    if product := shape.other_product(body):
        raise OtherProductError(
            f"It comes from {product}, not a splitter. Save the splitter's response.", path
        )
    return validated(shape, body, path)


def parse_response(body: object, path: Path) -> Response:
    """A response that is in no envelope."""
    if shape := recognise(body):
        return parse_as(shape, body, path)
    status, error = dig(body, "status"), dig(body, "error")
    if error or (isinstance(status, str) and status.lower() not in _FINISHED):  # any vendor's job
        try:
            require_finished(status if isinstance(status, str) else None, "", error)
        except InputError as fault:
            raise InputError(fault.note.message, path) from fault
    keys = (
        f"Its keys are {examples(list(body), 6)}." if body and isinstance(body, dict) else "It has no keys."
    )
    raise UnknownFormatError(
        f'This is no splitter\'s output that pagelens knows. {keys} The simplest is {{"output": '
        '[{"name": "invoice", "pages": [1, 2]}]}.',
        path,
    )
