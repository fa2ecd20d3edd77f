"""Writing CSV: as it is for a program, and for a spreadsheet so that a user's text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence

Rows = Iterable[Iterable[object]]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(rows: Rows, line_end: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def spreadsheet_csv(rows: Rows) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it. Numbers are left alone."""
    return csv_text((f"'{cell}" if looks_like_formula(cell) else cell for cell in row) for row in rows)


def looks_like_formula(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)


def label_map_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """With a byte order mark, by which Excel knows UTF-8. The reader removes the apostrophes."""
    return spreadsheet_csv([("model", "from", "to"), *(row[:3] for row in rows)]).encode("utf-8-sig")
