"""Whether a lead is real, in plain sentences."""

import shlex
from collections.abc import Sequence

from pagelens.scoring.analysis.comparison import (
    Comparison,
    Difference,
    against_leader,
    held_back,
    more_items_to_settle,
    pooled_dissent,
)
from pagelens.scoring.analysis.sensitivity import Sweep
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.notes import counted
from pagelens.scoring.wording.numbers import gap, p_value, shown
from pagelens.scoring.wording.sentences import (
    in_partition,
    leaders,
    listed,
    named,
    nothing_in_common,
    unknown_types,
)


def who_leads(comparison: Comparison) -> str:
    """One sentence on whether B is better than A. Where that is in doubt, B only "looks" better."""
    scores, found = comparison.scores, comparison.verdict
    a, b = scores.label(comparison.a), scores.label(comparison.b)
    if found is None:
        lacking = f"{a} and {b} do not both have a score for “{scores.ranking_metric.title}”."
        return nothing_in_common(scores) or lacking
    metric = found.metric
    where = f"on “{metric.title}”{_scope(scores, comparison.scope)}"
    if found.unearned and not (metric.is_worst(found.a) and metric.is_worst(found.b)):
        ahead, behind = (b, a) if found.unearned == "a" else (a, b)
        return f"{ahead} leads {where}. {_held_back(scores, [behind])}"
    if not found.gain:
        return f"{a} and {b} tie {where}, with {shown(metric, found.a)}."
    items = counted(found.items, *scores.sample_noun(metric))
    wins, _, losses = found.record
    word, verb, count = ("better", "wins", wins) if found.gain > 0 else ("worse", "loses", losses)
    claim = f"{word} than {a}, with {shown(metric, found.b)} against {shown(metric, found.a)} {where}"
    if doubt := _doubt(comparison, found, items):
        return f"{b} looks {claim}, but {doubt}."
    share = "all" if count == found.items else f"{count:,} of"
    return (
        f"{b} is {claim}, and {verb} on {share} {items}." if 2 * count > found.items else f"{b} is {claim}."
    )


def _doubt(comparison: Comparison, found: Difference, items: str) -> str:
    if is_uneven(comparison.scores, [comparison.a, comparison.b]):
        return "that is no fair comparison, since one saved fewer results than the other"
    if comparison.scores.progress.is_hand_picked:
        return f"that holds only for the {items} that were picked for review"
    if found.p is None:
        return f"{items} {'is' if found.items == 1 else 'are'} too few to tell that from chance"
    return "" if found.significant else f"with {items} that could be chance"


def cautions(comparison: Comparison) -> list[str]:
    """What may change the answer, and so stands beside `who_leads`."""
    scores, a, b = comparison.scores, comparison.a, comparison.b
    unequal = "" if comparison.named else unequal_partitions(scores, b, a)
    return list(filter(None, [short_runs(scores, [a, b]), unequal]))


def limits(comparison: Comparison) -> list[str]:
    """The test behind `who_leads`, and its limits."""
    scores, found, pair = comparison.scores, comparison.verdict, (comparison.a, comparison.b)
    said = []
    is_testable = not scores.progress.is_hand_picked and not is_uneven(scores, pair)
    if is_testable and found and found.p is not None and found.gain and not found.unearned:
        chance = "is unlikely to be" if found.significant else "could be"
        said = [
            f"A difference of {gap(found.metric, found.value)} {chance} chance ({p_value(found.p)}).",
            "" if found.significant else what_would_settle(scores, *pair, comparison.scope),
            _holm(comparison.among or scores, "That lead") if comparison.fails_holm else "",
        ]
    return list(filter(None, [*said, across_partitions(comparison), dissent(comparison)]))


def qualifications(comparison: Comparison) -> list[str]:
    """All that follows `who_leads` where nothing can be folded away."""
    return [*cautions(comparison), *limits(comparison)]


def what_would_settle(
    scores: Scores, a: ModelId, b: ModelId, partition: str | None = None, lead: str = "the lead"
) -> str:
    """What follows "could be chance". Empty for a tie, and where there are too few items to estimate it."""
    if (more := more_items_to_settle(scores, a, b, partition)) is None:
        return ""
    one, many = scores.sample_noun(scores.ranking_metric)
    items = counted(more, f"more labelled {one}", f"more labelled {many}")
    return f"If {lead} is as large as it looks, about {items} would probably settle it."


def dissent(comparison: Comparison) -> str:
    """Empty unless the main metrics disagree about the leader."""
    main = [d for m in comparison.scores.main_metrics() if (d := comparison.reported.get(m.key))]
    favouring = {
        model: [f"“{d.metric.title}”" for d in main if sign * d.gain > 0 and not d.unearned]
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
    if len(comparison.scores.partitions) < 2 or comparison.verdict is None:
        return ""
    record = comparison.over_partitions(comparison.verdict.metric)
    ties = f", and ties in {record.ties}" if record.ties else ""
    name = comparison.scores.label(comparison.b)
    return f"{name} wins in {record.wins} of {counted(sum(record), 'partition')}{ties}."


def unequal_partitions(scores: Scores, model: ModelId, *rivals: ModelId) -> str:
    """A warning about the first rival against which the medians and the pooled scores disagree."""
    metric = scores.ranking_metric
    for rival in rivals:
        if rival != model and (found := pooled_dissent(scores, model, rival)):
            sizes = [f"{size:,}" for size in sorted(found.sizes)]
            span = listed(sizes) if len(sizes) <= 4 else f"from {sizes[0]} to {sizes[-1]}"
            items = scores.item_noun(metric)[1].removeprefix("test ")
            return (
                f"Take care: the test sets have {span} {items}, and the median counts "
                f"each set alike. The pooled figures disagree with it: {scores.label(model)} scores "
                f"{shown(metric, found.a)} on all sets together, and {scores.label(rival)} "
                f"{shown(metric, found.b)}."
            )
    return ""


def short_runs(scores: Scores, models: Sequence[ModelId]) -> str:
    """Empty unless one of these models saved fewer results than are scored."""
    depths = scores.short_runs(scores.ranking_metric)
    saved = [
        f"{scores.label(model)} saved at most {counted(depths[model], 'result')}"
        for model in models
        if model in depths
    ]
    if not saved:
        return ""
    aim = "compare all models fairly" if is_uneven(scores, scores.ranked()) else "score what was saved"
    return (
        f"{listed(saved)} for most queries, but K is {scores.settings.k}. "
        f"Set K to {min(depths.values())} to {aim}."
    )


def is_uneven(scores: Scores, models: Sequence[ModelId]) -> bool:
    """Whether some of these models are scored on fewer results than others, which no test makes up for."""
    return len({scores.short_runs(scores.ranking_metric).get(model) for model in models}) > 1


def unanswered(scores: Scores) -> str:
    """Empty if every model answered everything."""
    lacking = [
        f"{scores.label(model)} answered {coverage}"
        for model in scores.standings()
        if (coverage := scores.coverage(model)).answered < coverage.total
    ]
    effect = "Only what all answered is scored." if scores.settings.common else "The rest counts as wrong."
    return f"{listed(lacking)}. {effect}" if lacking else ""


def type_warning(scores: Scores) -> str:
    """Empty unless a model's score may suffer from the names of its types alone."""
    if not (affected := [model for model in scores.standings() if unknown_types(scores, model)]):
        return ""
    who = f"{named(scores, affected)} {'names' if len(affected) == 1 else 'name'}"
    return f"{who} types that the truth lacks. They count as wrong until they are mapped."


def how_sure(scores: Scores) -> str:
    """Whether the leader can be told from the other models, by the same tests that `who_leads` reports."""
    standings = against_leader(scores)
    if all(scores.ranking_metric.is_worst(standing.value) for standing in standings.values()):
        return ""
    behind = [scores.label(model) for model in held_back(scores)]
    doubtful = [model for model, standing in standings.items() if standing.fails_holm]
    doubtful = [model for model in doubtful if model not in held_back(scores)]
    beyond_sample = [
        _chance(scores),
        _holm(scores, f"The lead over {named(scores, doubtful)}") if doubtful else "",
    ]
    said = [
        unequal_partitions(scores, *standings),
        short_runs(scores, scores.ranked()),
        *([] if scores.progress.is_hand_picked or is_uneven(scores, scores.ranked()) else beyond_sample),
        _held_back(scores, behind) if behind else "",
        optimism(scores),
    ]
    return " ".join(filter(None, said))


def optimism(scores: Scores) -> str:
    """Empty unless the leader is the best of several runs of one function on the same items."""

    def attempt(model: ModelId) -> object:
        plan = scores.benchmark.runs.get(model.results)
        setup = plan and plan.models.get(model.name)
        return (setup.name, set(plan.documents), plan.where, plan.partitions) if plan and setup else model

    ranked = scores.ranked()
    tried = [model for model in ranked if attempt(model) == attempt(ranked[0])]
    if len(tried) < 2 or set(tried) <= set(leaders(scores)):
        return ""
    fair = shlex.quote(f"best:{'+'.join(map(scores.label, tried))}")
    return (
        f"{scores.label(ranked[0])} is the best of {len(tried)} runs of one model, so its score is "
        f"optimistic; “pagelens run FOLDER --model {fair}” gives a fair one."
    )


def _chance(scores: Scores) -> str:
    metric, standings = scores.ranking_metric, against_leader(scores)
    leader, *rest = (
        model for model in standings if model not in held_back(scores) or model == scores.ranked()[0]
    )
    first, tied = standings[leader], leaders(scores)
    items = counted(first.items, *scores.sample_noun(metric)) + _scope(scores, None)
    if first.interval is None:
        return f"With only {items}, there is no saying how much of that is chance."
    if not rest and not scores.progress.is_random:
        return ""
    if not rest:
        low, high = (shown(metric, end) for end in first.interval)
        if low == high:
            return f"Its score hardly varies over these {items}, but others may score differently."
        return f"With {items}, its score on more of the same probably lies between {low} and {high}."
    if not (rest := [model for model in rest if model not in tied]):
        return f"These {items} cannot tell them apart."
    if (baseline := scores.baseline) is not None and baseline in rest:
        return _baseline_first(scores, items, baseline, rest)
    return f"With {items}, {_lead_over(scores, rest, ' over the others' if len(tied) > 1 else '')}"


def _baseline_first(scores: Scores, items: str, baseline: ModelId, rest: list[ModelId]) -> str:
    said = [f"With {items}, {_lead_over(scores, [baseline], f' over {scores.label(baseline)}')}"]
    if others := [model for model in rest if model != baseline]:
        place = "The runner-up" if others[0] == scores.ranked()[1] else "The next best"
        score = shown(scores.ranking_metric, against_leader(scores)[others[0]].value)
        chance = _lead_over(scores, others, " over it" if len(others) == 1 else " over it and the rest")
        said += [f"{place}, {scores.label(others[0])}, scores {score}, and {chance}"]
    return " ".join(said)


def _lead_over(scores: Scores, models: list[ModelId], over_all: str) -> str:
    """Which of some models the leader cannot be told from. `over_all` words a lead that holds against all."""
    standings = against_leader(scores)
    if not (close := [model for model in models if not standings[model].differs]):
        return f"the lead{over_all} is unlikely to be chance."
    lead = f"the lead over {scores.label(close[0])}" if len(close) > 1 else "that lead"
    settle = what_would_settle(scores, scores.ranked()[0], close[0], lead=lead)
    return f"the lead over {named(scores, close)} could be chance. {settle}".rstrip()


def _holm(scores: Scores, lead: str) -> str:
    return (
        f"{lead} does not survive Holm's correction for {counted(len(scores.ranked()), 'model')}: "
        "the more models are compared, the more easily one leads by luck."
    )


def _held_back(scores: Scores, names: list[str]) -> str:
    items = scores.item_noun(scores.ranking_metric)[1]
    verb = "is" if len(names) == 1 else "are"
    return (
        f"{listed(names)} {verb} ranked lower than the score suggests, because unanswered {items} cannot win."
    )


def _scope(scores: Scores, partition: str | None) -> str:
    if partition is not None:
        return in_partition(scores, partition)
    scored = {name for model in scores.models for name in scores.values(model, scores.ranking_metric)}
    if len(scored) == 1:
        return in_partition(scores, scored.pop())
    return f" over {len(scored)} partitions" if scored else ""


def dependence(scores: Scores, sweep: Sweep) -> str:
    """Whether the leader changes with a setting."""
    if len(sweep.curves) < 2:
        return ""
    leading = sweep.leaders()
    if always := [model for model in sweep.curves if all(model in first for first in leading.values())]:
        return f"No model is ahead of {named(scores, always)} at any of these values."
    at = {model: [f"{x:g}" for x, first in leading.items() if model in first] for model in sweep.curves}
    spans = [f"{scores.label(model)} at {listed(values, 6)}" for model, values in at.items() if values]
    return f"The leader depends on this setting: {'; '.join(spans)}."
