"""The briefing's own words and examples for splitting."""

import numpy as np
from markupsafe import Markup

from pagelens.scoring.base.benchmark import ModelId
from pagelens.scoring.core.arrays import Mask
from pagelens.scoring.core.notes import counted
from pagelens.scoring.splitting.findings.error_pages import boundary_errors, error_pages
from pagelens.scoring.splitting.findings.errors import Outcome, outcomes
from pagelens.scoring.splitting.scores import SplitScores
from pagelens.views.briefing.steps import Describe, Example, Rate, Step, from_the_middle
from pagelens.views.scene import Scene
from pagelens.views.splitting.strip import excerpt, legend

_SLIDE_PAGES, _OVERVIEW_PAGES = 5, 10
_PLAINLY = {
    Outcome.MERGED: "merged with a neighbour",
    Outcome.CUT_IN_PIECES: "split into several",
    Outcome.BOUNDARY_SHIFTED: "split in the wrong place",
    Outcome.WRONG_TYPE: "taken for something else",
    Outcome.MISSED: "missed",
}


def task(scene: Scene[SplitScores]) -> Example:
    scores, documents = scene.scores, scene.scores.benchmark.documents

    def describe(item: int) -> tuple[str, list[str], Markup]:
        document, typed = documents[item], bool(scores.benchmark.types)
        return (
            "A document is one PDF that holds several segments, such as a letter and an invoice. "
            f"The job is to find where each segment begins{', and what it is' if typed else ''}.",
            [
                f"This document has {counted(len(document.truth), 'segment')} on "
                f"{counted(document.page_count, 'page')}. The bands under the pages are the right answer."
            ],
            excerpt(scene, item, [], _busiest_page(scores, item, None), length=_SLIDE_PAGES),
        )

    items = scores.documents if len(scores.documents) else np.arange(len(documents))
    lengths = np.array([documents[item].page_count for item in items])
    return Example("task", "the document of median length", from_the_middle(items, lengths), describe)


def in_practice(scene: Scene[SplitScores], model: ModelId) -> Step:
    scores, name = scene.scores, scene.scores.label(model)
    flawless = _flawless(scores, model)
    rate = Rate(float(flawless.mean()), len(flawless))
    outcome = (
        f"{rate.verb('need')} no correction"
        if _gives_needed_types(scores, model)
        else f"{rate.verb('get')} exactly the right boundaries, but no types"
    )
    moves = scores.value(model, scores.metric("page_moves")) or 0.0
    length = np.mean([scores.benchmark.documents[item].page_count for item in scores.documents])
    more = []
    if rate.total > rate.base:
        more.append(
            f"In this test, it got {int(flawless.sum()):,} of {rate.total:,} documents exactly right."
        )
    if moves:
        more.append(
            f"To correct the boundaries, a person would move "
            f"{moves:,.1f} of a document's {length:,.0f} pages on average."
        )
    if (typed := scores.value(model, scores.metric("page_level_accuracy"))) is not None:
        pages = Rate(typed, round(length * len(scores.documents)))
        if pages.total >= 100:
            more.append(f"{pages.out_of('page')}, {pages.amount} {pages.verb('get')} the right type.")
    result = f"{rate.amount} {outcome}" if rate.share else "all need some correction"
    lead = f"{rate.out_of('document')} split by {name}, {result}."
    return Step("What that means in practice", lead, more, rate.boxes("right", "to correct"))


def examples(scene: Scene[SplitScores], model: ModelId) -> list[Example]:
    scores, metric = scene.scores, scene.scores.ranking_metric
    tally = scores.tally(model, metric)
    assert tally is not None
    items, merit, flawless = tally.items, metric.sign * tally.per_item, _flawless(scores, model)
    lengths = np.array([scores.benchmark.documents[item].page_count for item in items])
    matches = scores.matches(model)
    finds = matches.alignment.per_document(matches.pairs)[items]

    def showing(at_best: bool) -> Describe:
        return lambda item: _described(scene, model, item, at_best)

    found = []
    if flawless.any():
        rule = "of the documents without a mistake, the one of median length"
        found.append(
            Example("success", rule, from_the_middle(items[flawless], lengths[flawless]), showing(True))
        )
    elif finds.any():
        better = (finds > 0) & (merit >= np.median(merit[finds > 0]))
        rule = "every document has a mistake, so these are the best pages of a typical good one"
        found.append(Example("success", rule, from_the_middle(items[better], merit[better]), showing(True)))
    if not flawless.all():
        flawed, merit = items[~flawless], merit[~flawless]
        rule = "of the documents with a mistake, the one with the median score, at its first mistake"
        found.append(Example("failure", rule, from_the_middle(flawed, merit), showing(False)))
        worst = flawed[np.argsort(merit, kind="stable")].tolist()
        found.append(
            Example("worst", "the document with the worst score, at its first mistake", worst, showing(False))
        )
    return found


def typical_failure(scene: Scene[SplitScores], model: ModelId) -> Markup:
    """The briefing's typical failure, with more pages in less height."""
    if not (failures := [example for example in examples(scene, model) if example.role == "failure"]):
        return Markup()
    item = failures[0].candidates[0]
    lead, more, page = _outcome(scene, model, item, at_best=False)
    return excerpt(scene, item, [model], page, " ".join([lead, *more]), _OVERVIEW_PAGES)


def _described(
    scene: Scene[SplitScores], model: ModelId, item: int, at_best: bool
) -> tuple[str, list[str], Markup]:
    lead, more, page = _outcome(scene, model, item, at_best)
    return lead, more, excerpt(scene, item, [model], page, length=_SLIDE_PAGES) + legend()


def _outcome(
    scene: Scene[SplitScores], model: ModelId, item: int, at_best: bool
) -> tuple[str, list[str], int]:
    """Sentences on how a model did in a document, and the page to show."""
    scores, name = scene.scores, scene.scores.label(model)
    matches = scores.matches(model)
    fates = outcomes(matches).true[matches.alignment.truth.segments_of(item)]
    found = int((fates == Outcome.MATCHED).sum())
    lead = f"{name} finds {found:,} of the {counted(len(fates), 'segment')} in this document."
    faults = [
        f"{count:,} {words}" for kind, words in _PLAINLY.items() if (count := int((fates == kind).sum()))
    ]
    more = [f"Of the rest: {', '.join(faults)}."] if faults else []
    errors = error_pages(scores, [model], item) or boundary_errors(matches, item).near
    if not scores.answered(model)[item]:
        lead, more = f"{name} gave no answer for this document.", []
    elif errors and not faults:
        more = ["Still, a boundary is not on the exact page, or there is an extra segment."]
    page = errors[0] if errors and not at_best else _busiest_page(scores, item, model)
    return lead, more, page


def _gives_needed_types(scores: SplitScores, model: ModelId) -> bool:
    return not scores.matches(model).alignment.lacks_types


def _flawless(scores: SplitScores, model: ModelId) -> Mask:
    tally = scores.tally(
        model,
        scores.metric("straight_through_rate" if _gives_needed_types(scores, model) else "start_page_f1"),
    )
    assert tally is not None
    return np.asarray(tally.per_item == 1)


def _busiest_page(scores: SplitScores, item: int, model: ModelId | None) -> int:
    """The middle of the excerpt with most true segments or, for a model, most found and fewest missed."""
    document = scores.benchmark.documents[item]
    found = np.ones(len(document.truth), dtype=bool)
    if model:
        found = scores.matches(model).found[scores.matches(model).alignment.truth.segments_of(item)]
    worth = np.zeros(document.page_count)
    for segment, is_found in zip(document.truth, found, strict=True):
        if is_found:
            worth[segment.pages[0] - 1] += 1
        else:
            worth[np.array(segment.pages) - 1] -= 2
    window = min(_SLIDE_PAGES, document.page_count)
    return int(np.convolve(worth, np.ones(window), "valid").argmax()) + 1 + (window - 1) // 2
