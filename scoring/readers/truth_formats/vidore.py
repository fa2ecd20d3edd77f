"""Parquet files in `corpus/`, `queries/` and `qrels/`, as ViDoRe and MTEB publish them on Hugging Face.

The pictures stay in the corpus. A page names its Parquet file, and its row as one would a page of a PDF.
"""

from collections.abc import Mapping
from pathlib import Path

from pagelens.scoring.core.notes import InputError, Note, examples
from pagelens.scoring.core.readings import report
from pagelens.scoring.readers.formats.files import children, stem_of, suffix_of
from pagelens.scoring.readers.formats.parquet import parquet_rows, picture_column
from pagelens.scoring.readers.formats.records import as_columns
from pagelens.scoring.readers.formats.table import plain
from pagelens.scoring.readers.images.qrels import find_pages, scored_split
from pagelens.scoring.readers.truth_formats import Converted, TruthFormat

# Each of our columns, and its headers in the order of preference.
_QRELS = {"query": "queryid", "id": "corpusid", "relevance": "score"}
_QUERIES = {"id": "queryid id", "text": "query text"}
_CORPUS = {"id": "corpusid id", "title": "title", "text": "markdown text", "document": "docid"}


def _shards(folder: Path) -> list[Path]:
    return [path for path in children(folder) if suffix_of(path) == ".parquet"]


def _judgements(folder: Path) -> list[Path]:
    """MTEB may keep them as the default configuration, which lies in `data/`."""
    return _shards(folder / "qrels") or _shards(folder / "data")


def _recognises(source: Path) -> bool:
    has_own = find_pages(source) or any(
        stem_of(path).lower() in ("qrels", "labels", "queries") and path.is_file()
        for path in children(source)
    )
    return bool(_shards(source / "corpus") and _judgements(source)) and not has_own


def _convert(source: Path, notes: list[Note]) -> Converted:
    def rows_in(shards: list[Path], columns: Mapping[str, str], needed: int) -> list[dict[str, str]]:
        return [row for path in scored_split(shards, notes) for row in _rows(path, columns, needed)]

    tables = {"qrels": as_columns(rows_in(_judgements(source), _QRELS, needed=3))}
    if queries := _shards(source / "queries"):
        tables["queries"] = as_columns(rows_in(queries, _QUERIES, needed=2))
    pages, files = [], {}
    for path in scored_split(_shards(source / "corpus"), notes):
        place = f"corpus/{path.name}"
        if picture_column(path):
            files[place] = path
        for number, row in enumerate(_rows(path, _CORPUS, needed=1), start=1):
            text = "\n".join(filter(None, (row.pop("title", ""), row.get("text"))))
            pages.append(
                row | {"text": text} | ({"path": place, "page": str(number)} if place in files else {})
            )
    return Converted(tables | {"pages": as_columns(pages)}, files=files)


def _rows(path: Path, columns: Mapping[str, str], needed: int) -> list[dict[str, str]]:
    """The first `needed` columns must be there. The further columns of queries are kept, as attributes."""
    picture = picture_column(path)
    header, *rows = parquet_rows(path, without=picture)
    by_spelling, used = {plain(name): name for name in header}, {}
    for position, (column, spellings) in enumerate(columns.items()):
        if found := [by_spelling[name] for name in spellings.split() if name in by_spelling]:
            used[found[0]] = column
        elif position < needed:
            raise InputError(f"None of its columns holds the {column}: it has {examples(header, 10)}.", path)
    further = {name: name for name in header if columns is _QUERIES and name not in {*used, *columns}}
    shown = (
        used
        | dict.fromkeys(further, "attribute")
        | ({picture: "picture"} if picture and columns is _CORPUS else {})
    )
    report(path, "Parquet", shown, [name for name in (*header, picture) if name and name not in shown])
    kept = {header.index(name): column for name, column in (used | further).items()}
    return [{column: row[position] for position, column in kept.items()} for row in rows]


FORMAT = TruthFormat("ViDoRe's or MTEB's folder of Parquet files", _recognises, _convert, _judgements)
