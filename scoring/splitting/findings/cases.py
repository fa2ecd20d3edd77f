"""The places behind a count: the pages to look at for a kind of error, a confusion or a disagreement."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple, get_args

import numpy as np

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.base.pairs import Change
from pagelens.scoring.core.arrays import Ints, Mask
from pagelens.scoring.core.memo import memoised
from pagelens.scoring.core.segments import Segment
from pagelens.scoring.splitting.alignment import Layout, Matches, PageAxis, type_codes
from pagelens.scoring.splitting.findings.errors import Error, Outcome, errors, outcomes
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
def scored_errors(scores: SplitScores, model: ModelId) -> dict[Outcome, list[Error]]:
    """The errors of each kind that occurs, the commonest kind first."""
    by_kind = defaultdict(list)
    for error in errors(scores.matches(model)):
        if scores.in_scope[error.document]:
            by_kind[error.kind].append(error)
    return dict(sorted(by_kind.items(), key=lambda entry: (-len(entry[1]), entry[0])))


def kinds_by_count(scores: SplitScores, model: ModelId) -> dict[Outcome, int]:
    return {kind: len(found) for kind, found in scored_errors(scores, model).items()}


def segments_of(scores: SplitScores, model: ModelId, error: Error) -> tuple[list[Segment], list[Segment]]:
    """The true and the predicted segments that an error involves."""
    truth, predicted = scores.matches(model).alignment.truth, scores.matches(model).alignment.predicted
    return [truth.segments[i] for i in error.true], [predicted.segments[i] for i in error.predicted]


@memoised
def errors_by_type(scores: SplitScores, model: ModelId, kind: Outcome) -> dict[str, list[Error]]:
    """The errors of a kind under each type that they involve, the commonest type first."""
    by_type = defaultdict(list)
    for error in scored_errors(scores, model)[kind]:
        true, predicted = segments_of(scores, model, error)
        for name in {segment.type for segment in [*true, *predicted] if segment.type}:
            by_type[name].append(error)
    return dict(sorted(by_type.items(), key=lambda entry: (-len(entry[1]), entry[0])))


def unmatched_cases(scores: SplitScores, model: ModelId, type_name: str) -> list[Case]:
    """The true and the predicted segments of a type that have no match."""
    matches, code, cases = scores.matches(model), type_codes(scores.benchmark)[type_name], []
    truth, predicted = matches.alignment.truth, matches.alignment.predicted
    for layout, matched in ((truth, matches.found), (predicted, matches.confirmed)):
        chosen = ~matched & (layout.type == code) & scores.in_scope[layout.document]
        cases += _cases(layout, np.flatnonzero(chosen), layout is truth)
    return _in_order(cases)


@memoised
def disagreements(scores: SplitScores, a: ModelId, b: ModelId) -> dict[Change, list[Case]]:
    """The segments that two models miss or add, by which model is right on their pages, if one is."""
    both = [scores.matches(model) for model in (a, b)]
    spoiled = [_spoiled_pages(matches) for matches in both]

    def cases(layout: Layout, chosen: Mask, change: Change) -> list[Case]:
        wrong_a, wrong_b = (_touching(layout, pages) for pages in spoiled)
        fits = {"fixed": ~wrong_b, "broke": ~wrong_a, "both": wrong_a & wrong_b}[change]
        found = _cases(
            layout, np.flatnonzero(chosen & fits & scores.in_scope[layout.document]), layout is truth
        )
        return [
            case
            if case.segment.confidence is None
            else case._replace(segment=case.segment._replace(confidence=None))
            for case in found
        ]

    def added(change: Change) -> Iterable[Case]:
        of_a, of_b = (Counter(cases(m.alignment.predicted, surplus_segments(m), change)) for m in both)
        of_a |= of_b
        return of_a.elements()

    truth, missed = both[0].alignment.truth, ~(both[0].found & both[1].found)
    return {change: _in_order([*cases(truth, missed, change), *added(change)]) for change in get_args(Change)}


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
