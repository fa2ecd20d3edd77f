"""Segments in a table, a row each: the truth's, or one model's."""

import math
from functools import cache
from pathlib import Path

from pagelens.scoring.common.spelling import composed
from pagelens.scoring.notes import InputError, Role, quoted
from pagelens.scoring.readers.formats.numbers import page_range, parse_pages, real_number, whole_number
from pagelens.scoring.readers.formats.table import NO_CHOICES, Schema, Table, TableChoices, read_table
from pagelens.scoring.readers.splitting.drafts import Draft, document_name
from pagelens.scoring.splitting.records import Confidence, Segment

SCHEMA = Schema(
    {
        "document": "doc filename file pdf pdfname pdffile packet packetname documentname docname "
        "documentid docid sourcefile",
        "type": "category label class doctype documenttype subdocument subdocumenttype classification "
        "formtype segmenttype",
        "start_page": "start from frompage pagefrom first firstpage pagestart begin beginpage startingpage",
        "end_page": "end to topage pageto last lastpage pageend endingpage",
        "pages": "pagerange pageranges range pagenumbers pagelist",
        "page_count": "totalpages documentpages pdfpages",
        "confidence": "conf probability",
    },
    required=[["document"], ["start_page", "pages"]],
    keeps_others=True,
    answers=["type", "start_page", "end_page", "pages"],
)


def read_segment_table(
    path: Path, choices: TableChoices = NO_CHOICES, role: Role = "result"
) -> tuple[list[Draft], list[str]]:
    """A draft for each document, and remarks on the table. A bad row invalidates only its document."""
    table = read_table(path, SCHEMA, choices, role)
    has_ends = any(table["end_page"])
    has_lists = not has_ends and any(table["pages"])
    if has_lists and any(table["start_page"]):
        _refuse_page_counts_as_lists(table)
    drafts: dict[str, Draft] = {}
    columns = [
        table[name] for name in ("type", "start_page", "end_page", "pages", "page_count", "confidence")
    ]
    name_of, type_of = cache(document_name), cache(composed)  # most rows repeat both
    for index, row in enumerate(zip(table.filled("document"), *columns, strict=True)):
        written_name, kind, start, end, pages, page_count, confidence = row
        name = name_of(written_name)
        if name not in drafts:
            file_name = written_name if written_name.lower().endswith(".pdf") else ""
            drafts[name] = Draft(name, path, starts_only=not has_ends and not has_lists, file_name=file_name)
        draft = drafts[name]
        try:
            if page_count:
                _set_page_count(draft, whole_number(page_count, "page count"))
            if pages if has_lists else start or end:
                listed = parse_pages(pages) if has_lists else page_range(start, end if has_ends else start)
                draft.segments.append(Segment.of(type_of(kind), listed, _confidence(confidence)))
        except InputError as error:
            draft.fault = draft.fault or error.at(table.place(index))
    return list(drafts.values()), _unread_columns(table, lacks_ends=not has_ends and not has_lists)


def _set_page_count(draft: Draft, page_count: int) -> None:
    if draft.page_count not in (None, page_count):
        raise InputError(
            f"the page count is {page_count}, and was {draft.page_count} on an earlier row. "
            "That column is for the pages of the whole document."
        )
    draft.page_count = page_count


def _confidence(text: str) -> Confidence:
    number = real_number(text) if text else math.nan
    return number if math.isfinite(number) else text or None


def _refuse_page_counts_as_lists(table: Table) -> None:
    """Beside a start page, `pages` may hold each segment's length instead of its pages."""
    for index, (start, pages) in enumerate(zip(table["start_page"], table["pages"], strict=True)):
        try:
            agrees = not pages or min(parse_pages(pages)[:1], default=None) == whole_number(start)
        except InputError:
            continue  # reported with its own document
        if not agrees:
            raise table.error(
                index,
                f"the pages {quoted(pages)} do not begin at the start page {quoted(start)}. "
                "If that column holds lengths, remove it or add an end_page column.",
            )


def _unread_columns(table: Table, *, lacks_ends: bool) -> list[str]:
    """Name the columns with unknown headers, since one of them may be the missing column."""
    unread = [header for header, cells in table.others.items() if any(cells)]
    lacking = [
        name for name, lacks in (("type", "type" not in table.columns), ("end_page", lacks_ends)) if lacks
    ]
    return [
        f"The table has no {name} column, and {', '.join(map(quoted, unread))} went unread. "
        f"If that is the {name}, rename it."
        for name in lacking
        if unread
    ]
