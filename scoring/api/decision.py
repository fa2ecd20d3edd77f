"""Which model to use, what each one costs, and how much of its work can go through unchecked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pagelens.scoring.analysis import acceptance, requirements
from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR, Acceptance, Threshold
from pagelens.scoring.analysis.costs import Terms, price_notes
from pagelens.scoring.analysis.recommendation import Recommendation, recommend
from pagelens.scoring.analysis.shifts import shifts
from pagelens.scoring.analysis.unlabelled import routed
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import JSON_FORMAT, Row, Scores, frame, model_columns
from pagelens.scoring.core.display import Displayed, Summary
from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.readers.formats.numbers import real_number
from pagelens.scoring.statistics.confidences import LEVELS, Confidences, Unit, level_of
from pagelens.scoring.wording.summaries import of_recommendation

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Decision(Displayed):
    """What `decide` returns.

    Attributes:
        recommendation: The recommended `model`, the `basis` of that choice, the `terms` that it rests on,
            and every model's `costs` and `totals`.
        confidences: The scored answers of each model that gives confidences, best model first.
        acceptance: For each of those models, what goes through unchecked.
    """

    scores: Scores
    recommendation: Recommendation
    confidences: Mapping[ModelId, Confidences]
    acceptance: Mapping[ModelId, Acceptance]

    @property
    def model(self) -> ModelId | None:
        """The recommended model, or None if nothing can be recommended yet."""
        return self.recommendation.model

    @property
    def notes(self) -> list[Note]:
        """The notes on the files, and on prices that could not be used."""
        return [*self.scores.notes, *price_notes(self.scores)]

    def calibration_error(self, model: ModelId) -> float | None:
        """The expected calibration error. None unless the model's confidences are probabilities."""
        return acceptance.calibration_error(self.confidences[model]) if model in self.confidences else None

    def queue_threshold(self, model: ModelId) -> Threshold | None:
        """The given or the promised threshold. Labels that were not picked at random promise none."""
        found = self.acceptance.get(model)
        if found is None or (found.max_error is not None and self.scores.progress.is_hand_picked):
            return None
        return found.threshold

    def queue(self, model: ModelId) -> list[Row]:
        """A row for each of a model's answers on unlabelled items, with its `route`: accept or review."""
        threshold = self.queue_threshold(model)
        lowest = math.nan if threshold is None else acceptance.on_scale(self.confidences[model], threshold)
        return routed(self.scores, model, self.recommendation.terms.unit, lowest)

    def table(self) -> "pd.DataFrame":
        """A row per model, best first: its score, price, total and speed, and what goes unchecked."""
        scores, metric = self.scores, self.scores.ranking_metric
        return frame(
            [
                model_columns(model)
                | {metric.key: scores.value(model, metric), "cost_per_1000_pages": cost.per_1000_pages}
                | {"total_per_1000_pages": self.recommendation.total(model)}
                | {"seconds_p50": cost.p50, "seconds_p95": cost.p95}
                | {"calibration_error": self.calibration_error(model)}
                | (self._auto_accept(model) or dict.fromkeys(Acceptance._fields))
                for model, cost in self.recommendation.costs.items()
            ]
        )

    def to_json(self) -> Row:
        """Everything, as `pagelens decide --json` prints it."""
        found, terms = self.recommendation, self.recommendation.terms
        return {
            "format": JSON_FORMAT,
            "currency": terms.currency or None,
            "example_prices": self.scores.benchmark.config.example_prices,
            "priced_by": found.per,
            "unit": terms.unit,
            "review_cost": terms.review_cost,
            "correction_cost": terms.correction,
            "models": [
                model_columns(model)
                | cost.to_json()
                | {"total_per_1000_pages": found.total(model), "total_parts": self._parts(model)}
                | {"calibration_error": self.calibration_error(model)}
                | {"auto_accept": self._auto_accept(model)}
                | self._unlabelled(model)
                | {"requirements": [one.to_json() for one in requirements.checked(self.scores, model)]}
                for model, cost in self.recommendation.costs.items()
            ],
            "recommendation": self.recommendation.to_json(),
        }

    def _unlabelled(self, model: ModelId) -> Row:
        if self.scores.progress.reviewed == self.scores.progress.total:
            return {}
        routes, compared = [row["route"] for row in self.queue(model)], shifts(self.scores, model)
        found = [{"name": shift.name, "p": shift.p} for shift in compared.found] if compared else []
        return {"unlabelled": {"count": len(routes), "accepted": routes.count("accept"), "shifts": found}}

    def _parts(self, model: ModelId) -> Row | None:
        if (total := self.recommendation.totals.get(model)) is None:
            return None
        return {
            name: getattr(total, name) for name in ("price", "review", "correction", "reviewed", "corrected")
        }

    def _auto_accept(self, model: ModelId) -> Row | None:
        return self.acceptance[model].to_json() if model in self.acceptance else None

    def _summary(self) -> Summary:
        return of_recommendation(self.recommendation, self.notes)


def decide(
    scores: Scores,
    *,
    max_error: float | None = None,
    threshold: Threshold | None = None,
    unit: Unit | None = None,
    prices: Mapping[str, float] | None = None,
    review_cost: float | None = None,
    correction_cost: float | None = None,
    currency: str | None = None,
) -> Decision:
    """Recommend a model, and find how much of each model's work can go through unchecked.

    Where every model has a price and there is a review cost, the lowest total cost is recommended.
    What is not given comes from the config.

    Args:
        scores: What `score` returned.
        max_error: Find the threshold at which at most this share of the accepted is wrong. By default, 0.05.
        threshold: Accept from this confidence up, in place of `max_error`: a number, or a word like "high".
            The totals keep to the threshold that can be promised.
        unit: For splitters, what is accepted: a "segment", which is the default, or a "document".
        prices: By model, the price of 1,000 pages, or of 1,000 queries of a search.
        review_cost: What it costs for a person to look at one image, segment or document.
        correction_cost: What it costs to correct one of those. By default, as much as the review.
        currency: A sign or a code for the amounts. Nothing is converted.

    Returns:
        A `Decision`, with the recommended `model`, a `table()` and `to_json()`.

    Raises:
        InputError: If an argument is impossible, or both `max_error` and `threshold` are given.

    >>> from pagelens import scoring
    >>> scoring.decide(scoring.score("snapshots/packets")).model.results
    'live/learned'
    """
    if threshold is not None and max_error is not None:
        raise InputError("Give a threshold or a max error, and not both.")
    for problem in requirements.configured(scores)[1]:  # a typing error must not let a model pass
        raise InputError(problem.message, problem.file)
    given = None if threshold is None else _checked_threshold(str(threshold))
    typed = {scores.benchmark.find_model(name): price for name, price in (prices or {}).items()}
    chosen = recommend(scores, Terms(typed, currency, review_cost, correction_cost, max_error, unit))
    unit, bearable = chosen.terms.unit, chosen.terms.max_error or DEFAULT_MAX_ERROR
    rated = {m: found for m in scores.standings() if (found := acceptance.confidences_of(scores, m, unit))}
    accepted = {
        model: acceptance.for_max_error(confidences, bearable)
        if given is None
        else acceptance.at_threshold(confidences, given)
        for model, confidences in rated.items()
    }
    return Decision(scores, chosen, rated, accepted)


def _checked_threshold(text: str) -> Threshold:
    if math.isfinite(number := real_number(text)):
        return number
    if math.isnan(level := level_of(text)):
        raise InputError(f"The threshold {quoted(text)} is neither a number nor one of {', '.join(LEVELS)}.")
    return LEVELS[int(level)]
