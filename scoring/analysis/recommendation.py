"""Which model to use. It rests on the same ranking and the same tests as every verdict."""

import math
from dataclasses import dataclass
from typing import Literal

from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR, Acceptance, confidences_of, for_max_error
from pagelens.scoring.analysis.comparison import Comparison, against_leader, compare_within, held_back
from pagelens.scoring.analysis.costs import ModelCost, Typed, is_cheaper, model_costs
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row, Scores, model_columns
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN

BEARABLE_LOSS = 0.05
"""A cheaper model replaces the leader only if its 95% interval rules out a larger loss than this.

A lead that could be chance is not enough, since with few items a large one could be chance too.
"""

Basis = Literal["none", "only", "clear", "provisional", "tie", "cheaper"]
"""Why a model is recommended.

none: nothing is scored, the leader has the worst possible score, or the labelled items were picked by hand.
only: no other model has a score.
clear: no lead could be chance. provisional: it leads, but that could be chance. tie: others score the same,
and none is known to cost more. cheaper: it scores about as well as the best, for less.
"""


@dataclass(frozen=True, eq=False)
class Recommendation:
    scores: Scores
    basis: Basis
    costs: dict[ModelId, ModelCost]
    model: ModelId | None = None
    comparison: Comparison | None = None
    """The model, as B, against the best of the others."""
    close: tuple[ModelId, ...] = ()
    """The other models that the tests cannot tell from the leader, best first."""
    tied: tuple[ModelId, ...] = ()
    """Those of them that are as good a choice."""
    cheaper: ModelId | None = None
    """The best of the models that cost less than the recommended one."""
    acceptance: Acceptance | None = None
    """What can go through unchecked. None if the model gives no confidences."""

    def to_json(self) -> Row:
        chosen = model_columns(self.model) if self.model else {"results": None, "model": None}
        return chosen | {"basis": self.basis}


def recommend(
    scores: Scores, typed: Typed | None = None, max_error: float = DEFAULT_MAX_ERROR
) -> Recommendation:
    """The leader, unless a model that is about as good is known to cost less."""
    costs, ranked = model_costs(scores, typed), scores.ranked()
    if not ranked or scores_worst(scores, ranked[0]) or scores.progress.is_hand_picked:
        return Recommendation(scores, "none", costs)
    close, tied = _rivals(scores)
    basis, (model, *equals) = _choice(scores, costs, close, tied)
    others = [other for other in ranked if other != model]
    usable = [other for other in others if not scores_worst(scores, other)]
    confidences = confidences_of(scores, model)
    return Recommendation(
        scores,
        basis,
        costs,
        model,
        comparison=compare_within(scores, others[0], model) if others else None,
        close=tuple(other for other in others if other in (ranked[0], *close)),
        tied=tuple(equals),
        cheaper=next((other for other in usable if _saves(costs[other], costs[model])), None),
        acceptance=for_max_error(confidences, max_error) if confidences else None,
    )


def scores_worst(scores: Scores, model: ModelId) -> bool:
    """Such a model is never recommended, however cheap it is and however bad the others are."""
    return scores.ranking_metric.is_worst(scores.value(model, scores.ranking_metric))


def _rivals(scores: Scores) -> tuple[list[ModelId], list[ModelId]]:
    """The models that the tests cannot tell from the leader, and those of them that score the same."""
    (leader, *others), standings = scores.ranked(), against_leader(scores)
    close = [
        model
        for model in others
        if model not in held_back(scores) and (not standings[model].differs or standings[model].fails_holm)
    ]
    tied = [model for model in close if abs(standings[model].value - standings[leader].value) <= EQUAL_WITHIN]
    return close, tied


def _choice(
    scores: Scores, costs: dict[ModelId, ModelCost], close: list[ModelId], tied: list[ModelId]
) -> tuple[Basis, list[ModelId]]:
    """The reason, and the recommended model. In a tie, the models that are as good a choice follow it."""
    ranked = scores.ranked()
    if len(ranked) == 1:
        return "only", [ranked[0]]
    leaders = [ranked[0], *tied]
    # Among equals, the order of the ranking is no reason to prefer one whose cost is unknown.
    best = min(leaders, key=lambda model: _price(costs[model]))
    cheaper = [m for m in close if _saves(costs[m], costs[best]) and not scores_worst(scores, m)]
    if bargains := [model for model in cheaper if _is_about_as_good(compare_within(scores, best, model))]:
        return "cheaper", [min(bargains, key=lambda model: _price(costs[model]))]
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
