"""A table that labels only some pages of its documents. Each is an image, named by file and page."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pagelens.scoring.core.notes import InputError, Role
from pagelens.scoring.core.readings import recording
from pagelens.scoring.images.records import Catalogue
from pagelens.scoring.readers.formats.files import suffix_of
from pagelens.scoring.readers.formats.numbers import real_number, whole_number
from pagelens.scoring.readers.formats.table import NO_CHOICES, TABLE_SUFFIXES, Table, TableChoices, read_table
from pagelens.scoring.readers.splitting.drafts import document_name
from pagelens.scoring.readers.splitting.page_columns import page_column, page_columns
from pagelens.scoring.readers.splitting.segment_table import SCHEMA

_PAGE_ID = re.compile(r".+ page \d+", re.DOTALL)
_AS_IMAGE = {"document": "path", "page": "page", "type": "label", "confidence": "confidence"}


def names_pages(catalogue: Catalogue) -> bool:
    """Whether a benchmark's images are named by file and page."""
    return bool(catalogue.pages and _PAGE_ID.fullmatch(catalogue.ids[0]))


def page_rows(path: Path, role: Role, choices: TableChoices = NO_CHOICES) -> Table | None:
    """The table, if each of its rows names a document and one page."""
    with suppress(InputError), recording():  # this trial is no part of what is reported
        table = read_table(path, SCHEMA, choices, role) if suffix_of(path) in TABLE_SUFFIXES else None
        return table if table and page_column(table) == "page" else None
    return None


def sparse_truth(
    path: Path, choices: TableChoices = NO_CHOICES, page_count: Callable[[str], int] = lambda _: 0
) -> Table | None:
    """The table, if it gives pages nothing but a type, and most pages have no row.

    A document is as long as its PDF, its stated page count or its last row says.
    """
    with suppress(InputError):  # the reader of segments names the fault
        table = page_rows(path, "truth", choices)
        if table is None or page_columns(table, "page", choices, "truth").by != "type":
            return None
        rows = set(zip(table["document"], _pages(table), strict=True))
        lengths = {name: page_count(name) for name in set(table["document"])}
        stated = zip(table["document"], map(real_number, table["page_count"]), strict=True)
        for name, length in (*rows, *((name, int(count)) for name, count in stated if count.is_integer())):
            lengths[name] = max(lengths[name], length)
        return table if 2 * len(rows) < sum(lengths.values()) else None
    return None


def as_images(table: Table) -> Table:
    """A table of pages with the columns of labels or predictions. An id keeps the page's written number."""
    pages = _pages(table)
    names = zip(table.filled("document"), pages, strict=True)
    shift = 1 if 0 in pages else 0
    own = {new: old for old, new in _AS_IMAGE.items() if old in table.columns}
    columns = {"id": [f"{document_name(name)} page {page}" for name, page in names]}
    return replace(
        table,
        columns=columns
        | {new: table[old] for new, old in own.items()}
        | {"page": [str(p + shift) for p in pages]},
        headers={new: table.headers[old] for new, old in own.items()},
        predicted=[new for new, old in own.items() if old in table.predicted],
        rivals={},
    )


def _pages(table: Table) -> list[int]:
    pages = []
    for row, cell in enumerate(table["page"]):
        try:
            pages.append(whole_number(cell))
        except InputError as error:
            raise error.at(table.place(row), table.path) from error
        if pages[-1] < 0:
            raise table.error(row, f"the page is {pages[-1]}. Pages count from 1, or from 0.")
    return pages
