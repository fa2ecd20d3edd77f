"""Whether a lead is real, in plain sentences."""

from pagelens.scoring.benchmark import ModelId
from pagelens.scoring.discovery import AnyScores
from pagelens.scoring.notes import counted
from pagelens.scoring.statistics.comparison import Comparison, Difference, against_leader
from pagelens.scoring.statistics.sensitivity import Sweep
from pagelens.views.elements.numbers import gap, p_value, shown
from pagelens.views.sentences import in_partition, leaders, listed, unknown_types


def who_leads(comparison: Comparison, difference: Difference | None) -> str:
    scores = comparison.scores
    a, b = scores.label(comparison.a), scores.label(comparison.b)
    if difference is None:
        return f"{a} and {b} do not both have a score for “{scores.ranking_metric.title}”."
    metric = difference.metric
    where = f"on “{metric.title}”{in_partition(scores, comparison.partition)}"
    if not difference.gain:
        return f"{a} and {b} tie {where}, with {shown(metric, difference.a)}."
    items = counted(difference.items, *scores.item_noun(metric))
    if difference.p is None:
        sureness = f"{items} {'is' if difference.items == 1 else 'are'} too few to tell that from chance"
    else:
        chance = "is unlikely to be" if difference.significant else "could be"
        sureness = f"with {items} that {chance} chance ({p_value(difference.p)})"
    return f"{b if difference.gain > 0 else a} leads by {gap(metric, difference.value)} {where}; {sureness}."


def dissent(comparison: Comparison) -> str:
    """Empty unless the metrics disagree about the leader."""
    favouring = {
        model: [f"“{d.metric.title}”" for d in comparison.differences.values() if sign * d.gain > 0]
        for model, sign in ((comparison.a, -1), (comparison.b, 1))
    }
    if not all(favouring.values()):
        return ""
    fewer, more = sorted(favouring, key=lambda model: len(favouring[model]))
    label = comparison.scores.label
    return (
        f"The metrics disagree: {label(fewer)} is ahead on {listed(favouring[fewer], 6)}, "
        f"and {label(more)} on {listed(favouring[more], 3)}."
    )


def across_partitions(comparison: Comparison) -> str:
    if len(comparison.scores.partitions) < 2 or comparison.main is None:
        return ""
    record = comparison.over_partitions(comparison.main.metric)
    ties = f", and ties in {record.ties}" * bool(record.ties)
    name = comparison.scores.label(comparison.b)
    return f"{name} wins in {record.wins} of {counted(sum(record), 'partition')}{ties}."


def unanswered(scores: AnyScores) -> str:
    """Empty if every model answered everything."""
    lacking = [
        f"{scores.label(model)} answered {coverage}"
        for model in scores.standings()
        if (coverage := scores.coverage(model)).answered < coverage.total
    ]
    effect = "Only what all answered is scored." if scores.settings.common else "The rest counts as wrong."
    return f"{listed(lacking)}. {effect}" if lacking else ""


def type_warning(scores: AnyScores) -> str:
    """Empty unless a model's score may suffer from the names of its types alone."""
    if not (affected := [model for model in scores.standings() if unknown_types(scores, model)]):
        return ""
    who = f"{_names(scores, affected)} {'names' if len(affected) == 1 else 'name'}"
    return f"{who} types that the truth lacks. They count as wrong until they are mapped."


def how_sure(scores: AnyScores, partition: str, noun: tuple[str, str] | None = None) -> str:
    """Whether the leader can be told from the rest."""
    metric, ranked, standings = scores.ranking_metric, scores.ranked(), against_leader(scores, partition)
    tally = scores.tally(ranked[0], metric, partition) if ranked else None
    if tally is None:
        return ""
    items = counted(len(tally.items), *(noun or scores.item_noun(metric))) + in_partition(scores, partition)
    first, rest = standings[ranked[0]], [model for model in standings if model != ranked[0]]
    if first.interval is None:
        return f"With only {items}, there is no saying how much of that is chance."
    if not rest:
        low, high = (shown(metric, end) for end in first.interval)
        return f"With {items}, its score on more of the same probably lies between {low} and {high}."
    tied = leaders(scores)
    ahead = [m for m in rest if standings[m].differs and metric.sign * (standings[m].value - first.value) > 0]
    close = [model for model in rest if not standings[model].differs and model not in tied]
    if ahead:
        return f"The order is not settled: on {items}, {_names(scores, ahead)} did clearly better."
    if close:
        return f"With {items}, the lead over {_names(scores, close)} could be chance."
    if all(model in tied for model in rest):
        return f"These {items} cannot tell them apart."
    return f"With {items}, the lead{' over the others' * (len(tied) > 1)} is unlikely to be chance."


def dependence(scores: AnyScores, sweep: Sweep) -> str:
    """Whether the leader changes with a setting."""
    if len(sweep.curves) < 2:
        return ""
    leading = sweep.leaders()
    if always := [model for model in sweep.curves if all(model in first for first in leading.values())]:
        return f"No model is ahead of {_names(scores, always)} at any of these values."
    at = {model: [f"{x:g}" for x, first in leading.items() if model in first] for model in sweep.curves}
    spans = [f"{scores.label(model)} at {listed(values, 6)}" for model, values in at.items() if values]
    return f"The leader depends on this setting: {'; '.join(spans)}."


def _names(scores: AnyScores, models: list[ModelId]) -> str:
    return listed([scores.label(model) for model in models])
