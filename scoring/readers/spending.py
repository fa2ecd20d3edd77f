"""The columns of a result table that say what an answer took: time, money, credits and tokens."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from pagelens.scoring.base.benchmark import Spend
from pagelens.scoring.core.notes import Note, counted, examples, quoted
from pagelens.scoring.core.spelling import NOT_STATED
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.readers.formats.table import Table, plain

_SPELLINGS = {
    "seconds": "seconds secs latencys latencysec latencyseconds durations durationseconds elapsedseconds "
    "milliseconds ms latencyms durationms elapsedms timems",
    "credits": "credits creditsused",
    "cost": "cost totalcost costusd costeur costgbp",
    "input_tokens": "inputtokens prompttokens tokensin",
    "output_tokens": "outputtokens completiontokens tokensout",
    "cached_input_tokens": "cachedinputtokens cachedtokens",
}

Amounts = dict[str, list[float | None]]
"""By field of `Spend`: its value in each row."""


def take_amounts(table: Table, notes: list[Note], classes: Collection[str] = ()) -> tuple[Table, Amounts]:
    """The table with those columns marked as read, and their values. A column named for a class stays."""
    headers, class_names = {}, set(map(plain, classes))
    for name, spellings in _SPELLINGS.items():
        found = [header for header in table.others if plain(header) in set(spellings.split()) - class_names]
        if len(found) > 1:
            message = f"The columns {examples(found)} could each be the {name}, so none was read. Keep one."
            notes.append(Note(str(table.path), message))
        elif found:
            headers[name] = found[0]
    amounts = {name: _amounts(table, name, header, notes) for name, header in headers.items()}
    others = {header: cells for header, cells in table.others.items() if header not in headers.values()}
    return replace(table, others=others, headers={**table.headers, **headers}), amounts


def spend_of_row(amounts: Amounts, row: int) -> Spend:
    return Spend(**{name: column[row] for name, column in amounts.items()})


def spend_by_document(
    table: Table, amounts: Amounts, documents: Sequence[Sequence[int]], notes: list[Note], *, by_page: bool
) -> list[Spend]:
    """What each document took, given its rows. They are added up, unless they repeat the document's total."""
    totals: Amounts = {}
    for name, column in amounts.items():
        stated = [[value for row in rows if (value := column[row]) is not None] for rows in documents]
        # One value on every page of every document is a price for a page.
        is_rate = by_page and len({value for values in stated for value in values}) == 1
        repeats = not is_rate and all(len(set(values)) <= 1 for values in stated)
        totals[name] = [(values[0] if repeats else sum(values)) if values else None for values in stated]
        if any(len(values) > 1 for values in stated):
            how = (
                "is the same in all rows of a document, so it counts once for each document"
                if repeats
                else "was added up over the rows of each document"
            )
            notes.append(Note(str(table.path), f"The column {quoted(table.headers[name])} {how}.", False))
    return [spend_of_row(totals, position) for position in range(len(documents))]


def _amounts(table: Table, name: str, header: str, notes: list[Note]) -> list[float | None]:
    cells = table.others[header]
    unit = 1000 if plain(header).endswith(("ms", "milliseconds")) else 1
    # A count of tokens is whole, so a comma in it groups thousands.
    written = [cell.replace(",", "") for cell in cells] if name.endswith("tokens") else cells
    numbers = [real_number(cell.strip("$€£¥ \xa0")) for cell in written]
    values = [number / unit if 0 <= number < math.inf else None for number in numbers]
    odd = [row for row, cell in enumerate(cells) if values[row] is None and cell.lower() not in NOT_STATED]
    if odd:
        message = (
            f"{table.place(odd[0])}: {quoted(cells[odd[0]])} under {quoted(header)} is not a number of 0 or "
            f"more. {counted(len(odd), 'such cell counts', 'such cells count')} as unknown."
        )
        notes.append(Note(str(table.path), message))
    return values
