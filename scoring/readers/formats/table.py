"""The one table reader: CSV and .xlsx as people save them, as columns of text.

Cells are never interpreted here, so `NA` and `007` stay what they are.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from pagelens.scoring.notes import InputError, examples, quoted
from pagelens.scoring.readers.formats.files import children, read_text
from pagelens.scoring.readers.formats.workbook import read_sheets

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")

_SEPARATORS = (",", ";", "\t", "|")
_HEADER_WITHIN_ROWS = 50
_ROWS_PER_STEP = 500

Rows = Iterator[list[str]]


@dataclass(frozen=True)
class Schema:
    """The columns that a kind of table may have."""

    spellings: Mapping[str, str]
    """For each column, the other headers that it may have: lower case, no punctuation, space-separated."""
    required: Sequence[Sequence[str]]
    """A table needs one column of each group."""
    keeps_others: bool = False


@dataclass(frozen=True)
class TableChoices:
    """The user's choices of sheet and headers, for a table that is ambiguous."""

    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """By column: the header that it has in this table."""


NO_CHOICES = TableChoices()


@dataclass(frozen=True)
class Table:
    path: Path
    columns: Mapping[str, Sequence[str]]
    others: Mapping[str, Sequence[str]]
    """The columns that the schema does not name, by header, if it keeps them."""
    row_numbers: Sequence[int]
    """The number of each row, as a spreadsheet shows it."""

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


class _Found(NamedTuple):
    sheet: str
    header_number: int
    header: list[str]
    body: Rows


def find_table(folder: Path, stem: str) -> Path | None:
    """`stem.csv`, `stem.tsv` or `stem.xlsx`, in any letter case. Two of them are ambiguous."""
    names = [stem + suffix for suffix in TABLE_SUFFIXES]
    found = [path for path in children(folder) if path.name.lower() in names]
    if len(found) > 1:
        raise InputError(f"{quoted(found[1].name)} lies beside it. Keep one of the two.", found[0])
    return found[0] if found else None


def read_table(path: Path, schema: Schema, choices: TableChoices = NO_CHOICES) -> Table:
    found = _find_header(path, schema, choices)
    positions = _column_positions(path, found.header, schema, choices)
    other_positions = {
        header: position
        for position, header in enumerate(found.header)
        if schema.keeps_others and header and position not in positions.values()
    }
    if repeated := [header for header in other_positions if found.header.count(header) > 1]:
        raise InputError(f"Two columns are headed {quoted(repeated[0])}. Rename or remove one.", path)
    wanted = [*positions.values(), *other_positions.values()]
    columns, row_numbers = _read_body(path, found, wanted)
    named = dict(zip(positions, columns, strict=False))
    return Table(path, named, dict(zip(other_positions, columns[len(named) :], strict=True)), row_numbers)


def plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold())


def _readings(path: Path, choices: TableChoices) -> Iterator[tuple[str, Rows]]:
    """Every way to read the file as rows: by sheet, or by separator."""
    if path.suffix.lower() == ".xlsx":
        yield from read_sheets(path, choices.sheet)
        return
    text = read_text(path)
    for separator in _SEPARATORS:
        if separator in text[: 2**16] or separator == ",":
            yield separator, _csv_rows(path, text, separator)


def _csv_rows(path: Path, text: str, separator: str) -> Rows:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num}: {error}. Look for a quotation mark that is stray or never closed.", path
        ) from error


def _find_header(path: Path, schema: Schema, choices: TableChoices) -> _Found:
    is_workbook = path.suffix.lower() == ".xlsx"
    found, seen, faults = [], list[list[str]](), []
    for sheet, rows in _readings(path, choices):
        try:
            for number, row in enumerate(islice(rows, _HEADER_WITHIN_ROWS), start=1):
                header = [cell.strip() for cell in row]
                seen.append([cell for cell in header if cell])
                candidates = _candidates(header, schema, choices)
                if all(any(name in candidates for name in group) for group in schema.required):
                    found.append(_Found(sheet, number, header, rows))
                    break
        except InputError as fault:  # under the wrong separator, good quoting looks broken
            faults.append(fault)
        if found and not is_workbook:
            break
    if len(found) > 1:
        sheets = examples([table.sheet for table in found], 10)
        raise InputError(
            f"The sheets {sheets} all hold such a table. Keep one, or name it with --sheet.", path
        )
    if found:
        return found[0]
    if faults and not seen:
        raise faults[0]
    needed = "; ".join(" or ".join(group) for group in schema.required)
    widest = examples(max(seen, key=len, default=[]), 10) or "nothing"
    raise InputError(
        f"No header row names the columns needed ({needed}). The fullest row at the top holds {widest}. "
        "Rename the columns, or give `pagelens init` their names, as in "
        f"--column {schema.required[0][0]}=HEADER.",
        path,
    )


def _candidates(header: Sequence[str], schema: Schema, choices: TableChoices) -> dict[str, list[int]]:
    """By column: the positions whose header could mean it."""
    cells = [plain(cell) for cell in header]
    chosen = {name: plain(given) for name, given in choices.columns.items() if plain(given) in cells}
    candidates = {}
    for name, spellings in schema.spellings.items():
        accepted = (
            {chosen[name]} if name in chosen else {plain(name), *spellings.split()} - {*chosen.values()}
        )
        if positions := [position for position, cell in enumerate(cells) if cell in accepted]:
            candidates[name] = positions
    return candidates


def _column_positions(path: Path, header: list[str], schema: Schema, choices: TableChoices) -> dict[str, int]:
    candidates = _candidates(header, schema, choices)
    # A header in pagelens's own spelling wins over its synonyms in other columns.
    own_spelling = all(any(name in header for name in group) for group in schema.required)
    positions = {}
    for name, found in candidates.items():
        if own_spelling and name in header and name not in choices.columns:
            found = [position for position in found if header[position] == name]
        if len(found) > 1:
            rivals = examples([header[position] for position in found])
            raise InputError(
                f"The columns {rivals} could each be the {name}. Rename or remove all but one, "
                f"or tell `pagelens init` with --column {name}=HEADER.",
                path,
            )
        positions[name] = found[0]
    return positions


def _read_body(path: Path, found: _Found, wanted: Sequence[int]) -> tuple[list[list[str]], Sequence[int]]:
    """The wanted columns, without empty rows and repeats of the header."""
    width = len(found.header)
    columns: list[list[str]] = [[] for _ in wanted]
    numbers: list[Iterable[int]] = []
    next_number = found.header_number + 1
    while rows := list(islice(found.body, _ROWS_PER_STEP)):
        step_numbers = range(next_number, next_number + len(rows))
        next_number = step_numbers.stop
        if set(map(len, rows)) != {width}:
            rows = [_fitted(path, row, width, number) for number, row in zip(step_numbers, rows, strict=True)]
        cells = [list(map(str.strip, map(itemgetter(position), rows))) for position in wanted]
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


def _fitted(path: Path, row: list[str], width: int, number: int) -> list[str]:
    if path.suffix.lower() != ".xlsx" and any(cell.strip() for cell in row[width:]):
        raise InputError(
            f"Row {number}: it has {len(row)} cells, and the header has {width}. "
            "Put quotation marks around a cell that holds the separator.",
            path,
        )
    return row[:width] + [""] * (width - len(row))
