"""Automatic acceptance: which answers can go through unchecked, and how many of those are wrong.

An answer is accepted when its confidence is at least the threshold. People review all the rest.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Row, Scores
from pagelens.scoring.core.arrays import Ints
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.notes import InputError, quoted
from pagelens.scoring.statistics.confidences import LEVELS, Confidences, Unit, level_of
from pagelens.scoring.statistics.rounding import rounded_up

DEFAULT_MAX_ERROR = 0.05

Threshold = float | str
"""A number, or one of `LEVELS` for a model that gives words."""

_BINS = 10


class Acceptance(NamedTuple):
    """What goes through unchecked at one threshold."""

    unit: Unit
    threshold: Threshold | None
    """None where no threshold can be promised. Nothing is accepted then."""
    accepted: int
    wrong: int
    """Among the accepted."""
    total: int
    error_bound: float | None
    """The one-sided 95% upper bound on `error`."""
    max_error: float | None = None
    """The promise that was asked for, if the threshold was not given."""
    labels_needed: int | None = None
    """Where there is no threshold: roughly how many labelled images, documents or groups would give one.

    None if more labels are unlikely to help.
    """
    group_noun: str = ""
    """What `labels_needed` counts, if that is groups."""

    @property
    def share(self) -> float:
        return self.accepted / self.total

    @property
    def error(self) -> float | None:
        return self.wrong / self.accepted if self.accepted else None

    @property
    def reviewed(self) -> int:
        return self.total - self.accepted

    def to_json(self) -> Row:
        return {key: value for key, value in self._asdict().items() if key != "group_noun"}


class Bin(NamedTuple):
    """The answers in one tenth of the scale of confidence, or at one level."""

    name: str
    size: int
    confidence: float
    accuracy: float


def confidences_of(scores: Scores, model: ModelId, unit: Unit | None = None) -> Confidences | None:
    """By default in the benchmark's first unit. None if no scored answer of the model has a confidence."""
    found = answers_of(scores, model, checked_unit(scores, unit or scores.acceptance_units[0]))
    return found if found is not None and found.rated.any() else None


@memoised
def answers_of(scores: Scores, model: ModelId, unit: Unit) -> Confidences | None:
    """The scored answers, whether or not they have confidences."""
    found = scores.confidences(model, unit)
    if found is None or not scores.group_by:
        return found
    one, many = scores.sample_noun(scores.ranking_metric)
    remarks = (f"Each {one} counts as one item.", *found.remarks)
    return replace(found, groups=scores.groups, group_noun=many, remarks=remarks)


def checked_unit(scores: Scores, unit: Unit) -> Unit:
    if unit not in scores.acceptance_units:
        units = " or ".join(scores.acceptance_units)
        raise InputError(f"This benchmark has no unit {quoted(unit)}. Use {units}.")
    return unit


def on_scale(confidences: Confidences, threshold: Threshold) -> float:
    """The threshold as one of the confidences' values. NaN for a word against numbers, and the reverse."""
    if isinstance(threshold, str):
        return level_of(threshold) if confidences.in_words else math.nan
    return math.nan if confidences.in_words else threshold


def as_stated(confidences: Confidences, value: float) -> Threshold:
    """The reverse of `on_scale`."""
    return LEVELS[int(value)] if confidences.in_words else value


def at_threshold(confidences: Confidences, threshold: Threshold) -> Acceptance:
    curve, unit, total = confidences.curve, confidences.unit, len(confidences)
    step = curve.step_at(on_scale(confidences, threshold))
    if step is None:
        return Acceptance(unit, threshold, 0, 0, total, None)
    sums = curve.accepted.at(step)
    return Acceptance(unit, threshold, int(sums.a), int(sums.w), total, float(sums.error_bound()))


def checked_max_error(max_error: float) -> float:
    if not 0 < max_error < 1:
        raise InputError(
            f"The error to bear is a share between 0 and 1, such as 0.05, and not {max_error:g}."
        )
    return max_error


@memoised
def for_max_error(confidences: Confidences, max_error: float = DEFAULT_MAX_ERROR) -> Acceptance:
    """A threshold whose true error is at most `max_error` in 95 of 100 samples, if there is one."""
    curve = confidences.curve
    if (step := curve.promised_step(checked_max_error(max_error))) is not None:
        threshold = as_stated(confidences, curve.rounded(step))
        return at_threshold(confidences, threshold)._replace(max_error=max_error)
    growth = curve.growth_needed(max_error)
    needed = None if growth is None else rounded_up(growth * len(np.unique(confidences.clusters)))
    nothing = Acceptance(confidences.unit, None, 0, 0, len(confidences), None, max_error, needed)
    return nothing._replace(group_noun=confidences.group_noun)


@memoised
def acceptance_curve(confidences: Confidences) -> list[Acceptance]:
    """At up to a hundred thresholds, from the highest down."""
    curve = confidences.curve
    thresholds = [as_stated(confidences, curve.rounded(step)) for step in curve.candidates.tolist()]
    return [at_threshold(confidences, threshold) for threshold in thresholds]


def thresholds_to_offer(confidences: Confidences) -> list[Threshold]:
    """Ascending: each hundredth for probabilities, with finer steps near 1, and otherwise the curve's."""
    curve = confidences.curve
    if confidences.in_words:
        return [as_stated(confidences, value) for value in curve.thresholds[::-1].tolist()]
    values = [curve.rounded(step) for step in curve.candidates[::-1].tolist()]
    if not are_probabilities(confidences):
        return list(values)
    hundredths = (step / 100 for step in range(101))
    return [*sorted({*hundredths, *(value for value in values if value > 0.99)})]


def slipping_through(confidences: Confidences, threshold: Threshold) -> Ints:
    """The entries that are accepted and wrong, the most confident first."""
    found = np.flatnonzero((confidences.values >= on_scale(confidences, threshold)) & ~confidences.right)
    return found[np.argsort(-confidences.values[found], kind="stable")]


def are_probabilities(confidences: Confidences) -> bool:
    values = confidences.values[confidences.rated]
    return not confidences.in_words and bool(((values >= 0) & (values <= 1)).all())


def reliability(confidences: Confidences) -> list[Bin]:
    """The bins that hold an answer, lowest first. Numbers that are no probabilities have none."""
    values, right = confidences.values[confidences.rated], confidences.right[confidences.rated]
    if confidences.in_words:
        slots, names = values.astype(int), list(LEVELS)
    elif are_probabilities(confidences):
        slots = np.minimum((values * _BINS).astype(int), _BINS - 1)
        names = [f"{slot / _BINS:.1f} to {(slot + 1) / _BINS:.1f}" for slot in range(_BINS)]
    else:
        return []
    members = {name: slots == slot for slot, name in enumerate(names)}
    return [
        Bin(name, int(held.sum()), float(values[held].mean()), float(right[held].mean()))
        for name, held in members.items()
        if held.any()
    ]


def calibration_error(confidences: Confidences) -> float | None:
    """The expected calibration error in ten equal bins. None unless the confidences are probabilities."""
    if not are_probabilities(confidences):
        return None
    bins = reliability(confidences)
    return sum(b.size * abs(b.accuracy - b.confidence) for b in bins) / sum(b.size for b in bins)
