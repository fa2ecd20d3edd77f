"""The order of the models, in which not answering never wins.

An unanswered document is scored as an empty prediction. That is the worst answer on most metrics, but it has
no surplus segment and no false boundary. The scores stay as the benchmark defines them, and this module
keeps a model from being placed ahead because of them.
"""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import TypeVar

import numpy as np

from pagelens.scoring.core.arrays import Floats
from pagelens.scoring.core.metric import AnyMetric, Tally

EQUAL_WITHIN = 1e-12

Sample = Sequence[Tally]
"""One model's counts for one metric, with a tally for each partition."""

Model = TypeVar("Model")


def headline(sample: Sample) -> float:
    """The median of the partitions' scores."""
    return median(tally.value for tally in sample)


def answered_headline(sample: Sample) -> float | None:
    """The score without the unanswered items, which have no surplus segment and so can flatter a model."""
    answered = [tally.only(tally.items[tally.answered]) for tally in sample if tally.answered.any()]
    return headline(answered) if answered else None


def pooled(sample: Sample) -> float:
    """The score of all partitions' test items together."""
    totals = np.sum([tally.totals(np.ones((1, len(tally.items)))) for tally in sample], axis=0)
    return float(sample[0].score(totals)[0])


def in_order(metric: AnyMetric, samples: Mapping[Model, Sample]) -> list[Model]:
    """The models, best first. A model stands behind every rival that it passes only by not answering."""
    waiting = sorted(samples, key=lambda m: (-metric.sign * headline(samples[m]), _unanswered(samples[m])))
    order = []
    while waiting:
        # There is always one, since the model that answered most passes nobody in that way.
        best = next(
            model
            for model in waiting
            if not any(passes_by_not_answering(metric, samples[model], samples[rival]) for rival in waiting)
        )
        order.append(best)
        waiting.remove(best)
    return order


def passes_by_not_answering(metric: AnyMetric, own: Sample, rival: Sample) -> bool:
    """Whether a model matches or beats a rival that answered more, because of the items it left out.

    That is so if an unanswered item has the best possible score, or if the model is not ahead on the items
    that it did answer.
    """
    if _unanswered(own) <= _unanswered(rival) or _lead(metric, own, rival) < -EQUAL_WITHIN:
        return False
    if any((tally.per_item[~tally.answered] == metric.best).any() for tally in own):
        return True
    answered = np.concatenate([tally.items[tally.answered] for tally in own])
    of_own, of_rival = (
        [part for tally in sample if len((part := tally.only(answered)).items)] for sample in (own, rival)
    )
    return not (of_own and of_rival) or _lead(metric, of_own, of_rival) <= EQUAL_WITHIN


def item_gains(metric: AnyMetric, a: Tally, b: Tally) -> Floats:
    """How much better B is than A on each item. A side that did not answer is never the better one."""
    gains = metric.sign * (b.per_item - a.per_item)
    only_by = b.answered.astype(int) - a.answered
    return np.where(only_by == 0, gains, only_by * np.abs(gains))


def _lead(metric: AnyMetric, own: Sample, rival: Sample) -> float:
    return metric.sign * (headline(own) - headline(rival))


def _unanswered(sample: Sample) -> int:
    return sum(len(tally.unanswered) for tally in sample)
