"""The one table reader: CSV, .xlsx and Parquet as people save them, as columns of text.

Cells are never interpreted here, so `NA` and `007` stay what they are.
"""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress, islice, repeat
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from pagelens.scoring.core.notes import Choice, InputError, Role, examples, quoted
from pagelens.scoring.core.readings import report
from pagelens.scoring.readers.formats.files import find_file, read_text, suffix_of
from pagelens.scoring.readers.formats.given import Cells, held_by
from pagelens.scoring.readers.formats.headers import (
    NO_CHOICES,
    Schema,
    TableChoices,
    candidates,
    meaning,
    models_in,
    plain,
)
from pagelens.scoring.readers.formats.packed import PACKED_FROM_COLUMNS, Packed, packed_columns
from pagelens.scoring.readers.formats.parquet import parquet_rows
from pagelens.scoring.readers.formats.workbook import read_sheets

Rows = Iterator[list[str]]
Columns = list[list[str]]

_ROWS_PER_STEP = 500


class Found(NamedTuple):
    sheet: str
    header_number: int
    header: list[str]
    body: Rows


class DelimitedRows(Rows):
    def __init__(self, path: Path, text: str, separator: str) -> None:
        self._path, self._content, self._separator = path, text.encode(), separator
        lines = io.TextIOWrapper(io.BytesIO(self._content), encoding="utf-8", newline="")
        self._reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)

    def __next__(self) -> list[str]:
        try:
            return next(self._reader)
        except csv.Error as error:
            advice = "Look for a quotation mark that is stray or never closed."
            raise InputError(f"Line {self._reader.line_num}: {error}. {advice}", self._path) from error

    def packed(self, width: int) -> list[Packed] | None:
        is_wide = width >= PACKED_FROM_COLUMNS
        return (
            packed_columns(self._content, self._separator, self._reader.line_num, width) if is_wide else None
        )

    def unquoted_steps(self, width: int, wanted: Sequence[int]) -> Iterator[Columns] | None:
        """The remaining rows, cut with no list for each. None unless all have `width` cells and no quotes."""
        text, separator = self._content.decode().replace("\r\n", "\n"), self._separator
        if '"' in text or "\r" in text:
            return None
        lines = text.removesuffix("\n").split("\n")[self._reader.line_num :]
        if set(map(str.count, lines, repeat(separator))) != {width - 1}:
            return None
        steps = (
            separator.join(lines[at : at + _ROWS_PER_STEP]) for at in range(0, len(lines), _ROWS_PER_STEP)
        )
        cut = (step.split(separator) for step in steps)
        return ([cells[position::width] for position in wanted] for cells in cut)


def read_body(
    path: Path, found: Found, wanted: Sequence[int]
) -> tuple[Sequence[Sequence[str]], Sequence[int]]:
    """The wanted columns, without empty rows and repeats of the header, and the number of each row."""
    columns: Columns = [[] for _ in wanted]
    numbers: list[Iterable[int]] = []
    next_number = found.header_number + 1
    quick = None
    if isinstance(found.body, DelimitedRows):
        packed = found.body.packed(len(found.header))
        if packed and {"", found.header[wanted[0]]}.isdisjoint(packed[wanted[0]]):
            return [packed[at] for at in wanted], range(next_number, next_number + len(packed[0]))
        quick = found.body.unquoted_steps(len(found.header), wanted)
    if isinstance(held := held_by(path), Cells) and any(held.columns):
        quick = iter([[list(held.columns[position][found.header_number - 1 :]) for position in wanted]])
    for step in quick or _steps(path, found, wanted):
        cells = [list(map(str.strip, column)) for column in step]
        step_numbers = range(next_number, next_number + len(cells[0]))
        next_number = step_numbers.stop
        if "" in cells[0] or found.header[wanted[0]] in cells[0]:
            heading = tuple(found.header[position] for position in wanted)
            kept = [any(row) and row != heading for row in zip(*cells, strict=True)]
            cells = [list(compress(column, kept)) for column in cells]
            numbers.append(compress(step_numbers, kept))
        else:
            numbers.append(step_numbers)
        for column, more in zip(columns, cells, strict=True):
            column += more
    if len(columns[0]) == next_number - found.header_number - 1:
        return columns, range(found.header_number + 1, next_number)
    return columns, list(chain.from_iterable(numbers))


def _steps(path: Path, found: Found, wanted: Sequence[int]) -> Iterator[Columns]:
    width, first = len(found.header), found.header_number + 1
    while rows := list(islice(found.body, _ROWS_PER_STEP)):
        if set(map(len, rows)) != {width}:
            rows = [_fitted(path, row, width, number) for number, row in enumerate(rows, first)]
        first += len(rows)
        yield [list(map(itemgetter(position), rows)) for position in wanted]


def _fitted(path: Path, row: list[str], width: int, number: int) -> list[str]:
    if suffix_of(path) != ".xlsx" and any(cell.strip() for cell in row[width:]):
        raise InputError(
            f"Row {number}: it has {len(row)} cells, and the header has {width}. "
            "Put quotation marks around a cell that holds the separator.",
            path,
        )
    return row[:width] + [""] * (width - len(row))


__all__ = [
    "NO_CHOICES",
    "TABLE_SUFFIXES",
    "Schema",
    "Table",
    "TableChoices",
    "find_table",
    "headers_in",
    "is_table_file",
    "plain",
    "predicted_columns",
    "read_table",
    "report_table",
    "rival_columns",
]

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
"""To be compared with `suffix_of(path)`, which sees through `.gz`."""

_SEPARATORS = (",", ";", "\t", "|")
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_HEADER_WITHIN_ROWS = 50


@dataclass(frozen=True)
class Table:
    path: Path
    columns: Mapping[str, Sequence[str]]
    others: Mapping[str, Sequence[str]]
    """The columns that the schema does not name, by header, if it keeps them."""
    row_numbers: Sequence[int]
    """The number of each row, as a spreadsheet shows it."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """By column: the header that it was read from."""
    all_headers: Sequence[str] = ()
    predicted: Collection[str] = ()
    """The columns whose header marks them as a prediction."""
    form: str = "table"
    rivals: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By column: every header that could have meant it, where pagelens's own spelling settled that."""

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __getitem__(self, name: str) -> Sequence[str]:
        """A column, or blanks if the table lacks it."""
        return self.columns[name] if name in self.columns else [""] * len(self)

    def place(self, index: int) -> str:
        return f"Row {self.row_numbers[index]}"

    def error(self, index: int, message: str) -> InputError:
        return InputError(f"{self.place(index)}: {message}", self.path)

    def filled(self, name: str) -> Sequence[str]:
        """A column that must have no blank."""
        if "" in self[name]:
            raise self.error(self[name].index(""), f"the {name} is blank. Fill it in on every row.")
        return self[name]


def find_table(folder: Path, stem: str) -> Path | None:
    """`stem.csv`, or the same in another table format, in any letter case. Two of them are ambiguous."""
    return find_file(folder, stem, TABLE_SUFFIXES)


def headers_in(path: Path, schema: Schema, choices: TableChoices = NO_CHOICES) -> list[str]:
    """The cells of a table's header row."""
    return _find_header(path, schema, choices, None).header


def predicted_columns(
    path: Path, schema: Schema, choices: TableChoices = NO_CHOICES
) -> dict[str, TableChoices]:
    """The models whose predictions a table holds, each with the choices that read it as a result."""
    header = _find_header(path, schema, choices, None).header
    shared = {name: given for name, given in choices.columns.items() if name not in schema.answers}
    return {
        model: replace(choices, columns=shared | columns)
        for model, columns in models_in(header, schema).items()
    }


def is_table_file(path: Path) -> bool:
    return path.is_file() and suffix_of(path) in TABLE_SUFFIXES


def read_table(
    path: Path, schema: Schema, choices: TableChoices = NO_CHOICES, role: Role | None = None
) -> Table:
    """A result is never read from the truth's column, nor the truth from a predicted one."""
    found = _find_header(path, schema, choices, role)
    possible = candidates(found.header, schema, choices, role)
    positions = _column_positions(path, found.header, possible, schema, choices, role)
    _ask_for_expected(path, found.header, positions, schema, choices, role)
    other_positions = {
        header: position
        for position, header in enumerate(found.header)
        if schema.keeps_others and header and position not in positions.values()
    }
    if repeated := [header for header in other_positions if found.header.count(header) > 1]:
        raise InputError(f"Two columns are headed {quoted(repeated[0])}. Rename or remove one.", path)
    wanted = [*positions.values(), *other_positions.values()]
    columns, row_numbers = read_body(path, found, wanted)
    named = dict(zip(positions, columns, strict=False))
    headers = {name: found.header[position] for name, position in positions.items()}
    meanings = {name: meaning(header, schema) for name, header in headers.items()}
    table = Table(
        path,
        named,
        dict(zip(other_positions, columns[len(named) :], strict=True)),
        row_numbers,
        headers,
        all_headers=[header for header in found.header if header],
        predicted=[name for name, meant in meanings.items() if meant and meant.side == "result"],
        form=f"sheet {quoted(found.sheet)}" if suffix_of(path) == ".xlsx" else "table",
        rivals={name: tuple(found.header[at] for at in own) for name, own in possible.items() if own[1:]},
    )
    report_table(table)
    return table


def report_table(table: Table, form: str = "", used: Mapping[str, str] | None = None) -> None:
    """Say how a table was read. `used` maps each header that was read to what it became."""
    if used is None:
        used = {header: name for name, header in table.headers.items()}
    report(
        table.path, form or table.form, used, [header for header in table.all_headers if header not in used]
    )


def _readings(path: Path, choices: TableChoices) -> Iterator[tuple[str, Rows]]:
    """Every way to read the file as rows: by sheet, or by separator."""
    if isinstance(held := held_by(path), Cells):
        yield "", held.rows()
        return
    if suffix_of(path) in (".xlsx", ".parquet") and path.suffix.lower() == ".gz":
        raise InputError("This format is compressed already, and is not read through gzip. Unpack it.", path)
    if suffix_of(path) == ".xlsx":
        yield from read_sheets(path, choices.sheet)
        return
    if suffix_of(path) == ".parquet":
        yield "", parquet_rows(path)
        return
    text = read_text(path)
    if "```" in text[: 2**16]:  # a table copied from a chat keeps its code fence
        text = _CODE_FENCE.sub("", text)
    for separator in _SEPARATORS:
        if separator in text[: 2**16] or separator == ",":
            yield separator, DelimitedRows(path, text, separator)


def _find_header(path: Path, schema: Schema, choices: TableChoices, role: Role | None) -> Found:
    is_workbook = suffix_of(path) == ".xlsx"
    found, seen, faults = [], list[list[str]](), []
    for sheet, rows in _readings(path, choices):
        try:
            for number, row in enumerate(islice(rows, _HEADER_WITHIN_ROWS), start=1):
                header = [cell.strip() for cell in row]
                seen.append([cell for cell in header if cell])
                if not _lacking(header, schema, choices, role):
                    found.append(Found(sheet, number, header, rows))
                    break
        except InputError as fault:  # under the wrong separator, good quoting looks broken
            faults.append(fault)
        if found and not is_workbook:
            break
    if len(found) > 1:
        sheets = tuple(table.sheet for table in found)
        message = f"The sheets {examples(sheets, 10)} all hold such a table. Keep one."
        raise InputError(message, path, Choice(None, sheets, role))
    if found:
        return found[0]
    if faults and not seen:
        raise faults[0]
    raise _no_header(path, seen, schema, choices, role)


def _lacking(header: Sequence[str], schema: Schema, choices: TableChoices, role: Role | None) -> list[str]:
    """The first name of each required group of columns that the header lacks."""
    found = candidates(header, schema, choices, role)
    return [group[0] for group in schema.required if found.keys().isdisjoint(group)]


def _no_header(
    path: Path, seen: list[list[str]], schema: Schema, choices: TableChoices, role: Role | None
) -> InputError:
    best = min(seen, key=lambda row: (len(_lacking(row, schema, choices, role)), -len(row)), default=[])
    column = _lacking(best, schema, choices, role)[0]
    if role and not _lacking(best, schema, choices, None):
        side, example = ("the truth", "pred") if role == "result" else ("predictions", "true")
        message = (
            f"It is read as the {role}, but among {examples(best, 10)} "
            f"the {column} stands only as {side}. Add a column such as {example}_{column}."
        )
        return InputError(message, path, Choice(column, tuple(best), role))
    taken = set(chain(*candidates(best, schema, choices, role).values()))
    free = [cell for at, cell in enumerate(best) if at not in taken]
    needed = "; ".join(" or ".join(group) for group in schema.required)
    return InputError(
        f"No header row names the columns needed ({needed}). "
        f"The fullest row at the top holds {examples(best, 10) or 'nothing'}. Rename the columns.",
        path,
        Choice(column, tuple(free or best), role),
    )


def _column_positions(
    path: Path,
    header: list[str],
    possible: Mapping[str, list[int]],
    schema: Schema,
    choices: TableChoices,
    role: Role | None,
) -> dict[str, int]:
    # A header in pagelens's own spelling wins over its synonyms in other columns.
    own_spelling = all(any(name in header for name in group) for group in schema.required)
    positions = {}
    for name, found in possible.items():
        if own_spelling and name not in choices.columns:
            found = [position for position in found if header[position] == name] or found
        if len(found) > 1:
            raise rival_columns(path, name, tuple(header[position] for position in found), schema, role)
        positions[name] = found[0]
    return positions


def _ask_for_expected(
    path: Path,
    header: list[str],
    positions: Mapping[str, int],
    schema: Schema,
    choices: TableChoices,
    role: Role | None,
) -> None:
    """If a required column has a header that is unknown to us, a missing column may well have one too."""
    unknown = {at for at, cell in enumerate(header) if cell and not meaning(cell, schema)}
    is_foreign = any(positions.get(name) in unknown for name in chain(*schema.required))
    unread = tuple(header[at] for at in sorted(unknown - {*positions.values()}))
    if not is_foreign or not unread or choices.truth_headers:
        return
    for name, *others in schema.expected:
        if positions.keys().isdisjoint([name, *others]) and choices.columns.get(name) != "":
            message = f"No column is known to be the {name}, and {examples(unread, 10)} would go unread."
            raise InputError(message, path, Choice(name, unread, role, is_optional=True))


def rival_columns(
    path: Path, name: str, rivals: tuple[str, ...], schema: Schema, role: Role | None
) -> InputError:
    """The refusal of a table in which several headers could mean one column."""
    side = {"truth": "true ", "result": "predicted ", None: ""}[role if name in schema.answers else None]
    return InputError(
        f"The columns {examples(rivals)} could each be the {side}{name}. Keep one of them.",
        path,
        Choice(name, rivals, role),
    )
