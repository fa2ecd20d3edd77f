"""The recommendation in plain sentences: what to use, why, and what would change that."""

from collections.abc import Iterable
from typing import NamedTuple

from pagelens.scoring.analysis.comparison import against_leader, compare_within
from pagelens.scoring.analysis.recommendation import Recommendation, worst_loss
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording import sentences, verdicts
from pagelens.scoring.wording.numbers import duration, gap, money, percent, shown
from pagelens.scoring.wording.sentences import listed


class Advice(NamedTuple):
    headline: str
    reasons: list[str]
    changes: list[str]
    """What would change the recommendation."""


def worded(scores: Scores, found: Recommendation) -> Advice:
    if (model := found.model) is None:
        return _no_advice(scores)
    reasons = [
        *_quality(scores, found, model),
        _cost(scores, found, model),
        _speed(scores, found, model),
        _acceptance(found),
        scores.progress.caveat,
        scores.progress.warning,
    ]
    changes = [
        _more_labels(scores, found, model),
        _price_change(scores, found, model),
        _other_metric(scores, found),
        _missing_answers(scores),
        verdicts.type_warning(scores),
        _more_acceptance(found),
    ]
    if not any(changes):
        changes = ["Other kinds of pages than these. The scores hold only for pages like the scored ones."]
    return Advice(_headline(scores, found, model), list(filter(None, reasons)), list(filter(None, changes)))


def _no_advice(scores: Scores) -> Advice:
    headline = "No model can be recommended yet."
    if not scores.models:
        return Advice(
            headline, ["There are no results."], ["Results of a model, under results/<set>/<model>/."]
        )
    if not scores.progress.reviewed:
        return Advice(headline, [sentences.NO_TRUTH], [f"A truth to score against. {sentences.HOW_TO_LABEL}"])
    if scores.progress.is_hand_picked:
        remedy = f"Labels for the next unlabelled {scores.progress.noun}s, in the review's random order."
        return Advice(headline, [sentences.lead(scores), scores.progress.caveat], [remedy])
    changes = [_missing_answers(scores), verdicts.type_warning(scores)]
    if sentences.nothing_in_common(scores):
        items = scores.item_noun(scores.ranking_metric)[1]
        changes = [f"Answers to the same {items}, or scoring all {items} with missing answers as wrong."]
    remedies = list(filter(None, changes)) or ["Another model, another metric, or other items to score."]
    return Advice(headline, [sentences.lead(scores)], remedies)


def _headline(scores: Scores, found: Recommendation, model: ModelId) -> str:
    name = scores.label(model)
    if found.basis == "only":
        return f"{name} is the only model with a score, so there is no choice to make yet."
    if verdicts.is_uneven(scores, scores.ranked()):
        return f"Check {name} at a smaller K before you use it: the models saved unequal numbers of results."
    if found.basis == "tie":
        tied = _names(scores, [model, *found.tied])
        return f"Use {'either' if len(found.tied) == 1 else 'any'} of {tied}: they tie."
    if found.basis == "cheaper":
        return f"Use {name}: it scores about as well as {_names(scores, found.close[:1])}, and costs less."
    if found.basis == "provisional":
        standings = against_leader(scores)
        by_chance = [other for other in found.close if not standings[other].differs]
        doubt = "could be chance" if by_chance else "does not survive Holm's correction"
        rivals = _names(scores, by_chance or found.close)
        return f"Use {name} for now: it leads, but its lead over {rivals} {doubt}."
    count = len(scores.ranked())
    place = "better of the two" if count == 2 else f"best of the {count}"
    return f"Use {name}: it is clearly the {place} models."


def _quality(scores: Scores, found: Recommendation, model: ModelId) -> list[str]:
    metric, comparison = scores.ranking_metric, found.comparison
    score = f"{scores.label(model)} scores {shown(metric, scores.value(model, metric))}"
    said = [
        f"{score} on “{metric.title}”"
        + (f" ({metric.plain[0].lower()}{metric.plain[1:]})." if metric.plain else ".")
    ]
    if comparison is None:
        return [*said, verdicts.how_sure(scores)]
    verdict = verdicts.who_leads(comparison)
    if comparison.fails_holm:
        verdict += (
            f" With {len(scores.ranked())} models compared, it could still be luck (Holm's correction)."
        )
    if found.basis == "cheaper" and (loss := worst_loss(comparison)):
        verdict += f" {scores.label(model)} is probably no more than {gap(metric, loss)} worse."
    short = verdicts.short_runs(scores, scores.ranked())
    return [*said, verdict, short, verdicts.unequal_partitions(scores, model, *scores.ranked())]


def _cost(scores: Scores, found: Recommendation, model: ModelId) -> str:
    if (own := found.costs[model].per_1000_pages) is None:
        return f"The cost of {scores.label(model)} is unknown, so cost played no part."
    others = [m for m in scores.ranked() if m != model and found.costs[m].per_1000_pages is not None][:1]
    against = "".join(
        f", and {scores.label(m)} {money(scores, found.costs[m].per_1000_pages)}" for m in others
    )
    is_example = scores.benchmark.config.example_prices and any(
        found.costs[m].source == "config" for m in (model, *others)
    )
    start = "At the example prices, " if is_example else ""
    return f"{start}{scores.label(model)} costs {money(scores, own)} for 1,000 pages{against}."


def _speed(scores: Scores, found: Recommendation, model: ModelId) -> str:
    cost, item = found.costs[model], scores.item_noun(scores.ranking_metric)[0]
    if cost.p50 is None:
        return ""
    return (
        f"{scores.label(model)} takes {duration(cost.p50)} for the median {item}, "
        f"and {duration(cost.p95)} at the 95th percentile."
    )


def _acceptance(found: Recommendation) -> str:
    accepted = found.acceptance
    if found.model is None:
        return ""
    name = found.scores.label(found.model)
    if accepted is None:
        return f"{name} gives no confidences, so its likely errors cannot be picked out for review."
    bearable = f"{100 * (accepted.max_error or 0):g}%"
    if accepted.threshold is None:
        return (
            f"No threshold on its confidence can promise at most {bearable} wrong, "
            f"so every {accepted.unit} needs a check."
        )
    threshold = (
        f"“{accepted.threshold}”" if isinstance(accepted.threshold, str) else f"{accepted.threshold:g}"
    )
    return (
        f"At a confidence of {threshold} or more, {accepted.accepted:,} of "
        f"{counted(accepted.total, accepted.unit)} ({percent(accepted.share)}) can go through"
        f" unchecked, with at most {bearable} of them wrong."
    )


def _more_labels(scores: Scores, found: Recommendation, model: ModelId) -> str:
    items = scores.item_noun(scores.ranking_metric)[1]
    if found.basis == "only":
        return "A second model to compare it with."
    if not found.close:
        return ""
    rival = found.close[0]
    verdict = compare_within(scores, rival, model).verdict
    start = f"More labelled {items} could separate {_names(scores, [model, rival])}."
    if verdict is None or verdict.significant:
        return start
    return f"{start} {verdicts.what_would_settle(scores, rival, model)}".rstrip()


def _price_change(scores: Scores, found: Recommendation, model: ModelId) -> str:
    own, metric = found.costs[model].per_1000_pages, scores.ranking_metric
    if unpriced := [
        m for m in (model, *found.close) if found.close and found.costs[m].per_1000_pages is None
    ]:
        return (
            f"A price for {_names(scores, unpriced)}. Of two models that are about as good, the cheaper wins."
        )
    if found.basis in ("cheaper", "tie"):
        limit = "less than" if found.basis == "tie" else "no more than"
        rival = scores.label((found.tied or found.close)[0])
        return f"{rival} would be the choice if it cost {limit} {money(scores, own)} for 1,000 pages."
    if found.cheaper is None or own is None:
        return ""
    saving = own - (found.costs[found.cheaper].per_1000_pages or 0.0)
    verdict = compare_within(scores, found.cheaper, model).verdict
    if verdict is None or verdict.unearned:
        return ""
    return (
        f"Choose {scores.label(found.cheaper)} if saving {money(scores, saving)} on 1,000 pages "
        f"is worth a score that is {gap(metric, verdict.value)} worse."
    )


def _other_metric(scores: Scores, found: Recommendation) -> str:
    """The main metrics on which the best of the other models is ahead beyond chance."""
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
    return (
        f"Another metric: {scores.label(comparison.a)} is clearly ahead on {listed(behind, 3)}."
        if behind
        else ""
    )


def _missing_answers(scores: Scores) -> str:
    lacking = verdicts.unanswered(scores)
    return f"The missing answers. {lacking}" if lacking else ""


def _more_acceptance(found: Recommendation) -> str:
    accepted = found.acceptance
    if accepted is None or accepted.threshold is not None or accepted.labels_needed is None:
        return ""
    items = found.scores.item_noun(found.scores.ranking_metric)[1]
    return (
        f"With about {accepted.labels_needed:,} labelled {items}, some answers could probably go unchecked."
    )


def _names(scores: Scores, models: Iterable[ModelId]) -> str:
    return listed([scores.label(model) for model in models])
