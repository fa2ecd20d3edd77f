"""Which pages of one document show a model's errors. Pages are numbered from 1 within the document."""

from collections.abc import Iterator, Sequence
from itertools import compress

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.splitting.alignment import Matches
from pagelens.scoring.splitting.findings.cases import Case
from pagelens.scoring.splitting.findings.marks import marks
from pagelens.scoring.splitting.scores import SplitScores


def error_pages(scores: SplitScores, models: Sequence[ModelId], document: int) -> list[int]:
    """The pages at which a mistake of any of these models is marked, ascending."""
    found = (mark for model in models for mark in marks(scores.matches(model), document))
    return sorted({mark.first for mark in found if not mark.tolerated})


def first_differing_page(
    scores: SplitScores, case: Case, wrong: Sequence[ModelId], right: Sequence[ModelId] = ()
) -> int:
    """The page in or just after a case's segment that best shows the error.

    It is one that the `right` models get right, where there is one. A page with a mark is preferred.
    """
    pages, document = case.segment.pages, case.document
    marked = set(error_pages(scores, wrong, document))
    faulty = {page for model in right for page in _faulty_pages(scores.matches(model), document)}
    # A mark within the segment shows a merge or a cut. One on its first page, or just after it, comes next.
    candidates = [*sorted(marked.intersection(pages[1:])), *pages, *marked & {pages[-1] + 1}]
    return max(candidates, key=lambda page: (page not in faulty, page in marked))


def _faulty_pages(matches: Matches, document: int) -> Iterator[int]:
    for mark in marks(matches, document):
        yield from range(mark.first, mark.last + 1)
    alignment = matches.alignment
    for side, matched in ((alignment.truth, matches.found), (alignment.predicted, matches.confirmed)):
        own = side.segments_of(document)
        for segment in compress(side.segments[own], ~matched[own]):
            yield from segment.pages
