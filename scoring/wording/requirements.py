"""Requirements, and how a model fares on them, in words."""

from functools import partial

from pagelens.scoring.analysis.group_figures import GroupFigure, group_counts
from pagelens.scoring.analysis.requirements import Checked, Requirement, checked
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.wording import numbers


def subject(wanted: Requirement) -> str:
    return f"{wanted.figure.title} on {quoted(wanted.group)}" if wanted.group else wanted.figure.title


def limit(wanted: Requirement) -> str:
    """As in "at least 80%". It is never rounded."""
    amount = _exactly(wanted, wanted.limit)
    if wanted.limit == wanted.bounds[1 if wanted.at_least else 0]:
        return amount
    return f"{'at least' if wanted.at_least else 'at most'} {amount}"


def stated(wanted: Requirement) -> str:
    return f"{subject(wanted)} must be {limit(wanted)}"


def shown(wanted: Requirement, value: float | None) -> str:
    """A figure that misses the limit gets more decimals where it would otherwise read as the limit."""
    figure = wanted.figure
    rounded = numbers.percent if isinstance(figure, GroupFigure) else partial(numbers.shown, figure)
    if value is None or wanted.is_met_by(value) or rounded(value) != rounded(wanted.limit):
        return rounded(value)
    return _exactly(wanted, value)


def marked(found: Checked) -> str:
    """As in "✗ 87.5%"."""
    mark = {True: "✓ ", False: "✗ ", None: ""}[found.passed]
    return "✗" if found.failed and found.value is None else mark + shown(found.requirement, found.value)


def summary(scores: Scores) -> str:
    """Who meets the config's requirements, of those that can be checked."""
    outcomes = {model: checked(scores, model) for model in scores.standings()}
    count = sum(any(one.passed is not None for one in row) for row in zip(*outcomes.values(), strict=True))
    if not count:
        return "No requirement can be checked on what is scored here."
    what = (
        "the requirement"
        if count == 1
        else "both requirements"
        if count == 2
        else f"all {count} requirements"
    )
    what += " that can be checked" if count < len(set(scores.benchmark.config.requirements)) else ""
    meeting = [model for model, row in outcomes.items() if not any(one.failed for one in row)]
    leader = scores.label(next(iter(outcomes)))
    if len(outcomes) == 1:
        return f"{leader} {'meets' if meeting else 'does not meet'} {what}."
    if len(meeting) in (0, len(outcomes)):
        return f"{'Every' if meeting else 'No'} model meets {what}."
    who = (
        f"Only {scores.label(meeting[0])} meets"
        if len(meeting) == 1
        else f"{len(meeting)} of {len(outcomes)} models meet"
    )
    return f"{who} {what}." + ("" if next(iter(outcomes)) in meeting else f" The leader, {leader}, does not.")


def basis(scores: Scores, found: Checked) -> str:
    """What the figure was counted from, as in "14 of 16 pages", or why there is none."""
    wanted, figure = found.requirement, found.requirement.figure
    if found.passed is None:
        return "nothing to check"
    if found.unearned:
        return "only by not answering"
    if not isinstance(figure, GroupFigure):
        return "it has no such score" if found.value is None else ""
    counts = group_counts(scores, found.model, figure.member, found.partitions[0])
    if found.value is None or counts is None:
        return "it has no such score" if counts is None else f"it predicts no such {figure.member}"
    if len(found.partitions) > 1:
        return f"median of {len(found.partitions)} partitions"
    row = counts[wanted.group]
    if figure.measure == "f1":
        return f"{row['matched']:,} of {row['true']:,} found, {row['predicted']:,} predicted"
    whole = row["true" if figure.measure == "recall" else "predicted"]
    return f"{row['matched']:,} of {counted(whole, figure.member)}"


def sentence(scores: Scores, found: Checked) -> str:
    """As in "Page recall on “W-2” must be 100%, and v3 has 87.5% (14 of 16 pages)."."""
    wanted, model, why = stated(found.requirement), scores.label(found.model), basis(scores, found)
    if found.passed is None:
        return f"{wanted}, but there is nothing to check."
    if found.value is None:
        return f"{wanted}, and {model} fails, since {why}."
    return f"{wanted}, and {model} has {shown(found.requirement, found.value)}{f' ({why})' if why else ''}."


def _exactly(wanted: Requirement, number: float) -> str:
    if wanted.unit == "share":
        return f"{100 * number:.8g}%"
    return f"{number:,.10g}" + ("" if wanted.unit == "number" else f" {wanted.unit}")
