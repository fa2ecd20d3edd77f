"""What each model costs with people reviewing the rest."""

from collections.abc import Callable
from typing import NamedTuple

from pagelens.scoring.analysis.acceptance import Acceptance, confidences_of, for_max_error
from pagelens.scoring.analysis.costs import TotalCost, Typed, model_costs, total_cost
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.statistics.confidences import Unit
from pagelens.scoring.wording.numbers import money, percent
from pagelens.views.decision.acceptance import threshold_text
from pagelens.views.elements.tables import Cell, Column, Table, model_cell, share_cell, text_column
from pagelens.views.scene import Scene


class Costing(NamedTuple):
    """The prices that the reader chose."""

    review_cost: float | None
    typed: Typed

    def of(
        self, scores: AnyScores, model: ModelId, unit: Unit, reviewed: int | None = None
    ) -> TotalCost | None:
        """By default people review everything."""
        if not (confidences := scores.confidences(model, unit)):
            return None
        own = model_costs(scores, self.typed)[model].per_1000_pages
        count = len(confidences) if reviewed is None else reviewed
        return total_cost(scores, confidences, count, self.review_cost, own)


def cost_sentence(scores: AnyScores, model: ModelId, chosen: Acceptance, costing: Costing) -> str:
    cost, in_full = (costing.of(scores, model, chosen.unit, count) for count in (chosen.reviewed, None))
    if cost is None or in_full is None:
        return ""
    start = f"With {scores.label(model)} at your threshold, people review {_reviews(cost)} {chosen.unit}s"
    if cost.people is None:
        return f"{start} for every 1,000 pages. Type the cost of one review to see the total."
    start += f" for every 1,000 pages, which costs {money(scores, cost.people)}."
    if cost.total is None:
        everything = money(scores, in_full.people)
        return f"{start} Reviewing everything costs {everything}. The model's own cost is unknown."
    return (
        f"{start} With the model's own cost, the total is {money(scores, cost.total)}, "
        f"against {money(scores, in_full.total)} if they review everything."
    )


def _reviews(cost: TotalCost) -> str:
    return f"{cost.reviews:,.0f}" if cost.reviews >= 10 else f"{cost.reviews:.2g}"


def total_table(
    scene: Scene[AnyScores], unit: Unit, max_error: float, costing: Costing, link: Callable[[ModelId], str]
) -> Table:
    """Each model at the threshold that keeps the promise. One that has none is reviewed in full."""
    scores = scene.scores

    def row(model: ModelId) -> list[Cell]:
        confidences = confidences_of(scores, model, unit)
        found = for_max_error(confidences, max_error) if confidences else None
        if found and found.threshold is not None:
            accepted = [
                Cell(found.threshold, threshold_text(found.threshold), link=link(model)),
                share_cell(found.share, detail=f"{found.accepted:,} of {found.total:,}"),
                share_cell(found.error, link=link(model), detail=f"at most {percent(found.error_bound)}"),
            ]
        else:
            why = "None can be promised" if found else "No confidences"
            accepted = [Cell(None, why, link=link(model) if found else ""), share_cell(0.0), share_cell(None)]
        cost = costing.of(scores, model, unit, found.reviewed if found else None)
        amounts = (cost.model, cost.people, cost.total) if cost else (None, None, None)
        return [
            model_cell(scores, model),
            *accepted,
            *(Cell(value, money(scores, value)) for value in amounts),
        ]

    columns = [
        text_column("Model"),
        Column("Threshold"),
        Column("Unchecked"),
        Column("Wrong among those"),
        *(Column(title, detail="for 1,000 pages") for title in ("Model cost", "Review cost", "Total")),
    ]
    models = [model for model in scores.standings() if scores.confidences(model, unit)]
    return Table("Total cost with review", columns, models, row)
