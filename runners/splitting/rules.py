"""Rule-based splitters that run locally: baselines for a real model to beat.

Each takes a PDF's path and a taxonomy (type name → description), and puts every page in one entry.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypedDict

import numpy as np
import pymupdf
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter

from pagelens.runners.splitting.function import Isolated, Loader
from pagelens.scoring.core.run_record import Model

_FILLERS = frozenset({"and", "any", "for", "from", "not", "other", "page", "that", "the", "with"})
_NAME_WEIGHT = 2
_HEAD_DEPTH = 0.3

_TYPE_ON_A_LATER_PAGE, _TYPE_REPEATED = 0.85, 0.5

_TITLE_DEPTH = 0.35
_TITLE_SCALE = 1.4
_FITTING_TITLE, _NO_TEXT, _OTHER_TITLE, _NO_TITLE = 0.9, 0.5, 0.4, 0.2  # the evidence for a start

_MARGIN = 0.12
_DOUBT_OF_A_SIGN = 0.15
_NUMBERED, _UNNUMBERED = 0.02, 0.4  # the evidence for a start on a page with no sign of one
_PATTERNS = (
    re.compile(r"\bpage\s+(?P<page>\d{1,4})\b(?:\s*(?:of|/)\s*(?P<total>\d{1,4}))?", re.IGNORECASE),
    re.compile(r"^[-–\s]*(?P<page>\d{1,3})(?:\s*(?:of|/)\s*(?P<total>\d{1,3}))?[-–\s]*$"),
)

_WIDTH, _HEIGHT = 153, 198
_HEAD, _FOOT = slice(0, _HEIGHT // 9), slice(-_HEIGHT // 14, None)
_NEW_INK_SHARE = 0.4

Ink = NDArray[np.bool_]


@dataclass(frozen=True)
class Line:
    text: str
    size: float
    depth: float  # 0 at the top of the page, 1 at the bottom


def read_lines(pdf: Path) -> list[list[Line]]:
    """The lines of each page. A scan without a text layer has none."""
    with pymupdf.open(pdf) as document:
        return [_lines_of(page) for page in document.pages()]


def _lines_of(page: pymupdf.Page) -> list[Line]:
    lines = []
    for block in page.get_text("dict", flags=pymupdf.TEXTFLAGS_TEXT)["blocks"]:
        for line in block["lines"]:
            text = "".join(span["text"] for span in line["spans"]).strip()
            if text:
                # Text is reported where it lies before the page's rotation is applied.
                box = pymupdf.Rect(line["bbox"]) * page.rotation_matrix
                size = max(span["size"] for span in line["spans"])
                lines.append(Line(text, size, (box.y0 + box.y1) / 2 / page.rect.height))
    return lines


class Vocabulary:
    def __init__(self, taxonomy: Mapping[str, str]) -> None:
        weights = {
            name: dict.fromkeys(_terms(description), 1) | dict.fromkeys(_terms(name), _NAME_WEIGHT)
            for name, description in taxonomy.items()
        }
        types_using = Counter(term for terms in weights.values() for term in terms)
        self._weights = {
            name: {term: weight / types_using[term] for term, weight in terms.items()}
            for name, terms in weights.items()
        }

    @property
    def first_type(self) -> str | None:
        return next(iter(self._weights), None)

    def best_type(self, lines: Sequence[Line]) -> str | None:
        """The type whose words are most prominent in the lines, or None if none of them occurs."""
        if not lines:
            return None
        usual_size = median(line.size for line in lines) or 1
        prominence: dict[str, float] = {}
        for line in lines:
            weight = (line.size / usual_size) ** 2 * (3 if line.depth < _HEAD_DEPTH else 1)
            for term in _terms(line.text):
                prominence[term] = max(prominence.get(term, 0), weight)
        scores = {
            name: sum(weight * prominence.get(term, 0) for term, weight in terms.items())
            for name, terms in self._weights.items()
        }
        return max((name for name in scores if scores[name] > 0), key=scores.__getitem__, default=None)


def _terms(text: str) -> list[str]:
    """Words and pairs of words. Only as a pair does "Schedule A" differ from "Schedule B"."""
    words = [word.removesuffix("s") or word for word in re.findall(r"[^\W_]+", text.casefold())]
    singles = [word for word in words if len(word) > 2 and word not in _FILLERS]
    return singles + [f"{first} {second}" for first, second in pairwise(words) if first in singles]


class Entry(TypedDict):
    name: str | None
    pages: list[int]
    likelihood: float


def entries_from_starts(
    pages: Sequence[Sequence[Line]], evidence: Sequence[float], vocabulary: Vocabulary
) -> list[Entry]:
    """One entry from each start to the next, typed by its first page that has any of the taxonomy's words.

    `evidence` is from 0 to 1 for each page, and a page with more than a half starts a segment. An entry's
    likelihood is its least certain page decision, lowered where its first page does not give its type.
    An entry with no such page repeats the type before it, so that a typed result is typed throughout.
    """
    edges = [index for index, strength in enumerate(evidence) if strength > 0.5 or index == 0]
    certainty = [1.0, *(max(strength, 1 - strength) for strength in evidence[1:])]
    entries = []
    name = vocabulary.first_type
    for first, stop in pairwise([*edges, len(pages)]):
        types = list(map(vocabulary.best_type, pages[first:stop]))
        name = next(filter(None, types), name)
        likelihood = min(certainty[first : stop + 1])
        if name and not types[0]:
            likelihood *= _TYPE_ON_A_LATER_PAGE if any(types) else _TYPE_REPEATED
        entries.append(
            Entry(name=name, pages=list(range(first + 1, stop + 1)), likelihood=round(likelihood, 3))
        )
    return entries


def title_keywords(pdf: Path, taxonomy: Mapping[str, str]) -> list[Entry]:
    """Starts a segment at every page with a title, in large type near the top, that names a type.

    It misses segments without a title, such as letters and scans, and adds a boundary at a repeated title.
    """
    pages = read_lines(pdf)
    vocabulary = Vocabulary(taxonomy)

    def evidence(lines: Sequence[Line]) -> float:
        if not (titles := _titles(lines)):
            return _NO_TITLE if lines else _NO_TEXT
        # With no types to look for, any title will do.
        return _FITTING_TITLE if not taxonomy or vocabulary.best_type(titles) else _OTHER_TITLE

    return entries_from_starts(pages, list(map(evidence, pages)), vocabulary)


def _titles(lines: Sequence[Line]) -> list[Line]:
    if not lines:
        return []
    smallest = _TITLE_SCALE * median(line.size for line in lines)
    return [line for line in lines if line.depth < _TITLE_DEPTH and line.size >= smallest]


class _Number(NamedTuple):
    page: int
    total: int | None


def page_numbers(pdf: Path, taxonomy: Mapping[str, str]) -> list[Entry]:
    """Follows printed page numbers: a segment starts at "page 1" and ends at "page n of n".

    It merges unnumbered segments, and adds a boundary where an attachment numbers its own pages.
    """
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


def layout_change(pdf: Path, taxonomy: Mapping[str, str]) -> list[Entry]:
    """Starts a segment where a page's header has more ink than the previous page's, or its footer differs.

    It needs no text, so it is the only rule that splits plain scans. It merges neighbours that look alike,
    and adds a boundary wherever the layout changes within a segment.
    """
    with pymupdf.open(pdf) as document:
        inks = [_ink(page) for page in document.pages()]
    evidence = [1.0, *(_novelty(before, after) for before, after in pairwise(inks))]
    return entries_from_starts(read_lines(pdf), evidence[: len(inks)], Vocabulary(taxonomy))


def _ink(page: pymupdf.Page) -> Ink:
    scale = pymupdf.Matrix(_WIDTH / page.rect.width, _HEIGHT / page.rect.height)
    picture = page.get_pixmap(matrix=scale, colorspace=pymupdf.csGRAY)
    grey = np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width)
    return grey[:_HEIGHT, :_WIDTH] < 225


def _novelty(before: Ink, after: Ink) -> float:
    """From 0 to 1, and a half where the share of new ink just suffices."""
    head_grew = after[_HEAD].sum() > before[_HEAD].sum()
    margins = (_HEAD, _FOOT) if head_grew else (_FOOT,)
    share = max(_new_share(before[margin], after[margin]) for margin in margins)
    return float(np.interp(share, [0, _NEW_INK_SHARE, 1], [0, 0.5, 1]))


def _new_share(before: Ink, after: Ink) -> float:
    """The share of ink that has no ink near it on the previous page. The margin allows for shifted scans."""
    return float((after & ~maximum_filter(before, size=5)).sum() / max(after.sum(), 1))


SPLITTERS: dict[str, Callable[[Path, Mapping[str, str]], list[Entry]]] = {
    "title-keywords": title_keywords,
    "page-numbers": page_numbers,
    "layout-change": layout_change,
}


class Rules(Isolated):
    choices = ", ".join(SPLITTERS)

    def loader(self, model: Model) -> Loader:
        taxonomy = {kind["name"]: kind.get("description", "") for kind in model.options["subdocuments"]}
        return partial(_rule, model.name, taxonomy)


def _rule(name: str, taxonomy: Mapping[str, str]) -> Callable[[Path], list[Entry]]:
    return lambda pdf: SPLITTERS[name](pdf, taxonomy)
