"""The attributes of items: `attributes.csv`, PoliTax's `metadata.csv`, and further columns of the truth."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from pagelens.scoring.core.notes import InputError, Note, examples, quoted
from pagelens.scoring.core.readings import recording, report_attributes
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.images.records import Catalogue
from pagelens.scoring.readers.attribute_values import tidied
from pagelens.scoring.readers.formats.files import find_file
from pagelens.scoring.readers.formats.headers import meaning
from pagelens.scoring.readers.formats.table import (
    Schema,
    Table,
    find_table,
    headers_in,
    is_table_file,
    plain,
    read_table,
)
from pagelens.scoring.readers.images.ids import ImageIds
from pagelens.scoring.readers.images.labels import (
    FILE_SPELLINGS,
    ID_SPELLINGS,
    LABELS,
    id_column,
    partition_columns,
)
from pagelens.scoring.readers.images.predictions import PREDICTIONS
from pagelens.scoring.readers.images.qrels import QUERIES_SUFFIXES, query_columns
from pagelens.scoring.readers.splitting.drafts import DocumentNames
from pagelens.scoring.readers.splitting.segment_table import SCHEMA

ATTRIBUTES = "attributes"

Stated = dict[str, dict[str, str]]
"""By attribute, and then by the item's name as its file writes it."""

# With two possible keys, the first names the item, and the other is an attribute.
_DOCUMENT_KEYS = (SCHEMA.spellings["document"], "id name")
_IMAGE_KEYS = (f"id {ID_SPELLINGS} query queryid qid", f"path {FILE_SPELLINGS}", "document")


def read_attribute_table(path: Path, *, of_documents: bool) -> Stated:
    column = "document" if of_documents else "id"
    faults = []
    for spellings in _DOCUMENT_KEYS if of_documents else _IMAGE_KEYS:
        schema = Schema({column: spellings}, required=[[column]], keeps_others=True)
        try:
            headers_in(path, schema)
        except InputError as fault:
            faults.append(fault)
            continue
        table = read_table(path, schema)
        stated: Stated = {header: {} for header in table.others}
        for header, cells in table.others.items():
            for row, (name, cell) in enumerate(zip(table.filled(column), cells, strict=True)):
                if cell and stated[header].setdefault(name, cell) != cell:
                    raise table.error(row, f"{quoted(name)} has two values for {quoted(header)}. Keep one.")
        report_attributes(path, stated)
        return stated
    raise faults[0]


def further_columns(table: Table, names: Sequence[str], schemas: Iterable[Schema]) -> Stated:
    """The columns of a truth that mean nothing else, and in which no item has two values."""
    stated: Stated = {}
    for header in _unknown(table.others, schemas):
        pairs = [(name, cell) for name, cell in zip(names, table.others[header], strict=True) if cell]
        if pairs and len(values := dict(pairs)) == len(set(pairs)):
            stated[header] = values
    return stated


def label_columns(table: Table) -> Stated:
    """The further columns of a table of labels, without its partitions and the class scores of a model."""
    classes = {plain(label) for label in set(table["label"])} - {""}
    stated = further_columns(table, id_column(table), [LABELS, PREDICTIONS])
    scores = [header for header in stated if plain(header).endswith(tuple(classes))]
    scores = scores if len(scores) >= max(2, len(classes)) else []
    taken = {*scores, *partition_columns(table)}
    return {header: values for header, values in stated.items() if header not in taken}


def document_attributes(folder: Path, truth: Path | None, names: DocumentNames, notes: list[Note]) -> Stated:
    """By attribute and document. Where sources disagree, `attributes.csv` wins."""

    @cache
    def find(name: str) -> str | None:
        return fitting.pop() if len(fitting := names.fitting(name)) == 1 else None

    sources = []
    for place in (folder / "huggingface", folder):
        with suppress(InputError):  # its publisher states no format, so it may be of no use
            if path := find_table(place, "metadata"):
                sources.append((path, read_attribute_table(path, of_documents=True)))
    if truth:
        stated = _of_truth(truth, SCHEMA, lambda table: further_columns(table, table["document"], [SCHEMA]))
        sources.append((truth, stated))
    sources.append(_of_folder(folder, lambda name: find(name) is not None, notes, of_documents=True))
    found: Stated = defaultdict(dict)
    for file, stated in sources:
        for header, cells in stated.items():
            values = tidied(str(file), header, cells, notes)
            found[_name(header, found)] |= {
                document: value for name, value in values.items() if (document := find(name))
            }
    return {name: values for name, values in found.items() if values}


def image_attributes(folder: Path, ids: ImageIds, notes: list[Note]) -> dict[str, list[str]]:
    """By attribute: a value for each entry of the catalogue."""
    catalogue: Catalogue = ids.catalogue
    found: dict[str, list[str]] = defaultdict(lambda: [""] * len(catalogue))

    def add(file: Path, stated: Stated, find: Callable[[Sequence[str]], Sequence[int]]) -> None:
        for header, written in stated.items():
            cells, values = found[_name(header, found)], tidied(str(file), header, written, notes)
            for image, value in zip(find(list(values)), values.values(), strict=True):
                if image < len(catalogue):
                    cells[image] = value

    def queries_first(names: Sequence[str]) -> list[int]:
        return list(ids.find_queries(names)[0].tolist())

    if labels := find_table(folder, "labels"):
        add(labels, _of_truth(labels, LABELS, label_columns), lambda names: ids.find(names)[0].tolist())
    with suppress(InputError):  # the reader of the judgements reports it
        if ids.judgements and (queries := find_file(folder, "queries", QUERIES_SUFFIXES)):
            with recording():
                stated = query_columns(queries)
            report_attributes(queries, stated)
            add(queries, stated, queries_first)

    def is_known(name: str) -> bool:
        exact = name in catalogue.positions or name in catalogue.query_positions
        return exact or not ids.find([name])[1]

    add(*_of_folder(folder, is_known, notes, of_documents=False), queries_first)
    return {name: cells for name, cells in found.items() if any(cells)}


def _of_folder(
    folder: Path, is_known: Callable[[str], bool], notes: list[Note], *, of_documents: bool
) -> tuple[Path, Stated]:
    try:
        path = find_table(folder, ATTRIBUTES)
        stated = read_attribute_table(path, of_documents=of_documents) if path else {}
    except InputError as error:  # the scores do not depend on it
        notes.append(replace(error.note, message=f"{error.note.message} Its attributes are not used."))
        return folder, {}
    named = dict.fromkeys(name for values in stated.values() for name in values)
    if unknown := [name for name in named if not is_known(name)]:
        message = f"Rows that name nothing in the truth are not used: {examples(unknown)}."
        notes.append(Note(str(path), message))
    return path or folder, stated


def _of_truth(path: Path, schema: Schema, columns: Callable[[Table], Stated]) -> Stated:
    """The table is read a second time only if it has further columns."""
    stated: Stated = {}
    if is_table_file(path):
        with recording(), suppress(InputError):  # the truth's reader has reported on this table
            if _unknown(headers_in(path, schema), [schema]):
                stated = columns(read_table(path, replace(schema, keeps_others=True), role="truth"))
        report_attributes(path, stated)
    return stated


def _unknown(headers: Iterable[str], schemas: Iterable[Schema]) -> list[str]:
    """pandas calls its index "Unnamed: 0"."""
    known = list(schemas)
    named = [header for header in headers if header and not header.startswith("Unnamed: ")]
    return [header for header in named if not any(meaning(header, schema) for schema in known)]


def _name(header: str, known: Mapping[str, object]) -> str:
    """Names differ by more than their case, and hold no "=", which ends the name in a condition."""
    name = composed(header).replace("=", " ").strip()
    return next((other for other in known if other.casefold() == name.casefold()), name)
