"""The image metrics. A new one is a function here and an entry in `CLASSIFICATION` or `RETRIEVAL`."""

from typing import NamedTuple

import numpy as np

from pagelens.scoring.core.arrays import Ints, ratio
from pagelens.scoring.core.metric import AnyMetric, MacroF1Tally, Metric, Tally
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.images.classification import Classification
from pagelens.scoring.images.retrieval import Retrieval

OVER_IMAGES = "The share of a partition's test images. Over partitions, the median."
OVER_QUERIES = "The mean of a partition's queries. Over partitions, the median."


class TopK(NamedTuple):
    """One retriever's results in one partition: what a retrieval metric is counted from.

    `retrieval.queries` are the items of the tally. `retrieval.relevant` has a row for each query, which
    says whether each of its first `settings.k` results is relevant.
    """

    retrieval: Retrieval
    settings: Settings

    @property
    def items(self) -> Ints:
        return self.retrieval.queries

    @property
    def unanswered(self) -> Ints:
        """The queries that have no results."""
        return self.retrieval.queries[~self.retrieval.answered]


def accuracy(classification: Classification) -> Tally:
    return Tally.averaged(classification.images, classification.right)


def macro_f1(classification: Classification) -> Tally:
    pairs = np.column_stack([classification.true, classification.predicted]).astype(float)
    return MacroF1Tally(classification.images, pairs, len(classification.classes))


def mean_average_precision(top: TopK) -> Tally:
    return Tally.averaged(
        top.retrieval.queries, top.retrieval.average_precision(top.settings.ap, top.settings.k)
    )


def precision(top: TopK) -> Tally:
    return Tally.averaged(top.retrieval.queries, top.retrieval.hits / top.settings.k)


def recall(top: TopK) -> Tally:
    return Tally.averaged(top.retrieval.queries, ratio(top.retrieval.hits, top.retrieval.relevant_counts))


def reciprocal_rank(top: TopK) -> Tally:
    retrieval = top.retrieval
    return Tally.averaged(retrieval.queries, (retrieval.hits > 0) / (retrieval.relevant.argmax(axis=1) + 1))


def ndcg(top: TopK) -> Tally:
    retrieval = top.retrieval
    discounts = 1 / np.log2(np.arange(top.settings.k) + 2)
    return Tally.averaged(
        retrieval.queries, ratio(retrieval.gains @ discounts, retrieval.ideal_gain(discounts))
    )


def nearest_neighbour_accuracy(top: TopK) -> Tally:
    return Tally.averaged(top.retrieval.queries, top.retrieval.relevant[:, 0])


CLASSIFICATION: tuple[Metric[Classification], ...] = (
    Metric(
        key="accuracy",
        title="Accuracy",
        plain="Images classified correctly",
        task="classification",
        counts=("right images", "images"),
        meaning="The share of test images whose predicted class is the true one. An image "
        "without a prediction counts as wrong.",
        aggregation=OVER_IMAGES,
        tally=accuracy,
        core=True,
    ),
    Metric(
        key="macro_f1",
        title="Macro F1",
        plain="Average over the classes",
        task="classification",
        counts=("true class", "predicted class"),
        meaning="The mean F1 of the classes that are true or predicted, so that a rare class counts fully.",
        aggregation="The mean of a partition's classes. Over partitions, the median.",
        tally=macro_f1,
    ),
)

RETRIEVAL: tuple[Metric[TopK], ...] = (
    Metric(
        key="map@K",
        title="mAP@{K}",
        plain="Search quality",
        task="retrieval",
        meaning="Mean average precision: it is high when relevant results come early in the top {K}.",
        aggregation=OVER_QUERIES,
        tally=mean_average_precision,
        core=True,
    ),
    Metric(
        key="nearest_neighbour_accuracy",
        title="Nearest-neighbour accuracy",
        plain="First result relevant",
        task="retrieval",
        meaning="The share of queries whose first result is relevant.",
        aggregation=OVER_QUERIES,
        tally=nearest_neighbour_accuracy,
    ),
    Metric(
        key="precision@K",
        title="Precision@{K}",
        plain="Relevant results in the top {K}",
        task="retrieval",
        meaning="The share of the top {K} places that hold a relevant result.",
        aggregation=OVER_QUERIES,
        tally=precision,
    ),
    Metric(
        key="recall@K",
        title="Recall@{K}",
        plain="Relevant images found",
        task="retrieval",
        meaning="The share of all relevant images that are in the top {K}.",
        aggregation=OVER_QUERIES,
        tally=recall,
    ),
    Metric(
        key="mrr@K",
        title="MRR@{K}",
        plain="How early the first relevant result comes",
        task="retrieval",
        meaning="One over the rank of the first relevant result, and 0 with none in the top {K}.",
        aggregation=OVER_QUERIES,
        tally=reciprocal_rank,
    ),
    Metric(
        key="ndcg@K",
        title="nDCG@{K}",
        plain="Relevance, weighted by rank",
        task="retrieval",
        meaning="The relevance in the top {K}, discounted by rank, as a share of the best possible.",
        aggregation=OVER_QUERIES,
        tally=ndcg,
    ),
)

_ALL: list[AnyMetric] = [*CLASSIFICATION, *RETRIEVAL]
METRICS = tuple(sorted(_ALL, key=lambda metric: not metric.core))
