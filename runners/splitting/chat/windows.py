"""Cutting a long document into overlapping windows, and joining the answers for them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pagelens.scoring.core.segments import Segment


class Decision(NamedTuple):
    """What a model says about one page."""

    starts: bool
    type: str | None
    reason: str = ""


def windows(page_count: int, size: int, overlap: int) -> list[range]:
    """The pages of each request. Every two neighbouring pages are together in at least one.

    >>> windows(10, size=6, overlap=2)
    [range(1, 7), range(5, 11)]
    """
    firsts = range(1, max(page_count - overlap, 1) + 1, size - overlap)
    return [range(first, min(first + size, page_count + 1)) for first in firsts]


def stitched(answers: Mapping[range, Sequence[Decision]]) -> list[Segment]:
    """The segments of a whole document, given the decisions for the pages of each window.

    A boundary is decided by the window that shows the most pages on its shorter side. So a window never
    decides about its own first page, for which it has no page to compare with. A segment gets the type
    that the deciding window gave to its first page.
    """
    best: dict[int, tuple[int, Decision]] = {}
    for window, decisions in answers.items():
        for page, decision in zip(window, decisions, strict=True):
            context = min(page - window.start, window.stop - page)
            if page not in best or context > best[page][0]:
                best[page] = context, decision
    starts = [page for page in sorted(best) if page == 1 or best[page][1].starts]
    stops = [*starts[1:], len(best) + 1]
    decided = {page: decision for page, (_, decision) in best.items()}
    return [
        Segment.of(
            decided[pages[0]].type, pages, reason={p: decided[p].reason for p in pages if decided[p].reason}
        )
        for pages in map(range, starts, stops)
    ]
