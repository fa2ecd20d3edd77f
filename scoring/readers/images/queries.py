"""`queries.csv` or `queries.jsonl`: the queries of judgements, whose ids are apart from the pages'."""

from dataclasses import replace
from pathlib import Path

from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.readings import recording, report
from pagelens.scoring.images.records import Query
from pagelens.scoring.readers.formats.files import parse_json, read_text, suffix_of
from pagelens.scoring.readers.formats.table import TABLE_SUFFIXES, Schema, plain, read_table
from pagelens.scoring.readers.images.trec import QUERY_SPELLINGS

QUERIES_SUFFIXES = (*TABLE_SUFFIXES, ".jsonl")

_SCHEMA = Schema(
    {"id": QUERY_SPELLINGS, "text": "query querytext question", "path": "image imagepath picture"},
    required=[["id"]],
)
_DOCUMENT_HEADERS = ("document", "documentid", "documentname", "doc", "docid", "docname")


def read_queries(path: Path) -> dict[str, Query]:
    if suffix_of(path) == ".jsonl":
        rows = _json_rows(path)
    else:
        table = read_table(path, _SCHEMA)
        rows = list(zip(table.filled("id"), table["text"], table["path"], strict=True))
    queries: dict[str, Query] = {}
    with recording():  # the document is an attribute too, and is reported as one
        further = {plain(header): values for header, values in query_columns(path).items()}
    documents = next((further[header] for header in _DOCUMENT_HEADERS if header in further), {})
    for name, text, picture in rows:
        if queries.setdefault(name, Query(text, documents.get(name, ""), picture)).text != text:
            raise InputError(f"The query {quoted(name)} stands twice, with different texts. Keep one.", path)
    return queries


def query_columns(path: Path) -> dict[str, dict[str, str]]:
    """The further columns or keys, and each query's value in them. BEIR keeps them under `metadata`."""
    if suffix_of(path) != ".jsonl":
        table = read_table(path, replace(_SCHEMA, keeps_others=True))
        return {header: dict(zip(table["id"], cells, strict=True)) for header, cells in table.others.items()}
    columns: dict[str, dict[str, str]] = {}
    lines = [line for line in read_text(path).split("\n") if line.strip()]
    for (name, *_), line in zip(_json_rows(path), lines, strict=True):
        entry = parse_json(line, path)
        entry = entry if isinstance(entry, dict) else {}
        nested = entry["metadata"] if isinstance(entry.get("metadata"), dict) else {}
        for key, value in (nested | entry).items():
            if isinstance(value, str | int | float) and plain(key) not in _SCHEMA.columns_by_spelling:
                columns.setdefault(key, {})[name] = str(value).strip()
    return columns


def _json_rows(path: Path) -> list[tuple[str, str, str]]:
    rows, meanings = [], dict[str, str | None]()
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip():
            entry = parse_json(line, path, number)
            entry = entry if isinstance(entry, dict) else {}
            meanings |= {
                key: _SCHEMA.columns_by_spelling.get(plain(key)) for key in entry if key not in meanings
            }
            fields = {meanings[key]: str(value) for key, value in entry.items() if value is not None}
            if not fields.get("id"):
                raise InputError(f'Line {number}: it has no id. A line is {{"id": …, "text": …}}.', path)
            rows.append((fields["id"], fields.get("text", ""), fields.get("path", "")))
    used = {key: column for key, column in meanings.items() if column}
    report(path, "JSON lines", used, [key for key in meanings if key not in used])
    return rows
