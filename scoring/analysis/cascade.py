"""A cheap model that sends on to a dear one the documents or images that it is least sure of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pagelens.scoring.analysis.acceptance import answers_of
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores, paired
from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric, Tally
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.statistics.confidences import comparable
from pagelens.scoring.statistics.folds import fold_of
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN

DEFAULT_MAX_LOSS = 0.01

_MOST_SUMS = 10_000_000  # macro F1 has two sums for each class, so many classes thin out the thresholds


class Curve(NamedTuple):
    """By ascending threshold. The last one is infinite, and sends on everything."""

    thresholds: Floats
    scores: Floats
    sent: Floats
    """The share of the items that is sent on."""


class _Part(NamedTuple):
    """Both models' counts in one partition, and the cheap one's confidence in each item."""

    cheap: Tally
    dear: Tally
    confidence: Floats
    """Minus infinity where there is none."""

    def only(self, items: Ints) -> "_Part":
        confidence = self.confidence[np.isin(self.cheap.items, items)]
        return _Part(self.cheap.only(items), self.dear.only(items), confidence)

    def scores(self, thresholds: Floats) -> Floats:
        from scipy.sparse import csr_array  # slow to import

        count, first_sent = len(self.confidence), np.searchsorted(thresholds, self.confidence, "right")
        steps = csr_array((np.ones(count), (first_sent, np.arange(count))), (len(thresholds), count))
        changes = (steps @ csr_array(self.dear.addends - self.cheap.addends)).toarray()
        return self.cheap.score(self.cheap.totals(np.ones((1, count))) + np.cumsum(changes, axis=0))

    def score(self, sent: Mask) -> float:
        totals = self.cheap.totals(1.0 * ~sent[None]) + self.dear.totals(1.0 * sent[None])
        return float(self.cheap.score(totals)[0])


@dataclass(frozen=True, eq=False)
class Cascade:
    """An item is sent on unless its confidence reaches the threshold.

    Arrays have a row for each scored item of each partition, and a score is the median of the partitions.
    """

    metric: AnyMetric
    parts: Sequence[_Part]

    @cached_property
    def items(self) -> Ints:
        return np.concatenate([part.cheap.items for part in self.parts])

    @cached_property
    def confidence(self) -> Floats:
        return np.concatenate([part.confidence for part in self.parts])

    @memoised
    def curve(self) -> Curve:
        values = np.unique(self.confidence[np.isfinite(self.confidence)])
        step = 1 + len(values) * self.parts[0].cheap.addends.shape[1] // _MOST_SUMS
        thresholds = np.append(values[::step], np.inf)
        scores = np.median([part.scores(thresholds) for part in self.parts], axis=0)
        return Curve(
            thresholds, scores, self.sum_sent(thresholds, np.ones(len(self.items))) / len(self.items)
        )

    def sum_sent(self, thresholds: Floats, amounts: Floats) -> Floats:
        """At each threshold, the sum of an amount, such as a cost, over the rows that are sent on."""
        order = np.argsort(self.confidence)
        return np.append(0.0, np.cumsum(amounts[order]))[np.searchsorted(self.confidence[order], thresholds)]

    def score(self, sent: Mask) -> float:
        masks = np.split(sent, np.cumsum([len(part.confidence) for part in self.parts])[:-1])
        return float(np.median([part.score(mask) for part, mask in zip(self.parts, masks, strict=True)]))

    def choose(self, max_loss: float = DEFAULT_MAX_LOSS) -> float:
        """The threshold that sends on least, and scores at most `max_loss` under the dear model."""
        curve = self.curve()
        losses = self.metric.sign * (curve.scores[-1] - curve.scores)
        return float(curve.thresholds[np.argmax(losses <= max_loss + EQUAL_WITHIN)])

    @memoised
    def thresholds_out_of_fold(self, max_loss: float = DEFAULT_MAX_LOSS) -> dict[int, float]:
        """For each scored item, the threshold that the other folds choose. A lone item is sent on."""
        items, chosen = np.unique(self.items), {}
        folds = fold_of(len(items))
        for fold in np.unique(folds):
            rest = [kept for part in self.parts if len((kept := part.only(items[folds != fold])).confidence)]
            threshold = Cascade(self.metric, rest).choose(max_loss) if rest else np.inf
            chosen |= dict.fromkeys(items[folds == fold].tolist(), threshold)
        return chosen


@memoised
def cascade_of(scores: Scores, cheap: ModelId, dear: ModelId) -> Cascade | None:
    """On the ranking metric. None if the cheap model has no confidence in any item of both."""
    metric = scores.ranking_metric
    if metric.task == "retrieval":
        return None
    parts = [
        _Part(*pair, np.nan_to_num(_confidence(scores, cheap, name, pair[0].items), nan=-np.inf))
        for name in scores.partitions
        if (pair := paired(scores, cheap, dear, metric, name))
    ]
    return Cascade(metric, parts) if any(np.isfinite(part.confidence).any() for part in parts) else None


def _confidence(scores: Scores, model: ModelId, partition: str, items: Ints) -> Floats:
    if isinstance(scores, ImageScores):
        answers = scores.classification(model, partition).only(items)
        return comparable(np.where(answers.answered, answers.confidence, np.nan))
    documents = answers_of(scores, model, "document")
    return documents.values[np.isin(documents.items, items)] if documents else np.full(len(items), np.nan)
