"""`labels.csv` and `partitions/<name>.csv`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.notes import InputError, Note, counted, examples, quoted
from pagelens.scoring.core.readings import recording, report_attributes
from pagelens.scoring.core.spelling import NOT_STATED, composed
from pagelens.scoring.images.corrections import unlabelled_remark
from pagelens.scoring.images.protocol import PARTITION_COLUMN
from pagelens.scoring.images.records import NOTHING, Catalogue, Partition
from pagelens.scoring.readers.formats.files import PICTURE_SUFFIXES, children, stem_of, suffix_of
from pagelens.scoring.readers.formats.headers import candidates
from pagelens.scoring.readers.formats.numbers import whole_number
from pagelens.scoring.readers.formats.table import (
    NO_CHOICES,
    TABLE_SUFFIXES,
    Schema,
    Table,
    TableChoices,
    headers_in,
    plain,
    read_table,
)
from pagelens.scoring.readers.images.ids import ImageIds

ID_SPELLINGS = "imageid image docid documentid"
FILE_SPELLINGS = "file filename filepath imagepath imagefile"
LABEL_SPELLINGS = "class category type classname"

LABELS = Schema(
    {
        "id": ID_SPELLINGS,
        "path": FILE_SPELLINGS,
        "label": LABEL_SPELLINGS,
        "page": "pagenumber",
    },
    required=[["id", "path"], ["label"]],
    answers=["label"],
)
_ROLES = Schema(
    {"id": ID_SPELLINGS, "path": FILE_SPELLINGS, "role": "split set subset"},
    required=[["id", "path"], ["role"]],
)
_POINT_ZERO = re.compile(r"(?<![\d.,])(\d+)[.,]00?$")
_TOTALS = ("total", "totals", "grandtotal", "sum")
_ROLE_CODES = {
    "train": 0,
    "training": 0,
    "val": 1,
    "valid": 1,
    "validation": 1,
    "dev": 1,
    "test": 2,
    "testing": 2,
}


def id_column(table: Table) -> Sequence[str]:
    """A table without ids names its images by path."""
    return table.filled("id" if "id" in table.columns else "path")


def without_point_zero(name: str) -> str:
    """pandas saves the class `1` as `1.0` once its column has had a blank."""
    return _POINT_ZERO.sub(r"\1", name)


def encode(names: Sequence[str], known: Sequence[str] = ()) -> tuple[list[str], Ints]:
    """Returns the known classes followed by the new ones, and each name's index among them.

    A blank name gets `NOTHING`. `1` and `1.0` are one class, which keeps the spelling that is known.
    """
    spelt = {name: composed(name) for name in set(names)}
    numbered = {
        number: name
        for name in (*sorted(spelt.values(), reverse=True), *known)
        if (number := without_point_zero(name)).lstrip("-").isdecimal()
    }
    spelt = {name: numbered.get(without_point_zero(own), own) for name, own in spelt.items()}
    classes = [*known, *sorted(set(spelt.values()) - {*known, ""})]
    code = {name: index for index, name in enumerate(classes)}
    codes = {name: code.get(spelling, NOTHING) for name, spelling in spelt.items()}
    return classes, np.fromiter(map(codes.__getitem__, names), np.int32, len(names))


def names_pictures(cells: Sequence[str]) -> bool:
    return any(cells) and all(cell.lower().endswith(PICTURE_SUFFIXES) for cell in cells if cell)


def with_picture_column(path: Path, choices: TableChoices = NO_CHOICES) -> TableChoices:
    """Beside ids that name no files, the one column that does is the path, whatever its header.

    Otherwise the row number 1 would be taken for the file `1.png`.
    """
    with suppress(InputError), recording():
        header = headers_in(path, LABELS, choices)
        if header[2:] and "path" not in candidates(header, LABELS, choices, "truth"):
            table = read_table(path, replace(LABELS, keeps_others=True), choices, "truth")
            found = [header for header, cells in table.others.items() if names_pictures(cells)]
            if len(found) == 1 and not names_pictures(table["id"]):
                return replace(choices, columns={**choices.columns, "path": found[0]})
    return choices


def read_labels(path: Path, notes: list[Note], *, is_judged: bool = False) -> Catalogue:
    table = read_table(path, LABELS, with_picture_column(path), "truth")
    lists_pictures = len(table) > 0 and "path" in table.columns
    return labels_of(table, notes, may_be_blank=is_judged or lists_pictures)


def labels_of(table: Table, notes: list[Note], *, may_be_blank: bool = False) -> Catalogue:
    """A table with no label at all only names the files: of judged pages, or of images yet to be labelled."""
    path = table.path
    catalogue = _catalogue(table, range(len(table)))
    if len(catalogue.positions) < len(catalogue):
        catalogue = _catalogue(table, _first_rows(table))
        notes.append(
            Note(str(path), f"Counted once: {counted(len(table) - len(catalogue), 'repeated row')}.")
        )
    _note_total(table, notes)
    _note_missing_pages(table, notes)
    if (catalogue.labels == NOTHING).all():
        if may_be_blank:
            return catalogue
        raise InputError("There is no usable truth: no row has a label.", path)
    if remark := unlabelled_remark(catalogue, catalogue.labels == NOTHING):
        notes.append(Note(str(path), remark))
    return catalogue


def read_partitions(folder: Path, ids: ImageIds, notes: list[Note]) -> dict[str, Partition]:
    paths = [path for path in children(folder) if suffix_of(path) in TABLE_SUFFIXES]
    if len({stem_of(path) for path in paths}) < len(paths):
        raise InputError("Two files hold a partition of the same name. Keep one.", folder)
    return {stem_of(path): _partition(read_table(path, _ROLES), ids, notes) for path in paths}


def partition_columns(table: Table) -> dict[str, Sequence[str]]:
    """By header: the columns of a table of labels that give each image's role in a partition."""
    return {header: cells for header, cells in table.others.items() if header.startswith(PARTITION_COLUMN)}


def partitions_in_labels(path: Path, ids: ImageIds, notes: list[Note]) -> dict[str, Partition]:
    """The partitions in the columns of a table of labels. An image with a blank cell has no role."""
    if not any(header.startswith(PARTITION_COLUMN) for header in headers_in(path, LABELS)):
        return {}
    with recording():  # the reader of the labels reports on this file
        table = read_table(path, replace(LABELS, keeps_others=True), role="truth")
    report_attributes(path, partition_columns(table), "partition")
    names, found = id_column(table), {}
    for header, cells in partition_columns(table).items():
        rows = [row for row, cell in enumerate(cells) if cell]
        columns = {"id": [names[row] for row in rows], "role": [cells[row] for row in rows]}
        roles = Table(path, columns, {}, [table.row_numbers[row] for row in rows])
        try:
            found[header.removeprefix(PARTITION_COLUMN).strip()] = _partition(roles, ids, notes)
        except InputError as error:
            raise error.at(f"Column {quoted(header)}", path) from error
    return found


def _note_total(table: Table, notes: list[Note]) -> None:
    """A spreadsheet's sum stands in its last row."""
    if len(table) and plain(name := id_column(table)[-1]) in _TOTALS and table["label"][-1]:
        message = f"{quoted(name)} is read as an image. If the row sums up the others, remove it."
        notes.append(Note(str(table.path), f"{table.place(len(table) - 1)}: {message}"))


def _note_missing_pages(table: Table, notes: list[Note]) -> None:
    cells = table.columns.get("page", ())
    if rows := [row for row, cell in enumerate(cells) if cell and cell.casefold() in NOT_STATED]:
        message = (
            f"{table.place(rows[0])}: the page is {quoted(cells[rows[0]])}. The first page of the file is "
            f"used for {counted(len(rows), 'such row')}."
        )
        notes.append(Note(str(table.path), message, problem=False))


def _catalogue(table: Table, rows: Sequence[int]) -> Catalogue:
    def column(cells: Sequence[str]) -> Sequence[str]:
        return cells if len(rows) == len(cells) else [cells[row] for row in rows]

    classes, labels = encode(column(table["label"]))
    paths = column(table["path"]) if "path" in table.columns else ()
    return Catalogue(column(id_column(table)), classes, labels, paths, _pages(table, rows))


def _pages(table: Table, rows: Sequence[int]) -> Mapping[int, int]:
    pages, cells = {}, table.columns.get("page")
    for image, row in enumerate(rows if cells else ()):
        try:
            if cells and cells[row].casefold() not in NOT_STATED:
                pages[image] = whole_number(cells[row])
        except InputError as error:
            raise error.at(table.place(row), table.path) from error
    return pages


def _first_rows(table: Table) -> list[int]:
    """The first row of each id. Raises `InputError` if a repeated id has another label or file."""
    first: dict[str, int] = {}
    facts = list(zip(table["label"], table["path"], table["page"], strict=True))
    for row, name in enumerate(id_column(table)):
        if facts[earlier := first.setdefault(name, row)] != facts[row]:
            other = table.place(earlier).lower()
            raise table.error(
                row, f"{quoted(name)} is also on {other}, with another label or file. Keep one."
            )
    return list(first.values())


def _partition(table: Table, ids: ImageIds, notes: list[Note]) -> Partition:
    path = table.path
    codes = {role: _ROLE_CODES.get(role.lower(), NOTHING) for role in set(table["role"])}
    roles = np.fromiter(map(codes.__getitem__, table["role"]), np.int8, len(table))
    if len(odd := np.flatnonzero(roles == NOTHING)):
        raise table.error(
            odd[0], f"the role is {quoted(table['role'][odd[0]])}. It must be train, val or test."
        )
    images, unknown_ids = ids.find(id_column(table))
    if unknown_ids:
        notes.append(Note(str(path), f"Left out, since the labels lack them: {examples(unknown_ids)}."))
    role_of = np.full(len(ids.catalogue) + len(unknown_ids), NOTHING)
    role_of[images] = roles
    if len(torn := np.flatnonzero(role_of[images] != roles)):
        raise table.error(torn[0], f"{quoted(id_column(table)[torn[0]])} has two roles. Keep one.")
    # An image without a label keeps its role, since a correction may give it one.
    partition = Partition(*(np.flatnonzero(role_of[: len(ids.catalogue)] == code) for code in range(3)))
    if (ids.catalogue.labels[partition.test] == NOTHING).all():
        raise InputError("No labelled image has the role test, so there is nothing to score.", path)
    return partition
