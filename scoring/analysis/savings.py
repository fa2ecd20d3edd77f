"""The cascades that cost less than their dear model alone, and the one that is worth proposing."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pagelens.scoring.analysis.acceptance import answers_of
from pagelens.scoring.analysis.cascade import Cascade, cascade_of
from pagelens.scoring.analysis.costs import TotalCost, is_cheaper, item_prices, total_cost
from pagelens.scoring.analysis.recommendation import Recommendation
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.arrays import Mask
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.settings import Settings
from pagelens.scoring.statistics.cascades import MAX_LOSS
from pagelens.scoring.statistics.confidences import Confidences, TrueUnits

ABOUT_THE_SAME = 2 * MAX_LOSS
"""Out of fold, a cascade often loses a little more than it aimed at."""

_LEAST_SAVING = 0.02
_MOST_CURVES, _STEPS = 3, 20


class Point(NamedTuple):
    """What a cascade gives for one choice of the items to send on."""

    sent: float
    score: float
    cost: float
    """For 1,000 pages: the total where people's work has a cost, and else the price."""


@dataclass(frozen=True, eq=False)
class Saving:
    """A cascade under the terms of a recommendation."""

    found: Recommendation
    cheap: ModelId
    dear: ModelId
    cascade: Cascade

    @cached_property
    def threshold(self) -> float | None:
        """A run chooses its own out of fold, by the default settings. Under others it must be given one."""
        settings, usual = self.found.scores.settings, Settings()
        names = ("iou", "tolerance", "common", "original_truth", "group_by")
        is_usual = all(getattr(settings, name) == getattr(usual, name) for name in names)
        return None if is_usual else self.cascade.choice

    @cached_property
    def saved(self) -> Point:
        """The figures that the saved run has."""
        threshold = self.cascade.thresholds if self.threshold is None else self.threshold
        return self._point(self.cascade.sent_at(threshold))

    @cached_property
    def points(self) -> list[Point]:
        """From the cheap model alone to sending on everything, in about equal steps."""
        confidence = self.cascade.confidence
        steps = np.quantile(confidence[np.isfinite(confidence)], np.arange(_STEPS) / _STEPS, method="lower")
        return [self._point(self.cascade.sent_at(step)) for step in (*np.unique(steps), np.inf)]

    def _point(self, sent: Mask) -> Point:
        found, scores = self.found, self.found.scores
        dear = found.costs[self.dear]
        charges = item_prices(
            scores, self.dear, None if dear.source in ("results", "config") else dear.per_1000_pages
        )
        price = (found.costs[self.cheap].per_1000_pages or 0.0) + float(charges[sent].sum())
        total = self._total(sent, price).total if found.counts_people else None
        return Point(float(sent.mean()), self.cascade.score(sent), price if total is None else total)

    def _total(self, sent: Mask, price: float) -> TotalCost:
        items, first = np.unique(self.cascade.items, return_index=True)
        (cheap, dear), sent_on = _answers(self.found, self.cheap, self.dear), items[sent[first]]

        def mixed(own: Confidences | TrueUnits, other: Confidences | TrueUnits) -> TrueUnits:
            kept, taken = ~np.isin(own.items, sent_on), np.isin(other.items, sent_on)
            columns = (np.append(getattr(own, n)[kept], getattr(other, n)[taken]) for n in TrueUnits._fields)
            return TrueUnits(*columns)

        values, right, of_item = mixed(cheap, dear)
        truth = mixed(cheap.true_units, dear.true_units)
        answers = replace(cheap, values=values, right=right, items=of_item, places=of_item, of_truth=truth)
        return total_cost(self.found.scores, self.cheap, answers, price, self.found.terms)


def _answers(found: Recommendation, *models: ModelId) -> list[Confidences]:
    unit = found.terms.unit or found.scores.acceptance_units[0]
    return [answers for model in models if (answers := answers_of(found.scores, model, unit))]


@memoised
def savings(found: Recommendation) -> list[Saving]:
    """The few that are worth drawing, best first. Each ends in the leader or the recommended model."""
    scores = found.scores
    models = [model for model in scores.ranked() if model not in _saved_cascades(scores)]
    prices = {m: price for m in models if (price := found.costs[m].per_1000_pages) is not None}
    best = [model for model in prices if model not in found.failing][:1]
    candidates = [
        Saving(found, cheap, dear, cascade)
        for dear, cheap in combinations(prices, 2)
        if found.model and dear in (*best, found.model) and is_cheaper(prices[cheap], prices[dear])
        if (cascade := cascade_of(scores, cheap, dear)) and _can_be_priced(found, cheap, dear, cascade)
    ]
    useful = [each for each in candidates if _saves(each, each.dear)]
    return sorted(useful, key=lambda each: (not _is_better(each), each.saved.cost))[:_MOST_CURVES]


def _can_be_priced(found: Recommendation, cheap: ModelId, dear: ModelId, cascade: Cascade) -> bool:
    """Both must be scored on the same items. A total also needs their confidences on one scale."""
    forms = {answers.in_words for answers in _answers(found, cheap, dear) if answers.rated.any()}
    is_whole = all(found.costs[model].answers == len(cascade.items) for model in (cheap, dear))
    return is_whole and not (found.counts_people and len(forms) > 1)


def _saves(saving: Saving, instead_of: ModelId) -> bool:
    cost = saving.found.cost(instead_of)
    return cost is not None and 0 < saving.saved.sent < 1 and saving.saved.cost < (1 - _LEAST_SAVING) * cost


def _is_better(saving: Saving) -> bool:
    """Than the recommended model: it has a lower total, or is cheaper for about the same score."""
    found, metric = saving.found, saving.found.scores.ranking_metric
    if found.model is None or not _saves(saving, found.model):
        return False
    loss = metric.sign * ((found.scores.value(found.model, metric) or 0.0) - saving.saved.score)
    return found.basis == "total" or loss <= ABOUT_THE_SAME


def _saved_cascades(scores: Scores) -> dict[ModelId, list[str]]:
    """The models that are cascades already, each with its two sources."""
    runs = scores.benchmark.runs
    records = {m: runs[m.results].models.get(m.name) for m in scores.models if m.results in runs}
    cascades = {m: record for m, record in records.items() if record and record.family == "cascade"}
    return {m: [source.model for source in record.sources] for m, record in cascades.items()}


def proposed(found: Recommendation) -> Saving | None:
    """The best cascade, if it beats the recommended model and is not saved yet."""
    best = next(filter(_is_better, savings(found)), None)
    is_saved = best and [str(best.cheap), str(best.dear)] in _saved_cascades(found.scores).values()
    return None if is_saved else best
