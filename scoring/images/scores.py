"""The scores of classifiers and retrievers."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import WHOLE, Coverage, Row, Scores
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric, Tally
from pagelens.scoring.core.notes import Note, counted, relative_to
from pagelens.scoring.core.settings import AP_DENOMINATORS, Settings
from pagelens.scoring.images import protocol, tables
from pagelens.scoring.images.benchmark import ImageBenchmark
from pagelens.scoring.images.classification import Classification, image_confidences
from pagelens.scoring.images.embeddings.search import search_depth
from pagelens.scoring.images.metrics import METRICS
from pagelens.scoring.images.records import NOTHING, Embeddings, serving
from pagelens.scoring.images.retrieval import Retrieval
from pagelens.scoring.images.short_runs import saved_depth
from pagelens.scoring.images.tasks import ClassificationTask, ImageTask, RetrievalTask
from pagelens.scoring.statistics.confidences import Confidences, Unit
from pagelens.scoring.statistics.per_class import group_scores


class ImageScores(Scores):
    """Some classifiers' and retrievers' scores. With several partitions, a score is their median."""

    declarations = METRICS
    option_names = ("k", "ap", "pca", "normalise")
    own_error_columns = tables.ERROR_COLUMNS
    acceptance_units = ("image",)

    benchmark: ImageBenchmark
    reviewed: ImageBenchmark

    def __init__(
        self,
        benchmark: ImageBenchmark,
        models: Sequence[ModelId],
        settings: Settings,
        own_metrics: Sequence[AnyMetric] = (),
    ) -> None:
        super().__init__(benchmark, models, settings, own_metrics)
        self.partitions = tuple(self.benchmark.partitions) or (WHOLE,)
        self.classifiers = [model for model in self.models if benchmark.results[model].predictions]
        self.retrievers = [model for model in self.models if self.benchmark.results[model].retrievals]
        self.classifying = ClassificationTask(self.benchmark, self.classifiers, settings)
        self.searching = RetrievalTask(self.benchmark, self.retrievers, settings)
        self._tasks: dict[str, ImageTask] = {"classification": self.classifying, "retrieval": self.searching}
        queries = benchmark.catalogue.query_kind
        self.retrieval_metric = self.metric(queries.metric_key)
        """What orders the queries, and the models in a rank grid."""
        by_labels = ("accuracy",) if benchmark.has_labels and not queries.in_words else ()
        self.ranking_keys = (*by_labels, queries.metric_key)

    def has_task(self, name: str) -> bool:
        return name == "retrieval" or self.reviewed.has_labels

    def classification(self, model: ModelId, partition: str) -> Classification:
        """A classifier's answers on the images that are scored."""
        return self.classifying.classification(model, partition)

    def retrieval(self, model: ModelId, partition: str) -> Retrieval:
        """A retriever's top K for every query."""
        return self.searching.retrieval(model, partition)

    def retrieval_to(self, depth: int, model: ModelId, partition: str) -> Retrieval:
        return self.searching.retrieval_to(depth, model, partition)

    def scored_queries(self, tally: Tally, partition: str) -> Tally:
        return self.searching.scored_queries(tally, partition)

    def rank_of(self, model: ModelId, partition: str, query: int, page: int) -> int | None:
        """Where a page stands among a query's results. A deeper search that is at hand changes nothing."""
        rank = self.retrieval(model, partition).rank_of(query, page)
        if rank and isinstance(serving(self.benchmark.results[model].retrievals, partition), Embeddings):
            return rank if rank <= search_depth(self.benchmark, partition, self.settings.k) else None
        return rank

    @memoised
    def tally(self, model: ModelId, metric: AnyMetric, partition: str) -> Tally | None:
        task = self._tasks[metric.task]
        tally = task.tally(model, metric, partition) if model in task.models else None
        return tally if tally is not None and len(tally.items) else None

    def has_score(self, model: ModelId, metric: AnyMetric) -> bool:
        """A built-in retrieval metric has a score wherever there are queries, so nothing is searched."""
        if is_classification(metric) or self.own_metrics or self.settings.common:
            return super().has_score(model, metric)
        asked = (self.benchmark.relevance.queries(model.results, name) for name in self.partitions)
        return model in self.retrievers and any(map(len, asked))

    @memoised
    def coverage(self, model: ModelId) -> Coverage:
        """Answers over all partitions: predictions or queries, whichever are less complete."""
        tasks = [
            np.concatenate([task.answers(model, partition).answered for partition in self.partitions])
            for task in self._tasks.values()
            if model in task.models
        ]
        coverages = [Coverage(int(answered.sum()), len(answered)) for answered in tasks]
        nothing = Coverage(0, sum(len(protocol.tested(self.benchmark, p)) for p in self.partitions))
        return min(coverages, key=lambda found: found.answered / max(found.total, 1), default=nothing)

    @memoised
    def short_runs(self, metric: AnyMetric) -> dict[ModelId, int]:
        k = self.settings.k
        depths = {
            model: min(saved_depth(self.benchmark, model, partition, k) for partition in self.partitions)
            for model in self.retrievers
            if metric.key != metric.key_without_k
        }
        return {model: depth for model, depth in depths.items() if depth < k}

    @property
    def notes(self) -> list[Note]:
        short = self.short_runs(self.retrieval_metric)
        k = min(short.values(), default=0)
        notes = [
            Note(
                self.benchmark.results[model].source,
                f"{self.label(model)} saved at most {counted(depth, 'result')} for most queries, although "
                f"more pages exist. At K = {self.settings.k} the empty places count as wrong. "
                f"Save more results, or set K to {k} (--k {k}).",
                problem=False,
            )
            for model, depth in short.items()
        ]
        return [*super().notes, *relative_to((self.reviewed.saved or self.reviewed).folder, notes)]

    def item_title(self, item: int) -> str:
        return self.benchmark.catalogue.query_titles.get(item) or self.item_name(item)

    def item_noun(self, metric: AnyMetric) -> tuple[str, str]:
        return self._tasks[metric.task].noun

    @memoised
    def class_f1(self, model: ModelId, partition: str) -> dict[str, Row]:
        """Precision, recall and F1 of a classifier's predictions, by class."""
        answers = self.classification(model, partition)
        matched = answers.true[answers.right]
        return group_scores(answers.classes, true=answers.true, predicted=answers.predicted, matched=matched)

    @memoised
    def group_values(self, model: ModelId, metric: AnyMetric, partition: str) -> dict[str, float]:
        """A metric over the images of each true class."""
        tally, catalogue = self.tally(model, metric, partition), self.benchmark.catalogue
        if tally is None:
            return {}
        if metric.key == "macro_f1":
            return {name: row["f1"] for name, row in self.class_f1(model, partition).items() if row["true"]}
        slot = catalogue.labels[tally.items] + 1  # slot 0 takes the queries that have no class
        values = tally.by_group(slot)
        present = np.flatnonzero(np.bincount(slot)[1:]).tolist()
        return {catalogue.classes[code]: float(values[code + 1]) for code in present}

    by_class = group_values  # the released name

    @property
    def first_partition(self) -> str:
        if not self.settings.common:
            return self.partitions[0]
        metric, leader = self.ranking_metric, self.ranked()[:1]
        return next((name for model in leader for name in self.values(model, metric)), self.partitions[0])

    @memoised
    def changing_items(self, partition: str) -> Ints:
        items, _ = self.item_values(self.ranking_metric, self.ranked(), partition)
        if not len(items):
            return items
        answers = np.array([self._answers(model, partition, items) for model in self.ranked()])
        return np.extract((answers != answers[0]).any(axis=(0, 2)), items)

    def _answers(self, model: ModelId, partition: str, items: Ints) -> Ints:
        """A row for each item: its predicted class, or its top K."""
        answered, _, given = self._tasks[self.ranking_metric.task].answers(model, partition)
        rows = np.full((len(items), given.shape[1]), NOTHING)
        rows[np.isin(items, answered)] = given[np.isin(answered, items)]
        return rows

    def confidences(self, model: ModelId, unit: Unit) -> Confidences | None:
        if model not in self.classifiers:
            return None
        return image_confidences([self.classification(model, partition) for partition in self.partitions])

    def truth_rows(self) -> list[Row]:
        return tables.label_rows(self.benchmark)

    def _errors_of(self, model: ModelId) -> list[Row]:
        return [
            {"partition": partition} | row
            for partition in self.partitions
            for task in self._tasks.values()
            if model in task.models
            for row in task.errors(model, partition)
        ]

    def rules(self, shown: Sequence[AnyMetric]) -> list[str]:
        divisor = AP_DENOMINATORS[self.settings.ap].replace("K", str(self.settings.k))
        is_shown = any(metric.key_without_k == "map" for metric in shown)
        return [f"Average precision is divided by {divisor} (“{self.settings.ap}”)."] if is_shown else []

    def class_medians(self, model: ModelId, metric: AnyMetric) -> dict[str, float]:
        found = [self.group_values(model, metric, partition) for partition in self.partitions]
        by_name = {
            name: [row[name] for row in found if name in row] for name in self.benchmark.catalogue.classes
        }
        return {name: median(values) for name, values in by_name.items() if values}

    def class_rows(self, model: ModelId) -> dict[str, Row]:
        medians = {metric.key: self.class_medians(model, metric) for metric in self.metrics}
        return {
            name: {key: by_name.get(name) for key, by_name in medians.items()}
            for name in self.benchmark.catalogue.classes
            if any(name in by_name for by_name in medians.values())
        }

    def _json_details(self, model: ModelId) -> Row:
        spreads = {metric.key: list(self.values(model, metric).values()) for metric in self.metrics}
        return {
            "range": {key: [min(values), max(values)] if values else None for key, values in spreads.items()},
            "classes": [
                {"class": name, "metrics": values} for name, values in self.class_rows(model).items()
            ],
        }


def is_classification(metric: AnyMetric) -> bool:
    return metric.task == "classification"
