"""A team's own rules, such as `page_recall[W-2]>=1`, and whether a model meets them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from statistics import median

from pagelens.scoring.analysis.group_figures import GroupFigure, group_counts, groups_of
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row, Scores
from pagelens.scoring.core.config import CONFIG_FILE
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.metric import AnyMetric
from pagelens.scoring.core.notes import InputError, Note, examples, quoted
from pagelens.scoring.core.spelling import bare, composed
from pagelens.scoring.statistics.ranking import EQUAL_WITHIN, answered_headline, headline

_CHECK = re.compile(r"(?P<key>[^\[<>]+)(?:\[(?P<group>.+)\]\s*)?(?P<sign>[<>])=(?P<limit>[^<>=]+)")
_FORM = (
    'Write KEY>=VALUE or KEY<=VALUE, such as "typed_iou_f1>=0.8" or "page_recall[W-2]>=1". '
    "In a shell, keep the quotation marks."
)


@dataclass(frozen=True)
class Requirement:
    check: str
    """As it was written."""
    figure: AnyMetric | GroupFigure
    group: str
    """The type or class of a `GroupFigure`."""
    at_least: bool
    limit: float

    @property
    def bounds(self) -> tuple[float, float]:
        return (0.0, 1.0) if isinstance(self.figure, GroupFigure) else self.figure.bounds

    @property
    def unit(self) -> str:
        return "share" if isinstance(self.figure, GroupFigure) else self.figure.unit

    def is_met_by(self, value: float) -> bool:
        return (value - self.limit if self.at_least else self.limit - value) >= -EQUAL_WITHIN


@dataclass(frozen=True)
class Checked:
    """One model's outcome on one requirement."""

    requirement: Requirement
    model: ModelId
    partitions: tuple[str, ...]
    """Those that it was measured in."""
    value: float | None
    """With several partitions, their median."""
    passed: bool | None
    """None if there is nothing to check, as in a slice without the type."""
    unearned: bool = False
    """Whether the model reaches the limit only by not answering, which fails."""

    @property
    def failed(self) -> bool:
        return self.passed is False

    def to_json(self) -> Row:
        return {"check": self.requirement.check, "value": self.value, "passed": self.passed}


def requirement(scores: Scores, check: str) -> Requirement:
    """Raises `InputError` for an unknown key or type or an impossible limit, so that a slip cannot pass."""
    try:
        return _parsed(scores, check.strip())
    except InputError as error:
        raise error.at(f"The requirement {quoted(check)} cannot be checked") from None


def checked(
    scores: Scores, model: ModelId, checks: Iterable[str] = (), partition: str | None = None
) -> list[Checked]:
    """A model's outcome on the config's requirements, and then on `checks`."""
    wanted = [*configured(scores)[0], *(requirement(scores, check) for check in checks)]
    return [outcome(scores, model, one, partition) for one in dict.fromkeys(wanted)]


def failed(scores: Scores, model: ModelId) -> list[Checked]:
    """The config's requirements that a model does not meet."""
    return [one for one in checked(scores, model) if one.failed]


def enforced(
    scores: Scores, models: Sequence[ModelId], checks: Iterable[str], partition: str | None = None
) -> list[Checked]:
    """The failures on the checks of a gate. A check that has nothing to measure raises `InputError`."""
    failures = []
    for wanted in dict.fromkeys(requirement(scores, check) for check in checks):
        outcomes = [outcome(scores, model, wanted, partition) for model in models]
        if not outcomes or any(one.passed is None for one in outcomes):
            lacking = (
                f"nothing that is scored is {quoted(wanted.group)}" if wanted.group else "nothing is scored"
            )
            why = lacking if outcomes else "there are no results"
            raise InputError(f"The requirement {quoted(wanted.check)} cannot be checked, since {why}.")
        failures += [one for one in outcomes if one.failed]
    return failures


@memoised
def configured(scores: Scores) -> tuple[list[Requirement], list[Note]]:
    """The config's requirements, and a problem for each one that cannot be checked."""
    usable, problems = [], []
    for check in dict.fromkeys(scores.benchmark.config.requirements):
        try:
            usable.append(requirement(scores, check))
        except InputError as error:
            problems.append(Note(CONFIG_FILE, str(error)))
    return usable, problems


@memoised
def outcome(scores: Scores, model: ModelId, wanted: Requirement, partition: str | None = None) -> Checked:
    """Over all partitions, unless one is named. A model that lacks the figure, as without types, fails."""
    lacking = Checked(wanted, model, scores.partitions if partition is None else (partition,), None, False)
    if not scores.progress.reviewed:
        return replace(lacking, passed=None)
    if isinstance(wanted.figure, GroupFigure):
        return _of_group(scores, lacking, wanted.figure)
    if not (sample := scores.sample(model, wanted.figure, partition)):
        return lacking
    value = headline(sample)
    answered = answered_headline(sample)
    earned = answered is not None and wanted.is_met_by(answered)
    met = wanted.is_met_by(value)
    return replace(lacking, value=value, passed=met and earned, unearned=met and not earned)


def with_requirements(body: Row, scores: Scores, checks: Sequence[str] = ()) -> Row:
    """The JSON of `score`, with each model's outcomes where there is any requirement."""
    for entry, model in zip(body["models"], scores.standings(), strict=True):
        if outcomes := checked(scores, model, checks):
            entry["requirements"] = [one.to_json() for one in outcomes]
    return body


def _of_group(scores: Scores, lacking: Checked, figure: GroupFigure) -> Checked:
    wanted = lacking.requirement
    counts = [group_counts(scores, lacking.model, figure.member, name) for name in lacking.partitions]
    rows = [found[wanted.group] for found in counts if found and wanted.group in found]
    if values := [row[figure.measure] for row in rows if row[figure.measure] is not None]:
        return replace(lacking, value=median(values), passed=wanted.is_met_by(median(values)))
    is_needed = None in counts or any(row["true"] for row in rows)
    return lacking if is_needed else replace(lacking, passed=None)


def _parsed(scores: Scores, check: str) -> Requirement:
    if not (parts := _CHECK.fullmatch(check)):
        raise InputError(_FORM)
    key, group = parts["key"].strip(), composed(parts["group"] or "").strip()
    figure = _group_figure(scores, key, group) if parts["group"] else _metric(scores, key)
    wanted = Requirement(check, figure, group, parts["sign"] == ">", _number(parts["limit"]))
    low, high = wanted.bounds
    if not (math.isfinite(wanted.limit) and low <= wanted.limit <= high):
        span = f"from {low:g} to {high:g}" if math.isfinite(high) else f"from {low:g} upwards"
        example = " Write 90% as 0.9." if wanted.unit == "share" else ""
        raise InputError(f"Its limit must be a number {span}.{example}")
    return wanted


def _metric(scores: Scores, key: str) -> AnyMetric:
    groups = groups_of(scores)
    keys = {metric.key_without_k.lower() for metric in scores.metrics}
    if key.lower() in groups.figures.keys() - keys:
        raise InputError(f"{key} is a figure for one {groups.noun}. Write {key}[{groups.noun.upper()}].")
    return scores.metric(key)


def _group_figure(scores: Scores, key: str, group: str) -> GroupFigure:
    noun, figures, names = groups_of(scores)
    if not (figures and names):
        raise InputError(f"The truth has no {noun} {quoted(group)}, nor any other.")
    if key.lower() not in figures:
        raise InputError(f"There is no figure {quoted(key)} for one {noun}. There are {', '.join(figures)}.")
    # An anonymised slice has forgotten what lay outside it.
    if group not in names and not scores.unsliced.narrowed_to:
        similar = [name for name in names if bare(name) == bare(group)] or get_close_matches(group, names, 1)
        hint = f"Did you mean {examples(similar)}?" if similar else f"It has {examples(names, 12)}."
        raise InputError(f"The truth has no {noun} {quoted(group)}. {hint}")
    return figures[key.lower()]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
