"""What each model costs, alone and with people, and how long it takes. What is unknown is None, never 0."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from pagelens.scoring.analysis import acceptance
from pagelens.scoring.analysis.acceptance import DEFAULT_MAX_ERROR, Acceptance
from pagelens.scoring.base.benchmark import ModelId, Spend
from pagelens.scoring.base.scores import Row, Scores
from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.config import Price
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import Tally
from pagelens.scoring.core.notes import InputError, Note, quoted
from pagelens.scoring.statistics.confidences import Confidences, Unit

PAGES = 1000
"""A cost is stated for this many pages, or for as many queries of a search. An image is one page."""

Typed = Mapping[ModelId, float]
"""Costs for 1,000 pages that the reader typed. They take the place of all others."""

Source = Literal["typed", "results", "config", "sources"]


@dataclass(frozen=True)
class Terms:
    """All that a decision rests on besides the scores. What is None comes from the config."""

    prices: Typed = field(default_factory=dict, hash=False)
    currency: str | None = None
    review_cost: float | None = None
    """For each true unit that a person looks at."""
    correction_cost: float | None = None
    """On top of that, for each of those that the model got wrong."""
    max_error: float | None = None
    unit: Unit | None = None

    @property
    def correction(self) -> float | None:
        """The correction cost that is used: the review cost, unless one is given."""
        return self.review_cost if self.correction_cost is None else self.correction_cost

    def filled(self, scores: Scores) -> "Terms":
        """Checked, and completed from the config. Its costs for one unit are never taken for another."""
        config, units = scores.benchmark.config, scores.acceptance_units
        amounts = {"review cost": self.review_cost, "correction cost": self.correction_cost}
        for name, amount in (amounts | {f"price of {m}": price for m, price in self.prices.items()}).items():
            if amount is not None and not 0 <= amount < math.inf:
                raise InputError(f"The {name} is an amount of 0 or more, and not {amount:g}.")
        unit = self.unit or (config.unit if config.unit in units else units[0])
        saved: Row = {"currency": config.currency, "max_error": config.max_error or DEFAULT_MAX_ERROR}
        if unit == (config.unit or units[0]):
            saved |= {"review_cost": config.review_cost, "correction_cost": config.correction_cost}
        if self.max_error is not None:
            acceptance.checked_max_error(self.max_error)
        lacking = {name: value for name, value in saved.items() if getattr(self, name) is None}
        return replace(self, unit=acceptance.checked_unit(scores, unit), **lacking)


def priced_by(scores: Scores) -> Literal["pages", "queries"]:
    """What a cost is stated for 1,000 of."""
    return "queries" if scores.ranking_metric.task == "retrieval" else "pages"


class ModelCost(NamedTuple):
    per_1000_pages: float | None
    """Or for 1,000 queries, as `priced_by` says."""
    source: Source | None
    p50: float | None
    """The median seconds for one document or image."""
    p95: float | None
    priced: int
    """How many answers the cost rests on."""
    answers: int
    """How many answers are scored."""
    is_example: bool = False
    """Whether it rests on a price that the config calls made up."""

    def to_json(self) -> Row:
        return {"cost_per_1000_pages": self.per_1000_pages, "seconds": {"p50": self.p50, "p95": self.p95}}


def model_costs(scores: Scores, typed: Typed | None = None) -> dict[ModelId, ModelCost]:
    """Every model's cost and speed, best model first.

    A typed cost comes first, then the cost that the results state, and then the config's price.
    """
    return {model: _cost(scores, model, typed or {}) for model in scores.standings()}


def _cost(scores: Scores, model: ModelId, typed: Typed, within: Sequence[ModelId] = ()) -> ModelCost:
    """A model made from saved answers follows the prices of its sources, once they are typed or changed."""
    cost, benchmark = _saved_cost(scores, model), scores.benchmark
    if model in typed:
        return cost._replace(
            per_1000_pages=typed[model], source="typed", priced=cost.answers, is_example=False
        )
    run = benchmark.runs.get(model.results)
    record = run.models.get(model.name) if run and model not in within else None
    if not (record and record.sources) or benchmark.price(model):
        return cost
    sources = {ModelId(*own.model.rsplit("/", 1)): own for own in record.sources if own.share}
    is_example = any(benchmark.config.is_example(benchmark.price(s)) for s in sources if s not in typed)
    cost = cost._replace(source="sources", is_example=is_example)
    if cost.per_1000_pages is not None and not any(
        source in typed or price_record(benchmark.price(source)) != own.price
        for source, own in sources.items()
    ):
        return cost
    total = 0.0
    for source, own in sources.items():
        if source in benchmark.results:
            part = _cost(scores.of_models((source,)), source, typed, [*within, model]).per_1000_pages
        else:  # its set was not read, so only a price for a page can be used
            price = _price(scores, source)
            part = typed.get(source, _charge(price, PAGES, Spend()) if price else None)
        if part is None:
            return cost._replace(per_1000_pages=None, source=None, priced=0, is_example=False)
        total += own.share * part
    return cost._replace(per_1000_pages=round(total, 10), priced=cost.answers)


def price_record(price: Price | None) -> Row | None:
    return price.model_dump(exclude_none=True, exclude={"example"}) if price else None


def priced_spending(
    scores: Scores, model: ModelId, partition: str, items: Sequence[int]
) -> list[tuple[int, Spend]]:
    """The pages of some items and what each took, at the config's price where the results state no cost."""
    spending, price = scores.benchmark.spending(model, partition, items), _price(scores, model)
    if price is None or any(spend.cost is not None for _, spend in spending):
        return spending
    return [(pages, spend._replace(cost=_charge(price, pages, spend))) for pages, spend in spending]


def is_cheaper(cost: float, other: float) -> bool:
    """Whether a cost is lower by more than a rounding error."""
    return cost < other * (1 - 1e-9)


def price_notes(scores: Scores) -> list[Note]:
    """The config's prices that give no cost, and why."""
    benchmark = scores.benchmark
    matched = {benchmark.price_name(model) for model in benchmark.every_model}
    notes = [
        Note("", f"The config has a price for {quoted(name)}, but no model has that name.")
        for name in benchmark.config.prices
        if name not in matched
    ]
    for model, cost in model_costs(scores).items():
        if cost.per_1000_pages is None and _price(scores, model):
            message = f"The price of {scores.label(model)} needs credits or tokens that its results lack."
            notes.append(Note("", message))
        elif cost.source == "config" and _prices_query_as_page(scores, model):
            message = (
                f'The price of {scores.label(model)} for a page is taken for a query. Give a "query" price.'
            )
            notes.append(Note("", message, problem=False))
    return notes


def _prices_query_as_page(scores: Scores, model: ModelId) -> bool:
    price = scores.benchmark.price(model)
    return bool(price and price.page and price.query is None and not scores.has_task("classification"))


def _price(scores: Scores, model: ModelId) -> Price | None:
    """The config's price, in which `page` is the price of what `priced_by` names."""
    price = scores.benchmark.price(model)
    if price is None or price.query is None:
        return price
    if priced_by(scores) == "queries":
        return price.model_copy(update={"page": price.query})
    return None if price.model_fields_set == {"query"} else price


@memoised
def _saved_cost(scores: Scores, model: ModelId) -> ModelCost:
    spending = _spending(scores, model)
    seconds = [spend.seconds for _, spend in spending if spend.seconds is not None]
    p50, p95 = np.percentile(seconds, [50, 95]).tolist() if seconds else (None, None)
    source, charges = _charges(scores, model)
    paid = [(pages, charge) for pages, charge in charges if charge is not None]
    pages = sum(pages for pages, _ in paid)
    cost = round(PAGES * sum(amount for _, amount in paid) / pages, 10) if pages else None
    priced = min(len(paid), len(spending))
    is_example = (
        bool(pages) and source == "config" and scores.benchmark.config.is_example(_price(scores, model))
    )
    return ModelCost(cost, source if pages else None, p50, p95, priced, len(spending), is_example)


def _charges(scores: Scores, model: ModelId) -> tuple[Source, list[tuple[int, float | None]]]:
    """The pages and the cost of each scored item. A price for a page holds even where nothing is scored."""
    spending, price = _spending(scores, model), _price(scores, model)
    is_stated = any(spend.cost is not None for _, spend in spending)
    if price and (not is_stated or (price.query is not None and priced_by(scores) == "queries")):
        return "config", [
            (pages, _charge(price, pages, spend)) for pages, spend in spending or [(1, Spend())]
        ]
    return "results", [(pages, spend.cost) for pages, spend in spending]


@memoised
def item_prices(scores: Scores, model: ModelId, typed: float | None) -> Floats:
    """Each scored item's part of the price of 1,000 pages. One of unknown cost goes by its pages."""
    pages, charges = np.array(_charges(scores, model)[1], dtype=float).T
    price = (_saved_cost(scores, model).per_1000_pages or 0.0) if typed is None else typed
    return np.asarray(
        np.where(np.isnan(charges) | (typed is not None), price * pages, PAGES * charges) / pages.sum()
    )


@memoised
def _spending(scores: Scores, model: ModelId) -> Sequence[tuple[int, Spend]]:
    """The pages of each scored item and what it took. Where nothing is scored, those of every answer."""
    tallies = {
        name: next(filter(None, (scores.tally(model, metric, name) for metric in scores.metrics)), None)
        for name in scores.partitions
    }
    if not any(tallies.values()):
        return scores.benchmark.spending(model, scores.first_partition, None)
    return [
        spent
        for name, tally in tallies.items()
        if tally
        for spent in scores.benchmark.spending(model, name, tally.items.tolist())
    ]


def _charge(price: Price, pages: int, spend: Spend) -> float | None:
    """The sum of the price's parts. It is unknown if any part is."""
    cached, fresh = 0.0, spend.input_tokens
    if fresh is not None and price.million_cached_input_tokens is not None:
        cached = min(spend.cached_input_tokens or 0, fresh)
        fresh -= cached
    parts = (
        (price.page, pages, 1),
        (price.credit, spend.credits, 1),
        (price.million_input_tokens, fresh, 1_000_000),
        (price.million_cached_input_tokens, None if fresh is None else cached, 1_000_000),
        (price.million_output_tokens, spend.output_tokens, 1_000_000),
    )
    total = 0.0
    for rate, used, unit in parts:
        if rate:
            if used is None:
                return None
            total += rate * used / unit
    return total


class TotalCost(NamedTuple):
    """One model's total for 1,000 pages, and its parts."""

    price: float | None
    review: float | None
    correction: float | None
    reviewed: float
    """The true units that a person looks at."""
    corrected: float
    """Those of them that the model got wrong."""
    acceptance: Acceptance | None
    """At the threshold that keeps the promised error. None if the model gives no confidences."""
    tally: Tally | None
    """The total, document by document or image by image. It tells whether a lead could be chance."""

    @property
    def total(self) -> float | None:
        if self.price is None or self.review is None or self.correction is None:
            return None
        return round(self.price + self.review + self.correction, 10)


def total_costs(scores: Scores, terms: Terms) -> dict[ModelId, TotalCost]:
    """For terms that are filled in, best score first.

    Nobody reviews a search, and items that were picked by hand promise nothing. Both have no totals.
    """
    if priced_by(scores) == "queries" or scores.progress.is_hand_picked:
        return {}
    costs, unit = model_costs(scores, terms.prices), terms.unit or scores.acceptance_units[0]
    return {
        model: total_cost(scores, model, answers, costs[model].per_1000_pages, terms)
        for model in scores.ranked()
        if (answers := acceptance.answers_of(scores, model, unit))
    }


@memoised
def _page_counts(scores: Scores, model: ModelId) -> Ints:
    items = range(len(scores.benchmark.item_names))
    return np.array([count for count, _ in scores.benchmark.spending(model, scores.first_partition, items)])


def total_cost(
    scores: Scores, model: ModelId, answers: Confidences, price: float | None, terms: Terms
) -> TotalCost:
    max_error = terms.max_error or DEFAULT_MAX_ERROR
    promised = acceptance.for_max_error(answers, max_error) if answers.rated.any() else None
    threshold = math.nan if promised is None or promised.threshold is None else promised.threshold
    units = answers.true_units
    looked_at = ~(units.values >= acceptance.on_scale(answers, threshold))
    items, item_of = np.unique(units.items, return_inverse=True)
    pages = _page_counts(scores, model)[items]
    reviews, corrections = (PAGES * np.bincount(item_of, of) for of in (looked_at, looked_at & ~units.right))
    reviewed, corrected = float(reviews.sum() / pages.sum()), float(corrections.sum() / pages.sum())
    review, correction = terms.review_cost, terms.correction
    if review is None or correction is None:
        return TotalCost(price, None, None, reviewed, corrected, promised, None)
    people = review * reviews + correction * corrections
    tally = None if price is None else scores.grouped(Tally.summed(items, price * pages + people, pages))
    return TotalCost(price, review * reviewed, correction * corrected, reviewed, corrected, promised, tally)
