"""The recommendation in plain sentences: what to use, why, and what would change that."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from pagelens.scoring.analysis.comparison import against_leader
from pagelens.scoring.analysis.costs import Typed, model_costs
from pagelens.scoring.analysis.recommendation import Recommendation, recommend, worst_loss
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording import requirements, sentences, verdicts
from pagelens.scoring.wording.numbers import gap, money, percent, plain_percent, shown
from pagelens.scoring.wording.sentences import listed, named

_MOST_POINTS = 3
_RIVALS_TRIED = 5


class Advice(NamedTuple):
    headline: str
    reasons: list[str]
    """At most three."""
    changes: list[str]
    """What would change the recommendation. It is empty if nothing is known to."""
    caveats: list[str]
    """What the figures assume, and where they could mislead."""


def worded(found: Recommendation) -> Advice:
    if (model := found.model) is None:
        return _no_advice(found)
    quality = _quality(found, model)
    if found.basis == "total":
        reasons, changes = [_total(found, model), quality], list(_total_changes(found, model))
    else:
        reasons = [quality, _price(found, model)]
        changes = [_price_change(found, model), _other_metric(found)]
    return Advice(
        _headline(found, model),
        _said([reasons[0], _requirements(found), reasons[1], _acceptance(found, model)])[:_MOST_POINTS],
        _said([_more_labels(found, model), *changes])[:_MOST_POINTS],
        _said(_caveats(found, model)),
    )


def _no_advice(found: Recommendation) -> Advice:
    scores, headline = found.scores, "No model can be recommended yet."
    reasons, caveats = [sentences.lead(scores)], [verdicts.unanswered(scores), verdicts.type_warning(scores)]
    items = scores.item_noun(scores.ranking_metric)[1]
    if not scores.models:
        reasons, remedy = ["There are no results."], "Results of a model, under results/<set>/<model>/."
    elif not scores.progress.reviewed:
        reasons, remedy = [sentences.NO_TRUTH], f"A truth to score against. {sentences.HOW_TO_LABEL}"
    elif scores.progress.is_hand_picked:
        reasons.append(scores.progress.caveat)
        remedy = f"Labels for the next unlabelled {scores.progress.noun}s, in the review's random order."
    elif sentences.nothing_in_common(scores):
        remedy = f"Answers to the same {items}, or scoring all {items} with missing answers as wrong."
    elif found.failing:
        reasons.insert(0, _requirements(found))
        remedy = "A model that meets the requirements."
    else:
        remedy = "A model that gets something right."
    return Advice(headline, _said(reasons), [remedy], _said(caveats))


def _headline(found: Recommendation, model: ModelId) -> str:
    scores, name = found.scores, found.scores.label(model)
    among = " that meet the requirements" if found.failing else ""
    if len(scores.ranked()) == 1:
        chosen = "chosen " if sentences.left_out_models(found.scores) else ""
        return f"{name} is the only {chosen}model with a score, so there is no choice to make yet."
    if not found.others:
        merit = (
            "meets the requirements" if len(found.failing) == len(scores.ranked()) - 1 else "is not ruled out"
        )
        return f"Use {name}: it is the only model that {merit}."
    if verdicts.is_uneven(scores, scores.ranked()):
        return f"Check {name} at a smaller K before you use it: the models saved unequal numbers of results."
    if found.tied:
        why = "their total costs are the same" if found.basis == "total" else "they tie"
        tied = named(found.scores, [model, *found.tied])
        return f"Use {'either' if len(found.tied) == 1 else 'any'} of {tied}: {why}."
    if found.basis == "cheaper":
        return (
            f"Use {name}: it scores about as well as {named(found.scores, found.close[:1])}, and costs less."
        )
    lowest = f"has the lowest total cost{among and ' of the models'}{among}"
    if found.close:
        merit = lowest if found.basis == "total" else f"leads{among and ' the models'}{among}"
        return f"Use {name} for now: it {merit}, but {_doubt(found)}."
    if found.basis == "total":
        return f"Use {name}: it {lowest}."
    place = "better of the two" if len(found.others) == 1 else f"best of the {len(found.others) + 1}"
    return f"Use {name}: it is clearly the {place} models{among}."


def _doubt(found: Recommendation) -> str:
    """A lead that fails only Holm's correction is not called chance, since the verdicts do not call it so."""
    scores, names = found.scores, named(found.scores, found.close)
    if found.basis == "provisional" and found.model == scores.ranked()[0]:
        if not (by_chance := [m for m in found.close if not against_leader(scores)[m].differs]):
            return f"with {len(scores.ranked())} models compared, its lead over {names} is not certain"
        names = named(found.scores, by_chance)
    return f"its lead over {names} could be chance"


def _total(found: Recommendation, model: ModelId) -> str:
    own, rivals = _money(found, found.total(model)), _rivals(found, found.others[:1])
    said = f"With review and corrections, {found.scores.label(model)} costs {own} for 1,000 pages"
    said += _against(found, {rival: _money(found, found.total(rival)) for rival in rivals})
    return f"{said} Its lead is unlikely to be chance." if found.others and not found.close else said


def _quality(found: Recommendation, model: ModelId) -> str:
    scores, metric = found.scores, found.scores.ranking_metric
    rivals = _rivals(found, [other for other in scores.ranked() if other in found.others][:1])
    rivals = rivals[:1] if found.basis == "total" else rivals  # the score did not decide, so one is enough
    own, *theirs = (shown(metric, scores.value(m, metric)) for m in (model, *rivals))
    plain = f" ({metric.plain[0].lower()}{metric.plain[1:]})" if metric.plain else ""
    said = f"{scores.label(model)} scores {own} on “{metric.title}”{plain}"
    said += _against(found, dict(zip(rivals, theirs, strict=True)))
    if len(scores.ranked()) == 1:
        return f"{said} {verdicts.how_sure(scores)}".rstrip()
    if found.basis == "cheaper" and found.comparison and (loss := worst_loss(found.comparison)):
        return f"{said} {scores.label(model)} is probably no more than {gap(metric, loss)} worse."
    return said


def _rivals(found: Recommendation, nearest: Iterable[ModelId]) -> list[ModelId]:
    """The model that is in use today comes first."""
    baseline = [m for m in found.scores.ranked() if m == found.scores.baseline != found.model]
    return list(dict.fromkeys([*baseline, *nearest]))


def _against(found: Recommendation, figures: dict[ModelId, str]) -> str:
    """The end of a sentence that gives the recommended model's figure."""
    scores = found.scores
    parts = [
        f"{figure} for {scores.label(model)}{' (in use today)' if model == scores.baseline else ''}"
        for model, figure in figures.items()
    ]
    return f", against {listed(parts)}." if parts else "."


def _requirements(found: Recommendation) -> str:
    """The models that are ruled out, and the first failure of the best of them."""
    if not found.failing:
        return ""
    (first, *_), *others = found.failing.values()
    verb = "each fail" if others else "fails"
    who = named(found.scores, found.failing)
    return f"{who} {verb} a requirement. {requirements.sentence(found.scores, first)}"


def _price(found: Recommendation, model: ModelId) -> str:
    name, prices = found.scores.label(model), {m: cost.per_1000_pages for m, cost in found.costs.items()}
    if prices[model] is None:
        return f"The cost of {name} is unknown, so cost played no part."
    rivals = _rivals(found, [other for other in found.others if prices[other] is not None][:1])
    against = _against(found, {m: _money(found, prices[m]) for m in rivals if prices[m] is not None})
    return f"{name} costs {_money(found, prices[model])} for 1,000 {found.per}{against}"


def _acceptance(found: Recommendation, model: ModelId) -> str:
    if model not in found.totals:
        return ""
    accepted, unit = found.totals[model].acceptance, found.terms.unit
    if accepted is None:
        return f"{found.scores.label(model)} gives no confidences, so every {unit} needs a check."
    bearable = plain_percent(accepted.max_error or 0)
    if (threshold := accepted.threshold) is None:
        return f"No threshold can promise at most {bearable} wrong, so every {unit} needs a check."
    level = f"“{threshold}”" if isinstance(threshold, str) else f"{threshold:g}"
    return (
        f"At a confidence of {level} or more, {accepted.accepted:,} of "
        f"{counted(accepted.total, accepted.unit)} ({percent(accepted.share)}) can go through"
        f" unchecked, with at most {bearable} of them wrong."
    )


def _caveats(found: Recommendation, model: ModelId) -> Iterator[str]:
    scores, terms = found.scores, found.terms
    yield scores.progress.caveat
    yield scores.progress.warning
    yield verdicts.short_runs(scores, scores.ranked())
    yield verdicts.unequal_partitions(scores, model, *scores.ranked())
    yield verdicts.unanswered(scores)
    yield verdicts.type_warning(scores)
    if examples := [m for m in scores.ranked() if found.costs[m].is_example]:
        whose = "" if len(examples) == len(scores.ranked()) else f" of {named(found.scores, examples)}"
        yield f"The price{whose} is an example." if len(examples) == 1 else f"The prices{whose} are examples."
    if found.basis == "total" and terms.correction_cost is None:
        yield f"A correction is taken to cost as much as a review, {_money(found, terms.review_cost)}."
    if found.basis != "total" and found.totals and found.others:
        unpriced = named(found.scores, [m for m in scores.ranked() if found.costs[m].per_1000_pages is None])
        review = f"the cost of reviewing one {terms.unit}" if terms.review_cost is None else ""
        lacking = " and ".join(_said([review, unpriced and f"a price for {unpriced}"]))
        yield f"To compare total costs, give {lacking}."


def _more_labels(found: Recommendation, model: ModelId) -> str:
    scores = found.scores
    if len(scores.ranked()) == 1:
        return "A second model to compare it with."
    if not found.close:
        return ""
    items, rival = scores.sample_noun(scores.ranking_metric)[1], found.close[0]
    said = f"More labelled {items} could put {found.scores.label(rival)} ahead."
    if found.basis != "provisional" or not (comparison := found.comparison) or not comparison.verdict:
        return said
    settle = "" if comparison.verdict.significant else verdicts.what_would_settle(scores, rival, model)
    return f"{said} {settle}".rstrip()


def _total_changes(found: Recommendation, model: ModelId) -> Iterator[str]:
    """A total is linear in each cost, so the amounts at which two totals cross are exact."""
    if not found.others:
        return
    label = found.scores.label
    own, rival, review = found.totals[model], found.others[0], found.terms.review_cost or 0.0
    lead = (found.total(rival) or 0.0) - (own.total or 0.0)
    if (price := (found.totals[rival].price or 0.0) - lead) > 0:
        yield _choice_at(found, rival, rival, "less", price)
    elif prices := _price_crossings(found, model):
        first = min(prices, key=prices.__getitem__)
        yield _choice_at(found, first, model, "more", prices[first])
    crossings = _review_crossings(found, model)
    below = max((m for m in crossings if 0 < crossings[m] < review), key=crossings.__getitem__, default=None)
    above = min((m for m in crossings if crossings[m] > review), key=crossings.__getitem__, default=None)
    for other, side in ((below, "less"), (above, "more")):
        if other:
            yield (
                f"{label(other)} would cost less than {label(model)} if reviewing one "
                f"{found.terms.unit} cost {side} than {_money(found, crossings[other])}."
            )


def _choice_at(found: Recommendation, choice: ModelId, priced: ModelId, side: str, price: float) -> str:
    label = found.scores.label
    return (
        f"{label(choice)} would be the choice if the price of {label(priced)} were "
        f"{side} than {_money(found, price)} for 1,000 pages."
    )


def _price_crossings(found: Recommendation, model: ModelId) -> dict[ModelId, float]:
    """For each other model, the price of this one at which their totals are the same.

    A cascade that calls this model pays a share of each rise.
    """
    price = found.totals[model].price or 0.0
    raised = model_costs(found.scores, {**found.terms.prices, model: price + 1})
    return {
        other: price + ((found.total(other) or 0.0) - (found.total(model) or 0.0)) / spared
        for other in found.others
        if (spared := 1 - (raised[other].per_1000_pages or 0.0) + (found.totals[other].price or 0.0)) > 1e-6
    }


def _review_crossings(found: Recommendation, model: ModelId) -> dict[ModelId, float]:
    """For each other model, the review cost at which its total is the same."""
    follows = found.terms.correction_cost is None
    work = {m: cost.reviewed + follows * cost.corrected for m, cost in found.totals.items()}
    return {
        other: (found.terms.review_cost or 0.0)
        + ((found.total(other) or 0.0) - (found.total(model) or 0.0)) / saved
        for other in found.others
        if abs(saved := work[model] - work[other]) > 1e-9
    }


def _price_change(found: Recommendation, model: ModelId) -> str:
    """Each price is tried before it is named. That takes a test, so only the nearest rivals are tried."""

    def choice(prices: Typed) -> ModelId | None:
        return recommend(found.scores, replace(found.terms, prices={**found.terms.prices, **prices})).model

    own = found.costs[model].per_1000_pages
    for rival in found.close[:_RIVALS_TRIED]:
        name, limit = found.scores.label(rival), _money(found, own)
        if own is not None and choice({rival: own}) == rival == choice({rival: 0.0}):
            return f"{name} would be the choice if it cost no more than {limit} for 1,000 {found.per}."
        price = 1.0 if own is None else own
        if choice({model: price, rival: price * 0.999}) == rival == choice({model: price, rival: 0.0}):
            limit = found.scores.label(model) if own is None else f"{limit} for 1,000 {found.per}"
            return f"{name} would be the choice if it cost less than {limit}."
    return ""


def _other_metric(found: Recommendation) -> str:
    """The main metrics on which the next best choice is ahead beyond chance."""
    if (comparison := found.comparison) is None:
        return ""
    behind = [
        f"“{difference.metric.title}”"
        for difference in comparison.reported.values()
        if difference.metric.core
        and difference.gain < 0
        and difference.significant
        and not difference.unearned
    ]
    rival = found.scores.label(comparison.a)
    return f"Ranking by another metric: {rival} is clearly ahead on {listed(behind, 3)}." if behind else ""


def _said(points: Iterable[str]) -> list[str]:
    return list(filter(None, points))


def _money(found: Recommendation, amount: float | None) -> str:
    return money(found.scores, amount, found.terms.currency)
