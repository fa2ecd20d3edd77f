"""The images behind a count: disagreements, and queries that fail everywhere."""

from functools import reduce

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.pairs import Change, paired
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.images.records import NOTHING
from pagelens.scoring.images.scores import ImageScores, is_classification


def disagreements(
    scores: ImageScores, a: ModelId, b: ModelId, metric: AnyMetric, partition: str
) -> dict[Change, Ints]:
    """Images by which of two models is right, clearest first. A query is right if its top result is."""
    keys = (
        ("accuracy", "accuracy")
        if is_classification(metric)
        else ("nearest_neighbour_accuracy", scores.retrieval_metric.key)
    )
    verdicts, grades = (paired(scores, a, b, scores.metric(key), partition) for key in keys)
    assert verdicts and grades
    by_a, by_b = (tally.per_item > 0 for tally in verdicts)
    of_a, of_b = (tally.per_item for tally in grades)
    changes: dict[Change, tuple[np.ndarray, np.ndarray]] = {
        "fixed": (~by_a & by_b, of_a - of_b),
        "broke": (by_a & ~by_b, of_b - of_a),
        "both": (~by_a & ~by_b, of_a + of_b),
    }
    return {
        change: verdicts[0].items[chosen][np.argsort(order[chosen], kind="stable")]
        for change, (chosen, order) in changes.items()
    }


def failed_by_all(scores: ImageScores, partition: str) -> Ints:
    """The queries for which no model has a relevant result in its top K."""
    tallies = [scores.tally(model, scores.metric("precision"), partition) for model in scores.retrievers]
    failed = [tally.items[tally.per_item == 0] for tally in tallies if tally]
    return reduce(np.intersect1d, failed) if failed else np.zeros(0, dtype=int)


def chosen_images(scores: ImageScores, model: ModelId, partition: str, true: str, predicted: str) -> Ints:
    """The test images of a true and a predicted class, or else the misclassified ones.

    Mistakes come first, and then the more confident predictions.
    """
    answers = scores.classification(model, partition)
    codes = {name: code for code, name in enumerate(answers.classes)}
    chosen = np.ones(len(answers.images), dtype=bool) if true or predicted else ~answers.right
    for name, side in ((true, answers.true), (predicted, answers.predicted)):
        if name:
            chosen &= side == codes.get(name, NOTHING)
    order = np.lexsort((-np.nan_to_num(answers.confidence, nan=-np.inf), answers.right))
    return answers.images[order[chosen[order]]]


def has_confidences(scores: ImageScores, model: ModelId, partition: str) -> bool:
    return bool(np.isfinite(scores.classification(model, partition).confidence).any())


def ordered_queries(
    scores: ImageScores, model: ModelId, partition: str, order: str, class_name: str = ""
) -> Ints:
    """The scored queries: "worst" or "best" first, "typical" from the median outwards, or else as listed."""
    tally = scores.tally(model, scores.retrieval_metric, partition)
    if tally is None:
        return np.zeros(0, dtype=int)
    own = np.isin(tally.items, scores.benchmark.catalogue.of_class(tally.items, class_name))
    queries, values = tally.items[own], tally.per_item[own]
    middle = np.median(values) if len(values) else 0
    keys = {"worst": values, "best": -values, "typical": np.abs(values - middle)}
    return queries[np.argsort(keys[order], kind="stable")] if order in keys else queries
