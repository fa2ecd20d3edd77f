"""Page numbers, page lists and scores, as people and programs write them."""

import math
import re
import unicodedata
from collections.abc import Sequence

from pagelens.scoring.core import limits
from pagelens.scoring.core.notes import InputError, LimitError, quoted

_WHOLE = re.compile(r"([+-]?\d{1,18})(?:[.,]00?)?")
_RANGE = re.compile(r"(\d{1,18})\s*(?:[-‐‑–—−]|to|\.\.)\s*(\d{1,18})", re.IGNORECASE)
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b.*|\d{1,2}/\d{1,4}|\d{1,2}[-/. ]+[^\W\d]{3,9}\.?([-/ ]\d+)?"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*[-/. ]+\d{1,4}",
    re.IGNORECASE,
)
_DATE_SERIALS = range(36_526, 55_000)  # how a spreadsheet stores the days from 2000 to 2050


def whole_number(value: object, what: str = "page") -> int:
    if isinstance(value, str) and value.isdecimal() and len(value) <= 18:
        return int(value)
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < 10**18:
        return value
    if written := _WHOLE.fullmatch(str(value).strip()):
        return int(written[1])
    _refuse_date(str(value))
    raise InputError(
        f"the {what} is {'blank' if value in ('', None) else quoted(value)}, not a whole number."
    )


def page_range(first: object, last: object) -> range:
    return range(whole_number(first, "start page"), whole_number(last, "end page") + 1)


def parse_pages(text: str) -> Sequence[int]:
    """Parse a page list such as `1-3, 7`."""
    _refuse_date(text)
    text = re.sub(r"^(pages?|pp?)\b\.?", "", text.strip("[] "), flags=re.IGNORECASE)
    parts = [_part(part.strip()) for part in re.split(r"[,;]|(?<=\d)\s+(?=\d)", text) if part.strip()]
    if len(parts) == 1:
        if parts[0].start in _DATE_SERIALS and parts[0].stop == parts[0].start + 1:
            raise _date_error(text)
        return parts[0]
    if backwards := [part for part in parts if not part]:
        raise InputError(f"the range {backwards[0].start}–{backwards[0].stop - 1} runs backwards.")
    if sum(map(len, parts)) > limits.PAGES_PER_DOCUMENT:
        raise LimitError(f"{quoted(text)} is past the limit of {limits.PAGES_PER_DOCUMENT:,} pages.")
    return [page for part in parts for page in part]


def real_number(text: str) -> float:
    """Parse a score with a decimal point or comma, or a percentage. Returns NaN if it is not a number."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)  # full-width digits, points and signs
    try:
        return float(text.replace(",", ".").replace("−", "-").removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        return math.nan


def _part(text: str) -> range:
    if ends := _RANGE.fullmatch(text):
        return range(int(ends[1]), int(ends[2]) + 1)
    return page_range(page := whole_number(text), page)


def _refuse_date(text: str) -> None:
    if _DATE.fullmatch(text):
        raise _date_error(text)


def _date_error(text: str) -> InputError:
    return InputError(
        f"{quoted(text)} looks like a page range that Excel turned into a date. "
        "Format the column as Text, and type the range again."
    )
