"""The tasks of an image benchmark. Each sets some models' answers against the truth, and counts them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import ClassVar, NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row
from pagelens.scoring.core.arrays import Ints, Mask
from pagelens.scoring.core.limits import MB
from pagelens.scoring.core.memo import Bounded, memoised
from pagelens.scoring.core.metric import AnyMetric, Tally
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.images import protocol, tables
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.classification import Classification, classify
from pagelens.scoring.images.embeddings.search import search
from pagelens.scoring.images.metrics import TopK
from pagelens.scoring.images.records import Embeddings, Rankings, serving
from pagelens.scoring.images.retrieval import Retrieval, judge

_RETRIEVALS = Bounded[Retrieval]("retrievals", 192 * MB, lambda retrieval: retrieval.size)


class Given(NamedTuple):
    """One model's answers in one partition, in the form that all tasks share."""

    items: Ints
    answered: Mask
    rows: Ints
    """A row for each item: its predicted class, or its top K."""


class ImageTask(ABC):
    noun: ClassVar[tuple[str, str]]

    def __init__(self, benchmark: ImageBenchmark, models: Sequence[ModelId], settings: Settings) -> None:
        self.benchmark, self.models, self.settings = benchmark, models, settings

    @abstractmethod
    def answers(self, model: ModelId, partition: str) -> Given:
        """On every item of the task, even where only the common ones are scored."""

    @abstractmethod
    def tally(self, model: ModelId, metric: AnyMetric, partition: str) -> Tally | None: ...

    @abstractmethod
    def errors(self, model: ModelId, partition: str) -> Iterator[Row]: ...

    @memoised
    def answered_by_all(self, partition: str) -> Ints:
        answers = [self.answers(model, partition) for model in self.models]
        return reduce(np.intersect1d, [found.items[found.answered] for found in answers])


class ClassificationTask(ImageTask):
    noun = ("test image", "test images")

    def classification(self, model: ModelId, partition: str) -> Classification:
        whole = self._whole(model, partition)
        return whole.only(self.answered_by_all(partition)) if self.settings.common else whole

    @memoised
    def _whole(self, model: ModelId, partition: str) -> Classification:
        predictions = serving(self.benchmark.results[model].predictions, partition)
        return classify(self.benchmark.catalogue, protocol.tested(self.benchmark, partition), predictions)

    def answers(self, model: ModelId, partition: str) -> Given:
        whole = self._whole(model, partition)
        return Given(whole.images, whole.answered, whole.predicted[:, None])

    def tally(self, model: ModelId, metric: AnyMetric, partition: str) -> Tally | None:
        return metric.count(self.classification(model, partition))

    def errors(self, model: ModelId, partition: str) -> Iterator[Row]:
        return tables.classification_errors(self.classification(model, partition), self.benchmark.catalogue)


class RetrievalTask(ImageTask):
    """The benchmark's `relevance` gives it its queries, and says which results are right."""

    noun = ("query", "queries")

    def retrieval(self, model: ModelId, partition: str) -> Retrieval:
        return _RETRIEVALS.get(
            self, (model, partition), lambda: self.retrieval_to(self.settings.k, model, partition)
        )

    def retrieval_to(self, depth: int, model: ModelId, partition: str) -> Retrieval:
        rankings = serving(self.benchmark.results[model].retrievals, partition) or Rankings.empty()
        if isinstance(rankings, Embeddings):
            rankings = search(self.benchmark, rankings, partition, self.settings)
        relevance = self.benchmark.relevance
        return judge(relevance, partition, relevance.queries(model.results, partition), rankings, depth)

    def answers(self, model: ModelId, partition: str) -> Given:
        retrieval = self.retrieval(model, partition)
        return Given(retrieval.queries, retrieval.answered, retrieval.results)

    def tally(self, model: ModelId, metric: AnyMetric, partition: str) -> Tally | None:
        return self.count(metric, self.retrieval(model, partition), partition)

    def count(self, metric: AnyMetric, retrieval: Retrieval, partition: str) -> Tally | None:
        """K is the depth of the retrieval."""
        tally = metric.count(TopK(retrieval, replace(self.settings, k=retrieval.depth)))
        return tally and self.scored_queries(tally, partition)

    def scored_queries(self, tally: Tally, partition: str) -> Tally:
        return tally.only(self.answered_by_all(partition)) if self.settings.common else tally

    def errors(self, model: ModelId, partition: str) -> Iterator[Row]:
        retrieval = self.retrieval(model, partition)
        scored = self.answered_by_all(partition) if self.settings.common else retrieval.queries
        return tables.retrieval_errors(retrieval, scored, self.benchmark.catalogue)
