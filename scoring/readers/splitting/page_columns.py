"""Whether a table has a row for each page, and which of its columns then says where segments start."""

import re
from typing import Literal, NamedTuple

from pagelens.scoring.core.notes import Choice, InputError, Note, Role, examples, quoted
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.readers.formats.table import Table, TableChoices, plain
from pagelens.scoring.readers.splitting.cells import flag_of, flag_values

THRESHOLD = 0.5
"""Without a flag, a page starts a segment from this probability up."""

Basis = Literal["segment", "flag", "probability", "type"]
Mark = tuple[Basis, str]
"""How a column says where segments start, and the table's name for it."""

_PAGE_LIST = re.compile(r"\d\s*(?:[-‐‑–—−,;]|to|\.\.|\s)\s*[1-9]")
_BECOMES = {"segment": "segment", "flag": "start_flag", "probability": "start_probability", "type": "type"}


class PageColumns(NamedTuple):
    """The table's name for each column that is read, or an empty string."""

    page: str
    by: Basis
    mark: str
    """The column that says where segments start."""
    type: str
    probability: str
    confidence: str
    blank_is_no: bool
    """Whether only the start pages are marked."""
    reason: str

    def read(self) -> dict[str, str]:
        """What each column becomes, apart from the page."""
        names = {self.type: "type", self.confidence: "confidence", self.probability: "start_probability"}
        names |= {self.reason: "reason", self.mark: _BECOMES[self.by]}
        return {name: meant for name, meant in names.items() if name}


def page_column(table: Table) -> str | None:
    """The column that numbers the pages, if the table has a row for each page."""
    flagged = any(table["start_flag"]) or False in flag_values(table["start_page"])
    if flagged and None not in flag_values(table["start_page"]):
        for name in ("page", "pages"):
            if any(table[name]) and not _lists_pages(table, name):
                return name
    if any(table["page"]) and not (
        any(table["end_page"]) or any(table["pages"]) or _lists_pages(table, "page")
    ):
        return "page"
    return None


def _lists_pages(table: Table, name: str) -> bool:
    return any(map(_PAGE_LIST.search, set(table[name])))


def page_columns(table: Table, page: str, choices: TableChoices, role: Role) -> PageColumns:
    type_is_flag = _type_is_flag(table, page, choices, role)
    kind = "" if type_is_flag else _if_filled(table, "type")
    confidence, probability = _if_filled(table, "confidence"), ""
    marks = _marks(table, choices, role, type_is_flag=type_is_flag)
    if role == "result":
        probability = _if_filled(table, "start_probability") or ("" if marks or kind else confidence)
    by, mark = _best_mark(table, choices, marks, probability) or ("type", kind)
    if not mark:
        raise _no_starts(table, role)
    if by == "flag" and role == "result":
        if not probability and confidence and _is_start_probability(table, page, mark):
            probability = confidence
        if not _rank(table, choices, (by, mark)):
            _require_own_flags(table, page, mark, probability or ("" if kind else confidence))
    blank_is_no = False not in flag_values(table[mark])
    confidence, reason = (
        "" if probability else confidence,
        _if_filled(table, "reason") if role == "result" else "",
    )
    return PageColumns(page, by, mark, kind, probability, confidence, blank_is_no, reason)


def _if_filled(table: Table, name: str) -> str:
    return name if any(table[name]) else ""


def _best_mark(table: Table, choices: TableChoices, marks: list[Mark], probability: str) -> Mark | None:
    """Probabilities decide if nothing else does, or if the user chose them over a plain column."""
    best = marks[0] if marks else None
    if probability and (not best or (probability in choices.columns and not _rank(table, choices, best))):
        return "probability", probability
    return best


def _no_starts(table: Table, role: Role) -> InputError:
    return InputError(
        f"It has a row for each page, but none of {examples(table.all_headers, 10)} says where the "
        f"{'true' if role == 'truth' else 'predicted'} segments start. "
        "Head such a column start_flag, segment, start_probability or type.",
        table.path,
        Choice("start_flag", tuple(table.all_headers), role),
    )


def _marks(table: Table, choices: TableChoices, role: Role, *, type_is_flag: bool) -> list[Mark]:
    """The columns that could say where segments start, the best first."""
    marks: list[Mark] = [("segment", "segment"), ("flag", "start_flag")]
    # On every page of a segment, its start page serves as its id.
    marks.append(("segment" if _holds_page_numbers(table) else "flag", "start_page"))
    if type_is_flag:
        marks.append(("flag", "type"))
    marks = [mark for mark in marks if any(table[mark[1]])]
    best = max((_rank(table, choices, mark) for mark in marks), default=0)
    marks = [mark for mark in marks if _rank(table, choices, mark) == best]
    flags = [name for by, name in marks if by == "flag"]
    if len({tuple(map(flag_of, table[name])) for name in flags}) > 1:
        rivals = tuple(table.headers[name] for name in flags)
        raise InputError(
            f"The columns {examples(rivals)} could each be the start flag, and they differ. "
            "Keep one, or rename them to true_start and predicted_start.",
            table.path,
            Choice("start_flag", rivals, role),
        )
    return marks


def _rank(table: Table, choices: TableChoices, mark: Mark) -> int:
    """A column that the user chose comes first, and then one whose header calls it a prediction."""
    return 2 if mark[1] in choices.columns else int(mark[1] in table.predicted)


def basis_notes(table: Table, columns: PageColumns) -> list[Note]:
    if columns.by != "type":
        return []
    message = (
        "It has a row for each page and no start flag, so each run of one type is one segment. "
        "Two neighbouring segments of one type are read as one."
    )
    if flags := [header for header, cells in table.others.items() if flag_values(cells) == {True, False}]:
        message += f" If {examples(flags)} marks the start pages, rename it to start_flag."
    return [Note(str(table.path), message, problem=bool(flags))]


def _holds_page_numbers(table: Table) -> bool:
    values = set(table["start_page"])
    return None in flag_values(values) and not any(flag_of(v) is False and v.isalpha() for v in values)


def _type_is_flag(table: Table, page: str, choices: TableChoices, role: Role) -> bool:
    """A column such as `label` or `prediction` often holds start flags."""
    values, header = flag_values(table["type"]), table.headers.get("type", "")
    says_type = "type" in plain(header) or "type" in choices.columns
    if None in values or True not in values or (says_type and False not in values):
        return False
    first = _lowest(table, page)
    first_pages = flag_values(
        cell for cell, at in zip(table["type"], table[page], strict=True) if at == first
    )
    if False not in first_pages or role == "result":  # a model may well miss the first page
        return True
    if says_type or any(any(table[name]) for name in ("start_flag", "start_page", "segment")):
        return False
    raise InputError(
        f"The column {quoted(header)} could hold start flags or types: its values look like flags, "
        "but not every document begins with a start. Rename it to start_flag or to type.",
        table.path,
        Choice("start_flag", (header,), role),
    )


def _flagged_probabilities(table: Table, page: str, mark: str, name: str) -> tuple[list[float], list[float]]:
    """The column's numbers on the pages that start a segment, and on the others. First pages are left out."""
    first, starts, others = _lowest(table, page), list[float](), list[float]()
    for number, flag, cell in zip(table[page], table[mark], table[name], strict=True):
        if number != first and 0 <= (value := real_number(cell)) <= 1:
            (starts if flag_of(flag) else others).append(value)
    return starts, others


def _is_start_probability(table: Table, page: str, mark: str) -> bool:
    """Whether `probability` is that of a start. That of the decision made is never below a half."""
    starts, others = _flagged_probabilities(table, page, mark, "confidence")
    return bool(others) and min(others) < THRESHOLD and max(others) <= min(starts, default=1)


def _require_own_flags(table: Table, page: str, mark: str, name: str) -> None:
    """Flags that no threshold on the probabilities gives are probably the truth's."""
    starts, others = _flagged_probabilities(table, page, mark, name)
    if others and min(others) < THRESHOLD and max(others) > min(starts, default=1):
        flags, numbers = table.headers[mark], table.headers[name]
        raise InputError(
            f"The flags in {quoted(flags)} do not follow {quoted(numbers)}, so they may be the truth's. "
            "Rename that column to true_start or to predicted_start.",
            table.path,
            Choice("start_probability", (numbers,), "result"),
        )


def _lowest(table: Table, page: str) -> str:
    """How the table writes a document's first page."""
    return min(
        (cell for cell in set(table[page]) if real_number(cell) in (0, 1)), key=real_number, default=""
    )
