"""Choosing from the labels. Each function gives every item's choice, made without it, and the one on all."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.arrays import Floats, Ints, mask_of
from pagelens.scoring.core.metric import MacroF1Tally, Tally
from pagelens.scoring.core.notes import InputError
from pagelens.scoring.statistics.cascades import MAX_LOSS, cascade_curve
from pagelens.scoring.statistics.folds import Choice, out_of_fold


def fair_best(scores: Scores, samples: Sequence[Sequence[Tally]]) -> tuple[list[int], int]:
    """The place of the best candidate, or of the first that ties. Each has a tally for each partition."""
    tallies = _stacked(scores, samples)

    def choose(known: Ints) -> int:
        return int(np.argmax([round(scores.ranking_metric.sign * t.only(known).value, 12) for t in tallies]))

    return _fair(scores, tallies, choose)


def fair_thresholds(
    scores: Scores, models: Sequence[ModelId], confidence: Floats, max_loss: float = MAX_LOSS
) -> tuple[list[float], float]:
    """A cascade's. `confidence` is the cheap model's in each scored item, partition after partition."""
    cheap, dear = _stacked(scores, [scores.sample(model, scores.ranking_metric) for model in models])

    def choose(known: Ints) -> float:
        curve = cascade_curve(cheap.only(known), dear.only(known), confidence[np.isin(cheap.items, known)])
        return curve.threshold(curve.least_sending(scores.ranking_metric.sign, max_loss))

    return _fair(scores, [cheap, dear], choose)


def _stacked(scores: Scores, samples: Sequence[Sequence[Tally]]) -> list[Tally]:
    """One tally for each candidate, so that one choice serves all partitions."""
    title = scores.ranking_metric.title
    if not all(samples):
        raise InputError(f"Nothing can be chosen from the labels, since a model has no score for “{title}”.")
    # A model may name classes of its own, and the tallies need the same columns.
    widest = max(
        (tally for sample in samples for tally in sample),
        key=lambda tally: tally.class_count if isinstance(tally, MacroF1Tally) else 0,
    )
    tallies = [
        replace(
            widest,
            items=np.concatenate([tally.items for tally in sample]),
            counts=np.vstack([tally.counts for tally in sample]),
            unanswered=np.concatenate([tally.unanswered for tally in sample]),
        )
        for sample in samples
    ]
    if any(not np.array_equal(tally.items, tallies[0].items) for tally in tallies):
        raise InputError("The models are scored on different items, so there is no fair choice between them.")
    return tallies


def _fair(
    scores: Scores, tallies: Sequence[Tally], choose: Callable[[Ints], Choice]
) -> tuple[list[Choice], Choice]:
    """An item that no model answered says nothing on the choice."""
    answered = np.concatenate([tally.items[tally.answered] for tally in tallies])
    labelled = mask_of(answered, len(scores.benchmark.item_names))
    return out_of_fold(lambda known: choose(np.flatnonzero(known)), labelled, scores.groups)
