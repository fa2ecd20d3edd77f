"""The values that the cells of a splitting table hold, besides page numbers."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import SupportsFloat

from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.core.segments import Confidence, Reason
from pagelens.scoring.readers.formats.numbers import real_number

_FLAGS = {
    **dict.fromkeys(("1", "yes", "y", "true", "t", "x", "b", "begin", "start", "first", "new"), True),
    **dict.fromkeys(("0", "no", "n", "false", "f", "i", "inside", "continue", "continuation"), False),
    **{"firstpage": True, "nextpage": False},
}
REASON_KEYS = ("reason", "reasoning", "explanation", "rationale")
_LONGEST_REASON = 2000
_PAGE = re.compile(r"\d{1,9}")
_TAG = re.compile(r"([BI])[-_](.+)")


@lru_cache(maxsize=1024)
def _tag(text: str) -> tuple[bool, str] | None:
    if tagged := _TAG.fullmatch(text):
        return tagged[1] == "B", tagged[2]
    word = re.sub(r"[.,]0+$|[ _]", "", text.casefold())
    return (_FLAGS[word], "") if word in _FLAGS else None


def start_tag(text: str, *, is_first_page: bool) -> tuple[bool, str]:
    """Whether a page starts a segment, and its type if the flag has one, as `B-invoice` does."""
    if found := _tag(text):
        return found
    if is_first_page and not text:
        return True, ""
    raise InputError(
        f"the start flag is {quoted(text) if text else 'blank'}. "
        "Write 1 or 0, yes or no, true or false, or B or I."
    )


def flag_of(text: str) -> bool | None:
    found = _tag(text)
    return found[0] if found else None


def flag_values(cells: Iterable[str]) -> set[bool | None]:
    """What the filled cells say as flags. None stands for a cell that is no flag."""
    return {flag_of(cell) for cell in set(cells) if cell}


def probability_of(text: str) -> float:
    if not 0 <= (number := real_number(text)) <= 1:
        raise InputError(
            f"the start probability is {quoted(text) if text else 'blank'}, not a number from 0 to 1."
        )
    return number


def confidence_of(text: str) -> Confidence:
    number = real_number(text) if text else math.nan
    return number if math.isfinite(number) else text or None


def stated_confidence(value: object) -> Confidence:
    """A confidence from JSON or from Python, read as a table's cell is."""
    if isinstance(value, str):
        return confidence_of(value.strip())
    if value is None or not isinstance(value, (float, SupportsFloat)):  # asking a protocol is slow
        return None
    return float(value) if math.isfinite(value) else None


def stated_reason(value: object) -> Reason:
    """A text, or texts by page. No score depends on it, so anything else is dropped."""
    if isinstance(value, Mapping):
        texts = {int(page): _reason_text(text) for page, text in value.items() if _PAGE.fullmatch(str(page))}
        return {page: text for page, text in texts.items() if text} or None
    return _reason_text(value) or None


def _reason_text(value: object) -> str:
    text = value.strip() if isinstance(value, str) else ""
    return text if len(text) <= _LONGEST_REASON else f"{text[:_LONGEST_REASON]}…"
