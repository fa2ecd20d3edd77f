"""Requirements, and how a model fares on them, in words."""

from pagelens.scoring.analysis.group_figures import GroupFigure, group_counts
from pagelens.scoring.analysis.requirements import Checked, Requirement
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.core.notes import counted, quoted
from pagelens.scoring.wording import numbers


def subject(wanted: Requirement) -> str:
    return f"{wanted.figure.title} on {quoted(wanted.group)}" if wanted.group else wanted.figure.title


def limit(wanted: Requirement) -> str:
    """As in "at least 80%". It is never rounded."""
    figure = wanted.figure
    if isinstance(figure, GroupFigure) or figure.unit == "share":
        if wanted.limit == (1 if wanted.at_least else 0) and (wanted.group or not wanted.at_least):
            return f"{wanted.limit:.0%}"
        amount = f"{100 * wanted.limit:.10g}%"
    else:
        amount = f"{wanted.limit:,.10g}"
    return f"{'at least' if wanted.at_least else 'at most'} {amount}"


def stated(wanted: Requirement) -> str:
    return f"{subject(wanted)} must be {limit(wanted)}"


def value(found: Checked) -> str:
    """A failing figure gets more decimals where it would otherwise read as the limit."""
    wanted, figure = found.requirement, found.requirement.figure

    def shown(number: float | None) -> str:
        return numbers.percent(number) if isinstance(figure, GroupFigure) else numbers.shown(figure, number)

    if found.value is None or wanted.is_met_by(found.value) or shown(found.value) != shown(wanted.limit):
        return shown(found.value)
    is_share = isinstance(figure, GroupFigure) or figure.unit == "share"
    return f"{100 * found.value:.6g}%" if is_share else f"{found.value:,.8g}"


def basis(scores: Scores, found: Checked) -> str:
    """What the figure was counted from, as in "14 of 16 pages", or why there is none."""
    wanted, figure = found.requirement, found.requirement.figure
    if found.passed is None:
        return "nothing to check"
    if found.unearned:
        return "only by not answering"
    if not isinstance(figure, GroupFigure):
        return "it has no such score" if found.value is None else ""
    counts = group_counts(scores, found.model, figure.member, scores.partitions[0])
    if found.value is None or counts is None:
        return "it has no such score" if counts is None else f"it predicts no such {figure.member}"
    if len(scores.partitions) > 1:
        return f"median of {len(scores.partitions)} partitions"
    row = counts[wanted.group]
    if figure.measure == "f1":
        return f"{row['matched']:,} right, of {row['true']:,} true and {row['predicted']:,} predicted"
    whole = row["true" if figure.measure == "recall" else "predicted"]
    return f"{row['matched']:,} of {counted(whole, figure.member)}"


def sentence(scores: Scores, found: Checked) -> str:
    """As in "Page recall on “W-2” must be 100%, and v3 has 87.5% (14 of 16 pages)."."""
    wanted, model, why = stated(found.requirement), scores.label(found.model), basis(scores, found)
    if found.passed is None:
        return f"{wanted}, but there is nothing to check."
    if found.value is None:
        return f"{wanted}, and {model} fails, since {why}."
    return f"{wanted}, and {model} has {value(found)}{f' ({why})' if why else ''}."
