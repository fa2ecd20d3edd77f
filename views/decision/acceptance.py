"""Automatic acceptance in words, and what each model costs with people reviewing the rest."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pagelens.scoring.analysis.acceptance import (
    Acceptance,
    Threshold,
    calibration_error,
    confidences_of,
    for_max_error,
)
from pagelens.scoring.analysis.costs import TotalCost, Typed, model_costs, total_cost
from pagelens.scoring.analysis.kinds import AnyScores
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted
from pagelens.scoring.statistics.confidences import Confidences, Unit
from pagelens.scoring.wording.numbers import money, percent
from pagelens.views.elements.tables import Cell, Column, Table, model_cell, share_cell, text_column
from pagelens.views.scene import Scene

_BOUND = "“At most” is a one-sided 95% bound."
_CLUSTERS = "It allows for errors that come together in one document."
_FEWEST_FOR_SHARES = 30


def threshold_text(threshold: Threshold) -> str:
    """With two decimals at least, and never rounded."""
    if isinstance(threshold, str):
        return threshold
    return f"{threshold:.2f}" if round(threshold, 2) == threshold else repr(threshold)


def bearable(max_error: float) -> str:
    return f"{100 * max_error:g}%"


def _at(threshold: Threshold) -> str:
    return f"“{threshold}”" if isinstance(threshold, str) else threshold_text(threshold)


def outcome(found: Acceptance) -> str:
    """Such as "At 0.90, 28% go through unchecked, and 3.4% of those are wrong (at most 4.5%)."."""
    if found.threshold is None:
        return f"Every {found.unit} goes to review."
    start = f"At {_at(found.threshold)},"
    if not found.accepted:
        return f"{start} no {found.unit} goes through unchecked."
    if found.total < _FEWEST_FOR_SHARES:
        verb = "goes" if found.accepted == 1 else "go"
        through = f"{found.accepted} of {counted(found.total, found.unit)} {verb}"
    else:
        through = f"{found.share:.0%} go" if 0.01 <= found.share <= 0.99 else f"{percent(found.share)} go"
    if found.accepted < _FEWEST_FOR_SHARES:
        wrong = f"{found.wrong} of {found.accepted} {'is' if found.wrong == 1 else 'are'}"
    else:
        wrong = f"{percent(found.error)} of those are"
    return f"{start} {through} through unchecked, and {wrong} wrong (at most {percent(found.error_bound)})."


def counts(found: Acceptance, confidences: Confidences) -> str:
    """The counts behind `outcome`."""
    unrated = int((~confidences.rated).sum())
    sentences = [
        f"Accepted: {found.accepted:,} of {counted(found.total, found.unit)}, with {found.wrong:,} wrong.",
        f"To review: {found.reviewed:,}"
        + (f", including {unrated:,} with no answer or no confidence." if unrated else "."),
    ]
    return " ".join(sentences)


def method(confidences: Confidences) -> list[str]:
    return [_BOUND, *([_CLUSTERS] if confidences.unit == "segment" else []), *confidences.remarks]


def promise(found: Acceptance, max_error: float) -> str:
    """The threshold that `for_max_error` found, or why there is none."""
    aim = f"the error at or below {bearable(max_error)}"
    if found.threshold is not None:
        return f"A threshold of {_at(found.threshold)} keeps {aim}, with 95% confidence."
    if found.labels_needed is None:
        return (
            f"No threshold can be promised to keep {aim}. Even the most confident {found.unit}s are wrong "
            "that often, so more labels are unlikely to help."
        )
    labelled = "images" if found.unit == "image" else "documents"
    return (
        f"No threshold can be promised to keep {aim}. That would take roughly {found.labels_needed:,} "
        f"labelled {labelled} in all, if the error rates stay as measured."
    )


def without_confidences(names: Sequence[str]) -> str:
    if not names:
        return ""
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    gives, its = ("gives", "its") if len(names) == 1 else ("give", "their")
    return f"{listed} {gives} no confidences, so nothing tells which of {its} answers can go unchecked."


def calibration(confidences: Confidences) -> str:
    if confidences.in_words:
        return "The confidences are words. Each point is the share of right answers at one level."
    if (error := calibration_error(confidences)) is None:
        return "The confidences do not lie between 0 and 1, so they cannot be read as probabilities."
    return (
        f"The confidence is off by {100 * error:.1f} points on average (expected calibration error "
        f"{error:.4f}). A point below the diagonal means that the model is too sure of itself."
    )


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
