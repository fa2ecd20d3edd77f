"""JSON lines as records, and records as columns of text."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pagelens.scoring.core.notes import InputError
from pagelens.scoring.readers.formats.files import parse_json, read_text
from pagelens.scoring.readers.formats.parquet import cell_text


def json_lines(path: Path) -> dict[int, dict[str, Any]]:
    """The objects, by the number of their line."""
    found, text = {}, read_text(path)
    if text.lstrip().startswith("["):
        raise InputError(
            "It is a JSON array. Put one object on each line, with no brackets around them.", path
        )
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            found[number] = parse_json(line, path, number)
            if not isinstance(found[number], dict):
                raise InputError(f"Line {number}: it is no JSON object. Put one object on each line.", path)
    return found


def first_json_line(path: Path) -> dict[str, Any]:
    """Enough to recognise a file by. Empty if it does not begin with an object on one line."""
    try:
        first = parse_json(read_text(path).lstrip().partition("\n")[0], path)
    except InputError:
        return {}
    return first if isinstance(first, dict) else {}


def as_columns(records: Iterable[Mapping[str, object]]) -> dict[str, list[str]]:
    """A key that a record lacks gives a blank."""
    rows = list(records)
    keys = dict.fromkeys(key for row in rows for key in row)
    return {key: [cell_text(row.get(key)) for row in rows] for key in keys}
