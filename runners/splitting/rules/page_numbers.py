"""Follows printed page numbers: a segment starts at "page 1" and ends at "page n of n".

It merges unnumbered segments, and adds a boundary where an attachment numbers its own pages.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pagelens.runners.splitting.rules.entries import Entry, entries_from_starts
from pagelens.runners.splitting.rules.text import Line, read_lines
from pagelens.runners.splitting.rules.vocabulary import Vocabulary

_MARGIN = 0.12
_DOUBT_OF_A_SIGN = 0.15
_NUMBERED, _UNNUMBERED = 0.02, 0.4  # the evidence for a start on a page with no sign of one
_PATTERNS = (
    re.compile(r"\bpage\s+(?P<page>\d{1,4})\b(?:\s*(?:of|/)\s*(?P<total>\d{1,4}))?", re.IGNORECASE),
    re.compile(r"^[-–\s]*(?P<page>\d{1,3})(?:\s*(?:of|/)\s*(?P<total>\d{1,3}))?[-–\s]*$"),
)


class _Number(NamedTuple):
    page: int
    total: int | None


def split(pdf: Path, taxonomy: Mapping[str, str]) -> list[Entry]:
    pages = read_lines(pdf)
    numbers = [_printed_number(lines) for lines in pages]
    signs = [0] * len(pages)
    for index, number in enumerate(numbers):
        if number is None:
            continue
        # First pages often go unnumbered, so a page 2 marks the page before it as a start.
        if number.page in (1, 2) and index + 1 >= number.page:
            signs[index + 1 - number.page] += 1
        if number.page == number.total and index + 1 < len(pages):
            signs[index + 1] += 1
    evidence = [
        1 - _DOUBT_OF_A_SIGN**count if count else _UNNUMBERED if number is None else _NUMBERED
        for count, number in zip(signs, numbers, strict=True)
    ]
    return entries_from_starts(pages, evidence, Vocabulary(taxonomy))


def _printed_number(lines: Sequence[Line]) -> _Number | None:
    in_margins = [line.text for line in lines if not _MARGIN < line.depth < 1 - _MARGIN]
    for pattern in _PATTERNS:
        for text in in_margins:
            if found := pattern.search(text):
                return _Number(int(found["page"]), int(found["total"]) if found["total"] else None)
    return None
