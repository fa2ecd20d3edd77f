"""Which model to use. It rests on the same ranking and the same tests as every verdict."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from pagelens.scoring.analysis.comparison import (
    Comparison,
    against_leader,
    compare_within,
    held_back,
    paired_samples,
)
from pagelens.scoring.analysis.costs import (
    ModelCost,
    Terms,
    TotalCost,
    is_cheaper,
    model_costs,
    priced_by,
    total_costs,
)
from pagelens.scoring.analysis.requirements import Checked, failed
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row, Scores, model_columns
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN
from pagelens.scoring.statistics.resampling import SIGNIFICANCE, Pair, holm, p_values

BEARABLE_LOSS = 0.05
"""A cheaper model replaces the leader only if its 95% interval rules out a larger loss than this.

A lead that could be chance is not enough, since with few items a large one could be chance too.
"""

Basis = Literal["total", "none", "only", "clear", "provisional", "tie", "cheaper"]
"""Why a model is recommended.

total: every model has a total cost, and this one is the lowest. The other reasons hold where one is unknown.
none: no model meets the requirements and has more than the worst score, or the items were picked by hand.
only: no other model has a score and meets the requirements.
clear: no lead could be chance. provisional: it leads, but that could be chance. tie: others score the same,
and none is known to cost more. cheaper: it scores about as well as the best, for less.
"""


@dataclass(frozen=True, eq=False)
class Recommendation:
    """The one decision that the app, the briefing, the report and `decide` all show."""

    scores: Scores
    terms: Terms
    """As given, and completed from the config."""
    costs: dict[ModelId, ModelCost]
    totals: dict[ModelId, TotalCost]
    failing: dict[ModelId, list[Checked]]
    """The models that fail a requirement, each with the checks that it fails."""
    basis: Basis = "none"
    model: ModelId | None = None
    others: tuple[ModelId, ...] = ()
    """The other models that could be recommended, the next best choice first."""
    close: tuple[ModelId, ...] = ()
    """Those of them whose gap to the best total, or else to the best score, could be chance."""
    tied: tuple[ModelId, ...] = ()
    """Those of them that are as good a choice."""

    @property
    def per(self) -> str:
        """What the costs are for 1,000 of: "pages" or "queries"."""
        return priced_by(self.scores)

    @cached_property
    def comparison(self) -> Comparison | None:
        """The model's scores, as B, against those of the next best choice."""
        return compare_within(self.scores, self.others[0], self.model) if self.model and self.others else None

    def total(self, model: ModelId) -> float | None:
        """The total cost of 1,000 pages. None without a price or a review cost."""
        return self.totals[model].total if model in self.totals else None

    @property
    def counts_people(self) -> bool:
        return bool(self.totals) and self.terms.review_cost is not None

    def cost(self, model: ModelId) -> float | None:
        """The total. Where the work of people has no cost, the model's price is all that there is."""
        return self.total(model) if self.counts_people else self.costs[model].per_1000_pages

    def cheapest_first(self, models: Iterable[ModelId]) -> list[ModelId]:
        """Those whose cost is unknown come last."""
        return sorted(models, key=lambda model: math.inf if (cost := self.cost(model)) is None else cost)

    def to_json(self) -> Row:
        chosen = model_columns(self.model) if self.model else {"results": None, "model": None}
        return chosen | {"basis": self.basis, "could_be_chance": bool(self.close) if self.others else None}


def recommend(scores: Scores, terms: Terms | None = None) -> Recommendation:
    """The lowest total, if all are known. Else the leader, unless one that is about as good costs less."""
    return _recommend(scores, (terms or Terms()).filled(scores))


@memoised
def _recommend(scores: Scores, terms: Terms) -> Recommendation:
    costs, totals = model_costs(scores, terms.prices), total_costs(scores, terms)
    failing = {model: checks for model in scores.ranked() if (checks := failed(scores, model))}
    found = Recommendation(scores, terms, costs, totals, failing)
    passing = [model for model in scores.ranked() if model not in found.failing]
    if not passing or scores_worst(scores, passing[0]) or scores.progress.is_hand_picked:
        return found
    if all(found.total(model) is not None for model in scores.ranked()):
        return _by_total(found, [model for model in passing if not scores_worst(scores, model)])
    return _by_score(found, passing)


def scores_worst(scores: Scores, model: ModelId) -> bool:
    """Such a model is never recommended, however cheap it is and however bad the others are."""
    return scores.ranking_metric.is_worst(scores.value(model, scores.ranking_metric))


def _by_total(found: Recommendation, models: list[ModelId]) -> Recommendation:
    """Of equal totals, the better score comes first."""
    model, *others = sorted(models, key=lambda m: found.total(m) or 0.0)
    samples = {m: [tally] for m in models if (tally := found.totals[m].tally)}
    close = _could_be_chance({other: (samples[model], samples[other]) for other in others})
    tied = tuple(other for other in others if found.total(other) == found.total(model))
    return replace(found, basis="total", model=model, others=tuple(others), close=tuple(close), tied=tied)


def _could_be_chance(pairs: dict[ModelId, Pair]) -> list[ModelId]:
    """By the test of every verdict, with Holm's correction."""
    corrected = holm(p_values(list(pairs.values())))
    return [model for model, p in zip(pairs, corrected, strict=True) if p is None or p >= SIGNIFICANCE]


def _by_score(found: Recommendation, ranked: list[ModelId]) -> Recommendation:
    close, tied = _rivals(found.scores, ranked)
    basis, (model, *equals) = _choice(found, ranked, close, tied)
    others = tuple(other for other in ranked if other != model)
    near = tuple(other for other in others if other in (ranked[0], *close))
    return replace(found, basis=basis, model=model, others=others, close=near, tied=tuple(equals))


def _rivals(scores: Scores, ranked: list[ModelId]) -> tuple[list[ModelId], list[ModelId]]:
    """The models that the tests cannot tell from the first, and those of them that score the same."""
    (leader, *others), standings, metric = ranked, against_leader(scores), scores.ranking_metric
    if leader == scores.ranked()[0]:
        close = [model for model in others if not standings[model].differs or standings[model].fails_holm]
    else:
        pairs = {m: pair for m in others if (pair := paired_samples(scores, leader, m, metric, None))}
        close = _could_be_chance(pairs)
    close = [model for model in close if model not in held_back(scores)]
    tied = [model for model in close if abs(standings[model].value - standings[leader].value) <= EQUAL_WITHIN]
    return close, tied


def _choice(
    found: Recommendation, ranked: list[ModelId], close: list[ModelId], tied: list[ModelId]
) -> tuple[Basis, list[ModelId]]:
    """The reason, and the recommended model. In a tie, the models that are as good a choice follow it."""
    scores, costs = found.scores, found.costs
    if len(ranked) == 1:
        return "only", [ranked[0]]
    leaders = [ranked[0], *tied]
    # Among equals, the order of the ranking is no reason to prefer one whose cost is unknown.
    best = min(leaders, key=lambda model: _price(costs[model]))
    cheaper = [m for m in close if _saves(costs[m], costs[best]) and not scores_worst(scores, m)]
    for model in sorted(cheaper, key=lambda model: _price(costs[model])):
        if _is_about_as_good(compare_within(scores, best, model)):
            return "cheaper", [model]
    if not tied:
        return "provisional" if close else "clear", [best]
    equals = [model for model in leaders if model == best or not _saves(costs[best], costs[model])]
    return "tie" if len(equals) > 1 else "cheaper", equals


def _price(cost: ModelCost) -> float:
    return math.inf if cost.per_1000_pages is None else cost.per_1000_pages


def _saves(cost: ModelCost, instead_of: ModelCost) -> bool:
    return _price(instead_of) < math.inf and is_cheaper(_price(cost), _price(instead_of))


def worst_loss(comparison: Comparison) -> float | None:
    """How much worse than A the 95% interval allows B to be."""
    if (found := comparison.verdict) is None or found.interval is None:
        return None
    return max(0.0, *(-found.metric.sign * end for end in found.interval))


def _is_about_as_good(comparison: Comparison) -> bool:
    found, loss = comparison.verdict, worst_loss(comparison)
    if found is None or loss is None or comparison.is_regression:
        return False
    return found.metric.unit == "share" and loss <= BEARABLE_LOSS
