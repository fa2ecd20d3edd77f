"""The records of an image benchmark. An image is its position in the catalogue."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PureWindowsPath
from typing import ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from pagelens.scoring.base.benchmark import UNKNOWN_SPEND, Benchmark, Kind, ModelId, Results, Spend, Truth
from pagelens.scoring.core.arrays import Floats, Ints, Mask

NOTHING = -1
"""In place of an image or a class: no result, no prediction, no label."""

EVERY_PARTITION = ""

_HIDDEN = "Hidden words"

Saved = TypeVar("Saved")


class Query(NamedTuple):
    """A query that is no image of the benchmark."""

    text: str = ""
    document: str = ""
    """The one document that it is asked of, if any."""
    path: str = ""
    """Its picture, from the benchmark's folder."""


class QueryKind(NamedTuple):
    """What a benchmark's searches are asked with."""

    in_words: bool
    metric_key: str
    """The metric that the field reports for such searches."""


IMAGE_QUERIES = QueryKind(in_words=False, metric_key="map@K")
TEXT_QUERIES = QueryKind(in_words=True, metric_key="ndcg@K")


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Every image, in the order of the labels, and then the pages and queries that only qrels name."""

    ids: Sequence[str]
    classes: Sequence[str]
    labels: Ints
    paths: Sequence[str] = ()
    """From the benchmark's folder. Empty where the labels name no pictures."""
    pages: Mapping[int, int] = field(default_factory=dict)
    """By image: its page in a PDF or TIFF, where one is named."""
    queries: Mapping[int, Query] = field(default_factory=dict)
    """By position: the entries that are queries and no images. One may have the same id as an image."""
    documents: Mapping[int, str] = field(default_factory=dict)
    """By page of a search benchmark: the document that it belongs to, where one is named."""
    texts: Mapping[int, str] = field(default_factory=dict, repr=False)
    """By page of a search benchmark: its text, where the corpus gives it."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def positions(self) -> dict[str, int]:
        """The images by id, without the `queries`."""
        if self.queries:
            return {name: image for image, name in enumerate(self.ids) if image not in self.queries}
        return dict(zip(self.ids, range(len(self.ids)), strict=True))

    @cached_property
    def document_pages(self) -> dict[str, list[int]]:
        """The pages by each name that a query can give their document: the stated one, or else the file's."""
        pages = defaultdict[str, list[int]](list)
        for page in self.positions.values():
            if page in self.documents:
                pages[self.documents[page]].append(page)
            elif self.paths and self.paths[page]:
                file = PureWindowsPath(self.paths[page])  # it takes either slash
                for name in {file.name, file.stem}:
                    pages[name].append(page)
        return dict(pages)

    @cached_property
    def query_positions(self) -> dict[str, int]:
        return {self.ids[position]: position for position in self.queries}

    @cached_property
    def query_titles(self) -> dict[int, str]:
        """The words of each text query. Queries with the same words are told apart by their ids."""
        counts = Counter(query.text for query in self.queries.values())
        return {
            position: query.text if counts[query.text] == 1 else f"{query.text} ({self.ids[position]})"
            for position, query in self.queries.items()
            if query.text
        }

    @property
    def query_kind(self) -> QueryKind:
        return TEXT_QUERIES if self.query_titles else IMAGE_QUERIES

    @property
    def image_count(self) -> int:
        return len(self) - len(self.queries)

    def of_class(self, images: Ints, name: str) -> Ints:
        """Those of some images that have a class. With no name, all."""
        return images[self.labels[images] == self.classes.index(name)] if name else images

    def class_name(self, image: int) -> str:
        return self.classes[self.labels[image]] if image >= 0 and self.labels[image] >= 0 else ""


@dataclass(frozen=True, eq=False)
class Partition:
    """Ascending positions of the images in each role."""

    train: Ints
    val: Ints
    test: Ints


@dataclass(frozen=True, eq=False)
class Judgements:
    """TREC qrels: a grade for each judged pair, ordered by query and then by result."""

    query: Ints
    result: Ints
    grade: Ints

    @cached_property
    def queries(self) -> Ints:
        return np.unique(self.query)

    @cached_property
    def relevant_counts(self) -> Ints:
        """For each of the `queries`."""
        return np.bincount(self.query[self.grade > 0], minlength=self.queries[-1] + 1)[self.queries]

    def grades(self, queries: Ints, results: Ints) -> Ints:
        """For a row of results to each query. What is not judged, or judged below 0, has 0."""
        asked = _pair(queries[:, None], results)
        at = np.minimum(np.searchsorted(self._pairs, asked), len(self._pairs) - 1)
        return np.where(self._pairs[at] == asked, np.maximum(self.grade[at], 0), 0)

    def of_query(self, query: int) -> dict[int, int]:
        """The grade of each page that was judged for a query."""
        own = slice(*np.searchsorted(self.query, [query, query + 1]))
        return dict(zip(self.result[own].tolist(), self.grade[own].tolist(), strict=True))

    @cached_property
    def _pairs(self) -> Ints:
        return _pair(self.query, self.result)


def _pair(query: Ints, result: Ints) -> Ints:
    """One number for each pair, which sorts as the pairs do."""
    return np.asarray((query.astype(np.int64) << 32) + result)


@dataclass(frozen=True, eq=False)
class Predictions:
    images: Ints
    labels: Ints
    """Codes into `classes`."""
    confidence: Floats
    """NaN where none was saved."""
    classes: Sequence[str]
    """The catalogue's classes, then those that only this model names."""
    class_scores: Floats | None = field(default=None, compare=False)
    """If saved: a row for each image, and a column for each of the first `classes`. No metric uses them."""
    spends: Mapping[int, Spend] = field(default_factory=dict, compare=False)
    """By image, where the table says what an answer took."""


@dataclass(frozen=True, eq=False)
class Rankings:
    """The results of each query, best first, one query after another."""

    queries: Ints
    """Ascending."""
    first_result: Ints
    """Where each query's results begin, and where the last one's end."""
    results: Ints
    """Positions in the catalogue. Those past its end index `unknown_ids`."""
    unknown_ids: Sequence[str] = ()
    """Ids that the catalogue lacks."""
    measure: str = ""
    """What `measures` holds: "distance" or "score"."""
    measures: Floats | None = None

    @classmethod
    def empty(cls) -> "Rankings":
        return cls(np.zeros(0, dtype=int), np.zeros(1, dtype=int), np.zeros(0, dtype=np.int32))


@dataclass(frozen=True, eq=False)
class Embeddings:
    images: Ints
    """The image of each vector. Positions past the catalogue's end index `unknown_ids`."""
    vectors: Floats
    unknown_ids: Sequence[str] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class ImageResults(Results):
    """Each kind of result by partition. Under `EVERY_PARTITION` is what serves those that have none."""

    predictions: Mapping[str, Predictions] = field(default_factory=dict)
    retrievals: Mapping[str, Rankings | Embeddings] = field(default_factory=dict)


def serving(saved: Mapping[str, Saved], partition: str) -> Saved | None:
    return saved.get(partition, saved.get(EVERY_PARTITION))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ImageRecords(Benchmark[ImageResults]):
    """The images, their roles and judgements, and the results. `ImageBenchmark` can also be corrected."""

    kind: ClassVar[Kind] = "images"

    catalogue: Catalogue
    partitions: Mapping[str, Partition] = field(default_factory=dict)
    judgements: Judgements | None = None
    saved: Self | None = field(default=None, repr=False)
    """The benchmark as it was read, before its labels were corrected and its results audited."""
    whole: Self | None = field(default=None, repr=False)
    """In a slice, the benchmark that it is a part of. Queries search the gallery of that one."""
    kept: Mask | None = field(default=None, repr=False)
    """In a slice, by entry of the catalogue: whether it belongs to the slice."""

    @cached_property
    def in_slice(self) -> Mask:
        return np.ones(len(self.catalogue), dtype=bool) if self.kept is None else self.kept

    @cached_property
    def sliced_items(self) -> Ints:
        """An image that waits for its label is among them, so that a review can be narrowed."""
        labelled = self.catalogue.labels != NOTHING
        sliced = np.zeros_like(labelled) if self.partitions else labelled.copy()
        for roles in self.partitions.values():
            sliced[roles.test] = True
        sliced[~labelled if self.judgements is None else self.judgements.queries] = True
        return np.flatnonzero(sliced & self.in_slice)

    def only(self, kept: Mask) -> Self:
        kept = kept & self.in_slice
        roles = {name: replace(own, test=own.test[kept[own.test]]) for name, own in self.partitions.items()}
        judgements, results = self.judgements, self.results
        if judgements is not None:
            if (pairs := kept[judgements.query]).any():
                columns = (judgements.query, judgements.result, judgements.grade)
                judgements = Judgements(*(column[pairs] for column in columns))
            else:
                judgements, results = None, {m: replace(own, retrievals={}) for m, own in results.items()}
        names = (
            {self.catalogue.ids[image] for image in np.flatnonzero(kept).tolist()}
            if self.corrected
            else set()
        )
        return replace(
            self,
            whole=self.whole or self,
            kept=kept,
            partitions={name: own for name, own in roles.items() if len(own.test)} or roles,
            judgements=judgements,
            results=results,
            corrected=tuple(name for name in self.corrected if name in names),
        )

    @property
    def adjustable_settings(self) -> tuple[str, ...]:
        saved = [found for results in self.results.values() for found in results.retrievals.values()]
        if any(isinstance(found, Embeddings) for found in saved):
            return ("k", "ap", "pca", "normalise")
        return ("k", "ap") if saved else ()

    @property
    def has_labels(self) -> bool:
        """Whether its images have classes or wait for them. Pages that are only searched need none."""
        return self.judgements is None or bool(self.catalogue.classes)

    @property
    def can_be_reviewed(self) -> bool:
        return self.has_labels

    @property
    def picture_files(self) -> list[str]:
        return list(filter(None, [*self.catalogue.paths, *(q.path for q in self.catalogue.queries.values())]))

    @property
    def item_names(self) -> Sequence[str]:
        return self.catalogue.ids

    def filed(self, item: str) -> Truth:
        catalogue = (self.saved or self).catalogue
        return catalogue.class_name(catalogue.positions.get(item, NOTHING))

    def has_filed_truth(self, item: str) -> bool:
        return self.judgements is not None or super().has_filed_truth(item)

    def content(self, models: Sequence[ModelId]) -> Mapping[str, object]:
        catalogue = self.catalogue
        labels: dict[str, object] = {
            "ids": catalogue.ids,
            "classes": catalogue.classes,
            "labels": catalogue.labels,
        }
        if self.kept is not None:
            labels["slice"] = self.kept
        saved = {model: self.results[model] for model in models}
        return {
            "truth": labels | {"partitions": self.partitions, "judgements": self.judgements},
            "results": {model: {1: found.predictions, 2: found.retrievals} for model, found in saved.items()},
        }

    def spending(
        self, model: ModelId, partition: str, items: Sequence[int] | None
    ) -> list[tuple[int, Spend]]:
        predictions = serving(self.results[model].predictions, partition)
        spends = predictions.spends if predictions else {}
        if items is None:
            items = predictions.images.tolist() if predictions else []
        return [(1, spends.get(item, UNKNOWN_SPEND)) for item in items]

    def anonymised(self, aliases: Mapping[ModelId, ModelId]) -> Self:
        nouns = (
            "Query" if entry in self.catalogue.queries else "Image" for entry in range(len(self.catalogue))
        )
        ids = [f"{noun} {number}" for number, noun in enumerate(nouns, start=1)]
        return replace(
            self,
            catalogue=replace(
                self.catalogue,
                ids=ids,
                paths=(),
                queries=dict.fromkeys(
                    self.catalogue.queries, Query(_HIDDEN if self.catalogue.query_kind.in_words else "")
                ),
                documents={},
                texts={},
            ),
            saved=None,
            whole=self.whole and self.whole.anonymised(aliases),
            results={
                aliases[model]: ImageResults(
                    source="",
                    predictions=saved.predictions,
                    retrievals={
                        partition: replace(found, unknown_ids=["Unknown image"] * len(found.unknown_ids))
                        for partition, found in saved.retrievals.items()
                    },
                )
                for model, saved in self.results.items()
            },
        )
