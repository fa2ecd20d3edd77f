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


def split(pdf: Path, taxonomy: Mapping[str, str]) -> list[Entry]:
    pages = read_lines(pdf)
    vocabulary = Vocabulary(taxonomy)
    # With no types to look for, any title will do.
    starts = [bool(vocabulary.best_type(titles) if taxonomy else titles) for titles in map(_titles, pages)]
    return entries_from_starts(pages, starts, vocabulary)


def _titles(lines: Sequence[Line]) -> list[Line]:
    if not lines:
        return []
    smallest = _TITLE_SCALE * median(line.size for line in lines)
    return [line for line in lines if line.depth < _TITLE_DEPTH and line.size >= smallest]
