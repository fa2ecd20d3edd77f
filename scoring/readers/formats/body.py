"""The rows under a table's header, as columns."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice, repeat
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from pagelens.scoring.notes import InputError
from pagelens.scoring.readers.formats.files import suffix_of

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
        self._path, self._text, self._separator = path, text, separator
        lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
        self._reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)

    def __next__(self) -> list[str]:
        try:
            return next(self._reader)
        except csv.Error as error:
            advice = "Look for a quotation mark that is stray or never closed."
            raise InputError(f"Line {self._reader.line_num}: {error}. {advice}", self._path) from error

    def unquoted_steps(self, width: int, wanted: Sequence[int]) -> Iterator[Columns] | None:
        """The remaining rows, cut with no list for each. None unless all have `width` cells and no quotes."""
        text, separator = self._text.replace("\r\n", "\n"), self._separator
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


def read_body(path: Path, found: Found, wanted: Sequence[int]) -> tuple[Columns, Sequence[int]]:
    """The wanted columns, without empty rows and repeats of the header, and the number of each row."""
    columns: Columns = [[] for _ in wanted]
    numbers: list[Iterable[int]] = []
    next_number = found.header_number + 1
    quick = (
        found.body.unquoted_steps(len(found.header), wanted)
        if isinstance(found.body, DelimitedRows)
        else None
    )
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
