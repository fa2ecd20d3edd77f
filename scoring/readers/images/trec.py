"""The rows of a run or of qrels: TREC lines as trec_eval reads them, or JSON as ranx and MTEB save it."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pagelens.scoring.core.notes import InputError, examples, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.readers.formats.files import parse_json, read_text, suffix_of
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES, plain

QUERY_SPELLINGS = "queryid qid topic topicid"
RESULT_SPELLINGS = "corpusid docno pageid"
TREC_SUFFIXES = (".txt", ".trec", ".json", *TABLE_SUFFIXES)
_HEADER_WITHIN_LINES = 50

Row = tuple[str, str, str, str]
"""The place in the file, a query, an id, and its score or grade as written."""


class Layout(NamedTuple):
    name: str
    line: str
    value: str
    field_counts: range


RUN = Layout("run", "query Q0 id rank score tag", "score", range(5, 100))
QRELS = Layout("qrels", "query 0 id relevance", "relevance", range(4, 5))


def read_rows(path: Path, layout: Layout) -> Iterator[Row] | None:
    """None for a table with a header. The content decides, since these files go by many names."""
    if suffix_of(path) in (".csv", ".xlsx", ".parquet"):
        return None
    text = read_text(path)
    if suffix_of(path) == ".json" or re.match(r'\s*\{\s*"', text):
        return _json_rows(path, text, layout)
    if any(map(_is_header, text[: 2**16].splitlines()[:_HEADER_WITHIN_LINES])):
        return None
    return _line_rows(path, text, layout)


def _is_header(line: str) -> bool:
    fields = re.split(r"[\t,;|]", line)
    if line.startswith("#") or {"query", *QUERY_SPELLINGS.split()}.isdisjoint(map(plain, fields)):
        return False
    return all(math.isnan(real_number(field)) for field in fields)


def _line_rows(path: Path, text: str, layout: Layout) -> Iterator[Row]:
    names = layout.line.split()
    used = {f"field {names.index(name) + 1}": name for name in ("query", "id", layout.value)}
    report(path, f"TREC {layout.name}", used)
    value = names.index(layout.value)
    for number, line in enumerate(text.splitlines(), start=1):
        fields = line.split()
        if not fields or fields[0].startswith("#"):
            continue
        if len(fields) not in layout.field_counts:
            raise InputError(f"Line {number}: it has {len(fields)} fields. A line is “{layout.line}”.", path)
        yield f"Line {number}", fields[0], fields[2], fields[value]


def _json_rows(path: Path, text: str, layout: Layout) -> Iterator[Row]:
    shape = f"{{query: {{id: {layout.value}}}}}"
    body, unread = parse_json(text, path), []
    if isinstance(body, dict) and body.pop("mteb_model_meta", None) is not None:
        unread.append("mteb_model_meta")
        for level in ("subset", "split"):
            if isinstance(body, dict) and len(body) > 1:
                raise InputError(f"It holds more than one {level}: {examples(body)}. Keep one.", path)
            body = next(iter(body.values()), None) if isinstance(body, dict) else None
    if not isinstance(body, dict):
        raise InputError(f"The JSON must have the form {shape}.", path)
    report(path, f"{layout.name} as JSON, {shape}", unread=unread)
    for query, values in body.items():
        place = f"Query {quoted(query)}"
        if not isinstance(values, dict):
            raise InputError(f"{place}: it holds {quoted(values)}. The form must be {shape}.", path)
        for name, value in values.items():
            yield place, query, name, str(value)
