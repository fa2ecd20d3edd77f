"""A whole benchmark's segments as arrays, on one axis that runs through every document's pages."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter, itemgetter

import numpy as np

from pagelens.scoring.core.arrays import Ints, Mask, offsets, spread
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.splitting.records import Document

UNCOVERED = -1
NO_TYPE = -2


class PageAxis:
    """Every page of every document, numbered from 0."""

    def __init__(self, documents: Sequence[Document]) -> None:
        page_counts = np.array([document.page_count for document in documents], dtype=np.int64)
        self.document_count = len(documents)
        self.first_page = offsets(page_counts)
        self.document: Ints = np.repeat(np.arange(len(documents), dtype=np.int32), page_counts)
        self.counted: Mask = np.ones(len(self.document), dtype=bool)
        for position, document in enumerate(documents):
            if document.ignored:
                self.counted[self.first_page[position] + np.array(list(document.ignored)) - 1] = False
        self.sizes = self.per_document(self.document[self.counted])

    def per_document(self, documents: Ints) -> Ints:
        """How often each document occurs."""
        return np.bincount(documents, minlength=self.document_count)

    def pages_of(self, document: int) -> slice:
        return slice(self.first_page[document], self.first_page[document + 1])

    @cached_property
    def counted_before(self) -> Ints:
        """How many counted pages precede each page in its document: distances skip the ignored ones."""
        before: Ints = np.cumsum(self.counted) - self.counted
        return np.asarray(before - before[self.first_page[self.document]])


class Layout:
    """The segments of the truth or of one model, numbered in the order of the files."""

    def __init__(self, axis: PageAxis, splits: Sequence[Sequence[Segment]], codes: Mapping[str, int]) -> None:
        self.axis = axis
        # This runs again after every correction, so the loops over all segments are left to `map`.
        self.segments = list(chain.from_iterable(splits))
        pages_of = list(map(attrgetter("pages"), self.segments))
        self.counts: Ints = np.fromiter(map(len, splits), np.int64)
        self.first_segment = offsets(self.counts)
        self.document: Ints = np.repeat(np.arange(len(splits)), self.counts)
        code_of: dict[str | None, int] = {None: NO_TYPE, "": NO_TYPE}
        code_of.update(codes.items())
        self.type: Ints = np.fromiter(
            map(code_of.__getitem__, map(attrgetter("type"), self.segments)), np.int32
        )
        self.size: Ints = np.fromiter(map(len, pages_of), np.int64)
        before_document = axis.first_page[self.document] - 1
        self.start: Ints = before_document + np.fromiter(map(itemgetter(0), pages_of), np.int64)

        # A claim is one page of one segment.
        self.claimed_page = spread(self.start, self.size)
        self.claimant: Ints = np.repeat(np.arange(len(self)), self.size)
        first_claim = offsets(self.size)
        for index, pages in enumerate(pages_of):
            if type(pages) is not range:
                claims = slice(first_claim[index], first_claim[index + 1])
                self.claimed_page[claims] = before_document[index] + np.array(pages)

    def __len__(self) -> int:
        return len(self.segments)

    def segments_of(self, document: int) -> slice:
        return slice(self.first_segment[document], self.first_segment[document + 1])

    def splits(self) -> list[list[Segment]]:
        """The segments of each document."""
        return [self.segments[self.segments_of(document)] for document in range(self.axis.document_count)]

    @property
    def page_owner(self) -> Ints:
        """Each page's segment, or -1. Where segments overlap, it is the later one."""
        owner = np.full(len(self.axis.document), -1)
        np.maximum.at(owner, self.claimed_page, self.claimant)
        return owner

    @cached_property
    def page_type(self) -> Ints:
        return np.asarray(np.append(self.type, np.int32(UNCOVERED))[self.page_owner])

    @cached_property
    def boundaries(self) -> Ints:
        """The distinct start pages, except each document's first page."""
        is_start = np.zeros(len(self.axis.document), dtype=bool)
        is_start[self.start] = True
        return np.flatnonzero(is_start & (self.axis.counted_before > 0))

    @cached_property
    def boundary_counts(self) -> Ints:
        return self.axis.per_document(self.axis.document[self.boundaries])
