"""Rankings beside the truth: each query's top results, and which of them are relevant."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, Mask, mask_of, offsets, ratio
from pagelens.scoring.core.settings import ApDenominator
from pagelens.scoring.images import protocol
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.records import NOTHING, Judgements, Rankings


@dataclass(frozen=True, eq=False)
class Retrieval:
    """A row per query, and a column per rank."""

    queries: Ints
    rankings: Rankings
    places: Ints
    """Where each result stands in `rankings`, or `NOTHING`."""
    results: Ints
    gains: Ints
    """Above 0 where a result is relevant."""
    relevant_counts: Ints
    """How many relevant images each query could have found."""
    judgements: Judgements | None

    @property
    def depth(self) -> int:
        return int(self.gains.shape[1])

    @property
    def size(self) -> int:
        """About how many bytes it keeps in memory. Rankings that were saved are there anyway."""
        searched = 12 * len(self.rankings.results) if self.rankings.measure == "distance" else 0
        return self.places.nbytes + self.results.nbytes + 2 * self.gains.nbytes + searched

    @property
    def answered(self) -> Mask:
        return np.asarray(self.places[:, 0] != NOTHING)

    @cached_property
    def relevant(self) -> Mask:
        return self.gains > 0

    @cached_property
    def hits(self) -> Ints:
        return self.relevant.sum(axis=1)  # type: ignore[no-any-return]

    def average_precision(self, denominator: ApDenominator, k: int) -> Floats:
        """Each query's average precision over its top `k` results."""
        relevant = self.relevant[:, :k]
        hits_so_far = np.cumsum(relevant, axis=1, dtype=np.int16)
        summed = (hits_so_far * relevant) @ (1 / np.arange(1, relevant.shape[1] + 1))
        if denominator == "hits":
            return ratio(summed, hits_so_far[:, -1])
        return ratio(
            summed, np.minimum(self.relevant_counts, k) if denominator == "min" else self.relevant_counts
        )

    def rank_of(self, query: int, page: int) -> int | None:
        """Where a page stands among all the results of a query, also beyond the depth. The first is 1."""
        rankings = self.rankings
        row = int(np.searchsorted(rankings.queries, query))
        if query not in rankings.queries[row : row + 1]:
            return None
        places = np.flatnonzero(rankings.results[slice(*rankings.first_result[row : row + 2])] == page)
        return int(places[0]) + 1 if len(places) else None

    def ideal_gain(self, discounts: Floats) -> Floats:
        """The discounted gain of the best possible ranking."""
        if self.judgements is None:
            return np.append(0, np.cumsum(discounts))[np.minimum(self.relevant_counts, len(discounts))]
        positive = self.judgements.grade > 0
        row = np.searchsorted(self.queries, self.judgements.query[positive])
        grades = self.judgements.grade[positive]
        order = np.lexsort((-grades, row))
        rank = np.arange(len(order)) - offsets(self.relevant_counts)[row[order]]
        discount = np.append(discounts, 0)[np.minimum(rank, len(discounts))]
        return np.bincount(row[order], grades[order] * discount, len(self.queries)).astype(float)


def judge(
    benchmark: ImageBenchmark, partition: str, queries: Ints, rankings: Rankings, depth: int
) -> Retrieval:
    judgements = benchmark.judgements
    places = _top_places(rankings, queries, depth)
    results = np.append(rankings.results, np.int32(NOTHING))[places]
    if judgements is None:
        gains, relevant_counts = _same_class(
            benchmark, partition, queries, results, len(rankings.unknown_ids)
        )
    else:
        gains, relevant_counts = judgements.grades(queries, results), judgements.relevant_counts
    _strike_repeats(results, gains)
    return Retrieval(queries, rankings, places, results, gains, relevant_counts, judgements)


def without_self(rankings: Rankings) -> Rankings:
    """The rankings with each query's own image removed."""
    lengths = np.diff(rankings.first_result)
    own = np.flatnonzero(rankings.results == np.repeat(rankings.queries, lengths))
    if not len(own):
        return rankings
    return Rankings(
        rankings.queries,
        rankings.first_result - np.searchsorted(own, rankings.first_result),
        np.delete(rankings.results, own),
        rankings.unknown_ids,
        rankings.measure,
        None if rankings.measures is None else np.delete(rankings.measures, own),
    )


def _top_places(rankings: Rankings, queries: Ints, depth: int) -> Ints:
    row = np.searchsorted(rankings.queries, queries)
    answered = np.append(rankings.queries, NOTHING)[row] == queries
    lengths = np.where(answered, np.append(np.diff(rankings.first_result), 0)[row], 0)
    ranks = np.arange(depth, dtype=np.int32)
    places = rankings.first_result[row].astype(np.int32)[:, None] + ranks
    if (lengths < depth).any():
        places[ranks >= lengths[:, None]] = NOTHING
    return np.asarray(places)


def _same_class(
    benchmark: ImageBenchmark, partition: str, queries: Ints, results: Ints, unknown_count: int
) -> tuple[Ints, Ints]:
    labels, gallery = benchmark.catalogue.labels, protocol.gallery(benchmark, partition)
    gallery_label = np.full(len(labels) + unknown_count + 1, NOTHING, dtype=np.int32)
    gallery_label[gallery] = labels[gallery]
    class_sizes = np.bincount(labels[gallery], minlength=len(benchmark.catalogue.classes))
    relevant_counts = class_sizes[labels[queries]] - mask_of(gallery, len(labels))[queries]
    return (gallery_label[results] == labels[queries][:, None]).astype(np.int8), relevant_counts


def _strike_repeats(results: Ints, gains: Ints) -> None:
    """A repeated result keeps its place, and is not relevant again."""
    ordered = np.sort(results, axis=1)
    repeats = np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != NOTHING))
    for row in np.unique(repeats // max(results.shape[1] - 1, 1)):
        _, first = np.unique(results[row], return_index=True)
        gains[row, ~mask_of(first, results.shape[1])] = 0
