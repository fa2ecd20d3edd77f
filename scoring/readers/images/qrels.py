"""Relevance judgements, with their queries (`queries.csv`) and pages (`pages.csv`), or as BEIR has them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pagelens.scoring.core.notes import InputError, Note, examples, quoted
from pagelens.scoring.core.readings import recording, report
from pagelens.scoring.images.records import NOTHING, Catalogue, Judgements, Query
from pagelens.scoring.readers.formats.files import (
    children,
    find_file,
    parse_json,
    read_text,
    stem_of,
    suffix_of,
)
from pagelens.scoring.readers.formats.numbers import whole_number
from pagelens.scoring.readers.formats.table import (
    NO_CHOICES,
    TABLE_SUFFIXES,
    Schema,
    TableChoices,
    find_table,
    plain,
    read_table,
)
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.labels import ID_SPELLINGS, LABELS, labels_of
from pagelens.scoring.readers.images.trec import (
    QRELS,
    QUERY_SPELLINGS,
    RESULT_SPELLINGS,
    TREC_SUFFIXES,
    Row,
    read_rows,
)

_PAGES = Schema(
    {
        "id": "pageid corpusid",
        "path": LABELS.spellings["path"],
        "page": LABELS.spellings["page"],
        "document": "doc docname documentname documentid",
        "text": "content",
    },
    required=[["id"]],
)
_CORPUS_KEYS = {"_id": "id", "id": "id", "title": "title", "text": "text"}


def find_pages(folder: Path) -> Path | None:
    return find_table(folder, "pages") or find_file(folder, "corpus", (".jsonl",))


def read_pages(folder: Path, notes: list[Note]) -> Catalogue | None:
    try:
        if not (path := find_pages(folder)):
            return None
        return _corpus(path) if suffix_of(path) == ".jsonl" else _table(path, notes)
    except InputError as error:  # the judgements are enough to score a run
        notes.append(replace(error.note, message=f"{error.note.message} Its pages are not used."))
        return None


def _table(path: Path, notes: list[Note]) -> Catalogue:
    table = read_table(path, _PAGES)
    catalogue = labels_of(table, notes, may_be_blank=True)

    def by_page(column: str) -> dict[int, str]:
        cells = zip(table["id"], table[column], strict=True)
        return {catalogue.positions[name]: cell for name, cell in cells if cell}

    return replace(catalogue, documents=by_page("document"), texts=by_page("text"))


def _corpus(path: Path) -> Catalogue:
    texts, keys = dict[str, str](), dict[str, None]()
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        entry = parse_json(line, path, number)
        if not isinstance(entry, dict) or (name := entry.get("_id", entry.get("id"))) is None:
            raise InputError(f'Line {number}: it has no id. A line is {{"_id": …, "text": …}}.', path)
        keys |= dict.fromkeys(entry)
        text = "\n".join(str(entry[key]) for key in ("title", "text") if entry.get(key))
        if texts.setdefault(str(name), text) != text:
            raise InputError(f"Line {number}: {quoted(name)} stands twice, with different texts.", path)
    used = {key: _CORPUS_KEYS[key] for key in keys if key in _CORPUS_KEYS}
    report(path, "BEIR corpus", used, [key for key in keys if key not in used])
    labels = np.full(len(texts), NOTHING, dtype=np.int32)
    return Catalogue(list(texts), [], labels, texts=dict(enumerate(texts.values())))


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


_SHARD = re.compile(r"-\d{5}-of-\d{5}.*")
_MOST_GRADE = 2**31 - 1
JUDGEMENTS = Schema(
    {"query": QUERY_SPELLINGS, "id": f"{ID_SPELLINGS} {RESULT_SPELLINGS}", "relevance": "score rel grade"},
    required=[["query"], ["id"], ["relevance"]],
)


def find_qrels(folder: Path, notes: list[Note]) -> Path | None:
    """`qrels.txt` or the same in another format, or else BEIR's `qrels/test.tsv`."""
    found = [path for path in children(folder) if stem_of(path).lower() == "qrels"]
    found = [path for path in found if suffix_of(path) in TREC_SUFFIXES]
    found.sort(key=lambda path: TREC_SUFFIXES.index(suffix_of(path)))
    splits = [path for path in children(folder / "qrels") if suffix_of(path) in TREC_SUFFIXES]
    found += splits if found else scored_split(splits, notes)
    notes += [Note(str(path), f"Not read: {found[0].name} is used.", problem=False) for path in found[1:]]
    return found[0] if found else None


def scored_split(paths: Sequence[Path], notes: list[Note]) -> list[Path]:
    """Of files that are named after their splits: those of `test`, or of the only split."""
    splits: dict[str, list[Path]] = {}
    for path in paths:
        splits.setdefault(_SHARD.sub("", stem_of(path).lower()), []).append(path)
    if len(splits) > 1 and "test" not in splits:
        names = examples([path.name for path in paths])
        raise InputError(f"It holds {names}. Rename the one to score against to “test”.", paths[0].parent)
    used = splits.get("test") or list(paths)
    unused = [path for path in paths if path not in used]
    notes += [Note(str(path), f"Not read: {used[0].name} is used.", problem=False) for path in unused]
    return used


def judgement_rows(path: Path, choices: TableChoices = NO_CHOICES) -> Iterator[Row]:
    if rows := read_rows(path, QRELS):
        return rows
    table = read_table(path, JUDGEMENTS, choices)
    places = map(table.place, range(len(table)))
    return zip(places, table.filled("query"), table.filled("id"), table["relevance"], strict=True)


def read_qrels(
    path: Path, folder: Path, labelled: Catalogue | None, notes: list[Note]
) -> tuple[Catalogue, Judgements]:
    """The judgements, and the catalogue with an entry for every query and page that they name."""
    grades, listed = read_grades(path, notes), listed_queries(folder, notes)
    base = labelled or Catalogue([], [], np.zeros(0, dtype=np.int32))
    judged = dict.fromkeys(query for query, _ in grades)
    entry_of_query = _labelled_as(base, [name for name in judged | listed if _may_be_image(name, listed)])
    entry_of_page = _labelled_as(base, dict.fromkeys(page for _, page in grades))
    if unlisted := [name for name in entry_of_query if name not in listed]:
        remark = (
            f"Queries that have a labelled image's id are taken to be that image: {examples(unlisted)}. "
            "If they are texts, list their id and text in queries.csv."
        )
        notes.append(Note(str(path), remark, problem=False))

    ids, queries = list(base.ids), dict[int, Query]()

    def add_query(name: str) -> None:
        if name not in entry_of_query:
            entry_of_query[name], queries[len(ids)] = len(ids), listed.get(name, Query())
            ids.append(name)

    for query, page in grades:
        add_query(query)
        if page not in entry_of_page:
            entry_of_page[page] = len(ids)
            ids.append(page)
    for query in listed:
        add_query(query)

    added = len(ids) - len(base)
    pictures = [queries.get(entry, Query()).path for entry in range(len(base), len(ids))]
    catalogue = replace(
        base,
        ids=ids,
        labels=np.append(base.labels, np.full(added, NOTHING, dtype=np.int32)),
        paths=[*(base.paths or [""] * len(base)), *pictures] if base.paths or any(pictures) else (),
        queries=queries,
    )
    query_of = np.array([entry_of_query[query] for query, _ in grades], np.int32)
    result_of = np.array([entry_of_page[page] for _, page in grades], np.int32)
    order = np.lexsort((result_of, query_of))
    return catalogue, Judgements(query_of[order], result_of[order], np.array(list(grades.values()))[order])


def _may_be_image(name: str, listed: Mapping[str, Query]) -> bool:
    """Queries and pages are often both numbered, so a shared number alone proves nothing."""
    return not (listed[name].text or listed[name].path) if name in listed else not name.isdecimal()


def _labelled_as(labelled: Catalogue, names: Collection[str]) -> dict[str, int]:
    found, _ = ImageIds(labelled).find(list(names))
    return {name: image for name, image in zip(names, found.tolist(), strict=True) if image < len(labelled)}


def listed_queries(folder: Path, notes: list[Note]) -> dict[str, Query]:
    try:
        path = find_file(folder, "queries", QUERIES_SUFFIXES)
        return read_queries(path) if path else {}
    except InputError as error:  # the judgements are enough to score a run
        notes.append(error.note)
        return {}


def read_grades(
    path: Path, notes: list[Note], choices: TableChoices = NO_CHOICES
) -> dict[tuple[str, str], int]:
    grades: dict[tuple[str, str], int] = {}
    repeats: dict[bool, str] = {}
    for place, query, result, written in judgement_rows(path, choices):
        try:
            grade = max(-1, min(whole_number(written, "relevance"), _MOST_GRADE))
        except InputError as error:
            raise error.at(place, path) from error
        if (query, result) in grades:
            differs = grades[query, result] != grade
            outcome = "differently. The later judgement counts" if differs else "alike. It counts once"
            repeats.setdefault(
                differs, f"{place}: {quoted(result)} is judged twice for {quoted(query)}, {outcome}."
            )
        grades[query, result] = grade
    if not grades:
        raise InputError("There is no usable truth: it holds no judgement.", path)
    notes += [Note(str(path), message) for message in repeats.values()]
    return grades
