"""Which model to use. It rests on the same ranking and the same tests as every verdict."""

import math
from dataclasses import dataclass
from typing import Literal

from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR, Acceptance, confidences_of, for_max_error
from pagelens.scoring.analysis.comparison import Comparison, compare_within
from pagelens.scoring.analysis.costs import ModelCost, Typed, is_cheaper, model_costs
from pagelens.scoring.analysis.standings import against_leader, held_back
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row, Scores, model_columns
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN

BEARABLE_LOSS = 0.05
"""A cheaper model replaces the leader only if its 95% interval rules out a larger loss than this.

A lead that could be chance is not enough, since with few items a large one could be chance too.
"""

Basis = Literal["none", "only", "clear", "provisional", "tie", "cheaper"]
"""Why a model is recommended.

none: nothing is scored, or the labelled items were picked by hand. only: no other model has a score.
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
    if not ranked or scores.progress.is_hand_picked:
        return Recommendation(scores, "none", costs)
    leader, standings = ranked[0], against_leader(scores)
    close = [
        model
        for model in ranked[1:]
        if model not in held_back(scores) and (not standings[model].differs or standings[model].fails_holm)
    ]
    tied = [model for model in close if abs(standings[model].value - standings[leader].value) <= EQUAL_WITHIN]

    def price(model: ModelId) -> float:
        return math.inf if (cost := costs[model].per_1000_pages) is None else cost

    def saves(model: ModelId, instead_of: ModelId) -> bool:
        return price(instead_of) < math.inf and is_cheaper(price(model), price(instead_of))

    # Among equals, the order of the ranking is no reason to prefer one whose cost is unknown.
    best = min([leader, *tied], key=price)
    bargains = [m for m in close if saves(m, best) and _is_about_as_good(compare_within(scores, best, m))]
    model = min(bargains, key=price, default=best)
    equals = [m for m in (leader, *tied) if m != model and not saves(model, m)]
    basis: Basis
    if len(ranked) == 1:
        basis = "only"
    elif bargains or (tied and not equals):
        basis = "cheaper"
    elif tied:
        basis = "tie"
    else:
        basis = "provisional" if close else "clear"
    if basis == "tie":
        model, *equals = sorted([model, *equals], key=ranked.index)
    others = [other for other in ranked if other != model]
    confidences = confidences_of(scores, model)
    return Recommendation(
        scores,
        basis,
        costs,
        model,
        comparison=compare_within(scores, others[0], model) if others else None,
        close=tuple(other for other in others if other in (leader, *close)),
        tied=tuple(equals) if basis == "tie" else (),
        cheaper=next((other for other in others if saves(other, model)), None),
        acceptance=for_max_error(confidences, max_error) if confidences else None,
    )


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
