"""One mark for each mistake that a model made in a document, whose pages are numbered from 1."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pagelens.scoring.core.segments import runs
from pagelens.scoring.splitting.alignment import Matches
from pagelens.scoring.splitting.findings.errors import Outcome, outcomes


class Mark(NamedTuple):
    first: int
    last: int
    text: str
    at_boundary: bool = False
    """It stands between page `first` and the page before it."""
    tolerated: bool = False
    """A boundary that is off by no more than the tolerance, and that costs no segment its match."""


def marks(matches: Matches, document: int) -> list[Mark]:
    """In the order of their pages. What follows from a mistake, such as a merge's wrong types, has none."""
    alignment, found = matches.alignment, outcomes(matches)
    own_true, own_said = alignment.truth.segments_of(document), alignment.predicted.segments_of(document)
    true = [segment.pages for segment in alignment.truth.segments[own_true]]
    said = [segment.pages for segment in alignment.predicted.segments[own_said]]
    in_truth, in_answer = set[int]().union(*true), set[int]().union(*said)
    wrong = set(wrong_type_pages(matches, document))
    mistyped = [
        wrong.intersection(pages)
        for pages, outcome in zip(said, found.predicted[own_said], strict=True)
        if outcome == Outcome.WRONG_TYPE or wrong.issuperset(in_truth.intersection(pages))
    ]
    boundaries = list(_boundary_marks(matches, document, in_truth & in_answer))
    placed = [
        *boundaries,
        *(mark for pages in mistyped for mark in _over(pages, "wrong type")),
        *_over(in_truth - in_answer, "left out"),
        *_over(in_answer - in_truth, "in no true segment"),
    ]
    # Segments that overlap or have gaps can fail to match with every start and every type right.
    explained = {page for mark in placed for page in range(mark.first, mark.last + 1)}
    explained.update(page for m in boundaries for page in (m.first - 1, m.last + (not m.at_boundary)))
    for side, matched in ((said, matches.confirmed[own_said]), (true, matches.found[own_true])):
        for pages, is_matched in zip(side, matched, strict=True):
            if not is_matched and explained.isdisjoint(pages):
                placed.append(_over(set(pages), "repeated" if side.count(pages) > 1 else "no match")[0])
                explained.update(pages)
    return sorted(set(placed), key=lambda mark: (mark.first, mark.at_boundary, mark))


def wrong_type_pages(matches: Matches, document: int) -> list[int]:
    """The pages that have a type in the truth, and another in the answer."""
    alignment, span = matches.alignment, matches.alignment.axis.pages_of(document)
    if not alignment.typed:
        return []
    true, said = (
        {page for segment in side.segments[side.segments_of(document)] for page in segment.pages}
        for side in (alignment.truth, alignment.predicted)
    )
    return sorted(true.intersection(said, (np.flatnonzero(alignment.wrong_pages[span]) + 1).tolist()))


def _over(pages: set[int], text: str) -> list[Mark]:
    return [Mark(run[0], run[-1], text) for run in runs(sorted(pages))]


def _boundary_marks(matches: Matches, document: int, shared: set[int]) -> Iterator[Mark]:
    """A start that only moved is one mistake, and not a missed boundary and an extra one."""
    truth, answer = matches.alignment.truth, matches.alignment.predicted
    true, said = (
        {side.segments[index].pages[0]: index for index in range(own.start, own.stop)}
        for side in (truth, answer)
        for own in [side.segments_of(document)]
    )
    odd = (true.keys() ^ said.keys()) & shared - {min(shared, default=0)}
    for before, after in pairwise(sorted(true.keys() | said.keys())):
        actual, given = (before, after) if before in true else (after, before)
        if {before, after} <= odd and actual in true and given in said:
            in_both = set(truth.segments[true[actual]].pages).intersection(answer.segments[said[given]].pages)
            if len(in_both) >= after - before:
                odd -= {before, after}
                yield _moved(matches, actual, given, [true[actual] - 1, true[actual]])
    for page in odd:
        yield Mark(page, page, "missed boundary" if page in true else "extra boundary", at_boundary=True)


def _moved(matches: Matches, actual: int, given: int, neighbours: Sequence[int]) -> Mark:
    distance = abs(given - actual)
    text = f"{distance} {'pages' if distance > 1 else 'page'} {'late' if given > actual else 'early'}"
    tolerated = distance <= matches.settings.tolerance and bool(matches.found[list(neighbours)].all())
    return Mark(min(actual, given), max(actual, given) - 1, f"starts {text}", tolerated=tolerated)
