"""Which pages of one document show a model's errors. Pages are numbered from 1 within the document."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.segments import runs
from pagelens.scoring.splitting.alignment import Matches
from pagelens.scoring.splitting.findings.cases import Case
from pagelens.scoring.splitting.findings.marks import marks, wrong_type_pages
from pagelens.scoring.splitting.scores import SplitScores


class BoundaryErrors(NamedTuple):
    """The pages at which boundaries are not exactly right, ascending."""

    missed: list[int]
    extra: list[int]
    near: list[int]
    """Boundaries that are off, but within the tolerance. A page that starts a segment on both sides is never
    among them: where the largest matching shifts a row of boundaries, the two ends of the row are marked."""


def boundary_errors(matches: Matches, document: int) -> BoundaryErrors:
    alignment = matches.alignment
    span = alignment.axis.pages_of(document)

    def here(pages: Ints) -> list[int]:
        start, stop = np.searchsorted(pages, [span.start, span.stop])
        return list((pages[start:stop] - span.start + 1).tolist())

    true, predicted = set(here(alignment.truth.boundaries)), set(here(alignment.predicted.boundaries))
    pairs = list(zip(*map(here, alignment.boundary_matches(matches.settings.tolerance)), strict=True))
    return BoundaryErrors(
        sorted(true - {true_page for true_page, _ in pairs}),
        sorted(predicted - {predicted_page for _, predicted_page in pairs}),
        sorted({said if said not in true else actual for actual, said in pairs} - (true & predicted)),
    )


def error_pages(scores: SplitScores, models: Sequence[ModelId], document: int) -> list[int]:
    """The pages at which a mistake of any of these models is marked, ascending."""
    found = (mark for model in models for mark in marks(scores.matches(model), document))
    return sorted({mark.first for mark in found if not mark.tolerated})


def first_differing_page(
    scores: SplitScores, case: Case, wrong: Sequence[ModelId], right: Sequence[ModelId] = ()
) -> int:
    """The page in or just after a case's segment that best shows the error.

    It is one that the `right` models get right, where there is one. A wrong start is preferred.
    """

    def faulty(model: ModelId) -> set[int]:
        missed, others = _faults(scores.matches(model), case.document)
        return {page for span in [*missed, *others] for page in span}

    def odd_starts(models: Sequence[ModelId]) -> set[int]:
        return set().union(*(_odd_starts(scores.matches(model), case.document) for model in models))

    shown_wrong = set[int]().union(*map(faulty, wrong)).difference(*map(faulty, right))
    wrong_starts = odd_starts(wrong) - odd_starts(right)
    candidates = [page for page in _with_next(case.segment.pages) if page in wrong_starts]
    return max(
        [*candidates, *case.segment.pages],
        key=lambda page: (bool(right) and page in shown_wrong, page in wrong_starts),
    )


def _faults(matches: Matches, document: int) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
    """The pages of each missed true segment, and those of each other fault that a strip marks."""
    alignment, boundaries = matches.alignment, boundary_errors(matches, document)
    missed, unmatched = (
        [s.pages for s, is_matched in zip(side.segments[own], matched[own], strict=True) if not is_matched]
        for side, matched in ((alignment.truth, matches.found), (alignment.predicted, matches.confirmed))
        for own in [side.segments_of(document)]
    )
    single_pages = [[page] for page in [*boundaries.missed, *boundaries.extra]]
    return missed, [*unmatched, *runs(wrong_type_pages(matches, document)), *single_pages]


def _odd_starts(matches: Matches, document: int) -> set[int]:
    """The pages that start a segment in the truth or in the prediction, but not in both."""
    true, predicted = (
        {segment.pages[0] for segment in side.segments[side.segments_of(document)]}
        for side in (matches.alignment.truth, matches.alignment.predicted)
    )
    return true ^ predicted


def _with_next(pages: Sequence[int]) -> range:
    """A segment's end shows on the page after it."""
    return range(pages[0], pages[-1] + 2)
