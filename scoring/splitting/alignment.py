"""One model's segments beside the true ones, as arrays on one axis through every document's pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import attrgetter, itemgetter

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Floats, Ints, Mask, mask_of, offsets, spread
from pagelens.scoring.core.memo import latest, memoised
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.splitting.benchmark import SplitBenchmark
from pagelens.scoring.splitting.matching import (
    earliest_partners,
    heaviest_matching,
    largest_matching,
    match_boundaries,
)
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


class Alignment:
    """Every pair of a true and a predicted segment that share a page."""

    def __init__(
        self, truth: Layout, predicted: Layout, answered: Mask, *, truth_typed: bool, model_typed: bool
    ) -> None:
        self.truth, self.predicted, self.axis = truth, predicted, truth.axis
        self.answered = answered
        self.typed = truth_typed and model_typed
        self.lacks_types = truth_typed and not model_typed

        true_claims = np.bincount(truth.claimed_page, minlength=len(self.axis.document))
        claimants_by_page = truth.claimant[np.argsort(truth.claimed_page, kind="stable")]
        meetings = true_claims[predicted.claimed_page]
        true_side = claimants_by_page[spread(offsets(true_claims)[predicted.claimed_page], meetings)]
        width = max(len(predicted), 1)
        pairs, shared = np.unique(
            true_side * width + np.repeat(predicted.claimant, meetings), return_counts=True
        )

        self.true_of: Ints = pairs // width
        self.predicted_of: Ints = pairs % width
        self.shared: Ints = shared
        self.iou: Floats = shared / (truth.size[self.true_of] + predicted.size[self.predicted_of] - shared)
        self.same_type: Mask = (truth.type[self.true_of] == predicted.type[self.predicted_of]) | (
            not self.typed
        )

    def match(self, allowed: Mask) -> Ints:
        """The pairs of a maximum one-to-one matching among the allowed ones."""
        pairs = np.flatnonzero(allowed)
        return pairs[largest_matching(self.true_of[pairs], self.predicted_of[pairs], self.iou[pairs])]

    def per_document(self, pairs: Ints, amounts: Floats | Ints | None = None) -> Floats:
        """For each document, the number of these pairs in it, or the sum of their `amounts`."""
        documents = self.truth.document[self.true_of[pairs]]
        weights = None if amounts is None else amounts[pairs]
        return np.bincount(documents, weights, self.axis.document_count).astype(float)

    @cached_property
    def wrong_pages(self) -> Mask:
        return np.asarray(self.truth.page_type != self.predicted.page_type)

    @cached_property
    def panoptic_pairs(self) -> Ints:
        return self.match(self.iou > 0.5)

    @cached_property
    def identical_pairs(self) -> Ints:
        return self.match((self.iou == 1) & self.same_type)

    @cached_property
    def pairs_left_in_place(self) -> Ints:
        return np.flatnonzero(heaviest_matching(self.true_of, self.predicted_of, self.shared.astype(float)))

    @memoised
    def boundary_matches(self, tolerance: int) -> tuple[Ints, Ints]:
        """The pages of the matched true boundaries, and of their partners."""
        of_true, of_predicted = match_boundaries(*self._boundary_places(tolerance), tolerance)
        return self.truth.boundaries[of_true], self.predicted.boundaries[of_predicted]

    @memoised
    def boundary_hits(self, tolerance: int) -> Ints:
        """How many boundaries match in each document. Counting them is quicker than choosing the pairs."""
        matched = earliest_partners(*self._boundary_places(tolerance), tolerance) >= 0
        return self.axis.per_document(self.axis.document[self.truth.boundaries[matched]])

    def _boundary_places(self, tolerance: int) -> tuple[Ints, Ints]:
        # Documents are spaced so that no tolerance reaches from one into the next.
        spacing = int(self.axis.sizes.max()) + tolerance + 1
        true, predicted = (
            self.axis.document[pages].astype(np.int64) * spacing + self.axis.counted_before[pages]
            for pages in (self.truth.boundaries, self.predicted.boundaries)
        )
        return true, predicted


@dataclass(frozen=True, eq=False)
class Matches:
    """One splitter's answers beside the truth: what a splitting metric is counted from.

    `documents` are the items of the tally. `truth` and `predicted` hold the segments of each document.
    """

    alignment: Alignment
    settings: Settings

    @property
    def documents(self) -> Ints:
        """The position of every document in the benchmark."""
        return np.arange(self.alignment.axis.document_count)

    @property
    def items(self) -> Ints:
        return self.documents

    @property
    def truth(self) -> list[list[Segment]]:
        """The true segments of each document."""
        return self.alignment.truth.splits()

    @property
    def predicted(self) -> list[list[Segment]]:
        """The predicted segments of each document. An unanswered document has none."""
        return self.alignment.predicted.splits()

    @property
    def unanswered(self) -> Ints:
        """The documents for which the model has no result."""
        return np.flatnonzero(~self.alignment.answered)

    @cached_property
    def pairs(self) -> Ints:
        """The matched pairs. Where either side has no types, they match on pages alone."""
        return self.alignment.match((self.alignment.iou >= self.settings.iou) & self.alignment.same_type)

    @cached_property
    def found(self) -> Mask:
        """For each true segment, whether it is matched."""
        return mask_of(self.alignment.true_of[self.pairs], len(self.alignment.truth))

    @cached_property
    def confirmed(self) -> Mask:
        """For each predicted segment, whether it is matched."""
        return mask_of(self.alignment.predicted_of[self.pairs], len(self.alignment.predicted))


@memoised
def type_codes(benchmark: SplitBenchmark) -> dict[str, int]:
    return {name: code for code, name in enumerate(benchmark.all_types)}


@memoised
def truth_layout(benchmark: SplitBenchmark) -> Layout:
    documents = benchmark.documents
    return Layout(PageAxis(documents), [document.truth for document in documents], type_codes(benchmark))


@memoised
def align(benchmark: SplitBenchmark, model: ModelId) -> Alignment:
    """It is also kept on the results, which outlive a new reading of the folder if they did not change."""
    basis = benchmark.documents, benchmark.all_types
    return latest(benchmark.results[model], "alignment", basis, lambda: _aligned(benchmark, model))


def _aligned(benchmark: SplitBenchmark, model: ModelId) -> Alignment:
    truth, results = truth_layout(benchmark), benchmark.results[model]
    splits = [results.predictions.get(document.name, ()) for document in benchmark.documents]
    predicted = Layout(truth.axis, splits, type_codes(benchmark))
    answered = np.array([document.name in results.predictions for document in benchmark.documents])
    return Alignment(
        truth, predicted, answered, truth_typed=bool(benchmark.types), model_typed=not results.untyped
    )
