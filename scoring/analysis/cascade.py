"""A cascade on the scored items alone, which is quick enough to try many."""

from typing import NamedTuple

import numpy as np

from pagelens.scoring.analysis.acceptance import answers_of
from pagelens.scoring.analysis.derived.choices import fair_thresholds
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.pairs import paired
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.arrays import Floats, Ints, Mask
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import Tally
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.images.scores import ImageScores
from pagelens.scoring.statistics.confidences import comparable


class Cascade(NamedTuple):
    """The arrays have a row for each scored item of each partition."""

    tallies: list[tuple[Tally, Tally]]
    """The cheap and the dear model's, in each partition."""
    items: Ints
    confidence: Floats
    thresholds: Floats
    """As a run chooses them, out of fold."""
    choice: float
    """The threshold that all labels choose."""

    def sent_at(self, threshold: float | Floats) -> Mask:
        return ~(self.confidence >= threshold)

    def score(self, sent: Mask) -> float:
        masks = np.split(1.0 * sent[None], np.cumsum([len(own.items) for own, _ in self.tallies]), axis=1)
        pairs = zip(self.tallies, masks, strict=False)
        return float(
            np.median([own.score(own.totals(1 - on) + dear.totals(on)) for (own, dear), on in pairs])
        )


@memoised
def cascade_of(scores: Scores, cheap: ModelId, dear: ModelId) -> Cascade | None:
    """On the ranking metric. None without confidences, or where no threshold can be chosen fairly."""
    metric = scores.ranking_metric
    pairs = {name: pair for name in scores.partitions if (pair := paired(scores, cheap, dear, metric, name))}
    if metric.task == "retrieval" or not pairs:
        return None
    items = np.concatenate([own.items for own, _ in pairs.values()])
    confidence = np.concatenate([_confidence(scores, cheap, name, pairs[name][0].items) for name in pairs])
    if np.isnan(confidence).all():
        return None
    try:
        limits, choice = fair_thresholds(scores, (cheap, dear), confidence)
    except InputError:
        return None
    return Cascade(list(pairs.values()), items, confidence, np.array(limits)[items], choice)


def _confidence(scores: Scores, model: ModelId, partition: str, items: Ints) -> Floats:
    if isinstance(scores, ImageScores):
        answers = scores.classification(model, partition).only(items)
        return comparable(np.where(answers.answered, answers.confidence, np.nan))
    documents = answers_of(scores, model, "document")
    return documents.values[np.isin(documents.items, items)] if documents else np.full(len(items), np.nan)
