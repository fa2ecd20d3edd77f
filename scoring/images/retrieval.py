"""Rankings beside the truth: each query's top results, and which of them are relevant."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, Mask, mask_of, ratio
from pagelens.scoring.core.settings import ApDenominator
from pagelens.scoring.images.protocol import Relevance
from pagelens.scoring.images.records import NOTHING, Rankings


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
    relevance: Relevance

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
    def lengths(self) -> Ints:
        """How many results each query has. A model may have saved fewer than the depth."""
        return np.asarray((self.places != NOTHING).sum(axis=1))

    @cached_property
    def relevant(self) -> Mask:
        return self.gains > 0

    @cached_property
    def hits(self) -> Ints:
        return self.relevant.sum(axis=1)  # type: ignore[no-any-return]

    def top(self, k: int) -> "Retrieval":
        return replace(self, places=self.places[:, :k], results=self.results[:, :k], gains=self.gains[:, :k])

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

    def is_right(self, row: int, rank: int) -> bool | None:
        """None for a result that was not judged. It earns nothing, but nobody knows it to be wrong."""
        judged = self.relevance.judges(int(self.queries[row]), int(self.results[row, rank]))
        return bool(self.relevant[row, rank]) if judged else None

    def found(self, row: int) -> str:
        return self.relevance.found(
            int(self.hits[row]), int(self.relevant_counts[row]), int(self.lengths[row])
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
        return self.relevance.ideal_gain(self.relevant_counts, discounts)


def judge(relevance: Relevance, partition: str, queries: Ints, rankings: Rankings, depth: int) -> Retrieval:
    rankings = relevance.scored(rankings)
    places = _top_places(rankings, queries, depth)
    results = np.append(rankings.results, np.int32(NOTHING))[places]
    gains, relevant_counts = relevance.gains(partition, queries, results)
    _strike_repeats(results, gains)
    return Retrieval(queries, rankings, places, results, gains, relevant_counts, relevance)


def _top_places(rankings: Rankings, queries: Ints, depth: int) -> Ints:
    row = np.searchsorted(rankings.queries, queries)
    answered = np.append(rankings.queries, NOTHING)[row] == queries
    lengths = np.where(answered, np.append(np.diff(rankings.first_result), 0)[row], 0)
    ranks = np.arange(depth, dtype=np.int32)
    places = rankings.first_result[row].astype(np.int32)[:, None] + ranks
    if (lengths < depth).any():
        places[ranks >= lengths[:, None]] = NOTHING
    return np.asarray(places)


def _strike_repeats(results: Ints, gains: Ints) -> None:
    """A repeated result keeps its place, and is not relevant again."""
    ordered = np.sort(results, axis=1)
    repeats = np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != NOTHING))
    for row in np.unique(repeats // max(results.shape[1] - 1, 1)):
        _, first = np.unique(results[row], return_index=True)
        gains[row, ~mask_of(first, results.shape[1])] = 0
