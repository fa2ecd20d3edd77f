"""A splitting table, with a row for each segment or for each page: the truth's, or one model's."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from operator import le
from pathlib import Path

from pagelens.scoring.base.benchmark import Spend
from pagelens.scoring.core.notes import Choice, InputError, Note, Role, quoted
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.spelling import composed
from pagelens.scoring.readers.formats.numbers import page_range, parse_pages, real_number, whole_number
from pagelens.scoring.readers.formats.table import (
    NO_CHOICES,
    Schema,
    Table,
    TableChoices,
    plain,
    read_table,
    report_table,
)
from pagelens.scoring.readers.spending import spend_by_document, take_amounts
from pagelens.scoring.readers.splitting.cells import REASON_KEYS, confidence_of, stated_reason
from pagelens.scoring.readers.splitting.drafts import Draft, document_name
from pagelens.scoring.readers.splitting.page_columns import basis_notes, page_column, page_columns
from pagelens.scoring.readers.splitting.page_table import fill_from_pages

SCHEMA = Schema(
    {
        "document": "doc filename file pdf pdfname pdffile packet packetname documentname docname "
        "documentid docid sourcefile",
        "type": "category label class doctype documenttype subdocument subdocumenttype classification "
        "formtype segmenttype pagetype pageclass",
        "start_page": "start from frompage pagefrom first firstpage pagestart begin beginpage startingpage "
        "firstpagenum firstpagenumber startpagenum startpagenumber",
        "end_page": "end to topage pageto last lastpage pageend endingpage "
        "lastpagenum lastpagenumber endpagenum endpagenumber",
        "segment_length": "segmentlen segmentpages",
        "pages": "pagerange pageranges range pagenumbers pagelist",
        "page_count": "totalpages documentpages pdfpages",
        "confidence": "conf probability prob proba",
        "reason": " ".join(REASON_KEYS),
        "page": "pagenum pagenumber pageno pagenr pageindex pageidx",
        "start_flag": "isstart isstartpage isfirst isfirstpage isnew isnewdoc isnewdocument newdoc "
        "newdocument newsegment startsdocument startssegment boundary isboundary bio biotag",
        "segment": "segmentid segmentindex segmentnumber segid subdocumentid subdocid sectionid",
        "start_probability": "startprob startproba pstart probstart boundaryprobability boundaryprob "
        "firstpageprobability firstpageprob predstartprob predstartprobability predictedstartprobability",
    },
    required=[["document"], ["start_page", "pages", "page"]],
    expected=[["end_page", "segment_length", "pages", "page"], ["type"]],
    keeps_others=True,
    answers=["type", "start_page", "end_page", "segment_length", "pages", "start_flag", "segment"],
)

_TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?( (pages|documents|segments))?:?|sum:?", re.IGNORECASE)
_LENGTH = re.compile(r"(n|num|no|numberof)pages|length|len")

Documents = Sequence[tuple[Draft, Sequence[int]]]
"""Each document's draft, and the indices of its rows."""


def read_segment_table(
    path: Path, choices: TableChoices = NO_CHOICES, role: Role = "result"
) -> tuple[list[Draft], list[Note]]:
    """A draft for each document, and notes on the table. A bad row invalidates only its document."""
    table = read_table(path, SCHEMA, choices, role)
    page = page_column(table)
    totals = _total_rows(table, page)
    documents = _documents(table, totals)
    notes = [
        Note(str(path), f"{table.place(index)} is a total and not a document, so it was skipped.", False)
        for index in totals[:3]
    ]
    if role == "result":
        table, amounts = take_amounts(table, notes)
        spends = spend_by_document(table, amounts, [rows for _, rows in documents], notes, by_page=bool(page))
        for (draft, _), spend in zip(documents, spends, strict=True):
            draft.spend = spend if amounts else None
    if page:
        columns = page_columns(table, page, choices, role)
        _report(table, "page", {page: "page"} | columns.read())
        notes += [*basis_notes(table, columns), *fill_from_pages(table, columns, documents)]
    else:
        notes += _fill_from_segments(_with_lengths(table, documents, choices), documents, choices)
    return [draft for draft, _ in documents], notes


def _total_rows(table: Table, page: str | None) -> list[int]:
    """The rows that add up a spreadsheet. A document that is really called Total has a page 1."""
    names, types = table["document"], table["type"]
    words = {cell for cell in {*names, *types} if _TOTAL.fullmatch(cell)}
    if not words:
        return []
    has_types = any(types)
    firsts = zip(table[page or "start_page"], table["pages"], table["page"], strict=True)
    real = {
        name
        for name, kind, cells in zip(names, types, firsts, strict=True)
        if name in words and (kind or not has_types) and any(map(_begins_a_document, cells))
    }
    return [
        index
        for index, (name, kind) in enumerate(zip(names, types, strict=True))
        if (name in words and name not in real) or (not name and kind in words)
    ]


def _begins_a_document(cell: str) -> bool:
    return real_number(re.split(r"[^\d.]", cell.strip("[ "))[0]) in (0, 1)


def _documents(table: Table, totals: Sequence[int]) -> Documents:
    drafts: dict[str, Draft] = {}
    rows: dict[str, list[int]] = defaultdict(list)
    name_of, skipped = cache(document_name), set(totals)  # most rows repeat the name
    for index, (written, page_count) in enumerate(zip(table["document"], table["page_count"], strict=True)):
        if index in skipped:
            continue
        if not written:
            raise table.error(index, "the document is blank. Fill it in on every row.")
        if (name := name_of(written)) not in drafts:
            drafts[name] = Draft(
                name, table.path, file_name=written if written.lower().endswith(".pdf") else ""
            )
        rows[name].append(index)
        if page_count:
            try:
                _set_page_count(drafts[name], whole_number(page_count, "page count"))
            except InputError as error:
                drafts[name].fault = drafts[name].fault or error.at(table.place(index))
    return [(draft, rows[name]) for name, draft in drafts.items()]


def _with_lengths(table: Table, documents: Documents, choices: TableChoices) -> Table:
    """A header such as `n_pages` may count a segment's pages or the document's, so the numbers decide."""
    if table.columns.keys() & {"end_page", "segment_length", "pages"} or "segment_length" in choices.columns:
        return table
    for header, cells in table.others.items():
        if _LENGTH.fullmatch(plain(header)) and all(
            _follow_on([(table["start_page"][row], cells[row]) for row in rows]) for _, rows in documents
        ):
            return replace(
                table,
                columns={**table.columns, "segment_length": cells},
                others={other: own for other, own in table.others.items() if other != header},
                headers={**table.headers, "segment_length": header},
            )
    return table


def _follow_on(starts_and_lengths: list[tuple[str, str]]) -> bool:
    """Whether the first segment starts at page 1, and each other one right after the one before."""
    spans = sorted((real_number(start), real_number(length)) for start, length in starts_and_lengths)
    return [start for start, _ in spans] == [1, *(start + length for start, length in spans[:-1])]


def missing_end(table: Table) -> Choice | None:
    """For a table of start pages alone: the unread columns of numbers that could tell where segments end."""
    numbers = {
        header: cells for header, cells in table.others.items() if all(real_number(c) >= 1 for c in cells)
    }
    documents = table["document"]
    is_per_document = all(
        len({*zip(documents, cells, strict=True)}) == len({*documents})
        and all(map(le, map(real_number, table["start_page"]), map(real_number, cells)))
        for cells in numbers.values()
    )
    column = "page_count" if is_per_document else "segment_length"
    return Choice(column, tuple(numbers), "truth") if numbers else None


def _fill_from_segments(table: Table, documents: Documents, choices: TableChoices) -> list[Note]:
    """Each row has a range, a start and a length, or a list of pages. Otherwise it has only a start."""
    end_column, span = _end_column(table)
    starts, ends, types, confidences = (table[n] for n in ("start_page", end_column, "type", "confidence"))
    has_ends = any(ends)
    list_column = "pages" if any(table["pages"]) or any(starts) else "page"
    lists, reasons = table[list_column], table["reason"]
    starts_only = not has_ends and not any(lists)
    _refuse_page_counts_as_lists(table)
    type_of, is_list_read = cache(composed), False
    for draft, indices in documents:
        draft.starts_only = starts_only
        for index in indices:
            start, end, listed = starts[index], ends[index], lists[index]
            try:
                # Beside a whole range, `pages` may be its length.
                if listed and not (has_ends and (start or end)):
                    pages, is_list_read = parse_pages(listed), True
                elif start or end:
                    pages = span(start, start if starts_only else end)
                else:
                    continue
                stated = confidence_of(confidences[index]), reasons[index] and stated_reason(reasons[index])
                draft.segments.append(Segment.of(type_of(types[index]), pages, *stated))
            except InputError as error:
                draft.fault = draft.fault or error.at(table.place(index))
    read = {name: name for name in ("type", "start_page", end_column, "confidence", "reason")}
    _report(table, "segment", read | ({list_column: "pages"} if is_list_read else {}))
    return _unread_columns(table, choices, lacks_ends=starts_only)


def _end_column(table: Table) -> tuple[str, Callable[[str, str], range]]:
    """The column that says where segments end, and how its cell and the start page give the pages."""
    is_by_length = any(table["segment_length"]) and not any(table["end_page"])
    return ("segment_length", _pages_from) if is_by_length else ("end_page", page_range)


def _pages_from(start: str, length: str) -> range:
    first, count = whole_number(start, "start page"), whole_number(length, "segment length")
    if count < 1:
        raise InputError(f"the segment length is {count}. A segment has at least one page.")
    return range(first, first + count)


def _report(table: Table, row: str, read: dict[str, str]) -> None:
    read = read | {name: name for name in ("document", "page_count", *Spend._fields)}
    used = {header: read[name] for name, header in table.headers.items() if name in read}
    report_table(table, f"{table.form} with a row for each {row}", used)


def _set_page_count(draft: Draft, page_count: int) -> None:
    if draft.page_count not in (None, page_count):
        raise InputError(
            f"the page count is {page_count}, and was {draft.page_count} on an earlier row. "
            "That column is for the pages of the whole document."
        )
    draft.page_count = page_count


def _refuse_page_counts_as_lists(table: Table) -> None:
    """Beside a start page, `pages` may hold each segment's length instead of its pages."""
    if any(table["end_page"]) or any(table["segment_length"]) or not any(table["start_page"]):
        return
    for index, (start, pages) in enumerate(zip(table["start_page"], table["pages"], strict=True)):
        try:
            agrees = not pages or min(parse_pages(pages)[:1], default=None) == whole_number(start)
        except InputError:
            continue  # reported with its own document
        if not agrees:
            raise InputError(
                f"{table.place(index)}: the pages {quoted(pages)} do not begin at the start page "
                f"{quoted(start)}. If that column holds lengths, rename it to segment_length.",
                table.path,
                Choice("segment_length", (table.headers["pages"],)),
            )


def _unread_columns(table: Table, choices: TableChoices, *, lacks_ends: bool) -> list[Note]:
    """Name the columns with unknown headers, since one of them may be the missing column."""
    unread = [header for header, cells in table.others.items() if any(cells)]
    lacking = [
        name for name, lacks in (("type", "type" not in table.columns), ("end_page", lacks_ends)) if lacks
    ]
    return [
        Note(
            str(table.path),
            f"The table has no {name} column, and {', '.join(map(quoted, unread))} went unread. "
            f"If that is the {name}, rename it.",
        )
        for name in lacking
        if unread and choices.columns.get(name) != ""
    ]
