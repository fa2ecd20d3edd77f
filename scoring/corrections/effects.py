"""What the corrections did to each model's score."""

from dataclasses import replace
from typing import NamedTuple

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.common.memo import memoised
from pagelens.scoring.metric import AnyMetric
from pagelens.scoring.scores import Scores


class Effect(NamedTuple):
    """A model's score against the truth files alone, and against the corrected truth."""

    model: ModelId
    original: float | None
    corrected: float | None

    @property
    def change(self) -> float | None:
        return None if self.original is None or self.corrected is None else self.corrected - self.original


def effects(scores: Scores, metric: AnyMetric | None = None) -> list[Effect]:
    """For each model, best first, whichever truth `scores` uses. By default, on the ranking metric."""
    metric = metric or scores.ranking_metric
    original, corrected = (_against(scores, original_truth) for original_truth in (True, False))
    return [Effect(m, original.value(m, metric), corrected.value(m, metric)) for m in scores.standings()]


@memoised
def _against(scores: Scores, original_truth: bool) -> Scores:
    if scores.settings.original_truth == original_truth:
        return scores
    return scores.with_settings(replace(scores.settings, original_truth=original_truth))
