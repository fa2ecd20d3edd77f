"""Starts a segment at every page with a title, in large type near the top, that names a type.

It misses segments without a title, such as letters and scans, and adds a boundary at a repeated title.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from pagelens.runners.splitting.rules.entries import Entry, entries_from_starts
from pagelens.runners.splitting.rules.text import Line, read_lines
from pagelens.runners.splitting.rules.vocabulary import Vocabulary

_TITLE_DEPTH = 0.35
_TITLE_SCALE = 1.4
_FITTING_TITLE, _NO_TEXT, _OTHER_TITLE, _NO_TITLE = 0.9, 0.5, 0.4, 0.2  # the evidence for a start


def split(pdf: Path, taxonomy: Mapping[str, str]) -> list[Entry]:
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
