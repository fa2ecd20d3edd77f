"""Which columns of a table are a model's, and the copy that is read the same way with no choices."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pagelens.scoring.core.csv_files import csv_text
from pagelens.scoring.core.notes import Choice, InputError, Role, examples, quoted
from pagelens.scoring.core.readings import recording
from pagelens.scoring.readers.formats.headers import candidates
from pagelens.scoring.readers.formats.table import (
    NO_CHOICES,
    Schema,
    Table,
    TableChoices,
    headers_in,
    plain,
    read_table,
)
from pagelens.scoring.readers.images.labels import names_pictures
from pagelens.scoring.readers.splitting.segment_table import SCHEMA

_PAGES = re.compile(r"([^\W\d]*[^\w-]+)?\d")
"""How a cell with page numbers begins, as in `3`, `1-2` and `pp. 4`."""


@dataclass(frozen=True)
class TruthColumns:
    """The choices that were made for the truth, and the table that they gave, if the truth is one."""

    choices: TableChoices = NO_CHOICES
    table: Table | None = None
    lists_segments: bool = False
    """Whether each row is a segment, to which a model may have given only a type."""

    @property
    def headers(self) -> Mapping[str, str]:
        return self.table.headers if self.table else {}

    def lies_in(self, path: Path) -> bool:
        table = self.table
        return table is not None and path.exists() and table.path.exists() and path.samefile(table.path)


def require_known_columns(choices: TableChoices, known: Collection[str]) -> None:
    if unknown := [name for name in choices.columns if name not in known]:
        raise InputError(f"There is no column {quoted(unknown[0])}. There are {', '.join(known)}.")


def lists_images(path: Path, choices: TableChoices) -> bool:
    """Whether a table with no known header for documents or pages is about images, by its cells.

    It is if a column names pictures, or if none could hold the page numbers that a split needs.
    """
    try:
        headers_in(path, SCHEMA, choices)
        return False
    except InputError as error:
        header = error.choice.candidates if error.choice and error.choice.column == "document" else ()
    if not header or choices.columns or candidates(header, SCHEMA, choices, "truth").keys() - {"type"}:
        return False
    with suppress(InputError), recording():
        any_table = Schema({"first": ""}, [["first"]], keeps_others=True)
        table = read_table(path, any_table, replace(choices, columns={"first": header[0]}))
        columns = [table["first"], *table.others.values()]
        has_pages = any(_PAGES.match(cell) for cells in columns for cell in cells)
        return len(table) > 0 and len(columns) > 1 and (any(map(names_pictures, columns)) or not has_pages)
    return False


def reads_unaided(table: Table, schema: Schema, role: Role) -> bool:
    """Whether the table's file gives the same columns when no choice is made."""
    with suppress(InputError), recording():  # this trial is no part of what is reported
        unaided = read_table(table.path, schema, role=role)
        return (unaided.headers, unaided.form, unaided.rivals) == (table.headers, table.form, table.rivals)
    return False


def csv_file(columns: Mapping[str, Iterable[object]]) -> bytes:
    return csv_text([columns, *zip(*columns.values(), strict=True)]).encode()


def read_result(
    path: Path, schema: Schema, truth: TruthColumns, own: TableChoices
) -> tuple[Table, TableChoices]:
    """A model's table, and the choices that keep it clear of the truth's answers."""
    require_known_columns(own, schema.spellings)
    shares_table = truth.lies_in(path) and own.sheet in (None, truth.choices.sheet)
    shared = {
        name: given
        for name, given in truth.choices.columns.items()
        if name in schema.spellings and (given or shares_table)
    }
    choices = TableChoices(truth.choices.sheet if shares_table else own.sheet, {**shared, **own.columns})
    header = headers_in(path, schema, choices)
    if shares_table:
        choices = _beside_the_truth(header, schema, choices, truth)
    else:
        choices = _apart_from_the_truth(header, schema, choices, truth, own)
    table = read_table(path, schema, choices, "result")
    for name, given in own.columns.items():
        if plain(table.headers.get(name, "")) != plain(given):
            is_there = plain(given) in map(plain, header)
            problem = "holds the truth, and no result is read from it" if is_there else "is not there"
            raise unclear(f"The column {quoted(given)} {problem}.", name, table, truth)
    if schema.answers:
        _require_own_answers(table, schema, truth, own, shares_table=shares_table)
    return table, choices


def _beside_the_truth(
    header: Sequence[str], schema: Schema, choices: TableChoices, truth: TruthColumns
) -> TableChoices:
    """In the truth's own table, a model with no pages of its own classifies the true segments."""
    of_truth = {name: truth.headers[name] for name in schema.answers if name in truth.headers}
    barred = replace(choices, truth_headers=list(of_truth.values()))
    if not truth.lists_segments or candidates(header, schema, barred, "result").keys() & schema.answers[1:]:
        return barred
    places = {name: given for name, given in of_truth.items() if name != schema.answers[0]}
    kinds = [given for name, given in of_truth.items() if name not in places]
    return TableChoices(choices.sheet, {**choices.columns, **places}, kinds)


def _apart_from_the_truth(
    header: Sequence[str], schema: Schema, choices: TableChoices, truth: TruthColumns, own: TableChoices
) -> TableChoices:
    """A header that was chosen for the truth is a result's own only if the result has no other for it."""
    chosen = {
        name: truth.headers[name]
        for name in schema.answers
        if name in truth.choices.columns and name in truth.headers and name not in own.columns
    }
    others = candidates(header, schema, replace(choices, truth_headers=list(chosen.values())), "result")
    return replace(choices, truth_headers=[given for name, given in chosen.items() if name in others])


def _require_own_answers(
    table: Table, schema: Schema, truth: TruthColumns, own: TableChoices, *, shares_table: bool
) -> None:
    kind = schema.answers[0]
    answers = {table.headers[name] for name in schema.answers if name in table.headers}
    if shares_table and answers and answers <= set(truth.headers.values()):
        raise unclear(
            "It is the truth's table, and no column is known to be a prediction.", kind, table, truth
        )
    if truth.table and kind in truth.choices.columns and kind not in own.columns and kind in table.headers:
        is_copy = table.headers[kind] == truth.headers.get(kind) and table[kind] == truth.table[kind]
        if is_copy and any(map(any, table.others.values())):
            problem = f"Its column {quoted(table.headers[kind])} is the same as the truth's."
            raise unclear(f"{problem} Another one may be the prediction.", kind, table, truth)


def unclear(problem: str, column: str, table: Table, truth: TruthColumns) -> InputError:
    free = tuple(header for header in table.all_headers if header not in truth.headers.values())
    others = f" Beside the truth's columns it has {examples(free, 10)}." if free else ""
    return InputError(problem + others, table.path, Choice(column, free, "result") if free else None)
