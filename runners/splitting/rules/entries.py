"""Turning the pages where segments start into the entries of a result."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypedDict

from pagelens.runners.splitting.rules.text import Line
from pagelens.runners.splitting.rules.vocabulary import Vocabulary


class Entry(TypedDict):
    name: str | None
    pages: list[int]


def entries_from_starts(
    pages: Sequence[Sequence[Line]], starts: Sequence[bool], vocabulary: Vocabulary
) -> list[Entry]:
    """One entry from each start to the next, typed by its first page that has any of the taxonomy's words.

    An entry without such a page repeats the type before it, so that a typed result is typed throughout.
    """
    edges = [index for index, start in enumerate(starts) if start or index == 0]
    entries = []
    name = vocabulary.first_type
    for first, stop in pairwise([*edges, len(pages)]):
        name = next(filter(None, map(vocabulary.best_type, pages[first:stop])), name)
        entries.append(Entry(name=name, pages=list(range(first + 1, stop + 1))))
    return entries
