"""Whether the unlabelled items look like the labelled ones, by their attributes and a model's answers."""

import math
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np

from pagelens.scoring.analysis.unlabelled import Answers, all_answers
from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Scores
from pagelens.scoring.base.selection import attribute, dividing_attributes
from pagelens.scoring.core.arrays import Floats, Ints
from pagelens.scoring.core.attributes import BATCH, NO_VALUE
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.statistics.resampling import SIGNIFICANCE, holm
from pagelens.scoring.statistics.two_samples import p_of_difference

Aspect = Literal["attribute", "confidence", "types", "segment_pages", "unanswered"]


class Shift(NamedTuple):
    aspect: Aspect
    name: str
    """The attribute's name, or else the aspect."""
    value: str
    """The type, or the attribute's value, whose share differs most clearly."""
    p: float
    new: Floats
    """The figure of each new item that has one. `labelled` is alike."""
    labelled: Floats
    items: list[int]
    """The new items that show it, the clearest first."""

    @property
    def rises(self) -> bool:
        return bool(self.new.mean() > self.labelled.mean())


class Shifts(NamedTuple):
    model: ModelId
    answers: Answers
    found: list[Shift]
    """Those that remain after Holm's correction, with corrected p-values."""
    too_few: bool
    """Whether not even the plainest difference could have been found."""


@memoised
def shifts(scores: Scores, model: ModelId) -> Shifts | None:
    """None unless the model answered a new item, and there are labelled ones."""
    if (answers := all_answers(scores, model)) is None or not len(answers.labelled):
        return None
    groups = scores.groups
    tested = [
        shift
        for aspect, name, figures in _figures(scores, answers)
        if (shift := _clearest(aspect, name, figures, answers, groups))
    ]
    corrected = zip(tested, holm([shift.p for shift in tested]), strict=True)
    found = [shift._replace(p=p) for shift, p in corrected if p is not None and p < SIGNIFICANCE]
    few, many = sorted(len(np.unique(groups[side])) for side in (answers.new, answers.labelled))
    lowest_p = (1 + (few == many)) / math.comb(few + many, min(few, 20))
    return Shifts(model, answers, found, not found and lowest_p * max(len(tested), 1) >= SIGNIFICANCE)


def shifts_of_best(scores: Scores, preferred: ModelId | None = None) -> Shifts | None:
    """Of the best model that answered new items. To report on every model would multiply false alarms."""
    models = [preferred, *scores.standings()] if preferred else scores.standings()
    return next(filter(None, (shifts(scores, model) for model in models)), None)


def _figures(scores: Scores, answers: Answers) -> Iterator[tuple[Aspect, str, Mapping[str, Floats]]]:
    """What is compared: a figure for every item, or one for each value. NaN stands for unknown."""
    size = len(scores.benchmark.item_names)
    for name in dividing_attributes(scores.benchmark):
        if name in (scores.group_by, BATCH):  # these differ by their nature
            continue
        found = attribute(scores.benchmark, name)
        unknown, values = found.having(NO_VALUE), [value for value in found.values if value != NO_VALUE]
        yield "attribute", name, {value: np.where(unknown, np.nan, found.having(value)) for value in values}
    yield "confidence", "confidence", {"": _means(answers.confidences, answers.items, size)}
    names, codes = np.unique(answers.types, return_inverse=True)
    shares = {
        str(name): _means(1.0 * (codes == code), answers.items, size) for code, name in enumerate(names)
    }
    yield "types", "types", {name: share for name, share in shares.items() if name}
    if answers.pages:
        lengths = np.array([len(pages) for pages in answers.pages], float)
        yield "segment_pages", "segment_pages", {"": _means(lengths, answers.items, size)}
    yield "unanswered", "unanswered", {"": 1.0 * (np.bincount(answers.items, minlength=size) == 0)}


def _clearest(
    aspect: Aspect, name: str, figures: Mapping[str, Floats], answers: Answers, groups: Ints
) -> Shift | None:
    """Several values count as one test: the lowest p-value times their number, unless there are just two."""
    tested = []
    for value, figure in figures.items():
        new, labelled = (side[~np.isnan(figure[side])] for side in (answers.new, answers.labelled))
        by_group = (_means(figure[s], np.unique(groups[s], return_inverse=True)[1]) for s in (new, labelled))
        if (p := p_of_difference(*by_group)) is not None:
            tested.append((Shift(aspect, name, value, p, figure[new], figure[labelled], []), new))
    if not tested:
        return None
    shift, new = min(tested, key=lambda one: (float(f"{one[0].p:.6g}"), not one[0].rises))
    order = np.argsort(-shift.new if shift.rises else shift.new, kind="stable")
    if aspect not in ("confidence", "segment_pages") and shift.new.any():
        order = order[shift.new[order] > 0]
    p = min(1.0, shift.p * (1 if len(figures) == 2 else len(tested)))
    return shift._replace(p=p, items=new[order].tolist())


def _means(values: Floats, owners: Ints, size: int = 0) -> Floats:
    """Each owner's mean of its known values. It is rounded, so that equal means tie."""
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        means = np.bincount(owners[known], values[known], size) / np.bincount(owners[known], minlength=size)
    return np.round(means, 9)
