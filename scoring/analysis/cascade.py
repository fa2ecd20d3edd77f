"""A cheap model that sends on to a dear one the documents or images that it is least sure of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from pagelens.scoring.analysis.acceptance import answers_of
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores, paired
from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric, Tally
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.statistics.cascades import cascade_curve
from pagelens.scoring.statistics.confidences import comparable
from pagelens.scoring.statistics.folds import out_of_fold


class _Part(NamedTuple):
    """Both models' counts in one partition, and the cheap one's confidence in each item."""

    cheap: Tally
    dear: Tally
    confidence: Floats
    """Minus infinity where there is none."""

    def choose(self, sign: int, known: Mask) -> float:
        items = self.cheap.items[known]
        curve = cascade_curve(self.cheap.only(items), self.dear.only(items), self.confidence[known])
        return curve.threshold(curve.least_sending(sign))

    def score(self, sent: Mask) -> float:
        totals = self.cheap.totals(1.0 * ~sent[None]) + self.dear.totals(1.0 * sent[None])
        return float(self.cheap.score(totals)[0])


@dataclass(frozen=True, eq=False)
class Cascade:
    """Arrays have a row for each scored item of each partition. A score is the median of the partitions."""

    metric: AnyMetric
    parts: Sequence[_Part]

    @cached_property
    def items(self) -> Ints:
        return np.concatenate([part.cheap.items for part in self.parts])

    @cached_property
    def confidence(self) -> Floats:
        return np.concatenate([part.confidence for part in self.parts])

    def score(self, sent: Mask) -> float:
        masks = np.split(sent, np.cumsum([len(part.confidence) for part in self.parts])[:-1])
        return float(np.median([part.score(mask) for part, mask in zip(self.parts, masks, strict=True)]))

    @cached_property
    def thresholds(self) -> Floats:
        """For each row, the threshold that a run chooses without it."""
        chosen = []
        for part in self.parts:
            items = part.cheap.items
            chosen += out_of_fold(partial(part.choose, self.metric.sign), items >= 0, items)[0]
        return np.array(chosen)


@memoised
def cascade_of(scores: Scores, cheap: ModelId, dear: ModelId) -> Cascade | None:
    """On the ranking metric. None if the cheap model has no confidence in any item of both."""
    metric = scores.ranking_metric
    if metric.task == "retrieval":
        return None
    parts = [
        _Part(*pair, np.nan_to_num(_confidence(scores, cheap, name, pair[0].items), nan=-np.inf))
        for name in scores.partitions
        if (pair := paired(scores, cheap, dear, metric, name)) and len(pair[0].items) > 1
    ]
    return Cascade(metric, parts) if any(np.isfinite(part.confidence).any() for part in parts) else None


def _confidence(scores: Scores, model: ModelId, partition: str, items: Ints) -> Floats:
    if isinstance(scores, ImageScores):
        answers = scores.classification(model, partition).only(items)
        return comparable(np.where(answers.answered, answers.confidence, np.nan))
    documents = answers_of(scores, model, "document")
    return documents.values[np.isin(documents.items, items)] if documents else np.full(len(items), np.nan)
