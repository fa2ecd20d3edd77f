"""Turning the pages where segments start into the entries of a result."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypedDict

from pagelens.runners.splitting.rules.text import Line
from pagelens.runners.splitting.rules.vocabulary import Vocabulary

_TYPE_ON_A_LATER_PAGE, _TYPE_REPEATED = 0.85, 0.5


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
