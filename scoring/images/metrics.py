"""The image metrics. A new one is a function here and an entry in `CLASSIFICATION` or `RETRIEVAL`."""

from typing import NamedTuple

import numpy as np

from pagelens.scoring.common.arrays import ratio
from pagelens.scoring.images.classification import Classification
from pagelens.scoring.images.retrieval import Retrieval
from pagelens.scoring.metric import AnyMetric, MacroF1Tally, Metric, Tally
from pagelens.scoring.settings import Settings

OVER_IMAGES = "The share of a partition's test images. Over partitions, the median."
OVER_QUERIES = "The mean of a partition's queries. Over partitions, the median."


class TopK(NamedTuple):
    """Rankings judged down to K."""

    retrieval: Retrieval
    settings: Settings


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
        title="Images labelled correctly",
        meaning="The share of test images whose predicted class is the true one. No prediction is wrong.",
        aggregation=OVER_IMAGES,
        tally=accuracy,
        core=True,
    ),
    Metric(
        key="macro_f1",
        title="Average class F1",
        meaning="The mean F1 of the classes that are true or predicted, so that a rare class counts fully.",
        aggregation="The mean of a partition's classes. Over partitions, the median.",
        tally=macro_f1,
    ),
)

RETRIEVAL: tuple[Metric[TopK], ...] = (
    Metric(
        key="map@K",
        title="Search quality, top {K}",
        meaning="Mean average precision: it is high when relevant results stand early in the top {K}.",
        aggregation=OVER_QUERIES,
        tally=mean_average_precision,
        core=True,
    ),
    Metric(
        key="nearest_neighbour_accuracy",
        title="First result relevant",
        meaning="The share of queries whose first result is relevant.",
        aggregation=OVER_QUERIES,
        tally=nearest_neighbour_accuracy,
    ),
    Metric(
        key="precision@K",
        title="Relevant in the top {K}",
        meaning="The share of the top {K} places that hold a relevant result.",
        aggregation=OVER_QUERIES,
        tally=precision,
    ),
    Metric(
        key="recall@K",
        title="Found in the top {K}",
        meaning="The share of all relevant images that stand in the top {K}.",
        aggregation=OVER_QUERIES,
        tally=recall,
    ),
    Metric(
        key="mrr@K",
        title="Reciprocal rank",
        meaning="One over the rank of the first relevant result, and 0 with none in the top {K}.",
        aggregation=OVER_QUERIES,
        tally=reciprocal_rank,
    ),
    Metric(
        key="ndcg@K",
        title="Discounted gain",
        meaning="The relevance in the top {K}, discounted by rank, as a share of the best possible.",
        aggregation=OVER_QUERIES,
        tally=ndcg,
    ),
)

_ALL: list[AnyMetric] = [*CLASSIFICATION, *RETRIEVAL]
METRICS = tuple(sorted(_ALL, key=lambda metric: not metric.core))
