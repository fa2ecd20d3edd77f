"""Who is tested, who queries, what may be retrieved, and which results are relevant."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import ClassVar

import numpy as np

from pagelens.scoring.core.arrays import Floats, Ints, mask_of, offsets
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.images.records import (
    NOTHING,
    Embeddings,
    ImageRecords,
    Judgements,
    Query,
    Rankings,
    serving,
)

PARTITION_COLUMN = "partition:"
"""With a name after it, the header of a column of roles in a table of labels."""


def tested(benchmark: ImageRecords, partition: str) -> Ints:
    """The test images. Without partitions, every labelled image is one."""
    if benchmark.partitions:
        return benchmark.partitions[partition].test
    return np.flatnonzero((benchmark.catalogue.labels >= 0) & benchmark.in_slice)


def gallery(benchmark: ImageRecords, partition: str) -> Ints:
    """What a query searches: the training images, or without partitions all the others."""
    whole = benchmark.whole or benchmark
    return whole.partitions[partition].train if whole.partitions else tested(whole, partition)


class Relevance(ABC):
    """What gives retrieval its queries and their right results: the classes, or judgements."""

    searches_gallery: ClassVar[bool]
    """Whether only the images of the `gallery` can be relevant."""
    marks: ClassVar[str]
    """What the ticks and crosses on the results leave to be said."""
    unknown_results: ClassVar[str]
    """The results that the catalogue lacks."""
    no_pictures: ClassVar[str]

    @abstractmethod
    def queries(self, result_set: str, partition: str) -> Ints:
        """The queries that the models of a set are scored on."""

    @abstractmethod
    def sides(self, embeddings: Embeddings, partition: str) -> tuple[Ints, Ints]:
        """The queries and the gallery of a search among vectors."""

    @abstractmethod
    def gains(self, partition: str, queries: Ints, results: Ints) -> tuple[Ints, Ints]:
        """The gain of each result, with a row for each query, and how many each query could have found."""

    @abstractmethod
    def ideal_gain(self, relevant_counts: Ints, discounts: Floats) -> Floats:
        """For each query, the discounted gain of the best possible ranking."""

    @abstractmethod
    def searched_counts(self, partition: str, rankings: Rankings) -> Ints:
        """For each query of the rankings, how many results it could have had."""

    def scored(self, rankings: Rankings) -> Rankings:
        """The results that take a rank."""
        return rankings

    def grades(self, query: int) -> Mapping[int, int] | None:
        """The grade of each page that was judged for a query, or None where pages are not judged."""
        return None

    @abstractmethod
    def judges(self, query: int, result: int) -> bool:
        """Whether the truth says anything of this result."""

    @abstractmethod
    def found(self, hits: int, relevant_count: int, k: int) -> str:
        """What a query's top K holds, as in "3 of 10 relevant"."""


def relevance(benchmark: ImageRecords) -> Relevance:
    return Judged(benchmark, benchmark.judgements) if benchmark.judgements else SameClass(benchmark)


@dataclass(frozen=True)
class SameClass(Relevance):
    """Test images search the gallery for the other images of their class."""

    benchmark: ImageRecords

    searches_gallery = True
    marks = "Results of the query's class are relevant."
    unknown_results = "Results that match no label"
    no_pictures = "There are no image files, so images are drawn as blanks."

    def queries(self, result_set: str, partition: str) -> Ints:
        return _asking_images(self.benchmark, result_set, partition)

    def sides(self, embeddings: Embeddings, partition: str) -> tuple[Ints, Ints]:
        return tested(self.benchmark, partition), gallery(self.benchmark, partition)

    def gains(self, partition: str, queries: Ints, results: Ints) -> tuple[Ints, Ints]:
        labels, searched = self.benchmark.catalogue.labels, gallery(self.benchmark, partition)
        # The last entry stands for `NOTHING`, and those before it for ids that the catalogue lacks.
        gallery_label = np.full(results.max(initial=len(labels)) + 2, NOTHING, dtype=np.int32)
        gallery_label[searched] = labels[searched]
        class_sizes = np.bincount(labels[searched], minlength=len(self.benchmark.catalogue.classes))
        relevant_counts = class_sizes[labels[queries]] - mask_of(searched, len(labels))[queries]
        return (gallery_label[results] == labels[queries][:, None]).astype(np.int8), relevant_counts

    def ideal_gain(self, relevant_counts: Ints, discounts: Floats) -> Floats:
        return np.append(0, np.cumsum(discounts))[np.minimum(relevant_counts, len(discounts))]

    def searched_counts(self, partition: str, rankings: Rankings) -> Ints:
        searched = gallery(self.benchmark, partition)
        return np.asarray(len(searched) - np.isin(rankings.queries, searched))

    def scored(self, rankings: Rankings) -> Rankings:
        """A query's own image takes no rank."""
        own = np.flatnonzero(rankings.results == np.repeat(rankings.queries, np.diff(rankings.first_result)))
        if not len(own):
            return rankings
        return replace(
            rankings,
            first_result=rankings.first_result - np.searchsorted(own, rankings.first_result),
            results=np.delete(rankings.results, own),
            measures=None if rankings.measures is None else np.delete(rankings.measures, own),
        )

    def judges(self, query: int, result: int) -> bool:
        return result < len(self.benchmark.catalogue) and bool(self.benchmark.catalogue.class_name(result))

    def found(self, hits: int, relevant_count: int, k: int) -> str:
        return f"{hits} of {k} relevant"


@dataclass(frozen=True)
class Judged(Relevance):
    """The judged queries search every page, and qrels grade the results."""

    benchmark: ImageRecords
    judgements: Judgements

    searches_gallery = False
    marks = "Unmarked results were not judged."
    unknown_results = "Results that nobody judged"
    no_pictures = "The pages have no files and no text, so they are drawn as blanks."

    def queries(self, result_set: str, partition: str) -> Ints:
        return self.judgements.queries

    def sides(self, embeddings: Embeddings, partition: str) -> tuple[Ints, Ints]:
        queries = self.judgements.queries
        only_queries = np.setdiff1d([*queries, *self.benchmark.catalogue.queries], self.judgements.result)
        return queries, np.setdiff1d(embeddings.images, only_queries)

    def gains(self, partition: str, queries: Ints, results: Ints) -> tuple[Ints, Ints]:
        return self.judgements.grades(queries, results), self.judgements.relevant_counts

    def ideal_gain(self, relevant_counts: Ints, discounts: Floats) -> Floats:
        queries, positive = self.judgements.queries, self.judgements.grade > 0
        row = np.searchsorted(queries, self.judgements.query[positive])
        grades = self.judgements.grade[positive]
        order = np.lexsort((-grades, row))
        rank = np.arange(len(order)) - offsets(relevant_counts)[row[order]]
        discount = np.append(discounts, 0)[np.minimum(rank, len(discounts))]
        return np.bincount(row[order], grades[order] * discount, len(queries)).astype(float)

    def searched_counts(self, partition: str, rankings: Rankings) -> Ints:
        catalogue = self.benchmark.catalogue
        every_page = range(catalogue.image_count + len(rankings.unknown_ids))
        asked = (catalogue.queries.get(query, Query()) for query in rankings.queries.tolist())
        return np.array([len(catalogue.document_pages.get(query.document, every_page)) for query in asked])

    def grades(self, query: int) -> Mapping[int, int]:
        return self.judgements.of_query(query)

    def judges(self, query: int, result: int) -> bool:
        return result in self.grades(query)

    def found(self, hits: int, relevant_count: int, k: int) -> str:
        if relevant_count == 1:
            return f"{'found' if hits else 'missed'} the relevant page"
        return f"found {hits} of {relevant_count:,} relevant pages"


@memoised
def _asking_images(benchmark: ImageRecords, result_set: str, partition: str) -> Ints:
    """The test images. Without partitions, saved rankings choose among them."""
    if benchmark.partitions:
        return benchmark.partitions[partition].test
    saved = [
        serving(results.retrievals, partition)
        for model, results in benchmark.results.items()
        if model.results == result_set
    ]
    asked = [rankings.queries for rankings in saved if isinstance(rankings, Rankings)]
    if not asked or any(isinstance(retrieval, Embeddings) for retrieval in saved):
        return tested(benchmark, partition)
    return np.intersect1d(reduce(np.union1d, asked), tested(benchmark, partition))
