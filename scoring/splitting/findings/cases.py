"""The places behind a count: the pages to look at for a kind of error, a confusion or a disagreement."""

from collections import Counter
from typing import NamedTuple, get_args

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.scores import Change
from pagelens.scoring.core.arrays import Ints, Mask
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.splitting.alignment import Layout, Matches, PageAxis, type_codes
from pagelens.scoring.splitting.findings.errors import ERROR_KINDS, Outcome, errors_of_kind, outcomes
from pagelens.scoring.splitting.scores import SplitScores


class Case(NamedTuple):
    """A segment that went wrong."""

    document: int
    segment: Segment
    is_true: bool
    """Whether the segment is the truth's. If not, a model predicted it."""


class Stretch(NamedTuple):
    document: int
    pages: range


@memoised
def error_counts(scores: SplitScores, model: ModelId) -> list[Counter[tuple[str | None, Outcome]]]:
    """How many true segments, then how many predicted ones, there are of each type and outcome."""
    alignment, found = scores.matches(model).alignment, outcomes(scores.matches(model))

    def count(layout: Layout, kinds: Ints) -> Counter[tuple[str | None, Outcome]]:
        scored = np.flatnonzero(scores.in_scope[layout.document])
        pairs = Counter(zip((layout.segments[i].type for i in scored), kinds[scored].tolist(), strict=True))
        return Counter({(name, Outcome(kind)): number for (name, kind), number in pairs.items()})

    return [count(alignment.truth, found.true), count(alignment.predicted, found.predicted)]


def segment_counts(scores: SplitScores, model: ModelId) -> dict[Outcome, tuple[int, int]]:
    """How many true and how many predicted segments have each outcome."""
    true, predicted = (
        {kind: sum(count for (_, found), count in side.items() if found is kind) for kind in Outcome}
        for side in error_counts(scores, model)
    )
    return {kind: (true[kind], predicted[kind]) for kind in Outcome}


def count_of_kind(scores: SplitScores, model: ModelId, kind: Outcome, type_name: str = "") -> int:
    """How many cases `cases_of_kind` lists."""
    return sum(map(len, _errors_of_kind(scores, model, kind, type_name)))


def kinds_by_count(scores: SplitScores, model: ModelId) -> dict[Outcome, int]:
    """How many errors there are of each kind, the commonest kind first."""
    return dict(Counter({kind: count_of_kind(scores, model, kind) for kind in ERROR_KINDS}).most_common())


def cases_of_kind(scores: SplitScores, model: ModelId, kind: Outcome, type_name: str = "") -> list[Case]:
    """One case for each error. An error that spans several segments is listed once."""
    alignment, (true, predicted) = (
        scores.matches(model).alignment,
        _errors_of_kind(scores, model, kind, type_name),
    )
    return _in_order(_cases(alignment.truth, true, True) + _cases(alignment.predicted, predicted, False))


def unmatched_cases(scores: SplitScores, model: ModelId, type_name: str) -> list[Case]:
    """The true and the predicted segments of a type that have no match."""
    matches, code, cases = scores.matches(model), type_codes(scores.benchmark)[type_name], []
    truth, predicted = matches.alignment.truth, matches.alignment.predicted
    for layout, matched in ((truth, matches.found), (predicted, matches.confirmed)):
        chosen = ~matched & (layout.type == code) & scores.in_scope[layout.document]
        cases += _cases(layout, np.flatnonzero(chosen), layout is truth)
    return _in_order(cases)


@memoised
def _errors_of_kind(scores: SplitScores, model: ModelId, kind: Outcome, type_name: str) -> tuple[Ints, Ints]:
    def chosen(layout: Layout) -> Mask:
        scored: Mask = scores.in_scope[layout.document]
        return scored & (layout.type == type_codes(scores.benchmark)[type_name]) if type_name else scored

    matches = scores.matches(model)
    return errors_of_kind(matches, kind, chosen(matches.alignment.truth), chosen(matches.alignment.predicted))


@memoised
def disagreements(scores: SplitScores, a: ModelId, b: ModelId) -> dict[Change, list[Case]]:
    """The segments that two models miss or add, by which model is right on their pages, if one is."""
    both = [scores.matches(model) for model in (a, b)]
    spoiled = [_spoiled_pages(matches) for matches in both]

    def cases(layout: Layout, chosen: Mask, change: Change) -> Counter[Case]:
        wrong_a, wrong_b = (_touching(layout, pages) for pages in spoiled)
        fits = {"fixed": ~wrong_b, "broke": ~wrong_a, "both": wrong_a & wrong_b}[change]
        indexes = np.flatnonzero(chosen & fits & scores.in_scope[layout.document])
        found = _cases(layout, indexes, layout is truth)
        return Counter(case._replace(segment=case.segment._replace(confidence=None)) for case in found)

    truth, missed = both[0].alignment.truth, ~(both[0].found & both[1].found)
    surplus = [(matches.alignment.predicted, surplus_segments(matches)) for matches in both]
    return {
        change: _in_order(
            [
                *(
                    cases(truth, missed, change) | cases(*surplus[0], change) | cases(*surplus[1], change)
                ).elements()
            ]
        )
        for change in get_args(Change)
    }


def _spoiled_pages(matches: Matches) -> Mask:
    """The pages of unmatched segments, and of the predicted segments that reach into those.

    At a low threshold, a segment that merges two true ones still matches one. It is not right for that.
    """
    truth, predicted = matches.alignment.truth, matches.alignment.predicted
    pages = np.zeros(len(truth.axis.document), dtype=bool)
    for layout, matched in ((truth, matches.found), (predicted, matches.confirmed)):
        pages[layout.claimed_page[~matched[layout.claimant]]] = True
    pages[predicted.claimed_page[_touching(predicted, pages)[predicted.claimant]]] = True
    return pages


def _touching(layout: Layout, pages: Mask) -> Mask:
    """The segments that have one of these pages."""
    return np.bincount(layout.claimant[pages[layout.claimed_page]], minlength=len(layout)) > 0


def page_types(scores: SplitScores, model: ModelId) -> tuple[Ints, Ints, Mask]:
    """By page: its true and its predicted type (-1 for none), and whether it is scored."""
    alignment, axis = scores.matches(model).alignment, scores.matches(model).alignment.axis
    true, predicted = (np.maximum(side.page_type, -1) for side in (alignment.truth, alignment.predicted))
    return true, predicted, axis.counted & scores.in_scope[axis.document]


def confused_pages(scores: SplitScores, model: ModelId, true_type: str, predicted_type: str) -> list[Stretch]:
    """The pages of a true and a predicted type, or else all of the wrong type, longest run first."""
    true, predicted, chosen = page_types(scores, model)
    for name, side in ((true_type, true), (predicted_type, predicted)):
        if name:
            chosen = chosen & (side == type_codes(scores.benchmark).get(name, -1))
    if not (true_type and predicted_type):
        chosen = chosen & (true != predicted)
    found = stretches(scores.matches(model).alignment.axis, chosen, true, predicted)
    return sorted(found, key=lambda stretch: -len(stretch.pages))


def stretches(axis: PageAxis, chosen: Mask, *labels: Ints) -> list[Stretch]:
    """The unbroken runs of chosen pages along which no label changes."""
    pages = np.flatnonzero(chosen)
    if not len(pages):
        return []
    breaks = np.diff(pages) != 1
    for label in (axis.document, *labels):
        breaks |= np.diff(label[pages]) != 0
    firsts, lasts = pages[np.append(True, breaks)], pages[np.append(breaks, True)]
    documents = axis.document[firsts]
    before = axis.first_page[documents] - 1
    ends = zip(documents.tolist(), (firsts - before).tolist(), (lasts - before).tolist(), strict=True)
    return [Stretch(document, range(first, last + 1)) for document, first, last in ends]


def surplus_segments(matches: Matches) -> Mask:
    """The unmatched predicted segments that no missed true segment accounts for."""
    found = outcomes(matches)
    beside_match = np.append(matches.found, True)[found.predicted_partner]
    return np.asarray(~matches.confirmed & (beside_match | (found.predicted == Outcome.SPURIOUS)))


def _cases(layout: Layout, indexes: Ints, is_true: bool) -> list[Case]:
    places = zip(layout.document[indexes].tolist(), indexes.tolist(), strict=True)
    return [Case(document, layout.segments[index], is_true) for document, index in places]


def _in_order(cases: list[Case]) -> list[Case]:
    return sorted(cases, key=lambda case: (case.document, case.segment.pages[0]))
