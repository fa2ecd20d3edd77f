"""What the corrections did to each model's score."""

from dataclasses import replace
from typing import NamedTuple

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.memo import memoised


class Effect(NamedTuple):
    """A model's score against the truth files alone, and on the same items with their corrections."""

    model: ModelId
    original: float | None
    corrected: float | None

    @property
    def change(self) -> float | None:
        return None if self.original is None or self.corrected is None else self.corrected - self.original


def effects(scores: Scores) -> list[Effect]:
    """For each model, best first, whichever truth `scores` uses. It is on the ranking metric."""
    metric = scores.ranking_metric
    original, corrected = _against(scores, True), _without_first_labels(_against(scores, False))
    return [Effect(m, original.value(m, metric), corrected.value(m, metric)) for m in scores.standings()]


@memoised
def _without_first_labels(scores: Scores) -> Scores:
    """Newly labelled items move a score too, but that is no effect of a correction."""
    if scores.correction_count == len(scores.reviewed.corrected):
        return scores
    log = scores.reviewed.corrections
    kept = replace(
        log, entries=tuple(entry for entry in log.entries if scores.reviewed.has_filed_truth(entry.item))
    )
    return scores.on(scores.reviewed.with_corrections(kept), scores.models)


@memoised
def _against(scores: Scores, original_truth: bool) -> Scores:
    if scores.settings.original_truth == original_truth:
        return scores
    return scores.with_settings(replace(scores.settings, original_truth=original_truth))
